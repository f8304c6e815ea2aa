"""Whether a finished route still fits a board.

It is not replayed, since a field's route ignores what it picks up and presses. So once it has done anything but move,
a step counts as a misfit only if nothing that it did could have cleared the way.
"""

from cython import cfunc, compiled, exceptval, inline, nogil
from cython import bint, int as cint
from cython.cimports.libc.math import INFINITY

if not compiled:
    from ..domain.cell_codes import DOOR, LOOT, SOLID, is_wall
    from ..domain.geometry import is_diagonal
    from .operators import BREAK, MOVE, NO_ACTION, UNLOCK
    from .path import BY_LINK, RawPath
    from .route_cells import BARE_COST_OF, RouteCells, is_unmarked, route_cell
    from .transitions import FIRST_LINK, Rulebook, is_free_entry


def first_misfit(rulebook: Rulebook, path: RawPath, may_reset: bint) -> int | None:
    """Return the index of a route's first cell that is off the board, or that the mover cannot enter as it does."""
    route: RouteCells = RouteCells(rulebook, path)
    board, actions = route.board, route.actions
    # The rulebook sees blocks only where they lie now.
    has_moving_blocks: bint = may_reset or path.has_pushes()
    has_acted: bint = has_moving_blocks or len(path.uses) > 0
    opened: set[int] = set()
    index: cint
    for index in range(route.count):
        if route.xy[2 * index] >= board.width or route.xy[2 * index + 1] >= board.height:
            return index
        if index and is_bare_step(route, index):
            continue
        cell = route_cell(route, index)
        code: cint = board.codes[cell]
        action: cint = actions[index] % BY_LINK
        is_shut: bint = is_wall(code) or (code == DOOR and rulebook.mover.size == 1)
        opens: bint = is_shut and (not index or action == (UNLOCK if code == DOOR else BREAK))
        if opens:
            opened.add(cell)
        may_open_too: bint = code == DOOR and has_acted and rulebook.tiles.rule_at(board, cell).group != 0
        if code == SOLID or (is_shut and not may_open_too and cell not in opened):
            return index
        if index and not step_fits(route, index, has_acted, has_moving_blocks):
            return index
        has_acted |= opens or (action != MOVE and code != LOOT)
    return None


@cfunc
@nogil
@inline
@exceptval(check=False)
def is_bare(route: RouteCells, cell: cint) -> bint:
    return BARE_COST_OF[route.board.codes[cell]] < INFINITY and is_unmarked(route, cell)


@cfunc
@nogil
@inline
@exceptval(check=False)
def is_bare_step(route: RouteCells, index: cint) -> bint:
    """Tell whether a step has only bare floor at its ends and, if it is diagonal, at its sides."""
    before, cell = route_cell(route, index - 1), route_cell(route, index)
    across: cint = route.xy[2 * index] - route.xy[2 * index - 2]
    has_bare_ends: bint = is_bare(route, before) & is_bare(route, cell) & (route.actions[index] == MOVE)
    return has_bare_ends & is_bare(route, before + across) & is_bare(route, cell - across)


@cfunc
def step_fits(route: RouteCells, index: cint, has_acted: bint, has_moving_blocks: bint) -> bint:
    rulebook, before, cell = route.rulebook, route_cell(route, index - 1), route_cell(route, index)
    rulebook.world.was_read = False
    if not route.actions[index] & BY_LINK:
        heading: cint = route.board.heading_to(before, cell)
        if has_moving_blocks:
            return is_diagonal(heading) or not rulebook.is_fenced(before, heading) or rulebook.world.was_read
        move = rulebook.step(before, heading)
        is_possible: bint = is_free_entry(move) if route.actions[index] == MOVE else move.action != NO_ACTION
        return is_possible or (has_acted and rulebook.world.was_read)
    way: cint = rulebook.next_way(before, FIRST_LINK - 1)
    while way >= 0:
        move = rulebook.travel(rulebook.link_of(way), way)
        if move.cell == cell and (move.action != NO_ACTION or has_acted):
            return True
        way = rulebook.next_way(before, way)
    return False
