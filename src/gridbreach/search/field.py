"""The cost from every cell to the nearest goal: one search that steers any number of monsters."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from gridbreach.core import ENGINES, MECHANIC_FEATURES, Board, FastStep, FieldFollower, check_deadline
from gridbreach.model.caching import cached_property
from gridbreach.model.definitions import Definitions, TileSet
from gridbreach.model.encoding import DOOR, GOAL_IF
from gridbreach.model.errors import CostOverflow
from gridbreach.model.grid import Grid, checked_grid, grid_on
from gridbreach.model.mover import Mover, checked_mover
from gridbreach.model.pickles import pickled
from gridbreach.model.position import Places, Pos, PosLike, as_pos, cell_of, pos_of
from gridbreach.model.route import Route, Step
from gridbreach.model.validation import break_count

from .arguments import goal_cells
from .engines.door_analysis import DoorAnalysis
from .engines.per_cell_field import PerCellFollower
from .engines.relevance import inventory_feature
from .limits import seconds_of, time_limit

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_LABEL_ASTAR = ENGINES["label_astar"]


class Field(FastStep):
    """`field[pos]` is the cost of the route from there to the nearest goal, or inf.

    It is inf too on Solid, on walls that are not goals, and on doors that the mover cannot open.
    """

    def __init__(
        self,
        follower: FieldFollower | PerCellFollower,
        board: Board,
        tiles: TileSet,
        mover: Mover,
        whole: bool,
        goals: list[int],
        timeout: float | None,
        flights: int = 0,
    ) -> None:
        """`flights` is how many times `fleeing` has been applied."""
        self._follower, self._board, self._tiles, self._mover, self._whole = follower, board, tiles, mover, whole
        self._goal_cells, self._timeout, self._flights = goals, timeout, flights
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
    def array(self) -> "NDArray[np.float64]":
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
        if not isinstance(occupied, set | frozenset | dict):
            occupied = {as_pos(other, "occupied position") for other in occupied}
        with time_limit(self._timeout):
            return self._follower.step(cell_of(self._board, pos), self._breaks_left(breaks), occupied)

    def route(self, pos: PosLike, *, breaks: float | None = None) -> Route | None:
        """Return the whole way from a position, or None if there is none."""
        cell, breaks = cell_of(self._board, pos), self._breaks_left(breaks)
        with time_limit(self._timeout):
            if not isinstance(self._follower, FieldFollower):
                return self._follower.route(cell, breaks)
            path = self._follower.path(cell, breaks)
        rulebook = self._tiles.rulebook(self._board, self._mover, fixed=True)
        return Route(path.told_by(rulebook), self._mover, self._whole) if path else None

    def fleeing(self) -> "Field":
        """Return a field whose steps run from this one's goals, and past them if that beats a dead end.

        Its steps break no walls, and its values have no stable meaning. Takes as long as `field`.
        """
        with time_limit(self._timeout):
            follower = self._follower.fleeing()
        parts = self._board, self._tiles, self._mover, self._whole, self._goal_cells, self._timeout
        return Field(follower, *parts, self._flights + 1)

    def __reduce__(self) -> tuple[Any, ...]:
        grid = grid_on(self._board, Definitions(self._tiles))
        question = {"goal": self._goals, "mover": self._mover, "timeout": self._timeout}
        return pickled("Field", grid=grid, flights=self._flights, **question)

    def __copy__(self) -> "Field":
        return self

    def __deepcopy__(self, _: object) -> "Field":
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


def field(grid: Grid, goal: Places | None = None, *, mover: Mover | None = None, timeout: float | None = None) -> Field:
    """Return the cost from every cell to the nearest goal.

    >>> field(parse("..#\\n.!.")).array
    array([[ 2.,  1., inf],
           [ 1.,  0.,  1.]])

    A field plans with what the mover holds now: it fetches nothing and spends no key, but it does spend breaks.
    Takes O(cells * (breaks + 1)) time. Past `timeout` seconds it raises SearchLimit.
    """
    if timeout is None:
        return _field(grid, goal, mover, None)
    with time_limit(timeout):
        return _field(grid, goal, mover, seconds_of(timeout))


def _field(grid: Grid, goal: Places | None, mover: Mover | None, timeout: float | None) -> Field:
    goals, mover = goal_cells(checked_grid(grid), goal), checked_mover(mover)
    check_deadline()
    board, tiles = grid._snapshot()
    doors = None
    if board.count(DOOR) or board.features & MECHANIC_FEATURES:
        doors = DoorAnalysis(grid_on(board, Definitions(tiles)), mover, fixed=True)
    rules = tiles.move_rules(board, mover, doors.plain_kinds() if doors else b"")
    open_goals = list(filter(doors.rulebook().may_end_at, goals)) if doors and board.count(GOAL_IF) else goals
    plain = FieldFollower(rules, open_goals, None, mover.size, rules.whole, Pos, Step)
    if plain.overflows():
        raise CostOverflow
    if not _LABEL_ASTAR.accepts(rules.features | (inventory_feature(doors) if doors else 0)):
        follower = PerCellFollower(grid_on(board, Definitions(tiles)), mover, goals, plain)
        return Field(follower, board, tiles, mover, rules.whole, goals, timeout)
    return Field(plain, board, tiles, mover, rules.whole, goals, timeout)
