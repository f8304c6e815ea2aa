"""Puts a question that needs an inventory to the solver, or to the general engine, in the core's terms."""

from typing import TypeAlias

from gridbreach.core import (
    ENGINES,
    FEATURES,
    Board,
    GeneralSolver,
    MoveRules,
    Objective,
    Rulebook,
    Solver,
    copy_of,
    paced,
)
from gridbreach.model.encoding import LOOT, LOOT_IF
from gridbreach.model.mover import collects
from gridbreach.model.tiles import Block, Loot, is_solid_thing

from ..limits import NO_LIMIT
from .door_analysis import DoorAnalysis
from .far_items import without_sealed_bombs
from .quest import Quest
from .relevance import RelevanceAnalysis

AnySolver: TypeAlias = Solver | GeneralSolver

# Among so many walls, a bomb slows the solver more than a search for it does.
_WALLS_WORTH_A_SEARCH = 256


def solver_for(
    doors: DoorAnalysis,
    quest: Quest,
    max_states: float,
    *,
    board: Board | None = None,
    for_checking: bool = False,
    toll: float = 0,
) -> AnySolver:
    """Return a solver for the doors' own board, or for another that shares its tile ids."""
    board, is_route = board or doors.board, (quest.goals != [] or quest.wins_with) and not for_checking
    has_many_holes = doors.bombs and board is doors.board and board.walls() >= _WALLS_WORTH_A_SEARCH
    # For a route, the dispatch has left out more already.
    if has_many_holes and not is_route and ENGINES["far_items"].accepts(board.features | doors.features()):
        doors = without_sealed_bombs(doors, quest.start)
    limit = max_states if for_checking or toll or quest.stops or quest.wins_with or doors.offer_choices() else NO_LIMIT
    watches_items = quest.collect or not is_route
    rulebook = rulebook_for_play(doors, board, watches_items)
    rules = doors.rules(doors.possible_kinds(), rulebook.board)
    rulebook.toll, rules.whole = toll, rules.whole and not toll
    features = rules.features | FEATURES["inventory"] | quest.features() | doors.features()
    features |= FEATURES["uses"] if rulebook.uses else 0
    if not ENGINES["solver"].accepts(features):
        return general_solver(doors, quest, limit, rulebook)
    analysis = RelevanceAnalysis(doors, watches_items=watches_items, shunned=quest.shunned, wins_with=quest.wins_with)
    objective = objective_of(doors, quest, rules, rulebook)
    return Solver(rulebook, analysis.relevance(quest.most_breaks), objective, quest.start, features, limit)


def rulebook_for_play(doors: DoorAnalysis, board: Board | None = None, wants_loot: bool = False) -> Rulebook:
    """Return the rules on a copy of the board, for a mover that uses things and pushes any lifted blocks."""
    board = copy_of(board or doors.board)
    rulebook, takes = doors.rulebook(board), collects(doors.mover) and not doors.fixed
    rulebook.uses = doors.uses or (takes and wants_loot and doors.tiles.table.has_solid_things)
    if doors.blocks:
        rulebook.set_blocks(doors.blocks.layer_on(board, doors.tiles))
    return rulebook


def general_solver(
    doors: DoorAnalysis, quest: Quest, max_states: float, rulebook: Rulebook | None = None
) -> GeneralSolver:
    rulebook = rulebook or doors.rulebook()
    rules = doors.rules(doors.possible_kinds(), rulebook.board)
    rules.whole &= not rulebook.toll
    ENGINES["general"].accepts(rules.features)
    return GeneralSolver(rulebook, objective_of(doors, quest, rules, rulebook), quest.start, rules.whole, max_states)


def objective_of(doors: DoorAnalysis, quest: Quest, rules: MoveRules, rulebook: Rulebook) -> Objective:
    goals, is_big = quest.goals, doors.mover.size > 1
    if goals and is_big and quest.heeds_needs:
        # A big body changes nothing, so which goals are open is settled from the start.
        goals = list(filter(rulebook.may_end_at, paced(goals)))
    if rulebook.uses:
        # A solid thing is never entered, so it is no goal, and no tour stops there.
        def is_open(cell: int) -> bool:
            return not is_solid_thing(doors.tiles.decode(*rules.board.get(cell)))

        goals = goals and list(filter(is_open, paced(goals))) if all(map(is_open, quest.stops)) else []
    return Objective(
        rules,
        goals,
        stops=list(quest.stops),
        loot=_loot_count(doors) if quest.collect else 0,
        roams=quest.roam,
        heeds_needs=quest.heeds_needs and not is_big,
        wins_with=quest.wins_with,
        accepted=sorted(quest.accepted),
        shunned=doors.tiles.names.get(quest.shunned or "", -1),
        most_breaks=quest.most_breaks,
    )


def _loot_count(doors: DoorAnalysis) -> int:
    board, tiles = doors.board, doors.tiles.by_id.items()
    covered = (number for number, tile in tiles if isinstance(tile, Block) and isinstance(tile.over, Loot))
    return board.count(LOOT) + board.count(LOOT_IF) + sum(map(board.tally, covered))
