"""Dead ends, the states from which no play wins: all that a backward closure from the wins does not reach."""

import cython

if not cython.compiled:
    from ..containers.memory import Arena, IntVector, take_bytes
    from ..interrupts import count_work
    from .search import UniformCostSearch


@cython.final
@cython.cclass
class StateGraph:
    """Every state that some play reaches, with the moves into each. A play ends when it wins."""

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
                else:
                    for index in range(search.expand(state)):
                        self.add_edge(state, search.space.successors[index].state)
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
    def cheapest_dead_end(self) -> cython.int:
        """Return the cheapest state from which no play wins, or 0."""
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
        for index in range(self.order.size):
            if not can_win[self.order.items[index]]:
                return self.order.items[index]
        return 0
