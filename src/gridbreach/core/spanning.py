"""A lower bound for tours: the way to the nearest stop left, a spanning tree of those stops, and the way out.

A tour enters and leaves each stop once, so a discount on every way to or from a stop changes all tours alike.
Discounts that make the tree look like a path raise the bound (Held and Karp, 1970).
"""

import cython
from cython.cimports.libc.math import INFINITY, ceil, floor

if not cython.compiled:
    from .bounds import Bounds
    from .memory import Arena, Ints, take_doubles
    from .places import Places
    from .puzzle import Puzzle, has_flag

MOST_STOPS = cython.declare(cython.int, 64)
# Fewer stops are toured in less time than it takes to find their discounts.
FEWEST_DISCOUNTED = cython.declare(cython.int, 10)
DISCOUNT_ROUNDS = cython.declare(cython.int, 100)


@cython.final
@cython.cclass
class Spanning:
    """Knows the costs, with every gate open, from each place to each of the first `count` stops."""

    arena: Arena
    puzzle: Puzzle
    count: cython.int
    to_stop: cython.p_double
    to_goal: cython.p_double
    discounts: cython.double[64]
    # The cheaper of the two ways between each pair of stops, less both discounts.
    between: cython.p_double
    # How many ways met at each stop in the last tree that was asked to count them.
    degrees: cython.int[64]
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
        if count >= FEWEST_DISCOUNTED:
            self.find_discounts(places.place_of(self.puzzle.start))

    @cython.cfunc
    def find_discounts(self, start: cython.int) -> cython.int:
        """Raise the discount where the tree ends and lower it where it forks, by ever smaller steps."""
        self.left_count = self.count
        for stop in range(self.count):
            self.left[stop] = stop
        step = self.bound(start, self.rest(False)) / self.count / 4
        for _ in range(DISCOUNT_ROUNDS if step < 2.0**32 else 0):
            self.rest(True)
            self.degrees[self.nearest(start)] += 1
            for stop in range(self.count):
                change = step * (2 - self.degrees[stop])
                # Sixteenths add up without rounding.
                self.discount(stop, floor(16 * change + 0.5) / 16 if self.puzzle.loose.whole else change)
            step *= 0.94

    @cython.cfunc
    def discount(self, stop: cython.int, change: cython.double) -> cython.int:
        self.discounts[stop] += change
        for other in range(self.count):
            self.between[stop * self.count + other] -= change
            self.between[other * self.count + stop] -= change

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
    def rest(self, counts_degrees: cython.bint) -> cython.double:
        """Return the bound from the first of the stops left onward, by Prim's algorithm."""
        if not self.left_count:
            return 0
        outside = cython.declare(cython.int[64])
        gaps = cython.declare(cython.double[64])
        total: cython.double = 0
        last = self.left[0]
        for index in range(self.left_count):
            stop = self.left[index]
            outside[index], gaps[index], self.degrees[stop] = stop, INFINITY, 0
            total += 2 * self.discounts[stop]
            if self.to_goal[stop] - self.discounts[stop] < self.to_goal[last] - self.discounts[last]:
                last = stop
        self.degrees[last] = 1
        # The stops in the tree follow those outside, the latest first.
        for size in range(self.left_count - 1, 0, -1):
            costs = self.between + outside[size] * self.count
            nearest: cython.int = 0
            least: cython.double = INFINITY
            for index in range(size):
                gaps[index] = min(gaps[index], costs[outside[index]])
                if gaps[index] < least:
                    nearest, least = index, gaps[index]
            total += least
            for inside in range(size, self.left_count if counts_degrees else 0):
                if self.between[outside[inside] * self.count + outside[nearest]] == least:
                    self.degrees[outside[inside]] += 1
                    self.degrees[outside[nearest]] += 1
                    break
            outside[nearest], outside[size - 1] = outside[size - 1], outside[nearest]
            gaps[nearest] = gaps[size - 1]
        return total + self.to_goal[last] - self.discounts[last]

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def nearest(self, place: cython.int) -> cython.int:
        """Return the stop left that is nearest to a place, after its discount."""
        costs = self.to_stop + cython.cast(cython.longlong, place) * self.count
        nearest = self.left[0]
        for index in range(1, self.left_count):
            stop = self.left[index]
            if costs[stop] - self.discounts[stop] < costs[nearest] - self.discounts[nearest]:
                nearest = stop
        return nearest

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def bound(self, place: cython.int, rest: cython.double) -> cython.double:
        costs = self.to_stop + cython.cast(cython.longlong, place) * self.count
        nearest: cython.double = INFINITY if self.left_count else 0
        farthest: cython.double = 0
        for index in range(self.left_count):
            stop = self.left[index]
            nearest = min(nearest, costs[stop] - self.discounts[stop])
            farthest = max(farthest, costs[stop] + self.to_goal[stop])
        return max(ceil(nearest + rest) if self.puzzle.loose.whole else nearest + rest, farthest)
