"""Who is moving, and what they can do."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex, TypeAlias

from gridbreach.core import MoverSpec

from .names import NameCounts, counted_names
from .pickles import pickled
from .terrain import NO_RULES, by_terrain, terrain_rules
from .validation import as_bool, break_count, integer, non_negative

# In the order of how many barred cells may lie beside a diagonal.
Corners: TypeAlias = Literal["avoid", "cut", "squeeze"]
CORNERS: tuple[Corners, ...] = ("avoid", "cut", "squeeze")


# Pickles of format 1 name this class.
KeyRing = NameCounts


@dataclass(frozen=True, init=False)
class Mover:
    """The abilities of whoever follows a route. Movers are immutable.

    >>> Mover(breaks=2, keys=["small", "small", "boss"]).keys
    {'boss': 1, 'small': 2}

    breaks: how many walls it may break; `math.inf` for any number.
    break_cost: the extra cost of a break, times the wall's hardness.
    keys: the names that it holds, repeats counted, or `{name: count}`.
    diagonal, diagonal_cost: whether it moves diagonally, and what multiplies the cost of such a step (1 to 2).
    corners: how many of the two cells beside a diagonal may be barred: "avoid" none, "cut" one, "squeeze" both.
    picks_up: if false, keys, bombs, loot and switches are plain floor to it.
    size: the side of its square body, which is anchored top left.
    costs: `{terrain: cost}`. To this mover each cell of that terrain is `Floor(cost)`, or solid for `math.inf`.
    hardness: `{terrain: hardness}`, for walls whose terrain is not in `costs`. It cannot break those of `math.inf`.
    opens: if false, every closed door is solid to it.
    """

    breaks: float
    break_cost: float
    keys: Mapping[str, int]
    diagonal: bool
    diagonal_cost: float
    corners: Corners
    picks_up: bool
    size: int
    # Pickles of format 1 lack these.
    costs: Mapping[str, float] = NO_RULES
    hardness: Mapping[str, float] = NO_RULES
    opens: bool = True
    if TYPE_CHECKING:
        _spec: MoverSpec = field(init=False)

    def __init__(
        self,
        breaks: float = 0,
        break_cost: float = 0,
        keys: Iterable[str] | Mapping[str, int] = (),
        diagonal: bool = False,
        diagonal_cost: float = math.sqrt(2),
        corners: Corners = "avoid",
        picks_up: bool = True,
        size: int = 1,
        costs: Mapping[str, float] | None = None,
        hardness: Mapping[str, float] | None = None,
        opens: bool = True,
    ) -> None:
        if isinstance(keys, str):
            raise TypeError(f"keys must be a list of names, not a str; write keys=[{keys!r}]")
        vars(self).update(
            breaks=break_count(breaks),
            break_cost=non_negative(break_cost, "break_cost"),
            keys=counted_names(keys, "keys", "key"),
            diagonal=as_bool(diagonal, "diagonal"),
            diagonal_cost=non_negative(diagonal_cost, "diagonal_cost"),
            corners=corners,
            picks_up=as_bool(picks_up, "picks_up"),
            size=integer(size, "size", least=1),
            costs=by_terrain(costs, "costs"),
            hardness=by_terrain(hardness, "hardness"),
            opens=as_bool(opens, "opens"),
        )
        if not 1 <= self.diagonal_cost <= 2:
            raise ValueError(f"diagonal_cost must be from 1 to 2, not {diagonal_cost}")
        if corners not in CORNERS:
            raise ValueError(f'corners is "avoid", "cut" or "squeeze", not {corners!r}')
        if self.size > 1 and self.breaks:
            raise ValueError(f"a mover of size {size} cannot break walls; give it breaks=0 or size=1")
        self._describe_to_core()

    def _describe_to_core(self) -> None:
        # Past these caps a number is larger than any grid.
        vars(self)["_spec"] = MoverSpec(
            breaks=min(self.breaks, 2**31),
            break_cost=self.break_cost,
            diagonal_cost=self.diagonal_cost if self.diagonal else 0,
            corners=CORNERS.index(self.corners),
            size=min(self.size, 2**15),
            collects=collects(self),
            keys=self.keys or None,
            opens=self.opens,
            terrain_rules=terrain_rules(self.costs, self.hardness) if self.costs or self.hardness else b"",
        )

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        return pickled("Mover", **self.__getstate__()) if type(self) is Mover else super().__reduce_ex__(protocol)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_spec"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Restore a user's subclass, or a pickle of format 1."""
        vars(self).update({name: value for name, value in state.items() if name != "_gait"})
        self._describe_to_core()


def collects(mover: Mover) -> bool:
    """Tell whether the mover takes the items, and presses the switches, that it steps on."""
    return mover.picks_up and mover.size == 1


WALKER = Mover()


def checked_mover(mover: object) -> Mover:
    if isinstance(mover, Mover):
        return mover
    if mover is None:
        return WALKER
    raise TypeError(f"mover must be a Mover, as in Mover(breaks=1), not {mover!r}")
