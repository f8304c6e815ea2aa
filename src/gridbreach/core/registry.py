"""Numbers for the planner's states, and the limit on how many it may keep."""

import cython
from cython.cimports.libc.stdlib import free

if not cython.compiled:
    from .memory import doubled, resized, zeroed
    from .pulse import Pulse, beat


class OutOfStates(Exception):
    """A search has used up its allowance. That says nothing about the answer."""


@cython.final
@cython.cclass
class Allowance:
    """The bytes that one search may still claim."""

    left: cython.double
    pulse: Pulse

    def __init__(self, size: cython.double) -> None:
        self.left = size

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def spend(self, size: cython.double) -> cython.int:
        self.left -= size
        if self.left < 0:
            with cython.gil:
                raise OutOfStates


@cython.final
@cython.cclass
class Registry:
    """Numbers rows of `width` words from 1, in the order in which they are first added."""

    allowance: Allowance
    width: cython.longlong
    rows: cython.p_ulonglong
    count: cython.int
    capacity: cython.int
    slots: cython.p_int
    mask: cython.ulonglong
    # The next table, while it is being filled; an interrupt must leave the old one whole.
    spare: cython.p_int

    def __init__(self, width: cython.int, allowance: Allowance) -> None:
        self.width, self.allowance = width, allowance
        self.grow()

    def __dealloc__(self) -> None:
        free(self.rows)
        free(self.slots)
        free(self.spare)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def row(self, number: cython.int) -> cython.p_ulonglong:
        """The pointer holds until the next `add`."""
        return self.rows + number * self.width

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def hash_of(self, row: cython.p_ulonglong) -> cython.ulonglong:
        mixed: cython.ulonglong = 0
        for word in range(self.width):
            mixed = (mixed ^ row[word]) * cython.cast(cython.ulonglong, 0x9E3779B97F4A7C15)
            mixed ^= mixed >> 32
        return mixed * cython.cast(cython.ulonglong, 0xD6E8FEB86659FD93) >> 32

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def slot_of(self, row: cython.p_ulonglong) -> cython.p_int:
        slot: cython.ulonglong = self.hash_of(row) & self.mask
        while self.slots[slot]:
            known = self.row(self.slots[slot])
            differs: cython.ulonglong = 0
            for word in range(self.width):
                differs |= known[word] ^ row[word]
            if not differs:
                break
            slot = (slot + 1) & self.mask
        return self.slots + slot

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def find(self, row: cython.p_ulonglong) -> cython.int:
        """Return a row's number, or 0 if it has none."""
        return self.slot_of(row)[0]

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def add(self, row: cython.p_ulonglong) -> cython.int:
        """Return a row's number, which is new if `count` has risen."""
        if self.count + 1 == self.capacity:
            self.grow()
        slot = self.slot_of(row)
        if not slot[0]:
            # A row, and its share of a table that is from a quarter to half full.
            self.allowance.spend(8 * self.width + 12)
            self.count += 1
            slot[0] = self.count
            for word in range(self.width):
                self.row(self.count)[word] = row[word]
        return slot[0]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def grow(self) -> cython.int:
        capacity = doubled(self.capacity)
        self.rows = cython.cast(cython.p_ulonglong, resized(self.rows, capacity * self.width, 8))
        free(self.spare)
        self.spare = cython.NULL
        self.spare = cython.cast(cython.p_int, zeroed(2 * cython.cast(cython.ulonglong, capacity), 4))
        mask: cython.ulonglong = 2 * cython.cast(cython.ulonglong, capacity) - 1
        for number in range(1, self.count + 1):
            beat(cython.address(self.allowance.pulse), self.width)
            slot: cython.ulonglong = self.hash_of(self.row(number)) & mask
            while self.spare[slot]:
                slot = (slot + 1) & mask
            self.spare[slot] = number
        free(self.slots)
        self.slots, self.mask, self.capacity = self.spare, mask, capacity
        self.spare = cython.NULL


@cython.cfunc
@cython.nogil
@cython.inline
@cython.exceptval(check=False)
def pair(high: cython.uint, low: cython.uint) -> cython.ulonglong:
    return cython.cast(cython.ulonglong, high) << 32 | low
