"""What the tiles that have ids do, with their names as numbers."""

import cython

if not cython.compiled:
    from ..containers.memory import Arena, take
    from ..domain.board import Board

# A key gives one of `name`. A door needs `count` of it. Names count from 0 and groups from 1; group 0 is none.
TileRule = cython.struct(name=cython.int, count=cython.longlong, consumes=cython.bint, group=cython.int)


@cython.final
@cython.cclass
class TileTable:
    """It is filled before its first use and never changed after, so any thread may read it."""

    arena: Arena
    rules: cython.pointer[TileRule]
    size: cython.int
    names: cython.int

    def __init__(self, size: cython.int, names: cython.int) -> None:
        """Make room for so many tile ids and names."""
        self.arena, self.size, self.names = Arena(), size, max(names, 1)
        self.rules = cython.cast(cython.pointer[TileRule], take(self.arena, size + 1, cython.sizeof(TileRule)))

    def set_key(self, tile_id: cython.int, name: cython.int) -> None:
        self.rules[tile_id].name = name

    def set_door(
        self, tile_id: cython.int, name: cython.int, count: cython.longlong, consumes: cython.bint, group: cython.int
    ) -> None:
        self.rules[tile_id] = TileRule(name, count, consumes, group)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def rule_at(self, board: Board, cell: cython.int) -> cython.pointer[TileRule]:
        # An id past the table's end was placed by another thread just now. It gets the spare rule.
        return self.rules + cython.cast(cython.int, min(board.value_of(cell), self.size))
