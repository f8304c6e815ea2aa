"""Shock waves: a spread in which floor is free and a wall takes one wave."""

import cython

if not cython.compiled:
    from .board import Board
    from .codes import DOOR, FLOOR, SOLID, is_wall
    from .memory import Ints
    from .pulse import beat
    from .spread import Spread


@cython.final
@cython.cclass
class Shock:
    """The wave that first reaches each cell of a board that nobody else edits."""

    board: Board
    spread: Spread

    def __init__(self, board: Board, origin: cython.int) -> None:
        self.board, self.spread = board, Spread()
        seeds: Ints = Ints()
        with cython.nogil:
            for code in range(256):
                if code != SOLID and code != DOOR:
                    self.spread.let_in(code, is_wall(code))
            self.spread.lay_out(board, 1)
            self.spread.unfound[origin] = FLOOR
            seeds.push(1)
            seeds.push(origin)
            self.spread.run(seeds)

    def wave_at(self, cell: cython.int) -> int:
        return wave_of(self.spread.time_of(cell), self.board.codes[cell])

    def write_waves(self, out: cython.int[:, ::1]) -> None:
        width = self.board.width
        with cython.nogil:
            for y in range(self.board.height):
                beat(cython.address(self.spread.pulse), width // 4)
                first = self.board.cell_at(0, y)
                codes, row = self.board.codes + first, cython.address(out[y, 0])
                self.spread.write_times(first, width, row)
                for x in range(width):
                    row[x] = wave_of(row[x], codes[x])


@cython.cfunc
@cython.nogil
@cython.inline
@cython.exceptval(check=False)
def wave_of(time: cython.int, code: cython.int) -> cython.int:
    """A wall is reached one wave before it is paid for."""
    return time - (is_wall(code) & (time > 0))
