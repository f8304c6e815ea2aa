"""The front door for level files. Each reader is imported on first use, since most need NumPy."""

import os
import warnings
from collections.abc import Callable
from functools import partial
from io import BufferedReader

from gridbreach.model.errors import LevelError
from gridbreach.model.grid import MAX_CELLS, Grid

from .detect import HEAD_BYTES, check_known_format, format_of
from .errors import OUT_OF_MEMORY, SourceLocation, check_no_level
from .files import blocks_of, decoded, encoding_of, opened, read_file, rest_of
from .folders import is_level_file, levels_among
from .legend import Legend, LegendLike, as_legend
from .request import Request
from .sources import Sources
from .text import read_text

__all__ = ["Sources", "is_level_file", "levels_among", "load", "load_file", "load_text", "separate_levels"]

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
    return _warning_of_doubts(_read_file, _request(os.fsdecode(path), legend, level))


def load_file(
    path: str,
    legend: LegendLike = None,
    level: str | None = None,
    *,
    start_given: bool = False,
    sources: Sources | None = None,
) -> Grid:
    """Return the grid in a file, as `load` does.

    `start_given` says that the caller has a start of its own: several starts then become floor, and are no error.
    `sources` is told of every file that the level is read from.
    """
    return _warning_of_doubts(_read_file, _request(path, legend, level, start_given, sources))


def load_text(
    data: bytes,
    name: str,
    legend: LegendLike = None,
    level: str | None = None,
    *,
    start_given: bool = False,
    sources: Sources | None = None,
) -> Grid:
    """Return the grid in bytes that are already read, such as standard input. Errors call them `name`."""
    return _warning_of_doubts(partial(_read_format, data), _request(name, legend, level, start_given, sources))


def separate_levels(path: str, level: str | None = None, data: bytes | None = None) -> list[str]:
    """Return the names to load one by one, if a file is an LDtk project whose levels do not join.

    For any other file there are none, also for a broken one: loading it will say what is wrong. `level` is what the
    user asked for, and `data` is the file if it is already read.
    """
    # A pipe can be read only once.
    if data is None and not (path.lower().endswith((".ldtk", ".json")) and os.path.isfile(path)):  # noqa: PTH113
        return []
    try:
        data = read_file(path) if data is None else data
        if format_of(data, path) != "editor":
            return []
        from .editors.reading import unjoined_levels

        return unjoined_levels(data, path, level)
    except (LevelError, MemoryError):
        return []


def _request(
    name: str, legend: LegendLike, level: str | None, start_given: bool = False, sources: Sources | None = None
) -> Request:
    sources = sources or Sources()
    if isinstance(legend, str | os.PathLike):
        sources.files.add(os.fspath(legend))
    return Request(name, as_legend(legend), level, start_given, sources, [])


def _warning_of_doubts(read: Callable[[Request], Grid], request: Request) -> Grid:
    try:
        grid = read(request)
    except MemoryError:
        raise SourceLocation(request.name).error(OUT_OF_MEMORY) from None
    for note in request.notes:
        warnings.warn(note, stacklevel=3)
    return grid


def _read_file(request: Request) -> Grid:
    request.sources.files.add(request.name)
    with opened(request.name) as file:
        _refuse_huge_text(file, request.name, request.legend)
        data = rest_of(file, request.name)
    return _read_format(data, request)


def _read_format(data: bytes, request: Request) -> Grid:
    name, legend = request.name, request.legend
    kind = format_of(data, name)
    if kind == "editor":
        from .editors.reading import read_editor_map

        return read_editor_map(data, request).grid
    check_no_level(request.level, name)
    if kind == "image":
        from .image import read_image

        return read_image(data, request)
    if kind == "movingai":
        from .movingai import read_map

        return read_map(decoded(data, name), name, legend, request.start_given)
    try:
        return read_text(decoded(data, name), name, legend, request.start_given)
    except LevelError:
        # Text is what is left over, so a file of some other kind fails here, for a reason that would mislead.
        check_known_format(data, name)
        raise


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
