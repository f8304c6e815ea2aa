"""The cost from every cell to the nearest goal: one search that steers any number of monsters."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from math import inf
from threading import RLock
from typing import TYPE_CHECKING, Any

from gridbreach.core import (
    RELATIVE_TOLERANCE,
    FastStep,
    FieldFollower,
    Occupancy,
    RawPath,
    carried_paths,
    cells_at,
    check_deadline,
)
from gridbreach.model.caching import cached_property
from gridbreach.model.encoding import SOLID
from gridbreach.model.grid import Grid, checked_grid
from gridbreach.model.mover import WALKER, Mover, checked_mover
from gridbreach.model.pickles import pickled
from gridbreach.model.position import Places, Pos, PosLike, as_pos, cell_of, pos_within
from gridbreach.model.route import Route, Step, first_move
from gridbreach.model.validation import break_count

from .arguments import Goals, cost_limit, goal_cells, goal_values, origin_of
from .carrying import Choice, best_choice
from .engines.field_dispatch import Follower, Repair
from .engines.valued_goals import value_at
from .field_snapshot import FieldSnapshot
from .limits import seconds_of, time_limit
from .views import PerCell

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_CONTAINERS = set, frozenset, dict
_UNGUARDED = nullcontext()


class Field(FastStep):
    """`field[pos]` is the cost of the route from there to the nearest goal, or inf.

    With `values`, it is the least of a route's cost plus the value at its end.
    It is inf too on Solid, on walls that are not goals, and on doors that the mover cannot open.
    """

    # Filling a dict would be a twentieth of a small field's time.
    __slots__ = (
        "__dict__", "__weakref__", "_costs", "_flights", "_follower", "_most", "_snapshot", "_timeout", "_whole",
    )  # fmt: skip

    def __init__(self, snapshot: FieldSnapshot, timeout: float | None = None, flights: int = 0) -> None:
        """`flights` is how many times `fleeing` has been applied. The search is left to `_search` or the first use."""
        self._snapshot, self._timeout, self._flights = snapshot, timeout, flights
        self._most = inf if flights else snapshot.max_cost * (1 + RELATIVE_TOLERANCE)
        self._follower: Follower | None = None
        # `array`, with the follower that it was read from.
        self._costs: tuple[Follower, NDArray[np.float64]] | None = None

    @cached_property
    def _lock(self) -> RLock:
        """Held through an update. The cached property of Python 3.12 alone might give two threads a lock each."""
        lock: RLock = vars(self).setdefault("_lock", RLock())
        return lock

    def _guard(self) -> AbstractContextManager[object]:
        """An update may move a range's window, so that field is read under the lock. Others number cells alike."""
        return self._lock if self._snapshot.max_cost < inf else _UNGUARDED

    def _search(self, repair: Repair | None = None) -> Follower:
        follower, whole = self._snapshot.follower(repair)
        for flights in range(self._flights):
            follower = follower.fleeing(inf if flights else self._snapshot.max_cost)
        return self._follow(follower, whole)

    def _follow(self, follower: Follower, whole: bool) -> Follower:
        self._whole, self._follower = whole, follower
        if type(follower) is FieldFollower and self._snapshot.max_cost == inf:
            self._step_with(follower, self._snapshot.mover._spec.breaks)
        return follower

    def _ready(self) -> Follower:
        """An update that is cut short leaves its search to the next call."""
        if follower := self._follower:
            return follower
        with self._lock, time_limit(self._timeout):
            return self._follower or self._search()

    def _cell(self, pos: PosLike) -> int:
        """Return the cell at a position, or 0 if that is outside the window in range."""
        snapshot = self._snapshot
        if not snapshot.is_window:
            return cell_of(snapshot.board, pos)
        x, y = pos_within(pos, *snapshot.size)
        return snapshot.board.locate((x - snapshot.board.left, y - snapshot.board.top))

    def __getitem__(self, pos: PosLike) -> float:
        if self._timeout is None and self._snapshot.max_cost == inf:
            return (self._follower or self._ready()).cost_at(cell_of(self._snapshot.board, pos))
        with self._guard(), time_limit(self._timeout):
            follower, cell = self._ready(), self._cell(pos)
            return cost if cell and (cost := follower.cost_at(cell)) <= self._most else inf

    __iter__ = None

    @property
    def array(self) -> NDArray[np.float64]:
        """Every cell's cost; read-only and indexed [y, x]."""
        follower = self._follower or self._ready()
        if (costs := self._costs) and costs[0] is follower:
            return costs[1]
        import numpy as np

        if self._timeout is None and self._snapshot.max_cost == inf:
            follower.write_costs(array := np.empty(self._snapshot.size[::-1]))
        else:
            with self._guard(), time_limit(self._timeout):
                follower, board = self._ready(), self._snapshot.board
                follower.write_costs(array := np.empty((board.height, board.width)))
                if self._snapshot.max_cost < inf:
                    window, array = np.where(array <= self._most, array, inf), np.full(self._snapshot.size[::-1], inf)
                    array[board.top : board.top + board.height, board.left : board.left + board.width] = window
        array.setflags(write=False)
        self._costs = follower, array
        return array

    if TYPE_CHECKING:

        def step(
            self,
            pos: PosLike,
            *,
            breaks: float | None = None,
            occupied: Iterable[Any] = (),
            came_from: PosLike | None = None,
        ) -> Step | None: ...

    def _checked_step(self, pos: PosLike, breaks: float | None, occupied: Iterable[Any], came_from: Any) -> object:
        if isinstance(occupied, _CONTAINERS):
            with self._guard(), time_limit(self._timeout):
                follower, cell, breaks = self._ready(), self._cell(pos), self._breaks_left(breaks)
                if came_from is not None and (leads := self._leads(cell, came_from)):
                    free = [lead for lead in leads if not any(at in occupied for at in lead[0].positions(Pos)[1:2])]
                    return (way := self._carried_way(cell, free, breaks)) and first_move(way)
                return follower.step(cell, breaks, occupied) if self._is_in_range(cell, breaks) else None
        others = occupied if type(occupied) is list else list(occupied)
        # It is taken out while in use, so that threads never share it.
        occupancy = vars(self).pop("_occupancy", None) or Occupancy()
        if not occupancy.catch_up(others):
            return self._checked_step(pos, breaks, {as_pos(other, "occupied position") for other in others}, came_from)
        step = self._checked_step(pos, breaks, occupancy.counts, came_from)
        self._occupancy = occupancy
        return step

    def route(self, pos: PosLike, *, breaks: float | None = None, came_from: PosLike | None = None) -> Route | None:
        """Return the whole way from a position, or None if there is none. The keywords are as for `step`."""
        with self._guard(), time_limit(self._timeout):
            follower, cell, breaks = self._ready(), self._cell(pos), self._breaks_left(breaks)
            if came_from is not None and (leads := self._leads(cell, came_from)):
                return self._carried_way(cell, leads, breaks)
            return self._way(follower, cell, breaks) if self._is_in_range(cell, breaks) else None

    def _is_in_range(self, cell: int, breaks: float) -> bool:
        return bool(cell) and (self._most == inf or self._ready().way_on(cell, breaks)[0] <= self._most)

    def _way(self, follower: Follower, cell: int, breaks: float) -> Route | None:
        if not isinstance(follower, FieldFollower):
            # It knows only the range, and a fraction elsewhere makes every cost a float.
            way = follower.route(cell, breaks)
            return Route(way._path, way._mover, False) if way and way._whole and not self._whole else way
        path, snapshot = follower.path(cell, breaks), self._snapshot
        return Route(path.replayed_by(snapshot.rulebook()), snapshot.mover, self._whole) if path else None

    def _leads(self, cell: int, came_from: PosLike) -> list[tuple[RawPath, bool]]:
        """Return the ways that a mover can be carried from a cell: see `carrying.py`."""
        snapshot = self._snapshot
        origin = origin_of(snapshot.board, cell, came_from)
        if not origin or snapshot.board.get(cell)[0] == SOLID:
            return []
        goals, values = ([], None) if self._flights else snapshot.ends
        return carried_paths(snapshot.rulebook(), cell, origin, goals, values is not None, False)

    def _carried_way(self, cell: int, leads: list[tuple[RawPath, bool]], breaks: float) -> Route | None:
        follower, snapshot, choices = self._ready(), self._snapshot, []
        follower = follower if isinstance(follower, FieldFollower) else follower.opened_at(cell)
        for path, is_at_rest in leads:
            end = path.cell_on(snapshot.board, -1)
            total = path.cost + (follower.way_on(end, breaks)[0] if is_at_rest else value_at(*snapshot.ends, end))
            rest = self._way(follower, end, breaks) if is_at_rest and total <= self._most else None
            if total <= self._most and (rest or not is_at_rest):
                choices.append(
                    Choice(total, Route(path.then(rest._path) if rest else path, snapshot.mover, self._whole))
                )
        return best_choice(choices, False, snapshot.tiles.has_free_moves(snapshot.board))

    def update(self, grid: Grid) -> None:
        """Bring the field up to date with a grid's edits, in place. An `array` that was taken earlier stays as it was.

        >>> grid = parse("..%!")
        >>> hunt = field(grid)
        >>> grid[2, 0] = Floor()
        >>> hunt.update(grid)
        >>> hunt[0, 0]
        3.0

        The field is then what a new one would be, with the arguments as they were first given. The time depends on
        the cells whose costs change, and is never much more than a new field's.
        """
        size, own = (checked_grid(grid).width, grid.height), self._snapshot.size
        if size != own:
            raise ValueError(f"the field is {own[0]} × {own[1]}, and the grid {size[0]} × {size[1]}; make a new field")
        with self._lock, time_limit(self._timeout):
            old, self._follower, self._costs = None if self._flights else self._follower, None, None
            self._step_with(None, 0)
            self._snapshot, repair = self._snapshot.updated(grid, old)
            del old
            self._search(repair)

    def fleeing(self) -> Field:
        """Return a field whose steps run from this one's goals, and past them if that beats a dead end.

        Its steps break no walls, and its values have no stable meaning. Takes as long as `field`.
        """
        with self._guard(), time_limit(self._timeout):
            follower, flight = self._ready(), self._sharing(self._flights + 1)
            if follower.is_repaired():
                flight._search()
            else:
                flight._follow(follower.fleeing(inf if self._flights else self._snapshot.max_cost), self._whole)
        return flight

    def _sharing(self, flights: int) -> Field:
        """Return a field on the same snapshot, which an update of either must therefore leave as it is."""
        self._snapshot.source = None
        return Field(self._snapshot, self._timeout, flights)

    def __copy__(self) -> Field:
        with self._lock:
            follower, copy = self._ready(), self._sharing(self._flights)
            copy._follow(follower, self._whole)
        return copy

    def __deepcopy__(self, _: object) -> Field:
        return self.__copy__()

    def __reduce__(self) -> tuple[Any, ...]:
        snapshot = self._snapshot
        asked = {"within": snapshot.within, "extra": snapshot.extra, **snapshot.as_arguments(snapshot.given)}
        question = {"mover": snapshot.mover, "max_cost": snapshot.max_cost, **snapshot.as_arguments(snapshot.goals)}
        grid, timeout = snapshot.whole_grid(), self._timeout
        return pickled("Field", grid=grid, flights=self._flights, timeout=timeout, asked=asked, **question)

    def _breaks_left(self, breaks: object) -> float:
        most = self._snapshot.mover.breaks
        count = most if breaks is None else break_count(breaks)
        if count > most:
            raise ValueError(f"breaks={count} is more than the {most} that this field's mover has")
        return count

    def __repr__(self) -> str:
        return "<Field {} × {}>".format(*self._snapshot.size)


