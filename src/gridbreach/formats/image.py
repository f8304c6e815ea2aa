"""Images as maps: one pixel per cell."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from gridbreach.model.errors import LevelError
from gridbreach.model.grid import MAX_CELLS, Grid, grid_from_palette
from gridbreach.model.tiles import Floor, Solid, Start, Tile

from .errors import SourceLocation, check_size, excerpt
from .legend import Legend

# Pillow knows more formats, but reads some of them by running other programs.
_FORMATS = ("PNG", "GIF", "BMP", "JPEG", "TIFF", "WEBP", "PPM", "TGA")
_BAND_CELLS = 1 << 20


def read_image(data: bytes, name: str, legend: Legend, notes: list[str]) -> Grid:
    """Return the grid of an image, and add any warnings to `notes`."""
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
    notes.extend(f"{name}: no pixel has the legend's colour #{colour:06x}" for colour in sorted(unseen))
    _check_starts(indices, palette, place)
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
    ImageOps.exif_transpose(image, in_place=True)
    return image


def _eight_bit(image: Image.Image) -> Image.Image:
    """Scale wide greys, which Pillow would clip. They declare no range, so white is the least that fits."""
    if image.mode[0] not in "IF":
        return image
    values = np.nan_to_num(np.array(image, np.float32), copy=False)
    brightest = float(values.max())
    values *= 255 / next((white for white in (1, 255, 65535) if brightest <= white), brightest)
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


def _check_starts(indices: NDArray[np.integer], palette: list[Tile], place: SourceLocation) -> None:
    starts = [
        divmod(int(cell), indices.shape[1])[::-1]
        for index, tile in enumerate(palette)
        if tile == Start()
        for cell in np.flatnonzero(indices == index)[:2]
    ]
    if len(starts) > 1:
        raise place.error(f"a second start at pixel {starts[1]}, after the one at {starts[0]}; keep one pixel")
