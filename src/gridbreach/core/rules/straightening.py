"""A route that looks natural: each stretch gives way to Bresenham's line, where that costs no more.

Neither the stretch nor the line does anything but move, so the rest of the route plays as before.
"""

from cython import cclass, cfunc, compiled, exceptval, final, inline
from cython import Py_ssize_t, bint, cast, declare, double, int as cint, p_char, p_double, p_int, p_uchar, void
from cython.cimports.cpython.bytes import PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cython.cimports.libc.math import INFINITY

if not compiled:
    from ..containers.memory import Arena, take_bytes, take_unset
    from ..containers.number_arrays import NumberArray
    from ..domain.cell_codes import is_ledge
    from ..domain.geometry import DX, DY, side_of
    from ..domain.moves import COST_TOLERANCE
    from .operators import MOVE
    from .path import RawPath
    from .string_pulling import BARE_COST_OF, StringPuller
    from .transitions import AT_REST, Rulebook

# By 3 * (dy + 1) + dx + 1.
HEADING_OF_STEP = declare(cint[9])
for _heading in range(8):
    HEADING_OF_STEP[3 * DY[_heading] + DX[_heading] + 4] = _heading


def straightened(rulebook: Rulebook, path: RawPath, extras: NumberArray | None) -> RawPath:
    """`extras` are extra costs that the board lacks."""
    puller: Straightener = Straightener(rulebook, path)
    puller.begin(extras)
    puller.pull_all()
    return puller.new_path()


@final
@cclass
class Straightener(StringPuller):
    extras: NumberArray
    arena: Arena
    # Per index, the cost of the plain moves up to there.
    totals: p_double
    # The new route, which has no more cells than the old; and per index of the old, that of a cell which it keeps.
    size: cint
    new_xy: p_int
    new_costs: p_double
    new_actions: p_uchar
    new_indices: p_int

    @cfunc
    def begin(self, extras: NumberArray | None) -> cint:
        self.extras, self.arena, self.size = extras, Arena(), 1
        self.totals = cast(p_double, take_unset(self.arena, self.count, 8))
        self.new_costs = cast(p_double, take_unset(self.arena, self.count, 8))
        self.new_xy = cast(p_int, take_unset(self.arena, self.count, 8))
        self.new_indices = cast(p_int, take_unset(self.arena, self.count, 4))
        self.new_actions = take_bytes(self.arena, self.count)
        self.totals[0] = self.new_costs[0] = self.new_indices[0] = 0
        self.new_xy[0], self.new_xy[1], self.new_actions[0] = self.xy[0], self.xy[1], self.actions[0]

    @cfunc
    @exceptval(check=False)
    def is_plain(self, index: cint) -> bint:
        """Also keep `totals`."""
        price: double = INFINITY
        if self.actions[index] == MOVE:
            xy = self.xy + 2 * (index - 1)
            price = self.price_of(self.cell_at(index - 1), HEADING_OF_STEP[3 * (xy[3] - xy[1]) + xy[2] - xy[0] + 4])
        self.totals[index] = self.totals[index - 1] + price if price < INFINITY else 0
        return price < INFINITY

    @cfunc
    @inline
    @exceptval(check=False)
    def price_of(self, here: cint, heading: cint) -> double:
        """Return the cost of a step that does nothing but move a mover at rest, or infinity for any other."""
        board, codes = self.board, self.board.codes
        there = here + board.offsets[heading]
        price = BARE_COST_OF[codes[there]]
        if price == INFINITY:
            return price
        is_bare: bint = price >= 0 and not (board.marks_at(here) or is_ledge(codes[here]))
        if heading >= 4:
            one, other = here + board.offsets[side_of(heading, 0)], here + board.offsets[side_of(heading, 1)]
            is_bare &= BARE_COST_OF[codes[one]] + BARE_COST_OF[codes[other]] < INFINITY
        factor: double = self.rulebook.mover.diagonal_cost if heading >= 4 else 1
        price = price * factor if is_bare and self.rulebook.mover.size == 1 else self.price_by_rulebook(here, heading)
        return price if self.extras is None else price + self.extra_at(there) * factor

    @cfunc
    @exceptval(check=False)
    def price_by_rulebook(self, here: cint, heading: cint) -> double:
        move = self.rulebook.step(here, heading)
        is_at_rest: bint = move.arrival == AT_REST and not self.board.may_carry(here)
        return move.cost if self.is_idle(move) and is_at_rest else INFINITY

    @cfunc
    @exceptval(check=False)
    def extra_at(self, cell: cint) -> double:
        return self.extras.at(self.board.x_of(cell), self.board.y_of(cell))

    @cfunc
    @exceptval(check=False)
    def has_line(self, first: cint, last: cint) -> bint:
        return self.walk_line(first, last, False)

    @cfunc
    @inline
    @exceptval(check=False)
    def walk_line(self, first: cint, last: cint, is_kept: bint) -> bint:
        """Tell whether the line is no dearer than the stretch. If it `is_kept`, add it to the new route."""
        x, y = self.xy[2 * first], self.xy[2 * first + 1]
        across, down = self.xy[2 * last] - x, self.xy[2 * last + 1] - y
        sideways: cint = 0 if across > 0 else 2
        vertical: cint = 1 if down > 0 else 3
        # The line has so many steps, of which `turns` have the second heading.
        usual, turned = sideways, vertical
        if abs(down) > abs(across):
            usual, turned = vertical, sideways
        steps, turns = abs(across) + abs(down), min(abs(across), abs(down))
        if self.rulebook.headings() == 8:
            steps, turned = steps - turns, HEADING_OF_STEP[3 * DY[vertical] + DX[sideways] + 4]
        left: double = self.totals[last] - self.totals[first] + self.totals[last] * COST_TOLERANCE
        cell, error = self.cell_at(first), steps // 2
        for _ in range(steps):
            is_turn: bint = error + turns >= steps
            heading = turned if is_turn else usual
            error += turns - (steps if is_turn else 0)
            price = self.price_of(cell, heading)
            cell, left = cell + self.board.offsets[heading], left - price
            if is_kept:
                x, y = x + DX[heading], y + DY[heading]
                self.add(x, y, price)
            elif left < 0:
                return False
        return True

    @cfunc
    @inline
    @exceptval(check=False)
    def add(self, x: cint, y: cint, price: double) -> void:
        self.new_xy[2 * self.size], self.new_xy[2 * self.size + 1], self.new_costs[self.size] = x, y, price
        self.size += 1

    @cfunc
    @exceptval(-1)
    def pull(self, first: cint, last: cint) -> cint:
        if last > first + 1:
            self.walk_line(first, last, True)
        else:
            costs = cast(p_double, PyBytes_AS_STRING(self.path.costs))
            self.new_actions[self.size] = self.actions[last]
            self.add(self.xy[2 * last], self.xy[2 * last + 1], costs[last] if self.path.costs else 1)
        self.new_indices[last] = self.size - 1

    @cfunc
    def new_path(self) -> RawPath:
        size: Py_ssize_t = self.size
        return RawPath(
            cost=self.path.cost,
            xy=PyBytes_FromStringAndSize(cast(p_char, self.new_xy), 8 * size),
            actions=PyBytes_FromStringAndSize(cast(p_char, self.new_actions), size),
            costs=PyBytes_FromStringAndSize(cast(p_char, self.new_costs), 8 * size),
            uses=tuple([(self.new_indices[cast(cint, index)], x, y) for index, x, y in self.path.uses]),
        )
