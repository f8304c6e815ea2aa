"""Endless extra costs as plain codes, which the kernels handle without the rulebook."""

from cython import compiled
from cython import NULL
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.string import memcpy

if not compiled:
    from ..containers.memory import IntVector
    from .board import Board
    from .cell_codes import EXCLUDED, has_value, is_floor


def with_exclusions(board: Board) -> Board | None:
    """Return a copy with EXCLUDED in place of each extra cost; or None unless each is endless, and lies on floor."""
    cells: IntVector = IntVector()
    for cell in range(board.size if board.with_extra else 0):
        if board.extras[cell]:
            if board.extras[cell] < INFINITY or not is_floor(board.codes[cell]):
                return None
            cells.push(cell)
    copy: Board = Board(board.width, board.height)
    memcpy(copy.codes, board.codes, board.size)
    for index in range(cells.size):
        copy.codes[cells.items[index]] = EXCLUDED
    for cell in range(board.size if board.values != NULL else 0):
        if has_value(copy.codes[cell]):
            copy.store_value(cell, copy.codes[cell], board.values[cell])
    copy.take_census()
    return copy
