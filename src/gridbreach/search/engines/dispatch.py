"""Picks the engines for a question about routes: the grid searches settle what they can, and the planner the rest."""

from collections.abc import Callable
from contextlib import nullcontext, suppress
from math import inf, isclose

from gridbreach.core import (
    CARRIER_FEATURES,
    ENGINES,
    FEATURES,
    RELATIVE_TOLERANCE,
    CellPath,
    GaveUp,
    OutOfStates,
    RawPath,
    cheapest_path,
    copy_of,
    events_within,
    greedy_tour,
    intact_path,
    links_are_beyond,
    may_meet_event,
    paced,
    plain_path,
    put_all,
    retold,
    tradeoff_paths,
    window_of,
)
from gridbreach.model.caching import cached_property
from gridbreach.model.definitions import Definitions
from gridbreach.model.encoding import EXCLUDED, KEY, SOLID
from gridbreach.model.grid import Grid, grid_on
from gridbreach.model.mover import Mover
from gridbreach.model.route import Route
from gridbreach.model.validation import LARGEST_EXACT

from ..limits import undecided
from .door_analysis import DoorAnalysis
from .far_items import without_far_items
from .fewest_steps import with_tolls
from .planner import MARGIN, Planner
from .pushing import (
    may_bring_back_blocks,
    may_meet_a_block,
    with_blocks_in_place,
    with_blocks_lifted,
    without_blocks,
)
from .quest import Quest
from .relevance import inventory_feature
from .translate import AnySolver, rulebook_for_play

Search = Callable[["RouteQuery"], list[RawPath]]

_ADVICE = "ask for less: fewer breaks, fewer stops, or fewer single-use keys and bombs on the map"
_SMALLEST_WINDOW = 32
_MANY_STOPS = 16


