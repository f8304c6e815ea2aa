"""The cheapest walls to remove so that some places are joined."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from math import fsum, inf
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from gridbreach.core import (
    CARRIER_FEATURES,
    Board,
    DreyfusWagner,
    NeededWalls,
    OutOfTime,
    WallGraph,
    WallSearch,
    check_deadline,
    copy_of,
    dual_ascent,
    put_all,
    window_of,
)
from gridbreach.model.arrays import code_array
from gridbreach.model.definitions import Definitions, TileSet
from gridbreach.model.encoding import FLOOR, HARD_WALL, WALL
from gridbreach.model.errors import CostOverflow, SearchLimit
from gridbreach.model.grid import Grid, checked_grid
from gridbreach.model.mover import WALKER, Mover
from gridbreach.model.pickles import pickled
from gridbreach.model.position import Pos, cells_of, is_array
from gridbreach.model.validation import LARGEST_EXACT
from gridbreach.model.wording import counted

from .engines.region_dispatch import numbered_regions
from .engines.two_way import DIRECTED_CODES, two_way
from .explore import OUTSIDE, _Outside
from .limits import time_limit, undecided
from .views import snapshot_as_seen_by

_MOST_EXACT = 6
_DIGGER = Mover(breaks=inf)
# For each tree that is grown in turn, how far it leans towards the arcs that the dual ascent has paid for.
_DISCOUNTS = [0.5, 0.25, 0, 0]
# Another tree seldom gains a hundredth, so none is grown once the bound is within this share.
_NEAR_ENOUGH = 0.08
# Among one-way moves, sets of walls are tried one by one if they are this few, and that reads no more cells than this.
_MOST_SETS, _MOST_CELLS_TRIED = 2**10, 2**20


@dataclass(frozen=True, repr=False)
class Connection:
    """The walls to remove, in reading order, and their total hardness as `cost`. No joining costs less than `bound`."""

    walls: tuple[Pos, ...]
    cost: float
    bound: float

    def __reduce__(self) -> tuple[Any, ...]:
        return pickled("Connection", walls=self.walls, cost=self.cost, bound=self.bound)

    def __repr__(self) -> str:
        return f"<Connection of {counted(len(self.walls), 'wall')}, cost {self.cost}, bound {self.bound}>"


def connect(
    grid: Grid, places: Iterable[Any] | _Outside | None = None, *, timeout: float | None = None
) -> Connection | None:
    """Return the walls of least total hardness whose removal joins the places by straight steps, or None.

    >>> grid = parse(".%%.\\n#%##\\n#.##")
    >>> connect(grid)
    <Connection of 3 walls, cost 3, bound 3>
    >>> connect(grid, [(0, 0), (1, 2)]).walls
    (Pos(x=1, y=0), Pos(x=1, y=1))

    places: one position, several or a mask; by default, all regions. A place may be OUTSIDE, or a wall, which must go.

    Once the walls are floor, `regions` gives the places one number. So a locked door is solid.

    For up to 6 places, `cost` is the least and equals `bound`. For more it is the best found, in about
    O(cells * log(cells)) time. So it is where ice, ledges or the like are in the way, unless the map is small, and if
    no way round them is found the question is undecided. Then, and past `timeout` seconds, it raises SearchLimit,
    whose `best` is any Connection that was found.
    """
    with time_limit(timeout):
        board, tiles = snapshot_as_seen_by(checked_grid(grid), WALKER, None)
        board, cells = (board, None) if places is None else _with_places(board, places)
        if not (relaxed := two_way(board, tiles)):
            return _joined(board, tiles, cells)
        return _joined_past_one_way_moves(board, tiles, cells, relaxed)


def _graph(board: Board, tiles: TileSet, cells: list[int] | None) -> WallGraph:
    check_deadline()
    numbers, sizes = numbered_regions(board, tiles, WALKER)
    return WallGraph(tiles.rulebook(board, _DIGGER, fixed=True), numbers, len(sizes) - 1, cells)


def _joined(board: Board, tiles: TileSet, cells: list[int] | None) -> Connection | None:
    """Join places by tunnels that go both ways. `bound` and None hold for those alone."""
    graph = _graph(board, tiles, cells)
    given = [cell for cell in cells or () if board.get(cell)[0] in (WALL, HARD_WALL)]
    trees: list[tuple[list[int], float]] = []
    try:
        trees.extend((given + walls, gap) for walls, gap in _better_trees(graph))
    except OutOfTime as cause:
        raise undecided(cause, best=cast(Any, _connection(board, *trees[-1]) if trees else None)) from None
    return _connection(board, *trees[-1]) if trees else None


def _joined_past_one_way_moves(
    board: Board, tiles: TileSet, cells: list[int] | None, relaxed: tuple[Board, TileSet]
) -> Connection | None:
    """The relaxed map gives the bound. Its walls mostly do for the real one, and if not, tunnels that go both ways."""
    best: Connection | None = None
    places = _all_places(board, tiles) if cells is None else cells

    def places_on(dug: Board) -> list[int]:
        # A hole that carries a mover on may have split a region.
        return _all_places(dug, tiles) if cells is None else cells

    def joins(walls: list[int]) -> bool:
        dug = _dug(board, walls)
        return _share_a_region(dug, tiles, places_on(dug))

    def beginnings(least: Connection) -> Iterator[list[int]]:
        yield from (_cells_of(board, least), [])
        if not best and tiles.wiring.links and (on_foot := _joined(*_without_links(*relaxed), places)):
            yield _cells_of(board, on_foot)

    try:
        if not (least := _joined(*relaxed, places)):
            return None
        for first in beginnings(least):
            rest = _joined(dug := _dug(board, first), tiles, places_on(dug))
            # Among doors that steer, reaching is not transitive, so even tunnels that go both ways are tried.
            if rest and joins(walls := first + _cells_of(board, rest)):
                found = replace(_connection(board, walls, 0), bound=least.bound)
                best = best if best and best.cost <= found.cost else found
                if best.cost <= least.cost:
                    break
        if best and best.cost == best.bound:
            return best
        if (cheaper := _few_wall_sets(board, best.cost if best else inf)) is not None:
            proven = next((_connection(board, walls, 0) for walls in cheaper if joins(walls)), best)
            return proven and replace(proven, bound=proven.cost)
    except (OutOfTime, SearchLimit) as cause:
        limit = undecided(cause) if isinstance(cause, OutOfTime) else cause
        limit.best = cast(Any, best)
        raise limit from None
    if best:
        return best
    # Where nothing carries a mover, a hole takes no move away. So if removing every wall fails, so does all else.
    if not board.features & CARRIER_FEATURES and not _share_a_region(_dug(board, _walls_of(board)), tiles, places):
        return None
    raise SearchLimit(
        "undecided: ice, ledges, conveyors, door groups, or links or fences that go one way spoil every tunnel that "
        "was tried; name fewer places, or join the map before those are laid"
    )


def _few_wall_sets(board: Board, cost: float) -> list[list[int]] | None:
    """Return every set of walls that costs less, the cheapest first; or None if there are too many to try."""
    most = min(_MOST_SETS, 1 + _MOST_CELLS_TRIED // (board.width * board.height))
    sets: list[tuple[float, list[int]]] = [(0, [])]
    for wall in _walls_of(board):
        hardness = _hardness(board, wall)
        sets += [(total + hardness, [*walls, wall]) for total, walls in sets if total + hardness < cost]
        if len(sets) > most:
            return None
    return [walls for _, walls in sorted(sets, key=lambda pair: (pair[0], len(pair[1])))]


def _share_a_region(board: Board, tiles: TileSet, cells: list[int]) -> bool:
    numbers = set(_numbers(board, tiles)[_indices(board, cells)].tolist())
    return len(numbers) < 2 and 0 not in numbers


def _all_places(board: Board, tiles: TileSet) -> list[int]:
    """Return a cell of each region that has plain ground, and of each patch of ice or forced links that touches none.

    Ledges and conveyors are only ways between places.
    """
    cells: list[int] = _graph(board, tiles, None).first_cells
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


def _walls_of(board: Board) -> list[int]:
    return board.cells_with(WALL) + board.cells_with(HARD_WALL)


def _hardness(board: Board, wall: int) -> float:
    code, value = board.get(wall)
    return value if code == HARD_WALL else 1


def _dug(board: Board, walls: list[int]) -> Board:
    put_all(dug := copy_of(board), walls, FLOOR, 0, 0)
    return dug


def _without_links(board: Board, tiles: TileSet) -> tuple[Board, TileSet]:
    board, definitions = copy_of(board), Definitions(tiles)
    definitions.unlink(board, *[link[:2] for link in tiles.wiring.links])
    return board, definitions.now()


def _cells_of(board: Board, connection: Connection) -> list[int]:
    return [board.cell_at(x - board.left, y - board.top) for x, y in connection.walls]


def _with_places(board: Board, places: Any) -> tuple[Board, list[int]]:
    """Return the cells of the places. If one is OUTSIDE, they are on a board with a margin of floor to stand for it."""
    if places is OUTSIDE or isinstance(places, Iterator):
        places = [places] if places is OUTSIDE else list(places)
    if is_array(places) or not isinstance(places, Iterable) or all(place is not OUTSIDE for place in places):
        return board, cells_of(board, places, "place")
    others = [place for place in places if place is not OUTSIDE]
    inside = map(board.xy_of, cells_of(board, others[0] if len(others) == 1 else others, "place"))
    framed = window_of(board, -1, -1, board.width + 2, board.height + 2, FLOOR)
    return framed, [framed.cell_at(0, 0), *(framed.cell_at(x + 1, y + 1) for x, y in inside)]


def _better_trees(graph: WallGraph) -> Iterator[tuple[list[int], float]]:
    """Yield the walls, other than terminals, of the best tree so far, and how much less the best of all may cost."""
    terminals, search = graph.terminals, WallSearch(graph)
    # A place where nobody can stand has the node 0.
    if 0 in terminals or (bound := dual_ascent(search)) == inf:
        return
    if len(terminals) < 2:
        yield [], 0
        return
    needed, walls, cost = NeededWalls(graph), list[int](), inf
    for turn, discount in enumerate(_DISCOUNTS):
        # A tree that must pass the forks of the last one lays each tunnel between them anew, by the shortest way.
        stops, first = terminals + graph.forks_among(walls), turn * len(terminals) // len(_DISCOUNTS)
        grown = needed.among(search.grown_tree(stops[first:] + stops[:first], discount))
        if graph.cost_of(grown) <= cost:
            walls, cost = grown, graph.cost_of(grown)
        gap = cost - bound if cost * (1 - graph.tolerance) > bound else 0
        yield walls, gap
        if gap <= _NEAR_ENOUGH * bound:
            break
    if gap and len(terminals) <= _MOST_EXACT:
        cheaper = DreyfusWagner(search).cheaper_tree(bound, cost)
        yield walls if cheaper is None else needed.among(cheaper), 0


def _connection(board: Board, walls: list[int], gap: float) -> Connection:
    hardness = [_hardness(board, wall) for wall in walls]
    if sum(hardness) >= LARGEST_EXACT:
        raise CostOverflow
    cost = fsum(hardness)
    positions = tuple(Pos(x + board.left, y + board.top) for x, y in map(board.xy_of, sorted(walls)))
    return Connection(positions, *(int(total) if total.is_integer() else total for total in (cost, cost - gap)))
