"""Routes when nothing is picked up: picks the fastest kernel that is exact for the board."""

import cython
from cython.cimports.libc.math import INFINITY

if not cython.compiled:
    from ..containers.binary_heap import COST_TOLERANCE
    from ..containers.memory import IntVector
    from ..domain.board import Board
    from ..domain.board_builders import copy_of
    from ..domain.cell_codes import BOMB, DOOR, EXCLUDED, is_floor
    from ..domain.goals import anchors_over, goals_at
    from ..domain.moves import ENDLESS, MoverSpec, MoveRules, rules_on
    from ..domain.path import RawPath, raw_path
    from ..interrupts import count_work
    from .bucket_astar import BucketAStar, suits_bucket_astar
    from .distance_field import DistanceField, suits_layers
    from .field_follower import follow_field, walls_on
    from .jump_point_search import JumpPointSearch
    from .label_astar import NO_HEADING, LabelAStar
    from .two_stack_astar import TwoStackAStar, walkable
    from .two_stack_breaks import MOST_MARKED, TwoStackBreaks

# Past this budget it pays to try first with no budget at all, which needs only one label per cell.
AMPLE = cython.declare(cython.int, 16)
# A* may meet this share of the cells before Dial's algorithm, ten times as fast a cell, takes over.
SPREAD_SHARE = cython.declare(cython.double, 1.0 / 64)
# A router that has held more labels than this is not kept, so that one huge search does not pin its memory.
KEPT_LABELS = cython.declare(cython.int, 1 << 24)


@cython.final
@cython.cclass
class Router:
    """The kernels with their scratch memory, and the last path found."""

    two_stacks: TwoStackAStar
    two_stack_breaks: TwoStackBreaks
    search: LabelAStar
    jumps: JumpPointSearch
    bucket_astar: BucketAStar
    path: IntVector
    cost: cython.double
    breaks: cython.int

    def __cinit__(self) -> None:
        self.two_stacks, self.two_stack_breaks, self.search = TwoStackAStar(), TwoStackBreaks(), LabelAStar()
        self.jumps, self.bucket_astar, self.path = JumpPointSearch(), BucketAStar(), IntVector()

    @cython.cfunc
    def cheapest(self, rules: MoveRules, start: cython.int, goals: list[int], max_cost: cython.double) -> cython.bint:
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
        if len(goals) == 1 and rules.is_uniform() and rules.board.cheapest > 0:
            goal: cython.int = goals[0]
            if goal != start and not rules.can_stand(goal):
                return False
            max_steps: cython.double = max_cost / rules.board.cheapest * (1 + COST_TOLERANCE)
            if rules.headings == 4 and not MOST_MARKED < budget < ENDLESS:
                return self.by_stacks(rules, budget, start, goal, max_steps)
            if rules.headings == 8 and budget == 0 and not rules.passes_doors() and not rules.board.counts[EXCLUDED]:
                return self.by_jumps(rules, start, goal, max_steps)
        return self.over_uneven_ground(rules, budget, start, goals, max_cost)

    @cython.cfunc
    def over_uneven_ground(
        self, rules: MoveRules, budget: cython.int, start: cython.int, goals: list[int], max_cost: cython.double
    ) -> cython.bint:
        """Here the heuristic says little, so an A* that does not arrive soon gives way to Dial's algorithm."""
        on_foot: cython.bint = walkable(rules, rules.board.codes, start)
        expansion_limit: cython.double = INFINITY
        if on_foot and suits_layers(rules, budget, 1):
            expansion_limit = 16 + SPREAD_SHARE * rules.board.size * (1 + min(budget, rules.board.walls()))
        has_tried: cython.bint = on_foot and budget == 0 and suits_bucket_astar(rules)
        if has_tried and self.by_bucket_astar(rules, start, goals, max_cost, expansion_limit):
            return self.path.size > 0
        if not has_tried or expansion_limit == INFINITY:
            self.begin(rules, budget, start, goals, max_cost)
            if self.next_arrival(expansion_limit):
                return True
            if self.search.count <= expansion_limit:
                return False
        return self.by_distance_field(rules, budget, start, goals) and self.cost <= max_cost

    @cython.cfunc
    def by_distance_field(
        self, rules: MoveRules, budget: cython.int, start: cython.int, goals: list[int]
    ) -> cython.bint:
        field: DistanceField = DistanceField()
        frozen = rules_on(copy_of(rules.board), rules, rules.breaks, 1, rules.doors)
        field.build(frozen, goals_at(frozen, goals), budget, start)
        with cython.nogil:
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
            is_finished = self.bucket_astar.run(max_cost, expansion_limit)
            self.path.size = self.breaks = 0
            if is_finished and self.bucket_astar.cost_at(start) < self.bucket_astar.ceiling:
                self.cost = self.bucket_astar.trace(start, self.path)
            self.bucket_astar.clear()
        return is_finished

    @cython.cfunc
    def by_stacks(
        self, rules: MoveRules, budget: cython.int, start: cython.int, goal: cython.int, max_steps: cython.double
    ) -> cython.bint:
        with cython.nogil:
            if budget:
                found = self.two_stack_breaks.find(rules, budget, start, goal, max_steps, self.path)
            else:
                found = self.two_stacks.find(rules, start, goal, max_steps, self.path)
        self.cost, self.breaks = (
            (self.path.size - 1) * rules.board.cheapest,
            self.two_stack_breaks.breaks * (budget > 0),
        )
        return found

    @cython.cfunc
    def by_jumps(self, rules: MoveRules, start: cython.int, goal: cython.int, max_steps: cython.double) -> cython.bint:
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
        """Run the general search on to its next label at a goal, or until it has made too many."""
        with cython.nogil:
            index = self.search.settle()
            while index and not self.search.goals.holds(self.search.labels[index].cell):
                self.search.expand(index)
                index = self.search.settle() if self.search.count <= expansion_limit else 0
            if index:
                self.search.trace(index, self.path)
                self.cost, self.breaks = self.search.labels[index].cost, self.search.labels[index].breaks
        return index != 0

    @cython.cfunc
    def found_path(self, rules: MoveRules) -> RawPath:
        return raw_path(rules, self.path, self.cost, self.breaks)


