"""Puts a question that needs an inventory to the planner, or else to the general engine, in their terms."""

from collections import Counter
from math import inf
from typing import TypeAlias

from gridbreach.core import ENGINES, FEATURES, Board, GeneralSolver, Lock, PlannerSolver, Task, check_deadline
from gridbreach.model.tiles import Door, Key

from ..limits import NO_LIMIT
from .door_analysis import DoorAnalysis

Solver: TypeAlias = PlannerSolver | GeneralSolver

# The core counts keys in 30 bits. It reads an amount past that as "never".
_NEVER = 2**30 + 1
_FREE: Lock = (0, 0, False, 0, False)


def solver_for(
    doors: DoorAnalysis,
    start: int,
    goals: list[int],
    max_states: float,
    *,
    board: Board | None = None,
    stops: list[int] | None = None,
    most_breaks: float = inf,
    for_checking: bool = False,
) -> Solver:
    """Return a solver for the doors' own board, or for another that shares its tile ids."""
    rules = doors.rules(doors.planner_kinds(), board)
    limit = max_states if doors.offer_choices() or stops or for_checking else NO_LIMIT
    locks, counters = _locks_and_counters(doors)
    if ENGINES["planner"].accepts(rules.features | FEATURES["inventory"] | (FEATURES["stops"] if stops else 0)):
        task = Task(rules, start, goals, stops, locks, counters, most_breaks)
        return PlannerSolver(task, doors.rulebook(board), limit, for_checking)
    return general_solver(doors, start, goals, limit, board=board, stops=stops, most_breaks=most_breaks)


def general_solver(
    doors: DoorAnalysis,
    start: int,
    goals: list[int],
    max_states: float,
    *,
    board: Board | None = None,
    stops: list[int] | None = None,
    most_breaks: float = inf,
) -> GeneralSolver:
    rules = doors.rules(doors.planner_kinds(), board)
    ENGINES["general"].accepts(rules.features)
    return GeneralSolver(rules, doors.rulebook(board), start, goals, stops, most_breaks, max_states)


def _locks_and_counters(doors: DoorAnalysis) -> tuple[list[Lock], list[tuple[int, int]]]:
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
        resource = resources.get(door.key, 0)
        if number not in usable:
            locks[number] = (0, _NEVER, False, group, False)
        else:
            amount = door.count if resource else 0
            locks[number] = (resource, amount, door.consumes and resource > 0, group, len(members) == 1)
    return locks, counters


def _demand(doors: DoorAnalysis, usable: dict[int, Door]) -> Counter[str]:
    """Return, per name, a number of keys that opens every door in any order."""
    spent: Counter[str] = Counter()
    shown: Counter[str] = Counter()
    for number, door in usable.items():
        if door.consumes:
            spent[door.key] += door.count * (doors.board.tally(number) if door.group is None else 1)
        else:
            shown[door.key] = max(shown[door.key], door.count)
    return spent + shown
