"""The map contracted for questions of "how much": the cheapest static walk from a stance to each dynamic move."""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, bint, const_int, declare, double, int as cint, p_int, pointer, sizeof, struct, uchar, uint

if not compiled:
    from ...containers.growing_array import extend_to
    from ...containers.memory import Arena, IntVector, take_ints
    from ...containers.state_registry import MemoryBudget
    from ...interrupts import count_work
    from ...rules.operators import MOVE, PICKUP
    from ...rules.path import extend_path
    from ...rules.transitions import FIRST_LINK, Move, stance
    from ..cell_roles import BY_ENTRY, BY_RULEBOOK, DYNAMIC, NEVER, STATIC, VOID, CellRoles
    from ..graph import ContractedGraph
    from ..play import Play, Site
    from ..turns import work_done
    from .static_search import Reached, StaticSearch

# A walk to the stance `origin`, and then the move of this `kind` by `way` to a waypoint.
# `cost` is that of both, but for whatever part of the move's cost depends on the world. `is_clear` is as for an arc.
Walk = struct(
    cost=double, target=cint, origin=uint, way=cint, kind=uchar, is_risky=uchar, is_clear=uchar, may_reset=uchar
)

# The walks from a waypoint are those from `first` up to `end`, once `first` is not 0. `last_in` is the latest to it.
Waypoint = struct(at=uint, node=cint, first=cint, end=cint, last_in=cint)

# Where a walk ends: at each dynamic move; also at each move that may not be undone; or after one step.
AT_DYNAMIC_MOVES = declare(const_int, 0)
AT_RISKY_MOVES = declare(const_int, 1)
AT_EVERY_MOVE = declare(const_int, 2)


