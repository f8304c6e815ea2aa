"""The map contracted for questions of "how much": the cheapest static walk from a stance to each dynamic move."""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, bint, cast, double, int as cint, pointer, sizeof, struct, uint, ulonglong
from cython.cimports.libc.stdlib import free

if not compiled:
    from ..containers.binary_heap import BinaryHeap, key_of
    from ..containers.memory import Arena, IntVector, grown, take, vector_of
    from ..containers.state_registry import MemoryBudget, StateRegistry
    from ..domain.moves import MoveRules
    from ..interrupts import count_work
    from ..rules.path import extend_path
    from ..rules.transitions import AT_REST, NO_ACTION, stance
    from .graph import PLAIN, ContractedGraph

# A walk that costs `cost` to the stance `origin`, and then the move by `way` to the waypoint `target`.
Walk = struct(cost=double, origin=uint, way=cint, target=cint)

# What the last search knows of a stance. It was `entered` by a dynamic move that needs no other way in.
Footprint = struct(cost=double, before=uint, way=cint, reached=cint, entered=cint, is_settled=bint)


@final
@cclass
class Walks:
    """A *waypoint* is the start, or a stance that a walk leads to. They are numbered from 1, and measured on demand.

    If `is_confined`, a walk also ends at each static move that leaves its node, since such a move may be fatal.
    """

    arena: Arena
    graph: ContractedGraph
    rules: MoveRules
    memory: MemoryBudget
    is_confined: bint
    waypoints: StateRegistry
    # Per waypoint, where its walks begin and end; or -1 twice until it has been measured.
    spans: IntVector
    walks: pointer[Walk]
    count: cint
    capacity: cint

    footprints: pointer[Footprint]
    generation: cint
    # Dijkstra's frontier. Steps of the cheapest cost come in order by themselves, so they need no heap.
    queue: IntVector
    heap: BinaryHeap
    stances: IntVector

    def __init__(self, graph: ContractedGraph, rules: MoveRules, memory: MemoryBudget, is_confined: bint) -> None:
        self.arena, self.graph, self.rules, self.memory, self.is_confined = Arena(), graph, rules, memory, is_confined
        self.waypoints, self.spans = StateRegistry(1, memory), vector_of([0, 0])
        self.queue, self.heap, self.stances = IntVector(), BinaryHeap(), IntVector()
        self.footprints = cast(
            pointer[Footprint], take(self.arena, graph.board.size + graph.label_count, sizeof(Footprint))
        )

    def __dealloc__(self) -> None:
        free(self.walks)

    @cfunc
    @nogil
    @exceptval(-1)
    def waypoint_at(self, at: uint) -> cint:
        packed: ulonglong = at
        waypoint = self.waypoints.add(address(packed))
        while self.spans.size <= 2 * waypoint + 1:
            self.spans.push(-1)
        return waypoint

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def stance_of(self, waypoint: cint) -> uint:
        return self.waypoints.packed(waypoint)[0]

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def first_from(self, waypoint: cint) -> cint:
        """Return the first walk from a waypoint. The rest follow, up to `end_of` it."""
        if self.spans.items[2 * waypoint] < 0:
            first = self.count
            self.search(self.stance_of(waypoint), 0)
            self.spans.items[2 * waypoint], self.spans.items[2 * waypoint + 1] = first, self.count
        return self.spans.items[2 * waypoint]

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def end_of(self, waypoint: cint) -> cint:
        return self.spans.items[2 * waypoint + 1]

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def footprint(self, at: uint) -> pointer[Footprint]:
        return self.footprints + (self.graph.board.size + self.graph.label_of(at) if at & 7 else at >> 3)

    @cfunc
    @nogil
    @exceptval(-1)
    def search(self, source: uint, until: uint) -> cint:
        """Run Dijkstra's over the static moves: up to one stance, or if that is 0, to record every walk."""
        self.generation += 1
        self.queue.size = self.heap.size = self.stances.size = 0
        self.offer(source, source, 0, 0, 0)
        taken: cint = 0
        while taken < self.queue.size or self.heap.size:
            count_work(address(self.graph.interrupts), 2)
            is_queued: bint = taken < self.queue.size and (
                not self.heap.size
                or key_of(self.footprint(self.queue.items[taken]).cost, True) <= self.heap.entries[0].key
            )
            at: uint = self.queue.items[taken] if is_queued else self.stances.items[self.heap.pop()]
            taken += is_queued
            if at == until:
                return 0
            if not self.footprint(at).is_settled:
                self.footprint(at).is_settled = True
                self.expand(at, source, not until)

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def offer(self, at: uint, before: uint, way: cint, so_far: double, price: double) -> cint:
        footprint = self.footprint(at)
        if footprint.reached == self.generation and footprint.cost <= so_far + price:
            return 0
        footprint.reached, footprint.is_settled = self.generation, False
        footprint.cost, footprint.before, footprint.way = so_far + price, before, way
        if price == self.graph.board.cheapest:
            return self.queue.push(at)
        self.heap.push(key_of(footprint.cost, True), 0, self.stances.size)
        self.stances.push(at)

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def expand(self, at: uint, source: uint, records: bint) -> cint:
        so_far = self.footprint(at).cost
        cell: cint = at >> 3
        if self.graph.roles[cell] == PLAIN:
            for heading in range(self.rules.headings):
                there = cell + self.graph.board.offsets[heading]
                if self.graph.roles[there] and (heading < 4 or self.rules.allows(cell, heading)):
                    self.offer(stance(there, AT_REST), at, heading, so_far, self.rules.step_cost(there, heading))
            return 0
        way = self.graph.rulebook.next_way(cell, -1)
        while way >= 0:
            count_work(address(self.graph.interrupts), 2 * self.rules.size**2)
            move = self.graph.probe(at, way)
            target, is_dynamic = stance(move.cell, move.arrival), self.graph.rulebook.world.was_read
            if is_dynamic or move.action != NO_ACTION:
                if not is_dynamic and not (
                    self.is_confined and self.graph.node_at(target) != self.graph.node_at(source)
                ):
                    self.offer(target, at, way, so_far, move.cost)
                elif records:
                    self.record(Walk(so_far, at, way, 0), target, self.graph.rulebook.read_origin)
            way = self.graph.rulebook.next_way(cell, way)

    @cfunc
    @nogil
    @exceptval(-1)
    def record(self, walk: Walk, target: uint, depends_on_origin: bint) -> cint:
        """Of the straight steps into one cell, the first is the cheapest, and is open whenever any is."""
        if not depends_on_origin:
            if self.footprint(target).entered == self.generation:
                return 0
            self.footprint(target).entered = self.generation
        self.memory.spend(sizeof(Walk))
        walk.target = self.waypoint_at(target)
        if self.count == self.capacity:
            self.walks = cast(pointer[Walk], grown(self.walks, address(self.capacity), sizeof(Walk)))
        self.walks[self.count] = walk
        self.count += 1

    @cfunc
    def spell_out(self, waypoint: cint, walk: Walk, cells: IntVector) -> cint:
        """Add the cells of a walk, and of its last move, to a path that stands at its waypoint."""
        source = self.stance_of(waypoint)
        backward: IntVector = IntVector()
        with nogil:
            self.search(source, walk.origin)
            at = walk.origin
            while at != source:
                backward.push(at)
                at = self.footprint(at).before
            while backward.size:
                at = backward.pop()
                extend_path(cells, self.footprint(at).way, at >> 3)
            extend_path(cells, walk.way, self.stance_of(walk.target) >> 3)
