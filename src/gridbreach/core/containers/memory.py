"""Memory that may be claimed without the GIL, and is freed with its owner."""

import cython
from cython.cimports.libc.stdlib import calloc, free, realloc
from cython.cimports.libc.string import memcpy


@cython.cfunc
@cython.nogil
def resized(block: cython.p_void, count: cython.size_t, item_size: cython.size_t) -> cython.p_void:
    """Return `block` with room for `count` items. On failure the old block stays valid."""
    moved: cython.p_void = realloc(block, count * item_size + 1)
    if moved == cython.NULL:
        with cython.gil:
            raise MemoryError
    return moved


@cython.cfunc
@cython.nogil
def zeroed(count: cython.size_t, item_size: cython.size_t) -> cython.p_void:
    """Return zeros. Large blocks come as untouched pages, which cost nothing until they are written."""
    block: cython.p_void = calloc(count + 1, item_size)
    if block == cython.NULL:
        with cython.gil:
            raise MemoryError
    return block


@cython.cfunc
@cython.nogil
def doubled(capacity: cython.int) -> cython.int:
    """Return the next capacity of a growing array whose items are numbered with an int."""
    if capacity >= 1 << 30:
        with cython.gil:
            raise MemoryError
    return max(64, 2 * capacity)


@cython.cfunc
@cython.nogil
def grown(block: cython.p_void, capacity: cython.p_int, item_size: cython.size_t) -> cython.p_void:
    """Return a growing array with twice the room, and update its capacity."""
    moved: cython.p_void = resized(block, doubled(capacity[0]), item_size)
    capacity[0] = doubled(capacity[0])
    return moved


@cython.cfunc
@cython.nogil
def renewed(block: cython.p_void, count: cython.p_int, needed: cython.int, item_size: cython.size_t) -> cython.p_void:
    """Return zeros in place of a kernel's array of one item per cell, and update its count."""
    fresh: cython.p_void = zeroed(needed, item_size)
    free(block)
    count[0] = needed
    return fresh


@cython.final
@cython.cclass
class Arena:
    """Owns any number of fixed, zeroed arrays."""

    blocks: cython.pp_void
    count: cython.int

    def __dealloc__(self) -> None:
        for index in range(self.count):
            free(self.blocks[index])
        free(self.blocks)


@cython.cfunc
@cython.nogil
def take(arena: Arena, count: cython.size_t, item_size: cython.size_t) -> cython.p_void:
    arena.blocks = cython.cast(cython.pp_void, resized(arena.blocks, arena.count + 1, cython.sizeof(cython.p_void)))
    arena.blocks[arena.count] = zeroed(count, item_size)
    arena.count += 1
    return arena.blocks[arena.count - 1]


@cython.cfunc
@cython.nogil
def take_bytes(arena: Arena, count: cython.size_t) -> cython.p_uchar:
    return cython.cast(cython.p_uchar, take(arena, count, 1))


@cython.cfunc
@cython.nogil
def take_ints(arena: Arena, count: cython.size_t) -> cython.p_int:
    return cython.cast(cython.p_int, take(arena, count, 4))


@cython.cfunc
@cython.nogil
def take_words(arena: Arena, count: cython.size_t) -> cython.p_ulonglong:
    return cython.cast(cython.p_ulonglong, take(arena, count, 8))


@cython.cfunc
@cython.nogil
def take_doubles(arena: Arena, count: cython.size_t) -> cython.p_double:
    return cython.cast(cython.p_double, take(arena, count, 8))


@cython.final
@cython.cclass
class IntVector:
    """A growing list of ints."""

    items: cython.p_int
    size: cython.int
    capacity: cython.int

    def __dealloc__(self) -> None:
        free(self.items)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def reserve(self, count: cython.int) -> cython.int:
        while self.capacity < count:
            self.items = cython.cast(cython.p_int, grown(self.items, cython.address(self.capacity), 4))

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def push(self, item: cython.int) -> cython.int:
        if self.size == self.capacity:
            self.reserve(self.size + 1)
        self.items[self.size] = item
        self.size += 1

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def pop(self) -> cython.int:
        self.size -= 1
        return self.items[self.size]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def reverse(self) -> cython.int:
        for low in range(self.size // 2):
            high = self.size - 1 - low
            self.items[low], self.items[high] = self.items[high], self.items[low]

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def extend(self, items: cython.p_int, count: cython.int) -> cython.int:
        if count:
            self.reserve(self.size + count)
            memcpy(self.items + self.size, items, 4 * cython.cast(cython.size_t, count))
            self.size += count

    @cython.cfunc
    def listed(self) -> list[int]:
        return [self.items[index] for index in range(self.size)]


@cython.cfunc
def vector_of(numbers: object) -> IntVector:
    ints: IntVector = IntVector()
    for number in numbers:
        ints.push(number)
    return ints


@cython.cfunc
@cython.nogil
@cython.inline
@cython.exceptval(check=False)
def swap(one: IntVector, other: IntVector) -> cython.void:
    one.items, other.items = other.items, one.items
    one.size, other.size = other.size, one.size
    one.capacity, other.capacity = other.capacity, one.capacity
