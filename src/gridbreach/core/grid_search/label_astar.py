"""The grid search for any mover and map: Dijkstra's, or A* when it has goals, over labels of (cell, breaks used).

With nothing to pick up, a best route never revisits a cell, so it need not remember which walls it broke.
Labels settle in order of cost; a later one at the same cell matters only if it has used fewer breaks.

Where a move can be free, labels that tie in both settle in order of steps. Otherwise a route might wander, and a mover
that asks again from each cell might never arrive.
"""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, bint, cast, const_int, declare, double, int as cint, pointer, sizeof, struct, uint, void
from cython.cimports.libc.stdlib import free

if not compiled:
    from ..containers.binary_heap import BinaryHeap, Entry, key_of, last_of_rank, precedes
    from ..containers.growing_array import extend_to, length_of
    from ..containers.memory import Arena, IntVector, renewed, take_ints
    from ..containers.search_tree import (
        FIRST_COMPACTION,
        WITHOUT_ANCESTORS,
        SearchTree,
        compact,
        mark_lineage,
        search_tree,
        trace_back,
    )
    from ..domain.cell_codes import is_wall
    from ..domain.geometry import NO_HEADING
    from ..domain.goals import Goals
    from ..domain.moves import ENDLESS, MoveRules
    from ..interrupts import count_work
    from ..rules.macro_moves import MacroMoves, allow_for_mechanics, least_price, macros_for, steps_in

Label = struct(
    cost=double,
    cell=cint,
    parent=cint,
    breaks=cint,
    # The label that settled at this cell before this one.
    earlier=cint,
    # From 1, in the order of settling; 0 until then.
    rank=cint,
    # The last heading, and above its bits the way's length, which decides between ways that are otherwise tied.
    # That is its steps if those are counted, and else its turns plus 2 for each diagonal.
    shape=uint,
)
HEADING_BITS = declare(const_int, 4)
LONGEST_SHAPE = declare(const_int, (1 << 28) - 1)

# Per cell: the last label settled there, and the last one offered. Label 0 means none.
Visit = struct(settled=cint, offered=cint)


@cfunc
@nogil
@inline
@exceptval(check=False)
def heading_of(label: pointer[Label]) -> cint:
    return label.shape & ((1 << HEADING_BITS) - 1)


@cfunc
@nogil
@inline
@exceptval(check=False)
def length_of_way(label: pointer[Label]) -> cint:
    return label.shape >> HEADING_BITS


