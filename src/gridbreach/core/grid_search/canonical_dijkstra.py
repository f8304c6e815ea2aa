"""Dijkstra's algorithm with a canonical ordering of moves, for whole maps with 8-way moves and floor of one cost.

A move on from a cell is skipped if the cell before has a cheaper way to the same place, or one as cheap that ends
straight where this would end diagonally. So of the last moves of a cell's best ways, one is always made. On open
ground that leaves one move a cell in place of eight, as in jump point search.

Costs are counted in straight steps. None is below 1, so cells whose costs have the same whole part cannot improve
each other, and three buckets replace the heap.

Mechanics change neither argument at a regular cell. Every move into it or out of it is a plain step, and so is every
move among the 3 × 3 cells round it, which are all that a skip relies on. At an irregular cell no move is skipped.
Only a move between two such cells can have another cost, so they alone wait in a heap, and are settled in order of
cost once the bucket with the same whole part is empty.
"""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import NULL, Py_ssize_t, address, bint, cast, const_int, declare, double, int as cint, p_double, p_int
from cython import p_uchar, pointer, uchar, uint, void
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.stdlib import free

if not compiled:
    from ..containers.binary_heap import BinaryHeap, cost_of_key, key_of
    from ..containers.memory import Arena, IntVector, resized, swap, take_bytes, take_ints
    from ..containers.radix_sort import sort_pairs
    from ..domain.cell_codes import DOOR, EXCLUDED, SOLID, is_wall
    from ..domain.engines import CANONICAL_DIJKSTRA
    from ..domain.geometry import DX, DY, is_diagonal, offset_of, side_of
    from ..domain.moves import MoveRules, clears_corners
    from ..interrupts import count_work
    from ..rules.macro_moves import MacroMoves, most_paid_at_mechanics
    from .bucket_astar import can_walk_on, is_asymmetric, moves_into

# A bit for each heading worth taking, by the heading of arrival and the byte of open neighbours. There is a table for
# each rule about corners, and for whether a diagonal is any cheaper than two steps. Each is made when first needed.
SUCCESSORS = declare(uchar[6 * 8 * 256])
HAS_SUCCESSORS = declare(bint[6])
LOWEST_HEADING = declare(uchar[16], [0, 0, 1, 0, 2, 0, 1, 0, 3, 0, 1, 0, 2, 0, 1, 0])


@cfunc
def suits_canonical_dijkstra(rules: MoveRules, budget: cint, dearest_seed: double) -> bint:
    """Tell whether the kernel takes this search, whose seeds cost at most `dearest_seed`."""
    if rules.headings != 8 or not 1e-100 < rules.board.cheapest < 1e100:
        return False
    most_steps = (dearest_seed + most_paid_at_mechanics(rules)) / rules.board.cheapest + 2.0 * rules.board.size
    fits: bint = most_steps < 2.0**31 - 8
    return fits and CANONICAL_DIJKSTRA.accepts(rules.features_with(budget))


