"""The cells at which a search may end, and a lower bound on the way to them."""

from collections.abc import Sequence

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import NULL, address, bint, double, int as cint, p_double, sizeof, uint
from cython.cimports.libc.math import INFINITY, floor

if not compiled:
    from ..containers.growing_array import extend_to
    from ..containers.memory import Arena, IntVector
    from ..interrupts import count_work
    from .geometry import octile
    from .moves import MoveRules


@cfunc
def anchors_over(rules: MoveRules, cells: list[int]) -> list[int]:
    """Return, in order, the anchors from which the mover's body would cover one of these ordered cells."""
    if rules.size == 1:
        return cells
    anchors = under_body(rules, goals_at(rules, cells), rules.size).cells
    listed: list[int] = []
    for index in range(anchors.size):
        count_work(address(rules.interrupts), 16)
        listed.append(anchors.items[index])
    return listed


@final
@cclass
class Goals:
    cells: IntVector
    stride: uint
    # The box around the goals, in coordinates that count the border.
    left: cint
    top: cint
    right: cint
    bottom: cint
    straight: double
    diagonal: double
    # No way by a link costs less than this, so the heuristic stops here.
    ceiling: double

    # Per goal, what ending there adds to a way's cost. It is NULL if a way ends at the first goal that it meets.
    values: p_double
    # Owns `values`. Only `valued_goals` makes one, which spares every plain route an allocation.
    arena: Arena
    # Searches need costs from 0 up, so to them a goal's *price* is its value less `base`.
    base: double
    dearest: double
    has_fractions: bint

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def add(self, cell: cint, value: double) -> cint:
        """Add a goal with a value to a set that `valued_goals` made. Cells must be added in rising order."""
        extend_to(self.arena, address(self.values), self.cells.size + 1, sizeof(double))
        self.values[self.cells.size] = value
        self.cells.push(cell)

    @cfunc
    def summarise(self, rules: MoveRules) -> cint:
        """Work out the goals' prices, box and heuristic, once all have been added."""
        if self.has_values():
            self.base = INFINITY
            for index in range(self.cells.size):
                self.base = min(self.base, self.values[index])
                self.has_fractions |= self.values[index] != floor(self.values[index])
            self.base = floor(self.base)
            for index in range(self.cells.size):
                self.dearest = max(self.dearest, self.price_of(index))
        self.stride = rules.board.stride
        self.left = self.top = rules.board.size
        self.right = self.bottom = 0
        for index in range(self.cells.size):
            count_work(address(rules.interrupts), 1)
            x, y = (rules.board.x_of(self.cells.items[index]) + 1, rules.board.y_of(self.cells.items[index]) + 1)
            self.left, self.right = min(self.left, x), max(self.right, x)
            self.top, self.bottom = min(self.top, y), max(self.bottom, y)
        self.ceiling = INFINITY
        self.straight = rules.board.cheapest if self.cells.size else 0
        self.diagonal = self.straight * (rules.diagonal_cost if rules.headings == 8 else 2)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def index_of(self, cell: cint) -> cint:
        """Return a cell's place among these, or -1."""
        index: cint = self.cells.last_not_above(cell)
        return index if self.cells.size and self.cells.items[index] == cell else -1

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def holds(self, cell: cint) -> bint:
        return self.index_of(cell) >= 0

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def has_values(self) -> bint:
        return self.values != NULL

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def ends_way_at(self, cell: cint) -> bint:
        """Tell whether a way that comes to a cell must end there."""
        return not self.has_values() and self.holds(cell)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def price_of(self, index: cint) -> double:
        return self.values[index] - self.base if self.has_values() else 0

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def price_at(self, cell: cint) -> double:
        """Return the price of ending at a cell, which is infinite if that is no goal."""
        index = self.index_of(cell)
        return self.price_of(index) if index >= 0 else INFINITY

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def heuristic(self, cell: uint) -> double:
        """Return the cost of reaching the box if nothing were in the way and all floor were the cheapest."""
        if self.straight == 0:
            return 0
        return min(self.heuristic_at(cell % self.stride, cell // self.stride), self.ceiling)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def heuristic_at(self, x: cint, y: cint) -> double:
        across: cint = max(self.left - x, x - self.right, 0)
        down: cint = max(self.top - y, y - self.bottom, 0)
        return octile(across, down, self.straight, self.diagonal)


@cfunc
def goals_at(rules: MoveRules, cells: list[int]) -> Goals:
    """The cells must be in order."""
    targets: Goals = Goals.__new__(Goals)
    targets.cells = IntVector.__new__(IntVector)
    for cell in cells:
        count_work(address(rules.interrupts), 1)
        targets.cells.push(cell)
    targets.summarise(rules)
    return targets


@cfunc
def valued_goals(rules: MoveRules, cells: list[int], values: Sequence[float]) -> Goals:
    targets: Goals = goals_at(rules, [])
    targets.arena = Arena()
    for index in range(len(cells)):
        count_work(address(rules.interrupts), 4)
        targets.add(cells[index], values[index])
    targets.summarise(rules)
    return targets


@cfunc
def under_body(rules: MoveRules, goals: Goals, size: cint) -> Goals:
    """Return the anchors from which a body of this size covers a goal, each with the least value that it covers."""
    for axis in range(2):
        covered: cint = 1
        while covered < size:
            gained: cint = min(covered, size - covered)
            goals = with_shifted(rules, goals, 0 if axis else gained, gained if axis else 0)
            covered += gained
    return goals


@cfunc
def with_shifted(rules: MoveRules, goals: Goals, left: cint, up: cint) -> Goals:
    """Merge some goals with a copy of them that is moved left and up, as far as that stays on the map."""
    merged: Goals = valued_goals(rules, [], []) if goals.has_values() else goals_at(rules, [])
    cells, count = goals.cells.items, goals.cells.size
    own: cint = 0
    moved: cint = 0
    with nogil:
        while own < count or moved < count:
            count_work(address(rules.interrupts), 1)
            if moved < count and (rules.board.x_of(cells[moved]) < left or rules.board.y_of(cells[moved]) < up):
                moved += 1
                continue
            one: cint = cells[own] if own < count else rules.board.size
            other: cint = cells[moved] - up * rules.board.stride - left if moved < count else rules.board.size
            if goals.has_values():
                value = min(
                    goals.values[own] if one <= other else INFINITY, goals.values[moved] if other <= one else INFINITY
                )
                merged.add(min(one, other), value)
            else:
                merged.cells.push(min(one, other))
            own, moved = own + (one <= other), moved + (other <= one)
    merged.summarise(rules)
    return merged
