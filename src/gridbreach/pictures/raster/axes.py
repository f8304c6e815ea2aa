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
            _draw_ticks(image, scale, area, 0.7 * scale.em)
            continue
        # One cell lies between two maps, or none where the levels of a world touch.
        left, top = scale.pixel(area.left, area.top)
        outline = left - 1, top - 1, left + area.width * scale.zoom, top + area.height * scale.zoom
        ImageDraw.Draw(image).rectangle(outline, outline=palette.PAPER)
        size = min(0.8 * scale.em, max(0.75 * scale.zoom, 11))
        name = shortened(printable(area.name), size, (area.width + 1) * scale.zoom - size / 2)
        _write_on_paper(image, left + size / 4, top - 0.7 * size, name, size, palette.TEXT)
        if scale.cell >= 1.2 * size:
            _draw_ticks(image, scale, area, 0.85 * size, left + width_of(name, size) + 1.5 * size)


def _draw_ticks(image: Image.Image, scale: Scale, area: MapArea, size: float, name_end: float = 0) -> None:
    gaps = (factor * 10**power for power in count() for factor in (1, 5))
    gap = next(gap for gap in gaps if gap * scale.zoom >= 3 * scale.em)
    (left, top), (first_x, first_y) = scale.pixel(area.left, area.top), area.origin
    away = (0.8 if name_end else 1) * size
    for x in _ticks(first_x, area.width, gap):
        if (middle := left + (x - first_x + 0.5) * scale.zoom) >= name_end:
            _write_on_paper(image, middle - width_of(str(x), size) / 2, top - away, str(x), size, palette.FAINT)
    for y in _ticks(first_y, area.height, gap):
        start, middle = left - away + size / 2 - width_of(str(y), size), top + (y - first_y + 0.5) * scale.zoom
        _write_on_paper(image, start, middle, str(y), size, palette.FAINT)


def _write_on_paper(image: Image.Image, x: float, y: float, text: str, size: float, colour: palette.Colour) -> None:
    """The text may lie over a neighbouring map."""
    if text:
        box = x - size / 4, y - 0.6 * size, x + width_of(text, size) + size / 5, y + 0.6 * size
        ImageDraw.Draw(image).rectangle(box, palette.PAPER)
        write(image, x, y, text, size, colour)


def _ticks(first: int, length: int, gap: int) -> Sequence[int]:
    """Return the multiples of `gap` along an axis or, if there is none, its first coordinate."""
    return range(first + -first % gap, first + length, gap) or [first]
