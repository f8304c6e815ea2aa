"""The rulebook: which moves a mover has, what each costs, and what it does to the world.

This is the one definition of a move. The general engine searches by it, every route's steps are told by it, and
`Grid.apply` plays by it. The fast engines inline the parts that they support, and are tested against it.
"""

import cython

if not cython.compiled:
    from ..domain.board import Board
    from ..domain.cell_codes import BOMB, DOOR, EXCLUDED, HARD_WALL, KEY, LEDGE, LOOT, is_floor, is_ledge, is_wall
    from ..domain.geometry import is_diagonal, side_of
    from ..domain.moves import ENDLESS, MoverSpec
    from .tile_table import TileTable
    from .world import BOMBS_TAKEN, GROUP_OPEN, KEYS_GAINED, MOST_GAINED, USED, WALLS_BROKEN, World

# Actions, in the order of ACTIONS. A cell that cannot be entered has none.
NO_ACTION = cython.declare(cython.int, -1)
MOVE = cython.declare(cython.int, 0)
BREAK = cython.declare(cython.int, 1)
UNLOCK = cython.declare(cython.int, 2)
PICKUP = cython.declare(cython.int, 3)
ACTIONS = ("move", "break", "unlock", "pickup")

# Entering `cell`. What that does to the world is up to `Rulebook.perform`.
Move = cython.struct(action=cython.int, cell=cython.int, cost=cython.double)


