"""The best route that picks up just one key, for a mover that takes straight steps. It is exact.

Such a route is a way *out* to the key, through no door, and a way *on*, which its doors cut into *pieces*. Fix the
holes of a best route. The way out and each piece may then be any shortest walk between its ends through those holes,
and all of them lie in the same graph, in which a walk and its reverse differ only by what their ends cost. So break
ties alike for all. Then the way out meets each piece in one stretch at most, and the pieces do not meet each other,
or the way on could be cut short. No other wall is used, so this holds under a limit on breaks too.

The first piece's stretch ends at the key. If there is no other, the route is a Y: the least sum of a field from the
start, a doubled one from the key, and one to the goals. Otherwise `_share_pieces` follows the way out, and lets it
share a stretch, in either direction, with one piece after another, in every order that could beat the best route.

With ledges a walk cannot be reversed. Let J be the last wall of the way on that the way out has too. Of the two walks
between J and the key, take the shorter both ways, as if doors and ledges were floor, and end it where it first meets
the way from the start. That is a Y and no worse, so the best such Y is a lower bound.
"""

from itertools import pairwise, permutations, product
from math import factorial, inf
from typing import TypeAlias

from gridbreach.core import FEATURES, LabelField, WallPrices, check_deadline, is_better_score
from gridbreach.model.encoding import HARD_WALL, WALL

from .excavation import WHOLE, Excavation, Score, joined, spread_from, spur_to
from .phase_search import cells_of, legs_through
from .phases import Phase

# A piece runs from a door to a door or to _GOAL. It may pass other doors before and after its shared stretch.
_Piece: TypeAlias = tuple[int, int]
_GOAL, _KEY = 0, -1
# Many doors make many orders of pieces. Among few walls the solver is then faster, so give up after so many tries.
_TRIES_A_WALL = 16


def settle_one_key(dig: Excavation) -> bool:
    """Play the best route with one gain at most. Tell whether no such route beats `dig.best`."""
    phases = dig.phases
    if dig.doors.mover.diagonal or phases.passage(phases.first).closed:
        return False
    out = spread_from(dig.field(dig.prices(), phases.first), [dig.start])
    least = [_played(dig, out, out.best(dig.goals))]
    exits = phases.passage(phases.first).exits
    for phase in sorted(exits, key=lambda phase: out.score(out.best(exits[phase]))):
        if out.best(exits[phase]):
            least.append(_KeySearch(dig, out, phase, exits[phase]).least_score())
    return not any(map(dig.could_gain_by, least))


def _played(dig: Excavation, field: LabelField, label: int) -> Score:
    """Play the route through a label's holes, if it promises to be the best so far. Return the label's score."""
    if dig.could_gain_by(field.score(label)) and (legs := legs_through(dig, field.walls(label), most_gains=1)):
        dig.play(cells_of(legs))
    return field.score(label)


