"""How large a map and its lettering are drawn."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from numpy.typing import NDArray

from gridbreach.pictures.crop import Crop, crop_for
from gridbreach.pictures.panel import Panel

from .collage import Collage, collage_for

_LARGEST_CELL = 88
_COMFORTABLE_CELL = 16
_SMALLEST_DETAILED_CELL = 10
_NARROWEST_SHEET = 720


class Budget(NamedTuple):
    """The length of a map's longer side, in pixels: as a rule, and at most."""

    usual: int
    most: int


@dataclass(frozen=True)
class Scale:
    """`cell` pixels show `stride` cells; one of the two is 1. `width` and `height` are in pixels."""

    crop: Crop | Collage
    cell: int
    stride: int
    width: int
    height: int

    @property
    def detailed(self) -> bool:
        """Whether a cell has room for an icon."""
        return self.cell >= _SMALLEST_DETAILED_CELL

    @property
    def zoom(self) -> float:
        return self.cell / self.stride

    @property
    def em(self) -> int:
        """The size of text. It grows with the map, to stay legible when the picture is fitted to a screen."""
        return round(max(16, self.width / 70, self.height / 90))

    @property
    def margin(self) -> int:
        return 3 * self.em

    @property
    def sheet_width(self) -> int:
        return max(self.width + 2 * self.margin, _NARROWEST_SHEET * self.em // 16)

    @property
    def icon(self) -> int:
        """The side of an icon. It outgrows a tiny cell, and leaves room in a large one for the route."""
        return min(self.cell, round(22 + 0.38 * self.cell)) if self.detailed else self.pin

    @property
    def pin(self) -> int:
        """The side of an icon that must be seen at a glance, however small the cells are."""
        return max(round(1.3 * self.em), self.icon if self.detailed else 0)

    @property
    def corner(self) -> tuple[int, int]:
        """Where the first cell that is drawn begins, in the image of the map."""
        return self.margin, 2 * self.em

    def pixel(self, x: Any, y: Any) -> tuple[Any, Any]:
        """Return where a point of the map, in cells, lies in the image of the map. It takes arrays too."""
        (left, top), (across, down) = self.corner, self.crop.shift_at(x, y)
        return left + (x + across) * self.zoom, top + (y + down) * self.zoom

    def centre(self, pos: tuple[int, int]) -> tuple[float, float]:
        return self.pixel(pos[0] + 0.5, pos[1] + 0.5)

    def enlarged(self, cells: NDArray[Any]) -> NDArray[Any]:
        return cells.repeat(self.cell, axis=0).repeat(self.cell, axis=1)


def scale_for(panels: Sequence[Panel], budget: Budget) -> Scale:
    return _scale_of(crop_for(panels), budget)


def scales_for(panels: Sequence[Panel], budget: Budget) -> list[Scale]:
    """Return a scale for each panel. They are all one, unless a game is too large to show in comfort."""
    whole = scale_for(panels, budget)
    if whole.cell >= _COMFORTABLE_CELL or len(panels[0].grid.maps) == 1:
        return [whole] * len(panels)
    return [_scale_of(collage, budget) if (collage := collage_for(panel)) else whole for panel in panels]


def _scale_of(crop: Crop | Collage, budget: Budget) -> Scale:
    longest = max(crop.width, crop.height)
    usual = min(_LARGEST_CELL, budget.usual // max(crop.width, round(crop.height * 1.3)))
    cell = max(1, usual, min(_COMFORTABLE_CELL, budget.most // longest))
    stride = math.ceil(longest / budget.most)
    return Scale(crop, cell, stride, math.ceil(crop.width / stride) * cell, math.ceil(crop.height / stride) * cell)
