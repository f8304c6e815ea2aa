"""An editor's map, with no meaning yet given to anything in it."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..legend.match_rules import Thing
from .records import SAVE_AGAIN, Record
from .shapes import Outline

# Big layers are worked through in bands of this many cells, which keeps the temporary arrays small.
BAND_CELLS = 1 << 19


class Patch(NamedTuple):
    """A rectangle of a layer's cells, indexed [y, x]. 0 is empty; `thing_of` explains other numbers."""

    numbers: NDArray[np.uint32]
    thing_of: Callable[[int], Thing]
    # Its corner, and the side of one of its cells, in cells of the grid.
    left: float
    top: float
    scale: float = 1


class Figure(NamedTuple):
    """An object or entity."""

    thing: Thing
    outline: Outline


class Area(NamedTuple):
    """A map, or one level of a world.

    Its `contents` lie bottom first and are placed from its corner. They can be read only once: layers are
    unpacked one at a time, so that memory does not grow with their number.
    """

    left: int
    top: int
    width: int
    height: int
    contents: Iterable[Patch | Figure]


class EditorMap(NamedTuple):
    """Whatever lies outside its areas is solid."""

    width: int
    height: int
    areas: list[Area]


def census(contents: Iterable[Patch | Figure]) -> Counter[Thing]:
    """Return every object, and every tile and value with the number of cells that hold it."""
    things: Counter[Thing] = Counter()
    for item in contents:
        if isinstance(item, Figure):
            things[item.thing] += 1
            continue
        cells = item.numbers.ravel()
        for first in range(0, cells.size, BAND_CELLS):
            numbers, counts = np.unique(cells[first : first + BAND_CELLS], return_counts=True)
            for number, count in zip(numbers.tolist(), counts.tolist(), strict=True):
                if number:
                    things[item.thing_of(number)] += count
    return things


def listed_numbers(layer: Record, key: str, width: int, height: int) -> NDArray[np.uint32]:
    """Return the cells that a layer gives as a flat list."""
    cells = layer.get(key)
    try:
        if not isinstance(cells, list | array):
            raise TypeError
        numbers = np.frombuffer(cells if isinstance(cells, array) else array("I", cells), np.uint32)
    except (TypeError, OverflowError):
        raise layer.wrong(key, "a list of whole numbers from 0 up") from None
    return shaped(numbers, layer, key, width, height)


def shaped(numbers: NDArray[np.uint32], layer: Record, key: str, width: int, height: int) -> NDArray[np.uint32]:
    if numbers.size != width * height:
        raise layer.error(
            f"this layer holds {numbers.size:,} cells, but its size is {width} × {height}; {SAVE_AGAIN}", key
        )
    return numbers.reshape(height, width)
