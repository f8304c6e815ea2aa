"""Bitmaps of where a straight run must stop, laid out so that it is scanned 64 cells at a time."""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, bint, cast, const_ulonglong, declare, int as cint, p_uchar, p_ulonglong, uchar, uint
from cython import ulonglong, void

if not compiled:
    from ..containers.memory import Arena, take_bytes, take_words
    from ..interrupts import InterruptCheck, count_work
    from .cell_codes import DOOR, is_ground, is_ledge
    from .geometry import DX, DY

# Multiplying this de Bruijn number by a single bit leaves a pattern in the top six bits that names the bit.
DE_BRUIJN = declare(const_ulonglong, 0x03F79D71B4CB0A89)
BIT_NAMED = declare(uchar[64])
for _bit in range(64):
    BIT_NAMED[(DE_BRUIJN << cast(cint, _bit)) >> 58] = _bit


@cfunc
@nogil
@inline
@exceptval(check=False)
def lowest_bit(word: ulonglong) -> cint:
    return BIT_NAMED[((word & (~word + 1)) * cast(ulonglong, 0x03F79D71B4CB0A89)) >> 58]


@final
@cclass
class JumpBitmaps:
    """One bitmap per straight heading, in which moving ahead is always moving to the next higher bit.

    A run stops on what is not floor, and where an obstacle beside it ends: just past the end, or for a mover
    that `cuts` corners just before it. Words alternate between those stops and the floor itself.
    Coordinates here count the board's border. Ledges count as floor, and so do doors if the mover `opens` any.
    """

    arena: Arena
    columns: cint
    rows: cint
    cuts: cint
    opens: bint
    # The board's bitmaps for another kind of mover, or None.
    other: JumpBitmaps  # noqa: F821
    words: p_ulonglong[4]
    # Per heading, the bit of the corner cell, and how far a step right and a step down move it.
    first_bit: cint[4]
    bits_across: cint[4]
    bits_down: cint[4]
    # Per cell, a bit for each heading in which its neighbour is floor.
    neighbours: p_uchar

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_open(self, code: cint) -> bint:
        return is_ground(code) or is_ledge(code) or (code == DOOR and self.opens)

    @cfunc
    def fill(self, codes: p_uchar, columns: cint, rows: cint) -> cint:
        self.arena, self.columns, self.rows = Arena(), columns, rows
        count: cint = columns * rows // 64 + 1
        for heading in range(4):
            self.words[heading] = take_words(self.arena, 2 * count + 8) + 4
            sign: cint = -1 if heading & 2 else 1
            self.first_bit[heading] = columns * rows - 1 if heading & 2 else 0
            self.bits_across[heading] = sign * (rows if heading & 1 else 1)
            self.bits_down[heading] = sign * (1 if heading & 1 else columns)
        self.neighbours = take_bytes(self.arena, columns * rows)
        scratch: Arena = Arena()
        floors = take_bytes(scratch, columns * rows)
        interrupts: InterruptCheck = InterruptCheck(0, 0, 0)
        for y in range(1, rows - 1):
            count_work(address(interrupts), columns)
            for x in range(1, columns - 1):
                floor: ulonglong = self.is_open(codes[y * columns + x])
                floors[y * columns + x] = floor
                for heading in range(4):
                    bit = self.bit_of(x, y, heading)
                    self.words[heading][2 * (bit >> 6) + 1] |= floor << (bit & 63)
        for y in range(1, rows - 1):
            count_work(address(interrupts), columns // 4)
            row = self.neighbours + y * columns
            for heading in range(8):
                beside = floors + (y + DY[heading]) * columns + DX[heading]
                for x in range(1, columns - 1):
                    row[x] |= beside[x] << heading
        for heading in range(4):
            for word in range(count):
                self.mark_stops(heading, word)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def bit_of(self, x: cint, y: cint, heading: cint) -> cint:
        return self.first_bit[heading] + x * self.bits_across[heading] + y * self.bits_down[heading]

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def floor_from(self, heading: cint, bit: cint) -> ulonglong:
        """Return the floor's 64 bits from this one on. Beyond the board there is none."""
        if not -64 <= bit < self.columns * self.rows:
            return 0
        word = self.words[heading] + 2 * (bit >> 6) + 1
        return (word[0] >> (bit & 63)) | (word[2] << 1 << (63 - (bit & 63)))

    @cfunc
    @nogil
    @exceptval(check=False)
    def mark_stops(self, heading: cint, word: cint) -> void:
        stops: ulonglong = ~self.floor_from(heading, 64 * word)
        for side in range(-1, 2, 2):
            beside: cint = 64 * word + side * (self.rows if heading & 1 else self.columns) + self.cuts
            stops |= self.floor_from(heading, beside) & ~self.floor_from(heading, beside - 1)
        self.words[heading][2 * word] = stops

    @cfunc
    @nogil
    @exceptval(check=False)
    def follow_edit(self, x: cint, y: cint, old: cint, code: cint) -> void:
        """Bring these bitmaps and the others up to date with a cell's new code, in constant time."""
        if self.other is not None:
            self.other.follow_edit(x, y, old, code)
        if self.is_open(old) == self.is_open(code):
            return
        for heading in range(8):
            self.neighbours[(y - DY[heading]) * self.columns + x - DX[heading]] ^= 1 << heading
        for heading in range(4):
            bit = self.bit_of(x, y, heading)
            self.words[heading][2 * (bit >> 6) + 1] ^= cast(ulonglong, 1) << (bit & 63)
            for side in range(-1, 2):
                beside: cint = bit + side * (self.rows if heading & 1 else self.columns)
                self.mark_stops(heading, (beside - 1) >> 6)
                self.mark_stops(heading, (beside + 1) >> 6)


@cfunc
@nogil
@inline
@exceptval(check=False)
def run_length(words: p_ulonglong, bit: uint) -> cint:
    """Return how far ahead the next stop lies: negative if it is not floor, and so a dead end."""
    ahead: uint = bit + 1
    word = words + 2 * (ahead >> 6)
    stops: ulonglong = word[0] >> (ahead & 63) << (ahead & 63)
    while not stops:
        word += 2
        stops = word[0]
    length: cint = 32 * (word - words) + lowest_bit(stops) - bit
    return length if word[1] & stops & (~stops + 1) else -length
