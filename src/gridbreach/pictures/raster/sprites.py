"""Icons and badges as small images. Pillow does not smooth edges, so they are drawn large and reduced."""

from functools import lru_cache

from PIL import Image, ImageDraw

from gridbreach.pictures import palette
from gridbreach.pictures.icons import ICONS, KEY_COLOUR, OVERHANG, Symbol

from .lettering import stamp_label

_OVERSAMPLING = 4


@lru_cache(maxsize=256)
def sprite(name: str, side: int, colour: palette.Colour = palette.WHITE, label: str = "") -> Image.Image:
    """Return an icon for a cell of `side` pixels, with an equal margin all round."""
    scale, margin = side * _OVERSAMPLING, round(side * OVERHANG + 1) * _OVERSAMPLING
    image = Image.new("RGBA", (scale + 2 * margin,) * 2)
    pen, icon = ImageDraw.Draw(image), ICONS[name]
    for shape in icon.shapes:
        points = [(margin + x * scale, margin + y * scale) for x, y in shape.points]
        if shape.edge:
            pen.line(
                points + points[:2],
                colour if shape.edge == KEY_COLOUR else shape.edge,
                round(shape.width * scale),
                joint="curve",
            )
        if shape.fill:
            pen.polygon(points, colour if shape.fill == KEY_COLOUR else shape.fill)
    if icon.label and label:
        x, y, size = (value * scale for value in icon.label)
        stamp_label(image, margin + x, margin + y, label, size, palette.ink_on(colour))
    return image.reduce(_OVERSAMPLING)


def sprite_of(symbol: Symbol, side: int) -> Image.Image:
    return sprite(symbol.icon, side, symbol.colour, symbol.label)


@lru_cache(maxsize=256)
def badge(count: int, side: int, colour: palette.Colour) -> Image.Image:
    size = side * _OVERSAMPLING
    image = Image.new("RGBA", (size, size))
    ImageDraw.Draw(image).ellipse((0, 0, size - 1, size - 1), colour, palette.WHITE, max(1, size // 16))
    stamp_label(image, size / 2, size / 2, str(count), size * (0.68 if count < 10 else 0.8), palette.WHITE)
    return image.reduce(_OVERSAMPLING)


def stamp(image: Image.Image, small: Image.Image, x: float, y: float) -> None:
    """Paste a sprite with its centre on a point."""
    image.paste(small, (round(x - small.width / 2), round(y - small.height / 2)), small)
