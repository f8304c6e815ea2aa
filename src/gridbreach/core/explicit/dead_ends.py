"""Dead ends, the states from which no play wins: all that a backward closure from the wins does not reach."""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, bint, declare, double, int as cint
from cython.cimports.libc.math import INFINITY

if not compiled:
    from ..containers.memory import Arena, IntVector, take_bytes
    from ..interrupts import count_work
    from ..rules.path import RawPath
    from ..rules.transitions import Move
    from .search import UniformCostSearch


@final
@cclass
class StateGraph:
    """Every state that some play reaches, with the moves into each."""

    search: UniformCostSearch
    # The states, cheapest first.
    order: IntVector
    # Per state, the head of its list in `predecessors`, which holds pairs of (state, next pair).
    first_predecessor: IntVector
    predecessors: IntVector
    wins: IntVector

    def __init__(self, search: UniformCostSearch) -> None:
        self.search, self.order, self.wins = search, IntVector(), IntVector()
        self.first_predecessor, self.predecessors = IntVector(), IntVector()
        with nogil:
            self.predecessors.push(0)
            state = search.settle()
            while state:
                self.order.push(state)
                if search.space.is_win(state):
                    self.wins.push(state)
                for index in range(search.expand(state)):
                    self.add_edge(state, search.successors.items[index])
                state = search.settle()

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def add_edge(self, state: cint, after: cint) -> cint:
        self.search.space.memory.spend(10)
        while self.first_predecessor.size <= after:
            self.first_predecessor.push(0)
        self.predecessors.push(state)
        self.predecessors.push(self.first_predecessor.items[after])
        self.first_predecessor.items[after] = self.predecessors.size - 2

    @cfunc
    def cheapest_loss(self) -> RawPath | None:
        """Return the cheapest play whose last move, which is not an accepted one, leads to a dead end."""
        arena: Arena = Arena()
        pending: IntVector = IntVector()
        with nogil:
            can_win = take_bytes(arena, self.search.count + 1)
            pending.extend(self.wins.items, self.wins.size)
            while pending.size:
                count_work(address(self.search.space.memory.interrupts), 4)
                state = pending.pop()
                entry = self.first_predecessor.items[state] if state < self.first_predecessor.size else 0
                while entry and not can_win[state]:
                    pending.push(self.predecessors.items[entry])
                    entry = self.predecessors.items[entry + 1]
                can_win[state] = True
        least: double = INFINITY
        before: cint = 0
        fatal = declare(Move)
        for rank in range(self.order.size):
            state = self.order.items[rank]
            cost = self.search.nodes[state].cost
            if not can_win[state] or cost > least:
                continue
            for index in range(self.search.expand(state)):
                move, after = self.search.space.rulebook.moves[index], self.search.successors.items[index]
                is_fatal: bint = after and not can_win[after]
                is_fatal &= not self.search.space.objective.accepted.holds(move.cell)
                if is_fatal and (not before or cost + move.cost < least):
                    least, before, fatal = cost + move.cost, state, move
        return self.search.path_to(before, address(fatal)) if before else None
