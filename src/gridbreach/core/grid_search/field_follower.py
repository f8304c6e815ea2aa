"""Reads a distance field for one monster at a time: its next step, or its whole way."""

from collections.abc import Sequence
from typing import Any

from cython import ccall, cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, bint, cast, double, int as cint, p_double, struct
from cython.cimports.libc.math import INFINITY

if not compiled:
    from ..containers.memory import IntVector
    from ..containers.named_tuples import named_pair, named_triple
    from ..domain.board import Board, plain_int
    from ..domain.cell_codes import BOMB, DOOR, EXCLUDED, KEY, LOOT, is_wall
    from ..domain.features import EXCLUDED_CELLS
    from ..domain.goals import goals_at, under_body, valued_goals
    from ..domain.moves import BLOCKED, ENDLESS, OPEN, MoveRules, rules_on
    from ..interrupts import count_work
    from ..rules.macro_moves import MacroMoves, macros_for
    from ..rules.operators import ACTIONS, UNLOCK
    from ..rules.path import CellPath, as_number, cell_path
    from ..rules.transitions import AT_REST, FIRST_LINK, stance
    from .distance_field import CostToGo, DistanceField, fleeing_field, refuge_price

# A step to `cell` for `price`, with the cost and breaks of the whole way on that begins with it.
# `choice` is its heading, or at an irregular cell its place among the macro moves.
BestStep = struct(cell=cint, price=double, total=double, breaks=cint, choice=cint)


