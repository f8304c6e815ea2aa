"""The delete relaxation: what could be reached if nothing were ever used up. No play reaches more."""

import cython

if not cython.compiled:
    from ..containers.memory import Arena, IntVector, swap, take_ints
    from ..domain.cell_codes import KEY
    from ..domain.goals import Goals
    from ..interrupts import InterruptCheck, count_work
    from ..rules.transitions import PICKUP, Rulebook


@cython.final
@cython.cclass
class RelaxedFlood:
    """One world that only grows. Keys are taken in rounds, each of all that could be reached without them."""

    arena: Arena
    rulebook: Rulebook
    # Per cell, 1 + the round in which it was reached; or 0.
    rounds: cython.p_int
    round: cython.int
    pending: IntVector
    # The cells reached that lie beside something which may yet open, and the keys that wait for the next round.
    waiting: IntVector
    keys: IntVector
    interrupts: InterruptCheck

    def __init__(self, rulebook: Rulebook, start: cython.int, ends: Goals) -> None:
        """Plays stop at the `ends`."""
        self.arena, self.rulebook = Arena(), rulebook
        self.pending, self.waiting, self.keys = IntVector(), IntVector(), IntVector()
        rulebook.is_relaxed = True
        with cython.nogil:
            self.rounds, self.round = take_ints(self.arena, rulebook.board.size), 1
            rulebook.begin(start)
            self.rounds[start] = self.round
            self.pending.push(start)
            while self.pending.size:
                rulebook.world.is_changed = False
                while self.pending.size:
                    cell = self.pending.pop()
                    if not ends.holds(cell):
                        self.spread_from(cell, ends)
                if not rulebook.world.is_changed:
                    self.take_keys()
                if rulebook.world.is_changed:
                    swap(self.pending, self.waiting)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def spread_from(self, cell: cython.int, ends: Goals) -> cython.int:
        count_work(cython.address(self.interrupts), 8 * self.rulebook.mover.size**2)
        self.rulebook.world.was_read = False
        count = self.rulebook.successors(cell)
        if self.rulebook.world.was_read and count < self.rulebook.headings():
            self.waiting.push(cell)
        for index in range(count):
            move = self.rulebook.moves[index]
            if self.rounds[move.cell]:
                continue
            self.rounds[move.cell] = self.round
            self.pending.push(move.cell)
            if ends.holds(move.cell):
                continue
            if move.action == PICKUP and self.rulebook.board.codes[move.cell] == KEY:
                self.keys.push(move.cell)
            else:
                self.rulebook.perform(move)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def take_keys(self) -> cython.int:
        self.round += 1
        while self.keys.size:
            count_work(cython.address(self.interrupts), self.rulebook.world.size)
            self.rulebook.pick_up(self.keys.pop())
