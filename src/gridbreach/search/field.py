"""The cost from every cell to the nearest goal: one search that steers any number of monsters."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from gridbreach.core import Board, FastStep, FieldFollower, Occupancy, cells_at, check_deadline
from gridbreach.model.caching import cached_property
from gridbreach.model.definitions import Definitions, TileSet
from gridbreach.model.grid import Grid, checked_grid, grid_on
from gridbreach.model.mover import WALKER, Mover, checked_mover
from gridbreach.model.pickles import pickled
from gridbreach.model.position import Places, Pos, PosLike, as_pos, cell_of, pos_of
from gridbreach.model.route import Route, Step
from gridbreach.model.validation import break_count

from .arguments import goal_cells, goal_values
from .engines.field_dispatch import follower_for
from .engines.per_cell_field import PerCellFollower
from .limits import seconds_of, time_limit
from .views import PerCell, snapshot_as_seen_by

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_CONTAINERS = set, frozenset, dict


class Field(FastStep):
    """`field[pos]` is the cost of the route from there to the nearest goal, or inf.

    With `values`, it is the least of a route's cost plus the value at its end.
    It is inf too on Solid, on walls that are not goals, and on doors that the mover cannot open.
    """

    # Filling a dict would be a twentieth of a small field's time.
    __slots__ = (
        "__dict__", "__weakref__", "_board", "_flights", "_follower", "_goal_cells", "_mover", "_tiles", "_timeout",
        "_values", "_whole",
    )  # fmt: skip

    def __init__(
        self,
        follower: FieldFollower | PerCellFollower,
        board: Board,
        tiles: TileSet,
        mover: Mover,
        whole: bool,
        goals: list[int],
        values: Sequence[float] | None,
        timeout: float | None,
        flights: int = 0,
    ) -> None:
        """`flights` is how many times `fleeing` has been applied."""
        self._follower, self._board, self._tiles, self._mover, self._whole = follower, board, tiles, mover, whole
        self._goal_cells, self._values, self._timeout, self._flights = goals, values, timeout, flights
        if type(follower) is FieldFollower:
            self._step_with(follower, mover._spec.breaks)

    @property
    def _goals(self) -> tuple[Pos, ...]:
        return tuple(pos_of(self._board, cell) for cell in self._goal_cells)

    def __getitem__(self, pos: PosLike) -> float:
        if self._timeout is None:
            return self._follower.cost_at(cell_of(self._board, pos))
        with time_limit(self._timeout):
            return self._follower.cost_at(cell_of(self._board, pos))

    __iter__ = None

    @cached_property
    def array(self) -> NDArray[np.float64]:
        """Every cell's cost; read-only and indexed [y, x]."""
        import numpy as np

        array = np.empty((self._board.height, self._board.width))
        if self._timeout is None:
            self._follower.write_costs(array)
        else:
            with time_limit(self._timeout):
                self._follower.write_costs(array)
        array.setflags(write=False)
        return array

    if TYPE_CHECKING:

        def step(self, pos: PosLike, *, breaks: float | None = None, occupied: Iterable[Any] = ()) -> Step | None: ...

    def _checked_step(self, pos: PosLike, breaks: float | None, occupied: Iterable[Any]) -> object:
        if isinstance(occupied, _CONTAINERS):
            with time_limit(self._timeout):
                return self._follower.step(cell_of(self._board, pos), self._breaks_left(breaks), occupied)
        others = occupied if type(occupied) is list else list(occupied)
        # It is taken out while in use, so that threads never share it.
        occupancy = vars(self).pop("_occupancy", None) or Occupancy()
        if not occupancy.catch_up(others):
            return self._checked_step(pos, breaks, {as_pos(other, "occupied position") for other in others})
        step = self._checked_step(pos, breaks, occupancy.counts)
        self._occupancy = occupancy
        return step

    def route(self, pos: PosLike, *, breaks: float | None = None) -> Route | None:
        """Return the whole way from a position, or None if there is none."""
        cell, breaks = cell_of(self._board, pos), self._breaks_left(breaks)
        with time_limit(self._timeout):
            if not isinstance(self._follower, FieldFollower):
                return self._follower.route(cell, breaks)
            path = self._follower.path(cell, breaks)
        rulebook = self._tiles.rulebook(self._board, self._mover, fixed=True)
        return Route(path.replayed_by(rulebook), self._mover, self._whole) if path else None

    def fleeing(self) -> Field:
        """Return a field whose steps run from this one's goals, and past them if that beats a dead end.

        Its steps break no walls, and its values have no stable meaning. Takes as long as `field`.
        """
        with time_limit(self._timeout):
            follower = self._follower.fleeing()
        parts = self._board, self._tiles, self._mover, self._whole, self._goal_cells, self._values, self._timeout
        return Field(follower, *parts, self._flights + 1)

    def __reduce__(self) -> tuple[Any, ...]:
        grid = grid_on(self._board, Definitions(self._tiles))
        question: dict[str, Any] = {"mover": self._mover, "timeout": self._timeout}
        if self._values is None:
            question["goal"] = self._goals
        else:
            question["values"] = dict(zip(map(self._board.xy_of, self._goal_cells), self._values, strict=True))
        return pickled("Field", grid=grid, flights=self._flights, **question)

    def __copy__(self) -> Field:
        return self

    def __deepcopy__(self, _: object) -> Field:
        return self

    def _breaks_left(self, breaks: object) -> float:
        count = self._mover.breaks if breaks is None else break_count(breaks)
        if count > self._mover.breaks:
            raise ValueError(f"breaks={count} is more than the {self._mover.breaks} that this field's mover has")
        return count

    def __repr__(self) -> str:
        return f"<Field {self._board.width} × {self._board.height}>"


