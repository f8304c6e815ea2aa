"""Reads a distance field for one monster at a time: its next step, or its whole way."""

from collections.abc import Sequence
from typing import Any

from cython import ccall, cclass, cfunc, compiled, final, inline, nogil
from cython import address, bint, cast, double, int as cint, p_double
from cython.cimports.libc.math import INFINITY

if not compiled:
    from ..containers.memory import IntVector
    from ..containers.named_tuples import named_pair, named_triple
    from ..domain.board import Board, plain_int
    from ..domain.cell_codes import BOMB, DOOR, KEY, LOOT, is_wall
    from ..domain.features import EXCLUDED_CELLS
    from ..domain.goals import Goals, goals_at, under_body, valued_goals
    from ..domain.moves import ENDLESS, OPEN, MoveRules, rules_on
    from ..interrupts import count_work
    from ..rules.macro_moves import MacroMoves, macros_for
    from ..rules.operators import ACTIONS, UNLOCK
    from ..rules.path import CellPath, as_number, cell_path
    from ..rules.transitions import AT_REST, FIRST_LINK, stance
    from .distance_field import DistanceField, fleeing_field, refuge_price
    from .field_descent import (
        best_move,
        cost_from,
        find_moves,
        follow_field,
        next_excluded,
        value_of_cost,
        walls_on,
        way_from,
    )
    from .field_repair import repaired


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
        rules = rules_for(rules, targets)
        self.field.build(rules, targets, rules.breaks, 0)
        self.macros = macros_for(rules, targets)

    @cfunc
    def following(self, field: DistanceField, whole: bint) -> Any:
        follower: FieldFollower = FieldFollower.__new__(FieldFollower)
        follower.pos_class, follower.step_class = self.pos_class, self.step_class
        follower.size, follower.whole, follower.field = self.size, whole, field
        follower.macros = macros_for(field.rules, field.goals)
        return follower

    def after_edits(self, rules: MoveRules, edited: list[int], has_new_flags: bint) -> Any:
        """Return the follower for this one's board after some edits, or None. Either way this one is spoilt."""
        whole, rules = rules.whole, rules_for(rules, self.field.goals)
        # Dial's algorithm has a layer only for each wall that there was.
        has_layers: bint = self.field.budget >= min(rules.breaks, rules.board.walls())
        field = repaired(self.field, rules, edited, has_new_flags) if has_layers else None
        if field is None:
            return None
        follower: FieldFollower = self.following(field, whole)
        if self.layered is not None:
            follower.layered = repaired(self.layered, rules, edited, has_new_flags)
        return follower

    def is_repaired(self) -> bool:
        return self.field.corrections is not None

    def fleeing(self, max_cost: double) -> Any:
        """A flight need not go beyond `max_cost`. The field must not have been repaired."""
        safe = max(max_cost - self.field.goals.base, 0)
        follower: FieldFollower = self.following(fleeing_field(self.field, safe), self.whole)
        if self.field.rules.features & EXCLUDED_CELLS:
            self.price_excluded_refuges(follower.field, safe)
        return follower

    @cfunc
    def price_excluded_refuges(self, flight: DistanceField, safe: double) -> cint:
        """No flight ends on a cell that cannot be entered, but a mover that starts on one may do best to stay."""
        macros = macros_for(self.field.rules, self.field.goals)
        with nogil:
            farthest, cell = min(self.field.farthest(), safe), next_excluded(self.field.rules, 0)
            while cell:
                distance = cost_from(self.field, macros, cell)
                if distance < INFINITY:
                    flight.goals.add(cell, refuge_price(flight, farthest, min(distance, safe)))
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
        find_moves(self.macros, cell)
        cost_to_go = way_from(field, self.macros, cell, min(breaks, field.budget))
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
        total, breaks = move.total, move.breaks
        while move.cell:
            pos = self.pos_of(move.cell)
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
            pos = self.pos_of(move.cell)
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

    @cfunc
    @inline
    def pos_of(self, cell: cint) -> object:
        board = self.field.rules.board
        return named_pair(self.pos_class, board.x_of(cell) + board.left, board.y_of(cell) + board.top)

    @ccall
    def has_room(self, here: cint, there: cint, occupied: Any) -> bint:
        """Tell whether no position in `occupied` is among those that a move makes the mover newly cover."""
        board = self.field.rules.board
        if self.size == 1:
            return self.pos_of(there) not in occupied
        across: cint = board.x_of(there) - board.x_of(here)
        down: cint = board.y_of(there) - board.y_of(here)
        if not occupied:
            return True
        for row in range(self.size):
            # The body newly covers all of a row that it moves into, and of any other row the leading cell at most.
            is_new_row: bint = not 0 <= row + down < self.size
            first: cint = 0 if is_new_row or across < 0 else self.size - 1
            count: cint = self.size if is_new_row else abs(across)
            for column in range(first, first + count):
                if self.pos_of(there + row * board.stride + column) in occupied:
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
@inline
def rules_for(rules: MoveRules, goals: Goals) -> MoveRules:
    if goals.has_fractions:
        rules = rules_on(rules.board, rules, rules.breaks, rules.size, rules.doors)
        rules.whole = False
    return rules


@cclass
class FastStep:
    """The front of `Field.step`, compiled because a game calls it for every monster on every turn.

    It answers calls whose arguments are plainly right, and leaves the rest to the subclass's `_checked_step`.
    """

    follower: FieldFollower
    most_breaks: double

    def _step_with(self, follower: FieldFollower | None, most_breaks: double) -> None:
        self.follower, self.most_breaks = follower, most_breaks

    def step(self, pos: Any, *, breaks: Any = None, occupied: Any = (), came_from: Any = None) -> Any:
        """Return a monster's next step, or None if it should wait or stay. Takes constant time.

        breaks: what this monster has left; the field's mover's by default, and never more.
        occupied: positions to keep off; a set is fastest. If the best step is taken, the monster takes
        another that brings it closer, or waits. It never spends a break to get round an ally. A big body heeds
        every cell that a step would newly cover, so its own may be among them.
        came_from: the cell that it has just stepped from, so that a slide or a forced link goes on.
        """
        follower = self.follower
        if follower is not None and (type(occupied) is set or (type(occupied) is tuple and not occupied)):
            board: Board = follower.field.rules.board
            cell = board.locate(pos)
            left: double = self.most_breaks if breaks is None else plain_int(breaks)
            is_at_rest: bint = came_from is None or (board.locate(came_from) and not board.may_carry(cell))
            if cell and is_at_rest and 0 <= left <= self.most_breaks:
                return follower.step(cell, left, occupied)
        return self._checked_step(pos, breaks, occupied, came_from)
