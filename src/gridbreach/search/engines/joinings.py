"""Ever cheaper ways to join places by tunnels that go both ways: Steiner trees in the graph of regions and walls."""

from collections.abc import Iterator
from math import fsum, inf
from typing import NamedTuple

from gridbreach.core import Board, DreyfusWagner, NeededWalls, WallGraph, WallSearch, check_deadline, dual_ascent
from gridbreach.model.definitions import TileSet
from gridbreach.model.encoding import HARD_WALL, WALL
from gridbreach.model.mover import WALKER, Mover
from gridbreach.model.validation import LARGEST_EXACT

from .region_dispatch import numbered_regions

_MOST_EXACT = 6
_DIGGER = Mover(breaks=inf)
# For each tree that is grown in turn, how far it leans towards the arcs that the dual ascent has paid for.
_DISCOUNTS = [0.5, 0.25, 0, 0]
# Another tree seldom gains a hundredth, so none is grown once the bound is within this share.
_NEAR_ENOUGH = 0.08


class Joining(NamedTuple):
    """The cells of the walls to remove. No joining costs less than `bound`."""

    walls: list[int]
    cost: float
    bound: float


def hardness_of(board: Board, walls: list[int]) -> float:
    """No total is exact beyond LARGEST_EXACT, so no wall counts for more. The sum then stays finite."""
    return fsum(min(value, LARGEST_EXACT) if code == HARD_WALL else 1 for code, value in map(board.get, walls))


def wall_graph(board: Board, tiles: TileSet, cells: list[int] | None) -> WallGraph:
    check_deadline()
    numbers, sizes = numbered_regions(board, tiles, WALKER)
    return WallGraph(tiles.rulebook(board, _DIGGER, fixed=True), numbers, len(sizes) - 1, cells)


def joinings(board: Board, tiles: TileSet, cells: list[int] | None) -> Iterator[Joining]:
    """Yield the best joining so far of these cells, or of all regions. There is none if it cannot be done."""
    given = [cell for cell in cells or () if board.get(cell)[0] in (WALL, HARD_WALL)]
    for walls, gap in _better_trees(wall_graph(board, tiles, cells)):
        cost = hardness_of(board, given + walls)
        yield Joining(given + walls, cost, cost - gap)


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