@final
@cclass
class FieldFollower:
    """The distances of one field, over a board that nobody else edits."""

    field: DistanceField
    # For monsters with fewer breaks than an ENDLESS field assumes. It is built when one first asks.
    layered: DistanceField
    # For `step`, which holds the GIL while it uses them.
    macros: MacroMoves
    whole: bint
    # The side of the mover's body. The field's own rules may be those of size 1, on an eroded board.
    size: cint
    pos_class: type
    step_class: type

    def __init__(
        self,
        rules: MoveRules,
        goals: list[int],
        values: Sequence[float] | None,
        size: cint,
        whole: bint,
        pos_class: type,
        step_class: type,
    ) -> None:
        """`values` has one for each goal. `whole` tells whether the cost of a step is to be an int."""
        self.pos_class, self.step_class = pos_class, step_class
        self.size, self.whole, self.field = size, whole, DistanceField()
        targets = goals_at(rules, goals) if values is None else valued_goals(rules, goals, values)
        targets = under_body(rules, targets, size)
        if targets.has_fractions:
            rules = rules_on(rules.board, rules, rules.breaks, rules.size, rules.doors)
            rules.whole = False
        self.field.build(rules, targets, rules.breaks, 0)
        self.macros = macros_for(rules, targets)

    def fleeing(self) -> Any:
        follower: FieldFollower = FieldFollower.__new__(FieldFollower)
        follower.pos_class, follower.step_class = self.pos_class, self.step_class
        follower.size, follower.whole, follower.field = self.size, self.whole, fleeing_field(self.field)
        follower.macros = macros_for(follower.field.rules, follower.field.goals)
        if self.field.rules.features & EXCLUDED_CELLS:
            self.price_excluded_refuges(follower.field)
        return follower

    @cfunc
    def price_excluded_refuges(self, flight: DistanceField) -> cint:
        """No flight ends on a cell that cannot be entered, but a mover that starts on one may do best to stay."""
        macros = macros_for(self.field.rules, self.field.goals)
        with nogil:
            farthest, cell = self.field.farthest(), next_excluded(self.field.rules, 0)
            while cell:
                distance = cost_from(self.field, macros, cell)
                if distance < INFINITY:
                    flight.goals.add(cell, refuge_price(flight, farthest, distance))
                cell = next_excluded(self.field.rules, cell)

    def overflows(self) -> bool:
        """Tell whether some value is too large for a float, or if all are whole, for it to be exact."""
        farthest, base = self.field.farthest(), self.field.goals.base
        largest = max(farthest, abs(base), farthest + base)
        return largest == INFINITY or (self.field.rules.whole and largest >= 2.0**53)

    def cost_at(self, cell: cint) -> float:
        goal = self.field.goals.index_of(cell) if self.field.goals.has_values() else -1
        return value_of_cost(self.field, cost_from(self.field, self.macros, cell), goal)

    def way_on(self, cell: cint, breaks_left: double) -> tuple[float, int]:
        """Return the cost of the best way from a cell, with its goal's value, and the breaks that it needs."""
        breaks: cint = cast(cint, min(breaks_left, ENDLESS))
        field = self.field_for(breaks)
        cost_to_go = field.cost_to_go(cell, min(breaks, field.budget))
        return cost_to_go.cost + field.goals.base, cost_to_go.breaks

    def write_costs(self, array: object) -> None:
        view: double[:, ::1] = array
        out: p_double = address(view[0, 0])
        field, board, goals = self.field, self.field.rules.board, self.field.goals
        scratch: IntVector = IntVector()
        macros = macros_for(field.rules, goals)
        with nogil:
            field.write_costs(out, scratch)
            cell = next_excluded(field.rules, 0)
            while cell:
                out[board.y_of(cell) * board.width + board.x_of(cell)] = cost_from(field, macros, cell) + goals.base
                cell = next_excluded(field.rules, cell)
            for goal in range(goals.cells.size):
                count_work(address(field.rules.interrupts), 2)
                cell = goals.cells.items[goal]
                if goals.has_values() or is_wall(board.codes[cell]):
                    value = value_of_cost(field, cost_from(field, macros, cell), goal)
                    out[board.y_of(cell) * board.width + board.x_of(cell)] = value

    @cfunc
    def field_for(self, breaks: cint) -> DistanceField:
        if self.field.budget < ENDLESS or breaks >= self.field.rules.board.walls():
            return self.field
        layered = self.layered
        if layered is None or layered.budget < breaks:
            layered = DistanceField()
            layered.build(self.field.rules, self.field.goals, breaks, 0)
            self.layered = layered
        return layered

    @ccall
    def step(self, cell: cint, breaks_left: double, occupied: Any) -> Any:
        """Return the next step from a cell that avoids the positions in `occupied`, or None."""
        breaks: cint = cast(cint, min(breaks_left, ENDLESS))
        field = self.field_for(breaks)
        breaks = min(breaks, field.budget)
        if self.macros is not None and self.macros.is_irregular(cell):
            return self.irregular_step(field, cell, breaks, occupied)
        move = best_move(field, None, cell, breaks, 0, INFINITY)
        taken: cint = 0
        rules, total, breaks = field.rules, move.total, move.breaks
        while move.cell:
            pos = named_pair(self.pos_class, rules.board.x_of(move.cell), rules.board.y_of(move.cell))
            if (self.size == 1 and pos not in occupied) or (self.size > 1 and self.has_room(cell, move.cell, occupied)):
                price = as_number(move.price, self.whole)
                return named_triple(self.step_class, self.action(cell, move.cell), pos, price)
            taken |= 1 << move.choice
            # Allow only the breaks that the best way needed anyway, so none is spent to get round an ally.
            move = best_move(field, None, cell, breaks, taken, total)
        return None

    @cfunc
    def irregular_step(self, field: DistanceField, cell: cint, breaks: cint, occupied: Any) -> object:
        """The same, as the first step of a macro move."""
        self.macros.out_of(cell)
        best = best_move(field, self.macros, cell, breaks, 0, INFINITY)
        taken: cint = 0
        total, breaks = best.total, best.breaks
        while best.cell:
            move = self.macros.rulebook.move(stance(cell, AT_REST), self.macros.found[best.choice].way)
            pos = named_pair(self.pos_class, field.rules.board.x_of(move.cell), field.rules.board.y_of(move.cell))
            if self.has_room(cell, move.cell, occupied):
                action = "travel" if move.way >= FIRST_LINK else ACTIONS[move.action]
                # A mover in one door of a group has opened them all.
                action = self.action(cell, move.cell) if move.action == UNLOCK else action
                return named_triple(self.step_class, action, pos, as_number(move.cost, self.whole))
            if best.choice > 30:
                break
            taken |= 1 << best.choice
            # Asking `occupied` may have let another thread use the macros.
            self.macros.out_of(cell)
            best = best_move(field, self.macros, cell, breaks, taken, total)
        return None

    @ccall
    def has_room(self, here: cint, there: cint, occupied: Any) -> bint:
        """Tell whether no position in `occupied` is among those that a move makes the mover newly cover."""
        board = self.field.rules.board
        left, top = board.x_of(there), board.y_of(there)
        if self.size == 1:
            return named_pair(self.pos_class, left, top) not in occupied
        across: cint = left - board.x_of(here)
        down: cint = top - board.y_of(here)
        if not occupied:
            return True
        for row in range(self.size):
            # The body newly covers all of a row that it moves into, and of any other row the leading cell at most.
            is_new_row: bint = not 0 <= row + down < self.size
            first: cint = 0 if is_new_row or across < 0 else self.size - 1
            count: cint = self.size if is_new_row else abs(across)
            for column in range(first, first + count):
                if named_pair(self.pos_class, left + column, top + row) in occupied:
                    return False
        return True

    @cfunc
    def action(self, here: cint, there: cint) -> str:
        rules = self.field.rules
        code = rules.board.codes[there]
        if rules.size > 1:
            return "move"
        if is_wall(code):
            return "break"
        if code == DOOR and rules.kind_from(here, there) != OPEN:
            return "unlock"
        return "pickup" if rules.mover.collects and (code == KEY or code == BOMB or code == LOOT) else "move"

    def path(self, cell: cint, breaks_left: double) -> CellPath | None:
        """Follow the steps from a cell to their end."""
        breaks: cint = cast(cint, min(breaks_left, ENDLESS))
        field = self.field_for(breaks)
        breaks = min(breaks, field.budget)
        path: IntVector = IntVector()
        cost = follow_field(field, cell, breaks, path)
        return cell_path(path, cost, walls_on(field.rules, path)) if path.size else None


