"""The compiled core. It knows integers and buffers, and nothing of tiles, files or users."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .board import Board
    from .filling import copy_of, fill_board, fill_costs
    from .codes import CODES, floor_code
else:
    from ._native import *  # noqa: F403

__all__ = ["CODES", "Board", "copy_of", "fill_board", "fill_costs", "floor_code"]
