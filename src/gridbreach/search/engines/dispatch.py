"""Picks the engines for a question about routes: the grid searches settle what they can, and a solver the rest."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from math import inf, isclose

from gridbreach.core import (
    ENGINES,
    FEATURES,
    MECHANIC_FEATURES,
    RELATIVE_TOLERANCE,
    ROUNDING_MARGIN,
    Board,
    CellPath,
    GaveUp,
    MoveRules,
    OutOfStates,
    RawPath,
    after_any_breaks,
    cheapest_path,
    greedy_tour,
    intact_path,
    replayed_path,
    tradeoff_paths,
    window_of,
)
from gridbreach.model.encoding import SOLID
from gridbreach.model.errors import CostOverflow
from gridbreach.model.grid import Grid
from gridbreach.model.mover import Mover
from gridbreach.model.route import Route

from ..limits import undecided
from .digging import Excavation, settle, states_worth_trying, suits_digging
from .door_analysis import DoorAnalysis
from .quest import Quest
from .relevance import inventory_feature
from .translate import AnySolver, solver_for

Search = Callable[[], list[RawPath]]

_ADVICE = "ask for less: fewer breaks, fewer stops, or fewer single-use keys and bombs on the map"
# Up to this many items are each tested for lying too far off the way.
_FEW_ITEMS = 6
# A first try at proving that there is no route gets this many states.
_GLANCE = 2_000
_SMALLEST_WINDOW = 32
_MANY_STOPS = 16
# A cost that one search found is a limit for another only with this much to spare, since they round differently.
_MARGIN = 1 + ROUNDING_MARGIN
# With floor this dear, the solver's bounds may add up to infinity, which it reads as "no way".
_OVERFLOWING_COST = 1e290


class RouteQuery:
    """One question about routes. Each method returns a list, which is empty if there is no route.

    Of a tour, only `cheapest` may be asked.

    Two grid searches bound the answer. The *plain* route uses only what the mover holds, so it can be played. The
    *relaxed* route has every key and bomb for free, so none is better. So a plain route that ties with it is the best.
    """

    def __init__(self, doors: DoorAnalysis, quest: Quest, max_states: float, solver: AnySolver | None = None) -> None:
        """A caller that has a solver for this very question may lend it, with all that it has found out."""
        self._solver = solver
        self.board, self.mover, self.doors = doors.board, doors.mover, doors
        self.quest, self.start, self.goals, self.max_states = quest, quest.start, quest.goals or [], max_states
        self.plain = doors.rules(doors.plain_kinds())
        self.features = self.plain.features | inventory_feature(doors) | quest.features()
        self.has_mechanics = bool(self.features & MECHANIC_FEATURES)
        self.whole, self.max_cost = self.plain.whole, inf
        # The cheapest route that can be played, of those found so far.
        self.best: RawPath | None = None

    def cheapest(self) -> list[Route]:
        return self._answer(self._plain_cheapest, self._cheapest, self._replayed)

    def intact(self) -> list[Route]:
        return self._answer(self._plain_intact, self._intact)

    def tradeoffs(self) -> list[Route]:
        return self._answer(self._plain_tradeoffs, self._tradeoffs)

    def route_of(self, path: RawPath) -> Route:
        return Route(path, self.mover, self.whole)

    def _allows(self, engine: str) -> bool:
        return bool(ENGINES[engine].accepts(self.features))

    def _answer(
        self, plain: Search, with_inventory: Search, shortcut: Callable[[], list[RawPath] | None] = lambda: None
    ) -> list[Route]:
        try:
            paths = shortcut()
            if paths is None and self._allows("label_astar"):
                paths = plain()
                # Over floor that costs nothing, a path may turn back beside the crumbling floor that it has left.
                paths = paths if not self.has_mechanics or all(path.is_legal for path in paths) else None
            return [self.route_of(path) for path in (with_inventory() if paths is None else paths)]
        except GaveUp as cause:
            raise undecided(cause, self.max_states, _ADVICE, self.route_of(self.best) if self.best else None) from None

    def _noted(self, paths: list[RawPath]) -> list[RawPath]:
        for path in paths:
            if path.is_legal and (self.best is None or path.cost < self.best.cost):
                self.best = path
        return paths

    # The grid searches.

    def _open_goals(self) -> list[int]:
        """Return the goals at which a route may end if nothing changes on the way."""
        if self.features & FEATURES["conditional_tiles"] and self.quest.heeds_needs:
            return list(filter(self.doors.rulebook().may_end_at, self.goals))
        return self.goals

    def _replayed(self) -> list[RawPath] | None:
        if not self.has_mechanics or not self._allows("relaxed_replay"):
            return None
        # For a big body, `may_end` would look only at the anchor's cell.
        goals = self._open_goals() if self.mover.size > 1 else self.goals
        return replayed_path(self._relaxed(), self.doors.rulebook(), self.start, goals, self.max_cost)

    def _with_actions(self, paths: list[CellPath]) -> list[RawPath]:
        rulebook = self.doors.rulebook()
        return self._noted([path.replayed_by(rulebook) for path in paths])

    def _plain_cheapest(self, max_cost: float | None = None) -> list[RawPath]:
        max_cost = self.max_cost if max_cost is None else max_cost
        return self._with_actions(cheapest_path(self.plain, self.start, self._open_goals(), max_cost))

    def _plain_intact(self) -> list[RawPath]:
        return self._with_actions(intact_path(self.plain, self.start, self._open_goals(), self.max_cost))

    def _plain_tradeoffs(self) -> list[RawPath]:
        found: list[CellPath] = []
        try:
            return self._with_actions(tradeoff_paths(self.plain, self.start, self._open_goals(), self.max_cost, found))
        except GaveUp:
            self._with_actions(found[:1])
            raise

    def _relaxed(self) -> MoveRules:
        return self.doors.rules(self.doors.relaxed_kinds(), extra_breaks=self.doors.bombs)

    def _items_are_useless(self, max_cost: float) -> bool:
        """Tell whether only items could improve on the plain route, and each lies too far off the way.

        An item cannot help if even the relaxed way through it costs more than `max_cost`.
        """
        items = self.doors.useful_items(_FEW_ITEMS)
        if items is None or not self._allows("far_items"):
            return False
        relaxed = self._relaxed()
        onward = after_any_breaks(relaxed)
        for item in items:
            there = cheapest_path(relaxed, self.start, [item], max_cost)
            # The slack keeps rounding from ruling out an item that only ties.
            if there and cheapest_path(onward, item, self.goals, max_cost * _MARGIN - there[0].cost):
                return False
        return True

    # The same questions with an inventory.

    def _cheapest(self) -> list[RawPath]:
        is_long_tour = len(self.quest.stops) >= _MANY_STOPS
        if is_long_tour and (self.quest.goals is None or self._open_goals()) and self._allows("greedy_tour"):
            # The best tour may never be found, so have one in hand.
            stops = list(self.quest.stops)
            tours = greedy_tour(self.plain, self.doors.rulebook(), self.start, stops, self._open_goals())
            # A switch on the way may have shut the goal.
            self._noted([tour for tour in tours if tour.may_end or self.quest.goals is None])
        if not self._allows("grid_bounds"):
            return self._planned(self.max_cost)
        relaxed = cheapest_path(self._relaxed(), self.start, self.goals, self.max_cost)
        if not relaxed:
            return []
        plain = self._plain_cheapest(relaxed[0].cost)
        if plain and plain[0].breaks == relaxed[0].breaks:
            return plain
        if nearby := self._planned_nearby(relaxed[0].cost):
            return nearby
        plain = plain or self._plain_cheapest()
        most = plain[0].cost if plain else self.max_cost
        if self._items_are_useless(most):
            return plain
        return self._planned(most if self.whole else min(most * _MARGIN, self.max_cost)) or plain

    def _intact(self) -> list[RawPath]:
        fewest = 0
        if self._allows("grid_bounds"):
            relaxed = intact_path(self._relaxed(), self.start, self.goals, self.max_cost)
            if not relaxed:
                return []
            plain, fewest = self._plain_intact(), relaxed[0].breaks
            is_best = plain and plain[0].breaks == fewest and _is_tie(plain[0].cost, relaxed[0].cost)
            if is_best or self._items_are_useless(inf):
                return plain
        most = min(self.mover.breaks + self.doors.bombs, self.board.walls())
        for cap in range(fewest, int(most) + 1):
            if paths := self._planned(self.max_cost, cap):
                return paths
            if cap == fewest < most and self._is_hopeless():
                break
        return []

    def _tradeoffs(self) -> list[RawPath]:
        if self._items_are_useless(inf):
            return self._plain_tradeoffs()
        paths = self._cheapest()
        while paths and paths[0].breaks and (fewer := self._planned(inf, paths[0].breaks - 1)):
            paths[: 1 if _is_tie(fewer[0].cost, paths[0].cost) else 0] = fewer
        return paths

    def _planned_nearby(self, least: float) -> list[RawPath]:
        """Plan in ever larger windows round the start. A route too cheap to leave its window is the best of all."""
        board, (x, y) = self.board, self.board.xy_of(self.start)
        radius = max(_SMALLEST_WINDOW, 2 * least / board.cheapest) if board.cheapest else inf
        while 32 * radius * radius < board.width * board.height and self._allows("nearby_window"):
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
        quest = self.quest._replace(
            start=start, goals=None if self.quest.goals is None else goals, most_breaks=most_breaks
        )
        if not suits_digging(self.doors, board, quest, self.features | FEATURES["inventory"]):
            return self._searched(board, quest, max_cost, self.max_states)
        dig = Excavation(self.doors, board, quest, max_cost)
        if states := min(states_worth_trying(dig), self.max_states):
            with suppress(OutOfStates):
                return self._searched(board, quest, max_cost, states)
        try:
            is_settled = settle(dig, self.max_states)
        finally:
            dug = self._noted([dig.best] if dig.best else [])
        paths = [] if is_settled else self._searched(dig.narrowed, quest, dig.bound[0], self.max_states)
        # The narrowed board may lack the dug route, and have one as cheap with more breaks.
        return paths if paths and dig.could_gain_by((paths[0].cost, paths[0].breaks)) else dug

    def _searched(self, board: Board, quest: Quest, max_cost: float, max_states: float) -> list[RawPath]:
        is_same = board is self.board and max_states == self.max_states and quest.most_breaks == self.quest.most_breaks
        solver = self._solver if self._solver and is_same else solver_for(self.doors, quest, max_states, board=board)
        is_route = not self.quest.stops
        with self._keeping_best(solver):
            if self.best is None or self.best.breaks > quest.most_breaks:
                if not solver.relaxed_solvable():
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
        return self._noted([path] if path else [])

    def _is_hopeless(self) -> bool:
        solver = solver_for(self.doors, self.quest, self.max_states)
        with suppress(OutOfStates), self._keeping_best(solver):
            return not solver.can_win()
        return False

    @contextmanager
    def _keeping_best(self, solver: AnySolver) -> Iterator[None]:
        """If a solver gives up within this block, keep the best win that it had found."""
        try:
            yield
        except GaveUp:
            self._noted([solver.best] if solver.best else [])
            raise


def route_query(grid: Grid, mover: Mover, start: int, goals: list[int], max_states: float) -> RouteQuery:
    return RouteQuery(DoorAnalysis(grid, mover, start), Quest(start, goals), max_states)


def _is_tie(one: float, other: float) -> bool:
    return one == other or (not one.is_integer() and isclose(one, other, rel_tol=RELATIVE_TOLERANCE))
