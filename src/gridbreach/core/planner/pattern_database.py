"""A pattern database: the exact cost left in an abstraction of the task, which is a lower bound on the real one.

The abstraction keeps a few of the world's bits, the *pattern*: "some key of this name has been found", "this stop
has been made". All other doors are open. It forgets holes, and makes up for that by refilling the break budget at
each event (an item, a door or a stop). That is sound because between two events a best route enters no wall twice.
`recent_breaks` is how many walls have been entered since the last event.
"""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, cast, declare, double, int as cint, longlong, p_double, p_int, p_ulonglong, void
from cython.cimports.libc.math import INFINITY

if not compiled:
    from ..containers.binary_heap import BinaryHeap, key_of
    from ..containers.memory import Arena, IntVector, take_doubles, take_ints
    from ..domain.cell_codes import is_void, is_wall
    from ..interrupts import count_work
    from ..task.task import Task, has_bit
    from .poi_graph import PoiGraph

MOST_BREAK_LEVELS = declare(cint, 8)


@cfunc
@nogil
@exceptval(check=False)
def break_levels_for(task: Task) -> cint:
    """Return how many values of `recent_breaks` are worth telling apart; 1 means that walls are not counted."""
    most: cint = min(task.breaks + task.counters[0].supply, task.most_breaks)
    return most + 1 if most < min(MOST_BREAK_LEVELS, task.board.walls()) else 1


@cfunc
@nogil
def choose_pattern(task: Task, bits: IntVector, cells: IntVector, most: cint) -> cint:
    """List the bits for a pattern. Those set far from the start and from each other say most, and go first."""
    for index in range(task.event_cells.size):
        cell = task.event_cells.items[index]
        operator = task.operators + task.operator_at[cell]
        if operator.bit and not operator.is_door and not task.counters[operator.resource].held:
            bits.push(task.counters[operator.resource].found_bit)
            cells.push(cell)
        if task.first_stop(cell):
            bits.push(task.stop_bits.items[task.stop_chain.items[task.first_stop(cell)]])
            cells.push(cell)
    chosen: cint = 0
    while chosen < most:
        best: cint = 0
        widest: cint = -1
        for index in range(chosen, bits.size):
            count_work(address(task.all_open.interrupts), 1 + chosen)
            gap = task.board.manhattan(task.start, cells.items[index])
            for earlier in range(chosen):
                apart = task.board.manhattan(cells.items[earlier], cells.items[index])
                gap = -1 if bits.items[earlier] == bits.items[index] else min(gap, apart)
            if gap > widest:
                best, widest = index, gap
        if widest < 0:
            break
        bits.items[chosen], bits.items[best] = bits.items[best], bits.items[chosen]
        cells.items[chosen], cells.items[best] = cells.items[best], cells.items[chosen]
        chosen += 1
    bits.size = chosen


