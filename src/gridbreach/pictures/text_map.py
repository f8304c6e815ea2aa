"""A panel's map in characters. Everything is told by the characters; colour only repeats it."""

import math
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from gridbreach.model.glyphs import DEFAULT_GLYPHS
from gridbreach.model.tiles import Door, Floor, Key, Solid, Tile, Wall

from . import palette
from .ground import Ground
from .livery import name_in
from .panel import Heat, Panel
from .wording import name_of, number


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
        self._panel, self._ground, self._columns = panel, Ground(panel), columns
        self._once, self._again = (_ONCE, _AGAIN) if lines else (_PLAIN, _PLAIN)
        self._explained: dict[str, str] = {}
        self.rows = [[self._tile(x, y) for x in range(panel.grid.width)] for y in range(panel.grid.height)]
        if panel.play:
            self._draw_route(panel.play.route.cells)
        self._number_events()

    @property
    def legend(self) -> str:
        """The meaning of those characters that are not in the default legend."""
        return "   ".join(f"{characters} {meaning}" for characters, meaning in self._explained.items())

    def _tile(self, x: int, y: int) -> Span:
        ground, panel = self._ground, self._panel
        tile = ground.tile_at((x, y))
        paper = f"#{ground.colours[y, x].tobytes().hex()}"
        reached = panel.reached is not None and panel.reached[y, x]
        if reached and panel.heat and isinstance(tile, Wall if panel.heat.spreads else Floor):
            return self._cell(self._digit(panel.heat, panel.heat.values[y, x]), palette.ink_on(paper), paper)
        if isinstance(tile, Solid | Wall):
            ink = palette.SOLID_EDGE if isinstance(tile, Solid) else palette.MORTAR
            return Span(DEFAULT_GLYPHS[tile] * self._columns, ink, paper)
        if isinstance(tile, Floor):
            if reached and not panel.heat:
                return self._cell(self._explain(":", "reached"), palette.ROUTE, paper)
            return self._cell(self._floor(x, y), palette.FLOOR_LINE, paper)
        paper = ground.dot_colour(tile) or paper
        return self._cell(self._glyph(tile), palette.ink_on(paper), paper, bold=True)

    def _cell(
        self, text: str, ink: palette.Colour, paper: palette.Colour | None, *, bold: bool = False
    ) -> Span:
        return Span(text.ljust(self._columns), ink, paper, bold)

    def _explain(self, characters: str, meaning: str) -> str:
        self._explained.setdefault(characters, meaning)
        return characters

    def _floor(self, x: int, y: int) -> str:
        cost = 1 if self._ground.amounts is None else self._ground.amounts[y, x]
        if cost == 1:
            return "."
        return self._explain("~", "dear floor") if cost > 1 else self._explain(",", "cheap floor")

    def _glyph(self, tile: Tile) -> str:
        if not isinstance(tile, Key | Door):
            return DEFAULT_GLYPHS[tile]
        name = name_in(tile)
        if name == "small":
            return "-" if isinstance(tile, Key) else "+"
        label = self._ground.liveries[name].label
        if len(label) > 1:
            self._explain("( [", "other keys and their doors")
            return "(" if isinstance(tile, Key) else "["
        if label != name:
            self._explain(f"{label} {label.upper()}", name_of(name))
        return self._ground.label_of(tile)

    def _digit(self, heat: Heat, value: float) -> str:
        if heat.spreads:
            self._explain("0-9", f"{'last digit of ' if heat.high > 9 else ''}the wave that fells a wall")
            return str(int(value) % 10)
        band = _band(heat)
        lowest = math.floor(heat.low / band)
        bands = (
            "" if band == 1 and not lowest else f", from {number(lowest * band)} in steps of {number(band)}"
        )
        self._explain("0-9", heat.caption + bands)
        return str(math.floor(value / band) - lowest)

    def _draw_route(self, cells: tuple[tuple[int, int], ...]) -> None:
        walked: dict[tuple[int, int], Counter[tuple[int, int]]] = {pos: Counter() for pos in cells}
        for (x, y), (next_x, next_y) in pairwise(cells):
            walked[x, y][next_x - x, next_y - y] += 1
            walked[next_x, next_y][x - next_x, y - next_y] += 1
        for (x, y), exits in walked.items():
            cell, tile = self.rows[y][x], self._ground.tile_at((x, y))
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
        for count, ((x, y), _, _, flag) in enumerate(self._panel.events, start=1):
            cell = self.rows[y][x]
            # The number takes the glyph's place only if it has to, and gives up if even that is not enough.
            spare = self._columns - len(str(count))
            if spare >= 0:
                cell = cell._replace(text=cell.text[:spare] + str(count), bold=True)
            if flag:
                cell = cell._replace(ink=palette.WHITE, paper=palette.FLAGS[flag])
            elif isinstance(self._panel.grid[x, y], Wall):
                cell = cell._replace(ink=palette.INK, paper=palette.BLAST)
            self.rows[y][x] = cell


def _band(heat: Heat) -> float:
    """Return the smallest round step that puts all the values into ten bands."""
    power = (
        10.0 ** math.floor(math.log10(max((heat.high - heat.low) / 10, 1e-300)))
        if heat.high > heat.low
        else 1
    )
    steps = [power * factor for factor in (1, 2, 5, 10, 20)]
    if heat.high >= 1:
        steps = [max(step, 1) for step in steps]
    return next(step for step in steps if math.floor(heat.high / step) - math.floor(heat.low / step) < 10)
