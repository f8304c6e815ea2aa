"""Dijkstra's algorithm with a canonical ordering of moves, for whole maps with 8-way moves and floor of one cost.

A move on from a cell is skipped if the cell before has a cheaper way to the same place, or one as cheap that ends
straight where this would end diagonally. So of the last moves of a cell's best ways, one is always made. On open
ground that leaves one move a cell in place of eight, as in jump point search.

Costs are counted in straight steps. None is below 1, so cells whose costs have the same whole part cannot improve
each other, and three buckets replace the heap.
"""

import cython
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.stdlib import free

if not cython.compiled:
    from ..containers.memory import Arena, IntVector, resized, swap, take_bytes
    from ..containers.radix_sort import sort_pairs
    from ..domain.cell_codes import DOOR, EXCLUDED, SOLID, is_wall
    from ..domain.engines import CANONICAL_DIJKSTRA
    from ..domain.geometry import DX, DY, is_diagonal, offset_of, side_of
    from ..domain.moves import MoveRules
    from ..interrupts import count_work
    from .bucket_astar import can_walk_on, is_lopsided, moves_into


# A bit for each heading worth taking, by the heading of arrival and the byte of open neighbours. There is a table for
# each rule about corners, and for whether a diagonal is any cheaper than two steps. Each is made when first needed.
SUCCESSORS = cython.declare(cython.uchar[6 * 8 * 256])
HAS_SUCCESSORS = cython.declare(cython.bint[6])
LOWEST_HEADING = cython.declare(cython.uchar[16], [0, 0, 1, 0, 2, 0, 1, 0, 3, 0, 1, 0, 2, 0, 1, 0])


@cython.cfunc
def suits_canonical_dijkstra(rules: MoveRules, budget: cython.int, head_start: cython.double) -> cython.bint:
    """Tell whether the kernel takes this search, whose seeds cost at most `head_start`."""
    if rules.headings != 8 or not 1e-100 < rules.board.cheapest < 1e100:
        return False
    fits: cython.bint = head_start / rules.board.cheapest + 2.0 * rules.board.size < 2.0**31 - 8
    return fits and CANONICAL_DIJKSTRA.accepts(rules.features_with(budget))


