"""The cheapest route, the most intact one, and the trade-offs between them."""

from math import inf
from typing import Literal

from gridbreach.core import cheapest_path, direct_path, intact_path, tradeoff_paths
from gridbreach.model.encoding import BOMB, DOOR
from gridbreach.model.grid import Grid, checked_grid
from gridbreach.model.mover import WALKER, Mover, checked_mover
from gridbreach.model.position import Places, PosLike
from gridbreach.model.route import Route

from .arguments import goal_cells, prefers_intact, start_cell, state_limit
from .engines.dispatch import Kernel, RouteQuery
from .engines.door_analysis import DoorAnalysis, rules_for


def route(
    grid: Grid,
    start: PosLike | None = None,
    goal: Places | None = None,
    *,
    mover: Mover | None = None,
    prefer: Literal["cheap", "intact"] = "cheap",
    max_states: int | None = None,
) -> Route | None:
    """Return the cheapest route from start to the nearest goal, or None if there is none.

    >>> route(parse("@%.!"), mover=Mover(breaks=1)).broken
    (Pos(x=1, y=0),)

    Among equally cheap routes, one with the fewest breaks wins. With `prefer="intact"` the order is reversed:
    fewest breaks first, then cheapest.

    Takes O(cells * (breaks + 1)) time when there is nothing to pick up. Otherwise the problem is NP-hard,
    and a search that outgrows `max_states` raises SearchLimit.
    """
    walker = WALKER if mover is None else mover
    is_usual = type(grid) is Grid and type(walker) is Mover and prefer == "cheap" and max_states is None
    if is_usual and (direct := direct_path(grid._board, start, goal, walker._gait)):
        path, whole = direct
        return path and Route(path, grid._codec, walker, whole)
    kernel = intact_path if prefers_intact(prefer) else cheapest_path
    routes = _answer(kernel, grid, start, goal, mover, max_states)
    return routes[0] if routes else None


def tradeoffs(
    grid: Grid,
    start: PosLike | None = None,
    goal: Places | None = None,
    *,
    mover: Mover | None = None,
    max_states: int | None = None,
) -> list[Route]:
    """Return the routes that are worth their breaks: fewest breaks first, each cheaper than the one before.

    >>> level = parse("@%%!\\n.##.\\n.%..")
    >>> [(len(way.broken), way.cost) for way in tradeoffs(level, mover=Mover(breaks=2))]
    [(1, 7), (2, 3)]

    The list is empty if there is no route. The cost in time is as for `route`.
    """
    return _answer(tradeoff_paths, grid, start, goal, mover, max_states)


def _answer(
    kernel: Kernel, grid: Grid, start: PosLike | None, goal: Places | None, mover: Mover | None, max_states: int | None
) -> list[Route]:
    board, mover = checked_grid(grid)._board, checked_mover(mover)
    first, goals, limit = start_cell(grid, start, mover), goal_cells(grid, goal), state_limit(max_states)
    if board.count(DOOR) or board.count(BOMB):
        query = RouteQuery(grid, DoorAnalysis(grid, mover, first), first, goals, limit)
        return {cheapest_path: query.cheapest, intact_path: query.intact, tradeoff_paths: query.tradeoffs}[kernel]()
    rules = rules_for(board, mover)
    return [Route(path, grid._codec, mover, rules.whole) for path in kernel(rules, first, goals, inf)]
