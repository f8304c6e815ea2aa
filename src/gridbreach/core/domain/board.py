"""The map as the searches see it: a flat array of codes inside a solid border."""

from typing import Any

from cython import ccall, cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import NULL, address, bint, cast, const_int, declare, double, int as cint, long, longlong, p_double, p_int
from cython import p_uchar, p_uint, pointer, sizeof, struct, uint, ulonglong, void
from cython.cimports.cpython.bytes import PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cython.cimports.cpython.long import PyLong_AsLongAndOverflow
from cython.cimports.cpython.number import PyIndex_Check, PyNumber_Index
from cython.cimports.cpython.sequence import PySequence_Check
from cython.cimports.cpython.tuple import PyTuple_GET_ITEM, PyTuple_GET_SIZE
from cython.cimports.libc.math import INFINITY, floor, log2
from cython.cimports.libc.string import memchr, memcpy, memset

if not compiled:
    from ..containers.growing_array import extend_to, length_of
    from ..containers.memory import Arena, IntVector, take, take_bytes, take_doubles, take_ints
    from .cell_codes import (
        ANY_COST,
        CONVEYOR,
        COST_OF,
        DOOR,
        FEATURES_OF,
        FLOOR,
        GOAL,
        HARD_WALL,
        ICE,
        SMALL_COST,
        SOLID,
        START,
        SWITCH,
        WALL,
        floor_code,
        has_id,
        has_value,
        is_mechanic,
    )
    from .features import ANY_COSTS, DOOR_COSTS, EXTRA_COSTS, FENCES, FORCED_LINKS, FREE_FLOOR, LINKS, UNEVEN_COSTS
    from .geometry import DX, DY, NO_HEADING, octile
    from .jump_bitmaps import JumpBitmaps

# How many cells hold the tile with one id, and a box that contains them. After a removal the box may be too large.
# `is_costly` marks a door that costs other than 1 to open.
Tally = struct(count=cint, left=cint, top=cint, right=cint, bottom=cint, is_loose=bint, is_costly=bint)

# A cell's marks. The four lowest bits are the straight headings in which a fence stands.
FENCE_BITS = declare(const_int, 15)
LINK_OUT = declare(const_int, 16)
LINK_IN = declare(const_int, 32)
FORCED_OUT = declare(const_int, 64)
# The cell, or one of the eight round it, holds a mechanic, a costly door, an extra cost, a fence or a forced link.
NEAR_MECHANIC = declare(const_int, 128)

# The ANY_COST floor among some cells. Each block of cells keeps its own, so an edit never looks at the whole map.
CostRange = struct(cheapest=double, dearest=double, is_present=bint)
COST_BLOCK = declare(const_int, 1024)

# How many of its latest edits a board's journal holds.
JOURNAL_SIZE = declare(const_int, 1024)


@cfunc
@nogil
@inline
@exceptval(check=False)
def widen(costs: pointer[CostRange], cost: double) -> void:
    costs.cheapest = min(costs.cheapest, cost) if costs.is_present else cost
    costs.dearest = max(costs.dearest, cost) if costs.is_present else cost
    costs.is_present = True


@cfunc
@inline
def plain_int(number: object) -> long:
    """Return the value of an int that fits, and -1 for anything else."""
    overflow: cint = 0
    return PyLong_AsLongAndOverflow(number, address(overflow)) if type(number) is int else -1


@cfunc
@inline
def coordinate(number: object) -> long:
    """The same for an integer of any type, or a float that is whole."""
    if type(number) is int:
        return plain_int(number)
    if not PyIndex_Check(number):
        value: double = number if isinstance(number, float) else -1
        return cast(long, value) if 0 <= value < 2.0**31 and value == floor(value) else -1
    overflow: cint = 0
    try:
        return PyLong_AsLongAndOverflow(PyNumber_Index(number), address(overflow))
    except (TypeError, ValueError):
        return -1


