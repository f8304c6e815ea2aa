"""The ways into cells that jump-point search has found, each one straight or diagonal run from its parent."""

import cython
from cython.cimports.libc.stdlib import free

if not cython.compiled:
    from .board import Board
    from .heap import NOISE
    from .memory import Ints, doubled, resized, zeroed
    from .shelves import Shelves

Arrival = cython.struct(cost=cython.double, total=cython.double, cell=cython.int, parent=cython.int, heading=cython.int)


@cython.final
@cython.cclass
class Arrivals:
    arrivals: cython.pointer[Arrival]
    count: cython.int
    capacity: cython.int
    # Per cell, the cheapest arrival so far. Arrival 0 means none.
    best: cython.p_int
    cells: cython.int
    shelves: Shelves

    def __cinit__(self) -> None:
        self.shelves = Shelves()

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
        self.shelves.begin(least_total, band)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def clear(self) -> cython.void:
        for index in range(1, self.count):
            self.best[self.arrivals[index].cell] = 0
        self.count = 1

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def improves(self, cell: cython.int, cost: cython.double) -> cython.bint:
        return not self.best[cell] or cost < self.arrivals[self.best[cell]].cost * (1 - NOISE)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def put(
        self, parent: cython.int, cell: cython.int, cost: cython.double, total: cython.double, heading: cython.int
    ) -> cython.int:
        if self.count >= self.capacity:
            self.arrivals = cython.cast(
                cython.pointer[Arrival], resized(self.arrivals, doubled(self.capacity), cython.sizeof(Arrival))
            )
            self.capacity = doubled(self.capacity)
        arrival = self.arrivals + self.count
        arrival.cost, arrival.total, arrival.cell, arrival.parent, arrival.heading = cost, total, cell, parent, heading
        self.best[cell] = self.count
        self.count += 1
        self.shelves.put(self.best[cell], total)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def take(self, ceiling: cython.double) -> cython.int:
        """Return an arrival that is its cell's best and whose total is under the ceiling, or 0 if none is left."""
        index = self.shelves.take(ceiling)
        while index and (self.arrivals[index].total >= ceiling or self.best[self.arrivals[index].cell] != index):
            index = self.shelves.take(ceiling)
        return index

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
