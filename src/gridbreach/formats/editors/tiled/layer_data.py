"""The cells of a tile layer or a chunk, in each of Tiled's encodings."""

import base64
import re
import sys
import zlib

import numpy as np
from numpy.typing import NDArray

from ...errors import excerpt
from ..editor_map import listed_numbers, shaped
from ..records import SAVE_AGAIN, Record

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

# The top bits of a gid flip the tile's picture, diagonally first. The fourth serves only hexagonal maps.
FLIPPED_ACROSS, FLIPPED_DOWN, FLIPPED_DIAGONALLY = 1 << 31, 1 << 30, 1 << 29
GID_MASK = 0x0FFFFFFF

_CSV_NUMBERS = re.compile(r"(?:\s*+[0-9]{1,10}+\s*+(?:,|\Z))*+\s*+", re.ASCII)


def gids_of(block: Record, layer: Record) -> NDArray[np.uint32]:
    """Return the gids of a chunk of a layer, or of the layer itself, with their flips."""
    width, height = block.size("width", "height", "this layer")
    encoding = layer.text("encoding", "csv")
    if not isinstance(block.get("data"), str):
        gids = listed_numbers(block, "data", width, height)
    elif encoding == "csv":
        gids = shaped(_from_csv(block), block, "data", width, height)
    elif encoding == "base64":
        data = _from_base64(block, layer.text("compression", ""), 4 * width * height)
        gids = shaped(np.frombuffer(data, "<u4", len(data) // 4), block, "data", width, height)
    else:
        raise layer.error(f"unknown encoding {excerpt(encoding)}; save the layers as CSV or Base64", "encoding")
    # Flipping a selection also sets the bits of its empty cells.
    return gids if gids.max() <= GID_MASK else np.where(gids & np.uint32(GID_MASK), gids, np.uint32(0))


def _from_csv(block: Record) -> NDArray[np.uint32]:
    text = block.text("data")
    valid = _CSV_NUMBERS.match(text)
    if valid and valid.end() < len(text):
        entry = text[valid.end() : valid.end() + 40].split(",")[0].strip()
        raise block.error(f"{excerpt(entry)} in this layer is not a tile's number; {SAVE_AGAIN}", "data")
    text = text.strip().removesuffix(",")
    numbers = np.fromstring(text, np.int64, sep=",") if text else np.zeros(0, np.int64)
    if numbers.max(initial=0) >> 32:
        raise block.error(f"{numbers.max()} in this layer is not a tile's number; {SAVE_AGAIN}", "data")
    return numbers.astype(np.uint32)


def _from_base64(block: Record, compression: str, size: int) -> bytes:
    if compression not in ("", "zlib", "gzip", "zstd"):
        raise block.error(f"unknown compression {excerpt(compression)}; save with zlib, gzip, zstd or none")
    try:
        data = base64.b64decode("".join(block.text("data").split()), validate=True)
        complete = True
        if compression:
            # With 32 added to its window bits, zlib reads either header.
            stream = zstd.ZstdDecompressor() if compression == "zstd" else zlib.decompressobj(zlib.MAX_WBITS + 32)
            data, complete = stream.decompress(data, size + 1), stream.eof
    except (ValueError, zlib.error, zstd.ZstdError) as error:
        raise block.error(f"this layer's data is damaged ({error}); {SAVE_AGAIN}", "data") from None
    if compression and len(data) > size:
        raise block.error(
            f"this layer's data inflates past the {size // 4:,} cells that it declares; {SAVE_AGAIN}", "data"
        )
    if not complete or len(data) % 4:
        raise block.error(f"this layer's data is cut short; {SAVE_AGAIN}", "data")
    return data
