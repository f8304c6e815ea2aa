"""Bitmaps of the floor, laid out so that a jump in any straight heading scans 64 cells at a time."""

import cython

if not cython.compiled:
    from .codes import is_floor
    from .memory import Arena, take_words

# Multiplying this de Bruijn number by a single bit leaves a pattern in the top six bits that names the bit.
DE_BRUIJN = cython.declare(cython.ulonglong, 0x03F79D71B4CB0A89)
BIT_NAMED = cython.declare(cython.uchar[64])
for _bit in range(64):
    BIT_NAMED[(DE_BRUIJN << cython.cast(cython.int, _bit)) >> 58] = _bit


@cython.cfunc
@cython.nogil
@cython.inline
def lowest_bit(word: cython.ulonglong) -> cython.int:
    return BIT_NAMED[((word & (~word + 1)) * DE_BRUIJN) >> 58]


@cython.cfunc
@cython.nogil
@cython.inline
def bits_from(lane: cython.p_ulonglong, bit: cython.uint) -> cython.ulonglong:
    """Return the 64 bits that start at `bit`."""
    shift: cython.uint = bit & 63
    return (lane[bit >> 6] >> shift) | (lane[(bit >> 6) + 1] << 1 << (63 - shift))


@cython.final
@cython.cclass
class Lanes:
    """One bitmap per straight heading, in which moving ahead is always moving to the next higher bit.

    Coordinates here count the board's border.
    """

    arena: Arena
    columns: cython.int
    rows: cython.int
    bits: cython.p_ulonglong[4]

    @cython.cfunc
    def fill(self, codes: cython.p_uchar, columns: cython.int, rows: cython.int) -> cython.int:
        self.arena = Arena()
        self.columns, self.rows = columns, rows
        for heading in range(4):
            self.bits[heading] = take_words(self.arena, columns * rows // 64 + 4)
        for y in range(rows):
            for x in range(columns):
                if is_floor(codes[y * columns + x]):
                    self.flip(x, y)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def bit_of(self, x: cython.int, y: cython.int, heading: cython.int) -> cython.int:
        bit = x * self.rows + y if heading & 1 else y * self.columns + x
        return self.columns * self.rows - 1 - bit if heading & 2 else bit

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def flip(self, x: cython.int, y: cython.int) -> cython.int:
        for heading in range(4):
            bit = self.bit_of(x, y, heading)
            self.bits[heading][bit >> 6] ^= cython.cast(cython.ulonglong, 1) << (bit & 63)
