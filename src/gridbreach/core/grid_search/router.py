"""Picks the fastest kernel that supports a route, and keeps the kernels' scratch memory between questions."""

import weakref
from typing import Any

from cython import cclass, cfunc, compiled, final, gil, inline, nogil
from cython import address, bint, cast, const_double, const_int, declare, double, int as cint, longlong, ulonglong
from cython.cimports.libc.math import INFINITY

if not compiled:
    from ..containers.growing_array import length_of
    from ..containers.memory import IntVector, swap
    from ..domain.board_builders import copy_of
    from ..domain.cell_codes import floor_code
    from ..domain.engines import JUMP_POINT_SEARCH, TWO_STACK_ASTAR, TWO_STACK_BREAKS
    from ..domain.features import DIAGONALS, LINKS
    from ..domain.geometry import NO_HEADING
    from ..domain.goals import anchors_over, goals_at
    from ..domain.moves import COST_TOLERANCE, ENDLESS, MoveRules, clears_corners, rules_on, walkable
    from ..interrupts import check_deadline, count_work
    from ..rules.path import CellPath, cell_path
    from .bucket_astar import BucketAStar, suits_bucket_astar
    from .distance_field import DistanceField, suits_layers
    from .field_descent import follow_field, walls_on
    from .jump_point_search import JumpPointSearch
    from .label_astar import LabelAStar
    from .search_direction import is_better_reversed
    from .two_stack_astar import TwoStackAStar
    from .two_stack_breaks import MOST_STAMPED_BREAKS, TwoStackBreaks
    from .unreachable import EARLY_CHECK, FIRST_CHECK, UnreachableCheck

# Past this budget it pays to try first with no budget at all, which needs only one label per cell.
LARGE_BUDGET = declare(const_int, 16)
# A* may meet this share of the cells before Dial's algorithm, ten times as fast a cell, takes over.
DIAL_SHARE = declare(double, 1.0 / 64)
# A router that holds more memory than this is not kept for the next question.
MOST_KEPT_BYTES = declare(const_double, 96e6)
# One that has served a board of more cells than this is kept only as long as that board is.
SMALL_BOARD = declare(const_int, 1 << 14)
# The work of making a label, and of queueing a cell in a bucket, in cells of the fastest kernel.
LABEL_WORK = declare(const_int, 16)
BUCKET_WORK = declare(const_int, 8)


