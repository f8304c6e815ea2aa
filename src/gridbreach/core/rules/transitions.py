"""The rulebook: which moves a mover has, what each costs, and what it does to the world.

This is the one definition of a move. The general engine searches by it, every route's steps are told by it, and
`Grid.apply` plays by it. The fast engines inline the parts that they support, and are tested against it.

All that can change in play is read through `world`, which notes that it was. So a move that reads nothing is the same
in every world, and the contracted engine finds those without knowing any rule.
"""

from cython import ccall, cclass, cfunc, compiled, exceptval, final, freelist, inline, nogil
from cython import NULL, address, bint, cast, declare, double, int as cint, longlong, p_char, p_longlong, p_uchar
from cython import pointer, sizeof, struct, uint
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.stdlib import free

if not compiled:
    from ..containers.memory import grown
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
        LOOT,
        LOOT_IF,
        SOLID,
        SWITCH,
        is_conveyor,
        is_floor,
        is_ledge,
        is_mechanic,
        is_wall,
    )
    from ..domain.geometry import DX, DY, is_diagonal, side_of
    from ..domain.moves import ENDLESS, MoverSpec
    from .relevance import FORGETTABLE, SINGLE, VARIES, VOLATILE, Relevance
    from .tile_table import TileRule, TileTable, cell_in, place_of
    from .world import (
        BOMBS_TAKEN,
        FLAG_FLIPPED,
        GROUP_OPEN,
        KEYS_GAINED,
        LOOT_TAKEN,
        MOST_GAINED,
        USED,
        VARIABLE_KIND,
        WALLS_BROKEN,
        World,
    )

# Actions, in the order of ACTIONS. A cell that cannot be entered has none.
NO_ACTION = declare(cint, -1)
MOVE = declare(cint, 0)
BREAK = declare(cint, 1)
UNLOCK = declare(cint, 2)
PICKUP = declare(cint, 3)
PRESS = declare(cint, 4)
ACTIONS = ("move", "break", "unlock", "pickup", "switch")

# How a mover came to its cell, where that matters: by a step onto a forced link, or SLIDING + the heading onto ice.
AT_REST = declare(cint, 0)
STEPPED = declare(cint, 1)
SLIDING = declare(cint, 4)