@final
@cclass
class Walks:
    """A *waypoint* is the start, or a stance that a walk leads to. They are numbered from 1, and measured on demand."""

    arena: Arena
    graph: ContractedGraph
    roles: CellRoles
    search: StaticSearch
    memory: MemoryBudget
    ending: cint
    waypoints: pointer[Waypoint]
    count: cint
    # Per slot of the search, its waypoint or 0.
    numbers: p_int
    walks: pointer[Walk]
    walk_count: cint
    # How many waypoints have been measured, and the work that took.
    measured: cint
    work: double

    # While one is measured: its first walk, how many nodes it has yet to enter, and the dearest way into the others.
    first: cint
    awaited: cint
    dearest: double
    # Per node, the first walk of the last waypoint that awaited it.
    stamps: p_int
    nodes: IntVector

    def __init__(self, search: StaticSearch, memory: MemoryBudget, ending: cint) -> None:
        self.arena, self.search, self.graph, self.roles = Arena(), search, search.graph, search.roles
        self.memory, self.ending, self.walk_count, self.nodes = memory, ending, 1, IntVector()
        self.numbers = take_ints(self.arena, self.graph.board.size + self.graph.label_count)
        self.stamps = take_ints(self.arena, self.graph.count)

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def waypoint_at(self, at: uint) -> cint:
        number = self.numbers + self.search.slot_of(at)
        if not number[0]:
            self.memory.spend(sizeof(Waypoint))
            extend_to(self.arena, address(self.waypoints), self.count + 2, sizeof(Waypoint))
            self.count = number[0] = self.count + 1
            self.waypoints[self.count] = Waypoint(at, self.graph.node_at(at), 0, 0, 0)
        return number[0]

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def site_of(self, waypoint: cint) -> pointer[Site]:
        return self.graph.sites + self.waypoints[waypoint].node

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def first_from(self, waypoint: cint) -> cint:
        """Return the first walk from a waypoint. The rest follow, up to its `end`."""
        if not self.waypoints[waypoint].first:
            self.measure(waypoint)
        return self.waypoints[waypoint].first

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def follow(self, walk: pointer[Walk], play: Play) -> Move:
        """Return a walk's last move in a play's world, with the cost of the whole walk."""
        at, site = self.waypoints[walk.target].at, self.site_of(walk.target)
        move: Move = Move(MOVE, at >> 3, at & 7, walk.way, 0)
        if walk.is_clear:
            move.action = play.clear_step_action(site, walk.origin, walk.way)
        elif walk.kind == BY_RULEBOOK:
            move = play.move(walk.origin, walk.way)
        elif walk.kind == BY_ENTRY:
            move.action = play.action_at(site)
            if site.operator.cost != site.operator.action_cost:
                move.cost = play.rulebook.cost_of(address(site.operator), move.action) + play.rulebook.toll
        move.cost += walk.cost
        return move

    @cfunc
    @nogil
    @exceptval(-1)
    def measure(self, waypoint: cint) -> cint:
        before, source = work_done(address(self.graph.interrupts)), self.waypoints[waypoint].at
        # A spare walk, so that even a waypoint with none has a `first` of its own.
        self.first = self.walk_count = self.walk_count + 1
        self.await_exits(self.waypoints[waypoint].node)
        self.search.begin(source, 0, 0)
        if self.ending == AT_EVERY_MOVE:
            self.expand(Reached(0, self.search.slot_of(source), VOID), True)
        else:
            while self.search.next_band() and (self.awaited or self.search.least <= self.dearest):
                for index in range(self.search.uneven.size):
                    self.expand(self.search.band[self.search.uneven.items[index]], True)
        self.waypoints[waypoint].first, self.waypoints[waypoint].end = self.first, self.walk_count
        self.measured, self.work = self.measured + 1, self.work + work_done(address(self.graph.interrupts)) - before

    @cfunc
    @nogil
    @exceptval(-1)
    def await_exits(self, node: cint) -> cint:
        """Count the dynamic cells that static moves lead up to from a node; or make the count one that never runs out.

        Once the search has entered each, a later walk could only be dearer. That holds if each is entered by moves
        that depend on nothing else, and no diagonal passes it.
        """
        self.awaited, self.dearest, self.nodes.size = 1 << 30, 0, 0
        if self.ending != AT_DYNAMIC_MOVES:
            return 0
        awaited: cint = 0
        self.nodes.push(node)
        while self.nodes.size:
            node = self.nodes.pop()
            count_work(address(self.graph.interrupts), self.graph.degree(node))
            if self.graph.is_intricate[node]:
                return 0
            for number in range(self.graph.first_arc[node], self.graph.first_arc[node + 1]):
                arc = self.graph.arcs + number
                operator = address(self.graph.sites[arc.head].operator)
                if self.roles.rulebook.headings() == 8 and operator.record and operator.action != PICKUP:
                    return 0
                if self.stamps[arc.head] != self.first:
                    self.stamps[arc.head], awaited = self.first, awaited + (arc.kind != STATIC)
                    if arc.kind == STATIC:
                        self.nodes.push(arc.head)
        self.awaited = awaited

    @cfunc
    @nogil
    @exceptval(-1)
    def expand(self, entry: Reached, records: bint) -> cint:
        at, so_far, slot = self.search.stance_in(entry.slot), entry.cost, entry.slot
        is_floor_here: bint = self.ending != AT_EVERY_MOVE and self.search.is_plain(slot)
        count_work(address(self.graph.interrupts), 4 * self.roles.rulebook.mover.size**2)
        way = self.roles.rulebook.next_way(at >> 3, -1)
        while way >= 0:
            is_void_there: bint = way < FIRST_LINK and self.roles.of[(at >> 3) + self.graph.board.offsets[way]] == VOID
            if not is_void_there and not (is_floor_here and self.is_needless_step(slot, way)):
                move = self.roles.probe(at, way)
                target, kind = stance(move.cell, move.arrival), self.roles.kind
                is_risky: bint = (
                    kind != NEVER and self.ending == AT_RISKY_MOVES and not self.graph.is_reversible(at, target)
                )
                if kind == STATIC and not is_risky and self.ending != AT_EVERY_MOVE:
                    self.search.offer(target, so_far + move.cost, slot, way)
                elif kind != NEVER and records:
                    is_clear, may_reset = self.roles.is_clear_step(at, way), self.roles.may_reset(at >> 3, move.cell)
                    self.record(
                        Walk(so_far, self.waypoint_at(target), at, way, kind, is_risky, is_clear, may_reset), move
                    )
            way = self.roles.rulebook.next_way(at >> 3, way)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_needless_step(self, cell: cint, heading: cint) -> bint:
        """Tell whether a step from floor is the search's own, or is no cheaper than a walk that is on record.

        Dial's algorithm comes to cells in order of cost, and a dynamic cell with no marks is the same from every side.
        """
        if self.search.is_plain_step(cell, heading):
            return True
        there = cell + self.graph.board.offsets[heading]
        if not self.search.is_dial or self.roles.of[there] < DYNAMIC or self.graph.board.marks_at(there):
            return False
        return self.numbers[there] != 0 and self.waypoints[self.numbers[there]].last_in >= self.first

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def record(self, walk: Walk, move: Move) -> cint:
        """Of the walks to one waypoint that are open whenever any is, only the cheapest is kept."""
        operator, waypoint = address(self.site_of(walk.target).operator), self.waypoints + walk.target
        walk.cost += operator.cost + self.roles.rulebook.toll if walk.is_clear else 0
        if walk.kind != BY_RULEBOOK:
            is_fixed: bint = walk.kind == STATIC or operator.cost == operator.action_cost
            walk.cost += move.cost if is_fixed else self.graph.board.extra_at(move.cell)
            if waypoint.last_in >= self.first:
                if walk.cost < self.walks[waypoint.last_in].cost:
                    self.walks[waypoint.last_in] = walk
                return 0
            self.awaited, self.dearest = (
                self.awaited - 1,
                max(self.dearest, walk.cost + max(operator.cost, operator.action_cost)),
            )
        self.memory.spend(sizeof(Walk))
        extend_to(self.arena, address(self.walks), self.walk_count + 1, sizeof(Walk))
        waypoint.last_in = self.walk_count if walk.kind != BY_RULEBOOK else waypoint.last_in
        self.walks[self.walk_count] = walk
        self.walk_count += 1

    @cfunc
    def spell_out(self, waypoint: cint, walk: Walk, cells: IntVector) -> cint:
        """Add the cells of a walk, and of its last move, to a path that stands at its waypoint."""
        with nogil:
            self.search.begin(self.waypoints[waypoint].at, walk.origin >> 3, walk.cost)
            slot = self.search.slot_of(walk.origin)
            while not self.search.is_settled(slot) and self.search.next_band():
                for index in range(self.search.uneven.size):
                    self.expand(self.search.band[self.search.uneven.items[index]], False)
            self.search.trace(slot, cells)
            extend_path(cells, walk.way, self.waypoints[walk.target].at >> 3)
