"""The checks that every question makes on its start and its goals."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from numbers import Real
from typing import Any, TypeAlias

from gridbreach.core import Board, finite_cells, ordered_cells, paced, shared_view, spread_goals, valued_cells
from gridbreach.model.blocks import is_obstacle
from gridbreach.model.encoding import BLOCK, DOOR, HARD_WALL, SOLID, SWITCH, WALL
from gridbreach.model.grid import Grid
from gridbreach.model.mover import Mover
from gridbreach.model.position import as_pos, cell_of, cells_of, is_mask, pos_of
from gridbreach.model.step_rules import misfit, to_this_mover
from gridbreach.model.validation import bad_amount, integer, non_negative

# The cells at which a way may end, in order; and the value of each, or None if there are no `values`.
Goals: TypeAlias = tuple[list[int], Sequence[float] | None]

_LOWEST = -sys.float_info.max
_NUMBERS = int, float, Real


def start_cell(grid: Grid, start: Any, mover: Mover, role: str = "start") -> int:
    """Return the cell at which a mover starts, which must be one where it can stand."""
    return checked_start(grid, given_start(grid, start, role), mover, role)


def given_start(grid: Grid, start: Any, role: str = "start") -> int:
    """Return the cell of a start, whatever is there. The default is the grid's own mark."""
    if cell := grid._start if start is None else cell_of(grid._board, start, role):
        return cell
    raise ValueError(
        f'the level has no start; mark one with @, name its glyph in a legend, as in "S" = "start", '
        f"or give the {role}'s position"
    )


def checked_start(grid: Grid, cell: int, mover: Mover, role: str = "start") -> int:
    board = grid._board
    if mover.size > 1:
        if reason := misfit(board, grid._tiles(), pos_of(board, cell), mover):
            raise ValueError(f"cannot start at {board.xy_of(cell)}: {reason}")
    elif (code := board.get(cell)[0]) in (SOLID, WALL, HARD_WALL) or (code == DOOR and not mover.opens):
        tile = "a closed Door, and the mover opens none" if code == DOOR else "Solid" if code == SOLID else "a Wall"
        tile += to_this_mover(mover) if code == SOLID else ""
        raise ValueError(f"the {role} {board.xy_of(cell)} is on {tile}; choose a cell that can be stood on")
    elif SWITCH <= code <= BLOCK and is_obstacle(obstacle := grid._tiles().decode(*board.get(cell))):
        raise ValueError(f"the {role} {board.xy_of(cell)} is in {obstacle}; choose a cell that can be stood on")
    return cell


def origin_of(board: Board, start: int, came_from: Any) -> int:
    """Return the cell that a mover has stepped from, if that may carry it on from its start; and otherwise 0."""
    if came_from is None:
        return 0
    x, y = as_pos(came_from, "`came_from` position")
    return board.locate((x - board.left, y - board.top)) if board.may_carry(start) else 0


def goals_to_win(grid: Grid, goal: Any) -> tuple[list[int], bool]:
    """Return the goals' cells, and whether the grid's `wins_with` counts too. If it does, there may be no cells."""
    wins_with = goal is None and bool(grid.wins_with)
    return [] if wins_with and not grid._goals else goal_cells(grid, goal), wins_with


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
    return ordered_cells(grid._board, grid._goals)


def goal_values(grid: Grid, goal: Any, values: Any) -> Goals:
    """Return the goals as they are given, or else the grid's own."""
    board = grid._board
    if values is None:
        return goals_to_win(grid, goal)[0], None
    if goal is not None:
        raise ValueError("`values` takes the place of `goal`; leave out one or the other")
    if isinstance(values, Mapping):
        cells, amounts = valued_cells(board, amounts_by_cell(board, values, "value", _LOWEST), len(values))
    else:
        from gridbreach.model.arrays import amounts_per_cell

        cells, amounts = finite_cells(board, amounts_per_cell(board, values, "value", _LOWEST))
    if not cells:
        raise ValueError("`values` has no goal; give at least one cell a finite value")
    return cells, amounts


def goals_within(grid: Grid, goals: Goals, within: object, mover: Mover) -> Goals:
    if within is None or not (distance := integer(within, "within", least=0)) or not goals[0]:
        return goals
    seen, distance = shared_view(grid._board, mover._spec), min(distance, grid.width + grid.height)
    on_maps = grid._own_atlas.coverage(grid.width, grid.height) if grid._own_atlas else b""
    return spread_goals(seen, *goals, distance, 8 if mover.diagonal else 4, on_maps)


def amounts_by_cell(board: Board, amounts: Mapping[Any, Any], role: str, least: float) -> Iterator[tuple[int, float]]:
    """Yield each position's cell and number, none of them NaN or below `least`."""
    for pos, amount in paced(amounts.items()):
        cell = board.locate(pos) or cell_of(board, pos, f"{role}'s position")
        if not isinstance(amount, _NUMBERS):
            raise TypeError(f"the {role} at {board.xy_of(cell)} must be a number, not {amount!r}")
        try:
            number = float(amount)
        except OverflowError:
            raise ValueError(f"the {role} at {board.xy_of(cell)} is too large for a float") from None
        if not number >= least:
            raise bad_amount(role, board.xy_of(cell), number)
        yield cell, number


def prefers_intact(prefer: object, choices: tuple[str, ...] = ("cheap", "intact")) -> bool:
    if prefer not in choices:
        *others, last = (f'"{choice}"' for choice in choices)
        raise ValueError(f"prefer is {', '.join(others)} or {last}, not {prefer!r}")
    return prefer == "intact"


def cost_limit(max_cost: object) -> float:
    return non_negative(max_cost, "max_cost", endless=True)
