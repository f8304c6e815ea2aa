"""The doors and keys in the digger's terms. A *resource* is a name of key that the mover could run short of."""

from collections import defaultdict
from typing import TypeAlias

from gridbreach.core import check_deadline
from gridbreach.model.tiles import Door, Key

from ..door_analysis import MOST_KEYS, DoorAnalysis

# (resource, amount, consumes, group, is_sole_key) for a door; for a key only the resource counts, and 0 means none.
Lock: TypeAlias = tuple[int, int, bool, int, bool]

# No mover has so many keys to spend.
_NEVER = MOST_KEYS + 2
_FREE: Lock = (0, 0, False, 0, False)


def locks_and_counters(doors: DoorAnalysis) -> tuple[list[Lock], list[tuple[int, int]]]:
    """Return the lock of each tile id; and per resource, how many the mover holds and how many it could use."""
    usable = {number: door for number in sorted(doors.possible) if doors.within_means(door := doors.doors[number])}
    demand = _demand(doors, usable)
    resources: dict[str, int] = {}
    counters = [(0, doors.bombs)]
    for name, wanted in sorted(demand.items()):
        held = doors.mover.keys.get(name, 0)
        if held < wanted:
            doors.check_key_count(name, wanted)
            resources[name] = len(counters)
            counters.append((held, min(wanted, held + doors.supply[name])))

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
