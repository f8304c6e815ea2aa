"""What can matter in one question, so that a search records no more of the world than that."""

import cython

# Of a name. Its count may change in play; it may fall, or is wanted absent; gaining it can take moves away.
VARIES = cython.declare(cython.int, 1)
VOLATILE = cython.declare(cython.int, 2)
HARMFUL = cython.declare(cython.int, 4)
# One such key is all that anything needs, and it is never spent.
SINGLE = cython.declare(cython.int, 8)
# Of a door, besides HARMFUL: it can always be opened again, and nothing depends on its standing open.
FORGETTABLE = cython.declare(cython.int, 16)
ROLES = {"varies": VARIES, "volatile": VOLATILE, "harmful": HARMFUL, "single": SINGLE, "forgettable": FORGETTABLE}


@cython.final
@cython.cclass
class Relevance:
    """`search/engines/relevance.py` works this out."""

    # The roles of each name, and of each tile id.
    names: bytes
    tiles: bytes
    # Whether the mover can ever have a break, could need a bomb, and may lose a move by breaking a wall.
    can_break: cython.bint
    wants_bombs: cython.bint
    holes_harm: cython.bint

    def __init__(
        self, *, names: bytes, tiles: bytes, can_break: cython.bint, wants_bombs: cython.bint, holes_harm: cython.bint
    ) -> None:
        self.names, self.tiles = names, tiles
        self.can_break, self.wants_bombs, self.holes_harm = can_break, wants_bombs, holes_harm
