"""Memory that may be claimed without the GIL, and is freed with its owner."""

from cython import cclass, cfunc, exceptval, final, freelist, gil, inline, nogil
from cython import NULL, address, cast, int as cint, p_double, p_int, p_uchar, p_ulonglong, p_void, pp_void, size_t
from cython import sizeof, void
from cython.cimports.libc.stdlib import calloc, free, realloc
from cython.cimports.libc.string import memcpy


@cfunc
@nogil
def resized(block: p_void, count: size_t, item_size: size_t) -> p_void:
    """Return `block` with room for `count` items. On failure the old block stays valid."""
    moved: p_void = realloc(block, count * item_size + 1)
    if moved == NULL:
        with gil:
            raise MemoryError
    return moved


@cfunc
@nogil
def zeroed(count: size_t, item_size: size_t) -> p_void:
    """Return zeros. Large blocks come as untouched pages, which cost nothing until they are written."""
    block: p_void = calloc(count + 1, item_size)
    if block == NULL:
        with gil:
            raise MemoryError
    return block


@cfunc
@nogil
def doubled(capacity: cint) -> cint:
    """Return the next capacity of a growing array whose items are numbered with an int."""
    if capacity >= 1 << 30:
        with gil:
            raise MemoryError
    return max(64, 2 * capacity)


@cfunc
@nogil
def grown(block: p_void, capacity: p_int, item_size: size_t) -> p_void:
    """Return a growing array with twice the room, and update its capacity."""
    moved: p_void = resized(block, doubled(capacity[0]), item_size)
    capacity[0] = doubled(capacity[0])
    return moved


@cfunc
@nogil
def renewed(block: p_void, count: p_int, needed: cint, item_size: size_t) -> p_void:
    """Return zeros in place of a kernel's array of one item per cell, and update its count."""
    fresh: p_void = zeroed(needed, item_size)
    free(block)
    count[0] = needed
    return fresh


@final
@freelist(8)
@cclass
class Arena:
    """Owns any number of arrays."""

    blocks: pp_void
    count: cint

    def __dealloc__(self) -> None:
        for index in range(self.count):
            free(self.blocks[index])
        free(self.blocks)


@cfunc
@nogil
def take(arena: Arena, count: size_t, item_size: size_t) -> p_void:
    arena.blocks = cast(pp_void, resized(arena.blocks, arena.count + 1, sizeof(p_void)))
    arena.blocks[arena.count] = zeroed(count, item_size)
    arena.count += 1
    return arena.blocks[arena.count - 1]


@cfunc
@nogil
def take_unset(arena: Arena, count: size_t, item_size: size_t) -> p_void:
    """The same without the zeros, for a large array of which little may be used."""
    block = resized(take(arena, 0, 1), count, item_size)
    arena.blocks[arena.count - 1] = block
    return block


@cfunc
@nogil
def take_bytes(arena: Arena, count: size_t) -> p_uchar:
    return cast(p_uchar, take(arena, count, 1))


@cfunc
@nogil
def take_ints(arena: Arena, count: size_t) -> p_int:
    return cast(p_int, take(arena, count, 4))


@cfunc
@nogil
def take_words(arena: Arena, count: size_t) -> p_ulonglong:
    return cast(p_ulonglong, take(arena, count, 8))


@cfunc
@nogil
def take_doubles(arena: Arena, count: size_t) -> p_double:
    return cast(p_double, take(arena, count, 8))


@final
@cclass
class IntVector:
    """A growing list of ints."""

    items: p_int
    size: cint
    capacity: cint

    def __dealloc__(self) -> None:
        free(self.items)

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def reserve(self, count: cint) -> cint:
        while self.capacity < count:
            self.items = cast(p_int, grown(self.items, address(self.capacity), 4))

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def push(self, item: cint) -> cint:
        if self.size == self.capacity:
            self.reserve(self.size + 1)
        self.items[self.size] = item
        self.size += 1

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def pop(self) -> cint:
        self.size -= 1
        return self.items[self.size]

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def last_not_above(self, item: cint) -> cint:
        """Return the index of the last item that is no greater, in a sorted list. Where there is none, that is 0."""
        index: cint = 0
        count: cint = self.size
        while count > 1:
            index += count >> 1 if self.items[index + (count >> 1)] <= item else 0
            count -= count >> 1
        return index

    @cfunc
    @nogil
    @exceptval(check=False)
    def reverse(self) -> cint:
        for low in range(self.size // 2):
            high = self.size - 1 - low
            self.items[low], self.items[high] = self.items[high], self.items[low]

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def extend(self, items: p_int, count: cint) -> cint:
        if count:
            self.reserve(self.size + count)
            memcpy(self.items + self.size, items, 4 * cast(size_t, count))
            self.size += count

    @cfunc
    def listed(self) -> list[int]:
        return [self.items[index] for index in range(self.size)]


@cfunc
def vector_of(numbers: object) -> IntVector:
    ints: IntVector = IntVector()
    for number in numbers:
        ints.push(number)
    return ints


@cfunc
@nogil
@inline
@exceptval(check=False)
def swap(one: IntVector, other: IntVector) -> void:
    one.items, other.items = other.items, one.items
    one.size, other.size = other.size, one.size
    one.capacity, other.capacity = other.capacity, one.capacity
