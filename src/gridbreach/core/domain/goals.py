"""The cells at which a search may end, and a lower bound on the way to them."""

import cython
from cython.cimports.libc.math import INFINITY

if not cython.compiled:
    from ..containers.memory import IntVector, vector_of
    from ..interrupts import count_work
    from .geometry import octile
    from .moves import MoveRules


@cython.cfunc
def anchors_over(rules: MoveRules, cells: list[int]) -> list[int]:
    """Return, in order, the anchors from which the mover's body would cover one of these ordered cells."""
    if rules.size == 1:
        return cells
    board = rules.board
    anchors = set()
    for cell in cells:
        count_work(cython.address(rules.interrupts), 8 * rules.size * rules.size)
        for row in range(min(rules.size, board.y_of(cell) + 1)):
            for column in range(min(rules.size, board.x_of(cell) + 1)):
                anchors.add(cell - row * board.stride - column)
    return sorted(anchors)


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

    @cython.cfunc
    def aim(self, rules: MoveRules, cells: list[int]) -> cython.int:
        """Take the cells, which must be in order."""
        self.cells = vector_of(cells)
        self.stride = rules.board.stride
        self.left = self.top = rules.board.size
        self.right = self.bottom = 0
        for index in range(self.cells.size):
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
    targets: Goals = Goals.__new__(Goals)
    targets.aim(rules, cells)
    return targets
