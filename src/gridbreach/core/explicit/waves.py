"""Shock waves by the rulebook."""

from cython import cclass, compiled, final, nogil
from cython import address, int as cint, p_int

if not compiled:
    from ..containers.memory import Arena, IntVector, swap, take_ints
    from ..domain.board import Board
    from ..domain.cell_codes import is_wall
    from ..interrupts import InterruptCheck, count_work
    from ..rules.transitions import Rulebook


@final
@cclass
class GeneralWaves:
    """The wave that first reaches each cell of a board that nobody else edits."""

    arena: Arena
    board: Board
    waves: p_int

    def __init__(self, rulebook: Rulebook, origin: cint) -> None:
        self.arena, self.board = Arena(), rulebook.board
        spreading: IntVector = IntVector()
        felled: IntVector = IntVector()
        interrupts: InterruptCheck = InterruptCheck(0, 0, 0)
        with nogil:
            self.waves = take_ints(self.arena, self.board.size)
            wave: cint = 1
            self.waves[origin] = wave
            spreading.push(origin)
            while spreading.size:
                count_work(address(interrupts), 4)
                cell = spreading.pop()
                for heading in range(4):
                    there = cell + self.board.offsets[heading]
                    if not self.waves[there] and rulebook.wave_passes(cell, heading):
                        self.waves[there] = wave
                        if is_wall(self.board.codes[there]):
                            felled.push(there)
                        else:
                            spreading.push(there)
                if not spreading.size:
                    swap(spreading, felled)
                    wave += 1

    def wave_at(self, cell: cint) -> int:
        return self.waves[cell]

    def write_waves(self, array: object) -> None:
        out: cint[:, ::1] = array
        for y in range(self.board.height):
            for x in range(self.board.width):
                out[y, x] = self.waves[self.board.cell_at(x, y)]
