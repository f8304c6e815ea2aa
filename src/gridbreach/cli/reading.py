"""Reading the level that a command was given."""

from __future__ import annotations

import sys
import warnings
from typing import TYPE_CHECKING

from gridbreach.model.census import fitting_counts
from gridbreach.model.grid import Grid
from gridbreach.model.mover import WALKER, Mover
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
