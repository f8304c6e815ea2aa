"""Picks the engines for a field: one search over cells where that is exact, and otherwise the planner's help."""

from dataclasses import replace

from gridbreach.core import (
    ENGINES,
    FEATURES,
    MECHANIC_FEATURES,
    Board,
    FieldFollower,
    MoveRules,
    eroded,
    with_exclusions,
)
from gridbreach.model.definitions import NO_TILES, Definitions, TileSet
from gridbreach.model.encoding import DOOR, GOAL_IF
from gridbreach.model.errors import CostOverflow
from gridbreach.model.grid import grid_on
from gridbreach.model.mover import Mover
from gridbreach.model.position import Pos
from gridbreach.model.route import Step

from .bounded_field import BoundedFollower
from .door_analysis import DoorAnalysis
from .door_seeded_field import DoorSeededFollower
from .per_cell_field import PerCellFollower
from .relevance import inventory_feature

_LABEL_ASTAR = ENGINES["label_astar"]
_BIG_BODY, _EXTRA_COSTS = FEATURES["big_body"], FEATURES["extra_costs"]


def follower_for(
    board: Board, tiles: TileSet, mover: Mover, goals: list[int], values: list[float] | None
) -> tuple[FieldFollower | PerCellFollower, bool]:
    """Return what answers for a field, on a board that nobody else edits; and whether its routes' costs are whole."""
    doors = None
    if board.count(DOOR) or board.features & MECHANIC_FEATURES & ~_EXTRA_COSTS:
        doors = DoorAnalysis(grid_on(board, Definitions(tiles)), mover, fixed=True)
        if board.count(GOAL_IF):
            goals, values = _open_goals(doors, goals, values)
    kinds = doors.plain_kinds() if doors else b""
    rules = tiles.move_rules(board, mover, kinds)
    features = rules.features | (inventory_feature(doors) if doors else 0)
    searched = _simplified(rules, tiles, mover, kinds) if features & (_BIG_BODY | _EXTRA_COSTS) else rules
    plain = FieldFollower(searched, goals, values, min(mover.size, 2**15), rules.whole, Pos, Step)
    if plain.overflows():
        raise CostOverflow
    if _LABEL_ASTAR.accepts(features):
        return plain, rules.whole
    kind = PerCellFollower
    if ENGINES["door_seeds"].accepts(features):
        kind = DoorSeededFollower
    elif ENGINES["field_bounds"].accepts(features):
        kind = BoundedFollower
    return kind(grid_on(board, Definitions(tiles)), mover, goals, values, plain), rules.whole


def _open_goals(
    doors: DoorAnalysis, goals: list[int], values: list[float] | None
) -> tuple[list[int], list[float] | None]:
    may_end_at = doors.rulebook().may_end_at
    if values is not None:
        values = [value for goal, value in zip(goals, values, strict=True) if may_end_at(goal)]
    return list(filter(may_end_at, goals)), values


def _simplified(rules: MoveRules, tiles: TileSet, mover: Mover, door_kinds: bytes) -> MoveRules:
    if mover.size > 1 and ENGINES["erosion"].accepts(rules.features):
        point = replace(mover, size=1)
        anchors = eroded(tiles.rulebook(rules.board, point, fixed=True), min(mover.size, 2**15))
        return NO_TILES.move_rules(anchors, point)
    if mover.size == 1 and ENGINES["exclusions"].accepts(rules.features) and (board := with_exclusions(rules.board)):
        return tiles.move_rules(board, mover, door_kinds)
    return rules