class RouteQuery:
    """One question about routes. `cheapest`, `intact` and `tradeoffs` return an empty list if there is none.

    Of a tour, only `cheapest` may be asked.

    Two searches bound the answer. The *plain* route uses only what the mover holds. It comes first, so that nothing
    worse is ever the best in hand, and it is the answer if no event lies within its cost. The *relaxed* route has all
    that could be gained for free, so none is better, and a real route that ties with it is the best.
    """

    def __init__(
        self,
        doors: DoorAnalysis,
        quest: Quest,
        max_states: float,
        solver: AnySolver | None = None,
        max_cost: float = inf,
    ) -> None:
        """`solver` is as for `Planner`."""
        self.board, self.mover, self.doors = doors.board, doors.mover, doors
        self.quest, self.start, self.goals, self.max_states = quest, quest.start, quest.goals or [], max_states
        self.plain = doors.rules(doors.plain_kinds())
        self.features = self.plain.features | inventory_feature(doors) | quest.features()
        if self.features & FEATURES["inventory"] or doors.may_push or doors.blocks:
            self.features |= doors.features()
        self.whole, self.max_cost = self.plain.whole, max_cost
        self.planner = Planner(doors, quest, self.features, max_states, solver)
        # The cheapest plain route or none, if the caller has it already.
        self.plain_paths: list[RawPath] | None = None

    @property
    def best(self) -> RawPath | None:
        return self.planner.best

    @property
    def has_free_moves(self) -> bool:
        return self.doors.tiles.has_free_moves(self.board)

    def cheapest(self) -> list[Route]:
        return self._answer(RouteQuery._cheapest_tour if self.quest.stops else RouteQuery._cheapest)

    def intact(self) -> list[Route]:
        return self._answer(RouteQuery._intact)

    def tradeoffs(self) -> list[Route]:
        return self._answer(RouteQuery._tradeoffs)

    def one_route(self, is_intact: bool) -> Route | None:
        return next(iter(self.intact() if is_intact else self.cheapest()), None)

    def route_of(self, path: RawPath) -> Route:
        return Route(path, self.mover, self.whole)

    def _allows(self, engine: str) -> bool:
        return bool(ENGINES[engine].accepts(self.features))

    def _answer(self, search: Search) -> list[Route]:
        try:
            paths = self._among_blocks(search) if self.doors.may_push else search(self)
        except GaveUp as cause:
            best = next(map(self.route_of, self._in_hand()), None)
            raise undecided(cause, self.max_states, _ADVICE, best) from None
        return list(map(self.route_of, map(self._with_fewest_steps, paths) if self.has_free_moves else paths))

    def _with_fewest_steps(self, path: RawPath) -> RawPath:
        """The grid searches break ties by steps, and the others do not."""
        if self.quest.stops or not (path.has_free_step() or self.board.features & FEATURES["free_floor"]):
            return path
        with suppress(GaveUp):
            if self._has_grid_search() and self.plain_paths == [path] and self._is_final([path], self._most_cost()):
                return path
            bounds = self._relaxed_cheapest if self._allows("grid_bounds") else []
            if bounds and _is_as_good(path, bounds[0]) and path.move_count() == bounds[0].move_count():
                return path
            shorter = with_tolls(self.doors, self.quest, path, self.max_states)
            return shorter if shorter and _is_as_good(shorter, path) else path
        return path

    def _noted(self, paths: list[RawPath]) -> list[RawPath]:
        for path in paths:
            self.planner.offer(path)
        return paths

    def _most_cost(self) -> float:
        """Return a cost that the cheapest route is known not to pass."""
        return min(self._with_margin(self.best.cost), self.max_cost) if self.best else self.max_cost

    def _with_margin(self, cost: float) -> float:
        return cost if self.whole and cost < LARGEST_EXACT else cost * MARGIN

    # The grid searches.

    @cached_property
    def _open_goals(self) -> list[int]:
        """Return the goals at which a route may end if nothing changes on the way."""
        if self.features & FEATURES["conditional_tiles"] and self.quest.heeds_needs:
            return list(filter(self.doors.rulebook().may_end_at, paced(self.goals)))
        return self.goals

    def _with_actions(self, paths: list[CellPath]) -> list[RawPath]:
        rulebook = self.doors.rulebook()
        return self._noted([path.replayed_by(rulebook) for path in paths])

    def _plain_cheapest(self) -> list[RawPath]:
        if self.plain_paths is None:
            path, _ = plain_path(self.plain, self.doors.rulebook(), self.start, self._open_goals, self.max_cost)
            self.plain_paths = [path] if path else []
        if self._noted(self.plain_paths) and self.best is None:
            # An event on the way has spoilt it, so have in hand the route that keeps off them all.
            board, events = copy_of(self.board), events_within(self.doors.rulebook(), self.start, self.goals, inf)
            put_all(board, [cell for cell in events if cell != self.start], EXCLUDED, 0, 0)
            rules = self.doors.rules(self.doors.plain_kinds(), board)
            self._with_actions(cheapest_path(rules, self.start, self._open_goals, self.max_cost))
        return self.plain_paths

    def _plain_intact(self) -> list[RawPath]:
        return self._with_actions(intact_path(self.plain, self.start, self._open_goals, self.max_cost))

    def _plain_tradeoffs(self) -> list[RawPath]:
        found: list[CellPath] = []
        try:
            return self._with_actions(tradeoff_paths(self.plain, self.start, self._open_goals, self.max_cost, found))
        except GaveUp:
            self._with_actions(found[:1])
            raise

    def _has_grid_search(self) -> bool:
        return self._allows("label_astar") or self._allows("grid_bounds")

    def _is_final(self, plain: list[RawPath], most_cost: float) -> bool:
        """Tell whether the plain routes are the answer, given that none over this cost could be part of it."""
        # Even with nothing to remember, a path over free floor may turn back beside the crumbling floor that it left.
        if not all(map(self.planner.is_playable, plain)):
            return False
        return self._allows("label_astar") or not (
            self.doors.starts_on_door
            or may_meet_event(self.plain, self.doors.rulebook(), self.start, self.goals, most_cost, False)
        )

    @cached_property
    def _relaxed_cheapest(self) -> list[CellPath]:
        return cheapest_path(self.planner.relaxed.rules(self.doors.bombs), self.start, self.goals, self._most_cost())

    def _settled_by(self, relaxed: list[CellPath], plain: list[RawPath]) -> list[RawPath] | None:
        """Return the answer if there is no relaxed route, or if it or a plain one can be played as well as it."""
        if not relaxed:
            return []
        bound, is_small = relaxed[0], self.mover.size == 1
        # A plain route may open a goal that it was not aiming at, and go on past it.
        plain = plain if len(self._open_goals) == len(self.goals) else []
        for path in plain + self._noted([bound.tried_by(self.doors.rulebook())] if is_small else []):
            if self.planner.is_playable(path) and _is_as_good(path, bound):
                return [path]
        return None

    def _narrowed(self, most_cost: float) -> "RouteQuery | None":
        """Return the same question without the items that no route of at most this cost takes, if there are any."""
        # With no limit, only what is walled in could go, and of that only a bomb slows the solver.
        may_gain = self.doors.item_count() if most_cost < inf else self.doors.bombs
        if not may_gain or self.doors.is_narrowed or not self._allows("far_items"):
            return None
        doors = without_far_items(self.doors, self.planner.relaxed, self.quest, most_cost)
        return self._asked_of(doors, self.quest, most_cost) if doors is not self.doors else None

    def _asked_of(self, doors: DoorAnalysis, quest: Quest, max_cost: float) -> "RouteQuery":
        query = RouteQuery(doors, quest, self.max_states, max_cost=max_cost)
        query.whole &= self.whole
        if doors.board is self.board:
            query.plain_paths, query.planner.best = self.plain_paths, self.best
        return query

    # Blocks. `pushing.py` says why the answers with them in place, and without them, bound the real one.

    def _among_blocks(self, search: Search) -> list[RawPath]:
        has_bounds, paths, most = self._allows("idle_blocks"), None, self.max_cost
        if has_bounds:
            still = self._asked_of(with_blocks_in_place(self.doors), self.quest, self.max_cost)
            # If a reset may bring blocks back, a route of that level has yet to be tried on the real one.
            is_real = not may_bring_back_blocks(self.doors, inf)
            with suppress(OutOfStates), self.planner.keeping_best(still.planner) if is_real else nullcontext():
                paths = search(still)
            most = self._most_cost_given(search, paths or self._in_hand())
            if not may_bring_back_blocks(self.doors, most):
                self._noted(paths or [])
                if not may_meet_a_block(still.doors, self.goals, most):
                    if paths is None:
                        raise OutOfStates
                    return paths
            elif not (paths := self._retold(with_blocks_lifted(self.doors, most), paths or [])):
                most = self.max_cost
        lifted = self._asked_of(with_blocks_lifted(self.doors, most), self.quest, most)
        self.whole = lifted.whole
        if has_bounds and (bare := without_blocks(lifted.doors)):
            with suppress(OutOfStates):
                paths, bounds = paths or self._in_hand(), search(self._asked_of(bare, self.quest, most))
                if not bounds or (len(paths) == len(bounds) and all(map(_is_as_good, paths, bounds))):
                    return paths
                if retold_bounds := self._retold(lifted.doors, bounds):
                    return retold_bounds
        lifted.planner.best = self.best
        with self.planner.keeping_best(lifted.planner):
            return search(lifted)

    def _most_cost_given(self, search: Search, paths: list[RawPath]) -> float:
        """Return a cost that no route of the answer passes, if these can be played. Fewer breaks may cost more."""
        is_limit = paths and (search not in (RouteQuery._intact, RouteQuery._tradeoffs) or not paths[0].breaks)
        return min(self._with_margin(paths[0].cost), self.max_cost) if is_limit else self.max_cost

    def _retold(self, lifted: DoorAnalysis, paths: list[RawPath]) -> list[RawPath]:
        """Return the routes of another level as they are played among the blocks, if all can be, and as well."""
        rulebook, real = rulebook_for_play(lifted), []
        for path in paths:
            played = None if path.uses else retold(rulebook, self.start, path)
            if not (played and self.planner.is_playable(played) and _is_as_good(played, path)):
                return []
            real += self.planner.offer(played)
        return real

    # The three questions.

    def _cheapest(self) -> list[RawPath]:
        if not self._has_grid_search():
            return self.planner.cheapest(self.max_cost)
        plain = self._plain_cheapest()
        most, has_bounds = self._most_cost(), self._allows("grid_bounds")
        # A goal that is cut off is often quicker to see than that no event can be reached.
        if not plain and has_bounds and self.features & FEATURES["inventory"] and not self._relaxed_cheapest:
            return []
        if self._is_final(plain, most):
            return plain
        if has_bounds:
            if (nearby := self._cheapest_nearby(most)) is not None:
                return nearby or self._in_hand()
            if (settled := self._settled_by(self._relaxed_cheapest, plain)) is not None:
                return settled
            if narrowed := self._narrowed(most):
                with self.planner.keeping_best(narrowed.planner):
                    return narrowed._cheapest()
        return self.planner.cheapest(most) or self._in_hand()

    def _cheapest_tour(self) -> list[RawPath]:
        is_long = len(self.quest.stops) >= _MANY_STOPS
        if is_long and (self.quest.goals is None or self._open_goals) and self._allows("greedy_tour"):
            # The best tour may never be found, so have one in hand.
            stops = list(self.quest.stops)
            self._noted(greedy_tour(self.plain, self.doors.rulebook(), self.start, stops, self._open_goals))
        # No key that is a stop can be left out.
        keys = sum(self.board.get(stop)[0] == KEY for stop in paced(self.quest.stops))
        if self.features & FEATURES["inventory"] and self.doors.item_count() > keys and self._allows("grid_bounds"):
            plain = self._asked_of(self.doors.with_items([]), self.quest, self.max_cost)
            paths = None
            with suppress(OutOfStates), self.planner.keeping_best(plain.planner):
                paths = self._noted(plain.planner.cheapest(self.max_cost))
            if narrowed := self._narrowed(self._most_cost()):
                if paths is not None and not narrowed.doors.item_count():
                    return paths
                with self.planner.keeping_best(narrowed.planner):
                    return narrowed.planner.cheapest(narrowed.max_cost) or self._in_hand()
        return self.planner.cheapest(self._most_cost()) or self._in_hand()

    def _in_hand(self) -> list[RawPath]:
        """On a very long way, rounding may keep a search from finding again the route that gave it its limit."""
        return [self.best] if self.best and self.best.cost <= self._with_margin(self.max_cost) else []

    def _intact(self) -> list[RawPath]:
        fewest = 0
        if self._has_grid_search():
            plain = self._plain_intact()
            most_cost = self._most_cost() if self.best and not self.best.breaks else self.max_cost
            if self._is_final(plain, most_cost):
                return plain
            if self._allows("grid_bounds"):
                relaxed = intact_path(
                    self.planner.relaxed.rules(self.doors.bombs), self.start, self.goals, self.max_cost
                )
                if (settled := self._settled_by(relaxed, plain)) is not None:
                    return settled
                if narrowed := self._narrowed(most_cost):
                    with self.planner.keeping_best(narrowed.planner):
                        return narrowed._intact()
                fewest = relaxed[0].breaks
        most = min(self.mover.breaks + self.doors.bombs, self.board.walls())
        for cap in range(fewest, int(most) + 1):
            if paths := self.planner.cheapest(self.max_cost, cap):
                return paths
            if cap == fewest < most and self.planner.is_hopeless():
                break
        return []

    def _tradeoffs(self) -> list[RawPath]:
        if self._has_grid_search() and self._is_final([], inf):
            plain = self._plain_tradeoffs()
            if all(map(self.planner.is_playable, plain)):
                return plain
        paths = self._noted(self._cheapest())
        while paths and paths[0].breaks and (fewer := self.planner.cheapest(inf, paths[0].breaks - 1)):
            paths = fewer + paths[_is_tie(fewer[0].cost, paths[0].cost) :]
        return paths

    def _cheapest_nearby(self, most_cost: float) -> list[RawPath] | None:
        """Ask in ever larger windows round the start. A route too cheap to leave its window is the best of all.

        Return None if no window settles the question.
        """
        board, (x, y), tiles = self.board, self.board.xy_of(self.start), self.doors.tiles
        step, radius = min(board.cheapest, tiles.table.cheapest), _SMALLEST_WINDOW
        while step and 32 * radius * radius < board.width * board.height and self._allows("nearby_window"):
            max_cost, margin = min(radius * step, most_cost), radius + self.mover.size
            if not links_are_beyond(self.doors.rulebook(), self.start, max_cost):
                break
            left, top = max(x - margin, 0), max(y - margin, 0)
            width, height = min(x + margin + 1, board.width) - left, min(y + margin + 1, board.height) - top
            window = window_of(board, left, top, width, height, SOLID)
            places = map(board.xy_of, paced([self.start, *self.goals]))
            start, *goals = filter(None, (window.locate((x - left, y - top)) for x, y in places))
            if goals:
                doors = DoorAnalysis(grid_on(window, Definitions(tiles)), self.mover, start, fixed=self.doors.fixed)
                doors = with_blocks_in_place(doors)
                query = self._asked_of(doors, self.quest._replace(start=start, goals=goals), max_cost)
                try:
                    if paths := query._cheapest():
                        return paths
                except GaveUp:
                    # A route over the limit may have been stopped by the window's edge, where it would be carried on.
                    self._noted(
                        [query.best] if query.best and not self.features & CARRIER_FEATURES else query._in_hand()
                    )
                    raise
            if max_cost == self.max_cost:
                return []
            radius *= 4
        return None


def route_query(
    grid: Grid,
    mover: Mover,
    start: int,
    goals: list[int],
    max_states: float,
    wins_with: bool = False,
    max_cost: float = inf,
) -> RouteQuery:
    return RouteQuery(
        DoorAnalysis(grid, mover, start), Quest(start, goals, wins_with=wins_with), max_states, max_cost=max_cost
    )


def _is_as_good(path: RawPath, bound: RawPath | CellPath) -> bool:
    return path.breaks == bound.breaks and _is_tie(path.cost, bound.cost)


def _is_tie(one: float, other: float) -> bool:
    return one == other or (not one.is_integer() and isclose(one, other, rel_tol=RELATIVE_TOLERANCE))
