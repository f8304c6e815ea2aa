"""The *relaxed* level, on which the mover has from the start all that any play could gain.

Every route of the real level is one of this level too, at no more cost, and here nothing needs remembering. So a search
over cells bounds them all.
"""

from dataclasses import replace
from typing import cast

from gridbreach.core import (
    MECHANIC_FEATURES,
    MoveRules,
    copy_of,
    floor_code,
    paced,
)
from gridbreach.model.encoding import DOOR, GATE
from gridbreach.model.tiles import Door
from gridbreach.model.wiring import MOST_KEYS

from .door_analysis import OPEN, SHUT, DoorAnalysis
from .relevance import RelevanceAnalysis


class RelaxedGrid:
    """A door that only asks to see a key stays a door, which keeps the bound tight. Any other that may open is open."""

    def __init__(self, doors: DoorAnalysis) -> None:
        self._board, self._tiles, self._mover = doors.board, doors.tiles, doors.mover
        lasting = (number for number in doors.possible if not doors.doors[number].consumes)
        shut = {number for number in lasting if doors.doors[number].group is None}
        opened = doors.possible - shut | doors.opened | ({doors.under_start} if doors.starts_on_door else set())
        if doors.board.features & MECHANIC_FEATURES and doors.mover.size == 1:
            self._relax_mechanics(doors, opened)
        self._kinds = doors.kinds(dict.fromkeys(shut, SHUT) | dict.fromkeys(opened, OPEN))

    def rules(self, bombs: int) -> MoveRules:
        """Return the moves of a mover that has so many bombs in hand. Nothing carries it on."""
        rules = self._tiles.move_rules(self._board, self._mover, self._kinds, bombs)
        if rules.rulebook is not None:
            rules.rulebook.never_carries = True
        return rules

    def _relax_mechanics(self, doors: DoorAnalysis, opened: set[int]) -> None:
        """Near a mechanic the rulebook decides, so the mover gets the names, and what is open becomes floor."""
        analysis = RelevanceAnalysis(doors)
        if analysis.varying:
            keys = {**doors.mover.keys, **dict.fromkeys(analysis.varying, MOST_KEYS)}
            self._mover = replace(doors.mover, keys=keys)
        # No link leads into a door that is shut.
        opened = opened | (analysis.steering_doors & doors.possible)
        costs = {number: min(cast(Door, doors.tiles.by_id[number]).cost, 1) for number in opened}
        costs |= {number: gate.cost for number, gate in analysis.gates.items() if analysis.varying & set(gate.unless)}
        if costs:
            self._board = board = copy_of(doors.board)
            for cell in paced(board.cells_with(DOOR) + board.cells_with(GATE)):
                if (cost := costs.get(int(board.get(cell)[1]))) is not None:
                    board.put(cell, floor_code(cost), cost)
