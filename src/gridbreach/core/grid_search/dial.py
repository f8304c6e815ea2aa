"""Dial's algorithm: Dijkstra's on a ring of buckets, for whole maps with 4-way moves and small whole costs.

A cell's cost is paid on entering it, from whichever side, so its distance is final when it is first found.
A break budget adds layers, one copy of the board per break left: a wall found in one goes on in the next.
At ledges and mechanics a move may go one way only. Those cells are *irregular*, and leave the main loop.

A bucket is expanded as a batch, or in long corridors cell by cell. Either way a cell is found, and crossed off, only
at the distance of the neighbour that leads to it, so the two can take turns.
"""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import NULL, Py_ssize_t, address, bint, cast, const_int, declare, double, int as cint, p_int, p_uchar
from cython import p_ushort, pointer, short, sizeof, struct, ulonglong, void
from cython.cimports.libc.limits import INT_MAX
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.stdlib import free
from cython.cimports.libc.string import memcpy

if not compiled:
    from ..containers.binary_heap import BinaryHeap
    from ..containers.memory import Arena, IntVector, grown, take, take_bytes
    from ..domain.board import Board
    from ..domain.cell_codes import HARD_WALL, LEDGE, SMALL_COST, WALL, is_ground, is_ledge, is_wall
    from ..domain.features import LEDGES
    from ..domain.geometry import offset_of
    from ..domain.jump_bitmaps import lowest_bit
    from ..domain.moves import MoveRules
    from ..interrupts import InterruptCheck, count_work
    from ..rules.macro_moves import MacroMoves, most_paid_at_mechanics, prices_lie_within

# A bucket holds the cells that lie at one distance. In place of a cell it may hold that cell's neighbours, negated.
# It keeps its own capacity: with `extend_to`, a field takes an eighth more instructions.
Bucket = struct(cells=p_int, size=cint, capacity=cint)

# The edge into a cell with a given code. `enters` is 1 if there is such an edge, and 0 if the cell is barred.
# `layer_offset` is added to the cell's number: for a wall it moves the search to the next layer, and else it is 0.
EdgeKind = struct(enters=short, edge_cost=short, layer_offset=cint)


DEAREST_EDGE = declare(const_int, 2047)

