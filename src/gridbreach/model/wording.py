"""The pieces that every layer builds its sentences from."""

import math
import unicodedata
from collections.abc import Sequence

from .position import Pos
from .tiles import Door, Key, Solid, Tile

_MOST_LISTED = 4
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


def listing(parts: Sequence[str], total: int = 0) -> str:
    """Join the parts, or the first few of many. Give a `total` if the parts are only the first few already."""
    total = total or len(parts)
    rest = total - _MOST_LISTED + 1
    return joined(parts if total <= _MOST_LISTED else [*parts[: _MOST_LISTED - 1], f"{rest:,} more"])


def places(cells: Sequence[Pos]) -> str:
    return listing([place(pos) for pos in cells[:_MOST_LISTED]], len(cells))


def thing_at(tile: Tile, pos: Pos) -> str:
    """Return, say, "the 'boss' door at (4, 2)"."""
    name = tile.name if isinstance(tile, Key) else tile.key if isinstance(tile, Door) else None
    noun = "solid tile" if isinstance(tile, Solid) else type(tile).__name__.lower()
    return f"the {noun if name is None else f'{name!r} {noun}'} at {place(pos)}"
