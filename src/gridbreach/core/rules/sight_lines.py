"""The few cells of a route between which a disc can go at any angle."""

from typing import Any

from cython import cclass, cfunc, compiled, exceptval, final, inline
from cython import bint, cast, const_double, declare, double, int as cint, p_int, p_uchar
from cython.cimports.cpython.bytes import PyBytes_AS_STRING
from cython.cimports.libc.math import INFINITY

if not compiled:
    from ..containers.memory import IntVector, vector_of
    from ..containers.named_tuples import named_pair
    from ..domain.board import FORCED_OUT
    from ..domain.cell_codes import DOOR, SOLID, is_wall
    from ..domain.geometry import DX, DY
    from .operators import BREAK, MOVE
    from .path import BY_LINK, RawPath
    from .string_pulling import BARE_COST_OF, StringPuller
    from .transitions import Rulebook, is_free_entry

# Rounding must not let the scan miss a cell that the disc just touches.
SCAN_SLACK = declare(const_double, 1e-6)


def turning_points(rulebook: Rulebook, path: RawPath, radius: double, pos_class: type) -> tuple[Any, ...]:
    puller: SightLines = SightLines(rulebook, path)
    puller.radius, puller.kept = radius, vector_of([0])
    puller.pull_all()
    xy, kept = puller.xy, puller.kept.items
    return tuple([named_pair(pos_class, xy[2 * kept[at]], xy[2 * kept[at] + 1]) for at in range(puller.kept.size)])


def first_misfit(rulebook: Rulebook, path: RawPath) -> int | None:
    """Return the index of a route's first cell that is off the board, or that the mover plainly cannot enter so.

    Once the route has done anything but move, only rock and the walls that it leaves unbroken can be told.
    """
    board = rulebook.board
    has_acted: bint = len(path.uses) > 0
    xy, actions = cast(p_int, PyBytes_AS_STRING(path.xy)), cast(p_uchar, PyBytes_AS_STRING(path.actions))
    holes: set[int] = set()
    cell: cint = 0
    for index in range(len(path.actions)):
        if xy[2 * index] >= board.width or xy[2 * index + 1] >= board.height:
            return index
        before, cell = cell, board.cell_at(xy[2 * index], xy[2 * index + 1])
        code = board.codes[cell]
        if is_wall(code) and (actions[index] == BREAK or not index):
            holes.add(cell)
        if code == SOLID or (is_wall(code) and cell not in holes):
            return index
        has_acted |= actions[index] & ~BY_LINK != MOVE or (not index and (code == DOOR or is_wall(code)))
        is_bare: bint = BARE_COST_OF[code] >= 0 and not board.marks_at(cell) and rulebook.mover.size == 1
        is_tried: bint = index and actions[index] == MOVE and not (has_acted or is_bare)
        if is_tried and not is_free_entry(rulebook.step(before, board.heading_to(before, cell))):
            return index
    return None


