"""Reads a distance field for one monster at a time: its next step, or its whole way."""

from typing import Any

import cython
from cython.cimports.libc.math import INFINITY

if not cython.compiled:
    from ..containers.memory import IntVector
    from ..containers.named_tuples import named_pair, named_triple
    from ..domain.board import Board, plain_int
    from ..domain.cell_codes import BOMB, DOOR, KEY, LOOT, is_wall
    from ..domain.goals import anchors_over, goals_at
    from ..domain.moves import BLOCKED, COST_TOLERANCE, ENDLESS, OPEN, MoveRules
    from ..interrupts import count_work
    from ..rules.macro_moves import MacroMoves, macros_for
    from ..rules.path import CellPath, cell_path
    from ..rules.transitions import ACTIONS, AT_REST, FIRST_LINK, UNLOCK, stance
    from .distance_field import CostToGo, DistanceField, fleeing_field


# A step to `cell` for `price`, with the cost and breaks of the whole way on that begins with it.
# `choice` is its heading, or at an irregular cell its place among the macro moves.
BestStep = cython.struct(
    cell=cython.int, price=cython.double, total=cython.double, breaks=cython.int, choice=cython.int
)


@cython.cfunc
@cython.inline
def number_of(cost: cython.double, whole: cython.bint) -> object:
    if whole:
        return cython.cast(cython.longlong, cost)
    return cost


@cython.final
@cython.cclass
class FieldFollower:
    """The distances of one field, over a board that nobody else edits."""

    field: DistanceField
    # For monsters with fewer breaks than an ENDLESS field assumes. It is built when one first asks.
    layered: DistanceField
    # For `step`, which holds the GIL while it uses them.
    macros: MacroMoves
    whole: cython.bint
    pos_class: type
    step_class: type

    def __init__(self, rules: MoveRules, goals: list[int], pos_class: type, step_class: type) -> None:
        self.pos_class, self.step_class = pos_class, step_class
        self.whole, self.field = rules.whole, DistanceField()
        self.field.build(rules, goals_at(rules, anchors_over(rules, goals)), rules.breaks, 0)
        self.macros = macros_for(rules, self.field.goals)

    def fleeing(self) -> Any:
        follower: FieldFollower = FieldFollower.__new__(FieldFollower)
        follower.pos_class, follower.step_class = self.pos_class, self.step_class
        follower.whole, follower.field = self.whole, fleeing_field(self.field)
        follower.macros = macros_for(follower.field.rules, follower.field.goals)
        return follower

    def farthest(self) -> float:
        return self.field.farthest()

    def cost_at(self, cell: cython.int) -> float:
        return self.field.cost_at(cell)

    def write_costs(self, array: object) -> None:
        out: cython.double[:, ::1] = array
        scratch: IntVector = IntVector()
        with cython.nogil:
            self.field.write_costs(cython.address(out[0, 0]), scratch)

    @cython.cfunc
    def field_for(self, breaks: cython.int) -> DistanceField:
        if self.field.budget < ENDLESS or breaks >= self.field.rules.board.walls():
            return self.field
        layered = self.layered
        if layered is None or layered.budget < breaks:
            layered = DistanceField()
            layered.build(self.field.rules, self.field.goals, breaks, 0)
            self.layered = layered
        return layered

    @cython.ccall
    def step(self, cell: cython.int, breaks_left: cython.double, occupied: Any) -> Any:
        """Return the next step from a cell that avoids the positions in `occupied`, or None."""
        breaks: cython.int = cython.cast(cython.int, min(breaks_left, ENDLESS))
        field = self.field_for(breaks)
        breaks = min(breaks, field.budget)
        if self.macros is not None and self.macros.is_irregular(cell):
            return self.irregular_step(field, cell, breaks, occupied)
        move = best_move(field, None, cell, breaks, 0, INFINITY)
        taken: cython.int = 0
        rules, total, breaks = field.rules, move.total, move.breaks
        while move.cell:
            pos = named_pair(self.pos_class, rules.board.x_of(move.cell), rules.board.y_of(move.cell))
            if pos not in occupied:
                price = number_of(move.price, self.whole)
                return named_triple(self.step_class, self.action(cell, move.cell), pos, price)
            taken |= 1 << move.choice
            # Allow only the breaks that the best way needed anyway, so none is spent to get round an ally.
            move = best_move(field, None, cell, breaks, taken, total)
        return None

    @cython.cfunc
    def irregular_step(self, field: DistanceField, cell: cython.int, breaks: cython.int, occupied: Any) -> object:
        """The same, as the first step of a macro move."""
        self.macros.out_of(cell)
        best = best_move(field, self.macros, cell, breaks, 0, INFINITY)
        taken: cython.int = 0
        total, breaks = best.total, best.breaks
        while best.cell:
            move = self.macros.rulebook.move(stance(cell, AT_REST), self.macros.found[best.choice].way)
            pos = named_pair(self.pos_class, field.rules.board.x_of(move.cell), field.rules.board.y_of(move.cell))
            if pos not in occupied:
                action = "travel" if move.way >= FIRST_LINK else ACTIONS[move.action]
                # A mover in one door of a group has opened them all.
                action = self.action(cell, move.cell) if move.action == UNLOCK else action
                return named_triple(self.step_class, action, pos, number_of(move.cost, self.whole))
            if best.choice > 30:
                break
            taken |= 1 << best.choice
            # Asking `occupied` may have let another thread use the macros.
            self.macros.out_of(cell)
            best = best_move(field, self.macros, cell, breaks, taken, total)
        return None

    @cython.cfunc
    def action(self, here: cython.int, there: cython.int) -> str:
        rules = self.field.rules
        code = rules.board.codes[there]
        if rules.size > 1:
            return "move"
        if is_wall(code):
            return "break"
        if code == DOOR and rules.kind_from(here, there) != OPEN:
            return "unlock"
        return "pickup" if rules.mover.collects and (code == KEY or code == BOMB or code == LOOT) else "move"

    def path(self, cell: cython.int, breaks_left: cython.double) -> CellPath | None:
        """Follow the steps from a cell to their end."""
        breaks: cython.int = cython.cast(cython.int, min(breaks_left, ENDLESS))
        field = self.field_for(breaks)
        breaks = min(breaks, field.budget)
        path: IntVector = IntVector()
        cost = follow_field(field, cell, breaks, path)
        return cell_path(path, cost, walls_on(field.rules, path)) if path.size else None


