"""The map as the searches see it: a flat array of codes inside a solid border."""

import cython
from cython.cimports.cpython.bytes import PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cython.cimports.cpython.long import PyLong_AsLongAndOverflow
from cython.cimports.cpython.tuple import PyTuple_GET_ITEM, PyTuple_GET_SIZE
from cython.cimports.libc.math import INFINITY, floor, log2
from cython.cimports.libc.stdlib import free
from cython.cimports.libc.string import memchr, memcpy, memset

if not cython.compiled:
    from ..containers.memory import IntVector, resized, zeroed
    from .cell_codes import (
        ANY_COST,
        CONVEYOR,
        DOOR,
        FEATURES_OF,
        FLOOR,
        GOAL,
        HARD_WALL,
        SMALL_COST,
        SOLID,
        START,
        SWITCH,
        WALL,
        floor_code,
        has_id,
        has_value,
        is_ground,
        is_mechanic,
    )
    from .features import ANY_COSTS, DOOR_COSTS, EXTRA_COSTS, FENCES, FORCED_LINKS, FREE_FLOOR, LINKS, UNEVEN_COSTS
    from .geometry import DX, DY, NO_HEADING, octile
    from .jump_bitmaps import JumpBitmaps

# How many cells hold the tile with one id, and a box that contains them. After a removal the box may be too large.
# `is_costly` marks a door that costs other than 1 to open.
Tally = cython.struct(
    count=cython.int,
    left=cython.int,
    top=cython.int,
    right=cython.int,
    bottom=cython.int,
    is_loose=cython.bint,
    is_costly=cython.bint,
)

# A cell's marks. The four lowest bits are the straight headings in which a fence stands.
FENCE_BITS = cython.declare(cython.int, 15)
LINK_OUT = cython.declare(cython.int, 16)
LINK_IN = cython.declare(cython.int, 32)
FORCED_OUT = cython.declare(cython.int, 64)
# The cell, or one of the eight round it, holds a mechanic, a costly door, an extra cost, a fence or a forced link.
NEAR_MECHANIC = cython.declare(cython.int, 128)
MARKS = {"fence": FENCE_BITS, "link_out": LINK_OUT, "link_in": LINK_IN, "forced_out": FORCED_OUT}

# The ANY_COST floor among some cells. Each block of cells keeps its own, so an edit never looks at the whole map.
CostRange = cython.struct(cheapest=cython.double, dearest=cython.double, is_present=cython.bint)
COST_BLOCK = cython.declare(cython.int, 1024)

# How many of its latest edits a board's journal holds.
JOURNAL_SIZE = cython.declare(cython.int, 1024)


@cython.cfunc
@cython.nogil
@cython.inline
@cython.exceptval(check=False)
def widen(costs: cython.pointer[CostRange], cost: cython.double) -> cython.void:
    costs.cheapest = min(costs.cheapest, cost) if costs.is_present else cost
    costs.dearest = max(costs.dearest, cost) if costs.is_present else cost
    costs.is_present = True


@cython.cfunc
@cython.inline
def plain_int(number: object) -> cython.long:
    """Return the value of an int that fits, and -1 for anything else."""
    overflow: cython.int = 0
    return PyLong_AsLongAndOverflow(number, cython.address(overflow)) if type(number) is int else -1


