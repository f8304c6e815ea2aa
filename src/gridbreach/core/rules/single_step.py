"""One step by the rulebook, for `Grid.apply`."""

from cython import cclass, compiled, final
from cython import bint, declare, int as cint, uint

if not compiled:
    from ..domain.cell_codes import DOOR
    from .operators import ACTIONS, MOVE, NO_ACTION, PICKUP
    from .transitions import Rulebook, is_free_entry
    from .world import BOMBS_TAKEN, FLAG_FLIPPED, GROUP_OPEN, KEYS_GAINED, USED, VARIABLE_KIND, WALLS_BROKEN


@final
@cclass
class StepOutcome:
    """What entering a cell does. `action` is None if the mover cannot enter it."""

    action = declare(str, visibility="readonly")
    # The cells that are used up, the groups of doors that open, and the numbers of the flags that flip.
    used = declare(list, visibility="readonly")
    groups = declare(list, visibility="readonly")
    flags = declare(list, visibility="readonly")
    # The change in the mover's keys, by the number of their name, and in its breaks.
    keys = declare(dict, visibility="readonly")
    breaks = declare(cint, visibility="readonly")

    def __init__(self, rulebook: Rulebook, cell: cint, is_start: bint, by_link: bint) -> None:
        """The rulebook must have played no move yet, since its world is read as this step's changes."""
        rulebook.records_all = True
        move = rulebook.entry(cell)
        if by_link:
            # Whatever lies at a link's end is taken in a step of its own.
            move.action = MOVE if is_free_entry(move) else NO_ACTION
        if is_start and not by_link and rulebook.board.codes[cell] == DOOR and rulebook.mover.opens:
            move.action = rulebook.begin(cell)
        else:
            rulebook.perform(move)
        self.action = None if move.action == NO_ACTION else ACTIONS[move.action]
        self.used, self.groups, self.flags, self.keys = [], [], [], {}
        self.breaks = rulebook.world.get(BOMBS_TAKEN) - rulebook.world.get(WALLS_BROKEN)
        for index in range(rulebook.world.size):
            variable: uint = rulebook.world.entries[index] >> 32
            number: uint = variable % VARIABLE_KIND
            if variable - number == USED:
                self.used.append(number)
            elif variable - number == GROUP_OPEN:
                self.groups.append(number)
            elif variable - number == FLAG_FLIPPED:
                self.flags.append(number)
            elif variable - number == KEYS_GAINED:
                # The world caps its counts, so the number of keys spent is read from the door.
                self.keys[number] = 1 if move.action == PICKUP else -rulebook.tiles.rule_at(rulebook.board, cell).count
