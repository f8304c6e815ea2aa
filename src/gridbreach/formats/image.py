"""Images as maps: one pixel per cell."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from gridbreach.model.errors import LevelError
from gridbreach.model.grid import MAX_CELLS, Grid, grid_from_palette
from gridbreach.model.tiles import Floor, Solid, Start, Tile

from .errors import SourceLocation, check_size, excerpt
from .legend import Legend
from .request import Request, without_starts

# Pillow knows more formats, but reads some of them by running other programs.
_FORMATS = ("PNG", "GIF", "BMP", "JPEG", "TIFF", "WEBP", "PPM", "TGA")
_BAND_CELLS = 1 << 20
# Where a PNG says how many bits a sample has.
_PNG_DEPTH = 24


def read_image(data: bytes, request: Request) -> Grid:
    name, legend = request.name, request.legend
    place = SourceLocation(name)
    colours = _colours(legend, place)
    palette: list[Tile] = [Solid(), Floor(), *colours.values()]
    with _decoding(place):
        image = _eight_bit(_opened(data, place))
        indices = np.empty((image.height, image.width), np.uint8 if len(palette) <= 256 else np.uint32)
        # Converting a band at a time keeps the four-byte copies small.
        rows = max(_BAND_CELLS // image.width, 1)
        unseen = set(colours)
        for top in range(0, image.height, rows):
            band = _on_white(image.crop((0, top, image.width, min(top + rows, image.height))))
            indices[top : top + rows] = np.asarray(band.convert("L")) >= 128
            if colours:
                unseen -= _mark_colours(_packed(band), list(colours), indices[top : top + rows])
    request.notes.extend(f"{name}: no pixel has the legend's colour #{colour:06x}" for colour in sorted(unseen))
    if len(starts := _starts(indices, palette)) > 1:
        if not request.start_given:
            raise place.error(f"a second start at pixel {starts[1]}, after the one at {starts[0]}; keep one pixel")
        palette = without_starts(palette)
    return grid_from_palette(image.width, image.height, indices.ravel(), palette)


def _colours(legend: Legend, place: SourceLocation) -> dict[int, Tile]:
    colours = {}
    for key, tile in legend.tiles.items():
        if re.fullmatch(r"#[0-9a-fA-F]{6}", key):
            colours[int(key[1:], 16)] = tile
        elif key.startswith("#") and len(key) > 1:
            raise place.error(f'the legend\'s {excerpt(key)} is not a colour; write six digits, as in "#ff0000"')
    return colours


@contextmanager
def _decoding(place: SourceLocation) -> Iterator[None]:
    try:
        yield
    except (LevelError, MemoryError):
        raise
    except Image.DecompressionBombError:
        raise place.error(f"the image is over the limit of {MAX_CELLS:,} cells; scale it down") from None
    except UnidentifiedImageError:
        raise place.error("this is not an image that can be read; save it as PNG") from None
    except Exception as error:  # Pillow's decoders report damage with many types of error.
        raise place.error(f"the image is damaged ({error}); save it again") from None


def _opened(data: bytes, place: SourceLocation) -> Image.Image:
    with warnings.catch_warnings():
        # Pillow's own limit is a little lower than ours.
        warnings.simplefilter("ignore", Image.DecompressionBombWarning)
        image = Image.open(BytesIO(data), formats=_FORMATS)
        check_size(image.width, image.height, place, "the image")
        image.load()
        if image.format == "PNG" and "transparency" in image.info:
            _mend_transparency(image, data)
    ImageOps.exif_transpose(image, in_place=True)
    return image


def _mend_transparency(image: Image.Image, data: bytes) -> None:
    """Pillow brings a PNG's pixels to 8 bits, but leaves its one transparent colour as it was written."""
    depth, clear = data[_PNG_DEPTH], image.info["transparency"]
    if image.mode == "L" and depth < 8 and clear < 1 << depth:
        image.info["transparency"] = clear * 255 // ((1 << depth) - 1)
    elif image.mode == "RGB" and depth == 16:
        # Pillow keeps each sample's high byte. Told that the bytes lie the other way round, it keeps the low one.
        low = Image.open(BytesIO(data), formats=["PNG"])
        low.tile = [_with_raw_mode(tile, "RGB;16L") for tile in low.tile]
        shows = (np.asarray(image, np.uint16) << 8 | np.asarray(low)) != np.array(clear, np.uint16)
        del image.info["transparency"]
        image.putalpha(Image.fromarray(shows.any(axis=2)))


def _with_raw_mode(tile: Any, mode: str) -> Any:
    # Before Pillow 11, a tile was a plain tuple.
    return tile._replace(args=mode) if hasattr(tile, "_replace") else (*tile[:3], mode)


def _eight_bit(image: Image.Image) -> Image.Image:
    """Scale wide greys, which Pillow would clip. They declare no range, so white is the least that fits."""
    if image.mode[0] not in "IF":
        return image
    values = np.nan_to_num(np.array(image, np.float32), copy=False)
    brightest, clear = float(values.max()), values == image.info.get("transparency", -np.inf)
    values *= 255 / next((white for white in (1, 255, 65535) if brightest <= white), brightest)
    values[clear] = 255
    return Image.fromarray(values.clip(0, 255, out=values).round(out=values).astype(np.uint8))


def _on_white(image: Image.Image) -> Image.Image:
    if not image.has_transparency_data:
        return image.convert("RGB") if image.mode == "LAB" else image
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))


def _packed(image: Image.Image) -> NDArray[np.uint32]:
    """Return each pixel as 0xRRGGBB."""
    packed: NDArray[np.uint32] = np.asarray(image.convert("RGBA")).view(">u4")[:, :, 0] >> 8
    return packed


def _mark_colours(pixels: NDArray[np.uint32], colours: list[int], indices: NDArray[np.integer]) -> set[int]:
    """Give the pixels of each colour its index, after dark and light, and return the colours found."""
    found = set()
    for index, colour in enumerate(colours, start=2):
        if (mask := pixels == colour).any():
            indices[mask] = index
            found.add(colour)
    return found


def _starts(indices: NDArray[np.integer], palette: list[Tile]) -> list[tuple[int, int]]:
    return [
        divmod(int(cell), indices.shape[1])[::-1]
        for index, tile in enumerate(palette)
        if tile == Start()
        for cell in np.flatnonzero(indices == index)[:2]
    ]