# A question borrows a router, so threads never share one, and scratch memory outlives the question.
IDLE_ROUTERS = cython.declare(list, [])


@cython.cfunc
def borrow_router() -> Router:
    return IDLE_ROUTERS.pop() if IDLE_ROUTERS else Router()


@cython.cfunc
def return_router(router: Router) -> cython.int:
    labels: cython.longlong = router.search.capacity
    labels += router.jumps.found.capacity
    if (
        labels + router.bucket_astar.queue.entries.capacity // 8 + router.two_stack_breaks.labels.capacity // 4
        < KEPT_LABELS
    ):
        # Clearing now bills each search for its own labels, and never the short one after it.
        router.search.clear()
        router.search.rules = router.bucket_astar.rules = router.jumps.bitmaps = None
        IDLE_ROUTERS.append(router)


@cython.ccall
def cheapest_path(rules: MoveRules, start: cython.int, goals: list[int], max_cost: cython.double) -> list[RawPath]:
    """Return the cheapest path to any goal, with the fewest breaks among those; or none."""
    router = borrow_router()
    paths = [router.found_path(rules)] if router.cheapest(rules, start, goals, max_cost) else []
    return_router(router)
    return paths


def direct_path(board: Board, start: object, goal: object, gait: MoverSpec) -> tuple[RawPath | None, bool] | None:
    """Return the cheapest path, if any, and whether its cost is whole; or None unless the question is plain.

    This spares the commonest question its checks in Python, which would take longer than a short search.
    """
    first, last = board.locate(start), board.locate(goal)
    if not (first and last and is_floor(board.codes[first])) or board.counts[DOOR] or board.counts[BOMB]:
        return None
    rules: MoveRules = MoveRules(board, gait, b"")
    if rules.size > 1:
        return None
    paths = cheapest_path(rules, first, [last], INFINITY)
    return paths[0] if paths else None, rules.whole


def intact_path(rules: MoveRules, start: cython.int, goals: list[int], max_cost: cython.double) -> list[RawPath]:
    """Return the path with the fewest breaks that costs at most `max_cost`, the cheapest of those; or none."""
    if rules.breaks == 0:
        return cheapest_path(rules, start, goals, max_cost)
    if max_cost < INFINITY:
        return tradeoff_paths(rules, start, goals, max_cost)[:1]
    router = borrow_router()
    router.begin(rules, rules.breaks, start, goals, max_cost)
    router.search.intact, router.search.layered = True, False
    paths = [router.found_path(rules)] if router.next_arrival(INFINITY) else []
    return_router(router)
    return paths


def tradeoff_paths(rules: MoveRules, start: cython.int, goals: list[int], max_cost: cython.double) -> list[RawPath]:
    """Return the paths that no other beats in both cost and breaks, fewest breaks first."""
    paths = cheapest_path(rules, start, goals, max_cost)
    if paths and paths[0][1]:
        router = borrow_router()
        router.begin(rules, paths[0][1] - 1, start, goals, max_cost)
        while router.search.budget >= 0 and router.next_arrival(INFINITY):
            if router.cost <= paths[len(paths) - 1][0] * (1 + router.search.tolerance):
                paths.pop()
            paths.append(router.found_path(rules))
            router.search.budget = router.breaks - 1
        return_router(router)
    return paths[::-1]


def costs_within(
    rules: MoveRules, start: cython.int, max_cost: cython.double
) -> tuple[list[int], list[int], list[float]]:
    """Return the x, y and cost of each anchor that can be reached for at most `max_cost`, cheapest first."""
    router = borrow_router()
    search = router.search
    search.begin(rules, goals_at(rules, []), rules.breaks, max_cost)
    firsts = router.path
    with cython.nogil:
        firsts.size = 0
        search.offer(0, start, 0, 0, NO_HEADING)
        index = search.settle()
        while index:
            if not search.labels[index].earlier:
                firsts.push(index)
            search.expand(index)
            index = search.settle()
    xs, ys, costs = [], [], []
    for order in range(firsts.size):
        count_work(cython.address(rules.interrupts), 16)
        label = search.labels + firsts.items[order]
        xs.append(rules.board.x_of(label.cell))
        ys.append(rules.board.y_of(label.cell))
        costs.append(min(label.cost, max_cost))
    return_router(router)
    return xs, ys, costs
