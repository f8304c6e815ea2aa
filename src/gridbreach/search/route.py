"""The cheapest route, the most intact one, and the trade-offs between them."""

from collections.abc import Callable
from typing import Literal

from gridbreach.core import direct_path
from gridbreach.model.definitions import NO_TILES
from gridbreach.model.grid import Grid, checked_grid
from gridbreach.model.mover import WALKER, Mover, checked_mover
from gridbreach.model.position import Places, PosLike
from gridbreach.model.route import Route

from .arguments import goal_cells, prefers_intact, start_cell
from .engines.dispatch import RouteQuery
from .engines.door_analysis import DoorAnalysis
from .engines.quest import Quest
from .limits import state_limit, time_limit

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
) -> Route | None:
    """Return the cheapest route from start to the nearest goal, or None if there is none.

    >>> route(parse("@%.!"), mover=Mover(breaks=1)).broken
    (Pos(x=1, y=0),)

    Among equally cheap routes, one with the fewest breaks wins. With `prefer="intact"` the order is reversed:
    fewest breaks first, then cheapest.

    Takes O(cells * (breaks + 1)) time when there is nothing to pick up. Otherwise the problem is NP-hard,
    and a search that outgrows `max_states` raises SearchLimit. So does any that takes over `timeout` seconds.
    """
    walker = WALKER if mover is None else mover
    is_usual = type(grid) is Grid and type(walker) is Mover and prefer == "cheap" and max_states is timeout is None
    if is_usual and (direct := direct_path(grid._board, start, goal, walker._spec, _NO_TILES, grid)):
        path, whole = direct
        return None if path is None else Route(path, walker, whole)
    question = RouteQuery.intact if prefers_intact(prefer) else RouteQuery.cheapest
    routes = _answer(question, grid, start, goal, mover, max_states, timeout)
    return routes[0] if routes else None


def tradeoffs(
    grid: Grid,
    start: PosLike | None = None,
    goal: Places | None = None,
    *,
    mover: Mover | None = None,
    max_states: int | None = None,
    timeout: float | None = None,
) -> list[Route]:
    """Return the routes that are worth their breaks: fewest breaks first, each cheaper than the one before.

    >>> level = parse("@%%!\\n.##.\\n.%..")
    >>> [(len(way.broken), way.cost) for way in tradeoffs(level, mover=Mover(breaks=2))]
    [(1, 7), (2, 3)]

    The list is empty if there is no route. The cost in time is as for `route`.
    """
    return _answer(RouteQuery.tradeoffs, grid, start, goal, mover, max_states, timeout)


def _answer(
    question: Callable[[RouteQuery], list[Route]],
    grid: Grid,
    start: PosLike | None,
    goal: Places | None,
    mover: Mover | None,
    max_states: int | None,
    timeout: float | None,
) -> list[Route]:
    with time_limit(timeout):
        grid, mover = checked_grid(grid), checked_mover(mover)
        first, goals, limit = start_cell(grid, start, mover), goal_cells(grid, goal), state_limit(max_states)
        return question(RouteQuery(DoorAnalysis(grid, mover, first), Quest(first, goals), limit))
