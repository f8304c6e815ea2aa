"""What some play reaches and takes, cell by cell."""

import cython

if not cython.compiled:
    from ..containers.memory import Arena, take_bytes
    from ..domain.board import Board
    from ..interrupts import check_deadline

# A cell that some play covers; and one whose item some play takes.
SEEN = cython.declare(cython.int, 1)
TAKEN = cython.declare(cython.int, 2)


@cython.final
@cython.cclass
class ReachedCells:
    arena: Arena
    board: Board
    cells: cython.p_uchar

    def __init__(self, board: Board) -> None:
        self.arena, self.board = Arena(), board
        self.cells = take_bytes(self.arena, board.size)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def cover(self, anchor: cython.int, size: cython.int) -> cython.void:
        for row in range(size):
            for column in range(size):
                self.cells[anchor + row * self.board.stride + column] |= SEEN

    def has_seen(self, cell: cython.int) -> bool:
        return self.cells[cell] & SEEN != 0

    def has_taken(self, cell: cython.int) -> bool:
        """Tell this of an item that has `needs`. Any other is taken by whoever collects and gets there."""
        return self.cells[cell] & TAKEN != 0

    def write_seen(self, out: cython.uchar[:, ::1]) -> None:
        for y in range(self.board.height):
            check_deadline()
            row = self.cells + self.board.cell_at(0, y)
            for x in range(self.board.width):
                out[y, x] = row[x] & SEEN
