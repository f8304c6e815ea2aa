"""The planner's expander: from one place, the cheapest way to each place where something happens."""

import cython

if not cython.compiled:
    from .codes import is_ledge
    from .heap import Heap, key_of
    from .memory import Arena, Ints, take, take_ints
    from .places import Places, Way
    from .trees import MOST_PLACES_IN_TREES, Trees
    from .world import World

# A source gets a tree once it has been searched from so often.
TREE_AFTER = cython.declare(cython.int, 3)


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
    trees: Trees
    searches: cython.p_int
    settled: Ints

    def __init__(self, places: Places, world: World, stops_at_ledges: cython.bint) -> None:
        self.arena, self.places, self.world, self.stops_at_ledges = Arena(), places, world, stops_at_ledges
        self.heap, self.ends = Heap(), Ints()
        count: cython.int = 8 if places.every_cell else places.count
        self.best, self.eras = (
            cython.cast(cython.pointer[Way], take(self.arena, count, cython.sizeof(Way))),
            take_ints(self.arena, count),
        )
        self.ends.reserve(count)
        self.searches, self.settled = take_ints(self.arena, count), Ints()
        if not stops_at_ledges and not places.every_cell and count <= MOST_PLACES_IN_TREES:
            self.trees = Trees(places)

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
        if not self.places.every_cell:
            if self.trees is not None and self.searches[source] <= TREE_AFTER:
                self.searches[source] += 1
                if self.searches[source] > TREE_AFTER:
                    self.search(source, True)
                    self.trees.plant(self.settled, self.best)
            if self.searches[source] <= TREE_AFTER or not self.follow_tree(source):
                self.search(source, False)
            return 0
        self.ends.size = 0
        for index in range(self.places.look_out(source)):
            if self.can_take(self.places.found + index):
                self.best[index] = self.places.found[index]
                self.ends.push(index)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def follow_tree(self, source: cython.int) -> cython.bint:
        """Find the ends with no search. That fails where there may be a way round whatever stops the walk."""
        tree = self.trees.of_source[source]
        self.finishing, self.ends.size = self.world.has_made_all_stops(), 0
        index: cython.int = 1
        while index < tree[0].beyond:
            branch = tree + index
            self.work += 1
            if branch.way.heading >= 4 and not self.world.allows_diagonal(branch.way.via, branch.way.heading):
                return False
            if not self.world.can_enter(branch.cell):
                if not branch.sealed:
                    return False
            elif not self.is_end(branch.cell):
                index += 1
                continue
            elif branch.sealed or not (
                self.world.puzzle.is_gate(branch.cell) or self.world.puzzle.is_goal[branch.cell]
            ):
                # Taking an item or making a stop never hurts, so a way round one would gain nothing.
                self.best[branch.way.other] = branch.way
                self.ends.push(branch.way.other)
            else:
                return False
            index = branch.beyond
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def search(self, source: cython.int, all_open: cython.bint) -> cython.int:
        self.ends.size = self.settled.size = 0
        self.era = self.era % (1 << 30) + 1
        self.finishing = self.world.has_made_all_stops()
        self.eras[source], self.best[source].cost = self.era, 0
        self.heap.push(0, 0, source)
        while self.heap.size:
            key = self.heap.entries[0].key
            place = self.heap.pop()
            so_far = self.best[place].cost
            if key != key_of(so_far, True):
                continue
            self.settled.push(place)
            count = self.places.look_out(place)
            self.work += count
            for index in range(count):
                way = self.places.found + index
                cost, other = so_far + way.cost, way.other
                is_new: cython.bint = self.eras[other] != self.era
                if (is_new or cost < self.best[other].cost) and (all_open or self.can_take(way)):
                    self.eras[other], self.best[other] = self.era, way[0]
                    self.best[other].cost = cost
                    if all_open or not self.is_end(self.places.cell_of(other)):
                        self.heap.push(key_of(cost, True), 0, other)
                    elif is_new:
                        self.ends.push(other)

    @cython.cfunc
    def add_walk(self, source: cython.int, end: cython.int, path: Ints) -> cython.int:
        """Add the cells of the cheapest walk to an end to a path that stands at the source."""
        if self.places.every_cell:
            return path.push(end)
        self.search(source, False)
        stages: Ints = Ints()
        while end != source:
            stages.push(end)
            end = self.best[end].origin
        while stages.size:
            self.places.walk(self.best + stages.pop(), path)
