"""The movement range: every cell that can be entered within a cost."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from math import inf
from typing import TYPE_CHECKING, Any, Literal

from gridbreach.core import (
    CARRIER_FEATURES,
    ENGINES,
    FEATURES,
    MECHANIC_FEATURES,
    Board,
    CellCosts,
    MoveRules,
    OutOfStates,
    copy_of,
    costs_within,
    window_of,
)
from gridbreach.model.caching import cached_property
from gridbreach.model.definitions import Definitions
from gridbreach.model.encoding import SOLID
from gridbreach.model.errors import CostOverflow
from gridbreach.model.grid import Grid, grid_on
from gridbreach.model.mover import Mover, checked_mover
from gridbreach.model.pickles import pickled
from gridbreach.model.position import Pos, PosLike, as_pos, pos_of, pos_within
from gridbreach.model.route import Route
from gridbreach.model.validation import LARGEST_EXACT

from .arguments import cost_limit, prefers_intact, start_cell
from .engines.dispatch import RouteQuery
from .engines.door_analysis import DoorAnalysis
from .engines.gateways import inventory_beyond_gateways
from .engines.quest import Quest
from .engines.relevance import RelevanceAnalysis
from .engines.translate import general_solver
from .limits import DEFAULT_MAX_STATES, seconds_of, time_limit, undecided
from .views import PerCell, seen_by

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Reach:
    """`pos in reach` tells whether a cell is in range, and `reach[pos]` is its cost, or inf.

    Iterating gives the positions in range, cheapest first.
    """

    def __init__(
        self,
        size: tuple[int, int],
        window: Grid,
        start: Pos,
        max_cost: float,
        mover: Mover,
        whole: bool,
        timeout: float | None,
        costs: CellCosts,
    ) -> None:
        """`window` is a copy of the box around the range, in a grid of this `size`. No route in range leaves it."""
        self._size, self._window, self._start, self._max_cost = size, window, start, max_cost
        self._mover, self._whole, self._timeout, self._costs = mover, whole, timeout, costs

    def __contains__(self, pos: PosLike) -> bool:
        (x, y), (width, height) = as_pos(pos), self._size
        return 0 <= x < width and 0 <= y < height and self._costs.cost_at(x, y) is not None

    def __iter__(self) -> Iterator[Pos]:
        return (Pos(x, y) for x, y, _ in self._entries())

    def __len__(self) -> int:
        return len(self._costs)

    def __getitem__(self, pos: PosLike) -> float:
        cost = self._costs.cost_at(*pos_within(pos, *self._size))
        return inf if cost is None else int(cost) if self._whole else cost

    @cached_property
    def array(self) -> NDArray[np.float64]:
        """Every cell's cost, or inf out of range; read-only and indexed [y, x]."""
        import numpy as np

        array = np.full(self._size[::-1], inf)
        self._costs.write_costs(array)
        array.setflags(write=False)
        return array

    def _entries(self) -> Iterator[tuple[int, int, float]]:
        return map(self._costs.entry, range(len(self._costs)))

    def route(self, pos: PosLike, *, prefer: Literal["cheap", "intact"] = "cheap") -> Route | None:
        """Return the cheapest route to a cell, or None if it is out of range.

        With `prefer="intact"`, return the route with the fewest breaks among those that stay in range.
        """
        intact, goal = prefers_intact(prefer), pos_within(pos, *self._size)
        with time_limit(self._timeout):
            return self._route_to(goal, intact) if goal in self else None

    def _route_to(self, goal: Pos, intact: bool = False) -> Route | None:
        board = self._window._board
        first, last = (board.cell_at(x - board.left, y - board.top) for x, y in (self._start, goal))
        query = RouteQuery(
            DoorAnalysis(self._window, self._mover, first, fixed=True),
            Quest(first, [last], heeds_needs=False),
            DEFAULT_MAX_STATES,
            max_cost=self._max_cost,
        )
        query.whole = self._whole
        return query.one_route(intact)

    def __reduce__(self) -> tuple[Any, ...]:
        return pickled(
            "Reach",
            size=self._size,
            window=self._window,
            start=self._start,
            max_cost=self._max_cost,
            mover=self._mover,
            whole=self._whole,
            timeout=self._timeout,
            costs=list(self._entries()),
        )

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Restore a pickle of format 1."""
        costs = [(x, y, cost) for (x, y), cost in state.pop("_costs").items()]
        # That release forgot where the window lay.
        board = state["_window"]._board
        board.left, board.top = min(x for x, _, _ in costs), min(y for _, y, _ in costs)
        fields = {name.removeprefix("_"): value for name, value in state.items()}
        vars(self).update(vars(restored_reach(costs=costs, timeout=None, **fields)))

    def __repr__(self) -> str:
        return f"<Reach of {len(self)} cells within {self._max_cost} of {tuple(self._start)}>"


def restored_reach(costs: list[tuple[int, int, float]], **fields: Any) -> Reach:
    return Reach(costs=_table_of(costs), **fields)


def _table_of(entries: list[tuple[int, int, float]]) -> CellCosts:
    table = CellCosts()
    for x, y, cost in entries:
        table.add(x, y, cost)
    return table


def reach(
    grid: Grid,
    max_cost: float,
    start: PosLike | None = None,
    *,
    mover: Mover | None = None,
    timeout: float | None = None,
    extra: PerCell | None = None,
) -> Reach:
    """Return every cell that can be entered for at most `max_cost`.

    >>> list(reach(parse("@...."), 2))
    [Pos(x=0, y=0), Pos(x=1, y=0), Pos(x=2, y=0)]

    Like `field`, it takes `extra`, and plans with what the mover holds now. Its time depends on the range,
    not on the map.
    """
    with time_limit(timeout):
        mover = checked_mover(mover)
        with seen_by(grid, mover, extra) as seen:
            first = start_cell(seen, start, mover)
            return _reach(seen, first, cost_limit(max_cost), mover, seconds_of(timeout))


def _reach(grid: Grid, start: int, max_cost: float, mover: Mover, timeout: float | None) -> Reach:
    doors = DoorAnalysis(grid, mover, start, fixed=True)
    rules = doors.rules(doors.plain_kinds())
    features, are_lower_bounds = rules.features | inventory_beyond_gateways(doors), False
    # A big body is never carried.
    carriers = features & CARRIER_FEATURES if mover.size == 1 else 0
    if not carriers and ENGINES["label_astar"].accepts(features):
        costs = costs_within(rules, start, max_cost)
    elif ENGINES["plain_range"].accepts(features) and (plain := _plain_costs(grid, rules, start, max_cost, mover)):
        costs, carriers = plain, 0
    elif are_lower_bounds := not features & MECHANIC_FEATURES and ENGINES["grid_bounds"].accepts(features):
        costs = costs_within(doors.rules(doors.relaxed_kinds()), start, max_cost)
    else:
        solver = general_solver(doors, Quest(start, []), DEFAULT_MAX_STATES)
        if ENGINES["solver"].accepts(features):
            solver.relevance = RelevanceAnalysis(doors).relevance()
        try:
            costs = solver.costs_within(max_cost)
        except OutOfStates as cause:
            raise undecided(cause, advice="ask for a smaller range or fewer breaks") from None
    dearest = costs.entry(len(costs) - 1)[2]
    if dearest == inf or (rules.whole and dearest >= LARGEST_EXACT):
        raise CostOverflow
    window = grid_on(_window_round(costs, grid._board, carriers), Definitions(doors.tiles))
    found = Reach(
        (grid.width, grid.height), window, pos_of(grid._board, start), max_cost, mover, rules.whole, timeout, costs
    )
    if are_lower_bounds:
        exact = sorted((way.cost, pos) for pos in found if (way := found._route_to(pos)))
        found._costs = _table_of([(x, y, cost) for cost, (x, y) in exact])
    return found


def _plain_costs(grid: Grid, rules: MoveRules, start: int, max_cost: float, mover: Mover) -> CellCosts | None:
    """Return the costs by one search over cells, if whatever would need more than that lies out of range."""
    costs = costs_within(rules, start, max_cost)
    if costs.is_beside_carrier(grid._board):
        return None
    # Holes matter later only to a mover that is carried, so without breaks the doors alone are judged.
    if costs.has_door(grid._board) and inventory_beyond_gateways(
        DoorAnalysis(grid, replace(mover, breaks=0), start, fixed=True)
    ):
        return None
    return costs


def _window_round(costs: CellCosts, board: Board, features: int) -> Board:
    """Return a copy of all that a route in range depends on. That includes where a slide or a link would carry it."""
    if features & FEATURES["forced_links"]:
        return copy_of(board)
    margin = 1 if features & FEATURES["ice"] else 0
    width, height = costs.right - costs.left + 1 + 2 * margin, costs.bottom - costs.top + 1 + 2 * margin
    left, top = max(costs.left - margin, 0), max(costs.top - margin, 0)
    return window_of(board, left, top, width, height, SOLID)