@final
@cclass
class LabelAStar:
    """One search at a time: `begin`, `offer` the sources, then `settle` and expand until done, and `clear`."""

    rules: MoveRules
    goals: Goals
    # None on a board without mechanics.
    macros: MacroMoves
    budget: cint
    max_cost: double
    # Whether a cell keeps a label for each number of breaks, or only its best.
    layered: bint
    # Whether fewer breaks beat a lower cost. Labels that break once more then wait in `deferred`.
    intact: bint
    counts_steps: bint
    exact: bint
    tolerance: double

    arena: Arena
    labels: pointer[Label]
    count: cint
    next_compaction: cint
    settled: cint
    visits: pointer[Visit]
    cells: cint
    heap: BinaryHeap
    # If steps are counted: the labels that have left the heap with the key and the breaks of `level`, by their steps.
    tied: BinaryHeap
    level: Entry
    deferred: IntVector

    def __cinit__(self) -> None:
        self.arena, self.heap, self.tied, self.deferred = Arena(), BinaryHeap(), BinaryHeap(), IntVector()

    def __dealloc__(self) -> None:
        free(self.visits)

    @cfunc
    def begin(self, rules: MoveRules, goals: Goals, budget: cint, max_cost: double) -> cint:
        self.clear()
        if self.cells < rules.board.size:
            self.visits = cast(
                pointer[Visit], renewed(self.visits, address(self.cells), rules.board.size, sizeof(Visit))
            )
        self.rules, self.goals, self.budget, self.macros = rules, goals, budget, macros_for(rules, goals)
        if self.macros is not None:
            allow_for_mechanics(goals, self.macros.rulebook.tiles, rules.board)
        self.layered, self.intact, self.exact = 0 < budget < ENDLESS, False, rules.whole
        self.tolerance, self.counts_steps = rules.tolerance(), least_price(rules) == 0
        # A limit near the largest float must not overflow into no limit.
        self.max_cost = max_cost * (1 + self.tolerance) if max_cost < 1e300 else max_cost

    @cfunc
    @nogil
    @exceptval(check=False)
    def clear(self) -> void:
        """Forget the last search, in time that depends on that search and not on the map."""
        for index in range(1, self.count):
            visit = self.visits + self.labels[index].cell
            visit.settled = visit.offered = 0
        self.count, self.next_compaction = 1, FIRST_COMPACTION
        self.settled = self.heap.size = self.tied.size = self.deferred.size = 0

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_dominated(self, cell: cint, breaks: cint) -> bint:
        settled = self.visits[cell].settled
        return settled != 0 and (not self.layered or self.labels[settled].breaks <= breaks)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def cheapest_label(self, cell: cint, breaks: cint) -> cint:
        """Return the cheapest label settled at a cell that has at most so many breaks, or 0."""
        cheapest, index = 0, self.visits[cell].settled
        while index and self.labels[index].breaks <= breaks:
            cheapest, index = index, self.labels[index].earlier
        return cheapest

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def offer(self, parent: cint, cell: cint, cost: double, breaks: cint, heading: cint) -> cint:
        """Queue a source, or a step from a label."""
        return self.offer_steps(parent, cell, cost, breaks, heading, parent != 0)

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def offer_steps(self, parent: cint, cell: cint, cost: double, breaks: cint, heading: cint, steps: cint) -> cint:
        """Queue a way into a cell, unless a known one is as good."""
        if breaks > self.budget or self.is_dominated(cell, breaks):
            return 0
        length: cint = steps if self.counts_steps else 0
        if parent:
            before = self.labels + parent
            length += 0 if self.counts_steps else (heading != heading_of(before)) + 2 * (heading >= 4)
            length = min(length + length_of_way(before), LONGEST_SHAPE)
        shape: uint = cast(uint, length) << HEADING_BITS | heading
        if self.visits[cell].offered:
            rival = self.labels + self.visits[cell].offered
            margin = rival.cost * self.tolerance
            if rival.breaks <= breaks and rival.cost <= cost + margin:
                if not (rival.breaks == breaks and cost <= rival.cost + margin and length < length_of_way(rival)):
                    return 0
                if not self.counts_steps:
                    rival.parent, rival.shape = parent, shape
                    return 0
            if rival.cost + margin < cost and not (self.layered or self.intact):
                return 0
        total = cost + self.goals.heuristic(cell)
        if total > self.max_cost:
            return 0
        index = self.count
        # Growing by many labels at a time keeps a call out of the hot path.
        if index >= length_of(self.labels):
            extend_to(self.arena, address(self.labels), index + 32, sizeof(Label))
        self.count += 1
        label = self.labels + index
        label.cost, label.cell, label.parent, label.breaks = cost, cell, parent, breaks
        label.rank, label.shape = 0, shape
        self.visits[cell].offered = index
        if self.intact and parent and breaks > self.labels[parent].breaks:
            self.deferred.push(index)
        else:
            self.heap.push(key_of(total, self.exact), breaks, index)

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def settle(self) -> cint:
        """Return the next label that no settled one dominates, or 0 when there is none."""
        while self.heap.size or self.tied.size or self.deferred.size:
            if not (self.heap.size or self.tied.size):
                self.admit_deferred()
            count_work(address(self.rules.interrupts), 4 * self.rules.size * self.rules.size)
            index = self.pop_by_steps() if self.counts_steps else self.heap.pop()
            label = self.labels + index
            if label.breaks <= self.budget and not self.is_dominated(label.cell, label.breaks):
                self.settled += 1
                label.rank, label.earlier = self.settled, self.visits[label.cell].settled
                self.visits[label.cell].settled = index
                return index
        return 0

    @cfunc
    @nogil
    @exceptval(-1)
    def pop_by_steps(self) -> cint:
        if not self.tied.size:
            self.level = last_of_rank(self.heap.entries[0])
        while self.heap.size and not precedes(address(self.level), self.heap.entries):
            index = self.heap.pop()
            self.tied.push(length_of_way(self.labels + index), 0, index)
        return self.tied.pop()

    @cfunc
    @nogil
    @exceptval(-1)
    def admit_deferred(self) -> cint:
        while self.deferred.size:
            index = self.deferred.pop()
            label = self.labels + index
            self.heap.push(key_of(label.cost + self.goals.heuristic(label.cell), self.exact), label.breaks, index)

    @cfunc
    @nogil
    @exceptval(-1)
    def expand(self, index: cint) -> cint:
        """Offer every move on from a label."""
        label = self.labels[index]
        if self.macros is not None and self.macros.is_irregular(label.cell):
            return self.offer_macros(index, self.macros.out_of(label.cell))
        # The newest offer wins a tie, so diagonals go first and the move straight ahead goes last.
        for heading in range(self.rules.headings - 1, -1, -1):
            turned: cint = heading if heading >= 4 else (heading_of(address(label)) + heading) & 3
            there = label.cell + self.rules.board.offsets[turned]
            if not self.is_dominated(there, label.breaks) and self.rules.allows(label.cell, turned):
                cost = label.cost + self.rules.step_cost(there, turned)
                if is_wall(self.rules.board.codes[there]):
                    self.offer(index, there, cost + self.rules.break_price(there), label.breaks + 1, turned)
                else:
                    self.offer(index, there, cost, label.breaks, turned)

    @cfunc
    @nogil
    @exceptval(-1)
    def expand_backward(self, index: cint) -> cint:
        """Offer every cell from which a move leads to a label. Its cost is that of going on from there."""
        label = self.labels[index]
        if self.macros is not None and self.macros.is_irregular(label.cell):
            return self.offer_macros(index, self.macros.into(label.cell))
        if is_wall(self.rules.board.codes[label.cell]):
            label.cost += self.rules.break_price(label.cell)
            label.breaks += 1
        if label.breaks > self.budget:
            return 0
        for heading in range(self.rules.headings):
            before = label.cell - self.rules.board.offsets[heading]
            if self.is_dominated(before, label.breaks) or not self.rules.can_stand(before):
                continue
            if self.rules.allows(before, heading):
                self.offer(index, before, label.cost + self.rules.step_cost(label.cell, heading), label.breaks, heading)

    @cfunc
    @nogil
    @exceptval(-1)
    def offer_macros(self, index: cint, count: cint) -> cint:
        label = self.labels[index]
        for found in range(count):
            macro = self.macros.found + found
            heading: cint = min(macro.way, NO_HEADING)
            cost, breaks = label.cost + macro.cost, label.breaks + macro.breaks
            self.offer_steps(index, macro.cell, cost, breaks, heading, steps_in(macro))

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def tree(self) -> SearchTree:
        return search_tree(self.labels, sizeof(Label), address(self.labels[0].parent))

    @cfunc
    @nogil
    @exceptval(-1)
    def trace(self, index: cint, path: IntVector) -> cint:
        """Write the cells that lead to a label."""
        trace_back(self.tree(), index, path)
        for step in range(path.size):
            path.items[step] = self.labels[path.items[step]].cell

    @cfunc
    def drop_dead_labels(self) -> cint:
        """Keep only the ways to the labels that are queued, and each cell's latest. Not for fields, which need all."""
        arena: Arena = Arena()
        interrupts = address(self.rules.interrupts)
        with nogil:
            marks, tree = take_ints(arena, self.count), self.tree()
            for index in range(1, self.count):
                count_work(interrupts, 1)
                visit = self.visits + self.labels[index].cell
                marks[index] = WITHOUT_ANCESTORS * (index == visit.settled or index == visit.offered)
            for index in range(self.heap.size):
                mark_lineage(tree, self.heap.item_at(index), marks, interrupts)
            for index in range(self.tied.size):
                mark_lineage(tree, self.tied.item_at(index), marks, interrupts)
            for index in range(self.deferred.size):
                mark_lineage(tree, self.deferred.items[index], marks, interrupts)
            self.count = compact(tree, self.count, marks, interrupts)
            # A cell may have several labels, so a minus sign shows that it has been renumbered already.
            for index in range(1, self.count):
                count_work(interrupts, 1)
                visit = self.visits + self.labels[index].cell
                if visit.offered > 0:
                    visit.settled, visit.offered = marks[visit.settled], -marks[visit.offered]
            for index in range(1, self.count):
                count_work(interrupts, 1)
                visit = self.visits + self.labels[index].cell
                visit.offered = abs(visit.offered)
            self.heap.renumber(marks)
            self.tied.renumber(marks)
            for index in range(self.deferred.size):
                self.deferred.items[index] = marks[self.deferred.items[index]]
        self.next_compaction = max(FIRST_COMPACTION, 2 * min(self.count, 1 << 29))
