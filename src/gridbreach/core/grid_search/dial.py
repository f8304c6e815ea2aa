"""Dial's algorithm: Dijkstra's on a ring of buckets, for whole maps with 4-way moves and small whole costs.

A cell's cost is paid on entering it, from whichever side, so its distance is final when it is first found.
A break budget adds layers, one copy of the board per break left: a wall found in one goes on in the next.
At ledges and mechanics a move may go one way only. Those cells are *irregular*, and leave the main loop.
"""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import NULL, Py_ssize_t, address, bint, cast, const_double, const_int, declare, double, int as cint, p_int
from cython import p_uchar, p_ushort, pointer, short, sizeof, struct, ulonglong, void
from cython.cimports.libc.limits import INT_MAX
from cython.cimports.libc.stdlib import free
from cython.cimports.libc.string import memcpy

if not compiled:
    from ..containers.binary_heap import BinaryHeap
    from ..containers.memory import Arena, IntVector, grown, take, take_bytes
    from ..domain.board import Board
    from ..domain.cell_codes import HARD_WALL, LEDGE, SMALL_COST, WALL, is_ground, is_ledge, is_wall
    from ..domain.features import LEDGES
    from ..domain.geometry import offset_of
    from ..domain.moves import MoveRules
    from ..interrupts import InterruptCheck, count_work
    from ..rules.macro_moves import MacroMoves, prices_lie_within

# A bucket keeps its own capacity: with `extend_to`, a field takes an eighth more instructions.
Bucket = struct(cells=p_int, size=cint, capacity=cint)

# The edge into a cell with a given code. `enters` is 1 if there is such an edge, and 0 if the cell is barred.
# `layer_offset` is added to the cell's number: for a wall it moves the search to the next layer, and else it is 0.
EdgeKind = struct(enters=short, edge_cost=short, layer_offset=cint)


DEAREST_EDGE = declare(const_int, 2047)

# The search counts through the distances one by one, so it takes no dearer link or gate than this.
MOST_LINK_COST = declare(const_double, 16)


