"""A field on a map where the way on depends on what the mover did before, so that a cell's cost needs the solver."""

from collections.abc import Container, Sequence
from dataclasses import replace
from itertools import product
from math import inf
from typing import Any

from gridbreach.core import CARRIER_FEATURES, FEATURES, FieldFollower, check_deadline
from gridbreach.model.encoding import DOOR, HARD_WALL, ICE, SOLID, WALL
from gridbreach.model.grid import Grid
from gridbreach.model.mover import Mover
from gridbreach.model.position import Pos, pos_of
from gridbreach.model.route import Route, Step, first_move
from gridbreach.model.step_rules import misfit
from gridbreach.model.tiles import Floor

from ..limits import DEFAULT_MAX_STATES
from .dispatch import RouteQuery
from .door_analysis import DoorAnalysis
from .quest import Quest
from .relevance import RelevanceAnalysis
from .valued_goals import best_valued_route, value_at

# As in the core, a refuge is worth 6/5 of its distance from the threat.
_REFUGE_WORTH = 1.2


class PerCellFollower:
    """Stands in for the core's FieldFollower: exact, but with one planned route for each cell that is asked about."""

    def __init__(
        self, grid: Grid, mover: Mover, goals: list[int], values: Sequence[float] | None, plain: FieldFollower
    ) -> None:
        """The grid must be a copy, and every goal open. `plain` is the follower that remembers nothing."""
        self._grid, self._board, self._mover, self._plain = grid, grid._board, mover, plain
        self._goals, self._values = goals, values
        self._doors = DoorAnalysis(grid, mover, fixed=True)
        self._whole = self._doors.rules(b"").whole
        self._has_free_floor = self._board.features & FEATURES["free_floor"]
        self._routes: dict[tuple[int, float], Route | None] = {}

    def _steering_doors(self) -> set[int]:
        """Return the tile ids of the doors whose opening may change where a mover is carried, or what links it has."""
        return self._doors.with_their_groups(RelevanceAnalysis(self._doors).steering_doors & self._doors.possible)

    def is_repaired(self) -> bool:
        return self._plain.is_repaired()

    def fleeing(self, max_cost: float) -> Any:
        if self._board.features & CARRIER_FEATURES and self._steering_doors():
            return _CheckedFlight(self._grid, replace(self._mover, breaks=0), self._plain, max_cost)
        return self._plain.fleeing(max_cost)

    def opened_at(self, cell: int) -> "PerCellFollower":
        """Return the follower for a mover that has opened any door or wall at a cell, and been carried off it."""
        if (code := self._board.get(cell)[0]) not in (DOOR, WALL, HARD_WALL) or not self._goals:
            return self
        grid, pos = self._grid.copy(), pos_of(self._board, cell)
        if code != DOOR:
            grid[pos] = Floor()
        elif self._mover.opens:
            grid.apply(Step("unlock", pos, 0), self._mover)
        return PerCellFollower(grid, self._mover, self._goals, self._values, self._plain)

    def cost_at(self, cell: int) -> float:
        if self._board.get(cell)[0] in (WALL, HARD_WALL):
            return self._value_at(cell) if self._mover.size == 1 else inf
        return self._total(self.route(cell, self._mover.breaks))

    def way_on(self, cell: int, breaks: float) -> tuple[float, int]:
        way = self.route(cell, breaks)
        return self._total(way), len(way.broken) if way else 0

    def _value_at(self, cell: int) -> float:
        return value_at(self._goals, self._values, cell)

    def _total(self, way: Route | None) -> float:
        if not way:
            return inf
        (x, y), body = way.cells[-1], product(range(self._mover.size), repeat=2)
        return way.cost + min(self._value_at(self._board.cell_at(x + dx, y + dy)) for dx, dy in body)

    def write_costs(self, out: Any) -> None:
        for y, x in product(range(self._board.height), range(self._board.width)):
            check_deadline()
            out[y, x] = self.cost_at(self._board.cell_at(x, y))

    def step(self, cell: int, breaks: float, occupied: Container[Pos]) -> Step | None:
        way = self.route(cell, breaks)
        if not (way and (step := first_move(way))):
            return None
        if self._plain.has_room(cell, self._board.cell_at(*step.pos), occupied):
            return step
        detour: Any = self._plain.step(cell, len(way.broken), occupied)
        if detour and detour.action != "break":
            onward = self.route(self._board.cell_at(*detour.pos), len(way.broken))
            return detour if self._total(onward) < self._total(way) else None
        return None

    def route(self, cell: int, breaks: float) -> Route | None:
        if (cell, breaks) not in self._routes:
            self._routes[cell, breaks] = self._plan(cell, breaks)
        return self._routes[cell, breaks]

    def _may_wander(self, way: Route | None) -> bool:
        """A subclass's shortcuts find a cheapest way, but over free floor not always one with the fewest steps."""
        return bool(self._has_free_floor and way and way._path.has_free_step())

    def _route_by(self, follower: FieldFollower, cell: int, breaks: float) -> Route | None:
        """Return the way that another follower takes, as the rules of this field's own board tell it."""
        path = follower.path(cell, breaks)
        return Route(path.replayed_by(self._doors.rulebook()), self._mover, self._whole) if path else None

    def _plan(self, cell: int, breaks: float) -> Route | None:
        grid = self._grid
        code, value = self._board.get(cell)
        if code == SOLID or (code == DOOR and value not in self._doors.held):
            return None
        if self._mover.size > 1 and misfit(self._board, grid._tiles(), pos_of(self._board, cell), self._mover):
            return None
        if code in (WALL, HARD_WALL):
            grid = grid.copy()
            grid[pos_of(self._board, cell)] = Floor()
        doors = DoorAnalysis(grid, replace(self._mover, breaks=breaks), cell, fixed=True)
        query = RouteQuery(doors, Quest(cell, self._goals), DEFAULT_MAX_STATES)
        if self._values:
            return best_valued_route(query, self._values, False)
        return next(iter(query.cheapest()), None)


