"""Routes and their steps."""

from __future__ import annotations

from array import array
from functools import cache
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

from gridbreach.core import ACTIONS, PUSH_BIT, TRAVEL_BIT, RawPath

from .caching import cached_property
from .errors import CostOverflow
from .mover import Mover
from .pickles import pickled
from .position import Pos
from .validation import LARGEST_EXACT

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Action: TypeAlias = Literal["move", "break", "unlock", "pickup", "switch", "travel", "push", "use"]

# Python compares a float with a float several times as fast as with a large int.
_LARGEST_EXACT = float(LARGEST_EXACT)
_WAYS_IN = {"travel": TRAVEL_BIT, "push": PUSH_BIT}


@cache
def _array_type() -> type[NDArray[np.int32]]:
    # NumPy is slow to import, and a route does not need it until somebody asks for an array.
    import numpy as np

    return np.ndarray


class Step(NamedTuple):
    """Entering one cell, or using the thing in it: what happens there, and the cost of this step alone."""

    action: Action
    pos: Pos
    cost: float


class Route:
    """A way through a grid, as the grid was when the question was asked. A route is always truthy.

    cost: the total; an int if moves are 4-way and every cost, hardness and break_cost is whole.
    """

    cost: float
    # Those that a tour was given.
    _stops: tuple[Pos, ...] = ()

    def __init__(self, path: RawPath, mover: Mover, whole: bool) -> None:
        self._path, self._mover, self._whole = path, mover, whole
        if (cost := path.cost) >= _LARGEST_EXACT and self._overflows(cost):
            raise CostOverflow
        self.cost = int(cost) if whole else cost

    def _overflows(self, cost: float) -> bool:
        if not self._whole:
            return cost == float("inf")
        # The float sum may have been rounded down to the limit, so add the steps again as ints.
        return cost > LARGEST_EXACT or sum(step.cost for step in self.steps) > LARGEST_EXACT

    @property
    def xy(self) -> NDArray[np.int32]:
        """The cells as a read-only n × 2 array of (x, y)."""
        return _array_type()((len(self._path.actions), 2), "i", self._path.xy)

    @cached_property
    def cells(self) -> tuple[Pos, ...]:
        """Every position in order, both ends included."""
        return self._path.positions(Pos)

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        """One step per cell entered, and one per thing used.

        One of cost 0 is added at a start on an item or a door, and after a link or a push to an item or a switch.
        """
        return self._path.steps(self.cells, Step, Pos, self._whole)

    @cached_property
    def broken(self) -> tuple[Pos, ...]:
        """The walls broken, in order."""
        return tuple(step.pos for step in self.steps if step.action == "break") if self._path.breaks else ()

    def __reduce__(self) -> tuple[Any, ...]:
        path = self._path
        return pickled(
            "Route",
            cost=self.cost,
            xy=array("i", path.xy).tolist(),
            events=[(index, action) for index, code in enumerate(path.actions) if code for action in _actions_in(code)],
            costs=array("d", path.costs).tolist()[1:],
            mover=self._mover,
            uses=path.uses,
            stops=self._stops,
        )

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Restore a pickle of format 1."""
        from .pickles_v1 import route_fields

        vars(self).update(vars(restored_route(**route_fields(state))))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Route):
            return NotImplemented
        return self._path.xy == other._path.xy and self.steps == other.steps

    def __hash__(self) -> int:
        return hash(self._path.xy)

    def __repr__(self) -> str:
        numbers = memoryview(self._path.xy).cast("i")
        ends = f"from ({numbers[0]}, {numbers[1]}) to ({numbers[-2]}, {numbers[-1]})"
        return f"<Route {ends}, cost {self.cost}, {self._path.breaks} broken>"


def first_move(way: Route) -> Step | None:
    """Return the first step that goes anywhere: not what happens at the start."""
    return next((step for step in way.steps if step.action == "travel" or step.pos != way.cells[0]), None)


def _actions_in(code: int) -> list[str]:
    action = code & ~(TRAVEL_BIT | PUSH_BIT)
    return [name for name, bit in _WAYS_IN.items() if code & bit] + [ACTIONS[action]] * bool(action)


def restored_route(
    cost: float,
    xy: list[int],
    events: list[tuple[int, str]],
    costs: list[float],
    mover: Mover,
    uses: tuple[tuple[int, int, int], ...] = (),
    stops: tuple[Pos, ...] = (),
) -> Route:
    """`events` has the (index of the cell, action) of each entry that is no plain move. No `costs` means all 1.

    `uses` has the index of the cell from which each thing is used, and its x and y.
    """
    actions = bytearray(len(xy) // 2)
    for index, action in events:
        actions[index] |= _WAYS_IN.get(action) or ACTIONS.index(action)
    cost_bytes = array("d", [0, *costs]).tobytes() if costs else b""
    path = RawPath(cost=cost, xy=array("i", xy).tobytes(), actions=bytes(actions), costs=cost_bytes, uses=uses)
    way = Route(path, mover, isinstance(cost, int))
    way._stops = stops
    return way
