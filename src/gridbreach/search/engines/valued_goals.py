"""The route to the best of some goals that have values: branch and bound, on top of any engine for plain goals.

The cheapest route to a set of goals ends at one of them. No goal of the set is any nearer, so only those of a lower
value can be better, and that route's cost bounds them all.
"""

from array import array
from bisect import bisect_left
from collections.abc import Sequence
from itertools import product
from math import inf
from typing import NamedTuple

from gridbreach.core import CARRIER_FEATURES, ENGINES, RELATIVE_TOLERANCE, costs_within, paced
from gridbreach.model.errors import SearchLimit
from gridbreach.model.position import Pos
from gridbreach.model.route import Route

from .dispatch import RouteQuery
from .relaxed import RelaxedGrid

# With more distinct values than this, one search of the whole range is the quicker way to rule goals out.
_FEW_VALUES = 4
# Goals are halved at the median of about so many.
_SAMPLE = 1000

# Some goals, by their places among all, in order. Millions of them are freed at once, since none is an object.
_Goals = Sequence[int]


class Forecast(NamedTuple):
    """No route is better than one of this total and so many breaks, and one to `end` should be as good."""

    end: Pos
    total: float
    breaks: int


def value_at(goals: list[int], values: Sequence[float] | None, cell: int) -> float:
    """Return a goal's value, which is 0 if there are none; or infinity for any other cell."""
    at = bisect_left(goals, cell)
    return inf if goals[at : at + 1] != [cell] else values[at] if values else 0.0


def best_valued_route(
    query: RouteQuery, values: Sequence[float], is_intact: bool, forecast: Forecast | None = None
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
    def __init__(self, query: RouteQuery, values: Sequence[float], is_intact: bool) -> None:
        self.query, self.values, self.is_intact = query, values, is_intact
        # No route to a goal is better than one of this cost and so many breaks.
        self.least_costs, self.least_breaks = array("d", [0]) * len(values), array("i", [0]) * len(values)
        self.best: Route | None = None
        self.total = inf

    def run(self, forecast: Forecast | None) -> None:
        if forecast is not None:
            self._route_to(self._goals_under(forecast.end))
            if not self._may_win(forecast.total, 0, forecast.breaks):
                return
        values, costs, breaks = self.values, self.least_costs, self.least_breaks
        goals = self._narrowed(range(len(values)))
        if not self.is_intact and self._has_many_values(goals):
            goals = self._with_least_costs(goals)
        pending = [goals]
        if goals:
            pending.append([min(paced(goals), key=lambda goal: costs[goal] + values[goal])])
        while pending:
            hopeful = (goal for goal in paced(pending.pop()) if self._may_win(values[goal], costs[goal], breaks[goal]))
            pending += filter(None, self._halves(self._narrowed(array("i", hopeful))))

    def _has_many_values(self, goals: _Goals) -> bool:
        seen = set()
        for goal in paced(goals):
            seen.add(self.values[goal])
            if len(seen) > _FEW_VALUES:
                return True
        return False

    def _halves(self, goals: _Goals) -> list[_Goals]:
        """Return the goals of the higher values, and the others."""
        if len(goals) < 2:
            return [goals]
        sample = sorted((self.values[goal], goal) for goal in goals[:: len(goals) // _SAMPLE + 1])
        median, halves = sample[len(sample) // 2], (array("i"), array("i"))
        for goal in paced(goals):
            halves[(self.values[goal], goal) < median].append(goal)
        return list(halves)

    def _lowest_value(self, goals: _Goals) -> float:
        return min(map(self.values.__getitem__, paced(goals)))

    def _goals_under(self, anchor: Pos) -> _Goals:
        query, size = self.query, self.query.mover.size
        covered = [query.board.cell_at(anchor.x + x, anchor.y + y) for y, x in product(range(size), repeat=2)]
        if size > 1:
            covered = list(filter(query.doors.rulebook().may_end_at, covered))
        places = ((bisect_left(query.goals, cell), cell) for cell in covered)
        return [at for at, cell in places if query.goals[at : at + 1] == [cell]]

    def _route_to(self, goals: _Goals) -> tuple[Route, float] | None:
        """Offer the route to the nearest of some goals, and return it with the value at its end."""
        if not goals:
            return None
        quest = self.query.quest
        if len(goals) < len(self.values):
            quest = quest._replace(goals=list(map(self.query.goals.__getitem__, paced(goals))))
        most = self.query.max_cost if self.is_intact else self._most_cost(self._lowest_value(goals))
        route = RouteQuery(self.query.doors, quest, self.query.max_states, max_cost=most).one_route(self.is_intact)
        return None if route is None else (route, self.offer(route))

    def _narrowed(self, goals: _Goals) -> _Goals:
        """Find the route to the nearest of some goals, and return those that might still be better."""
        if not (found := self._route_to(goals)):
            return []
        (route, value), costs = found, self.least_costs
        lower = array("i", (goal for goal in paced(goals) if self.values[goal] < value))
        for goal in paced(lower):
            if self.is_intact:
                costs[goal], self.least_breaks[goal] = route.cost, len(route.broken)
            else:
                costs[goal] = max(route.cost, costs[goal])
        return lower

    def offer(self, route: Route) -> float:
        """Keep a route if it is the best so far, and return the value at its end."""
        value = self._lowest_value(self._goals_under(route.cells[-1]))
        if self._may_win(value, route.cost, len(route.broken), route._path.move_count()):
            self.best, self.total = route, route.cost + value
        return value

    def _may_win(self, value: float, cost: float, breaks: int, steps: int = 0) -> bool:
        if self.best is None:
            return True
        spare_breaks = len(self.best.broken) - breaks
        gain = self.total - (cost + value)
        if abs(gain) <= self._slack(value) or (self.is_intact and spare_breaks):
            is_shorter = self.query.has_free_moves and steps < self.best._path.move_count()
            return spare_breaks > 0 or (is_shorter and not spare_breaks)
        return gain > 0

    def _most_cost(self, value: float) -> float:
        return min(self.total - value + self._slack(value), self.query.max_cost)

    def _slack(self, value: float) -> float:
        if self.best is None or (self.query.whole and value.is_integer() and self.total.is_integer()):
            return 0
        return RELATIVE_TOLERANCE * (self.best.cost + abs(self.total) + abs(value))

    def _with_least_costs(self, goals: _Goals) -> _Goals:
        """Bound each goal's cost by a search over cells, where one can. Leave out those that it shows to be too far."""
        query, doors = self.query, self.query.doors
        if query.features & CARRIER_FEATURES:
            # That search knows only where a mover comes to rest, and a route may end at a goal in mid-slide.
            return goals
        if ENGINES["label_astar"].accepts(query.features):
            rules = query.plain
        elif ENGINES["grid_bounds"].accepts(query.features):
            rules = RelaxedGrid(doors).rules(doors.bombs)
        else:
            return goals
        costs, near = costs_within(rules, query.start, self._most_cost(self._lowest_value(goals))), array("i")
        for goal in paced(goals):
            if (cost := costs.cost_at(*query.board.xy_of(query.goals[goal]))) is not None:
                self.least_costs[goal] = max(cost, self.least_costs[goal])
                near.append(goal)
        return near
