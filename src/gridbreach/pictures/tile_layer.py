"""What each cell of a panel shows before a play is drawn over it. No other file here reads cell codes."""

from collections.abc import Collection, Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gridbreach.model.arrays import code_array, value_array
from gridbreach.model.encoding import (
    ANY_COST,
    CODES_OF_KIND,
    FLOOR,
    GOAL,
    HARD_WALL,
    PLAIN_TILES,
    SMALL_COST,
    START,
    WITH_ID,
)
from gridbreach.model.grid import Grid
from gridbreach.model.position import Pos
from gridbreach.model.tiles import (
    Bomb,
    Conveyor,
    Crumble,
    Door,
    Floor,
    Gate,
    Goal,
    Ice,
    Key,
    Ledge,
    Loot,
    Solid,
    Start,
    Switch,
    Tile,
    Wall,
    names_in,
)

from . import palette
from .icons import Symbol, icon_name
from .key_styles import KeyStyle, key_styles, name_in
from .panel import Panel

# A look is a cell's code or, for a tile that has an id, this plus the id.
_FITTINGS = 256
# More would hide the map.
_MOST_PINS = 120
# A gate is a lake, and drawn as ground, if this many pairs of its cells lie side by side.
_LAKE_PAIRS = 7
_FILLS = {
    Solid: palette.SOLID,
    Wall: palette.BRICK,
    Ice: palette.ICE,
    Conveyor: palette.BELT,
    Crumble: palette.CRUMBLE,
}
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


def map_numbers(grid: Grid) -> NDArray[np.int32]:
    """Return which of the grid's maps each cell lies on, or -1 between them, indexed [y, x]."""
    numbers = np.full((grid.height, grid.width), -1, np.int32)
    for number, (_, left, top, width, height, _) in enumerate(grid._atlas.areas):
        numbers[top : top + height, left : left + width] = number
    return numbers


