"""Positions on the whole map, which mean the same on any window of it."""

from typing import Any

from cython import cfunc, compiled, exceptval, inline, nogil
from cython import cast, double, int as cint, pointer, ulonglong

if not compiled:
    from ..containers.state_registry import pair
    from ..domain.board import Board
    from ..domain.geometry import MapBox


@cfunc
@nogil
@inline
@exceptval(check=False)
def place_of(board: Board, cell: cint) -> ulonglong:
    """Return a number for a cell's position on the whole map. The numbers rise in reading order."""
    return pair(board.y_of(cell) + board.top, board.x_of(cell) + board.left)


@cfunc
@nogil
@inline
@exceptval(check=False)
def cell_in(board: Board, place: ulonglong) -> cint:
    """Return the cell at a place, or 0 if that is not on this board."""
    x, y = cast(cint, place) - board.left, cast(cint, place >> 32) - board.top
    return board.cell_at(x, y) if 0 <= x < board.width and 0 <= y < board.height else 0


@cfunc
@inline
def place_at(pos: Any) -> ulonglong:
    """`pos` must be a Pos or another tuple."""
    x, y = cast(tuple, pos)
    return pair(y, x)


@cfunc
@nogil
@inline
@exceptval(check=False)
def box_at(place: ulonglong) -> MapBox:
    x, y = cast(cint, place), cast(cint, place >> 32)
    return MapBox(x, y, x, y)


@cfunc
@nogil
@inline
@exceptval(check=False)
def cost_between(one: MapBox, other: pointer[MapBox], straight: double, diagonal: double) -> double:
    """Return the octile distance, in a form that never falls as a box shrinks, however it is rounded."""
    across: cint = max(other.left - one.right, one.left - other.right, 0)
    down: cint = max(other.top - one.bottom, one.top - other.bottom, 0)
    return max(across, down) * straight + min(across, down) * (diagonal - straight)
