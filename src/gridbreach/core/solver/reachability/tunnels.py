"""The holes worth making before a play's next *event*: any move but a break, or a quiet step that can be undone.

A barrier's hole can wait until a play goes through it. So before its next event a play need dig only one tunnel, in
which each wall is first met from the hole before it. The tunnel may stop as soon as it lays some event bare, since
the state there has the rest as a tunnel of its own. What a play digs after its last event, `spread_surely` finds.
"""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, bint, int as cint, p_uchar, pointer, sizeof, struct, void
from cython.cimports.libc.string import memset

if not compiled:
    from ...containers.growing_array import extend_to
    from ...containers.memory import Arena, IntVector, take_bytes
    from ...containers.state_registry import MemoryBudget
    from ...interrupts import count_work
    from ...rules.operators import BREAK, NO_ACTION, is_trigger
    from ..cell_roles import BY_RULEBOOK
    from ..graph import Arc, ContractedGraph
    from .flood import Flood
    from .wall_counts import CLEAR_ARC, EVENT_ARC, SHUT_ARC, WALL_ARC, WallCounts

# A hole of the tunnel under way: its arc, where the arcs that it laid bare begin in `bared`, and the next to try.
Hole = struct(arc=cint, first=cint, next=cint)


@final
@cclass
class Tunnels:
    """Call `survey`, and then either method that finds. `found` gets the arcs of each tunnel, followed by a 0."""

    arena: Arena
    flood: Flood
    graph: ContractedGraph
    memory: MemoryBudget
    walls: WallCounts
    events: IntVector
    found: IntVector
    holes: pointer[Hole]
    # The arc by which each node was met, in order, and whether each node has been.
    bared: IntVector
    is_met: p_uchar

    def __init__(self, flood: Flood, memory: MemoryBudget) -> None:
        self.arena, self.flood, self.graph, self.memory = Arena(), flood, flood.graph, memory
        self.walls, self.events, self.found, self.bared = WallCounts(self.graph), IntVector(), IntVector(), IntVector()
        self.is_met = take_bytes(self.arena, self.graph.count)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def kind_of(self, arc: pointer[Arc]) -> cint:
        if self.flood.has_reached(arc.head) and arc.head != arc.tail:
            return SHUT_ARC
        site, action = self.graph.sites + arc.head, self.graph.action_on(arc, self.flood.play)
        if action == NO_ACTION:
            return SHUT_ARC
        if arc.is_reversible and arc.kind != BY_RULEBOOK and not self.flood.play.rulebook.read_volatile:
            if action == BREAK and self.graph.is_barrier(arc.head):
                return WALL_ARC
            if not self.flood.play.changes(site, action) and not is_trigger(address(site.operator)):
                if not site.is_goal:
                    return CLEAR_ARC
                # Nothing lies beyond a goal at which the play ends.
                return SHUT_ARC if self.flood.play.ends_at(site) else EVENT_ARC
        return EVENT_ARC

    @cfunc
    @nogil
    @exceptval(-1)
    def survey(self) -> cint:
        """Sort the arcs within reach of the last region, and list those by which an event lies bare after digging."""
        self.found.size = self.events.size = 0
        self.forget_since(0)
        memset(self.walls.kinds, SHUT_ARC, self.graph.arc_count)
        self.walls.clear()
        for index in range(self.flood.reached.size):
            self.walls.visit(self.flood.reached.items[index], 0, 0)
        done: cint = 0
        # This is `WallCounts.spread`, but for learning what each arc is on the way.
        for count in range(self.flood.play.rulebook.breaks_left() + 1):
            first = done
            while done < self.walls.found.size:
                self.sort_arcs(self.walls.found.items[done], count)
                done += 1
            if count < self.flood.play.rulebook.breaks_left():
                for index in range(first, done):
                    node = self.walls.found.items[index]
                    for number in range(self.graph.first_arc[node], self.graph.first_arc[node + 1]):
                        if self.walls.kinds[number] == WALL_ARC:
                            self.walls.visit(self.graph.arcs[number].head, count + 1, number)
            if done == self.walls.found.size:
                break

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def sort_arcs(self, node: cint, count: cint) -> cint:
        count_work(address(self.graph.interrupts), 4 * self.graph.degree(node))
        for number in range(self.graph.first_arc[node], self.graph.first_arc[node + 1]):
            arc = self.graph.arcs + number
            kind = self.walls.kinds[number] = self.kind_of(arc)
            if not count:
                self.meet(number)
            if kind == CLEAR_ARC:
                self.walls.visit(arc.head, count, number)
            elif kind == EVENT_ARC and count and not self.is_met[arc.head]:
                self.events.push(number)

    @cfunc
    @nogil
    @exceptval(-1)
    def find_shortest(self) -> cint:
        """Find one shortest tunnel to each event."""
        for index in range(self.events.size):
            arc = self.graph.arcs + self.events.items[index]
            if self.is_met[arc.head]:
                continue
            self.meet(self.events.items[index])
            number = self.walls.parents[arc.tail]
            while number:
                if self.walls.kinds[number] == WALL_ARC:
                    self.found.push(number)
                number = self.walls.parents[self.graph.arcs[number].tail]
            self.found.push(0)

    @cfunc
    @nogil
    @exceptval(-1)
    def find_all(self) -> cint:
        breaks = self.flood.play.rulebook.breaks_left()
        self.walls.clear()
        for index in range(self.events.size):
            self.walls.visit(self.graph.arcs[self.events.items[index]].tail, 0, 0)
        self.walls.spread(breaks, True, 0)
        extend_to(self.arena, address(self.holes), 1, sizeof(Hole))
        self.holes[0] = Hole(0, 0, 0)
        depth: cint = 0
        while depth >= 0:
            hole = self.holes + depth
            if hole.next == self.bared.size:
                self.forget_since(hole.first)
                depth -= 1
                continue
            number, hole.next = self.bared.items[hole.next], hole.next + 1
            wall = self.graph.arcs[number].head
            if self.walls.kinds[number] == WALL_ARC and depth + self.walls.counts[wall] < breaks:
                depth += 1
                extend_to(self.arena, address(self.holes), depth + 1, sizeof(Hole))
                self.holes[depth] = Hole(number, self.bared.size, self.bared.size)
                if self.dig(wall):
                    self.memory.spend(4 * depth + 4)
                    for index in range(depth):
                        self.found.push(self.holes[index + 1].arc)
                    self.found.push(0)
                    self.holes[depth].next = self.bared.size

    @cfunc
    @nogil
    @exceptval(-1)
    def dig(self, wall: cint) -> bint:
        """Meet all that one more hole opens up, and tell whether that has an event."""
        # Many tunnels may lead nowhere, and the limit must stop those too.
        self.memory.spend(1)
        index, node = self.bared.size, wall
        while node:
            count_work(address(self.graph.interrupts), self.graph.degree(node))
            for number in range(self.graph.first_arc[node], self.graph.first_arc[node + 1]):
                if self.meet(number) and self.walls.kinds[number] == EVENT_ARC:
                    return True
            while index < self.bared.size and self.walls.kinds[self.bared.items[index]] != CLEAR_ARC:
                index += 1
            node = self.graph.arcs[self.bared.items[index]].head if index < self.bared.size else 0
            index += 1
        return False

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def meet(self, number: cint) -> bint:
        head = self.graph.arcs[number].head
        if self.is_met[head] or self.walls.kinds[number] == SHUT_ARC:
            return False
        self.is_met[head] = True
        self.bared.push(number)
        return True

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def forget_since(self, first: cint) -> void:
        while self.bared.size > first:
            self.is_met[self.graph.arcs[self.bared.pop()].head] = False
