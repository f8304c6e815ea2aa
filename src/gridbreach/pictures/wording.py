"""The words for tiles, places and numbers."""

import math
import unicodedata
from collections.abc import Iterable, Sequence
from typing import TypeVar

from gridbreach.model.position import Pos
from gridbreach.model.tiles import Bomb, Door, Floor, Key, Ledge, Loot, Tile, Wall

T = TypeVar("T")

_LONGEST_NAME = 40
_MOST_NAMES = 12
# Controls, formats (which can reverse a line), surrogates (from undecodable file names) and line breaks.
_UNPRINTABLE = {"Cc", "Cf", "Cs", "Zl", "Zp"}
# Persian, Indic scripts and emoji are spelt with these two.
_JOINERS = "\u200c\u200d"


def printable(text: str) -> str:
    r"""Return the text with each control character written out, as in `\x1b`, so that it stays text."""
    return "".join(
        escaped(char) if unicodedata.category(char) in _UNPRINTABLE and char not in _JOINERS else char for char in text
    )


def escaped(char: str) -> str:
    return char.encode("unicode_escape").decode()


def number(value: float) -> str:
    if value == math.inf:
        return "unlimited"
    return f"{int(value):,}" if value == int(value) and abs(value) < 1e17 else f"{value:,.6g}"


def counted(count: float, noun: str) -> str:
    return f"{number(count)} {noun}{'' if count == 1 or noun == 'loot' else 's'}"


def place(pos: Pos) -> str:
    return f"({pos.x}, {pos.y})"


def joined(parts: Sequence[str]) -> str:
    return f"{', '.join(parts[:-1])} and {parts[-1]}" if len(parts) > 1 else "".join(parts)


def sentence(text: str) -> str:
    text = printable(text)
    # A message may begin with a file's name, which must keep its case.
    initial = text[:1].upper() if text.partition(" ")[0].rstrip(":").isalpha() else text[:1]
    return initial + text[1:] + ("" if text.endswith(".") else ".")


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
