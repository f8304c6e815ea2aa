"""The strips above and below a map: sentences, the key to its symbols, the scale of heat and the events."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image

from gridbreach.model.wording import number
from gridbreach.pictures import palette
from gridbreach.pictures.panel import Heat

from .lettering import width_of, wrapped, write
from .scale import Scale
from .sprites import stamp

_MOST_LINES = 12


class Label(NamedTuple):
    """A symbol, a few words and a fainter remark, any of which may be missing."""

    symbol: Image.Image | None = None
    text: str = ""
    remark: str = ""


def gap(scale: Scale, ems: float) -> Image.Image:
    return Image.new("RGB", (scale.sheet_width, round(ems * scale.em)), palette.PAPER)


def stacked(strips: Sequence[Image.Image]) -> Image.Image:
    sheet = Image.new(
        "RGB", (max(strip.width for strip in strips), sum(strip.height for strip in strips)), palette.PAPER
    )
    top = 0
    for strip in strips:
        sheet.paste(strip, (0, top))
        top += strip.height
    return sheet


def paragraph(scale: Scale, text: str, ems: float = 1, colour: palette.Colour = palette.TEXT) -> Image.Image:
    size = ems * scale.em
    lines = list(wrapped(text, size, scale.sheet_width - 2 * scale.margin)) if text else []
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES - 1 :] = ["..."]
    strip = gap(scale, 1.45 * ems * len(lines))
    for row, line in enumerate(lines):
        write(strip, scale.margin, (row + 0.5) * 1.45 * size, line, size, colour)
    return strip


def table(scale: Scale, labels: Sequence[Label]) -> Image.Image:
    """Lay labels out down as many columns as fit."""
    room = scale.sheet_width - 2 * scale.margin
    columns = max(1, int((room + scale.em) // max((_width(scale, label) for label in labels), default=room)))
    rows = math.ceil(len(labels) / columns)
    return _laid_out(scale, labels, [(index // rows * room / columns, index % rows) for index in range(len(labels))])


def flow(scale: Scale, labels: Sequence[Label]) -> Image.Image:
    """Lay labels out like words in a paragraph."""
    places, x, row = [], 0.0, 0
    for label in labels:
        if x and x + _width(scale, label) > scale.sheet_width - 2 * scale.margin + scale.em:
            x, row = 0, row + 1
        places.append((x, row))
        x += _width(scale, label)
    return _laid_out(scale, labels, places)


def _width(scale: Scale, label: Label) -> float:
    return width_of(f"{label.text}  {label.remark}".strip(), 0.9 * scale.em) + scale.em * (3.1 if label.symbol else 1.4)


def _laid_out(scale: Scale, labels: Sequence[Label], places: Sequence[tuple[float, int]]) -> Image.Image:
    em = scale.em
    strip = gap(scale, 1.6 * max((row + 1 for _, row in places), default=0))
    for label, (left, row) in zip(labels, places, strict=True):
        x, y = scale.margin + left, (row + 0.5) * 1.6 * em
        if label.symbol:
            stamp(strip, label.symbol, x + 0.6 * em, y)
            x += 1.7 * em
        write(strip, x, y, label.text, 0.9 * em, palette.TEXT)
        write(strip, x + width_of(f"{label.text}  ".lstrip(), 0.9 * em), y, label.remark, 0.9 * em, palette.FAINT)
    return strip


def heat_scale(scale: Scale, heat: Heat) -> Image.Image:
    em, strip = scale.em, gap(scale, 2.8)
    write(strip, scale.margin, 0.7 * em, heat.caption, 0.9 * em, palette.TEXT)
    left, length = scale.margin + 3 * em, 24 * em
    ramp = palette.ramp(*palette.HEAT)[None, : 256 if heat.high > heat.low else 1]
    strip.paste(Image.fromarray(ramp).resize((length, em), Image.Resampling.BILINEAR), (left, round(0.2 * em)))
    ticks = [heat.low + (heat.high - heat.low) * quarter / 4 for quarter in range(5)]
    if heat.high - heat.low >= 8 or heat.low % 1 == heat.high % 1 == 0:
        ticks[1:-1] = map(round, ticks[1:-1])
    for tick in set(ticks):
        x = left + length * (tick - heat.low) / (heat.high - heat.low or 1)
        write(strip, x, 1.9 * em, number(tick), 0.75 * em, palette.FAINT, "m")
    return strip
