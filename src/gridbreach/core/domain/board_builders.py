"""Whole boards: making them from buffers and from other boards, and comparing them."""

from typing import Any

import cython
from cython import ccall, cfunc, compiled, exceptval, nogil
from cython import NULL, address, bint, cast, const_int, declare, double, fused_type, int as cint, p_uchar, p_uint
from cython import size_t, uchar, uint
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.string import memcmp, memcpy, memset

if not compiled:
    from ..containers.growing_array import length_of
    from ..containers.memory import IntVector, take, vector_of
    from ..interrupts import check_deadline
    from .board import NEAR_MECHANIC, Board
    from .cell_codes import ANY_COST, BLOCK, DOOR, SOLID, floor_code, has_id, has_value

# Up to this many, a pass per code in vector instructions beats one pass of look-ups.
FEW_CODES = declare(const_int, 6)

PaletteIndex = fused_type(uchar, uint)


def fill_board(board: Board, indices: Any, palette: list[tuple[int, float]]) -> None:
    """Fill a new board, row by row, from a buffer of uint8 or uint32 indices into a palette of (code, value)."""
    # Cython could choose between the two by itself, but it would import NumPy to do so.
    if memoryview(indices).itemsize == 1:
        narrow: cython.const[uchar][::1] = indices
        fill_from(board, narrow, palette)
    else:
        wide: cython.const[uint][::1] = indices
        fill_from(board, wide, palette)
    board.mark_mechanics()


@cfunc
def fill_from(board: Board, indices: cython.const[PaletteIndex][::1], palette: list[tuple[int, float]]) -> cint:
    palette_codes: bytes = bytes([used for used, _ in palette])
    codes: p_uchar = palette_codes
    any_values: bint = any([has_value(used) for used, _ in palette])
    width = board.width
    entries: cint = len(palette)
    for y in range(board.height):
        first = board.cell_at(0, y)
        row = board.codes + first
        source = address(indices[y * width])
        if entries > FEW_CODES:
            for x in range(width):
                row[x] = codes[source[x]]
        else:
            for entry in range(entries):
                index: uchar = entry
                code: uchar = codes[entry]
                for x in range(width):
                    row[x] |= code if source[x] == index else 0
        if not any_values:
            continue
        for x in range(width):
            if has_value(row[x]):
                board.store_value(first + x, row[x], palette[source[x]][1])
                board.counts[row[x]] += 1
    if entries > FEW_CODES:
        return board.take_census()
    for used in set(palette_codes) - {SOLID}:
        board.counts[used] = count_of(board, used)
        board.counts[SOLID] -= board.counts[used]
    board.summarise()


@cfunc
@nogil
@exceptval(check=False)
def count_of(board: Board, code: uchar) -> cint:
    total: cint = 0
    for first in range(0, board.size, 240):
        block = board.codes + first
        count: uchar = 0
        for cell in range(min(240, board.size - first)):
            count += block[cell] == code
        total += count
    return total


def fill_terrain(board: Board, indices: Any, palette: list[int]) -> None:
    """Give a filled board its terrain, from the same indices into a palette of terrain numbers."""
    numbers: IntVector = vector_of(palette)
    narrow: cython.const[uchar][::1] = memoryview(indices).cast("B")
    wide = cast(p_uint, address(narrow[0]))
    is_wide: bint = memoryview(indices).itemsize > 1
    for y in range(board.height):
        for x in range(board.width):
            index = y * board.width + x
            board.set_terrain(board.cell_at(x, y), numbers.items[wide[index] if is_wide else narrow[index]])


def put_all(board: Board, cells: list[int], code: cint, value: double, terrain: uint) -> None:
    for cell in cells:
        board.put(cell, code, value)
        board.set_terrain(cell, terrain)


def fill_costs(board: Board, costs: cython.const[double][:, ::1]) -> None:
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


@ccall
def window_of(board: Board, left: cint, top: cint, width: cint, height: cint, beyond: cint) -> Board:
    """Return a copy of a rectangle without its terrain, and with the code `beyond` where it overhangs the map."""
    copy: Board = Board(width, height)
    copy.left, copy.top = board.left + left, board.top + top
    first, last = max(left, 0), min(left + width, board.width)
    if board.marks != NULL:
        copy.make_marks()
        copy.fenced, copy.linked, copy.forced = board.fenced, board.linked, board.forced
    for y in range(height):
        row = copy.codes + copy.cell_at(0, y)
        memset(row, beyond, width)
        if 0 <= top + y < board.height and first < last:
            memcpy(row + first - left, board.codes + board.cell_at(first, top + y), last - first)
            if board.marks != NULL:
                source = board.cell_at(first, top + y)
                memcpy(copy.marks + copy.cell_at(first - left, y), board.marks + source, last - first)
    if board.values != NULL:
        for code in range(ANY_COST, BLOCK + 1):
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
    if board.costly_doors or board.with_extra:
        copy_prices(board, copy, left, top)
    return copy


