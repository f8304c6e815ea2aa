"""The rulebook: which moves a mover has, what each costs, and what it does to the world.

This is the one definition of a move. The general engine searches by it, every route's steps come from it, and
`Grid.apply` plays by it. The grid kernels inline the parts that they support, and are tested against it.

All that can change in play is read through `world`, which notes that it was. So a move that reads nothing is the same
in every world, and the solver finds those by trying them.
"""

from cython import ccall, cclass, cfunc, compiled, exceptval, final, freelist, inline, nogil
from cython import NULL, address, bint, cast, const_int, declare, double, int as cint, longlong, p_char, p_longlong
from cython import p_uchar, pointer, sizeof, struct, uint, void
from cython.cimports.libc.math import INFINITY

if not compiled:
    from ..containers.growing_array import extend_to
    from ..domain.board import FORCED_OUT, LINK_OUT, Board
    from ..domain.cell_codes import (
        BOMB,
        BOMB_IF,
        CONVEYOR,
        CRUMBLE,
        DOOR,
        EXCLUDED,
        FLOOR,
        GATE,
        GOAL_IF,
        HARD_WALL,
        ICE,
        KEY,
        KEY_IF,
        LEDGE,
        PIT,
        PLATE,
        SOLID,
        SWITCH,
        is_conveyor,
        is_floor,
        is_item,
        is_ledge,
        is_mechanic,
        is_ruled_floor,
        is_wall,
        steers,
    )
    from ..domain.geometry import DX, DY, is_diagonal, side_of
    from ..domain.moves import ENDLESS, MoverSpec
    from .block_layer import MAY_HOLD, RESET_SWITCH, SLIDES, BlockLayer, after_a_push, may_be_pushed
    from .flag_cases import FlagCases
    from .link_tree import LinkRule
    from .operators import (
        BREAK,
        BREAKS_RESOURCE,
        CHANGES,
        ENDS,
        FADES,
        FIRST_NAME,
        HARMS,
        LEAVING,
        LOOT_RESOURCE,
        MASKS,
        MOVE,
        NO_ACTION,
        NO_RESOURCE,
        PICKUP,
        PRESS,
        PUSHING,
        RESETTING,
        SPENDS,
        STEP_BACK,
        UNLOCK,
        UNSTABLE,
        Operator,
        at_the_cell,
        is_trigger,
        moves_blocks,
        push_in,
    )
    from .places import cell_in, place_of
    from .relevance import CONSUMED, ENDING, FORGETTABLE, HARMFUL, MASKING, SINGLE, VARIES, VOLATILE, Relevance
    from .tile_table import TileRule, TileTable, names_in
    from .world import (
        BLOCK_AT,
        BOMBS_TAKEN,
        FLAG_FLIPPED,
        GROUP_OPEN,
        KEYS_GAINED,
        LOOT_TAKEN,
        MOST_GAINED,
        NO_VARIABLE,
        USED,
        WALLS_BROKEN,
        World,
    )

# How a mover came to its cell, where that matters: by a step onto a forced link, or SLIDING + the heading onto ice.
# In the middle of a use, it is in the solid thing's cell with SLIDING + the heading.
AT_REST = declare(const_int, 0)
STEPPED = declare(const_int, 1)
SLIDING = declare(const_int, 4)

# A move's `way` is a heading, or FIRST_LINK + the number of a link. What it does is up to `Rulebook.perform`.
Move = struct(action=cint, cell=cint, arrival=cint, way=cint, cost=double)
FIRST_LINK = declare(const_int, 8)


@cfunc
@nogil
@inline
@exceptval(check=False)
def stance(cell: uint, arrival: uint) -> uint:
    """Return a number for standing on a cell, having come there in some way. With a world, that is a state."""
    return cell << 3 | arrival


@cfunc
@nogil
@inline
@exceptval(check=False)
def is_free_entry(move: Move) -> bint:
    """Tell whether a move can be made without breaking, opening or pushing anything."""
    return move.action == MOVE or move.action == PICKUP or move.action == PRESS


