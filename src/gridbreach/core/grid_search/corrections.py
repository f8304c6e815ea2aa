"""The costs of a field that edits have changed since its search. They lie over whatever that search left."""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import NULL, bint, cast, double, int as cint, p_int, pointer, sizeof, struct

if not compiled:
    from ..containers.memory import Arena, take_ints, take_unset

Correction = struct(cost=double, node=cint, breaks=cint)


@final
@cclass
class Corrections:
    """The arrays never move, since other threads may be reading the field."""

    arena: Arena
    # Per node, one more than the index of its entry, or 0.
    places: p_int
    entries: pointer[Correction]
    count: cint
    capacity: cint

    def __init__(self, nodes: cint, capacity: cint) -> None:
        self.arena, self.capacity = Arena(), capacity
        self.places = take_ints(self.arena, nodes)
        self.entries = cast(pointer[Correction], take_unset(self.arena, capacity, sizeof(Correction)))

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def at(self, node: cint) -> pointer[Correction]:
        return self.entries + self.places[node] - 1 if self.places[node] else NULL

    @cfunc
    @inline
    @exceptval(check=False)
    def put(self, correction: Correction) -> bint:
        """Tell whether there was room."""
        place: cint = self.places[correction.node] or self.count + 1
        if place > self.capacity:
            return False
        self.entries[place - 1] = correction
        self.places[correction.node], self.count = place, max(self.count, place)
        return True
