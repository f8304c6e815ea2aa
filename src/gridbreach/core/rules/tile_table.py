"""What the tiles that have ids, the links and the fences do, with their names as numbers."""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import NULL, bint, cast, declare, double, int as cint, longlong, p_int, p_longlong, p_uchar, p_ulonglong
from cython import p_void, pointer, pp_longlong, sizeof, struct, ulonglong

if not compiled:
    from ..containers.memory import Arena, take, take_bytes, take_ints, take_words
    from ..containers.state_registry import pair
    from ..domain.board import Board

# A list of names, each with a count, is an array: its length, and then the pairs. NULL is the empty list.

# A key gives one of `name`. A door needs `count` of it, which may be 0.
# Names count from 0 and groups from 1; group 0 is none.
TileRule = struct(
    name=cint,
    group=cint,
    consumes=bint,
    count=longlong,
    cost=double,
    needs=p_longlong,
    unless=p_longlong,
    on=p_longlong,
    off=p_longlong,
    toggle=p_longlong,
)

# The ends are places on the whole map, as `place_of` gives them, so that a link means the same on any window.
LinkRule = struct(origin=ulonglong, end=ulonglong, cost=double, is_forced=bint, needs=p_longlong)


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
def place_of(board: Board, cell: cint) -> ulonglong:
    """Return a number for a cell's position on the whole map. The numbers rise in reading order."""
    return pair(board.y_of(cell) + board.top, board.x_of(cell) + board.left)


@cfunc
@nogil
@inline
@exceptval(check=False)
def cell_in(board: Board, place: ulonglong) -> cint:
    """Return the cell at a place, or 0 if that is not on this board."""
    x, y = cast(cint, place) - board.left, cast(cint, place >> 32) - board.top
    return board.cell_at(x, y) if 0 <= x < board.width and 0 <= y < board.height else 0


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
class WiringTable:
    """The links, and the fences that have `needs`. It never changes, so any thread may read it."""

    arena: Arena
    # The links in order of their origins, and those origins again. Both arrays end in a spare.
    links: pointer[LinkRule]
    origins: p_ulonglong
    link_count: cint
    # The links' ends in order, and the number of the link to each.
    ends: p_ulonglong
    by_end: p_int
    cheapest_link = declare(double, visibility="readonly")
    dearest_link = declare(double, visibility="readonly")
    is_whole: bint
    # Each fence as 4 * its place + its heading, in order, and what opens it.
    fences: p_ulonglong
    fence_needs: pp_longlong
    fence_count: cint

    def __init__(
        self,
        links: list[tuple[tuple[int, int], tuple[int, int], float, bool, list[tuple[int, int]]]],
        fences: list[tuple[tuple[int, int], int, list[tuple[int, int]]]],
    ) -> None:
        """A link is (origin, end, cost, forced, needs), and a fence (origin, heading, needs); both in reading order."""
        self.arena, self.link_count, self.fence_count = Arena(), len(links), len(fences)
        self.links = cast(pointer[LinkRule], take(self.arena, len(links) + 1, sizeof(LinkRule)))
        self.origins, self.ends = take_words(self.arena, len(links) + 1), take_words(self.arena, len(links) + 1)
        self.by_end = take_ints(self.arena, len(links))
        self.origins[self.link_count] = self.ends[self.link_count] = ~cast(ulonglong, 0)
        for index in range(self.link_count):
            (x, y), (to_x, to_y), cost, forced, needs = links[index]
            self.links[index] = LinkRule(pair(y, x), pair(to_y, to_x), cost, forced, stored_names(self.arena, needs))
            self.origins[index] = pair(y, x)
        order = sorted([(self.links[index].end, index) for index in range(self.link_count)])
        for index in range(self.link_count):
            self.ends[index], self.by_end[index] = order[index]
        costs = [link[2] for link in links]
        self.cheapest_link, self.dearest_link = min(costs, default=0), max(costs, default=0)
        self.is_whole = all([price % 1 == 0 for price in costs])
        self.fences = take_words(self.arena, len(fences))
        self.fence_needs = cast(pp_longlong, take(self.arena, len(fences), sizeof(p_void)))
        for index in range(self.fence_count):
            (x, y), heading, needs = fences[index]
            self.fences[index], self.fence_needs[index] = 4 * pair(y, x) + heading, stored_names(self.arena, needs)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def first_from(self, place: ulonglong) -> cint:
        """Return the first link from a place. The rest follow, for as long as `origins` has that place."""
        return first_not_below(self.origins, self.link_count, place)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def needs_of_fence(self, place: ulonglong, heading: cint) -> p_longlong:
        """Return what opens a fence, or NULL if nothing does."""
        index = first_not_below(self.fences, self.fence_count, 4 * place + heading)
        return (
            self.fence_needs[index] if index < self.fence_count and self.fences[index] == 4 * place + heading else NULL
        )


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
    # Per name, whether that flag is set.
    flags: p_uchar
    # Over the gates, the doors and 1: the least cost and the greatest. And whether they and links are whole.
    cheapest = declare(double, visibility="readonly")
    dearest: double
    is_whole = declare(bint, visibility="readonly")

    def __init__(self, size: cint, names: cint, wiring: WiringTable, flags: list[int]) -> None:
        """Make room for so many tile ids and names."""
        self.arena, self.size, self.names, self.wiring = Arena(), size, max(names, 1), wiring
        self.rules = cast(pointer[TileRule], take(self.arena, size + 1, sizeof(TileRule)))
        self.flags, self.is_whole = take_bytes(self.arena, self.names), wiring.is_whole
        self.cheapest, self.dearest, self.has_names = 1, 1, names > 0
        for name in flags:
            self.flags[cast(cint, name)] = True

    def set_key(self, tile_id: cint, name: cint) -> None:
        self.rules[tile_id].name = name

    def set_door(self, tile_id: cint, name: cint, count: longlong, consumes: bint, group: cint) -> None:
        rule = self.rules + tile_id
        rule.name, rule.count, rule.consumes, rule.group = name, count, consumes, group

    def set_needs(self, tile_id: cint, needs: list[tuple[int, int]]) -> None:
        self.rules[tile_id].needs = stored_names(self.arena, needs)

    def set_gate(self, tile_id: cint, unless: list[tuple[int, int]]) -> None:
        self.rules[tile_id].unless = stored_names(self.arena, unless)

    def set_cost(self, tile_id: cint, cost: double) -> None:
        self.rules[tile_id].cost = cost
        self.cheapest, self.dearest = min(self.cheapest, cost), max(self.dearest, cost)
        self.is_whole &= cost % 1 == 0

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
