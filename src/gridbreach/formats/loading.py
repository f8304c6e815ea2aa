"""The front door for level files. Each reader is imported on first use, since most need NumPy."""

import os
import warnings
from io import BufferedReader

from gridbreach.model.grid import MAX_CELLS, Grid

from .detect import HEAD_BYTES, format_of, is_level_file
from .errors import OUT_OF_MEMORY, SourceLocation, check_no_level
from .files import blocks_of, decoded, encoding_of, opened, rest_of
from .legend import Legend, LegendLike, as_legend
from .text import read_text

__all__ = ["is_level_file", "load", "load_text"]

# Separators, quotes, and the bytes that continue a UTF-8 character.
_NOT_CELLS = b' \t\r\n,;"' + bytes(range(0x80, 0xC0))
_LONGEST_HEADER = 100


def load(path: str | os.PathLike[str], legend: LegendLike = None, level: str | None = None) -> Grid:
    """Return the grid in a file: text, Tiled, LDtk, Moving AI or an image.

    `legend` is `{glyph: tile}` or a legend file's path. A Tiled or LDtk map needs a legend file; without one,
    the error holds a starter legend to fill in. `level` names one level of an LDtk project, whose levels are
    otherwise joined.

        grid = load("crypt.tmx", "crypt.toml")

    A file that is missing or cannot be understood is a LevelError. Takes O(cells * layers) time.
    """
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"load() takes a file's path, not {type(path).__name__}; for text, use parse()")
    if level is not None and not isinstance(level, str):
        raise TypeError(f"level must be the name of a level, not {level!r}")
    name, meanings = os.fsdecode(path), as_legend(legend)
    with opened(name) as file:
        _refuse_huge_text(file, name, meanings)
        data = rest_of(file, name)
    return _read(data, name, meanings, level)


def load_text(data: bytes, name: str, legend: LegendLike = None, level: str | None = None) -> Grid:
    """Return the grid in bytes that are already read, such as standard input. Errors call them `name`."""
    return _read(data, name, as_legend(legend), level)


def _read(data: bytes, name: str, legend: Legend, level: str | None) -> Grid:
    notes: list[str] = []
    try:
        grid = _read_format(data, name, legend, level, notes)
    except MemoryError:
        raise SourceLocation(name).error(OUT_OF_MEMORY) from None
    for note in notes:
        warnings.warn(note, stacklevel=3)
    return grid


def _read_format(data: bytes, name: str, legend: Legend, level: str | None, notes: list[str]) -> Grid:
    kind = format_of(data, name)
    if kind == "editor":
        from .editors.reading import read_editor_map

        return read_editor_map(data, name, legend, level, notes)
    check_no_level(level, name)
    if kind == "image":
        from .image import read_image

        return read_image(data, name, legend, notes)
    if kind == "movingai":
        from .movingai import read_map

        return read_map(decoded(data, name), name, legend)
    return read_text(decoded(data, name), name, legend)


def _refuse_huge_text(file: BufferedReader, name: str, legend: Legend) -> None:
    """Text need not declare its size, so the cells of a long file are counted before any of it is kept."""
    if os.fstat(file.fileno()).st_size <= MAX_CELLS:
        return
    head = file.peek(HEAD_BYTES)
    if format_of(head, name) not in ("text", "movingai") or encoding_of(head) != "utf-8":
        return
    allowance = MAX_CELLS * max([1, *map(len, legend.tiles)]) + _LONGEST_HEADER
    for block in blocks_of(file):
        allowance -= len(block.translate(None, _NOT_CELLS))
        if allowance < 0:
            raise SourceLocation(name).error(f"the map is over the limit of {MAX_CELLS:,} cells; split it up")
    file.seek(0)
