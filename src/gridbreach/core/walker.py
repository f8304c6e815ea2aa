"""The planner's expander: from one place, the cheapest way to each place where something happens."""

import cython

if not cython.compiled:
    from .codes import is_ledge
    from .heap import Heap, key_of
    from .memory import Arena, Ints, take, take_ints
    from .places import Places, Way
    from .world import World


@cython.final
@cython.cclass
class Walker:
    """Dijkstra's over the places, in one world. It walks through whatever is already open or taken."""

    arena: Arena
    places: Places
    world: World
    stops_at_ledges: cython.bint
    heap: Heap
    # Per place met in this `era`: the last way into it, with the cost of the whole walk.
    best: cython.pointer[Way]
    eras: cython.p_int
    era: cython.int
    # The ends that were found, of which `end(index)` describes each.
    ends: Ints
    finishing: cython.bint
    work: cython.longlong

    def __init__(self, places: Places, world: World, stops_at_ledges: cython.bint) -> None:
        self.arena, self.places, self.world, self.stops_at_ledges = Arena(), places, world, stops_at_ledges
        self.heap, self.ends = Heap(), Ints()
        count: cython.int = 8 if places.every_cell else places.count
        self.best, self.eras = (
            cython.cast(cython.pointer[Way], take(self.arena, count, cython.sizeof(Way))),
            take_ints(self.arena, count),
        )
        self.ends.reserve(count)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def end(self, index: cython.int) -> cython.pointer[Way]:
        return self.best + self.ends.items[index]

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def can_take(self, way: cython.pointer[Way]) -> cython.bint:
        if way.heading >= 4 and not self.world.allows_diagonal(way.via, way.heading):
            return False
        return self.world.can_enter(self.places.cell_of(way.other))

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def is_end(self, cell: cython.int) -> cython.bint:
        if self.world.changes_row(cell) or self.world.is_intact(cell):
            return True
        if self.stops_at_ledges and is_ledge(self.places.puzzle.board.codes[cell]):
            return True
        return self.finishing and self.places.puzzle.is_goal[cell]

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def walk_from(self, source: cython.int) -> cython.int:
        self.ends.size = 0
        if not self.places.every_cell:
            return self.search(source)
        for index in range(self.places.look_out(source)):
            if self.can_take(self.places.found + index):
                self.best[index] = self.places.found[index]
                self.ends.push(index)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def search(self, source: cython.int) -> cython.int:
        self.era = self.era % (1 << 30) + 1
        self.finishing = self.world.has_made_all_stops()
        self.eras[source], self.best[source].cost = self.era, 0
        self.heap.push(0, 0, source)
        while self.heap.size:
            key = self.heap.entries[0].key
            place = self.heap.pop()
            so_far = self.best[place].cost
            count = self.places.look_out(place) if key == key_of(so_far, True) else 0
            self.work += count
            for index in range(count):
                way = self.places.found + index
                cost, other = so_far + way.cost, way.other
                is_new: cython.bint = self.eras[other] != self.era
                if (is_new or cost < self.best[other].cost) and self.can_take(way):
                    self.eras[other], self.best[other] = self.era, way[0]
                    self.best[other].cost = cost
                    if not self.is_end(self.places.cell_of(other)):
                        self.heap.push(key_of(cost, True), 0, other)
                    elif is_new:
                        self.ends.push(other)

    @cython.cfunc
    def add_walk(self, source: cython.int, end: cython.int, path: Ints) -> cython.int:
        """Add the cells of the cheapest walk to an end to a path that stands at the source."""
        if self.places.every_cell:
            return path.push(end)
        self.walk_from(source)
        stages: Ints = Ints()
        while end != source:
            stages.push(end)
            end = self.best[end].origin
        while stages.size:
            self.places.walk(self.best + stages.pop(), path)
