"""Whole-map searches with 4-way moves and small whole costs: Dijkstra's on a ring of buckets.

A cell's cost is paid on entering it, from whichever side, so the first time that a cell is found is final.
A break budget adds layers, one copy of the board per break left: a wall found in one goes on in the next.
"""

import cython
from cython.cimports.libc.stdlib import free
from cython.cimports.libc.string import memcpy

if not cython.compiled:
    from .board import Board
    from .codes import HARD, PRICED, ROUGH, WALL, is_floor, is_wall
    from .memory import Arena, Ints, doubled, resized, take, take_bytes, take_ints
    from .pulse import Pulse, beat
    from .rules import Rules

Bucket = cython.struct(cells=cython.p_int, size=cython.int, capacity=cython.int)

# What finding a cell of one code leads to: whether it is queued at all, how long after, and how far on.
Passage = cython.struct(enters=cython.int, delay=cython.int, lift=cython.int, padding=cython.int)

LONGEST_DELAY = cython.declare(cython.int, 2047)


@cython.final
@cython.cclass
class Spread:
    """Set the `passages`, call `lay_out`, then `run`. `times` then holds, per cell, when it was paid for, or 0."""

    arena: Arena
    passages: Passage[256]
    size: cython.int
    stride: cython.int
    layers: cython.int
    # The board's codes, wiped to solid as cells are found.
    unfound: cython.p_uchar
    times: cython.p_int
    ring: cython.pointer[Bucket]
    ring_size: cython.int
    pulse: Pulse

    def __cinit__(self) -> None:
        self.arena = Arena()

    def __dealloc__(self) -> None:
        for slot in range(self.ring_size):
            free(self.ring[slot].cells)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def let_in(self, code: cython.int, delay: cython.int) -> cython.void:
        self.passages[code].enters, self.passages[code].delay = 1, delay

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def let_in_floor(self, board: Board, scale: cython.int) -> cython.void:
        for code in range(256):
            if board.counts[code] and is_floor(code):
                self.let_in(code, scale * (code - PRICED if code >= PRICED else 1))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def lay_out(self, board: Board, layers: cython.int) -> cython.int:
        self.size, self.stride, self.layers = board.size, board.stride, layers
        self.unfound = take_bytes(self.arena, layers * self.size)
        self.times = take_ints(self.arena, layers * self.size)
        longest: cython.int = 0
        for code in range(256):
            longest = max(longest, self.passages[code].delay)
        slots: cython.int = 2
        while slots <= longest:
            slots *= 2
        self.ring = cython.cast(cython.pointer[Bucket], take(self.arena, slots, cython.sizeof(Bucket)))
        self.ring_size = slots
        for slot in range(slots):
            grow_bucket(self.ring + slot)
        if layers > 1:
            self.passages[WALL].lift = self.passages[HARD].lift = self.size
        self.refill(board)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def refill(self, board: Board) -> cython.void:
        size = self.size
        for layer in range(self.layers):
            memcpy(self.unfound + layer * size, board.codes, size)
        if self.layers > 1:
            last = self.unfound + (self.layers - 1) * size
            for cell in range(size):
                last[cell] *= not is_wall(last[cell])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self, seeds: Ints) -> cython.int:
        """Spread from seeds: pairs of (time, cell) in order of time, from 1 up. Return the last time used."""
        unfound, times, passages, ring, stride = (
            self.unfound,
            self.times,
            self.passages + 0,
            self.ring,
            self.stride,
        )
        mask: cython.int = self.ring_size - 1
        seed: cython.int = 0
        time: cython.int = 0
        idle: cython.int = mask
        while idle <= mask or seed < seeds.size:
            time = seeds.items[seed] if idle > mask else time + 1
            while seed < seeds.size and seeds.items[seed] == time:
                find_cell(unfound, passages, ring, mask, time, seeds.items[seed + 1])
                seed += 2
                idle = 0
            bucket = ring + (time & mask)
            idle = 0 if bucket.size else idle + 1
            index: cython.int = 0
            while index < bucket.size:
                cell = bucket.cells[index]
                index += 1
                times[cell] = time
                find_cell(unfound, passages, ring, mask, time, cell - 1)
                find_cell(unfound, passages, ring, mask, time, cell + 1)
                find_cell(unfound, passages, ring, mask, time, cell - stride)
                find_cell(unfound, passages, ring, mask, time, cell + stride)
                if index & 4095 == 0:
                    beat(cython.address(self.pulse), 4096)
            bucket.size = 0
            beat(cython.address(self.pulse), 1 + (index & 4095))
        return time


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
    bucket = ring + ((time + passage.delay) & mask)
    size: cython.int = bucket.size + passage.enters
    bucket.cells[bucket.size] = cell + passage.lift
    bucket.size = size
    if size == bucket.capacity:
        grow_bucket(bucket)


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