class _KeySearch:
    """The routes that take one of some keys, and so enter one phase.

    A key that is spent on its first door is followed exactly. Any other is taken to last, which can only gain.
    """

    def __init__(self, dig: Excavation, out: LabelField, phase: Phase, keys: list[int]) -> None:
        self.dig, self.out, self.keys, self.prices = dig, out, keys, dig.prices()
        phases = dig.phases
        self.shut_before = phases.passage(phases.first).shut
        self.shut_after, closed, exits = phases.passage(phase)
        self.doors = sorted(set(self.shut_before).difference(self.shut_after))
        self.goals = sorted(set(dig.goals).difference(self.shut_after))
        self.opens_one = self.doors == closed and all(
            len(phases.passage(after).shut) == len(self.shut_before) - 1
            for after in exits
            if exits[after][0] in phases.locks
        )
        self.least: Score = (inf, inf)
        self._tries_left = _TRIES_A_WALL * dig.board.walls()
        self._fields: dict[int, LabelField] = {}

    def least_score(self) -> Score:
        """Return the best score of these routes, or a lower bound. It is infinite if none beats `dig.best`."""
        if not self.doors:
            return self.least
        self.spur = spur_to(self.prices, self.keys, self.shut_before)
        onward = self._field_to(_GOAL)
        if self.opens_one:
            onward = LabelField(self.prices, self.shut_before, backward=True)
            onward.take_over(self._field_to(_GOAL), self.doors)
            onward.spread()
        self._finish(self.out, self.spur, onward)
        if self.dig.board.features & FEATURES["ledges"]:
            self._finish(self.out, self._relaxed_spur(), self._with_doors_open(self.prices, self.goals))
        elif not self.dig.through_doors.isdisjoint(self.doors):
            self._find_pieces()
            self._share_pieces(self.out, {})
        if self._tries_left < 0:
            return 0, 0
        return self.least

    def _finish(self, way_out: LabelField, spur: LabelField, onward: LabelField) -> None:
        """Fetch the key from some cell of the way out, and go on from there."""
        with_key = LabelField(self.prices)
        with_key.join(way_out, spur)
        routes = joined(self.prices, with_key, onward)
        score = _played(self.dig, routes, routes.best())
        if is_better_score(score, self.least):
            self.least = score
            self.prices.set_bound(score)

    def _with_doors_open(self, prices: WallPrices, cells: list[int]) -> LabelField:
        return spread_from(LabelField(prices, self.shut_after, backward=True), cells)

    def _field_to(self, end: int) -> LabelField:
        """Return the costs of a piece's unshared part, from each cell to one of its ends."""
        if end not in self._fields:
            if not self.opens_one:
                field = self._with_doors_open(self.prices, [end] if end else self.goals)
            elif end:
                field = spread_from(LabelField(self.prices, self.shut_before, backward=True), [end])
            else:
                field = spread_from(LabelField(self.prices, self.shut_after, self.doors, backward=True), self.goals)
            self._fields[end] = field
        return self._fields[end]

    def _relaxed_spur(self) -> LabelField:
        board, prices = self.dig.board, self.dig.prices(steps=self.dig.two_way_steps)
        anywhere = spur_to(prices, self.keys, self.shut_after)
        spur = LabelField(prices, backward=True)
        spur.take_over(anywhere, self.keys + board.cells_with(WALL) + board.cells_with(HARD_WALL))
        return spur

    # Pieces that share a stretch with the way out.

    def _find_pieces(self) -> None:
        """List the pieces that a better route could have. No wall is used thrice, so half prices give lower bounds."""
        halved = self.dig.prices(WHOLE // 2, counts_breaks=False)
        self.to_key = spread_from(LabelField(halved, self.shut_before, backward=True), self.keys)
        self.least_out = _cost_at(self.to_key, self.dig.start)
        # Keys and doors cost the same to enter, so the way to a key is as dear as the way from it.
        self.estimates = {_KEY: self._with_doors_open(halved, self.keys)}
        self.estimates[_GOAL] = self._with_doors_open(halved, self.goals)
        doors = [door for door in self.doors if door in self.dig.through_doors]
        doors = [door for door in doors if self._may_gain(self._least_between([(door, door)]))]
        for door in doors:
            self.estimates[door] = self._with_doors_open(halved, [door])
        self.pieces = [
            (first, last)
            for first, last in product(doors, [_GOAL] if self.opens_one else [_GOAL, *doors])
            if first != last
            and self._may_gain(self._least_between([(first, last)]) + _cost_at(self.estimates[last], first))
        ]

    def _may_gain(self, way_on: float) -> bool:
        score = self.least_out + way_on, 0
        return self.dig.could_gain_by(score) and is_better_score(score, self.least)

    def _least_between(self, runs: list[_Piece]) -> float:
        """Return a lower bound on the parts of the way on that join these runs of pieces, in whichever order."""
        least = inf
        for order in permutations(runs):
            check_deadline()
            if all(last != _GOAL for _, last in order[:-1]):
                cost = _cost_at(self.estimates[_KEY], order[0][0])
                for (_, last), (first, _) in pairwise([*order, (_GOAL, _GOAL)]):
                    cost += _cost_at(self.estimates[first], last) if last != _GOAL else 0
                least = min(least, cost)
        return least

    def _share_pieces(self, way_out: LabelField, shared: dict[int, int]) -> None:
        """Go on with a way out that has paid for the `shared` pieces, which map their first doors to their ends."""
        for first, last in self.pieces:
            more = shared | {first: last}
            if first in shared or last in shared.values() or (runs := _runs_of(more)) is None:
                continue
            self._tries_left -= factorial(len(runs))
            if self._tries_left < 0:
                return
            further = self._after_sharing(way_out, first, last, self._least_between(runs))
            if further.best():
                if len(runs) == 1 and runs[0][1] == _GOAL:
                    self._finish(further, self.spur, self._field_to(runs[0][0]))
                self._share_pieces(further, more)

    def _after_sharing(self, way_out: LabelField, first: int, last: int, rest: float) -> LabelField:
        """Return the way out with one more piece paid for, wherever sharing a stretch with it has saved something."""
        further = LabelField(self.prices, self.shut_before)
        further.aim(self.to_key, rest=rest)
        for near, far in ((first, last), (last, first)):
            stretch = LabelField(self.prices, self.shut_before, doubled=True)
            # Both fields count the step onto their door, and the piece never steps onto its first.
            stretch.aim(self.to_key, self.estimates[far], rest - 1)
            stretch.join(way_out, self._field_to(near))
            stretch.spread()
            further.join(stretch, self._field_to(far), first)
        for unshared in self._field_to(last).scores_at(first):
            further.drop_beaten_by(way_out, unshared)
        further.spread()
        return further


def _cost_at(field: LabelField, cell: int) -> float:
    return field.score(field.best([cell]))[0]


def _runs_of(pieces: dict[int, int]) -> list[_Piece] | None:
    """Return the two ends of each run of pieces that follow one another, or None if some form a ring."""
    runs, count = [], 0
    for first in sorted(pieces.keys() - pieces.values()):
        last = first
        while last in pieces:
            last, count = pieces[last], count + 1
        runs.append((first, last))
    return runs if count == len(pieces) else None
