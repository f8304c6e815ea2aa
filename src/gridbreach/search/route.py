"""The cheapest route, the most intact one, and the trade-offs between them."""

from __future__ import annotations

from typing import Literal

from gridbreach.core import direct_path_as_seen
from gridbreach.model.definitions import NO_TILES
from gridbreach.model.grid import Grid
from gridbreach.model.mover import WALKER, Mover, checked_mover
from gridbreach.model.position import Places, PosLike
from gridbreach.model.route import Route

from .arguments import goal_cells, goal_values, prefers_intact, start_cell
from .limits import state_limit, time_limit
from .views import PerCell, seen_by

_NO_TILES = NO_TILES.table


def route(
    grid: Grid,
    start: PosLike | None = None,
    goal: Places | None = None,
    *,
    mover: Mover | None = None,
    prefer: Literal["cheap", "intact"] = "cheap",
    max_states: int | None = None,
    timeout: float | None = None,
    extra: PerCell | None = None,
    within: int | None = None,
    values: PerCell | None = None,
) -> Route | None:
    """Return the cheapest route from start to the nearest goal, or None if there is none.

    >>> route(parse("@%.!"), mover=Mover(breaks=1)).broken
    (Pos(x=1, y=0),)

    Among equally cheap routes, one with the fewest breaks wins. With `prefer="intact"` the order is reversed:
    fewest breaks first, then cheapest.

    extra: `{pos: cost}` or an array indexed [y, x], added to the cost of entering those cells. `inf` keeps it out.
    within: arrive within so many cells of a goal, counting a diagonal as one if the mover takes them.
    values: in place of `goal`, `{pos: value}` or an array with `inf` for no goal. The least cost plus value wins.

    Takes O(cells * (breaks + 1)) time when there is nothing to pick up. Otherwise the problem is NP-hard,
    and a search that outgrows `max_states` raises SearchLimit. So does any that takes over `timeout` seconds.
    """
    walker = WALKER if mover is None else mover
    is_usual = type(grid) is Grid and type(walker) is Mover and prefer == "cheap" and max_states is timeout is None
    if is_usual and values is None and within is None:
        direct = direct_path_as_seen(grid._board, start, goal, walker._spec, extra, _NO_TILES, grid)
        if direct:
            path, whole = direct
            return None if path is None else Route(path, walker, whole)
    # The engines take longer to load than a plain question takes to answer.
    from .engines.dispatch import route_query

    is_intact, mover = prefers_intact(prefer), checked_mover(mover)
    with time_limit(timeout), seen_by(grid, mover, extra) as grid:
        first, (goals, amounts) = start_cell(grid, start, mover), goal_values(grid, goal, values, within, mover)
        query = route_query(grid, mover, first, goals, state_limit(max_states))
        if amounts is not None:
            from .engines.dense_goals import forecast_by_field
            from .engines.valued_goals import best_valued_route

            return best_valued_route(
                query, amounts, is_intact, None if is_intact else forecast_by_field(query, amounts)
            )
        routes = query.intact() if is_intact else query.cheapest()
    return routes[0] if routes else None


def tradeoffs(
    grid: Grid,
    start: PosLike | None = None,
    goal: Places | None = None,
    *,
    mover: Mover | None = None,
    max_states: int | None = None,
    timeout: float | None = None,
    extra: PerCell | None = None,
) -> list[Route]:
    """Return the routes that are worth their breaks: fewest breaks first, each cheaper than the one before.

    >>> level = parse("@%%!\\n.##.\\n.%..")
    >>> [(len(way.broken), way.cost) for way in tradeoffs(level, mover=Mover(breaks=2))]
    [(1, 7), (2, 3)]

    The list is empty if there is no route. `extra` and the cost in time are as for `route`.
    """
    from .engines.dispatch import route_query

    mover = checked_mover(mover)
    with time_limit(timeout), seen_by(grid, mover, extra) as grid:
        first, goals = start_cell(grid, start, mover), goal_cells(grid, goal)
        return route_query(grid, mover, first, goals, state_limit(max_states)).tradeoffs()
