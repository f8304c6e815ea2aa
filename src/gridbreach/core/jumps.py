"""Jump-point search: an expander for `BestFirst` where all floor costs the same and moves are 8-way.

Of the many equally cheap orders of the same moves, only "diagonals first" is followed, so a run needs a label
only where an obstacle beside it ends. Straight runs are scanned 64 cells at a time on the board's `Lanes`
(Harabor and Grastien, "Improving Jump Point Search", 2014).
"""

import cython

if not cython.compiled:
    from .best_first import NO_HEADING, BestFirst
    from .board import DX, DY
    from .lanes import Lanes, bits_from, lowest_bit
    from .pulse import beat
    from .rules import KIND_OF, OPEN


@cython.final
@cython.cclass
class Jumper:
    search: BestFirst
    lanes: Lanes
    codes: cython.p_uchar
    offsets: cython.p_int
    corners: cython.int
    diagonal_cost: cython.double
    goal: cython.int
    goal_bits: cython.int[4]

    @cython.cfunc
    def begin(self, search: BestFirst, goal: cython.int) -> cython.int:
        """Take over a search that has just begun. Its costs will be counted in straight steps."""
        board = search.rules.board
        board.prepare_lanes()
        self.search, self.lanes, self.codes, self.offsets = search, board.lanes, board.codes, board.offsets
        self.corners, self.goal = search.rules.corners, goal
        for heading in range(4):
            self.goal_bits[heading] = self.lanes.bit_of(board.x_of(goal) + 1, board.y_of(goal) + 1, heading)
        self.diagonal_cost = search.rules.diagonal_cost
        if self.diagonal_cost == 1:
            # Too little to outweigh one step on any route, and enough to keep routes from veering.
            self.diagonal_cost += 0.5 / board.size
        search.targets.straight, search.targets.diagonal = 1, self.diagonal_cost

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def is_open(self, cell: cython.int, heading: cython.int) -> cython.int:
        return KIND_OF[self.codes[cell + self.offsets[heading]]] == OPEN

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def run_length(self, x: cython.int, y: cython.int, heading: cython.int) -> cython.int:
        """Return how far ahead the next jump point or the goal lies, or 0 if the run is a dead end."""
        lane = self.lanes.bits[heading]
        beside: cython.int = self.lanes.rows if heading & 1 else self.lanes.columns
        first: cython.int = self.lanes.bit_of(x, y, heading)
        bit: cython.int = first
        while True:
            ahead = bits_from(lane, bit)
            one, other = bits_from(lane, bit - beside), bits_from(lane, bit + beside)
            turns: cython.ulonglong = (one & ~(one << 1)) | (other & ~(other << 1))
            # A mover that cuts corners turns one cell before the side opens.
            stops: cython.ulonglong = (~ahead | (turns >> 1 if self.corners else turns)) >> 1 << 2 >> 1
            if stops:
                break
            bit += 62
        length: cython.int = bit - first + lowest_bit(stops)
        if 0 < self.goal_bits[heading] - first <= length:
            return self.goal_bits[heading] - first
        return length if ahead >> lowest_bit(stops) & 1 else 0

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
    ) -> cython.int:
        length = self.run_length(x, y, heading)
        if length:
            self.search.offer(parent, cell + length * self.offsets[heading], cost + length, 0, heading)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run_diagonally(
        self,
        parent: cython.int,
        cell: cython.int,
        x: cython.int,
        y: cython.int,
        cost: cython.double,
        first: cython.int,
    ) -> cython.int:
        """Follow the diagonal between `first` and the next heading, with a straight run from each of its cells."""
        second: cython.int = (first + 1) & 3
        heading: cython.int = 4 + first
        steps: cython.int = 0
        while self.is_open(cell, heading):
            if 2 - self.is_open(cell, first) - self.is_open(cell, second) > self.corners:
                break
            cell, x, y, steps = cell + self.offsets[heading], x + DX[heading], y + DY[heading], steps + 1
            reached = cost + steps * self.diagonal_cost
            if cell == self.goal or (
                self.corners and not self.is_open(cell, first ^ 2) & self.is_open(cell, second ^ 2)
            ):
                self.search.offer(parent, cell, reached, 0, heading)
                break
            self.run(parent, cell, x, y, reached, first)
            self.run(parent, cell, x, y, reached, second)
        beat(cython.address(self.search.rules.pulse), 16 * steps)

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
            natural: cython.int = 1 << arrival | 1 << ahead | 1 << right
            return (
                natural
                | (not self.is_open(cell, ahead ^ 2)) << (4 + right)
                | (not self.is_open(cell, left)) << (4 + left)
            )
        if self.corners:
            return (
                1 << ahead
                | (not self.is_open(cell, right)) << (4 + ahead)
                | (not self.is_open(cell, left)) << (4 + left)
            )
        behind = cell - self.offsets[ahead]
        opens_right: cython.int = self.is_open(cell, right) > self.is_open(behind, right)
        opens_left: cython.int = self.is_open(cell, left) > self.is_open(behind, left)
        return 1 << ahead | opens_right * (1 << right | 16 << ahead) | opens_left * (1 << left | 16 << left)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def expand(self, index: cython.int) -> cython.int:
        label = self.search.labels[index]
        x: cython.int = cython.cast(cython.uint, label.cell) % cython.cast(cython.uint, self.lanes.columns)
        y: cython.int = cython.cast(cython.uint, label.cell) // cython.cast(cython.uint, self.lanes.columns)
        headings: cython.int = self.headings_from(label.cell, label.heading)
        while headings:
            heading = lowest_bit(headings)
            headings &= headings - 1
            if heading < 4:
                self.run(index, label.cell, x, y, label.cost, heading)
            else:
                self.run_diagonally(index, label.cell, x, y, label.cost, heading - 4)
