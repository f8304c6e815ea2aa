"""A lower bound on the cost of a Steiner tree: Wong's dual ascent.

Direct a tree away from the root. A *moat* is a set of nodes that has a terminal and not the root, so the tree enters
it by some arc. Let the moat pay the same amount towards every arc that enters it. While no arc is paid more than it
costs, no tree costs less than all the moats have paid. A search backwards from a terminal, by what is still unpaid,
draws a moat at each distance, and so pays for many at once.

A terminal is done once paid arcs lead to it from the root, or from one that is not done, which then *leads* it. A
leader's moats take in those that it leads. So that no long chain is searched again for each new leader, the terminal
with the least to search goes next, for a turn whose limit grows by a factor.
"""

from cython import cfunc, compiled, exceptval, nogil
from cython import address, const_int, declare, double, int as cint, longlong
from cython.cimports.libc.math import INFINITY

if not compiled:
    from ..containers.binary_heap import BinaryHeap
    from ..containers.components import root_of
    from ..containers.memory import Arena, IntVector, take_ints
    from ..interrupts import count_work
    from .shortest_paths import WallSearch
    from .wall_graph import WallGraph

# A turn may scan so many times the arcs of the one before. Less would waste more on scanning them again.
TURN_GROWTH = declare(const_int, 32)


def dual_ascent(search: WallSearch) -> float:
    """Fill in the graph's `paid`, and return the bound. It is infinite if the terminals cannot be joined."""
    graph: WallGraph = search.graph
    arena: Arena = Arena()
    waiting: BinaryHeap = BinaryHeap()
    settled: IntVector = IntVector()
    # A union-find of the nodes that paid arcs are known to lead to from a terminal. The others have 0.
    leaders = take_ints(arena, graph.count)
    terminal: cint
    for terminal in graph.terminals:
        leaders[terminal] = terminal
    for terminal in graph.terminals[1:]:
        waiting.push(graph.degrees[terminal], 0, terminal)
    bound: double = 0
    with nogil:
        while waiting.size and bound < INFINITY:
            allowed: longlong = TURN_GROWTH * waiting.entries[0].key
            terminal = waiting.pop()
            search.start_at(terminal)
            settled.size = 0
            work: longlong = 0
            while True:
                node = search.nearest()
                leader = root_of(leaders, node)
                work += graph.degrees[node]
                if not node or (leader and leader != terminal) or work > allowed:
                    break
                settled.push(node)
                search.expand(node, 1, True)
            bound += search.cost_at(node)
            pay_for_moats(search, settled, search.cost_at(node))
            if not leader or leader == terminal:
                waiting.push(work, 0, terminal)
                continue
            while node != terminal:
                node = search.parents[node]
                leaders[node] = leader
    return bound


@cfunc
@nogil
@exceptval(-1)
def pay_for_moats(search: WallSearch, settled: IntVector, radius: double) -> cint:
    """An arc enters every moat from the distance of its head to that of its tail."""
    arcs, paid = search.graph.arcs, search.graph.paid
    for index in range(settled.size if radius else 0):
        node = settled.items[index]
        count_work(address(search.graph.interrupts), search.graph.degrees[node])
        arc = search.graph.first_arc[node]
        while arc:
            paid[arc] += max(0.0, min(search.costs[arcs[arc].head], radius) - search.costs[node])
            arc = arcs[arc].following
