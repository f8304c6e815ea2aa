"""Routes when nothing is picked up: picks the fastest kernel that is exact for the board."""

import cython
from cython.cimports.libc.math import INFINITY

if not cython.compiled:
    from .best_first import NO_HEADING, BestFirst
    from .board import Board
    from .breaching import MOST_MARKED, Breaching
    from .codes import BOMB, DOOR, KEEP_OFF, is_floor
    from .field_table import FieldTable, suits_layers
    from .filling import copy_of
    from .guide import follow_table, walls_on
    from .heap import NOISE
    from .jumps import Jumper
    from .memory import Ints
    from .pulse import beat
    from .rules import ENDLESS, Gait, Rules, rules_on
    from .targets import anchors_over, targets_at
    from .terrain import Terrain, suits_terrain
    from .trail import Trail, trail_of
    from .two_stacks import TwoStacks, walkable

# Past this budget it pays to try first with no budget at all, which needs only one label per cell.
AMPLE = cython.declare(cython.int, 16)
# A* may meet this share of the cells before a spread, at a tenth of the time per cell, takes over.
SPREAD_SHARE = cython.declare(cython.double, 1.0 / 64)
# A router that has held more labels than this is not kept, so that one huge search does not pin its memory.
KEPT_LABELS = cython.declare(cython.int, 1 << 24)


@cython.final
@cython.cclass
class Router:
    """The kernels with their scratch memory, and the last path found."""

    two_stacks: TwoStacks
    breaching: Breaching
    search: BestFirst
    jumper: Jumper
    terrain: Terrain
    path: Ints
    cost: cython.double
    breaks: cython.int

    def __cinit__(self) -> None:
        self.two_stacks, self.breaching, self.search = TwoStacks(), Breaching(), BestFirst()
        self.jumper, self.terrain, self.path = Jumper(), Terrain(), Ints()

    @cython.cfunc
    def cheapest(self, rules: Rules, start: cython.int, goals: list[int], max_cost: cython.double) -> cython.bint:
        if AMPLE < rules.breaks < ENDLESS:
            if not self.within(rules, ENDLESS, start, goals, max_cost):
                return False
            if self.breaks <= rules.breaks:
                return True
        return self.within(rules, rules.breaks, start, goals, max_cost)

    @cython.cfunc
    def within(
        self, rules: Rules, budget: cython.int, start: cython.int, goals: list[int], max_cost: cython.double
    ) -> cython.bint:
        if len(goals) == 1 and rules.is_uniform() and rules.board.cheapest > 0:
            goal: cython.int = goals[0]
            if goal != start and not rules.can_stand(goal):
                return False
            max_steps: cython.double = max_cost / rules.board.cheapest * (1 + NOISE)
            if rules.headings == 4 and not MOST_MARKED < budget < ENDLESS:
                return self.by_stacks(rules, budget, start, goal, max_steps)
            if rules.headings == 8 and budget == 0 and not rules.passes_doors() and not rules.board.counts[KEEP_OFF]:
                return self.by_jumps(rules, start, goal, max_steps)
        return self.over_uneven_ground(rules, budget, start, goals, max_cost)

    @cython.cfunc
    def over_uneven_ground(
        self, rules: Rules, budget: cython.int, start: cython.int, goals: list[int], max_cost: cython.double
    ) -> cython.bint:
        """Here the bound says little, so an A* that does not arrive soon gives way to a spread, if one can be made."""
        on_foot: cython.bint = walkable(rules, rules.board.codes, start)
        patience: cython.double = INFINITY
        if on_foot and suits_layers(rules, budget, 1):
            patience = 16 + SPREAD_SHARE * rules.board.size * (1 + min(budget, rules.board.walls()))
        has_tried: cython.bint = on_foot and budget == 0 and suits_terrain(rules)
        if has_tried and self.by_terrain(rules, start, goals, max_cost, patience):
            return self.path.size > 0
        if not has_tried or patience == INFINITY:
            self.begin(rules, budget, start, goals, max_cost)
            if self.next_arrival(patience):
                return True
            if self.search.count <= patience:
                return False
        return self.by_table(rules, budget, start, goals) and self.cost <= max_cost

    @cython.cfunc
    def by_table(self, rules: Rules, budget: cython.int, start: cython.int, goals: list[int]) -> cython.bint:
        table: FieldTable = FieldTable()
        frozen = rules_on(copy_of(rules.board), rules, rules.breaks, 1, rules.doors)
        table.build(frozen, targets_at(frozen, goals), budget, start)
        with cython.nogil:
            self.cost = follow_table(table, start, table.budget, self.path)
        self.breaks = walls_on(frozen, self.path)
        return self.path.size > 0

    @cython.cfunc
    def by_terrain(
        self, rules: Rules, start: cython.int, goals: list[int], max_cost: cython.double, patience: cython.double
    ) -> cython.bint:
        """Tell whether the search was finished. If so, an empty path means that there is none."""
        self.terrain.begin(rules, targets_at(rules, [start]))
        for goal in goals:
            self.terrain.seed(goal, 0)
        with cython.nogil:
            is_finished = self.terrain.run(max_cost, patience)
            self.path.size = self.breaks = 0
            if is_finished and self.terrain.cost_at(start) < self.terrain.ceiling:
                self.cost = self.terrain.trace(start, self.path)
            self.terrain.clear()
        return is_finished

    @cython.cfunc
    def by_stacks(
        self, rules: Rules, budget: cython.int, start: cython.int, goal: cython.int, max_steps: cython.double
    ) -> cython.bint:
        with cython.nogil:
            if budget:
                found = self.breaching.find(rules, budget, start, goal, max_steps, self.path)
            else:
                found = self.two_stacks.find(rules, start, goal, max_steps, self.path)
        self.cost, self.breaks = (self.path.size - 1) * rules.board.cheapest, self.breaching.breaks * (budget > 0)
        return found

    @cython.cfunc
    def by_jumps(self, rules: Rules, start: cython.int, goal: cython.int, max_steps: cython.double) -> cython.bint:
        self.jumper.lanes = rules.board.lanes_for(rules.corners > 0)
        with cython.nogil:
            steps = self.jumper.find(rules, start, goal, max_steps, self.path)
            self.jumper.found.clear()
        self.cost, self.breaks = steps * rules.board.cheapest, 0
        return steps <= max_steps and steps < INFINITY

    @cython.cfunc
    def begin(
        self, rules: Rules, budget: cython.int, start: cython.int, goals: list[int], max_cost: cython.double
    ) -> cython.int:
        self.search.begin(rules, targets_at(rules, anchors_over(rules, goals)), budget, max_cost)
        if goals:
            self.search.offer(0, start, 0, 0, NO_HEADING)

    @cython.cfunc
    def next_arrival(self, patience: cython.double) -> cython.bint:
        """Run the general search on to its next label at a goal, or until it has made too many."""
        with cython.nogil:
            index = self.search.settle()
            while index and not self.search.targets.holds(self.search.labels[index].cell):
                self.search.expand(index)
                index = self.search.settle() if self.search.count <= patience else 0
            if index:
                self.search.trace(index, self.path)
                self.cost, self.breaks = self.search.labels[index].cost, self.search.labels[index].breaks
        return index != 0

    @cython.cfunc
    def trail(self, rules: Rules) -> Trail:
        return trail_of(rules, self.path, self.cost, self.breaks)


