"""The *relaxed* level, on which the mover has from the start all that any play could gain.

Every route of the real level is one of this level too, at no more cost, and here nothing needs remembering. So a search
over cells bounds them all.
"""

from dataclasses import replace

from gridbreach.core import (
    FEATURES,
    MECHANIC_FEATURES,
    Board,
    MoveRules,
    cells_that_steer,
    copy_of,
    floor_code,
    put_all,
)
from gridbreach.model.definitions import Definitions, TileSet
from gridbreach.model.encoding import DOOR, FLOOR, GATE, ICE
from gridbreach.model.wiring import MOST_KEYS

from .door_analysis import OPEN, SHUT, DoorAnalysis
from .relevance import RelevanceAnalysis


class RelaxedGrid:
    """A door that only asks to see a key stays a door, which keeps the bound tight. Any other that may open is open."""

    def __init__(self, doors: DoorAnalysis) -> None:
        self._board, self._tiles, self._mover = doors.board, doors.tiles, doors.mover
        kinds = dict.fromkeys(doors.possible, SHUT)
        for number, door in doors.doors.items():
            if number == doors.under_start or (number in kinds and (door.consumes or door.group is not None)):
                kinds[number] = OPEN
        kinds |= dict.fromkeys(doors.opened, OPEN)
        if doors.board.features & MECHANIC_FEATURES and doors.mover.size == 1:
            self._relax_mechanics(doors, kinds)
        self._kinds = doors.kinds(kinds)

    def rules(self, bombs: int) -> MoveRules:
        """Return the moves of a mover that has so many bombs in hand."""
        return self._tiles.move_rules(self._board, self._mover, self._kinds, bombs)

    def _relax_mechanics(self, doors: DoorAnalysis, kinds: dict[int, int]) -> None:
        """Near a mechanic the rulebook decides, so the level itself is changed. Nothing carries a mover on."""
        board, analysis = doors.board, RelevanceAnalysis(doors)
        if analysis.varying:
            keys = {**doors.mover.keys, **dict.fromkeys(analysis.varying, MOST_KEYS)}
            self._mover = replace(doors.mover, keys=keys)
        # No link leads into a door that is shut.
        at_links = {number for code, number in cells_that_steer(board, self._tiles.wiring.table) if code == DOOR}
        costs = {
            number: min(doors.doors[number].cost, 1) for number in kinds if kinds[number] == OPEN or number in at_links
        }
        costs |= {number: gate.cost for number, gate in analysis.gates.items() if analysis.varying & set(gate.unless)}
        if not (costs or board.features & (FEATURES["ice"] | FEATURES["forced_links"])):
            return
        self._board = board = copy_of(board)
        self._tiles = _unforced(doors.tiles, board)
        put_all(board, board.cells_with(ICE), FLOOR, 1, 0)
        for code in (DOOR, GATE) if costs else ():
            for cell in board.cells_with(code):
                if (cost := costs.get(int(board.get(cell)[1]))) is not None:
                    board.put(cell, floor_code(cost), cost)


def _unforced(tiles: TileSet, board: Board) -> TileSet:
    """Make every forced link of a board one that may be taken or left."""
    if not board.features & FEATURES["forced_links"]:
        return tiles
    definitions = Definitions(tiles)
    pairs = {(link.a, link.b) for link in tiles.wiring.links if link.forced}
    definitions.unlink(board, *pairs)
    definitions.link(board, *(link._replace(forced=False) for link in tiles.wiring.links if (link.a, link.b) in pairs))
    return definitions.now()
