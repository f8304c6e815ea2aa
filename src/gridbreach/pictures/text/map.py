"""A panel's map in characters. Everything is told by the characters; colour only repeats it."""

import math
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridbreach.model.glyphs import DEFAULT_GLYPHS
from gridbreach.model.tiles import Door, Floor, Key, Solid, Tile, Wall
from gridbreach.model.wording import number
from gridbreach.pictures import palette
from gridbreach.pictures.key_styles import name_in
from gridbreach.pictures.panel import Heat, Panel
from gridbreach.pictures.tile_layer import TileLayer
from gridbreach.pictures.wording import name_of


class Span(NamedTuple):
    text: str
    ink: palette.Colour | None = None
    paper: palette.Colour | None = None
    bold: bool = False


_RIGHT, _DOWN, _LEFT, _UP = (1, 0), (0, 1), (-1, 0), (0, -1)
# Indexed by the sides on which the route leaves a cell: right 1, down 2, left 4, up 8.
_ONCE = " ─│┌──┐┬│└│├┘┴┤┼"
_AGAIN = " ═║╔══╗╦║╚║╠╝╩╣╬"
_PLAIN = " =|=====|=|====="

LINE_CHARACTERS = _ONCE + _AGAIN


class TextMap:
    """Cells of one or two columns. The second holds an event's number, or carries the route across."""

    def __init__(self, panel: Panel, columns: int, *, lines: bool) -> None:
        self._panel, self._layer, self._columns = panel, TileLayer(panel), columns
        self._once, self._again = (_ONCE, _AGAIN) if lines else (_PLAIN, _PLAIN)
        self._explained: dict[str, str] = {}
        self._digits = _digits_of(panel.heat, self._layer.reached) if panel.heat else None
        self.rows = self._bare_rows()
        if panel.play:
            self._draw_route(panel.play.route.cells)
        self._number_events()

    @property
    def legend(self) -> str:
        """The meaning of those characters that are not in the default legend."""
        return "   ".join(f"{characters} {meaning}" for characters, meaning in self._explained.items())

    def _bare_rows(self) -> list[list[Span]]:
        """Work out each different cell once, since a map may have millions."""
        layer = self._layer
        traits = [(channel, 256) for channel in np.moveaxis(layer.colours, 2, 0)] + [(layer.reached, 2)]
        if self._digits is not None:
            traits.append((self._digits, 10))
        if layer.amounts is not None:
            traits.append((layer.amounts > 1, 2))
        kinds = layer.looks.astype(np.int64)
        for trait, radix in traits:
            kinds = kinds * radix + trait
        _, examples, kind_of = np.unique(kinds.ravel(), return_index=True, return_inverse=True)
        spans = np.empty(len(examples), object)
        for kind, cell in enumerate(examples.tolist()):
            y, x = divmod(cell, kinds.shape[1])
            spans[kind] = self._tile(x, y)
        return list(spans[kind_of].reshape(kinds.shape).tolist())

    def _tile(self, x: int, y: int) -> Span:
        layer, panel = self._layer, self._panel
        tile = layer.tile_at((x, y))
        paper = f"#{layer.colours[y, x].tobytes().hex()}"
        reached = panel.reached is not None and panel.reached[y, x]
        if reached and panel.heat and self._digits is not None and isinstance(tile, layer.numbered):
            self._explain("0-9", _meaning_of_digits(panel.heat, on_walls=layer.numbered is Wall))
            return self._cell(str(self._digits[y, x]), palette.ink_on(paper), paper)
        if isinstance(tile, Solid | Wall):
            ink = palette.SOLID_EDGE if isinstance(tile, Solid) else palette.MORTAR
            return Span(DEFAULT_GLYPHS[tile] * self._columns, ink, paper)
        if isinstance(tile, Floor):
            if reached and not panel.heat:
                return self._cell(self._explain(":", "reached"), palette.ROUTE, paper)
            return self._cell(self._floor(x, y), palette.FLOOR_LINE, paper)
        paper = layer.dot_colour(tile) or paper
        return self._cell(self._glyph(tile), palette.ink_on(paper), paper, bold=True)

    def _cell(self, text: str, ink: palette.Colour, paper: palette.Colour | None, *, bold: bool = False) -> Span:
        return Span(text.ljust(self._columns), ink, paper, bold)

    def _explain(self, characters: str, meaning: str) -> str:
        self._explained.setdefault(characters, meaning)
        return characters

    def _floor(self, x: int, y: int) -> str:
        cost = 1 if self._layer.amounts is None else self._layer.amounts[y, x]
        if cost == 1:
            return "."
        return self._explain("~", "dear floor") if cost > 1 else self._explain(",", "cheap floor")

    def _glyph(self, tile: Tile) -> str:
        if not isinstance(tile, Key | Door):
            return DEFAULT_GLYPHS[tile]
        name = name_in(tile)
        if name == "small":
            return "-" if isinstance(tile, Key) else "+"
        label = self._layer.key_styles[name].label
        if len(label) > 1:
            self._explain("( [", "other keys and their doors")
            return "(" if isinstance(tile, Key) else "["
        if label != name:
            self._explain(f"{label} {label.upper()}", name_of(name))
        return self._layer.label_of(tile)

    def _draw_route(self, cells: tuple[tuple[int, int], ...]) -> None:
        walked: dict[tuple[int, int], Counter[tuple[int, int]]] = {pos: Counter() for pos in cells}
        for (x, y), (next_x, next_y) in pairwise(cells):
            walked[x, y][next_x - x, next_y - y] += 1
            walked[next_x, next_y][x - next_x, y - next_y] += 1
        for (x, y), exits in walked.items():
            cell, tile = self.rows[y][x], self._layer.tile_at((x, y))
            if isinstance(tile, Floor):
                again = max(exits.values(), default=0) > 1
                stroke = self._explain("&", "end") if (x, y) == cells[-1] else self._stroke(exits)
                cell = Span(stroke, palette.RETURN if again else palette.ROUTE, cell.paper, bold=True)
            across = " " if not exits[_RIGHT] else (self._again if exits[_RIGHT] > 1 else self._once)[1]
            self.rows[y][x] = cell._replace(text=(cell.text[0] + across)[: self._columns])

    def _stroke(self, exits: Counter[tuple[int, int]]) -> str:
        slants = {dx * dy for dx, dy in exits if dx and dy}
        if slants:
            return "\\" if 1 in slants else "/"
        sides = sum(1 << bit for bit, side in enumerate((_RIGHT, _DOWN, _LEFT, _UP)) if exits[side])
        if max(exits.values()) == 1:
            return self._once[sides]
        if self._again != self._once:
            self._explain(self._again[1] * 2, "walked again")
        return self._again[sides]

    def _number_events(self) -> None:
        bare = {pos: self.rows[pos.y][pos.x] for pos, *_ in self._panel.events}
        for count, (pos, _, _, flag) in enumerate(self._panel.events, start=1):
            cell = bare[pos]
            if cell.text[0].isdigit():
                # Beside a digit of heat, the event's number would read as part of it.
                cell = cell._replace(text=("!" if flag == "target" else ".").ljust(self._columns))
            # The number takes the glyph's place only if it has to, and gives up if even that is not enough.
            spare = self._columns - len(str(count))
            if spare >= 0:
                cell = cell._replace(text=cell.text[:spare] + str(count), bold=True)
            if flag:
                cell = cell._replace(ink=palette.WHITE, paper=palette.FLAGS[flag])
            elif isinstance(self._panel.grid[pos], Wall):
                cell = cell._replace(ink=palette.INK, paper=palette.BLAST)
            self.rows[pos.y][pos.x] = cell


