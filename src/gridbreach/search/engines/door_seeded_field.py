"""A field on a map where opening one door is of use at another, for a mover that breaks nothing.

Until a mover opens such a door, it has nothing to remember. From then on it is as if it had started on that door.
So the solver is asked only about the doors, and one backward search, which may end a way on any of them for what
the solver said, does the rest. That is exact however many groups there are, and needs no layer for each set of them.
"""

from collections.abc import Container
from functools import cached_property
from itertools import chain
from typing import Any

from gridbreach.core import FieldFollower, spliced, valued_cells
from gridbreach.model.position import Pos
from gridbreach.model.route import Route, Step

from .per_cell_field import PerCellFollower
from .relevance import RelevanceAnalysis

# With more cells of doors than this, planning for them all pays only when every cell is asked about.
_FEW_DOORS = 64


class DoorSeededFollower(PerCellFollower):
    @cached_property
    def _seeds(self) -> set[int]:
        """The cells of the doors that the mover can open, and may need to remember."""
        doors, analysis = self._doors, RelevanceAnalysis(self._doors)
        # On its way back from a group, a diagonal mover may cut the corner of any door that it has opened.
        forgettable = set() if self._mover.diagonal else set(filter(analysis.is_forgettable, doors.held))
        remembered = doors.held - (forgettable - self._steering_doors())
        return set(doors.cells_of(remembered))

    @cached_property
    def _seeded(self) -> FieldFollower | None:
        """The field from the goals and the doors, or None if that would not be exact."""
        # A step onto a forced link is not the same as a start there.
        if any(link.forced and self._board.cell_at(*link.a) in self._seeds for link in self._grid.links):
            return None
        planned = {door: self._total(self.route(door, self._mover.breaks)) for door in self._seeds}
        ends = ((cell, planned.get(cell, self._value_at(cell))) for cell in chain(self._goals, planned))
        cells, values = valued_cells(self._board, ends, len(self._goals) + len(planned))
        rules = self._doors.rules(self._doors.plain_kinds())
        seeded = FieldFollower(rules, cells, values, 1, self._whole, Pos, Step)
        # The search may also pass through a door as if it shut again behind the mover. Where an open door does harm,
        # such a way can undercut every real one. It then undercuts the planned cost of that door too, which shows it.
        return seeded if all(seeded.cost_at(door) == value for door, value in planned.items()) else None

    def _follower_from(self, cell: int) -> FieldFollower | None:
        return None if cell in self._seeds or len(self._seeds) > _FEW_DOORS else self._seeded

    def cost_at(self, cell: int) -> float:
        follower = self._follower_from(cell)
        return follower.cost_at(cell) if follower else super().cost_at(cell)

    def write_costs(self, out: Any) -> None:
        write_costs = self._seeded.write_costs if self._seeded else super().write_costs
        write_costs(out)

    def step(self, cell: int, breaks: float, occupied: Container[Pos]) -> Step | None:
        follower = not self._has_free_floor and self._follower_from(cell)
        return follower.step(cell, breaks, occupied) if follower else super().step(cell, breaks, occupied)

    def _plan(self, cell: int, breaks: float) -> Route | None:
        follower = self._follower_from(cell)
        if not follower:
            return super()._plan(cell, breaks)
        path = follower.path(cell, 0)
        if not path:
            return None
        rulebook = self._doors.rulebook()
        way = Route(path.replayed_by(rulebook), self._mover, self._whole)
        end = self._board.cell_at(*way.cells[-1])
        rest = self.route(end, self._mover.breaks) if end in self._seeds else None
        way = Route(spliced(rulebook, path, rest._path), self._mover, self._whole) if rest else way
        return super()._plan(cell, breaks) if self._may_wander(way) else way
