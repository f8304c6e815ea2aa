"""A distance field that can begin where other fields end, and that knows which ways its values stand for."""

from collections.abc import Iterable

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, bint, cast, const_int, declare, double, int as cint, p_uchar
from cython.cimports.libc.math import INFINITY

if not compiled:
    from ..containers.binary_heap import BinaryHeap, key_of
    from ..containers.bucket_queue import BucketQueue
    from ..containers.memory import take_bytes
    from ..domain.geometry import is_diagonal
    from ..interrupts import count_work
    from .cell_labels import SUPERSEDED, CellLabels, WayLabel
    from .wall_prices import UNBREAKABLE, WHOLE_SHARE, WallPrices

# A cell that a field's ways keep off; and one at which they end.
KEPT_OFF = declare(const_int, 1)
WAYS_END = declare(const_int, 2)


@final
@cclass
class LabelField(CellLabels):
    """Seed it, and `spread` it by Dijkstra's algorithm.

    A forward field holds the costs of getting to each cell, its wall included. A backward one holds the costs of going
    on from there. So the two add up to the cost of a way through the cell. In a `doubled` field, each step is walked
    both ways and each wall is paid for once.
    """

    is_backward: bint
    is_doubled: bint
    access: p_uchar
    # Lower bounds on what is still to pay: up to two fields with one label a cell, and a cost.
    estimate: CellLabels
    second_estimate: CellLabels
    rest: double

    def __init__(
        self,
        prices: WallPrices,
        shut: Iterable[int] = (),
        ends: Iterable[int] = (),
        *,
        backward: bint = False,
        doubled: bint = False,
    ) -> None:
        """No way enters a cell that is `shut`, and none goes on from one of the `ends`."""
        CellLabels.__init__(self, prices)
        self.is_backward, self.is_doubled = backward, doubled
        self.access = take_bytes(self.arena, prices.steps.board.size)
        for cell in shut:
            self.access[cast(cint, cell)] = KEPT_OFF
        for cell in ends:
            self.access[cast(cint, cell)] = WAYS_END

    def aim(
        self, estimate: CellLabels | None = None, second_estimate: CellLabels | None = None, rest: double = 0
    ) -> None:
        """Keep only the labels that beat the bound with these added. A cell that an estimate lacks gets none."""
        self.estimate, self.second_estimate, self.rest = estimate, second_estimate, rest

    # Seeding.

    def seed(self, cells: Iterable[int]) -> None:
        for cell in cells:
            self.offer(WayLabel(0, 0, cell, 0, 0, 0, 0))

    def take_over(self, other: CellLabels, cells: Iterable[int]) -> None:
        """Seed these cells with their labels in another field."""
        self.sources.append((other, None))
        for cell in cells:
            number = other.first[cast(cint, cell)]
            while number:
                label = other.labels[number]
                self.offer(WayLabel(label.cost, label.breaks, label.cell, 0, len(self.sources) - 1, number, 0))
                number = label.next

    def join(self, one: CellLabels, other: CellLabels, entered_in_place_of: cint = 0) -> None:
        """Seed every cell with the sums of its labels in two fields.

        If `other` is a backward field to one cell, pass that cell as `entered_in_place_of` to price its ways as
        walked in reverse. Those enter the seeded cell and not that one.
        """
        self.sources.append((one, other))
        source: cint = len(self.sources) - 1
        with nogil:
            for number in range(1, one.count + 1):
                label = one.labels[number]
                partner = other.first[label.cell] if label.next != SUPERSEDED else 0
                count_work(address(self.prices.work.interrupts), 1)
                while partner:
                    cost = label.cost + other.labels[partner].cost
                    if entered_in_place_of:
                        cost += self.prices.steps.costs[label.cell] - self.prices.steps.costs[entered_in_place_of]
                    breaks = label.breaks + other.labels[partner].breaks
                    self.offer(WayLabel(cost, breaks, label.cell, 0, source, number, partner))
                    partner = other.labels[partner].next

    def drop_beaten_by(self, other: CellLabels, score: tuple[float, float]) -> None:
        """Drop each label that is no better than one of its cell in another field, with this (cost, breaks) added."""
        cost: double = score[0]
        breaks: cint = round(score[1] * WHOLE_SHARE)
        with nogil:
            for number in range(1, self.count + 1):
                cell = self.labels[number].cell
                count_work(address(self.prices.work.interrupts), 1)
                rival = other.first[cell] if self.labels[number].next != SUPERSEDED else 0
                while rival:
                    self.drop_dominated(cell, other.labels[rival].cost + cost, other.labels[rival].breaks + breaks)
                    rival = other.labels[rival].next

    # The search.

    def spread(self) -> None:
        heap: BinaryHeap = BinaryHeap()
        buckets: BucketQueue = BucketQueue()
        has_buckets: bint = self.prices.steps.suits_buckets()
        queued: cint = 0
        with nogil:
            if has_buckets:
                buckets.begin(self.prices.steps.cheapest_step)
            while True:
                while queued < self.count:
                    queued += 1
                    if has_buckets:
                        buckets.put(queued, self.labels[queued].cost)
                    else:
                        heap.push(key_of(self.labels[queued].cost, False), self.labels[queued].breaks, queued)
                number = buckets.take(INFINITY) if has_buckets else heap.pop() if heap.size else 0
                if not number:
                    break
                self.expand(number)

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def expand(self, number: cint) -> cint:
        label = self.labels[number]
        here = label.cell
        if label.next == SUPERSEDED or self.access[here] == WAYS_END:
            return 0
        count_work(address(self.prices.work.interrupts), 8)
        goes_out: bint = self.is_doubled or not self.is_backward
        comes_in: bint = self.is_doubled or self.is_backward
        ways: cint = self.prices.steps.leaving[here] if goes_out else 255
        ways &= self.prices.steps.arriving[here] if comes_in else 255
        costs, shares = self.prices.steps.costs, self.prices.shares
        for heading in range(self.prices.steps.rules.headings):
            there = here + self.prices.steps.board.offsets[heading]
            if ways >> heading & 1 and self.access[there] != KEPT_OFF and shares[there] != UNBREAKABLE:
                step: double = (costs[there] if goes_out else 0) + (costs[here] if comes_in else 0)
                step *= self.prices.steps.rules.diagonal_cost if is_diagonal(heading) else 1
                paid_for = here if self.is_backward else there
                cost = label.cost + (step + self.prices.price_of(paid_for))
                self.offer(WayLabel(cost, label.breaks + shares[paid_for], there, 0, 0, number, 0))
        stairway = self.prices.steps.stairways + self.prices.steps.first_stairway[here]
        while stairway.end:
            if self.access[stairway.end] != KEPT_OFF:
                cost = label.cost + stairway.cost * (goes_out + comes_in)
                self.offer(WayLabel(cost, label.breaks, stairway.end, 0, 0, number, 0))
            stairway = self.prices.steps.stairways + stairway.next

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def offer(self, label: WayLabel) -> cint:
        if not self.has_as_good(label.cell, label.cost, label.breaks) and self.may_beat_bound(label):
            self.add(label)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def may_beat_bound(self, label: WayLabel) -> bint:
        if label.breaks > self.prices.most_breaks:
            return False
        if self.estimate is not None:
            if not self.estimate.add_to(address(label)):
                return False
            if self.second_estimate is not None and not self.second_estimate.add_to(address(label)):
                return False
            if not self.is_backward:
                # Another leg's estimate may count this cell's wall again.
                label.cost -= self.prices.price_of(label.cell)
                label.breaks -= self.prices.shares[label.cell]
        return self.prices.is_promising(label.cost + self.rest, label.breaks)
