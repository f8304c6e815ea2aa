"""The levels that a command is given: finding them, reading them, and settling their start and goals."""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from gridbreach.formats.loading import is_level_file
from gridbreach.model.census import fitting_counts
from gridbreach.model.grid import Grid
from gridbreach.model.mover import WALKER, Mover
from gridbreach.model.position import Pos, cell_of
from gridbreach.model.tiles import Door, Key

if TYPE_CHECKING:
    from gridbreach.formats.legend import LegendLike


STANDARD_INPUT = "-"


def name_of(path: str) -> str:
    """Return what messages call a level."""
    return "<stdin>" if path == STANDARD_INPUT else path


def read_level(path: str, legend: LegendLike, level: str | None, mover: Mover = WALKER) -> Grid:
    """Load a file, or standard input for "-", and warn of keys and doors that look misread."""
    from gridbreach.formats.loading import load, load_text

    if path == STANDARD_INPUT:
        grid = load_text(sys.stdin.buffer.read(), name_of(path), legend, level)
    else:
        grid = load(path, legend, level)
    if legend is None and (doubt := unpaired_fittings(grid, mover)):
        warnings.warn(f"{name_of(path)}: {doubt}", stacklevel=1)
    return grid


def unpaired_fittings(grid: Grid, mover: Mover) -> str | None:
    """Name the doors with no key and the keys with no door: most often letters that meant something else."""
    fittings = fitting_counts(grid)
    keys = {tile.name for tile in fittings if isinstance(tile, Key)}
    locks = {tile.key for tile in fittings if isinstance(tile, Door)}
    doubts = [
        *(f"door {_glyph(name.upper(), '+')!r} has no key" for name in sorted(locks - keys - {*mover.keys})),
        *(f"key {_glyph(name, '-')!r} has no door" for name in sorted(keys - locks)),
    ]
    return f"{', '.join(doubts)}; if that is a misreading, pass a --legend" if doubts else None


def _glyph(letter: str, small: str) -> str:
    return letter if len(letter) == 1 else small


def start_of(name: str, grid: Grid, given: Pos | None) -> Pos:
    if given:
        return _on_grid(name, grid, given, "start")
    if grid.start is None:
        raise _unmarked(name, "start", "@", "--from", "S")
    return grid.start


def goals_of(name: str, grid: Grid, given: tuple[Pos, ...], *, needed: bool = True) -> tuple[Pos, ...]:
    goals = tuple(_on_grid(name, grid, goal, "goal") for goal in given) or grid.goals
    if needed and not goals:
        raise _unmarked(name, "goal", "!", "--to", "G")
    return goals


def _on_grid(name: str, grid: Grid, pos: Pos, role: str) -> Pos:
    try:
        cell_of(grid._board, pos, role)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
    return pos


def _unmarked(name: str, role: str, glyph: str, flag: str, example: str) -> ValueError:
    return ValueError(
        f"{name}: the level has no {role}; mark one with {glyph}, pass {flag} X,Y, "
        f'or say in a legend which tile it is, as in "{example}" = "{role}"'
    )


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
