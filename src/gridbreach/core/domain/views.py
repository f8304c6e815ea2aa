"""A board as one mover sees it: terrain turned into plain costs, and a question's extra costs added.

So no search knows of terrain. A board keeps a view for each way of seeing it, and each view catches up with the
board's edits when it is next asked for, in time that depends on those edits alone.
"""

from cython import ccall, cclass, cfunc, compiled, exceptval, final, inline
from cython import NULL, address, bint, cast, const_int, declare, double, int as cint, longlong, pointer, sizeof, struct
from cython.cimports.cpython.bytes import PyBytes_AS_STRING
from cython.cimports.libc.math import INFINITY

if not compiled:
    from ..containers.growing_array import extend_to, length_of
    from ..containers.memory import Arena
    from ..containers.number_arrays import NumberArray
    from ..interrupts import InterruptCheck, check_deadline, count_work
    from .board import JOURNAL_SIZE, LINK_IN, Board, CostRange, plain_int, widen
    from .board_builders import copy_marks, copy_of
    from .cell_codes import (
        ANY_COST,
        BLOCK,
        BOMB,
        BOMB_IF,
        FLOOR,
        GOAL,
        HARD_WALL,
        SMALL_COST,
        SOLID,
        START,
        WALL,
        floor_code,
        is_wall,
    )
    from .moves import MoverSpec

# What one terrain is to a mover. A negative cost or hardness leaves that as it is.
TerrainRule = struct(terrain=double, cost=double, hardness=double)

# A board keeps as many views as hold this many cells together, within these limits.
VIEW_CELLS = declare(const_int, 1 << 26)
FEWEST_VIEWS = declare(const_int, 8)
MOST_VIEWS = declare(const_int, 256)

Contents = struct(code=cint, value=double)
# What a cell held before it was given an extra cost.
Change = struct(cell=cint, code=cint, value=double)


