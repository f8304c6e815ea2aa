"""The movement range: every cell that can be entered within a cost."""

from collections.abc import Iterator
from itertools import product
from math import inf
from typing import Literal

from gridbreach.core import costs_within, window_of
from gridbreach.model.encoding import SOLID
from gridbreach.model.errors import CostOverflow
from gridbreach.model.grid import Grid, checked_grid, grid_on
from gridbreach.model.mover import Mover, checked_mover
from gridbreach.model.position import Pos, PosLike, as_pos, off_grid, pos_of
from gridbreach.model.route import Route
from gridbreach.model.validation import LARGEST_EXACT, non_negative

from .arguments import prefers_intact, start_cell
from .engines.dispatch import RouteQuery
from .engines.door_analysis import DoorAnalysis, rules_for
from .engines.translate import NO_LIMIT


class Reach:
    """`pos in reach` tells whether a cell is in range, and `reach[pos]` is its cost, or inf.

    Iterating gives the positions in range, cheapest first.
    """

    def __init__(self, grid: Grid, start: int, max_cost: float, mover: Mover) -> None:
        self._start, self._max_cost, self._mover = pos_of(grid._board, start), max_cost, mover
        self._size = grid.width, grid.height
        doors = DoorAnalysis(grid, mover, start, fixed=True)
        switched = doors.need_memory()
        rules = rules_for(grid._board, mover, doors.relaxed_kinds() if switched else doors.plain_kinds())
        xs, ys, costs = costs_within(rules, start, max_cost)
        if costs[-1] == inf or (rules.whole and costs[-1] >= LARGEST_EXACT):
            raise CostOverflow
        self._whole = rules.whole
        # No route in range leaves the box around the range, so a copy of that box is all the snapshot needed.
        left, top = min(xs), min(ys)
        box = window_of(grid._board, left, top, max(xs) - left + mover.size, max(ys) - top + mover.size, SOLID)
        self._window = grid_on(box, grid._codec)
        self._costs = {(x, y): cost for x, y, cost in zip(xs, ys, costs, strict=True)}
        if mover.size > 1:
            self._costs = _covered(self._costs, mover.size)
        if switched:
            # These costs supposed that every group of doors was open, so each is only a lower bound.
            exact = [(way.cost, pos) for pos in self._costs if (way := self.route(pos))]
            self._costs = {pos: cost for cost, pos in sorted(exact)}

    def __contains__(self, pos: PosLike) -> bool:
        return as_pos(pos) in self._costs

    def __iter__(self) -> Iterator[Pos]:
        return map(Pos._make, self._costs)

    def __len__(self) -> int:
        return len(self._costs)

    def __getitem__(self, pos: PosLike) -> float:
        cost = self._costs.get(self._checked(pos), inf)
        return int(cost) if self._whole and cost < inf else float(cost)

    def route(self, pos: PosLike, *, prefer: Literal["cheap", "intact"] = "cheap") -> Route | None:
        """Return the cheapest route to a cell, or None if it is out of range.

        With `prefer="intact"`, return the route with the fewest breaks among those that stay in range.
        """
        intact, goal = prefers_intact(prefer), self._checked(pos)
        if goal not in self._costs:
            return None
        board = self._window._board
        first, last = (board.cell_at(x - board.left, y - board.top) for x, y in (self._start, goal))
        query = RouteQuery(
            self._window, DoorAnalysis(self._window, self._mover, first, fixed=True), first, [last], NO_LIMIT
        )
        query.whole, query.max_cost = self._whole, self._max_cost
        routes = query.intact() if intact else query.cheapest()
        return routes[0] if routes else None

    def _checked(self, pos: PosLike) -> Pos:
        (x, y), (width, height) = as_pos(pos), self._size
        if 0 <= x < width and 0 <= y < height:
            return Pos(x, y)
        raise off_grid(Pos(x, y), width, height, "position")

    def __repr__(self) -> str:
        return f"<Reach of {len(self)} cells within {self._max_cost} of {tuple(self._start)}>"


def _covered(anchors: dict[tuple[int, int], float], size: int) -> dict[tuple[int, int], float]:
    """Return the least cost at which a big body covers each cell, given its anchors' costs in rising order."""
    covered: dict[tuple[int, int], float] = {}
    for (x, y), cost in anchors.items():
        for down, across in product(range(size), repeat=2):
            covered.setdefault((x + across, y + down), cost)
    return covered


def reach(grid: Grid, max_cost: float, start: PosLike | None = None, *, mover: Mover | None = None) -> Reach:
    """Return every cell that can be entered for at most `max_cost`.

    >>> list(reach(parse("@...."), 2))
    [Pos(x=0, y=0), Pos(x=1, y=0), Pos(x=2, y=0)]

    Like `field`, it plans with what the mover holds now. Its time depends on the range, not on the map.
    """
    mover = checked_mover(mover)
    first = start_cell(checked_grid(grid), start, mover)
    return Reach(grid, first, non_negative(max_cost, "max_cost", endless=True), mover)