def _digits_of(heat: Heat, reached: NDArray[np.bool_]) -> NDArray[np.uint8]:
    """Return the last digit of each wave's number, or the band that each cost lies in."""
    values = np.where(reached, heat.values, heat.low)
    digits = values % 10 if heat.spreads else np.floor(values / _band(heat)) - _lowest_band(heat)
    return digits.astype(np.uint8)


def _meaning_of_digits(heat: Heat, *, on_walls: bool) -> str:
    if heat.spreads:
        deed = "fells a wall" if on_walls else "reaches a cell"
        return f"{'last digit of ' if heat.high > 9 else ''}the {heat.caption} that {deed}"
    band, lowest = _band(heat), _lowest_band(heat)
    if band == 1 and not lowest:
        return heat.caption
    return f"{heat.caption}, from {number(lowest * band)} in steps of {number(band)}"


def _lowest_band(heat: Heat) -> int:
    return math.floor(heat.low / _band(heat))


def _band(heat: Heat) -> float:
    """Return the smallest round step that puts all the values into ten bands."""
    if heat.high == heat.low or 1 <= heat.high - heat.low < 9:
        return 1
    power = 10.0 ** max(math.floor(math.log10(heat.high - heat.low)) - 1, -300)
    steps = (power * factor for factor in (1, 2, 5, 10, 20))
    return next(step for step in steps if math.floor(heat.high / step) - math.floor(heat.low / step) < 10)
