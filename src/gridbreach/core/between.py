"""The plain floor between the planner's places, and the searches that measure it."""

import cython
from cython.cimports.libc.float import DBL_MAX
from cython.cimports.libc.math import INFINITY

if not cython.compiled:
    from .best_first import NO_HEADING, BestFirst
    from .board import Board
    from .codes import FLOOR, KEEP_OFF, SOLID, is_floor, is_ledge
    from .filling import copy_of
    from .memory import Ints
    from .regions import Regions
    from .routing import borrow_router, return_router
    from .rules import Rules, rules_on
    from .spread import Spread, suits_buckets
    from .targets import targets_at


@cython.final
@cython.cclass
class Between:
    """A board with the places taken out, and whichever search suits it."""

    regions: Regions
    rules: Rules
    spread: Spread
    search: BestFirst
    seeds: Ints
    # Whether every way may be walked backward, so that one search serves both of its ends.
    two_way: cython.bint

    def __init__(self, regions: Regions, cells: Ints) -> None:
        """The first of the cells is not a place."""
        self.regions, rules = regions, regions.puzzle.loose
        board: Board = copy_of(rules.board)
        for index in range(1, cells.size):
            board.put(cells.items[index], SOLID if is_ledge(board.codes[cells.items[index]]) else KEEP_OFF, 0)
        self.rules, self.seeds = rules_on(board, rules, 0, 1, b""), Ints()
        if suits_buckets(self.rules, 1):
            self.spread, self.two_way = Spread(), rules.board.ledges() == 0
            self.spread.let_in_floor(board, 1)
            self.spread.let_in(FLOOR, 1)
            self.spread.lay_out(board, 1)
        else:
            self.search = BestFirst()
            self.search.begin(self.rules, targets_at(self.rules, []), 0, INFINITY)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def search_from(self, origin: cython.int, ends: Ints) -> cython.int:
        """Find the cost from a place's cell to the floor round each of the cells in `ends`."""
        if self.spread is None:
            self.search.clear()
            self.search.offer(0, origin, 0, 0, NO_HEADING)
            index = self.search.settle()
            while index:
                self.search.expand(index)
                index = self.search.settle()
            return 0
        self.spread.refill(self.rules.board)
        self.spread.unfound[origin] = FLOOR
        self.spread.awaited.size = self.seeds.size = 0
        for index in range(4 * ends.size):
            cell = ends.items[index >> 2] + self.rules.board.offsets[index & 3]
            if self.is_beside(origin, self.regions.node_at[cell]):
                self.spread.awaited.push(cell)
        self.spread.awaited.push(origin)
        self.seeds.push(1)
        self.seeds.push(origin)
        self.spread.run(self.seeds)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def is_beside(self, cell: cython.int, node: cython.int) -> cython.bint:
        for heading in range(4):
            if self.regions.node_at[cell + self.rules.board.offsets[heading]] == node:
                return True
        return False

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def cost_to(self, cell: cython.int) -> cython.double:
        """Return what the last search found for a cell next to one of its ends."""
        code = self.rules.board.codes[cell]
        if self.spread is None:
            label = self.search.visits[cell].settled
            return min(self.search.labels[label].cost, DBL_MAX) if label and code != KEEP_OFF else INFINITY
        # The seed is found at time 1, and paid for at time 2.
        return self.spread.time_of(cell) - 2 if is_floor(code) and not self.spread.unfound[cell] else INFINITY

    @cython.cfunc
    def walk(self, origin: cython.int, end: cython.int, backward: cython.bint, path: Ints) -> cython.int:
        """Add the cells after a place's, up to a cell of floor; or backward, all from that cell to the place's."""
        router = borrow_router()
        router.cheapest(self.rules, origin, [end], INFINITY)
        if backward:
            router.path.reverse()
        path.extend(router.path.items + (not backward), router.path.size - (not backward))
        return_router(router)
