"""The cheapest Steiner tree for a few terminals, by Dreyfus and Wagner's recursion over their subsets.

A *label* is a tree that hangs from a node and has some subset of the terminals other than the root. Its cost leaves out
that node. Each subset's labels begin as pairs from its two halves, and spread by Dijkstra's algorithm.

Two prunings keep them few. A whole tree costs at least the dual ascent's bound plus what that left unpaid of its arcs,
so a label goes if that would not beat the tree in hand. And no part of a best tree costs more than it takes to hang
the same subset from some other terminal.
"""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, bint, cast, double, int as cint, p_int, pointer, sizeof, struct

if not compiled:
    from ..containers.growing_array import extend_to
    from ..containers.memory import Arena, IntVector, take_ints, take_unset, vector_of
    from ..interrupts import count_work
    from .shortest_paths import WallSearch
    from .wall_graph import WallGraph

# `one` and `other` are the labels that it was made from, or 0.
TreeLabel = struct(cost=double, unpaid=double, node=cint, one=cint, other=cint)


@final
@cclass
class DreyfusWagner:
    arena: Arena
    graph: WallGraph
    terminals: IntVector
    # By what is unpaid, as far as the gap between the two bounds.
    from_root: WallSearch
    gap: double
    # Those that are settled, from 1. Per subset, its first.
    labels: pointer[TreeLabel]
    count: cint
    firsts: p_int
    # For the subset in hand: its search, and per node the best label that has been offered.
    search: WallSearch
    offered: pointer[TreeLabel]
    # Per node, its label of one half of that subset. One of another subset means "none".
    halves: p_int

    def __init__(self, search: WallSearch) -> None:
        self.arena, self.graph, self.from_root, self.search = Arena(), search.graph, search, WallSearch(search.graph)
        self.terminals, self.count = vector_of(self.graph.terminals), 1
        self.firsts = take_ints(self.arena, 1 << self.terminals.size)
        self.offered = cast(pointer[TreeLabel], take_unset(self.arena, self.graph.count, sizeof(TreeLabel)))
        self.halves = take_ints(self.arena, self.graph.count)

    def cheaper_tree(self, bound: double, cost: double) -> list[int] | None:
        """Return the nodes of a cheapest tree, or None if none costs less than `cost`. `bound` is the dual ascent's."""
        cost *= 1 - self.graph.tolerance
        root, self.gap = self.terminals.items[0], cost - bound
        with nogil:
            self.from_root.start_at(root)
            node = self.from_root.nearest()
            while self.from_root.cost_at(node) < self.gap:
                self.from_root.expand(node, 1, False)
                node = self.from_root.nearest()
            # Bit i stands for terminal i, so the subsets without the root are the even numbers.
            for half in range(1, 1 << (self.terminals.size - 1)):
                self.begin(2 * half)
                self.spread(2 * half, cost)
        if self.search.cost_at(root) >= cost:
            return None
        nodes, parts = set(), [self.offered[root].one, self.offered[root].other]
        while parts:
            if number := parts.pop():
                label = self.labels[cast(cint, number)]
                nodes.add(label.node)
                parts += label.one, label.other
        return sorted(nodes)

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def offer(self, label: TreeLabel) -> cint:
        may_win: bint = label.unpaid + self.from_root.cost_at(label.node) < self.gap
        if may_win and self.search.offer(label.node, label.cost, label.node):
            self.offered[label.node] = label

    @cfunc
    @nogil
    @exceptval(-1)
    def begin(self, subset: cint) -> cint:
        self.firsts[subset] = self.count
        self.search.clear()
        for index in range(self.terminals.size):
            if subset == 1 << index:
                self.offer(TreeLabel(0, 0, self.terminals.items[index], 0, 0))
        for half in range(2, subset):
            rest: cint = subset - half
            if half & ~subset or half > rest:
                continue
            for one in range(self.firsts[half], self.firsts[half + 2]):
                self.halves[self.labels[one].node] = one
            for other in range(self.firsts[rest], self.firsts[rest + 2]):
                count_work(address(self.graph.interrupts), 2)
                label = self.labels[other]
                one = self.halves[label.node]
                if self.firsts[half] <= one < self.firsts[half + 2]:
                    cost, unpaid = label.cost + self.labels[one].cost, label.unpaid + self.labels[one].unpaid
                    self.offer(TreeLabel(cost, unpaid, label.node, one, other))

    @cfunc
    @nogil
    @exceptval(-1)
    def spread(self, subset: cint, most: double) -> cint:
        while True:
            node = self.search.nearest()
            if self.search.cost_at(node) > most:
                return 0
            number, label = self.count, self.offered[node]
            self.count += 1
            extend_to(self.arena, address(self.labels), self.count, sizeof(TreeLabel))
            self.labels[number] = label
            for index in range(self.terminals.size):
                if label.node == self.terminals.items[index] and not subset >> index & 1:
                    most = min(most, label.cost * (1 + self.graph.tolerance))
            count_work(address(self.graph.interrupts), 2 * self.graph.degrees[label.node])
            arc, weight = self.graph.first_arc[label.node], self.graph.weight_of(label.node)
            while arc:
                unpaid = label.unpaid + weight - self.graph.paid[arc]
                self.offer(TreeLabel(label.cost + weight, unpaid, self.graph.arcs[arc].head, number, 0))
                arc = self.graph.arcs[arc].following
