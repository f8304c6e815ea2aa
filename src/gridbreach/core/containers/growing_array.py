"""The one growing array, for items of any C type. Its owner keeps a plain typed pointer, and an arena frees it.

nodes: pointer[Node]
extend_to(self.arena, address(self.nodes), count, sizeof(Node))
"""

from cython import cfunc, compiled, exceptval, inline, nogil
from cython import NULL, cast, int as cint, p_uchar, p_void, pointer, pp_void, size_t, sizeof, struct
from cython.cimports.libc.string import memset

if not compiled:
    from .memory import Arena, doubled, resized, take

# This lies just before the items. `block` is the array's place among its arena's. The spare keeps the items aligned.
ArrayHeader = struct(length=cint, capacity=cint, block=cint, spare=cint)


@cfunc
@nogil
@inline
@exceptval(check=False)
def length_of(items: p_void) -> cint:
    """Return the largest count to which an array has been extended. NULL is the empty array."""
    return (cast(pointer[ArrayHeader], items) - 1).length if items != NULL else 0


@cfunc
@nogil
@inline
def extend_to(arena: Arena, array: p_void, count: cint, item_size: size_t) -> cint:
    """Add items of all zeros until an array has so many. `array` is the address of its pointer, which may change."""
    items = cast(pp_void, array)[0]
    length = length_of(items)
    if count > length:
        if items == NULL or count > (cast(pointer[ArrayHeader], items) - 1).capacity:
            cast(pp_void, array)[0] = items = with_room(arena, items, count, item_size)
        memset(cast(p_uchar, items) + length * item_size, 0, (count - length) * item_size)
        (cast(pointer[ArrayHeader], items) - 1).length = count


@cfunc
@nogil
def with_room(arena: Arena, items: p_void, count: cint, item_size: size_t) -> p_void:
    if items == NULL:
        header = cast(pointer[ArrayHeader], take(arena, 1, sizeof(ArrayHeader)))
        header.block = arena.count - 1
    else:
        header = cast(pointer[ArrayHeader], items) - 1
    capacity = header.capacity
    while capacity < count:
        capacity = doubled(capacity)
    header = cast(pointer[ArrayHeader], resized(header, 1, sizeof(ArrayHeader) + capacity * item_size))
    arena.blocks[header.block], header.capacity = header, capacity
    return header + 1
