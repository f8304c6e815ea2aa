"""The cheapest route through many stops."""

from __future__ import annotations

from collections.abc import Iterable

from gridbreach.model.grid import Grid
from gridbreach.model.mover import Mover, checked_mover
from gridbreach.model.position import Places, PosLike, cells_of
from gridbreach.model.route import Route

from .arguments import goal_cells, start_cell
from .engines.dispatch import RouteQuery
from .engines.door_analysis import DoorAnalysis
from .engines.quest import Quest
from .limits import state_limit, time_limit
from .views import PerCell, seen_by


def tour(
    grid: Grid,
    stops: Iterable[PosLike],
    start: PosLike | None = None,
    goal: Places | None = None,
    *,
    mover: Mover | None = None,
    max_states: int | None = None,
    timeout: float | None = None,
    extra: PerCell | None = None,
) -> Route | None:
    """Return the cheapest route through all the stops in any order, or None if there is none.

    >>> level = parse("$.@..$")
    >>> tour(level, level.find(Loot)).cost
    7

    It ends at the last stop, or at `goal` if one is passed; the grid's own goal marks play no part. `extra` is as
    for `route`.
    The problem is NP-hard, and a search that outgrows `max_states` or `timeout` raises SearchLimit.
    """
    mover = checked_mover(mover)
    with time_limit(timeout), seen_by(grid, mover, extra) as grid:
        first, cells = start_cell(grid, start, mover), cells_of(grid._board, stops, "stop")
        goals = goal_cells(grid, goal) if goal is not None else None if cells else [first]
        quest = Quest(first, goals, cells, heeds_needs=goal is not None)
        query = RouteQuery(DoorAnalysis(grid, mover, first), quest, state_limit(max_states))
        routes = query.cheapest()
    for way in routes:
        way._stops = grid._positions(cells)
    return routes[0] if routes else None
