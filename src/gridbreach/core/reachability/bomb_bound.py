"""How far bombs could take a play, given that each must be dug to. It is Wong's dual ascent for Steiner trees.

A play's holes form a tree that grows out of its area. Draw a moat round a bomb: a set of nodes that every step into
from outside breaks a wall. A tree that has the bomb crosses the moat, so let the bomb pay for that, and make those
steps free. Then the next bomb's moat must lie beyond all free steps, and so no break is paid for twice. A bomb that
free steps lead to from the area has no moat, and is one more break to spend. A node is out of reach if even so the
way there takes more breaks than the mover has.

A bomb counts only once it is within reach by those counted before it. Every step must be one that can be taken back.
"""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, bint, declare, int as cint, p_uchar

if not compiled:
    from ..containers.memory import Arena, IntVector, take_bytes
    from ..interrupts import count_work
    from ..task.task import has_bit
    from .flood import RELAXED_COUNT_BREAKS, Flood
    from .region_graph import BARRIER, ITEM, RegionGraph

ALL_SIDES = declare(cint, 15)


@final
@cclass
class BombBound:
    arena: Arena
    flood: Flood
    regions: RegionGraph
    # Per node, a bit for each of its edges along which a step onto it costs a break. A wall has four edges at most.
    dear_sides: p_uchar
    # The nodes of the last search, and whether each node is one of them.
    found: IntVector
    is_found: p_uchar
    dearer: IntVector
    # Whether a node has a bomb that has not been found yet; and the bombs that have just been found.
    is_uncounted: p_uchar
    bombs: IntVector

    def __init__(self, flood: Flood) -> None:
        self.arena, self.flood, self.regions = Arena(), flood, flood.regions
        self.found, self.dearer, self.bombs = IntVector(), IntVector(), IntVector()
        self.is_uncounted = take_bytes(self.arena, self.regions.count)
        self.dear_sides = take_bytes(self.arena, self.regions.count)
        self.is_found = take_bytes(self.arena, self.regions.count)

    @cfunc
    @nogil
    @exceptval(-1)
    def run(self, area: cint) -> cint:
        """Set `is_found` for each node that a play from an area might reach in the current world."""
        self.flood.run(area, RELAXED_COUNT_BREAKS)
        for index in range(self.flood.reached.size):
            node = self.flood.reached.items[index]
            is_intact: bint = self.regions.roles.items[node] == BARRIER and self.flood.world.is_intact(
                self.regions.cells.items[node]
            )
            self.dear_sides[node] = ALL_SIDES if is_intact else 0
            self.is_uncounted[node] = self.has_bomb(node)
        breaks: cint = self.flood.world.breaks_left()
        while True:
            self.spread(area, breaks)
            for index in range(self.found.size):
                node = self.found.items[index]
                if self.is_uncounted[node]:
                    self.is_uncounted[node] = False
                    self.bombs.push(node)
            if not self.bombs.size:
                break
            while self.bombs.size:
                if not self.draw_moat(self.bombs.pop(), area):
                    breaks += 1

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def has_bomb(self, node: cint) -> bint:
        if self.regions.roles.items[node] != ITEM:
            return False
        operator = self.flood.task.operators + self.flood.task.operator_at[self.regions.cells.items[node]]
        return operator.resource == 0 and not has_bit(self.flood.world.packed, operator.bit)

    @cfunc
    @nogil
    @exceptval(-1)
    def draw_moat(self, bomb: cint, area: cint) -> bint:
        """Free the steps into the nodes from which free steps lead to a bomb, unless the area is one of those."""
        starts, ends = self.regions.starts, self.regions.ends
        self.begin(bomb)
        index: cint = 0
        while index < self.found.size and not self.is_found[area]:
            node = self.found.items[index]
            index += 1
            count_work(address(self.flood.memory.interrupts), 1)
            for edge in range(starts[node], starts[node + 1]):
                if not self.is_dear(node, edge):
                    self.find(ends[edge])
        if self.is_found[area]:
            return False
        for index in range(self.found.size):
            node = self.found.items[index]
            for edge in range(starts[node], starts[node + 1] if self.dear_sides[node] else 0):
                if not self.is_found[ends[edge]]:
                    self.dear_sides[node] &= ~(1 << (edge - starts[node]))
        return True

    @cfunc
    @nogil
    @exceptval(-1)
    def spread(self, area: cint, breaks: cint) -> cint:
        starts, ends = self.regions.starts, self.regions.ends
        self.begin(area)
        self.dearer.size = 0
        index: cint = 0
        while index < self.found.size:
            node = self.found.items[index]
            index += 1
            count_work(address(self.flood.memory.interrupts), 1)
            for edge in range(starts[node], starts[node + 1]):
                if self.is_dear_from(node, ends[edge]):
                    self.dearer.push(ends[edge])
                else:
                    self.find(ends[edge])
            if index == self.found.size and breaks > 0:
                breaks -= 1
                while self.dearer.size:
                    self.find(self.dearer.pop())

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_dear(self, node: cint, edge: cint) -> bint:
        return self.dear_sides[node] and self.dear_sides[node] >> (edge - self.regions.starts[node]) & 1

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_dear_from(self, origin: cint, node: cint) -> bint:
        for edge in range(self.regions.starts[node], self.regions.starts[node + 1] if self.dear_sides[node] else 0):
            if self.regions.ends[edge] == origin:
                return self.is_dear(node, edge)
        return False

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def begin(self, node: cint) -> cint:
        while self.found.size:
            self.is_found[self.found.pop()] = False
        self.find(node)

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def find(self, node: cint) -> cint:
        if not self.is_found[node] and self.flood.has_reached(node):
            self.is_found[node] = True
            self.found.push(node)
