"""Goals that are given as an area: by a mask, or as all that lies within some distance."""

import cython
from cython import compiled
from cython import address, cast, int as cint, uchar
from cython.cimports.libc.math import INFINITY

if not compiled:
    from ..containers.memory import Arena, IntVector, take_ints, vector_of
    from ..interrupts import InterruptCheck, check_deadline, count_work
    from .board import Board
    from .cell_codes import SOLID


def cells_in_mask(board: Board, mask: cython.const[uchar][:, ::1]) -> list[int]:
    """Return, in order, the cells at which an array of the board's shape is not 0."""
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


def spread_goals(
    board: Board, cells: list[int], values: list[float] | None, distance: cint, headings: cint
) -> tuple[list[int], list[float]]:
    """Return, in order, the cells within so many steps of a goal on open ground, each with the least value there.

    Solid cells are left out, unless they are goals themselves. No `values` means that all are 0.
    """
    arena: Arena = Arena()
    # Per cell, where it stands in `found`, from 1.
    places = take_ints(arena, board.size)
    found: IntVector = vector_of(cells)
    least: list[float] = [0.0] * len(cells) if values is None else values.copy()
    for index in range(found.size):
        places[found.items[index]] = index + 1
    interrupts: InterruptCheck = InterruptCheck(0, 0, 0)
    frontier: dict[int, float] = dict(zip(cells, least, strict=True))
    for _ in range(distance):
        improved: dict[int, float] = {}
        for here, value in frontier.items():
            count_work(address(interrupts), 8 * headings)
            for heading in range(headings):
                cell: cint = cast(cint, here) + board.offsets[heading]
                if not (0 <= board.x_of(cell) < board.width and 0 <= board.y_of(cell) < board.height):
                    continue
                if not places[cell]:
                    found.push(cell)
                    least.append(INFINITY)
                    places[cell] = found.size
                if value < least[places[cell] - 1]:
                    least[places[cell] - 1] = improved[cell] = value
        frontier = improved
    kept = [found.items[at] for at in range(found.size) if at < len(cells) or board.codes[found.items[at]] != SOLID]
    kept.sort()
    return kept, [least[places[cast(cint, each)] - 1] for each in kept]
