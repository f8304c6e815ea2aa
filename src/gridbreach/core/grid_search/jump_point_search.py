"""Jump-point search: A* for 8-way moves where all floor costs the same.

Of the many equally cheap orders of the same moves, only "diagonals first" is followed, so a run needs a node
only where an obstacle beside it ends. Straight runs are scanned 64 cells at a time on the board's `JumpBitmaps`
(Harabor and Grastien, "Improving Jump Point Search", 2014).
"""

import cython
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.stdlib import free

if not cython.compiled:
    from ..containers.bucket_queue import BucketQueue
    from ..containers.memory import IntVector, grown, renewed
    from ..domain.board import Board
    from ..domain.geometry import DX, DY, NO_HEADING, octile
    from ..domain.jump_bitmaps import JumpBitmaps, lowest_bit, run_length
    from ..domain.moves import COST_TOLERANCE, KIND_OF, OPEN, MoveRules
    from ..interrupts import InterruptCheck, count_work


JumpNode = cython.struct(
    cost=cython.double, total=cython.double, cell=cython.int, parent=cython.int, heading=cython.int
)


@cython.final
@cython.cclass
class JumpNodes:
    """The open and closed nodes. Each is one straight or diagonal run from its parent."""

    nodes: cython.pointer[JumpNode]
    count: cython.int
    capacity: cython.int
    # Per cell, the cheapest arrival so far. Node 0 means none.
    best: cython.p_int
    cells: cython.int
    queue: BucketQueue

    def __cinit__(self) -> None:
        self.queue = BucketQueue()

    def __dealloc__(self) -> None:
        free(self.nodes)
        free(self.best)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def begin(self, cells: cython.int, least_total: cython.double, bucket_width: cython.double) -> cython.int:
        self.clear()
        if self.cells < cells:
            self.best = cython.cast(cython.p_int, renewed(self.best, cython.address(self.cells), cells, 4))
        self.queue.begin(least_total, bucket_width)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def clear(self) -> cython.void:
        for index in range(1, self.count):
            self.best[self.nodes[index].cell] = 0
        self.count = 1

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def improves(self, cell: cython.int, cost: cython.double) -> cython.bint:
        return not self.best[cell] or cost < self.nodes[self.best[cell]].cost * (1 - COST_TOLERANCE)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def put(
        self, parent: cython.int, cell: cython.int, cost: cython.double, total: cython.double, heading: cython.int
    ) -> cython.int:
        if self.count >= self.capacity:
            self.nodes = cython.cast(
                cython.pointer[JumpNode], grown(self.nodes, cython.address(self.capacity), cython.sizeof(JumpNode))
            )
        arrival = self.nodes + self.count
        arrival.cost, arrival.total, arrival.cell, arrival.parent, arrival.heading = cost, total, cell, parent, heading
        self.best[cell] = self.count
        self.count += 1
        self.queue.put(self.best[cell], total)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def take(self, ceiling: cython.double) -> cython.int:
        """Return an arrival that is its cell's best and whose total is under the ceiling, or 0 if none is left."""
        index = self.queue.take(ceiling)
        while index and (self.nodes[index].total >= ceiling or self.best[self.nodes[index].cell] != index):
            index = self.queue.take(ceiling)
        return index

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def trace(self, board: Board, index: cython.int, path: IntVector) -> cython.int:
        """Write the cells that lead to an arrival, and return how many of its moves are diagonal.

        PoiDistances an arrival and its parent, the diagonal moves come first.
        """
        diagonals: cython.int = 0
        path.size = 0
        while self.nodes[index].parent:
            cell, index = self.nodes[index].cell, self.nodes[index].parent
            across: cython.int = board.x_of(cell) - board.x_of(self.nodes[index].cell)
            down: cython.int = board.y_of(cell) - board.y_of(self.nodes[index].cell)
            sideways: cython.int = (across > 0) - (across < 0)
            upright: cython.int = ((down > 0) - (down < 0)) * board.stride
            across, down = abs(across), abs(down)
            diagonals += min(across, down)
            for left in range(max(across, down), 0, -1):
                path.push(cell)
                cell -= (sideways if left <= across else 0) + (upright if left <= down else 0)
        path.push(self.nodes[index].cell)
        path.reverse()
        return diagonals


