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

from ..limits import NO_LIMIT
from .door_analysis import DoorAnalysis
from .far_items import without_sealed_bombs
from .quest import Quest
from .relevance import RelevanceAnalysis

AnySolver: TypeAlias = Solver | GeneralSolver

# Among so many walls, a bomb slows the solver more than a search for it does.
_WALLS_WORTH_A_SEARCH = 256


def solver_for(
    doors: DoorAnalysis, quest: Quest, max_states: float, *, board: Board | None = None, for_checking: bool = False
) -> AnySolver:
    """Return a solver for the doors' own board, or for another that shares its tile ids."""
    board, is_route = board or doors.board, quest.goals != [] and not for_checking
    has_many_holes = doors.bombs and board is doors.board and board.walls() >= _WALLS_WORTH_A_SEARCH
    # For a route, the dispatch has left out more already.
    if has_many_holes and not is_route and ENGINES["far_items"].accepts(board.features):
        doors = without_sealed_bombs(doors, quest.start)
    board = copy_of(board)
    rules, rulebook = doors.rules(doors.possible_kinds(), board), doors.rulebook(board)
    limit = max_states if for_checking or quest.stops or doors.offer_choices() else NO_LIMIT
    features = rules.features | FEATURES["inventory"] | quest.features()
    if not ENGINES["solver"].accepts(features):
        return general_solver(doors, quest, limit, board)
    watches_items = quest.collect or not is_route
    analysis = RelevanceAnalysis(doors, watches_items=watches_items, shunned=quest.shunned)
    objective = objective_of(doors, quest, rules, rulebook)
    return Solver(rulebook, analysis.relevance(quest.most_breaks), objective, quest.start, features, limit)


def general_solver(doors: DoorAnalysis, quest: Quest, max_states: float, board: Board | None = None) -> GeneralSolver:
    rules, rulebook = doors.rules(doors.possible_kinds(), board), doors.rulebook(board)
    ENGINES["general"].accepts(rules.features)
    return GeneralSolver(rulebook, objective_of(doors, quest, rules, rulebook), quest.start, rules.whole, max_states)


def objective_of(doors: DoorAnalysis, quest: Quest, rules: MoveRules, rulebook: Rulebook) -> Objective:
    goals, is_big = quest.goals, doors.mover.size > 1
    if goals and is_big and quest.heeds_needs:
        # A big body changes nothing, so which goals are open is settled from the start.
        goals = list(filter(rulebook.may_end_at, paced(goals)))
    return Objective(
        rules,
        goals,
        stops=list(quest.stops),
        loot=rules.board.count(LOOT) + rules.board.count(LOOT_IF) if quest.collect else 0,
        roams=quest.roam,
        heeds_needs=quest.heeds_needs and not is_big,
        accepted=sorted(quest.accepted),
        shunned=doors.tiles.names.get(quest.shunned or "", -1),
        most_breaks=quest.most_breaks,
    )
