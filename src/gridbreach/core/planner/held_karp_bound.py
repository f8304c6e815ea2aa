"""A lower bound for tours: the way to the nearest stop left, a spanning tree of those stops, and the way out.

A tour enters and leaves each stop once, so a node penalty on every way to or from a stop changes all tours alike.
Penalties that make the tree look like a path raise the bound (Held and Karp, 1970). Here they are subtracted.
"""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import bint, cast, declare, double, int as cint, longlong, p_double, p_ulonglong, void
from cython.cimports.libc.math import INFINITY, ceil, floor

if not compiled:
    from ..containers.memory import Arena, IntVector, take_doubles
    from ..task.task import Task, has_bit
    from .pattern_database import PatternDatabase
    from .poi_graph import PoiGraph

MOST_STOPS = declare(cint, 64)
# Fewer stops are toured in less time than it takes to find their penalties.
FEWEST_PENALISED = declare(cint, 10)
SUBGRADIENT_ROUNDS = declare(cint, 100)


@final
@cclass
class HeldKarpBound:
    """Knows the costs, with every barrier open, from each POI to each of the first `count` stops."""

    arena: Arena
    task: Task
    count: cint
    to_stop: p_double
    to_goal: p_double
    penalties: double[64]
    # The cheaper of the two ways between each pair of stops, less both penalties.
    between: p_double
    # How many ways met at each stop in the last tree that was asked to count them.
    degrees: cint[64]
    # The stops not yet made in the world that `list_left` was last given.
    left: cint[64]
    left_count: cint

    def __init__(self, graph: PoiGraph, count: cint) -> None:
        self.arena, self.task, self.count = Arena(), graph.task, count
        self.to_stop = take_doubles(self.arena, cast(longlong, count) * graph.count)
        self.between, self.to_goal = take_doubles(self.arena, count * count), take_doubles(self.arena, count)
        for index in range(count * count):
            self.between[index] = self.to_goal[index // count] = INFINITY
        visits = self.list_visits(graph)
        for stop in range(count):
            table: PatternDatabase = PatternDatabase(graph, IntVector(), 1)
            for visited, poi in visits:
                if visited == stop:
                    table.end_at(poi, 0)
            with nogil:
                table.fill()
                for origin in range(graph.count):
                    self.to_stop[cast(longlong, origin) * count + stop] = table.costs[origin]
            for visited, poi in visits:
                other: cint = visited
                cost: double = min(table.costs[cast(cint, poi)], self.between[other * count + stop])
                self.between[other * count + stop] = self.between[stop * count + other] = cost
        table = PatternDatabase(graph, IntVector(), 1)
        with nogil:
            table.end_at_goals()
            table.fill()
        for visited, poi in visits:
            other = visited
            self.to_goal[other] = min(self.to_goal[other], table.costs[cast(cint, poi)])
        if count >= FEWEST_PENALISED:
            self.find_penalties(graph.poi_of(self.task.start))

    @cfunc
    def find_penalties(self, start: cint) -> cint:
        """Raise the penalty where the tree ends and lower it where it forks, by ever smaller steps."""
        self.left_count = self.count
        for stop in range(self.count):
            self.left[stop] = stop
        step = self.bound(start, self.rest(False)) / self.count / 4
        for _ in range(SUBGRADIENT_ROUNDS if step < 2.0**32 else 0):
            self.rest(True)
            self.degrees[self.nearest(start)] += 1
            for stop in range(self.count):
                change = step * (2 - self.degrees[stop])
                # Sixteenths add up without rounding.
                self.add_penalty(stop, floor(16 * change + 0.5) / 16 if self.task.all_open.whole else change)
            step *= 0.94

    @cfunc
    def add_penalty(self, stop: cint, change: double) -> cint:
        self.penalties[stop] += change
        for other in range(self.count):
            self.between[stop * self.count + other] -= change
            self.between[other * self.count + stop] -= change

    @cfunc
    def list_visits(self, graph: PoiGraph) -> list[tuple[int, int]]:
        """Return each (stop, POI) such that entering the POI makes the stop."""
        visits = []
        for index in range(self.task.event_cells.size):
            cell = self.task.event_cells.items[index]
            entry = self.task.first_stop(cell)
            while entry:
                if self.task.stop_chain.items[entry] < self.count:
                    visits.append((self.task.stop_chain.items[entry], graph.poi_of(cell)))
                entry = self.task.stop_chain.items[entry + 1]
        return visits

    @cfunc
    @nogil
    @exceptval(check=False)
    def list_left(self, packed: p_ulonglong) -> void:
        self.left_count = 0
        for stop in range(self.count):
            self.left[self.left_count] = stop
            self.left_count += not has_bit(packed, self.task.stop_bits.items[stop])

    @cfunc
    @nogil
    @exceptval(check=False)
    def rest(self, counts_degrees: bint) -> double:
        """Return the bound from the first of the stops left onward, by Prim's algorithm."""
        if not self.left_count:
            return 0
        outside = declare(cint[64])
        gaps = declare(double[64])
        total: double = 0
        last = self.left[0]
        for index in range(self.left_count):
            stop = self.left[index]
            outside[index], gaps[index], self.degrees[stop] = stop, INFINITY, 0
            total += 2 * self.penalties[stop]
            if self.to_goal[stop] - self.penalties[stop] < self.to_goal[last] - self.penalties[last]:
                last = stop
        self.degrees[last] = 1
        # The stops in the tree follow those outside, the latest first.
        for size in range(self.left_count - 1, 0, -1):
            costs = self.between + outside[size] * self.count
            nearest: cint = 0
            least: double = INFINITY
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
        return total + self.to_goal[last] - self.penalties[last]

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def nearest(self, poi: cint) -> cint:
        """Return the stop left that is nearest to a POI, after its penalty."""
        costs = self.to_stop + cast(longlong, poi) * self.count
        nearest = self.left[0]
        for index in range(1, self.left_count):
            stop = self.left[index]
            if costs[stop] - self.penalties[stop] < costs[nearest] - self.penalties[nearest]:
                nearest = stop
        return nearest

    @cfunc
    @nogil
    @exceptval(check=False)
    def bound(self, poi: cint, rest: double) -> double:
        costs = self.to_stop + cast(longlong, poi) * self.count
        nearest: double = INFINITY if self.left_count else 0
        farthest: double = 0
        for index in range(self.left_count):
            stop = self.left[index]
            nearest = min(nearest, costs[stop] - self.penalties[stop])
            farthest = max(farthest, costs[stop] + self.to_goal[stop])
        return max(ceil(nearest + rest) if self.task.all_open.whole else nearest + rest, farthest)
