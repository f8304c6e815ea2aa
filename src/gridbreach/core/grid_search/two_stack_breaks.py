"""The two-stack A* of `two_stack_astar`, for a mover whose breaks cost nothing extra.

Each value of f is worked through in rounds, one per number of breaks used, fewest first. That yields the
fewest breaks among the shortest paths. A stack entry is two ints: a cell, and the label that it came from.
"""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, bint, cast, const_int, declare, double, int as cint, longlong, p_int, p_ushort, pointer
from cython import uint
from cython.cimports.libc.stdlib import free
from cython.cimports.libc.string import memset

if not compiled:
    from ..containers.memory import IntVector, renewed, swap
    from ..containers.search_tree import FIRST_COMPACTION, compact, mark_lineage, search_tree
    from ..domain.cell_codes import DOOR
    from ..domain.geometry import is_closer, offset_of
    from ..domain.moves import BLOCKED, BREAKABLE, ENDLESS, LEDGELESS_KIND_OF, OPEN, MoveRules
    from ..interrupts import InterruptCheck, count_work
    from .two_stack_astar import BATCH, goes_vertically, heading_pushed
    from .unreachable import UnreachableCheck

# The largest finite budget that fits in a stamp.
MOST_STAMPED_BREAKS = declare(const_int, 60000)


