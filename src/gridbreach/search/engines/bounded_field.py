"""A field on a map where a hole or an open door can matter later, though to most cells it does not.

Two searches over cells bound each cost. The *wary* mover never breaks or opens what could steer it, so its ways can be
played. No way is better than the *relaxed* mover's. Where the two differ, the way that forgets its holes and doors is
tried against the rules, and only if that fails is the solver asked. It is exact, since a way that can be played and
ties with a lower bound is the best.

A door or wall *steers* if opening or breaking it changes where a slide or a link takes the mover.
"""

from collections.abc import Container
from functools import cached_property
from math import isclose
from typing import Any

from gridbreach.core import (
    RELATIVE_TOLERANCE,
    FieldFollower,
    MoveRules,
    check_deadline,
    is_regular_round,
    paced,
    straight_steps,
)
from gridbreach.model.encoding import DOOR, HARD_WALL, ICE, SOLID, WALL
from gridbreach.model.position import Pos
from gridbreach.model.route import Route, Step

from .door_analysis import DoorAnalysis
from .per_cell_field import PerCellFollower
from .relaxed import RelaxedGrid


class BoundedFollower(PerCellFollower):
    @cached_property
    def _wary(self) -> FieldFollower:
        """The field with every door and wall made solid that a way could be the worse for having opened."""
        grid, doors = self._grid.copy(), self._doors
        # Opening one door turns the rest of its group into floor of cost 1, which is dearer than these were.
        cheap = {tile_id for group in doors.groups.values() for tile_id in group if doors.doors[tile_id].cost < 1}
        # Beside a mechanic the rulebook decides, and lets no diagonal past the other leaf of a double door.
        grouped = doors.cells_of(set().union(*doors.groups.values())) if self._mover.diagonal else []
        irregular = [cell for cell in paced(grouped) if not is_regular_round(self._board, [cell])]
        for cell in doors.cells_of(self._steering_doors() | cheap) + self._steering_walls() + irregular:
            grid._board.put(cell, SOLID, 0)
        doors = DoorAnalysis(grid, self._mover, fixed=True)
        return self._follower_by(doors.rules(doors.plain_kinds()))

    def _steering_walls(self) -> list[int]:
        """Return the walls beside ice, and at either end of a forced link."""
        board = self._board
        cells = {board.cell_at(*end) for link in self._grid.links if link.forced for end in (link.a, link.b)}
        offsets = [board.cell_at(dx, dy) - board.cell_at(0, 0) for dx, dy in straight_steps()]
        for ice in board.cells_with(ICE):
            check_deadline()
            cells.update(ice + offset for offset in offsets)
        return [cell for cell in cells if board.get(cell)[0] in (WALL, HARD_WALL)]

    @cached_property
    def _relaxed(self) -> FieldFollower:
        """A field of lower bounds: the plain one, if no way gains by its own holes and doors."""
        return self._plain if self._gains_nothing_by_memory() else self._follower_by(RelaxedGrid(self._doors).rules(0))

    def _gains_nothing_by_memory(self) -> bool:
        """Tell whether no way is the better for a hole or a door that it has opened earlier.

        A way that enters such a cell again could have gone straight on from there the first time.
        That fails where one door opens another, or where a first step onto the cell sets off a forced link.
        """
        board, doors = self._board, self._doors
        pads = (board.cell_at(*link.a) for link in self._grid.links if link.forced)
        groups = (group for group in doors.groups.values() if not doors.held.isdisjoint(group))
        return not any(map(self._can_change, pads)) and all(sum(map(board.tally, group)) == 1 for group in groups)

    def _can_change(self, cell: int) -> bool:
        return self._board.get(cell)[0] in (WALL, HARD_WALL, DOOR)

    def _follower_by(self, rules: MoveRules) -> FieldFollower:
        return FieldFollower(rules, self._goals, self._values, 1, self._whole, Pos, Step)

    def _is_settled(self, cell: int, breaks: float) -> bool:
        """Tell whether the wary way is the best. A start on a door or a wall opens it, which neither bound knows."""
        return not self._can_change(cell) and self._is_best(*self._wary.way_on(cell, breaks), cell, breaks)

    def _is_best(self, total: float, needed: int, cell: int, breaks: float) -> bool:
        """Tell whether a way from a cell ties with the relaxed mover's, in cost and in the breaks that it needs."""
        least, fewest = self._relaxed.way_on(cell, breaks)
        return needed == fewest and isclose(total, least, rel_tol=0 if self._is_exact else RELATIVE_TOLERANCE)

    @cached_property
    def _is_exact(self) -> bool:
        return self._whole and all(value.is_integer() for value in self._values or ())

    def cost_at(self, cell: int) -> float:
        cost = self._wary.cost_at(cell)
        is_best = cost == self._relaxed.cost_at(cell) or self._is_settled(cell, self._mover.breaks)
        return cost if is_best else super().cost_at(cell)

    def write_costs(self, out: Any) -> None:
        least = out.copy()
        self._wary.write_costs(out)
        self._relaxed.write_costs(least)
        for y, x in zip(*(out != least).nonzero(), strict=True):
            check_deadline()
            out[y, x] = self.cost_at(self._board.cell_at(x, y))

    def step(self, cell: int, breaks: float, occupied: Container[Pos]) -> Step | None:
        is_settled = not self._has_free_floor and self._is_settled(cell, breaks)
        return self._wary.step(cell, breaks, occupied) if is_settled else super().step(cell, breaks, occupied)

    def _plan(self, cell: int, breaks: float) -> Route | None:
        if self._is_settled(cell, breaks):
            way = self._route_by(self._wary, cell, breaks)
            return super()._plan(cell, breaks) if self._may_wander(way) else way
        way = None if self._board.get(cell)[0] in (WALL, HARD_WALL) else self._route_by(self._plain, cell, breaks)
        is_best = way and way._path.is_legal and self._is_best(self._total(way), len(way.broken), cell, breaks)
        return way if is_best and not self._may_wander(way) else super()._plan(cell, breaks)
