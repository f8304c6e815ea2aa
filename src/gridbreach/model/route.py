"""Routes and their steps."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from functools import cache, cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

from .encoding import Codec
from .errors import CostOverflow
from .mover import Mover, collects
from .position import Pos
from .tiles import Bomb, Door, Floor, Key, Loot, Tile, Wall
from .validation import LARGEST_EXACT

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Action: TypeAlias = Literal["move", "break", "unlock", "pickup"]

# What the core reports of a walk: its cost and breaks, then per cell the position (two int32), the code and
# the value (a double; empty if the board has no values).
RawPath: TypeAlias = tuple[float, int, bytes, bytes, bytes]


@cache
def _array_type() -> type[NDArray[np.int32]]:
    # NumPy is slow to import, and a route does not need it until somebody asks for an array.
    import numpy as np

    return np.ndarray


class Step(NamedTuple):
    """Entering one cell: what happens there, and the cost of this step alone."""

    action: Action
    pos: Pos
    cost: float


class Route:
    """A way through a grid, as the grid was when the question was asked. A route is always truthy.

    cost: the total; an int if moves are 4-way and every cost, hardness and break_cost is whole.
    """

    cost: float

    def __init__(self, path: RawPath, codec: Codec, mover: Mover, whole: bool) -> None:
        cost, self._breaks, self._xy, self._codes, self._values = path
        self._codec, self._mover, self._whole = codec, mover, whole
        if cost >= LARGEST_EXACT and self._overflows(cost):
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
        return _array_type()((len(self._codes), 2), "i", self._xy)

    @cached_property
    def cells(self) -> tuple[Pos, ...]:
        """Every position in order, both ends included."""
        numbers = memoryview(self._xy).cast("i")
        return tuple(map(Pos, numbers[::2], numbers[1::2]))

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        """One step per cell entered. A start on an item or a door adds a first step of cost 0."""
        number = int if self._whole else float
        return tuple(Step(action, pos, number(cost)) for action, pos, cost in self._replay())

    @cached_property
    def broken(self) -> tuple[Pos, ...]:
        """The walls broken, in order."""
        return tuple(step.pos for step in self.steps if step.action == "break") if self._breaks else ()

    def _tiles(self) -> Iterator[Tile]:
        values = memoryview(self._values).cast("d") if self._values else bytes(len(self._codes))
        return map(self._codec.decode, self._codes, values)

    def _replay(self) -> Iterator[tuple[Action, Pos, float]]:
        mover, previous = self._mover, None
        used: set[Hashable] = set()
        for pos, tile in zip(self.cells, self._tiles(), strict=True):
            action, cost = entering(tile, mover)
            if action != "move":
                thing = ("group", tile.group) if isinstance(tile, Door) and tile.group is not None else pos
                if thing in used:
                    action, cost = "move", 1
                used.add(thing)
            if previous is not None:
                diagonal = pos.x != previous.x and pos.y != previous.y
                yield action, pos, cost * mover.diagonal_cost if diagonal else cost
            elif action in ("pickup", "unlock"):
                yield action, pos, 0
            previous = pos

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Route):
            return NotImplemented
        return self._xy == other._xy and self.steps == other.steps

    def __hash__(self) -> int:
        return hash(self._xy)

    def __repr__(self) -> str:
        numbers = memoryview(self._xy).cast("i")
        ends = f"from ({numbers[0]}, {numbers[1]}) to ({numbers[-2]}, {numbers[-1]})"
        return f"<Route {ends}, cost {self.cost}, {self._breaks} broken>"


def entering(tile: Tile, mover: Mover) -> tuple[Action, float]:
    """Return what happens on first entering a tile by a straight step, and its cost."""
    if isinstance(tile, Floor):
        return "move", tile.cost
    if isinstance(tile, Wall):
        return "break", 1 + tile.hardness * mover.break_cost
    if isinstance(tile, Door):
        return "unlock", 1
    return "pickup" if isinstance(tile, Key | Bomb | Loot) and collects(mover) else "move", 1
