"""The tiles that a grid is made of."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, fields
from itertools import combinations
from typing import Any, Literal, SupportsIndex, TypeAlias

from .names import NOTHING, Condition, Names, checked_name, condition, name_set
from .pickles import pickled
from .validation import as_bool, integer, non_negative

# In the order of the core's headings.
Direction: TypeAlias = Literal["right", "down", "left", "up"]
DIRECTIONS: tuple[Direction, ...] = ("right", "down", "left", "up")


class Tile:
    """The type of any tile. Tiles are immutable, and equal when their fields are."""

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        is_ours = type(self).__module__ == __name__
        return pickled(type(self).__name__, **vars(self)) if is_ours else super().__reduce_ex__(protocol)


def _repr_without(tile: Any, name: str) -> str:
    """Return a tile's repr, leaving out a field that is seldom set if it has its default."""
    shown = (field.name for field in fields(tile) if field.name != name or getattr(tile, name) != field.default)
    return f"{type(tile).__qualname__}({', '.join(f'{field}={getattr(tile, field)!r}' for field in shown)})"


class _Ground(Tile):
    """A tile that may have a `terrain`: a name by which a mover gives it a cost or a hardness of its own."""

    terrain: str | None

    def __post_init__(self) -> None:
        if self.terrain is not None:
            vars(self)["terrain"] = checked_name(self.terrain, "a terrain's name")

    def __repr__(self) -> str:
        return _repr_without(self, "terrain")


@dataclass(frozen=True, repr=False)
class Floor(_Ground):
    """Open ground. Entering it costs `cost`: any finite number from 0 up. A mover's `costs` may name its `terrain`."""

    cost: float = 1
    terrain: str | None = None

    def __post_init__(self) -> None:
        _Ground.__post_init__(self)
        object.__setattr__(self, "cost", non_negative(self.cost, "a floor's cost"))


@dataclass(frozen=True, repr=False)
class Solid(_Ground):
    """Never broken, and entered only by a mover whose `costs` name its `terrain`."""

    terrain: str | None = None


@dataclass(frozen=True, repr=False)
class Wall(_Ground):
    """Entering it spends a break and costs `1 + hardness * break_cost`. It is floor from then on.

    A mover's `costs` or `hardness` may name its `terrain`.
    """

    hardness: float = 1
    terrain: str | None = None

    def __post_init__(self) -> None:
        _Ground.__post_init__(self)
        object.__setattr__(self, "hardness", non_negative(self.hardness, "a wall's hardness"))


@dataclass(frozen=True, repr=False)
class Door(Tile):
    """Opening it costs `cost`, and needs `count` keys named `key`, spent if it `consumes`. It is floor from then on.

    With no `key`, it needs none. Doors with the same `group` open together, for one payment. A door cannot be broken.
    """

    key: str | None = None
    consumes: bool = False
    count: int = 1
    group: Hashable = None
    cost: float = 1

    def __post_init__(self) -> None:
        consumes, count = as_bool(self.consumes, "a door's consumes"), integer(self.count, "a door's count", least=1)
        if self.key is None:
            vars(self).update(consumes=False, count=1)
        else:
            vars(self).update(key=checked_name(self.key), consumes=consumes, count=count)
        vars(self)["cost"] = non_negative(self.cost, "a door's cost")
        try:
            hash(self.group)
        except TypeError:
            raise TypeError(f"a door's group must be a name or a number, not {self.group!r}") from None

    def __repr__(self) -> str:
        return _repr_without(self, "cost")


class _MayNeed(Tile):
    """A tile that can wait for a condition: keys held or flags set. Nothing is spent."""

    needs: Mapping[str, int] = NOTHING

    def __init__(self, needs: Condition = ()) -> None:
        vars(self)["needs"] = condition(needs)

    def __repr__(self) -> str:
        shown = (f"{name}={value!r}" for name, value in vars(self).items() if value or name != "needs")
        return f"{type(self).__qualname__}({', '.join(shown)})"


@dataclass(frozen=True, init=False, repr=False)
class Key(_MayNeed):
    """Picked up on entering, once. It is plain floor until `needs` holds."""

    name: str
    needs: Mapping[str, int] = NOTHING

    def __init__(self, name: str, needs: Condition = ()) -> None:
        vars(self).update(name=checked_name(name), needs=condition(needs))


