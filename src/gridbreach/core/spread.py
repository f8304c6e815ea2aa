"""Whole-map searches with 4-way moves and small whole costs: Dijkstra's on a ring of buckets.

A cell's cost is paid on entering it, from whichever side, so the first time that a cell is found is final.
A break budget adds layers, one copy of the board per break left: a wall found in one goes on in the next.
"""

import cython
from cython.cimports.libc.limits import INT_MAX
from cython.cimports.libc.stdlib import free
from cython.cimports.libc.string import memcpy

if not cython.compiled:
    from .board import Board
    from .codes import HARD, PRICED, ROUGH, WALL, is_floor, is_wall
    from .memory import Arena, Ints, doubled, resized, take, take_bytes
    from .pulse import Pulse, beat
    from .rules import Rules
    from .two_stacks import offset_of

Bucket = cython.struct(cells=cython.p_int, size=cython.int, capacity=cython.int)

# What finding a cell of one code leads to: whether it is queued at all, how long after, and how far on.
Passage = cython.struct(enters=cython.short, delay=cython.short, lift=cython.int)

LONGEST_DELAY = cython.declare(cython.int, 2047)


@cython.final
@cython.cclass
class Spread:
    """Set the `passages`, call `lay_out`, then `run`. `time_of` then tells when a cell was paid for, or 0."""

    arena: Arena
    passages: Passage[256]
    size: cython.int
    stride: cython.int
    layers: cython.int
    # The board's codes, wiped to solid as cells are found.
    unfound: cython.p_uchar
    # The low and high halves of each time. Writing times misses the cache, and most never need the high half.
    times: cython.p_ushort
    epochs: cython.p_ushort
    longest: cython.int
    is_even: cython.bint
    ring: cython.pointer[Bucket]
    ring_size: cython.int
    # If there are any, the spread may stop once these cells have their times.
    awaited: Ints
    pulse: Pulse

    def __cinit__(self) -> None:
        self.arena, self.awaited, self.is_even = Arena(), Ints(), True

    def __dealloc__(self) -> None:
        for slot in range(self.ring_size):
            free(self.ring[slot].cells)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def let_in(self, code: cython.int, delay: cython.int) -> cython.void:
        self.passages[code].enters, self.passages[code].delay = 1, delay
        self.longest, self.is_even = max(self.longest, delay), self.is_even and delay == 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def let_in_floor(self, board: Board, scale: cython.int) -> cython.void:
        for code in range(PRICED + 1 + cython.cast(cython.int, board.dearest)):
            if board.counts[code] and is_floor(code):
                self.let_in(code, scale * (code - PRICED if code >= PRICED else 1))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def lay_out(self, board: Board, layers: cython.int) -> cython.int:
        self.size, self.stride, self.layers = board.size, board.stride, layers
        self.unfound = take_bytes(self.arena, layers * self.size)
        self.times = cython.cast(cython.p_ushort, take(self.arena, layers * self.size, 2))
        slots: cython.int = 2
        while slots <= self.longest:
            slots *= 2
        self.ring = cython.cast(cython.pointer[Bucket], take(self.arena, slots, cython.sizeof(Bucket)))
        self.ring_size = slots
        if layers > 1:
            self.passages[WALL].lift = self.passages[HARD].lift = self.size
        self.refill(board)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def refill(self, board: Board) -> cython.int:
        size = self.size
        for layer in range(self.layers):
            beat(cython.address(self.pulse), size // 16)
            memcpy(self.unfound + layer * size, board.codes, size)
        if self.layers > 1:
            last = self.unfound + (self.layers - 1) * size
            for cell in range(size):
                last[cell] *= not is_wall(last[cell])

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def time_of(self, cell: cython.int) -> cython.int:
        return self.times[cell] | self.epochs[cell] << 16 if self.epochs != cython.NULL else self.times[cell]

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def write_times(self, first: cython.int, count: cython.int, out: cython.p_int) -> cython.void:
        times, epochs = self.times + first, self.epochs
        for index in range(count):
            out[index] = times[index]
        for index in range(count if epochs != cython.NULL else 0):
            out[index] |= epochs[first + index] << 16

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def stamp(self, cells: cython.p_int, count: cython.int, time: cython.int) -> cython.int:
        """Record the high half of the time at which these cells were paid for, once any time has one."""
        if time >> 16 and self.epochs == cython.NULL:
            self.epochs = cython.cast(cython.p_ushort, take(self.arena, self.layers * self.size, 2))
        for index in range(count if self.epochs != cython.NULL else 0):
            self.epochs[cells[index]] = time >> 16
        beat(cython.address(self.pulse), 1 + count)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self, seeds: Ints) -> cython.int:
        """Spread from seeds: pairs of (time, cell) in order of time, from 1 up. Return a time past the last."""
        if self.is_even and seeds.size and seeds.items[seeds.size - 2] == 1:
            return self.run_evenly(seeds)
        unfound, passages, ring, mask = self.unfound, self.passages + 0, self.ring, self.ring_size - 1
        seed: cython.int = 0
        time: cython.int = 0
        idle: cython.int = mask + 1
        missing: cython.int = self.awaited.size
        last: cython.int = INT_MAX
        while (idle <= mask or seed < seeds.size) and time < last:
            if missing and not self.still_missing(cython.address(missing)):
                last = time + self.ring_size
            time = seeds.items[seed] if idle > mask else time + 1
            idle += 1
            while seed < seeds.size and seeds.items[seed] == time:
                find_cell(unfound, passages, ring, mask, time, seeds.items[seed + 1])
                seed, idle = seed + 2, 0
            bucket = ring + (time & mask)
            # Free cells come back to this very bucket.
            while bucket.size:
                count: cython.int = min(bucket.size, 1024)
                bucket.size, idle = bucket.size - count, 0
                self.expand(bucket.cells + bucket.size, count, time)
        for slot in range(self.ring_size):
            ring[slot].size = 0
        return time

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def still_missing(self, count: cython.p_int) -> cython.int:
        """Lower a count of the first `awaited` cells until the last of them has not been found, and return it."""
        while count[0] and not self.unfound[self.awaited.items[count[0] - 1]]:
            count[0] -= 1
        return count[0]

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def expand(self, cells: cython.p_int, count: cython.int, time: cython.int) -> cython.int:
        """Gather what these cells lead to without a branch, and only then sort it into the buckets."""
        unfound, times, passages, stride = self.unfound, self.times, self.passages + 0, self.stride
        found = cython.declare(cython.int[4097])
        delays = cython.declare(cython.short[4097])
        size: cython.Py_ssize_t = 0
        for index in range(count):
            cell: cython.Py_ssize_t = cells[index]
            times[cell] = time
            for heading in range(4):
                there = cell + offset_of(heading, stride)
                passage = passages + unfound[there]
                unfound[there] = 0
                found[size], delays[size] = there + passage.lift, passage.delay
                size += passage.enters
        self.stamp(cells, count, time)
        ring, mask = self.ring, self.ring_size - 1
        for index in range(size):
            put_in(ring + ((time + delays[index]) & mask), found[index])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run_evenly(self, seeds: Ints) -> cython.int:
        """Breadth-first search: with every delay 1, all pushes go to one bucket, whose end stays in a register."""
        unfound, times, passages, stride = self.unfound, self.times, self.passages + 0, self.stride
        for seed in range(0, seeds.size, 2):
            find_cell(unfound, passages, self.ring, 1, 1, seeds.items[seed + 1])
        time: cython.int = 2
        now, later = self.ring, self.ring + 1
        missing: cython.int = self.awaited.size
        while now.size:
            is_last: cython.bint = missing and not self.still_missing(cython.address(missing))
            while later.capacity <= 4 * now.size:
                grow_bucket(later)
            cells, end = now.cells, later.cells
            for index in range(now.size):
                cell: cython.Py_ssize_t = cells[index]
                times[cell] = time
                end = queue_cell(unfound, passages, end, cell - 1)
                end = queue_cell(unfound, passages, end, cell + 1)
                end = queue_cell(unfound, passages, end, cell - stride)
                end = queue_cell(unfound, passages, end, cell + stride)
            self.stamp(cells, now.size, time)
            now.size, later.size = 0, 0 if is_last else end - later.cells
            now, later, time = later, now, time + 1
        return time


