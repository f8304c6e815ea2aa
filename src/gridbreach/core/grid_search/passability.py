"""Which steps a mover might ever take. Every legal step is among them, so cells that they do not join have no route.

Mechanics count as floor, and a fence that has `needs` as open. Most movers need no diagonals here: one that does not
squeeze has a clear side to each, and so could go round in two straight steps.
"""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import bint, cast, const_int, declare, int as cint, p_uchar, uchar
from cython.cimports.libc.math import INFINITY

if not compiled:
    from ..domain.board import Board
    from ..domain.cell_codes import DOOR, LEDGE, is_ledge, is_void, is_wall
    from ..domain.features import EXCLUDED_CELLS, EXTRA_COSTS
    from ..domain.geometry import is_diagonal, side_of
    from ..domain.moves import BLOCKED, MoveRules, clears_corners
    from ..rules.places import place_of
    from ..rules.transitions import Rulebook
    from ..rules.wiring_table import WiringTable

# How a cell can be passed: not at all, from any side, only some ways (a ledge or a fence), or only with a key.
IMPASSABLE = declare(const_int, 0)
PASSABLE = declare(const_int, 1)
DIRECTED = declare(const_int, 2)
LOCKABLE = declare(const_int, 3)

# The bits of a `Passability.variant`.
THROUGH_WALLS = declare(const_int, 1)
BY_DIAGONALS = declare(const_int, 2)
WITH_WIRING = declare(const_int, 4)

# The passage of each code for a mover without breaks, and then for one with them.
PASSAGE_OF = declare(uchar[512])
for _code in range(256):
    PASSAGE_OF[256 + _code] = DIRECTED if is_ledge(_code) else LOCKABLE if _code == DOOR else not is_void(_code)
    PASSAGE_OF[_code] = IMPASSABLE if is_wall(_code) else PASSAGE_OF[256 + _code]


@final
@cclass
class Passability:
    """One mover on one board, for one question."""

    rules: MoveRules
    board: Board
    budget: cint
    start: cint
    # None if the question ignores links and fences.
    wiring: WiringTable
    # Movers of the same variant differ only in their doors and in how many walls they can break.
    variant: cint
    headings: cint
    passages: p_uchar

    @cfunc
    @inline
    def configure(self, rules: MoveRules, budget: cint, start: cint) -> cint:
        self.rules, self.board, self.budget, self.start = rules, rules.board, budget, start
        squeezes = clears_corners(2, rules.corners)
        # A diagonal's clear side may be a cell that the question keeps the mover out of.
        self.headings = rules.headings if squeezes or rules.features & (EXCLUDED_CELLS | EXTRA_COSTS) else 4
        self.wiring = None if rules.rulebook is None else cast(Rulebook, rules.rulebook).tiles.wiring
        self.passages = PASSAGE_OF + (256 if budget else 0)
        self.variant = (THROUGH_WALLS if budget else 0) | (BY_DIAGONALS if self.headings == 8 else 0)
        self.variant |= 0 if self.wiring is None else WITH_WIRING

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def marks_at(self, cell: cint) -> cint:
        return self.board.marks_at(cell) if self.variant & WITH_WIRING else 0

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_locked(self, cell: cint) -> bint:
        return self.board.codes[cell] == DOOR and self.rules.door_kind(cell) == BLOCKED

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def may_stand(self, cell: cint) -> bint:
        if self.passages[self.board.codes[cell]] == IMPASSABLE:
            return False
        is_kept_out: bint = self.variant & WITH_WIRING and self.board.extra_at(cell) == INFINITY
        return cell == self.start or not (is_kept_out or self.is_locked(cell))

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def has_lasting_fence(self, cell: cint, heading: cint) -> bint:
        if not self.marks_at(cell) >> heading & 1:
            return False
        return not self.wiring.condition_of_fence(place_of(self.board, cell), heading)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def may_step(self, here: cint, heading: cint) -> bint:
        """Tell whether ledges and fences allow a step."""
        leaving, entering = self.board.codes[here], self.board.codes[here + self.board.offsets[heading]]
        if (is_ledge(leaving) and leaving - LEDGE != heading) or (is_ledge(entering) and entering - LEDGE != heading):
            return False
        if not is_diagonal(heading):
            return not self.has_lasting_fence(here, heading)
        for side in range(2):
            first, second = side_of(heading, side), side_of(heading, 1 - side)
            beside = here + self.board.offsets[first]
            if not self.has_lasting_fence(here, first) and not self.has_lasting_fence(beside, second):
                return True
        return False


@cfunc
@nogil
@inline
@exceptval(check=False)
def heading_back(heading: cint) -> cint:
    return heading ^ 2
