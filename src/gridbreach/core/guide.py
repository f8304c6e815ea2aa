"""Reads a field table for one monster at a time: its next step, or its whole way."""

from typing import Any

import cython
from cython.cimports.libc.math import INFINITY

if not cython.compiled:
    from .codes import BOMB, DOOR, KEY, LOOT, is_wall
    from .field_table import FieldTable, Outlook
    from .fleeing import fleeing_table
    from .heap import NOISE
    from .memory import Ints
    from .pulse import beat
    from .records import named_pair, named_triple
    from .rules import BLOCKED, ENDLESS, OPEN, Rules
    from .targets import anchors_over, targets_at
    from .trail import Trail, trail_of

# A step to `cell` for `price`, with the cost and breaks of the whole way on that begins with it.
Move = cython.struct(cell=cython.int, price=cython.double, total=cython.double, breaks=cython.int)


@cython.cfunc
@cython.inline
def number_of(cost: cython.double, whole: cython.bint) -> object:
    if whole:
        return cython.cast(cython.longlong, cost)
    return cost


@cython.final
@cython.cclass
class Guide:
    """The tables of one field, over a board that nobody else edits."""

    table: FieldTable
    # For monsters with fewer breaks than an ENDLESS table assumes. It is built when one first asks.
    layered: FieldTable
    whole: cython.bint
    collects: cython.bint
    pos_class: type
    step_class: type

    def __init__(
        self, rules: Rules, goals: list[int], collects: cython.bint, pos_class: type, step_class: type
    ) -> None:
        self.collects, self.pos_class, self.step_class = collects, pos_class, step_class
        self.whole, self.table = rules.whole, FieldTable()
        self.table.build(rules, targets_at(rules, anchors_over(rules, goals)), rules.breaks, 0)

    def fleeing(self) -> object:
        guide: Guide = Guide.__new__(Guide)
        guide.collects, guide.pos_class, guide.step_class = self.collects, self.pos_class, self.step_class
        guide.whole, guide.table = self.whole, fleeing_table(self.table)
        return guide

    def farthest(self) -> float:
        return self.table.farthest()

    def cost_at(self, cell: cython.int) -> float:
        return self.table.cost_at(cell)

    def write_costs(self, out: cython.double[:, ::1]) -> None:
        scratch: Ints = Ints()
        with cython.nogil:
            self.table.write_costs(cython.address(out[0, 0]), scratch)

    @cython.cfunc
    def table_for(self, breaks: cython.int) -> FieldTable:
        if self.table.budget < ENDLESS or breaks >= self.table.rules.board.walls():
            return self.table
        layered = self.layered
        if layered is None or layered.budget < breaks:
            layered = FieldTable()
            layered.build(self.table.rules, self.table.goals, breaks, 0)
            self.layered = layered
        return layered

    @cython.ccall
    def step(self, cell: cython.int, breaks_left: cython.double, occupied: Any) -> object:
        """Return the next step from a cell that avoids the positions in `occupied`, or None."""
        breaks: cython.int = cython.cast(cython.int, min(breaks_left, ENDLESS))
        table = self.table_for(breaks)
        breaks = min(breaks, table.budget)
        move = best_move(table, cell, breaks, 0, INFINITY)
        taken: cython.int = 0
        rules, total, breaks = table.rules, move.total, move.breaks
        while move.cell:
            pos = named_pair(self.pos_class, rules.board.x_of(move.cell), rules.board.y_of(move.cell))
            if pos not in occupied:
                price = number_of(move.price, self.whole)
                return named_triple(self.step_class, self.action(cell, move.cell), pos, price)
            for heading in range(rules.headings):
                there = cell + rules.board.offsets[heading]
                taken |= (there == move.cell or is_wall(rules.board.codes[there])) << heading
            # Allow only the breaks that the best way needed anyway, so none is spent to get round an ally.
            move = best_move(table, cell, breaks, taken, total)
        return None

    @cython.cfunc
    def action(self, here: cython.int, there: cython.int) -> str:
        rules = self.table.rules
        code = rules.board.codes[there]
        if rules.size > 1:
            return "move"
        if is_wall(code):
            return "break"
        if code == DOOR and rules.kind_from(here, there) != OPEN:
            return "unlock"
        return "pickup" if self.collects and (code == KEY or code == BOMB or code == LOOT) else "move"

    def trail(self, cell: cython.int, breaks_left: cython.double) -> Trail | None:
        """Follow the steps from a cell to their end."""
        breaks: cython.int = cython.cast(cython.int, min(breaks_left, ENDLESS))
        table = self.table_for(breaks)
        breaks = min(breaks, table.budget)
        path: Ints = Ints()
        with cython.nogil:
            cost = follow_table(table, cell, breaks, path)
        return trail_of(table.rules, path, cost, walls_on(table.rules, path)) if path.size else None


@cython.cfunc
@cython.nogil
def follow_table(table: FieldTable, cell: cython.int, breaks: cython.int, path: Ints) -> cython.double:
    """Write the cells that the best moves lead through, or none if there is no way, and return their cost."""
    cost: cython.double = 0
    path.size = 0
    if table.outlook(cell, breaks).cost == INFINITY and table.cost_at(cell) != 0:
        return cost
    while cell:
        beat(cython.address(table.rules.pulse), 8)
        path.push(cell)
        move = best_move(table, cell, breaks, 0, INFINITY)
        cell, cost = move.cell, cost + move.price * (move.cell != 0)
        breaks -= is_wall(table.rules.board.codes[cell])
    return cost


@cython.cfunc
def walls_on(rules: Rules, path: Ints) -> cython.int:
    """Return how many walls a path enters."""
    walls: cython.int = 0
    for index in range(1, path.size):
        walls += is_wall(rules.board.codes[path.items[index]])
    return walls


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def best_move(
    table: FieldTable, here: cython.int, breaks: cython.int, skipped: cython.int, ceiling: cython.double
) -> Move:
    """Return the best move in a heading whose bit is not in `skipped`, or one to cell 0 if there is none.

    The move must leave less than `ceiling` to pay, or else cost nothing.
    """
    best = cython.declare(Move)
    best.cell, best.price, best.total, best.breaks = 0, 0, INFINITY, 0
    if table.goals.holds(here) or table.rules.kind(here) == BLOCKED:
        return best
    own: Outlook = table.outlook(here, breaks)
    noise: cython.double = 0 if table.rules.whole else NOISE
    for heading in range(table.rules.headings):
        there = here + table.rules.board.offsets[heading]
        breaking: cython.int = is_wall(table.rules.board.codes[there])
        if skipped >> heading & 1 or breaking > breaks:
            continue
        outlook = table.outlook(there, breaks - breaking)
        if outlook.rank >= own.rank or not table.rules.allows(here, heading):
            continue
        price = table.rules.step_cost(there, heading) + (table.rules.break_price(there) if breaking else 0)
        total, needed = price + outlook.cost, outlook.breaks + breaking
        if outlook.cost * (1 + noise) >= ceiling and total > ceiling * (1 + noise):
            continue
        # Straight headings come first and keep a tie, so that a way does not zig-zag.
        if total * (1 + noise) < best.total or (total <= best.total * (1 + noise) and needed < best.breaks):
            best.cell, best.price, best.total, best.breaks = there, price, total, needed
    if not skipped and best.total > own.cost * (1 + 16 * noise):
        # Staying is better: this is a fleeing monster's refuge.
        best.cell = 0
    return best