class _CheckedFlight(PerCellFollower):
    """A flight past doors that steer. It takes the way that forgets them if that can be played, and else plans one."""

    def __init__(self, grid: Grid, mover: Mover, threat: FieldFollower, max_cost: float) -> None:
        super().__init__(grid, mover, [], None, threat.fleeing(max_cost))
        self._threat, self._max_cost = threat, max_cost

    def cost_at(self, cell: int) -> float:
        return self._plain.cost_at(cell)

    def write_costs(self, out: Any) -> None:
        self._plain.write_costs(out)

    def way_on(self, cell: int, breaks: float) -> tuple[float, int]:
        return self._plain.way_on(cell, 0)

    def step(self, cell: int, breaks: float, occupied: Container[Pos]) -> Step | None:
        step = super().step(cell, 0, ())
        if step is None or step.pos not in occupied:
            return step
        detour: Step | None = self._plain.step(cell, 0, occupied)
        return detour

    def _plan(self, cell: int, breaks: float) -> Route | None:
        way = self._route_by(self._plain, cell, 0)
        if not way or way._path.is_legal:
            return way
        # A flight ends at rest: where it starts, or on a cell that carries nobody on.
        board, pads = self._board, {link.a for link in self._grid.links if link.forced}
        refuges = {}
        for y, x in product(range(board.height), range(board.width)):
            check_deadline()
            refuge = board.cell_at(x, y)
            is_still = refuge == cell or (board.get(refuge)[0] != ICE and (x, y) not in pads)
            if is_still and (distance := self._threat.cost_at(refuge)) < inf:
                refuges[refuge] = -_REFUGE_WORTH * min(distance, self._max_cost)
        solver = PerCellFollower(self._grid, self._mover, list(refuges), list(refuges.values()), self._plain)
        return solver.route(cell, 0)
