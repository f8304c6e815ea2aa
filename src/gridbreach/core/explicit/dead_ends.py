"""Dead ends, the states from which no play wins: all that a backward closure from the wins does not reach."""

import cython
from cython.cimports.libc.math import INFINITY

if not cython.compiled:
    from ..containers.memory import Arena, IntVector, take_bytes
    from ..interrupts import count_work
    from ..rules.path import RawPath
    from ..rules.transitions import Move
    from .search import UniformCostSearch


@cython.final
@cython.cclass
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
        with cython.nogil:
            self.predecessors.push(0)
            state = search.settle()
            while state:
                self.order.push(state)
                if search.space.is_win(state):
                    self.wins.push(state)
                for index in range(search.expand(state)):
                    self.add_edge(state, search.successors.items[index])
                state = search.settle()

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def add_edge(self, state: cython.int, after: cython.int) -> cython.int:
        self.search.space.memory.spend(10)
        while self.first_predecessor.size <= after:
            self.first_predecessor.push(0)
        self.predecessors.push(state)
        self.predecessors.push(self.first_predecessor.items[after])
        self.first_predecessor.items[after] = self.predecessors.size - 2

    @cython.cfunc
    def cheapest_loss(self) -> RawPath | None:
        """Return the cheapest play whose last move, which is not an accepted one, leads to a dead end."""
        arena: Arena = Arena()
        pending: IntVector = IntVector()
        with cython.nogil:
            can_win = take_bytes(arena, self.search.count + 1)
            pending.extend(self.wins.items, self.wins.size)
            while pending.size:
                count_work(cython.address(self.search.space.memory.interrupts), 4)
                state = pending.pop()
                entry = self.first_predecessor.items[state] if state < self.first_predecessor.size else 0
                while entry and not can_win[state]:
                    pending.push(self.predecessors.items[entry])
                    entry = self.predecessors.items[entry + 1]
                can_win[state] = True
        least: cython.double = INFINITY
        before: cython.int = 0
        fatal = cython.declare(Move)
        for rank in range(self.order.size):
            state = self.order.items[rank]
            cost = self.search.nodes[state].cost
            for index in range(self.search.expand(state) if can_win[state] and cost <= least else 0):
                move, after = self.search.space.rulebook.moves[index], self.search.successors.items[index]
                is_fatal: cython.bint = after and not can_win[after]
                is_fatal &= not self.search.space.objective.accepted.holds(move.cell)
                if is_fatal and (not before or cost + move.cost < least):
                    least, before, fatal = cost + move.cost, state, move
        return self.search.path_to(before, cython.address(fatal)) if before else None