@dataclass(frozen=True, init=False, repr=False)
class Bomb(_MayNeed):
    """Picked up on entering, once, for one more break. It is plain floor until `needs` holds."""

    needs: Mapping[str, int] = NOTHING


@dataclass(frozen=True, init=False, repr=False)
class Loot(_MayNeed):
    """Picked up on entering, once. It is plain floor until `needs` holds."""

    needs: Mapping[str, int] = NOTHING


@dataclass(frozen=True)
class Ledge(Tile):
    """Entered and left only along its arrow: "left", "right", "up" or "down"."""

    direction: Direction

    def __post_init__(self) -> None:
        _check_direction(self.direction, "ledge")


@dataclass(frozen=True)
class Start(Tile):
    """Floor that marks the default start."""


@dataclass(frozen=True, init=False, repr=False)
class Goal(_MayNeed):
    """Floor that marks a default goal. No route ends on it until `needs` holds."""

    needs: Mapping[str, int] = NOTHING


@dataclass(frozen=True, init=False)
class Switch(Tile):
    """Floor. Each entry, if `needs` holds, sets the flags in `on`, clears those in `off` and flips those in `toggle`.

    >>> route(parse("o@G!", {"o": Switch(on="lever"), "G": Gate(needs="lever")})).steps[0]
    Step(action='switch', pos=Pos(x=0, y=0), cost=1)
    """

    on: tuple[str, ...] = ()
    off: tuple[str, ...] = ()
    toggle: tuple[str, ...] = ()
    needs: Mapping[str, int] = NOTHING

    def __init__(self, on: Names = (), off: Names = (), toggle: Names = (), needs: Condition = ()) -> None:
        effects = {"on": name_set(on, "on"), "off": name_set(off, "off"), "toggle": name_set(toggle, "toggle")}
        for one, other in combinations(effects, 2):
            if both := set(effects[one]).intersection(effects[other]):
                raise ValueError(f"the flag {min(both)!r} is in both `{one}` and `{other}` of a switch; keep it in one")
        vars(self).update(effects, needs=condition(needs))


@dataclass(frozen=True, init=False)
class Gate(Tile):
    """Floor of this `cost` while `needs` holds and no name in `unless` is held or set; otherwise solid."""

    needs: Mapping[str, int] = NOTHING
    unless: tuple[str, ...] = ()
    cost: float = 1

    def __init__(self, needs: Condition = (), unless: Names = (), cost: float = 1) -> None:
        price = non_negative(cost, "a gate's cost")
        vars(self).update(needs=condition(needs), unless=name_set(unless, "unless"), cost=price)


@dataclass(frozen=True)
class Ice(Tile):
    """After a step onto it, the next must keep the heading, if that is possible without breaking or opening."""


@dataclass(frozen=True)
class Conveyor(Tile):
    """Entered by any straight step, and left only along its arrow: "left", "right", "up" or "down"."""

    direction: Direction

    def __post_init__(self) -> None:
        _check_direction(self.direction, "conveyor")


@dataclass(frozen=True)
class Crumble(Tile):
    """Floor that can be entered once. It is then `fallen`: solid, except that the mover on it may leave."""

    fallen: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "fallen", as_bool(self.fallen, "a crumble's fallen"))


def _check_direction(direction: object, noun: str) -> None:
    if direction not in DIRECTIONS:
        raise ValueError(f'a {noun}\'s direction is "left", "right", "up" or "down", not {direction!r}')


def needs_of(tile: Tile) -> Mapping[str, int]:
    return getattr(tile, "needs", NOTHING)


def terrain_of(tile: Tile) -> str | None:
    return getattr(tile, "terrain", None)


def names_in(tile: Tile) -> tuple[str, ...]:
    """Return every name of a key or a flag that a tile mentions."""
    match tile:
        case Key():
            return (tile.name, *tile.needs)
        case Door(key=str(key)):
            return (key,)
        case Switch():
            return (*tile.on, *tile.off, *tile.toggle, *tile.needs)
        case Gate():
            return (*tile.needs, *tile.unless)
    return tuple(needs_of(tile))


def checked_tile(tile: object, role: str) -> Tile:
    if isinstance(tile, Tile):
        return tile
    if isinstance(tile, type) and issubclass(tile, Tile):
        raise TypeError(f"{role} is the class {tile.__name__}; make a tile of it, as in {tile.__name__}(...)")
    raise TypeError(f"{role} must be a tile such as Floor() or Solid(), not {tile!r}")
