"""Label-correcting A* on a bucket queue, for ground of any moderate costs and a mover with no breaks.

It searches backward from the goals. A cell that is expanded too early is corrected and expanded again, and none is
queued later than its estimated total. So the answer is exact once no bucket below its cost is left. Every step costs
more than a bucket is wide, so without a target, a cell whose own bucket has come has its final cost.

Every way on from a cell begins by paying for that cell, so its estimated total includes what it costs above the
cheapest floor. Neighbours are then mostly offered their best cost first, and few are queued twice.

A corridor is followed for some way ahead of its turn, since it seldom has a better way in, and the queue would take
longer than its cells do. A cell goes early only when it is first met, so that adds at most one expansion of each.
"""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, bint, cast, const_double, const_int, declare, double, int as cint, longlong, p_int
from cython import p_ulonglong, size_t, uchar, uint, ulonglong, void
from cython.cimports.libc.limits import INT_MAX
from cython.cimports.libc.math import INFINITY, nextafter
from cython.cimports.libc.stdlib import free
from cython.cimports.libc.string import memset

if not compiled:
    from ..containers.binary_heap import cost_of_key, key_of
    from ..containers.bucket_queue import BucketQueue
    from ..containers.memory import IntVector, renewed
    from ..domain.board import Board
    from ..domain.cell_codes import DOOR, EXCLUDED, is_ledge
    from ..domain.engines import BUCKET_ASTAR, BUCKET_ONE_WAY, Engine
    from ..domain.features import DOOR_CORNERS, DOORS, EXCLUDED_CELLS, LEDGES
    from ..domain.geometry import DX, DY, octile
    from ..domain.goals import Goals
    from ..domain.jump_bitmaps import lowest_bit
    from ..domain.moves import CLEAR_DIAGONALS, KIND_OF, OPEN, MoveRules, walkable
    from ..interrupts import count_work
    from ..rules.macro_moves import MacroMoves, prices_lie_within
    from .two_stack_astar import heading_pushed

# Past this ratio of the dearest floor to the cheapest, most buckets would be empty.
WIDEST_RATIO = declare(const_double, 128)

# Of some headings, as bits, the one to queue first. The last queued comes off first, so straight moves go last.
FIRST_QUEUED = declare(uchar[256])
for _entry in range(256):
    for _bit in range(7, -1, -1):
        if _entry >> ((~_bit & 4) | heading_pushed(_bit & 3)) & 1:
            FIRST_QUEUED[_entry] = (~_bit & 4) | heading_pushed(_bit & 3)

# By the bits of its open headings, whether a cell is a corridor's bend, or a straight piece with up to two bends near.
IS_CORRIDOR = declare(uchar[256])
for _entry in range(256):
    IS_CORRIDOR[_entry] = _entry in (3, 6, 9, 12) or (_entry & 15 in (5, 10) and bin(_entry).count("1") <= 4)
# The most cells of corridors that may go ahead of their turn in one bucket.
MOST_LEAD = declare(const_int, 32)

# Costs are kept in bands of this many rows, column by column. Row by row, each step up or down would miss the cache.
BAND = declare(const_int, 16)


@cfunc
def suits_bucket_astar(rules: MoveRules, budget: cint) -> bint:
    """Tell whether the kernel takes this search, whose buckets must be few enough to number with an int."""
    if not 1e-100 < rules.board.cheapest < 1e6:
        return False
    ratio = (rules.board.dearest + rules.board.dearest_extra) / rules.board.cheapest
    fits: bint = ratio <= WIDEST_RATIO and 32 * ratio * rules.board.size < 2.0**31
    fits = fits and prices_lie_within(rules, rules.board.cheapest, rules.board.dearest * 4)
    engine: Engine = BUCKET_ONE_WAY if has_asymmetric_cells(rules) else BUCKET_ASTAR
    return fits and engine.accepts(rules.features_with(budget))


@cfunc
@inline
def has_asymmetric_cells(rules: MoveRules) -> bint:
    return rules.features & (LEDGES | EXCLUDED_CELLS | DOOR_CORNERS) != 0


