"""Connected components of a board, by union-find on the runs of like cells along its rows."""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import NULL, Py_ssize_t, bint, cast, const_int, declare, int as cint, p_int, p_uchar, pointer

if not compiled:
    from ..containers.components import root_of
    from ..containers.memory import Arena, IntVector, take_unset
    from ..domain.board import Board
    from ..interrupts import InterruptCheck, count_work
    from .passability import DIRECTED, IMPASSABLE, PASSABLE

NO_RUN = declare(const_int, -1)


@cclass
class Runs:
    """Each cell that is neither PASSABLE nor IMPASSABLE is a run of its own, for a subclass to join to the others."""

    arena: Arena
    # The cells to read. `marks` is NULL if they do not matter.
    codes: p_uchar
    marks: p_uchar
    # The first cell of each run, and last the board's size.
    starts: IntVector
    # Per run.
    passages: p_uchar
    parents: p_int

    def __cinit__(self) -> None:
        self.arena, self.starts = Arena(), IntVector()

    @final
    @cfunc
    @nogil
    @exceptval(-1)
    def find_runs(
        self, board: Board, passage_of: p_uchar, odd_marks: cint, spare: cint, interrupts: pointer[InterruptCheck]
    ) -> cint:
        """`passage_of` is per code, but `odd_marks` make a PASSABLE cell DIRECTED. Leave room for `spare` nodes."""
        codes, marks, stride = self.codes, self.marks, board.stride
        # At most one is needed for each cell, and the pages that are not written cost nothing.
        self.passages = passages = cast(p_uchar, take_unset(self.arena, board.size + 1 + spare, 1))
        before: cint = -1
        for row in range(board.height + 2):
            count_work(interrupts, stride // 2)
            self.starts.reserve(self.starts.size + stride + 1)
            starts = self.starts.items
            count: Py_ssize_t = self.starts.size
            for cell in range(row * stride, (row + 1) * stride):
                passage: cint = passage_of[codes[cell]]
                if marks != NULL and marks[cell] & odd_marks and passage == PASSABLE:
                    passage = DIRECTED
                starts[count], passages[count] = cell, passage
                count += (passage != before) | (passage > PASSABLE)
                before = passage
            self.starts.size = count
        self.starts.push(board.size)
        passages[self.starts.size - 1] = IMPASSABLE
        self.parents = parents = cast(p_int, take_unset(self.arena, self.starts.size + spare, 4))
        for run in range(self.starts.size):
            parents[run] = run

    @final
    @cfunc
    @nogil
    @exceptval(-1)
    def join_rows(self, stride: cint, by_corners: bint, interrupts: pointer[InterruptCheck]) -> cint:
        """Unite each PASSABLE run with those that it touches in the row above."""
        starts, passages, parents = self.starts.items, self.passages, self.parents
        above: cint = 0
        for run in range(self.starts.size - 1):
            if passages[run] != PASSABLE:
                continue
            count_work(interrupts, 4)
            while starts[above + 1] <= starts[run] - stride - by_corners:
                above += 1
            other, root = above, run
            while starts[other] < starts[run + 1] - stride + by_corners:
                if passages[other] == PASSABLE:
                    # This is `unite`, without a search for the root that is known.
                    other_root = root_of(parents, other)
                    parents[max(root, other_root)] = min(root, other_root)
                    root = parents[run] = min(root, other_root)
                other += 1

    @final
    @cfunc
    @nogil
    @exceptval(check=False)
    def run_at(self, cell: cint) -> cint:
        run: cint = self.starts.last_not_above(cell)
        return NO_RUN if self.passages[run] == IMPASSABLE else run


@cfunc
@nogil
@inline
def push_pair(pairs: IntVector, one: cint, other: cint) -> cint:
    pairs.push(one)
    pairs.push(other)