# A question borrows a router, so threads never share one, and scratch memory outlives the question.
IDLE_ROUTERS = cython.declare(list, [])


@cython.cfunc
def borrow_router() -> Router:
    return IDLE_ROUTERS.pop() if IDLE_ROUTERS else Router()


@cython.cfunc
def return_router(router: Router) -> cython.int:
    labels: cython.longlong = router.search.capacity
    labels += router.jumper.found.capacity
    if labels + router.terrain.shelves.entries.capacity // 8 + router.breaching.labels.capacity // 4 < KEPT_LABELS:
        # Clearing now bills each search for its own labels, and never the short one after it.
        router.search.clear()
        router.search.rules = router.terrain.rules = router.jumper.lanes = None
        IDLE_ROUTERS.append(router)


@cython.ccall
def cheapest_trail(rules: Rules, start: cython.int, goals: list[int], max_cost: cython.double) -> list[Trail]:
    """Return the cheapest trail to any goal, with the fewest breaks among those; or none."""
    router = borrow_router()
    trails = [router.trail(rules)] if router.cheapest(rules, start, goals, max_cost) else []
    return_router(router)
    return trails


def direct_trail(board: Board, start: object, goal: object, gait: Gait) -> tuple[Trail | None, bool] | None:
    """Return the cheapest trail, if any, and whether its cost is whole; or None unless the question is plain.

    This spares the commonest question its checks in Python, which would take longer than a short search.
    """
    first, last = board.locate(start), board.locate(goal)
    if not (first and last and is_floor(board.codes[first])) or board.counts[DOOR] or board.counts[BOMB]:
        return None
    rules: Rules = Rules(board, gait, b"")
    if rules.size > 1:
        return None
    trails = cheapest_trail(rules, first, [last], INFINITY)
    return trails[0] if trails else None, rules.whole


def intact_trail(rules: Rules, start: cython.int, goals: list[int], max_cost: cython.double) -> list[Trail]:
    """Return the trail with the fewest breaks that costs at most `max_cost`, the cheapest of those; or none."""
    if rules.breaks == 0:
        return cheapest_trail(rules, start, goals, max_cost)
    if max_cost < INFINITY:
        return tradeoff_trails(rules, start, goals, max_cost)[:1]
    router = borrow_router()
    router.begin(rules, rules.breaks, start, goals, max_cost)
    router.search.intact, router.search.layered = True, False
    trails = [router.trail(rules)] if router.next_arrival(INFINITY) else []
    return_router(router)
    return trails


def tradeoff_trails(rules: Rules, start: cython.int, goals: list[int], max_cost: cython.double) -> list[Trail]:
    """Return the trails that no other beats in both cost and breaks, fewest breaks first."""
    trails = cheapest_trail(rules, start, goals, max_cost)
    if trails and trails[0][1]:
        router = borrow_router()
        router.begin(rules, trails[0][1] - 1, start, goals, max_cost)
        while router.search.budget >= 0 and router.next_arrival(INFINITY):
            if router.cost <= trails[len(trails) - 1][0] * (1 + router.search.noise):
                trails.pop()
            trails.append(router.trail(rules))
            router.search.budget = router.breaks - 1
        return_router(router)
    return trails[::-1]


def costs_within(rules: Rules, start: cython.int, max_cost: cython.double) -> tuple[list[int], list[int], list[float]]:
    """Return the x, y and cost of each anchor that can be reached for at most `max_cost`, cheapest first."""
    router = borrow_router()
    search = router.search
    search.begin(rules, targets_at(rules, []), rules.breaks, max_cost)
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
        beat(cython.address(rules.pulse), 16)
        label = search.labels + firsts.items[order]
        xs.append(rules.board.x_of(label.cell))
        ys.append(rules.board.y_of(label.cell))
        costs.append(min(label.cost, max_cost))
    return_router(router)
    return xs, ys, costs
