"""Uniform-cost search over the numbers of a state space."""

import cython
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.stdlib import free

if not cython.compiled:
    from ..containers.binary_heap import BinaryHeap, key_of
    from ..containers.memory import IntVector, grown
    from ..containers.search_tree import search_tree, trace_back
    from ..domain.moves import COST_TOLERANCE
    from ..rules.path import RawPath, tell
    from ..rules.transitions import BREAK, restarted
    from .state_space import StateSpace

StateNode = cython.struct(cost=cython.double, parent=cython.int, breaks=cython.int, is_settled=cython.bint)


@cython.final
@cython.cclass
class UniformCostSearch:
    """Call `settle`, and `expand` what it returns, until done. States come in order of cost, and then of breaks."""

    space: StateSpace
    # One per state, by its number.
    nodes: cython.pointer[StateNode]
    count: cython.int
    capacity: cython.int
    frontier: BinaryHeap
    is_whole: cython.bint
    max_cost: cython.double

    def __init__(self, space: StateSpace, is_whole: cython.bint, max_cost: cython.double) -> None:
        self.space, self.frontier, self.is_whole = space, BinaryHeap(), is_whole
        self.max_cost = max_cost if is_whole else max_cost * (1 + COST_TOLERANCE)
        self.offer(0, 1, 0, 0)

    def __dealloc__(self) -> None:
        free(self.nodes)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def offer(self, parent: cython.int, state: cython.int, cost: cython.double, breaks: cython.int) -> cython.int:
        while self.count <= state:
            # The node, and its place in the frontier.
            self.space.memory.spend(cython.sizeof(StateNode) + 16)
            if self.count == self.capacity:
                self.nodes = cython.cast(
                    cython.pointer[StateNode],
                    grown(self.nodes, cython.address(self.capacity), cython.sizeof(StateNode)),
                )
            self.nodes[self.count] = StateNode(INFINITY, -1, 0, False)
            self.count += 1
        node = self.nodes + state
        # A cost that has overflowed still counts as a way, so that it is reported and not taken for "no route".
        if (cost < node.cost or node.parent < 0) and cost <= self.max_cost and not node.is_settled:
            node.cost, node.parent, node.breaks = cost, parent, breaks
            self.frontier.push(key_of(cost, self.is_whole), breaks, state)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def settle(self) -> cython.int:
        """Return the next state, whose cost is now final, or 0 when there is none."""
        while self.frontier.size:
            state = self.frontier.pop()
            if not self.nodes[state].is_settled:
                self.nodes[state].is_settled = True
                return state
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def expand(self, state: cython.int) -> cython.int:
        """Offer a state's successors, which stay in the space's `successors`, and return their number."""
        count, node = self.space.expand(state), self.nodes[state]
        for index in range(count):
            move = self.space.successors[index].move
            after = self.space.successors[index].state
            self.offer(state, after, node.cost + move.cost, node.breaks + (move.action == BREAK))
        return count

    @cython.cfunc
    def path_to(self, state: cython.int) -> RawPath:
        path: IntVector = IntVector()
        trace_back(search_tree(self.nodes, cython.sizeof(StateNode), cython.address(self.nodes[0].parent)), state, path)
        for index in range(path.size):
            path.items[index] = self.space.cell_of(path.items[index])
        return tell(restarted(self.space.rulebook), path, True)
