"""Dijkstra's algorithm on a `WallGraph`, and the shortest-path heuristic for Steiner trees."""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, bint, cast, double, int as cint, p_double, p_int, void
from cython.cimports.libc.math import INFINITY

if not compiled:
    from ..containers.binary_heap import BinaryHeap, cost_of_key, key_of
    from ..containers.memory import Arena, IntVector, take_bytes, take_doubles, take_ints
    from ..interrupts import count_work
    from .wall_graph import WallGraph


@final
@cclass
class WallSearch:
    """Its time depends on the nodes that it meets, and not on the graph."""

    arena: Arena
    graph: WallGraph
    frontier: BinaryHeap
    # Most steps are free. Those that lead to the cost `now` wait here instead, from `next_level` on.
    now: double
    level: IntVector
    next_level: cint
    met: IntVector
    # Per node. A parent of 0 means that it has not been met, and a source is its own.
    costs: p_double
    parents: p_int
    # How many terminals beside a node are yet to be joined. Of equally near nodes, the most come first.
    terminals_beside: p_int

    def __init__(self, graph: WallGraph) -> None:
        self.arena, self.graph, self.frontier, self.met = Arena(), graph, BinaryHeap(), IntVector()
        self.costs, self.parents = take_doubles(self.arena, graph.count), take_ints(self.arena, graph.count)
        self.level, self.terminals_beside = IntVector(), take_ints(self.arena, graph.count)

    @cfunc
    @nogil
    @exceptval(check=False)
    def clear(self) -> void:
        while self.met.size:
            self.parents[self.met.pop()] = 0
        self.frontier.size = self.level.size = self.next_level = 0
        self.now = 0

    @cfunc
    @nogil
    @exceptval(-1)
    def start_at(self, source: cint) -> cint:
        self.clear()
        self.offer(source, 0, source)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def cost_at(self, node: cint) -> double:
        return self.costs[node] if self.parents[node] else INFINITY

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def offer(self, node: cint, cost: double, parent: cint) -> cint:
        """Tell whether the cost is the node's least so far."""
        if cost >= self.cost_at(node):
            return False
        if not self.parents[node]:
            self.met.push(node)
        self.costs[node], self.parents[node] = cost, parent
        if cost == self.now:
            self.level.push(node)
        else:
            self.frontier.push(key_of(cost, True), ~self.terminals_beside[node], node)
        return True

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def nearest(self) -> cint:
        """Take the next node off the frontier, or return 0."""
        if self.next_level < self.level.size:
            self.next_level += 1
            return self.level.items[self.next_level - 1]
        self.level.size = self.next_level = 0
        while self.frontier.size:
            entry = self.frontier.entries[0]
            node, self.now = self.frontier.pop(), cost_of_key(entry.key)
            if self.now != self.costs[node]:
                continue
            if cast(cint, entry.tie >> 32) == ~self.terminals_beside[node]:
                return node
            self.frontier.push(entry.key, ~self.terminals_beside[node], node)
        return 0

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def expand(self, node: cint, discount: double, is_backward: bint) -> cint:
        """A step costs the weight of the node that it enters, less this share of what has been paid of that."""
        count_work(address(self.graph.interrupts), 2 * self.graph.degrees[node])
        arc = self.graph.first_arc[node]
        while arc:
            other = self.graph.arcs[arc].head
            cost = self.graph.weight_of(node if is_backward else other)
            if discount:
                cost = max(0.0, cost - discount * self.graph.paid[arc if is_backward else arc ^ 1])
            self.offer(other, self.costs[node] + cost, node)
            arc = self.graph.arcs[arc].following

    @cfunc
    @nogil
    @exceptval(check=False)
    def count_terminal(self, terminal: cint, change: cint) -> void:
        arc = self.graph.first_arc[terminal]
        while arc:
            self.terminals_beside[self.graph.arcs[arc].head] += change
            arc = self.graph.arcs[arc].following

    def grown_tree(self, stops: list[int], discount: double) -> list[int]:
        """Return the nodes of a tree that grows from the first stop, each time by a shortest path to the nearest other.

        The stops must be distinct and connected. Each path joins the sources of the one search, which then goes on.
        """
        arena: Arena = Arena()
        is_stop, is_joined = take_bytes(arena, self.graph.count), take_bytes(arena, self.graph.count)
        tree: IntVector = IntVector()
        node: cint
        for node in stops:
            is_stop[node] = True
            self.count_terminal(node, self.graph.is_terminal[node])
        left: cint = len(stops)
        self.start_at(stops[0])
        with nogil:
            while left:
                node = on_path = self.nearest()
                while is_stop[node] and not is_joined[on_path]:
                    tree.push(on_path)
                    is_joined[on_path], left = True, left - is_stop[on_path]
                    self.now = 0
                    if self.graph.is_terminal[on_path]:
                        self.count_terminal(on_path, -1)
                    self.offer(on_path, 0, self.parents[on_path])
                    on_path = self.parents[on_path]
                self.expand(node, discount, False)
        return tree.listed()
