"""A priority queue that sorts only roughly, and so compares nothing."""

import cython
from cython.cimports.libc.string import memset

if not cython.compiled:
    from .memory import Ints


@cython.final
@cython.cclass
class Shelves:
    """Each shelf is a stack of items whose estimated totals lie in one narrow band.

    An item may come off before a cheaper one on the same shelf, so a search must be ready to correct a cell and
    expand it again. Costs are still exact once every shelf up to the answer's is empty.
    """

    # Pairs of (item, where the pair below it is), in the order in which they were put. The first pair is unused.
    entries: Ints
    tops: Ints
    shelf: cython.int
    floor: cython.double
    per_cost: cython.double

    def __cinit__(self) -> None:
        self.entries, self.tops = Ints(), Ints()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def begin(self, least_total: cython.double, band: cython.double) -> cython.int:
        self.entries.reserve(2)
        self.entries.size, self.tops.size, self.shelf = 2, 0, 0
        self.floor, self.per_cost = least_total, 1 / band

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def put(self, item: cython.int, total: cython.double) -> cython.int:
        shelf: cython.int = max(cython.cast(cython.int, (total - self.floor) * self.per_cost), self.shelf)
        entry = self.entries.size
        if shelf >= self.tops.size or entry == self.entries.capacity:
            self.make_room(shelf)
        self.entries.items[entry], self.entries.items[entry + 1] = item, self.tops.items[shelf]
        self.tops.items[shelf], self.entries.size = entry, entry + 2

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def make_room(self, shelf: cython.int) -> cython.int:
        self.entries.reserve(self.entries.size + 2)
        if shelf >= self.tops.size:
            self.tops.reserve(shelf + 64)
            memset(self.tops.items + self.tops.size, 0, 4 * cython.cast(cython.longlong, shelf + 64 - self.tops.size))
            self.tops.size = shelf + 64

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def take(self, ceiling: cython.double) -> cython.int:
        """Return an item from the lowest shelf, or 0 if that lies wholly above the ceiling."""
        tops = self.tops.items
        while self.shelf < self.tops.size:
            entry = tops[self.shelf]
            if entry:
                tops[self.shelf] = self.entries.items[entry + 1]
                return self.entries.items[entry]
            self.shelf += 1
            if self.shelf > (ceiling - self.floor) * self.per_cost:
                break
        return 0