# A move's `way` is a heading, or FIRST_LINK + the number of a link. What it does is up to `Rulebook.perform`.
Move = struct(action=cint, cell=cint, arrival=cint, way=cint, cost=double)
FIRST_LINK = declare(cint, 8)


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
    """Tell whether a move can be made without breaking or opening anything."""
    return move.action != NO_ACTION and move.action != BREAK and move.action != UNLOCK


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
    forgets_holes: bint
    relevance: Relevance
    name_roles: p_uchar
    tile_roles: p_uchar

    world: World
    # Set when a move depends on something that may not last, and when on more than the cell that it enters.
    read_volatile: bint
    read_origin: bint
    # What `successors` last found.
    moves: pointer[Move]
    move_capacity: cint

    def __init__(self, board: Board, mover: MoverSpec, tiles: TileTable, held: bytes | None, is_fixed: bint) -> None:
        """`held` is an array of int64, with a count for each of the table's names."""
        self.configure(board, mover, tiles, held, is_fixed)

    def __dealloc__(self) -> None:
        free(self.moves)

    @cfunc
    def configure(self, board: Board, mover: MoverSpec, tiles: TileTable, held: bytes | None, is_fixed: bint) -> cint:
        self.board, self.mover, self.tiles, self.held_bytes = board, mover, tiles, held
        if held is not None:
            self.held = cast(p_longlong, cast(p_char, held))
        self.is_fixed, self.most_breaks, self.world = is_fixed or mover.size > 1, ENDLESS, World.__new__(World)

    @cfunc
    def narrow_to(self, relevance: Relevance) -> cint:
        self.relevance, self.name_roles, self.tile_roles = relevance, relevance.names, relevance.tiles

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
            if count == self.move_capacity:
                self.moves = cast(pointer[Move], grown(self.moves, address(self.move_capacity), sizeof(Move)))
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
        return FIRST_LINK + link if self.tiles.wiring.origins[link] == place else -1

    @cfunc
    @nogil
    @exceptval(check=False)
    def move(self, at: uint, way: cint) -> Move:
        """Return the move from a stance by one way. Even if it has no action, it says where it would lead."""
        here: cint = at >> 3
        arrival: cint = at & 7
        move = self.travel(way) if way >= FIRST_LINK else self.step(here, way)
        if way >= FIRST_LINK and self.tiles.wiring.links[way - FIRST_LINK].is_forced:
            move.action = NO_ACTION if arrival == AT_REST else move.action
        elif arrival != AT_REST and self.is_carried_elsewhere(here, arrival, way):
            move.action = NO_ACTION
        return move

    @cfunc
    @nogil
    @exceptval(check=False)
    def is_carried_elsewhere(self, here: cint, arrival: cint, way: cint) -> bint:
        """Tell whether a forced link, or else a slide, takes the choice of this way from a mover."""
        had_read, self.world.was_read = self.world.was_read, False
        is_carried: bint = self.has_forced_link(here) or (
            arrival >= SLIDING and way != arrival - SLIDING and is_free_entry(self.step(here, arrival - SLIDING))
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
            if self.tiles.wiring.links[way - FIRST_LINK].is_forced and self.travel(way).action != NO_ACTION:
                return True
            way = self.next_way(here, way)
        return False

    @cfunc
    @nogil
    @exceptval(check=False)
    def travel(self, way: cint) -> Move:
        link = self.tiles.wiring.links + (way - FIRST_LINK)
        self.read_origin = True
        move = self.entry(cell_in(self.board, link.end))
        if not is_free_entry(move) or not self.holds(link.needs):
            move.action = NO_ACTION
        move.way, move.cost = way, link.cost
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
            self.read_origin |= self.world.was_read or is_diagonal(heading)
            self.world.was_read |= had_read
            if is_clear:
                move = self.with_extra(self.entry(there))
                move.way = heading
                move.cost *= self.mover.diagonal_cost if is_diagonal(heading) else 1
        if self.mover.size == 1:
            if self.board.codes[there] == ICE and not is_diagonal(heading):
                move.arrival = SLIDING + heading
            elif self.board.marks_at(there) & FORCED_OUT:
                move.arrival = STEPPED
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
        needs = self.tiles.wiring.needs_of_fence(place_of(self.board, here), heading)
        return needs == NULL or not self.holds(needs)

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
        if code == DOOR:
            return not self.is_open_door(cell)
        if is_wall(code):
            return not self.is_hole(cell)
        if code == GATE or code == CRUMBLE:
            return self.entry(cell).action == NO_ACTION
        return not (is_floor(code) or code == EXCLUDED or code == SWITCH or KEY_IF <= code <= GOAL_IF)

    @cfunc
    @nogil
    @exceptval(check=False)
    def entry(self, cell: cint) -> Move:
        """Return the move into a cell by a straight step, from whichever side."""
        if self.mover.size > 1:
            return self.body_entry(cell)
        code = self.board.codes[cell]
        move: Move = Move(MOVE, cell, AT_REST, 0, self.board.cost_of(cell))
        if code == FLOOR:
            return move
        if is_wall(code):
            if not self.is_hole(cell):
                move.action = BREAK if self.breaks_left() > 0 else NO_ACTION
                move.cost += self.mover.break_cost * (self.board.value_of(cell) if code == HARD_WALL else 1)
        elif code == DOOR:
            if not self.is_open_door(cell):
                move.action = UNLOCK if self.can_unlock(cell) else NO_ACTION
                move.cost = self.tiles.rule_at(self.board, cell).cost
            if self.is_relaxed:
                move.cost = min(self.tiles.rule_at(self.board, cell).cost, 1)
        elif code == KEY or code == BOMB or code == LOOT or KEY_IF <= code <= LOOT_IF:
            if self.mover.collects and not self.is_taken(cell) and self.is_triggered(cell):
                move.action = PICKUP
        elif code == SWITCH:
            if self.mover.collects and self.is_triggered(cell):
                move.action = PRESS
                self.world.was_read |= self.sets_any(cell, VARIES)
                self.read_volatile |= self.sets_any(cell, VOLATILE)
        elif code == GATE:
            move.action = MOVE if self.is_open_gate(cell) else NO_ACTION
            move.cost = self.tiles.rule_at(self.board, cell).cost
        elif code == CRUMBLE:
            if not self.is_fixed:
                self.read_volatile = True
                move.action = NO_ACTION if self.world.get(USED + cell) else MOVE
        elif not (is_floor(code) or is_ledge(code) or is_conveyor(code) or code == ICE or code == GOAL_IF):
            move.action = NO_ACTION
        return move

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def roles_of(self, name: cint) -> cint:
        return self.name_roles[name] if self.name_roles != NULL else VARIES * (not self.is_fixed)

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
        return self.tiles.flags[name] != (self.world.get(FLAG_FLIPPED + name) if self.roles_of(name) & VARIES else 0)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def count_of(self, name: cint) -> longlong:
        """A name counts once for each such key, and once more for the flag."""
        self.read_volatile |= self.roles_of(name) & VOLATILE != 0
        return self.keys_named(name) + self.is_set(name)

    @cfunc
    @nogil
    @exceptval(check=False)
    def holds(self, needs: p_longlong) -> bint:
        for index in range(needs[0] if needs != NULL else 0):
            if self.count_of(needs[1 + 2 * index]) < needs[2 + 2 * index]:
                return False
        return True

    @cfunc
    @nogil
    @exceptval(check=False)
    def is_open_gate(self, cell: cint) -> bint:
        gate = self.tiles.rule_at(self.board, cell)
        for index in range(gate.unless[0] if gate.unless != NULL else 0):
            name: cint = gate.unless[1 + 2 * index]
            if self.count_of(name) and not self.is_relaxed_on(name):
                return False
        return self.holds(gate.needs)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_triggered(self, cell: cint) -> bint:
        """Tell whether an item, a switch or a goal has what it needs. If not, it is floor, but only for now."""
        is_met: bint = not is_mechanic(self.board.codes[cell]) or self.holds(self.tiles.rule_at(self.board, cell).needs)
        self.read_volatile |= not is_met
        return is_met

    @ccall
    @nogil
    @exceptval(check=False)
    def may_end_at(self, cell: cint) -> bint:
        return self.board.codes[cell] != GOAL_IF or self.is_triggered(cell)

    @cfunc
    @nogil
    @exceptval(check=False)
    def sets_any(self, cell: cint, role: cint) -> bint:
        switch = self.tiles.rule_at(self.board, cell)
        return self.any_has(switch.on, role) or self.any_has(switch.off, role) or self.any_has(switch.toggle, role)

    @cfunc
    @nogil
    @exceptval(check=False)
    def any_has(self, names: p_longlong, role: cint) -> bint:
        for index in range(names[0] if names != NULL else 0):
            if self.roles_of(names[1 + 2 * index]) & role:
                return True
        return False

    @cfunc
    @nogil
    @exceptval(check=False)
    def gain_of(self, item: cint) -> uint:
        """Return the variable that counts an item, or USED if taking it changes nothing that matters."""
        code = self.board.codes[item]
        if self.is_fixed:
            return USED
        if code == KEY or code == KEY_IF:
            name = self.tiles.rule_at(self.board, item).name
            return KEYS_GAINED + name if self.roles_of(name) & VARIES else USED
        if code == BOMB or code == BOMB_IF:
            return BOMBS_TAKEN if self.relevance is None or self.relevance.wants_bombs else USED
        return LOOT_TAKEN if self.counts_loot else USED

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def record_of(self, item: cint, gain: uint) -> uint:
        """Return the variable that says whether an item is taken. The copies of a SINGLE key share their count."""
        is_single: bint = 0 <= gain - KEYS_GAINED < VARIABLE_KIND and self.roles_of(gain - KEYS_GAINED) & SINGLE
        return gain if is_single else USED + item

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_taken(self, item: cint) -> bint:
        gain = self.gain_of(item)
        return (gain != USED or self.records_all) and self.world.get(self.record_of(item, gain))

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_hole(self, wall: cint) -> bint:
        if self.relevance is not None and not self.relevance.can_break:
            return False
        # A relaxation only supposes that the wall is gone, so that still counts as depending on the world.
        self.world.was_read |= self.is_relaxed
        return self.forgets_holes or self.world.get(USED + wall)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def breaks_left(self) -> double:
        if self.relevance is not None and not self.relevance.can_break:
            return 0
        return min(self.mover.breaks + self.world.get(BOMBS_TAKEN), self.most_breaks) - self.world.get(WALLS_BROKEN)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_forgettable(self, door: cint) -> bint:
        return self.tile_roles != NULL and self.tile_roles[self.tiles.id_at(self.board, door)] & FORGETTABLE

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_open_door(self, cell: cint) -> bint:
        door = self.tiles.rule_at(self.board, cell)
        if (door.consumes and self.is_fixed) or self.is_forgettable(cell):
            return False
        return self.world.get(GROUP_OPEN + door.group if door.group else USED + cell)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def can_unlock(self, cell: cint) -> bint:
        door = self.tiles.rule_at(self.board, cell)
        if not self.mover.opens or (door.consumes and self.is_fixed):
            return False
        return not door.count or self.keys_named(door.name) >= door.count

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
                if code == DOOR or code == GATE:
                    if not (self.can_unlock(cell) if code == DOOR else self.is_open_gate(cell)):
                        return cell
                elif not (is_floor(code) or code == SWITCH or KEY_IF <= code <= GOAL_IF):
                    return max(cell, 1)
        return 0

    @ccall
    @nogil
    @exceptval(check=False)
    def straddles_fence(self, anchor: cint) -> bint:
        """Tell whether a fence, facing either way, stands between two cells under a big body."""
        size = self.mover.size if self.board.fenced else 0
        for row in range(size):
            for column in range(size):
                cell: cint = anchor + row * self.board.stride + column
                for heading in range(4 if cell < self.board.size else 0):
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

    # What they do.

    @cfunc
    @nogil
    @exceptval(-1)
    def begin(self, start: cint) -> cint:
        """Make the world that of a mover who stands at the start, and return what happened there."""
        self.world.size = 0
        if self.mover.size == 1 and self.board.codes[start] == DOOR and self.mover.opens:
            if not (self.is_fixed and self.tiles.rule_at(self.board, start).consumes):
                self.open_door(start)
            return UNLOCK
        if self.entry(start).action == PICKUP:
            self.pick_up(start)
            return PICKUP
        if is_wall(self.board.codes[start]):
            # Only a field starts here, for a monster that has just broken in.
            self.world.set(USED + start, 1)
        return MOVE

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def perform(self, move: Move) -> cint:
        """Change the world as a move does."""
        if move.action == MOVE:
            if self.changes(move):
                self.world.set(USED + move.cell, 1)
        elif move.action == BREAK:
            self.world.set(USED + move.cell, 1)
            self.world.add(WALLS_BROKEN, not self.is_relaxed)
        elif move.action == UNLOCK:
            door = self.tiles.rule_at(self.board, move.cell)
            self.open_door(move.cell)
            if door.consumes and not self.is_relaxed and self.roles_of(door.name) & VARIES:
                self.world.add(KEYS_GAINED + door.name, -cast(cint, min(door.count, MOST_GAINED)))
        elif move.action == PICKUP:
            self.pick_up(move.cell)
        elif move.action == PRESS:
            self.press(self.tiles.rule_at(self.board, move.cell))

    @cfunc
    @nogil
    @exceptval(check=False)
    def changes(self, move: Move) -> bint:
        """Tell whether `perform` would change anything, other than the flags of `exact_roles`."""
        if move.action == PICKUP:
            return self.gain_of(move.cell) != USED or self.records_all
        if move.action == UNLOCK:
            return not self.is_forgettable(move.cell)
        if move.action == PRESS:
            switch = self.tiles.rule_at(self.board, move.cell)
            if self.is_relaxed:
                return self.any_is(switch.on, False) or self.any_is(switch.toggle, False)
            return self.any_is(switch.on, False) or self.any_is(switch.off, True) or self.any_has(switch.toggle, VARIES)
        falls: bint = self.board.codes[move.cell] == CRUMBLE and not self.is_fixed and not self.is_relaxed
        return move.action == BREAK or (move.action == MOVE and falls)

    @cfunc
    @nogil
    @exceptval(check=False)
    def any_is(self, flags: p_longlong, is_on: bint) -> bint:
        for index in range(flags[0] if flags != NULL else 0):
            name: cint = flags[1 + 2 * index]
            if self.roles_of(name) & (VARIES | self.exact_roles) == VARIES and self.is_set(name) == is_on:
                return True
        return False

    @cfunc
    @nogil
    @exceptval(-1)
    def open_door(self, cell: cint) -> cint:
        group = self.tiles.rule_at(self.board, cell).group
        if not self.is_forgettable(cell):
            self.world.set(GROUP_OPEN + group if group else USED + cell, 1)

    @cfunc
    @nogil
    @exceptval(-1)
    def pick_up(self, item: cint) -> cint:
        gain = self.gain_of(item)
        record = self.record_of(item, gain)
        # A relaxed flood may come to one item by several moves.
        if gain != USED and gain != record and not self.world.get(record):
            self.world.add(gain, 1)
        if gain != USED or self.records_all:
            self.world.set(record, 1)

    @cfunc
    @nogil
    @exceptval(-1)
    def press(self, switch: pointer[TileRule]) -> cint:
        for index in range(switch.on[0] if switch.on != NULL else 0):
            self.set_flag(switch.on[1 + 2 * index], True)
        for index in range(switch.off[0] if switch.off != NULL else 0):
            self.set_flag(switch.off[1 + 2 * index], False)
        for index in range(switch.toggle[0] if switch.toggle != NULL else 0):
            self.set_flag(switch.toggle[1 + 2 * index], not self.is_set(switch.toggle[1 + 2 * index]))

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def set_flag(self, name: cint, is_on: bint) -> cint:
        if self.roles_of(name) & VARIES and (is_on or not self.is_relaxed_on(name)):
            self.world.set(FLAG_FLIPPED + name, is_on != self.tiles.flags[name])


@cfunc
def restarted(rulebook: Rulebook) -> Rulebook:
    """Return the same rules with a world of their own, in which nothing has happened."""
    copy: Rulebook = Rulebook.__new__(Rulebook)
    copy.configure(rulebook.board, rulebook.mover, rulebook.tiles, rulebook.held_bytes, rulebook.is_fixed)
    return copy
