"""The labels of a field: the best ways to each cell, and what each is made of."""

from collections.abc import Iterable
from typing import Any

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, bint, cast, const_int, declare, double, int as cint, p_int, pointer, sizeof, struct, void
from cython.cimports.libc.math import INFINITY

if not compiled:
    from ..containers.growing_array import extend_to, length_of
    from ..containers.memory import Arena, take_ints
    from ..domain.cell_codes import is_wall
    from .wall_prices import WHOLE_SHARE, WallPrices, scores_better

# One way to a cell. `next` is another label of that cell. Where `source` is 0, `parent` is the label one step before.
# Otherwise this is a seed: the sum of labels `parent` and `partner` in the fields that `source` names.
WayLabel = struct(cost=double, breaks=cint, cell=cint, next=cint, source=cint, parent=cint, partner=cint)
SUPERSEDED = declare(const_int, -1)


@cclass
class CellLabels:
    """Labels are numbered from 1, and 0 is none.

    With endless breaks a cell has one label. Otherwise it has one for each number of breaks that saves some cost.
    """

    arena: Arena
    prices: WallPrices
    first: p_int
    labels: pointer[WayLabel]
    count: cint
    # Pairs of fields, or of None.
    sources: list[tuple[object, object]]

    def __init__(self, prices: WallPrices) -> None:
        self.arena, self.prices, self.sources = Arena(), prices, [(None, None)]
        prices.work.spend(prices.steps.board.size / 8.0)
        self.first = take_ints(self.arena, prices.steps.board.size)

    @final
    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def add(self, label: WayLabel) -> cint:
        self.drop_dominated(label.cell, label.cost, label.breaks)
        self.prices.work.spend(1)
        # Growing by many labels at a time keeps a call out of the hot path.
        if self.count + 1 >= length_of(self.labels):
            extend_to(self.arena, address(self.labels), self.count + 32, sizeof(WayLabel))
        self.count += 1
        label.next, self.first[label.cell] = self.first[label.cell], self.count
        self.labels[self.count] = label

    @final
    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def dominates(self, cost: double, breaks: cint, other_cost: double, other_breaks: cint) -> bint:
        if breaks > other_breaks and self.prices.most_breaks < INFINITY:
            return False
        return not scores_better(other_cost, other_breaks, cost, breaks)

    @final
    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def has_as_good(self, cell: cint, cost: double, breaks: cint) -> bint:
        number = self.first[cell]
        while number and not self.dominates(self.labels[number].cost, self.labels[number].breaks, cost, breaks):
            number = self.labels[number].next
        return number != 0

    @final
    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def drop_dominated(self, cell: cint, cost: double, breaks: cint) -> void:
        link: p_int = self.first + cell
        while link[0]:
            label = self.labels + link[0]
            if self.dominates(cost, breaks, label.cost, label.breaks):
                link[0], label.next = label.next, SUPERSEDED
            else:
                link = address(label.next)

    # Reading.

    @final
    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def add_to(self, total: pointer[WayLabel]) -> bint:
        """Add to a label the one that its cell has here, and tell whether there is one. Breaks must be endless."""
        number = self.first[total.cell]
        if number:
            total.cost += self.labels[number].cost
            total.breaks += self.labels[number].breaks
        return number != 0

    def best(self, cells: Iterable[int] | None = None) -> int:
        """Return the best label at any of these cells, or anywhere."""
        best: cint = 0
        number: cint
        if cells is None:
            for number in range(1, self.count + 1):
                best = self.better_of(best, number) if self.labels[number].next != SUPERSEDED else best
            return best
        for cell in cells:
            number = self.first[cast(cint, cell)]
            while number:
                best, number = self.better_of(best, number), self.labels[number].next
        return best

    @final
    @cfunc
    @inline
    @exceptval(check=False)
    def better_of(self, best: cint, number: cint) -> cint:
        one, other = self.labels + number, self.labels + best
        return number if not best or scores_better(one.cost, one.breaks, other.cost, other.breaks) else best

    def score(self, number: cint) -> tuple[float, float]:
        """Return the (cost, breaks) of a label. Those of none are infinite."""
        if not number:
            return INFINITY, INFINITY
        return self.labels[number].cost, cast(double, self.labels[number].breaks) / WHOLE_SHARE

    def scores_at(self, cell: cint) -> list[tuple[float, float]]:
        scores, number = [], self.first[cell]
        while number:
            scores.append(self.score(number))
            number = self.labels[number].next
        return scores

    def walks(self, number: cint) -> list[tuple[Any, list[int]]]:
        """Return the walks that a label is the sum of, the last first: each with its field, and from its seed on."""
        walks: list[tuple[Any, list[int]]] = []
        pending: list[tuple[object, int]] = [(self, number)]
        field: CellLabels
        while pending:
            field, number = pending.pop()
            cells = [field.labels[number].cell]
            while not field.labels[number].source and field.labels[number].parent:
                number = field.labels[number].parent
                cells.append(field.labels[number].cell)
            walks.append((field, cells[::-1]))
            seed = field.labels[number]
            for source, label in zip(field.sources[seed.source], (seed.parent, seed.partner), strict=True):
                if source is not None:
                    pending.append((source, label))
        return walks

    def walls(self, number: cint) -> set[int]:
        """Return the walls on a label's walks."""
        codes = self.prices.steps.board.codes
        walls: set[int] = set()
        for _, cells in self.walks(number):
            for cell in cells:
                if is_wall(codes[cast(cint, cell)]):
                    walls.add(cell)
        return walls
