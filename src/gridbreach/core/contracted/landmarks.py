"""A lower bound on the cost that is left, from landmarks: the items, switches and stops that every win must visit.

Costs are those of the delete relaxation, in which a few levers are still followed exactly. The bound is the way to the
nearest landmark that is left, a spanning tree of those, and the way on to a goal.
"""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, bint, cast, declare, double, int as cint, longlong, p_double, struct, ulonglong
from cython.cimports.libc.math import INFINITY

if not compiled:
    from ..containers.binary_heap import BinaryHeap, key_of
    from ..containers.memory import Arena, IntVector, take_doubles, vector_of
    from ..domain.cell_codes import BOMB, GATE, KEY, LOOT, LOOT_IF, SWITCH
    from ..domain.jump_bitmaps import lowest_bit
    from ..interrupts import count_work
    from ..rules.relevance import VOLATILE
    from ..rules.transitions import AT_REST, NO_ACTION, PRESS, Rulebook, stance
    from .flood import AreaFlood
    from .graph import GOAL_CELL, SPECIAL
    from .levers import LeverFlood
    from .walks import Walks

MOST_LANDMARKS = declare(cint, 64)
# Each candidate takes a flood of the whole graph.
MOST_CANDIDATES = declare(cint, 400)

# Per world: a bit for each landmark that is left, the bound from the first of them on (negative until it is known),
# and the setting of the levers.
Remainder = struct(left=ulonglong, cost=double, setting=cint)


