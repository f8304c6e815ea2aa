"""What the tiles that have ids, the links and the fences do, with their names as numbers."""

from cython import ccall, cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import NULL, bint, cast, declare, double, int as cint, longlong, p_longlong, p_uchar, p_ulonglong, p_void
from cython import pointer, pp_longlong, sizeof, struct, ulonglong

if not compiled:
    from ..containers.memory import Arena, take, take_bytes, take_words
    from ..domain.board import Board
    from ..domain.cell_codes import has_id
    from .wiring_table import WiringTable

# A list of names, each with a count, is an array: its length, and then the pairs. NULL is the empty list.

# A key gives `count` of `name`, and a door needs as many, which may be 0. A plate has a `name` too.
# Names count from 0 and groups from 1; group 0 is none.
TileRule = struct(
    name=cint,
    group=cint,
    is_door=bint,
    consumes=bint,
    is_solid=bint,
    resets=bint,
    latches=bint,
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
    condition_count: cint
    # Per name, whether that flag is set.
    flags: p_uchar
    # Per name, how many of its plates have a block; or NULL for none.
    plated: p_longlong
    wins_with: p_longlong
    has_solid_things = declare(bint, visibility="readonly")
    # Whether a block lies over terrain, whose cost is up to the mover.
    covers_terrain = declare(bint, visibility="public")
    # Over gates, doors, what lies under blocks, and 1: the least cost and the greatest.
    # Whether those are whole, and links too.
    cheapest = declare(double, visibility="readonly")
    dearest = declare(double, visibility="readonly")
    has_whole_tiles: bint
    is_whole = declare(bint, visibility="readonly")

    def __init__(self, size: cint, names: cint, conditions: cint, wiring: WiringTable, flags: list[int]) -> None:
        """Make room for so many tile ids, names and condition ids."""
        self.arena, self.size, self.names, self.wiring = Arena(), size, max(names, 1), wiring
        self.rules = cast(pointer[TileRule], take(self.arena, size + 1, sizeof(TileRule)))
        self.conditions = cast(pp_longlong, take(self.arena, conditions, sizeof(p_void)))
        self.condition_count, self.flags = conditions, take_bytes(self.arena, self.names)
        self.has_whole_tiles, self.is_whole = True, wiring.by_origin.is_whole
        self.cheapest, self.dearest, self.has_names = 1, 1, names > 0
        for name in flags:
            self.flags[cast(cint, name)] = True

    def rewired(self, wiring: WiringTable) -> TileTable:  # noqa: F821
        """Return a table that shares these rules, with other links and fences that have the same conditions."""
        table: TileTable = TileTable.__new__(TileTable)
        table.arena, table.rules, table.conditions, table.flags = self.arena, self.rules, self.conditions, self.flags
        table.plated, table.wins_with, table.has_solid_things = self.plated, self.wins_with, self.has_solid_things
        table.covers_terrain, table.condition_count = self.covers_terrain, self.condition_count
        table.size, table.names, table.has_names = self.size, self.names, self.has_names
        table.cheapest, table.dearest, table.has_whole_tiles = self.cheapest, self.dearest, self.has_whole_tiles
        table.wiring, table.is_whole = wiring, self.has_whole_tiles and wiring.by_origin.is_whole
        return table

    @ccall
    def least_price(self) -> double:
        """Return the least cost of a tile in the table, of a link, or of plain floor."""
        links = self.wiring.by_origin
        return min(self.cheapest, links.cheapest) if links.count else self.cheapest

    def set_condition(self, condition: cint, needs: list[tuple[int, int]]) -> None:
        self.conditions[condition] = stored_names(self.arena, needs)

    def set_win(self, needs: list[tuple[int, int]]) -> None:
        self.wins_with = stored_names(self.arena, needs)

    def set_plated(self, name: cint, count: longlong) -> None:
        if self.plated == NULL:
            self.plated = cast(p_longlong, take_words(self.arena, self.names))
        self.plated[name] = count

    def set_solid(self, tile_id: cint) -> None:
        self.rules[tile_id].is_solid = self.has_solid_things = True

    def set_key(self, tile_id: cint, name: cint, count: longlong, consumes: bint) -> None:
        rule = self.rules + tile_id
        rule.name, rule.count, rule.consumes = name, count, consumes

    def set_plate(self, tile_id: cint, name: cint, latches: bint) -> None:
        self.rules[tile_id].name, self.rules[tile_id].latches = name, latches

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
        self,
        tile_id: cint,
        on: list[tuple[int, int]],
        off: list[tuple[int, int]],
        toggle: list[tuple[int, int]],
        resets: bint,
    ) -> None:
        rule = self.rules + tile_id
        rule.on, rule.off = stored_names(self.arena, on), stored_names(self.arena, off)
        rule.toggle, rule.resets = stored_names(self.arena, toggle), resets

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

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_solid_thing(self, board: Board, cell: cint) -> bint:
        return self.has_solid_things and has_id(board.codes[cell]) and self.rule_at(board, cell).is_solid
