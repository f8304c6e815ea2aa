"""Picks the engines for a field: one search over cells where that is exact, and otherwise the solver's help."""

from array import array
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeAlias

from gridbreach.core import (
    ENGINES,
    FEATURES,
    MECHANIC_FEATURES,
    Board,
    FieldFollower,
    MoveRules,
    Rulebook,
    eroded,
    paced,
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
from .gateways import inventory_beyond_gateways
from .per_cell_field import PerCellFollower

Follower: TypeAlias = FieldFollower | PerCellFollower
Repair: TypeAlias = Callable[[MoveRules], FieldFollower | None]

_LABEL_ASTAR = ENGINES["label_astar"]
_BIG_BODY, _EXTRA_COSTS = FEATURES["big_body"], FEATURES["extra_costs"]
# No board is as wide and as high as this, so no larger body need be told from it.
_LARGEST_SIZE = 2**15


def follower_for(
    board: Board,
    tiles: TileSet,
    mover: Mover,
    goals: list[int],
    values: Sequence[float] | None,
    repair: Repair | None = None,
    may_be_whole: bool = True,
) -> tuple[Follower, bool]:
    """Return what answers for a field, on a board that nobody else edits; and whether its routes' costs are whole.

    `repair` may make the search over cells from an earlier one, for the same goals, in place of a new search.
    """
    doors = _doors_on(board, tiles, mover) if board.features else None
    if doors and board.count(GOAL_IF):
        goals, values = open_goals(doors.rulebook(), goals, values)
    rules = tiles.move_rules(board, mover, doors.plain_kinds() if doors else b"")
    size = mover.size if mover.size < _LARGEST_SIZE else _LARGEST_SIZE
    whole, features = rules.whole and may_be_whole, rules.features
    if features & _BIG_BODY and ENGINES["erosion"].accepts(features):
        # A big body changes nothing, so it has the moves of a point on the board of the places where it fits.
        point = replace(mover, size=1)
        anchors = eroded(tiles.rulebook(board, point, fixed=True), size)
        rules = NO_TILES.move_rules(anchors, point)
    if doors:
        features |= FEATURES["inventory"] if _has_mixed_gateway(doors) else inventory_beyond_gateways(doors)
    if not (plain := repair and repair(rules)):
        plain = FieldFollower(rules, goals, values, size, whole, Pos, Step)
        if plain.overflows():
            raise CostOverflow
    if _LABEL_ASTAR.accepts(features):
        return plain, whole
    kind = PerCellFollower
    if ENGINES["door_seeds"].accepts(features):
        kind = DoorSeededFollower
    elif ENGINES["field_bounds"].accepts(features):
        kind = BoundedFollower
    return kind(grid_on(board, Definitions(tiles)), mover, goals, values, plain), whole


def _has_mixed_gateway(doors: DoorAnalysis) -> bool:
    """Tell whether unlike doors of one group adjoin. A search over cells would open the second one again."""
    mixed = {door: group for group, members in doors.groups.items() if members[1:] for door in members}
    if doors.held.isdisjoint(mixed):
        return False
    board = doors.board
    door_at = {board.xy_of(cell): int(board.get(cell)[1]) for cell in board.cells_with(DOOR)}
    return any(
        (other := door_at.get(beside, door)) != door and mixed.get(other) == mixed[door]
        for (x, y), door in door_at.items()
        if door in mixed
        for beside in ((x + 1, y), (x, y + 1))
    )


def open_goals(
    rulebook: Rulebook, goals: list[int], values: Sequence[float] | None
) -> tuple[list[int], Sequence[float] | None]:
    """Leave out the goals whose `needs` do not hold. In a field no key or flag changes, so they never will."""
    may_end_at = rulebook.may_end_at
    if values is not None:
        values = array("d", (value for goal, value in zip(paced(goals), values, strict=True) if may_end_at(goal)))
    return list(filter(may_end_at, paced(goals))), values


def _doors_on(board: Board, tiles: TileSet, mover: Mover) -> DoorAnalysis | None:
    if board.count(DOOR) or board.features & MECHANIC_FEATURES & ~_EXTRA_COSTS:
        return DoorAnalysis(grid_on(board, Definitions(tiles)), mover, fixed=True)
    return None