@final
@cclass
class Router:
    """The kernels with their scratch memory, and the last path found."""

    two_stacks: TwoStackAStar
    two_stack_breaks: TwoStackBreaks
    search: LabelAStar
    jumps: JumpPointSearch
    bucket_astar: BucketAStar
    unreachable: UnreachableCheck
    path: IntVector
    rests: IntVector
    cost: double
    breaks: cint
    # The work of all its searches, the size of the largest board that it has served, and a weak reference to that.
    work: double
    largest: cint
    largest_board: Any

    def __cinit__(self) -> None:
        self.unreachable = UnreachableCheck()
        self.two_stacks, self.two_stack_breaks = TwoStackAStar(self.unreachable), TwoStackBreaks(self.unreachable)
        self.search, self.jumps, self.bucket_astar = LabelAStar(), JumpPointSearch(self.unreachable), BucketAStar()
        self.path, self.rests = IntVector(), IntVector()

    @cfunc
    def cheapest(self, rules: MoveRules, start: cint, goals: list[int], max_cost: double) -> bint:
        return self.checked_cheapest(rules, start, goals, max_cost, FIRST_CHECK)

    @cfunc
    @inline
    def checked_cheapest(
        self, rules: MoveRules, start: cint, goals: list[int], max_cost: double, first_check: cint
    ) -> bint:
        self.unreachable.watch(rules, rules.breaks, start, goals, first_check)
        is_found = self.search_cheapest(rules, start, goals, max_cost)
        self.unreachable.finish(not is_found and max_cost == INFINITY)
        return is_found

    @cfunc
    def search_cheapest(self, rules: MoveRules, start: cint, goals: list[int], max_cost: double) -> bint:
        """The same, for a caller that has set `unreachable` to watch."""
        if LARGE_BUDGET < rules.breaks < ENDLESS:
            if not self.within(rules, ENDLESS, start, goals, max_cost):
                return False
            if self.breaks <= rules.breaks:
                return True
        return self.within(rules, rules.breaks, start, goals, max_cost)

    @cfunc
    def within(self, rules: MoveRules, budget: cint, start: cint, goals: list[int], max_cost: double) -> bint:
        if len(goals) != 1 or rules.size > 1:
            return self.over_uneven_ground(rules, budget, start, goals, max_cost)
        goal: cint = goals[0]
        if goal != start and not rules.can_stand(goal):
            return False
        if not suits_even_kernel(rules.features_with(budget), budget):
            return self.over_uneven_ground(rules, budget, start, goals, max_cost)
        if rules.headings == 8:
            return self.by_jumps(rules, start, goal, max_cost)
        return self.by_stacks(rules, budget, start, goal, max_cost)

    @cfunc
    def over_uneven_ground(
        self, rules: MoveRules, budget: cint, start: cint, goals: list[int], max_cost: double
    ) -> bint:
        """On mixed costs the heuristic is weak, so an A* that does not arrive soon gives way to Dial's algorithm."""
        starts_on_floor: bint = walkable(rules, rules.board.codes, start)
        expansion_limit: double = INFINITY
        if starts_on_floor and suits_layers(rules, budget, 1, 0):
            expansion_limit = 16 + DIAL_SHARE * rules.board.size * (1 + min(budget, rules.board.walls()))
            # Links weaken the heuristic further.
            if rules.features & LINKS:
                expansion_limit /= 64
            elif len(goals) == 1 and is_beyond_astar(rules, start, goals[0], expansion_limit):
                expansion_limit /= 8
        has_tried: bint = starts_on_floor and rules.rulebook is None and suits_bucket_astar(rules, budget)
        if has_tried and self.by_bucket_astar(rules, start, goals, max_cost, expansion_limit):
            return self.path.size > 0
        if not has_tried or expansion_limit == INFINITY:
            self.begin(rules, budget, start, goals, max_cost)
            if self.next_arrival(expansion_limit):
                return True
            if self.search.count <= expansion_limit or self.unreachable.is_cut_off:
                return False
        self.unreachable.work += rules.board.size
        return self.by_distance_field(rules, budget, start, goals) and self.cost <= max_cost

    @cfunc
    def by_distance_field(self, rules: MoveRules, budget: cint, start: cint, goals: list[int]) -> bint:
        field: DistanceField = DistanceField()
        frozen = rules_on(copy_of(rules.board), rules, rules.breaks, 1, rules.doors)
        field.build(frozen, goals_at(frozen, goals), budget, start)
        self.cost = follow_field(field, start, field.budget, self.path)
        self.breaks = walls_on(frozen, self.path)
        return self.path.size > 0

    @cfunc
    def by_bucket_astar(
        self, rules: MoveRules, start: cint, goals: list[int], max_cost: double, expansion_limit: double
    ) -> bint:
        """Tell whether the search was finished. If so, an empty path means that there is none."""
        self.bucket_astar.begin(rules, goals_at(rules, [start]))
        for goal in goals:
            count_work(address(rules.interrupts), 2)
            self.bucket_astar.seed(goal, 0)
        with nogil:
            is_finished = self.bucket_astar.run(max_cost, min(FIRST_CHECK // BUCKET_WORK, expansion_limit))
            if not (is_finished or self.unreachable.start_is_enclosed() or self.unreachable.stops_after(FIRST_CHECK)):
                is_finished = self.bucket_astar.run(max_cost, expansion_limit)
                self.unreachable.work += BUCKET_WORK * cast(longlong, self.bucket_astar.queue.entries.size // 2)
            self.path.size = self.breaks = 0
            if is_finished and self.bucket_astar.cost_at(start) < self.bucket_astar.ceiling:
                self.cost = self.bucket_astar.trace(start, self.path)
            self.bucket_astar.clear()
        return is_finished or self.unreachable.is_cut_off

    @cfunc
    def by_stacks(self, rules: MoveRules, budget: cint, start: cint, goal: cint, max_cost: double) -> bint:
        max_steps = most_steps(rules, max_cost)
        found: bint
        with nogil:
            is_reversed = is_better_reversed(rules, budget, start, goal)
            if is_reversed:
                start, goal = goal, start
            if is_reversed and self.unreachable.start_is_enclosed():
                found = False
            elif budget:
                found = self.two_stack_breaks.find(rules, budget, start, goal, max_steps, self.path)
            else:
                found = self.two_stacks.find(rules, start, goal, max_steps, self.path)
            if found and is_reversed:
                self.path.reverse()
        self.cost, self.breaks = (
            (self.path.size - 1) * rules.even_cost,
            self.two_stack_breaks.breaks * (budget > 0),
        )
        return found

    @cfunc
    def by_jumps(self, rules: MoveRules, start: cint, goal: cint, max_cost: double) -> bint:
        max_steps = most_steps(rules, max_cost)
        self.jumps.bitmaps = rules.board.bitmaps_for(clears_corners(1, rules.corners), rules.passes_doors())
        with nogil:
            steps = self.jumps.find(rules, start, goal, max_steps, self.path)
            self.jumps.found.clear()
        self.cost, self.breaks = steps * rules.even_cost, 0
        return steps <= max_steps and steps < INFINITY

    @cfunc
    def begin(self, rules: MoveRules, budget: cint, start: cint, goals: list[int], max_cost: double) -> cint:
        self.search.begin(rules, goals_at(rules, anchors_over(rules, goals)), budget, max_cost)
        if goals:
            self.search.offer(0, start, 0, 0, NO_HEADING)

    @cfunc
    def next_arrival(self, expansion_limit: double) -> bint:
        """Run the label search on to its next label at a goal, or until it has made too many."""
        with nogil:
            index = self.search.settle()
            while index and not self.search.goals.holds(self.search.labels[index].cell):
                labels = self.search.count
                self.search.expand(index)
                is_cut_off = self.unreachable.stops_after(LABEL_WORK * (self.search.count - labels))
                if self.search.count > self.search.next_compaction and expansion_limit == INFINITY:
                    with gil:
                        self.search.drop_dead_labels()
                index = self.search.settle() if self.search.count <= expansion_limit and not is_cut_off else 0
            if index:
                self.search.trace(index, self.path)
                if self.search.macros is not None:
                    swap(self.path, self.rests)
                    self.search.macros.unpack_path(self.rests, self.path)
                self.cost, self.breaks = self.search.labels[index].cost, self.search.labels[index].breaks
        return index != 0

    @cfunc
    def next_checked_arrival(self, start: cint, goals: list[int]) -> bint:
        """Run the label search on to its next label at a goal, unless its budget leaves none within reach."""
        self.unreachable.watch(self.search.rules, self.search.budget, start, goals, EARLY_CHECK)
        is_found = self.next_arrival(INFINITY)
        self.unreachable.finish(not is_found and self.search.max_cost == INFINITY)
        return is_found

    @cfunc
    def found_path(self) -> CellPath:
        return cell_path(self.path, self.cost, self.breaks)

    @cfunc
    def bytes_held(self) -> double:
        """Estimate the memory in use. Of the arrays per cell, only the pages that a search has touched count."""
        per_cell: double = 2.0 * self.two_stacks.cells + 2.0 * self.two_stack_breaks.cells
        per_cell += 8.0 * self.search.cells + 4.0 * self.jumps.found.cells + 8.0 * self.bucket_astar.cells
        ints: double = self.two_stack_breaks.labels.capacity
        ints += self.two_stacks.now.capacity + self.two_stacks.later.capacity
        ints += self.two_stack_breaks.waiting.capacity + self.two_stack_breaks.later.capacity
        ints += self.path.capacity + self.bucket_astar.queue.entries.capacity
        nodes: double = 48.0 * length_of(self.search.labels) + 32.0 * length_of(self.jumps.found.nodes)
        return min(per_cell, 64 * (self.work + self.jumps.interrupts.earlier_work)) + 4 * ints + nodes


@cfunc
@inline
def suits_even_kernel(features: ulonglong, budget: cint) -> bint:
    """Tell whether a kernel for floor of one cost takes a route to one goal."""
    if features & DIAGONALS:
        return JUMP_POINT_SEARCH.accepts(features)
    if budget:
        return not MOST_STAMPED_BREAKS < budget < ENDLESS and TWO_STACK_BREAKS.accepts(features)
    return TWO_STACK_ASTAR.accepts(features)


@cfunc
@inline
def is_beyond_astar(rules: MoveRules, start: cint, goal: cint, expansion_limit: double) -> bint:
    """Guess that only a road would let A* arrive in time: where most floor is dear, it floods the space between."""
    board = rules.board
    steps: double = board.manhattan(start, goal)
    return steps * steps > 4 * expansion_limit and board.counts[floor_code(board.cheapest)] < board.open_cells() // 2


@cfunc
@inline
def most_steps(rules: MoveRules, max_cost: double) -> double:
    """Return the steps that a cost pays for on floor of one cost. The division rounds, even if costs are whole."""
    return max_cost / rules.even_cost * (1 + COST_TOLERANCE)


# A question borrows a router, so threads never share one, and scratch memory outlives the question.
IDLE_ROUTERS = declare(list, [])


@cfunc
def borrow_router() -> Router:
    check_deadline()
    return IDLE_ROUTERS.pop() if IDLE_ROUTERS else Router()


@cfunc
def return_router(router: Router, rules: MoveRules) -> cint:
    if rules.board.size > max(router.largest, SMALL_BOARD):
        router.largest, router.largest_board = rules.board.size, weakref.ref(rules.board, drop_stale_routers)
    router.work += rules.interrupts.earlier_work
    rules.interrupts.earlier_work = 0
    if router.bytes_held() <= MOST_KEPT_BYTES and not has_outlived_board(router):
        # Clear now, so that a short search never has to clear the labels of a long one before it.
        router.search.clear()
        router.search.macros = router.search.rules = router.bucket_astar.rules = router.jumps.bitmaps = None
        IDLE_ROUTERS.append(router)


@cfunc
def has_outlived_board(router: Router) -> bint:
    return router.largest_board is not None and router.largest_board() is None


def drop_stale_routers(_: object) -> None:
    for index in range(len(IDLE_ROUTERS) - 1, -1, -1):
        if has_outlived_board(IDLE_ROUTERS[index]):
            del IDLE_ROUTERS[index]
