"""Picks the engines for regions: one pass over the cells where that is exact, and otherwise the solver's help."""

from dataclasses import replace

from gridbreach.core import FEATURES, Board, eroded, region_numbers
from gridbreach.model.definitions import NO_TILES, Definitions, TileSet
from gridbreach.model.encoding import DOOR
from gridbreach.model.grid import grid_on
from gridbreach.model.mover import Mover

from .door_analysis import DoorAnalysis
from .relevance import RelevanceAnalysis


def numbered_regions(board: Board, tiles: TileSet, mover: Mover) -> tuple[memoryview, memoryview]:
    """Return each cell's region, row by row, and each region's size. Nobody else may edit the board."""
    if mover.size > 1:
        point = replace(mover, size=1)
        anchors = eroded(tiles.rulebook(board, point, fixed=True), min(mover.size, board.width + 1))
        return numbered_regions(anchors, NO_TILES, point)
    may_open = board.features and (board.count(DOOR) or mover.breaks)
    if may_open and _needs_memory(doors := DoorAnalysis(grid_on(board, Definitions(tiles)), mover, fixed=True)):
        from .solved_regions import solved_regions

        return solved_regions(doors)
    return region_numbers(tiles.rulebook(board, mover, fixed=True))


def _needs_memory(doors: DoorAnalysis) -> bool:
    """Tell whether the cells that a mover can reach may depend on what it has opened on the way."""
    analysis, mover = RelevanceAnalysis(doors), doors.mover
    if doors.possible != doors.held or analysis.holes_harm or analysis.steering_doors & doors.held:
        return True
    # A diagonal enters a door that was opened from elsewhere. That is new only if the mover cannot go round by a side.
    has_no_way_round = mover.corners == "squeeze" or bool(doors.board.features & FEATURES["forced_links"])
    return mover.diagonal and has_no_way_round and any(not doors.held.isdisjoint(g) for g in doors.groups.values())
