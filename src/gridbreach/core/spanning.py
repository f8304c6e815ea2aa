"""A lower bound for tours: the way to the nearest stop left, a spanning tree of those stops, and the way out."""

import cython
from cython.cimports.libc.math import INFINITY

if not cython.compiled:
    from .bounds import Bounds
    from .memory import Arena, Ints, take_doubles
    from .places import Places
    from .puzzle import Puzzle, has_flag

MOST_STOPS = cython.declare(cython.int, 64)


@cython.final
@cython.cclass
class Spanning:
    """Knows the costs, with every gate open, from each place to each of the first `count` stops."""

    arena: Arena
    puzzle: Puzzle
    count: cython.int
    to_stop: cython.p_double
    between: cython.p_double
    to_goal: cython.p_double
    # The stops not yet made in the row that `list_left` was last given.
    left: cython.int[64]
    left_count: cython.int

    def __init__(self, places: Places, count: cython.int) -> None:
        self.arena, self.puzzle, self.count = Arena(), places.puzzle, count
        self.to_stop = take_doubles(self.arena, cython.cast(cython.longlong, count) * places.count)
        self.between, self.to_goal = take_doubles(self.arena, count * count), take_doubles(self.arena, count)
        for index in range(count * count):
            self.between[index] = self.to_goal[index // count] = INFINITY
        visits = self.list_visits(places)
        for stop in range(count):
            table: Bounds = Bounds(places, Ints(), 1)
            for visited, place in visits:
                if visited == stop:
                    table.end_at(place, 0)
            with cython.nogil:
                table.fill()
                for origin in range(places.count):
                    self.to_stop[cython.cast(cython.longlong, origin) * count + stop] = table.costs[origin]
            for visited, place in visits:
                other: cython.int = visited
                cost: cython.double = min(
                    table.costs[cython.cast(cython.int, place)], self.between[other * count + stop]
                )
                self.between[other * count + stop] = self.between[stop * count + other] = cost
        table = Bounds(places, Ints(), 1)
        with cython.nogil:
            table.end_at_goals()
            table.fill()
        for visited, place in visits:
            other = visited
            self.to_goal[other] = min(self.to_goal[other], table.costs[cython.cast(cython.int, place)])

    @cython.cfunc
    def list_visits(self, places: Places) -> list[tuple[int, int]]:
        """Return each (stop, place) such that entering the place makes the stop."""
        visits = []
        for index in range(self.puzzle.features.size):
            cell = self.puzzle.features.items[index]
            link = self.puzzle.first_stop(cell)
            while link:
                if self.puzzle.stop_links.items[link] < self.count:
                    visits.append((self.puzzle.stop_links.items[link], places.place_of(cell)))
                link = self.puzzle.stop_links.items[link + 1]
        return visits

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def list_left(self, row: cython.p_ulonglong) -> cython.void:
        self.left_count = 0
        for stop in range(self.count):
            self.left[self.left_count] = stop
            self.left_count += not has_flag(row, self.puzzle.stop_flags.items[stop])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def rest(self) -> cython.double:
        """Return the bound from the first of the stops left onward, by Prim's algorithm."""
        outside = cython.declare(cython.int[64])
        gaps = cython.declare(cython.double[64])
        total: cython.double = INFINITY if self.left_count else 0
        for index in range(self.left_count):
            outside[index], gaps[index] = self.left[index], INFINITY
            total = min(total, self.to_goal[self.left[index]])
        # The stop that joined the tree last sits just past the end of those outside.
        for size in range(self.left_count - 1, 0, -1):
            costs = self.between + outside[size] * self.count
            nearest: cython.int = 0
            least: cython.double = INFINITY
            for index in range(size):
                gaps[index] = min(gaps[index], costs[outside[index]])
                if gaps[index] < least:
                    nearest, least = index, gaps[index]
            total += least
            outside[nearest], outside[size - 1] = outside[size - 1], outside[nearest]
            gaps[nearest] = gaps[size - 1]
        return total

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def bound(self, place: cython.int, rest: cython.double) -> cython.double:
        costs = self.to_stop + cython.cast(cython.longlong, place) * self.count
        nearest: cython.double = INFINITY if self.left_count else 0
        farthest: cython.double = 0
        for index in range(self.left_count):
            stop = self.left[index]
            nearest, farthest = min(nearest, costs[stop]), max(farthest, costs[stop] + self.to_goal[stop])
        return max(nearest + rest, farthest)
