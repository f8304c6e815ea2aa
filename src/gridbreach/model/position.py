"""Positions and sizes, and the checks that turn them into the core's cells and boards."""

import sys
from collections.abc import Iterable, Sequence
from numbers import Real
from operator import index
from typing import TYPE_CHECKING, Any, NamedTuple, SupportsIndex, TypeAlias

from gridbreach.core import Board, cells_at, cells_in_mask, ordered_cells, paced

from .validation import integer

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Mask: TypeAlias = NDArray[np.bool_]
else:
    # NumPy is slow to load, and `typing.get_type_hints` must still find the name.
    Mask = Any

MAX_CELLS = 100_000_000


class Pos(NamedTuple):
    """A cell: `x` from the left and `y` from the top, both from 0."""

    x: int
    y: int


PosLike: TypeAlias = Sequence[SupportsIndex | float] | Iterable[SupportsIndex | float]
Places: TypeAlias = PosLike | Iterable[PosLike]


class FractionalPosition(ValueError, TypeError):
    """It is a TypeError too, like any other pair that is no position."""


def as_pos(pair: Any, role: str = "position") -> Pos:
    try:
        if isinstance(pair, str | bytes | set | frozenset | dict):
            raise TypeError
        x, y = pair
        return Pos(_whole(x), _whole(y))
    except FractionalPosition:
        advice = "for the cell under a point, divide by the size of a cell with //"
        raise FractionalPosition(f"the {role} must be a pair of integers (x, y), not {pair!r}; {advice}") from None
    except (TypeError, ValueError):
        raise TypeError(f"the {role} must be a pair of integers (x, y), not {pair!r}") from None


def _whole(number: Any) -> int:
    if hasattr(number, "__index__") or not isinstance(number, Real):
        return int(index(number))
    if not float(number).is_integer():
        raise FractionalPosition
    return int(float(number))


def pos_within(pair: Any, width: int, height: int, role: str = "position") -> Pos:
    pos = as_pos(pair, role)
    if 0 <= pos.x < width and 0 <= pos.y < height:
        return pos
    raise off_grid(pos, width, height, role)


def cell_of(board: Board, pair: Any, role: str = "position") -> int:
    """Return the cell at a position, which must be on the board."""
    return board.locate(pair) or board.locate(pos_within(pair, board.width, board.height, role))


def off_grid(pos: Pos, width: int, height: int, role: str) -> ValueError:
    x, y = pos
    swapped = 0 <= y < width and 0 <= x < height
    hint = f"; positions are (x, y), so did you swap x and y and mean ({y}, {x})?" if swapped else ""
    return ValueError(f"the {role} ({x}, {y}) is off the {width} × {height} grid{hint}")


def is_array(thing: object) -> bool:
    # Nothing can be an array until somebody has imported NumPy, which is slow.
    return isinstance(thing, getattr(sys.modules.get("numpy"), "ndarray", ()))


def is_mask(thing: Any) -> bool:
    return is_array(thing) and thing.dtype.kind == "b"


def cells_of(board: Board, places: Any, role: str) -> list[int]:
    """Return the cells of one position, of many or of a mask, each once, in reading order."""
    if cells := cells_at(board, places):
        return cells
    if is_mask(places):
        from .arrays import per_cell

        return cells_in_mask(board, per_cell(board, places, "mask" if role == "mask" else f"{role} mask").view("B"))
    if is_array(places) and places.dtype.kind in "iu" and places.ndim == 2:
        from .arrays import cells_of_pairs

        return cells_of_pairs(board, places, role)
    if isinstance(places, str | bytes) or not isinstance(places, Iterable):
        raise TypeError(f"the {role} must be a position (x, y) or several, not {places!r}")
    items = list(paced(places))
    if items and not isinstance(items[0], Iterable):
        return [cell_of(board, places if isinstance(places, set | frozenset) else tuple(items), role)]
    return cells_at(board, items) or ordered_cells(board, (cell_of(board, item, role) for item in items))


def is_rectangle(key: object) -> bool:
    return type(key) is tuple and len(key) == 2 and slice in map(type, key)


def cells_in_rectangle(board: Board, key: Any) -> list[int]:
    """Return the cells of `[x0:x1, y0:y1]`, where either may be one number."""
    xs, ys = _span(key[0], "x", board.width), _span(key[1], "y", board.height)
    rows = (board.cell_at(0, y) for y in ys)
    return [cell for row in rows for cell in range(row + xs.start, row + xs.stop, xs.step)]


def _span(part: Any, axis: str, size: int) -> range:
    if not isinstance(part, slice):
        part = slice(part, integer(part, axis, least=0) + 1)
    ends = 0 if part.start is None else part.start, size if part.stop is None else part.stop
    first, last = (integer(end, f"a rectangle's {axis}", least=0) for end in ends)
    if last < first <= size:
        raise ValueError(f"the rectangle's {axis} runs backwards, from {first} to {last}; put the lower first")
    if max(first, last) > size:
        raise ValueError(
            f"the rectangle's {axis} from {first} to {last} is off the grid, where it runs from 0 to {size}"
        )
    return range(first, last, 1 if part.step is None else integer(part.step, "a rectangle's step", least=1))


def pos_of(board: Board, cell: int) -> Pos:
    return Pos(*board.xy_of(cell))


def new_board(width: int, height: int) -> Board:
    if width < 1 or height < 1:
        raise ValueError(f"the grid is empty ({width} × {height}); it needs at least one cell")
    if width * height > MAX_CELLS:
        raise ValueError(f"the grid is {width} × {height}, and the limit is {MAX_CELLS:,} cells")
    return Board(width, height)
