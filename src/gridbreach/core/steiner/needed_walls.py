"""Drops each wall that the terminals stay joined without.

To try one wall, all the others that are left must be in a union-find. Halving the list shares that work between the
walls, with a union-find that can be rolled back, so n walls take O(n log² n) time.
"""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, cast, declare, int as cint, longlong, p_int, p_longlong, p_uchar, void

if not compiled:
    from ..containers.binary_heap import BinaryHeap, key_of
    from ..containers.memory import Arena, IntVector, take_bytes, take_ints, take_words
    from ..interrupts import count_work
    from .wall_graph import WallGraph

# What a terminal adds to the size of its set. It is more than all other nodes do.
TERMINAL_SIZE = declare(longlong, 1 << 32)


@final
@cclass
class NeededWalls:
    arena: Arena
    graph: WallGraph
    walls: IntVector
    kept: IntVector
    # Per node: its parent or 0, the size of its set less one, and whether it is a wall that is now taken as removed.
    parents: p_int
    sizes: p_longlong
    is_removed: p_uchar
    # How many sets have a terminal.
    parts: cint
    # Each node that was given a parent, and the negative of each that was removed.
    history: IntVector

    def __init__(self, graph: WallGraph) -> None:
        self.arena, self.graph, self.history, self.parts = Arena(), graph, IntVector(), len(graph.terminals)
        self.parents, self.is_removed = take_ints(self.arena, graph.count), take_bytes(self.arena, graph.count)
        self.sizes = cast(p_longlong, take_words(self.arena, graph.count))
        terminal: cint
        for terminal in graph.terminals:
            self.sizes[terminal] = TERMINAL_SIZE
        for terminal in graph.terminals:
            if terminal < graph.board.size:
                self.remove(terminal)

    def among(self, nodes: list[int]) -> list[int]:
        """Return those optional walls of a tree that it cannot do without, once any harder ones have been dropped."""
        hardest: BinaryHeap = BinaryHeap()
        self.walls, self.kept = IntVector(), IntVector()
        node: cint
        for node in nodes:
            if self.graph.is_optional(node):
                hardest.push(~key_of(self.graph.weight_of(node), True), 0, node)
        with nogil:
            while hardest.size:
                self.walls.push(hardest.pop())
            self.sift(0, self.walls.size)
        return self.kept.listed()

    @cfunc
    @nogil
    @exceptval(-1)
    def sift(self, first: cint, last: cint) -> cint:
        """Decide on a range of the walls. Those after it are removed, and so are those that were kept before it."""
        if self.parts == 1:
            return 0
        if last - first == 1:
            return self.kept.push(self.walls.items[first])
        middle: cint = (first + last) // 2
        moment, kept_before = self.history.size, self.kept.size
        for index in range(middle, last):
            self.remove(self.walls.items[index])
        self.sift(first, middle)
        self.roll_back(moment)
        for index in range(kept_before, self.kept.size):
            self.remove(self.kept.items[index])
        self.sift(middle, last)
        self.roll_back(moment)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def set_of(self, node: cint) -> cint:
        while self.parents[node]:
            node = self.parents[node]
        return node

    @cfunc
    @nogil
    @exceptval(-1)
    def remove(self, wall: cint) -> cint:
        count_work(address(self.graph.interrupts), 8)
        self.is_removed[wall] = True
        self.history.push(-wall)
        arc = self.graph.first_arc[wall]
        while arc:
            other, arc = self.graph.arcs[arc].head, self.graph.arcs[arc].following
            if self.graph.is_optional(other) and not self.is_removed[other]:
                continue
            small, large = self.set_of(wall), self.set_of(other)
            if self.sizes[small] > self.sizes[large]:
                small, large = large, small
            if small != large:
                self.history.push(small)
                self.parents[small] = large
                self.sizes[large] += self.sizes[small] + 1
                self.parts -= self.sizes[small] >= TERMINAL_SIZE

    @cfunc
    @nogil
    @exceptval(check=False)
    def roll_back(self, moment: cint) -> void:
        while self.history.size > moment:
            node = self.history.pop()
            if node < 0:
                self.is_removed[-node] = False
            else:
                self.sizes[self.parents[node]] -= self.sizes[node] + 1
                self.parents[node] = 0
                self.parts += self.sizes[node] >= TERMINAL_SIZE