def restored_field(
    grid: Grid, flights: int, timeout: float | None, asked: dict[str, Any] | None = None, **question: Any
) -> Field:
    """The grid has the extra costs already, and the question's goals are spread. `update` needs what was `asked`."""
    restored = field(grid, **question)
    for _ in range(flights):
        restored = restored.fleeing()
    restored._timeout, snapshot = timeout, restored._snapshot
    if asked:
        snapshot.given = _given_goals(grid, asked.get("goal"), asked.get("values"))
        snapshot.within, snapshot.extra = asked["within"], asked["extra"]
    return restored


def _given_goals(grid: Grid, goal: Any, values: Any) -> Goals | None:
    if values is not None:
        return goal_values(grid, goal, values)
    return None if goal is None else (goal_cells(grid, goal), None)


def _kept(grid: Grid, extra: PerCell) -> PerCell:
    """Return a copy of the extra costs, since the caller may change them before an update."""
    if isinstance(extra, Mapping):
        return dict(extra)
    from gridbreach.model.arrays import per_cell

    return per_cell(grid._board, extra, "array of extra costs").copy("K")


def field(
    grid: Grid,
    goal: Places | None = None,
    *,
    mover: Mover | None = None,
    timeout: float | None = None,
    extra: PerCell | None = None,
    within: int | None = None,
    values: PerCell | None = None,
    max_cost: float | None = None,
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
    max_cost: any greater number counts as `inf`. The time then depends on that range, until `array` is read.

    A field plans with what the mover holds now: it fetches nothing and spends no key, but it does spend breaks.
    Takes O(cells * (breaks + 1)) time. Past `timeout` seconds it raises SearchLimit.
    """
    if timeout is not None:
        with time_limit(timeout):
            check_deadline()
            found = field(grid, goal, mover=mover, extra=extra, within=within, values=values, max_cost=max_cost)
        found._timeout = seconds_of(timeout)
        return found
    mover, grid = WALKER if mover is None else checked_mover(mover), checked_grid(grid)
    # Each call would add a percent to a small field's time, so the usual goals are read here.
    cells = values is None and cells_at(grid._board, goal)
    given = (cells, None) if cells else _given_goals(grid, goal, values)
    most = inf if max_cost is None else cost_limit(max_cost)
    snapshot = FieldSnapshot(grid, mover, given, within, None if extra is None else _kept(grid, extra), most)
    found = Field(snapshot)
    found._follow(*snapshot.follower())
    return found
