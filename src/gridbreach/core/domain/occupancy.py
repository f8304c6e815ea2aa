"""The positions in a list that its owner edits between one step and the next."""

from collections.abc import Callable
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

    # The list as it was last seen, and the position of each entry.
    entries: list[Any]
    positions: list[Any]
    # How many entries each position has, if any.
    counts = declare(dict, visibility="readonly")

    def __cinit__(self) -> None:
        self.entries, self.positions, self.counts = [], [], {}

    def catch_up(self, entries: list[Any], as_position: Callable[[Any], Any]) -> bool:
        """Make `counts` that of a list, or return False. `as_position` gets any entry that is not plainly right."""
        while len(self.entries) > len(entries):
            self.entries.pop()
            self.forget(self.positions.pop())
        index: Py_ssize_t = 0
        # `as_position` may let another thread edit the list, so its length and its items are read anew each time.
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
            if not self.take(index, entries[index], as_position):
                return False
            index += 1
        return True

    @cfunc
    def take(self, index: Py_ssize_t, entry: Any, as_position: Any) -> bint:
        if not isinstance(entry, tuple):
            return False
        is_plain: bint = len(entry) == 2 and type(entry[0]) is int and type(entry[1]) is int
        position = entry if is_plain else as_position(entry)
        if not is_plain:
            for number in entry:
                if type(number).__hash__ is None:
                    # An array of no dimensions passes for an integer, and can be edited.
                    return False
        if index < len(self.entries):
            self.forget(self.positions[index])
            self.entries[index], self.positions[index] = entry, position
        else:
            self.entries.append(entry)
            self.positions.append(position)
        self.counts[position] = self.counts.get(position, 0) + 1
        return True

    @cfunc
    def forget(self, position: Any) -> cint:
        left = self.counts.pop(position) - 1
        if left:
            self.counts[position] = left