# How far a diagonal's estimated total may rise before the rest of it is put off.
DEFERRAL_MARGIN = cython.declare(cython.double, 4)


@cython.final
@cython.cclass
class JumpPointSearch:
    """Costs here are counted in straight steps, and coordinates count the border."""

    found: JumpNodes
    bitmaps: JumpBitmaps
    codes: cython.p_uchar
    offsets: cython.p_int
    corners: cython.int
    diagonal_cost: cython.double
    goal: cython.int
    goal_x: cython.int
    goal_y: cython.int
    goal_bits: cython.int[4]
    # Only routes cheaper than this are still of interest.
    ceiling: cython.double
    defer_past: cython.double
    interrupts: InterruptCheck

    def __cinit__(self) -> None:
        self.found = JumpNodes()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def find(
        self, rules: MoveRules, start: cython.int, goal: cython.int, max_steps: cython.double, path: IntVector
    ) -> cython.double:
        """Write a cheapest path and return its cost, or infinity if there is none. `bitmaps` must be set."""
        self.codes, self.offsets, self.corners = rules.board.codes, rules.board.offsets, rules.corners
        self.goal, self.goal_x, self.goal_y = goal, rules.board.x_of(goal) + 1, rules.board.y_of(goal) + 1
        for heading in range(4):
            self.goal_bits[heading] = self.bitmaps.bit_of(self.goal_x, self.goal_y, heading)
        # The nudge is too little to outweigh one step on any route, and enough to keep routes from veering.
        self.diagonal_cost = rules.diagonal_cost if rules.diagonal_cost > 1 else 1 + 0.5 / rules.board.size
        self.ceiling = max_steps + 0.5
        x, y = rules.board.x_of(start) + 1, rules.board.y_of(start) + 1
        self.found.begin(rules.board.size, self.bound(x, y), 0.5)
        self.offer(0, start, x, y, 0, NO_HEADING)
        index = self.found.take(self.ceiling)
        while index:
            count_work(cython.address(self.interrupts), 8)
            self.expand(index)
            index = self.found.take(self.ceiling)
        if not self.found.best[goal]:
            return INFINITY
        diagonals = self.found.trace(rules.board, self.found.best[goal], path)
        return path.size - 1 - diagonals + diagonals * rules.diagonal_cost

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def bound(self, x: cython.int, y: cython.int) -> cython.double:
        return octile(abs(x - self.goal_x), abs(y - self.goal_y), 1, self.diagonal_cost)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def offer(
        self,
        parent: cython.int,
        cell: cython.int,
        x: cython.int,
        y: cython.int,
        cost: cython.double,
        heading: cython.int,
    ) -> cython.int:
        total = cost + self.bound(x, y)
        if total < self.ceiling and self.found.improves(cell, cost):
            self.found.put(parent, cell, cost, total, heading)
            if cell == self.goal:
                self.ceiling = cost * (1 - COST_TOLERANCE)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def is_open(self, cell: cython.int, heading: cython.int) -> cython.int:
        return KIND_OF[self.codes[cell + self.offsets[heading]]] == OPEN

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def run(
        self,
        parent: cython.int,
        cell: cython.int,
        x: cython.int,
        y: cython.int,
        cost: cython.double,
        heading: cython.int,
        bit: cython.int,
    ) -> cython.int:
        """Offer the goal or the jump point that lies straight ahead, if one does."""
        length = run_length(self.bitmaps.words[heading], bit)
        if cython.cast(cython.uint, self.goal_bits[heading] - bit) <= cython.cast(cython.uint, abs(length)):
            length = self.goal_bits[heading] - bit
        if length > 0:
            cell, x, y = (cell + length * self.offsets[heading], x + length * DX[heading], y + length * DY[heading])
            self.offer(parent, cell, x, y, cost + length, heading)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def run_diagonally(
        self, parent: cython.int, cell: cython.int, x: cython.int, y: cython.int, cost: cython.double, first: cython.int
    ) -> cython.int:
        """Follow the diagonal between `first` and the next heading, with a straight run from each of its cells."""
        second: cython.int = (first + 1) & 3
        heading: cython.int = 4 + first
        dx, dy = DX[heading], DY[heading]
        bit, other_bit = self.bitmaps.bit_of(x, y, first), self.bitmaps.bit_of(x, y, second)
        stride = self.bitmaps.bit_of(x + dx, y + dy, first) - bit
        other_stride = self.bitmaps.bit_of(x + dx, y + dy, second) - other_bit
        steps: cython.int = 0
        while self.is_open(cell, heading) & (
            self.is_open(cell, first) + self.is_open(cell, second) >= 2 - self.corners
        ):
            cell, x, y, steps = cell + self.offsets[heading], x + dx, y + dy, steps + 1
            bit, other_bit = bit + stride, other_bit + other_stride
            reached = cost + steps * self.diagonal_cost
            passed_corner: cython.bint = self.corners and not self.is_open(cell, first ^ 2) & self.is_open(
                cell, second ^ 2
            )
            # A long diagonal that leads away from the goal waits its turn, which may never come.
            if cell == self.goal or passed_corner or (steps & 7 == 0 and reached + self.bound(x, y) > self.defer_past):
                return self.offer(parent, cell, x, y, reached, heading)
            self.run(parent, cell, x, y, reached, first, bit)
            self.run(parent, cell, x, y, reached, second, other_bit)
            if steps & 63 == 0:
                count_work(cython.address(self.interrupts), 256)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def headings_from(self, cell: cython.int, arrival: cython.int) -> cython.int:
        """Return, as bits, the headings in which no way round this cell is as cheap."""
        if arrival == NO_HEADING:
            return 255
        ahead: cython.int = arrival & 3
        right: cython.int = (arrival + 1) & 3
        left: cython.int = right ^ 2
        if arrival >= 4:
            behind_right: cython.int = not self.is_open(cell, ahead ^ 2)
            behind_left: cython.int = not self.is_open(cell, left)
            return 1 << arrival | 1 << ahead | 1 << right | behind_right << (4 + right) | behind_left << (4 + left)
        if self.corners:
            return (
                1 << ahead
                | (1 - self.is_open(cell, right)) << (4 + ahead)
                | (1 - self.is_open(cell, left)) << (4 + left)
            )
        behind = cell - self.offsets[ahead]
        opens_right: cython.int = self.is_open(cell, right) > self.is_open(behind, right)
        opens_left: cython.int = self.is_open(cell, left) > self.is_open(behind, left)
        return 1 << ahead | opens_right * (1 << right | 16 << ahead) | opens_left * (1 << left | 16 << left)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def expand(self, index: cython.int) -> cython.int:
        arrival = self.found.nodes[index]
        x: cython.int = cython.cast(cython.uint, arrival.cell) % cython.cast(cython.uint, self.bitmaps.columns)
        y: cython.int = cython.cast(cython.uint, arrival.cell) // cython.cast(cython.uint, self.bitmaps.columns)
        self.defer_past = arrival.total + DEFERRAL_MARGIN
        headings: cython.int = self.headings_from(arrival.cell, arrival.heading)
        straight: cython.int = headings & 15
        while straight:
            heading = lowest_bit(straight)
            straight &= straight - 1
            self.run(index, arrival.cell, x, y, arrival.cost, heading, self.bitmaps.bit_of(x, y, heading))
        headings >>= 4
        while headings:
            self.run_diagonally(index, arrival.cell, x, y, arrival.cost, lowest_bit(headings))
            headings &= headings - 1
