"""How often a route that beats the bound could enter each wall."""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, bint, double, int as cint, longlong, p_uchar, void

if not compiled:
    from ..containers.memory import Arena, take_bytes
    from ..domain.board import Board
    from ..domain.cell_codes import SOLID, is_wall
    from ..interrupts import count_work
    from .cell_labels import CellLabels, WayLabel
    from .wall_prices import UNBREAKABLE, WHOLE_SHARE, WallPrices


@final
@cclass
class VisitCounts:
    """Phases are numbered so that each comes after those that lead to it, and must be added in that order."""

    arena: Arena
    prices: WallPrices
    size: longlong
    # Per phase and cell, the most visits that end with one in that phase; and per cell, the most of those.
    visits: p_uchar
    most: p_uchar
    # Per cell, whether it may be a *crossing*: entered twice, other than on the way to a key and straight back.
    is_crossing: p_uchar

    def __init__(self, prices: WallPrices, phases: cint) -> None:
        self.arena, self.prices, self.size = Arena(), prices, prices.steps.board.size
        self.visits = take_bytes(self.arena, phases * self.size)
        self.most, self.is_crossing = take_bytes(self.arena, self.size), take_bytes(self.arena, self.size)

    def add_visits(self, phase: cint, onward: CellLabels) -> None:
        """Count one visit to each cell of a phase's backward field."""
        with nogil:
            for number in range(1, onward.count + 1):
                self.note(phase, onward.labels[number].cell, 1)

    def add_returns(
        self,
        earlier: cint,
        before: CellLabels,
        phase: cint,
        onward: CellLabels,
        loop: tuple[CellLabels, CellLabels, float],
        is_crossing: bint,
    ) -> None:
        """Count a return wherever the way there, a loop and the way on beat the bound.

        The loop costs at least the sum of two fields and a number.
        """
        away: CellLabels = loop[0]
        back: CellLabels = loop[1]
        between: double = loop[2]
        with nogil:
            for number in range(1, onward.count + 1):
                count_work(address(self.prices.work.interrupts), 1)
                cell = onward.labels[number].cell
                visits: cint = self.visits[earlier * self.size + cell]
                if visits and is_wall(self.prices.steps.board.codes[cell]):
                    total: WayLabel = onward.labels[number]
                    total.cost += between
                    is_possible: bint = (
                        before.add_to(address(total)) and away.add_to(address(total)) and back.add_to(address(total))
                    )
                    if is_possible and self.prices.is_promising(total.cost, total.breaks):
                        self.note(phase, cell, min(visits + 1, 255))
                        self.is_crossing[cell] |= is_crossing

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def note(self, phase: cint, cell: cint, visits: cint) -> void:
        self.visits[phase * self.size + cell] = max(self.visits[phase * self.size + cell], visits)
        self.most[cell] = max(self.most[cell], visits)

    def split(self, prices: WallPrices, only_crossings: bint) -> int:
        """Split each wall's price among its visits, and forbid those with none. Return the sum of the visits."""
        total: longlong = 0
        with nogil:
            for cell in range(self.size):
                if is_wall(prices.steps.board.codes[cell]):
                    visits: cint = self.most[cell]
                    is_split: bint = self.is_crossing[cell] or not only_crossings
                    prices.shares[cell] = WHOLE_SHARE // (visits if is_split else 1) if visits else UNBREAKABLE
                    total += visits
        return total

    def fill_in_unvisited(self, board: Board) -> None:
        """Make solid, on a copy of the board, the walls that no such route enters."""
        with nogil:
            for cell in range(self.size):
                count_work(address(self.prices.work.interrupts), 1)
                if is_wall(board.codes[cell]) and not self.most[cell]:
                    board.put(cell, SOLID, 0)
