"""Regions on a map where an open door or a hole changes the moves elsewhere, so that they need the solver.

Two passes bracket the answer. The *sure* regions use only moves that can be made whatever has been opened. The *zones*
have all open and nobody carried, and no region spans two. Where a zone has several sure regions, the solver explores
from each of their *pieces*, and those whose pieces all reach each other are merged. A piece is a door that can steer a
mover, or a region of the map without all that carries or steers one, so its cells reach and are reached alike.

Ice and the starts of forced links are not explored from, so they stay out of a merger if opening something
can take a move away.
"""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from gridbreach.core import OutOfStates, copy_of, put_all, region_numbers, straight_steps
from gridbreach.model.encoding import FLOOR, HARD_WALL, ICE, SOLID, WALL

from ..limits import DEFAULT_MAX_STATES, undecided
from .door_analysis import DoorAnalysis
from .quest import Quest
from .relevance import RelevanceAnalysis
from .translate import solver_for


def solved_regions(doors: DoorAnalysis) -> tuple[memoryview, memoryview]:
    """Return what `region_numbers` would, if it remembered. Cells are counted row by row here, as they are there."""
    walls = [*doors.board.cells_with(WALL), *doors.board.cells_with(HARD_WALL)]
    breakable, lasting = (walls, []) if doors.mover.breaks else ([], walls)
    locked = doors.cells_of(doors.tiles.by_id.keys() - doors.possible)
    sure = _numbers(doors, lasting + locked, SOLID, is_wary=True)
    zones = _numbers(doors, breakable + doors.cells_of(doors.possible), FLOOR, never_carries=True)
    analysis = RelevanceAnalysis(doors)
    pieces = _pieces(doors, analysis.steering_doors) * (sure > 0)
    by_zone: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for first in np.unique(pieces, return_index=True)[1].tolist():
        if pieces[first]:
            by_zone[zones[first]][sure[first]].append(first)
    # A merger is named by a number that no sure region has.
    names = np.arange(sure.max() + 1)
    for zone in by_zone.values():
        for merger in _mergers(doors, zone) if len(zone) > 1 else ():
            names[merger] = len(names) + merger[0]
    may_harm = analysis.holes_harm or analysis.steering_doors & doors.possible
    return _in_reading_order(np.where(pieces, names[sure], sure) if may_harm else names[sure])


def _in_reading_order(names: NDArray[np.integer]) -> tuple[memoryview, memoryview]:
    # A 0 in front keeps that number for no region.
    _, firsts, indices = np.unique(np.append(0, names), return_index=True, return_inverse=True)
    numbers = firsts.argsort().argsort().astype(np.int32)[indices[1:]]
    return numbers.data.toreadonly(), np.bincount(numbers[numbers > 0], minlength=1).data


def _pieces(doors: DoorAnalysis, steering: set[int]) -> NDArray[np.int32]:
    board = doors.board
    ice, links = board.cells_with(ICE), [link for link in doors.grid.links if link.forced]
    pads = [board.cell_at(link.a.x - board.left, link.a.y - board.top) for link in links]
    ends = [board.cell_at(link.b.x - board.left, link.b.y - board.top) for link in links]
    beside = (board.cell_at(x + dx, y + dy) for x, y in map(board.xy_of, ice) for dx, dy in straight_steps())
    walls = [cell for cell in (*beside, *ends) if board.get(cell)[0] in (WALL, HARD_WALL)]
    alone = sorted({*doors.cells_of(doors.with_their_groups(steering))}.difference(pads))
    pieces = _numbers(doors, ice + pads + walls + alone, SOLID).copy()
    pieces[[y * board.width + x for x, y in map(board.xy_of, alone)]] = pieces.max() + 1 + np.arange(len(alone))
    return pieces


def _numbers(
    doors: DoorAnalysis, cells: list[int], code: int, *, never_carries: bool = False, is_wary: bool = False
) -> NDArray[np.int32]:
    """Return the regions of the map with another code in some cells."""
    board = copy_of(doors.board)
    put_all(board, cells, code, 0, 0)
    rulebook = doors.rulebook(board)
    rulebook.never_carries = never_carries
    return np.frombuffer(region_numbers(rulebook, is_wary)[0], np.int32)


def _mergers(doors: DoorAnalysis, zone: dict[int, list[int]]) -> list[list[int]]:
    """Return lists of two or more sure regions that all reach each other, given a cell of each of their pieces."""
    cells = [cell for firsts in zone.values() for cell in firsts]
    owners = np.repeat(list(zone), [len(firsts) for firsts in zone.values()])
    misses = {number: set[int]() for number in zone}
    for owner, cell in zip(owners.tolist(), cells, strict=True):
        misses[owner].update(owners[~_reached_from(doors, cell, cells)].tolist())
    mergers: list[list[int]] = []
    for number in zone:
        fitting = (m for m in mergers if not any(number in misses[other] or other in misses[number] for other in m))
        if merger := next(fitting, None):
            merger.append(number)
        else:
            mergers.append([number])
    return [merger for merger in mergers if len(merger) > 1]


def _reached_from(doors: DoorAnalysis, origin: int, wanted: list[int]) -> NDArray[np.bool_]:
    """Tell which of some cells can be reached from one."""
    board = doors.board
    start, *cells = (board.cell_at(index % board.width, index // board.width) for index in (origin, *wanted))
    doors = DoorAnalysis(doors.grid, doors.mover, start, fixed=True)
    try:
        reached = solver_for(doors, Quest(start, []), DEFAULT_MAX_STATES).reachable(sorted(cells))
    except OutOfStates as cause:
        raise undecided(cause, advice="keep doors and walls away from ice and forced links") from None
    return np.array([reached.has_seen(cell) for cell in cells], bool)
