"""One play of the question that the solver is asked: the rulebook and the objective, with a packed world."""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import NULL, address, bint, int as cint, pointer, struct, uint

if not compiled:
    from ..containers.memory import IntVector, vector_of
    from ..domain.board import Board
    from ..domain.cell_codes import DOOR, LOOT, PIT, PLATE, SMALL_COST, SWITCH, is_item
    from ..interrupts import InterruptCheck, count_work
    from ..rules.block_layer import MAY_HOLD_OTHERS
    from ..rules.objective import Objective
    from ..rules.operators import FIRST_NAME, MOVE, NO_ACTION, UNSTABLE, Operator, at_the_cell, moves_blocks
    from ..rules.relevance import VARIES
    from ..rules.transitions import Move, Rulebook
    from ..rules.world import (
        BLOCK_AT,
        BOMBS_TAKEN,
        FLAG_FLIPPED,
        NO_VARIABLE,
        STOP_MADE,
        STOPS_MADE,
        USED,
        WALLS_BROKEN,
        Packing,
        World,
    )

# All that the solver knows of a cell. The operator's variables are in their packed form. So is `stop`, the
# variable of the one stop that a mover of size 1 makes there; and `block`, the cell's BLOCK_AT if it may hold one. That
# has the bits in which the block differs from the traits `home`, so it equals those while the cell is empty.
Site = struct(operator=Operator, cell=cint, hazards=cint, is_goal=bint, is_stop=bint, stop=uint, block=uint, home=cint)


