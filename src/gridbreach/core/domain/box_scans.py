"""Finds the few cells of some kind in a box on the board, much faster than by a look at each."""

from cython import cfunc, compiled
from cython import NULL, address, cast, int as cint, p_uchar, uchar
from cython.cimports.libc.string import memchr

if not compiled:
    from ..containers.memory import IntVector
    from ..interrupts import InterruptCheck, count_work
    from .board import Board
    from .geometry import MapBox


@cfunc
def add_cells_with(board: Board, box: MapBox, code: cint, cells: IntVector) -> cint:
    """List the cells of a box, in the board's own coordinates, that have a code."""
    if not board.counts[code] or box.right < box.left:
        return 0
    for y in range(box.top, box.bottom + 1):
        first, end = board.codes + board.cell_at(box.left, y), board.codes + board.cell_at(box.right + 1, y)
        found = cast(p_uchar, memchr(first, code, end - first))
        while found != NULL:
            cells.push(found - board.codes)
            found = cast(p_uchar, memchr(found + 1, code, end - found - 1))


@cfunc
def add_cells_marked(board: Board, box: MapBox, mark: cint, cells: IntVector) -> cint:
    """The same for a mark, on a board that has marks."""
    width: cint = max(box.right - box.left + 1, 0)
    interrupts: InterruptCheck = InterruptCheck(0, 0, 0)
    for y in range(box.top, box.bottom + 1):
        count_work(address(interrupts), width // 8 + 1)
        first = board.cell_at(box.left, y)
        row = board.marks + first
        in_row: uchar = 0
        for x in range(width):
            in_row |= row[x]
        for x in range(width if in_row & mark else 0):
            if row[x] & mark:
                cells.push(first + x)
