"""Boards from NumPy arrays, and arrays from boards. Importing NumPy is slow, so this is loaded on first use."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridbreach.core import Board, NumberArray, cells_in_pairs, check_deadline, fill_board, fill_costs, floor_code

from .encoding import SOLID
from .position import Pos, new_board, off_grid
from .tiles import Solid, Tile, checked_tile
from .validation import LARGEST_EXACT, bad_amount

_BYTE_COSTS = [(SOLID, 0.0), *((floor_code(cost), float(cost)) for cost in range(1, 256))]
# Up to this many entries, comparing the array with each is faster than sorting it.
_SHORT_LEGEND = 16
# So much array work fits between two looks at the clock.
_CELLS_AT_ONCE = 1 << 20
_OBJECTS_AT_ONCE = 1 << 16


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


def per_cell(board: Board, array: ArrayLike, role: str) -> NDArray[Any]:
    """Return an array that has an entry for each cell, and that the core can read. It is seldom a copy."""
    if type(array) is not np.ndarray and np.ma.is_masked(array):
        raise ValueError(f"the {role} has masked cells; give them a value with array.filled(...)")
    try:
        table, shape = np.asarray(array), (board.height, board.width)
    except ValueError:
        raise ValueError(f"the rows of the {role} differ in length") from None
    if table.dtype.kind not in "biuf" or not table.ndim:
        given = f"an array of {table.dtype}" if table.ndim else repr(array)
        raise TypeError(f"the {role} must be a dict from positions to numbers, or an array of numbers, not {given}")
    if table.shape != shape:
        hint = "; it looks indexed [x, y], so pass its .T" if table.T.shape == shape else ""
        raise ValueError(f"the {role} has shape {table.shape}, but the grid's is {shape}, indexed [y, x]{hint}")
    return _readable(table)


def _readable(table: NDArray[Any]) -> NDArray[Any]:
    if table.dtype.isnative and table.dtype.char not in "eg" and table.flags.aligned:
        return table
    floats = np.empty(table.shape)
    for rows in row_slices(table):
        floats[rows] = table[rows]
    return floats


def row_slices(table: NDArray[Any]) -> Iterator[slice]:
    """Divide an array into parts, and look at the clock between them."""
    at_once = _CELLS_AT_ONCE // table.shape[1] + 1
    for first in range(0, len(table), at_once):
        check_deadline()
        yield slice(first, first + at_once)


def check_amounts(amounts: NDArray[Any], role: str, least: float, unchecked: NDArray[Any] | None = None) -> None:
    """Refuse an array with an entry that is NaN or below `least`. All but its part `unchecked` is known to be right."""
    part = amounts if unchecked is None else unchecked
    if part.dtype.kind in "bu" or not part.size:
        return
    if part.size <= _CELLS_AT_ONCE:
        is_right = float(np.minimum.reduce(part, None)) >= least
    else:
        lines = part.T if part.flags.f_contiguous else part
        is_right = all(float(lines[rows].min()) >= least for rows in row_slices(lines))
    if not is_right:
        x, y = _first(~(amounts.astype(np.float64) >= least))
        raise bad_amount(role, (x, y), float(amounts[y, x]))


def amounts_per_cell(board: Board, array: ArrayLike, role: str, least: float) -> NumberArray:
    """Return an array with an entry for each cell, none of them NaN or below `least`."""
    amounts = per_cell(board, array, f"array of {role}s")
    check_amounts(amounts, role, least)
    return NumberArray(amounts)


def cells_of_pairs(board: Board, pairs: NDArray[np.integer], role: str) -> list[int]:
    """Return the cells of an n × 2 array of (x, y), each once, in reading order."""
    if pairs.shape[1] != 2:
        is_map = pairs.shape == (board.height, board.width)
        hint = "; for a mask, pass an array of bool" if is_map else "; pass its .T" if len(pairs) == 2 else ""
        raise TypeError(f"an array of positions must have shape (n, 2), but the {role}'s is {pairs.shape}{hint}")
    if (cells := cells_in_pairs(board, NumberArray(_readable(np.asarray(pairs))))) or not len(pairs):
        return cells
    xs, ys = np.asarray(pairs).T
    first = np.argmax((xs < 0) | (ys < 0) | (xs >= board.width) | (ys >= board.height))
    raise off_grid(Pos(int(xs[first]), int(ys[first])), board.width, board.height, role)


def mask_of(board: Board, cells: list[int]) -> NDArray[np.bool_]:
    """Return which cells of the map are among these, indexed [y, x]."""
    framed = np.zeros((board.height + 2, board.width + 2), np.bool_)
    for first in range(0, len(cells), _OBJECTS_AT_ONCE):
        check_deadline()
        framed.ravel()[cells[first : first + _OBJECTS_AT_ONCE]] = True
    return framed[1:-1, 1:-1]


def code_array(board: Board) -> NDArray[np.uint8]:
    """Return each cell's code (see `encoding`), indexed [y, x]."""
    return np.frombuffer(board.code_bytes(), np.uint8).reshape(board.height, board.width)


def value_array(board: Board) -> NDArray[np.float64]:
    """Return each cell's value (see `encoding`), or 0 where its code has none, indexed [y, x]."""
    values = np.empty((board.height, board.width))
    board.write_values(values)
    return values
