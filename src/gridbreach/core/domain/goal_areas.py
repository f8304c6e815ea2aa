"""Many goals, however they are given, as a list of cells in order. There may be millions, so all heed the deadline.

Their values are a flat array, since freeing millions of floats would itself outlast a deadline.
"""

from array import array as flat_array
from collections.abc import Iterable, Sequence
from typing import Any

import cython
from cython import cclass, cfunc, compiled, final, inline
from cython import NULL, address, bint, cast, const_int, declare, double, int as cint, p_double, p_uchar, sizeof, uchar
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.string import memchr

if not compiled:
    from ..containers.growing_array import extend_to
    from ..containers.memory import Arena, IntVector, swap, take_bytes, take_unset
    from ..containers.number_arrays import NumberArray
    from ..interrupts import InterruptCheck, check_deadline, count_work
    from .board import Board
    from .cell_codes import SOLID

# Up to this many cells are sorted, which cannot be interrupted. More are marked on a map and read off it.
MOST_SORTED = declare(const_int, 1 << 14)
# The work of handling one Python object, in cells visited.
OBJECT_WORK = declare(const_int, 16)


@cfunc
def in_order(board: Board, cells: IntVector) -> list[int]:
    """Return each of some cells once, in order."""
    if cells.size <= MOST_SORTED:
        few = cells.listed()
        return sorted(set(few)) if cells.size > 1 else few
    interrupts: InterruptCheck = InterruptCheck(0, 0, 0)
    arena: Arena = Arena()
    is_among = take_bytes(arena, board.size)
    for index in range(cells.size):
        count_work(address(interrupts), 4)
        is_among[cells.items[index]] = True
    ordered: list[int] = []
    found = cast(p_uchar, memchr(is_among, True, board.size))
    while found != NULL:
        count_work(address(interrupts), OBJECT_WORK)
        ordered.append(found - is_among)
        found = cast(p_uchar, memchr(found + 1, True, is_among + board.size - found - 1))
    return ordered


@cfunc
def paced_vector_of(cells: Any) -> IntVector:
    interrupts: InterruptCheck = InterruptCheck(0, 0, 0)
    vector: IntVector = IntVector.__new__(IntVector)
    for cell in cells:
        count_work(address(interrupts), OBJECT_WORK)
        vector.push(cell)
    return vector


def ordered_cells(board: Board, cells: Iterable[int]) -> list[int]:
    return in_order(board, paced_vector_of(cells))


def cells_at(board: Board, places: Any, /) -> list[int]:
    """Return the cells of a position, or of a list or tuple of them; or none unless all are on the map."""
    cell = board.locate(places)
    if cell:
        return [cell]
    if type(places) is not list and type(places) is not tuple:
        return []
    interrupts: InterruptCheck = InterruptCheck(0, 0, 0)
    cells: IntVector = IntVector.__new__(IntVector)
    for pos in places:
        count_work(address(interrupts), OBJECT_WORK)
        cell = board.locate(pos)
        if not cell:
            return []
        cells.push(cell)
    return in_order(board, cells)


def cells_in_pairs(board: Board, pairs: NumberArray) -> list[int]:
    """The same for an n × 2 array of integers."""
    interrupts: InterruptCheck = InterruptCheck(0, 0, 0)
    cells: IntVector = IntVector()
    for row in range(pairs.buffer.shape[0]):
        count_work(address(interrupts), 4)
        x, y = pairs.at(0, row), pairs.at(1, row)
        if not (0 <= x < board.width and 0 <= y < board.height):
            return []
        cells.push(board.cell_at(cast(cint, x), cast(cint, y)))
    return in_order(board, cells)


def cells_in_mask(board: Board, mask: cython.const[uchar][:, :]) -> list[int]:
    """Return the cells at which an array of the board's shape is not 0."""
    cells: list[int] = []
    row: IntVector = IntVector()
    row.reserve(board.width + 1)
    for y in range(board.height):
        check_deadline()
        row.size = 0
        for x in range(board.width):
            row.items[row.size] = board.cell_at(x, y)
            row.size += mask[y, x] != 0
        cells += row.listed()
    return cells


