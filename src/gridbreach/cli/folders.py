"""Finding the levels in folders."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from gridbreach.formats.loading import is_level_file

from .reading import STANDARD_INPUT


def level_paths(arguments: Iterable[str]) -> list[str]:
    """Replace each folder by the level files in and below it, by name, leaving out hidden ones.

    A folder that has none, or cannot be listed, stays in the list, to be reported in its turn.
    """
    paths: list[str] = []
    for argument in arguments:
        is_folder = argument != STANDARD_INPUT and Path(argument).is_dir()
        paths += (sorted(_levels_under(argument), key=Path) if is_folder else None) or [argument]
    return paths


def _levels_under(folder: str) -> Iterator[str]:
    closed: list[OSError] = []
    for parent, folders, files in os.walk(folder, onerror=closed.append):
        folders[:] = [name for name in folders if not name.startswith(".")]
        visible = (Path(parent, name) for name in files if not name.startswith("."))
        yield from map(str, filter(is_level_file, visible))
    yield from (error.filename for error in closed)
