"""Sorts pairs of ints by their first, in linear time."""

from cython import cfunc, compiled, nogil
from cython import cast, int as cint, pointer, size_t
from cython.cimports.libc.string import memset

if not compiled:
    from ..interrupts import InterruptCheck, count_work
    from .memory import IntVector, swap


@cfunc
@nogil
def sort_pairs(pairs: IntVector, largest: cint, spare: IntVector, interrupts: pointer[InterruptCheck]) -> cint:
    """Sort pairs of (key, item), whose keys run from 0 to `largest`, and keep the order of equals."""
    size: cint = pairs.size
    # With about as many digits as pairs, one pass is enough unless the keys lie far apart.
    bits: cint = 4
    while 1 << bits <= min(largest, max(size, 255)):
        bits += 1
    digits: cint = 1 << bits
    shift: cint = 0
    while shift < 31 and largest >> shift:
        spare.reserve(size + digits + 1)
        source, target, starts = pairs.items, spare.items, spare.items + size
        memset(starts, 0, 4 * cast(size_t, digits + 1))
        for index in range(0, size, 2):
            starts[1 + (source[index] >> shift & digits - 1)] += 2
        for digit in range(digits):
            starts[digit + 1] += starts[digit]
        for index in range(0, size, 2):
            if index % 4096 == 0:
                count_work(interrupts, 4096)
            start = starts + (source[index] >> shift & digits - 1)
            target[start[0]], target[start[0] + 1] = source[index], source[index + 1]
            start[0] += 2
        spare.size = size
        swap(pairs, spare)
        shift += bits
