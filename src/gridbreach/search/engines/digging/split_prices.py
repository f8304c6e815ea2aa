"""A lower bound for any number of keys, for a mover that takes straight steps. It often meets the best route found.

Cut a route into legs where its phase changes, and fix the holes of a best one. Each leg may then be the shortest walk
through them, with ties broken alike for all. Such a route enters a wall again only after a gain, and if it enters it
n times at most, then to pay 1/n of its price on each visit is never to pay too much.

The legs to and from a key agree up to where they part, and meet again only beyond a door that the key has opened. So
what they share is a *spur*, which `PhaseSearch` prices exactly. Only a *crossing* needs its price split: a wall that
is entered again after such a door, or after more than one event.

At first any wall may be a crossing. Fields at split prices then show which walls a better route could enter, and how
often. That raises the prices, so it is repeated. If no better route is left, the best one found is the best of all.
Ledges are taken for floor throughout.
"""

from collections.abc import Iterable
from itertools import combinations_with_replacement
from math import inf
from typing import TypeAlias

from gridbreach.core import Board, LabelField, VisitCounts, WallPrices, check_deadline, copy_of

from .excavation import WHOLE, Excavation, spread_from
from .phase_search import PhaseSearch
from .phases import Phase
from .rerouting import improve

_Loop: TypeAlias = tuple[LabelField, LabelField, float]

# The rounds go on while each leaves at most this share of the visits.
_PROGRESS = 0.95


def narrowed_board(dig: Excavation) -> Board | None:
    """Return the board with only the walls that a better route could break; or None if there is no such route."""
    prices = dig.prices(WHOLE // (1 + dig.phases.most_gains), steps=dig.two_way_steps, counts_breaks=False)
    board, onward, visits_before = dig.board, None, inf
    while True:
        search = PhaseSearch(dig, prices, estimates=onward, must_be_complete=True)
        if not search.is_complete:
            return board
        if not search.best_win().label:
            return None
        onward = _backward_fields(dig, prices, search.fields)
        counts = _Loops(dig, prices).counted(search.fields, onward)

        prices = dig.prices(steps=dig.two_way_steps)
        counts.split(prices, only_crossings=True)
        # It follows only the phases that have estimates, so it is complete too.
        _, field, label = PhaseSearch(dig, prices, spurs=True, estimates=onward, must_be_complete=True).best_win()
        if label:
            improve(dig, field.walls(label))
        if not dig.could_gain_by(field.score(label)):
            return None

        prices = dig.prices(steps=dig.two_way_steps, counts_breaks=False)
        visits = counts.split(prices, only_crossings=False)
        board = copy_of(dig.board)
        counts.fill_in_unvisited(board)
        if visits >= _PROGRESS * visits_before:
            return board
        visits_before = visits


def _backward_fields(dig: Excavation, prices: WallPrices, forward: dict[Phase, LabelField]) -> dict[Phase, LabelField]:
    fields: dict[Phase, LabelField] = {}
    for phase in reversed(forward):
        field = dig.field(prices, phase, backward=True)
        field.aim(forward[phase])
        for after, cells in dig.phases.passage(phase).exits.items():
            if after in fields:
                field.take_over(fields[after], cells)
        fields[phase] = spread_from(field, dig.goals_in(phase))
    return fields


class _Loops:
    """Lower bounds on a walk from a wall back to it, with every door open.

    Walls, keys and doors cost the same to step onto, so a walk between them is as dear one way as the other.
    """

    def __init__(self, dig: Excavation, prices: WallPrices) -> None:
        self.dig, self.prices = dig, prices
        self.to_key = {resource: self._field_to(cells) for resource, cells in dig.phases.keys.items()}
        self.to_gain_door = self._field_to(dig.phases.gain_doors)
        self.by_door = {}
        for resource, field in self.to_key.items():
            if doors := [door for door in dig.through_doors if dig.phases.locks[door][0] == resource]:
                self.by_door[resource] = LabelField(prices, backward=True)
                self.by_door[resource].take_over(field, doors)
                self.by_door[resource].spread()

    def _field_to(self, cells: Iterable[int]) -> LabelField:
        return spread_from(LabelField(self.prices, backward=True), cells)

    def counted(self, forward: dict[Phase, LabelField], onward: dict[Phase, LabelField]) -> VisitCounts:
        counts, phases = VisitCounts(self.prices, len(forward)), self.dig.phases
        numbers = {phase: number for number, phase in enumerate(forward)}
        earlier: dict[Phase, set[Phase]] = {phase: set() for phase in forward}
        for phase, number in numbers.items():
            counts.add_visits(number, onward[phase])
            for before in earlier[phase]:
                check_deadline()
                if before.gains < phase.gains:
                    for loop, is_crossing in self._between(before, phase):
                        counts.add_returns(numbers[before], forward[before], number, onward[phase], loop, is_crossing)
            for after in phases.passage(phase).exits.keys() & earlier.keys():
                earlier[after] |= {phase, *earlier[phase]}
        return counts

    def _between(self, before: Phase, after: Phase) -> list[tuple[_Loop, bool]]:
        """Return the kinds of loop from one phase to a later one, and whether each makes a crossing."""
        taken = [resource for resource in self.to_key if after.wanted[resource] < before.wanted[resource]]
        if not taken:
            return [((self.to_gain_door, self.to_gain_door, 0), True)]
        one, other = max(combinations_with_replacement(taken, 2), key=self._distance)
        loop = self.to_key[one], self.to_key[other], self._distance((one, other))
        if after not in self.dig.phases.passage(before).exits:
            return [(loop, True)]
        if one not in self.by_door:
            return [(loop, False)]
        return [(loop, False), ((self.to_key[one], self.by_door[one], 0), True)]

    def _distance(self, resources: tuple[int, int]) -> float:
        field = self.to_key[resources[0]]
        return field.score(field.best(self.dig.phases.keys[resources[1]]))[0]
