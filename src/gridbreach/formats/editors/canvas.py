"""The cells of an editor map while its contents are laid on them."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridbreach.model.grid import MAX_CELLS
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
    Loot,
    Solid,
    Start,
    Switch,
    Tile,
    Wall,
)

from ..legend.things import Thing
from .editor_map import BAND_CELLS, Area, EditorMap, Figure, Patch, Stamp
from .shapes import (
    Box,
    Edge,
    Footprint,
    Outline,
    centres_between,
    edges_along,
    enclosing,
    footprint,
    merged,
    parts_off_edges,
    single_cell,
)

OUTSIDE, UNMATCHED = 0, 1
BARRIERS = (Solid, Wall, Door, Gate)
ITEMS = (Key, Bomb, Loot)
# A tile or value in a layer is watched if it is one of these, since its loss changes the verdict.
_WATCHED = (Door, Start, Goal, Gate, Switch, Ice, Conveyor, Crumble, *ITEMS)
# How many cells from its own a tile in a layer may reach with its collision shapes.
MAX_REACH = 1000
# Up to this number, a table indexed by a layer's numbers is faster than sorting them.
_LARGEST_TABLE = 1 << 18

# Rows and columns, as NumPy indexes with them.
Cells: TypeAlias = tuple[NDArray[np.intp], NDArray[np.intp]]


class Stroke(NamedTuple):
    """How a thing is painted: its rule's place in the legend (from 1; 0 for none), and its colour."""

    rank: int
    colour: int
    by_collision_shapes: bool = False
    # It has links or fences, or a link may lead to it, so its cells are kept whatever is painted over them.
    is_wired: bool = False


class Placed(NamedTuple):
    """An object and the cells that it takes, if any."""

    figure: Figure
    cells: Footprint | None


class Painted(NamedTuple):
    area: Area
    objects: list[Placed]
    # The cells of each tile and value that is wired.
    wired: dict[Thing, list[Cells]]


class Claim(NamedTuple):
    """The cells of an area that a thing asked for, whether or not it kept them."""

    colour: int
    area: Area
    cells: Footprint
    # None for a tile or a value.
    outline: Outline | None = None