@cython.cfunc
@cython.nogil
@cython.inline
@cython.exceptval(check=False)
def queue_cell(
    unfound: cython.p_uchar, passages: cython.pointer[Passage], end: cython.p_int, cell: cython.Py_ssize_t
) -> cython.p_int:
    passage = passages + unfound[cell]
    unfound[cell] = 0
    end[0] = cell + passage.lift
    return end + passage.enters


@cython.cfunc
@cython.nogil
@cython.inline
def find_cell(
    unfound: cython.p_uchar,
    passages: cython.pointer[Passage],
    ring: cython.pointer[Bucket],
    mask: cython.int,
    time: cython.int,
    cell: cython.int,
) -> cython.int:
    passage = passages + unfound[cell]
    unfound[cell] = 0
    if passage.enters:
        put_in(ring + ((time + passage.delay) & mask), cell + passage.lift)


@cython.cfunc
@cython.nogil
@cython.inline
def put_in(bucket: cython.pointer[Bucket], cell: cython.int) -> cython.int:
    if bucket.size == bucket.capacity:
        grow_bucket(bucket)
    bucket.cells[bucket.size] = cell
    bucket.size += 1


@cython.cfunc
@cython.nogil
def grow_bucket(bucket: cython.pointer[Bucket]) -> cython.int:
    bucket.cells = cython.cast(cython.p_int, resized(bucket.cells, doubled(bucket.capacity), 4))
    bucket.capacity = doubled(bucket.capacity)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def suits_buckets(rules: Rules, scale: cython.int) -> cython.bint:
    """Tell whether all moves are 4-way, two-way and of small whole costs whose scaled total fits an int."""
    if rules.headings != 4 or rules.size != 1 or rules.board.ledges() or rules.board.counts[ROUGH]:
        return False
    dearest = rules.board.dearest
    if rules.breaks and rules.break_cost:
        if rules.board.counts[HARD] or rules.break_cost % 1:
            return False
        dearest = max(dearest, 1 + rules.break_cost)
    return dearest * scale <= LONGEST_DELAY and dearest * scale * rules.board.size < 2.0**31 - 2**16