@cython.final
@cython.cclass
class CanonicalDijkstra:
    """`seed` each goal, and `run`. It searches backward, over a board that nobody else edits."""

    rules: MoveRules
    arena: Arena
    successors: cython.p_uchar
    # Per cell, a bit for each neighbour that is floor. It is 0 where that is not enough to tell the moves.
    neighbours: cython.p_uchar
    steps: cython.p_double
    # Per cell, 1 if it is floor and has not been met. Reading `steps` misses the cache, and this seldom does.
    unseen: cython.p_uchar
    # Pairs of (whole part of the cost, cell).
    seeds: IntVector
    # The buckets for the whole part `level` and the two after it. An entry is 8 * cell + the heading of arrival.
    level: cython.int
    now: IntVector
    soon: IntVector
    later: IntVector

    def __init__(self, rules: MoveRules) -> None:
        self.rules, self.arena, self.seeds = rules, Arena(), IntVector()
        self.now, self.soon, self.later = IntVector(), IntVector(), IntVector()
        self.successors = successor_table(rules.corners, rules.diagonal_cost < 2)
        with cython.nogil:
            self.lay_out()

    def __dealloc__(self) -> None:
        free(self.steps)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def lay_out(self) -> cython.int:
        codes, size, stride = self.rules.board.codes, self.rules.board.size, self.rules.board.stride
        self.neighbours = take_bytes(self.arena, size)
        self.steps = cython.cast(cython.p_double, resized(cython.NULL, size, 8))
        is_open = take_bytes(self.arena, size)
        self.unseen = is_open
        for cell in range(size):
            is_open[cell] = (codes[cell] != SOLID) & (not is_wall(codes[cell]))
        for y in range(self.rules.board.height + 2):
            first: cython.int = y * stride
            count_work(cython.address(self.rules.interrupts), stride // 2)
            row = self.steps + first
            for x in range(stride):
                row[x] = INFINITY
            if 0 < first < size - stride:
                note_neighbours(is_open + first, stride, self.neighbours + first)
        for code in range(EXCLUDED, DOOR + 1):
            cell = self.rules.board.next_with(code, 0) if self.rules.board.counts[code] and is_lopsided(code) else 0
            while cell:
                count_work(cython.address(self.rules.interrupts), 4)
                self.neighbours[cell] = 0
                for heading in range(8):
                    self.neighbours[cell + self.rules.board.offsets[heading]] = 0
                cell = self.rules.board.next_with(code, cell)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def cost_at(self, cell: cython.int) -> cython.double:
        return self.steps[cell] * self.rules.board.cheapest

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def seed(self, cell: cython.int, cost: cython.double) -> cython.int:
        if can_walk_on(self.rules, cell):
            self.steps[cell], self.unseen[cell] = cost / self.rules.board.cheapest, False
            self.seeds.push(cython.cast(cython.int, self.steps[cell]))
            self.seeds.push(cell)
            self.level = max(self.level, self.seeds.items[self.seeds.size - 2])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self) -> cython.int:
        """Afterwards, no cell is as many steps from a goal as `level`."""
        sort_pairs(self.seeds, self.level, self.now, cython.address(self.rules.interrupts))
        seeds, seed, self.now.size = self.seeds.items, 0, 0
        while self.now.size or self.soon.size or seed < self.seeds.size:
            if not (self.now.size or self.soon.size):
                self.level = seeds[seed]
            while seed < self.seeds.size and seeds[seed] == self.level:
                count_work(cython.address(self.rules.interrupts), 1)
                # Unless a way to another seed has proved cheaper, no move from here may be skipped.
                if self.steps[seeds[seed + 1]] >= self.level:
                    self.neighbours[seeds[seed + 1]] = 0
                    self.now.push(cython.cast(cython.uint, seeds[seed + 1]) << 3)
                seed += 2
            for first in range(0, self.now.size, 1024):
                self.expand(self.now.items + first, min(1024, self.now.size - first))
            self.now.size = 0
            swap(self.now, self.soon)
            swap(self.soon, self.later)
            self.level += 1

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def expand(self, entries: cython.p_int, count: cython.int) -> cython.int:
        """Improve the cells that these lead to. An entry that has been outdone does no harm, so none is looked for."""
        count_work(cython.address(self.rules.interrupts), 2 * count)
        self.soon.reserve(self.soon.size + 8 * count + 1)
        self.later.reserve(self.later.size + 4 * count + 1)
        steps, unseen, neighbours, successors = self.steps, self.unseen, self.neighbours, self.successors
        offsets, diagonal_cost = self.rules.board.offsets + 0, self.rules.diagonal_cost
        soon, later = self.soon.items + self.soon.size, self.later.items + self.later.size
        least_later: cython.double = self.level + 2
        for index in range(count):
            entry: cython.uint = entries[index]
            cell: cython.int = entry >> 3
            around: cython.int = neighbours[cell]
            moves: cython.int = successors[(entry & 7) << 8 | around] if around else moves_into(self.rules, cell)
            so_far = steps[cell]
            soon = improve(steps, unseen, offsets, cell, moves & 15, 0, so_far + 1, soon)
            if moves >> 4:
                cost = so_far + diagonal_cost
                is_later: cython.bint = cost >= least_later
                end = improve(steps, unseen, offsets, cell, moves >> 4, 4, cost, later if is_later else soon)
                soon, later = soon if is_later else end, end if is_later else later
        self.soon.size, self.later.size = soon - self.soon.items, later - self.later.items


