"""The route to the best of some goals that have values: branch and bound, on top of any engine for plain goals.

The cheapest route to a set of goals ends at one of them. No goal of the set is any nearer, so only those of a lower
value can be better, and that route's cost bounds them all.
"""

from bisect import bisect_left
from itertools import product
from math import inf
from typing import NamedTuple

from gridbreach.core import ENGINES, FEATURES, RELATIVE_TOLERANCE, costs_within
from gridbreach.model.errors import SearchLimit
from gridbreach.model.position import Pos
from gridbreach.model.route import Route

from .dispatch import RouteQuery
from .relaxed import RelaxedLevel

# With more distinct values than this, one search of the whole range is the quicker way to rule goals out.
_FEW_VALUES = 4


class Forecast(NamedTuple):
    """No route is better than one of this total and so many breaks, and one to `end` should be as good."""

    end: Pos
    total: float
    breaks: int


class _Goal(NamedTuple):
    value: float
    cell: int
    # No route there is better than one of this cost and so many breaks.
    least_cost: float = 0
    least_breaks: int = 0


def best_valued_route(
    query: RouteQuery, values: list[float], is_intact: bool, forecast: Forecast | None = None
) -> Route | None:
    """Return the route of the least cost plus value, and then of the fewest breaks; or the other way round."""
    search = _ValuedSearch(query, values, is_intact)
    try:
        search.run(forecast)
    except SearchLimit as limit:
        if limit.best is not None:
            search.offer(limit.best)
        limit.best = search.best
        raise
    return search.best


class _ValuedSearch:
    def __init__(self, query: RouteQuery, values: list[float], is_intact: bool) -> None:
        self.query, self.is_intact = query, is_intact
        self.values = values
        self.best: Route | None = None
        self.total = inf

    def run(self, forecast: Forecast | None) -> None:
        if forecast is not None:
            self._narrowed(self._goals_under(forecast.end))
            if not self._may_win(_Goal(forecast.total, 0, 0, forecast.breaks)):
                return
        goals = self._narrowed(list(map(_Goal, self.values, self.query.goals)))
        if len({goal.value for goal in goals}) > _FEW_VALUES and not self.is_intact:
            goals = self._with_least_costs(goals)
        pending = [sorted(goals)]
        if goals:
            pending.append([min(goals, key=lambda goal: goal.least_cost + goal.value)])
        while pending:
            left = self._narrowed(list(filter(self._may_win, pending.pop())))
            pending += filter(None, [left[len(left) // 2 :], left[: len(left) // 2]])

    def _goals_under(self, anchor: Pos) -> list[_Goal]:
        query, size = self.query, self.query.mover.size
        covered = [query.board.cell_at(anchor.x + x, anchor.y + y) for y, x in product(range(size), repeat=2)]
        if size > 1:
            covered = list(filter(query.doors.rulebook().may_end_at, covered))
        places = ((bisect_left(query.goals, cell), cell) for cell in covered)
        return [_Goal(self.values[at], cell) for at, cell in places if query.goals[at : at + 1] == [cell]]

    def _narrowed(self, goals: list[_Goal]) -> list[_Goal]:
        """Find the route to the nearest of some goals, and return those that might still be better."""
        if not goals:
            return []
        quest = self.query.quest._replace(goals=sorted(goal.cell for goal in goals))
        query = RouteQuery(self.query.doors, quest, self.query.max_states)
        query.max_cost = inf if self.is_intact else self._most_cost(min(goals).value)
        routes = query.intact() if self.is_intact else query.cheapest()
        if not routes:
            return []
        cost, value = routes[0].cost, self.offer(routes[0])
        lower = [goal for goal in goals if goal.value < value]
        if self.is_intact:
            return [_Goal(goal.value, goal.cell, cost, len(routes[0].broken)) for goal in lower]
        return [_Goal(goal.value, goal.cell, max(cost, goal.least_cost)) for goal in lower]

    def offer(self, route: Route) -> float:
        """Keep a route if it is the best so far, and return the value at its end."""
        value = min(self._goals_under(route.cells[-1])).value
        if self._may_win(_Goal(value, 0, route.cost, len(route.broken))):
            self.best, self.total = route, route.cost + value
        return value

    def _may_win(self, goal: _Goal) -> bool:
        if self.best is None:
            return True
        spare_breaks = len(self.best.broken) - goal.least_breaks
        gain = self.total - (goal.least_cost + goal.value)
        if abs(gain) <= self._slack(goal.value) or (self.is_intact and spare_breaks):
            return spare_breaks > 0
        return gain > 0

    def _most_cost(self, value: float) -> float:
        return self.total - value + self._slack(value)

    def _slack(self, value: float) -> float:
        if self.best is None or (self.query.whole and value.is_integer() and self.total.is_integer()):
            return 0
        return RELATIVE_TOLERANCE * (self.best.cost + abs(self.total) + abs(value))

    def _with_least_costs(self, goals: list[_Goal]) -> list[_Goal]:
        """Bound each goal's cost by a search over cells, where one can. Leave out those that it shows to be too far."""
        query, doors = self.query, self.query.doors
        if query.features & (FEATURES["ice"] | FEATURES["forced_links"]):
            # That search knows only where a mover comes to rest, and a route may end at a goal in mid-slide.
            return goals
        if ENGINES["label_astar"].accepts(query.features):
            rules = query.plain
        elif ENGINES["grid_bounds"].accepts(query.features):
            rules = RelaxedLevel(doors).rules(doors.bombs)
        else:
            return goals
        costs = costs_within(rules, query.start, self._most_cost(min(goal.value for goal in goals)))
        bounded = ((goal, costs.cost_at(*query.board.xy_of(goal.cell))) for goal in goals)
        return [_Goal(goal.value, goal.cell, max(cost, goal.least_cost)) for goal, cost in bounded if cost is not None]
