"""A board as one mover sees it: terrain turned into plain costs, and a question's extra costs added.

So no search knows of terrain. A board keeps a view for each way of seeing it, and each view catches up with the
board's edits when it is next asked for, in time that depends on those edits alone.
"""

import cython
from cython import ccall, cclass, cfunc, compiled, exceptval, final, inline
from cython import bint, cast, const_int, declare, double, int as cint, longlong, pointer, sizeof, struct
from cython.cimports.cpython.bytes import PyBytes_AS_STRING
from cython.cimports.libc.math import INFINITY

if not compiled:
    from ..containers.memory import IntVector
    from ..interrupts import check_deadline
    from .board import JOURNAL_SIZE, LINK_IN, NEAR_MECHANIC, Board, plain_int
    from .board_builders import copy_of
    from .cell_codes import (
        ANY_COST,
        BOMB,
        BOMB_IF,
        DOOR,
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
    # The cells that have been given an extra cost.
    changed: IntVector

    def __init__(self, original: Board, terrain_rules: bytes) -> None:
        self.terrain_rules, self.edits, self.changed = terrain_rules, original.edits, IntVector()
        self.board = copy_of(original)
        resolve_into(self.board, original, terrain_rules)

    @cfunc
    def refresh(self, original: Board, cell: cint) -> cint:
        board, contents = self.board, seen_as(original, cell, self.terrain_rules)
        board.put(cell, contents.code, contents.value)
        if contents.code == DOOR:
            board.set_costly(cast(cint, contents.value), original.has_mechanic(cell))
        if (board.marks_at(cell) ^ original.marks_at(cell)) & ~NEAR_MECHANIC:
            board.set_marks(cell, ~NEAR_MECHANIC, original.marks_at(cell) & ~NEAR_MECHANIC)

    @ccall
    def add_extras(self, extras: dict[object, object], mover: MoverSpec) -> bint:
        """Add the extra costs in a dict, if they are plainly right. If not, add none and return False."""
        board = self.board
        for pos, extra in extras.items():
            is_number: bint = type(extra) is float or 0 <= plain_int(extra) < 1 << 31
            if not (is_number and board.locate(pos) and cast(double, extra) >= 0):
                return False
        for pos, extra in extras.items():
            cell = board.locate(pos)
            self.changed.push(cell)
            add_extra(board, cell, cast(double, extra), mover)
        if board.with_extra:
            board.summarise()
        return True


@cfunc
@inline
def add_extra(board: Board, cell: cint, extra: double, mover: MoverSpec) -> cint:
    code: cint = board.codes[cell]
    if (
        not extra
        or code == SOLID
        or (is_wall(code) and not (mover.breaks or board.counts[BOMB] + board.counts[BOMB_IF]))
    ):
        return 0
    cost = board.cost_of(cell) + extra
    is_plain: bint = code == FLOOR or code == START or code == GOAL or code == ANY_COST or code >= SMALL_COST
    # A link pays the extra cost of its end, but not that cell's own.
    if is_plain and cost < INFINITY and not board.marks_at(cell) & LINK_IN:
        return board.put(cell, floor_code(cost), cost)
    board.set_extra(cell, extra)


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
    return taken_view(board, mover, True)


@ccall
def return_view(board: Board, view: View) -> cint:
    had_extras: bint = view.board.with_extra
    while view.changed.size:
        cell = view.changed.pop()
        if view.board.extra_at(cell):
            view.board.set_extra(cell, 0)
        view.refresh(board, cell)
    if had_extras:
        view.board.summarise()
    keep_view(board, view, True)


def with_extra_array(board: Board, mover: MoverSpec, extras: cython.const[double][:, ::1]) -> Board:
    """Return a copy of the board as a mover sees it, with an extra cost, neither negative nor NaN, for every cell."""
    copy = copy_of(shared_view(board, mover))
    for y in range(board.height):
        check_deadline()
        for x in range(board.width):
            add_extra(copy, copy.cell_at(x, y), extras[y, x], mover)
    copy.summarise()
    return copy