@final
@cclass
class CanonicalDijkstra:
    """`seed` each goal, and `run`. It searches backward, over a board that nobody else edits."""

    rules: MoveRules
    arena: Arena
    successors: p_uchar
    # Per cell, a bit for each neighbour that is floor. It is 0 where no move may be skipped.
    neighbours: p_uchar
    steps: p_double
    # Per cell, 1 if it is floor and has not been met. Reading `steps` misses the cache, and this seldom does.
    unseen: p_uchar
    # Pairs of (whole part of the cost, cell).
    seeds: IntVector
    # The buckets for the whole part `level` and the two after it. An entry is 8 * cell + the heading of arrival.
    level: cint
    now: IntVector
    soon: IntVector
    later: IntVector
    # On a board with mechanics: its macro moves, and the irregular cells that wait, by cost.
    macros: MacroMoves
    waiting: BinaryHeap
    # Per irregular cell, its place in the order in which they were settled, from 1; or 0 until it is.
    order: p_int
    settled: cint

    def __init__(self, rules: MoveRules, macros: MacroMoves | None) -> None:
        self.rules, self.macros = rules, macros
        self.arena, self.seeds, self.waiting = Arena(), IntVector(), BinaryHeap()
        self.now, self.soon, self.later = IntVector(), IntVector(), IntVector()
        self.successors = successor_table(rules.corners, rules.diagonal_cost < 2)
        with nogil:
            self.lay_out()

    def __dealloc__(self) -> None:
        free(self.steps)

    @cfunc
    @nogil
    @exceptval(-1)
    def lay_out(self) -> cint:
        codes, size, stride = self.rules.board.codes, self.rules.board.size, self.rules.board.stride
        self.neighbours = take_bytes(self.arena, size)
        self.steps = cast(p_double, resized(NULL, size, 8))
        is_open = take_bytes(self.arena, size)
        self.unseen = is_open
        for cell in range(size):
            is_open[cell] = (codes[cell] != SOLID) & (not is_wall(codes[cell]))
        for y in range(self.rules.board.height + 2):
            first: cint = y * stride
            count_work(address(self.rules.interrupts), stride // 2)
            row = self.steps + first
            for x in range(stride):
                row[x] = INFINITY
            if 0 < first < size - stride:
                note_neighbours(is_open + first, stride, self.neighbours + first)
        for code in range(EXCLUDED, DOOR + 1):
            cell = self.rules.board.next_with(code, 0) if self.rules.board.counts[code] and is_asymmetric(code) else 0
            while cell:
                count_work(address(self.rules.interrupts), 4)
                self.neighbours[cell] = 0
                for heading in range(8):
                    self.neighbours[cell + self.rules.board.offsets[heading]] = 0
                cell = self.rules.board.next_with(code, cell)
        marks, neighbours = self.rules.board.marks, self.neighbours
        if self.macros is not None and marks != NULL:
            self.order = take_ints(self.arena, size)
            for cell in range(size):
                neighbours[cell] *= not marks[cell]

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def cost_at(self, cell: cint) -> double:
        return self.steps[cell] * self.rules.board.cheapest

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_irregular(self, cell: cint) -> bint:
        return self.macros is not None and self.macros.is_irregular(cell)

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def seed(self, cell: cint, cost: double) -> cint:
        if can_walk_on(self.rules, cell) and cost / self.rules.board.cheapest < self.steps[cell]:
            self.steps[cell], self.unseen[cell] = cost / self.rules.board.cheapest, False
            self.seeds.push(cast(cint, self.steps[cell]))
            self.seeds.push(cell)
            self.level = max(self.level, self.seeds.items[self.seeds.size - 2])

    @cfunc
    @nogil
    @exceptval(-1)
    def run(self) -> cint:
        """Afterwards, no cell is as many steps from a goal as `level`."""
        sort_pairs(self.seeds, self.level, self.now, address(self.rules.interrupts))
        seeds, seed, self.now.size = self.seeds.items, 0, 0
        while self.now.size or self.soon.size or seed < self.seeds.size or self.waiting.size:
            if not (self.now.size or self.soon.size):
                # C's INFINITY is a float, and would round a whole number beside it to 24 bits.
                least_seed: double = cast(double, seeds[seed]) if seed < self.seeds.size else INFINITY
                self.level = cast(cint, min(least_seed, self.least_waiting()))
            while seed < self.seeds.size and seeds[seed] == self.level:
                count_work(address(self.rules.interrupts), 1)
                # Unless a way to another seed has proved cheaper, no move from here may be skipped.
                if self.steps[seeds[seed + 1]] >= self.level:
                    self.neighbours[seeds[seed + 1]] = 0
                    self.now.push(cast(uint, seeds[seed + 1]) << 3)
                seed += 2
            for first in range(0, self.now.size, 1024):
                self.expand(self.now.items + first, min(1024, self.now.size - first))
            while self.waiting.size and self.least_waiting() < self.level + 1:
                self.settle_irregular(self.waiting.pop())
            self.now.size = 0
            swap(self.now, self.soon)
            swap(self.soon, self.later)
            self.level += 1

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def expand(self, entries: p_int, count: cint) -> cint:
        """Improve the cells that these lead to. Stale entries are harmless, so they are not filtered out."""
        count_work(address(self.rules.interrupts), 2 * count)
        self.soon.reserve(self.soon.size + 8 * count + 1)
        self.later.reserve(self.later.size + 4 * count + 1)
        steps, unseen, neighbours, successors = self.steps, self.unseen, self.neighbours, self.successors
        offsets, diagonal_cost = self.rules.board.offsets + 0, self.rules.diagonal_cost
        soon, later = self.soon.items + self.soon.size, self.later.items + self.later.size
        least_later: double = self.level + 2
        for index in range(count):
            entry: uint = entries[index]
            cell: cint = entry >> 3
            around: cint = neighbours[cell]
            moves: cint = successors[(entry & 7) << 8 | around] if around else self.all_moves_into(cell)
            so_far = steps[cell]
            soon = improve(steps, unseen, offsets, cell, moves & 15, 0, so_far + 1, soon)
            if moves >> 4:
                cost = so_far + diagonal_cost
                is_later: bint = cost >= least_later
                end = improve(steps, unseen, offsets, cell, moves >> 4, 4, cost, later if is_later else soon)
                soon, later = soon if is_later else end, end if is_later else later
        self.soon.size, self.later.size = soon - self.soon.items, later - self.later.items

    @cfunc
    @nogil
    @exceptval(-1)
    def all_moves_into(self, cell: cint) -> cint:
        """Return a bit for each move to make where none may be skipped. An irregular cell is left to the heap."""
        if not self.is_irregular(cell):
            return moves_into(self.rules, cell)
        self.waiting.push(key_of(self.steps[cell], True), 0, cell)
        return 0

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def least_waiting(self) -> double:
        """Drop the settled cells from the top of the heap, and return the cost of the next."""
        while self.waiting.size and self.order[self.waiting.item_at(0)]:
            self.waiting.pop()
        return cost_of_key(self.waiting.entries[0].key) if self.waiting.size else INFINITY

    @cfunc
    @nogil
    @exceptval(-1)
    def settle_irregular(self, cell: cint) -> cint:
        self.settled += 1
        self.order[cell] = self.settled
        for index in range(self.macros.into(cell)):
            macro = self.macros.found[index]
            before, cost = macro.cell, self.steps[cell] + macro.cost / self.rules.board.cheapest
            if cost >= self.steps[before] or macro.breaks or self.order[before] or not can_walk_on(self.rules, before):
                continue
            self.steps[before], self.unseen[before] = cost, False
            entry: uint = cast(uint, before) << 3 | self.rules.board.heading_to(cell, before) & 7
            if self.is_irregular(before):
                self.waiting.push(key_of(cost, True), 0, before)
            elif cost < self.level + 2:
                self.soon.push(entry)
            else:
                self.later.push(entry)


@cfunc
@nogil
@inline
@exceptval(check=False)
def improve(
    steps: p_double,
    unseen: p_uchar,
    offsets: p_int,
    cell: cint,
    moves: cint,
    first_heading: cint,
    cost: double,
    end: p_int,
) -> p_int:
    """Offer one cost to some of a cell's four straight or diagonal neighbours, and return the bucket's new end."""
    while moves:
        heading: cint = first_heading + LOWEST_HEADING[moves]
        there: uint = cell + offsets[heading]
        # An unseen cell reads the infinite cost of cell 0, in the border, which stays in the cache.
        known = steps[there & (cast(uint, unseen[there]) - 1)]
        steps[there], unseen[there], end[0] = min(known, cost), False, there << 3 | heading
        end += cast(cint, cost < known)
        moves &= moves - 1
    return end


@cfunc
@nogil
@inline
@exceptval(check=False)
def note_neighbours(row: p_uchar, stride: cint, out: p_uchar) -> void:
    """Gather the eight flags round each cell of a row into a byte, in a loop that becomes vector code."""
    for x in range(1, cast(Py_ssize_t, stride) - 1):
        around: uchar = 0
        for heading in range(7, -1, -1):
            # A diagonal's offset is the sum of its sides'.
            offset: cint = offset_of(heading & 3, stride) + (
                offset_of(side_of(heading, 1), stride) if heading >= 4 else 0
            )
            around = around + around + row[x + offset]
        out[x] = around


@cfunc
def successor_table(corners: cint, is_diagonal_cheaper: bint) -> p_uchar:
    number: cint = 2 * corners + is_diagonal_cheaper
    table: p_uchar = SUCCESSORS + number * 8 * 256
    if not HAS_SUCCESSORS[number]:
        for index in range(8 * 256):
            table[index] = moves_worth_making(index >> 8, index & 255, corners, 3 if is_diagonal_cheaper else 4)
        HAS_SUCCESSORS[number] = True
    return table


@cfunc
@exceptval(check=False)
def moves_worth_making(arrival: cint, around: cint, corners: cint, diagonal: cint) -> cint:
    """Return a bit for each move on from the middle of 3 × 3 cells that no other way of up to two moves beats.

    A straight step costs 2. Whatever loses when a diagonal costs 3 does so for any cost from 2 up to, but not
    including, 4, so one table serves all of those.
    """
    is_open = declare(bint[9])
    is_open[4] = True
    for heading in range(8):
        is_open[4 + 3 * DY[heading] + DX[heading]] = around >> heading & 1
    before: cint = 4 - 3 * DY[arrival] - DX[arrival]
    moves: cint = 0
    for heading in range(8):
        after: cint = 4 + 3 * DY[heading] + DX[heading]
        last = cost_in_block(is_open, 4, after, corners, diagonal)
        total: cint = (diagonal if is_diagonal(arrival) else 2) + last
        is_beaten: bint = last == NO_MOVE
        for by in range(9):
            other_last = cost_in_block(is_open, by, after, corners, diagonal)
            other: cint = cost_in_block(is_open, before, by, corners, diagonal) + other_last
            is_beaten |= other < total or (other == total and other_last == 2 and is_diagonal(heading))
        moves |= (not is_beaten) << heading
    return moves


NO_MOVE = declare(const_int, 100)


@cfunc
@exceptval(check=False)
def cost_in_block(is_open: pointer[bint], here: cint, there: cint, corners: cint, diagonal: cint) -> cint:
    """Return the cost of one move between two of 3 × 3 cells, or NO_MOVE."""
    across: cint = there % 3 - here % 3
    down: cint = there // 3 - here // 3
    if abs(across) > 1 or abs(down) > 1 or not is_open[there]:
        return NO_MOVE
    if not (across and down):
        return 2 * (here != there)
    barred: cint = 2 - is_open[here + across] - is_open[here + 3 * down]
    return diagonal if clears_corners(barred, corners) else NO_MOVE
