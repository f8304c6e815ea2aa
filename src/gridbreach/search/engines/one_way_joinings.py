"""Joins places on a map where some moves go one way.

The same map with all moves going both ways gives the bound. Its walls mostly do for the real one, and if not, more
tunnels are added. Each joining is tried on the real map, since a hole may also take a move away.
"""

from collections import deque
from collections.abc import Iterator
from math import inf

import numpy as np
from numpy.typing import NDArray

from gridbreach.core import CARRIER_FEATURES, Board, check_deadline, copy_of, put_all
from gridbreach.model.arrays import code_array, value_array
from gridbreach.model.definitions import Definitions, TileSet
from gridbreach.model.encoding import FLOOR, HARD_WALL, WALL
from gridbreach.model.errors import SearchLimit
from gridbreach.model.mover import WALKER

from .joinings import Joining, hardness_of, joinings, wall_graph
from .region_dispatch import numbered_regions
from .two_way import DIRECTED_CODES, two_way

# Sets of walls are tried one by one if they are this few, and if that reads no more cells than this.
_MOST_SETS, _MOST_CELLS_TRIED = 2**10, 2**22


def one_way_joinings(
    board: Board, tiles: TileSet, cells: list[int] | None, relaxed: tuple[Board, TileSet]
) -> Iterator[Joining]:
    """Yield as `joinings` does, or raise SearchLimit if none is found and there may be one."""
    plain = _plain_places(board, tiles) if cells is None else cells
    places = _with_patches(board, tiles, plain) if cells is None else cells

    def places_on(dug: Board) -> list[int]:
        # A hole that carries a mover on may have split a region.
        return _with_patches(dug, tiles, _plain_places(dug, tiles)) if cells is None else cells

    def joins(walls: list[int]) -> bool:
        numbers = _numbers(dug := _dug(board, walls), tiles)
        # The first test is the quick one, and most sets of walls fail it.
        return _are_joined(dug, numbers, plain) and (cells is not None or _are_joined(dug, numbers, places_on(dug)))

    def beginnings(least: Joining) -> Iterator[list[int]]:
        yield from (least.walls, [])
        # This is read only after those two have been tried.
        if not best and tiles.wiring.links and (on_foot := _last(joinings(*_without_links(*relaxed), places))):
            yield on_foot.walls

    best = least = None
    for least in joinings(*relaxed, places):
        if joins(least.walls):
            yield (best := least)
    if not least:
        return
    if best:
        yield (best := best._replace(bound=least.bound))
    for first in beginnings(least):
        if best and best.cost <= least.cost:
            break
        rest = _last(joinings(dug := _dug(board, first), tiles, places_on(dug)))
        # Among doors that steer, reaching is not transitive, so even tunnels that go both ways are tried.
        if rest and joins(walls := first + rest.walls):
            cost = hardness_of(board, walls)
            if not best or cost < best.cost:
                yield (best := Joining(walls, cost, least.bound))
    if best and best.cost <= best.bound:
        return
    if (cheaper := _few_wall_sets(board, best.cost if best else inf)) is not None:
        if proven := next((joining for joining in cheaper if joins(joining.walls)), best):
            yield proven._replace(bound=proven.cost)
    elif not best and not _is_hopeless(board, tiles, places):
        raise SearchLimit(
            "undecided: ice, ledges, conveyors, door groups, or links or fences that go one way spoil every tunnel "
            "that was tried; name fewer places, or join the map before those are laid"
        )


def _last(found: Iterator[Joining]) -> Joining | None:
    return next(iter(deque(found, maxlen=1)), None)


def _is_hopeless(board: Board, tiles: TileSet, places: list[int]) -> bool:
    """Where nothing carries a mover, a hole takes no move away. So if removing every wall fails, so does all else."""
    if board.features & CARRIER_FEATURES:
        return False
    dug = _dug(board, board.cells_with(WALL) + board.cells_with(HARD_WALL))
    return not _are_joined(dug, _numbers(dug, tiles), places)


def _few_wall_sets(board: Board, cost: float) -> list[Joining] | None:
    """Return every set of walls that costs less, the cheapest first; or None if there are too many to try."""
    most = min(_MOST_SETS, 1 + _MOST_CELLS_TRIED // (board.width * board.height))
    sets = [Joining([], 0.0, 0.0)]
    codes = code_array(board)
    is_cheap = ((codes == WALL) & (cost > 1)) | ((codes == HARD_WALL) & (value_array(board) < cost))
    for y, x in np.argwhere(is_cheap)[:most].tolist():
        larger = ([*walls, board.cell_at(x, y)] for walls, _, _ in sets)
        sets += [Joining(walls, total, 0.0) for walls in larger if (total := hardness_of(board, walls)) < cost]
        if len(sets) > most:
            return None
    return sorted(sets, key=lambda joining: (joining.cost, len(joining.walls)))


def _are_joined(board: Board, numbers: NDArray[np.int32], cells: list[int]) -> bool:
    regions = set(numbers[_indices(board, cells)].tolist())
    return len(regions) < 2 and 0 not in regions


def _plain_places(board: Board, tiles: TileSet) -> list[int]:
    """Return a cell of each region that has plain ground."""
    cells: list[int] = wall_graph(board, tiles, None).first_cells
    return cells


def _with_patches(board: Board, tiles: TileSet, cells: list[int]) -> list[int]:
    """Add a cell of each patch of ice or forced links that touches none of these cells' regions.

    Ledges and conveyors are only ways between places.
    """
    if not board.features & CARRIER_FEATURES or not (relaxed := two_way(board, tiles)):
        return cells
    numbers, patches = _numbers(board, tiles), _numbers(*_without_links(*relaxed))
    touched = patches[np.isin(numbers, numbers[_indices(board, cells)])]
    steers = np.isin(code_array(board).ravel(), DIRECTED_CODES)
    apart = np.flatnonzero((numbers > 0) & ~steers & ~np.isin(patches, touched))
    firsts: list[int] = apart[np.unique(patches[apart], return_index=True)[1]].tolist()
    return [*cells, *(board.cell_at(index % board.width, index // board.width) for index in firsts)]


def _numbers(board: Board, tiles: TileSet) -> NDArray[np.int32]:
    """Return each cell's region, row by row."""
    check_deadline()
    return np.frombuffer(numbered_regions(board, tiles, WALKER)[0], np.int32)


def _indices(board: Board, cells: list[int]) -> list[int]:
    return [y * board.width + x for x, y in map(board.xy_of, cells)]


def _dug(board: Board, walls: list[int]) -> Board:
    put_all(dug := copy_of(board), walls, FLOOR, 0, 0)
    return dug


def _without_links(board: Board, tiles: TileSet) -> tuple[Board, TileSet]:
    board, definitions = copy_of(board), Definitions(tiles)
    definitions.unlink(board, *[link[:2] for link in tiles.wiring.links])
    return board, definitions.now()
