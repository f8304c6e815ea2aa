"""The front of a field's `step`, compiled because a game calls it for every monster on every turn."""

from typing import Any

import cython

if not cython.compiled:
    from .board import Board, plain_int
    from .guide import Guide


@cython.cclass
class Stepper:
    """Answers calls whose arguments are plainly right, and leaves the rest to the subclass's `_checked_step`."""

    fast_guide: Guide
    most_breaks: cython.double

    def _step_with(self, guide: Guide, most_breaks: cython.double) -> None:
        self.fast_guide, self.most_breaks = guide, most_breaks

    def step(self, pos: Any, *, breaks: Any = None, occupied: Any = ()) -> Any:
        """Return a monster's next step, or None if it should wait or is at a goal. Takes constant time.

        breaks: what this monster has left; the field's mover's by default, and never more.
        occupied: positions to keep off; a set is fastest. If the best step is taken, the monster takes
        another that brings it closer, or waits. It never spends a break to get round an ally.
        """
        if self.fast_guide is not None and (type(occupied) is set or (type(occupied) is tuple and not occupied)):
            board: Board = self.fast_guide.table.rules.board
            cell = board.locate(pos)
            left: cython.double = self.most_breaks if breaks is None else plain_int(breaks)
            if cell and 0 <= left <= self.most_breaks:
                return self.fast_guide.step(cell, left, occupied)
        return self._checked_step(pos, breaks, occupied)