@cfunc
@nogil
@inline
def is_asymmetric(code: cint) -> bint:
    """Tell whether a cell is like floor to some moves and like solid to others, so moves may go one way."""
    return is_ledge(code) | (code == EXCLUDED) | (code == DOOR)


@cfunc
@nogil
@inline
@exceptval(check=False)
def can_walk_on(rules: MoveRules, cell: cint) -> bint:
    return walkable(rules, rules.board.codes, cell) != 0 or is_ledge(rules.board.codes[cell])


@cfunc
@nogil
@exceptval(check=False)
def moves_into(rules: MoveRules, cell: cint) -> cint:
    """Return a bit for the heading of each neighbour from which a move with no break leads to this cell."""
    moves: cint = 0
    for heading in range(rules.headings):
        before = cell + rules.board.offsets[heading]
        moves |= (can_walk_on(rules, before) and rules.allows(before, heading ^ 2)) << heading
    return moves


@final
@cclass
class BucketAStar:
    """`begin`, `seed` each goal, and `run`. `clear` before beginning again."""

    rules: MoveRules
    target: Goals
    # Set only for a search of the whole map, on a board with mechanics.
    macros: MacroMoves
    is_one_way: bint
    queue: BucketQueue
    bucket_width: double
    # A cost counts as lower only if it still is after multiplying by this.
    margin: double
    ceiling: double
    # Per cell, its cost as `encode_cost` gives it, plus 1 while it waits to be expanded. A cell not yet met has 0.
    encoded: p_ulonglong
    cells: cint
    # Its layout, and the offsets of the headings in it from each row of a band.
    band: cint
    stride: cint
    offsets: cint[128]
    # How many more cells of corridors may go ahead of their turn, until the next bucket.
    lead: cint

    def __cinit__(self) -> None:
        self.queue = BucketQueue()

    def __dealloc__(self) -> None:
        free(self.encoded)

    @cfunc
    def begin(self, rules: MoveRules, target: Goals) -> cint:
        """`target` holds one cell, or none for a search of the whole map."""
        self.rules, self.target, self.margin = rules, target, 1 + rules.tolerance()
        self.lay_out(rules.board)
        self.bucket_width = rules.board.cheapest * (0.25 if target.cells.size and not rules.whole else 0.99)
        self.is_one_way, self.lead = has_asymmetric_cells(rules), 0
        self.queue.begin(self.bucket_width)

    @cfunc
    def lay_out(self, board: Board) -> cint:
        # The last band is filled up with unused rows, which on a low map would be most of them.
        band: cint = BAND if board.height > 4 * BAND else 1
        needed: cint = board.size + (band - 1) * board.stride
        if self.cells < needed:
            self.encoded = cast(p_ulonglong, renewed(self.encoded, address(self.cells), needed, 8))
        if band != self.band or board.stride != self.stride:
            self.band, self.stride = band, board.stride
            for y in range(band):
                for heading in range(8):
                    self.offsets_in(y)[heading] = self.place_at(DX[heading], y + DY[heading]) - self.place_at(0, y)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def place_at(self, x: cint, y: cint) -> cint:
        """Return a cell's place in `encoded`. Here, as in `Goals`, coordinates count the border."""
        return (y & -self.band) * self.stride + x * self.band + (y & self.band - 1)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def place_of(self, cell: cint) -> cint:
        return self.place_at(self.rules.board.x_of(cell) + 1, self.rules.board.y_of(cell) + 1)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def offsets_in(self, y: cint) -> p_int:
        """Return how far a step in each heading moves in `encoded`, from a cell of this row."""
        return self.offsets + 8 * (y & self.band - 1)

    @cfunc
    @nogil
    @exceptval(check=False)
    def clear(self) -> void:
        if self.queue.entries.size > self.cells // 8:
            memset(self.encoded, 0, 8 * cast(size_t, self.cells))
            return
        for entry in range(2, self.queue.entries.size, 2):
            self.encoded[self.place_of(self.queue.entries.items[entry])] = 0

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def seed(self, cell: cint, cost: double) -> cint:
        if can_walk_on(self.rules, cell) and cost < self.cost_at(cell):
            self.queue.put(cell, cost + self.target.heuristic(cell))
            self.encoded[self.place_of(cell)] = encode_cost(cost) + 1

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def cost_at(self, cell: cint) -> double:
        encoded = self.encoded[self.place_of(cell)]
        return decode_cost(encoded) if encoded else INFINITY

    @cfunc
    @nogil
    @exceptval(check=False)
    def farthest(self) -> double:
        """Return a bound on the costs so far. A corridor may have been followed beyond the last bucket."""
        return (self.queue.tops.size + 1) * self.bucket_width + 2 * MOST_LEAD * self.rules.board.dearest

    @cfunc
    @nogil
    @exceptval(-1)
    def run(self, max_cost: double, expansion_limit: double) -> bint:
        """Search, and tell whether that was finished. A* is given up after so many cells, or if most are corrected."""
        has_target: bint = self.target.cells.size > 0
        arrival = self.encoded + (self.place_of(self.target.cells.items[0]) if has_target else 0)
        self.ceiling = nextafter(max_cost * self.margin, INFINITY)
        # Each expansion spends 1 and each new cell earns 3, so this runs out if cells are expanded thrice on average.
        credit: longlong = 64
        most_entries: cint = cast(cint, min(2 * expansion_limit, INT_MAX))
        while (credit > 0 and self.queue.entries.size < most_entries) or not has_target:
            ceiling = min(self.ceiling, decode_cost(arrival[0]) / self.margin) if arrival[0] else self.ceiling
            bucket = self.queue.bucket
            cell = self.queue.take(ceiling)
            if not cell:
                return True
            if bucket != self.queue.bucket:
                # The lead grows with the search, so that a short one wastes little on side corridors.
                self.lead = min(self.queue.entries.size >> 8, MOST_LEAD)
            credit += expand_waiting(self, self.rules, self.rules.board, cell, ceiling)
        return False

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def heuristic_at(self, x: cint, y: cint) -> double:
        return octile(abs(x - self.target.left), abs(y - self.target.top), self.target.straight, self.target.diagonal)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_near_asymmetric(self, cell: cint) -> bint:
        if not self.is_one_way:
            return False
        codes = self.rules.board.codes + cell
        is_near: bint = is_asymmetric(codes[0])
        for heading in range(self.rules.headings):
            is_near |= is_asymmetric(codes[self.rules.board.offsets[heading]])
        return is_near

    @cfunc
    @nogil
    @exceptval(-1)
    def expand_irregular(self, cell: cint) -> cint:
        for index in range(self.macros.into(cell)):
            macro = self.macros.found + index
            cost = self.cost_at(cell) + macro.cost
            if not macro.breaks and cost * self.margin < self.cost_at(macro.cell):
                self.seed(macro.cell, cost)

    @cfunc
    @nogil
    @exceptval(-1)
    def trace(self, cell: cint, path: IntVector) -> double:
        """Write a way from a cell that was reached, and return its cost. Ties go to straight steps, then to no turn."""
        total: double = 0
        ahead: cint = 0
        heading: cint
        path.size = 0
        path.push(cell)
        while self.cost_at(cell) > 0:
            encoded, offsets = self.encoded + self.place_of(cell), self.offsets_in(self.rules.board.y_of(cell) + 1)
            cheaper: cint = 0
            for heading in range(8):
                cheaper |= (encoded[offsets[heading]] > encoded[0] | 1) << heading
            # Turn the straight headings, and any diagonal ones, so that the lowest bit is the one ahead.
            diagonals: cint = cheaper >> 4 if self.rules.headings == 8 else 0
            cheaper = ((cheaper & 15) * 17 >> ahead & 15) | (diagonals * 17 >> ahead & 15) << 4
            best: cint = -1
            least: double = INFINITY
            while cheaper:
                turn, cheaper = lowest_bit(cheaper), cheaper & (cheaper - 1)
                heading = (turn & 4) | ((ahead + turn) & 3)
                there = cell + self.rules.board.offsets[heading]
                cost = decode_cost(encoded[offsets[heading]]) + self.rules.step_cost(there, heading)
                if cost * self.margin < least and self.rules.allows(cell, heading):
                    best, least = heading, cost
            # Only another thread's edit can cut the way.
            if best < 0:
                break
            cell, ahead = cell + self.rules.board.offsets[best], best & 3
            total += self.rules.step_cost(cell, best)
            path.push(cell)
        return total


