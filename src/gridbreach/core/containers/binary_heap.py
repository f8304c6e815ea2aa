"""The priority queue of every best-first search."""

import cython
from cython.cimports.libc.stdlib import free
from cython.cimports.libc.string import memcpy

if not cython.compiled:
    from .memory import grown

Entry = cython.struct(key=cython.ulonglong, tie=cython.ulonglong)


@cython.cfunc
@cython.nogil
@cython.inline
@cython.exceptval(check=False)
def key_of(cost: cython.double, exact: cython.bint) -> cython.ulonglong:
    """Return an integer that sorts like a cost of 0 or more. Unless `exact`, the last bits are rounded off."""
    bits: cython.ulonglong = 0
    memcpy(cython.address(bits), cython.address(cost), 8)
    return bits if exact else (bits + 512) >> 10


@cython.cfunc
@cython.nogil
@cython.inline
@cython.exceptval(check=False)
def precedes(first: cython.pointer[Entry], second: cython.pointer[Entry]) -> cython.bint:
    return (first.key < second.key) | ((first.key == second.key) & (first.tie < second.tie))


@cython.final
@cython.cclass
class BinaryHeap:
    """Yields the item of least key; among those the least rank, and then the highest-numbered.

    Items are numbered as they are made, so ties go to the newest, and a search dives instead of spreading.
    """

    entries: cython.pointer[Entry]
    size: cython.int
    capacity: cython.int

    def __dealloc__(self) -> None:
        free(self.entries)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def push(self, key: cython.ulonglong, rank: cython.uint, item: cython.uint) -> cython.int:
        if self.size == self.capacity:
            self.entries = cython.cast(
                cython.pointer[Entry], grown(self.entries, cython.address(self.capacity), cython.sizeof(Entry))
            )
        entry = cython.declare(Entry)
        entry.key = key
        entry.tie = cython.cast(cython.ulonglong, rank) << 32 | cython.cast(cython.uint, ~item)
        self.size += 1
        self.lift(self.size - 1, cython.address(entry))

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def lift(self, hole: cython.uint, entry: cython.pointer[Entry]) -> cython.void:
        entries = self.entries
        while hole and precedes(entry, entries + ((hole - 1) >> 1)):
            entries[hole] = entries[(hole - 1) >> 1]
            hole = (hole - 1) >> 1
        entries[hole] = entry[0]

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def pop(self) -> cython.int:
        entries = self.entries
        item = self.item_at(0)
        self.size -= 1
        size: cython.uint = self.size
        last = entries[size]
        # Sink the hole to the bottom without comparing against `last`: that leaves no branch to mispredict.
        hole: cython.uint = 0
        child: cython.uint = 1
        while child < size:
            child += precedes(entries + child + 1, entries + child)
            entries[hole] = entries[child]
            hole, child = child, 2 * child + 1
        if hole == size and hole:
            hole = (hole - 1) >> 1
        self.lift(hole, cython.address(last))
        return item

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def item_at(self, index: cython.int) -> cython.int:
        return cython.cast(cython.uint, ~self.entries[index].tie)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def renumber(self, numbers: cython.p_int) -> cython.void:
        """Replace each item by its entry in a table, which must keep their order."""
        for index in range(self.size):
            rank: cython.ulonglong = self.entries[index].tie >> 32
            self.entries[index].tie = rank << 32 | cython.cast(cython.uint, ~numbers[self.item_at(index)])


@cython.cfunc
@cython.nogil
@cython.inline
@cython.exceptval(check=False)
def swap_heaps(one: BinaryHeap, other: BinaryHeap) -> cython.void:
    one.entries, other.entries = other.entries, one.entries
    one.size, other.size = other.size, one.size
    one.capacity, other.capacity = other.capacity, one.capacity
