"""What becomes of several starts when the caller gives its own."""

from collections.abc import Iterable

from gridbreach.model.tiles import Floor, Start, Tile


def without_starts(palette: Iterable[Tile]) -> list[Tile]:
    return [Floor() if isinstance(tile, Start) else tile for tile in palette]
