"""The delete relaxation: what could be reached if nothing were ever used up or shut. No play reaches more."""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, bint, int as cint, p_int, p_uchar, uint

if not compiled:
    from ..containers.memory import Arena, IntVector, swap, take_bytes, take_ints
    from ..domain.cell_codes import KEY, KEY_IF
    from ..interrupts import InterruptCheck, count_work
    from ..rules.objective import Objective
    from ..rules.operators import PICKUP
    from ..rules.transitions import AT_REST, Move, Rulebook, stance


@final
@cclass
class RelaxedFlood:
    """One world that only grows. Keys are taken in rounds, each of all that could be reached without them."""

    arena: Arena
    rulebook: Rulebook
    objective: Objective
    # Per cell: a bit for each arrival met there; and the round, from 1, in which its key is taken.
    arrivals: p_uchar
    rounds: p_int
    round: cint
    # The stances to spread from; those to try again once the world has grown; and the keys for the next round.
    pending: IntVector
    waiting: IntVector
    keys: IntVector
    interrupts: InterruptCheck

    def __init__(self, rulebook: Rulebook, objective: Objective, start: cint) -> None:
        self.arena, self.rulebook, self.objective = Arena(), rulebook, objective
        self.pending, self.waiting, self.keys = IntVector(), IntVector(), IntVector()
        rulebook.is_relaxed = True
        with nogil:
            self.arrivals, self.rounds = (
                take_bytes(self.arena, rulebook.board.size),
                take_ints(self.arena, rulebook.board.size),
            )
            self.round = 1
            self.rounds[start] = rulebook.entry(start).action == PICKUP
            if objective.begin(rulebook, start):
                self.reach(start, AT_REST)
            while self.pending.size:
                rulebook.world.is_changed = False
                while self.pending.size:
                    self.spread_from(self.pending.pop())
                if not rulebook.world.is_changed:
                    self.take_keys()
                if rulebook.world.is_changed:
                    swap(self.pending, self.waiting)

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def reach(self, cell: cint, arrival: cint) -> cint:
        if not self.arrivals[cell] >> arrival & 1:
            self.arrivals[cell] |= 1 << arrival
            if not self.objective.ends_play(self.rulebook, cell):
                self.pending.push(stance(cell, arrival))

    @cfunc
    @nogil
    @exceptval(-1)
    def spread_from(self, at: uint) -> cint:
        count_work(address(self.interrupts), 8 * self.rulebook.mover.size**2)
        self.rulebook.world.was_read = False
        count = self.rulebook.successors(at)
        if self.rulebook.world.was_read:
            self.waiting.push(at)
        for index in range(count):
            move = self.rulebook.moves[index]
            if not self.objective.allows(self.rulebook, move.cell, move.action):
                continue
            self.reach(move.cell, move.arrival)
            code = self.rulebook.board.codes[move.cell]
            is_key: bint = move.action == PICKUP and (code == KEY or code == KEY_IF)
            if not is_key:
                if not self.objective.ends_play(self.rulebook, move.cell):
                    self.objective.perform(self.rulebook, move)
            elif not self.rounds[move.cell]:
                self.rounds[move.cell] = self.round
                if not self.objective.ends_play(self.rulebook, move.cell):
                    self.keys.push(move.cell)

    @cfunc
    @nogil
    @exceptval(-1)
    def take_keys(self) -> cint:
        self.round += 1
        while self.keys.size:
            count_work(address(self.interrupts), self.rulebook.world.size)
            self.objective.perform(self.rulebook, Move(PICKUP, self.keys.pop(), AT_REST, 0, 0))
