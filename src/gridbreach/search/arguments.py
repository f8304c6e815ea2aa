"""The checks that every question makes on its start and its goals."""

import sys
from collections.abc import Mapping
from math import inf
from numbers import Real
from typing import Any

from gridbreach.core import Board, cells_in_mask, check_deadline, spread_goals
from gridbreach.model.encoding import DOOR, HARD_WALL, SOLID, WALL
from gridbreach.model.grid import Grid
from gridbreach.model.mover import Mover
from gridbreach.model.position import cell_of, cells_of, is_mask, pos_of
from gridbreach.model.step_rules import misfit, to_this_mover
from gridbreach.model.validation import bad_amount, integer

_LOWEST = -sys.float_info.max


def start_cell(grid: Grid, start: Any, mover: Mover, role: str = "start") -> int:
    """Return the cell at which a mover starts, which must be one where it can stand."""
    board = grid._board
    cell = grid._start if start is None else board.locate(start) or cell_of(board, start, role)
    if not cell:
        raise ValueError(
            f'the level has no start; mark one with @, name its glyph in a legend, as in "S" = "start", '
            f"or give the {role}'s position"
        )
    if mover.size > 1:
        if reason := misfit(board, grid._tiles(), pos_of(board, cell), mover):
            raise ValueError(f"cannot start at {board.xy_of(cell)}: {reason}")
    elif (code := board.get(cell)[0]) in (SOLID, WALL, HARD_WALL) or (code == DOOR and not mover.opens):
        tile = "a closed Door, and the mover opens none" if code == DOOR else "Solid" if code == SOLID else "a Wall"
        tile += to_this_mover(mover) if code == SOLID else ""
        raise ValueError(f"the {role} {board.xy_of(cell)} is on {tile}; choose a cell that can be stood on")
    return cell


def goal_cells(grid: Grid, goal: Any) -> list[int]:
    """Return the cells of one goal or many, in order. The default is the grid's own marks."""
    if goal is not None:
        if cells := cells_of(grid._board, goal, "goal"):
            return cells
        if is_mask(goal):
            raise ValueError("the goal mask is False everywhere; give at least one goal")
        raise ValueError("the list of goals is empty; give at least one position")
    if not grid._goals:
        raise ValueError(
            'the level has no goal; mark one with !, name its glyph in a legend, as in "X" = "goal", '
            "or give the goal's position"
        )
    return sorted(grid._goals)


def goal_values(
    grid: Grid, goal: Any, values: Any, within: object, mover: Mover
) -> tuple[list[int], list[float] | None]:
    """Return, in order, the cells at which a way may end; and the value of each, or None if there are no `values`."""
    board = grid._board
    if values is None:
        return _spread(board, goal_cells(grid, goal), None, within, mover)[0], None
    if goal is not None:
        raise ValueError("`values` takes the place of `goal`; leave out one or the other")
    if isinstance(values, Mapping):
        by_cell = amounts_by_cell(board, values, "value", _LOWEST)
        cells = sorted(cell for cell, value in by_cell.items() if value < inf)
        amounts = [by_cell[cell] for cell in cells]
    else:
        from gridbreach.model.arrays import amounts_per_cell

        table = amounts_per_cell(board, values, "value", _LOWEST)
        is_goal = table < inf
        cells, amounts = cells_in_mask(board, is_goal.view("B")), table[is_goal].tolist()
    if not cells:
        raise ValueError("`values` has no goal; give at least one cell a finite value")
    return _spread(board, cells, amounts, within, mover)


def _spread(
    board: Board, cells: list[int], values: list[float] | None, within: object, mover: Mover
) -> tuple[list[int], list[float] | None]:
    if within is None or not (distance := integer(within, "within", least=0)):
        return cells, values
    return spread_goals(board, cells, values, min(distance, board.width + board.height), 8 if mover.diagonal else 4)


def amounts_by_cell(board: Board, amounts: Mapping[Any, Any], role: str, least: float) -> dict[int, float]:
    """Return a number for each of some cells, none of them NaN or below `least`."""
    by_cell = {}
    for pos, amount in amounts.items():
        check_deadline()
        cell = cell_of(board, pos, f"{role}'s position")
        if not isinstance(amount, int | float | Real):
            raise TypeError(f"the {role} at {board.xy_of(cell)} must be a number, not {amount!r}")
        try:
            by_cell[cell] = float(amount)
        except OverflowError:
            raise ValueError(f"the {role} at {board.xy_of(cell)} is too large for a float") from None
        if not by_cell[cell] >= least:
            raise bad_amount(role, board.xy_of(cell), by_cell[cell])
    return by_cell


def prefers_intact(prefer: object) -> bool:
    if prefer not in ("cheap", "intact"):
        raise ValueError(f'prefer is "cheap" or "intact", not {prefer!r}')
    return prefer == "intact"
