"""Puts a question to the planner in the core's terms: numbered resources and locks."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf

from gridbreach.core import Board, Lock, OutOfStates, Solver, Task
from gridbreach.model.errors import SearchLimit
from gridbreach.model.tiles import Door, Key

from .door_analysis import DoorAnalysis, rules_for

NO_LIMIT = inf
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
    """Return a solver for the doors' own board, or for another that shares its fittings."""
    rules = rules_for(board or doors.board, doors.mover, doors.planner_kinds())
    locks, counters = _locks_and_counters(doors)
    task = Task(rules, start, goals, stops, locks, counters, most_breaks)
    return Solver(task, max_states if doors.offer_choices() or stops or for_checking else NO_LIMIT, for_checking)


@contextmanager
def limit_explained(max_states: float, advice: str) -> Iterator[None]:
    try:
        yield
    except OutOfStates:
        raise SearchLimit(f"undecided: the search outgrew max_states={max_states:,}; raise that, or {advice}") from None


def _locks_and_counters(doors: DoorAnalysis) -> tuple[list[Lock], list[tuple[int, int]]]:
    """A name of key becomes a resource only if the mover could run short of it."""
    usable = {number: door for number in sorted(doors.possible) if doors.within_means(door := doors.doors[number])}
    demand = _demand(doors, usable)
    resources: dict[str, int] = {}
    counters = [(0, doors.bombs)]
    for name, wanted in demand.items():
        held = doors.mover.keys.get(name, 0)
        if held < wanted:
            cap = min(wanted, held + doors.supply[name])
            if cap >= _NEVER - 1:
                raise ValueError(f"the doors need {wanted:,} of key {name!r}; the limit is {_NEVER - 2:,}")
            resources[name] = len(counters)
            counters.append((held, cap))

    # A key that this mover does not pick up has no supply, and is plain floor.
    locks = [
        (resources.get(tile.name, 0), *_FREE[1:]) if isinstance(tile, Key) and doors.supply[tile.name] else _FREE
        for tile in doors.fittings
    ]
    consumed = {door.key for door in usable.values() if door.consumes and door.key in resources}
    group_numbers = {group: number for number, group in enumerate(doors.groups, start=1)}
    for number in doors.possible:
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