# This is no method, so that the C compiler sees its one caller and always inlines it.
@cfunc
@nogil
@inline
@exceptval(-2)
def expand_waiting(search: BucketAStar, rules: MoveRules, board: Board, cell: uint, ceiling: double) -> cint:
    """If a cell waits, improve every cell from which a move leads to it. Return what that adds to `run`'s credit."""
    y: cint = board.y_of(cell) + 1
    x: cint = cell - y * board.stride
    encoded, offsets = search.encoded + search.place_at(x, y), search.offsets_in(y)
    count_work(address(rules.interrupts), 2)
    if not encoded[0] & 1:
        return 0
    so_far, price = decode_cost(encoded[0]), board.cost_of(cell)
    encoded[0] -= 1
    if ceiling < INFINITY and so_far + search.heuristic_at(x, y) >= ceiling:
        return -1
    if search.macros is not None and search.macros.is_irregular(cell):
        return search.expand_irregular(cell)
    moves = moves_into(rules, cell) if search.is_near_asymmetric(cell) else two_way_moves(rules, cell)
    costs = declare(double[2], [so_far + price, so_far + price * rules.diagonal_cost])
    improved = dearer_neighbours(encoded, offsets, costs[0] * search.margin)
    if rules.headings == 8:
        improved |= dearer_neighbours(encoded, offsets + 4, costs[1] * search.margin) << 4
    improved &= moves
    met: cint = 0
    while improved:
        heading: cint = FIRST_QUEUED[improved]
        improved ^= 1 << heading
        there, total = cell + board.offsets[heading], costs[heading >> 2]
        is_new: bint = not encoded[offsets[heading]]
        encoded[offsets[heading]], met = encode_cost(total) + 1, met + is_new
        if IS_CORRIDOR[moves] and is_new and search.lead:
            search.lead -= 1
            search.queue.put_first(there)
            continue
        if search.target.straight:
            total += search.heuristic_at(x + DX[heading], y + DY[heading])
        # A link into a cell may cost less than the cell does.
        if search.macros is None:
            total += board.cost_of(there) - board.cheapest
        search.queue.put(there, total)
    return 3 * met - 1


