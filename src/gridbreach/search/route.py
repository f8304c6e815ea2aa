"""The cheapest route, the most intact one, and the trade-offs between them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache
from math import inf
from typing import Any, Literal

from gridbreach.core import cells_at, direct_path
from gridbreach.model.definitions import NO_TILES
from gridbreach.model.grid import Grid, checked_grid
from gridbreach.model.mover import WALKER, Mover, checked_mover
from gridbreach.model.names import NOTHING
from gridbreach.model.position import Places, PosLike
from gridbreach.model.route import Route

from .arguments import (
    checked_start,
    cost_limit,
    given_start,
    goal_values,
    goals_to_win,
    goals_within,
    origin_of,
    prefers_intact,
    start_cell,
)
from .limits import DEFAULT_MAX_STATES, state_limit, time_limit
from .smoothing import straighter
from .views import PerCell, seen_by

_NO_TILES = NO_TILES.table


@cache
def _route_with_array() -> Callable[[Grid, Mover, int, list[int], bool, Any, int, float], Route | None]:
    # It loads NumPy, which is slow; and so is an import statement that runs for each route.
    from .extra_boxes import route_with_array

    return route_with_array


def route(
    grid: Grid,
    start: PosLike | None = None,
    goal: Places | None = None,
    *,
    mover: Mover | None = None,
    prefer: Literal["cheap", "intact", "straight"] = "cheap",
    max_states: int | None = None,
    timeout: float | None = None,
    extra: PerCell | None = None,
    within: int | None = None,
    values: PerCell | None = None,
    came_from: PosLike | None = None,
    max_cost: float | None = None,
) -> Route | None:
    """Return the cheapest route from start to the nearest goal, or None if there is none.

    >>> route(parse("@%.!"), mover=Mover(breaks=1)).broken
    (Pos(x=1, y=0),)

    With no `goal`, a route also ends as soon as the grid's `wins_with` holds.

    Among equally cheap routes, one with the fewest breaks wins. With `prefer="intact"` the order is reversed:
    fewest breaks first, then cheapest. With "straight", the cheapest route keeps close to straight lines.

    extra: `{pos: cost}` or an array indexed [y, x], added to the cost of entering those cells. `inf` keeps it out.
    within: arrive within so many cells of a goal, counting a diagonal as one if the mover takes them.
    values: in place of `goal`, `{pos: value}` or an array with `inf` for no goal. The least cost plus value wins.
    came_from: the cell that the mover has just stepped from, so that a slide or a forced link goes on.
    max_cost: a route that costs more counts as none, and the search goes no farther.

    Takes O(cells * (breaks + 1)) time when there is nothing to pick up. Otherwise the problem is NP-hard,
    and a search that outgrows `max_states` raises SearchLimit. So does any that takes over `timeout` seconds.
    """
    if timeout is not None:
        with time_limit(timeout):
            return route(
                grid, start, goal, mover=mover, prefer=prefer, max_states=max_states, extra=extra, within=within,
                values=values, came_from=came_from, max_cost=max_cost,
            )  # fmt: skip
    # Each call would add a few percent to a short route's time, so a check is called only for what is unusual.
    mover = WALKER if mover is None else mover if type(mover) is Mover else checked_mover(mover)
    is_intact = prefer != "cheap" and prefers_intact(prefer, ("cheap", "intact", "straight"))
    most = inf if max_cost is None else cost_limit(max_cost)
    if prefer == "straight":
        way = route(
            grid, start, goal, mover=mover, max_states=max_states, extra=extra, within=within, values=values,
            came_from=came_from, max_cost=max_cost,
        )  # fmt: skip
        return way and straighter(grid, way, extra, goal is None and bool(grid.wins_with))
    limit = DEFAULT_MAX_STATES if max_states is None else state_limit(max_states)
    board = (grid if type(grid) is Grid else checked_grid(grid))._board
    first = board.locate(start) or given_start(grid, start)
    wins_with = goal is None and values is None and grid._definitions.wins_with is not NOTHING
    if values is None and within is None:
        goals, amounts = cells_at(board, goal) or goals_to_win(grid, goal)[0], None
    else:
        goals, amounts = goals_within(grid, goal_values(grid, goal, values), within, mover)
    origin = 0 if came_from is None else origin_of(board, first, came_from)
    direct = None
    if amounts is None and not (origin or wins_with or (grid._homes and grid._pending_homes())):
        if not is_intact and (direct := direct_path(board, first, goals, most, mover._spec, extra, _NO_TILES, grid)):
            path, whole, is_final = direct
            if is_final:
                return None if path is None else Route(path, mover, whole)
        if extra is not None and not isinstance(extra, Mapping):
            return _route_with_array()(grid, mover, first, goals, is_intact, extra, limit, most)
    # The engines take longer to load than a plain question takes to answer.
    from .carrying import carried_route
    from .engines.dispatch import route_query

    with seen_by(grid, mover, extra) as grid:
        query = route_query(grid, mover, checked_start(grid, first, mover), goals, limit, wins_with, most)
        if direct:
            query.plain_paths = [path] if path else []
        return carried_route(query, origin, amounts, is_intact)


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
        first, (goals, wins_with) = start_cell(grid, start, mover), goals_to_win(grid, goal)
        return route_query(grid, mover, first, goals, state_limit(max_states), wins_with).tradeoffs()
