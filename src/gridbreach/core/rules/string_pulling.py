"""Pulling a route taut: from each of its cells, go by a straight line to a far one that allows that."""

from cython import cclass, cfunc, compiled, exceptval, inline
from cython import address, bint, cast, declare, double, int as cint, p_int, p_uchar
from cython.cimports.cpython.bytes import PyBytes_AS_STRING
from cython.cimports.libc.math import INFINITY, NAN

if not compiled:
    from ..domain.board import Board
    from ..domain.cell_codes import COST_OF, CRUMBLE, FLOOR, GOAL, SMALL_COST, SOLID, START, is_wall
    from ..interrupts import InterruptCheck, count_work
    from .operators import MOVE
    from .path import RawPath
    from .transitions import Move, Rulebook


@cclass
class StringPuller:
    """A subclass says which lines will do. Its rulebook's board is a whole one, with every cell solid that may hold a
    block. A move that reads nothing of the world is the same wherever on the route it is made.
    """

    rulebook: Rulebook
    board: Board
    path: RawPath
    count: cint
    xy: p_int
    actions: p_uchar
    interrupts: InterruptCheck

    def __init__(self, rulebook: Rulebook, path: RawPath) -> None:
        self.rulebook, self.board, self.path, self.count = rulebook, rulebook.board, path, len(path.actions)
        self.xy, self.actions = cast(p_int, PyBytes_AS_STRING(path.xy)), cast(p_uchar, PyBytes_AS_STRING(path.actions))

    @cfunc
    @exceptval(check=False)
    def has_line(self, first: cint, last: cint) -> bint:
        """Tell whether a line can stand for the stretch between the route's cells at two indices."""
        return False

    @cfunc
    @exceptval(-1)
    def pull(self, first: cint, last: cint) -> cint:
        """Take the line, or the one step, between the cells at two indices."""
        return 0

    @cfunc
    @exceptval(-1)
    def pull_all(self) -> cint:
        """Pull each stretch of plain moves. Any other step stays as it is."""
        uses: list[int] = [use[0] for use in self.path.uses]
        first: cint = 0
        bound: cint
        for bound in [*uses, self.count - 1]:
            while first < bound:
                last = first
                while last < bound and self.is_plain(last + 1):
                    last += 1
                if last - first < 2 or self.has_line(first, last):
                    last = max(last, first + 1)
                    self.pull(first, last)
                    first = last
                while first < last:
                    end = self.far_end(first, last)
                    self.pull(first, end)
                    first = end

    @cfunc
    @exceptval(check=False)
    def is_plain(self, index: cint) -> bint:
        """Tell whether the step into the cell at an index does nothing but move."""
        return False

    @cfunc
    @exceptval(-1)
    def far_end(self, first: cint, last: cint) -> cint:
        """Find an index that has a line from `first`, while the next has none: by doubling, and then by halving."""
        good, bad = first + 1, last + 1
        while bad - good > 1:
            index: cint = min(2 * good - first, last) if bad > last else (good + bad) // 2
            count_work(address(self.interrupts), index - first)
            if self.has_line(first, index):
                good = index
            else:
                bad = index
        return good

    @cfunc
    @inline
    @exceptval(check=False)
    def cell_at(self, index: cint) -> cint:
        return self.board.cell_at(self.xy[2 * index], self.xy[2 * index + 1])

    @cfunc
    @inline
    @exceptval(check=False)
    def is_idle(self, move: Move) -> bint:
        """Tell whether a move that the rulebook has just made does nothing but move, in any world."""
        was_read, self.rulebook.world.was_read = self.rulebook.world.was_read, False
        return move.action == MOVE and not was_read and self.board.codes[move.cell] != CRUMBLE


# Per code, the cost of floor on which nothing happens; NaN if it is ANY_COST or has a rule; and infinity for rock.
BARE_COST_OF = declare(double[256])
for _code in range(256):
    BARE_COST_OF[_code] = INFINITY if _code == SOLID or is_wall(_code) else NAN
    if _code == FLOOR or _code == START or _code == GOAL or _code >= SMALL_COST:
        BARE_COST_OF[_code] = COST_OF[_code]
