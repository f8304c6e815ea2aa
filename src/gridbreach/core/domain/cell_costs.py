"""The answer to `reach`: a cost for each of some cells."""

from cython import ccall, cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, cast, declare, double, int as cint, p_double, sizeof
from cython.cimports.libc.math import INFINITY

if not compiled:
    from ..containers.growing_array import extend_to, length_of
    from ..containers.memory import Arena
    from ..containers.state_registry import MemoryBudget, StateRegistry, pair
    from ..interrupts import count_work
    from .board import NEAR_MECHANIC, Board
    from .cell_codes import DOOR


@final
@cclass
class CellCosts:
    """Positions on the whole map, each with the cost that it was first given, in the order of adding."""

    arena: Arena
    positions: StateRegistry
    costs: p_double
    # The box around the positions.
    left = declare(cint, visibility="readonly")
    top = declare(cint, visibility="readonly")
    right = declare(cint, visibility="readonly")
    bottom = declare(cint, visibility="readonly")

    def __init__(self) -> None:
        self.arena, self.positions = Arena(), StateRegistry(1, MemoryBudget(INFINITY))
        self.left = self.top = 1 << 30

    @ccall
    @nogil
    @exceptval(-1)
    def add(self, x: cint, y: cint, cost: double) -> cint:
        position, known = pair(x, y), self.positions.count
        if self.positions.add(address(position)) > known:
            if known == length_of(self.costs):
                extend_to(self.arena, address(self.costs), known + 64, sizeof(double))
            self.costs[known] = cost
            self.left, self.right = min(self.left, x), max(self.right, x)
            self.top, self.bottom = min(self.top, y), max(self.bottom, y)

    @cfunc
    @nogil
    @exceptval(-1)
    def add_body(self, board: Board, anchor: cint, size: cint, cost: double) -> cint:
        count_work(address(self.positions.memory.interrupts), 4 * size * size)
        for down in range(size):
            for across in range(size):
                self.add(board.left + board.x_of(anchor) + across, board.top + board.y_of(anchor) + down, cost)

    def cost_at(self, x: cint, y: cint) -> float | None:
        position = pair(x, y)
        number = self.positions.find(address(position))
        return self.costs[number - 1] if number else None

    def entry(self, index: cint) -> tuple[int, int, float]:
        """Return the x, y and cost of one position, counting from 0."""
        position = self.positions.packed(index + 1)[0]
        return cast(cint, position >> 32), cast(cint, position), self.costs[index]

    def write_costs(self, array: object) -> None:
        """Write the costs into an array of the whole map, and leave its other cells alone."""
        out: double[:, ::1] = array
        for index in range(self.positions.count):
            position = self.positions.packed(index + 1)[0]
            out[cast(cint, position), cast(cint, position >> 32)] = self.costs[index]

    @cfunc
    @inline
    def cell_on(self, board: Board, index: cint) -> cint:
        position = self.positions.packed(index + 1)[0]
        x, y = cast(cint, position >> 32), cast(cint, position)
        return board.cell_at(x - board.left, y - board.top)

    def has_door(self, board: Board) -> bool:
        """Tell whether one of these positions is a door, on the board that they were found on."""
        for index in range(self.positions.count):
            count_work(address(self.positions.memory.interrupts), 1)
            if board.codes[self.cell_on(board, index)] == DOOR:
                return True
        return False

    def is_beside_carrier(self, board: Board) -> bool:
        """Tell whether one step from these positions may lead onto ice or a forced link."""
        for index in range(self.positions.count):
            count_work(address(self.positions.memory.interrupts), 1)
            cell = self.cell_on(board, index)
            if not board.marks_at(cell) & NEAR_MECHANIC:
                continue
            for heading in range(8):
                if board.may_carry(cell + board.offsets[heading]):
                    return True
        return False

    def __len__(self) -> int:
        return self.positions.count
