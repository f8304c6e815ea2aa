"""The map contracted for questions of "how much": points of interest, and the cheapest ways between them."""

import cython
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.stdlib import free

if not cython.compiled:
    from .best_first import NO_HEADING, BestFirst
    from .board import Board
    from .codes import FLOOR, KEEP_OFF, LEDGE, PRICED, SOLID, is_floor, is_ledge, is_void, is_wall
    from .filling import copy_of
    from .memory import Arena, Ints, doubled, resized, take, take_ints
    from .pulse import beat
    from .puzzle import Puzzle
    from .regions import Regions
    from .routing import borrow_router, return_router
    from .rules import Rules, rules_on
    from .spread import Spread, suits_buckets
    from .targets import targets_at

# A way from the place `origin` to the place `other`. Its last move leaves the cell `via` in `heading`.
# The cost is that of every cell entered, without the price of a break.
Way = cython.struct(cost=cython.double, other=cython.int, via=cython.int, heading=cython.int, origin=cython.int)

MOST_PLACES = cython.declare(cython.int, 4096)


@cython.final
@cython.cclass
class Places:
    """A way crosses nothing but plain floor, so what it costs never changes.

    Where most cells touch a gate, contraction gains nothing. Then `every_cell` is a place, numbered as the cell
    is, and its ways are worked out when they are asked for.
    """

    arena: Arena
    puzzle: Puzzle
    every_cell: cython.bint
    count: cython.int
    cells: Ints
    place_at: cython.p_int
    # The ways out of place p are ways[first_out[p]] up to ways[first_out[p + 1]], and likewise the ways in.
    ways: cython.pointer[Way]
    way_count: cython.int
    capacity: cython.int
    first_out: cython.p_int
    ways_in: cython.pointer[Way]
    first_in: cython.p_int
    nearby: Way[8]
    # The ways that `look_out` or `look_in` last found.
    found: cython.pointer[Way]

    # The board with the places taken out, and whichever search suits it.
    between: Rules
    spread: Spread
    search: BestFirst

    def __init__(self, regions: Regions, with_ledges: cython.bint) -> None:
        self.arena, self.puzzle, self.cells = Arena(), regions.puzzle, Ints()
        self.place_at = take_ints(self.arena, self.puzzle.board.size)
        self.cells.push(0)
        self.every_cell = not self.is_sparse(regions) or not self.choose_places(with_ledges)
        self.count = self.puzzle.board.size if self.every_cell else self.cells.size
        if self.every_cell:
            self.way_count = self.puzzle.loose.headings * min(self.count, 1 << 27)
        else:
            self.contract()

    def __dealloc__(self) -> None:
        free(self.ways)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def cell_of(self, place: cython.int) -> cython.int:
        return place if self.every_cell else self.cells.items[place]

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def place_of(self, cell: cython.int) -> cython.int:
        return cell if self.every_cell else self.place_at[cell]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def is_sparse(self, regions: Regions) -> cython.bint:
        """Guess whether contracting pays. It takes one search per place, and joins all that share a region."""
        ways: cython.double = 0
        for node in range(regions.count):
            ways += cython.cast(cython.double, regions.starts[node + 1] - regions.starts[node]) ** 2
        walls: cython.double = self.puzzle.board.walls()
        if self.puzzle.endless:
            ways += walls * walls
        open_cells = self.puzzle.board.width * self.puzzle.board.height - self.puzzle.board.counts[SOLID]
        return ways <= 8.0 * open_cells + 4096 and walls * self.puzzle.board.size <= 1e8

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def add_place(self, cell: cython.int) -> cython.int:
        if not self.place_at[cell] and not is_void(self.puzzle.board.codes[cell]):
            self.place_at[cell] = self.cells.size
            self.cells.push(cell)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def choose_places(self, with_ledges: cython.bint) -> cython.bint:
        """List the places, and tell whether they are few enough."""
        self.add_place(self.puzzle.start)
        for index in range(self.puzzle.features.size):
            self.add_place(self.puzzle.features.items[index])
        for index in range(self.puzzle.goals.cells.size):
            self.add_place(self.puzzle.goals.cells.items[index])
        for code in range(PRICED):
            cell: cython.int = 0
            for _ in range(self.puzzle.board.counts[code] if is_wall(code) or (with_ledges and is_ledge(code)) else 0):
                cell = self.puzzle.board.next_with(code, cell)
                self.add_place(cell)
        place: cython.int = 1
        while place < self.cells.size <= MOST_PLACES:
            self.add_waypoints(self.cells.items[place])
            place += 1
        return self.cells.size <= MOST_PLACES

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def add_waypoints(self, cell: cython.int) -> cython.int:
        """A move that depends on a ledge or on a gate's corner must run straight from place to place."""
        offsets = self.puzzle.board.offsets + 0
        if is_ledge(self.puzzle.board.codes[cell]):
            self.add_place(cell + offsets[self.puzzle.board.codes[cell] - LEDGE])
        for heading in range(self.puzzle.loose.headings - 4 if self.puzzle.is_gate(cell) else 0):
            if self.puzzle.loose.allows(cell, 4 + heading):
                self.add_place(cell + offsets[4 + heading])
            beside = cell + offsets[heading]
            if self.puzzle.loose.can_stand(beside) and self.puzzle.loose.allows(beside, 4 + (heading + 1) % 4):
                self.add_place(beside)
                self.add_place(cell + offsets[(heading + 1) % 4])

    @cython.cfunc
    def contract(self) -> cython.int:
        board: Board = copy_of(self.puzzle.board)
        for place in range(1, self.count):
            cell = self.cells.items[place]
            board.put(cell, SOLID if is_ledge(board.codes[cell]) else KEEP_OFF, 0)
        self.between = rules_on(board, self.puzzle.loose, 0, 1, b"")
        if suits_buckets(self.between, 1):
            self.spread = Spread()
            self.spread.let_in_floor(board, 1)
            self.spread.let_in(FLOOR, 1)
            self.spread.lay_out(board, 1)
        else:
            self.search = BestFirst()
            self.search.begin(self.between, targets_at(self.between, []), 0, INFINITY)
        self.first_out = take_ints(self.arena, self.count + 1)
        seeds: Ints = Ints()
        with cython.nogil:
            for place in range(1, self.count):
                if not self.puzzle.ends_play(self.cells.items[place]):
                    self.find_ways(place, seeds)
                self.first_out[place + 1] = self.way_count
            self.index_ways_in()
        self.spread = self.search = None

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def find_ways(self, place: cython.int, seeds: Ints) -> cython.int:
        origin = self.cells.items[place]
        for index in range(self.list_moves(origin, False)):
            if self.place_at[self.nearby[index].other]:
                self.nearby[index].other = self.place_at[self.nearby[index].other]
                self.add_way(place, self.nearby + index)
        if is_ledge(self.puzzle.board.codes[origin]):
            return 0
        self.search_from(origin, seeds)
        best = cython.declare(Way)
        for other in range(1, self.count):
            beat(cython.address(self.between.pulse), 4)
            best.cost, best.other, best.via = INFINITY, other, 0
            for heading in range(self.puzzle.loose.headings if other != place else 0):
                via = self.cells.items[other] - self.puzzle.board.offsets[heading]
                if self.has_found(via) and self.puzzle.loose.allows(via, heading):
                    cost = self.cost_to(via) + self.puzzle.loose.step_cost(self.cells.items[other], heading)
                    if cost < best.cost or not best.via:
                        best.cost, best.via, best.heading = cost, via, heading
            if best.via:
                self.add_way(place, cython.address(best))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def search_from(self, origin: cython.int, seeds: Ints) -> cython.int:
        if self.spread is not None:
            self.spread.refill(self.between.board)
            self.spread.unfound[origin] = FLOOR
            seeds.size = 0
            seeds.push(1)
            seeds.push(origin)
            return self.spread.run(seeds)
        self.search.clear()
        self.search.offer(0, origin, 0, 0, NO_HEADING)
        index = self.search.settle()
        while index:
            self.search.expand(index)
            index = self.search.settle()

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def has_found(self, cell: cython.int) -> cython.bint:
        if self.spread is not None:
            return not self.spread.unfound[cell] and is_floor(self.between.board.codes[cell])
        return self.search.visits[cell].settled != 0 and not self.place_at[cell]

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def cost_to(self, cell: cython.int) -> cython.double:
        if self.spread is not None:
            # The seed is found at time 1, and paid for at time 2.
            return self.spread.time_of(cell) - 2
        return self.search.labels[self.search.visits[cell].settled].cost

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def add_way(self, place: cython.int, way: cython.pointer[Way]) -> cython.int:
        if self.way_count == self.capacity:
            self.ways = cython.cast(cython.pointer[Way], resized(self.ways, doubled(self.capacity), cython.sizeof(Way)))
            self.capacity = doubled(self.capacity)
        way.origin = place
        self.ways[self.way_count] = way[0]
        self.way_count += 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def index_ways_in(self) -> cython.int:
        self.first_in = take_ints(self.arena, self.count + 1)
        self.ways_in = cython.cast(cython.pointer[Way], take(self.arena, self.way_count, cython.sizeof(Way)))
        for index in range(self.way_count):
            self.first_in[self.ways[index].other] += 1
        for place in range(self.count):
            self.first_in[place + 1] += self.first_in[place]
        for index in range(self.way_count):
            way = self.ways[index]
            self.first_in[way.other] -= 1
            self.ways_in[self.first_in[way.other]] = way

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def list_moves(self, cell: cython.int, inward: cython.bint) -> cython.int:
        """Write the single moves out of a cell, or into it, to `nearby`, and return their number."""
        count: cython.int = 0
        for heading in range(self.puzzle.loose.headings - 1, -1, -1):
            here = cell - self.puzzle.board.offsets[heading] if inward else cell
            if (not inward or not is_void(self.puzzle.board.codes[here])) and self.puzzle.loose.allows(here, heading):
                way = self.nearby + count
                way.origin, way.via, way.heading, way.other = (
                    here,
                    here,
                    heading,
                    here + self.puzzle.board.offsets[heading],
                )
                way.cost = self.puzzle.loose.step_cost(way.other, heading)
                count += 1
        return count

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def look_out(self, place: cython.int) -> cython.int:
        """Point `found` at the ways out of a place, and return their number."""
        if self.every_cell:
            self.found = self.nearby
            return self.list_moves(place, False)
        self.found = self.ways + self.first_out[place]
        return self.first_out[place + 1] - self.first_out[place]

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def look_in(self, place: cython.int) -> cython.int:
        if self.every_cell:
            self.found = self.nearby
            return self.list_moves(place, True)
        self.found = self.ways_in + self.first_in[place]
        return self.first_in[place + 1] - self.first_in[place]

    @cython.cfunc
    def walk(self, origin: cython.int, via: cython.int, end: cython.int, path: Ints) -> cython.int:
        """Add the cells of a way to a path that stands at its origin."""
        if via != origin:
            router = borrow_router()
            router.cheapest(self.between, origin, [via], INFINITY)
            path.extend(router.path.items + 1, router.path.size - 1)
            return_router(router)
        path.push(end)
