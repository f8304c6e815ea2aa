"""Tiles as the core's (code, value) pairs, and back."""

from gridbreach.core import CODES, floor_code

from .tiles import DIRECTIONS, Bomb, Door, Floor, Goal, Key, Ledge, Loot, Solid, Start, Tile, Wall

SOLID, FLOOR, WALL = CODES["solid"], CODES["floor"], CODES["wall"]
START, GOAL, BOMB, LOOT = CODES["start"], CODES["goal"], CODES["bomb"], CODES["loot"]
LEDGE, ROUGH, HARD, PRICED = CODES["ledge"], CODES["rough"], CODES["hard"], CODES["priced"]
KEY, DOOR = CODES["key"], CODES["door"]
# The codes that come with a value: a cost, a hardness, or the number of a fitting.
VALUED = (ROUGH, HARD, KEY, DOOR)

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
    **{floor_code(cost): Floor(cost) for cost in range(256 - PRICED)},
}
_PLAIN_CODES = {tile: (code, 0.0) for code, tile in PLAIN_TILES.items()}

CODES_OF_KIND: dict[type[Tile], list[int]] = {Floor: [ROUGH], Wall: [HARD], Key: [KEY], Door: [DOOR]}
for _code, _tile in PLAIN_TILES.items():
    CODES_OF_KIND.setdefault(type(_tile), []).append(_code)


class Codec:
    """Numbers the fittings of one grid: its distinct keys and doors.

    A number never changes its meaning, so results may keep the codec of the grid that they came from.
    """

    def __init__(self) -> None:
        self.fittings: list[Key | Door] = []
        self._numbers: dict[Key | Door, int] = {}

    def copy(self) -> "Codec":
        copy = Codec()
        copy.fittings, copy._numbers = self.fittings.copy(), self._numbers.copy()
        return copy

    def knows(self, tile: Tile) -> bool:
        return not isinstance(tile, Key | Door) or tile in self._numbers

    def encode(self, tile: Tile) -> tuple[int, float]:
        if isinstance(tile, Key | Door):
            number = self._numbers.setdefault(tile, len(self.fittings))
            if number == len(self.fittings):
                self.fittings.append(tile)
            return KEY if isinstance(tile, Key) else DOOR, number
        if plain := _PLAIN_CODES.get(tile):
            return plain
        if isinstance(tile, Floor):
            return ROUGH, tile.cost
        if isinstance(tile, Wall):
            return HARD, tile.hardness
        raise TypeError(f"{tile!r} is not one of gridbreach's own tiles")

    def decode(self, code: int, value: float) -> Tile:
        if plain := PLAIN_TILES.get(code):
            return plain
        if code == ROUGH:
            return Floor(value)
        return Wall(value) if code == HARD else self.fittings[int(value)]
