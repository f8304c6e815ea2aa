"""A route that looks natural: each stretch that never turns back is walked again, as near its straight line as can be.

The stretch lies on floor of one cost, and is as cheap as any way on open ground. So is the new one. Neither does
anything but move, so the rest of the route plays as before. A route may also have met a coin or a switch by chance.
Such a step can be left out too, if the caller then tries the result against the rules.
"""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import NULL, Py_ssize_t, address, bint, cast, const_int, declare, double, int as cint, longlong, p_char
from cython import p_double, p_int, p_uchar, size_t, sizeof, uint, void
from cython.cimports.cpython.bytes import PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.string import memcpy, memset

if not compiled:
    from ..containers.memory import Arena, take_unset
    from ..containers.number_arrays import NumberArray
    from ..domain.cell_codes import ANY_COST, BLOCK, SOLID, floor_code
    from ..domain.geometry import DX, DY, is_diagonal, octile, side_of
    from ..domain.moves import clears_corners
    from ..interrupts import count_work
    from .operators import BREAK, MOVE
    from .path import BY_LINK, RawPath
    from .route_cells import BARE_COST_OF, RouteCells, is_idle, is_unmarked, route_cell
    from .transitions import AT_REST, Rulebook

# By 3 * dy + dx + 4.
HEADING_OF_STEP = declare(cint[9])
for _heading in range(8):
    HEADING_OF_STEP[3 * DY[_heading] + DX[_heading] + 4] = _heading

# A walk may step back so many times, and once more for every so many steps that it has come.
FEW_RETREATS = declare(const_int, 6)
STEPS_A_RETREAT = declare(const_int, 2)
# The bits of a walk's choice of step: it has the rarer of the two headings; it was not the one nearer the line.
TURN_CHOICE = declare(const_int, 1)
SWERVE_CHOICE = declare(const_int, 2)
# So many swerves in a row are a wall, and not a pebble.
WALL_LENGTH = declare(const_int, 3)
DEEPEST_SPLIT = declare(const_int, 12)


def straightened(rulebook: Rulebook, path: RawPath, extras: NumberArray | None, may_skip: bint) -> tuple[RawPath, bool]:
    """`extras` are extra costs that the board lacks. Also tell whether a step that does more than move was skipped."""
    straightener: Straightener = Straightener(rulebook, path)
    straightener.may_skip = may_skip
    return straightener.new_path(extras), straightener.has_skipped


