"""The checks that every question makes on its start and its goals."""

from typing import Any

from gridbreach.model.encoding import HARD_WALL, SOLID, WALL
from gridbreach.model.grid import Grid
from gridbreach.model.mover import Mover
from gridbreach.model.position import cell_of, cells_of, pos_of
from gridbreach.model.step_rules import misfit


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
    elif (code := board.get(cell)[0]) in (SOLID, WALL, HARD_WALL):
        tile = "Solid" if code == SOLID else "a Wall"
        raise ValueError(f"the {role} {board.xy_of(cell)} is on {tile}; choose a cell that can be stood on")
    return cell


def goal_cells(grid: Grid, goal: Any) -> list[int]:
    """Return the cells of one goal or many, in order. The default is the grid's own marks."""
    if goal is not None:
        if cells := cells_of(grid._board, goal, "goal"):
            return cells
        raise ValueError("the list of goals is empty; give at least one position")
    if not grid._goals:
        raise ValueError(
            'the level has no goal; mark one with !, name its glyph in a legend, as in "X" = "goal", '
            "or give the goal's position"
        )
    return sorted(grid._goals)


def prefers_intact(prefer: object) -> bool:
    if prefer not in ("cheap", "intact"):
        raise ValueError(f'prefer is "cheap" or "intact", not {prefer!r}')
    return prefer == "intact"
