"""Shock waves, flooded on bitboards: each block of 8 × 8 cells is one word, and spreads a wave by shifting it.

A wave floods all the floor that it can reach, and breaks the walls that it touches. The next starts beside those. Only
the set of cells matters and not their order, so a whole block can be flooded at once.

Bit 8 * x + y of a word is the cell in column x and row y of its block. So a row of a block is the same bit of each
byte, and eight cells of the board go in or out in one step.
"""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import NULL, Py_ssize_t, address, cast, const_ulonglong, declare, int as cint, p_uchar, p_ulonglong, pointer
from cython import size_t, sizeof, struct, uchar, ulonglong, void
from cython.cimports.libc.string import memset

if not compiled:
    from ..containers.memory import Arena, IntVector, take, take_bytes
    from ..domain.board import Board
    from ..domain.cell_codes import DOOR, HARD_WALL, SOLID, WALL
    from ..interrupts import InterruptCheck, count_work

TOP_ROW = declare(const_ulonglong, 0x0101010101010101)

# The cells that no wave has reached but one could, and the walls. Then the cells that this wave has come up to and
# must still enter, and those that it has entered.
WaveBlock = struct(unreached=ulonglong, walls=ulonglong, touched=ulonglong, entered=ulonglong)


@final
@cclass
class WaveTable:
    """The wave that first reaches each cell of a board that nobody else edits."""

    board: Board
    arena: Arena
    # The blocks lie in rows, inside a border of empty ones.
    blocks: pointer[WaveBlock]
    columns: cint
    rows: cint
    # Each byte of the waves' numbers, lowest first, in an array of its own once some wave needs it.
    digits: p_uchar[4]
    # The blocks that have touched cells, and those that have entered ones.
    waiting: IntVector
    changed: IntVector
    interrupts: InterruptCheck

    def __init__(self, board: Board, origin: cint) -> None:
        self.board, self.arena, self.waiting, self.changed = board, Arena(), IntVector(), IntVector()
        self.columns, self.rows = (board.width + 7) // 8 + 2, (board.height + 7) // 8 + 2
        x, y = board.x_of(origin), board.y_of(origin)
        first: cint = (y // 8 + 1) * self.columns + x // 8 + 1
        bit: ulonglong = cast(ulonglong, 1) << (8 * (x & 7) + (y & 7))
        wave: cint = 1
        with nogil:
            self.read_board()
            self.blocks[first].unreached |= bit
            self.blocks[first].touched = bit
            self.waiting.push(first)
            while self.waiting.size:
                self.spread()
                self.record(wave)
                self.break_walls()
                wave += 1

    @cfunc
    @nogil
    @exceptval(-1)
    def read_board(self) -> cint:
        width, count = self.board.width, self.columns * self.rows
        self.blocks = cast(pointer[WaveBlock], take(self.arena, count, sizeof(WaveBlock)))
        # No block is twice on either list, and a push writes one past the end.
        self.waiting.reserve(count + 1)
        self.changed.reserve(count + 1)
        passable, walls = take_bytes(self.arena, width + 8), take_bytes(self.arena, width + 8)
        for row in range(self.rows - 2):
            count_work(address(self.interrupts), width)
            memset(passable, 0, width)
            memset(walls, 0, width)
            for y in range(8 * row, min(8 * row + 8, self.board.height)):
                codes = self.board.codes + self.board.cell_at(0, y)
                mark_row(codes, width, 1 << (y & 7), passable, walls)
            for column in range(self.columns - 2):
                block = self.blocks + (row + 1) * self.columns + column + 1
                block.unreached, block.walls = word_at(passable + 8 * column), word_at(walls + 8 * column)

    @cfunc
    @nogil
    @exceptval(-1)
    def spread(self) -> cint:
        """Let the wave enter all that it touches, and run on over floor."""
        while self.waiting.size:
            count_work(address(self.interrupts), 8)
            index = self.waiting.pop()
            block = self.blocks + index
            floor: ulonglong = block.unreached & ~block.walls
            flooded: ulonglong = 0
            wider: ulonglong = block.touched & floor
            while wider != flooded:
                flooded = dilated(wider) & floor
                wider = dilated(flooded) & floor
            entered: ulonglong = (block.touched | dilated(flooded)) & block.unreached
            self.changed.items[self.changed.size] = index
            self.changed.size += not block.entered
            block.unreached, block.entered, block.touched = block.unreached ^ entered, block.entered | entered, 0
            self.touch_neighbours(index, flooded)

    @cfunc
    @nogil
    @exceptval(check=False)
    def break_walls(self) -> void:
        """Start the next wave beside the walls that this one has entered."""
        for place in range(self.changed.size):
            index = self.changed.items[place]
            broken: ulonglong = self.blocks[index].entered & self.blocks[index].walls
            self.blocks[index].entered = 0
            self.touch(index, dilated(broken))
            self.touch_neighbours(index, broken)
        self.changed.size = 0

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def touch_neighbours(self, index: cint, cells: ulonglong) -> void:
        self.touch(index - 1, cells << 56)
        self.touch(index + 1, cells >> 56)
        self.touch(index - self.columns, (cells & TOP_ROW) << 7)
        self.touch(index + self.columns, cells >> 7 & TOP_ROW)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def touch(self, index: cint, cells: ulonglong) -> void:
        block = self.blocks + index
        cells &= block.unreached
        self.waiting.items[self.waiting.size] = index
        self.waiting.size += (cells != 0) & (block.touched == 0)
        block.touched |= cells

    @cfunc
    @nogil
    @exceptval(-1)
    def record(self, wave: cint) -> cint:
        """Write a wave's number into the cells that it has entered."""
        count_work(address(self.interrupts), 4 * self.changed.size)
        for place in range(4):
            digit: ulonglong = wave >> 8 * place & 255
            if not digit:
                continue
            if self.digits[place] == NULL:
                self.digits[place] = take_bytes(self.arena, 64 * cast(size_t, self.columns * self.rows))
            digits = cast(p_ulonglong, self.digits[place])
            for entry in range(self.changed.size):
                index: Py_ssize_t = self.changed.items[entry]
                entered = self.blocks[index].entered
                for y in range(8):
                    digits[8 * index + y] |= (entered >> y & TOP_ROW) * digit

    def wave_at(self, cell: cint) -> int:
        x, y = self.board.x_of(cell), self.board.y_of(cell)
        wave: cint = 0
        for place in range(4):
            if self.digits[place] != NULL:
                wave |= (self.row_of(place, y)[x // 8 * 8] >> 8 * (x & 7) & 255) << 8 * place
        return wave

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def row_of(self, place: cint, y: cint) -> p_ulonglong:
        """Return the first word of a row's digits. The rest follow at every eighth word."""
        first: Py_ssize_t = (y // 8 + 1) * self.columns + 1
        return cast(p_ulonglong, self.digits[place]) + 8 * first + (y & 7)

    def write_waves(self, array: object) -> None:
        out: cint[:, ::1] = array
        width = self.board.width
        arena: Arena = Arena()
        digits = take_bytes(arena, width + 8)
        with nogil:
            for y in range(self.board.height):
                count_work(address(self.interrupts), width // 4)
                row = address(out[y, 0])
                for place in range(4):
                    if self.digits[place] == NULL:
                        break
                    words = self.row_of(place, y)
                    for column in range(self.columns - 2):
                        store_word(digits + 8 * column, words[8 * column])
                    for x in range(width):
                        row[x] = row[x] | digits[x] << 8 * place if place else digits[x]


@cfunc
@nogil
@inline
@exceptval(check=False)
def mark_row(codes: p_uchar, width: cint, bit: uchar, passable: p_uchar, walls: p_uchar) -> void:
    # As bytes in local variables, these let the compiler use vector instructions.
    solid: uchar = SOLID
    door: uchar = DOOR
    wall: uchar = WALL
    hard_wall: uchar = HARD_WALL
    for x in range(width):
        code: uchar = codes[x]
        passable[x] |= bit if (code != solid) & (code != door) else 0
        walls[x] |= bit if (code == wall) | (code == hard_wall) else 0


@cfunc
@nogil
@inline
@exceptval(check=False)
def dilated(cells: ulonglong) -> ulonglong:
    """Return some cells together with their neighbours in the same block."""
    return cells | cells << 8 | cells >> 8 | (cells & ~TOP_ROW) >> 1 | (cells << 1 & ~TOP_ROW)


@cfunc
@nogil
@inline
@exceptval(check=False)
def word_at(eight: p_uchar) -> ulonglong:
    """Return eight bytes as a word, the first as its lowest, whatever the machine's byte order."""
    word: ulonglong = 0
    for place in range(8):
        word |= cast(ulonglong, eight[place]) << 8 * place
    return word


@cfunc
@nogil
@inline
@exceptval(check=False)
def store_word(eight: p_uchar, word: ulonglong) -> void:
    for place in range(8):
        eight[place] = word >> 8 * place
