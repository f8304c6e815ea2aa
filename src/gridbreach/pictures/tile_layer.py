"""What each cell of a panel shows before a play is drawn over it. No other file here reads cell codes."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridbreach.model.arrays import code_array, value_array
from gridbreach.model.census import named_tile_counts
from gridbreach.model.encoding import (
    ANY_COST,
    CODES_OF_KIND,
    DOOR,
    FLOOR,
    GOAL,
    HARD_WALL,
    KEY,
    PLAIN_TILES,
    SMALL_COST,
    START,
)
from gridbreach.model.grid import Grid
from gridbreach.model.position import Pos
from gridbreach.model.tiles import Bomb, Door, Floor, Goal, Key, Ledge, Loot, Solid, Start, Tile, Wall

from . import palette
from .key_styles import key_styles, name_in
from .panel import Panel

# A look is a cell's code or, for a key or a door, this plus its number.
_FITTINGS = 256
# More would hide the map.
_MOST_PINS = 120
_FILLS = {Solid: palette.SOLID, Wall: palette.BRICK}
_DOTS = {
    Start: palette.ROUTE,
    Goal: palette.GOAL,
    Loot: palette.GOLD,
    Ledge: palette.LEDGE,
    Bomb: palette.INK,
}


def cells_holding(grid: Grid, *kinds: type[Tile]) -> NDArray[np.bool_]:
    """Return which cells hold a tile of one of these kinds, indexed [y, x]."""
    chosen = np.zeros(256, bool)
    chosen[[code for kind in kinds for code in CODES_OF_KIND[kind]]] = True
    return chosen.take(code_array(grid._board))


class TileLayer:
    """The looks and colours of a panel's cells, indexed [y, x]. `tiles[look]` is the tile of a look.

    All rough floor has one look, as have all hard walls; `amounts` tells them apart.
    """

    def __init__(self, panel: Panel) -> None:
        self.panel = panel
        grid = panel.grid
        self._codes = code_array(grid._board)
        fittings = [tile for tile in named_tile_counts(grid) if isinstance(tile, Key | Door)]
        held = [item for item in panel.effects.holdings if isinstance(item, Key)] if panel.effects else []
        self.key_styles = key_styles(map(name_in, [*fittings, *held]))
        narrowest = np.min_scalar_type(_FITTINGS + grid._tiles().size)
        self.looks = self._marked(self._codes.astype(narrowest))
        if fittings:
            fitted = (self._codes == KEY) | (self._codes == DOOR)
            self.looks[fitted] = _FITTINGS + value_array(grid._board)[fitted]
        known: dict[int, Tile] = {**PLAIN_TILES, ANY_COST: Floor(), HARD_WALL: Wall()}
        known.update({_FITTINGS + tile_id: tile for tile_id, tile in grid._tiles().by_id.items()})
        present = np.zeros(max(known) + 1, bool)
        present[self.looks] = True
        self.tiles: dict[int, Tile] = {look: known[look] for look in np.flatnonzero(present).tolist()}

    def _marked(self, looks: NDArray[Any]) -> NDArray[Any]:
        """Move the start and goal marks to where the question put them, unless that would hide something."""
        panel = self.panel
        looks[looks == START] = FLOOR
        if panel.goals is not None:
            looks[looks == GOAL] = FLOOR
        marks = [(pos, GOAL) for pos in panel.goals or ()] + ([(panel.start, START)] if panel.start else [])
        for (x, y), mark in marks:
            if looks[y, x] in (FLOOR, ANY_COST) or looks[y, x] >= SMALL_COST:
                looks[y, x] = mark
        return looks

    @property
    def reached(self) -> NDArray[np.bool_]:
        return np.zeros(self.looks.shape, bool) if self.panel.reached is None else self.panel.reached

    @cached_property
    def numbered(self) -> type[Tile]:
        """The tiles to write heat on: the walls if it fells any, or else the floor."""
        fells = self.panel.heat and self.panel.heat.spreads and (self.reached & self.where(Wall)).any()
        return Wall if fells else Floor

    def tile_at(self, pos: tuple[int, int]) -> Tile:
        return self.tiles[int(self.looks[pos[1], pos[0]])]

    def where(self, *kinds: type[Tile]) -> NDArray[np.bool_]:
        chosen = np.zeros(max(self.tiles) + 1, bool)
        chosen[[look for look, tile in self.tiles.items() if isinstance(tile, kinds)]] = True
        return chosen.take(self.looks)

    def things(self) -> list[Pos]:
        """Return the cells that have an icon, other than walls."""
        return _positions(self._iconic)

    def pins(self) -> list[Pos]:
        """Return the things to draw larger than their cells, where cells are too small for icons."""
        if self._iconic.sum() <= _MOST_PINS:
            return self.things()
        events = [entry[1].pos for entry in self.panel.listed if not isinstance(entry, int)]
        events = [pos for pos in events if self._iconic[pos.y, pos.x]]
        return events + _positions(self.where(Goal), _MOST_PINS) + _positions(self.where(Start))

    @cached_property
    def _iconic(self) -> NDArray[np.bool_]:
        return ~self.where(Floor, Solid, Wall)

    @cached_property
    def amounts(self) -> NDArray[np.float64] | None:
        """Each floor's cost and each wall's hardness, with 1 elsewhere; None if they are all 1."""
        priced, valued = self._codes >= SMALL_COST, (self._codes == ANY_COST) | (self._codes == HARD_WALL)
        if not (priced.any() or valued.any()):
            return None
        return np.where(valued, value_array(self.panel.grid._board), np.where(priced, self._codes - SMALL_COST, 1))

    def amount_name(self, look: int) -> str | None:
        """Return what `amounts` holds for the cells of a look, if they differ in it."""
        return {ANY_COST: "cost", HARD_WALL: "hardness"}.get(look)

    @cached_property
    def terrain(self) -> NDArray[np.bool_] | None:
        """The floor whose cost is not 1, if there is any."""
        terrain = (self._codes >= SMALL_COST) | (self._codes == ANY_COST)
        return terrain if terrain.any() else None

    @cached_property
    def bare(self) -> NDArray[np.uint8]:
        """Each cell's colour with no answer on it."""
        table = np.full((max(self.tiles) + 1, 3), palette.rgb(palette.FLOOR), np.uint8)
        for look, tile in self.tiles.items():
            table[look] = palette.rgb(
                palette.HARD_BRICK if look == HARD_WALL else _FILLS.get(type(tile), palette.FLOOR)
            )
        colours = table.take(self.looks, axis=0)
        if self.terrain is not None and self.amounts is not None:
            colours[self.terrain] = palette.terrain_colours(self.amounts[self.terrain])
        return colours

    @cached_property
    def colours(self) -> NDArray[np.uint8]:
        """Each cell's colour, with the panel's heat or region."""
        reached, heat = self.panel.reached, self.panel.heat
        if reached is None:
            return self.bare
        colours = self.bare.copy()
        colours[~reached & ~self.where(Solid, Wall)] = palette.rgb(palette.UNREACHED)
        colours[reached] = palette.heat_colours(heat.shares(reached)) if heat else palette.rgb(palette.REACHED)
        return colours

    def dot_colour(self, tile: Tile) -> palette.Colour | None:
        """Return the colour that stands for a tile's icon where there is no room for one."""
        return self.colour_of(tile) if isinstance(tile, Key | Door) else _DOTS.get(type(tile))

    def dotted(self, colours: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """Return the colours with a dot in place of each icon."""
        dots = np.zeros((max(self.tiles) + 1, 3), np.uint8)
        for look, tile in self.tiles.items():
            dots[look] = palette.rgb(self.dot_colour(tile) or palette.INK)
        colours = colours.copy()
        colours[self._iconic] = dots[self.looks[self._iconic]]
        return colours

    def colour_of(self, tile: Key | Door) -> palette.Colour:
        return self.key_styles[name_in(tile)].colour

    def label_of(self, tile: Key | Door) -> str:
        label = self.key_styles[name_in(tile)].label
        return label if isinstance(tile, Key) else label.upper()


def _positions(mask: NDArray[np.bool_], most: int | None = None) -> list[Pos]:
    return [Pos(x, y) for y, x in np.argwhere(mask)[:most].tolist()]
