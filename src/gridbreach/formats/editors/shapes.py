"""The shapes of objects, and the cells that they take. All lengths are in cells."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Point: TypeAlias = tuple[float, float]

_CORNER_POINTS = 32


class Outline(NamedTuple):
    """A polygon, or an open line."""

    points: Sequence[Point]
    closed: bool = True

    def box(self) -> tuple[float, float, float, float]:
        xs, ys = zip(*self.points, strict=True)
        return min(xs), min(ys), max(xs), max(ys)

    def centre_cell(self) -> tuple[int, int]:
        left, top, right, bottom = self.box()
        return math.floor((left + right) / 2), math.floor((top + bottom) / 2)

    def moved(self, across: float, down: float) -> "Outline":
        # Rounding undoes the dust of quarter turns and divisions, which would tip an edge over a centre.
        return Outline([(round(x + across, 9), round(y + down, 9)) for x, y in self.points], self.closed)


class Footprint(NamedTuple):
    """The cells of `mask`, laid with its corner at (left, top)."""

    left: int
    top: int
    mask: NDArray[np.bool_]


def rectangle(left: float, top: float, width: float, height: float) -> list[Point]:
    return [(left, top), (left + width, top), (left + width, top + height), (left, top + height)]


def rounded_rectangle(width: float, height: float, across: float, down: float) -> list[Point]:
    """Return a rectangle at (0, 0) whose corners are quarter ellipses with these radii."""
    centres = [
        (width - across, height - down),
        (across, height - down),
        (across, down),
        (width - across, down),
    ]
    return [
        (x + across * math.cos(angle), y + down * math.sin(angle))
        for quarter, (x, y) in enumerate(centres)
        for angle in np.linspace(quarter * math.pi / 2, (quarter + 1) * math.pi / 2, _CORNER_POINTS).tolist()
    ]


def centres_between(low: float, high: float, size: int) -> range:
    """Return the cells, of a row of `size`, whose centres lie from `low` up to but not at `high`."""
    return range(max(math.ceil(low - 0.5), 0), min(math.ceil(high - 0.5), size))


def single_cell(x: int, y: int, width: int, height: int) -> Footprint | None:
    return Footprint(x, y, np.ones((1, 1), bool)) if 0 <= x < width and 0 <= y < height else None


def footprint(outline: Outline, width: int, height: int) -> Footprint | None:
    """Return the cells whose centres an outline covers, or else the cell of its own centre.

    A line has no inside, and takes the cells that it crosses. None means that it is off the map.
    """
    left, top, right, bottom = outline.box()
    if outline.closed:
        xs, ys = centres_between(left, right, width), centres_between(top, bottom, height)
    else:
        xs = range(max(math.floor(left), 0), min(math.floor(right) + 1, width))
        ys = range(max(math.floor(top), 0), min(math.floor(bottom) + 1, height))
    if xs and ys:
        if outline.closed and list(outline.points) == [
            (left, top),
            (right, top),
            (right, bottom),
            (left, bottom),
        ]:
            return Footprint(xs.start, ys.start, np.ones((len(ys), len(xs)), bool))
        mask = (_inside if outline.closed else _crossed)(outline.points, xs, ys)
        if mask.any():
            return Footprint(xs.start, ys.start, mask)
    return single_cell(*outline.centre_cell(), width, height)


def _inside(points: Sequence[Point], xs: range, ys: range) -> NDArray[np.bool_]:
    # Along each row of centres, every edge that is crossed switches between outside and inside.
    switches = np.zeros((len(ys), len(xs) + 1), bool)
    for (x0, y0), (x1, y1) in pairwise([*points, points[0]]):
        if crossed := centres_between(min(y0, y1), max(y0, y1), ys.stop):
            rows = np.arange(crossed.start, crossed.stop)
            crossings = x0 + (rows + 0.5 - y0) * (x1 - x0) / (y1 - y0)
            columns = np.ceil(crossings - 0.5).clip(xs.start, xs.stop).astype(int)
            switches[rows - ys.start, columns - xs.start] ^= True
    return np.logical_xor.accumulate(switches, axis=1)[:, :-1]


def _crossed(points: Sequence[Point], xs: range, ys: range) -> NDArray[np.bool_]:
    mask = np.zeros((len(ys), len(xs)), bool)
    for (x0, y0), (x1, y1) in pairwise(points):
        # Between two neighbouring crossings of grid lines, a segment stays in one cell.
        shares = [np.array([0.0, 1.0])]
        for cells, start, end in ((xs, x0, x1), (ys, y0, y1)):
            if start != end:
                shares.append((np.arange(cells.start, cells.stop + 1) - start) / (end - start))
        cuts = np.unique(np.concatenate(shares).clip(0, 1))
        middles = (cuts[:-1] + cuts[1:]) / 2
        columns = np.floor(x0 + middles * (x1 - x0)).astype(int) - xs.start
        rows = np.floor(y0 + middles * (y1 - y0)).astype(int) - ys.start
        on_map = (columns >= 0) & (columns < len(xs)) & (rows >= 0) & (rows < len(ys))
        mask[rows[on_map], columns[on_map]] = True
    return mask
