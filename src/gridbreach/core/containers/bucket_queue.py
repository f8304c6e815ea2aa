"""A bucket queue: a priority queue that sorts only roughly, and so compares nothing."""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import cast, double, int as cint, longlong
from cython.cimports.libc.string import memset

if not compiled:
    from .memory import IntVector


@final
@cclass
class BucketQueue:
    """Each bucket is a stack of items whose estimated totals lie in one narrow band.

    An item may come off before a cheaper one in the same bucket, so a search must be ready to correct a cell and
    expand it again. Costs are still exact once every bucket up to the answer's is empty.
    """

    # Pairs of (item, where the pair below it is), in the order in which they were put. The first pair is unused.
    entries: IntVector
    tops: IntVector
    bucket: cint
    per_cost: double

    def __cinit__(self) -> None:
        self.entries, self.tops = IntVector(), IntVector()

    @cfunc
    @nogil
    @exceptval(-1)
    def begin(self, bucket_width: double) -> cint:
        self.entries.reserve(2)
        self.entries.size, self.tops.size, self.bucket = 2, 0, 0
        self.per_cost = 1 / bucket_width

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def put(self, item: cint, total: double) -> cint:
        self.push(item, max(cast(cint, total * self.per_cost), self.bucket))

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def put_first(self, item: cint) -> cint:
        """Put an item where it comes off next, whatever its total."""
        self.push(item, self.bucket)

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def push(self, item: cint, bucket: cint) -> cint:
        entry = self.entries.size
        if bucket >= self.tops.size or entry == self.entries.capacity:
            self.make_room(bucket)
        self.entries.items[entry], self.entries.items[entry + 1] = item, self.tops.items[bucket]
        self.tops.items[bucket], self.entries.size = entry, entry + 2

    @cfunc
    @nogil
    @exceptval(-1)
    def make_room(self, bucket: cint) -> cint:
        self.entries.reserve(self.entries.size + 2)
        if bucket >= self.tops.size:
            self.tops.reserve(bucket + 64)
            memset(self.tops.items + self.tops.size, 0, 4 * cast(longlong, bucket + 64 - self.tops.size))
            self.tops.size = bucket + 64

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def take(self, ceiling: double) -> cint:
        """Return an item from the lowest bucket, or 0 if that lies wholly above the ceiling."""
        tops = self.tops.items
        while self.bucket < self.tops.size:
            entry = tops[self.bucket]
            if entry:
                tops[self.bucket] = self.entries.items[entry + 1]
                return self.entries.items[entry]
            self.bucket += 1
            if self.bucket > ceiling * self.per_cost:
                break
        return 0