@cfunc
def follow_field(field: DistanceField, cell: cint, breaks: cint, path: IntVector) -> double:
    """Write the cells that the best moves lead through, or none if there is no way, and return their cost."""
    cost: double = 0
    macros = macros_for(field.rules, field.goals)
    path.size = 0
    if field.cost_to_go(cell, breaks).cost == INFINITY and not starts_outside(field, macros, cell, breaks):
        return cost
    with nogil:
        path.push(cell)
        while True:
            count_work(address(field.rules.interrupts), 8)
            is_irregular: bint = macros is not None and macros.is_irregular(cell)
            if is_irregular:
                macros.out_of(cell)
            move = best_move(field, macros, cell, breaks, 0, INFINITY)
            if not move.cell:
                break
            cost += move.price
            if is_irregular:
                macro = macros.found[move.choice]
                macros.unpack(cell, macro, path)
                breaks -= macro.breaks
                if macro.is_cut_short:
                    break
            else:
                path.push(move.cell)
                breaks -= is_wall(field.rules.board.codes[move.cell])
            cell = move.cell
    return cost


@cfunc
@nogil
@exceptval(-1)
def starts_outside(field: DistanceField, macros: MacroMoves | None, cell: cint, breaks: cint) -> bint:
    """Tell whether a way starts from a cell that the search did not enter: an excluded one, or a goal in a wall."""
    if is_excluded(field.rules, cell):
        return cost_off_excluded(field, macros, cell, breaks) < INFINITY
    return is_wall(field.rules.board.codes[cell]) and field.cost_at(cell) < INFINITY


@cfunc
@nogil
@inline
@exceptval(check=False)
def is_excluded(rules: MoveRules, cell: cint) -> bint:
    """Tell whether a mover may start on a cell that it cannot enter."""
    return rules.board.codes[cell] == EXCLUDED


@cfunc
@nogil
@inline
@exceptval(-1)
def next_excluded(rules: MoveRules, after: cint) -> cint:
    count_work(address(rules.interrupts), 16)
    return rules.board.next_with(EXCLUDED, after) if rules.board.counts[EXCLUDED] else 0


@cfunc
@nogil
@exceptval(-1, check=True)
def cost_off_excluded(field: DistanceField, macros: MacroMoves | None, cell: cint, breaks: cint) -> double:
    """No way passes through such a cell, so the searches leave it out. Its cost follows from those round it."""
    if macros is not None and macros.is_irregular(cell):
        macros.out_of(cell)
    return min(field.goals.price_at(cell), best_move(field, macros, cell, breaks, 0, INFINITY).total)


@cfunc
@nogil
@inline
@exceptval(-1, check=True)
def cost_from(field: DistanceField, macros: MacroMoves | None, cell: cint) -> double:
    if is_excluded(field.rules, cell):
        return cost_off_excluded(field, macros, cell, field.budget)
    return field.cost_at(cell)


@cfunc
@nogil
@inline
@exceptval(check=False)
def value_of_cost(field: DistanceField, cost: double, goal: cint) -> double:
    """Return a cell's value in the caller's terms. `goal` is its place among the goals with values, or -1."""
    if (
        goal >= 0
        and field.goals.has_values()
        and cost < INFINITY
        and field.rules.is_no_dearer(field.goals.price_of(goal), cost)
    ):
        # Return the caller's own number, which subtracting `base` and adding it again might round.
        return field.goals.values[goal]
    return cost + field.goals.base


