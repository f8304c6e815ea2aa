"""From Tiled's pixels to cells."""

import math
from typing import NamedTuple

from ...errors import excerpt
from ..records import SAVE_AGAIN, Record
from ..shapes import Point


class Projection(NamedTuple):
    """Offsets, turns and pictures are measured on the screen, but objects along the map's own axes. The two
    differ on an oblique map, and on an isometric one, where both axes count `tile_height` pixels to a cell."""

    tile_width: float
    tile_height: float
    isometric: bool
    # How many pixels each row of an oblique map lies further right, and each column further down.
    skew_x: float = 0
    skew_y: float = 0

    @property
    def cell_area(self) -> float:
        return self.tile_width * self.tile_height - self.skew_x * self.skew_y

    def from_map(self, x: float, y: float) -> Point:
        return x / (self.tile_height if self.isometric else self.tile_width), y / self.tile_height

    def from_screen(self, x: float, y: float) -> Point:
        if self.skew_x or self.skew_y:
            area = self.cell_area
            return (x * self.tile_height - y * self.skew_x) / area, (y * self.tile_width - x * self.skew_y) / area
        across, down = x / self.tile_width, y / self.tile_height
        return (down + across, down - across) if self.isometric else (across, down)

    def to_screen(self, x: float, y: float) -> Point:
        across, down = ((x - y) / 2, (x + y) / 2) if self.isometric else (x, y)
        return across * self.tile_width + y * self.skew_x, down * self.tile_height + x * self.skew_y

    def turned(self, point: Point, degrees: float) -> Point:
        """Turn a point, given in cells, clockwise on the screen."""
        if not degrees:
            return point
        x, y = self.to_screen(*point)
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        return self.from_screen(x * cos - y * sin, x * sin + y * cos)


def projection_of(document: Record) -> Projection:
    orientation = document.text("orientation", "orthogonal")
    if orientation not in ("orthogonal", "isometric", "oblique"):
        raise document.error(
            f"the map's orientation is {excerpt(orientation)}, and only square grids can be read; "
            "use an orthogonal, isometric or oblique map",
            "orientation",
        )
    width, height = document.integer("tilewidth", least=1), document.integer("tileheight", least=1)
    skew = [document.number(key, 0) if orientation == "oblique" else 0 for key in ("skewx", "skewy")]
    projection = Projection(width, height, orientation == "isometric", *skew)
    if abs(projection.cell_area) < 1:
        raise document.error(f"this skew flattens the map into a line; {SAVE_AGAIN}", "skewx")
    return projection