@final
@freelist(8)
@cclass
class Rulebook:
    """One mover on one board."""

    board = declare(Board, visibility="readonly")
    mover: MoverSpec
    tiles: TileTable
    # Per name, how many keys the mover has at the start; or NULL for none.
    held: p_longlong
    held_bytes: bytes
    # For fields and ranges: keys, flags and floor stay as they are, and doors that consume keys are solid.
    is_fixed: bint
    # For bounds: nothing is ever used up or shut, and whatever might hold in some world does.
    is_relaxed: bint
    # The roles of names that even a relaxation reads as they are.
    exact_roles: cint
    most_breaks: double
    # How much of the world is recorded. Loot changes no move, so a search counts it only if it must be collected.
    records_all: bint
    counts_loot: bint
    # For bounds: every wall counts as broken already.
    has_all_holes: bint
    # For bounds: nobody slides, and a forced link may be taken or left.
    never_carries = declare(bint, visibility="public")
    # For a search that breaks ties by steps: what each move costs besides. It is too little to outweigh a real cost.
    toll = declare(double, visibility="public")
    relevance: Relevance
    name_roles: p_uchar
    tile_roles: p_uchar
    # Unless these are set, solid things and blocks are only obstacles.
    uses = declare(bint, visibility="public")
    blocks: BlockLayer
    # The layer's ways. A search for wins may leave out those that lose.
    block_ways: p_uchar
    # For bounds, to which blocks are absent: per cell, whether a block or a pit will be there for good, or NULL; and
    # per name, the most that plates can add to it.
    closed_for_good: p_uchar
    most_plated: p_longlong

    world: World
    # Set when a move depends on something that may not last, and when on more than the cell that it enters.
    read_volatile: bint
    read_origin: bint
    # If this is set, it is told of each flag that is read.
    flag_cases: FlagCases
    # What `successors` last found.
    moves: pointer[Move]

    def __init__(self, board: Board, mover: MoverSpec, tiles: TileTable, held: bytes | None, is_fixed: bint) -> None:
        """`held` is an array of int64, with a count for each of the table's names."""
        self.configure(board, mover, tiles, held, is_fixed)

    @cfunc
    def configure(self, board: Board, mover: MoverSpec, tiles: TileTable, held: bytes | None, is_fixed: bint) -> cint:
        self.board, self.mover, self.tiles, self.held_bytes = board, mover, tiles, held
        if held is not None:
            self.held = cast(p_longlong, cast(p_char, held))
        self.is_fixed, self.most_breaks, self.world = is_fixed or mover.size > 1, ENDLESS, World.__new__(World)

    @cfunc
    def narrow_to(self, relevance: Relevance) -> cint:
        self.relevance, self.name_roles, self.tile_roles = relevance, relevance.names, relevance.tiles

    @ccall
    def set_blocks(self, blocks: BlockLayer) -> cint:
        self.blocks, self.block_ways, self.most_plated = blocks, blocks.ways, blocks.most_plated

    # Which moves there are.

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def headings(self) -> cint:
        return 8 if self.mover.diagonal_cost else 4

    @cfunc
    @nogil
    @exceptval(-1)
    def successors(self, at: uint) -> cint:
        """Write the moves from a stance, in the current world, to `moves`, and return their number."""
        count: cint = 0
        way = self.next_way(at >> 3, -1)
        while way >= 0:
            extend_to(self.world.arena, address(self.moves), count + 1, sizeof(Move))
            self.moves[count] = self.move(at, way)
            count += self.moves[count].action != NO_ACTION
            way = self.next_way(at >> 3, way)
        return count

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def next_way(self, here: cint, way: cint) -> cint:
        """Return the way out of a cell that follows this one, or -1. Start from -1."""
        if way + 1 < self.headings():
            return way + 1
        if not self.board.marks_at(here) & LINK_OUT or self.mover.size > 1:
            return -1
        place = place_of(self.board, here)
        link = self.tiles.wiring.first_from(place) if way < FIRST_LINK else way + 1 - FIRST_LINK
        return FIRST_LINK + link if self.tiles.wiring.link_from(place, link) != NULL else -1

    @cfunc
    @nogil
    @exceptval(check=False)
    def move(self, at: uint, way: cint) -> Move:
        """Return the move from a stance by one way. Even if it has no action, it says where it would lead."""
        here: cint = at >> 3
        arrival: cint = at & 7
        if self.standing_cell(at) != here:
            self.read_origin = True
            return Move(
                STEP_BACK if way == (arrival - SLIDING) ^ 2 else NO_ACTION, self.standing_cell(at), AT_REST, way, 0
            )
        link = self.link_of(way) if way >= FIRST_LINK else NULL
        move = self.travel(link, way) if way >= FIRST_LINK else self.step(here, way)
        if way >= FIRST_LINK and link.is_forced and not self.never_carries:
            move.action = NO_ACTION if arrival == AT_REST else move.action
        elif arrival != AT_REST and self.is_carried_elsewhere(here, arrival, way):
            move.action = NO_ACTION
        if self.blocks is not None and self.blocks.has_resets:
            move.action = self.with_resets(here, move)
        return move

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def standing_cell(self, at: uint) -> cint:
        """Return the cell of a stance; or in the middle of a use, the one from which that is made."""
        is_use: bint = at & 7 >= SLIDING and self.uses and self.board.codes[at >> 3] != ICE
        return (at >> 3) - (self.board.offsets[(at & 7) - SLIDING] if is_use else 0)

    @cfunc
    @nogil
    @exceptval(check=False)
    def is_carried_elsewhere(self, here: cint, arrival: cint, way: cint) -> bint:
        """Tell whether a forced link, or else a slide, takes the choice of this way from a mover."""
        had_read, self.world.was_read = self.world.was_read, False
        is_carried: bint = self.has_forced_link(here) or (
            arrival >= SLIDING
            and way != arrival - SLIDING
            and not self.is_solid_thing(here + self.board.offsets[arrival - SLIDING])
            and is_free_entry(self.step(here, arrival - SLIDING))
        )
        if self.world.was_read:
            self.read_volatile = self.read_origin = True
            is_carried &= not self.is_relaxed
        # If the mover is carried off in every world, it does not matter what the step itself depends on.
        self.world.was_read |= had_read and not is_carried
        return is_carried

    @cfunc
    @nogil
    @exceptval(check=False)
    def has_forced_link(self, here: cint) -> bint:
        """Tell whether a forced link from a cell can be taken."""
        way = self.next_way(here, FIRST_LINK - 1) if self.board.marks_at(here) & FORCED_OUT else -1
        while way >= 0:
            link = self.link_of(way)
            if link.is_forced and self.travel(link, way).action != NO_ACTION:
                return True
            way = self.next_way(here, way)
        return False

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def link_of(self, way: cint) -> pointer[LinkRule]:
        return self.tiles.wiring.by_origin.link_at(way - FIRST_LINK)

    @cfunc
    @nogil
    @exceptval(check=False)
    def travel(self, link: pointer[LinkRule], way: cint) -> Move:
        self.read_origin = True
        move = self.entry(cell_in(self.board, link.end))
        if not is_free_entry(move) or not self.holds(self.tiles.conditions[link.condition]):
            move.action = NO_ACTION
        move.way, move.cost = way, link.cost + self.toll
        return self.with_extra(move)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def with_extra(self, move: Move) -> Move:
        """Add the question's extra cost of the cell entered. An endless one keeps the mover out, and bars nothing."""
        if self.board.with_extra:
            # A big body's price has it already.
            move.cost += self.board.extras[move.cell] if self.mover.size == 1 else 0
            move.action = NO_ACTION if move.cost == INFINITY else move.action
        return move

    @cfunc
    @nogil
    @exceptval(check=False)
    def step(self, here: cint, heading: cint) -> Move:
        there = here + self.board.offsets[heading]
        move: Move = Move(NO_ACTION, there, AT_REST, heading, 0)
        if self.board.codes[there] != SOLID and self.lies_along(here, there, heading):
            had_read, self.world.was_read = self.world.was_read, False
            is_clear: bint = (
                self.passes_corners(here, heading) if is_diagonal(heading) else not self.is_fenced(here, heading)
            )
            self.read_origin |= self.world.was_read
            self.world.was_read |= had_read
            if is_clear and self.uses and self.is_solid_thing(there):
                move = self.with_extra(self.operator_entry(there))
                move.way, move.cost = heading, 1
            elif is_clear:
                is_push: bint = not is_diagonal(heading) and not self.is_relaxed and self.block_at(there) != 0
                move = self.with_extra(self.push(there, heading) if is_push else self.entry(there))
                move.way = heading
                move.cost *= self.mover.diagonal_cost if is_diagonal(heading) else 1
            move.cost += self.toll
        if self.mover.size == 1 and not self.never_carries:
            if self.board.codes[there] == ICE and not is_diagonal(heading):
                move.arrival = SLIDING + heading
            elif self.board.marks_at(there) & FORCED_OUT:
                move.arrival = STEPPED
        if self.uses and self.is_solid_thing(there):
            move.arrival = SLIDING + (heading & 3)
        return move

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def lies_along(self, here: cint, there: cint, heading: cint) -> bint:
        """A ledge is entered and left only along its arrow. A conveyor is only left so."""
        leaving, entering = self.board.codes[here], self.board.codes[there]
        if is_conveyor(leaving) and leaving - CONVEYOR != heading:
            return False
        return (not is_ledge(leaving) or leaving - LEDGE == heading) and (
            not is_ledge(entering) or entering - LEDGE == heading
        )

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_fenced(self, here: cint, heading: cint) -> bint:
        if not self.board.marks_at(here) >> heading & 1:
            return False
        condition = self.tiles.wiring.condition_of_fence(place_of(self.board, here), heading)
        return not condition or not self.holds(self.tiles.conditions[condition])

    @cfunc
    @nogil
    @exceptval(check=False)
    def passes_corners(self, here: cint, diagonal: cint) -> bint:
        """A diagonal goes round by either side. A side counts as barred if it has a fence, and one must have none."""
        barred: cint = 0
        fenced: cint = 0
        for side in range(2):
            first, second = side_of(diagonal, side), side_of(diagonal, 1 - side)
            beside = here + self.board.offsets[first]
            has_fence: bint = self.straddles_fence(beside) if self.mover.size > 1 else self.is_fenced(here, first)
            has_fence = has_fence or self.is_fenced(beside, second)
            fenced += has_fence
            barred += has_fence or (self.mover.corners < 2 and self.is_barred(beside))
        return fenced < 2 and barred <= self.mover.corners and not self.is_barred(here + self.board.offsets[diagonal])

    @cfunc
    @nogil
    @exceptval(check=False)
    def is_barred(self, cell: cint) -> bint:
        """Tell whether a cell keeps diagonals out, and counts against those that pass it."""
        if self.mover.size > 1:
            return self.body_entry(cell).action == NO_ACTION
        code = self.board.codes[cell]
        if self.is_blocked(cell) or self.is_solid_thing(cell):
            return True
        if code == DOOR or is_wall(code):
            operator = self.operator_at(cell)
            return not self.is_done(address(operator))
        if code == GATE or code == PIT or code == CRUMBLE:
            return self.entry(cell).action == NO_ACTION
        return not (is_floor(code) or code == EXCLUDED or is_ruled_floor(code))

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_solid_thing(self, cell: cint) -> bint:
        return self.tiles.is_solid_thing(self.board, cell)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def entry(self, cell: cint) -> Move:
        """Return the move into a cell by a straight step, from whichever side."""
        if self.mover.size > 1:
            return self.body_entry(cell)
        if self.is_blocked(cell):
            return Move(NO_ACTION, cell, AT_REST, 0, 0)
        if self.board.codes[cell] == FLOOR:
            return Move(MOVE, cell, AT_REST, 0, 1)
        return Move(NO_ACTION, cell, AT_REST, 0, 0) if self.is_solid_thing(cell) else self.operator_entry(cell)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def operator_entry(self, cell: cint) -> Move:
        operator = self.operator_at(cell)
        action = self.action_of(address(operator))
        return Move(action, cell, AT_REST, 0, self.cost_of(address(operator), action))

    # Blocks.

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def may_hold_a_block(self, cell: cint) -> bint:
        return self.blocks is not None and self.blocks.zone[cell] & MAY_HOLD != 0

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def block_at(self, cell: cint) -> cint:
        """Return the traits of the block in a cell, or 0."""
        if not self.may_hold_a_block(cell):
            return 0
        self.read_volatile = self.read_origin = True
        return self.world.get(self.world.packed(BLOCK_AT + cell)) ^ self.blocks.homes[cell]

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_blocked(self, cell: cint) -> bint:
        """Tell whether a cell that blocks may come to holds one, or is a pit that cannot be crossed."""
        return self.may_hold_a_block(cell) and self.is_blocked_now(cell)

    @cfunc
    @nogil
    @exceptval(check=False)
    def is_blocked_now(self, cell: cint) -> bint:
        is_closed: bint = self.block_at(cell) != 0
        is_pit: bint = self.is_open_pit(cell)
        if self.is_relaxed:
            is_closed = is_pit = self.closed_for_good != NULL and self.closed_for_good[cell] != 0
            is_closed &= not self.is_open_pit(cell)
        return is_closed or (is_pit and not self.crosses(self.tiles.rule_at(self.board, cell)))

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_open_pit(self, cell: cint) -> bint:
        return self.board.codes[cell] == PIT and not self.world.get(USED + cell)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def crosses(self, pit: pointer[TileRule]) -> bint:
        return pit.needs != NULL and self.holds(pit.needs)

    @cfunc
    @nogil
    @exceptval(check=False)
    def push(self, cell: cint, heading: cint) -> Move:
        """Return the move into a block's cell. The mover must be able to enter it, and the block to leave."""
        move: Move = Move(NO_ACTION, cell, AT_REST, heading, 0)
        if may_be_pushed(self.block_at(cell), heading) and self.block_passes(cell, heading):
            move = Move(MOVE, cell, AT_REST, 0, 1) if self.board.codes[cell] == FLOOR else self.operator_entry(cell)
            move.action = move.action + PUSHING * (1 + heading) if is_free_entry(move) else NO_ACTION
        return move

    @cfunc
    @nogil
    @exceptval(check=False)
    def block_passes(self, here: cint, heading: cint) -> bint:
        """Tell whether a block gets into the next cell. The layer has ruled out what can never let one in."""
        there = here + self.board.offsets[heading]
        if not self.block_ways[here] >> heading & 1 or self.is_fenced(here, heading) or self.block_at(there):
            return False
        code = self.board.codes[there]
        if code == GATE:
            return self.is_open_gate(self.tiles.rule_at(self.board, there))
        if is_item(code) or code == DOOR or is_wall(code):
            operator = self.operator_at(there)
            return self.is_done(address(operator))
        return True

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def push_end(self, cell: cint, heading: cint) -> cint:
        """Return where a block stops or sinks, of a push that can be made."""
        slides: bint = self.block_at(cell) & SLIDES
        cell += self.board.offsets[heading]
        while (slides or self.board.codes[cell] == ICE) and not self.is_open_pit(cell):
            if not self.block_passes(cell, heading):
                break
            cell += self.board.offsets[heading]
        return cell

    @cfunc
    @nogil
    @exceptval(check=False)
    def with_resets(self, here: cint, move: Move) -> cint:
        """Add to a move's action the resets that it brings about, if they put anything back."""
        action, own, other = move.action, self.blocks.map_at(here), self.blocks.map_at(move.cell)
        leaves: bint = self.blocks.resets_between(here, move.cell) and not self.is_solid_thing(move.cell)
        presses: bint = self.blocks.zone[move.cell] & RESET_SWITCH
        if not (leaves or presses) or (action == NO_ACTION and not self.world.was_read):
            return action
        self.read_volatile = self.read_origin = self.world.was_read = True
        if action == NO_ACTION or self.is_relaxed:
            return action
        if presses and action == PRESS and self.blocks.is_disturbed(other, self.world):
            if own == other and self.is_solid_thing(move.cell) and self.blocks.comes_back_at(here, self.world):
                return NO_ACTION
            action += RESETTING
        return action + LEAVING * own if leaves and self.blocks.is_disturbed(own, self.world) else action

    # What each tile is.

    @cfunc
    @nogil
    @exceptval(check=False)
    def operator_at(self, cell: cint) -> Operator:
        """Describe a cell. It gets a record only if some later move may depend on what was done there."""
        code, cost = self.board.codes[cell], self.board.cost_of(cell)
        operator: Operator = Operator(MOVE, NO_VARIABLE, NO_VARIABLE, 0, NO_RESOURCE, 0, cost, cost, NULL)
        if self.mover.size > 1:
            move = self.body_entry(cell)
            operator.action, operator.action_cost, operator.cost = move.action, move.cost, move.cost
        elif is_wall(code):
            self.describe_wall(cell, address(operator))
        elif not self.uses and self.is_solid_thing(cell):
            operator.action = NO_ACTION
        elif code == DOOR:
            self.describe_door(cell, address(operator))
        elif is_item(code):
            if self.mover.collects:
                self.describe_item(cell, address(operator))
        elif code == SWITCH:
            if self.mover.collects:
                operator.action, operator.rule = PRESS, self.tiles.rule_at(self.board, cell)
        elif code == GATE:
            operator.rule = self.tiles.rule_at(self.board, cell)
            operator.action_cost = operator.cost = operator.rule.cost
        elif code == PIT:
            # Where a block may fill it, `is_blocked` decides. Elsewhere it is a gate, if anything opens it.
            if not self.may_hold_a_block(cell):
                operator.rule = self.tiles.rule_at(self.board, cell)
                operator.action = MOVE if operator.rule.needs != NULL else NO_ACTION
                operator.rule = operator.rule if operator.action == MOVE else NULL
        elif code == CRUMBLE:
            operator.record = NO_VARIABLE if self.is_fixed else USED + cell
        elif not (is_floor(code) or steers(code) or is_ruled_floor(code)):
            operator.action = NO_ACTION
        return operator

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def describe_wall(self, cell: cint, wall: pointer[Operator]) -> void:
        hardness = self.board.value_of(cell) if self.board.codes[cell] == HARD_WALL else 1
        wall.action, wall.action_cost = NO_ACTION, wall.cost + self.mover.break_cost * hardness
        if self.can_break():
            wall.action, wall.record, wall.resource, wall.amount = BREAK, USED + cell, BREAKS_RESOURCE, 1
            if self.relevance is None or not self.relevance.has_endless_breaks:
                wall.counter, wall.change = WALLS_BROKEN, 1

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def describe_door(self, cell: cint, door: pointer[Operator]) -> void:
        rule = self.tiles.rule_at(self.board, cell)
        door.action, door.action_cost = NO_ACTION, rule.cost
        if self.may_open(rule):
            door.action, door.resource, door.amount = UNLOCK, FIRST_NAME + rule.name, rule.count
            if not self.tile_roles_at(cell) & FORGETTABLE or self.may_bar_a_diagonal(cell):
                door.record = GROUP_OPEN + rule.group if rule.group else USED + cell
                if rule.consumes and self.roles_of(rule.name) & CONSUMED:
                    door.counter, door.change = KEYS_GAINED + rule.name, -cast(cint, min(rule.count, MOST_GAINED))

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def describe_item(self, cell: cint, item: pointer[Operator]) -> void:
        code, rule = self.board.codes[cell], self.tiles.rule_at(self.board, cell)
        item.action, item.change, item.rule = PICKUP, 1, rule if is_mechanic(code) else NULL
        matters: bint = self.counts_loot
        item.resource, counter = LOOT_RESOURCE, LOOT_TAKEN
        if code == KEY or code == KEY_IF:
            matters = self.roles_of(rule.name) & VARIES
            item.resource, counter = FIRST_NAME + rule.name, KEYS_GAINED + rule.name
            item.change = min(rule.count, MOST_GAINED)
        elif code == BOMB or code == BOMB_IF:
            matters = self.relevance is None or self.relevance.wants_bombs
            item.resource, counter = BREAKS_RESOURCE, BOMBS_TAKEN
        if not matters or self.is_fixed:
            # Taking it may yet spend keys, or let a block in.
            has_effect: bint = self.may_hold_a_block(cell) or (self.is_trade(item) and not self.is_fixed)
            item.record = USED + cell if self.records_all or has_effect else NO_VARIABLE
        elif item.resource >= FIRST_NAME and self.roles_of(rule.name) & SINGLE:
            # Any copy will do, so their count is the record of them all.
            item.record = counter
        else:
            item.record, item.counter = USED + cell, counter

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_trade(self, operator: pointer[Operator]) -> bint:
        return operator.action == PICKUP and operator.rule != NULL and operator.rule.consumes

    @cfunc
    @nogil
    @exceptval(check=False)
    def may_bar_a_diagonal(self, door: cint) -> bint:
        """Tell whether some diagonal, into a door or past it, might be possible once the door is open."""
        for diagonal in range(4, self.headings()):
            sides = self.may_be_open(door, side_of(diagonal, 0)) + self.may_be_open(door, side_of(diagonal, 1))
            if sides == 2 or (self.may_be_open(door, diagonal) and 2 - sides <= self.mover.corners):
                return True
        return False

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def may_be_open(self, cell: cint, heading: cint) -> cint:
        code = self.board.codes[cell + self.board.offsets[heading]]
        return code != SOLID and (self.can_break() or not is_wall(code))

    @cfunc
    @nogil
    @exceptval(check=False)
    def hazards_at(self, cell: cint, operator: pointer[Operator]) -> cint:
        """Return the hazards of a cell's operator. This is the one judge of what is free."""
        hazards: cint = CHANGES | (SPENDS | HARMS) * self.is_trade(operator)
        rule = operator.rule
        if self.blocks is not None and self.blocks.zone[cell]:
            # A block that slides goes farther once the cell has become floor.
            hazards |= UNSTABLE | HARMS * (self.blocks.has_slides and operator.record != 0)
        if operator.action == BREAK:
            # A hole can do harm only by carrying a mover on, and the board marks the cells where that can happen.
            hazards |= HARMS * (self.relevance.holes_harm and self.board.marks_at(cell) != 0)
            return hazards | SPENDS * (operator.counter != NO_VARIABLE)
        if operator.action == UNLOCK:
            fades: bint = operator.amount and self.roles_of(operator.resource - FIRST_NAME) & VOLATILE
            hazards |= hazards_of_roles(self.tile_roles_at(cell)) | FADES * fades
            return hazards | SPENDS * (operator.counter != NO_VARIABLE)
        if operator.action == PICKUP and operator.resource >= FIRST_NAME:
            hazards |= hazards_of_roles(self.roles_of(operator.resource - FIRST_NAME))
        elif operator.action == PICKUP:
            hazards |= ENDS * (operator.resource == LOOT_RESOURCE)
        elif operator.action == PRESS:
            clears: bint = (self.roles_among(rule.off) | self.roles_among(rule.toggle)) & VARIES
            hazards |= hazards_of_roles(self.roles_among(rule.on)) | HARMS * clears
            hazards |= UNSTABLE * (clears or self.roles_among(rule.on) & VOLATILE != 0)
        elif operator.record:
            return hazards | SPENDS | UNSTABLE
        if rule == NULL:
            return hazards
        # A gate that has let a mover in stays open unless its condition can fail again. A trigger may yet come to life.
        wavering: cint = VARIES if is_trigger(operator) else VOLATILE
        return hazards | UNSTABLE * ((self.roles_among(rule.needs) | self.roles_among(rule.unless)) & wavering != 0)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_shared(self, cell: cint, operator: pointer[Operator]) -> bint:
        """Tell whether a cell is a door that may be opened from elsewhere, with the rest of its group."""
        return operator.action == UNLOCK and operator.record != 0 and self.tiles.rule_at(self.board, cell).group != 0

    # What an operator does in the current world.

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def action_of(self, operator: pointer[Operator]) -> cint:
        action = operator.action
        if action == MOVE and operator.record:
            self.read_volatile = True
            return NO_ACTION if self.is_done(operator) else MOVE
        if self.is_done(operator):
            return MOVE
        if action == BREAK:
            return BREAK if self.breaks_left() > 0 else NO_ACTION
        if action == UNLOCK:
            return UNLOCK if self.has_keys(operator.resource - FIRST_NAME, operator.amount) else NO_ACTION
        return action if operator.rule == NULL else self.action_by_rule(action, operator.rule)

    @cfunc
    @nogil
    @exceptval(check=False)
    def action_by_rule(self, action: cint, rule: pointer[TileRule]) -> cint:
        if action == MOVE:
            return MOVE if self.is_open_gate(rule) else NO_ACTION
        if not self.is_triggered(rule):
            return NO_ACTION if rule.is_solid else MOVE
        if action == PRESS:
            roles = self.roles_switched_by(rule)
            self.world.was_read |= roles & VARIES != 0
            self.read_volatile |= roles & VOLATILE != 0
        return action

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_done(self, operator: pointer[Operator]) -> bint:
        if not operator.record:
            return False
        return self.world.get(operator.record) != 0 or (self.has_all_holes and operator.action == BREAK)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def cost_of(self, operator: pointer[Operator], action: cint) -> double:
        if self.is_relaxed:
            return min(operator.cost, operator.action_cost)
        return operator.cost if action == MOVE else operator.action_cost

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def can_break(self) -> bint:
        return self.relevance is None or self.relevance.can_break

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def tile_roles_at(self, cell: cint) -> cint:
        return self.tile_roles[self.tiles.id_at(self.board, cell)] if self.tile_roles != NULL else 0

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def roles_of(self, name: cint) -> cint:
        return self.name_roles[name] if self.name_roles != NULL else (VARIES | CONSUMED) * (not self.is_fixed)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_relaxed_on(self, name: cint) -> bint:
        return self.is_relaxed and self.roles_of(name) & (VARIES | self.exact_roles) == VARIES

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def keys_named(self, name: cint) -> longlong:
        gained = self.world.get(KEYS_GAINED + name) if self.roles_of(name) & VARIES else 0
        return (self.held[name] if self.held != NULL else 0) + gained

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_set(self, name: cint) -> bint:
        if not self.roles_of(name) & VARIES:
            return self.tiles.flags[name]
        if self.flag_cases is not None:
            self.flag_cases.note_read(name)
        return self.tiles.flags[name] != self.world.get(FLAG_FLIPPED + name)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def count_of(self, name: cint) -> longlong:
        """A name counts once for each such key, once more for the flag, and once for each plate with a block."""
        self.read_volatile |= self.roles_of(name) & VOLATILE != 0
        return self.keys_named(name) + self.is_set(name) + self.plates_named(name)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def plates_named(self, name: cint) -> longlong:
        count: longlong = self.tiles.plated[name] if self.tiles.plated != NULL else 0
        if self.blocks is None or not self.roles_of(name) & VARIES:
            return count
        return self.most_plated[name] if self.is_relaxed else count + self.world.get(self.plates_gained(name))

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def plates_gained(self, name: cint) -> uint:
        return KEYS_GAINED + self.tiles.names + name

    @cfunc
    @nogil
    @exceptval(check=False)
    def holds(self, needs: p_longlong) -> bint:
        for index in range(names_in(needs)):
            if self.count_of(needs[1 + 2 * index]) < needs[2 + 2 * index]:
                return False
        return True

    @cfunc
    @nogil
    @exceptval(check=False)
    def is_open_gate(self, gate: pointer[TileRule]) -> bint:
        for index in range(names_in(gate.unless)):
            name: cint = gate.unless[1 + 2 * index]
            if self.count_of(name) and not self.is_relaxed_on(name):
                return False
        return self.holds(gate.needs)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_triggered(self, rule: pointer[TileRule]) -> bint:
        """Tell whether an item, a switch or a goal has what it needs. If not, it is floor, but only for now."""
        is_met = self.has_needs_of(rule)
        self.read_volatile |= (rule.consumes or not is_met) and self.roles_among(rule.needs) & VARIES != 0
        return is_met

    @cfunc
    @nogil
    @exceptval(check=False)
    def has_needs_of(self, rule: pointer[TileRule]) -> bint:
        """Only keys pay for a trade."""
        if not rule.consumes:
            return self.holds(rule.needs)
        for index in range(names_in(rule.needs)):
            if not self.has_keys(rule.needs[1 + 2 * index], rule.needs[2 + 2 * index]):
                return False
        return True

    @ccall
    @nogil
    @exceptval(check=False)
    def may_end_at(self, cell: cint) -> bint:
        return self.board.codes[cell] != GOAL_IF or self.is_triggered(self.tiles.rule_at(self.board, cell))

    @cfunc
    @nogil
    @exceptval(check=False)
    def roles_among(self, names: p_longlong) -> cint:
        roles: cint = 0
        for index in range(names_in(names)):
            roles |= self.roles_of(names[1 + 2 * index])
        return roles

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def roles_switched_by(self, switch: pointer[TileRule]) -> cint:
        return self.roles_among(switch.on) | self.roles_among(switch.off) | self.roles_among(switch.toggle)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def breaks_left(self) -> cint:
        if not self.can_break():
            return 0
        allowed = min(self.mover.breaks + self.world.get(BOMBS_TAKEN), self.most_breaks, ENDLESS)
        return cast(cint, allowed) - self.world.get(WALLS_BROKEN)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def may_open(self, door: pointer[TileRule]) -> bint:
        return self.mover.opens and not (door.consumes and self.is_fixed)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def has_keys(self, name: cint, count: longlong) -> bint:
        return not count or self.keys_named(name) >= count

    # Big bodies and waves.

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def lets_through(self, cell: cint) -> bint:
        """Tell whether a door, a gate or a pit is floor to a big body."""
        rule = self.tiles.rule_at(self.board, cell)
        if self.board.codes[cell] == PIT:
            return self.crosses(rule)
        if self.board.codes[cell] == GATE:
            return self.is_open_gate(rule)
        return self.may_open(rule) and self.has_keys(rule.name, rule.count)

    @cfunc
    @nogil
    @exceptval(check=False)
    def body_entry(self, anchor: cint) -> Move:
        """A big body pays for the dearest cell under it, and changes nothing."""
        if self.obstacle_under(anchor) or self.straddles_fence(anchor):
            return Move(NO_ACTION, anchor, AT_REST, 0, 0)
        dearest: double = 0
        for row in range(self.mover.size):
            for column in range(self.mover.size):
                cell: cint = anchor + row * self.board.stride + column
                is_gate: bint = self.board.codes[cell] == GATE
                cost = self.tiles.rule_at(self.board, cell).cost if is_gate else self.board.cost_of(cell)
                dearest = max(dearest, cost + self.board.extra_at(cell))
        return Move(MOVE, anchor, AT_REST, 0, dearest)

    @ccall
    @nogil
    @exceptval(check=False)
    def obstacle_under(self, anchor: cint) -> cint:
        """Return the first cell that keeps a big body from standing here, or 0 if there is none."""
        # The scan meets the solid border before it could leave the board.
        for row in range(self.mover.size):
            for column in range(self.mover.size):
                cell: cint = anchor + row * self.board.stride + column
                code = self.board.codes[cell]
                if code == DOOR or code == GATE or code == PIT:
                    if not (self.lets_through(cell)):
                        return cell
                elif not (is_floor(code) or (is_ruled_floor(code) and not self.is_solid_thing(cell))):
                    return max(cell, 1)
        return 0

    @ccall
    @nogil
    @exceptval(check=False)
    def straddles_fence(self, anchor: cint) -> bint:
        """Tell whether a fence, facing either way, stands between two cells under a big body."""
        if not self.board.fenced:
            return False
        size = self.mover.size
        for row in range(size):
            for column in range(size):
                cell: cint = anchor + row * self.board.stride + column
                if cell >= self.board.size:
                    return False
                for heading in range(4):
                    if (
                        0 <= column + DX[heading] < size
                        and 0 <= row + DY[heading] < size
                        and self.is_fenced(cell, heading)
                    ):
                        return True
        return False

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def wave_passes(self, here: cint, heading: cint) -> bint:
        """Tell whether a shock wave gets into the next cell. Ledges, ice and conveyors are nothing to it."""
        there = here + self.board.offsets[heading]
        code = self.board.codes[there]
        return (
            not self.is_fenced(here, heading) and code != DOOR and (is_wall(code) or is_free_entry(self.entry(there)))
        )

    # What moves do to the world.

    @cfunc
    @nogil
    @exceptval(-1)
    def begin(self, start: cint) -> cint:
        """Make the world that of a mover who stands at the start, and return what happened there."""
        self.world.clear()
        if self.blocks is not None:
            self.blocks.displace(self.world)
        operator, code = self.operator_at(start), self.board.codes[start]
        if self.action_of(address(operator)) == PICKUP:
            self.apply(address(operator), PICKUP)
            return PICKUP
        # A door is open for nothing. Only a field starts in a wall, for a monster that has just broken in.
        if operator.record and (code == DOOR or is_wall(code)):
            self.world.set(operator.record, 1)
        return UNLOCK if self.mover.size == 1 and code == DOOR and self.mover.opens else MOVE

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def perform(self, move: Move) -> cint:
        if moves_blocks(move.action):
            self.move_blocks(move.cell, move.action)
        if self.mover.size == 1 and self.board.codes[move.cell] != FLOOR:
            operator = self.operator_at(move.cell)
            self.apply(address(operator), at_the_cell(move.action))

    @cfunc
    @nogil
    @exceptval(-1)
    def move_blocks(self, cell: cint, action: cint) -> cint:
        """Do what an action does to blocks. That comes first, so that a push reads the conditions as they were."""
        heading = push_in(action)
        if heading >= 0:
            traits, end = after_a_push(self.block_at(cell)), self.push_end(cell, heading)
            self.place_block(cell, 0)
            if self.is_open_pit(end):
                self.world.set(USED + end, 1)
            else:
                self.place_block(end, traits)
            if self.board.codes[end] == PLATE and self.tiles.rule_at(self.board, end).latches:
                self.set_flag(self.tiles.rule_at(self.board, end).name, True)
        if action & RESETTING:
            self.reset(self.blocks.map_at(cell))
        if action >= LEAVING:
            self.reset(action // LEAVING)

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def place_block(self, cell: cint, traits: cint) -> cint:
        if self.board.codes[cell] == PLATE:
            plate = self.tiles.rule_at(self.board, cell)
            if not plate.latches and self.roles_of(plate.name) & VARIES:
                self.world.add(self.plates_gained(plate.name), (traits != 0) - (self.block_at(cell) != 0))
        self.world.set(BLOCK_AT + cell, traits ^ self.blocks.homes[cell])

    @cfunc
    @nogil
    @exceptval(-1)
    def reset(self, map_number: cint) -> cint:
        cell = self.blocks.first_change_on(map_number, self.world)
        while cell:
            self.place_block(cell, self.blocks.homes[cell])
            if self.board.codes[cell] == PIT:
                self.world.set(USED + cell, 0)
            cell = self.blocks.first_change_on(map_number, self.world)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def changes(self, move: Move) -> bint:
        if moves_blocks(move.action):
            return True
        if self.mover.size > 1 or self.board.codes[move.cell] == FLOOR:
            return False
        operator = self.operator_at(move.cell)
        return self.alters(address(operator), move.action)

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def apply(self, operator: pointer[Operator], action: cint) -> cint:
        """Change the world as entering a cell with this action does. A relaxation uses nothing up."""
        if action == PRESS and operator.action == PRESS:
            self.press(operator.rule)
        elif self.alters(operator, action) and not self.world.get(operator.record):
            self.world.set(operator.record, 1)
            if operator.counter and (action == PICKUP or not self.is_relaxed):
                self.world.add(operator.counter, operator.change)
            if self.is_trade(operator) and not self.is_relaxed:
                self.pay(operator.rule.needs)

    @cfunc
    @nogil
    @exceptval(-1)
    def pay(self, price: p_longlong) -> cint:
        for index in range(names_in(price)):
            name: cint = price[1 + 2 * index]
            if self.roles_of(name) & CONSUMED:
                self.world.add(KEYS_GAINED + name, -cast(cint, min(price[2 + 2 * index], MOST_GAINED)))

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def alters(self, operator: pointer[Operator], action: cint) -> bint:
        """Tell whether `apply` would change anything, other than the flags of `exact_roles`."""
        if action != operator.action:
            return False
        if action != PRESS:
            return operator.record != NO_VARIABLE and not (action == MOVE and self.is_relaxed)
        switch = operator.rule
        if self.is_relaxed:
            return self.any_is(switch.on, False) or self.any_is(switch.toggle, False)
        return (
            self.any_is(switch.on, False) or self.any_is(switch.off, True) or self.roles_among(switch.toggle) & VARIES
        )

    @cfunc
    @nogil
    @exceptval(check=False)
    def any_is(self, flags: p_longlong, is_on: bint) -> bint:
        for index in range(names_in(flags)):
            name: cint = flags[1 + 2 * index]
            if self.roles_of(name) & (VARIES | self.exact_roles) == VARIES and self.is_set(name) == is_on:
                return True
        return False

    @cfunc
    @nogil
    @exceptval(-1)
    def press(self, switch: pointer[TileRule]) -> cint:
        for index in range(names_in(switch.on)):
            self.set_flag(switch.on[1 + 2 * index], True)
        for index in range(names_in(switch.off)):
            self.set_flag(switch.off[1 + 2 * index], False)
        for index in range(names_in(switch.toggle)):
            self.set_flag(switch.toggle[1 + 2 * index], not self.is_set(switch.toggle[1 + 2 * index]))

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def set_flag(self, name: cint, is_on: bint) -> cint:
        if self.roles_of(name) & VARIES and (is_on or not self.is_relaxed_on(name)):
            self.world.set(FLAG_FLIPPED + name, is_on != self.tiles.flags[name])


@cfunc
@nogil
@inline
@exceptval(check=False)
def hazards_of_roles(roles: cint) -> cint:
    return HARMS * (roles & HARMFUL != 0) | ENDS * (roles & ENDING != 0) | MASKS * (roles & MASKING != 0)


@cfunc
def restarted(rulebook: Rulebook) -> Rulebook:
    """Return the same rules with a world of their own, in which nothing has happened."""
    copy: Rulebook = Rulebook.__new__(Rulebook)
    copy.configure(rulebook.board, rulebook.mover, rulebook.tiles, rulebook.held_bytes, rulebook.is_fixed)
    copy.never_carries, copy.uses, copy.toll = rulebook.never_carries, rulebook.uses, rulebook.toll
    if rulebook.blocks is not None:
        copy.set_blocks(rulebook.blocks)
    return copy