@cfunc
def copy_prices(board: Board, copy: Board, left: cint, top: cint) -> cint:
    """Give a window the costly doors and the extra costs of the board that it was cut from."""
    if board.costly_doors:
        for tile_id in range(length_of(board.tallies)):
            copy.set_costly(tile_id, board.tallies[tile_id].is_costly)
    if board.with_extra:
        for y in range(max(top, 0), min(top + copy.height, board.height)):
            for x in range(max(left, 0), min(left + copy.width, board.width)):
                if board.extras[board.cell_at(x, y)]:
                    copy.set_extra(copy.cell_at(x - left, y - top), board.extras[board.cell_at(x, y)])
    copy.summarise()


@cfunc
def copy_marks(copy: Board, at: cint, board: Board, cell: cint) -> cint:
    """Give a cell, whose tile has been copied, all else that its original has but the terrain."""
    if copy.codes[at] == DOOR:
        copy.set_costly(cast(cint, copy.values[at]), board.has_mechanic(cell))
    if (copy.marks_at(at) ^ board.marks_at(cell)) & ~NEAR_MECHANIC:
        copy.set_marks(at, ~NEAR_MECHANIC, board.marks_at(cell) & ~NEAR_MECHANIC)
    if copy.extra_at(at) != board.extra_at(cell):
        copy.set_extra(at, board.extra_at(cell))
        copy.summarise()


@cfunc
def copy_cell(copy: Board, board: Board, cell: cint) -> cint:
    """Copy one cell of a whole board to a window on it."""
    at = copy.cell_at(board.x_of(cell) - copy.left, board.y_of(cell) - copy.top)
    copy.put(at, board.codes[cell], board.value_of(cell))
    copy_marks(copy, at, board, cell)


def copy_cells(copy: Board, board: Board, cells: list[int]) -> None:
    for cell in cells:
        copy_cell(copy, board, cell)


@ccall
def copy_of(board: Board) -> Board:
    return window_of(board, 0, 0, board.width, board.height, SOLID)


@ccall
def copy_with_terrain(board: Board) -> Board:
    copy = copy_of(board)
    if board.with_terrain:
        copy.terrains, copy.with_terrain = cast(p_uint, take(copy.arena, board.size, 4)), board.with_terrain
        memcpy(copy.terrains, board.terrains, 4 * cast(size_t, board.size))
    return copy


def paste(board: Board, part: Board, left: cint, top: cint, new_ids: dict[int, int]) -> None:
    """Copy the tiles of a part into solid cells of a board, with other tile ids."""
    for y in range(part.height):
        for x in range(part.width):
            cell = part.cell_at(x, y)
            code, value = part.codes[cell], part.value_of(cell)
            if code != SOLID:
                board.put(board.cell_at(left + x, top + y), code, new_ids[int(value)] if has_id(code) else value)
            board.set_terrain(board.cell_at(left + x, top + y), part.terrain_at(cell))


def hold_the_same(one: Board, other: Board, other_ids: dict[int, int]) -> bool:
    """Tell whether two boards have the same tiles. `other_ids` maps the first's tile ids to those of equal tiles."""
    if one.width != other.width or one.height != other.height or memcmp(one.codes, other.codes, one.size):
        return False
    if one.values == NULL and not one.with_terrain and not other.with_terrain:
        return True
    for cell in range(one.size):
        value = one.value_of(cell)
        if has_id(one.codes[cell]):
            value = other_ids.get(int(value), -1)
        if value != other.value_of(cell) or one.terrain_at(cell) != other.terrain_at(cell):
            return False
    return True


def cells_by_terrain(board: Board) -> dict[int, list[int]]:
    found: dict[int, list[int]] = {}
    if board.with_terrain:
        for cell in range(board.size):
            if board.terrains[cell]:
                found.setdefault(board.terrains[cell], []).append(cell)
    return found