@final
@cclass
class Straightener(RouteCells):
    extras: NumberArray
    may_skip: bint
    has_skipped: bint
    # Whether the stretch in hand has such a step.
    is_eventful: bint
    # The old route's costs, or NULL if each is 1.
    costs: p_double
    # The new route, which has no more cells than the old, and stands for that up to the index `done`.
    size: cint
    done: cint
    new_xy: p_int
    new_costs: p_double
    new_actions: p_uchar
    # The walk in hand: its usual heading and that of its turns, its floor, and the last choices that were tried.
    headings: cint[2]
    floor_cost: double
    trial: p_uchar
    has_swerved: bint
    depth: cint

    @cfunc
    def new_path(self, extras: NumberArray | None) -> RawPath:
        arena: Arena = Arena()
        self.new_costs = cast(p_double, take_unset(arena, self.count, sizeof(double) + 2 * sizeof(cint) + 2))
        self.new_xy = cast(p_int, self.new_costs + self.count)
        self.new_actions, self.extras, self.done = cast(p_uchar, self.new_xy + 2 * self.count), extras, -1
        self.trial = self.new_actions + self.count
        self.costs = cast(p_double, PyBytes_AS_STRING(self.path.costs)) if self.path.costs else NULL
        indices: list[int] = []
        for end in self.stretch_ends():
            self.straighten(max(self.done, 0), end)
            self.keep_up_to(end)
            indices.append(self.size - 1)
        size: Py_ssize_t = self.size
        path: RawPath = RawPath.__new__(RawPath)
        path.cost, path.breaks = self.path.cost, self.path.breaks
        path.xy = PyBytes_FromStringAndSize(cast(p_char, self.new_xy), 8 * size)
        path.actions = PyBytes_FromStringAndSize(cast(p_char, self.new_actions), size)
        path.costs = PyBytes_FromStringAndSize(cast(p_char, self.new_costs), 8 * size * (self.costs != NULL))
        path.uses = tuple([(index, *use[1:]) for index, use in zip(indices, self.path.uses, strict=False)])
        return path

    @cfunc
    @nogil
    @exceptval(check=False)
    def keep_up_to(self, last: cint) -> void:
        first, count = self.done + 1, cast(size_t, last - self.done)
        memcpy(self.new_xy + 2 * self.size, self.xy + 2 * first, 8 * count)
        memcpy(self.new_actions + self.size, self.actions + first, count)
        if self.costs != NULL:
            memcpy(self.new_costs + self.size, self.costs + first, 8 * count)
        self.size, self.done = self.size + count, last

    @cfunc
    @nogil
    @exceptval(-1)
    def straighten(self, first: cint, last: cint) -> cint:
        corner = self.next_loose_corner(first + 1, last)
        while corner < last:
            self.is_eventful = False
            floor_cost = self.floor_before(corner)
            begin = self.far_end(corner, first, -1, floor_cost)
            end = self.far_end(begin, last, 1, floor_cost)
            count_work(address(self.interrupts), end - begin)
            if end > corner:
                self.walk_again(begin, end, floor_cost)
            first = max(end, corner)
            corner = self.next_loose_corner(first + 1, last)

    @cfunc
    @nogil
    @exceptval(check=False)
    def next_loose_corner(self, first: cint, last: cint) -> cint:
        """Return the first index at which the route turns, with no rock inside the turn; or `last`."""
        codes, stride, xy = self.board.codes + self.board.cell_at(0, 0), self.board.stride, self.xy
        for index in range(first, last):
            across: cint = xy[2 * index - 2] + xy[2 * index + 2] - 2 * xy[2 * index]
            down: cint = xy[2 * index - 1] + xy[2 * index + 3] - 2 * xy[2 * index + 1]
            # At a link, or where the route turns back, the cell inside may lie off the board.
            is_turn: cint = (cast(uint, across + 2) < 5) & (cast(uint, down + 2) < 5) & ((across | down) != 0)
            inside: cint = (xy[2 * index + 1] + down) * stride + xy[2 * index] + across
            is_turn &= cast(uint, inside) < cast(uint, self.board.height * stride)
            if is_turn & (BARE_COST_OF[codes[inside * is_turn]] != INFINITY):
                return index
        return last

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def far_end(self, origin: cint, limit: cint, direction: cint, floor_cost: double) -> cint:
        """Follow the route from an index, either way, while it is on this floor and as short as on open ground."""
        # On free floor, only the number of steps counts.
        diagonal: double = (
            (self.rulebook.mover.diagonal_cost if floor_cost else 1) if self.rulebook.headings() == 8 else 2
        )
        xy = self.xy + 2 * origin
        end: cint = origin
        length: double = 0
        while end != limit and floor_cost < INFINITY and self.floor_before(end + (direction > 0)) == floor_cost:
            here, there = self.xy + 2 * end, self.xy + 2 * (end + direction)
            step: double = diagonal if here[0] != there[0] and here[1] != there[1] else 1
            across, down = there[0] - xy[0], there[1] - xy[1]
            if length + step > octile(max(across, -across), max(down, -down), 1, diagonal) + 1e-6:
                break
            end += direction
            run: cint = self.straight_run(end, limit, direction) if self.is_simple and self.extras is None else 0
            end, length = end + run * direction, length + (1 + run) * step
        return end

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def straight_run(self, index: cint, limit: cint, direction: cint) -> cint:
        """Count the steps that go on as the last one did, over the same tile, and so need no more thought."""
        codes, cell = self.board.codes, route_cell(self, index)
        offset, code = cell - route_cell(self, index - direction), codes[cell]
        run: cint = 0
        while index != limit and BARE_COST_OF[code] < INFINITY and code == codes[cell - offset] == codes[cell + offset]:
            index, cell = index + direction, cell + offset
            if route_cell(self, index) != cell:
                break
            run += 1
        return run

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def floor_before(self, index: cint) -> double:
        cost = self.idle_floor_before(index)
        if cost < INFINITY or not self.may_skip or self.actions[index] >= BY_LINK or self.actions[index] == BREAK:
            return cost
        xy, self.is_eventful = self.xy + 2 * (index - 1), True
        cost = self.costs[index] if self.costs != NULL else 1
        return cost / self.rulebook.mover.diagonal_cost if xy[0] != xy[2] and xy[1] != xy[3] else cost

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def idle_floor_before(self, index: cint) -> double:
        """Return `floor_at` for the route's step into the cell at an index."""
        if self.actions[index] != MOVE:
            return INFINITY
        xy = self.xy + 2 * (index - 1)
        return self.floor_at(route_cell(self, index - 1), HEADING_OF_STEP[3 * (xy[3] - xy[1]) + xy[2] - xy[0] + 4])

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def floor_at(self, here: cint, heading: cint) -> double:
        """Return the cost of the floor that a step enters, if it only moves a mover at rest; or else infinity."""
        codes, offsets = self.board.codes, self.board.offsets + 0
        cost = BARE_COST_OF[codes[here + offsets[heading]]]
        is_bare: bint = cost >= 0 and BARE_COST_OF[codes[here]] < INFINITY and is_unmarked(self, here)
        if heading >= 4:
            one = BARE_COST_OF[codes[here + offsets[side_of(heading, 0)]]]
            other = BARE_COST_OF[codes[here + offsets[side_of(heading, 1)]]]
            is_bare &= one + other >= 0
            barred: cint = (one == INFINITY) + (other == INFINITY)
            cost = cost if clears_corners(barred, self.rulebook.mover.corners) else INFINITY
        if not is_bare:
            cost = self.floor_by_rulebook(here, heading)
        if self.extras is not None and cost < INFINITY:
            cost += self.extras.at(self.board.x_of(here) + DX[heading], self.board.y_of(here) + DY[heading])
        return cost

    @cfunc
    @nogil
    @exceptval(check=False)
    def floor_by_rulebook(self, here: cint, heading: cint) -> double:
        move = self.rulebook.step(here, heading)
        # A cell that holds a block, now or at some time, may be ice.
        code: cint = self.board.codes[here]
        may_be_carried_off: bint = self.board.may_carry(here) or code == BLOCK or code == SOLID
        if not is_idle(self.rulebook, move) or move.arrival != AT_REST or may_be_carried_off:
            return INFINITY
        return move.cost if heading < 4 else self.rulebook.with_extra(self.rulebook.entry(move.cell)).cost

    @cfunc
    @nogil
    @exceptval(check=False)
    def walk_again(self, first: cint, last: cint, floor_cost: double) -> void:
        """Where no new way is soon found, try the parts on either side of an event, or else the two halves."""
        if last - first < 2:
            return
        event: cint = 0
        for index in range(first + 1, last + 1 if self.is_eventful else 0):
            is_nearer_middle: bint = not event or index + event <= first + last
            if is_nearer_middle and self.idle_floor_before(index) == INFINITY:
                event = index
        if self.walk(first, last, floor_cost):
            self.has_skipped |= event != 0
        elif event:
            self.walk_again(first, event - 1, floor_cost)
            self.walk_again(event, last, floor_cost)
        elif last - first >= 4:
            self.walk_again(first, (first + last) // 2, floor_cost)
            self.walk_again((first + last) // 2, last, floor_cost)

    @cfunc
    @nogil
    @exceptval(check=False)
    def walk(self, first: cint, last: cint, floor_cost: double) -> bint:
        """Add a way between the cells at two indices that has only the two headings of Bresenham's line."""
        self.keep_up_to(first)
        across: cint = self.xy[2 * last] - self.xy[2 * first]
        down: cint = self.xy[2 * last + 1] - self.xy[2 * first + 1]
        sideways: cint = 2 if across < 0 else 0
        vertical: cint = 3 if down < 0 else 1
        across, down = max(across, -across), max(down, -down)
        self.headings[across < down], self.headings[across >= down] = sideways, vertical
        steps, turns, self.floor_cost, turn_cost = across + down, min(across, down), floor_cost, floor_cost
        if last - first < steps:
            steps, turn_cost = steps - turns, floor_cost * self.rulebook.mover.diagonal_cost
            self.headings[1] = HEADING_OF_STEP[3 * DY[vertical] + DX[sideways] + 4]
        choices = self.new_actions + self.size
        if not self.tighten(route_cell(self, first), choices, steps, turns):
            return False
        xy, x, y = self.new_xy + 2 * self.size, self.xy[2 * first], self.xy[2 * first + 1]
        usual, turning = self.headings[0], self.headings[1]
        for step in range(steps):
            heading = turning if choices[step] & TURN_CHOICE else usual
            x, y = x + DX[heading], y + DY[heading]
            xy[2 * step], xy[2 * step + 1] = x, y
        for step in range(steps if self.costs != NULL else 0):
            self.new_costs[self.size + step] = turn_cost if choices[step] & TURN_CHOICE else floor_cost
        memset(choices, MOVE, steps)
        self.size, self.done = self.size + steps, last
        return True

    @cfunc
    @nogil
    @exceptval(check=False)
    def tighten(self, cell: cint, choices: p_uchar, steps: cint, turns: cint) -> bint:
        """Write a way of so many steps and turns, if one is found.

        One that hugs a wall is found again in two parts, which meet where it is farthest from the line.
        """
        if not self.search(cell, steps, turns):
            return False
        memcpy(choices, self.trial, steps)
        split: cint = 0
        turned: cint = 0
        turned_at_split: cint = 0
        swerves: cint = 0
        hugs_a_wall: bint = False
        farthest: longlong = 0
        for step in range(steps - 1 if self.has_swerved else 0):
            turned += choices[step] & TURN_CHOICE
            swerves = swerves + 1 if choices[step] & SWERVE_CHOICE else 0
            hugs_a_wall |= swerves >= WALL_LENGTH
            off: longlong = cast(longlong, turned) * steps - cast(longlong, step + 1) * turns
            if max(off, -off) > farthest:
                farthest, split, turned_at_split = max(off, -off), step + 1, turned
        if hugs_a_wall and farthest >= steps and self.depth < DEEPEST_SPLIT:
            self.depth += 1
            self.tighten(cell, choices, split, turned_at_split)
            cell += self.board.offsets[self.headings[0]] * (split - turned_at_split)
            cell += self.board.offsets[self.headings[1]] * turned_at_split
            self.tighten(cell, choices + split, steps - split, turns - turned_at_split)
            self.depth -= 1
        return True

    @cfunc
    @nogil
    @exceptval(check=False)
    def search(self, cell: cint, steps: cint, turns: cint) -> bint:
        """Search depth first for a `trial`, and try the step that is nearer the line first."""
        trial, codes, turning = self.trial, self.board.codes, self.headings[1]
        usual, turn = self.board.offsets[self.headings[0]], self.board.offsets[turning]
        # Where all that a step passes is this tile, it needs no closer look.
        plain: cint = floor_code(self.floor_cost) if self.is_simple and self.extras is None else ANY_COST
        plain = -1 if plain == ANY_COST else plain
        side: cint = turn - usual if is_diagonal(turning) else turn
        # `behind` is how far the next step would leave the walk short of the line if it were no turn, doubled.
        behind: longlong = 2 * cast(longlong, turns) - steps
        step: cint = 0
        turned: cint = 0
        retreats: cint = 0
        self.has_swerved = False
        while step < steps:
            choice: cint = TURN_CHOICE if behind >= 0 else 0
            is_plain: bint = (codes[cell] == plain) & (codes[cell + usual] == plain)
            is_plain &= (codes[cell + turn] == plain) & (codes[cell + side] == plain) & (turned < turns)
            if not (is_plain and turns - turned < steps - step):
                while not self.may_step(cell, choice & TURN_CHOICE, turns - turned, steps - step):
                    while choice & SWERVE_CHOICE:
                        retreats += 1
                        if not step or retreats > FEW_RETREATS + step // STEPS_A_RETREAT:
                            return False
                        step -= 1
                        choice = trial[step]
                        cell, turned = cell - (turn if choice & TURN_CHOICE else usual), turned - (choice & TURN_CHOICE)
                    choice, self.has_swerved = choice ^ (TURN_CHOICE | SWERVE_CHOICE), True
            trial[step], step = choice, step + 1
            cell, turned = cell + (turn if choice & TURN_CHOICE else usual), turned + (choice & TURN_CHOICE)
            behind = 2 * cast(longlong, step + 1) * turns - cast(longlong, 2 * turned + 1) * steps
        return True

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def may_step(self, cell: cint, is_turn: cint, turns_left: cint, steps_left: cint) -> bint:
        has_one_left: bint = (turns_left if is_turn else steps_left - turns_left) > 0
        return has_one_left and self.floor_at(cell, self.headings[is_turn]) == self.floor_cost
