"""The colours of many cells at once, as arrays whose last axis is red, green and blue."""

import numpy as np
from numpy.typing import NDArray

from gridbreach.model.encoding import HARD, SOLID, WALL

from . import palette
from .panel import Heat

# The colour of dear floor is at its deepest by this cost, unless the map holds a dearer one.
_DEAR = 6


def tile_colours(codes: NDArray[np.uint8]) -> NDArray[np.uint8]:
    special = {SOLID: palette.SOLID, WALL: palette.BRICK, HARD: palette.HARD_BRICK}
    table = np.array([palette.rgb(special.get(code, palette.FLOOR)) for code in range(256)], np.uint8)
    return table.take(codes, axis=0)


def terrain_colours(costs: NDArray[np.float64]) -> NDArray[np.uint8]:
    # Each half of the ramp starts some way from plain floor, so that even a cost of 1.1 shows.
    depth = 0.25 + 0.75 * np.log(np.maximum(costs, 1)) / np.log(max(costs.max(), _DEAR))
    shades = np.where(costs < 1, np.minimum(costs, 1) * 100, 128 + depth * 127).astype(np.uint8)
    return palette.ramp(palette.CHEAP_FLOOR, palette.FLOOR, palette.DEAR_FLOOR).take(shades, axis=0)


def heat_colours(heat: Heat, reached: NDArray[np.bool_]) -> NDArray[np.uint8]:
    shares: NDArray[np.float64] = (heat.values[reached] - heat.low) / (heat.high - heat.low or 1)
    return palette.ramp(*palette.HEAT).take((shares * 255).astype(np.uint8), axis=0)
