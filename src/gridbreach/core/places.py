"""The map contracted for questions of "how much": points of interest, and the cheapest ways between them."""

import cython
from cython.cimports.libc.float import DBL_MAX
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.stdlib import free

if not cython.compiled:
    from .between import Between
    from .codes import LEDGE, PRICED, SOLID, is_ledge, is_void, is_wall
    from .memory import Arena, Ints, doubled, ints_of, resized, take, take_ints
    from .pulse import beat
    from .puzzle import Puzzle
    from .regions import Regions
    from .two_stacks import manhattan

# A way from the place `origin` to the place `other`. Its last move leaves the cell `via` in `heading`.
# The cost is that of every cell entered, without the price of a break.
Way = cython.struct(cost=cython.double, other=cython.int, via=cython.int, heading=cython.int, origin=cython.int)

# The heading of a way that was found from its other end. Its `via` is then the first cell that it enters.
BACKWARD = cython.declare(cython.int, -1)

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
    between: Between
    # The ways as they are found.
    ways: cython.pointer[Way]
    way_count: cython.int
    capacity: cython.int
    # Those out of place p are ways_out[first_out[p]] up to ways_out[first_out[p + 1]], and likewise those in.
    ways_out: cython.pointer[Way]
    first_out: cython.p_int
    ways_in: cython.pointer[Way]
    first_in: cython.p_int
    nearby: Way[8]
    # The ways that `look_out` or `look_in` last found.
    found: cython.pointer[Way]

    def __init__(self, regions: Regions, with_ledges: cython.bint) -> None:
        self.arena, self.puzzle, self.cells = Arena(), regions.puzzle, Ints()
        self.place_at = take_ints(self.arena, self.puzzle.board.size)
        self.cells.push(0)
        self.every_cell = not self.is_sparse(regions) or not self.choose_places(with_ledges)
        self.count = self.puzzle.board.size if self.every_cell else self.cells.size
        if self.every_cell:
            self.way_count = self.puzzle.loose.headings * min(self.count, 1 << 27)
        else:
            self.between = Between(regions, self.cells)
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
        # A two-way search can stop once it has met the places still to do, so the outermost go first.
        waiting, everywhere = self.cells_from_the_middle(), self.cells_from_the_middle()
        with cython.nogil:
            while waiting.size:
                origin = waiting.pop()
                self.add_steps(origin)
                if self.between.two_way:
                    self.add_walks(origin, waiting)
                elif not self.puzzle.ends_play(origin) and not is_ledge(self.puzzle.board.codes[origin]):
                    self.add_walks(origin, everywhere)
            self.first_out, self.first_in = take_ints(self.arena, self.count + 1), take_ints(self.arena, self.count + 1)
            self.ways_out, self.ways_in = (
                sorted_ways(self, self.first_out, False),
                sorted_ways(self, self.first_in, True),
            )
        free(self.ways)
        self.ways = cython.NULL
        self.between.spread = self.between.search = None

    @cython.cfunc
    def cells_from_the_middle(self) -> Ints:
        board = self.puzzle.board
        middle = board.cell_at(board.width // 2, board.height // 2)
        ranked = sorted([(manhattan(self.puzzle.loose, middle, cell), cell) for cell in self.cells.listed()[1:]])
        return ints_of([cell for _, cell in ranked])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def add_steps(self, origin: cython.int) -> cython.int:
        """Add the ways that are a single move."""
        for index in range(self.list_moves(origin, False)):
            way = self.nearby + index
            if self.place_at[way.other]:
                self.add_way(origin, way.other, way.cost, origin, way.heading)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def add_walks(self, origin: cython.int, ends: Ints) -> cython.int:
        """Add the ways that cross some floor."""
        self.between.search_from(origin, ends)
        for index in range(ends.size):
            beat(cython.address(self.puzzle.loose.pulse), 4)
            end = ends.items[index]
            best = cython.declare(Way)
            best.cost = INFINITY
            for heading in range(self.puzzle.loose.headings if end != origin else 0):
                via = end - self.puzzle.board.offsets[heading]
                so_far = self.between.cost_to(via)
                if so_far < INFINITY and self.puzzle.loose.allows(via, heading):
                    cost = min(so_far + self.puzzle.loose.step_cost(end, heading), DBL_MAX)
                    if cost < best.cost:
                        best.cost, best.via, best.heading = cost, via, heading
            if best.cost < INFINITY:
                self.add_way(origin, end, best.cost, best.via, best.heading)
                if self.between.two_way:
                    back = self.between.cost_to(best.via) + self.puzzle.loose.step_cost(origin, 0)
                    self.add_way(end, origin, back, best.via, BACKWARD)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def add_way(
        self, origin: cython.int, end: cython.int, cost: cython.double, via: cython.int, heading: cython.int
    ) -> cython.int:
        if self.puzzle.ends_play(origin):
            return 0
        if self.way_count == self.capacity:
            self.ways = cython.cast(cython.pointer[Way], resized(self.ways, doubled(self.capacity), cython.sizeof(Way)))
            self.capacity = doubled(self.capacity)
        way = self.ways + self.way_count
        way.origin, way.other = self.place_at[origin], self.place_at[end]
        way.cost, way.via, way.heading = cost, via, heading
        self.way_count += 1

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
        self.found = self.ways_out + self.first_out[place]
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
    def walk(self, way: cython.pointer[Way], path: Ints) -> cython.int:
        """Add the cells of a way to a path that stands at its origin."""
        origin, end = self.cell_of(way.origin), self.cell_of(way.other)
        if way.heading == BACKWARD:
            return self.between.walk(end, way.via, True, path)
        if way.via != origin:
            self.between.walk(origin, way.via, False, path)
        path.push(end)


@cython.cfunc
@cython.nogil
def sorted_ways(places: Places, firsts: cython.p_int, by_end: cython.bint) -> cython.pointer[Way]:
    """Return the ways in order of their origin or their end, and write where those of each place begin."""
    ways = cython.cast(cython.pointer[Way], take(places.arena, places.way_count, cython.sizeof(Way)))
    for index in range(places.way_count):
        firsts[places.ways[index].other if by_end else places.ways[index].origin] += 1
    for place in range(places.count):
        firsts[place + 1] += firsts[place]
    for index in range(places.way_count):
        slot = firsts + (places.ways[index].other if by_end else places.ways[index].origin)
        slot[0] -= 1
        ways[slot[0]] = places.ways[index]
    return ways
