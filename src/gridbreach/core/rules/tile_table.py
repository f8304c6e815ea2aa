"""What the tiles that have ids, the links and the fences do, with their names as numbers."""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import NULL, bint, cast, declare, double, int as cint, longlong, p_longlong, p_uchar, p_ulonglong, p_void
from cython import pointer, pp_longlong, sizeof, struct, ulonglong

if not compiled:
    from ..containers.memory import Arena, take, take_bytes, take_words
    from ..domain.board import Board
    from .wiring_table import WiringTable

# A list of names, each with a count, is an array: its length, and then the pairs. NULL is the empty list.

# A key gives one of `name`. A door needs `count` of it, which may be 0.
# Names count from 0 and groups from 1; group 0 is none.
TileRule = struct(
    name=cint,
    group=cint,
    is_door=bint,
    consumes=bint,
    count=longlong,
    cost=double,
    needs=p_longlong,
    unless=p_longlong,
    on=p_longlong,
    off=p_longlong,
    toggle=p_longlong,
)


@cfunc
@nogil
@inline
@exceptval(check=False)
def names_in(names: p_longlong) -> cint:
    return names[0] if names != NULL else 0


@cfunc
def stored_names(arena: Arena, counts: list[tuple[int, int]]) -> p_longlong:
    if not counts:
        return NULL
    names = cast(p_longlong, take_words(arena, 1 + 2 * len(counts)))
    names[0] = len(counts)
    for index in range(names[0]):
        names[1 + 2 * index], names[2 + 2 * index] = counts[index]
    return names


@cfunc
@nogil
@inline
@exceptval(check=False)
def first_not_below(values: p_ulonglong, count: cint, value: ulonglong) -> cint:
    low: cint = 0
    while low < count:
        middle: cint = (low + count) >> 1
        if values[middle] < value:
            low = middle + 1
        else:
            count = middle
    return low


@final
@cclass
class TileTable:
    """It is filled before its first use and never changed after, so any thread may read it."""

    arena: Arena
    rules: pointer[TileRule]
    size: cint
    names: cint
    has_names: bint
    wiring: WiringTable
    # What links and fences need, by the ids of their conditions.
    conditions: pp_longlong
    # Per name, whether that flag is set.
    flags: p_uchar
    # Over the gates, the doors and 1: the least cost and the greatest. Whether those are whole, and links too.
    cheapest = declare(double, visibility="readonly")
    dearest = declare(double, visibility="readonly")
    has_whole_tiles: bint
    is_whole = declare(bint, visibility="readonly")

    def __init__(self, size: cint, names: cint, conditions: cint, wiring: WiringTable, flags: list[int]) -> None:
        """Make room for so many tile ids, names and condition ids."""
        self.arena, self.size, self.names, self.wiring = Arena(), size, max(names, 1), wiring
        self.rules = cast(pointer[TileRule], take(self.arena, size + 1, sizeof(TileRule)))
        self.conditions = cast(pp_longlong, take(self.arena, conditions, sizeof(p_void)))
        self.flags = take_bytes(self.arena, self.names)
        self.has_whole_tiles, self.is_whole = True, wiring.by_origin.is_whole
        self.cheapest, self.dearest, self.has_names = 1, 1, names > 0
        for name in flags:
            self.flags[cast(cint, name)] = True

    def rewired(self, wiring: WiringTable) -> TileTable:  # noqa: F821
        """Return a table that shares these rules, with other links and fences that have the same conditions."""
        table: TileTable = TileTable.__new__(TileTable)
        table.arena, table.rules, table.conditions, table.flags = self.arena, self.rules, self.conditions, self.flags
        table.size, table.names, table.has_names = self.size, self.names, self.has_names
        table.cheapest, table.dearest, table.has_whole_tiles = self.cheapest, self.dearest, self.has_whole_tiles
        table.wiring, table.is_whole = wiring, self.has_whole_tiles and wiring.by_origin.is_whole
        return table

    def set_condition(self, condition: cint, needs: list[tuple[int, int]]) -> None:
        self.conditions[condition] = stored_names(self.arena, needs)

    def set_key(self, tile_id: cint, name: cint) -> None:
        self.rules[tile_id].name = name

    def set_door(self, tile_id: cint, name: cint, count: longlong, consumes: bint, group: cint) -> None:
        rule = self.rules + tile_id
        rule.name, rule.count, rule.consumes, rule.group = name, count, consumes, group
        rule.is_door = True

    def set_needs(self, tile_id: cint, needs: list[tuple[int, int]]) -> None:
        self.rules[tile_id].needs = stored_names(self.arena, needs)

    def set_gate(self, tile_id: cint, unless: list[tuple[int, int]]) -> None:
        self.rules[tile_id].unless = stored_names(self.arena, unless)

    def set_cost(self, tile_id: cint, cost: double) -> None:
        self.rules[tile_id].cost = cost
        self.cheapest, self.dearest = min(self.cheapest, cost), max(self.dearest, cost)
        self.has_whole_tiles &= cost % 1 == 0
        self.is_whole &= self.has_whole_tiles

    def set_switch(
        self, tile_id: cint, on: list[tuple[int, int]], off: list[tuple[int, int]], toggle: list[tuple[int, int]]
    ) -> None:
        rule = self.rules + tile_id
        rule.on, rule.off = stored_names(self.arena, on), stored_names(self.arena, off)
        rule.toggle = stored_names(self.arena, toggle)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def id_at(self, board: Board, cell: cint) -> cint:
        # An id past the table's end was placed by another thread just now. It gets the spare rule.
        return cast(cint, min(board.value_of(cell), self.size))

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def rule_at(self, board: Board, cell: cint) -> pointer[TileRule]:
        return self.rules + self.id_at(board, cell)