@cython.final
@cython.cclass
class Rulebook:
    """One mover on one board. A state is the mover's cell together with `world`."""

    board = cython.declare(Board, visibility="readonly")
    mover: MoverSpec
    tiles: TileTable
    # Per name, how many keys the mover has at the start; or NULL for none.
    held: cython.p_longlong
    held_bytes: bytes
    # For fields and ranges: the mover gains nothing from what it picks up, and doors that consume keys are solid.
    is_fixed: cython.bint
    # For bounds: nothing is ever used up.
    is_relaxed: cython.bint
    # Whether to record even what cannot change which moves there are, such as the loot taken. A search need not.
    records_all: cython.bint
    most_breaks: cython.double
    world: World
    # What `successors` last found.
    moves: Move[8]

    def __init__(
        self, board: Board, mover: MoverSpec, tiles: TileTable, held: bytes | None, is_fixed: cython.bint
    ) -> None:
        """`held` is an array of int64, with a count for each of the table's names."""
        self.configure(board, mover, tiles, held, is_fixed)

    @cython.cfunc
    def configure(
        self, board: Board, mover: MoverSpec, tiles: TileTable, held: bytes | None, is_fixed: cython.bint
    ) -> cython.int:
        self.board, self.mover, self.tiles, self.held_bytes = board, mover, tiles, held
        if held is not None:
            self.held = cython.cast(cython.p_longlong, cython.cast(cython.p_char, held))
        self.is_fixed, self.most_breaks, self.world = is_fixed or mover.size > 1, ENDLESS, World.__new__(World)

    # Which moves there are.

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def headings(self) -> cython.int:
        return 8 if self.mover.diagonal_cost else 4

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def successors(self, here: cython.int) -> cython.int:
        """Write the moves from a cell, in the current world, to `moves`, and return their number."""
        count: cython.int = 0
        for heading in range(self.headings()):
            self.moves[count] = self.step(here, heading)
            count += self.moves[count].action != NO_ACTION
        return count

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def step(self, here: cython.int, heading: cython.int) -> Move:
        there = here + self.board.offsets[heading]
        if not self.lies_along(here, heading) or not self.lies_along(there, heading):
            return Move(NO_ACTION, there, 0)
        if not is_diagonal(heading):
            return self.entry(there)
        barred: cython.int = 0
        for side in range(2):
            barred += self.is_barred(here + self.board.offsets[side_of(heading, side)])
        if barred > self.mover.corners or self.is_barred(there):
            return Move(NO_ACTION, there, 0)
        move = self.entry(there)
        move.cost *= self.mover.diagonal_cost
        return move

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def lies_along(self, cell: cython.int, heading: cython.int) -> cython.bint:
        """A ledge is entered and left only along its arrow."""
        return not is_ledge(self.board.codes[cell]) or self.board.codes[cell] - LEDGE == heading

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def is_barred(self, cell: cython.int) -> cython.bint:
        """Tell whether a cell keeps diagonals out, and counts against those that pass it."""
        if self.mover.size > 1:
            return self.obstacle_under(cell) != 0
        code = self.board.codes[cell]
        if is_wall(code):
            return not self.world.get(USED + cell)
        if code == DOOR:
            return not self.is_open_door(cell)
        return not is_floor(code) and code != EXCLUDED

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def entry(self, cell: cython.int) -> Move:
        """Return the move into a cell by a straight step, from whichever side."""
        if self.mover.size > 1:
            return self.body_entry(cell)
        code = self.board.codes[cell]
        move: Move = Move(MOVE, cell, self.board.cost_of(cell))
        if is_wall(code):
            if not self.world.get(USED + cell):
                move.action = BREAK if self.has_break() else NO_ACTION
                move.cost += self.mover.break_cost * (self.board.value_of(cell) if code == HARD_WALL else 1)
        elif code == DOOR:
            if not self.is_open_door(cell):
                move.action = UNLOCK if self.can_unlock(cell) else NO_ACTION
        elif code == KEY or code == BOMB or code == LOOT:
            if self.mover.collects and not self.world.get(USED + cell):
                move.action = PICKUP
        elif not is_floor(code) and not is_ledge(code):
            move.action = NO_ACTION
        return move

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def has_break(self) -> cython.bint:
        most: cython.double = min(self.mover.breaks + self.world.get(BOMBS_TAKEN), self.most_breaks)
        return self.world.get(WALLS_BROKEN) < most

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def keys_named(self, name: cython.int) -> cython.longlong:
        return (self.held[name] if self.held != cython.NULL else 0) + self.world.get(KEYS_GAINED + name)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def is_open_door(self, cell: cython.int) -> cython.bint:
        door = self.tiles.rule_at(self.board, cell)
        if door.consumes and self.is_fixed:
            return False
        return self.world.get(GROUP_OPEN + door.group if door.group else USED + cell)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def can_unlock(self, cell: cython.int) -> cython.bint:
        door = self.tiles.rule_at(self.board, cell)
        return not (door.consumes and self.is_fixed) and self.keys_named(door.name) >= door.count

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def body_entry(self, anchor: cython.int) -> Move:
        """A big body pays for the dearest cell under it, and changes nothing."""
        if self.obstacle_under(anchor):
            return Move(NO_ACTION, anchor, 0)
        dearest: cython.double = 0
        for row in range(self.mover.size):
            for column in range(self.mover.size):
                dearest = max(dearest, self.board.cost_of(anchor + row * self.board.stride + column))
        return Move(MOVE, anchor, dearest)

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def obstacle_under(self, anchor: cython.int) -> cython.int:
        """Return the first cell that keeps a big body from standing here, or 0 if it fits."""
        # The scan meets the solid border before it could leave the board.
        for row in range(self.mover.size):
            for column in range(self.mover.size):
                cell: cython.int = anchor + row * self.board.stride + column
                code = self.board.codes[cell]
                if not (self.can_unlock(cell) if code == DOOR else is_floor(code)):
                    return max(cell, 1)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def wave_passes(self, here: cython.int, heading: cython.int) -> cython.bint:
        """Tell whether a shock wave gets into the next cell. Ledges are nothing to it."""
        code = self.board.codes[here + self.board.offsets[heading]]
        return is_floor(code) or is_wall(code) or is_ledge(code)

    # What they do.

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def begin(self, start: cython.int) -> cython.int:
        """Make the world that of a mover who stands at the start, and return what happened there."""
        self.world.size = 0
        if self.mover.size == 1 and self.board.codes[start] == DOOR:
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

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def perform(self, move: Move) -> cython.int:
        """Change the world as a move does."""
        if move.action == BREAK:
            self.world.set(USED + move.cell, 1)
            self.world.add(WALLS_BROKEN, not self.is_relaxed)
        elif move.action == UNLOCK:
            door = self.tiles.rule_at(self.board, move.cell)
            self.open_door(move.cell)
            if door.consumes and not self.is_relaxed:
                self.world.add(KEYS_GAINED + door.name, -cython.cast(cython.int, min(door.count, MOST_GAINED)))
        elif move.action == PICKUP:
            self.pick_up(move.cell)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def open_door(self, cell: cython.int) -> cython.int:
        group = self.tiles.rule_at(self.board, cell).group
        self.world.set(GROUP_OPEN + group if group else USED + cell, 1)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def pick_up(self, cell: cython.int) -> cython.int:
        code = self.board.codes[cell]
        is_gain: cython.bint = code != LOOT and not self.is_fixed
        if is_gain or self.records_all:
            self.world.set(USED + cell, 1)
        if is_gain:
            self.world.add(KEYS_GAINED + self.tiles.rule_at(self.board, cell).name if code == KEY else BOMBS_TAKEN, 1)


@cython.cfunc
def restarted(rulebook: Rulebook) -> Rulebook:
    """Return the same rules with a world of their own, in which nothing has happened."""
    copy: Rulebook = Rulebook.__new__(Rulebook)
    copy.configure(rulebook.board, rulebook.mover, rulebook.tiles, rulebook.held_bytes, rulebook.is_fixed)
    return copy
