"""A finished route on a board, for those who would take it by other cells."""

from cython import cclass, cfunc, compiled, exceptval, inline, nogil
from cython import NULL, bint, cast, declare, double, int as cint, p_int, p_uchar
from cython.cimports.cpython.bytes import PyBytes_AS_STRING
from cython.cimports.libc.math import INFINITY, NAN

if not compiled:
    from ..domain.board import Board
    from ..domain.cell_codes import COST_OF, CRUMBLE, FLOOR, GOAL, SMALL_COST, SOLID, START, is_wall
    from ..interrupts import InterruptCheck
    from .operators import MOVE
    from .path import RawPath
    from .transitions import Move, Rulebook

# Per code: the cost of floor on which nothing happens, infinity for rock, and NaN if the code alone does not tell.
BARE_COST_OF = declare(double[256])
for _code in range(256):
    BARE_COST_OF[_code] = INFINITY if _code == SOLID or is_wall(_code) else NAN
    if _code == FLOOR or _code == START or _code == GOAL or _code >= SMALL_COST:
        BARE_COST_OF[_code] = COST_OF[_code]


@cclass
class RouteCells:
    """The rulebook's board is a whole one, on which every cell that ever holds a block is solid."""

    rulebook: Rulebook
    board: Board
    path: RawPath
    count: cint
    xy: p_int
    actions: p_uchar
    # Whether codes alone tell the mover's moves among bare floor and rock.
    is_simple: bint
    interrupts: InterruptCheck

    def __init__(self, rulebook: Rulebook, path: RawPath) -> None:
        self.rulebook, self.board, self.path, self.count = rulebook, rulebook.board, path, len(path.actions)
        self.xy, self.actions = cast(p_int, PyBytes_AS_STRING(path.xy)), cast(p_uchar, PyBytes_AS_STRING(path.actions))
        self.is_simple = self.board.marks == NULL and rulebook.mover.size == 1

    @cfunc
    def stretch_ends(self) -> list[int]:
        """Return the indices of the cells from which something is used, and of the last."""
        return [use[0] for use in self.path.uses] + [self.count - 1]


@cfunc
@nogil
@inline
@exceptval(check=False)
def route_cell(route: RouteCells, index: cint) -> cint:
    return route.board.cell_at(route.xy[2 * index], route.xy[2 * index + 1])


@cfunc
@nogil
@inline
@exceptval(check=False)
def is_unmarked(route: RouteCells, cell: cint) -> bint:
    return route.is_simple or (route.rulebook.mover.size == 1 and not route.board.marks_at(cell))


@cfunc
@nogil
@inline
@exceptval(check=False)
def is_idle(rulebook: Rulebook, move: Move) -> bint:
    """Tell whether the move that a rulebook has just made does nothing but move, wherever on a route it comes."""
    was_read, rulebook.world.was_read = rulebook.world.was_read, False
    return move.action == MOVE and not was_read and rulebook.board.codes[move.cell] != CRUMBLE
