"""The route to a goal, or else to as near it as can be."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import inf

import numpy as np
from numpy.typing import NDArray

from gridbreach.model.arrays import mask_of, row_slices
from gridbreach.model.grid import Grid
from gridbreach.model.maps import MapArea
from gridbreach.model.mover import Mover, checked_mover
from gridbreach.model.position import Mask, Places, PosLike, cells_of
from gridbreach.model.route import Route

from .arguments import goals_to_win, origin_of, start_cell
from .carrying import after_lead, carried_route, leads_of
from .engines.dispatch import RouteQuery
from .engines.door_analysis import DoorAnalysis
from .engines.quest import Quest
from .explore import explore
from .limits import NO_LIMIT, state_limit, time_limit
from .views import PerCell, seen_by


def approach(
    grid: Grid,
    start: PosLike | None = None,
    goal: Places | None = None,
    *,
    mover: Mover | None = None,
    max_states: int | None = None,
    timeout: float | None = None,
    extra: PerCell | None = None,
    came_from: PosLike | None = None,
) -> Route:
    """Return the route to the goal, or else to the reachable cell nearest it in a straight line.

    >>> approach(parse("@.#!")).cells[-1]
    Pos(x=1, y=0)

    Of equally near cells, the cheapest to reach wins. If the goal is out of reach, this takes as long as `explore`.
    Distances hold only within a map, or across maps that touch, so a mover that cannot get to those stays where it is.
    `extra` and `came_from` are as for `route`.
    """
    mover, limit = checked_mover(mover), state_limit(max_states)
    with time_limit(timeout), seen_by(grid, mover, extra) as grid:
        first, (goals, wins_with) = start_cell(grid, start, mover), goals_to_win(grid, goal)
        origin = origin_of(grid._board, first, came_from)
        if found := _cheapest(grid, mover, Quest(first, goals, wins_with=wins_with), origin, limit):
            return found
        # The next questions must agree, even if another thread edits the grid between them.
        grid = grid.copy()
        board = grid._board
        reached, is_goal = _reached(grid, mover, first, origin, limit), mask_of(board, goals)
        while (nearest := _nearest_on_maps(reached, is_goal, grid._atlas.areas)).any():
            if found := _cheapest(grid, mover, Quest(first, cells_of(board, nearest, "goal")), origin, limit):
                return found
            # Each of these is a goal whose `needs` never hold, so no route may end there.
            reached &= ~nearest
        stay = Quest(first, [first], heeds_needs=False)
        return RouteQuery(DoorAnalysis(grid, mover, first), stay, NO_LIMIT).cheapest()[0]


def _cheapest(grid: Grid, mover: Mover, quest: Quest, came_from: int, max_states: float) -> Route | None:
    return carried_route(RouteQuery(DoorAnalysis(grid, mover, quest.start), quest, max_states), came_from, None, False)


def _reached(grid: Grid, mover: Mover, start: int, came_from: int, max_states: int) -> Mask:
    """No play ends at a goal, so `explore`, which ignores goals, sees just the plays that a route could be."""
    if not (leads := leads_of(grid, mover, Quest(start, []), came_from, False)):
        return explore(grid, grid._board.xy_of(start), mover=mover, max_states=max_states).array.copy()
    reached = np.zeros((grid.height, grid.width), bool)
    for path, _ in leads:
        lead = Route(path, mover, False)
        reached[lead.xy[:, 1], lead.xy[:, 0]] = True
        reached |= _reached(*after_lead(lead, grid), path.cell_on(grid._board, -1), 0, max_states)
    return reached


def _nearest_on_maps(reached: Mask, is_goal: Mask, areas: Sequence[MapArea]) -> Mask:
    """Return the reached cells nearest to any goal. Maps that do not touch lie where they happen to fit on the grid."""
    nearest, least = np.zeros_like(reached), inf
    for window, inside in _touching_maps(areas, is_goal):
        if (near := reached[window] & inside).any():
            square, cells = _nearest(near, is_goal[window] & inside)
            if square < least:
                nearest[:], least = False, square
            if square == least:
                nearest[window] |= cells
    return nearest


def _touching_maps(areas: Sequence[MapArea], is_goal: Mask) -> Iterator[tuple[tuple[slice, slice], Mask]]:
    """Yield the box round each group of touching maps that has a goal, and the cells in it that lie on those maps."""
    firsts = np.array([(area.top, area.left) for area in areas])
    ends = firsts + [(area.height, area.width) for area in areas]
    is_left = np.ones(len(areas), bool)
    for seed in range(len(areas)):
        if not (is_left[seed] and is_goal[_box(firsts[seed], ends[seed])].any()):
            continue
        group, is_left[seed] = [seed], False
        for member in group:
            touching = np.flatnonzero(is_left & ((firsts <= ends[member]) & (ends >= firsts[member])).all(axis=1))
            is_left[touching] = False
            group += touching.tolist()
        corner, far_corner = firsts[group].min(axis=0), ends[group].max(axis=0)
        inside = np.zeros(far_corner - corner, bool)
        for member in group:
            inside[_box(firsts[member] - corner, ends[member] - corner)] = True
        yield _box(corner, far_corner), inside


def _box(first: NDArray[np.intp], end: NDArray[np.intp]) -> tuple[slice, slice]:
    return slice(first[0], end[0]), slice(first[1], end[1])


def _nearest(reached: Mask, is_goal: Mask) -> tuple[int, Mask]:
    """Return the least squared distance from a reached cell to a goal, and the cells at it, in O(cells) time.

    A reached cell and a goal meet at the cell that is in the row of one and the column of the other. So it is enough
    to know, for each cell, the nearest reached cell in its row and the nearest goal in its column.
    """
    rows, columns = np.flatnonzero(reached.any(axis=1)), np.flatnonzero(is_goal.any(axis=0))
    across, down = _gaps(reached[rows], columns), _gaps(is_goal.T[columns], rows).T
    squares = across * across + down * down
    at_rows, at_columns = np.nonzero(squares == squares.min())
    nearest = np.zeros_like(reached)
    for direction in (-1, 1):
        xs = columns[at_columns] + direction * across[at_rows, at_columns]
        is_inside = (xs >= 0) & (xs < reached.shape[1])
        nearest[rows[at_rows][is_inside], xs[is_inside]] = True
    return squares.min(), nearest & reached


def _gaps(lines: Mask, places: NDArray[np.intp]) -> NDArray[np.int64]:
    """Return how far each of some places along each line is from a True in that line. Every line has one."""
    length = lines.shape[1]
    along, gaps = np.arange(length, dtype=np.int32), np.empty((len(lines), len(places)), np.int64)
    for rows in row_slices(lines):
        some = lines[rows]
        before = np.maximum.accumulate(np.where(some, along, -length), axis=1)
        after = np.minimum.accumulate(np.where(some, along, 2 * length)[:, ::-1], axis=1)[:, ::-1]
        gaps[rows] = np.minimum(places - before[:, places], after[:, places] - places)
    return gaps
