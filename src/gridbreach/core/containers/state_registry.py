"""A hash table that gives each distinct state a number, and the limit on how many a search may keep."""

import cython
from cython.cimports.libc.stdlib import free

if not cython.compiled:
    from ..interrupts import GaveUp, InterruptCheck, count_work
    from .memory import doubled, resized, zeroed


class OutOfStates(GaveUp):
    """A search has used up its memory budget."""


@cython.final
@cython.cclass
class MemoryBudget:
    """The bytes that one search may still claim."""

    left: cython.double
    interrupts: InterruptCheck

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


@cython.cfunc
@cython.nogil
@cython.inline
@cython.exceptval(check=False)
def hash_words(words: cython.p_ulonglong, count: cython.longlong) -> cython.ulonglong:
    mixed: cython.ulonglong = 0
    for word in range(count):
        mixed = (mixed ^ words[word]) * cython.cast(cython.ulonglong, 0x9E3779B97F4A7C15)
        mixed ^= mixed >> 32
    return mixed * cython.cast(cython.ulonglong, 0xD6E8FEB86659FD93)


@cython.final
@cython.cclass
class StateRegistry:
    """Numbers packed states of `width` words each from 1, in the order in which they are first added."""

    memory: MemoryBudget
    width: cython.longlong
    words: cython.p_ulonglong
    count: cython.int
    capacity: cython.int
    slots: cython.p_int
    mask: cython.ulonglong
    # The next table, while it is being filled; an interrupt must leave the old one whole.
    spare: cython.p_int

    def __init__(self, width: cython.int, memory: MemoryBudget) -> None:
        self.width, self.memory = width, memory
        self.grow()

    def __dealloc__(self) -> None:
        free(self.words)
        free(self.slots)
        free(self.spare)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def packed(self, number: cython.int) -> cython.p_ulonglong:
        """The pointer holds until the next `add`."""
        return self.words + number * self.width

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def hash_of(self, packed: cython.p_ulonglong) -> cython.ulonglong:
        return hash_words(packed, self.width) >> 32

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def slot_of(self, packed: cython.p_ulonglong) -> cython.p_int:
        slot: cython.ulonglong = self.hash_of(packed) & self.mask
        while self.slots[slot]:
            known = self.packed(self.slots[slot])
            differs: cython.ulonglong = 0
            for word in range(self.width):
                differs |= known[word] ^ packed[word]
            if not differs:
                break
            slot = (slot + 1) & self.mask
        return self.slots + slot

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def find(self, packed: cython.p_ulonglong) -> cython.int:
        """Return a state's number, or 0 if it has none."""
        return self.slot_of(packed)[0]

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def add(self, packed: cython.p_ulonglong) -> cython.int:
        """Return a state's number, which is new if `count` has risen."""
        if self.count + 1 == self.capacity:
            self.grow()
        slot = self.slot_of(packed)
        if not slot[0]:
            # The state, and its share of a table that is from a quarter to half full.
            self.memory.spend(8 * self.width + 12)
            self.count += 1
            slot[0] = self.count
            for word in range(self.width):
                self.packed(self.count)[word] = packed[word]
        return slot[0]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def grow(self) -> cython.int:
        capacity = doubled(self.capacity)
        self.words = cython.cast(cython.p_ulonglong, resized(self.words, capacity * self.width, 8))
        free(self.spare)
        self.spare = cython.NULL
        self.spare = cython.cast(cython.p_int, zeroed(2 * cython.cast(cython.ulonglong, capacity), 4))
        mask: cython.ulonglong = 2 * cython.cast(cython.ulonglong, capacity) - 1
        for number in range(1, self.count + 1):
            count_work(cython.address(self.memory.interrupts), self.width)
            slot: cython.ulonglong = self.hash_of(self.packed(number)) & mask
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
