"""Pieces of the checker's sentences."""

from collections.abc import Sequence

from gridbreach.model.position import Pos
from gridbreach.model.tiles import Door, Key, Solid, Tile

_MOST_LISTED = 4


def listing(items: Sequence[str]) -> str:
    shown = list(items) if len(items) <= _MOST_LISTED else [*items[: _MOST_LISTED - 1], f"{len(items) - 3:,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def places(cells: Sequence[Pos]) -> str:
    return listing([f"({x}, {y})" for x, y in cells])


def thing_at(tile: Tile, pos: Pos) -> str:
    """Return, say, "the 'boss' door at (4, 2)"."""
    name = tile.name if isinstance(tile, Key) else tile.key if isinstance(tile, Door) else None
    noun = "solid tile" if isinstance(tile, Solid) else type(tile).__name__.lower()
    return f"the {noun if name is None else f'{name!r} {noun}'} at {places([pos])}"


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."