@cython.cfunc
@cython.nogil
@cython.inline
@cython.exceptval(check=False)
def improve(
    steps: cython.p_double,
    unseen: cython.p_uchar,
    offsets: cython.p_int,
    cell: cython.int,
    moves: cython.int,
    first_heading: cython.int,
    cost: cython.double,
    end: cython.p_int,
) -> cython.p_int:
    """Offer one cost to some of a cell's four straight or diagonal neighbours, and return the bucket's new end."""
    while moves:
        heading: cython.int = first_heading + LOWEST_HEADING[moves]
        there: cython.uint = cell + offsets[heading]
        # Cell 0 is in the border, so its cost is infinite too.
        known = steps[there & (cython.cast(cython.uint, unseen[there]) - 1)]
        steps[there], unseen[there], end[0] = min(known, cost), False, there << 3 | heading
        end += cython.cast(cython.int, cost < known)
        moves &= moves - 1
    return end


@cython.cfunc
@cython.nogil
@cython.inline
@cython.exceptval(check=False)
def note_neighbours(row: cython.p_uchar, stride: cython.int, out: cython.p_uchar) -> cython.void:
    """Gather the eight flags round each cell of a row into a byte, in a loop that becomes vector code."""
    for x in range(1, cython.cast(cython.Py_ssize_t, stride) - 1):
        around: cython.uchar = 0
        for heading in range(7, -1, -1):
            # A diagonal's offset is the sum of its sides'.
            offset: cython.int = offset_of(heading & 3, stride) + (
                offset_of(side_of(heading, 1), stride) if heading >= 4 else 0
            )
            around = around + around + row[x + offset]
        out[x] = around


@cython.cfunc
def successor_table(corners: cython.int, cuts_pay: cython.bint) -> cython.p_uchar:
    number: cython.int = 2 * corners + cuts_pay
    table: cython.p_uchar = SUCCESSORS + number * 8 * 256
    for index in range(0 if HAS_SUCCESSORS[number] else 8 * 256):
        table[index] = moves_worth_making(index >> 8, index & 255, corners, 3 if cuts_pay else 4)
    HAS_SUCCESSORS[number] = True
    return table


@cython.cfunc
@cython.exceptval(check=False)
def moves_worth_making(
    arrival: cython.int, around: cython.int, corners: cython.int, diagonal: cython.int
) -> cython.int:
    """Try every other way of up to two moves, within the 3 × 3 cells. A straight step costs 2.

    Whatever loses when a diagonal costs 3 does so for any cost from 2 up to, but not including, 4.
    """
    is_open = cython.declare(cython.bint[9])
    is_open[4] = True
    for heading in range(8):
        is_open[4 + 3 * DY[heading] + DX[heading]] = around >> heading & 1
    before: cython.int = 4 - 3 * DY[arrival] - DX[arrival]
    moves: cython.int = 0
    for heading in range(8):
        after: cython.int = 4 + 3 * DY[heading] + DX[heading]
        last = cost_in_block(is_open, 4, after, corners, diagonal)
        total: cython.int = (diagonal if is_diagonal(arrival) else 2) + last
        is_beaten: cython.bint = last == NO_MOVE
        for by in range(9):
            other_last = cost_in_block(is_open, by, after, corners, diagonal)
            other: cython.int = cost_in_block(is_open, before, by, corners, diagonal) + other_last
            is_beaten |= other < total or (other == total and other_last == 2 and is_diagonal(heading))
        moves |= (not is_beaten) << heading
    return moves


NO_MOVE = cython.declare(cython.int, 100)


@cython.cfunc
@cython.exceptval(check=False)
def cost_in_block(
    is_open: cython.pointer[cython.bint], here: cython.int, there: cython.int, corners: cython.int, diagonal: cython.int
) -> cython.int:
    """Return the cost of one move between two of 3 × 3 cells, or NO_MOVE."""
    across: cython.int = there % 3 - here % 3
    down: cython.int = there // 3 - here // 3
    if abs(across) > 1 or abs(down) > 1 or not is_open[there]:
        return NO_MOVE
    if not (across and down):
        return 2 * (here != there)
    return diagonal if 2 - is_open[here + across] - is_open[here + 3 * down] <= corners else NO_MOVE
