"""Routes for a mover that has just stepped onto ice or a forced link.

It has no choice until it comes to rest, except among forced links. So a route is a *lead*, the way that it is carried,
and then an ordinary route on the grid as the lead has left it.
"""

from collections.abc import Sequence
from math import inf, isclose
from typing import NamedTuple

from gridbreach.core import RELATIVE_TOLERANCE, RawPath, carried_paths
from gridbreach.model.errors import SearchLimit
from gridbreach.model.grid import Grid
from gridbreach.model.mover import Mover
from gridbreach.model.route import Route
from gridbreach.model.tiles import Crumble

from .engines.dense_goals import forecast_by_field
from .engines.dispatch import RouteQuery
from .engines.door_analysis import DoorAnalysis
from .engines.pushing import with_blocks_lifted
from .engines.quest import Quest
from .engines.translate import rulebook_for_play
from .engines.valued_goals import best_valued_route, value_at


class Choice(NamedTuple):
    """A whole route, with its cost plus the value at its end."""

    total: float
    way: Route


def best_choice(choices: Sequence[Choice], is_intact: bool, counts_steps: bool) -> Route | None:
    """Break ties as a search does."""
    if is_intact:
        fewest = min((way._path.breaks for _, way in choices), default=0)
        choices = [choice for choice in choices if choice.way._path.breaks == fewest]
    least = min((total for total, _ in choices), default=inf)
    tied = (way for total, way in choices if isclose(total, least, rel_tol=RELATIVE_TOLERANCE))
    return min(tied, key=lambda way: (way._path.breaks, counts_steps * way._path.move_count()), default=None)


def leads_of(grid: Grid, mover: Mover, quest: Quest, came_from: int, has_values: bool) -> list[tuple[RawPath, bool]]:
    """Return each lead and whether it ends at rest, as `carried_paths` does. `came_from` may be 0 for none."""
    if not came_from:
        return []
    doors = DoorAnalysis(grid, mover, quest.start)
    # A reset on the way may put a block on a link's end, or take one off it.
    is_lifted = doors.may_push and grid._pending_homes()
    rulebook = rulebook_for_play(with_blocks_lifted(doors)) if is_lifted else doors.rulebook()
    return carried_paths(rulebook, quest.start, came_from, quest.goals or [], has_values, quest.wins_with)


def after_lead(lead: Route, grid: Grid) -> tuple[Grid, Mover]:
    """Return the grid and the mover as a lead leaves them. Until its last two cells it meets only ice."""
    mover, is_idle = lead._mover, lead._path.only_moves()
    if is_idle and not (grid._pending_homes() or any(isinstance(grid[pos], Crumble) for pos in lead.cells[-2:])):
        return grid, mover
    grid, here = grid.copy(), lead.cells[0]
    for step in lead.steps:
        mover, here = grid.apply(step, mover, came_from=here), step.pos
    return grid, mover


def _route_from_rest(query: RouteQuery, values: Sequence[float] | None, is_intact: bool) -> Route | None:
    if values is None:
        return query.one_route(is_intact)
    is_forecast = not is_intact and query.max_cost == inf
    return best_valued_route(query, values, is_intact, forecast_by_field(query, values) if is_forecast else None)


def carried_route(query: RouteQuery, came_from: int, values: Sequence[float] | None, is_intact: bool) -> Route | None:
    """Answer a query for a mover that has just stepped onto its start from another cell."""
    grid, quest, choices = query.doors.grid, query.quest, []

    def offer(lead: RawPath, rest: Route | None = None) -> None:
        way = Route(lead.then(rest._path), query.mover, query.whole and rest._whole) if rest else query.route_of(lead)
        value = value_at(query.goals, values, way._path.cell_on(query.board, -1)) if values else 0
        choices.append(Choice(way.cost + value, way))

    if not (leads := leads_of(grid, query.mover, quest, came_from, values is not None)):
        return _route_from_rest(query, values, is_intact)
    for lead, is_at_rest in leads:
        left = query.max_cost * (1 + RELATIVE_TOLERANCE) - lead.cost
        if left >= 0 and not is_at_rest:
            offer(lead)
        elif left >= 0:
            onward = quest._replace(start=lead.cell_on(query.board, -1))
            doors = DoorAnalysis(*after_lead(query.route_of(lead), grid), onward.start)
            try:
                onward_query = RouteQuery(doors, onward, query.max_states, max_cost=left)
                if rest := _route_from_rest(onward_query, values, is_intact):
                    offer(lead, rest)
            except SearchLimit as limit:
                if limit.best:
                    offer(lead, limit.best)
                limit.best = best_choice(choices, False, False)
                raise
    return best_choice(choices, is_intact, query.has_free_moves)
