"""The few maps of a large game that an answer is about, moved side by side."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridbreach.model.joining import _packed
from gridbreach.model.maps import MapArea
from gridbreach.pictures.crop import Crop
from gridbreach.pictures.panel import Panel
from gridbreach.pictures.tile_layer import map_numbers, solid_to_all

# Where the maps that are left out lie, in cells.
_OUT_OF_SIGHT = -100_000


class Collage:
    """It serves in place of a `Crop`. `spare` is the [y, x] of the cell to show between the maps."""

    def __init__(self, areas: list[MapArea], shape: tuple[int, int], spare: tuple[int, int]) -> None:
        self.areas = areas
        corners = _packed({area.name: (area.width, area.height) for area in areas})
        self.width = max(corners[area.name].x + area.width for area in areas)
        self.height = max(corners[area.name].y + area.height for area in areas)
        self._ys, self._xs = (np.full((self.height, self.width), value) for value in spare)
        self._shifts = np.full((*shape, 2), _OUT_OF_SIGHT, np.int32)
        for area in areas:
            corner = corners[area.name]
            place = Crop(*corner, area.width, area.height)
            place.of(self._ys)[:] = np.arange(area.top, area.top + area.height)[:, None]
            place.of(self._xs)[:] = np.arange(area.left, area.left + area.width)
            Crop(*area[1:5]).of(self._shifts)[:] = corner.x - area.left, corner.y - area.top

    def of(self, cells: NDArray[Any]) -> NDArray[Any]:
        gathered: NDArray[Any] = cells[self._ys, self._xs]
        return gathered

    def part_of(self, area: MapArea) -> MapArea | None:
        return area if area in self.areas else None

    def shift_at(self, x: Any, y: Any) -> tuple[Any, Any]:
        height, width, _ = self._shifts.shape
        shifts = self._shifts[np.clip(y, 0, height - 1).astype(int), np.clip(x, 0, width - 1).astype(int)]
        return shifts[..., 0], shifts[..., 1]


def collage_for(panel: Panel) -> Collage | None:
    """Return the maps on which a panel shows anything, unless that is none or all, or a route walks between them."""
    grid, areas = panel.grid, panel.grid._atlas.areas
    numbers = map_numbers(grid)
    used = {int(numbers[y, x]) for x, y in (*(event.pos for event in panel.events), *(panel.goals or ()))}
    if panel.reached is not None:
        used.update(np.unique(numbers[panel.reached]).tolist())
    if play := panel.play:
        visited = numbers[play.route.xy[:, 1], play.route.xy[:, 0]]
        if not set((np.flatnonzero(np.diff(visited)) + 1).tolist()) <= set(play.arrivals):
            return None
        used.update(visited.tolist())
    # The gap between two maps is the best filling, and any solid cell the next best.
    fillings = solid_to_all(grid) * (1 + (numbers < 0))
    if not 0 < len(used) < len(areas) or -1 in used or not fillings.any():
        return None
    spare = divmod(int(fillings.argmax()), grid.width)
    return Collage([areas[number] for number in sorted(used)], (grid.height, grid.width), spare)
