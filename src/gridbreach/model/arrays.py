"""Boards from NumPy arrays, and arrays from boards. Importing NumPy is slow, so this is loaded on first use."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridbreach.core import Board, fill_board, fill_costs, floor_code

from .encoding import SOLID
from .position import new_board
from .tiles import Solid, Tile, checked_tile
from .validation import LARGEST_EXACT

_BYTE_COSTS = [(SOLID, 0.0), *((floor_code(cost), float(cost)) for cost in range(1, 256))]
# Up to this many entries, comparing the array with each is faster than sorting it.
_SHORT_LEGEND = 16


def _table(array: ArrayLike, *, mixed: bool) -> NDArray[Any]:
    if np.ma.is_masked(array):
        raise ValueError("the array has masked cells; give them a value with array.filled(...)")
    try:
        table = np.asarray(array)
    except ValueError:
        raise ValueError("the rows of the array differ in length; a grid is a rectangle") from None
    if mixed and table.dtype.kind == "U" and not isinstance(array, np.ndarray):
        # NumPy turns the 0 of [[0, "#"]] into "0".
        table = np.asarray(array, dtype=object)
    if table.ndim != 2:
        raise ValueError(f"the array must have 2 dimensions, indexed [y, x], but its shape is {table.shape}")
    new_board(table.shape[1], table.shape[0])
    return table


def _first(mask: NDArray[np.bool_]) -> tuple[int, int]:
    y, x = np.unravel_index(np.argmax(mask), mask.shape)
    return int(x), int(y)


def _as_bytes(table: NDArray[Any], zero_for: float | None = None) -> tuple[NDArray[np.uint8], int] | None:
    """Return the table as bytes, and a bound on them, if it holds only whole numbers up to 255, or `zero_for`."""
    if table.dtype.kind == "b":
        return np.ascontiguousarray(table.view(np.uint8) != 0).view(np.uint8), 1
    if table.dtype.kind in "iu":
        # One pass bounds the values from both sides, since a negative one sets the high bits.
        if 0 <= (bound := int(np.bitwise_or.reduce(table, axis=None))) < 256:
            return np.ascontiguousarray(table, dtype=np.uint8), bound
    elif table.dtype.kind == "f":
        with np.errstate(invalid="ignore"):
            small = np.ascontiguousarray(table, dtype=np.uint8)
        is_kept = small == table
        if is_kept.all() or (zero_for is not None and (is_kept | (table == zero_for)).all()):
            return small * is_kept, int(small.max())
    return None


def index_by_legend(array: ArrayLike, legend: Mapping[Any, Tile]) -> tuple[NDArray[Any], list[Tile]]:
    """Return a palette of tiles, and each cell's index in it."""
    if not isinstance(legend, Mapping):
        raise TypeError(f"the legend must be a dict from array values to tiles, not {legend!r}")
    tiles = {value: checked_tile(tile, f"the legend's entry for {value!r}") for value, tile in legend.items()}
    table = _table(array, mixed=True)
    indices, values = _index_values(table, tiles)
    unknown = [index for index, value in enumerate(values) if value not in tiles]
    if unknown and (mask := np.isin(indices, unknown)).any():
        x, y = _first(mask)
        raise ValueError(f"the value {table.item(y, x)!r} at ({x}, {y}) is not in the legend; add a tile for it")
    return indices, [tiles.get(value, Solid()) for value in values]


def _index_values(table: NDArray[Any], tiles: dict[Any, Tile]) -> tuple[NDArray[Any], list[Any]]:
    if small := _as_bytes(table):
        return small[0], list(range(small[1] + 1))
    if table.dtype.kind in "iuf" and len(tiles) <= _SHORT_LEGEND:
        numbers = [value for value in tiles if isinstance(value, int | float | np.number)]
        indices = np.zeros(table.shape, np.uint8)
        for index, number in enumerate(numbers, start=1):
            with np.errstate(over="ignore"):
                np.maximum(indices, (table == number).view(np.uint8) * np.uint8(index), out=indices)
        return indices, [object(), *numbers]
    if table.dtype.kind in "OV":
        seen: dict[Any, int] = {}
        inverse = np.array([seen.setdefault(value, len(seen)) for value in table.ravel().tolist()])
        values = list(seen)
    else:
        distinct, inverse = np.unique(table, return_inverse=True)
        values = distinct.tolist()
    return inverse.astype(np.uint32).reshape(table.shape), values


def board_of_costs(array: ArrayLike) -> Board:
    table = _table(array, mixed=False)
    board = new_board(table.shape[1], table.shape[0])
    if small := _as_bytes(table, zero_for=np.inf):
        fill_board(board, small[0].ravel(), _BYTE_COSTS[: small[1] + 1])
        return board
    if table.dtype.kind not in "iufO" or (table.dtype.kind == "O" and any(isinstance(v, str) for v in table.flat)):
        raise TypeError(f"costs must be real numbers or bools, not {table.dtype}; for tiles, use Grid.from_array")
    try:
        with np.errstate(over="raise"):
            costs = np.require(table, np.float64, ["C_CONTIGUOUS", "ALIGNED"])
    except (TypeError, ValueError, ArithmeticError) as error:
        raise ValueError(f"costs must be real numbers that fit a float: {error}") from None
    if not costs.min() >= 0:
        x, y = _first(~(costs >= 0))
        cause = "NaN" if np.isnan(costs[y, x]) else f"negative ({table[y, x]})"
        raise ValueError(f"the cost at ({x}, {y}) is {cause}; use 0 or inf for a cell that cannot be entered")
    if table.dtype.kind != "f":
        # As for a single Floor: never round down into the exact range.
        costs[(table > LARGEST_EXACT) & (costs == LARGEST_EXACT)] = LARGEST_EXACT + 2
    fill_costs(board, costs)
    return board


def code_array(board: Board) -> NDArray[np.uint8]:
    """Return each cell's code (see `encoding`), indexed [y, x]."""
    return np.frombuffer(board.code_bytes(), np.uint8).reshape(board.height, board.width)


def value_array(board: Board) -> NDArray[np.float64]:
    """Return each cell's value (see `encoding`), or 0 where its code has none, indexed [y, x]."""
    values = np.empty((board.height, board.width))
    board.write_values(values)
    return values
