"""Picks the fastest kernel that supports a route, and keeps the kernels' scratch memory between questions."""

import weakref
from typing import Any

import cython
from cython.cimports.libc.math import INFINITY

if not cython.compiled:
    from ..containers.memory import IntVector, swap
    from ..domain.board_builders import copy_of
    from ..domain.engines import JUMP_POINT_SEARCH, TWO_STACK_ASTAR, TWO_STACK_BREAKS
    from ..domain.features import LINKS
    from ..domain.geometry import NO_HEADING
    from ..domain.goals import anchors_over, goals_at
    from ..domain.moves import COST_TOLERANCE, ENDLESS, MoveRules, rules_on, walkable
    from ..interrupts import check_deadline
    from ..rules.path import CellPath, cell_path
    from .bucket_astar import BucketAStar, suits_bucket_astar
    from .distance_field import DistanceField, suits_layers
    from .field_follower import follow_field, walls_on
    from .jump_point_search import JumpPointSearch
    from .label_astar import LabelAStar
    from .search_direction import is_better_reversed
    from .two_stack_astar import TwoStackAStar
    from .two_stack_breaks import MOST_MARKED, TwoStackBreaks
    from .unreachable import EARLY_LOOK, FIRST_LOOK, UnreachableCheck

# Past this budget it pays to try first with no budget at all, which needs only one label per cell.
AMPLE = cython.declare(cython.int, 16)
# A* may meet this share of the cells before Dial's algorithm, ten times as fast a cell, takes over.
DIAL_SHARE = cython.declare(cython.double, 1.0 / 64)
# A router that holds more memory than this is not kept for the next question.
MOST_KEPT_BYTES = cython.declare(cython.double, 96e6)
# One that has served a board of more cells than this is kept only as long as that board is.
SMALL_BOARD = cython.declare(cython.int, 1 << 14)
# The work of making a label, and of queueing a cell in a bucket, in cells of the fastest kernel.
LABEL_WORK = cython.declare(cython.int, 16)
BUCKET_WORK = cython.declare(cython.int, 8)


