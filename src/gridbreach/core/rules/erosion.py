"""The board as a big body meets it: each cell is what the body would stand on if it were anchored there.

A big body changes nothing on the map, so its moves depend only on where it fits and on the dearest cell under it. A
mover of size 1 thus has the same moves at the same costs on this board, and every kernel can make the body's field.
The maximum under the body is taken over a window that doubles in each pass, in O(cells * log(size)) time.
"""

from cython import cclass, cfunc, compiled, exceptval, final, nogil
from cython import NULL, address, bint, cast, const_int, declare, double, fused_type, int as cint, p_double, p_uchar
from cython import pointer, uchar
from cython.cimports.libc.math import INFINITY

if not compiled:
    from ..containers.memory import Arena, take_bytes, take_doubles
    from ..domain.board import FENCE_BITS, Board
    from ..domain.cell_codes import ANY_COST, EXCLUDED, FLOOR, SMALL_COST, SOLID, WALL, floor_code
    from ..domain.geometry import DY, side_of
    from ..domain.moves import clears_corners
    from ..interrupts import InterruptCheck, count_work
    from .operators import NO_ACTION
    from .transitions import Rulebook

# A cell's level is its cost, if that is small and whole, or else one of these. The highest under a body counts.
ANY_LEVEL = declare(const_int, 253)
EXCLUDED_LEVEL = declare(const_int, 254)
SOLID_LEVEL = declare(const_int, 255)

Windowed = fused_type(uchar, double)


def eroded(rulebook: Rulebook, size: cint) -> Board:
    """Return the board for a body of this size. The rulebook is a fixed one, for the same mover at size 1."""
    board: Board = rulebook.board
    anchors: Board = Board(board.width, board.height)
    anchors.left, anchors.top = board.left, board.top
    if size > min(board.width, board.height):
        return anchors
    erosion: Erosion = Erosion(rulebook, size)
    with nogil:
        erosion.find_levels()
        if board.fenced:
            erosion.find_straddles()
        erosion.fill(anchors)
    if board.fenced and rulebook.mover.diagonal_cost and clears_corners(2, rulebook.mover.corners):
        erosion.fence_squeezes(anchors)
    return anchors