@final
@cclass
class Dial:
    """`allow` the codes that can be entered, `lay_out` the board, then `run`.

    `distance_of` a cell is then its seed's distance plus the cost of every cell on the way, both ends included;
    or 0 if it was not reached.
    """

    arena: Arena
    edge_kinds: EdgeKind[256]
    size: cint
    stride: cint
    layers: cint
    # The board's codes, wiped to solid as cells are found.
    unvisited: p_uchar
    # The low and high halves of each distance. Writing distances misses the cache, and most never need the high half.
    distances: p_ushort
    high_halves: p_ushort
    dearest: cint
    is_uniform: bint
    ring: pointer[Bucket]
    ring_size: cint
    # If there are any, the search may stop once these cells have their distances.
    awaited: IntVector
    # Per cell of each layer, whether it is irregular; or NULL if none is.
    irregular: p_uchar
    codes: p_uchar
    has_ledges: bint
    # On a board with mechanics: its macro moves, the scale of their costs, and the cells that they reach, by distance.
    macros: MacroMoves
    scale: cint
    arrivals: BinaryHeap
    interrupts: InterruptCheck

    def __cinit__(self) -> None:
        self.arena, self.awaited, self.arrivals, self.is_uniform = Arena(), IntVector(), BinaryHeap(), True

    def __dealloc__(self) -> None:
        for slot in range(self.ring_size):
            free(self.ring[slot].cells)

    @cfunc
    @nogil
    @exceptval(check=False)
    def allow(self, code: cint, edge_cost: cint) -> void:
        self.edge_kinds[code].enters, self.edge_kinds[code].edge_cost = 1, edge_cost
        self.dearest, self.is_uniform = max(self.dearest, edge_cost), self.is_uniform and edge_cost == 1

    @cfunc
    @nogil
    @exceptval(check=False)
    def allow_floor(self, board: Board, scale: cint) -> void:
        for code in range(SMALL_COST + 1 + cast(cint, board.dearest)):
            if board.counts[code] and is_ground(code):
                self.allow(code, scale * (code - SMALL_COST if code >= SMALL_COST else 1))

    @cfunc
    @nogil
    @exceptval(-1)
    def lay_out(self, board: Board, layers: cint) -> cint:
        self.size, self.stride, self.layers = board.size, board.stride, layers
        self.unvisited = take_bytes(self.arena, layers * self.size)
        self.distances = cast(p_ushort, take(self.arena, layers * self.size, 2))
        slots: cint = 2
        while slots <= self.dearest:
            slots *= 2
        self.ring = cast(pointer[Bucket], take(self.arena, slots, sizeof(Bucket)))
        self.ring_size = slots
        if layers > 1:
            self.edge_kinds[WALL].layer_offset = self.edge_kinds[HARD_WALL].layer_offset = self.size
        self.refill(board)

    @cfunc
    @nogil
    @exceptval(-1)
    def mark_irregular(self, rules: MoveRules) -> cint:
        """After `lay_out`, mark the cells near `macros` and ledges. Their moves are followed backward."""
        self.codes, self.has_ledges = rules.board.codes, rules.features & LEDGES != 0
        self.irregular = rules.board.marks if self.macros is not None else NULL
        if not self.has_ledges:
            return 0
        self.irregular = take_bytes(self.arena, self.layers * self.size)
        if self.macros is not None:
            memcpy(self.irregular, rules.board.marks, self.size)
        for heading in range(4):
            self.edge_kinds[LEDGE + heading].edge_cost = self.scale
            ledge = rules.board.next_with(LEDGE + heading, 0) if rules.board.counts[LEDGE + heading] else 0
            while ledge:
                count_work(address(self.interrupts), 2)
                self.irregular[ledge] = self.irregular[ledge + rules.board.offsets[heading]] = True
                ledge = rules.board.next_with(LEDGE + heading, ledge)
        for layer in range(1, self.layers):
            memcpy(self.irregular + layer * self.size, self.irregular, self.size)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_ledge_at(self, cell: cint) -> bint:
        return self.has_ledges and is_ledge(self.codes[cell if cell < self.size else cell % self.size])

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def enqueue(self, cell: cint, distance: cint) -> cint:
        """Queue a cell at this distance plus its own cost. A ledge is not crossed off, so it may come twice."""
        if self.is_ledge_at(cell):
            push_to_bucket(self.ring + ((distance + self.scale) & (self.ring_size - 1)), cell)
            return 0
        kind = self.edge_kinds + self.unvisited[cell]
        self.unvisited[cell] = 0
        if kind.enters:
            push_to_bucket(self.ring + ((distance + kind.edge_cost) & (self.ring_size - 1)), cell + kind.layer_offset)

    @cfunc
    @nogil
    @exceptval(-1)
    def refill(self, board: Board) -> cint:
        size = self.size
        for layer in range(self.layers):
            count_work(address(self.interrupts), size // 16)
            memcpy(self.unvisited + layer * size, board.codes, size)
        if self.layers > 1:
            last = self.unvisited + (self.layers - 1) * size
            for cell in range(size):
                last[cell] *= not is_wall(last[cell])

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def distance_of(self, cell: cint) -> cint:
        return self.distances[cell] | self.high_halves[cell] << 16 if self.high_halves != NULL else self.distances[cell]

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def write_distances(self, first: cint, count: cint, out: p_int) -> void:
        distances, high_halves = self.distances + first, self.high_halves
        for index in range(count):
            out[index] = distances[index]
        if high_halves != NULL:
            for index in range(count):
                out[index] |= high_halves[first + index] << 16

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def store_high_halves(self, cells: p_int, count: cint, distance: cint) -> cint:
        """Record the high half of these cells' distance, once any distance has one."""
        if distance >> 16 and self.high_halves == NULL:
            self.high_halves = cast(p_ushort, take(self.arena, self.layers * self.size, 2))
        if self.high_halves != NULL:
            for index in range(count):
                self.high_halves[cells[index]] = distance >> 16
        count_work(address(self.interrupts), 1 + count)

    @cfunc
    @nogil
    @exceptval(-1)
    def run(self, seeds: IntVector) -> cint:
        """Search from pairs of (distance, cell) in rising order, from 1 up. Return a distance past the largest."""
        if self.is_uniform and seeds.size and seeds.items[seeds.size - 2] == 1:
            return self.run_breadth_first(seeds)
        ring, mask = self.ring, self.ring_size - 1
        seed: cint = 0
        distance: cint = 0
        idle: cint = mask + 1
        missing: cint = self.awaited.size
        last: cint = INT_MAX
        while (idle <= mask or seed < seeds.size or self.arrivals.size) and distance < last:
            if missing and not self.still_missing(address(missing)):
                last = distance + self.ring_size
            distance = seeds.items[seed] if idle > mask and not self.arrivals.size else distance + 1
            idle += 1
            while seed < seeds.size and seeds.items[seed] == distance:
                self.enqueue(seeds.items[seed + 1], distance)
                seed, idle = seed + 2, 0
            if self.arrivals.size and self.enqueue_arrivals(distance):
                idle = 0
            bucket = ring + (distance & mask)
            # Free cells come back to this very bucket.
            while bucket.size:
                count: cint = min(bucket.size, 1024)
                bucket.size, idle = bucket.size - count, 0
                if self.irregular != NULL:
                    count = self.divert_irregular(bucket.cells + bucket.size, count, distance)
                self.expand(bucket.cells + bucket.size, count, distance)
                if self.arrivals.size:
                    self.enqueue_arrivals(distance)
        for slot in range(self.ring_size):
            ring[slot].size = 0
        return distance

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def still_missing(self, count: p_int) -> cint:
        """Drop the cells that have been found from the end of the first `count` of `awaited`, and return the count."""
        while count[0] and not self.unvisited[self.awaited.items[count[0] - 1]]:
            count[0] -= 1
        return count[0]

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def expand(self, cells: p_int, count: cint, distance: cint) -> cint:
        """Gather what these cells lead to without a branch, and only then sort it into the buckets."""
        unvisited, distances, edge_kinds, stride = self.unvisited, self.distances, self.edge_kinds + 0, self.stride
        found = declare(cint[4097])
        edge_costs = declare(short[4097])
        size: Py_ssize_t = 0
        for index in range(count):
            cell: Py_ssize_t = cells[index]
            distances[cell] = distance
            for heading in range(4):
                there = cell + offset_of(heading, stride)
                kind = edge_kinds + unvisited[there]
                unvisited[there] = 0
                found[size], edge_costs[size] = there + kind.layer_offset, kind.edge_cost
                size += kind.enters
        self.store_high_halves(cells, count, distance)
        ring, mask = self.ring, self.ring_size - 1
        for index in range(size):
            push_to_bucket(ring + ((distance + edge_costs[index]) & mask), found[index])

    @cfunc
    @nogil
    @exceptval(-1)
    def divert_irregular(self, cells: p_int, count: cint, distance: cint) -> cint:
        """Expand the irregular ones among some cells. Keep those that the main loop must expand, and count them."""
        marks = self.irregular
        kept: cint = 0
        while kept + 4 <= count and not (
            marks[cells[kept]] | marks[cells[kept + 1]] | marks[cells[kept + 2]] | marks[cells[kept + 3]]
        ):
            kept += 4
        for index in range(kept, count):
            cell: cint = cells[index]
            cells[kept] = cell
            kept += not marks[cell] or not self.expand_irregular(cell, distance)
        return kept

    @cfunc
    @nogil
    @exceptval(-1)
    def expand_irregular(self, cell: cint, distance: cint) -> bint:
        """Make the moves into a cell that the main loop would not, and tell whether those were all."""
        on_board: cint = cell if cell < self.size else cell % self.size
        code: cint = self.codes[on_board]
        has_macros: bint = self.macros is not None and self.macros.is_irregular(on_board)
        if has_macros or is_ledge(code):
            if is_ledge(code) and self.distance_of(cell):
                return True
            self.distances[cell] = distance
            self.store_high_halves(address(cell), 1, distance)
        if has_macros:
            # The distance so far includes this cell's own cost, and so does each move into it.
            before: cint = distance - self.edge_kinds[code].edge_cost
            for found in range(self.macros.into(cell)):
                macro = self.macros.found + found
                if (self.unvisited[macro.cell] or self.is_ledge_at(macro.cell)) and not macro.breaks:
                    self.arrivals.push(before + cast(cint, macro.cost) * self.scale, 0, macro.cell)
            return True
        if is_ledge(code):
            offset = offset_of(code - LEDGE, self.stride)
            if self.codes[on_board - offset] == code or not is_ledge(self.codes[on_board - offset]):
                self.enqueue(cell - offset, distance)
            return True
        for heading in range(4):
            if self.codes[on_board - offset_of(heading, self.stride)] == LEDGE + heading:
                self.enqueue(cell - offset_of(heading, self.stride), distance)
        return False

    @cfunc
    @nogil
    @exceptval(-1)
    def enqueue_arrivals(self, distance: cint) -> bint:
        """Find the cells that macro moves reach at this distance, and tell whether there were any."""
        waiting = self.arrivals.size
        while self.arrivals.size and self.arrivals.entries[0].key <= cast(ulonglong, distance):
            self.enqueue(self.arrivals.pop(), distance)
        return self.arrivals.size < waiting

    @cfunc
    @nogil
    @exceptval(-1)
    def run_breadth_first(self, seeds: IntVector) -> cint:
        """Breadth-first search: with every cost 1, all pushes go to one bucket, whose end stays in a register."""
        unvisited, distances, edge_kinds, stride = self.unvisited, self.distances, self.edge_kinds + 0, self.stride
        for seed in range(0, seeds.size, 2):
            self.enqueue(seeds.items[seed + 1], 1)
        distance: cint = 2
        now, later = self.ring, self.ring + 1
        missing: cint = self.awaited.size
        while now.size or self.arrivals.size:
            # This comes first, since what a ledge leads to is found now but gets its distance in the next round.
            is_last: bint = missing and not self.still_missing(address(missing))
            if self.irregular != NULL:
                now.size = self.divert_irregular(now.cells, now.size, distance)
            while later.capacity <= later.size + 4 * now.size:
                grow_bucket(later)
            cells, end = now.cells, later.cells + later.size
            for index in range(now.size):
                cell: Py_ssize_t = cells[index]
                distances[cell] = distance
                end = queue_cell(unvisited, edge_kinds, end, cell - 1)
                end = queue_cell(unvisited, edge_kinds, end, cell + 1)
                end = queue_cell(unvisited, edge_kinds, end, cell - stride)
                end = queue_cell(unvisited, edge_kinds, end, cell + stride)
            self.store_high_halves(cells, now.size, distance)
            now.size, later.size = 0, 0 if is_last else end - later.cells
            if is_last:
                self.arrivals.size = 0
            elif self.arrivals.size:
                self.enqueue_arrivals(distance)
            now, later, distance = later, now, distance + 1
        return distance


@cfunc
@nogil
@inline
@exceptval(check=False)
def queue_cell(unvisited: p_uchar, edge_kinds: pointer[EdgeKind], end: p_int, cell: Py_ssize_t) -> p_int:
    kind = edge_kinds + unvisited[cell]
    unvisited[cell] = 0
    end[0] = cell + kind.layer_offset
    return end + kind.enters


@cfunc
@nogil
@inline
def push_to_bucket(bucket: pointer[Bucket], cell: cint) -> cint:
    if bucket.size == bucket.capacity:
        grow_bucket(bucket)
    bucket.cells[bucket.size] = cell
    bucket.size += 1


@cfunc
@nogil
def grow_bucket(bucket: pointer[Bucket]) -> cint:
    bucket.cells = cast(p_int, grown(bucket.cells, address(bucket.capacity), 4))


@cfunc
def fits_dial(rules: MoveRules, budget: cint, scale: cint, dearest_seed: double) -> bint:
    """Tell whether every scaled total fits an int, if seeds cost up to `dearest_seed`."""
    dearest = max(rules.board.dearest, 1 + rules.break_cost) if budget else rules.board.dearest
    if rules.rulebook is not None:
        # A move must cost at least what the cell that it enters does, or it would arrive in the past.
        if budget or not rules.whole or not prices_lie_within(rules, dearest, MOST_LINK_COST):
            return False
        dearest = max(dearest, MOST_LINK_COST) + rules.board.dearest_extra
    return dearest * scale <= DEAREST_EDGE and (dearest * rules.board.size + dearest_seed) * scale < 2.0**31 - 2**16
