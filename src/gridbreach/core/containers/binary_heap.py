"""The priority queue of every best-first search."""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, bint, cast, declare, double, int as cint, p_int, pointer, sizeof, struct, uint, ulonglong
from cython import void
from cython.cimports.libc.stdlib import free
from cython.cimports.libc.string import memcpy

if not compiled:
    from .memory import grown

Entry = struct(key=ulonglong, tie=ulonglong)


@cfunc
@nogil
@inline
@exceptval(check=False)
def key_of(cost: double, exact: bint) -> ulonglong:
    """Return an integer that sorts like a cost of 0 or more. Unless `exact`, the last bits are rounded off."""
    bits: ulonglong = 0
    memcpy(address(bits), address(cost), 8)
    return bits if exact else (bits + 512) >> 10


@cfunc
@nogil
@inline
@exceptval(check=False)
def cost_of_key(key: ulonglong) -> double:
    """Return the cost of an exact key."""
    cost: double = 0
    memcpy(address(cost), address(key), 8)
    return cost


@cfunc
@nogil
@inline
@exceptval(check=False)
def precedes(first: pointer[Entry], second: pointer[Entry]) -> bint:
    return (first.key < second.key) | ((first.key == second.key) & (first.tie < second.tie))


@cfunc
@nogil
@inline
@exceptval(check=False)
def last_of_rank(entry: Entry) -> Entry:
    """Return an entry that precedes none with the same key and rank."""
    return Entry(entry.key, entry.tie | cast(uint, -1))


@final
@cclass
class BinaryHeap:
    """Yields the item of least key; among those the least rank, and then the highest-numbered.

    Items are numbered as they are made, so ties go to the newest, and a search dives instead of spreading.
    """

    entries: pointer[Entry]
    size: cint
    capacity: cint

    def __dealloc__(self) -> None:
        free(self.entries)

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def push(self, key: ulonglong, rank: uint, item: uint) -> cint:
        if self.size == self.capacity:
            self.entries = cast(pointer[Entry], grown(self.entries, address(self.capacity), sizeof(Entry)))
        entry = declare(Entry)
        entry.key = key
        entry.tie = cast(ulonglong, rank) << 32 | cast(uint, ~item)
        self.size += 1
        self.lift(self.size - 1, address(entry))

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def lift(self, hole: uint, entry: pointer[Entry]) -> void:
        entries = self.entries
        while hole and precedes(entry, entries + ((hole - 1) >> 1)):
            entries[hole] = entries[(hole - 1) >> 1]
            hole = (hole - 1) >> 1
        entries[hole] = entry[0]

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def pop(self) -> cint:
        entries = self.entries
        item = self.item_at(0)
        self.size -= 1
        size: uint = self.size
        last = entries[size]
        # Sink the hole to the bottom without comparing against `last`: that leaves no branch to mispredict.
        hole: uint = 0
        child: uint = 1
        while child < size:
            child += precedes(entries + child + 1, entries + child)
            entries[hole] = entries[child]
            hole, child = child, 2 * child + 1
        if hole == size and hole:
            hole = (hole - 1) >> 1
        self.lift(hole, address(last))
        return item

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def item_at(self, index: cint) -> cint:
        return cast(uint, ~self.entries[index].tie)

    @cfunc
    @nogil
    @exceptval(check=False)
    def renumber(self, numbers: p_int) -> void:
        """Replace each item by its entry in a table, which must keep their order."""
        for index in range(self.size):
            rank: ulonglong = self.entries[index].tie >> 32
            self.entries[index].tie = rank << 32 | cast(uint, ~numbers[self.item_at(index)])


@cfunc
@nogil
@inline
@exceptval(check=False)
def swap_heaps(one: BinaryHeap, other: BinaryHeap) -> void:
    one.entries, other.entries = other.entries, one.entries
    one.size, other.size = other.size, one.size
    one.capacity, other.capacity = other.capacity, one.capacity
