"""Making boards: from buffers, and from other boards."""

from typing import Any

import cython
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.string import memcpy, memset

if not cython.compiled:
    from ..interrupts import check_deadline
    from .board import Board
    from .cell_codes import ANY_COST, GOAL_IF, SOLID, floor_code, has_id, has_value

# Up to this many, a pass per code in vector instructions beats one pass of look-ups.
FEW_CODES = cython.declare(cython.int, 6)

PaletteIndex = cython.fused_type(cython.uchar, cython.uint)


def fill_board(board: Board, indices: Any, palette: list[tuple[int, float]]) -> None:
    """Fill a new board, row by row, from a buffer of uint8 or uint32 indices into a palette of (code, value)."""
    # Cython could choose between the two by itself, but it would import NumPy to do so.
    if memoryview(indices).itemsize == 1:
        narrow: cython.const[cython.uchar][::1] = indices
        fill_from(board, narrow, palette)
    else:
        wide: cython.const[cython.uint][::1] = indices
        fill_from(board, wide, palette)
    board.mark_mechanics()


@cython.cfunc
def fill_from(board: Board, indices: cython.const[PaletteIndex][::1], palette: list[tuple[int, float]]) -> cython.int:
    palette_codes: bytes = bytes([used for used, _ in palette])
    codes: cython.p_uchar = palette_codes
    any_values: cython.bint = any([has_value(used) for used, _ in palette])
    width = board.width
    entries: cython.int = len(palette)
    for y in range(board.height):
        first = board.cell_at(0, y)
        row = board.codes + first
        source = cython.address(indices[y * width])
        if entries > FEW_CODES:
            for x in range(width):
                row[x] = codes[source[x]]
        for entry in range(entries if entries <= FEW_CODES else 0):
            index: cython.uchar = entry
            code: cython.uchar = codes[entry]
            for x in range(width):
                row[x] |= code if source[x] == index else 0
        for x in range(width if any_values else 0):
            if has_value(row[x]):
                board.store_value(first + x, row[x], palette[source[x]][1])
                board.counts[row[x]] += 1
    if entries > FEW_CODES:
        return board.take_census()
    for used in set(palette_codes) - {SOLID}:
        board.counts[used] = count_of(board, used)
        board.counts[SOLID] -= board.counts[used]
    board.summarise()


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def count_of(board: Board, code: cython.uchar) -> cython.int:
    total: cython.int = 0
    for first in range(0, board.size, 240):
        block = board.codes + first
        count: cython.uchar = 0
        for cell in range(min(240, board.size - first)):
            count += block[cell] == code
        total += count
    return total


def fill_costs(board: Board, costs: cython.const[cython.double][:, ::1]) -> None:
    """Fill a new board with floor of these costs, none negative or NaN; 0 and infinity stay solid."""
    for y in range(board.height):
        for x in range(board.width):
            cost = costs[y, x]
            cell = board.cell_at(x, y)
            code = floor_code(cost) * (cost != 0) * (cost != INFINITY)
            board.codes[cell] = code
            if code == ANY_COST:
                board.store_value(cell, code, cost)
                board.counts[code] += 1
    board.take_census()


@cython.ccall
def window_of(
    board: Board, left: cython.int, top: cython.int, width: cython.int, height: cython.int, beyond: cython.int
) -> Board:
    """Return a copy of a rectangle, with the code `beyond` where it overhangs the map."""
    copy: Board = Board(width, height)
    copy.left, copy.top = board.left + left, board.top + top
    first, last = max(left, 0), min(left + width, board.width)
    if board.marks != cython.NULL:
        copy.make_marks()
        copy.fenced, copy.linked, copy.forced = board.fenced, board.linked, board.forced
    for y in range(height):
        row = copy.codes + copy.cell_at(0, y)
        memset(row, beyond, width)
        if 0 <= top + y < board.height and first < last:
            memcpy(row + first - left, board.codes + board.cell_at(first, top + y), last - first)
            if board.marks != cython.NULL:
                source = board.cell_at(first, top + y)
                memcpy(copy.marks + copy.cell_at(first - left, y), board.marks + source, last - first)
    if board.values != cython.NULL:
        for code in range(ANY_COST, GOAL_IF + 1):
            cell = copy.next_with(code, 0) if board.counts[code] else 0
            while cell:
                if copy.counts[code] & 0xFFFF == 0xFFFF:
                    check_deadline()
                source = board.cell_at(left + copy.x_of(cell), top + copy.y_of(cell))
                copy.store_value(cell, code, board.values[source])
                copy.counts[code] += 1
                cell = copy.next_with(code, cell)
    if left == top == 0 and width == board.width and height == board.height:
        copy.counts, copy.cheapest, copy.dearest = board.counts, board.cheapest, board.dearest
        copy.features = board.features
    else:
        copy.take_census()
        copy.mark_mechanics()
    return copy


@cython.ccall
def copy_of(board: Board) -> Board:
    return window_of(board, 0, 0, board.width, board.height, SOLID)


def paste(board: Board, part: Board, left: cython.int, top: cython.int, new_ids: dict[int, int]) -> None:
    """Copy the tiles of a part into solid cells of a board, with other tile ids."""
    for y in range(part.height):
        for x in range(part.width):
            cell = part.cell_at(x, y)
            code, value = part.codes[cell], part.value_of(cell)
            if code != SOLID:
                board.put(board.cell_at(left + x, top + y), code, new_ids[int(value)] if has_id(code) else value)
