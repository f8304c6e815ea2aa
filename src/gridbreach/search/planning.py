"""Routes on maps with doors or bombs: settle what the grid searches can, and give the planner the rest."""

from collections.abc import Callable
from contextlib import suppress
from math import inf, isclose

from gridbreach.core import (
    Board,
    OutOfStates,
    Rules,
    Trail,
    after_any_breaks,
    cheapest_trail,
    intact_trail,
    tradeoff_trails,
    window_of,
)
from gridbreach.model.encoding import SOLID
from gridbreach.model.errors import CostOverflow
from gridbreach.model.grid import Grid
from gridbreach.model.route import Route

from .doors import Doors, rules_for
from .solving import limit_explained, solver_for

Kernel = Callable[[Rules, int, list[int], float], list[Trail]]

_ADVICE = "ask for less: fewer breaks, fewer stops, or fewer single-use keys and bombs on the map"
# Up to this many items are each tested for lying too far off the way.
_FEW_ITEMS = 6
# A first try at proving that there is no route gets this many states.
_GLANCE = 2_000
_SMALLEST_WINDOW = 32
# With floor this dear, the planner's bounds may add up to infinity, which it reads as "no way".
_OVERFLOWING_COST = 1e290


class Plan:
    """One question about routes. Each method returns a list, which is empty if there is no route.

    With `stops` it is a tour, for which only `cheapest` may be asked.

    Two relaxations frame the answer. The *plain* route uses only what the mover holds, so it can be played. The
    *hopeful* route has every key and bomb for free, so none is better.
    """

    def __init__(
        self, grid: Grid, doors: Doors, start: int, goals: list[int], max_states: float, stops: list[int] | None = None
    ) -> None:
        self.codec, self.board, self.mover, self.doors = grid._codec, grid._board, doors.mover, doors
        self.start, self.goals, self.stops, self.max_states = start, goals, stops, max_states
        self.plain = rules_for(self.board, self.mover, doors.plain_kinds())
        self.is_plain = stops is None and not doors.bombs and not doors.need_memory()
        self.whole, self.max_cost = self.plain.whole, inf

    def cheapest(self) -> list[Route]:
        return self._answer(cheapest_trail, self._cheapest)

    def intact(self) -> list[Route]:
        return self._answer(intact_trail, self._intact)

    def tradeoffs(self) -> list[Route]:
        return self._answer(tradeoff_trails, self._tradeoffs)

    def _answer(self, kernel: Kernel, planned: Callable[[], list[Trail]]) -> list[Route]:
        if self.is_plain:
            trails = kernel(self.plain, self.start, self.goals, self.max_cost)
        else:
            with limit_explained(self.max_states, _ADVICE):
                trails = planned()
        return [self.route_of(trail) for trail in trails]

    def route_of(self, trail: Trail) -> Route:
        return Route(trail, self.codec, self.mover, self.whole)

    def _hopeful(self) -> Rules:
        return rules_for(self.board, self.mover, self.doors.hopeful_kinds(), self.doors.bombs)

    def _cheapest(self) -> list[Trail]:
        if self.stops is not None:
            return self._planned(self.max_cost)
        hopeful = cheapest_trail(self._hopeful(), self.start, self.goals, self.max_cost)
        if not hopeful:
            return []
        least = hopeful[0][0]
        plain: list[Trail] = cheapest_trail(self.plain, self.start, self.goals, least)
        if plain and plain[0][1] == hopeful[0][1]:
            return plain
        if nearby := self._planned_nearby(least):
            return nearby
        plain = plain or cheapest_trail(self.plain, self.start, self.goals, self.max_cost)
        if self._items_are_useless(plain[0][0] if plain else self.max_cost):
            return plain
        return self._planned(plain[0][0] if plain else self.max_cost)

    def _intact(self) -> list[Trail]:
        hopeful = intact_trail(self._hopeful(), self.start, self.goals, self.max_cost)
        if not hopeful:
            return []
        plain = intact_trail(self.plain, self.start, self.goals, self.max_cost)
        if (plain and _is_tie(plain[0], hopeful[0])) or self._items_are_useless(inf):
            return plain
        fewest = hopeful[0][1]
        most = min(self.mover.breaks + self.doors.bombs, self.board.walls())
        for cap in range(fewest, int(most) + 1):
            if trails := self._planned(self.max_cost, cap):
                return trails
            if cap == fewest < most and self._is_hopeless():
                break
        return []

    def _tradeoffs(self) -> list[Trail]:
        if self._items_are_useless(inf):
            return tradeoff_trails(self.plain, self.start, self.goals, inf)
        trails = self._cheapest()
        while trails and trails[0][1] and (fewer := self._planned(inf, trails[0][1] - 1)):
            trails[: 1 if _is_tie(fewer[0], trails[0], by_breaks=False) else 0] = fewer
        return trails

    def _items_are_useless(self, max_cost: float) -> bool:
        """Tell whether only items could improve on the plain route, and each lies too far off the way."""
        items = self.doors.useful_items(_FEW_ITEMS)
        if items is None:
            return False
        hopeful = self._hopeful()
        onward = after_any_breaks(hopeful)
        for item in items:
            there = cheapest_trail(hopeful, self.start, [item], max_cost)
            # The slack keeps rounding from ruling out an item that only ties.
            if there and cheapest_trail(onward, item, self.goals, max_cost * (1 + 1e-9) - there[0][0]):
                return False
        return True

    def _planned_nearby(self, least: float) -> list[Trail]:
        """Plan in ever larger windows round the start. A route too cheap to leave its window is the best of all."""
        board, (x, y) = self.board, self.board.xy_of(self.start)
        radius = max(_SMALLEST_WINDOW, 2 * least / board.cheapest) if board.cheapest else inf
        while 32 * radius * radius < board.width * board.height:
            margin = int(radius) + self.mover.size
            left, top = max(x - margin, 0), max(y - margin, 0)
            width, height = min(x + margin + 1, board.width) - left, min(y + margin + 1, board.height) - top
            window = window_of(board, left, top, width, height, SOLID)
            start, *goals = (window.locate((x - left, y - top)) for x, y in map(board.xy_of, [self.start, *self.goals]))
            max_cost = min(int(radius) * board.cheapest, self.max_cost)
            if trails := self._solved(window, start, [goal for goal in goals if goal], max_cost, inf):
                return trails
            radius *= 4
        return []

    def _planned(self, max_cost: float, most_breaks: float = inf) -> list[Trail]:
        return self._solved(self.board, self.start, self.goals, max_cost, most_breaks)

    def _solved(self, board: Board, start: int, goals: list[int], max_cost: float, most_breaks: float) -> list[Trail]:
        solver = solver_for(
            self.doors, start, goals, self.max_states, board=board, stops=self.stops, most_breaks=most_breaks
        )
        is_route = self.stops is None
        if not solver.has_hope(self.stops or []):
            return []
        with suppress(OutOfStates):
            if is_route and not solver.can_win(_GLANCE):
                return []
        try:
            trail = solver.cheapest_win(max_cost)
        except OutOfStates:
            if is_route and not solver.can_win():
                return []
            raise
        if not trail and board.dearest > _OVERFLOWING_COST:
            raise CostOverflow
        return [trail] if trail else []

    def _is_hopeless(self) -> bool:
        solver = solver_for(self.doors, self.start, self.goals, self.max_states)
        with suppress(OutOfStates):
            return not solver.can_win()
        return False


def _is_tie(one: Trail, other: Trail, *, by_breaks: bool = True) -> bool:
    close = one[0] == other[0] or (not one[0].is_integer() and isclose(one[0], other[0], rel_tol=2**-42))
    return close and (one[1] == other[1] or not by_breaks)
