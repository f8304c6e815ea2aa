"""The order in which keys are found."""

from collections import defaultdict

from gridbreach.core import Board, Solver, stages_of
from gridbreach.model.encoding import KEY
from gridbreach.model.mover import collects
from gridbreach.model.tiles import Key

from .engines.door_analysis import DoorAnalysis


def key_name_at(doors: DoorAnalysis, board: Board, cell: int) -> str:
    key = doors.fittings[int(board.get(cell)[1])]
    return key.name if isinstance(key, Key) else key.key


def key_stages(doors: DoorAnalysis, board: Board, solver: Solver) -> list[set[str]]:
    """Return sets of key names, each found with the keys of those before it, as if nothing were used up."""
    cells = board.cells_with(KEY) if collects(doors.mover) else []
    first: dict[str, int] = {}
    for cell, stage in zip(cells, stages_of(solver.regions, cells), strict=True):
        if stage is not None:
            name = key_name_at(doors, board, cell)
            first[name] = min(stage, first.get(name, stage))
    stages = defaultdict(set)
    for name, stage in first.items():
        stages[stage].add(name)
    return [stages[stage] for stage in sorted(stages)]