@cfunc
def walls_on(rules: MoveRules, path: IntVector) -> cint:
    """Return how many walls a path enters."""
    walls: cint = 0
    for index in range(1, path.size):
        walls += path.items[index] > 0 and is_wall(rules.board.codes[path.items[index]])
    return walls


@cfunc
@nogil
@inline
@exceptval(check=False)
def best_move(
    field: DistanceField, macros: MacroMoves | None, here: cint, breaks: cint, skipped: cint, ceiling: double
) -> BestStep:
    """Return the best move whose `choice` has no bit in `skipped`, or a move to cell 0 if there is none.

    The move must leave less than `ceiling` to pay, or else cost nothing. At an irregular cell, `macros` must
    have just found the moves out of it.
    """
    is_regular: bint = macros is None or not macros.is_irregular(here)
    heading: cint = field.plain_descent(here) if is_regular and not skipped else -1
    if heading >= 0:
        there = here + field.rules.board.offsets[heading]
        total = (field.dial.distance_of(there) - 1.0) * field.unit
        return BestStep(there, field.rules.board.cost_of(there), total, 0, heading)
    best: BestStep = BestStep(0, 0, INFINITY, 0, 0)
    if field.goals.ends_way_at(here) or field.rules.kind(here) == BLOCKED:
        return best
    own: CostToGo = field.cost_to_go(here, breaks)
    tolerance = field.rules.tolerance()
    choices: cint = field.rules.headings if is_regular else macros.count
    for choice in range(choices):
        there = here + field.rules.board.offsets[choice] if is_regular else macros.found[choice].cell
        breaking: cint = is_wall(field.rules.board.codes[there])
        if not is_regular:
            breaking = macros.found[choice].breaks
        if skipped >> min(choice, 31) & 1 or breaking > breaks or (breaking and skipped):
            continue
        cost_to_go = field.cost_to_go(there, breaks - breaking)
        if not is_regular and macros.found[choice].is_cut_short:
            cost_to_go = CostToGo(field.goals.price_at(there), 0, -1)
        if cost_to_go.rank >= own.rank and (is_regular or not field.comes_first_in_rank(there, here)):
            continue
        if is_regular:
            if not field.rules.allows(here, choice):
                continue
            price = field.rules.step_cost(there, choice) + (field.rules.break_price(there) if breaking else 0)
        else:
            price = macros.found[choice].cost
        total, needed = price + cost_to_go.cost, cost_to_go.breaks + breaking
        if cost_to_go.cost * (1 + tolerance) >= ceiling and total > ceiling * (1 + tolerance):
            continue
        # Straight headings come first and keep a tie, so that a way does not zig-zag.
        if total * (1 + tolerance) < best.total or (total <= best.total * (1 + tolerance) and needed < best.breaks):
            best = BestStep(there, price, total, needed, choice)
    if not skipped and best.total > own.cost * (1 + 16 * tolerance):
        # Staying is better: this is a fleeing monster's refuge.
        best.cell = 0
    elif not skipped and field.goals.has_values() and field.rules.is_no_dearer(field.goals.price_at(here), best.total):
        best.cell = 0
    return best


@cclass
class FastStep:
    """The front of `Field.step`, compiled because a game calls it for every monster on every turn.

    It answers calls whose arguments are plainly right, and leaves the rest to the subclass's `_checked_step`.
    """

    follower: FieldFollower
    most_breaks: double

    def _step_with(self, follower: FieldFollower, most_breaks: double) -> None:
        self.follower, self.most_breaks = follower, most_breaks

    def step(self, pos: Any, *, breaks: Any = None, occupied: Any = ()) -> Any:
        """Return a monster's next step, or None if it should wait or stay. Takes constant time.

        breaks: what this monster has left; the field's mover's by default, and never more.
        occupied: positions to keep off; a set is fastest. If the best step is taken, the monster takes
        another that brings it closer, or waits. It never spends a break to get round an ally. A big body heeds
        every cell that a step would newly cover, so its own may be among them.
        """
        if self.follower is not None and (type(occupied) is set or (type(occupied) is tuple and not occupied)):
            board: Board = self.follower.field.rules.board
            cell = board.locate(pos)
            left: double = self.most_breaks if breaks is None else plain_int(breaks)
            if cell and 0 <= left <= self.most_breaks:
                return self.follower.step(cell, left, occupied)
        return self._checked_step(pos, breaks, occupied)