@final
@cclass
class SightLines(StringPuller):
    radius: double
    kept: IntVector
    # The line being tried, from the centre of the cell at (x, y).
    x: cint
    y: cint
    across: double
    down: double

    @cfunc
    @exceptval(-1)
    def pull(self, first: cint, last: cint) -> cint:
        return self.kept.push(last)

    @cfunc
    @exceptval(check=False)
    def is_plain(self, index: cint) -> bint:
        return self.actions[index] == MOVE and self.ground_cost(self.cell_at(index)) < INFINITY

    @cfunc
    @exceptval(check=False)
    def has_line(self, first: cint, last: cint) -> bint:
        """Scan the cells near the line, in strips along its longer axis."""
        if self.overhangs(first) or self.overhangs(last):
            return False
        board, origin = self.board, self.cell_at(first)
        self.x, self.y = self.xy[2 * first], self.xy[2 * first + 1]
        across, down = self.xy[2 * last] - self.x, self.xy[2 * last + 1] - self.y
        self.across, self.down = across, down
        along: cint = 1 if across > 0 else -1
        aside: cint = board.stride if down > 0 else -board.stride
        length, width = abs(across), abs(down)
        if width > length:
            along, aside, length, width = aside, along, width, length
        dearest = self.dearest_between(first, last)
        reach: double = self.radius + 0.5 + SCAN_SLACK
        margin = cast(cint, reach)
        slope: double = length / cast(double, width) if width else 0
        # Casting rounds towards zero, so each strip's ends are counted from beyond the margin.
        for strip in range(-margin, width + margin + 1):
            begin: double = max((strip - reach) * slope, 0)
            end: double = min((strip + reach) * slope, length) if width else length
            corner = origin + strip * aside - (margin + 1) * along
            for step in range(cast(cint, begin - reach + margin + 1) + 1, cast(cint, end + reach + margin + 1) + 1):
                cell = corner + step * along
                is_bare: bint = BARE_COST_OF[board.codes[cell]] <= dearest and not board.marks_at(cell)
                if (not is_bare or self.rulebook.mover.size > 1) and self.is_stopped_at(cell, origin, dearest):
                    return False
        return True

    @cfunc
    @inline
    @exceptval(check=False)
    def overhangs(self, index: cint) -> bint:
        x, y = self.xy[2 * index], self.xy[2 * index + 1]
        return min(x, y, self.board.width - 1 - x, self.board.height - 1 - y) + 0.5 < self.radius

    @cfunc
    @inline
    @exceptval(check=False)
    def dearest_between(self, first: cint, last: cint) -> double:
        if self.board.cheapest == self.board.dearest == self.rulebook.tiles.cheapest == self.rulebook.tiles.dearest:
            return self.board.dearest
        dearest: double = 0
        for index in range(first + 1, last + 1):
            dearest = max(dearest, self.ground_cost(self.cell_at(index)))
        return dearest

    @cfunc
    @inline
    @exceptval(check=False)
    def ground_cost(self, cell: cint) -> double:
        """Return infinity for a cell that is barred, or at which something would happen."""
        price = BARE_COST_OF[self.board.codes[cell]]
        is_bare: bint = price >= 0 and not self.board.marks_at(cell) and self.rulebook.mover.size == 1
        return price if is_bare else self.cost_by_rulebook(cell)

    @cfunc
    @exceptval(check=False)
    def cost_by_rulebook(self, cell: cint) -> double:
        is_pad: bint = self.board.marks_at(cell) & FORCED_OUT and self.rulebook.mover.size == 1
        is_barred = is_pad or self.rulebook.is_barred(cell)
        move = self.rulebook.entry(cell)
        return move.cost if self.is_idle(move) and not is_barred else INFINITY

    @cfunc
    @exceptval(check=False)
    def is_stopped_at(self, cell: cint, origin: cint, dearest: double) -> bint:
        x: double = self.board.x_of(cell) - self.x
        y: double = self.board.y_of(cell) - self.y
        if not self.touches(x, y, 0.5, 0.5):
            return False
        if BARE_COST_OF[self.board.codes[cell]] == INFINITY:
            return True
        # The mover stands on the first cell already, and has done what there was to do there.
        if self.rulebook.is_barred(cell) if cell == origin else self.ground_cost(cell) > dearest:
            return True
        self.rulebook.world.was_read = False
        for heading in range(4):
            dx, dy = 0.5 * DX[heading], 0.5 * DY[heading]
            if self.board.marks_at(cell) >> heading & 1 and self.touches(x + dx, y + dy, abs(dy), abs(dx)):
                return True
        return False

    @cfunc
    @inline
    @exceptval(check=False)
    def touches(self, x: double, y: double, half_width: double, half_height: double) -> bint:
        """Tell whether the line meets the box with this centre, or comes nearer to it than the radius."""
        across, down = self.across, self.down
        meets: bint = abs(x - across / 2) <= half_width + abs(across) / 2
        meets &= abs(y - down / 2) <= half_height + abs(down) / 2
        if meets and abs(across * y - down * x) <= abs(across) * half_height + abs(down) * half_width:
            return True
        if not self.radius:
            return False
        # Two convex shapes that do not meet are nearest at a corner of one of them.
        square, length = self.radius * self.radius, across * across + down * down
        for end in range(2):
            dx, dy = max(abs(x - end * across) - half_width, 0), max(abs(y - end * down) - half_height, 0)
            if dx * dx + dy * dy < square:
                return True
        for corner in range(4):
            dx, dy = x + DX[4 + corner] * half_width, y + DY[4 + corner] * half_height
            offset: double = across * dy - down * dx
            if 0 < across * dx + down * dy < length and offset * offset < square * length:
                return True
        return False
