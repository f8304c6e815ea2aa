"""Dijkstra's algorithm over (cell, phase), with one field for each phase. It remembers no holes."""

from collections import defaultdict
from collections.abc import Iterable
from math import inf
from typing import NamedTuple

from gridbreach.core import LabelField, WallPrices, is_better_score

from .excavation import UNBOUNDED, UNBREAKABLE, Excavation, Score, spread_from, spur_to
from .phases import Phase

# The phases with equally many events behind them form a level. A search for some route follows about so many phases
# in all, and in each level those that begin soonest. A search that must be complete gives up on a level this wide.
_MOST_PHASES, _MOST_FOR_A_PROOF = 40, 40


class Leg(NamedTuple):
    """The cells of a route within one phase. The last is also the first of the next leg."""

    phase: Phase
    cells: list[int]


class Win(NamedTuple):
    """If there is none, the label is 0."""

    score: Score
    field: LabelField
    label: int


class PhaseSearch:
    """With `spurs`, a route may leave its way at any cell to fetch a key, and come back through the same holes.

    `estimates` are backward fields at prices that are no higher. `is_complete` tells whether every phase was followed.
    """

    def __init__(
        self,
        dig: Excavation,
        prices: WallPrices,
        *,
        spurs: bool = False,
        most_gains: float = inf,
        estimates: dict[Phase, LabelField] | None = None,
        must_be_complete: bool = False,
    ) -> None:
        self.dig, self.prices, self._estimates = dig, prices, estimates
        self._spurs: dict[tuple[tuple[int, ...], frozenset[int]], LabelField] | None = {} if spurs else None
        # Each phase comes after all those that lead to it.
        self.fields: dict[Phase, LabelField] = {}
        self.is_complete = True
        first = dig.phases.first
        self.fields[first] = spread_from(self._field(first), [dig.start])
        level = [first]
        widest = _MOST_FOR_A_PROOF if must_be_complete else max(2, _MOST_PHASES // max(dig.phases.most_gains, 1))
        while level:
            entries: dict[Phase, list[tuple[Phase, list[int]]]] = defaultdict(list)
            for phase in level:
                for after, cells in dig.phases.passage(phase).exits.items():
                    if after.gains <= most_gains and self._may_enter(phase, after, cells):
                        entries[after].append((phase, cells))
            level = sorted(entries, key=lambda after: min(self._score_at(*entry) for entry in entries[after]))
            self.is_complete &= len(level) <= widest
            if must_be_complete and not self.is_complete:
                break
            del level[widest:]
            for phase in level:
                self.fields[phase] = self._entered(phase, entries[phase])

    def _field(self, phase: Phase) -> LabelField:
        field = self.dig.field(self.prices, phase)
        if self._estimates is not None:
            field.aim(self._estimates.get(phase) or LabelField(self.prices))
        return field

    def _may_enter(self, phase: Phase, after: Phase, cells: list[int]) -> bool:
        if self._spurs is not None and self._estimates is not None:
            # A spur may beat the bound where a walk to its key does not, since that one pays again to come back.
            return after in self._estimates
        return bool(self.fields[phase].best(cells))

    def _score_at(self, phase: Phase, cells: list[int]) -> Score:
        return self.fields[phase].score(self.fields[phase].best(cells))

    def _entered(self, phase: Phase, entries: list[tuple[Phase, list[int]]]) -> LabelField:
        field = self._field(phase)
        for before, cells in entries:
            field.take_over(self.fields[before], cells)
            if self._spurs is not None and cells[0] not in self.dig.phases.locks:
                if (spur := (tuple(cells), self.dig.spur_doors(before))) not in self._spurs:
                    self._spurs[spur] = spur_to(self.prices, *spur)
                field.join(self.fields[before], self._spurs[spur])
        field.spread()
        return field

    def best_win(self) -> Win:
        best = Win(UNBOUNDED, self.fields[self.dig.phases.first], 0)
        for field in self.fields.values():
            if (label := field.best(self.dig.goals)) and is_better_score(field.score(label), best.score):
                best = Win(field.score(label), field, label)
        return best

    def cells_of(self, win: Win) -> list[int]:
        cells, trunk = [self.dig.start], set(self.fields.values())
        for field, walk in reversed(win.field.walks(win.label)):
            # A spur's field spreads from its key.
            cells += walk[1:] if field in trunk else walk[-2::-1] + walk[1:]
        return cells


def legs_through(dig: Excavation, holes: Iterable[int], most_gains: float = inf) -> list[Leg]:
    """Return the shortest route that breaks no wall but these, or an empty list."""
    prices = dig.prices(UNBREAKABLE, holes, bound=UNBOUNDED)
    search = PhaseSearch(dig, prices, most_gains=most_gains)
    _, field, label = search.best_win()
    phase_of = {field: phase for phase, field in search.fields.items()}
    return [Leg(phase_of[field], cells) for field, cells in reversed(field.walks(label))] if label else []


def cells_of(legs: list[Leg]) -> list[int]:
    return legs[0].cells[:1] + [cell for leg in legs for cell in leg.cells[1:]]