def finite_cells(board: Board, array: NumberArray) -> tuple[list[int], Sequence[float]]:
    """Return the cells at which an array of the board's shape is less than infinity, and its values there."""
    cells: list[int] = []
    values = flat_array("d")
    for y in range(board.height):
        check_deadline()
        row = []
        for x in range(board.width):
            value = array.at(x, y)
            if value < INFINITY:
                cells.append(board.cell_at(x, y))
                row.append(value)
        values.fromlist(row)
    return cells, values


@final
@cclass
class LeastValues:
    """The least value that each of some cells has been offered."""

    arena: Arena
    cells: IntVector
    # Per cell, whether it is among them, and if so its value.
    is_among: p_uchar
    values: p_double
    interrupts: InterruptCheck

    def __init__(self, board: Board) -> None:
        self.arena, self.cells = Arena(), IntVector()
        self.is_among = take_bytes(self.arena, board.size)
        self.values = cast(p_double, take_unset(self.arena, board.size, sizeof(double)))

    @cfunc
    @inline
    def offer(self, cell: cint, value: double) -> bint:
        """Tell whether this is the cell's least value so far."""
        count_work(address(self.interrupts), 4)
        if not self.is_among[cell]:
            self.cells.push(cell)
        elif value >= self.values[cell]:
            return False
        self.is_among[cell], self.values[cell] = True, value
        return True

    @cfunc
    def values_at(self, cells: list[int]) -> Sequence[float]:
        values = flat_array("d")
        for cell in cells:
            count_work(address(self.interrupts), OBJECT_WORK)
            values.append(self.values[cell])
        return values


def valued_cells(board: Board, values: Iterable[tuple[int, float]], count: cint) -> tuple[list[int], Sequence[float]]:
    """Return the cells that have a finite value among so many pairs of (cell, value), and the least value of each."""
    if count <= MOST_SORTED:
        # A few goals must not pay for a table of the whole board.
        by_cell = dict(sorted([pair for pair in values if pair[1] < INFINITY], reverse=True))
        return list(by_cell)[::-1], list(by_cell.values())[::-1]
    least: LeastValues = LeastValues(board)
    for cell, value in values:
        count_work(address(least.interrupts), OBJECT_WORK)
        if value < INFINITY:
            least.offer(cell, value)
    cells = in_order(board, least.cells)
    return cells, least.values_at(cells)


def spread_goals(
    board: Board, cells: list[int], values: Sequence[float] | None, distance: cint, headings: cint
) -> tuple[list[int], Sequence[float] | None]:
    """Return the cells within so many steps of a goal on open ground, and any `values` as the least of each.

    Solid cells are left out, unless they are goals themselves.
    """
    least: LeastValues = LeastValues(board)
    for index in range(len(cells)):
        least.offer(cells[index], 0 if values is None else values[index])
    frontier: IntVector = paced_vector_of(cells)
    improved: IntVector = IntVector()
    # The frontier's values as they were before this round, so that none travels two steps in it.
    offers: p_double = NULL
    # Per cell, whether it is in `improved`.
    is_improved = take_bytes(least.arena, board.size)
    for _ in range(distance):
        for index in range(frontier.size):
            count_work(address(least.interrupts), 4)
            extend_to(least.arena, address(offers), index + 1, sizeof(double))
            offers[index], is_improved[frontier.items[index]] = least.values[frontier.items[index]], False
        for index in range(frontier.size):
            for heading in range(headings):
                cell: cint = frontier.items[index] + board.offsets[heading]
                is_on_map: bint = 0 <= board.x_of(cell) < board.width and 0 <= board.y_of(cell) < board.height
                if is_on_map and least.offer(cell, offers[index]) and not is_improved[cell]:
                    is_improved[cell] = True
                    improved.push(cell)
        swap(frontier, improved)
        improved.size = 0
    kept: IntVector = IntVector()
    for index in range(least.cells.size):
        count_work(address(least.interrupts), 2)
        if index < len(cells) or board.codes[least.cells.items[index]] != SOLID:
            kept.push(least.cells.items[index])
    ordered = in_order(board, kept)
    return ordered, None if values is None else least.values_at(ordered)
