"""The costs of walking over plain floor from one point of interest (POI) to the others."""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import bint, double, int as cint
from cython.cimports.libc.float import DBL_MAX
from cython.cimports.libc.math import INFINITY

if not compiled:
    from ..containers.memory import IntVector
    from ..domain.board import Board
    from ..domain.board_builders import copy_of
    from ..domain.cell_codes import EXCLUDED, FLOOR, SOLID, is_floor, is_ledge
    from ..domain.features import LEDGES
    from ..domain.geometry import NO_HEADING
    from ..domain.goals import goals_at
    from ..domain.moves import MoveRules, rules_on
    from ..grid_search.dial import Dial, suits_dial
    from ..grid_search.label_astar import LabelAStar
    from ..grid_search.router import borrow_router, return_router
    from ..reachability.region_graph import RegionGraph


@final
@cclass
class PoiDistances:
    """A board with the POIs taken out, and whichever search suits it."""

    regions: RegionGraph
    rules: MoveRules
    dial: Dial
    search: LabelAStar
    seeds: IntVector
    # Whether every way may be walked backward, so that one search serves both of its ends.
    two_way: bint

    def __init__(self, regions: RegionGraph, cells: IntVector) -> None:
        """`cells` has the cell of each POI, by its number. Those start at 1, so the first entry is unused."""
        self.regions, rules = regions, regions.task.all_open
        board: Board = copy_of(rules.board)
        for index in range(1, cells.size):
            board.put(cells.items[index], SOLID if is_ledge(board.codes[cells.items[index]]) else EXCLUDED, 0)
        self.rules, self.seeds = rules_on(board, rules, 0, 1, b""), IntVector()
        if not board.features & LEDGES and suits_dial(self.rules, 0, 1):
            self.dial, self.two_way = Dial(), not rules.features & LEDGES
            self.dial.allow_floor(board, 1)
            self.dial.allow(FLOOR, 1)
            self.dial.lay_out(board, 1)
        else:
            self.search = LabelAStar()
            self.search.begin(self.rules, goals_at(self.rules, []), 0, INFINITY)

    @cfunc
    @nogil
    @exceptval(-1)
    def search_from(self, origin: cint, ends: IntVector) -> cint:
        """Find the cost from a POI's cell to the floor round each of the cells in `ends`."""
        if self.dial is None:
            self.search.clear()
            self.search.offer(0, origin, 0, 0, NO_HEADING)
            index = self.search.settle()
            while index:
                self.search.expand(index)
                index = self.search.settle()
            return 0
        self.dial.refill(self.rules.board)
        self.dial.unvisited[origin] = FLOOR
        self.dial.awaited.size = self.seeds.size = 0
        for index in range(4 * ends.size):
            cell = ends.items[index >> 2] + self.rules.board.offsets[index & 3]
            if self.is_beside(origin, self.regions.node_at[cell]):
                self.dial.awaited.push(cell)
        self.dial.awaited.push(origin)
        self.seeds.push(1)
        self.seeds.push(origin)
        self.dial.run(self.seeds)

    @cfunc
    @nogil
    @exceptval(check=False)
    def is_beside(self, cell: cint, node: cint) -> bint:
        for heading in range(4):
            if self.regions.node_at[cell + self.rules.board.offsets[heading]] == node:
                return True
        return False

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def cost_to(self, cell: cint) -> double:
        """Return what the last search found for a cell next to one of its ends."""
        code = self.rules.board.codes[cell]
        if self.dial is None:
            label = self.search.visits[cell].settled
            return min(self.search.labels[label].cost, DBL_MAX) if label and code != EXCLUDED else INFINITY
        # The seed's distance is 1, and its own cell adds 1 more.
        return self.dial.distance_of(cell) - 2 if is_floor(code) and not self.dial.unvisited[cell] else INFINITY

    @cfunc
    def walk(self, origin: cint, end: cint, backward: bint, path: IntVector) -> cint:
        """Add the cells after a POI's, up to a cell of floor; or backward, all from that cell to the POI's."""
        router = borrow_router()
        router.cheapest(self.rules, origin, [end], INFINITY)
        if backward:
            router.path.reverse()
        path.extend(router.path.items + (not backward), router.path.size - (not backward))
        return_router(router, self.rules)
