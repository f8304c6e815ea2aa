"""The order in which keys are found."""

from collections import defaultdict

from gridbreach.core import Board, check_deadline
from gridbreach.model.encoding import KEY, KEY_IF
from gridbreach.model.mover import collects
from gridbreach.model.tiles import Key

from .engines.door_analysis import DoorAnalysis
from .engines.translate import AnySolver


def key_name_at(doors: DoorAnalysis, board: Board, cell: int) -> str:
    check_deadline()
    key = doors.tiles.decode(*board.get(cell))
    assert isinstance(key, Key), "the board is the question's own copy"
    return key.name


def key_stages(doors: DoorAnalysis, board: Board, solver: AnySolver) -> list[set[str]]:
    """Return sets of key names, each found with the keys of those before it, as if nothing were used up."""
    cells = board.cells_with(KEY) + board.cells_with(KEY_IF) if collects(doors.mover) else []
    first: dict[str, int] = {}
    for cell, stage in zip(cells, solver.stages(cells) if cells else [], strict=True):
        if stage is not None:
            name = key_name_at(doors, board, cell)
            first[name] = min(stage, first.get(name, stage))
    stages = defaultdict(set)
    for name, stage in first.items():
        stages[stage].add(name)
    return [stages[stage] for stage in sorted(stages)]
