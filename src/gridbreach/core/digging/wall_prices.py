"""What one search pays for each wall, and the score that it has to beat."""

from collections.abc import Iterable

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import bint, cast, const_int, declare, double, int as cint, p_uchar
from cython.cimports.libc.math import INFINITY

if not compiled:
    from ..containers.memory import Arena, take_bytes
    from ..containers.state_registry import MemoryBudget
    from ..domain.cell_codes import is_wall
    from ..domain.moves import COST_TOLERANCE
    from .step_table import StepTable

# A search pays a share of a wall's price and of its one break. Shares are sixtieths, which up to six legs split evenly.
WHOLE_SHARE = declare(const_int, 60)
ONE_SHARE = declare(double, 1.0 / WHOLE_SHARE)
UNBREAKABLE = declare(const_int, 255)
SHARES = {"whole": WHOLE_SHARE, "unbreakable": UNBREAKABLE}


@cfunc
@nogil
@inline
@exceptval(check=False)
def scores_better(cost: double, breaks: double, other_cost: double, other_breaks: double) -> bint:
    """Tell whether one way is cheaper than another, or as cheap with fewer breaks."""
    if breaks < other_breaks:
        return cost <= other_cost * (1 + COST_TOLERANCE)
    return cost * (1 + COST_TOLERANCE) < other_cost


def is_better_score(one: tuple[float, float], other: tuple[float, float]) -> bool:
    """The same for two pairs of (cost, breaks)."""
    return scores_better(one[0], one[1], other[0], other[1])


@final
@cclass
class WallPrices:
    """Breaks are counted in shares here, and in whole breaks by every method that Python calls."""

    arena: Arena
    steps: StepTable
    work: MemoryBudget
    shares: p_uchar
    most_breaks: double
    bound_cost: double
    bound_breaks: double

    def __init__(self, steps: StepTable, work: MemoryBudget, share: cint, most_breaks: double) -> None:
        """Every wall has this share at first. `work` is counted in labels."""
        self.arena, self.steps, self.work = Arena(), steps, work
        self.most_breaks, self.bound_cost, self.bound_breaks = most_breaks * WHOLE_SHARE, INFINITY, INFINITY
        codes, shares = steps.board.codes, take_bytes(self.arena, steps.board.size)
        for cell in range(steps.board.size):
            shares[cell] = share * is_wall(codes[cell])
        self.shares = shares

    def set_share(self, walls: Iterable[int], share: cint) -> None:
        for wall in walls:
            self.shares[cast(cint, wall)] = share

    def set_bound(self, score: tuple[float, float]) -> None:
        """From now on, keep only the ways that may end with a better (cost, breaks) than this."""
        self.bound_cost, self.bound_breaks = score[0], score[1] * WHOLE_SHARE

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def price_of(self, cell: cint) -> double:
        return self.steps.prices[cell] * (self.shares[cell] * ONE_SHARE)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_promising(self, cost: double, breaks: double) -> bint:
        return scores_better(cost, breaks, self.bound_cost, self.bound_breaks)