@final
@cclass
class PatternDatabase:
    """A table of the cost left, by (the pattern's bits, recent breaks, POI), filled by searching backward."""

    arena: Arena
    graph: PoiGraph
    task: Task
    pattern: IntVector
    break_levels: cint
    costs: p_double
    heap: BinaryHeap
    # Per POI: the pattern's bits that entering it gives, and those that entering it needs.
    gives: p_int
    needs: p_int
    bomb_bit: cint

    def __init__(self, graph: PoiGraph, pattern: IntVector, break_levels: cint) -> None:
        self.arena, self.graph, self.task, self.pattern, self.break_levels = (
            Arena(),
            graph,
            graph.task,
            pattern,
            break_levels,
        )
        self.heap = BinaryHeap()
        size: longlong = cast(longlong, graph.count) * break_levels << pattern.size
        self.costs = take_doubles(self.arena, size)
        with nogil:
            for entry in range(size):
                count_work(address(self.task.all_open.interrupts), 1)
                self.costs[entry] = INFINITY
            self.gives, self.needs = take_ints(self.arena, graph.count), take_ints(self.arena, graph.count)
            self.bomb_bit = self.pattern_bit_of(self.task.counters[0].found_bit)
            for index in range(self.task.event_cells.size if pattern.size else 0):
                self.note_event(self.task.event_cells.items[index])

    @cfunc
    @nogil
    @exceptval(check=False)
    def pattern_bit_of(self, bit: cint) -> cint:
        for pattern_bit in range(self.pattern.size):
            if self.pattern.items[pattern_bit] == bit:
                return 1 << pattern_bit
        return 0

    @cfunc
    @nogil
    @exceptval(check=False)
    def note_event(self, cell: cint) -> void:
        poi, operator = self.graph.poi_of(cell), self.task.operators + self.task.operator_at[cell]
        pattern_bit = self.pattern_bit_of(self.task.counters[operator.resource].found_bit)
        if operator.is_door:
            if operator.sole_key and operator.amount > self.task.counters[operator.resource].held:
                self.needs[poi] = pattern_bit
        elif operator.bit:
            self.gives[poi] = pattern_bit
        entry = self.task.first_stop(cell)
        while entry:
            self.gives[poi] |= self.pattern_bit_of(self.task.stop_bits.items[self.task.stop_chain.items[entry]])
            entry = self.task.stop_chain.items[entry + 1]

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def abstract(self, packed: p_ulonglong) -> cint:
        held: cint = 0
        for pattern_bit in range(self.pattern.size):
            held |= has_bit(packed, self.pattern.items[pattern_bit]) << pattern_bit
        return held

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def entry(self, held: cint, recent_breaks: cint, poi: cint) -> cint:
        return (held * self.break_levels + recent_breaks) * self.graph.count + poi

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def improve(self, entry: cint, cost: double) -> cint:
        if cost < self.costs[entry]:
            self.costs[entry] = cost
            self.heap.push(key_of(cost, True), 0, entry)

    @cfunc
    @nogil
    @exceptval(-1)
    def end_at(self, poi: cint, wanted: cint) -> cint:
        """Let abstract plays end at a POI, once they hold the `wanted` bits."""
        for held in range(1 << self.pattern.size):
            count_work(address(self.task.all_open.interrupts), 1)
            if (wanted | self.gives[poi]) & ~held == 0:
                for recent_breaks in range(self.break_levels):
                    self.improve(self.entry(held, recent_breaks, poi), 0)

    @cfunc
    @nogil
    @exceptval(-1)
    def end_at_goals(self) -> cint:
        stops = self.abstract(self.task.all_stops)
        for index in range(self.task.goals.cells.size):
            if not is_void(self.task.board.codes[self.task.goals.cells.items[index]]):
                self.end_at(self.graph.poi_of(self.task.goals.cells.items[index]), stops)
        for index in range(self.task.event_cells.size if not self.task.goals.cells.size else 0):
            if self.task.first_stop(self.task.event_cells.items[index]):
                self.end_at(self.graph.poi_of(self.task.event_cells.items[index]), stops)

    @cfunc
    @nogil
    @exceptval(-1)
    def fill(self) -> cint:
        while self.heap.size:
            key = self.heap.entries[0].key
            entry = self.heap.pop()
            if key == key_of(self.costs[entry], True):
                layer: cint = entry // self.graph.count
                self.step_back(
                    layer // self.break_levels, layer % self.break_levels, entry % self.graph.count, self.costs[entry]
                )

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def step_back(self, held: cint, recent_breaks: cint, poi: cint, cost: double) -> cint:
        """Improve every entry from which an edge leads into this one."""
        cell = self.graph.cell_of(poi)
        wall: cint = is_wall(self.task.board.codes[cell])
        first, last = recent_breaks, recent_breaks
        if self.task.operators[self.task.operator_at[cell]].bit or self.task.first_stop(cell):
            first, last = 0, self.break_levels - 1 if recent_breaks == 0 else -1
        elif wall and self.break_levels > 1:
            first, last = max(recent_breaks - 1, 0), recent_breaks - 1
        if wall and self.bomb_bit and not held & self.bomb_bit and max(recent_breaks, 1) > self.task.breaks:
            return 0
        count = self.graph.in_edges(poi)
        count_work(address(self.task.all_open.interrupts), 4 + count)
        # The bits that this POI gives may or may not have been held before.
        new: cint = self.gives[poi]
        while True:
            before = held & ~new
            for index in range(count if before & self.needs[poi] == self.needs[poi] else 0):
                edge = self.graph.found + index
                if self.gives[edge.origin] & ~before == 0:
                    for earlier in range(first, last + 1):
                        self.improve(self.entry(before, earlier, edge.origin), cost + edge.cost)
            if not new:
                return 0
            new = (new - 1) & self.gives[poi]
