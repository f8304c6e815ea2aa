"""Tiles as the core's (code, value) pairs, and back."""

import heapq
from array import array
from collections.abc import Hashable
from functools import cached_property

from gridbreach.core import CODES, Board, Rulebook, TileTable, floor_code

from .mover import Mover
from .tiles import DIRECTIONS, Bomb, Door, Floor, Goal, Key, Ledge, Loot, Solid, Start, Tile, Wall

SOLID, FLOOR, WALL = CODES["solid"], CODES["floor"], CODES["wall"]
START, GOAL, BOMB, LOOT = CODES["start"], CODES["goal"], CODES["bomb"], CODES["loot"]
LEDGE, ANY_COST, HARD_WALL, SMALL_COST = CODES["ledge"], CODES["any_cost"], CODES["hard_wall"], CODES["small_cost"]
KEY, DOOR = CODES["key"], CODES["door"]
# The codes that come with a value: a cost, a hardness, or a tile id.
WITH_ID = (KEY, DOOR)
VALUED = (ANY_COST, HARD_WALL, *WITH_ID)

# The tiles that a code stands for by itself.
PLAIN_TILES: dict[int, Tile] = {
    SOLID: Solid(),
    FLOOR: Floor(),
    WALL: Wall(),
    START: Start(),
    GOAL: Goal(),
    BOMB: Bomb(),
    LOOT: Loot(),
    **{LEDGE + heading: Ledge(direction) for heading, direction in enumerate(DIRECTIONS)},
    **{floor_code(cost): Floor(cost) for cost in range(256 - SMALL_COST)},
}
_PLAIN_CODES = {tile: (code, 0.0) for code, tile in PLAIN_TILES.items()}

CODES_OF_KIND: dict[type[Tile], list[int]] = {Floor: [ANY_COST], Wall: [HARD_WALL], Key: [KEY], Door: [DOOR]}
for _code, _tile in PLAIN_TILES.items():
    CODES_OF_KIND.setdefault(type(_tile), []).append(_code)


# The core counts keys in 64 bits.
_MOST_KEYS = 2**62


def plain_encoding(tile: Tile) -> tuple[int, float]:
    """Return the code and value of a tile that needs no id."""
    if plain := _PLAIN_CODES.get(tile):
        return plain
    if isinstance(tile, Floor):
        return ANY_COST, tile.cost
    if isinstance(tile, Wall):
        return HARD_WALL, tile.hardness
    raise TypeError(f"{tile!r} is not one of gridbreach's own tiles")


class TileSet:
    """The tiles that had ids on one grid at one time. It never changes, so answers and other threads may keep it."""

    def __init__(self, by_id: dict[int, Key | Door], version: int = 0) -> None:
        self.by_id, self.version = by_id, version
        self.size = max(by_id, default=-1) + 1

    def decode(self, code: int, value: float) -> Tile:
        return _decoded(code, value, self.by_id)

    @cached_property
    def names(self) -> dict[str, int]:
        """The number of each key's name. They are in sorted order, which does not depend on the grid's history."""
        names = {tile.name if isinstance(tile, Key) else tile.key for tile in self.by_id.values()}
        return {name: number for number, name in enumerate(sorted(names))}

    @cached_property
    def groups(self) -> dict[Hashable, int]:
        groups = (tile.group for tile in self.by_id.values() if isinstance(tile, Door) and tile.group is not None)
        return {group: number for number, group in enumerate(dict.fromkeys(groups), start=1)}

    @cached_property
    def table(self) -> TileTable:
        table = TileTable(self.size, len(self.names))
        for tile_id, tile in self.by_id.items():
            if isinstance(tile, Key):
                table.set_key(tile_id, self.names[tile.name])
            else:
                count, group = min(tile.count, _MOST_KEYS), self.groups.get(tile.group, 0)
                table.set_door(tile_id, self.names[tile.key], count, tile.consumes, group)
        return table

    def rulebook(self, board: Board, mover: Mover, *, fixed: bool = False) -> Rulebook:
        """Return the rules for a mover on a board of these tiles. If `fixed`, it gains and spends no items."""
        held = None
        if mover.keys and self.names:
            counts = array("q", bytes(8 * len(self.names)))
            for name in self.names.keys() & mover.keys:
                counts[self.names[name]] = min(mover.keys[name], _MOST_KEYS)
            held = counts.tobytes()
        return Rulebook(board, mover._spec, self.table, held, fixed)


NO_TILES = TileSet({})


class TileIds:
    """Gives an id to each distinct key and door of one grid, and takes it back when the last such tile goes."""

    def __init__(self, by_id: dict[int, Key | Door] | None = None) -> None:
        self._by_id = dict(by_id or {})
        self._ids = {tile: tile_id for tile_id, tile in self._by_id.items()}
        # A heap, so that the ids in use stay low.
        self._free = [tile_id for tile_id in range(max(self._by_id, default=0)) if tile_id not in self._by_id]
        self._version, self._tile_set = int(bool(by_id)), NO_TILES

    def now(self) -> TileSet:
        # The version is read first, so that a set made during another thread's edit is made again.
        version, tile_set = self._version, self._tile_set
        if tile_set.version != version:
            self._tile_set = tile_set = TileSet(self._by_id.copy(), version)
        return tile_set

    def knows(self, tile: Tile) -> bool:
        return not isinstance(tile, Key | Door) or tile in self._ids

    def encode(self, tile: Tile) -> tuple[int, float]:
        if not isinstance(tile, Key | Door):
            return plain_encoding(tile)
        if (tile_id := self._ids.get(tile)) is None:
            tile_id = heapq.heappop(self._free) if self._free else len(self._by_id)
            self._by_id[tile_id], self._ids[tile] = tile, tile_id
            self._version += 1
        return KEY if isinstance(tile, Key) else DOOR, tile_id

    def decode(self, code: int, value: float) -> Tile:
        return _decoded(code, value, self._by_id)

    def release(self, board: Board, tile_id: int) -> None:
        """Take back an id, unless some cell still has it."""
        if not board.tally(tile_id) and tile_id in self._by_id:
            del self._ids[self._by_id.pop(tile_id)]
            heapq.heappush(self._free, tile_id)
            self._version += 1
            if not self._by_id:
                self._free.clear()

    def release_unused(self, board: Board) -> None:
        for tile_id in list(self._by_id):
            self.release(board, tile_id)


def _decoded(code: int, value: float, by_id: dict[int, Key | Door]) -> Tile:
    if plain := PLAIN_TILES.get(code):
        return plain
    if code == ANY_COST:
        return Floor(value)
    # An id can be missing only while another thread edits its cell.
    return Wall(value) if code == HARD_WALL else by_id.get(int(value), PLAIN_TILES[SOLID])


class Codec:
    """Pickles of format 1 name this class."""
