"""The way down a distance field: the best move from a cell, and the path that such moves make."""

from cython import cfunc, compiled, exceptval, inline, nogil
from cython import address, bint, double, int as cint, struct
from cython.cimports.libc.math import INFINITY

if not compiled:
    from ..containers.memory import IntVector
    from ..domain.cell_codes import EXCLUDED, is_wall
    from ..domain.moves import BLOCKED, BOUND_MARGIN, ENDLESS, MoveRules
    from ..interrupts import count_work
    from ..rules.macro_moves import MacroMoves, macros_for, steps_in
    from .distance_field import NO_WAY_ON, CostToGo, DistanceField

# A step to `cell` for `price`, with the cost, breaks and any steps of the whole way on that begins with it.
# `choice` is its heading, or at an irregular cell its place among the macro moves.
BestStep = struct(cell=cint, price=double, total=double, breaks=cint, steps=cint, choice=cint)


@cfunc
def follow_field(field: DistanceField, cell: cint, breaks: cint, path: IntVector) -> double:
    """Write the cells that the best moves lead through, or none if there is no way, and return their cost."""
    cost: double = 0
    macros = macros_for(field.rules, field.goals)
    path.size = 0
    find_moves(macros, cell)
    if way_from(field, macros, cell, breaks).cost == INFINITY:
        return cost
    with nogil:
        path.push(cell)
        while True:
            count_work(address(field.rules.interrupts), 8)
            is_irregular = find_moves(macros, cell)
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
@inline
@exceptval(-1)
def find_moves(macros: MacroMoves | None, cell: cint) -> bint:
    """Tell whether a cell is irregular, and if so find the moves out of it. The best move is among those found."""
    if macros is None or not macros.is_irregular(cell):
        return False
    macros.out_of(cell)
    return True


@cfunc
@nogil
@exceptval(check=False)
def way_by_neighbours(field: DistanceField, macros: MacroMoves | None, cell: cint, breaks: cint) -> CostToGo:
    """Work out the best way on from a cell by those round it, whatever the field has for the cell itself."""
    move, price = best_move_below(NO_WAY_ON, field, macros, cell, breaks, 0, INFINITY), field.goals.price_at(cell)
    return CostToGo(move.total, move.breaks, ENDLESS) if move.cell else CostToGo(price, 0, ENDLESS)


@cfunc
@nogil
@inline
@exceptval(check=False)
def way_from(field: DistanceField, macros: MacroMoves | None, cell: cint, breaks: cint) -> CostToGo:
    """Return the best way on. A mover may start where the search did not go: on an excluded cell, or in a wall."""
    cost_to_go = field.cost_to_go(cell, breaks)
    if cost_to_go.cost == INFINITY and (is_excluded(field.rules, cell) or is_wall(field.rules.board.codes[cell])):
        return way_by_neighbours(field, macros, cell, breaks)
    return cost_to_go


@cfunc
@nogil
@inline
@exceptval(-1, check=True)
def cost_from(field: DistanceField, macros: MacroMoves | None, cell: cint) -> double:
    if is_excluded(field.rules, cell):
        find_moves(macros, cell)
        return way_from(field, macros, cell, field.budget).cost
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
        return BestStep(there, field.rules.board.cost_of(there), total, 0, 0, heading)
    return best_move_below(field.cost_to_go(here, breaks), field, macros, here, breaks, skipped, ceiling)


@cfunc
@nogil
@inline
@exceptval(check=False)
def best_move_below(
    own: CostToGo,
    field: DistanceField,
    macros: MacroMoves | None,
    here: cint,
    breaks: cint,
    skipped: cint,
    ceiling: double,
) -> BestStep:
    """The same, among the moves that lead nearer the goals than `own` is."""
    best: BestStep = BestStep(0, 0, INFINITY, 0, 0, 0)
    if field.goals.ends_way_at(here) or field.rules.kind(here) == BLOCKED:
        return best
    is_regular: bint = macros is None or not macros.is_irregular(here)
    counts_steps: bint = field.has_free_moves and field.search is not None
    tolerance, plainly_nearer = field.rules.tolerance(), own.cost * (1 - BOUND_MARGIN)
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
        is_nearer: bint = cost_to_go.cost < plainly_nearer or cost_to_go.rank < own.rank
        if not is_nearer and (is_regular or not field.comes_first_in_rank(there, here)):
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
        steps: cint = 0
        if counts_steps and total < INFINITY:
            steps = 1 if is_regular else steps_in(macros.found + choice)
            if is_regular or not macros.found[choice].is_cut_short:
                steps += field.steps_to_go(there, breaks - breaking)
        wins_tie: bint = needed < best.breaks or (needed == best.breaks and steps < best.steps)
        # Straight headings come first and keep any other tie, so that a way does not zig-zag.
        if total * (1 + tolerance) < best.total or (total <= best.total * (1 + tolerance) and wins_tie):
            best = BestStep(there, price, total, needed, steps, choice)
    if not skipped and best.total > own.cost * (1 + 16 * tolerance):
        # Staying is better: this is a fleeing monster's refuge.
        best.cell = 0
    elif not skipped and field.goals.has_values() and field.rules.is_no_dearer(field.goals.price_at(here), best.total):
        best.cell = 0
    return best
