"""The words for tiles and holdings, as captions and event lists use them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from gridbreach.model.grid import Grid
from gridbreach.model.position import Pos
from gridbreach.model.tiles import (
    Bomb,
    Conveyor,
    Crumble,
    Door,
    Floor,
    Gate,
    Key,
    Ledge,
    Loot,
    Solid,
    Switch,
    Tile,
    Wall,
    needs_of,
)
from gridbreach.model.wording import counted, joined, listing, number, printable

T = TypeVar("T")

_LONGEST_NAME = 40
_MOST_NAMES = 12


def place_on(grid: Grid, pos: Pos) -> str:
    """Return a position as the level's editor shows it."""
    return printable(grid._atlas.place(pos))


def name_of(key: str) -> str:
    """Return a key's name, safe to show, and quoted unless it is one letter."""
    if len(key) == 1 and key.isalpha():
        return key
    return f'"{printable(key[:_LONGEST_NAME])}{"..." if len(key) > _LONGEST_NAME else ""}"'


def keys_named(keys: Iterable[str]) -> str:
    names = sorted(keys)
    parts = [name_of(name) for name in names[:_MOST_NAMES]]
    if len(names) > _MOST_NAMES:
        parts.append(f"{len(names) - _MOST_NAMES:,} more")
    return f"key{'s' if len(names) > 1 else ''} {joined(parts)}" if names else "no keys"


def names_listed(names: Iterable[str]) -> str:
    return listing(list(map(name_of, names)))


def needing(needs: Mapping[str, int], joint: str = "that") -> str:
    """Return the words that a condition adds to a thing, if there is one."""
    parts = [name_of(name) if count == 1 else f"{count:,} of {name_of(name)}" for name, count in needs.items()]
    return f" {joint} needs {listing(parts)}" if parts else ""


def tile_words(tile: Tile) -> str:
    match tile:
        case Gate(needs, unless, cost):
            shut = f" {'and' if needs else 'that'} is shut by {names_listed(unless)}" if unless else ""
            return f"a gate{'' if cost == 1 else f' of cost {number(cost)}'}{needing(needs)}{shut}"
        case Switch(on, off, toggle, needs):
            deeds = (("sets", on), ("clears", off), ("flips", toggle))
            does = joined([f"{verb} {names_listed(names)}" for verb, names in deeds if names]) or "does nothing"
            return f"a switch that {does}{needing(needs, 'and')}"
    return _noun(tile) + needing(needs_of(tile))


def _noun(tile: Tile) -> str:
    match tile:
        case Key("small"):
            return "a small key"
        case Key(name):
            return f"key {name_of(name)}"
        case Door():
            return _door_words(tile)
        # What terrain costs, and how hard it is, depends on the mover.
        case Floor(terrain=str(terrain)):
            return name_of(terrain)
        case Wall(terrain=str(terrain)) | Solid(terrain=str(terrain)):
            return f"{type(tile).__name__.lower()} {name_of(terrain)}"
        case Wall(hardness):
            return "a wall" if hardness == 1 else f"a wall of hardness {number(hardness)}"
        case Floor(cost):
            return "floor" if cost == 1 else f"floor of cost {number(cost)}"
        case Ledge(direction):
            return f"a ledge going {direction}"
        case Conveyor(direction):
            return f"a conveyor going {direction}"
        case Crumble(fallen):
            return "fallen floor" if fallen else "crumbling floor"
        case Bomb():
            return "a bomb"
    return type(tile).__name__.lower()


def _door_words(door: Door) -> str:
    if door.key is None:
        words = "a door"
    elif door.key == "small":
        words = "a small-key door"
    else:
        name = name_of(door.key)
        words = f"door {name.upper() if len(name) == 1 and name.isascii() and name.islower() else name}"
    words += "" if door.cost == 1 else f" of cost {number(door.cost)}"
    return words if door.count == 1 else f"{words} (needs {door.count:,} keys)"


def holding_words(item: Tile, count: float) -> str:
    if isinstance(item, Switch):
        return f"flag {name_of(item.on[0])}"
    if isinstance(item, Key):
        if item.name == "small":
            return counted(count, "small key")
        return tile_words(item) if count == 1 else f"{number(count)} of {tile_words(item)}"
    return counted(count, "loot" if isinstance(item, Loot) else "break")


def abridged(items: Sequence[T], most: int) -> list[T | int]:
    """Return at most `most` entries: the first items, how many are left out, and the last few."""
    if len(items) <= most:
        return list(items)
    tail = most // 5
    head = most - tail - 1
    return [*items[:head], len(items) - head - tail, *items[-tail:]]
