"""A field on a map where opening one door is of use at another, so that the cost from a cell needs the planner."""

from collections.abc import Container
from dataclasses import replace
from itertools import product
from math import inf
from typing import Any

from gridbreach.core import FieldFollower, check_deadline
from gridbreach.model.encoding import DOOR, HARD_WALL, SOLID, WALL
from gridbreach.model.grid import Grid
from gridbreach.model.mover import Mover
from gridbreach.model.position import Pos, pos_of
from gridbreach.model.route import Route, Step
from gridbreach.model.step_rules import misfit
from gridbreach.model.tiles import Floor

from ..limits import DEFAULT_MAX_STATES
from .dispatch import RouteQuery
from .door_analysis import DoorAnalysis
from .quest import Quest


class PerCellFollower:
    """Stands in for the core's FieldFollower: exact, but with one planned route for each cell that is asked about."""

    def __init__(self, grid: Grid, mover: Mover, goals: list[int], plain: FieldFollower) -> None:
        """The grid must be a copy. `plain` is the follower that takes no account of groups."""
        self._grid, self._mover, self._goals, self._plain = grid, mover, goals, plain
        self._held = DoorAnalysis(grid, mover, fixed=True).held
        self._routes: dict[tuple[int, float], Route | None] = {}

    def fleeing(self) -> Any:
        return self._plain.fleeing()

    def cost_at(self, cell: int) -> float:
        if self._grid._board.get(cell)[0] in (WALL, HARD_WALL):
            return 0.0 if cell in self._goals else inf
        way = self.route(cell, self._mover.breaks)
        return float(way.cost) if way else inf

    def write_costs(self, out: Any) -> None:
        board = self._grid._board
        for y, x in product(range(board.height), range(board.width)):
            check_deadline()
            out[y, x] = self.cost_at(board.cell_at(x, y))

    def step(self, cell: int, breaks: float, occupied: Container[Pos]) -> Step | None:
        way = self.route(cell, breaks)
        if not way or len(way.cells) == 1:
            return None
        step = next(step for step in way.steps if step.action == "travel" or step.pos != way.cells[0])
        if step.pos not in occupied:
            return step
        detour: Any = self._plain.step(cell, len(way.broken), occupied)
        if detour and detour.action != "break":
            onward = self.route(self._grid._board.cell_at(*detour.pos), len(way.broken))
            return detour if onward and onward.cost < way.cost else None
        return None

    def route(self, cell: int, breaks: float) -> Route | None:
        if (cell, breaks) not in self._routes:
            self._routes[cell, breaks] = self._plan(cell, breaks)
        return self._routes[cell, breaks]

    def _plan(self, cell: int, breaks: float) -> Route | None:
        grid = self._grid
        code, value = grid._board.get(cell)
        if code == SOLID or (code == DOOR and value not in self._held):
            return None
        if self._mover.size > 1 and misfit(grid._board, grid._tiles(), pos_of(grid._board, cell), self._mover):
            return None
        if code in (WALL, HARD_WALL):
            grid = grid.copy()
            grid[pos_of(grid._board, cell)] = Floor()
        doors = DoorAnalysis(grid, replace(self._mover, breaks=breaks), cell, fixed=True)
        return next(iter(RouteQuery(doors, Quest(cell, self._goals), DEFAULT_MAX_STATES).cheapest()), None)