@cython.cfunc
def follow_field(field: DistanceField, cell: cython.int, breaks: cython.int, path: IntVector) -> cython.double:
    """Write the cells that the best moves lead through, or none if there is no way, and return their cost."""
    cost: cython.double = 0
    macros = macros_for(field.rules, field.goals)
    rests: IntVector = path if macros is None else IntVector()
    path.size = 0
    if field.cost_to_go(cell, breaks).cost == INFINITY and field.cost_at(cell) != 0:
        return cost
    with cython.nogil:
        while cell:
            count_work(cython.address(field.rules.interrupts), 8)
            rests.push(cell)
            if macros is not None and macros.is_irregular(cell):
                macros.out_of(cell)
            move = best_move(field, macros, cell, breaks, 0, INFINITY)
            cell, cost = move.cell, cost + move.price * (move.cell != 0)
            breaks -= is_wall(field.rules.board.codes[cell])
        if macros is not None:
            macros.spell_out(rests, path)
    return cost


@cython.cfunc
def walls_on(rules: MoveRules, path: IntVector) -> cython.int:
    """Return how many walls a path enters."""
    walls: cython.int = 0
    for index in range(1, path.size):
        walls += path.items[index] > 0 and is_wall(rules.board.codes[path.items[index]])
    return walls


@cython.cfunc
@cython.nogil
@cython.inline
@cython.exceptval(check=False)
def best_move(
    field: DistanceField,
    macros: MacroMoves | None,
    here: cython.int,
    breaks: cython.int,
    skipped: cython.int,
    ceiling: cython.double,
) -> BestStep:
    """Return the best move of a choice whose bit is not in `skipped`, or one to cell 0 if there is none.

    The move must leave less than `ceiling` to pay, or else cost nothing. At an irregular cell, `macros` must
    have just found the moves out of it.
    """
    best: BestStep = BestStep(0, 0, INFINITY, 0, 0)
    if field.goals.holds(here) or field.rules.kind(here) == BLOCKED:
        return best
    own: CostToGo = field.cost_to_go(here, breaks)
    tolerance: cython.double = 0 if field.rules.whole else COST_TOLERANCE
    is_regular: cython.bint = macros is None or not macros.is_irregular(here)
    for choice in range(field.rules.headings if is_regular else macros.count):
        there = here + field.rules.board.offsets[choice] if is_regular else macros.found[choice].cell
        breaking: cython.int = is_wall(field.rules.board.codes[there])
        if skipped >> min(choice, 31) & 1 or breaking > breaks or (breaking and skipped):
            continue
        cost_to_go = field.cost_to_go(there, breaks - breaking)
        if cost_to_go.rank >= own.rank or (is_regular and not field.rules.allows(here, choice)):
            continue
        if is_regular:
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
    return best


@cython.cclass
class FastStep:
    """The front of `Field.step`, compiled because a game calls it for every monster on every turn.

    It answers calls whose arguments are plainly right, and leaves the rest to the subclass's `_checked_step`.
    """

    follower: FieldFollower
    most_breaks: cython.double

    def _step_with(self, follower: FieldFollower, most_breaks: cython.double) -> None:
        self.follower, self.most_breaks = follower, most_breaks

    def step(self, pos: Any, *, breaks: Any = None, occupied: Any = ()) -> Any:
        """Return a monster's next step, or None if it should wait or is at a goal. Takes constant time.

        breaks: what this monster has left; the field's mover's by default, and never more.
        occupied: positions to keep off; a set is fastest. If the best step is taken, the monster takes
        another that brings it closer, or waits. It never spends a break to get round an ally.
        """
        if self.follower is not None and (type(occupied) is set or (type(occupied) is tuple and not occupied)):
            board: Board = self.follower.field.rules.board
            cell = board.locate(pos)
            left: cython.double = self.most_breaks if breaks is None else plain_int(breaks)
            if cell and 0 <= left <= self.most_breaks:
                return self.follower.step(cell, left, occupied)
        return self._checked_step(pos, breaks, occupied)
