"""Heat as one digit per cell, for maps in text."""

import math

import numpy as np
from numpy.typing import NDArray

from gridbreach.model.wording import number
from gridbreach.pictures.panel import Heat


def digits_of(heat: Heat, reached: NDArray[np.bool_]) -> NDArray[np.uint8]:
    """Return the last digit of each wave's number, or the band that each cost lies in."""
    values = np.where(reached, heat.values, heat.low)
    digits = values % 10 if heat.spreads else np.floor(values / _band(heat)) - _lowest_band(heat)
    return digits.astype(np.uint8)


def meaning_of_digits(heat: Heat, *, on_walls: bool) -> str:
    if heat.spreads:
        deed = "fells a wall" if on_walls else "reaches a cell"
        return f"{'last digit of ' if heat.high > 9 else ''}the {heat.caption} that {deed}"
    band, lowest = _band(heat), _lowest_band(heat)
    if band == 1 and not lowest:
        return heat.caption
    return f"{heat.caption}, from {number(lowest * band)} in steps of {number(band)}"


def _lowest_band(heat: Heat) -> int:
    return math.floor(heat.low / _band(heat))


def _band(heat: Heat) -> float:
    """Return the smallest round step that puts all the values into ten bands."""
    if heat.high == heat.low or 1 <= heat.high - heat.low < 9:
        return 1
    power = 10.0 ** max(math.floor(math.log10(heat.high - heat.low)) - 1, -300)
    steps = (power * factor for factor in (1, 2, 5, 10, 20))
    return next(step for step in steps if math.floor(heat.high / step) - math.floor(heat.low / step) < 10)