@final
@cclass
class Play:
    """Each search has its own, and gives it the world of one state after another."""

    rulebook: Rulebook
    objective: Objective
    world: World
    start: cint
    # How many kinds of resource there are.
    resources: cint

    def __init__(self, rulebook: Rulebook, objective: Objective, start: cint, packing: Packing | None) -> None:
        """The rulebook must have its `relevance`, and becomes the play's own."""
        self.rulebook, self.objective, self.world, self.start = rulebook, objective, rulebook.world, start
        self.resources = FIRST_NAME + len(rulebook.relevance.names)
        self.world.pack_by(self.new_packing() if packing is None else packing)
        self.restart()

    @cfunc
    def new_packing(self) -> Packing:
        """Pack all but the holes and the fallen floor, which may be very many and of which a play makes few."""
        board, stops = self.rulebook.board, self.objective.stops.cells.size
        # The vector's ints are signed.
        counts: IntVector = vector_of([WALLS_BROKEN - 2**32, BOMBS_TAKEN - 2**32] * self.rulebook.can_break())
        bits: IntVector = IntVector()
        blocks: IntVector = IntVector()
        interrupts: InterruptCheck = InterruptCheck(0, 0, 0)
        with nogil:
            for code in range(SMALL_COST):
                if board.counts[code] and (code == DOOR or (is_item(code) and self.may_matter(code))):
                    cell = board.next_with(code, 0)
                    while cell:
                        count_work(address(interrupts), 4)
                        operator = self.rulebook.operator_at(cell)
                        counts.push(operator.counter)
                        bits.push(operator.record)
                        cell = board.next_with(code, cell)
            for stop in range(stops):
                counts.push(STOPS_MADE)
                bits.push(STOP_MADE + stop)
            for name in range(self.resources - FIRST_NAME):
                if board.counts[SWITCH] and self.rulebook.roles_of(name) & VARIES:
                    bits.push(FLAG_FLIPPED + name)
            if self.rulebook.blocks is not None:
                self.pack_blocks(board, counts, bits, blocks)
        last = 4 if self.rulebook.blocks is None else board.size
        sizes = [board.size, self.rulebook.tiles.size + 1, 2 * self.resources, stops, self.resources, last]
        return Packing(sizes, counts, bits, blocks)

    @cfunc
    @nogil
    @exceptval(-1)
    def pack_blocks(self, board: Board, counts: IntVector, bits: IntVector, blocks: IntVector) -> cint:
        """One bit will do for a cell that only plain blocks come to. Any other is left unpacked."""
        for index in range(self.rulebook.blocks.cells.size):
            cell = self.rulebook.blocks.cells.items[index]
            if not self.rulebook.blocks.zone[cell] & MAY_HOLD_OTHERS:
                blocks.push(BLOCK_AT + cell)
            if board.codes[cell] == PIT:
                blocks.push(USED + cell)
            elif board.codes[cell] == LOOT:
                bits.push(USED + cell)
            elif board.codes[cell] == PLATE:
                plate = self.rulebook.tiles.rule_at(board, cell)
                if plate.latches:
                    bits.push(FLAG_FLIPPED + plate.name)
                else:
                    counts.push(self.rulebook.plates_gained(plate.name))

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def may_matter(self, code: cint) -> bint:
        """A map may be full of loot, which is floor unless it must be collected."""
        return code != LOOT or self.rulebook.counts_loot

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def restart(self) -> bint:
        """Go back to the start, and tell whether the mover may be there."""
        return self.objective.begin(self.rulebook, self.start)

    @cfunc
    @nogil
    @exceptval(check=False)
    def site_at(self, cell: cint) -> Site:
        operator = self.rulebook.operator_at(cell)
        hazards = self.rulebook.hazards_at(cell, address(operator))
        if cell == self.start and operator.rule != NULL:
            # The mover has neither passed this gate nor pressed this switch.
            hazards |= UNSTABLE
        operator.record, operator.counter = self.world.packed(operator.record), self.world.packed(operator.counter)
        is_stop = self.objective.stop_anchors.holds(cell)
        stop = (
            STOP_MADE + self.objective.stop_at[cell] - 1 if is_stop and self.rulebook.mover.size == 1 else NO_VARIABLE
        )
        site: Site = Site(
            operator, cell, hazards, self.objective.goals.holds(cell), is_stop, self.world.packed(stop), 0, 0
        )
        if self.rulebook.may_hold_a_block(cell):
            site.block, site.home = self.world.packed(BLOCK_AT + cell), self.rulebook.blocks.homes[cell]
        return site

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def has_a_block(self, site: pointer[Site]) -> bint:
        """The site must be one that may hold a block."""
        return self.world.get(site.block) != site.home

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def clear_step_action(self, site: pointer[Site], origin: uint, way: cint) -> cint:
        """Return the action of a move that is a plain step unless a block is there. Most blocks cannot go that way."""
        self.rulebook.read_volatile = True
        if not self.has_a_block(site):
            return MOVE
        may_move: bint = self.rulebook.block_ways[site.cell] >> way & 1 or self.rulebook.is_relaxed
        return self.move(origin, way).action if may_move else NO_ACTION

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def action_at(self, site: pointer[Site]) -> cint:
        action = self.rulebook.action_of(address(site.operator))
        return action if self.objective.allows(self.rulebook, site.cell, action) else NO_ACTION

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def move(self, origin: uint, way: cint) -> Move:
        move = self.rulebook.move(origin, way)
        move.action = move.action if self.objective.allows(self.rulebook, move.cell, move.action) else NO_ACTION
        return move

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def changes(self, site: pointer[Site], action: cint) -> bint:
        if self.rulebook.alters(address(site.operator), action) or moves_blocks(action):
            return True
        if site.stop:
            return not self.world.bit(site.stop)
        return site.is_stop and self.objective.new_stop(self.rulebook, site.cell) != NO_VARIABLE

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def enter(self, site: pointer[Site], action: cint) -> cint:
        if moves_blocks(action):
            self.rulebook.move_blocks(site.cell, action)
            action = at_the_cell(action)
        self.rulebook.apply(address(site.operator), action)
        if site.stop and not self.world.bit(site.stop):
            self.world.set(site.stop, 1)
            self.world.add(STOPS_MADE, 1)
        elif site.is_stop:
            self.objective.make_stops(self.rulebook, site.cell)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def wins_at(self, site: pointer[Site]) -> bint:
        return (site.is_goal or self.objective.wins_anywhere) and self.objective.is_win(self.rulebook, site.cell)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def ends_at(self, site: pointer[Site]) -> bint:
        return (site.is_goal or self.objective.wins_with) and self.objective.ends_play(self.rulebook, site.cell)


@cfunc
def fork(play: Play, board: Board | None = None) -> Play:
    """Return another play, at the start. If it is on another board, that must have the same items and doors."""
    rulebook = play.objective.rulebook_from(play.rulebook, play.rulebook.relevance)
    rulebook.board = board or rulebook.board
    return Play(rulebook, play.objective, play.start, play.world.packing)