# A bucket of up to so many cells, so far out, means long corridors. Among small rooms a batch is still the faster.
THIN_BUCKET = declare(const_int, 8)
FAR_OUT = declare(const_int, 2048)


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
    # Whether every edge costs 1; and whether they all cost the same, as in a flight over such floor.
    is_uniform: bint
    has_one_cost: bint
    ring: pointer[Bucket]
    ring_size: cint
    # From `marked_from` on, if bit (distance & 63) is clear, that distance's bucket is empty.
    occupied: ulonglong
    marked_from: cint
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
        self.has_one_cost = not self.dearest or (self.has_one_cost and edge_cost == self.dearest)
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
        kind: EdgeKind = EdgeKind(1, self.scale, 0) if self.is_ledge_at(cell) else self.edge_kinds[self.unvisited[cell]]
        self.unvisited[cell] = 0
        if kind.enters:
            bucket = bucket_with_room(self.ring, (distance + kind.edge_cost) & (self.ring_size - 1))
            bucket.cells[bucket.size] = cell + kind.layer_offset
            bucket.size += 1
            self.occupied |= bit_for(distance + kind.edge_cost)

    @cfunc
    @nogil
    @exceptval(-1)
    def refill(self, board: Board) -> cint:
        size = self.size
        for layer in range(self.layers):
            count_work(address(self.interrupts), size // 16)
            memcpy(self.unvisited + layer * size, board.codes, size)
        # The last layer has no breaks left. On uneven costs, its walls would also be gathered for nothing.
        if self.layers > 1 or (board.walls() and not self.is_uniform):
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
    def store_high_half(self, cell: Py_ssize_t, distance: cint) -> cint:
        if distance >> 16:
            if self.high_halves == NULL:
                self.high_halves = cast(p_ushort, take(self.arena, self.layers * self.size, 2))
            self.high_halves[cell] = distance >> 16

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
        missing: cint = self.awaited.size
        # The ring is empty once the search is a whole turn past its last cell.
        end: cint = 0
        last: cint = INT_MAX
        while (distance < end or seed < seeds.size or self.arrivals.size) and distance < last:
            if missing and not self.still_missing(address(missing)):
                last = distance + self.ring_size
            distance = self.next_occupied(distance, end) if distance < end else INT_MAX
            if seed < seeds.size:
                distance = min(distance, seeds.items[seed])
            if self.arrivals.size:
                distance = min(distance, cast(cint, self.arrivals.entries[0].key))
                self.enqueue_arrivals(distance)
                end = distance + mask + 1
            while seed < seeds.size and seeds.items[seed] == distance:
                self.enqueue(seeds.items[seed + 1], distance)
                seed, end = seed + 2, distance + mask + 1
            bucket = ring + (distance & mask)
            while bucket.size:
                count: cint = min(bucket.size, 1024)
                end = distance + mask + 1
                count_work(address(self.interrupts), 1 + count)
                if count <= THIN_BUCKET and distance >= FAR_OUT and not self.has_one_cost:
                    self.expand_singly(bucket, distance)
                else:
                    bucket.size -= count
                    if self.irregular != NULL:
                        count = self.divert_irregular(bucket.cells + bucket.size, count, distance)
                    if self.has_one_cost:
                        later = ring + ((distance + self.dearest) & mask)
                        self.expand_into(later, bucket.cells + bucket.size, count, distance)
                        self.occupied |= bit_for(distance + self.dearest)
                    else:
                        self.expand(bucket.cells + bucket.size, count, distance)
                if self.arrivals.size:
                    self.enqueue_arrivals(distance)
            self.occupied &= ~bit_for(distance)
        return end

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def next_occupied(self, distance: cint, end: cint) -> cint:
        """Skip empty buckets. In corridors they are many, and a branch on each would be hard to predict."""
        if distance >= self.marked_from and self.ring_size <= 64:
            ahead = self.occupied >> (distance & 63) | self.occupied << (-distance & 63)
            return distance + lowest_bit(ahead | bit_for(63))
        while distance < end and not self.ring[distance & (self.ring_size - 1)].size:
            distance += 1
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
        """Gather what these cells lead to, and only then sort it into the buckets. Neither branches on the map."""
        unvisited, distances, edge_kinds, stride = self.unvisited, self.distances, self.edge_kinds + 0, self.stride
        found = declare(cint[4097])
        size: Py_ssize_t = 0
        for index in range(count):
            cell: Py_ssize_t = cells[index]
            if cell < 0:
                found[size], size = -cell, size + 1
                continue
            distances[cell] = distance
            self.store_high_half(cell, distance)
            for heading in range(4):
                there = cell + offset_of(heading, stride)
                found[size] = there
                size += unvisited[there] != 0
        ring, mask = self.ring, self.ring_size - 1
        for index in range(size):
            # A cell that was gathered twice is solid the second time.
            cell = found[index]
            kind = edge_kinds + unvisited[cell]
            unvisited[cell] = 0
            bucket = ring + ((distance + kind.edge_cost) & mask)
            filled: Py_ssize_t = bucket.size
            if filled == bucket.capacity:
                grow_bucket(bucket)
            # The size goes first, since the next push may be waiting to read it.
            bucket.size = filled + kind.enters
            bucket.cells[filled] = cell + kind.layer_offset
        self.marked_from = distance + self.ring_size

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def expand_into(self, later: pointer[Bucket], cells: p_int, count: cint, distance: cint) -> cint:
        """The same where all edges cost the same. All pushes go to one bucket, whose end stays in a register."""
        unvisited, distances, edge_kinds, stride = self.unvisited, self.distances, self.edge_kinds + 0, self.stride
        while later.capacity <= later.size + 4 * count:
            grow_bucket(later)
        end = later.cells + later.size
        for index in range(count):
            cell: Py_ssize_t = cells[index]
            distances[cell] = distance
            end = queue_cell(unvisited, edge_kinds, end, cell - 1)
            end = queue_cell(unvisited, edge_kinds, end, cell + 1)
            end = queue_cell(unvisited, edge_kinds, end, cell - stride)
            end = queue_cell(unvisited, edge_kinds, end, cell + stride)
        later.size = end - later.cells
        for index in range(count if distance >> 16 else 0):
            self.store_high_half(cells[index], distance)

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def expand_singly(self, bucket: pointer[Bucket], distance: cint) -> cint:
        """Empty a thin bucket, and queue the neighbours of each cell that is found in place of the cell.

        In corridors each bucket waits for the one before. Looking round a cell this early takes no part of that wait.
        """
        unvisited, irregular, stride = self.unvisited, self.irregular, self.stride
        while bucket.size:
            bucket.size -= 1
            cell: Py_ssize_t = bucket.cells[bucket.size]
            own: cint = distance
            if cell < 0:
                kind = self.edge_kinds[unvisited[-cell]]
                if not kind.enters:
                    continue
                if irregular != NULL and irregular[-cell]:
                    self.enqueue(-cell, distance)
                    continue
                unvisited[-cell] = 0
                cell, own = kind.layer_offset - cell, distance + kind.edge_cost
            elif irregular != NULL and irregular[cell] and self.expand_irregular(cell, distance):
                continue
            self.occupied |= bit_for(own)
            self.distances[cell] = own
            self.store_high_half(cell, own)
            later = bucket_with_room(self.ring, own & (self.ring_size - 1))
            cells = later.cells
            size: Py_ssize_t = later.size
            for heading in range(4):
                there = cell + offset_of(heading, stride)
                cells[size] = -there
                size += unvisited[there] != 0
            later.size = size

    @cfunc
    @nogil
    @exceptval(-1)
    def divert_irregular(self, cells: p_int, count: cint, distance: cint) -> cint:
        """Expand the irregular ones among some cells. Keep those that the main loop must expand, and count them."""
        marks = self.irregular
        kept: cint = 0
        while kept + 4 <= count and not (
            marks[abs(cells[kept])]
            | marks[abs(cells[kept + 1])]
            | marks[abs(cells[kept + 2])]
            | marks[abs(cells[kept + 3])]
        ):
            kept += 4
        for index in range(kept, count):
            cell: cint = cells[index]
            cells[kept] = cell
            kept += cell < 0 or not marks[cell] or not self.expand_irregular(cell, distance)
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
            self.store_high_half(cell, distance)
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
    def enqueue_arrivals(self, distance: cint) -> cint:
        """Find the cells that macro moves reach at this distance."""
        while self.arrivals.size and self.arrivals.entries[0].key <= cast(ulonglong, distance):
            self.enqueue(self.arrivals.pop(), distance)

    @cfunc
    @nogil
    @exceptval(-1)
    def run_breadth_first(self, seeds: IntVector) -> cint:
        """Breadth-first search: with every cost 1 and no late seeds, two buckets take turns."""
        for seed in range(0, seeds.size, 2):
            self.enqueue(seeds.items[seed + 1], 1)
        distance: cint = 2
        missing: cint = self.awaited.size
        while self.ring[distance & 1].size or self.arrivals.size:
            if not self.ring[distance & 1].size:
                distance = max(distance, cast(cint, self.arrivals.entries[0].key))
            now, later = self.ring + (distance & 1), self.ring + (~distance & 1)
            # This comes first, since what a ledge leads to is found now but gets its distance in the next round.
            is_last: bint = missing and not self.still_missing(address(missing))
            if self.irregular != NULL:
                now.size = self.divert_irregular(now.cells, now.size, distance)
            self.expand_into(later, now.cells, now.size, distance)
            count_work(address(self.interrupts), 1 + now.size)
            now.size = 0
            if is_last:
                later.size = self.arrivals.size = 0
            elif self.arrivals.size:
                self.enqueue_arrivals(distance)
            distance += 1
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
@exceptval(check=False)
def bit_for(distance: cint) -> ulonglong:
    return cast(ulonglong, 1) << (distance & 63)


@cfunc
@nogil
@inline
def bucket_with_room(ring: pointer[Bucket], slot: cint) -> pointer[Bucket]:
    """Return a bucket that has room for four more cells."""
    if ring[slot].size + 4 > ring[slot].capacity:
        grow_bucket(ring + slot)
    return ring + slot


@cfunc
@nogil
def grow_bucket(bucket: pointer[Bucket]) -> cint:
    bucket.cells = cast(p_int, grown(bucket.cells, address(bucket.capacity), 4))


@cfunc
def fits_dial(rules: MoveRules, budget: cint, scale: cint, dearest_seed: double) -> bint:
    """Tell whether every scaled total fits an int, if seeds cost up to `dearest_seed`."""
    dearest = max(rules.board.dearest, 1 + rules.break_cost) if budget else rules.board.dearest
    # A move must cost at least what the cell that it enters does, or it would arrive in the past.
    if rules.rulebook is not None and (budget or not rules.whole or not prices_lie_within(rules, dearest, INFINITY)):
        return False
    farthest = dearest * rules.board.size + dearest_seed + most_paid_at_mechanics(rules)
    return dearest * scale <= DEAREST_EDGE and farthest * scale < 2.0**31 - 2**16
