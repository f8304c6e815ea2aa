"""The cheapest route with an array of extra costs, of which a short route reads only a box.

`core/domain/extra_boxes.py` says why a route that stays in the box is the best of all.
"""

from math import inf

from numpy.typing import ArrayLike

from gridbreach.core import ENGINES, Board, ExtraBox, NumberArray, borrow_view, direct_path, return_view
from gridbreach.model.arrays import check_amounts, per_cell
from gridbreach.model.definitions import NO_TILES
from gridbreach.model.errors import CostOverflow, SearchLimit, TimeLimit
from gridbreach.model.grid import Grid
from gridbreach.model.mover import Mover
from gridbreach.model.route import Route

from .arguments import checked_start
from .engines.dispatch import route_query
from .views import on_board, seen_by

_EXTRA_BOXES = ENGINES["extra_boxes"]
# After so many searches that find nothing cheap enough, the route is a long one, and a larger box would be wasted.
_MOST_MISSES = 2


def route_with_array(
    grid: Grid, mover: Mover, start: int, goals: list[int], array: ArrayLike, max_states: int
) -> Route | None:
    board = grid._board
    table = per_cell(board, array, "array of extra costs")
    box = ExtraBox(board, mover._spec, NumberArray(table), start, goals)
    if box.is_small() and _EXTRA_BOXES.accepts(board.features):
        checked = box.find_fraction()
        check_amounts(table, "extra cost", 0, table[:, checked:] if box.is_by_columns else table[checked:])
        misses = 0
        while box.is_small() and misses < _MOST_MISSES:
            view = borrow_view(board, mover._spec)
            try:
                box.add_to(view)
                found = _cheapest(grid, view.board, mover, start, goals, max_states, box.max_cost())
            except TimeLimit as limit:
                # Outside the box, its steps lack their extras.
                limit.best = limit.best if limit.best and box.holds(limit.best._path.xy) else None
                raise
            except (SearchLimit, CostOverflow):
                # The whole array may make the question an easier one.
                break
            finally:
                return_view(board, view)
            if found and box.holds(found._path.xy):
                return found
            misses += found is None
            box.grow()
    with seen_by(grid, mover, table) as seen:
        return _cheapest(grid, seen._board, mover, start, goals, max_states, inf)


def _cheapest(
    grid: Grid, board: Board, mover: Mover, start: int, goals: list[int], max_states: int, max_cost: float
) -> Route | None:
    direct = direct_path(board, start, goals, mover._spec, NO_TILES.table, grid, max_cost)
    path, whole, is_final = direct or (None, False, False)
    if is_final:
        return None if path is None else Route(path, mover, whole)
    seen = on_board(grid, board)
    query = route_query(seen, mover, checked_start(seen, start, mover), goals, max_states)
    query.max_cost, query.plain_paths = max_cost, direct and ([path] if path else [])
    return next(iter(query.cheapest()), None)