@final
@cclass
class LandmarkBound:
    arena: Arena
    walks: Walks
    flood: AreaFlood
    count: cint
    cells: cint[64]
    levers: LeverFlood
    # Per *place*, which is a waypoint in one setting of the levers: the cost to each landmark, and last to a goal.
    costs: p_double
    # Between two landmarks, by the cheaper way round; and from each to a goal.
    between: p_double
    onward: double[64]

    def __init__(self, walks: Walks, flood: AreaFlood, start: cint) -> None:
        """The flood must be over the walks' graph, and the start must be waypoint 1."""
        self.arena, self.walks, self.flood = Arena(), walks, flood
        self.levers = LeverFlood(flood)
        # Triples of (place, index among `prices`, next), in a list for each place that they lead to.
        arrivals: IntVector = vector_of([0, 0, 0])
        first_arrival: IntVector = vector_of([0, 0])
        prices: IntVector = vector_of([0, 0])
        frontier: BinaryHeap = BinaryHeap()
        with nogil:
            self.find_landmarks(start)
            self.reverse_walks(start, arrivals, first_arrival, prices)
            places, width = self.place_count(), self.count + 1
            walks.memory.spend(8.0 * places * width)
            self.costs = take_doubles(self.arena, cast(longlong, places) * width)
            for column in range(width):
                self.fill_column(column, arrivals, first_arrival, prices, frontier)
            self.measure_landmarks()

    @cfunc
    @nogil
    @exceptval(-1)
    def find_landmarks(self, start: cint) -> cint:
        """A node is a landmark if the relaxation cannot win without what entering it does."""
        tried: cint = 0
        for node in range(1, self.flood.graph.count):
            cell = self.flood.graph.cell_of(node)
            code = self.flood.graph.board.codes[cell]
            is_gain: bint = code == KEY or code == BOMB or code == LOOT or SWITCH <= code <= LOOT_IF
            is_stop: bint = self.flood.objective.stop_anchors.holds(cell)
            if (
                not (is_gain or is_stop)
                or code == GATE
                or self.flood.graph.roles[cell] < SPECIAL
                or self.flood.graph.arrivals_at(cell) != 1
            ):
                continue
            self.flood.objective.begin(self.flood.rulebook, start)
            if code == SWITCH and self.flood.rulebook.sets_any(cell, VOLATILE):
                continue
            tried += 1
            self.flood.banned = node
            first = self.flood.graph.node_at(stance(start, AT_REST))
            if not (self.levers.spread(first) if self.levers.names.size else self.flood.spread_relaxed(first, False)):
                self.cells[self.count] = cell
                self.count += 1
            self.flood.banned = 0
            if self.count == MOST_LANDMARKS or tried == MOST_CANDIDATES:
                break

    @cfunc
    @nogil
    @exceptval(-1)
    def reverse_walks(self, start: cint, arrivals: IntVector, first_arrival: IntVector, prices: IntVector) -> cint:
        """Measure every waypoint that the relaxation reaches, and list the walks into each place with their costs."""
        self.flood.objective.begin(self.flood.rulebook, start)
        self.flood.spread_relaxed(self.flood.graph.node_at(stance(start, AT_REST)), False)
        self.levers.relax()
        waypoint: cint = 0
        while waypoint < self.walks.waypoints.count:
            waypoint += 1
            if not self.flood.has_reached(self.flood.graph.node_at(self.walks.stance_of(waypoint))):
                continue
            first = self.walks.first_from(waypoint)
            while first_arrival.size < self.place_count():
                first_arrival.push(0)
            for setting in range(1 << self.levers.names.size):
                self.levers.put(setting)
                for index in range(first, self.walks.end_of(waypoint)):
                    count_work(address(self.flood.graph.interrupts), 4)
                    walk = self.walks.walks + index
                    move = self.flood.rulebook.move(walk.origin, walk.way)
                    if move.action == NO_ACTION:
                        continue
                    target = self.place_of(
                        walk.target, self.levers.perform(move, setting) if move.action == PRESS else setting
                    )
                    self.walks.memory.spend(20)
                    arrivals.push(self.place_of(waypoint, setting))
                    arrivals.push(prices.size // 2)
                    arrivals.push(first_arrival.items[target])
                    first_arrival.items[target] = arrivals.size - 3
                    prices.reserve(prices.size + 2)
                    cast(p_double, prices.items)[prices.size // 2] = walk.cost + move.cost
                    prices.size += 2
        self.levers.restore()

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def place_of(self, waypoint: cint, setting: cint) -> cint:
        return waypoint << self.levers.names.size | setting

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def place_count(self) -> cint:
        return self.place_of(self.walks.waypoints.count + 1, 0)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def cell_at(self, place: cint) -> cint:
        return self.walks.stance_of(place >> self.levers.names.size) >> 3

    @cfunc
    @nogil
    @exceptval(-1)
    def fill_column(
        self, column: cint, arrivals: IntVector, first_arrival: IntVector, prices: IntVector, frontier: BinaryHeap
    ) -> cint:
        """Run Dijkstra's backward, from one landmark or from the goals."""
        costs = self.costs + column
        width: longlong = self.count + 1
        for place in range(self.place_of(1, 0), self.place_count()):
            cell = self.cell_at(place)
            is_goal: bint = self.flood.graph.roles[cell] == GOAL_CELL or not self.flood.objective.needs_goal
            costs[place * width] = 0 if (cell == self.cells[column] if column < self.count else is_goal) else INFINITY
            if costs[place * width] == 0:
                frontier.push(0, 0, place)
        while frontier.size:
            key = frontier.entries[0].key
            place = frontier.pop()
            so_far = costs[place * width]
            entry = first_arrival.items[place] if key == key_of(so_far, True) else 0
            while entry:
                count_work(address(self.flood.graph.interrupts), 2)
                before = arrivals.items[entry]
                cost = min(so_far + cast(p_double, prices.items)[arrivals.items[entry + 1]], 1e308)
                if cost < costs[before * width]:
                    costs[before * width] = cost
                    frontier.push(key_of(cost, True), 0, before)
                entry = arrivals.items[entry + 2]

    @cfunc
    @nogil
    @exceptval(-1)
    def measure_landmarks(self) -> cint:
        self.between = take_doubles(self.arena, self.count * self.count)
        for one in range(self.count):
            self.onward[one] = INFINITY
            for other in range(self.count):
                self.between[one * self.count + other] = INFINITY
        for place in range(self.place_of(1, 0), self.place_count()):
            costs = self.costs_from(place)
            for one in range(self.count):
                if self.cell_at(place) == self.cells[one]:
                    self.onward[one] = min(self.onward[one], costs[self.count])
                    for other in range(self.count):
                        cost = min(costs[other], self.between[one * self.count + other])
                        self.between[one * self.count + other] = self.between[other * self.count + one] = cost

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def costs_from(self, place: longlong) -> p_double:
        return self.costs + place * (self.count + 1)

    @cfunc
    @nogil
    @exceptval(check=False)
    def remainder(self, rulebook: Rulebook) -> Remainder:
        """Return what is left in a rulebook's world. The tree is found by Prim's algorithm."""
        outside = declare(cint[64])
        gaps = declare(double[64])
        remainder: Remainder = Remainder(0, 0, self.levers.setting_in(rulebook.world))
        size: cint = 0
        last: double = INFINITY
        for landmark in range(self.count):
            cell = self.cells[landmark]
            is_stop = self.flood.objective.stop_anchors.holds(cell)
            if self.flood.objective.has_new_stop(rulebook, cell) if is_stop else rulebook.changes(rulebook.entry(cell)):
                remainder.left |= cast(ulonglong, 1) << landmark
                outside[size], gaps[size], size = landmark, INFINITY, size + 1
                last = min(last, self.onward[landmark])
        remainder.cost = last if size else 0
        # The landmark that joined the tree last stands just past those outside.
        for count in range(size - 1, 0, -1):
            nearest: cint = 0
            for index in range(count):
                gaps[index] = min(gaps[index], self.between[outside[count] * self.count + outside[index]])
                nearest = index if gaps[index] < gaps[nearest] else nearest
            remainder.cost += gaps[nearest]
            outside[nearest], outside[count - 1] = outside[count - 1], outside[nearest]
            gaps[nearest] = gaps[count - 1]
        return remainder

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def bound(self, waypoint: cint, remainder: Remainder) -> double:
        costs, left = self.costs_from(self.place_of(waypoint, remainder.setting)), remainder.left
        nearest: double = INFINITY if left else 0
        farthest = costs[self.count]
        while left:
            landmark = lowest_bit(left)
            left &= left - 1
            nearest, farthest = min(nearest, costs[landmark]), max(farthest, costs[landmark] + self.onward[landmark])
        return max(nearest + remainder.cost, farthest)