class Canvas:
    """A cell gets the tile of the latest rule that selects anything on it; the topmost thing wins a tie.

    A colour is an index into `tiles`, to which `stroke_of` adds one for each new thing that a rule selects.
    """

    def __init__(
        self, editor_map: EditorMap, rules: int, tiles: Sequence[Tile], stroke_of: Callable[[Thing], Stroke]
    ) -> None:
        self.tiles, self._stroke_of = tiles, stroke_of
        self.indices = np.full((editor_map.height, editor_map.width), OUTSIDE, np.uint32)
        for area in editor_map.areas:
            self.indices[area.window()] = UNMATCHED
        self._ranks = np.zeros(self.indices.shape, np.min_scalar_type(rules))
        self.has_several_areas = len(editor_map.areas) > 1
        # By colour, the steps of the tiles in layers that are painted apart from the rest.
        self._steps_of: dict[int, Cells | None] = {}
        # The colours of watched tiles, and their cells of the area being painted, counted in reading order.
        self._watched: list[tuple[NDArray[np.uint32], NDArray[np.uint32]]] = []
        # Those of every object but floor, and the lost cells of watched tiles.
        self.claims: list[Claim] = []
        self.remarks: list[str] = []
        self._wired: dict[Thing, list[Cells]] = {}
        # The edges of the grid that solid lines run along.
        self.fenced: list[Edge] = []

    def paint(self, area: Area) -> Painted:
        figures, drawn, self._wired = [], [], {}
        for item in area.contents:
            if isinstance(item, Patch):
                self._paint_patch(item, area)
            else:
                figures.append(Placed(item, self._paint_figure(item, area)))
            if area.padded and (box := item.drawn_box()):
                drawn.append(box)
        if box := enclosing(drawn):
            self._close_padding(area, box)
        self._claim_lost_cells(area)
        return Painted(area, figures, self._wired)

    def claims_of(self, kind: type[Tile]) -> Iterator[Claim]:
        return (claim for claim in self.claims if isinstance(self.tiles[claim.colour], kind))

    def covers(self, claim: Claim) -> list[tuple[tuple[int, int], int]]:
        """Return each colour that now lies on a claim's cells, after the first such cell in the area."""
        found = self.indices[claim.area.window()][claim.cells.window()][claim.cells.mask]
        indices, firsts = np.unique(found, return_index=True)
        ys, xs = (axis[firsts] for axis in np.nonzero(claim.cells.mask))
        cells = zip((xs + claim.cells.left).tolist(), (ys + claim.cells.top).tolist(), strict=True)
        return list(zip(cells, indices.tolist(), strict=True))

    def _close_padding(self, area: Area, drawn: Box) -> None:
        left, top, right, bottom = (max(edge, 0) for edge in drawn)
        indices = self.indices[area.window()]
        for margin in (indices[:top], indices[bottom:], indices[:, :left], indices[:, right:]):
            margin[margin == UNMATCHED] = OUTSIDE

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
            self._paint_band(patch.numbers[rows].take(columns, axis=1), xs.start, top, patch, area)

    def _paint_band(self, numbers: NDArray[np.uint32], left: int, top: int, patch: Patch, area: Area) -> None:
        keys, slots, present = _keyed(numbers)
        table = np.zeros((3, slots[-1] + 1), np.uint32)
        singled_out: dict[int, tuple[Thing, Stroke, Cells]] = {}
        wired: dict[int, Thing] = {}
        for slot, number in zip(slots.tolist(), present.tolist(), strict=True):
            if not number:
                continue
            if (stroke := self._stroke_of(thing := patch.thing_of(number))).is_wired:
                wired[slot] = thing
            if not stroke.rank:
                continue
            if stroke.colour not in self._steps_of:
                self._steps_of[stroke.colour] = patch.stamp_of and self._steps(thing, stroke, patch.stamp_of(number))
            if steps := self._steps_of[stroke.colour]:
                singled_out[slot] = thing, stroke, steps
            else:
                table[:, slot] = stroke.rank, stroke.colour, isinstance(self.tiles[stroke.colour], _WATCHED)
        ranks, colours = table[0].astype(self._ranks.dtype).take(keys), table[1].take(keys)
        self._lay(area, Footprint(left, top, ranks > 0), ranks, colours)
        if table[2].any():
            watched = table[2].astype(bool).take(keys)
            rows, columns = (
                np.arange(first, first + size, dtype=np.uint32)
                for first, size in zip((top, left), keys.shape, strict=True)
            )
            self._watched.append((colours[watched], (rows[:, None] * area.width + columns)[watched]))
        if singled_out:
            for slot, (ys, xs) in _cells_by_key(keys, list(singled_out)):
                self._stamp(*singled_out[slot], (ys + top, xs + left), area)
        if wired:
            for slot, (ys, xs) in _cells_by_key(keys, list(wired)):
                self._wired.setdefault(wired[slot], []).append((ys + top, xs + left))

    def _steps(self, thing: Thing, stroke: Stroke, stamp: Stamp) -> Cells | None:
        """Return the steps from a tile's own cell to those that it takes, or None if it takes just that one."""
        tile = self.tiles[stroke.colour]
        shapes = stamp.collision_shapes() if stroke.by_collision_shapes and not isinstance(tile, Start) else []
        if (box := enclosing(shape.box() for shape in shapes)) and (min(box) <= -0.5 or max(box) >= 1.5):
            if max(map(abs, box)) > MAX_REACH:
                raise thing.place().error(f"{thing} reaches past the limit of {MAX_REACH:,} cells; shrink its shapes")
            side = 2 * MAX_REACH + 1
            if cells := merged(footprint(shape.moved(MAX_REACH, MAX_REACH), side, side) for shape in shapes):
                ys, xs = np.nonzero(cells.mask)
                return ys + cells.top - MAX_REACH, xs + cells.left - MAX_REACH
        if shapes:
            return None
        if stamp.is_large and isinstance(tile, BARRIERS):
            self.remarks.append(
                f"{thing} is drawn over several cells, but takes only one; "
                "give it a collision shape, and select it with collision = true"
            )
        across, down = (max(min(cells, MAX_CELLS), -MAX_CELLS) for cells in stamp.drift)
        return (np.array([down]), np.array([across])) if across or down else None

    def _stamp(self, thing: Thing, stroke: Stroke, steps: Cells, homes: Cells, area: Area) -> None:
        """Paint the cells that lie some steps from each of a tile's own."""
        if len(homes[0]) * len(steps[0]) > MAX_CELLS:
            raise thing.place().error(
                f"the copies of {thing} cover over the limit of {MAX_CELLS:,} cells between them; shrink its shapes"
            )
        ranks, indices = self._ranks[area.window()], self.indices[area.window()]
        batch = max(BAND_CELLS // len(steps[0]), 1)
        for first in range(0, len(homes[0]), batch):
            ys, xs = ((homes[axis][first : first + batch, None] + steps[axis]).ravel() for axis in (0, 1))
            on_map = (xs >= 0) & (xs < area.width) & (ys >= 0) & (ys < area.height)
            ys, xs = ys[on_map], xs[on_map]
            wins = ranks[ys, xs] <= stroke.rank
            ranks[ys[wins], xs[wins]], indices[ys[wins], xs[wins]] = stroke.rank, stroke.colour
            if isinstance(self.tiles[stroke.colour], _WATCHED):
                cells = (ys * area.width + xs).astype(np.uint32)
                self._watched.append((np.broadcast_to(np.uint32(stroke.colour), cells.shape), cells))

    def _claim_lost_cells(self, area: Area) -> None:
        """Make a claim of the first cell that each watched tile lost to each other thing."""
        indices, lost = self.indices[area.window()].ravel(), {}
        for colours, cells in self._watched:
            covers = indices.take(cells)
            gone = np.flatnonzero(covers != colours)
            _, firsts = np.unique(colours[gone].astype(np.int64) << 32 | covers[gone], return_index=True)
            for first in gone[firsts].tolist():
                if (pair := (int(colours[first]), int(covers[first]))) not in lost:
                    y, x = divmod(int(cells[first]), area.width)
                    lost[pair] = Footprint(x, y, np.ones((1, 1), bool))
        self.claims += (Claim(colour, area, cell) for (colour, _), cell in lost.items())
        self._watched.clear()

    def _paint_figure(self, figure: Figure, area: Area) -> Footprint | None:
        thing, stroke = figure.thing, self._stroke_of(figure.thing)
        if not stroke.rank:
            return footprint(figure.outline, area.width, area.height)
        tile = self.tiles[stroke.colour]
        if isinstance(tile, Start):
            # A grid has one start, however large the hero is drawn.
            cells = single_cell(*figure.standing_cell(), area.width, area.height)
        else:
            shapes = (figure.collision_shapes() if stroke.by_collision_shapes else []) or [figure.outline]
            if isinstance(tile, Solid) and not figure.outline.closed:
                height, width = self.indices.shape
                self.fenced += edges_along(figure.outline.moved(area.left, area.top), width, height)
                shapes = parts_off_edges(figure.outline)
            # A slim key is still one key.
            keep_length = not isinstance(tile, ITEMS)
            cells = merged(footprint(shape, area.width, area.height, keep_length) for shape in shapes)
        if cells is None:
            if not isinstance(tile, Floor | Solid):
                self.remarks.append(f"{thing} lies off the map, and is left out")
            return None
        if isinstance(tile, Switch) and tile.toggle and (count := np.count_nonzero(cells.mask)) > 1:
            self.remarks.append(f"{thing} covers {count} cells, and toggles at each; make it one cell large")
        if isinstance(tile, Key | Bomb) and (count := np.count_nonzero(cells.mask)) > 1:
            self.remarks.append(
                f"{thing} covers {count} cells, so it can be picked up {count} times; make it one cell large"
            )
        self._lay(area, cells, np.array(stroke.rank, self._ranks.dtype), np.array(stroke.colour, np.uint32))
        if not isinstance(tile, Floor):
            self.claims.append(Claim(stroke.colour, area, cells, figure.outline))
        return cells

    def _lay(self, area: Area, cells: Footprint, ranks: NDArray[np.integer], indices: NDArray[np.uint32]) -> None:
        window = cells.window(area.left, area.top)
        wins = cells.mask & (ranks >= self._ranks[window])
        np.copyto(self._ranks[window], ranks, where=wins)
        np.copyto(self.indices[window], indices, where=wins)


def _keyed(numbers: NDArray[np.uint32]) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.intp]]:
    """Return a small key for each cell, the keys that occur in order, and the number that each stands for."""
    # Tiled keeps a tile's flips in the top four bits, so rotating them to the bottom makes its number small again.
    turn = 0 if numbers.max() < _LARGEST_TABLE else 4
    turned = numbers << turn | numbers >> (32 - turn) if turn else numbers
    if turn and turned.max() >= _LARGEST_TABLE:
        present = np.unique(numbers).astype(np.intp)
        return np.searchsorted(present, numbers), np.arange(len(present)), present
    keys = turned.astype(np.intp)
    slots = np.flatnonzero(np.bincount(keys.ravel()))
    return keys, slots, slots >> turn | (slots % (1 << turn)) << (32 - turn)


def _cells_by_key(keys: NDArray[np.intp], wanted: list[int]) -> Iterator[tuple[int, Cells]]:
    """Yield each of some keys, which are in order and all present, with the cells that hold it."""
    cells = np.flatnonzero(np.isin(keys, wanted))
    found = keys.ravel()[cells]
    order = np.argsort(found.astype(np.min_scalar_type(wanted[-1])), kind="stable")
    for key, own in zip(wanted, np.split(cells[order], np.searchsorted(found[order], wanted[1:])), strict=True):
        yield key, np.divmod(own, keys.shape[1])


def _sources(cells: range, corner: float, scale: float, count: int) -> NDArray[np.intp]:
    """Return which of a patch's `count` rows or columns lies under the centre of each of these cells."""
    under = np.floor((np.arange(cells.start, cells.stop) + 0.5 - corner) / scale)
    return under.clip(0, count - 1).astype(np.intp)
