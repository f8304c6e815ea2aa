"""Jump-point search: A* for 8-way moves where all floor costs the same.

Of the many equally cheap orders of the same moves, only "diagonals first" is followed, so a run needs a node
only where an obstacle beside it ends. Straight runs are scanned 64 cells at a time on the board's `JumpBitmaps`
(Harabor and Grastien, "Improving Jump Point Search", 2014). Where a run ends at a bend with one way on,
the next run follows at once, so a winding corridor costs the queue nothing.
"""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, bint, cast, const_double, const_int, declare, double, int as cint, longlong, p_int, p_uchar
from cython import pointer, sizeof, struct, uchar, uint, ulonglong, void
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.stdlib import free
from cython.cimports.libc.string import memset

if not compiled:
    from ..containers.growing_array import extend_to
    from ..containers.memory import Arena, IntVector, renewed
    from ..domain.board import Board
    from ..domain.geometry import DX, DY, NO_HEADING, octile
    from ..domain.jump_bitmaps import JumpBitmaps, lowest_bit, run_length
    from ..domain.moves import CLEAR_DIAGONALS, COST_TOLERANCE, MoveRules, clears_corners
    from ..interrupts import InterruptCheck, count_work
    from .unreachable import UnreachableCheck

# `onward` has a bit for each heading in which to go on. `below` is the next node in the same bucket.
JumpNode = struct(cost=double, total=double, cell=cint, parent=cint, onward=cint, below=cint)
# How far a diagonal's estimated total may rise before the rest of it is put off.
DEFERRAL_MARGIN = declare(const_double, 4)
# A corridor is followed round this many bends before it is queued.
MOST_BENDS = declare(const_int, 16)
# Room for the nodes of a node's four straight runs, and of the first eight steps along each of its diagonals.
SPARE_NODES = declare(cint, (8 + 4 * 2 * 8) * (1 + MOST_BENDS))
# The work of expanding a node, and of eight steps along a diagonal, in cells of the fastest kernel.
NODE_WORK = declare(const_int, 12)
DIAGONAL_WORK = declare(const_int, 96)


@cfunc
def onward_headings(corners: cint, arrival: cint, floor: cint) -> cint:
    """Return a bit for each natural or forced neighbour of a cell. `floor` has a bit for each open neighbour."""
    allowed: cint = floor & (15 | CLEAR_DIAGONALS[16 * corners + (floor & 15)] << 4)
    if arrival == NO_HEADING:
        return allowed
    ahead: cint = arrival & 3
    right: cint = (arrival + 1) & 3
    back: cint = ahead ^ 2
    left: cint = right ^ 2
    closed: cint = ~floor
    if arrival >= 4:
        forced: cint = (closed >> back & 1) << (4 + right) | (closed >> left & 1) << (4 + left)
        return allowed & (1 << arrival | 1 << ahead | 1 << right | forced)
    if clears_corners(1, corners):
        return allowed & (1 << ahead | (closed >> right & 1) << (4 + ahead) | (closed >> left & 1) << (4 + left))
    opens_right: cint = (closed >> (4 + right) & 1) * (1 << right | 16 << ahead)
    opens_left: cint = (closed >> (4 + back) & 1) * (1 << left | 16 << left)
    return allowed & (1 << ahead | opens_right | opens_left)


