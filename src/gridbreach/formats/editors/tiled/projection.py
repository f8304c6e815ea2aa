"""From Tiled's pixels to cells."""

import math
from typing import NamedTuple

from ..shapes import Point


class Projection(NamedTuple):
    """Offsets, turns and pictures are measured on the screen, but objects along the map's own axes. The two
    differ only on an isometric map, where both of its axes count `tile_height` pixels to a cell."""

    tile_width: int
    tile_height: int
    isometric: bool

    def from_map(self, x: float, y: float) -> Point:
        return x / (self.tile_height if self.isometric else self.tile_width), y / self.tile_height

    def from_screen(self, x: float, y: float) -> Point:
        across, down = x / self.tile_width, y / self.tile_height
        return (down + across, down - across) if self.isometric else (across, down)

    def turned(self, point: Point, degrees: float) -> Point:
        """Turn a point, given in cells, clockwise on the screen."""
        x, y = point
        across, down = ((x - y) / 2, (x + y) / 2) if self.isometric else (x, y)
        x, y = across * self.tile_width, down * self.tile_height
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        return self.from_screen(x * cos - y * sin, x * sin + y * cos)
