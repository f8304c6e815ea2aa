"""Routes that look natural: straighter ones on the grid, and waypoints for sprites that leave it."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import pairwise, product
from math import isclose

from gridbreach.core import (
    RELATIVE_TOLERANCE,
    Board,
    NumberArray,
    RawPath,
    Rulebook,
    copy_of,
    first_misfit,
    put_all,
    retold,
    straightened,
    turning_points,
)
from gridbreach.model.encoding import SOLID
from gridbreach.model.grid import Grid, checked_grid
from gridbreach.model.mover import Mover, checked_mover
from gridbreach.model.position import Pos
from gridbreach.model.route import Route
from gridbreach.model.tiles import Block
from gridbreach.model.validation import non_negative

from .views import PerCell, seen_by


def straighter(grid: Grid, way: Route, extra: PerCell | None, wins_with: bool) -> Route:
    """Return a route of the same cost and breaks that keeps close to straight lines."""
    mover, path, extras = way._mover, way._path, None
    # Reading an array where it lies is quicker than adding it to the whole map.
    if extra is not None and not isinstance(extra, Mapping) and mover.size == 1:
        from gridbreach.model.arrays import per_cell

        extras = NumberArray(per_cell(grid._board, extra, "array of extra costs"))
    with seen_by(grid, mover, None if extras else extra) as seen:
        rulebook = _rulebook_along(way, grid, seen._board, mover)
        # A replay knows nothing of the array, of blocks and uses, or of where else a play may win.
        can_be_replayed = rulebook.board is seen._board and not (extras or path.uses or wins_with)
        bolder = _past_chance_events(path, rulebook, seen, mover) if can_be_replayed and mover.size == 1 else None
        return Route(bolder or straightened(rulebook, path, extras, False)[0], mover, way._whole)


def _past_chance_events(path: RawPath, rulebook: Rulebook, seen: Grid, mover: Mover) -> RawPath | None:
    """Straighten a path even where it did more than move, and return that if it can still be played as cheaply."""
    board = seen._board
    if (path.only_moves() and not board.features) or board.may_carry(start := path.cell_on(board, 0)):
        return None
    bolder, has_skipped = straightened(rulebook, path, None, True)
    if not has_skipped:
        return bolder
    told = retold(seen._tiles().rulebook(board, mover), start, bolder)
    is_as_cheap = told and told.breaks == path.breaks and isclose(told.cost, path.cost, rel_tol=RELATIVE_TOLERANCE)
    return told if told and is_as_cheap and told.may_end else None


def waypoints(grid: Grid, way: Route, *, mover: Mover | None = None, radius: float = 0) -> tuple[Pos, ...]:
    """Return a few of a route's cells, for a sprite that goes straight from each centre to the next.

    >>> room = parse("@....\\n.....\\n###..\\n!....")
    >>> waypoints(room, route(room))
    (Pos(x=0, y=0), Pos(x=3, y=1), Pos(x=3, y=3), Pos(x=0, y=3))

    On the way a disc of this radius, in cells, meets no fence, barred cell, item or switch, and no dearer ground than
    the route does. Where it cannot get by, the route's own steps are kept. So is every step that does more than move,
    with the cell before it, and each stop of a tour. `mover` defaults to the route's own.

    The time depends on the route's length and the radius, and on the map only if the route pushes blocks.
    """
    if not isinstance(way, Route):
        hint = "; there is no route, so test for that first" if way is None else ""
        raise TypeError(f"expected a Route, not {type(way).__name__}{hint}")
    mover, radius = way._mover if mover is None else checked_mover(mover), non_negative(radius, "radius")
    with seen_by(checked_grid(grid), mover, None) as seen:
        rulebook = seen._tiles().rulebook(seen._board, mover)
        if (index := first_misfit(rulebook, way._path, bool(grid._pending_homes()))) is not None:
            pos = way.cells[index]
            raise _misfit(pos, "the mover cannot go there" if grid._board.locate(pos) else "that is off the grid")
        return turning_points(_rulebook_along(way, grid, seen._board, mover), way._path, radius, _stops_on(way), Pos)


def _misfit(pos: Pos, cause: object) -> ValueError:
    return ValueError(f"the route does not fit this grid at {tuple(pos)}: {cause}; ask for a new route")


def _stops_on(way: Route) -> list[int]:
    """Return the index of the cell at which a tour makes each of its stops."""
    left, indices, body = set(way._stops), [], range(way._mover.size)
    for index, (x, y) in enumerate(way.cells if left else ()):
        if made := left.intersection((x + dx, y + dy) for dx, dy in product(body, body)):
            left -= made
            indices.append(index)
    return indices


def _rulebook_along(way: Route, grid: Grid, board: Board, mover: Mover) -> Rulebook:
    """Return the rules by which to judge lines. If the route changes nothing, gates stay as they are now."""
    if way._path.has_pushes() or grid._pending_homes():
        board = copy_of(board)
        put_all(board, [board.cell_at(*pos) for pos in _cells_in_flux(way, grid, mover)], SOLID, 0, 0)
    return grid._tiles().rulebook(board, mover, fixed=way._path.only_moves() and not grid._pending_homes())


def _cells_in_flux(way: Route, grid: Grid, mover: Mover) -> set[Pos]:
    """Return the cells that hold a block at some time on a route, and those at which it leaves a map to reset it."""
    cells, played, here = set(grid._pending_homes()), grid.copy(), way.cells[0]
    # Only a route that pushes is replayed, since a field's would press the switches that the field ignores.
    for step in way.steps if way._path.has_pushes() else ():
        try:
            outcome = played._play(step, mover, here)
        except ValueError as error:
            raise _misfit(step.pos, error) from None
        cells.update(pos for pos, tile in outcome.edits.items() if isinstance(tile, Block))
        mover, here = outcome.mover, here if step.action == "use" else step.pos
    for one, other in pairwise(way.cells) if grid.resets else ():
        if grid._atlas.area_at(one) != grid._atlas.area_at(other):
            cells |= {one, other}
    return cells