@final
@cclass
class Board:
    """Cells are numbered row by row, border included, so 0 is never on the map and can mean "none".

    Searches read a board without the GIL while another thread may edit it. That is safe because the border
    never changes, and the arrays per cell and the bitmaps never move once they exist.
    """

    width = declare(cint, visibility="readonly")
    height = declare(cint, visibility="readonly")
    # Where the map's corner lies, if this board is a window on a larger one.
    left = declare(cint, visibility="public")
    top = declare(cint, visibility="public")
    stride: cint
    # Multiplying a cell by the first and shifting by the second divides it by the stride, only faster.
    reciprocal: ulonglong
    shift: cint
    size: cint
    offsets: cint[8]
    arena: Arena
    codes: p_uchar
    values: p_double
    # NULL until some cell has a mark.
    marks: p_uchar
    # The number of each cell's terrain, or 0. NULL until some cell has one. Only views read it.
    terrains: p_uint
    # On a view, what a question adds to the cost of entering a cell, unless its code says so. NULL until then.
    extras: p_double
    # A chain with one for each kind of mover that has needed them, or None.
    bitmaps: JumpBitmaps

    # The census, which lets a question choose its kernel without looking at the map. It depends only on what the
    # cells hold now, so equal boards get the same kernel, and the same route among equals.
    counts: cint[256]
    fractions = declare(cint, visibility="readonly")
    cheapest = declare(double, visibility="readonly")
    dearest = declare(double, visibility="readonly")
    features = declare(ulonglong, visibility="readonly")
    # How many cells have a fence, a link, and a forced link.
    fenced: cint
    linked: cint
    forced: cint
    # How many cells have a terrain, a costly door, and an entry in `extras`; and the greatest finite one of those.
    with_terrain = declare(cint, visibility="readonly")
    costly_doors: cint
    with_extra: cint
    dearest_extra: double
    any_costs: CostRange
    block_costs: pointer[CostRange]
    tallies: pointer[Tally]
    # How many times a cell or its marks have changed. What is worked out from a board is stale once this moves on.
    edits: longlong
    # The cells of the latest edits, in a ring. NULL until something is to catch up by it.
    journal: p_int
    # The shared views and those for extra costs, each by their terrain rules; or None.
    views: object
    # The router's labels of what is connected, or None.
    components: object
    __weakref__: object

    def __init__(self, width: cint, height: cint) -> None:
        """Make a solid board."""
        self.arena, self.width, self.height = Arena(), width, height
        self.stride = width + 2
        self.size = self.stride * (height + 2)
        self.shift = 1 + cast(cint, log2(cast(double, self.size) * self.stride))
        self.reciprocal = (cast(ulonglong, 1) << self.shift) // self.stride + 1
        for heading in range(8):
            self.offsets[heading] = DY[heading] * self.stride + DX[heading]
        self.codes = take_bytes(self.arena, self.size)
        self.counts[SOLID] = width * height
        self.cheapest = self.dearest = 1

    @ccall
    @nogil
    @exceptval(check=False)
    def cell_at(self, x: cint, y: cint) -> cint:
        return (y + 1) * self.stride + x + 1

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def x_of(self, cell: uint) -> cint:
        return cast(cint, cell) - (self.y_of(cell) + 1) * self.stride - 1

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def y_of(self, cell: uint) -> cint:
        return cast(cint, cell * self.reciprocal >> self.shift) - 1

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def distance(self, one: cint, other: cint, diagonal: double) -> double:
        """Return the straight steps between two cells on open ground, if a diagonal counts for so many."""
        return octile(abs(self.x_of(one) - self.x_of(other)), abs(self.y_of(one) - self.y_of(other)), 1, diagonal)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def manhattan(self, one: cint, other: cint) -> cint:
        return cast(cint, self.distance(one, other, 2))

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def heading_to(self, here: cint, there: cint) -> cint:
        for heading in range(8):
            if here + self.offsets[heading] == there:
                return heading
        return NO_HEADING

    def xy_of(self, cell: cint) -> tuple[int, int]:
        return self.x_of(cell), self.y_of(cell)

    @ccall
    def locate(self, pair: Any) -> cint:
        """Return the cell of any sequence of two whole numbers on the map, and 0 for anything else."""
        if isinstance(pair, tuple) and PyTuple_GET_SIZE(pair) == 2:
            x = coordinate(cast(object, PyTuple_GET_ITEM(pair, 0)))
            y = coordinate(cast(object, PyTuple_GET_ITEM(pair, 1)))
        elif not PySequence_Check(pair) or isinstance(pair, bytes):
            return 0
        else:
            try:
                if len(pair) != 2:
                    return 0
                # An array is slow to tell that it has no third item.
                numbers = iter(pair)
                x, y = coordinate(next(numbers, None)), coordinate(next(numbers, None))
            except TypeError:
                return 0
        return self.cell_at(x, y) if 0 <= x < self.width and 0 <= y < self.height else 0

    def get(self, cell: cint) -> tuple[int, float]:
        return self.codes[cell], self.value_of(cell)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def value_of(self, cell: cint) -> double:
        return self.values[cell] if has_value(self.codes[cell]) and self.values != NULL else 0

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def cost_of(self, cell: cint) -> double:
        """Return the cost of entering a cell, without the price of breaking it."""
        code: cint = self.codes[cell]
        return self.value_of(cell) if code == ANY_COST else COST_OF[code]

    @ccall
    @nogil
    @exceptval(-1)
    def put(self, cell: cint, code: cint, value: double) -> cint:
        """Change one cell, in constant time."""
        old: cint = self.codes[cell]
        was_mechanic = self.has_mechanic(cell)
        self.note_edit(cell)
        if has_value(old):
            self.forget_value(cell, old)
        self.counts[old] -= 1
        if has_value(code):
            self.store_value(cell, code, value)
        self.counts[code] += 1
        self.codes[cell] = code
        if was_mechanic != self.has_mechanic(cell):
            self.mark_around(cell)
        if self.bitmaps is not None:
            self.bitmaps.follow_edit(self.x_of(cell) + 1, self.y_of(cell) + 1, old, code)
        if self.counts[old] == 0 or self.counts[code] == 1 or code == ANY_COST or old == ANY_COST or old == DOOR:
            self.summarise()

    def put_simply(self, pair: object, code: cint, terrain: uint) -> bool:
        """Put floor, wall or solid at a position, unless a start, a goal or a tile id is there. Tell whether it did."""
        cell = self.locate(pair)
        old: cint = self.codes[cell]
        if not cell or has_id(old) or old == START or old == GOAL:
            return False
        self.put(cell, code, 0)
        self.set_terrain(cell, terrain)
        return True

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def note_edit(self, cell: cint) -> void:
        if self.journal != NULL:
            self.journal[self.edits % JOURNAL_SIZE] = cell
        self.edits += 1

    @ccall
    def start_journal(self) -> longlong:
        """Return how many edits there have been."""
        if self.journal == NULL:
            self.journal = take_ints(self.arena, JOURNAL_SIZE)
        return self.edits

    def edited_since(self, edits: longlong) -> list[int] | None:
        """Return the cells of the edits after so many, or None if the journal has forgotten some."""
        if self.edits - edits > JOURNAL_SIZE:
            return None
        return list({self.journal[edit % JOURNAL_SIZE] for edit in range(edits, self.edits)})

    @ccall
    @nogil
    @exceptval(check=False)
    def terrain_at(self, cell: cint) -> uint:
        return self.terrains[cell] if self.terrains != NULL else 0

    @ccall
    @exceptval(-1)
    def set_terrain(self, cell: cint, terrain: uint) -> cint:
        if terrain != self.terrain_at(cell):
            if self.terrains == NULL:
                self.terrains = cast(p_uint, take(self.arena, self.size, 4))
            self.with_terrain += (terrain != 0) - (self.terrains[cell] != 0)
            self.terrains[cell] = terrain
            self.note_edit(cell)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def extra_at(self, cell: cint) -> double:
        return self.extras[cell] if self.extras != NULL else 0

    @ccall
    @exceptval(-1)
    def set_extra(self, cell: cint, extra: double) -> cint:
        """Give a cell an entry in `extras`, or with 0 take it away. Call `summarise` after the last."""
        if self.extras == NULL:
            self.extras = take_doubles(self.arena, self.size)
        old = self.extras[cell]
        self.extras[cell] = extra
        self.with_extra += (extra != 0) - (old != 0)
        self.fractions += (extra != floor(extra)) - (old != floor(old))
        self.dearest_extra = max(self.dearest_extra, extra if extra < INFINITY else 0) if self.with_extra else 0
        self.note_edit(cell)
        self.mark_around(cell)

    def extras_by_cell(self) -> dict[int, float]:
        if not self.with_extra:
            return {}
        return {cell: self.extras[cell] for cell in range(self.size) if self.extras[cell]}

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def has_mechanic(self, cell: cint) -> bint:
        if self.codes[cell] == DOOR:
            return self.tallies[cast(cint, self.values[cell])].is_costly
        return is_mechanic(self.codes[cell])

    @ccall
    @exceptval(-1)
    def set_costly(self, tile_id: cint, is_costly: bint) -> cint:
        """Say whether a door that is on the board costs other than 1. That is forgotten when the last one goes."""
        if not self.tally(tile_id) or self.tallies[tile_id].is_costly == is_costly:
            return 0
        tally = self.tallies + tile_id
        tally.is_costly = is_costly
        for y in range(tally.top, tally.bottom + 1):
            for cell in range(self.cell_at(tally.left, y), self.cell_at(tally.right, y) + 1):
                if self.codes[cell] == DOOR and self.values[cell] == tile_id:
                    self.costly_doors += 1 if is_costly else -1
                    self.note_edit(cell)
                    self.mark_around(cell)
        self.summarise()

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def marks_at(self, cell: cint) -> cint:
        return self.marks[cell] if self.marks != NULL else 0

    @ccall
    @nogil
    @exceptval(check=False)
    def may_carry(self, cell: cint) -> bint:
        """Tell whether a cell is ice, or has a forced link."""
        return self.codes[cell] == ICE or self.marks_at(cell) & FORCED_OUT != 0

    def fences_at(self, cell: cint) -> int:
        """Return a bit for each heading in which a fence stands."""
        return self.marks_at(cell) & FENCE_BITS

    @ccall
    @exceptval(-1)
    def set_marks(self, cell: cint, mask: cint, marks: cint) -> cint:
        """Replace those of a cell's marks that are in a mask, in constant time."""
        self.make_marks()
        old: cint = self.marks[cell]
        new: cint = old & ~mask | marks
        self.marks[cell] = new
        self.note_edit(cell)
        self.fenced += (new & FENCE_BITS != 0) - (old & FENCE_BITS != 0)
        self.linked += (new & LINK_OUT != 0) - (old & LINK_OUT != 0)
        self.forced += (new & FORCED_OUT != 0) - (old & FORCED_OUT != 0)
        self.mark_around(cell)
        self.summarise()

    @cfunc
    @nogil
    @exceptval(-1)
    def make_marks(self) -> cint:
        if self.marks == NULL:
            self.marks = take_bytes(self.arena, self.size)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def needs_rulebook(self, cell: cint) -> bint:
        if not 0 <= cell < self.size:
            return False
        return self.has_mechanic(cell) or self.marks[cell] & (FENCE_BITS | FORCED_OUT) or self.extra_at(cell) != 0

    @cfunc
    @nogil
    @exceptval(-1)
    def mark_around(self, changed: cint) -> cint:
        """Bring NEAR_MECHANIC up to date for a cell and those round it."""
        self.make_marks()
        is_source = self.needs_rulebook(changed)
        for around in range(9):
            cell = changed + (self.offsets[around] if around < 8 else 0)
            is_near: bint = is_source or self.needs_rulebook(cell)
            if not is_near:
                for heading in range(8):
                    is_near |= self.needs_rulebook(cell + self.offsets[heading])
            self.marks[cell] = self.marks[cell] & ~NEAR_MECHANIC | (NEAR_MECHANIC if is_near else 0)

    @cfunc
    @nogil
    @exceptval(-1)
    def mark_mechanics(self) -> cint:
        """Mark round the mechanics of a board that has just been filled."""
        for code in range(SWITCH, CONVEYOR + 4):
            cell: cint = 0
            for _ in range(self.counts[code]):
                cell = self.next_with(code, cell)
                self.mark_around(cell)

    def fenced_cells(self) -> list[int]:
        if not self.fenced:
            return []
        return [cell for cell in range(self.size) if self.marks[cell] & FENCE_BITS]

    @cfunc
    @nogil
    @exceptval(-1)
    def make_values(self) -> cint:
        self.block_costs = cast(pointer[CostRange], take(self.arena, self.size // COST_BLOCK + 1, sizeof(CostRange)))
        self.values = take_doubles(self.arena, self.size)

    @cfunc
    @nogil
    @exceptval(-1)
    def store_value(self, cell: cint, code: cint, value: double) -> cint:
        if self.values == NULL:
            self.make_values()
        self.values[cell] = value
        if has_id(code):
            self.count_tile(cast(cint, value), self.x_of(cell), self.y_of(cell))
            self.costly_doors += code == DOOR and self.tallies[cast(cint, value)].is_costly
            return 0
        self.fractions += value != floor(value)
        if code == ANY_COST:
            widen(self.block_costs + cell // COST_BLOCK, value)
            widen(address(self.any_costs), value)

    @cfunc
    @nogil
    @exceptval(check=False)
    def forget_value(self, cell: cint, code: cint) -> void:
        value = self.values[cell]
        if has_id(code):
            tally = self.tallies + cast(cint, value)
            tally.count, tally.is_loose = tally.count - 1, True
            self.costly_doors -= code == DOOR and tally.is_costly
            return
        self.fractions -= value != floor(value)
        if code == ANY_COST:
            self.narrow_costs(cell, value)

    @cfunc
    @nogil
    @exceptval(check=False)
    def narrow_costs(self, emptied: cint, removed: double) -> void:
        block: cint = emptied // COST_BLOCK
        costs = self.block_costs + block
        if costs.cheapest < removed < costs.dearest:
            return
        before = costs[0]
        costs.is_present = False
        for cell in range(block * COST_BLOCK, min((block + 1) * COST_BLOCK, self.size)):
            if self.codes[cell] == ANY_COST and cell != emptied:
                widen(costs, self.values[cell])
        is_same: bint = costs.cheapest == before.cheapest and costs.dearest == before.dearest
        if (costs.is_present and is_same) or self.any_costs.cheapest < removed < self.any_costs.dearest:
            return
        self.any_costs.is_present = False
        for other in range(self.size // COST_BLOCK + 1):
            if self.block_costs[other].is_present:
                widen(address(self.any_costs), self.block_costs[other].cheapest)
                widen(address(self.any_costs), self.block_costs[other].dearest)

    @cfunc
    @nogil
    @exceptval(-1)
    def count_tile(self, tile_id: cint, x: cint, y: cint) -> cint:
        extend_to(self.arena, address(self.tallies), tile_id + 1, sizeof(Tally))
        tally = self.tallies + tile_id
        if tally.count == 0:
            tally[0] = Tally(0, x, y, x, y, False, False)
        tally.left, tally.right = min(tally.left, x), max(tally.right, x)
        tally.top, tally.bottom = min(tally.top, y), max(tally.bottom, y)
        tally.count += 1

    @ccall
    @nogil
    @exceptval(check=False)
    def summarise(self) -> cint:
        cheapest: double = self.any_costs.cheapest if self.counts[ANY_COST] else INFINITY
        dearest: double = self.any_costs.dearest if self.counts[ANY_COST] else 0
        features: ulonglong = ANY_COSTS if self.counts[ANY_COST] else 0
        for code in range(FLOOR, 256):
            if self.counts[code] and code != ANY_COST:
                cost: double = code - SMALL_COST if code >= SMALL_COST else 1
                cheapest, dearest = min(cheapest, cost), max(dearest, cost)
                features |= FEATURES_OF[code]
        self.cheapest, self.dearest = min(cheapest, dearest), dearest + self.dearest_extra
        if self.with_extra:
            features |= EXTRA_COSTS | (ANY_COSTS if floor_code(self.dearest) == ANY_COST else 0)
        features |= DOOR_COSTS if self.costly_doors else 0
        features |= (
            (FENCES if self.fenced else 0) | (LINKS if self.linked else 0) | (FORCED_LINKS if self.forced else 0)
        )
        self.features = features | (UNEVEN_COSTS if cheapest < dearest else 0) | (0 if self.cheapest else FREE_FLOOR)

    @cfunc
    @nogil
    @exceptval(check=False)
    def take_census(self) -> cint:
        # Four histograms, so that a run of one code does not wait on a single counter.
        partial = declare(cint[1024])
        memset(partial, 0, sizeof(partial))
        codes = self.codes
        for cell in range(0, self.size - 3, 4):
            for lane in range(4):
                partial[256 * lane + codes[cell + lane]] += 1
        self.counts[SOLID] = self.width * self.height
        for code in range(FLOOR, 256):
            self.counts[code] = partial[code] + partial[256 + code] + partial[512 + code] + partial[768 + code]
            self.counts[SOLID] -= self.counts[code]
        self.summarise()

    def count(self, code: cint) -> int:
        return self.counts[code]

    @ccall
    @nogil
    @exceptval(check=False)
    def walls(self) -> cint:
        return self.counts[WALL] + self.counts[HARD_WALL]

    @cfunc
    @inline
    @exceptval(check=False)
    def open_cells(self) -> cint:
        """Count the cells that are neither solid nor walls."""
        return self.width * self.height - self.counts[SOLID] - self.walls()

    @ccall
    def tally(self, tile_id: cint) -> cint:
        return self.tallies[tile_id].count if tile_id < length_of(self.tallies) else 0

    def is_rectangle(self, tile_id: cint) -> bool:
        """Tell whether the cells of a door that is on the board fill a rectangle."""
        if not self.tally(tile_id):
            return False
        tally = self.tallies + tile_id
        if tally.is_loose:
            box = tally[0]
            tally.count = 0
            for y in range(box.top, box.bottom + 1):
                for x in range(box.left, box.right + 1):
                    code = self.codes[self.cell_at(x, y)]
                    if has_id(code) and self.values[self.cell_at(x, y)] == tile_id:
                        self.count_tile(tile_id, x, y)
            tally.is_costly = box.is_costly
        return tally.count == (tally.right - tally.left + 1) * (tally.bottom - tally.top + 1)

    @cfunc
    @nogil
    @exceptval(check=False)
    def next_with(self, code: cint, after: cint) -> cint:
        """Return the first cell past `after` that has this code, or 0."""
        found = cast(p_uchar, memchr(self.codes + after + 1, code, self.size - after - 1))
        return found - self.codes if found != NULL else 0

    def cells_with(self, code: cint, value: float | None = None) -> list[int]:
        """Return the cells on the map that have this code, and this value if one is given."""
        cells: IntVector = IntVector()
        wanted: double = value if value is not None and has_value(code) else -1
        cell: cint = self.next_with(code, 0) if self.counts[code] else 0
        while cell:
            on_map = 0 <= self.x_of(cell) < self.width and 0 <= self.y_of(cell) < self.height
            if on_map and (wanted < 0 or self.values[cell] == wanted):
                cells.push(cell)
            cell = self.next_with(code, cell)
        return cells.listed()

    def code_bytes(self) -> bytes:
        """Return the codes of the map, row by row, without the border."""
        result = PyBytes_FromStringAndSize(NULL, self.width * self.height)
        for y in range(self.height):
            memcpy(PyBytes_AS_STRING(result) + y * self.width, self.codes + self.cell_at(0, y), self.width)
        return result

    def write_values(self, array: object) -> None:
        out: double[:, ::1] = array
        for y in range(self.height):
            for x in range(self.width):
                out[y, x] = self.value_of(self.cell_at(x, y))

    @cfunc
    def bitmaps_for(self, cuts: bint, opens: bint) -> JumpBitmaps:
        bitmaps: JumpBitmaps = self.bitmaps
        while bitmaps is not None and (bitmaps.cuts != cuts or bitmaps.opens != opens):
            bitmaps = bitmaps.other
        if bitmaps is None:
            bitmaps = JumpBitmaps()
            bitmaps.cuts, bitmaps.opens = cuts, opens
            bitmaps.fill(self.codes, self.stride, self.height + 2)
            bitmaps.other, self.bitmaps = self.bitmaps, bitmaps
        return bitmaps
