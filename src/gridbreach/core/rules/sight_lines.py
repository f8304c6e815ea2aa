"""The few cells of a route between which a disc can go at any angle: the route is pulled taut, like a string."""

from typing import Any

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import NULL, address, bint, cast, const_double, declare, double, int as cint, p_int
from cython.cimports.libc.math import INFINITY, fabs

if not compiled:
    from ..containers.memory import IntVector
    from ..containers.named_tuples import named_pair
    from ..domain.cell_codes import CRUMBLE
    from ..domain.geometry import DX, DY
    from ..interrupts import count_work
    from .operators import MOVE
    from .path import RawPath
    from .route_cells import BARE_COST_OF, RouteCells, is_idle, is_unmarked, route_cell
    from .transitions import Rulebook

# Rounding must not let the scan miss a cell that the disc just touches.
SCAN_SLACK = declare(const_double, 1e-6)


def turning_points(
    rulebook: Rulebook, path: RawPath, radius: double, stops: list[int], pos_class: type
) -> tuple[Any, ...]:
    """`stops` are the indices of cells to keep in any case."""
    lines: SightLines = SightLines(rulebook, path)
    lines.radius, lines.kept, lines.corners = radius, IntVector(), IntVector()
    lines.kept.push(0)
    for end in sorted(lines.stretch_ends() + stops):
        lines.pull_up_to(end)
    xy, kept = lines.xy, lines.kept.items
    return tuple([named_pair(pos_class, xy[2 * kept[at]], xy[2 * kept[at] + 1]) for at in range(lines.kept.size)])


