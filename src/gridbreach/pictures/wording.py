"""The words for tiles and holdings, as captions and event lists use them."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from gridbreach.model.tiles import Bomb, Door, Floor, Key, Ledge, Loot, Tile, Wall
from gridbreach.model.wording import counted, joined, number, printable

T = TypeVar("T")

_LONGEST_NAME = 40
_MOST_NAMES = 12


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


def tile_words(tile: Tile) -> str:
    match tile:
        case Key("small"):
            return "a small key"
        case Key(name):
            return f"key {name_of(name)}"
        case Door():
            return _door_words(tile)
        case Wall(hardness):
            return "a wall" if hardness == 1 else f"a wall of hardness {number(hardness)}"
        case Floor(cost):
            return "floor" if cost == 1 else f"floor of cost {number(cost)}"
        case Ledge(direction):
            return f"a ledge going {direction}"
        case Bomb():
            return "a bomb"
    return type(tile).__name__.lower()


def _door_words(door: Door) -> str:
    if door.key == "small":
        words = "a small-key door"
    else:
        name = name_of(door.key)
        words = f"door {name.upper() if len(name) == 1 and name.isascii() and name.islower() else name}"
    return words if door.count == 1 else f"{words} (needs {door.count:,} keys)"


def holding_words(item: Tile, count: float) -> str:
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
