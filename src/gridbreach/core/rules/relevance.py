"""What can matter in one question, so that a search records no more of the world than that."""

from cython import cclass, compiled, final
from cython import bint, cast, declare, int as cint

if not compiled:
    from ..containers.memory import IntVector
    from ..domain.board import Board
    from ..domain.cell_codes import CRUMBLE, DOOR, GATE, ICE, has_id, is_wall
    from .tile_table import WiringTable, cell_in

# Of a name. Its count may change in play; it may fall, or is wanted absent; gaining it can take moves away.
VARIES = declare(cint, 1)
VOLATILE = declare(cint, 2)
HARMFUL = declare(cint, 4)
# One such key is all that anything needs, and it is never spent.
SINGLE = declare(cint, 8)
# A goal needs it, so gaining it may end a play sooner.
ENDING = declare(cint, 16)
# A flag that switches with no `needs` turn on and off, and few enough that a bound can follow every setting.
LEVER = declare(cint, 64)
# Of a door, besides HARMFUL: it can always be opened again, and nothing depends on its standing open.
FORGETTABLE = declare(cint, 32)
ROLES = {
    "varies": VARIES,
    "volatile": VOLATILE,
    "harmful": HARMFUL,
    "single": SINGLE,
    "ending": ENDING,
    "lever": LEVER,
    "forgettable": FORGETTABLE,
}


@final
@cclass
class Relevance:
    """`search/engines/relevance.py` works this out."""

    # The roles of each name, and of each tile id.
    names: bytes
    tiles: bytes
    # Whether the mover can ever have a break, could need a bomb, and may lose a move by breaking a wall.
    can_break: bint
    wants_bombs: bint
    holes_harm: bint

    def __init__(self, *, names: bytes, tiles: bytes, can_break: bint, wants_bombs: bint, holes_harm: bint) -> None:
        self.names, self.tiles = names, tiles
        self.can_break, self.wants_bombs, self.holes_harm = can_break, wants_bombs, holes_harm


def cells_that_steer(board: Board, wiring: WiringTable) -> list[tuple[int, int]]:
    """Return the distinct (code, tile id) of the cells on which it depends whether a mover is carried on.

    Those are the cells beside ice, and the ends of forced links. A door at the end of any link is listed too, since
    that link needs it open.
    """
    cells: IntVector = IntVector()
    ice: cint = 0
    for _ in range(board.counts[ICE]):
        ice = board.next_with(ICE, ice)
        for heading in range(4 if ice else 0):
            cells.push(ice + board.offsets[heading])
    for index in range(wiring.link_count):
        link = wiring.links + index
        if link.is_forced:
            cells.push(cell_in(board, link.origin))
        if link.is_forced or board.codes[cell_in(board, link.end)] == DOOR:
            cells.push(cell_in(board, link.end))
    found = set()
    for index in range(cells.size):
        code = board.codes[cells.items[index]]
        if is_wall(code) or code == DOOR or code == GATE or code == CRUMBLE:
            found.add((code, cast(cint, board.value_of(cells.items[index])) if has_id(code) else 0))
    return sorted(found)
