"""Label-correcting A* on a bucket queue, for ground of any moderate costs and a mover with no breaks.

It searches backward from the goals. Every step costs more than a bucket is wide, so without a target each cell is
expanded once, as in Dijkstra's algorithm. With a target, a cell may be corrected and expanded again,
and the answer is exact once no bucket below its cost is left.

Every way on from a cell begins by paying for that cell, so its estimated total includes what it costs above the
cheapest floor. Neighbours are then mostly offered their best cost first, and few are queued twice.
"""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, bint, cast, const_double, declare, double, int as cint, longlong, p_int, p_ulonglong, uchar
from cython import uint, ulonglong, void
from cython.cimports.libc.math import INFINITY, nextafter
from cython.cimports.libc.stdlib import free
from cython.cimports.libc.string import memcpy

if not compiled:
    from ..containers.binary_heap import key_of
    from ..containers.bucket_queue import BucketQueue
    from ..containers.memory import IntVector, renewed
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

    def __cinit__(self) -> None:
        self.queue = BucketQueue()

    def __dealloc__(self) -> None:
        free(self.encoded)

    @cfunc
    def begin(self, rules: MoveRules, target: Goals) -> cint:
        """`target` holds one cell, or none for a search of the whole map."""
        if self.cells < rules.board.size:
            self.encoded = cast(p_ulonglong, renewed(self.encoded, address(self.cells), rules.board.size, 8))
        self.rules, self.target, self.margin = rules, target, 1 + rules.tolerance()
        self.bucket_width = rules.board.cheapest * 0.99
        self.is_one_way = has_asymmetric_cells(rules)
        self.queue.begin(0, self.bucket_width)

    @cfunc
    @nogil
    @exceptval(check=False)
    def clear(self) -> void:
        for entry in range(2, self.queue.entries.size, 2):
            self.encoded[self.queue.entries.items[entry]] = 0

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def seed(self, cell: cint, cost: double) -> cint:
        if can_walk_on(self.rules, cell) and self.encoded[cell] < encode_cost(cost):
            self.queue.put(cell, cost + self.target.heuristic(cell))
            self.encoded[cell] = encode_cost(cost) + 1

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def cost_at(self, cell: cint) -> double:
        bits: ulonglong = ~self.encoded[cell] >> 1
        cost: double = 0
        memcpy(address(cost), address(bits), 8)
        return cost if self.encoded[cell] else INFINITY

    @cfunc
    @nogil
    @exceptval(-1)
    def run(self, max_cost: double, expansion_limit: double) -> bint:
        """Search, and tell whether that was finished. A* is given up after so many cells, or if most are corrected."""
        target = self.target.cells.items[0] if self.target.cells.size else 0
        self.ceiling = nextafter(max_cost * self.margin, INFINITY)
        # Each expansion spends 1 and each new cell earns 3, so this runs out if cells are expanded thrice on average.
        credit: longlong = 64
        while (credit > 0 and self.queue.entries.size < 2 * expansion_limit) or not target:
            ceiling = min(self.ceiling, self.cost_at(target) / self.margin) if self.encoded[target] else self.ceiling
            cell = self.queue.take(ceiling)
            if not cell:
                return True
            if self.encoded[cell] & 1:
                self.encoded[cell] -= 1
                count_work(address(self.rules.interrupts), 2)
                credit += 3 * self.expand(cell, ceiling) - 1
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
    @inline
    @exceptval(check=False)
    def moves_at(self, cell: cint) -> cint:
        """Return a bit for each heading that is open both ways. No asymmetric cell may be near."""
        codes, offsets = self.rules.board.codes + cell, self.rules.board.offsets + 0
        straight: cint = 0
        diagonal: cint = 0
        for heading in range(4):
            straight |= (KIND_OF[codes[offsets[heading]]] == OPEN) << heading
        if self.rules.headings == 4:
            for heading in range(4 if self.rules.features & DOORS else 0):
                straight |= walkable(self.rules, self.rules.board.codes, cell + offsets[heading]) << heading
            return straight
        # For a mover with diagonals a passable door is asymmetric, so none is near and the codes are enough.
        for heading in range(4):
            diagonal |= (KIND_OF[codes[offsets[4 + heading]]] == OPEN) << heading
        return straight | (diagonal & CLEAR_DIAGONALS[16 * self.rules.corners + straight]) << 4

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def expand(self, cell: uint, ceiling: double) -> cint:
        """Improve every cell from which a move leads to this one. Return how many had not been met before."""
        # `Goals` counts the border in its coordinates.
        x: cint = self.rules.board.x_of(cell) + 1
        y: cint = self.rules.board.y_of(cell) + 1
        so_far, price = self.cost_at(cell), self.rules.board.cost_of(cell)
        if ceiling < INFINITY and so_far + self.heuristic_at(x, y) >= ceiling:
            return 0
        if self.macros is not None and self.macros.is_irregular(cell):
            return self.expand_irregular(cell)
        costs = declare(double[2], [so_far + price, so_far + price * self.rules.diagonal_cost])
        encoded, offsets = self.encoded + cell, self.rules.board.offsets + 0
        improved = dearer_neighbours(encoded, offsets, costs[0] * self.margin)
        if self.rules.headings == 8:
            improved |= dearer_neighbours(encoded, offsets + 4, costs[1] * self.margin) << 4
        improved &= moves_into(self.rules, cell) if self.is_near_asymmetric(cell) else self.moves_at(cell)
        met: cint = 0
        while improved:
            heading: cint = FIRST_QUEUED[improved]
            improved ^= 1 << heading
            there, cost = cell + offsets[heading], costs[heading >> 2]
            left = self.heuristic_at(x + DX[heading], y + DY[heading]) if self.target.straight else 0
            # A link into a cell may cost less than the cell does.
            if self.macros is None:
                left += self.rules.board.cost_of(there) - self.rules.board.cheapest
            self.queue.put(there, cost + left)
            met += not self.encoded[there]
            self.encoded[there] = encode_cost(cost) + 1
        return met

    @cfunc
    @nogil
    @exceptval(-1)
    def expand_irregular(self, cell: cint) -> cint:
        for index in range(self.macros.into(cell)):
            macro = self.macros.found + index
            cost = self.cost_at(cell) + macro.cost
            if not macro.breaks and self.encoded[macro.cell] < encode_cost(cost * self.margin):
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
            cheaper: cint = 0
            for turn in range(self.rules.headings):
                heading = (turn & 4) | ((ahead + turn) & 3)
                cheaper |= (self.encoded[cell + self.rules.board.offsets[heading]] > self.encoded[cell] | 1) << turn
            best: cint = -1
            least: double = INFINITY
            while cheaper:
                turn, cheaper = lowest_bit(cheaper), cheaper & (cheaper - 1)
                heading = (turn & 4) | ((ahead + turn) & 3)
                there = cell + self.rules.board.offsets[heading]
                cost = self.cost_at(there) + self.rules.step_cost(there, heading)
                if cost * self.margin < least and self.rules.allows(cell, heading):
                    best, least = heading, cost
            # Only another thread's edit can cut the way.
            if best < 0:
                break
            cell, ahead = cell + self.rules.board.offsets[best], best & 3
            total += self.rules.step_cost(cell, best)
            path.push(cell)
        return total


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