def restored_field(grid: Grid, flights: int, timeout: float | None, **question: Any) -> Field:
    restored = field(grid, **question)
    for _ in range(flights):
        restored = restored.fleeing()
    restored._timeout = timeout
    return restored


def field(
    grid: Grid,
    goal: Places | None = None,
    *,
    mover: Mover | None = None,
    timeout: float | None = None,
    extra: PerCell | None = None,
    within: int | None = None,
    values: PerCell | None = None,
) -> Field:
    """Return the cost from every cell to the nearest goal.

    >>> field(parse("..#\\n.!.")).array
    array([[ 2.,  1., inf],
           [ 1.,  0.,  1.]])
    >>> field(parse("....."), values={(0, 0): 1, (4, 0): -2}).array
    array([[ 1.,  1.,  0., -1., -2.]])

    extra: `{pos: cost}` or an array indexed [y, x], added to the cost of entering those cells. `inf` keeps it out.
    within: arrive within so many cells of a goal, counting a diagonal as one if the mover takes them.
    values: in place of `goal`, `{pos: value}` or an array with `inf` for no goal. The least cost plus value wins,
    so a way may cross one goal to reach a better. A sum of fields' arrays is such an array.

    A field plans with what the mover holds now: it fetches nothing and spends no key, but it does spend breaks.
    Takes O(cells * (breaks + 1)) time. Past `timeout` seconds it raises SearchLimit.
    """
    if timeout is not None:
        with time_limit(timeout):
            check_deadline()
            found = field(grid, goal, mover=mover, extra=extra, within=within, values=values)
        found._timeout = seconds_of(timeout)
        return found
    mover, grid = WALKER if mover is None else checked_mover(mover), checked_grid(grid)
    if values is None and within is None:
        goals, amounts = cells_at(grid._board, goal) or goal_cells(grid, goal), None
    else:
        goals, amounts = goal_values(grid, goal, values, within, mover)
    board, tiles = snapshot_as_seen_by(grid, mover, extra)
    follower, whole = follower_for(board, tiles, mover, goals, amounts)
    return Field(follower, board, tiles, mover, whole, goals, amounts, None)