@final
@cclass
class SightLines(RouteCells):
    radius: double
    # Indices: of the cells that are kept, and of those at which the stretch in hand turns or ends.
    kept: IntVector
    corners: IntVector
    # The line being tried, from the centre of the cell at (x, y).
    x: cint
    y: cint
    across: double
    down: double

    @cfunc
    @nogil
    @exceptval(-1)
    def pull_up_to(self, bound: cint) -> cint:
        """Pull each stretch of plain moves taut. Any other step is kept."""
        xy, last = self.xy, self.kept.items[self.kept.size - 1]
        self.corners.reserve(bound - last + 1)
        while last < bound:
            corners, first = self.corners.items, last
            count: cint = 0
            while (
                last < bound
                and self.actions[last + 1] == MOVE
                and self.ground_cost(route_cell(self, last + 1)) < INFINITY
            ):
                corners[count] = last
                if last > first:
                    count += (xy[2 * last - 2] + xy[2 * last + 2] != 2 * xy[2 * last]) | (
                        xy[2 * last - 1] + xy[2 * last + 3] != 2 * xy[2 * last + 1]
                    )
                last += 1
            last = corners[count] = max(last, first + 1)
            self.pull(first, count)

    @cfunc
    @nogil
    @exceptval(-1)
    def pull(self, first: cint, last_corner: cint) -> cint:
        """From each cell that is kept, go to a far corner in sight; or if not even the next is, some way towards it."""
        corners = self.corners.items
        if last_corner > 2 and self.has_line(first, corners[last_corner]):
            return self.kept.push(corners[last_corner])
        corner: cint = 0
        while corner <= last_corner:
            if self.has_run(first, corners[corner]):
                corner = self.farthest(first, corners, corner, last_corner) + 1
                first = corners[corner - 1]
            else:
                first = self.farthest(first, NULL, first + 1, corners[corner] - 1)
            self.kept.push(first)

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def farthest(self, first: cint, indices: p_int, good: cint, last: cint) -> cint:
        """Find a place among some indices, or all, that has a line while the next has none: double, and then halve."""
        near, bad = good - 1, last + 1
        while bad - good > 1:
            place: cint = min(2 * good - near, last) if bad > last else (good + bad) // 2
            index: cint = place if indices == NULL else indices[place]
            count_work(address(self.interrupts), index - first)
            if self.has_line(first, index):
                good = place
            else:
                bad = place
        return good

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def has_run(self, first: cint, last: cint) -> bint:
        """The same as `has_line`, for cells in a row. One step is always kept, and a small disc stays within a row."""
        is_level: bint = self.xy[2 * first] == self.xy[2 * last] or self.xy[2 * first + 1] == self.xy[2 * last + 1]
        if last == first + 1:
            return True
        is_plain: bint = (
            self.radius <= 0.5 and not self.board.fenced and self.ground_cost(route_cell(self, first)) < INFINITY
        )
        return (is_level and is_plain) or self.has_line(first, last)

    @cfunc
    @nogil
    @exceptval(check=False)
    def has_line(self, first: cint, last: cint) -> bint:
        """Scan the cells near the line between two indices, in strips along its longer axis, from its far end."""
        if self.radius > 0.5 and (self.overhangs(first) or self.overhangs(last)):
            return False
        codes, origin = self.board.codes, route_cell(self, first)
        self.x, self.y = self.xy[2 * first], self.xy[2 * first + 1]
        across, down = self.xy[2 * last] - self.x, self.xy[2 * last + 1] - self.y
        self.across, self.down = across, down
        along: cint = -1 if across > 0 else 1
        aside: cint = -self.board.stride if down > 0 else self.board.stride
        length, width = max(across, -across), max(down, -down)
        if width > length:
            along, aside, length, width = aside, along, width, length
        dearest = self.dearest_between(first, last)
        reach: double = self.radius + 0.5 + SCAN_SLACK
        margin = cast(cint, reach)
        slope: double = length / cast(double, width) if width else 0
        # Casting rounds towards zero, so each strip's ends are counted from beyond the margin.
        corner = route_cell(self, last) - (margin + 1) * along
        for strip in range(-margin, width + margin + 1):
            begin: double = max((strip - reach) * slope, 0) - reach + margin + 1
            end: double = (min((strip + reach) * slope, length) if width else length) + reach + margin + 1
            for step in range(cast(cint, begin) + 1, cast(cint, end) + 1):
                cell: cint = corner + strip * aside + step * along
                is_clear: bint = BARE_COST_OF[codes[cell]] <= dearest and is_unmarked(self, cell)
                if not is_clear and self.is_stopped_at(cell, origin, dearest):
                    return False
        return True

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def overhangs(self, index: cint) -> bint:
        x, y = self.xy[2 * index], self.xy[2 * index + 1]
        return min(x, y, self.board.width - 1 - x, self.board.height - 1 - y) + 0.5 < self.radius

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def dearest_between(self, first: cint, last: cint) -> double:
        if self.is_simple and self.board.cheapest == self.board.dearest:
            return self.board.dearest
        dearest: double = 0
        for index in range(first + 1, last + 1):
            dearest = max(dearest, self.ground_cost(route_cell(self, index)))
        return dearest

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def ground_cost(self, cell: cint) -> double:
        """Return infinity for a cell that is barred, or at which something would happen."""
        cost = BARE_COST_OF[self.board.codes[cell]]
        return cost if cost >= 0 and is_unmarked(self, cell) else self.cost_by_rulebook(cell)

    @cfunc
    @nogil
    @exceptval(check=False)
    def cost_by_rulebook(self, cell: cint) -> double:
        is_barred: bint = self.rulebook.is_barred(cell) or (
            self.board.may_carry(cell) and self.rulebook.mover.size == 1
        )
        move = self.rulebook.entry(cell)
        return move.cost if is_idle(self.rulebook, move) and not is_barred else INFINITY

    @cfunc
    @nogil
    @exceptval(check=False)
    def is_stopped_at(self, cell: cint, origin: cint, dearest: double) -> bint:
        x: double = self.board.x_of(cell) - self.x
        y: double = self.board.y_of(cell) - self.y
        if not self.touches(x, y, 0.5, 0.5):
            return False
        if BARE_COST_OF[self.board.codes[cell]] == INFINITY:
            return True
        # The mover stands on the first cell already, and has done what there was to do there.
        is_underfoot: bint = cell == origin and self.board.codes[cell] != CRUMBLE
        is_stopped: bint = self.rulebook.is_barred(cell) if is_underfoot else self.ground_cost(cell) > dearest
        for heading in range(4):
            dx, dy = 0.5 * DX[heading], 0.5 * DY[heading]
            self.rulebook.world.was_read = False
            if self.rulebook.is_fenced(cell, heading) or self.rulebook.world.was_read:
                is_stopped |= self.touches(x + dx, y + dy, fabs(dy), fabs(dx))
        self.rulebook.world.was_read = False
        return is_stopped

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def touches(self, x: double, y: double, half_width: double, half_height: double) -> bint:
        """Tell whether the line meets the box with this centre, or comes nearer to it than the radius."""
        across, down = self.across, self.down
        meets: bint = fabs(x - across / 2) <= half_width + fabs(across) / 2
        meets &= fabs(y - down / 2) <= half_height + fabs(down) / 2
        if meets and fabs(across * y - down * x) <= fabs(across) * half_height + fabs(down) * half_width:
            return True
        if not self.radius:
            return False
        # Two convex shapes that do not meet are nearest at a corner of one of them.
        square, length = self.radius * self.radius, across * across + down * down
        for end in range(2):
            dx, dy = max(fabs(x - end * across) - half_width, 0), max(fabs(y - end * down) - half_height, 0)
            if dx * dx + dy * dy < square:
                return True
        for corner in range(4):
            dx, dy = x + DX[4 + corner] * half_width, y + DY[4 + corner] * half_height
            offset: double = across * dy - down * dx
            if 0 < across * dx + down * dy < length and offset * offset < square * length:
                return True
        return False
