"""Drawing tiles onto the picture of a map, within limits that no file can raise."""

import math
import re
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageChops

from gridbreach.model.errors import LevelError
from gridbreach.model.maps import MapArea

from ..editors.records import Record
from ..errors import SourceLocation
from ..files import read_file
from ..image import _decoding, _eight_bit, _opened
from ..sources import Trail

_BLANK = "#14171f"
# For a whole level: the pixels of its sheets and scaled tiles, which are kept; and the tiles and pixels that it draws.
_MOST_KEPT_PIXELS = 150_000_000
_MOST_TILES = 3_000_000
_MOST_DRAWN_PIXELS = 2_000_000_000

Tint = tuple[float, float, float, float]
NO_TINT: Tint = (1, 1, 1, 1)


class Cutout(NamedTuple):
    """A part of a sheet, or all of it, as it is drawn. A diagonal flip comes before the others."""

    sheet: Trail
    box: tuple[int, int, int, int] | None = None
    # A colour that stands for no colour, as six digits.
    clear: str = ""
    tint: Tint = NO_TINT
    across: bool = False
    down: bool = False
    diagonally: bool = False


def colour_in(record: Record, key: str) -> tuple[int, int, int, int] | None:
    """Return the red, green, blue and alpha of a field written as #rrggbb or #aarrggbb."""
    if not (found := re.fullmatch(r"#?([0-9a-fA-F]{2})?([0-9a-fA-F]{6})", record.text(key, ""))):
        return None
    red, green, blue, alpha = bytes.fromhex(found[2] + (found[1] or "ff"))
    return red, green, blue, alpha


class Renderer:
    """Holds one map at a time, and the sheets of all. Its callers measure in the editor's pixels."""

    def __init__(self, largest_cell: int) -> None:
        self._largest_cell = largest_cell
        self._sheets: dict[tuple[str, str], Image.Image] = {}
        self._tiles: dict[tuple[Cutout, int, int], Image.Image] = {}
        self._kept = self._tiles_drawn = self._pixels_drawn = 0

    def begin(self, area: MapArea, cell: tuple[float, float], background: tuple[int, ...] | None) -> None:
        side = min(round(max(cell)), self._largest_cell)
        self._image = Image.new(
            "RGB", (area.width * side, area.height * side), background[:3] if background else _BLANK
        )
        self._scale = side / cell[0], side / cell[1]
        self._corner = area.origin[0] * cell[0], area.origin[1] * cell[1]
        self._is_blank = True

    def finished(self) -> Image.Image:
        if self._is_blank:
            raise LevelError("it shows no tiles")
        return self._image

    def size_of(self, cutout: Cutout) -> tuple[int, int]:
        return self._sheet(cutout).size

    def draw(self, cutout: Cutout, left: float, top: float, width: float, height: float, degrees: float = 0) -> None:
        """Stretch a cutout over a box, and turn it clockwise about its centre."""
        (scale_x, scale_y), (first_x, first_y) = self._scale, self._corner
        x, y = math.floor((left - first_x) * scale_x + 0.5), math.floor((top - first_y) * scale_y + 0.5)
        size = max(round(width * scale_x), 1), max(round(height * scale_y), 1)
        self._tiles_drawn += 1
        self._pixels_drawn += max(size) ** 2 * 2 if degrees else size[0] * size[1]
        if self._tiles_drawn > _MOST_TILES or self._pixels_drawn > _MOST_DRAWN_PIXELS:
            raise LevelError(f"the level draws over {_MOST_TILES:,} tiles or {_MOST_DRAWN_PIXELS:,} pixels")
        if (key := (cutout, *size)) not in self._tiles:
            self._keep(size)
            self._tiles[key] = self._cut(cutout, size)
        tile = self._tiles[key]
        if degrees:
            self._keep((max(size), 2 * max(size)), for_good=False)
            tile = tile.rotate(-degrees, expand=True)
            x, y = x + (size[0] - tile.width) // 2, y + (size[1] - tile.height) // 2
        if -tile.width < x < self._image.width and -tile.height < y < self._image.height:
            self._image.paste(tile, (x, y), tile)
            self._is_blank = False

    def _keep(self, size: tuple[int, int], *, for_good: bool = True) -> None:
        if self._kept + size[0] * size[1] > _MOST_KEPT_PIXELS:
            raise LevelError(f"the level's images and tiles are over the limit of {_MOST_KEPT_PIXELS:,} pixels")
        self._kept += for_good * size[0] * size[1]

    def _sheet(self, cutout: Cutout) -> Image.Image:
        file = cutout.sheet.file
        if (file, cutout.clear) not in self._sheets:
            place = SourceLocation(file)
            with _decoding(place):
                image = _opened(read_file(file), place)
                self._keep(image.size)
                image = _eight_bit(image).convert("RGBA")
            if cutout.clear:
                pixels = np.array(image)
                pixels[(pixels[..., :3] == tuple(bytes.fromhex(cutout.clear))).all(axis=2)] = 0
                image = Image.fromarray(pixels)
            self._sheets[file, cutout.clear] = image
        return self._sheets[file, cutout.clear]

    def _cut(self, cutout: Cutout, size: tuple[int, int]) -> Image.Image:
        tile = self._sheet(cutout)
        if cutout.box:
            left, top, right, bottom = cutout.box
            if not (0 <= left < right <= tile.width and 0 <= top < bottom <= tile.height):
                raise SourceLocation(cutout.sheet.file).error(
                    f"a tile lies outside this {tile.width} × {tile.height} image"
                )
            tile = tile.crop(cutout.box)
        flips = Image.Transpose.TRANSPOSE, Image.Transpose.FLIP_LEFT_RIGHT, Image.Transpose.FLIP_TOP_BOTTOM
        for flip, is_wanted in zip(flips, (cutout.diagonally, cutout.across, cutout.down), strict=True):
            tile = tile.transpose(flip) if is_wanted else tile
        tile = resized(tile, size)
        if cutout.tint != NO_TINT:
            shares = tuple(round(255 * min(max(share, 0), 1)) for share in cutout.tint)
            tile = ImageChops.multiply(tile, Image.new("RGBA", size, shares))
        return tile


def resized(image: Image.Image, size: tuple[int, int]) -> Image.Image:
    """Pixel art stays sharp as it grows, and is averaged as it shrinks."""
    return image.resize(size, Image.Resampling.NEAREST if size[0] >= image.width else Image.Resampling.BOX)
