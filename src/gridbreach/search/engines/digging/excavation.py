"""One digger's question, and the best route that has been found for it."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain
from math import inf
from typing import TypeAlias

from gridbreach.core import (
    FEATURES,
    MECHANIC_FEATURES,
    SHARES,
    Board,
    LabelField,
    MemoryBudget,
    RawPath,
    StepTable,
    WallPrices,
    areas_beside,
    copy_of,
    is_better_score,
    played_walk,
)
from gridbreach.model.caching import cached_property
from gridbreach.model.encoding import DOOR, FLOOR, LEDGE

from ..door_analysis import DoorAnalysis
from ..quest import Quest
from .phases import Phase, Phases
from .plain_level import plain_level, stairs_of

# A cost and a number of breaks.
Score: TypeAlias = tuple[float, float]

UNBOUNDED: Score = (inf, inf)

WHOLE, UNBREAKABLE = SHARES["whole"], SHARES["unbreakable"]


class Excavation:
    """most_breaks: the limit that the searches heed. They may ignore the true one, since the rulebook does not.

    doors, board: the level as the fields see it. `rulebook` is that of the real one.
    bound: the score to beat, which is that of `best` if there is one.
    narrowed: a board that still has every route that beats the bound.
    work: how many more labels the searches may make.
    """

    def __init__(self, doors: DoorAnalysis, quest: Quest, max_cost: float) -> None:
        # The fields must agree with each other, even if another thread edits the grid.
        self.narrowed = copy_of(doors.board)
        self.rulebook, self.quest = doors.rulebook(self.narrowed), quest
        self.has_mechanics, self.stairs = bool(doors.board.features & MECHANIC_FEATURES), stairs_of(doors) or []
        self.dearest_entry = doors.tiles.table.dearest + doors.board.dearest
        self.doors = doors = plain_level(doors, quest.start) if self.has_mechanics else doors
        self.board = doors.board if self.has_mechanics else self.narrowed
        self.start, self.goals = quest.start, quest.goals or []
        self.steps = self.steps_on(self.board)
        self.phases = Phases(doors, self.board, self.start)
        self.work, self.most_breaks = MemoryBudget(inf), inf
        self.best: RawPath | None = None
        self.bound: Score = (max_cost, inf)
        self._ran_out_of_breaks = False
        # The sets of holes that local search has begun from.
        self.tried: set[frozenset[int]] = set()

    def steps_on(self, board: Board) -> StepTable:
        # A mover that starts on a door has opened it, whatever key it needs. Other doors of its tile stay shut.
        if board.get(self.start)[0] == DOOR:
            board = copy_of(board)
            board.put(self.start, FLOOR, 0)
        return StepTable(self.doors.rules(self.doors.possible_kinds(), board, extra_breaks=board.walls()), self.stairs)

    @cached_property
    def two_way_steps(self) -> StepTable:
        """The steps if every ledge were floor."""
        if not self.board.features & FEATURES["ledges"]:
            return self.steps
        board = copy_of(self.board)
        for heading in range(4):
            for cell in board.cells_with(LEDGE + heading):
                board.put(cell, FLOOR, 0)
        return self.steps_on(board)

    @cached_property
    def through_doors(self) -> set[int]:
        """The doors but for those of dead ends with no gain or stairs, such as a vault. No best route leaves those."""
        phases, doors = self.phases, list(self.phases.locks)
        kept = [self.start, *phases.gain_doors, *chain(*phases.keys.values())]
        kept += [end for *ends, _ in self.stairs for end in ends]
        areas = areas_beside(self.two_way_steps, doors, doors + kept)
        neighbours: dict[int, list[int]] = defaultdict(list)
        for door, *beside in areas[: len(doors)]:
            neighbours[door] += beside
            for area in beside:
                neighbours[area] += [] if area in phases.locks else [door]
        needed, pending = {area for area, *_ in areas[len(doors) :]}, list(neighbours)
        while pending:
            if (area := pending.pop()) in neighbours and area not in needed and len(neighbours[area]) <= 1:
                for other in neighbours.pop(area):
                    neighbours[other].remove(area)
                    pending.append(other)
        return neighbours.keys() & doors

    def prices(
        self,
        share: int = WHOLE,
        free: Iterable[int] = (),
        *,
        steps: StepTable | None = None,
        counts_breaks: bool = True,
        bound: Score | None = None,
    ) -> WallPrices:
        """Return a share for every wall but the free ones. By default, searches at these prices must beat `bound`."""
        prices = WallPrices(steps or self.steps, self.work, share, self.most_breaks if counts_breaks else inf)
        prices.set_share(free, 0)
        prices.set_bound(bound or self.bound)
        return prices

    def field(self, prices: WallPrices, phase: Phase, *, backward: bool = False) -> LabelField:
        """Return an empty field within a phase. A forward one also reaches the doors that end it."""
        shut, closed, _ = self.phases.passage(phase)
        return LabelField(prices, shut + closed, backward=True) if backward else LabelField(prices, shut, closed)

    def spur_doors(self, phase: Phase) -> frozenset[int]:
        """Return the doors that no spur passes in a phase."""
        shut, closed, _ = self.phases.passage(phase)
        return frozenset(self.phases.locks.keys() - self.through_doors).union(shut, closed)

    def goals_in(self, phase: Phase) -> set[int]:
        shut, closed, _ = self.phases.passage(phase)
        return set(self.goals).difference(shut, closed)

    def must_count_breaks(self) -> bool:
        return self._ran_out_of_breaks and self.most_breaks == inf

    def count_breaks(self) -> None:
        """From now on, heed the limit on breaks, as if every bomb were in hand from the start."""
        self.most_breaks = min(self.doors.mover.breaks + self.doors.bombs, self.quest.most_breaks, self.board.walls())

    def could_gain_by(self, score: Score) -> bool:
        return score[0] < inf and is_better_score(score, self.bound)

    def play(self, cells: list[int]) -> Score:
        """Keep a walk if the rulebook allows it and it is the best so far. Return its score."""
        path = played_walk(self.rulebook, cells, set(self.goals))
        if path is None or path.breaks > self.quest.most_breaks:
            self._ran_out_of_breaks = True
            return inf, inf
        if self.could_gain_by((path.cost, path.breaks)):
            self.best, self.bound = path, (path.cost, path.breaks)
        return path.cost, path.breaks


def spread_from(field: LabelField, cells: Iterable[int]) -> LabelField:
    field.seed(cells)
    field.spread()
    return field


def joined(prices: WallPrices, one: LabelField, other: LabelField) -> LabelField:
    field = LabelField(prices)
    field.join(one, other)
    return field


def spur_to(prices: WallPrices, keys: Iterable[int], shut: Iterable[int]) -> LabelField:
    """Return the cost from each cell to the nearest of some keys, and back through the same holes."""
    return spread_from(LabelField(prices, shut, backward=True, doubled=True), keys)
