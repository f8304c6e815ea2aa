"""The coordinates along each map's top and left, as its editor shows them, and the names of joined maps."""

from collections.abc import Sequence
from itertools import count

from PIL import Image, ImageDraw

from gridbreach.model.maps import MapArea
from gridbreach.model.wording import printable
from gridbreach.pictures import palette

from .lettering import shortened, width_of, write
from .scale import Scale


def draw_axes(image: Image.Image, scale: Scale, areas: Sequence[MapArea]) -> None:
    for area in filter(None, map(scale.crop.part_of, areas)):
        if len(areas) == 1:
            _draw_ticks(image, scale, area, 0.7 * scale.em, 0)
            continue
        # Only one cell lies between two maps.
        size = min(0.8 * scale.em, max(0.75 * scale.zoom, 11))
        name_end = _draw_name(image, scale, area, size)
        if scale.cell >= 1.2 * size:
            _draw_ticks(image, scale, area, 0.85 * size, name_end + size)


def _draw_name(image: Image.Image, scale: Scale, area: MapArea, size: float) -> float:
    """Return where the name ends."""
    left, top = scale.pixel(area.left, area.top)
    name = shortened(printable(area.name), size, (area.width + 1) * scale.zoom - size / 2)
    right: float = left + width_of(name, size) + size / 2
    if name:
        ImageDraw.Draw(image).rectangle((left, top - 1.3 * size, right, top - 1), palette.PAPER)
        write(image, left + size / 4, top - 0.7 * size, name, size, palette.TEXT)
    return right


def _draw_ticks(image: Image.Image, scale: Scale, area: MapArea, size: float, least_x: float) -> None:
    gaps = (factor * 10**power for power in count() for factor in (1, 5))
    gap = next(gap for gap in gaps if gap * scale.zoom >= 3 * scale.em)
    (left, top), (first_x, first_y) = scale.pixel(area.left, area.top), area.origin
    near = 0.8 if least_x else 1
    for x in _ticks(first_x, area.width, gap):
        if (middle := left + (x - first_x + 0.5) * scale.zoom) >= least_x:
            write(image, middle, top - near * size, str(x), size, palette.FAINT, "m")
    for y in _ticks(first_y, area.height, gap):
        middle = top + (y - first_y + 0.5) * scale.zoom
        write(image, left - (near - 0.5) * size, middle, str(y), size, palette.FAINT, "r")


def _ticks(first: int, length: int, gap: int) -> Sequence[int]:
    """Return the multiples of `gap` along an axis or, if there is none, its first coordinate."""
    return range(first + -first % gap, first + length, gap) or [first]
