"""Many goals, however they are given, as a list of cells in order. There may be millions, so all heed the deadline.

Their values are a flat array, since freeing millions of floats would itself outlast a deadline.
"""

from array import array as flat_array
from collections.abc import Iterable, Sequence
from typing import Any

import cython
from cython import cclass, cfunc, compiled, exceptval, final, inline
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
    for y in range(board.height):
        check_deadline()
        for x in range(board.width):
            if array.at(x, y) < INFINITY:
                cells.append(board.cell_at(x, y))
    values = flat_array("d", [0]) * len(cells)
    out: double[::1] = values
    interrupts: InterruptCheck = InterruptCheck(0, 0, 0)
    for index in range(len(cells)):
        count_work(address(interrupts), 4)
        cell: cint = cells[index]
        out[index] = array.at(board.x_of(cell), board.y_of(cell))
    return cells, values


@final
@cclass
class CellValues:
    """A value for each of some cells, all of which lie from `first` up to `end`."""

    arena: Arena
    cells: IntVector
    first: cint
    # Per cell, whether it is among them, and if so its value.
    is_among: p_uchar
    values: p_double
    interrupts: InterruptCheck

    def __init__(self, first: cint, end: cint) -> None:
        self.arena, self.cells, self.first = Arena(), IntVector(), first
        self.is_among = take_bytes(self.arena, end - first)
        self.values = cast(p_double, take_unset(self.arena, end - first, sizeof(double)))

    @cfunc
    @inline
    def put(self, cell: cint, value: double) -> cint:
        count_work(address(self.interrupts), 4)
        if not self.is_among[cell - self.first]:
            self.cells.push(cell)
        self.is_among[cell - self.first], self.values[cell - self.first] = True, value

    @cfunc
    @inline
    @exceptval(check=False)
    def at(self, cell: cint) -> double:
        return self.values[cell - self.first] if self.is_among[cell - self.first] else INFINITY

    @cfunc
    def values_at(self, cells: list[int]) -> Sequence[float]:
        values = flat_array("d")
        for cell in cells:
            count_work(address(self.interrupts), OBJECT_WORK)
            values.append(self.at(cell))
        return values


def valued_cells(board: Board, values: Iterable[tuple[int, float]], count: cint) -> tuple[list[int], Sequence[float]]:
    """Return the cells whose last value is finite among so many pairs of (cell, value), and those values."""
    if count <= MOST_SORTED:
        # A few goals must not pay for a table of the whole board.
        by_cell = dict(values)
        few = sorted([each for each in by_cell if by_cell[each] < INFINITY])
        return few, [by_cell[each] for each in few]
    table: CellValues = CellValues(0, board.size)
    for cell, value in values:
        table.put(cell, value)
    finite: IntVector = IntVector()
    for index in range(table.cells.size):
        count_work(address(table.interrupts), 4)
        if table.at(table.cells.items[index]) < INFINITY:
            finite.push(table.cells.items[index])
    cells = in_order(board, finite)
    return cells, table.values_at(cells)


@cfunc
@inline
def lies_on_a_map(board: Board, cell: cint, on_maps: bytes) -> bint:
    """`on_maps` has a byte for each cell, in reading order; or none if one map fills the board."""
    x, y = board.x_of(cell), board.y_of(cell)
    return 0 <= x < board.width and 0 <= y < board.height and (not on_maps or on_maps[y * board.width + x] != 0)


def spread_goals(
    board: Board, cells: list[int], values: Sequence[float] | None, distance: cint, headings: cint, on_maps: bytes
) -> tuple[list[int], Sequence[float] | None]:
    """Return the cells within so many steps of a goal on open ground, and any `values` as the least of each.

    Solid cells are left out, unless they are goals themselves. No step is taken between the maps: `on_maps` is as for
    `lies_on_a_map`.
    """
    reach = min(distance * (board.stride + 1.0), board.size)
    first: cint = max(cells[0] - cast(cint, reach), 0)
    end: cint = min(cells[len(cells) - 1] + cast(cint, reach) + 1, board.size)
    least: CellValues = CellValues(first, end)
    for index in range(len(cells)):
        least.put(cells[index], 0 if values is None else values[index])
    frontier: IntVector = paced_vector_of(cells)
    improved: IntVector = IntVector()
    # The frontier's values as they were before this round, so that none travels two steps in it.
    offers: p_double = NULL
    # Per cell, whether it is in `improved`.
    is_improved = take_bytes(least.arena, end - first)
    for _ in range(distance):
        for index in range(frontier.size):
            count_work(address(least.interrupts), 4)
            extend_to(least.arena, address(offers), index + 1, sizeof(double))
            offers[index], is_improved[frontier.items[index] - first] = least.at(frontier.items[index]), False
        for index in range(frontier.size):
            count_work(address(least.interrupts), headings)
            if not lies_on_a_map(board, frontier.items[index], on_maps):
                continue
            for heading in range(headings):
                cell: cint = frontier.items[index] + board.offsets[heading]
                is_on_map = lies_on_a_map(board, cell, on_maps)
                if not is_on_map or least.at(cell) <= offers[index]:
                    continue
                least.put(cell, offers[index])
                if not is_improved[cell - first]:
                    is_improved[cell - first] = True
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
