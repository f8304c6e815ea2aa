"""The positions in a list that its owner edits between one step and the next."""

from numbers import Integral
from typing import Any

from cython import cclass, cfunc, final
from cython import Py_ssize_t, bint, const_int, declare, int as cint, p_void, sizeof
from cython.cimports.cpython.sequence import PySequence_Fast_ITEMS
from cython.cimports.libc.string import memcmp

# So many entries are compared at once.
COMPARED_ENTRIES = declare(const_int, 256)


@final
@cclass
class Occupancy:
    """Only the entries that are other objects than last time are read again. Finding them is one `memcmp`.

    That relies on entries that cannot change, so it serves only tuples of integers.
    """

    # The list as it was last seen, and how many entries each position in it has.
    entries: list[Any]
    counts = declare(dict, visibility="readonly")

    def __cinit__(self) -> None:
        self.entries, self.counts = [], {}

    def catch_up(self, entries: list[Any]) -> bool:
        """Make `counts` that of a list, or return False."""
        while len(self.entries) > len(entries):
            self.forget(self.entries.pop())
        index: Py_ssize_t = 0
        # Reading an entry may let another thread edit the list, so its length and its items are read anew each time.
        while index < len(entries):
            count: Py_ssize_t = min(len(self.entries) - index, len(entries) - index, COMPARED_ENTRIES)
            now, before = PySequence_Fast_ITEMS(entries) + index, PySequence_Fast_ITEMS(self.entries) + index
            if count > 0 and not memcmp(now, before, count * sizeof(p_void)):
                index += count
                continue
            same: Py_ssize_t = 0
            while same < count and now[same] == before[same]:
                same += 1
            index += same
            entry = entries[index]
            if not (isinstance(entry, tuple) and len(entry) == 2 and is_integer(entry[0]) and is_integer(entry[1])):
                return False
            if index < len(self.entries):
                self.forget(self.entries[index])
                self.entries[index] = entry
            else:
                self.entries.append(entry)
            self.counts[entry] = self.counts.get(entry, 0) + 1
            index += 1
        return True

    @cfunc
    def forget(self, position: Any) -> cint:
        left = self.counts.pop(position) - 1
        if left:
            self.counts[position] = left


@cfunc
def is_integer(number: object) -> bint:
    return type(number) is int or isinstance(number, Integral)
