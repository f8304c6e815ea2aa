"""Puts a question that needs an inventory to the fastest solver that supports it, in that solver's terms."""

from collections import defaultdict
from typing import TypeAlias

from gridbreach.core import (
    CODES,
    ENGINES,
    FEATURES,
    Board,
    ContractedSolver,
    GeneralSolver,
    Lock,
    MoveRules,
    Objective,
    PlannerSolver,
    Rulebook,
    Task,
    check_deadline,
    copy_of,
)
from gridbreach.model.encoding import LOOT, LOOT_IF
from gridbreach.model.tiles import Door, Key

from ..limits import NO_LIMIT
from .door_analysis import DoorAnalysis
from .quest import Quest
from .relevance import RelevanceAnalysis

Solver: TypeAlias = PlannerSolver | ContractedSolver | GeneralSolver

# The core counts keys in 30 bits. It reads an amount past that as "never".
_NEVER = 2**30 + 1
_FREE: Lock = (0, 0, False, 0, False)


def solver_for(
    doors: DoorAnalysis, quest: Quest, max_states: float, *, board: Board | None = None, for_checking: bool = False
) -> Solver:
    """Return a solver for the doors' own board, or for another that shares its tile ids."""
    board = board or doors.board
    rules = doors.rules(doors.planner_kinds(), board)
    limit = max_states if doors.offer_choices() or quest.stops or for_checking else NO_LIMIT
    locks, counters = locks_and_counters(doors)
    features = rules.features | FEATURES["inventory"] | quest.features()
    if not ENGINES["planner"].accepts(features):
        if not ENGINES["contracted"].accepts(features):
            return general_solver(doors, quest, limit, board)
        board = copy_of(board)
        rules, rulebook = doors.rules(doors.planner_kinds(), board), doors.rulebook(board)
        watches_items = for_checking or quest.collect or quest.goals == []
        relevance = RelevanceAnalysis(doors, watches_items=watches_items, shunned=quest.shunned).relevance()
        objective = objective_of(doors, quest, rules, rulebook)
        return ContractedSolver(rules, rulebook, relevance, objective, quest.start, features, limit)
    if quest.shunned is not None:
        rules = doors.rules(doors.planner_kinds(), _without_keys(doors, board, quest.shunned))
    task = Task(rules, quest.start, quest.goals or [], list(quest.stops) or None, locks, counters, quest.most_breaks)
    return PlannerSolver(task, doors.rulebook(board), limit, for_checking)


def _without_keys(doors: DoorAnalysis, board: Board, name: str) -> Board:
    board = copy_of(board)
    for cell in doors.cells_of_key(name):
        board.put(cell, CODES["excluded"], 0)
    return board


def general_solver(doors: DoorAnalysis, quest: Quest, max_states: float, board: Board | None = None) -> GeneralSolver:
    rules, rulebook = doors.rules(doors.planner_kinds(), board), doors.rulebook(board)
    ENGINES["general"].accepts(rules.features)
    return GeneralSolver(rulebook, objective_of(doors, quest, rules, rulebook), quest.start, rules.whole, max_states)


def objective_of(doors: DoorAnalysis, quest: Quest, rules: MoveRules, rulebook: Rulebook) -> Objective:
    goals, is_big = quest.goals, doors.mover.size > 1
    if goals and is_big and quest.heeds_needs:
        # A big body changes nothing, so which goals are open is settled from the start.
        goals = list(filter(rulebook.may_end_at, goals))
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


def locks_and_counters(doors: DoorAnalysis) -> tuple[list[Lock], list[tuple[int, int]]]:
    """Return the doors and keys in the planner's terms. A check asks more than once, so they are kept."""
    if doors.for_planner is None:
        doors.for_planner = _worked_out(doors)
    return doors.for_planner


def _worked_out(doors: DoorAnalysis) -> tuple[list[Lock], list[tuple[int, int]]]:
    """A name of key becomes a resource only if the mover could run short of it."""
    usable = {number: door for number in sorted(doors.possible) if doors.within_means(door := doors.doors[number])}
    demand = _demand(doors, usable)
    resources: dict[str, int] = {}
    counters = [(0, doors.bombs)]
    for name, wanted in sorted(demand.items()):
        held = doors.mover.keys.get(name, 0)
        if held < wanted:
            cap = min(wanted, held + doors.supply[name])
            if cap >= _NEVER - 1:
                raise ValueError(f"the doors need {wanted:,} of key {name!r}; the limit is {_NEVER - 2:,}")
            resources[name] = len(counters)
            counters.append((held, cap))

    # A key that this mover does not pick up has no supply, and is plain floor.
    locks = [_FREE] * doors.tiles.size
    for number, tile in doors.tiles.by_id.items():
        if isinstance(tile, Key) and doors.supply[tile.name]:
            locks[number] = (resources.get(tile.name, 0), *_FREE[1:])
    consumed = {door.key for door in usable.values() if door.consumes and door.key in resources}
    group_numbers = {group: number for number, group in enumerate(doors.groups, start=1)}
    for number in doors.possible:
        check_deadline()
        door = doors.doors[number]
        members = doors.groups.get(door.group, [number])
        # A group that could be opened again at any time, from any side, need not be remembered.
        alike = len(members) == 1 and (doors.board.tally(number) == 1 or not doors.mover.diagonal)
        group = 0 if alike and door.key not in consumed else group_numbers.get(door.group, 0)
        resource = resources.get(door.key or "", 0)
        if number not in usable:
            locks[number] = (0, _NEVER, False, group, False)
        else:
            amount = door.count if resource else 0
            locks[number] = (resource, amount, door.consumes and resource > 0, group, len(members) == 1)
    return locks, counters


def _demand(doors: DoorAnalysis, usable: dict[int, Door]) -> dict[str, int]:
    """Return, per name, a number of keys that opens every door in any order."""
    spent: defaultdict[str, int] = defaultdict(int)
    shown: defaultdict[str, int] = defaultdict(int)
    for number, door in usable.items():
        if door.key is None:
            continue
        if door.consumes:
            spent[door.key] += door.count * (doors.board.tally(number) if door.group is None else 1)
        else:
            shown[door.key] = max(shown[door.key], door.count)
    return {name: spent[name] + shown[name] for name in spent | shown}
