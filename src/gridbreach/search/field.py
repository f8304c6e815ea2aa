"""The cost from every cell to the nearest goal: one search that steers any number of monsters."""

from collections.abc import Iterable
from functools import cached_property
from math import inf
from typing import TYPE_CHECKING, Any

from gridbreach.core import Board, FastStep, FieldFollower, copy_of
from gridbreach.model.encoding import DOOR, Codec
from gridbreach.model.errors import CostOverflow
from gridbreach.model.grid import Grid, checked_grid
from gridbreach.model.mover import Mover, checked_mover, collects
from gridbreach.model.position import Places, Pos, PosLike, as_pos, cell_of, pos_of
from gridbreach.model.route import Route, Step
from gridbreach.model.validation import LARGEST_EXACT, break_count

from .arguments import goal_cells
from .engines.door_analysis import DoorAnalysis, rules_for

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from .engines.per_cell_field import PerCellFollower


class Field(FastStep):
    """`field[pos]` is the cost of the route from there to the nearest goal, or inf.

    It is inf too on Solid, on walls that are not goals, and on doors that the mover cannot open.
    """

    def __init__(
        self,
        follower: "FieldFollower | PerCellFollower",
        board: Board,
        codec: Codec,
        mover: Mover,
        whole: bool,
        goals: list[int],
    ) -> None:
        self._follower, self._board, self._codec, self._mover, self._whole = follower, board, codec, mover, whole
        self._goal_cells, self._breaks = goals, mover.breaks
        if type(follower) is FieldFollower:
            self._step_with(follower, mover._gait[0])

    @property
    def _goals(self) -> tuple[Pos, ...]:
        return tuple(pos_of(self._board, cell) for cell in self._goal_cells)

    def __getitem__(self, pos: PosLike) -> float:
        return self._follower.cost_at(cell_of(self._board, pos))

    __iter__ = None

    @cached_property
    def array(self) -> "NDArray[np.float64]":
        """Every cell's cost; read-only and indexed [y, x]."""
        import numpy as np

        array = np.empty((self._board.height, self._board.width))
        self._follower.write_costs(array)
        array.setflags(write=False)
        return array

    if TYPE_CHECKING:

        def step(self, pos: PosLike, *, breaks: float | None = None, occupied: Iterable[Any] = ()) -> Step | None: ...

    def _checked_step(self, pos: PosLike, breaks: float | None, occupied: Iterable[Any]) -> object:
        if not isinstance(occupied, set | frozenset | dict):
            occupied = {as_pos(other, "occupied position") for other in occupied}
        return self._follower.step(cell_of(self._board, pos), self._breaks_left(breaks), occupied)

    def route(self, pos: PosLike, *, breaks: float | None = None) -> Route | None:
        """Return the whole way from a position, or None if there is none."""
        path = self._follower.path(cell_of(self._board, pos), self._breaks_left(breaks))
        return path and Route(path, self._codec, self._mover, self._whole)

    def fleeing(self) -> "Field":
        """Return a field whose steps run from this one's goals, and past them if that beats a dead end.

        Its steps break no walls, and its values have no stable meaning. Takes as long as `field`.
        """
        follower: Any = self._follower.fleeing()
        return Field(follower, self._board, self._codec, self._mover, self._whole, self._goal_cells)

    def _breaks_left(self, breaks: object) -> float:
        count = self._breaks if breaks is None else break_count(breaks)
        if count > self._breaks:
            raise ValueError(f"breaks={count} is more than the {self._breaks} that this field's mover has")
        return count

    def __repr__(self) -> str:
        return f"<Field {self._board.width} × {self._board.height}>"


def field(grid: Grid, goal: Places | None = None, *, mover: Mover | None = None) -> Field:
    """Return the cost from every cell to the nearest goal.

    >>> field(parse("..#\\n.!.")).array
    array([[ 2.,  1., inf],
           [ 1.,  0.,  1.]])

    A field plans with what the mover holds now: it fetches nothing and spends no key, but it does spend breaks.
    Takes O(cells * (breaks + 1)) time.
    """
    goals, mover = goal_cells(checked_grid(grid), goal), checked_mover(mover)
    board = copy_of(grid._board)
    doors = DoorAnalysis(grid, mover, fixed=True) if board.count(DOOR) else None
    rules = rules_for(board, mover, doors.plain_kinds() if doors else b"")
    follower = FieldFollower(rules, goals, collects(mover), Pos, Step)
    farthest = follower.farthest()
    if farthest == inf or (rules.whole and farthest >= LARGEST_EXACT):
        raise CostOverflow
    if doors and doors.need_memory():
        from .engines.per_cell_field import PerCellFollower

        return Field(
            PerCellFollower(grid.copy(), mover, goals, follower), board, grid._codec, mover, rules.whole, goals
        )
    return Field(follower, board, grid._codec, mover, rules.whole, goals)