# The same as a table, by corners, arrival and neighbours.
ONWARD_HEADINGS = declare(uchar[6912])
for _entry in range(6912):
    ONWARD_HEADINGS[_entry] = onward_headings(_entry // (9 * 256), _entry // 256 % 9, _entry & 255)


@final
@cclass
class JumpNodes:
    """The open and closed nodes. Each is one straight or diagonal run from its parent.

    The open ones wait in a ring of buckets, each half a step of the estimated total wide. Unlike a `BucketQueue` it
    never grows, so adding a node cannot fail, and the search's inner loops stay small.
    """

    arena: Arena
    nodes: pointer[JumpNode]
    count: cint
    # Per cell, the cheapest arrival so far. Node 0 means none, and is dearer than any.
    best: p_int
    cells: cint
    # The top node of each bucket. The buckets are numbered from that of `least_total`.
    tops: cint[64]
    bucket: longlong
    least_total: double
    # A bit for each bucket that has a node, from the current one on.
    occupied: ulonglong

    def __cinit__(self) -> None:
        self.arena = Arena()

    def __dealloc__(self) -> None:
        free(self.best)

    @cfunc
    @nogil
    @exceptval(-1)
    def begin(self, cells: cint, least_total: double) -> cint:
        self.clear()
        if self.cells < cells:
            self.best = cast(p_int, renewed(self.best, address(self.cells), cells, 4))
        self.make_room()
        memset(self.tops, 0, sizeof(self.tops))
        self.nodes[0].cost, self.least_total, self.bucket, self.occupied = INFINITY, least_total, 0, 0

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def make_room(self) -> cint:
        extend_to(self.arena, address(self.nodes), self.count + SPARE_NODES, sizeof(JumpNode))

    @cfunc
    @nogil
    @exceptval(check=False)
    def clear(self) -> void:
        for index in range(1, self.count):
            self.best[self.nodes[index].cell] = 0
        self.count = 1

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def improves(self, cell: cint, cost: double) -> bint:
        return cost < self.nodes[self.best[cell]].cost * (1 - COST_TOLERANCE)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def add(self, parent: cint, cell: cint, cost: double, total: double, onward: cint) -> cint:
        """Make a cell's best node, and return it."""
        index = self.count
        node = self.nodes + index
        node.cost, node.total, node.cell, node.parent, node.onward = cost, total, cell, parent, onward
        self.best[cell], self.count = index, index + 1
        return index

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def buckets_ahead(self, total: double) -> longlong:
        return cast(longlong, 2 * (total - self.least_total)) - self.bucket

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def put(self, index: cint, total: double) -> void:
        """Queue a node. One that lies beyond the ring goes into its last bucket, and is put again from there."""
        ahead: cint = min(max(self.buckets_ahead(total), 0), 63)
        slot: cint = (self.bucket + ahead) & 63
        self.nodes[index].below, self.tops[slot] = self.tops[slot], index
        self.occupied |= cast(ulonglong, 1) << ahead

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def take(self, ceiling: double) -> cint:
        """Return a node that is its cell's best and whose total is under the ceiling, or 0 if none is left."""
        while self.occupied:
            empty = lowest_bit(self.occupied)
            self.bucket += empty
            if self.bucket > 2 * (ceiling - self.least_total):
                break
            index = self.tops[self.bucket & 63]
            node = self.nodes + index
            self.tops[self.bucket & 63] = node.below
            self.occupied = self.occupied >> empty ^ cast(ulonglong, node.below == 0)
            if node.total < ceiling and self.best[node.cell] == index:
                if self.buckets_ahead(node.total) <= 0:
                    return index
                self.put(index, node.total)
        return 0

    @cfunc
    @nogil
    @exceptval(-1)
    def trace(self, board: Board, index: cint, path: IntVector) -> cint:
        """Write the cells that lead to an arrival, and return how many of its moves are diagonal.

        Between an arrival and its parent, the diagonal moves come first.
        """
        diagonals: cint = 0
        path.size = 0
        while self.nodes[index].parent:
            cell, index = self.nodes[index].cell, self.nodes[index].parent
            across: cint = board.x_of(cell) - board.x_of(self.nodes[index].cell)
            down: cint = board.y_of(cell) - board.y_of(self.nodes[index].cell)
            horizontal: cint = (across > 0) - (across < 0)
            vertical: cint = ((down > 0) - (down < 0)) * board.stride
            across, down = abs(across), abs(down)
            diagonals += min(across, down)
            straight: cint = horizontal if across > down else vertical
            steps, straights = max(across, down), abs(across - down)
            path.reserve(path.size + steps)
            cells = path.items + path.size
            path.size += steps
            for step in range(steps):
                cells[step] = cell
                cell -= straight if step < straights else horizontal + vertical
        path.push(self.nodes[index].cell)
        path.reverse()
        return diagonals


@final
@cclass
class JumpPointSearch:
    """Costs here are counted in straight steps, and coordinates count the border."""

    found: JumpNodes
    bitmaps: JumpBitmaps
    neighbours: p_uchar
    onward: p_uchar
    offsets: cint[8]
    reciprocal: ulonglong
    shift: cint
    diagonal_cost: double
    goal: cint
    goal_x: cint
    goal_y: cint
    goal_bits: cint[4]
    # Only routes cheaper than this are still of interest.
    ceiling: double
    interrupts: InterruptCheck
    unreachable: UnreachableCheck

    def __init__(self, unreachable: UnreachableCheck) -> None:
        self.found, self.unreachable = JumpNodes(), unreachable

    @cfunc
    @nogil
    @exceptval(-1)
    def find(self, rules: MoveRules, start: cint, goal: cint, max_steps: double, path: IntVector) -> double:
        """Write a cheapest path and return its cost, or infinity if there is none. `bitmaps` must be set."""
        self.neighbours, self.onward = self.bitmaps.neighbours, ONWARD_HEADINGS + 9 * 256 * rules.corners
        self.offsets, self.reciprocal, self.shift = rules.board.offsets, rules.board.reciprocal, rules.board.shift
        self.goal, self.goal_x, self.goal_y = goal, rules.board.x_of(goal) + 1, rules.board.y_of(goal) + 1
        for heading in range(4):
            self.goal_bits[heading] = self.bitmaps.bit_of(self.goal_x, self.goal_y, heading)
        # Diagonals as cheap as straight steps would let a route zig-zag. So they cost a little more here, which adds
        # up to less than half a step on any route.
        self.diagonal_cost = rules.diagonal_cost if rules.diagonal_cost > 1 else 1 + 0.5 / rules.board.size
        self.ceiling = max_steps + 0.5
        x, y = rules.board.x_of(start) + 1, rules.board.y_of(start) + 1
        self.found.begin(rules.board.size, self.bound(x, y))
        self.offer(0, start, x, y, 0, NO_HEADING)
        index = self.found.take(self.ceiling)
        while index:
            self.expand(index)
            if self.is_stopped_after(NODE_WORK):
                return INFINITY
            index = self.found.take(self.ceiling)
        if not self.found.best[goal]:
            return INFINITY
        diagonals = self.found.trace(rules.board, self.found.best[goal], path)
        return path.size - 1 - diagonals + diagonals * rules.diagonal_cost

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def is_stopped_after(self, work: cint) -> bint:
        """Count work and make room for more, and tell whether the goal has proved out of reach."""
        self.found.make_room()
        count_work(address(self.interrupts), work)
        return self.unreachable.stops_after(work) or self.unreachable.is_cut_off

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def bound(self, x: cint, y: cint) -> double:
        return octile(magnitude(x - self.goal_x), magnitude(y - self.goal_y), 1, self.diagonal_cost)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def onward_from(self, cell: cint, arrival: cint) -> cint:
        return self.onward[256 * arrival + self.neighbours[cell]]

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def jump(self, x: cint, y: cint, heading: cint) -> cint:
        """Return the steps to the goal or the jump point that lies straight ahead. If none does, it is not positive."""
        bit = self.bitmaps.bit_of(x, y, heading)
        length = run_length(self.bitmaps.words[heading], bit)
        if cast(uint, self.goal_bits[heading] - bit) <= cast(uint, magnitude(length)):
            return self.goal_bits[heading] - bit
        return length

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def land(self, parent: cint, cell: cint, x: cint, y: cint, cost: double, heading: cint, length: cint) -> void:
        """Offer the end of a jump, unless it is a dead end."""
        if length > 0:
            cell, x, y = cell + length * self.offsets[heading], x + length * DX[heading], y + length * DY[heading]
            self.offer(parent, cell, x, y, cost + length, heading)

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def expand(self, index: cint) -> cint:
        node = self.found.nodes[index]
        y: cint = cast(uint, node.cell) * self.reciprocal >> self.shift
        x: cint = node.cell - y * self.bitmaps.columns
        straight: cint = node.onward & 15
        while straight:
            heading = lowest_bit(straight)
            self.land(index, node.cell, x, y, node.cost, heading, self.jump(x, y, heading))
            straight &= straight - 1
        diagonals: cint = node.onward >> 4
        while diagonals:
            self.run_diagonally(index, x, y, lowest_bit(diagonals))
            diagonals &= diagonals - 1

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def run_diagonally(self, parent: cint, x: cint, y: cint, first: cint) -> cint:
        """Follow the diagonal between `first` and the next heading, with a straight run from each of its cells."""
        second: cint = (first + 1) & 3
        heading: cint = 4 + first
        cell, cost = self.found.nodes[parent].cell, self.found.nodes[parent].cost
        natural: cint = 1 << heading | 1 << first | 1 << second
        onward: cint = natural
        steps: cint = 0
        while onward >> heading & 1:
            cell, x, y, steps = cell + self.offsets[heading], x + DX[heading], y + DY[heading], steps + 1
            reached, onward = cost + steps * self.diagonal_cost, self.onward_from(cell, heading)
            if cell == self.goal or onward & ~natural or (steps & 7 == 0 and self.defers(parent, x, y, reached)):
                self.offer(parent, cell, x, y, reached, heading)
                break
            # Both scans come first, so that neither waits on a mispredicted branch of the other.
            length, other_length = self.jump(x, y, first), self.jump(x, y, second)
            self.land(parent, cell, x, y, reached, first, length)
            self.land(parent, cell, x, y, reached, second, other_length)

    @cfunc
    @nogil
    @exceptval(-1)
    def defers(self, parent: cint, x: cint, y: cint, cost: double) -> bint:
        """Tell whether a long diagonal has led so far from the goal that the rest of it should be queued instead."""
        is_stopped = self.is_stopped_after(DIAGONAL_WORK)
        return is_stopped or cost + self.bound(x, y) > self.found.nodes[parent].total + DEFERRAL_MARGIN

    @cfunc
    @nogil
    @exceptval(check=False)
    def offer(self, parent: cint, cell: cint, x: cint, y: cint, cost: double, heading: cint) -> void:
        """Queue an arrival that is its cell's best so far, or else the end of the corridor that it lies in."""
        bends: cint = 0
        while self.found.improves(cell, cost):
            total, onward = cost + self.bound(x, y), self.onward_from(cell, heading)
            if total >= self.ceiling:
                break
            parent = self.found.add(parent, cell, cost, total, onward)
            if cell == self.goal:
                self.ceiling = cost * (1 - COST_TOLERANCE)
                break
            if not is_one_straight(onward) or bends == MOST_BENDS:
                self.found.put(parent, total)
                break
            heading, bends = lowest_bit(onward), bends + 1
            length = self.jump(x, y, heading)
            if length <= 0:
                break
            cell, x, y = cell + length * self.offsets[heading], x + length * DX[heading], y + length * DY[heading]
            cost += length


@cfunc
@nogil
@inline
@exceptval(check=False)
def is_one_straight(headings: cint) -> bint:
    return (headings & (headings - 1) == 0) & (headings & 15 != 0)


@cfunc
@nogil
@inline
@exceptval(check=False)
def magnitude(number: cint) -> cint:
    """Cython's `abs` comes with a check for errors, which keeps its callers from being inlined."""
    return -number if number < 0 else number
