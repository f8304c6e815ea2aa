"""The phases of a route: which keys it has taken so far, and which doors it has opened for good."""

from collections import defaultdict
from typing import NamedTuple

from gridbreach.core import Board, check_deadline
from gridbreach.model.encoding import DOOR, KEY

from ..door_analysis import DoorAnalysis
from .locks import locks_and_counters


class Phase(NamedTuple):
    """`keys` and `wanted` have, per resource, how many are in hand, and how many more could be of use.

    `used` has the keys that are gone, while more of them are wanted, and the doors and groups that are open.
    """

    keys: tuple[int, ...]
    wanted: tuple[int, ...]
    used: frozenset[int]
    # The events so far that a route might turn back after: all but spending a key on a door.
    gains: int


class Passage(NamedTuple):
    """What a phase makes of the map. To enter a key's cell is not yet to take it, so keys are floor.

    shut: the doors that cannot be opened.
    closed: those that can, which ends the phase.
    exits: for each next phase, the cells at which it begins.
    """

    shut: list[int]
    closed: list[int]
    exits: dict[Phase, list[int]]


class Phases:
    """keys: per resource, the cells of its keys.

    locks: by its cell, the lock of each door that some play might open.
    gain_doors: the doors whose opening is a gain.
    """

    def __init__(self, doors: DoorAnalysis, board: Board, start: int) -> None:
        locks, counters = locks_and_counters(doors)
        self.keys: dict[int, list[int]] = defaultdict(list)
        for cell in board.cells_with(KEY):
            if (number := int(board.get(cell)[1])) < len(locks) and locks[number][0]:
                self.keys[locks[number][0]].append(cell)
        tile_ids = {cell: int(board.get(cell)[1]) for cell in board.cells_with(DOOR) if cell != start}
        self.locks = {cell: locks[number] for cell, number in tile_ids.items() if number in doors.possible}
        self._spent = {resource for resource, _, consumes, _, _ in self.locks.values() if consumes}
        self._passages: dict[Phase, Passage] = {}
        wanted = (0, *(cap - held for held, cap in counters[1:]))
        self.first = Phase(tuple(held for held, _ in counters), wanted, frozenset(), 0)
        for resource, cells in self.keys.items():
            if start in cells and wanted[resource]:
                self.first = self._after_key(self.first, resource, start)._replace(gains=0)
        self.gain_doors = list(filter(self._is_gain, self.locks))
        self.most_gains = sum(self.first.wanted) + len(set(map(self._name_of, self.gain_doors)))

    def passage(self, phase: Phase) -> Passage:
        if phase not in self._passages:
            self._passages[phase] = self._passage(phase)
        return self._passages[phase]

    def _passage(self, phase: Phase) -> Passage:
        shut, closed, exits = [], [], defaultdict(list)
        for resource, cells in self.keys.items():
            for cell in cells if phase.wanted[resource] else ():
                check_deadline()
                if cell not in phase.used:
                    exits[self._after_key(phase, resource, cell)].append(cell)
        for cell, (resource, amount, consumes, _, _) in self.locks.items():
            check_deadline()
            name = self._name_of(cell)
            if name in phase.used:
                continue
            if phase.keys[resource] < amount:
                shut.append(cell)
            elif consumes or self._is_gain(cell):
                keys = _changed(phase.keys, resource, -amount * consumes)
                exits[Phase(keys, phase.wanted, phase.used | {name}, phase.gains + self._is_gain(cell))].append(cell)
                closed.append(cell)
        return Passage(shut, closed, dict(exits))

    def _name_of(self, door: int) -> int:
        """Return what `used` has once a door is open: its group, negated, or else its cell."""
        return -self.locks[door][3] or door

    def _is_gain(self, door: int) -> bool:
        """Tell whether it can pay to open a door early: for others of its group, or while the keys are in hand."""
        resource, amount, consumes, group, is_sole_key = self.locks[door]
        return bool(group and not is_sole_key) or bool(amount and not consumes and resource in self._spent)

    def _after_key(self, phase: Phase, resource: int, cell: int) -> Phase:
        wanted = _changed(phase.wanted, resource, -1)
        used = phase.used | {cell} if wanted[resource] else phase.used.difference(self.keys[resource])
        return Phase(_changed(phase.keys, resource, 1), wanted, used, phase.gains + 1)


def _changed(counts: tuple[int, ...], resource: int, change: int) -> tuple[int, ...]:
    return (*counts[:resource], counts[resource] + change, *counts[resource + 1 :])
