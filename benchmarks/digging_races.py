"""Movers that dig and fetch keys, and what a few bombs can reach."""

import random
from string import ascii_lowercase

import numpy as np

from . import maps


def vault_level(seed: int, keys: int = 1, *, doors: int = 0, ring: str = "#", mask: maps.Mask | None = None) -> str:
    """Return rooms in breakable rock. The goal lies in a vault behind a door for each key; more doors bar corridors."""
    rng, mask = random.Random(seed), maps.dungeon(seed) if mask is None else mask
    cells, letters = np.where(mask, ".", "%"), ascii_lowercase[:keys]
    height, width = cells.shape
    x, y = rng.randrange(2, width - keys - 3), rng.randrange(1, height - 4)
    cells[y : y + 3, x : x + keys + 2] = ring
    cells[y + 1, x : x + keys + 1] = [*letters.upper(), "!"]
    outside = np.ones_like(mask)
    outside[y : y + 3, x : x + keys + 2] = False
    floor = np.argwhere(outside & mask if mask.any() else outside).tolist()
    for glyph, (y, x) in zip("@" + letters, rng.sample(floor, 1 + keys), strict=True):
        cells[y, x] = glyph
    framed = np.pad(mask, 1)
    corridors = [(y, x) for y, x in floor if cells[y, x] == "." and framed[y : y + 3, x : x + 3].sum() == 3]
    for y, x in rng.sample(corridors, min(doors, len(corridors))):
        cells[y, x] = rng.choice(letters).upper()
    return "\n".join(map("".join, cells))