@final
@cclass
class TwoStackBreaks:
    # A cell's stamp is `generation` + 1 + the most breaks left on any arrival. Older searches left lower stamps.
    stamps: p_ushort
    cells: cint
    generation: uint
    next_generation: uint
    # Pairs of (cell, parent). Label 0 is unused.
    labels: IntVector
    # The stacks for this f and the next, for this round and the one with a break more.
    now: IntVector
    now_broken: IntVector
    later: IntVector
    later_broken: IntVector
    # The (breaks, end) of each round's share of `later`; then the same two lists as the last f left them.
    rounds: IntVector
    waiting: IntVector
    waiting_rounds: IntVector
    breaks: cint
    next_compaction: cint
    unreachable: UnreachableCheck

    def __init__(self, unreachable: UnreachableCheck) -> None:
        self.unreachable = unreachable
        self.labels, self.rounds, self.waiting, self.waiting_rounds = IntVector(), IntVector(), IntVector(), IntVector()
        self.now, self.now_broken, self.later, self.later_broken = IntVector(), IntVector(), IntVector(), IntVector()

    def __dealloc__(self) -> None:
        free(self.stamps)

    @cfunc
    @nogil
    @exceptval(-1)
    def begin(self, cells: cint, budget: cint) -> cint:
        if self.cells < cells or self.next_generation + (budget if budget < ENDLESS else 0) >= 65535:
            self.stamps = cast(p_ushort, renewed(self.stamps, address(self.cells), cells, 2))
            self.next_generation = 0
        self.generation = self.next_generation
        self.next_generation += 1 + (budget if budget < ENDLESS else 0)
        self.labels.reserve(2)
        self.labels.size, self.next_compaction = 2, 2 * FIRST_COMPACTION
        self.now.size = self.now_broken.size = self.later.size = self.later_broken.size = 0
        self.rounds.size = 0

    @cfunc
    @nogil
    @exceptval(-1)
    def find(self, rules: MoveRules, budget: cint, start: cint, goal: cint, max_steps: double, path: IntVector) -> bint:
        """Write a shortest path and set `breaks`. Tell whether there is one of at most `max_steps`."""
        self.begin(rules.board.size, budget)
        self.labels.items[0] = start
        self.later.push(start)
        self.later.push(0)
        self.close_round(0)
        steps = rules.board.manhattan(start, goal)
        while steps <= max_steps and self.rounds.size and not self.unreachable.is_cut_off:
            if self.labels.size // 2 > self.next_compaction:
                self.drop_dead_labels(address(rules.interrupts))
            swap(self.waiting, self.later)
            swap(self.waiting_rounds, self.rounds)
            self.later.size = self.rounds.size = 0
            if self.search_level(rules, budget, goal):
                return self.trace(steps, path)
            steps += 2
        return False

    @cfunc
    @nogil
    @exceptval(-1)
    def drop_dead_labels(self, interrupts: pointer[InterruptCheck]) -> cint:
        """Between two values of f, keep only the labels that lead to an entry of `later`."""
        tree, count = search_tree(self.labels.items, 8, self.labels.items + 1), self.labels.size // 2
        # `waiting` has been used up, so its room can hold the marks.
        self.waiting.reserve(count)
        marks = self.waiting.items
        memset(marks, 0, 4 * cast(longlong, count))
        for entry in range(1, self.later.size, 2):
            mark_lineage(tree, self.later.items[entry], marks, interrupts)
        self.labels.size = 2 * compact(tree, count, marks, interrupts)
        for entry in range(1, self.later.size, 2):
            self.later.items[entry] = marks[self.later.items[entry]]
        self.next_compaction = max(self.next_compaction, self.labels.size)

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def close_round(self, breaks: cint) -> cint:
        if self.later.size > (self.rounds.items[self.rounds.size - 1] if self.rounds.size else 0):
            self.rounds.push(breaks)
            self.rounds.push(self.later.size)

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def search_level(self, rules: MoveRules, budget: cint, goal: cint) -> bint:
        """Expand everything of one f, and tell whether the goal was reached."""
        rounds = self.waiting_rounds.items
        end = rounds + self.waiting_rounds.size
        taken: cint = 0
        while rounds != end or self.now_broken.size or self.later_broken.size:
            self.breaks = self.breaks + 1 if self.now_broken.size or self.later_broken.size else rounds[0]
            swap(self.now, self.now_broken)
            self.later.extend(self.later_broken.items, self.later_broken.size)
            self.later_broken.size = 0
            if rounds != end and rounds[0] == self.breaks:
                self.now.extend(self.waiting.items + taken, rounds[1] - taken)
                taken = rounds[1]
                rounds += 2
            while self.now.size:
                work = self.advance(rules, budget, goal, self.unreachable.until_next_check(BATCH))
                count_work(address(rules.interrupts), work)
                if self.stamps[goal] > self.generation:
                    return True
                if self.unreachable.stops_after(work):
                    return False
            self.close_round(self.breaks)
        return False

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def advance(self, rules: MoveRules, budget: cint, goal: cint, batch: cint) -> cint:
        """Expand up to a batch of entries from `now`, and return how many that was."""
        tops = declare(p_int[4])
        tops[0], tops[1] = room_on(self.now), room_on(self.now_broken)
        tops[2], tops[3] = room_on(self.later), room_on(self.later_broken)
        label = room_on(self.labels)
        codes, stamps, bottom, labels = rules.board.codes, self.stamps, self.now.items, self.labels.items
        stride: uint = rules.board.stride
        reciprocal, shift = rules.board.reciprocal, rules.board.shift
        goal_x, goal_y = rules.board.x_of(goal) + 1, rules.board.y_of(goal) + 1
        stamp: uint = self.generation + 1 + (budget - self.breaks if budget < ENDLESS else 0)
        # Per kind of cell, the stamp that a move into it would bring. Nothing is below 0, so 0 bars the move.
        stamp_for = declare(uint[8], [0, 0, 0, 0, 0, 0, 0, 0])
        stamp_for[OPEN] = stamp
        stamp_for[BREAKABLE] = stamp if budget == ENDLESS else stamp - 1 if self.breaks < budget else 0
        left = batch
        while tops[0] != bottom and left:
            tops[0] -= 2
            cell: uint = tops[0][0]
            # Arrivals come in order of cost, so a later one matters only if it has more breaks left.
            if stamps[cell] >= stamp:
                continue
            stamps[cell] = stamp
            label[0], label[1] = cell, tops[0][1]
            parent: cint = (label - labels) >> 1
            label += 2
            if cell == cast(uint, goal):
                break
            left -= 1
            row: uint = cell * reciprocal >> shift
            across: cint = goal_x - (cell - row * stride)
            down: cint = goal_y - row
            first = tops[0]
            exits: cint = 0
            for turn in range(4):
                heading: cint = heading_pushed(turn)
                there: cint = cell + offset_of(heading, stride)
                closer: cint = is_closer(heading, across, down)
                kind: cint = LEDGELESS_KIND_OF[codes[there]]
                if codes[there] == DOOR:
                    kind = rules.door_kind(there) != BLOCKED
                stack: cint = (kind == 2) + 2 * (1 - closer)
                exits += kind == 1
                top = tops[stack]
                top[0], top[1] = there, parent
                tops[stack] = top + 2 * (stamps[there] < stamp_for[kind])
            if tops[0] == first + 4:
                step: cint = cell - labels[2 * labels[2 * parent + 1]]
                if goes_vertically(abs(step) > 1, exits == 4, across, down):
                    first[0], first[2] = first[2], first[0]
        self.now.size, self.now_broken.size = tops[0] - bottom, tops[1] - self.now_broken.items
        self.later.size, self.later_broken.size = (tops[2] - self.later.items, tops[3] - self.later_broken.items)
        self.labels.size = label - labels
        return batch - left

    @cfunc
    @nogil
    @exceptval(-1)
    def trace(self, steps: cint, path: IntVector) -> bint:
        path.reserve(steps + 1)
        path.size = steps + 1
        label = self.labels.size - 2
        for index in range(steps, -1, -1):
            path.items[index] = self.labels.items[label]
            label = 2 * self.labels.items[label + 1]
        return True


@cfunc
@nogil
@inline
def room_on(stack: IntVector) -> p_int:
    """Make room for all that a batch can push, and return the top of the stack."""
    stack.reserve(stack.size + 8 * BATCH + 2)
    return stack.items + stack.size
