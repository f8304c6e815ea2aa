"""Tilesets: what a gid stands for."""

from bisect import bisect_right
from typing import NamedTuple

from ...files import Trail
from ..records import Record
from .documents import class_of, properties_of, referenced


class TileFacts(NamedTuple):
    id: int
    class_name: str
    properties: dict[str, object]
    collision: bool
    # How the tile is drawn as an object: its size in pixels, and which point of it the object's position is.
    width: float
    height: float
    alignment: str


class Tileset:
    def __init__(self, record: Record, trail: Trail) -> None:
        while "source" in record:
            record, trail = referenced(record, "source", "tileset", trail)
        self._record, self._properties = record, properties_of(record)
        # Before version 1.2, JSON kept tiles, and their properties apart, in objects keyed by id.
        if isinstance(record.get("tiles"), dict):
            tiles = record.record("tiles")
            self._tiles = {key: tiles.record(key) for key in tiles.fields}
        else:
            self._tiles = {str(tile.integer("id")): tile for tile in record.records("tiles")}

    def tile(self, number: int) -> TileFacts | None:
        tileset, key = self._record, str(number)
        # Ids may pass the count where tiles were removed from a collection of images.
        if key not in self._tiles and 0 < tileset.integer("tilecount", 0) <= number:
            return None
        tile = self._tiles.get(key) or tileset.blank()
        return TileFacts(
            number,
            class_of(tile),
            self._properties | properties_of(tileset.record("tileproperties"), key) | properties_of(tile),
            collision=bool(tile.record("objectgroup").records("objects")),
            width=tile.number("imagewidth", tileset.number("tilewidth", 0)),
            height=tile.number("imageheight", tileset.number("tileheight", 0)),
            alignment=tileset.text("objectalignment", "unspecified"),
        )


class Tilesets:
    """The tilesets of one map or template. Each owns the gids from its `firstgid` to the next one's."""

    def __init__(self, records: list[Record], trail: Trail) -> None:
        records = sorted(records, key=_first_gid)
        self._firsts = [_first_gid(record) for record in records]
        self._tilesets = [Tileset(record, trail) for record in records]

    def tile(self, gid: int, user: Record) -> TileFacts:
        owner = bisect_right(self._firsts, gid) - 1
        if owner < 0 or not (tile := self._tilesets[owner].tile(gid - self._firsts[owner])):
            raise user.error(f"the gid {gid} is in none of the tilesets; restore the tileset or erase the tile")
        return tile


def _first_gid(record: Record) -> int:
    return record.integer("firstgid", 1, least=1)
