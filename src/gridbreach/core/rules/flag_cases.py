"""The cases of a question to the rulebook, by the values of the flags that it reads."""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import bint, int as cint, p_int, p_uchar, void

if not compiled:
    from ..containers.memory import Arena, take_bytes, take_ints


@final
@cclass
class FlagCases:
    """Walks the decision tree of a question, one leaf for each time that it is asked.

    The caller sets the flags in `read` to their `values`, leaves the other watched flags at 0, and asks. The rulebook
    adds each further flag that it reads to `read`. It would answer the same in any world that agrees on those. So a
    gate that needs n flags has n + 1 cases, and not 2**n.
    """

    arena: Arena
    # Per name: whether it is watched and not in `read`, and whether it is taken to be flipped.
    is_unread: p_uchar
    values: p_uchar
    read: p_int
    count: cint

    def __init__(self, names: cint) -> None:
        self.arena = Arena()
        self.is_unread, self.values = take_bytes(self.arena, names), take_bytes(self.arena, names)
        self.read = take_ints(self.arena, names)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def note_read(self, name: cint) -> void:
        if self.is_unread[name]:
            self.is_unread[name], self.read[self.count] = False, name
            self.count += 1

    @cfunc
    @nogil
    @exceptval(check=False)
    def forget(self, kept: cint) -> void:
        """Keep only so many of the flags read. With 0, a new question begins."""
        for index in range(kept, self.count):
            self.is_unread[self.read[index]], self.values[self.read[index]] = True, False
        self.count = kept

    @cfunc
    @nogil
    @exceptval(check=False)
    def advance(self) -> bint:
        """Go on to the next case, and tell whether there is one."""
        kept = self.count
        while kept and self.values[self.read[kept - 1]]:
            kept -= 1
        self.forget(kept)
        if kept:
            self.values[self.read[kept - 1]] = True
        return kept > 0
