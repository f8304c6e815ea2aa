"""A queue of ways into cells, sorted only roughly, for searches that correct their labels."""

import cython
from cython.cimports.libc.stdlib import free
from cython.cimports.libc.string import memset

if not cython.compiled:
    from .board import Board
    from .memory import Ints, doubled, resized, zeroed

Arrival = cython.struct(
    cost=cython.double, total=cython.double, cell=cython.int, parent=cython.int, heading=cython.int, below=cython.int
)


@cython.final
@cython.cclass
class Shelves:
    """Each shelf is a stack of arrivals whose estimated totals lie in one narrow band, so nothing is compared.

    An arrival may come off before a cheaper one on the same shelf. The cheaper one then replaces it and is
    expanded in turn, so costs are still exact once every shelf up to the answer's is empty.
    """

    arrivals: cython.pointer[Arrival]
    count: cython.int
    capacity: cython.int
    # Per cell, the cheapest arrival so far. Arrival 0 means none.
    best: cython.p_int
    cells: cython.int
    tops: Ints
    shelf: cython.int
    floor: cython.double
    per_cost: cython.double

    def __cinit__(self) -> None:
        self.tops = Ints()

    def __dealloc__(self) -> None:
        free(self.arrivals)
        free(self.best)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def begin(self, cells: cython.int, least_total: cython.double, band: cython.double) -> cython.int:
        self.clear()
        if self.cells < cells:
            best = cython.cast(cython.p_int, zeroed(cells, 4))
            free(self.best)
            self.best, self.cells = best, cells
        self.floor, self.per_cost = least_total, 1 / band

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def clear(self) -> cython.void:
        for index in range(1, self.count):
            self.best[self.arrivals[index].cell] = 0
        self.count = 1
        self.tops.size = self.shelf = 0

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def improves(self, cell: cython.int, cost: cython.double) -> cython.bint:
        return not self.best[cell] or cost < self.arrivals[self.best[cell]].cost * (1 - 2.0**-42)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def put(
        self, parent: cython.int, cell: cython.int, cost: cython.double, total: cython.double, heading: cython.int
    ) -> cython.int:
        shelf: cython.int = max(cython.cast(cython.int, (total - self.floor) * self.per_cost), self.shelf)
        if shelf >= self.tops.size or self.count >= self.capacity:
            self.make_room(shelf)
        arrival = self.arrivals + self.count
        arrival.cost, arrival.total, arrival.cell, arrival.parent, arrival.heading = (
            cost,
            total,
            cell,
            parent,
            heading,
        )
        arrival.below = self.tops.items[shelf]
        self.tops.items[shelf] = self.best[cell] = self.count
        self.count += 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def make_room(self, shelf: cython.int) -> cython.int:
        if shelf >= self.tops.size:
            self.tops.reserve(shelf + 64)
            memset(self.tops.items + self.tops.size, 0, 4 * cython.cast(cython.longlong, shelf + 64 - self.tops.size))
            self.tops.size = shelf + 64
        if self.count >= self.capacity:
            self.arrivals = cython.cast(
                cython.pointer[Arrival], resized(self.arrivals, doubled(self.capacity), cython.sizeof(Arrival))
            )
            self.capacity = doubled(self.capacity)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def take(self, ceiling: cython.double) -> cython.int:
        """Return an arrival that is its cell's best and whose total is under the ceiling, or 0 if none is left."""
        tops = self.tops.items
        while self.shelf < self.tops.size:
            index = tops[self.shelf]
            if not index:
                self.shelf += 1
                if self.shelf > (ceiling - self.floor) * self.per_cost:
                    break
                continue
            arrival = self.arrivals + index
            tops[self.shelf] = arrival.below
            if arrival.total < ceiling and self.best[arrival.cell] == index:
                return index
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def trace(self, board: Board, index: cython.int, path: Ints) -> cython.int:
        """Write the cells that lead to an arrival, and return how many of its moves are diagonal.

        Between an arrival and its parent, the diagonal moves come first.
        """
        diagonals: cython.int = 0
        path.size = 0
        while self.arrivals[index].parent:
            cell, index = self.arrivals[index].cell, self.arrivals[index].parent
            across: cython.int = board.x_of(cell) - board.x_of(self.arrivals[index].cell)
            down: cython.int = board.y_of(cell) - board.y_of(self.arrivals[index].cell)
            sideways: cython.int = (across > 0) - (across < 0)
            upright: cython.int = ((down > 0) - (down < 0)) * board.stride
            across, down = abs(across), abs(down)
            diagonals += min(across, down)
            for left in range(max(across, down), 0, -1):
                path.push(cell)
                cell -= (sideways if left <= across else 0) + (upright if left <= down else 0)
        path.push(self.arrivals[index].cell)
        path.reverse()
        return diagonals