@cython.final
@cython.cclass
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
    cost: cython.double
    breaks: cython.int
    # The work of all its searches, the size of the largest board that it has served, and a weak reference to that.
    work: cython.double
    largest: cython.int
    largest_board: Any

    def __cinit__(self) -> None:
        self.unreachable = UnreachableCheck()
        self.two_stacks, self.two_stack_breaks = TwoStackAStar(self.unreachable), TwoStackBreaks(self.unreachable)
        self.search, self.jumps, self.bucket_astar = LabelAStar(), JumpPointSearch(self.unreachable), BucketAStar()
        self.path, self.rests = IntVector(), IntVector()

    @cython.cfunc
    def cheapest(self, rules: MoveRules, start: cython.int, goals: list[int], max_cost: cython.double) -> cython.bint:
        return self.checked_cheapest(rules, start, goals, max_cost, FIRST_LOOK)

    @cython.cfunc
    @cython.inline
    def checked_cheapest(
        self, rules: MoveRules, start: cython.int, goals: list[int], max_cost: cython.double, first_look: cython.int
    ) -> cython.bint:
        self.unreachable.watch(rules, rules.breaks, start, goals, first_look)
        is_found = self.search_cheapest(rules, start, goals, max_cost)
        self.unreachable.finish(not is_found and max_cost == INFINITY)
        return is_found

    @cython.cfunc
    def search_cheapest(
        self, rules: MoveRules, start: cython.int, goals: list[int], max_cost: cython.double
    ) -> cython.bint:
        """The same, for a caller that has set `unreachable` to watch."""
        if AMPLE < rules.breaks < ENDLESS:
            if not self.within(rules, ENDLESS, start, goals, max_cost):
                return False
            if self.breaks <= rules.breaks:
                return True
        return self.within(rules, rules.breaks, start, goals, max_cost)

    @cython.cfunc
    def within(
        self, rules: MoveRules, budget: cython.int, start: cython.int, goals: list[int], max_cost: cython.double
    ) -> cython.bint:
        if len(goals) == 1 and rules.size == 1:
            goal: cython.int = goals[0]
            if goal != start and not rules.can_stand(goal):
                return False
            features = rules.features_with(budget)
            if not budget and TWO_STACK_ASTAR.accepts(features):
                return self.by_stacks(rules, budget, start, goal, max_cost)
            if budget and not MOST_MARKED < budget < ENDLESS and TWO_STACK_BREAKS.accepts(features):
                return self.by_stacks(rules, budget, start, goal, max_cost)
            if rules.headings == 8 and JUMP_POINT_SEARCH.accepts(features):
                return self.by_jumps(rules, start, goal, max_cost)
        return self.over_uneven_ground(rules, budget, start, goals, max_cost)

    @cython.cfunc
    def over_uneven_ground(
        self, rules: MoveRules, budget: cython.int, start: cython.int, goals: list[int], max_cost: cython.double
    ) -> cython.bint:
        """Here the heuristic says little, so an A* that does not arrive soon gives way to Dial's algorithm."""
        on_foot: cython.bint = walkable(rules, rules.board.codes, start)
        expansion_limit: cython.double = INFINITY
        if on_foot and suits_layers(rules, budget, 1):
            expansion_limit = 16 + DIAL_SHARE * rules.board.size * (1 + min(budget, rules.board.walls()))
            # Links leave the heuristic with even less to say.
            expansion_limit /= 64 if rules.features & LINKS else 1
        has_tried: cython.bint = on_foot and rules.rulebook is None and suits_bucket_astar(rules, budget)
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

    @cython.cfunc
    def by_distance_field(
        self, rules: MoveRules, budget: cython.int, start: cython.int, goals: list[int]
    ) -> cython.bint:
        field: DistanceField = DistanceField()
        frozen = rules_on(copy_of(rules.board), rules, rules.breaks, 1, rules.doors)
        field.build(frozen, goals_at(frozen, goals), budget, start)
        self.cost = follow_field(field, start, field.budget, self.path)
        self.breaks = walls_on(frozen, self.path)
        return self.path.size > 0

    @cython.cfunc
    def by_bucket_astar(
        self,
        rules: MoveRules,
        start: cython.int,
        goals: list[int],
        max_cost: cython.double,
        expansion_limit: cython.double,
    ) -> cython.bint:
        """Tell whether the search was finished. If so, an empty path means that there is none."""
        self.bucket_astar.begin(rules, goals_at(rules, [start]))
        for goal in goals:
            self.bucket_astar.seed(goal, 0)
        with cython.nogil:
            is_finished = self.bucket_astar.run(max_cost, min(FIRST_LOOK // BUCKET_WORK, expansion_limit))
            if not (is_finished or self.unreachable.start_is_enclosed() or self.unreachable.stops_after(FIRST_LOOK)):
                is_finished = self.bucket_astar.run(max_cost, expansion_limit)
                self.unreachable.work += BUCKET_WORK * cython.cast(
                    cython.longlong, self.bucket_astar.queue.entries.size // 2
                )
            self.path.size = self.breaks = 0
            if is_finished and self.bucket_astar.cost_at(start) < self.bucket_astar.ceiling:
                self.cost = self.bucket_astar.trace(start, self.path)
            self.bucket_astar.clear()
        return is_finished or self.unreachable.is_cut_off

    @cython.cfunc
    def by_stacks(
        self, rules: MoveRules, budget: cython.int, start: cython.int, goal: cython.int, max_cost: cython.double
    ) -> cython.bint:
        max_steps = most_steps(rules, max_cost)
        found: cython.bint
        with cython.nogil:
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
            (self.path.size - 1) * rules.board.cheapest,
            self.two_stack_breaks.breaks * (budget > 0),
        )
        return found

    @cython.cfunc
    def by_jumps(self, rules: MoveRules, start: cython.int, goal: cython.int, max_cost: cython.double) -> cython.bint:
        max_steps = most_steps(rules, max_cost)
        self.jumps.bitmaps = rules.board.bitmaps_for(rules.corners > 0)
        with cython.nogil:
            steps = self.jumps.find(rules, start, goal, max_steps, self.path)
            self.jumps.found.clear()
        self.cost, self.breaks = steps * rules.board.cheapest, 0
        return steps <= max_steps and steps < INFINITY

    @cython.cfunc
    def begin(
        self, rules: MoveRules, budget: cython.int, start: cython.int, goals: list[int], max_cost: cython.double
    ) -> cython.int:
        self.search.begin(rules, goals_at(rules, anchors_over(rules, goals)), budget, max_cost)
        if goals:
            self.search.offer(0, start, 0, 0, NO_HEADING)

    @cython.cfunc
    def next_arrival(self, expansion_limit: cython.double) -> cython.bint:
        """Run the label search on to its next label at a goal, or until it has made too many."""
        with cython.nogil:
            index = self.search.settle()
            while index and not self.search.goals.holds(self.search.labels[index].cell):
                labels = self.search.count
                self.search.expand(index)
                is_cut_off = self.unreachable.stops_after(LABEL_WORK * (self.search.count - labels))
                if self.search.count > self.search.next_compaction and expansion_limit == INFINITY:
                    with cython.gil:
                        self.search.drop_dead_labels()
                index = self.search.settle() if self.search.count <= expansion_limit and not is_cut_off else 0
            if index:
                self.search.trace(index, self.path)
                if self.search.macros is not None:
                    swap(self.path, self.rests)
                    self.search.macros.spell_out(self.rests, self.path)
                self.cost, self.breaks = self.search.labels[index].cost, self.search.labels[index].breaks
        return index != 0

    @cython.cfunc
    def next_checked_arrival(self, start: cython.int, goals: list[int]) -> cython.bint:
        """Run the label search on to its next label at a goal, unless its budget leaves none within reach."""
        self.unreachable.watch(self.search.rules, self.search.budget, start, goals, EARLY_LOOK)
        is_found = self.next_arrival(INFINITY)
        self.unreachable.finish(not is_found and self.search.max_cost == INFINITY)
        return is_found

    @cython.cfunc
    def found_path(self) -> CellPath:
        return cell_path(self.path, self.cost, self.breaks)

    @cython.cfunc
    def bytes_held(self) -> cython.double:
        """Estimate the memory in use. Of the arrays per cell, only the pages that a search has touched count."""
        per_cell: cython.double = 2.0 * self.two_stacks.cells + 2.0 * self.two_stack_breaks.cells
        per_cell += 8.0 * self.search.cells + 4.0 * self.jumps.found.cells + 8.0 * self.bucket_astar.cells
        ints: cython.double = self.two_stack_breaks.labels.capacity
        ints += self.two_stacks.now.capacity + self.two_stacks.later.capacity
        ints += self.two_stack_breaks.waiting.capacity + self.two_stack_breaks.later.capacity
        ints += self.path.capacity + self.bucket_astar.queue.entries.capacity
        nodes: cython.double = 48.0 * self.search.capacity + 32.0 * self.jumps.found.capacity
        return min(per_cell, 64 * (self.work + self.jumps.interrupts.earlier_work)) + 4 * ints + nodes


@cython.cfunc
@cython.inline
def most_steps(rules: MoveRules, max_cost: cython.double) -> cython.double:
    return max_cost / rules.board.cheapest * (1 + COST_TOLERANCE)


# A question borrows a router, so threads never share one, and scratch memory outlives the question.
IDLE_ROUTERS = cython.declare(list, [])


@cython.cfunc
def borrow_router() -> Router:
    check_deadline()
    return IDLE_ROUTERS.pop() if IDLE_ROUTERS else Router()


@cython.cfunc
def return_router(router: Router, rules: MoveRules) -> cython.int:
    if rules.board.size > max(router.largest, SMALL_BOARD):
        router.largest, router.largest_board = rules.board.size, weakref.ref(rules.board, drop_orphaned_routers)
    router.work += rules.interrupts.earlier_work
    rules.interrupts.earlier_work = 0
    if router.bytes_held() <= MOST_KEPT_BYTES and not is_orphan(router):
        # Clearing now bills each search for its own labels, and never the short one after it.
        router.search.clear()
        router.search.macros = router.search.rules = router.bucket_astar.rules = router.jumps.bitmaps = None
        IDLE_ROUTERS.append(router)


@cython.cfunc
def is_orphan(router: Router) -> cython.bint:
    return router.largest_board is not None and router.largest_board() is None


def drop_orphaned_routers(_: object) -> None:
    for index in range(len(IDLE_ROUTERS) - 1, -1, -1):
        if is_orphan(IDLE_ROUTERS[index]):
            del IDLE_ROUTERS[index]
