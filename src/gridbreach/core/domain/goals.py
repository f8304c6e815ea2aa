"""The cells at which a search may end, and a lower bound on the way to them."""

import cython
from cython.cimports.libc.math import INFINITY, floor
from cython.cimports.libc.stdlib import free

if not cython.compiled:
    from ..containers.memory import IntVector, grown
    from ..interrupts import count_work
    from .geometry import octile
    from .moves import MoveRules


@cython.cfunc
def anchors_over(rules: MoveRules, cells: list[int]) -> list[int]:
    """Return, in order, the anchors from which the mover's body would cover one of these ordered cells."""
    if rules.size == 1:
        return cells
    return under_body(rules, goals_at(rules, cells), rules.size).cells.listed()


@cython.final
@cython.cclass
class Goals:
    cells: IntVector
    stride: cython.uint
    # The box around the goals, in coordinates that count the border.
    left: cython.int
    top: cython.int
    right: cython.int
    bottom: cython.int
    straight: cython.double
    diagonal: cython.double
    # No way by a link costs less than this, so the heuristic stops here.
    ceiling: cython.double

    # Per goal, what ending there adds to a way's cost. It is NULL if a way ends at the first goal that it meets.
    values: cython.p_double
    capacity: cython.int
    # Searches need costs from 0 up, so to them a goal's *price* is its value less `base`.
    base: cython.double
    dearest: cython.double
    has_fractions: cython.bint

    def __dealloc__(self) -> None:
        free(self.values)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def add(self, cell: cython.int, value: cython.double) -> cython.int:
        """Add a goal with a value, which must come after those added so far."""
        if self.cells.size == self.capacity:
            self.values = cython.cast(cython.p_double, grown(self.values, cython.address(self.capacity), 8))
        self.values[self.cells.size] = value
        self.cells.push(cell)

    @cython.cfunc
    def aim(self, rules: MoveRules) -> cython.int:
        """Sum up the goals, once they are all there."""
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
            count_work(cython.address(rules.interrupts), 1)
            x, y = (rules.board.x_of(self.cells.items[index]) + 1, rules.board.y_of(self.cells.items[index]) + 1)
            self.left, self.right = min(self.left, x), max(self.right, x)
            self.top, self.bottom = min(self.top, y), max(self.bottom, y)
        self.ceiling = INFINITY
        self.straight = rules.board.cheapest if self.cells.size else 0
        self.diagonal = self.straight * (rules.diagonal_cost if rules.headings == 8 else 2)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def index_of(self, cell: cython.int) -> cython.int:
        """Return a cell's place among these, or -1."""
        low: cython.int = 0
        high: cython.int = self.cells.size
        while high - low > 1:
            middle: cython.int = (low + high) >> 1
            if self.cells.items[middle] <= cell:
                low = middle
            else:
                high = middle
        return low if high > 0 and self.cells.items[low] == cell else -1

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def holds(self, cell: cython.int) -> cython.bint:
        return self.index_of(cell) >= 0

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def has_values(self) -> cython.bint:
        return self.values != cython.NULL

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def ends_way_at(self, cell: cython.int) -> cython.bint:
        """Tell whether a way that comes to a cell must end there."""
        return not self.has_values() and self.holds(cell)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def price_of(self, index: cython.int) -> cython.double:
        return self.values[index] - self.base if self.has_values() else 0

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def price_at(self, cell: cython.int) -> cython.double:
        """Return the price of ending at a cell, which is infinite if that is no goal."""
        index = self.index_of(cell)
        return self.price_of(index) if index >= 0 else INFINITY

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def heuristic(self, cell: cython.uint) -> cython.double:
        """Return the cost of reaching the box if nothing were in the way and all floor were the cheapest."""
        if self.straight == 0:
            return 0
        return min(self.heuristic_at(cell % self.stride, cell // self.stride), self.ceiling)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def heuristic_at(self, x: cython.int, y: cython.int) -> cython.double:
        across: cython.int = max(self.left - x, x - self.right, 0)
        down: cython.int = max(self.top - y, y - self.bottom, 0)
        return octile(across, down, self.straight, self.diagonal)


@cython.cfunc
def goals_at(rules: MoveRules, cells: list[int]) -> Goals:
    """The cells must be in order."""
    targets: Goals = Goals.__new__(Goals)
    targets.cells = IntVector.__new__(IntVector)
    for cell in cells:
        count_work(cython.address(rules.interrupts), 1)
        targets.cells.push(cell)
    targets.aim(rules)
    return targets


@cython.cfunc
def valued_goals(rules: MoveRules, cells: list[int], values: list[float]) -> Goals:
    targets: Goals = goals_at(rules, [])
    for index in range(len(cells)):
        count_work(cython.address(rules.interrupts), 2)
        targets.add(cells[index], values[index])
    targets.aim(rules)
    return targets


@cython.cfunc
def under_body(rules: MoveRules, goals: Goals, size: cython.int) -> Goals:
    """Return the anchors from which a body of this size covers a goal, each with the least value that it covers."""
    for axis in range(2):
        covered: cython.int = 1
        while covered < size:
            gained: cython.int = min(covered, size - covered)
            goals = with_shifted(rules, goals, 0 if axis else gained, gained if axis else 0)
            covered += gained
    return goals


@cython.cfunc
def with_shifted(rules: MoveRules, goals: Goals, left: cython.int, up: cython.int) -> Goals:
    """Merge some goals with a copy of them that is moved left and up, as far as that stays on the map."""
    merged: Goals = goals_at(rules, [])
    cells, count = goals.cells.items, goals.cells.size
    own: cython.int = 0
    moved: cython.int = 0
    with cython.nogil:
        while own < count or moved < count:
            count_work(cython.address(rules.interrupts), 1)
            if moved < count and (rules.board.x_of(cells[moved]) < left or rules.board.y_of(cells[moved]) < up):
                moved += 1
                continue
            one: cython.int = cells[own] if own < count else rules.board.size
            other: cython.int = cells[moved] - up * rules.board.stride - left if moved < count else rules.board.size
            if goals.has_values():
                value = min(
                    goals.values[own] if one <= other else INFINITY, goals.values[moved] if other <= one else INFINITY
                )
                merged.add(min(one, other), value)
            else:
                merged.cells.push(min(one, other))
            own, moved = own + (one <= other), moved + (other <= one)
    merged.aim(rules)
    return merged
