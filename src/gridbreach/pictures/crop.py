"""The part of a map that is worth drawing."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridbreach.model.maps import MapArea

from .panel import Panel
from .tile_layer import solid_to_all


class Crop(NamedTuple):
    """A rectangle of cells, in the grid's coordinates."""

    left: int
    top: int
    width: int
    height: int

    def of(self, cells: NDArray[Any]) -> NDArray[Any]:
        """Return this part of an array that is indexed [y, x]."""
        return cells[self.top : self.top + self.height, self.left : self.left + self.width]

    def shift_at(self, x: Any, y: Any) -> tuple[Any, Any]:
        """Return what to add to a point of the grid, or to arrays of them, to find it in here."""
        return -self.left, -self.top

    def part_of(self, area: MapArea) -> MapArea | None:
        """Return what lies in here of a map, if anything does."""
        left, top = max(self.left, area.left), max(self.top, area.top)
        width = min(self.left + self.width, area.left + area.width) - left
        height = min(self.top + self.height, area.top + area.height) - top
        origin = area.origin[0] + left - area.left, area.origin[1] + top - area.top
        return MapArea(area.name, left, top, width, height, origin) if width > 0 and height > 0 else None


def crop_for(panels: Sequence[Panel]) -> Crop:
    """Return what holds every cell that is marked or not solid, with one cell round it where the map has one."""
    grid = panels[0].grid
    columns, rows = np.zeros(grid.width, bool), np.zeros(grid.height, bool)
    for each in {id(panel.grid): panel.grid for panel in panels}.values():
        open_cells = ~solid_to_all(each)
        columns |= open_cells.any(axis=0)
        rows |= open_cells.any(axis=1)
    for panel in panels:
        for x, y in (*(event.pos for event in panel.events), *(panel.goals or ())):
            columns[x] = rows[y] = True
    (left, width), (top, height) = _span(columns), _span(rows)
    return Crop(left, top, width, height)


def _span(used: NDArray[np.bool_]) -> tuple[int, int]:
    """Return the first place and the length. If nothing is used, that is the whole."""
    first, after_last = int(used.argmax()), len(used) - int(used[::-1].argmax())
    first, after_last = max(first - 1, 0), min(after_last + 1, len(used))
    return first, after_last - first
