"""A legend's rules applied to an editor map."""

from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridbreach.model.grid import Grid, grid_from_palette
from gridbreach.model.tiles import Bomb, Door, Floor, Key, Solid, Start, Tile

from ..legend import Legend
from ..legend.match_rules import Rule, Thing
from ..legend.tile_specs import BadTile
from .editor_map import BAND_CELLS, Area, EditorMap, Figure, Patch
from .shapes import Footprint, centres_between, footprint, single_cell

_OUTSIDE, _UNMATCHED = 0, 1
# Up to this number, a table indexed by a layer's numbers is faster than sorting them.
_LARGEST_TABLE = 1 << 16


class _Stroke(NamedTuple):
    """How a thing is painted: its rule's place in the legend (from 1; 0 for none), and a palette index."""

    rank: int
    colour: int


_NO_STROKE = _Stroke(0, _UNMATCHED)


def paint(editor_map: EditorMap, legend: Legend, name: str, notes: list[str]) -> Grid:
    """Return the grid of an editor map, and add any warnings to `notes`."""
    canvas = _Canvas(editor_map, legend)
    for area in editor_map.areas:
        canvas.paint(area)
    notes.extend(f"{name}: {remark}" for remark in canvas.remarks)
    notes.extend(
        f"{rule.place}: this rule matched nothing in {name}; check its spelling against `gridbreach show`"
        for rule in legend.rules
        if rule not in canvas.used
    )
    canvas.check_starts()
    return grid_from_palette(editor_map.width, editor_map.height, canvas.indices.ravel(), canvas.palette)


class _Canvas:
    """A cell gets the tile of the latest rule that selects anything on it; the topmost thing wins a tie."""

    def __init__(self, editor_map: EditorMap, legend: Legend) -> None:
        self.rules = legend.rules
        self.remarks: list[str] = []
        self.indices = np.full((editor_map.height, editor_map.width), _OUTSIDE, np.uint32)
        for left, top, width, height, _ in editor_map.areas:
            self.indices[top : top + height, left : left + width] = _UNMATCHED
        self.ranks = np.zeros((editor_map.height, editor_map.width), np.min_scalar_type(len(self.rules)))
        self.palette: list[Tile] = [Solid(), legend.default or Floor()]
        self.strokes: dict[Thing, _Stroke] = {}
        self.used: set[Rule] = set()
        self.starts: dict[int, Thing] = {}
        self.doors = 0

    def paint(self, area: Area) -> None:
        for item in area.contents:
            if isinstance(item, Patch):
                self._paint_patch(item, area)
            else:
                self._paint_figure(item, area)

    def check_starts(self) -> None:
        starts = (
            (divmod(int(cell), self.indices.shape[1])[::-1], thing)
            for index, thing in self.starts.items()
            for cell in np.flatnonzero(self.indices == index)[:2]
        )
        if len(found := list(islice(starts, 2))) > 1:
            (first, _), (second, thing) = found
            raise thing.place().error(
                f"{thing} is a second start, at {second}, after the one at {first}; narrow the rule, or pick one level"
            )

    def _paint_patch(self, patch: Patch, area: Area) -> None:
        height, width = patch.numbers.shape
        xs = centres_between(patch.left, patch.left + width * patch.scale, area.width)
        ys = centres_between(patch.top, patch.top + height * patch.scale, area.height)
        if not xs:
            return
        columns = _sources(xs, patch.left, patch.scale, width)
        step = max(BAND_CELLS // len(xs), 1)
        for top in ys[::step]:
            rows = _sources(range(top, min(top + step, ys.stop)), patch.top, patch.scale, height)
            ranks, indices = self._strokes_of(patch.numbers[rows].take(columns, axis=1), patch)
            self._lay(area, Footprint(xs.start, top, ranks > 0), ranks, indices)

    def _strokes_of(self, numbers: NDArray[np.uint32], patch: Patch) -> tuple[NDArray[np.integer], NDArray[np.uint32]]:
        """Return the rank and the palette index of every cell."""
        if numbers.max() < _LARGEST_TABLE:
            keys = numbers.astype(np.intp)
            present = slots = np.flatnonzero(np.bincount(keys.ravel()))
        else:
            present = np.unique(numbers).astype(np.intp)
            keys, slots = np.searchsorted(present, numbers), np.arange(len(present))
        strokes = np.zeros((2, slots[-1] + 1), np.uint32)
        for slot, number in zip(slots.tolist(), present.tolist(), strict=True):
            strokes[:, slot] = self._stroke(patch.thing_of(number)) if number else _NO_STROKE
        return strokes[0].astype(self.ranks.dtype).take(keys), strokes[1].take(keys)

    def _paint_figure(self, figure: Figure, area: Area) -> None:
        thing, stroke = figure.thing, self._stroke(figure.thing)
        if not stroke.rank:
            return
        tile = self.palette[stroke.colour]
        if isinstance(tile, Start):
            # A grid has one start, however large the hero is drawn.
            cells = single_cell(*figure.outline.centre_cell(), area.width, area.height)
        else:
            cells = footprint(figure.outline, area.width, area.height)
        if cells is None:
            if not isinstance(tile, Floor | Solid):
                self.remarks.append(f"{thing} lies off the map, and is left out")
            return
        if isinstance(tile, Key | Bomb) and (count := np.count_nonzero(cells.mask)) > 1:
            self.remarks.append(
                f"{thing} covers {count} cells, so it can be picked up {count} times; make it one cell large"
            )
        self._lay(area, cells, np.array(stroke.rank, self.ranks.dtype), np.array(stroke.colour, np.uint32))

    def _lay(self, area: Area, cells: Footprint, ranks: NDArray[np.integer], indices: NDArray[np.uint32]) -> None:
        left, top = area.left + cells.left, area.top + cells.top
        window = np.s_[top : top + cells.mask.shape[0], left : left + cells.mask.shape[1]]
        wins = cells.mask & (ranks >= self.ranks[window])
        np.copyto(self.ranks[window], ranks, where=wins)
        np.copyto(self.indices[window], indices, where=wins)

    def _stroke(self, thing: Thing) -> _Stroke:
        if thing not in self.strokes:
            ranks = [rank for rank, rule in enumerate(self.rules, start=1) if rule.selects(thing)]
            self.used.update(self.rules[rank - 1] for rank in ranks)
            self.strokes[thing] = _Stroke(ranks[-1], len(self.palette)) if ranks else _NO_STROKE
            if ranks:
                self.palette.append(self._tile(thing, self.rules[ranks[-1] - 1]))
        return self.strokes[thing]

    def _tile(self, thing: Thing, rule: Rule) -> Tile:
        try:
            tile = rule.template.tile_for(thing.properties)
        except BadTile as error:
            raise thing.place().error(f"{thing} does not fit the rule at {rule.place}: {error}") from None
        if isinstance(tile, Start):
            self.starts[len(self.palette)] = thing
        if isinstance(tile, Door) and thing.sort == "object" and tile.group is None:
            self.doors += 1
            return replace(tile, group=f"door object {self.doors}")
        return tile


def _sources(cells: range, corner: float, scale: float, count: int) -> NDArray[np.intp]:
    """Return which of a patch's `count` rows or columns lies under the centre of each of these cells."""
    under = np.floor((np.arange(cells.start, cells.stop) + 0.5 - corner) / scale)
    return under.clip(0, count - 1).astype(np.intp)
