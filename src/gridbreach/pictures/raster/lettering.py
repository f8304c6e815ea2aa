"""Text in Pillow's own font, so that a picture looks the same on every machine."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import cast

from PIL import Image, ImageDraw, ImageFont
from PIL.ImageFont import FreeTypeFont

from gridbreach.model.wording import escaped
from gridbreach.pictures.palette import Colour

# Pillow's font has little more than ASCII. Other text is set in the first of these that is installed.
_WIDER_FONTS = ("Arial Unicode.ttf", "DejaVuSans.ttf", "segoeui.ttf", "NotoSans-Regular.ttf", "arial.ttf")
_FEWEST_LETTERS = 8
_NO_SUCH_CHARACTER = "\uffff"


@lru_cache(maxsize=64)
def _font(size: int, *, wide: bool) -> FreeTypeFont:
    for name in _WIDER_FONTS if wide else ():
        with suppress(OSError):
            return ImageFont.truetype(name, size)
    return cast(FreeTypeFont, ImageFont.load_default(size))


@lru_cache(maxsize=4096)
def _settable(char: str) -> str:
    """Return the character, or its escape if it would come out as an empty box."""
    font = _font(16, wide=True)
    return escaped(char) if bytes(font.getmask(char)) == bytes(font.getmask(_NO_SUCH_CHARACTER)) else char


def _set(text: str, size: float) -> tuple[str, FreeTypeFont]:
    text = text.replace("×", "x")
    if not text.isascii():
        text = "".join(char if char.isascii() else _settable(char) for char in text)
    return text, _font(max(1, round(size)), wide=not text.isascii())


def width_of(text: str, size: float) -> float:
    text, font = _set(text, size)
    return font.getlength(text)


def write(image: Image.Image, x: float, y: float, text: str, size: float, colour: Colour, align: str = "l") -> None:
    """Write one line whose capitals are centred on `y`. `align` is "l", "m" or "r"."""
    text, font = _set(text, size)
    ImageDraw.Draw(image).text((x, y + 0.35 * size), text, colour, font, anchor=f"{align}s")


def stamp_label(image: Image.Image, x: float, y: float, text: str, size: float, colour: Colour) -> None:
    """Write a bold label with its ink centred on a point, smaller the longer it is."""
    text, font = _set(text, size / (0.62 + 0.38 * len(text)) if len(text) > 1 else size)
    left, top, right, bottom = font.getbbox(text)
    corner = (x - (left + right) / 2, y - (top + bottom) / 2)
    ImageDraw.Draw(image).text(corner, text, colour, font, stroke_width=round(font.size / 36))


def shortened(text: str, size: float, width: float) -> str:
    """Return the text or, if that is too wide, its ends: or nothing, if too few letters would fit to tell it by."""
    shown, kept = text, min(len(text), int(4 * width / size))
    while width_of(shown, size) > width:
        kept -= 1
        if kept < _FEWEST_LETTERS:
            return ""
        shown = f"{text[: kept // 2]}..{text[-(kept - kept // 2) :]}"
    return shown


def wrapped(text: str, size: float, width: float) -> Iterator[str]:
    """Break text between words, or inside a word that is longer than a line."""
    line = ""
    for word in text.split(" "):
        if line and width_of(f"{line} {word}", size) > width:
            yield line
            line = ""
        line = f"{line} {word}" if line else word
        while len(line) > 1 and (excess := width_of(line, size) / width) > 1:
            cut = max(1, int(len(line) / excess * 0.9))
            yield line[:cut]
            line = line[cut:]
    yield line
