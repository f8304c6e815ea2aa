"""Telling which format a file is in, and which files in a folder are levels."""

import os
import re
from functools import lru_cache
from pathlib import Path
from typing import Literal, TypeAlias

from gridbreach.model.errors import LevelError

from .errors import SourceLocation
from .files import encoding_of, read_file

Format: TypeAlias = Literal["text", "movingai", "image", "editor"]

HEAD_BYTES = 1024

_TEXTS = {".txt", ".csv", ".tsv", ".map", ".lvl", ".level"}
_IMAGES = {".png", ".gif", ".bmp", ".jpg", ".jpeg", ".tif", ".tiff", ".webp", ".pbm", ".pgm", ".ppm", ".tga"}
_MAPS = {".tmx", ".tmj", ".ldtk"}
_EDITOR_FILES = {*_MAPS, ".json", ".tsx", ".tsj", ".tx", ".tj", ".ldtkl"}
_NOT_LEVELS = {
    ".toml": "this is a legend, not a level; pass it as the legend",
    ".scen": "this is a list of Moving AI scenarios, not a level; open the .map file beside it",
    **dict.fromkeys((".xlsx", ".xls", ".ods"), "a workbook cannot be read; export the sheet as CSV"),
}
_PAPERWORK = r"(readme|licen[cs]e|copying|changelog|credits|authors|notes|todo|requirements|cmakelists)\b"
_IMAGE_MARKS = (b"\x89PNG", b"GIF87a", b"GIF89a", b"\xff\xd8\xff", b"II*\0", b"MM\0*")


def format_of(head: bytes, name: str) -> Format:
    """Return the format of a file, by its suffix or else by its first bytes."""
    suffix = Path(name).suffix.lower()
    if suffix in _NOT_LEVELS:
        raise SourceLocation(name).error(_NOT_LEVELS[suffix])
    if suffix in _IMAGES or head.startswith(_IMAGE_MARKS):
        return "image"
    text = head[:HEAD_BYTES].decode(encoding_of(head), "ignore").lstrip("\ufeff \t\r\n")
    if suffix in _EDITOR_FILES or re.match(r'<\?xml\s|<map\s+\w+=|\{\s*"\w+"\s*:', text):
        return "editor"
    return "movingai" if re.match(r"(?i)type[ \t]+(octile|\w+\s+(height|width)\s)", text) else "text"


def is_level_file(path: str | os.PathLike[str]) -> bool:
    """Tell whether a file that was found in a folder is meant as a level, even if it is a broken one."""
    file = Path(path)
    suffix = file.suffix.lower()
    try:
        if file.name.startswith(".") or not file.is_file():
            return False
    except OSError:
        pass  # Loading it will say what is wrong.
    if suffix in _TEXTS:
        return not re.match(_PAPERWORK, file.name.lower())
    if suffix in _IMAGES:
        folders = file.absolute().parents[:2]
        return not any(file.name in _artwork(folder, folder.stat().st_mtime_ns) for folder in folders)
    return suffix in _MAPS or (suffix == ".json" and _is_json_map(str(file)))


def _is_json_map(name: str) -> bool:
    from .editors.json_files import read_json
    from .editors.reading import kind_of

    try:
        data = read_file(name)
    except LevelError:
        return True
    try:
        return kind_of(read_json(data, name)) in ("map", "ldtk")
    except LevelError:
        return b'"layers"' in data


@lru_cache(maxsize=64)
def _artwork(folder: Path, _modified: int) -> frozenset[str]:
    """Return the names of the images that the editors' files in a folder draw with."""
    names: set[str] = set()
    try:
        for file in folder.iterdir():
            if file.suffix.lower() in _EDITOR_FILES and file.is_file():
                text = read_file(str(file)).decode(errors="ignore")
                paths = re.findall(r'(?:source=|"(?:image|relPath|bgRelPath)"\s*:\s*)"([^"]*)"', text)
                names.update(re.split(r"[\\/]", path)[-1] for path in paths)
    except (OSError, LevelError):
        pass  # An image is a level unless it is known to be artwork.
    return frozenset(names)
