"""Shock waves: Dial's algorithm with free floor, and walls that cost one wave."""

import cython

if not cython.compiled:
    from ..containers.memory import IntVector
    from ..domain.board import Board
    from ..domain.cell_codes import DOOR, FLOOR, SOLID, is_wall
    from ..interrupts import count_work
    from .dial import Dial


@cython.final
@cython.cclass
class WaveTable:
    """The wave that first reaches each cell of a board that nobody else edits."""

    board: Board
    dial: Dial

    def __init__(self, board: Board, origin: cython.int) -> None:
        self.board, self.dial = board, Dial()
        seeds: IntVector = IntVector()
        with cython.nogil:
            for code in range(256):
                if code != SOLID and code != DOOR:
                    self.dial.allow(code, is_wall(code))
            self.dial.lay_out(board, 1)
            self.dial.unvisited[origin] = FLOOR
            seeds.push(1)
            seeds.push(origin)
            self.dial.run(seeds)

    def wave_at(self, cell: cython.int) -> int:
        return wave_of(self.dial.distance_of(cell), self.board.codes[cell])

    def write_waves(self, array: object) -> None:
        out: cython.int[:, ::1] = array
        width = self.board.width
        with cython.nogil:
            for y in range(self.board.height):
                count_work(cython.address(self.dial.interrupts), width // 4)
                first = self.board.cell_at(0, y)
                codes, row = self.board.codes + first, cython.address(out[y, 0])
                self.dial.write_distances(first, width, row)
                for x in range(width):
                    row[x] = wave_of(row[x], codes[x])


@cython.cfunc
@cython.nogil
@cython.inline
@cython.exceptval(check=False)
def wave_of(distance: cython.int, code: cython.int) -> cython.int:
    """A wall is reached one wave before it is paid for."""
    return distance - (is_wall(code) & (distance > 0))
