"""The commonest question, on the board as its mover sees it."""

from typing import Any

import cython

if not cython.compiled:
    from ..domain.board import Board
    from ..domain.features import DIRECT_ROUTE
    from ..domain.moves import MoverSpec
    from ..domain.views import borrow_view, return_view, shared_view
    from ..rules.path import RawPath
    from ..rules.tile_table import TileTable
    from .questions import direct_path


def direct_path_as_seen(
    board: Board, start: object, goal: object, mover: MoverSpec, extra: Any, no_tiles: TileTable, grid: Any
) -> tuple[RawPath | None, bool] | None:
    """The same as `direct_path`, with the mover's terrain and with any extra costs that are plainly right."""
    if extra is None:
        return direct_path(shared_view(board, mover), start, goal, mover, no_tiles, grid)
    if type(extra) is not dict or not DIRECT_ROUTE.accepts(board.features):
        return None
    view = borrow_view(board, mover)
    try:
        return direct_path(view.board, start, goal, mover, no_tiles, grid) if view.add_extras(extra, mover) else None
    finally:
        return_view(board, view)
