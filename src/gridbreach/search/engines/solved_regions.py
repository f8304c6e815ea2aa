"""Regions on a map where an open door or a hole changes the moves elsewhere, so that they need the solver.

A *piece* is a region of the map without the cells that carry a mover or steer one that is carried; or it is one such
cell. All the cells of a piece reach the same cells, and are reached from the same. With every door open and nobody
carried, the pieces fall into *zones*, and no region spans two. So the solver explores only from pieces that share one.
"""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from gridbreach.core import Board, OutOfStates, copy_of, put_all, region_numbers
from gridbreach.model.encoding import DOOR, FLOOR, HARD_WALL, ICE, SOLID, WALL

from ..limits import DEFAULT_MAX_STATES, undecided
from .door_analysis import DoorAnalysis
from .quest import Quest
from .relevance import RelevanceAnalysis
from .translate import solver_for


def solved_regions(doors: DoorAnalysis) -> tuple[memoryview, memoryview]:
    """Return what `region_numbers` would, if it remembered."""
    board = doors.board
    walls = [*board.cells_with(WALL), *board.cells_with(HARD_WALL)] if doors.mover.breaks else []
    zones = _numbers(doors, [*walls, *_doors_among(board, doors.possible)], FLOOR, never_carries=True)
    pieces = _pieces(doors)
    numbers, firsts, sizes = np.unique(pieces, return_index=True, return_counts=True)
    by_zone = defaultdict(list)
    # A piece joins the first region that will have it, so the large ones go first.
    for first in firsts[numbers > 0][np.argsort(-sizes[numbers > 0], kind="stable")].tolist():
        by_zone[zones[first]].append(first)
    leaders = np.full(pieces.max() + 1, -1)
    for members in by_zone.values():
        for region in _split(doors, members):
            leaders[pieces[region]] = min(region)
    # The first cell of each region is now its name. A -1 at the end keeps 0 for no region, even if all cells have one.
    regions = np.unique(np.append(leaders[pieces], -1), return_inverse=True)[1][:-1].astype(np.int32)
    return regions.data.toreadonly(), np.bincount(regions[regions > 0], minlength=1).data


def _pieces(doors: DoorAnalysis) -> NDArray[np.int32]:
    board, steering = doors.board, RelevanceAnalysis(doors).steering_doors
    steering = steering.union(*(group for group in doors.groups.values() if not steering.isdisjoint(group)))
    ice = board.cells_with(ICE)
    beside = ((x + dx, y + dy) for x, y in map(board.xy_of, ice) for dx, dy in ((1, 0), (0, 1), (-1, 0), (0, -1)))
    ends = [(x - board.left, y - board.top) for link in doors.grid.links if link.forced for x, y in link[:2]]
    walls = (cell for cell in map(board.locate, beside) if board.get(cell)[0] in (WALL, HARD_WALL))
    apart = sorted({*ice, *walls, *map(board.locate, ends), *_doors_among(board, steering)})
    pieces, stands = _numbers(doors, apart, SOLID).copy(), _numbers(doors, [], SOLID) > 0
    alone = [y * board.width + x for x, y in map(board.xy_of, apart)]
    pieces[alone] = (pieces.max() + 1 + np.arange(len(alone))) * stands[alone]
    return pieces


def _doors_among(board: Board, tile_ids: set[int]) -> list[int]:
    return [cell for cell in board.cells_with(DOOR) if board.get(cell)[1] in tile_ids]


def _numbers(doors: DoorAnalysis, cells: list[int], code: int, never_carries: bool = False) -> NDArray[np.int32]:
    """Return the regions, row by row, of the map with another code in some cells."""
    board = copy_of(doors.board)
    put_all(board, cells, code, 0, 0)
    rulebook = doors.rulebook(board)
    rulebook.never_carries = never_carries
    return np.frombuffer(region_numbers(rulebook)[0], np.int32)


def _split(doors: DoorAnalysis, cells: list[int]) -> list[list[int]]:
    """Split some cells, counted row by row, into lists whose members all reach each other."""
    if len(cells) == 1:
        return [cells]
    reaches = np.array([_reached_from(doors, cell)[cells] for cell in cells])
    mutual, left, regions = reaches & reaches.T, np.ones(len(cells), np.bool_), []
    while left.any():
        region, fitting = [], left.copy()
        while fitting[index := fitting.argmax()]:
            region.append(cells[index])
            fitting &= mutual[index]
            fitting[index] = left[index] = False
        regions.append(region)
    return regions


def _reached_from(doors: DoorAnalysis, index: int) -> NDArray[np.bool_]:
    board = doors.board
    start, reached = (
        board.cell_at(index % board.width, index // board.width),
        np.zeros((board.height, board.width), "B"),
    )
    doors = DoorAnalysis(doors.grid, doors.mover, start, fixed=True)
    try:
        solver_for(doors, Quest(start, []), DEFAULT_MAX_STATES).reachable(None).write_seen(reached)
    except OutOfStates as cause:
        raise undecided(cause, advice="ask about a mover that breaks and opens nothing") from None
    return reached.ravel() > 0