@final
@cclass
class Erosion:
    rulebook: Rulebook
    board: Board
    size: cint
    arena: Arena
    # Per anchor. `costs` is NULL unless some cell has ANY_LEVEL, and `straddles` unless there is a fence.
    levels: p_uchar
    costs: p_double
    straddles: p_uchar
    interrupts: InterruptCheck

    def __init__(self, rulebook: Rulebook, size: cint) -> None:
        self.rulebook, self.board, self.size, self.arena = rulebook, rulebook.board, size, Arena()

    @cfunc
    @nogil
    @exceptval(-1)
    def find_levels(self) -> cint:
        """Find the level and the cost under each anchor."""
        level_of = declare(uchar[256])
        for code in range(256):
            level_of[code] = code - SMALL_COST if code >= SMALL_COST else 1 if code == FLOOR else ANY_LEVEL
        level_of[SOLID] = level_of[WALL] = SOLID_LEVEL
        codes, levels, stride = self.board.codes, take_bytes(self.arena, self.board.size), self.board.stride
        self.levels = levels
        for y in range(self.board.height + 2):
            first: cint = y * stride
            count_work(address(self.interrupts), stride // 4)
            needs_rules: bint = False
            for cell in range(first, first + stride):
                levels[cell] = level_of[codes[cell]]
                needs_rules |= levels[cell] == ANY_LEVEL
            if not needs_rules:
                continue
            for cell in range(first, first + stride):
                if levels[cell] == ANY_LEVEL:
                    self.ask_rulebook(cell)
        if self.board.with_extra:
            for cell in range(self.board.size):
                if self.board.extras[cell]:
                    self.ask_rulebook(cell)
        if self.costs != NULL:
            for cell in range(self.board.size):
                self.costs[cell] = levels[cell] if levels[cell] < ANY_LEVEL else self.costs[cell]
            running_max(self.costs, self.board, self.size, self.size, address(self.interrupts))
        running_max(levels, self.board, self.size, self.size, address(self.interrupts))

    @cfunc
    @nogil
    @exceptval(-1)
    def ask_rulebook(self, cell: cint) -> cint:
        count_work(address(self.interrupts), 2)
        entry = self.rulebook.body_entry(cell)
        if entry.action == NO_ACTION or entry.cost == INFINITY:
            self.levels[cell] = SOLID_LEVEL if entry.action == NO_ACTION else EXCLUDED_LEVEL
        elif floor_code(entry.cost) != ANY_COST:
            self.levels[cell] = cast(cint, entry.cost)
        else:
            if self.costs == NULL:
                self.costs = take_doubles(self.arena, self.board.size)
            self.levels[cell], self.costs[cell] = ANY_LEVEL, entry.cost

    @cfunc
    @nogil
    @exceptval(-1)
    def find_straddles(self) -> cint:
        """Find the anchors from which the body covers both sides of a fence. No step can cross one without that."""
        cells, marks = self.board.size, self.board.marks
        # Whether a fence, facing either way, stands between a cell and the next to its right, or the next below.
        rightward, downward = take_bytes(self.arena, cells), take_bytes(self.arena, cells)
        for cell in range(cells):
            if not marks[cell] & FENCE_BITS:
                continue
            for heading in range(4):
                count_work(address(self.interrupts), 4)
                if self.rulebook.is_fenced(cell, heading):
                    fences = downward if DY[heading] else rightward
                    fences[min(cell, cell + self.board.offsets[heading])] = True
        running_max(rightward, self.board, self.size - 1, self.size, address(self.interrupts))
        running_max(downward, self.board, self.size, self.size - 1, address(self.interrupts))
        self.straddles, levels = rightward, self.levels
        for cell in range(cells):
            rightward[cell] |= downward[cell]
            levels[cell] |= SOLID_LEVEL * rightward[cell]

    @cfunc
    @nogil
    @exceptval(-1)
    def fill(self, anchors: Board) -> cint:
        code_of = declare(uchar[256])
        for level in range(256):
            code_of[level] = floor_code(level)
        code_of[ANY_LEVEL], code_of[EXCLUDED_LEVEL], code_of[SOLID_LEVEL] = ANY_COST, EXCLUDED, SOLID
        codes, levels = anchors.codes, self.levels
        for cell in range(anchors.size):
            codes[cell] = code_of[levels[cell]]
        if self.costs != NULL:
            for cell in range(anchors.size):
                if codes[cell] == ANY_COST:
                    count_work(address(self.interrupts), 2)
                    codes[cell] = floor_code(self.costs[cell])
                    if codes[cell] == ANY_COST:
                        anchors.store_value(cell, ANY_COST, self.costs[cell])
        anchors.take_census()

    @cfunc
    def fence_squeezes(self, anchors: Board) -> cint:
        """Bar each diagonal between two anchors that straddle fences, by fencing its origin off from both."""
        for cell in range(anchors.size):
            if anchors.codes[cell] == SOLID:
                continue
            for diagonal in range(4, 8):
                one, other = side_of(diagonal, 0), side_of(diagonal, 1)
                if (
                    self.straddles[cell + anchors.offsets[one]]
                    and self.straddles[cell + anchors.offsets[other]]
                    and anchors.codes[cell + anchors.offsets[diagonal]] != SOLID
                ):
                    count_work(address(self.interrupts), 256)
                    anchors.set_marks(cell, 0, 1 << one | 1 << other)


@cfunc
@nogil
def running_max(
    cells: pointer[Windowed], board: Board, width: cint, height: cint, interrupts: pointer[InterruptCheck]
) -> cint:
    """Give each cell the maximum of the window whose top left it is. A window off the map covers solid border."""
    for axis in range(2):
        wanted: cint = height if axis else width
        covered: cint = 1
        while covered < wanted:
            gained: cint = min(covered, wanted - covered)
            shift: cint = gained * board.offsets[axis]
            for first in range(0, board.size - shift, 4096):
                count_work(interrupts, 512)
                near, far = cells + first, cells + first + shift
                for index in range(min(4096, board.size - shift - first)):
                    near[index] = max(near[index], far[index])
            covered += gained
