"""The holes that are worth making before a play's next event: a pickup, or a door whose opening changes the world.

Where every step can be taken back, a hole can wait until it is needed. So between two events a play need dig only
one tunnel, in which each wall is first met from the hole before it. What it digs after its last event is for
UNDER_APPROX to find.
"""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, bint, declare, int as cint, p_int, p_uchar, void

if not compiled:
    from ..containers.memory import Arena, IntVector, take_bytes, take_ints
    from ..domain.cell_codes import DOOR
    from ..interrupts import count_work
    from ..task.task import has_bit
    from .flood import Flood
    from .region_graph import GROUND, ITEM, RegionGraph

# What a node outside the mover's area is to a tunnel.
FREE_NODE = declare(cint, 0)
WALL_NODE = declare(cint, 1)
EVENT_NODE = declare(cint, 2)
CLOSED_NODE = declare(cint, 3)

FAR_AWAY = declare(cint, 1 << 30)


@final
@cclass
class Tunnels:
    """Call each method after a TAKE_FREE flood. `found` then has the walls of each tunnel, followed by a 0."""

    arena: Arena
    flood: Flood
    regions: RegionGraph
    found: IntVector
    # What `measure` finds: the nodes in order, and for each the walls on the way, its own included, and the one before.
    order: IntVector
    depths: p_int
    parents: p_int
    # The search for all tunnels: the nodes met, and the holes. Per hole, where its nodes begin, and the next to try.
    met: IntVector
    is_met: p_uchar
    holes: IntVector
    levels: IntVector

    def __init__(self, flood: Flood) -> None:
        self.arena, self.flood, self.regions = Arena(), flood, flood.regions
        self.found, self.order, self.met = IntVector(), IntVector(), IntVector()
        self.holes, self.levels = IntVector(), IntVector()
        count = self.regions.count
        self.depths, self.parents = take_ints(self.arena, count), take_ints(self.arena, count)
        self.is_met = take_bytes(self.arena, count)
        for node in range(count):
            self.depths[node] = FAR_AWAY

    @cfunc
    @nogil
    @exceptval(check=False)
    def kind_of(self, node: cint) -> cint:
        role, cell = self.regions.roles.items[node], self.regions.cells.items[node]
        if self.flood.has_reached(node):
            return CLOSED_NODE
        if self.regions.is_end[node]:
            # Nothing lies beyond a goal, but UNDER_APPROX spends no key to get there.
            is_door: bint = self.flood.task.board.codes[cell] == DOOR
            return EVENT_NODE if is_door and self.flood.world.can_enter(cell) else CLOSED_NODE
        if role == GROUND:
            return FREE_NODE
        operator = self.flood.task.operators + self.flood.task.operator_at[cell]
        if role == ITEM:
            return FREE_NODE if has_bit(self.flood.world.packed, operator.bit) else EVENT_NODE
        if not self.flood.world.is_closed(cell):
            return FREE_NODE
        if not operator.is_door:
            return WALL_NODE
        return CLOSED_NODE if not self.flood.world.can_enter(cell) else EVENT_NODE if operator.bit else FREE_NODE

    @cfunc
    @nogil
    @exceptval(-1)
    def measure(self, sources: IntVector) -> cint:
        """Search breadth first from some nodes, through as many walls as can be broken, and up to each event."""
        while self.order.size:
            self.depths[self.order.pop()] = FAR_AWAY
        for index in range(sources.size):
            self.visit(sources.items[index], 0, 0)
        first: cint = 0
        for _ in range(self.flood.world.breaks_left() + 1):
            # First all that lies open at this depth, and then the walls round it.
            for through_walls in range(2):
                index, last = first, self.order.size
                while index < (last if through_walls else self.order.size):
                    self.spread(self.order.items[index], index < sources.size, through_walls)
                    index += 1
            first = index
            if first == self.order.size:
                break

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def spread(self, node: cint, is_source: bint, through_walls: bint) -> cint:
        if self.regions.is_end[node] and self.flood.has_reached(node):
            return 0
        if not is_source and self.kind_of(node) == EVENT_NODE:
            return 0
        for edge in range(self.regions.starts[node], self.regions.starts[node + 1]):
            count_work(address(self.flood.memory.interrupts), 1)
            other = self.regions.ends[edge]
            if self.depths[other] == FAR_AWAY:
                kind = self.kind_of(other)
                if kind != CLOSED_NODE and (kind == WALL_NODE) == through_walls:
                    self.visit(other, node, self.depths[node] + through_walls)

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def visit(self, node: cint, parent: cint, depth: cint) -> cint:
        self.depths[node], self.parents[node] = depth, parent
        self.order.push(node)

    @cfunc
    @nogil
    @exceptval(-1)
    def list_events(self, events: IntVector) -> cint:
        """List the events that a tunnel could lead to, the nearest first."""
        self.found.size = events.size = 0
        self.measure(self.flood.reached)
        for index in range(self.order.size):
            node = self.order.items[index]
            if self.depths[node] and self.kind_of(node) == EVENT_NODE:
                events.push(node)

    @cfunc
    @nogil
    @exceptval(-1)
    def find_shortest(self) -> cint:
        """Find one shortest tunnel to each event."""
        self.list_events(self.holes)
        for index in range(self.holes.size):
            node = self.holes.items[index]
            while node:
                if self.kind_of(node) == WALL_NODE:
                    self.found.push(node)
                node = self.parents[node]
            self.found.push(0)

    @cfunc
    @nogil
    @exceptval(-1)
    def find_all(self) -> cint:
        self.list_events(self.holes)
        self.measure(self.holes)
        self.holes.size = 0
        for index in range(self.flood.frontier.size):
            self.meet(self.flood.frontier.items[index])
        self.levels.push(0)
        self.levels.push(0)
        while self.levels.size:
            level = self.levels.items + self.levels.size - 2
            if level[1] == self.met.size:
                self.fill_in_last()
                continue
            wall = self.met.items[level[1]]
            level[1] += 1
            is_near: bint = self.holes.size + self.depths[wall] <= self.flood.world.breaks_left()
            if is_near and self.kind_of(wall) == WALL_NODE and self.dig(wall):
                self.flood.memory.spend(4 * self.holes.size + 4)
                self.found.extend(self.holes.items, self.holes.size)
                self.found.push(0)
                self.fill_in_last()

    @cfunc
    @nogil
    @exceptval(-1)
    def dig(self, wall: cint) -> bint:
        """Make one more hole, meet all that it opens up, and tell whether that has an event."""
        index = self.met.size
        self.holes.push(wall)
        self.levels.push(index)
        self.levels.push(index)
        # Many tunnels may lead nowhere, and the limit must stop those too.
        self.flood.memory.spend(1)
        self.meet_neighbours(wall)
        while index < self.met.size:
            kind = self.kind_of(self.met.items[index])
            if kind == EVENT_NODE:
                return True
            if kind == FREE_NODE:
                self.meet_neighbours(self.met.items[index])
            index += 1
        return False

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def fill_in_last(self) -> void:
        self.levels.pop()
        first = self.levels.pop()
        self.holes.size = max(self.holes.size - 1, 0)
        while self.met.size > first:
            self.is_met[self.met.pop()] = False

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def meet_neighbours(self, node: cint) -> cint:
        for edge in range(self.regions.starts[node], self.regions.starts[node + 1]):
            count_work(address(self.flood.memory.interrupts), 1)
            self.meet(self.regions.ends[edge])

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def meet(self, node: cint) -> cint:
        if not self.is_met[node]:
            self.is_met[node] = True
            self.met.push(node)
