"""The answer to `reach`: a cost for each of some cells."""

import cython
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.stdlib import free

if not cython.compiled:
    from ..containers.memory import grown
    from ..containers.state_registry import MemoryBudget, StateRegistry, pair
    from ..interrupts import count_work
    from .board import FORCED_OUT, NEAR_MECHANIC, Board
    from .cell_codes import DOOR, ICE


@cython.final
@cython.cclass
class CellCosts:
    """Positions on the whole map, each with the cost that it was first given, in the order of adding."""

    positions: StateRegistry
    costs: cython.p_double
    capacity: cython.int
    # The box around the positions.
    left = cython.declare(cython.int, visibility="readonly")
    top = cython.declare(cython.int, visibility="readonly")
    right = cython.declare(cython.int, visibility="readonly")
    bottom = cython.declare(cython.int, visibility="readonly")

    def __init__(self) -> None:
        self.positions = StateRegistry(1, MemoryBudget(INFINITY))
        self.left = self.top = 1 << 30

    def __dealloc__(self) -> None:
        free(self.costs)

    @cython.ccall
    @cython.nogil
    @cython.exceptval(-1)
    def add(self, x: cython.int, y: cython.int, cost: cython.double) -> cython.int:
        position, known = pair(x, y), self.positions.count
        if self.positions.add(cython.address(position)) > known:
            if known == self.capacity:
                self.costs = cython.cast(cython.p_double, grown(self.costs, cython.address(self.capacity), 8))
            self.costs[known] = cost
            self.left, self.right = min(self.left, x), max(self.right, x)
            self.top, self.bottom = min(self.top, y), max(self.bottom, y)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def add_body(self, board: Board, anchor: cython.int, size: cython.int, cost: cython.double) -> cython.int:
        count_work(cython.address(self.positions.memory.interrupts), 4 * size * size)
        for down in range(size):
            for across in range(size):
                self.add(board.left + board.x_of(anchor) + across, board.top + board.y_of(anchor) + down, cost)

    def cost_at(self, x: cython.int, y: cython.int) -> float | None:
        position = pair(x, y)
        number = self.positions.find(cython.address(position))
        return self.costs[number - 1] if number else None

    def entry(self, index: cython.int) -> tuple[int, int, float]:
        """Return the x, y and cost of one position, counting from 0."""
        position = self.positions.packed(index + 1)[0]
        return cython.cast(cython.int, position >> 32), cython.cast(cython.int, position), self.costs[index]

    def write_costs(self, array: object) -> None:
        """Write the costs into an array of the whole map, and leave its other cells alone."""
        out: cython.double[:, ::1] = array
        for index in range(self.positions.count):
            position = self.positions.packed(index + 1)[0]
            out[cython.cast(cython.int, position), cython.cast(cython.int, position >> 32)] = self.costs[index]

    @cython.cfunc
    @cython.inline
    def cell_on(self, board: Board, index: cython.int) -> cython.int:
        position = self.positions.packed(index + 1)[0]
        x, y = cython.cast(cython.int, position >> 32), cython.cast(cython.int, position)
        return board.cell_at(x - board.left, y - board.top)

    def has_door(self, board: Board) -> bool:
        """Tell whether one of these positions is a door, on the board that they were found on."""
        for index in range(self.positions.count):
            count_work(cython.address(self.positions.memory.interrupts), 1)
            if board.codes[self.cell_on(board, index)] == DOOR:
                return True
        return False

    def is_beside_carrier(self, board: Board) -> bool:
        """Tell whether one step from these positions may lead onto ice or a forced link."""
        for index in range(self.positions.count):
            count_work(cython.address(self.positions.memory.interrupts), 1)
            cell = self.cell_on(board, index)
            for heading in range(8 if board.marks_at(cell) & NEAR_MECHANIC else 0):
                beside = cell + board.offsets[heading]
                if board.codes[beside] == ICE or board.marks_at(beside) & FORCED_OUT:
                    return True
        return False

    def __len__(self) -> int:
        return self.positions.count
