"""The route to a goal, or else to as near it as can be."""

import numpy as np
from numpy.typing import NDArray

from gridbreach.core import check_deadline
from gridbreach.model.grid import Grid, checked_grid
from gridbreach.model.mover import Mover, checked_mover
from gridbreach.model.position import Places, PosLike
from gridbreach.model.route import Route

from .arguments import goal_cells, start_cell
from .engines.dispatch import RouteQuery
from .engines.door_analysis import DoorAnalysis
from .engines.quest import Quest
from .explore import explore
from .limits import NO_LIMIT, time_limit
from .route import route


def approach(
    grid: Grid,
    start: PosLike | None = None,
    goal: Places | None = None,
    *,
    mover: Mover | None = None,
    max_states: int | None = None,
    timeout: float | None = None,
) -> Route:
    """Return the route to the goal, or else to the reachable cell nearest it in a straight line.

    >>> approach(parse("@.#!")).cells[-1]
    Pos(x=1, y=0)

    Of equally near cells, the cheapest to reach wins. If the goal is out of reach, this takes as long as `explore`.
    """
    with time_limit(timeout):
        goals = [grid._board.xy_of(cell) for cell in goal_cells(checked_grid(grid), goal)]
        if found := route(grid, start, goals, mover=mover, max_states=max_states):
            return found
        # The next two questions must agree, even if another thread edits the grid between them.
        grid = grid.copy()
        reached = explore(grid, start, mover=mover, max_states=max_states).array.copy()
        while reached.any():
            nearest = _nearest(reached, goals)
            if found := route(grid, start, nearest, mover=mover, max_states=max_states):
                return found
            # Each of these is a goal whose `needs` never hold, so no route may end there.
            for x, y in nearest:
                reached[y, x] = False
        mover = checked_mover(mover)
        first = start_cell(grid, start, mover)
        return RouteQuery(
            DoorAnalysis(grid, mover, first), Quest(first, [first], heeds_needs=False), NO_LIMIT
        ).cheapest()[0]


def _nearest(reached: NDArray[np.bool_], goals: list[tuple[int, int]]) -> list[tuple[int, int]]:
    if within_reach := [(x, y) for x, y in goals if reached[y, x]]:
        return within_reach
    # From a cell with reached cells on all four sides, one of those is nearer to any goal outside.
    framed = np.pad(reached, 1, constant_values=True)
    inner = framed[:-2, 1:-1] & framed[2:, 1:-1] & framed[1:-1, :-2] & framed[1:-1, 2:]
    ys, xs = np.nonzero(reached & ~inner)
    squares = np.full(len(xs), np.iinfo(np.int64).max)
    for x, y in goals:
        check_deadline()
        np.minimum(squares, (xs - x) ** 2 + (ys - y) ** 2, out=squares)
    best = squares == squares.min()
    return list(zip(xs[best].tolist(), ys[best].tolist(), strict=True))
