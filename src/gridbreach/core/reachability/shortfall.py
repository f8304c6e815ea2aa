"""How many breaks a state lacks to get to the nearest node that is still missing. It only orders a search."""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, int as cint, longlong, p_int, p_uchar, ulonglong

if not compiled:
    from ..containers.memory import Arena, IntVector, take_ints
    from ..domain.cell_codes import is_wall
    from ..domain.moves import ENDLESS
    from ..interrupts import count_work
    from .flood import Flood
    from .region_graph import RegionGraph
    from .tunnels import FAR_AWAY


@final
@cclass
class Shortfall:
    arena: Arena
    flood: Flood
    regions: RegionGraph
    missing: IntVector
    # Per node, the walls on the way to a missing one, if every door were open and there were no holes.
    distances: p_int
    order: IntVector
    walls: IntVector

    def __init__(self, flood: Flood, missing: IntVector) -> None:
        self.arena, self.flood, self.regions = Arena(), flood, flood.regions
        self.missing, self.order, self.walls = IntVector(), IntVector(), IntVector()
        self.missing.extend(missing.items, missing.size)
        self.distances = take_ints(self.arena, self.regions.count)

    @cfunc
    @nogil
    @exceptval(-1)
    def forget(self, seen: p_uchar) -> cint:
        """Stop looking for the nodes that have been seen."""
        kept: cint = 0
        for index in range(self.missing.size):
            self.missing.items[kept] = self.missing.items[index]
            kept += not seen[self.missing.items[index]]
        if kept < self.missing.size or not self.order.size:
            self.missing.size = kept
            self.measure()

    @cfunc
    @nogil
    @exceptval(-1)
    def measure(self) -> cint:
        for node in range(self.regions.count):
            self.distances[node] = FAR_AWAY
        self.order.size = 0
        self.walls.extend(self.missing.items, self.missing.size)
        distance: cint = 0
        index: cint = 0
        while self.walls.size:
            while self.walls.size:
                self.visit(self.walls.pop(), distance)
            while index < self.order.size:
                count_work(address(self.flood.memory.interrupts), 1)
                node = self.order.items[index]
                index += 1
                for edge in range(self.regions.starts[node], self.regions.starts[node + 1]):
                    other = self.regions.ends[edge]
                    if is_wall(self.flood.task.board.codes[self.regions.cells.items[other]]):
                        self.walls.push(other)
                    else:
                        self.visit(other, distance)
            distance += 1

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def visit(self, node: cint, distance: cint) -> cint:
        if self.distances[node] == FAR_AWAY:
            self.distances[node] = distance
            self.order.push(node)

    @cfunc
    @nogil
    @exceptval(check=False)
    def rank(self) -> ulonglong:
        """Return a number that sorts like the shortfall of the state that the last flood left."""
        least: longlong = FAR_AWAY
        for index in range(self.flood.reached.size):
            least = min(least, self.distances[self.flood.reached.items[index]])
        return least + ENDLESS - self.flood.world.breaks_left()
