"""The tiles that a grid is made of."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, SupportsIndex

from .pickles import pickled
from .validation import as_bool, integer, non_negative

# In the order of the core's headings.
DIRECTIONS = ("right", "down", "left", "up")


def key_name(name: object) -> str:
    if not isinstance(name, str):
        raise TypeError(f"a key's name must be a str, not {name!r}")
    if not name:
        raise ValueError("a key's name must not be empty")
    return str(name)


class Tile:
    """The base of all tiles. Tiles are immutable, and equal when their fields are."""

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        is_ours = type(self).__module__ == __name__
        return pickled(type(self).__name__, **vars(self)) if is_ours else super().__reduce_ex__(protocol)


@dataclass(frozen=True)
class Floor(Tile):
    """Open ground. Entering it costs `cost`: any finite number from 0 up."""

    cost: float = 1

    def __post_init__(self) -> None:
        object.__setattr__(self, "cost", non_negative(self.cost, "a floor's cost"))


@dataclass(frozen=True)
class Solid(Tile):
    """Never entered and never broken, like everything beyond the edge."""


@dataclass(frozen=True)
class Wall(Tile):
    """Entering it spends a break and costs `1 + hardness * break_cost`. It is floor from then on."""

    hardness: float = 1

    def __post_init__(self) -> None:
        object.__setattr__(self, "hardness", non_negative(self.hardness, "a wall's hardness"))


@dataclass(frozen=True)
class Door(Tile):
    """Entering it needs `count` keys named `key`, spent if it `consumes`. It is floor from then on.

    DoorAnalysis with the same `group` open together, for one payment. A door cannot be broken.
    """

    key: str
    consumes: bool = False
    count: int = 1
    group: Hashable = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "key", key_name(self.key))
        object.__setattr__(self, "consumes", as_bool(self.consumes, "a door's consumes"))
        object.__setattr__(self, "count", integer(self.count, "a door's count", least=1))
        try:
            hash(self.group)
        except TypeError:
            raise TypeError(f"a door's group must be a name or a number, not {self.group!r}") from None


@dataclass(frozen=True)
class Key(Tile):
    """Picked up on entering, once."""

    name: str

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", key_name(self.name))


@dataclass(frozen=True)
class Bomb(Tile):
    """Picked up on entering, once, for one more break."""


@dataclass(frozen=True)
class Loot(Tile):
    """Picked up on entering, once."""


@dataclass(frozen=True)
class Ledge(Tile):
    """Entered and left only along its arrow: "left", "right", "up" or "down"."""

    direction: str

    def __post_init__(self) -> None:
        if self.direction not in DIRECTIONS:
            raise ValueError(f'a ledge\'s direction is "left", "right", "up" or "down", not {self.direction!r}')


@dataclass(frozen=True)
class Start(Tile):
    """Floor that marks the default start."""


@dataclass(frozen=True)
class Goal(Tile):
    """Floor that marks a default goal."""


def checked_tile(tile: object, role: str) -> Tile:
    if isinstance(tile, Tile):
        return tile
    if isinstance(tile, type) and issubclass(tile, Tile):
        raise TypeError(f"{role} is the class {tile.__name__}; make a tile of it, as in {tile.__name__}(...)")
    raise TypeError(f"{role} must be a tile such as Floor() or Solid(), not {tile!r}")