class TileLayer:
    """The looks and colours of a panel's cells, indexed [y, x]. `tiles[look]` is the tile of a look.

    All rough floor has one look, as have all hard walls; `amounts` tells them apart.
    """

    def __init__(self, panel: Panel) -> None:
        self.panel = panel
        grid = panel.grid
        self._codes = code_array(grid._board)
        narrowest = np.min_scalar_type(_FITTINGS + grid._tiles().size)
        self.looks = self._codes.astype(narrowest)
        if grid._tiles().by_id:
            fitted = np.isin(self._codes, WITH_ID, kind="table")
            self.looks[fitted] = _FITTINGS + value_array(grid._board)[fitted]
        self._move_marks()
        known: dict[int, Tile] = {**PLAIN_TILES, ANY_COST: Floor(), HARD_WALL: Wall()}
        known.update({_FITTINGS + tile_id: tile for tile_id, tile in grid._tiles().by_id.items()})
        present = np.zeros(max(known) + 1, bool)
        present[self.looks] = True
        self.tiles: dict[int, Tile] = {look: known[look] for look in np.flatnonzero(present).tolist()}
        self.lakes = self._lakes()
        self.key_styles = self._styles()

    def _lakes(self) -> list[int]:
        """Return the looks of the gates that are drawn as ground, the largest first."""
        looks, gates = self.looks, [look for look, tile in self.tiles.items() if isinstance(tile, Gate)]
        if not gates:
            return []
        twinned = np.concatenate([looks[1:][looks[1:] == looks[:-1]], looks[:, 1:][looks[:, 1:] == looks[:, :-1]]])
        pairs = np.bincount(twinned[twinned >= _FITTINGS], minlength=max(gates) + 1)
        return sorted((look for look in gates if pairs[look] >= _LAKE_PAIRS), key=lambda look: -pairs[look])

    def _styles(self) -> dict[str, KeyStyle]:
        grid, effects = self.panel.grid, self.panel.effects
        tiles = [*grid._tiles().by_id.values(), *(effects.holdings if effects else ())]
        keys = [name_in(tile) for tile in tiles if isinstance(tile, Key | Door)]
        others = [*(name for tile in tiles for name in names_in(tile)), *grid._tiles().wiring.names]
        water = next((name for look in self.lakes for name in names_in(self.tiles[look])), None)
        return key_styles(keys, others, water)

    def _move_marks(self) -> None:
        """Move the start and goal marks to where the question put them, unless that would hide something."""
        panel, looks = self.panel, self.looks
        looks[looks == START] = FLOOR
        if panel.goals is not None:
            looks[looks == GOAL] = FLOOR
            for x, y in set(panel.grid.goals).difference(panel.goals):
                looks[y, x] = FLOOR
        marks = [(pos, GOAL) for pos in panel.goals or ()] + ([(panel.start, START)] if panel.start else [])
        for (x, y), mark in marks:
            if looks[y, x] in (FLOOR, ANY_COST) or SMALL_COST <= looks[y, x] < _FITTINGS:
                looks[y, x] = mark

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
        return self._cells_of([look for look, tile in self.tiles.items() if isinstance(tile, kinds)])

    def _cells_of(self, looks: Collection[int]) -> NDArray[np.bool_]:
        chosen = np.zeros(max(self.tiles) + 1, bool)
        chosen[list(looks)] = True
        return chosen.take(self.looks)

    @cached_property
    def patterns(self) -> dict[int, Symbol]:
        """The symbol of each look that is ground with a pattern, and so lies under the route."""
        ground = (Wall, Ice, Conveyor, Crumble)
        patterns = {look: self.symbol_of(tile) for look, tile in self.tiles.items() if isinstance(tile, ground)}
        return patterns | {look: Symbol("lake", self.symbol_of(self.tiles[look]).colour) for look in self.lakes}

    def has_icon(self, pos: Pos) -> bool:
        return bool(self.iconic[pos.y, pos.x])

    def things(self) -> list[Pos]:
        """Return the cells that have an icon, other than a pattern."""
        return positions_in(self.iconic)

    def pins(self) -> list[Pos]:
        """Return the things to draw larger than their cells, where cells are too small for icons."""
        if self.iconic.sum() <= _MOST_PINS:
            return self.things()
        events = [entry[1].pos for entry in self.panel.listed if not isinstance(entry, int)]
        events = [pos for pos in events if self.iconic[pos.y, pos.x]]
        return events + positions_in(self.where(Goal), _MOST_PINS) + positions_in(self.where(Start))

    @cached_property
    def iconic(self) -> NDArray[np.bool_]:
        bare = [look for look, tile in self.tiles.items() if isinstance(tile, Floor | Solid)]
        return ~self._cells_of([*bare, *self.patterns])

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
    def between_maps(self) -> NDArray[np.bool_]:
        return (map_numbers(self.panel.grid) < 0) & self.where(Solid)

    def fill_of(self, look: int, *, is_open: bool = False) -> palette.Colour:
        if look in self.lakes:
            return palette.lake_colour(self.patterns[look].colour, is_open=is_open)
        if self.tiles[look] == Crumble(fallen=True):
            return palette.SOLID_EDGE
        return palette.HARD_BRICK if look == HARD_WALL else _FILLS.get(type(self.tiles[look]), palette.FLOOR)

    def with_open(self, lakes: Iterable[int], colours: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """Return the colours with these lakes open, wherever the answer has not coloured them."""
        for look in lakes:
            cells = (self.looks == look) & (colours == palette.rgb(self.fill_of(look))).all(axis=2)
            colours = np.where(
                cells[..., None], np.array(palette.rgb(self.fill_of(look, is_open=True)), np.uint8), colours
            )
        return colours

    @cached_property
    def bare(self) -> NDArray[np.uint8]:
        """Each cell's colour with no answer on it, and with every lake shut."""
        table = np.full((max(self.tiles) + 1, 3), palette.rgb(palette.FLOOR), np.uint8)
        for look in self.tiles:
            table[look] = palette.rgb(self.fill_of(look))
        colours = table.take(self.looks, axis=0)
        if self.terrain is not None and self.amounts is not None:
            colours[self.terrain] = palette.terrain_colours(self.amounts[self.terrain])
        if len(self.panel.grid.maps) > 1:
            colours[self.between_maps] = palette.rgb(palette.PAPER)
        return colours

    @cached_property
    def colours(self) -> NDArray[np.uint8]:
        """Each cell's colour, with the panel's heat or region."""
        reached, heat = self.panel.reached, self.panel.heat
        if reached is None:
            return self.bare
        colours = self.bare.copy()
        colours[~reached & ~self.where(Solid, Wall) & ~self._cells_of(self.lakes)] = palette.rgb(palette.UNREACHED)
        colours[reached] = palette.heat_colours(heat.shares(reached)) if heat else palette.rgb(palette.REACHED)
        return colours

    def dot_colour(self, tile: Tile) -> palette.Colour | None:
        """Return the colour that stands for a tile's icon where there is no room for one."""
        return self.symbol_of(tile).colour if isinstance(tile, Key | Door | Switch | Gate) else _DOTS.get(type(tile))

    def dotted(self, colours: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """Return the colours with a dot in place of each icon."""
        dots = np.zeros((max(self.tiles) + 1, 3), np.uint8)
        for look, tile in self.tiles.items():
            dots[look] = palette.rgb(self.dot_colour(tile) or palette.INK)
        colours = colours.copy()
        colours[self.iconic] = dots[self.looks[self.iconic]]
        return colours

    def symbol_of(self, tile: Tile) -> Symbol:
        """What gives a name bears its letter in lower case, and what asks for it in upper case."""
        if isinstance(tile, Door | Gate):
            return self.named_symbol(icon_name(tile), names_in(tile))
        if isinstance(tile, Key | Switch):
            symbol = self.named_symbol(
                icon_name(tile), [n for n in names_in(tile) if n not in tile.needs] or names_in(tile)
            )
            return symbol._replace(label=symbol.label.lower())
        return Symbol(icon_name(tile))

    def named_symbol(self, icon: str, names: Collection[str]) -> Symbol:
        """Return an icon in the style of the first name, with a plus if there are more."""
        if not names:
            return Symbol(icon)
        label, colour = self.key_styles[next(iter(names))]
        return Symbol(icon, colour, label.upper() + "+" * (len(names) > 1))


def positions_in(mask: NDArray[np.bool_], most: int | None = None) -> list[Pos]:
    return [Pos(x, y) for y, x in np.argwhere(mask)[:most].tolist()]
