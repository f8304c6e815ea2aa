"""The cheapest walls to remove so that some places are joined."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import isclose
from typing import Any, cast

from gridbreach.core import RELATIVE_TOLERANCE, Board, OutOfTime, window_of
from gridbreach.model.encoding import FLOOR
from gridbreach.model.errors import CostOverflow, SearchLimit
from gridbreach.model.grid import Grid, checked_grid
from gridbreach.model.mover import WALKER
from gridbreach.model.pickles import pickled
from gridbreach.model.position import Pos, cells_of, is_array
from gridbreach.model.validation import LARGEST_EXACT
from gridbreach.model.wording import counted

from .engines.joinings import Joining, joinings
from .engines.one_way_joinings import one_way_joinings
from .engines.two_way import two_way
from .explore import OUTSIDE, _Outside
from .limits import time_limit, undecided
from .views import snapshot_as_seen_by


@dataclass(frozen=True, repr=False)
class Connection:
    """The walls to remove, in reading order, and their total hardness as `cost`. No joining costs less than `bound`."""

    walls: tuple[Pos, ...]
    cost: float
    bound: float

    def __reduce__(self) -> tuple[Any, ...]:
        return pickled("Connection", walls=self.walls, cost=self.cost, bound=self.bound)

    def __repr__(self) -> str:
        return f"<Connection of {counted(len(self.walls), 'wall')}, cost {self.cost}, bound {self.bound}>"


def connect(
    grid: Grid, places: Iterable[Any] | _Outside | None = None, *, timeout: float | None = None
) -> Connection | None:
    """Return the walls of least total hardness whose removal joins the places by straight steps, or None.

    >>> grid = parse(".%%.\\n#%##\\n#.##")
    >>> connect(grid)
    <Connection of 3 walls, cost 3, bound 3>
    >>> connect(grid, [(0, 0), (1, 2)]).walls
    (Pos(x=1, y=0), Pos(x=1, y=1))

    places: one position, several or a mask; by default, all regions but those of ledges and conveyors. A place may be
        OUTSIDE, or a wall, which must go.

    Once the walls are floor, `regions` gives the places one number. So a locked door is solid.

    For up to 6 places, `cost` is the least and equals `bound`. For more it is the best found, in about
    O(cells * log(cells)) time. Among one-way moves or door groups, only a small map is sure to get the least cost, and
    a larger one is undecided if no way round them is found. Then, and past `timeout` seconds, it raises SearchLimit,
    whose `best` is any Connection that was found.
    """
    best = None
    with time_limit(timeout):
        board, tiles = snapshot_as_seen_by(checked_grid(grid), WALKER, None)
        board, cells = (board, None) if places is None else _with_places(board, places)
        relaxed = two_way(board, tiles)
        try:
            for joining in one_way_joinings(board, tiles, cells, relaxed) if relaxed else joinings(board, tiles, cells):
                best = joining
        except (OutOfTime, SearchLimit) as cause:
            limit = undecided(cause) if isinstance(cause, OutOfTime) else cause
            limit.best = cast(Any, _connection(board, best) if best and best.cost < LARGEST_EXACT else None)
            raise limit from None
    return _connection(board, best) if best else None


def _with_places(board: Board, places: Any) -> tuple[Board, list[int]]:
    """Return the cells of the places. If one is OUTSIDE, they are on a board with a margin of floor to stand for it."""
    if places is OUTSIDE or isinstance(places, Iterator):
        places = [places] if places is OUTSIDE else list(places)
    if is_array(places) or not isinstance(places, Iterable) or all(place is not OUTSIDE for place in places):
        return board, cells_of(board, places, "place")
    others = [place for place in places if place is not OUTSIDE]
    inside = map(board.xy_of, cells_of(board, others[0] if len(others) == 1 else others, "place"))
    framed = window_of(board, -1, -1, board.width + 2, board.height + 2, FLOOR)
    return framed, [framed.cell_at(0, 0), *(framed.cell_at(x + 1, y + 1) for x, y in inside)]


def _connection(board: Board, joining: Joining) -> Connection:
    walls, cost, bound = joining
    if cost >= LARGEST_EXACT:
        raise CostOverflow
    if not (cost.is_integer() and bound.is_integer()) and isclose(cost, bound, rel_tol=RELATIVE_TOLERANCE):
        bound = cost
    positions = tuple(Pos(x + board.left, y + board.top) for x, y in map(board.xy_of, sorted(walls)))
    return Connection(positions, *(int(total) if total.is_integer() else total for total in (cost, bound)))
