"""How many walls lie between some nodes and the others: breadth-first search over arcs that cost 0 or 1."""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, bint, const_int, declare, int as cint, p_int, p_uchar, void

if not compiled:
    from ...containers.memory import Arena, IntVector, take_bytes, take_ints
    from ...interrupts import count_work
    from ..graph import ContractedGraph

# What an arc is to the search. It does not follow the last two.
CLEAR_ARC = declare(const_int, 2)
WALL_ARC = declare(const_int, 3)
SHUT_ARC = declare(const_int, 0)
EVENT_ARC = declare(const_int, 1)

FAR_AWAY = declare(const_int, 1 << 30)


@final
@cclass
class WallCounts:
    arena: Arena
    graph: ContractedGraph
    # Per arc, for the caller to fill in.
    kinds: p_uchar
    # The outcome: the nodes found, nearest first; and per node its count or FAR_AWAY, and the arc that led to it.
    found: IntVector
    counts: p_int
    parents: p_int
    next_layer: IntVector

    def __init__(self, graph: ContractedGraph) -> None:
        self.arena, self.graph, self.found, self.next_layer = Arena(), graph, IntVector(), IntVector()
        self.kinds = take_bytes(self.arena, graph.arc_count)
        self.counts, self.parents = take_ints(self.arena, graph.count), take_ints(self.arena, graph.count)
        self.found.reserve(graph.count)
        for node in range(graph.count):
            self.counts[node] = FAR_AWAY

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def clear(self) -> void:
        while self.found.size:
            self.counts[self.found.pop()] = FAR_AWAY

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def visit(self, node: cint, count: cint, parent: cint) -> void:
        """Call this after `clear` for each source, with two zeros."""
        if self.counts[node] == FAR_AWAY:
            self.counts[node], self.parents[node], self.found.items[self.found.size] = count, parent, node
            self.found.size += 1

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def spread(self, most: cint, is_backward: bint, until: cint) -> cint:
        """Search from the sources through at most so many walls, but no longer once the node `until` is found."""
        arcs, firsts = self.graph.arcs, self.graph.first_in if is_backward else self.graph.first_arc
        done: cint = 0
        count: cint = 0
        self.next_layer.size = 0
        while done < self.found.size and self.counts[until] == FAR_AWAY:
            node = self.found.items[done]
            done += 1
            for index in range(firsts[node], firsts[node + 1]):
                number = self.graph.arcs_in[index] if is_backward else index
                if self.kinds[number] == CLEAR_ARC:
                    self.visit(arcs[number].tail if is_backward else arcs[number].head, count, number)
                elif self.kinds[number] == WALL_ARC and count < most:
                    self.next_layer.push(number)
            if done == self.found.size:
                count += 1
                while self.next_layer.size:
                    number = self.next_layer.pop()
                    self.visit(arcs[number].tail if is_backward else arcs[number].head, count, number)
        count_work(address(self.graph.interrupts), 4 * done)
