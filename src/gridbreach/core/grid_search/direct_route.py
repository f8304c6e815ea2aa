"""The commonest question, answered within the core: its analysis in Python would take longer than a short search."""

from typing import Any

from cython import cfunc, compiled
from cython import NULL, bint, cast, double, int as cint, p_uchar
from cython.cimports.cpython.bytes import PyBytes_AS_STRING, PyBytes_FromStringAndSize

if not compiled:
    from ..domain.board import Board
    from ..domain.cell_codes import DOOR, is_floor
    from ..domain.engines import DIRECT_ROUTE
    from ..domain.features import INVENTORY, MECHANICS
    from ..domain.moves import BLOCKED, SAME_GROUP, SHUT, MoverSpec, MoveRules
    from ..domain.views import borrow_view, return_view, shared_view
    from ..rules.path import RawPath
    from ..rules.tile_table import TileTable
    from ..rules.transitions import Rulebook, restarted
    from .plain_route import may_meet_event, plain_path


def direct_path(
    board: Board,
    first: cint,
    goals: list[int],
    max_cost: double,
    mover: MoverSpec,
    extra: Any,
    no_tiles: TileTable,
    grid: Any,
    /,
) -> tuple[RawPath | None, bool, bool] | None:
    """Return the plain path or None, whether costs are whole, and whether that is sure to be the answer.

    This is the search that any route begins with. Return None if even that needs the analysis, or if `extra` is not
    plainly right.
    """
    if mover.size > 1:
        return None
    if extra is None:
        return direct_path_on(shared_view(board, mover), first, goals, max_cost, mover, no_tiles, grid)
    if type(extra) is not dict:
        return None
    view = borrow_view(board, mover)
    try:
        if not view.add_extras(extra, mover):
            return None
        return direct_path_on(view.board, first, goals, max_cost, mover, no_tiles, grid)
    finally:
        return_view(board, view)


@cfunc
def direct_path_on(
    board: Board, first: cint, goals: list[int], max_cost: double, mover: MoverSpec, no_tiles: TileTable, grid: Any
) -> tuple[RawPath | None, bool, bool] | None:
    if not is_floor(board.codes[first]):
        return None
    rules: MoveRules = MoveRules.__new__(MoveRules)
    rulebook: Rulebook = Rulebook.__new__(Rulebook)
    may_have_events: bint = board.features & (MECHANICS | INVENTORY) != 0
    if may_have_events:
        tiles = grid._tiles()
        rulebook.configure(board, mover, tiles.table, tiles.keys_held(mover.keys) if mover.keys else None, False)
    else:
        rulebook.configure(board, mover, no_tiles, None, False)
    rules.configure(board, mover, mover.breaks, mover.break_cost, 1, plain_door_kinds(rulebook))
    if not DIRECT_ROUTE.accepts(rules.features):
        return None
    if board.features & MECHANICS:
        fixed = restarted(rulebook)
        fixed.is_fixed = True
        rules.rulebook, rules.whole = fixed, rules.whole and fixed.tiles.is_whole
    path: RawPath
    path, is_relaxed_best = plain_path(rules, rulebook, first, goals, max_cost)
    if not may_have_events or (is_relaxed_best and not board.features & INVENTORY):
        return path, rules.whole, True
    if path is not None and not (path.is_legal and path.may_end):
        return None
    max_cost = max_cost if path is None else path.cost
    return path, rules.whole, not may_meet_event(rules, restarted(rulebook), first, goals, max_cost, True)


@cfunc
def plain_door_kinds(rulebook: Rulebook) -> bytes:
    """Return the kind of each door, by its tile id, for a mover that gains no key and spends none."""
    board, tiles = rulebook.board, rulebook.tiles
    if not board.counts[DOOR]:
        return b""
    result = PyBytes_FromStringAndSize(NULL, tiles.size)
    kinds = cast(p_uchar, PyBytes_AS_STRING(result))
    for tile_id in range(tiles.size):
        door = tiles.rules + tile_id
        is_held: bint = door.is_door and board.tally(tile_id) and not door.consumes
        is_held = is_held and rulebook.may_open(door) and rulebook.has_keys(door.name, door.count)
        kinds[tile_id] = BLOCKED if not is_held else SAME_GROUP if door.group else SHUT
    return result