@cfunc
@nogil
@inline
@exceptval(check=False)
def two_way_moves(rules: MoveRules, cell: cint) -> cint:
    """Return a bit for each heading that is open both ways. No asymmetric cell may be near."""
    codes, offsets = rules.board.codes + cell, rules.board.offsets + 0
    straight: cint = 0
    diagonal: cint = 0
    for heading in range(4):
        straight |= (KIND_OF[codes[offsets[heading]]] == OPEN) << heading
    if rules.headings == 4:
        for heading in range(4 if rules.features & DOORS else 0):
            straight |= walkable(rules, rules.board.codes, cell + offsets[heading]) << heading
        return straight
    # For a mover with diagonals a passable door is asymmetric, so none is near and the codes are enough.
    for heading in range(4):
        diagonal |= (KIND_OF[codes[offsets[4 + heading]]] == OPEN) << heading
    return straight | (diagonal & CLEAR_DIAGONALS[16 * rules.corners + straight]) << 4


@cfunc
@nogil
@inline
@exceptval(check=False)
def dearer_neighbours(encoded: p_ulonglong, offsets: p_int, cost: double) -> cint:
    """Return a bit for each of four offsets at which the cost so far is above this one."""
    dearer: cint = 0
    for index in range(4):
        dearer |= (encoded[offsets[index]] < encode_cost(cost)) << index
    return dearer


@cfunc
@nogil
@inline
@exceptval(check=False)
def encode_cost(cost: double) -> ulonglong:
    """Return an even number above 0 that rises as the cost falls, so zeroed memory stands for infinite costs."""
    return ~key_of(cost, True) << 1


@cfunc
@nogil
@inline
@exceptval(check=False)
def decode_cost(encoded: ulonglong) -> double:
    return cost_of_key(~encoded >> 1)
