"""A route with an array of extra costs, of which a short one reads only a box.

`core/domain/extra_boxes.py` says why a route that stays in the box is the best of all.
"""

from numpy.typing import ArrayLike

from gridbreach.core import (
    ENGINES,
    MECHANIC_FEATURES,
    Board,
    ExtraBox,
    NumberArray,
    borrow_view,
    direct_path,
    return_view,
)
from gridbreach.model.arrays import check_amounts, per_cell
from gridbreach.model.definitions import NO_TILES
from gridbreach.model.errors import CostOverflow, SearchLimit
from gridbreach.model.grid import Grid
from gridbreach.model.mover import Mover
from gridbreach.model.route import Route
from gridbreach.model.tiles import Ice

from .arguments import checked_start
from .engines.dispatch import route_query
from .limits import time_limit
from .views import on_board, seen_by

_EXTRA_BOXES = ENGINES["extra_boxes"]
# A state takes about as long as adding the extras of so many cells. A longer search gains little by a box.
_CELLS_PER_STATE = 64


def _shows_all(grid: Grid) -> bool:
    """Tell whether a route's cells, and the board's ice, show every place where an endless extra cost can stop it."""
    if not grid._board.features & MECHANIC_FEATURES:
        return True
    tiles = grid._tiles()
    return not tiles.table.has_solid_things and not any(
        isinstance(block.over, Ice) for _, block in grid._definitions.blocks()
    )


def route_with_array(
    grid: Grid,
    mover: Mover,
    start: int,
    goals: list[int],
    is_intact: bool,
    array: ArrayLike,
    max_states: int,
    max_cost: float,
) -> Route | None:
    def best_on(seen: Board, max_states: int, may_be_whole: bool) -> Route | None:
        direct = None if is_intact else direct_path(seen, start, goals, max_cost, spec, None, NO_TILES.table, grid)
        path, is_whole, is_final = direct or (None, False, False)
        if is_final:
            return None if path is None else Route(path, mover, is_whole and may_be_whole)
        level = on_board(grid, seen)
        query = route_query(level, mover, checked_start(level, start, mover), goals, max_states, False, max_cost)
        if direct:
            query.plain_paths = [path] if path else []
        query.whole &= may_be_whole
        return query.one_route(is_intact)

    board, spec, in_hand = grid._board, mover._spec, None
    table = per_cell(board, array, "array of extra costs")
    box = ExtraBox(board, spec, extras := NumberArray(table), start, goals)
    if box.is_small() and _shows_all(grid) and _EXTRA_BOXES.accepts(board.features):
        checked = box.find_fraction()
        check_amounts(table, "extra cost", 0, table[:, checked:] if extras.is_by_columns else table[checked:])
        states = min(max_states, table.size // _CELLS_PER_STATE + 1)
        while box.is_small():
            view = borrow_view(board, spec)
            try:
                box.add_to(view)
                found = best_on(view.board, states, not box.has_fraction)
            except SearchLimit as limit:
                # Outside the box, a route's steps lack their extras.
                in_hand = limit.best if limit.best and not box.grow_round(limit.best._path.xy) else None
                break
            except CostOverflow:
                # The whole array may make the cost a float.
                break
            finally:
                return_view(board, view)
            if not (found and box.grow_round(found._path.xy)):
                return found
    try:
        with time_limit(None), seen_by(grid, mover, table) as whole:
            return best_on(whole._board, max_states, True)
    except SearchLimit as limit:
        limit.best = min(filter(None, (limit.best, in_hand)), key=lambda route: route.cost, default=None)
        raise
