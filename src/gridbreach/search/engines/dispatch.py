"""Routes on maps with doors or bombs: settle what the grid searches can, and give the planner the rest."""

from collections.abc import Callable
from contextlib import suppress
from math import inf, isclose

from gridbreach.core import (
    Board,
    MoveRules,
    OutOfStates,
    RawPath,
    after_any_breaks,
    cheapest_path,
    intact_path,
    tradeoff_paths,
    window_of,
)
from gridbreach.model.encoding import SOLID
from gridbreach.model.errors import CostOverflow
from gridbreach.model.grid import Grid
from gridbreach.model.route import Route

from .door_analysis import DoorAnalysis, rules_for
from .translate import limit_explained, solver_for

Kernel = Callable[[MoveRules, int, list[int], float], list[RawPath]]

_ADVICE = "ask for less: fewer breaks, fewer stops, or fewer single-use keys and bombs on the map"
# Up to this many items are each tested for lying too far off the way.
_FEW_ITEMS = 6
# A first try at proving that there is no route gets this many states.
_GLANCE = 2_000
_SMALLEST_WINDOW = 32
# With floor this dear, the planner's bounds may add up to infinity, which it reads as "no way".
_OVERFLOWING_COST = 1e290


class RouteQuery:
    """One question about routes. Each method returns a list, which is empty if there is no route.

    With `stops` it is a tour, for which only `cheapest` may be asked.

    Two relaxations frame the answer. The *plain* route uses only what the mover holds, so it can be played. The
    *relaxed* route has every key and bomb for free, so none is better.
    """

    def __init__(
        self,
        grid: Grid,
        doors: DoorAnalysis,
        start: int,
        goals: list[int],
        max_states: float,
        stops: list[int] | None = None,
    ) -> None:
        self.codec, self.board, self.mover, self.doors = grid._codec, grid._board, doors.mover, doors
        self.start, self.goals, self.stops, self.max_states = start, goals, stops, max_states
        self.plain = rules_for(self.board, self.mover, doors.plain_kinds())
        self.is_plain = stops is None and not doors.bombs and not doors.need_memory()
        self.whole, self.max_cost = self.plain.whole, inf

    def cheapest(self) -> list[Route]:
        return self._answer(cheapest_path, self._cheapest)

    def intact(self) -> list[Route]:
        return self._answer(intact_path, self._intact)

    def tradeoffs(self) -> list[Route]:
        return self._answer(tradeoff_paths, self._tradeoffs)

    def _answer(self, kernel: Kernel, planned: Callable[[], list[RawPath]]) -> list[Route]:
        if self.is_plain:
            paths = kernel(self.plain, self.start, self.goals, self.max_cost)
        else:
            with limit_explained(self.max_states, _ADVICE):
                paths = planned()
        return [self.route_of(path) for path in paths]

    def route_of(self, path: RawPath) -> Route:
        return Route(path, self.codec, self.mover, self.whole)

    def _relaxed(self) -> MoveRules:
        return rules_for(self.board, self.mover, self.doors.relaxed_kinds(), self.doors.bombs)

    def _cheapest(self) -> list[RawPath]:
        if self.stops is not None:
            return self._planned(self.max_cost)
        relaxed = cheapest_path(self._relaxed(), self.start, self.goals, self.max_cost)
        if not relaxed:
            return []
        least = relaxed[0][0]
        plain: list[RawPath] = cheapest_path(self.plain, self.start, self.goals, least)
        if plain and plain[0][1] == relaxed[0][1]:
            return plain
        if nearby := self._planned_nearby(least):
            return nearby
        plain = plain or cheapest_path(self.plain, self.start, self.goals, self.max_cost)
        if self._items_are_useless(plain[0][0] if plain else self.max_cost):
            return plain
        return self._planned(plain[0][0] if plain else self.max_cost)

    def _intact(self) -> list[RawPath]:
        relaxed = intact_path(self._relaxed(), self.start, self.goals, self.max_cost)
        if not relaxed:
            return []
        plain = intact_path(self.plain, self.start, self.goals, self.max_cost)
        if (plain and _is_tie(plain[0], relaxed[0])) or self._items_are_useless(inf):
            return plain
        fewest = relaxed[0][1]
        most = min(self.mover.breaks + self.doors.bombs, self.board.walls())
        for cap in range(fewest, int(most) + 1):
            if paths := self._planned(self.max_cost, cap):
                return paths
            if cap == fewest < most and self._is_hopeless():
                break
        return []

    def _tradeoffs(self) -> list[RawPath]:
        if self._items_are_useless(inf):
            return tradeoff_paths(self.plain, self.start, self.goals, inf)
        paths = self._cheapest()
        while paths and paths[0][1] and (fewer := self._planned(inf, paths[0][1] - 1)):
            paths[: 1 if _is_tie(fewer[0], paths[0], by_breaks=False) else 0] = fewer
        return paths

    def _items_are_useless(self, max_cost: float) -> bool:
        """Tell whether only items could improve on the plain route, and each lies too far off the way."""
        items = self.doors.useful_items(_FEW_ITEMS)
        if items is None:
            return False
        relaxed = self._relaxed()
        onward = after_any_breaks(relaxed)
        for item in items:
            there = cheapest_path(relaxed, self.start, [item], max_cost)
            # The slack keeps rounding from ruling out an item that only ties.
            if there and cheapest_path(onward, item, self.goals, max_cost * (1 + 1e-9) - there[0][0]):
                return False
        return True

    def _planned_nearby(self, least: float) -> list[RawPath]:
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
            if paths := self._solved(window, start, [goal for goal in goals if goal], max_cost, inf):
                return paths
            radius *= 4
        return []

    def _planned(self, max_cost: float, most_breaks: float = inf) -> list[RawPath]:
        return self._solved(self.board, self.start, self.goals, max_cost, most_breaks)

    def _solved(self, board: Board, start: int, goals: list[int], max_cost: float, most_breaks: float) -> list[RawPath]:
        solver = solver_for(
            self.doors, start, goals, self.max_states, board=board, stops=self.stops, most_breaks=most_breaks
        )
        is_route = self.stops is None
        if not solver.relaxed_solvable(self.stops or []):
            return []
        with suppress(OutOfStates):
            if is_route and not solver.can_win(_GLANCE):
                return []
        try:
            path = solver.cheapest_win(max_cost)
        except OutOfStates:
            if is_route and not solver.can_win():
                return []
            raise
        if not path and board.dearest > _OVERFLOWING_COST:
            raise CostOverflow
        return [path] if path else []

    def _is_hopeless(self) -> bool:
        solver = solver_for(self.doors, self.start, self.goals, self.max_states)
        with suppress(OutOfStates):
            return not solver.can_win()
        return False


def _is_tie(one: RawPath, other: RawPath, *, by_breaks: bool = True) -> bool:
    close = one[0] == other[0] or (not one[0].is_integer() and isclose(one[0], other[0], rel_tol=2**-42))
    return close and (one[1] == other[1] or not by_breaks)