@cfunc
@inline
@exceptval(check=False)
def seen_as(board: Board, cell: cint, terrain_rules: bytes) -> Contents:
    contents: Contents = Contents(board.codes[cell], board.value_of(cell))
    terrain = board.terrain_at(cell)
    if not terrain:
        return contents
    rules = cast(pointer[TerrainRule], PyBytes_AS_STRING(terrain_rules))
    for index in range(len(terrain_rules) // sizeof(TerrainRule)):
        cost, hardness = rules[index].cost, rules[index].hardness
        if rules[index].terrain != terrain:
            continue
        if cost >= 0:
            return Contents(floor_code(cost) if cost < INFINITY else SOLID, cost)
        if hardness >= 0 and is_wall(contents.code):
            return Contents(SOLID if hardness == INFINITY else WALL if hardness == 1 else HARD_WALL, hardness)
    return contents


@cfunc
def resolve_into(view: Board, board: Board, terrain_rules: bytes) -> cint:
    """Turn the terrain of a board into plain tiles, on a copy of it or on the board itself."""
    if not (board.with_terrain and terrain_rules):
        return 0
    for cell in range(board.size):
        if cell & 0xFFFF == 0xFFFF:
            check_deadline()
        if board.terrains[cell]:
            contents = seen_as(board, cell, terrain_rules)
            view.put(cell, contents.code, contents.value)


def resolve_terrain(board: Board, mover: MoverSpec) -> None:
    """Make a board what it is to a mover. Its cells keep their terrain."""
    resolve_into(board, board, mover.terrain_rules)


@final
@cclass
class View:
    board = declare(Board, visibility="readonly")
    terrain_rules: bytes
    # How many of the original's edits it has caught up with.
    edits: longlong
    arena: Arena
    # What `return_view` puts back.
    changes: pointer[Change]
    change_count: cint
    any_costs: CostRange

    def __init__(self, original: Board, terrain_rules: bytes) -> None:
        self.terrain_rules, self.edits, self.arena = terrain_rules, original.edits, Arena()
        self.board = copy_of(original)
        resolve_into(self.board, original, terrain_rules)

    @cfunc
    def refresh(self, original: Board, cell: cint) -> cint:
        contents = seen_as(original, cell, self.terrain_rules)
        self.board.put(cell, contents.code, contents.value)
        copy_marks(self.board, cell, original, cell)

    @ccall
    def add_extras(self, extras: dict[object, object], mover: MoverSpec) -> bint:
        """Add the extra costs in a dict, if they are plainly right. If not, add none and return False."""
        board = self.board
        interrupts: InterruptCheck = InterruptCheck(0, 0, 0)
        for pos, extra in extras.items():
            count_work(address(interrupts), 16)
            is_number: bint = isinstance(extra, float) or 0 <= plain_int(extra) < 1 << 31
            # Keys of other types may name one cell twice.
            cell = board.locate(pos) if isinstance(pos, tuple) else 0
            if not (is_number and cell and cast(double, extra) >= 0):
                self.undo()
                return False
            self.add(cell, cast(double, extra), mover)
        board.summarise()
        return True

    @cfunc
    @inline
    def add(self, cell: cint, extra: double, mover: MoverSpec) -> cint:
        """Give a cell an extra cost. Call the board's `summarise` after the last."""
        if extra and takes_extra(self.board, cell, mover):
            self.note_change(cell)
            add_extra(self.board, cell, extra)

    @cfunc
    @inline
    def note_change(self, cell: cint) -> cint:
        if self.change_count == length_of(self.changes):
            extend_to(self.arena, address(self.changes), self.change_count + 64, sizeof(Change))
        self.changes[self.change_count] = Change(cell, self.board.codes[cell], self.board.value_of(cell))
        self.change_count += 1

    @cfunc
    def undo(self) -> cint:
        board = self.board
        while self.change_count:
            self.change_count -= 1
            change = self.changes[self.change_count]
            if board.extra_at(change.cell):
                board.set_extra(change.cell, 0)
            else:
                reprice(board, change.cell, change.code, change.value)
        board.any_costs = self.any_costs
        board.summarise()


@cfunc
@inline
@exceptval(check=False)
def takes_extra(board: Board, cell: cint, mover: MoverSpec) -> bint:
    """Tell whether some play might enter a cell."""
    code: cint = board.codes[cell]
    may_have_bombs: bint = board.counts[BOMB] + board.counts[BOMB_IF] + board.counts[BLOCK] > 0
    return code != SOLID and (not is_wall(code) or mover.breaks > 0 or may_have_bombs)


@cfunc
@inline
def add_extra(board: Board, cell: cint, extra: double) -> cint:
    code: cint = board.codes[cell]
    cost = board.cost_of(cell) + extra
    is_plain: bint = code == FLOOR or code == START or code == GOAL or code == ANY_COST or code >= SMALL_COST
    # A link pays the extra cost of its end, but not that cell's own.
    if is_plain and cost < INFINITY and not board.marks_at(cell) & LINK_IN:
        return reprice(board, cell, floor_code(cost), cost)
    board.set_extra(cell, extra)


@cfunc
@inline
def reprice(board: Board, cell: cint, code: cint, cost: double) -> cint:
    """Turn plain floor into other plain floor, many times as fast as `put`.

    It only ever widens the board's range of costs, which so stays a bound, and it leaves those of the blocks alone.
    So nothing may be `put` on the board until its cells and its range are as they were.
    """
    old: cint = board.codes[cell]
    if old == ANY_COST:
        board.fractions -= is_fraction(board.values[cell])
    if code == ANY_COST:
        if board.values == NULL:
            board.make_values()
        board.values[cell] = cost
        board.fractions += is_fraction(cost)
        widen(address(board.any_costs), cost)
    board.counts[old] -= 1
    board.counts[code] += 1
    board.codes[cell] = code
    board.note_edit(cell)


@cfunc
@inline
@exceptval(check=False)
def is_fraction(cost: double) -> bint:
    """Tell whether a number that is not negative is not whole. This is quicker than the portable `floor`."""
    return cost < 2.0**52 and cost != cast(longlong, cost)


@cfunc
def taken_view(board: Board, mover: MoverSpec, is_for_extras: bint) -> View:
    """Remove a view from the board's cache and bring it up to date, or make one."""
    if board.views is None:
        board.start_journal()
        board.views = {}, {}
    terrain_rules: bytes = mover.terrain_rules if board.with_terrain else b""
    view: View = cast(dict, board.views[is_for_extras]).pop(terrain_rules, None)
    if view is None or board.edits - view.edits > JOURNAL_SIZE:
        return View(board, terrain_rules)
    while view.edits < board.edits:
        view.refresh(board, board.journal[view.edits % JOURNAL_SIZE])
        view.edits += 1
    return view


@cfunc
def keep_view(board: Board, view: View, is_for_extras: bint) -> cint:
    """Put a view into the board's cache, and drop the least recently used if there are too many."""
    views: dict[bytes, View] = board.views[is_for_extras]
    views[view.terrain_rules] = view
    if len(views) > min(max(FEWEST_VIEWS, VIEW_CELLS // board.size), MOST_VIEWS):
        del views[next(iter(views))]


@ccall
def shared_view(board: Board, mover: MoverSpec) -> Board:
    """Return the board as a mover sees it, to be read and not changed. That may be the board itself."""
    if not (board.with_terrain and mover.terrain_rules):
        return board
    view = taken_view(board, mover, False)
    keep_view(board, view, False)
    return view.board


@ccall
def borrow_view(board: Board, mover: MoverSpec) -> View:
    """Return a view that no other question has, and so may be given extra costs."""
    view = taken_view(board, mover, True)
    view.any_costs = view.board.any_costs
    return view


@ccall
def return_view(board: Board, view: View) -> cint:
    view.undo()
    keep_view(board, view, True)


def with_extra_array(board: Board, mover: MoverSpec, extras: NumberArray) -> Board:
    """Return a copy of the board as a mover sees it, with an extra cost, neither negative nor NaN, for every cell."""
    copy = copy_of(shared_view(board, mover))
    costs: CostRange = CostRange(0, 0, False)
    for y in range(board.height):
        check_deadline()
        for x in range(board.width):
            cell, extra = copy.cell_at(x, y), extras.at(x, y)
            if extra and takes_extra(copy, cell, mover):
                add_extra(copy, cell, extra)
            if copy.codes[cell] == ANY_COST:
                widen(address(costs), copy.values[cell])
    copy.any_costs = costs
    copy.summarise()
    return copy