@cython.final
@cython.cclass
class Board:
    """Cells are numbered row by row, border included, so 0 is never on the map and can mean "none".

    Searches read a board without the GIL while another thread may edit it. That is safe because the border
    never changes, and the arrays per cell and the bitmaps never move once they exist.
    """

    width = cython.declare(cython.int, visibility="readonly")
    height = cython.declare(cython.int, visibility="readonly")
    # Where the map's corner lies, if this board is a window on a larger one.
    left = cython.declare(cython.int, visibility="public")
    top = cython.declare(cython.int, visibility="public")
    stride: cython.int
    # Multiplying a cell by the first and shifting by the second divides it by the stride, only faster.
    reciprocal: cython.ulonglong
    shift: cython.int
    size: cython.int
    offsets: cython.int[8]
    codes: cython.p_uchar
    values: cython.p_double
    # NULL until some cell has a mark.
    marks: cython.p_uchar
    # The number of each cell's terrain, or 0. NULL until some cell has one. Only views read it.
    terrains: cython.p_uint
    # On a view, what a question adds to the cost of entering a cell, unless its code says so. NULL until then.
    extras: cython.p_double
    # For movers that avoid corners, and for those that cut them. Each is built when it is first needed.
    bitmaps: JumpBitmaps
    cutting_bitmaps: JumpBitmaps

    # The census, which lets a question choose its kernel without looking at the map. It depends only on what the
    # cells hold now, so equal boards get the same kernel, and the same route among equals.
    counts: cython.int[256]
    fractions = cython.declare(cython.int, visibility="readonly")
    cheapest = cython.declare(cython.double, visibility="readonly")
    dearest = cython.declare(cython.double, visibility="readonly")
    features = cython.declare(cython.ulonglong, visibility="readonly")
    # How many cells have a fence, a link, and a forced link.
    fenced: cython.int
    linked: cython.int
    forced: cython.int
    # How many cells have a terrain, a costly door, and an entry in `extras`; and the greatest finite one of those.
    with_terrain = cython.declare(cython.int, visibility="readonly")
    costly_doors: cython.int
    with_extra: cython.int
    dearest_extra: cython.double
    any_costs: CostRange
    block_costs: cython.pointer[CostRange]
    tallies: cython.pointer[Tally]
    tile_ids: cython.int
    # How many times a cell or its marks have changed. What is worked out from a board is stale once this moves on.
    edits: cython.longlong
    # The cells of the latest edits, in a ring. NULL until something is to catch up by it.
    journal: cython.p_int
    # The shared views and those for extra costs, each by their terrain rules; or None.
    views: object
    # The router's labels of what is connected, or None.
    components: object
    __weakref__: object

    def __init__(self, width: cython.int, height: cython.int) -> None:
        """Make a solid board."""
        self.width, self.height = width, height
        self.stride = width + 2
        self.size = self.stride * (height + 2)
        self.shift = 1 + cython.cast(cython.int, log2(cython.cast(cython.double, self.size) * self.stride))
        self.reciprocal = (cython.cast(cython.ulonglong, 1) << self.shift) // self.stride + 1
        for heading in range(8):
            self.offsets[heading] = DY[heading] * self.stride + DX[heading]
        self.codes = cython.cast(cython.p_uchar, zeroed(self.size, 1))
        self.counts[SOLID] = width * height
        self.cheapest = self.dearest = 1

    def __dealloc__(self) -> None:
        free(self.codes)
        free(self.values)
        free(self.marks)
        free(self.terrains)
        free(self.extras)
        free(self.journal)
        free(self.block_costs)
        free(self.tallies)

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def cell_at(self, x: cython.int, y: cython.int) -> cython.int:
        return (y + 1) * self.stride + x + 1

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def x_of(self, cell: cython.uint) -> cython.int:
        return cython.cast(cython.int, cell) - (self.y_of(cell) + 1) * self.stride - 1

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def y_of(self, cell: cython.uint) -> cython.int:
        return cython.cast(cython.int, cell * self.reciprocal >> self.shift) - 1

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def distance(self, one: cython.int, other: cython.int, diagonal: cython.double) -> cython.double:
        """Return the straight steps between two cells on open ground, if a diagonal counts for so many."""
        return octile(abs(self.x_of(one) - self.x_of(other)), abs(self.y_of(one) - self.y_of(other)), 1, diagonal)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def manhattan(self, one: cython.int, other: cython.int) -> cython.int:
        return cython.cast(cython.int, self.distance(one, other, 2))

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def heading_to(self, here: cython.int, there: cython.int) -> cython.int:
        for heading in range(8):
            if here + self.offsets[heading] == there:
                return heading
        return NO_HEADING

    def xy_of(self, cell: cython.int) -> tuple[int, int]:
        return self.x_of(cell), self.y_of(cell)

    @cython.ccall
    def locate(self, pair: object) -> cython.int:
        """Return the cell of a tuple of two plain ints on the map, and 0 for anything else."""
        if not isinstance(pair, tuple) or PyTuple_GET_SIZE(pair) != 2:
            return 0
        x, y = (
            plain_int(cython.cast(object, PyTuple_GET_ITEM(pair, 0))),
            plain_int(cython.cast(object, PyTuple_GET_ITEM(pair, 1))),
        )
        return self.cell_at(x, y) if 0 <= x < self.width and 0 <= y < self.height else 0

    def get(self, cell: cython.int) -> tuple[int, float]:
        return self.codes[cell], self.value_of(cell)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def value_of(self, cell: cython.int) -> cython.double:
        return self.values[cell] if has_value(self.codes[cell]) and self.values != cython.NULL else 0

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def cost_of(self, cell: cython.int) -> cython.double:
        """Return the cost of entering a cell, without the price of breaking it."""
        code: cython.int = self.codes[cell]
        if code >= SMALL_COST:
            return code - SMALL_COST
        return self.value_of(cell) if code == ANY_COST else 1

    @cython.ccall
    @cython.nogil
    @cython.exceptval(-1)
    def put(self, cell: cython.int, code: cython.int, value: cython.double) -> cython.int:
        """Change one cell, in constant time."""
        old: cython.int = self.codes[cell]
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
        if is_ground(old) != is_ground(code):
            if self.bitmaps is not None:
                self.bitmaps.flip(self.x_of(cell) + 1, self.y_of(cell) + 1)
            if self.cutting_bitmaps is not None:
                self.cutting_bitmaps.flip(self.x_of(cell) + 1, self.y_of(cell) + 1)
        if self.counts[old] == 0 or self.counts[code] == 1 or code == ANY_COST or old == ANY_COST or old == DOOR:
            self.summarise()

    def put_simply(self, pair: object, code: cython.int, terrain: cython.uint) -> bool:
        """Put floor, wall or solid at a position, unless a start, a goal or a tile id is there. Tell whether it did."""
        cell = self.locate(pair)
        old: cython.int = self.codes[cell]
        if not cell or has_id(old) or old == START or old == GOAL:
            return False
        self.put(cell, code, 0)
        self.set_terrain(cell, terrain)
        return True

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def note_edit(self, cell: cython.int) -> cython.void:
        if self.journal != cython.NULL:
            self.journal[self.edits % JOURNAL_SIZE] = cell
        self.edits += 1

    @cython.cfunc
    def start_journal(self) -> cython.int:
        if self.journal == cython.NULL:
            self.journal = cython.cast(cython.p_int, zeroed(JOURNAL_SIZE, 4))

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def terrain_at(self, cell: cython.int) -> cython.uint:
        return self.terrains[cell] if self.terrains != cython.NULL else 0

    @cython.ccall
    @cython.exceptval(-1)
    def set_terrain(self, cell: cython.int, terrain: cython.uint) -> cython.int:
        if terrain != self.terrain_at(cell):
            if self.terrains == cython.NULL:
                self.terrains = cython.cast(cython.p_uint, zeroed(self.size, 4))
            self.with_terrain += (terrain != 0) - (self.terrains[cell] != 0)
            self.terrains[cell] = terrain
            self.note_edit(cell)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def extra_at(self, cell: cython.int) -> cython.double:
        return self.extras[cell] if self.extras != cython.NULL else 0

    @cython.ccall
    @cython.exceptval(-1)
    def set_extra(self, cell: cython.int, extra: cython.double) -> cython.int:
        """Give a cell an entry in `extras`, or with 0 take it away. Call `summarise` after the last."""
        if self.extras == cython.NULL:
            self.extras = cython.cast(cython.p_double, zeroed(self.size, 8))
        old = self.extras[cell]
        self.extras[cell] = extra
        self.with_extra += (extra != 0) - (old != 0)
        self.fractions += (extra != floor(extra)) - (old != floor(old))
        self.dearest_extra = max(self.dearest_extra, extra if extra < INFINITY else 0) if self.with_extra else 0
        self.note_edit(cell)
        self.mark_around(cell)

    def extras_by_cell(self) -> dict[int, float]:
        return {cell: self.extras[cell] for cell in range(self.size if self.with_extra else 0) if self.extras[cell]}

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def has_mechanic(self, cell: cython.int) -> cython.bint:
        if self.codes[cell] == DOOR:
            return self.tallies[cython.cast(cython.int, self.values[cell])].is_costly
        return is_mechanic(self.codes[cell])

    @cython.ccall
    @cython.exceptval(-1)
    def set_costly(self, tile_id: cython.int, is_costly: cython.bint) -> cython.int:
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

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def marks_at(self, cell: cython.int) -> cython.int:
        return self.marks[cell] if self.marks != cython.NULL else 0

    def fences_at(self, cell: cython.int) -> int:
        """Return a bit for each heading in which a fence stands."""
        return self.marks_at(cell) & FENCE_BITS

    @cython.ccall
    @cython.exceptval(-1)
    def set_marks(self, cell: cython.int, mask: cython.int, marks: cython.int) -> cython.int:
        """Replace those of a cell's marks that are in a mask, in constant time."""
        self.make_marks()
        old: cython.int = self.marks[cell]
        new: cython.int = old & ~mask | marks
        self.marks[cell] = new
        self.note_edit(cell)
        self.fenced += (new & FENCE_BITS != 0) - (old & FENCE_BITS != 0)
        self.linked += (new & LINK_OUT != 0) - (old & LINK_OUT != 0)
        self.forced += (new & FORCED_OUT != 0) - (old & FORCED_OUT != 0)
        self.mark_around(cell)
        self.summarise()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def make_marks(self) -> cython.int:
        if self.marks == cython.NULL:
            self.marks = cython.cast(cython.p_uchar, zeroed(self.size, 1))

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def is_irregular(self, cell: cython.int) -> cython.bint:
        if not 0 <= cell < self.size:
            return False
        return self.has_mechanic(cell) or self.marks[cell] & (FENCE_BITS | FORCED_OUT) or self.extra_at(cell) != 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def mark_around(self, changed: cython.int) -> cython.int:
        """Bring NEAR_MECHANIC up to date for a cell and those round it."""
        self.make_marks()
        is_source = self.is_irregular(changed)
        for around in range(9):
            cell = changed + (self.offsets[around] if around < 8 else 0)
            is_near: cython.bint = is_source or self.is_irregular(cell)
            for heading in range(0 if is_near else 8):
                is_near |= self.is_irregular(cell + self.offsets[heading])
            self.marks[cell] = self.marks[cell] & ~NEAR_MECHANIC | (NEAR_MECHANIC if is_near else 0)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def mark_mechanics(self) -> cython.int:
        """Mark round the mechanics of a board that has just been filled."""
        for code in range(SWITCH, CONVEYOR + 4):
            cell: cython.int = 0
            for _ in range(self.counts[code]):
                cell = self.next_with(code, cell)
                self.mark_around(cell)

    def fenced_cells(self) -> list[int]:
        return [cell for cell in range(self.size if self.fenced else 0) if self.marks[cell] & FENCE_BITS]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def store_value(self, cell: cython.int, code: cython.int, value: cython.double) -> cython.int:
        if self.values == cython.NULL:
            self.block_costs = cython.cast(
                cython.pointer[CostRange], zeroed(self.size // COST_BLOCK + 1, cython.sizeof(CostRange))
            )
            self.values = cython.cast(cython.p_double, zeroed(self.size, 8))
        self.values[cell] = value
        if has_id(code):
            self.count_tile(cython.cast(cython.int, value), self.x_of(cell), self.y_of(cell))
            self.costly_doors += code == DOOR and self.tallies[cython.cast(cython.int, value)].is_costly
            return 0
        self.fractions += value != floor(value)
        if code == ANY_COST:
            widen(self.block_costs + cell // COST_BLOCK, value)
            widen(cython.address(self.any_costs), value)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def forget_value(self, cell: cython.int, code: cython.int) -> cython.void:
        value = self.values[cell]
        if has_id(code):
            tally = self.tallies + cython.cast(cython.int, value)
            tally.count, tally.is_loose = tally.count - 1, True
            self.costly_doors -= code == DOOR and tally.is_costly
            return
        self.fractions -= value != floor(value)
        if code == ANY_COST:
            self.narrow_costs(cell, value)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def narrow_costs(self, emptied: cython.int, removed: cython.double) -> cython.void:
        block: cython.int = emptied // COST_BLOCK
        costs = self.block_costs + block
        if costs.cheapest < removed < costs.dearest:
            return
        before = costs[0]
        costs.is_present = False
        for cell in range(block * COST_BLOCK, min((block + 1) * COST_BLOCK, self.size)):
            if self.codes[cell] == ANY_COST and cell != emptied:
                widen(costs, self.values[cell])
        is_same: cython.bint = costs.cheapest == before.cheapest and costs.dearest == before.dearest
        if (costs.is_present and is_same) or self.any_costs.cheapest < removed < self.any_costs.dearest:
            return
        self.any_costs.is_present = False
        for other in range(self.size // COST_BLOCK + 1):
            if self.block_costs[other].is_present:
                widen(cython.address(self.any_costs), self.block_costs[other].cheapest)
                widen(cython.address(self.any_costs), self.block_costs[other].dearest)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def count_tile(self, tile_id: cython.int, x: cython.int, y: cython.int) -> cython.int:
        if tile_id >= self.tile_ids:
            room = 2 * tile_id + 8
            self.tallies = cython.cast(cython.pointer[Tally], resized(self.tallies, room, cython.sizeof(Tally)))
            memset(self.tallies + self.tile_ids, 0, (room - self.tile_ids) * cython.sizeof(Tally))
            self.tile_ids = room
        tally = self.tallies + tile_id
        if tally.count == 0:
            tally[0] = Tally(0, x, y, x, y, False, False)
        tally.left, tally.right = min(tally.left, x), max(tally.right, x)
        tally.top, tally.bottom = min(tally.top, y), max(tally.bottom, y)
        tally.count += 1

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def summarise(self) -> cython.int:
        cheapest: cython.double = self.any_costs.cheapest if self.counts[ANY_COST] else INFINITY
        dearest: cython.double = self.any_costs.dearest if self.counts[ANY_COST] else 0
        features: cython.ulonglong = ANY_COSTS if self.counts[ANY_COST] else 0
        for code in range(FLOOR, 256):
            if self.counts[code] and code != ANY_COST:
                cost: cython.double = code - SMALL_COST if code >= SMALL_COST else 1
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

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def take_census(self) -> cython.int:
        # Four histograms, so that a run of one code does not wait on a single counter.
        partial = cython.declare(cython.int[1024])
        memset(partial, 0, cython.sizeof(partial))
        codes = self.codes
        for cell in range(0, self.size - 3, 4):
            for lane in range(4):
                partial[256 * lane + codes[cell + lane]] += 1
        self.counts[SOLID] = self.width * self.height
        for code in range(FLOOR, 256):
            self.counts[code] = partial[code] + partial[256 + code] + partial[512 + code] + partial[768 + code]
            self.counts[SOLID] -= self.counts[code]
        self.summarise()

    def count(self, code: cython.int) -> int:
        return self.counts[code]

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def walls(self) -> cython.int:
        return self.counts[WALL] + self.counts[HARD_WALL]

    @cython.ccall
    def tally(self, tile_id: cython.int) -> cython.int:
        return self.tallies[tile_id].count if tile_id < self.tile_ids else 0

    def is_rectangle(self, tile_id: cython.int) -> bool:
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

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def next_with(self, code: cython.int, after: cython.int) -> cython.int:
        """Return the first cell past `after` that has this code, or 0."""
        found = cython.cast(cython.p_uchar, memchr(self.codes + after + 1, code, self.size - after - 1))
        return found - self.codes if found != cython.NULL else 0

    def cells_with(self, code: cython.int, value: float | None = None) -> list[int]:
        """Return the cells on the map that have this code, and this value if one is given."""
        cells: IntVector = IntVector()
        wanted: cython.double = value if value is not None and has_value(code) else -1
        cell: cython.int = self.next_with(code, 0) if self.counts[code] else 0
        while cell:
            on_map = 0 <= self.x_of(cell) < self.width and 0 <= self.y_of(cell) < self.height
            if on_map and (wanted < 0 or self.values[cell] == wanted):
                cells.push(cell)
            cell = self.next_with(code, cell)
        return cells.listed()

    def code_bytes(self) -> bytes:
        """Return the codes of the map, row by row, without the border."""
        result = PyBytes_FromStringAndSize(cython.NULL, self.width * self.height)
        for y in range(self.height):
            memcpy(PyBytes_AS_STRING(result) + y * self.width, self.codes + self.cell_at(0, y), self.width)
        return result

    def write_values(self, array: object) -> None:
        out: cython.double[:, ::1] = array
        for y in range(self.height):
            for x in range(self.width):
                out[y, x] = self.value_of(self.cell_at(x, y))

    @cython.cfunc
    def bitmaps_for(self, cuts: cython.bint) -> JumpBitmaps:
        bitmaps: JumpBitmaps = self.cutting_bitmaps if cuts else self.bitmaps
        if bitmaps is None:
            bitmaps = JumpBitmaps()
            bitmaps.fill(self.codes, self.stride, self.height + 2, cuts)
            self.bitmaps, self.cutting_bitmaps = (self.bitmaps, bitmaps) if cuts else (bitmaps, self.cutting_bitmaps)
        return bitmaps
