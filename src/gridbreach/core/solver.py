"""The planner's front door: the questions that it answers about one task, and the order in which it tries its means.

The parts, in the order in which a question passes through them:

    Task               the board with all that cannot matter turned into floor or solid, and the layout of a world
    PackedWorld        what one play has used up: bits and counters, and the holes that it has made
    RegionGraph        the map contracted for "whether": floor that hangs together is one node
    Flood              what can be reached in the region graph without making a choice
    Solvability        the search over choices (spending, and ledges): can it be won?
    DeadEndSearch      the same states again: can it be lost?
    ReachableSet       and again: what can be reached?
    PoiGraph           the map contracted for "how much": points of interest, and the cheapest walks between them
    PatternDatabase    a lower bound on the cost that is left; HeldKarpBound is another, for tours
    Planner            A* over (point of interest, world)

A *barrier* is a wall or a door. A *resource* is a name of key; resource 0 is bombs.
"""

import cython
from cython.cimports.libc.math import INFINITY

if not cython.compiled:
    from .containers.memory import IntVector
    from .containers.state_registry import OutOfStates
    from .domain.features import FORGETTING_HOLES, HELD_KARP_BOUND, PATTERN_DATABASE
    from .domain.goals import anchors_over
    from .interrupts import check_deadline
    from .planner.astar import ANY_WIN, CHEAPEST_LOSS, CHEAPEST_WIN, FORGET_ALL, TOO_SLOW, Planner
    from .planner.held_karp_bound import MOST_STOPS, HeldKarpBound
    from .planner.pattern_database import PatternDatabase, break_levels_for, choose_pattern
    from .planner.poi_graph import PoiGraph
    from .reachability.dead_ends import DeadEndSearch
    from .reachability.flood import DELETE_RELAXED, RELAXED_COUNT_BREAKS, RELAXED_COUNT_KEYS
    from .reachability.reachable_set import ReachableSet
    from .reachability.region_graph import RegionGraph
    from .reachability.solvability import Solvability, new_flood
    from .rules.path import RawPath
    from .rules.transitions import Rulebook
    from .task.task import Task

# What one of `max_states` is worth, in bytes, to the planner and to the search over choices.
NODE_BYTES = cython.declare(cython.double, 100)
CHOICE_BYTES = cython.declare(cython.double, 32)

LARGEST_PATTERN = cython.declare(cython.int, 18)
# With more walls than this, it pays to find out first which holes are worth remembering.
FEW_WALLS = cython.declare(cython.int, 12)


@cython.final
@cython.cclass
class PlannerSolver:
    """Each method answers exactly, or raises OutOfStates and leaves the solver fit for other questions."""

    task: Task
    rulebook: Rulebook
    # The cheapest win found so far, for a caller whose search is cut short.
    best = cython.declare(RawPath, visibility="readonly")
    regions: RegionGraph
    max_states: cython.double
    with_ledges: cython.bint
    graph: PoiGraph
    solvability: Solvability
    held_karp: HeldKarpBound
    database: PatternDatabase
    pattern: IntVector

    def __init__(self, task: Task, rulebook: Rulebook, max_states: cython.double, for_checking: cython.bint) -> None:
        """`any_win` and `cheapest_loss` need `for_checking`, which makes every ledge a POI."""
        self.task, self.rulebook, self.regions = task, rulebook, RegionGraph(task)
        self.max_states, self.with_ledges = max_states, for_checking

    def relaxed_solvable(self) -> bool:
        """Tell whether the relaxed floods reach a goal, if there are any, and every stop."""
        flood = new_flood(self.regions, INFINITY)
        goals = self.task.goals.cells.listed()
        wanted = [anchors_over(self.task.original, [stop]) for stop in self.task.stops] + ([goals] if goals else [])
        for mode in range(RELAXED_COUNT_BREAKS, RELAXED_COUNT_KEYS + self.task.any_consumed):
            with cython.nogil:
                flood.run(self.regions.node_at[self.task.start], mode)
            for cells in wanted:
                check_deadline()
                if not any([flood.has_reached(self.regions.node_at[cython.cast(cython.int, cell)]) for cell in cells]):
                    return False
        return True

    @cython.cfunc
    def borrow_solvability(self, max_states: cython.double) -> Solvability:
        """A search that is cut short leaves its verdicts half made, so only one that finishes gives them back."""
        solvability, self.solvability = self.solvability, None
        return solvability or Solvability(
            new_flood(self.regions, min(max_states, self.max_states) * CHOICE_BYTES), False
        )

    def can_win(self, max_states: cython.double = INFINITY) -> bool:
        """Tell whether some play reaches a goal, within the smaller of this limit and the solver's."""
        self.solvability = None
        solvability: Solvability = self.borrow_solvability(max_states)
        with cython.nogil:
            won = solvability.wins(self.regions.node_at[self.task.start])
        self.solvability = solvability
        return won

    def can_lose(self) -> bool:
        """Tell whether some play makes winning impossible, in a level that can be won."""
        solvability: Solvability = self.borrow_solvability(INFINITY)
        search: DeadEndSearch = DeadEndSearch(solvability)
        with cython.nogil:
            lost = search.can_lose()
        self.solvability = solvability
        return lost

    def any_win(self) -> RawPath | None:
        """Return some win. Call it after `can_win` has said yes."""
        return self.guided(ANY_WIN, self.task.endless)

    def cheapest_loss(self) -> RawPath | None:
        """Return the cheapest play that makes winning impossible. Call it after `can_lose` has said yes."""
        rules = self.task.all_open
        return self.guided(CHEAPEST_LOSS, self.task.endless and rules.headings == 4 and rules.break_cost == 0)

    @cython.cfunc
    def guided(self, objective: cython.int, forgets_holes: cython.bint) -> RawPath | None:
        planner: Planner = Planner(self.contracted(), objective, self.max_states * NODE_BYTES)
        planner.solvability = self.borrow_solvability(INFINITY)
        planner.horizon = FORGET_ALL if forgets_holes else INFINITY
        with cython.nogil:
            found = planner.run(INFINITY)
        self.solvability = planner.solvability
        return planner.path_to(found, self.rulebook) if found else None

    def reachable(self, cells: list[int] | None) -> ReachableSet:
        """Return the reachable set, decided for these cells or for all."""
        reachable: ReachableSet = ReachableSet(self.regions, self.max_states * NODE_BYTES)
        reachable.run(cells)
        return reachable

    def stages(self, cells: list[int]) -> list[int | None]:
        """Return the round of key-finding in which each cell is reached if nothing is ever used up, or None."""
        flood = new_flood(self.regions, INFINITY)
        with cython.nogil:
            flood.run(self.regions.node_at[self.task.start], DELETE_RELAXED)
        stages: list[int | None] = []
        for cell in cells:
            node = self.regions.node_at[cython.cast(cython.int, cell)]
            stages.append(flood.stages[node] if flood.has_reached(node) else None)
        return stages

    @cython.cfunc
    def contracted(self) -> PoiGraph:
        if self.graph is None:
            self.graph = PoiGraph(self.regions, self.with_ledges)
        return self.graph

    def cheapest_win(self, max_cost: cython.double) -> RawPath | None:
        """Return the cheapest win of at most `max_cost`, with the fewest breaks among those."""
        graph = self.contracted()
        stops: cython.int = cython.cast(cython.int, min(self.task.stop_bits.size, MOST_STOPS, 2e7 / graph.count))
        if stops and self.held_karp is None and HELD_KARP_BOUND.accepts(self.task.features):
            self.held_karp = HeldKarpBound(graph, stops)
        if self.task.board.walls() > FEW_WALLS and FORGETTING_HOLES.accepts(self.task.features):
            # Forgetting every hole is quick, and any route that it finds is real.
            self.best = self.search(max_cost, FORGET_ALL)
            max_cost = max_cost if self.best is None else self.best.cost
        return self.search(max_cost, max_cost)

    @cython.cfunc
    def search(self, max_cost: cython.double, horizon: cython.double) -> RawPath | None:
        """Run A*, and grow the pattern database only when that pays.

        The search pauses once it has done as much work as building the next larger database would take. That one
        is then built, and the search goes on with it. If memory runs out first, it starts afresh with it.
        """
        if self.pattern is None:
            self.pattern = IntVector()
            choose_pattern(self.task, self.pattern, IntVector(), LARGEST_PATTERN)
        planner: Planner = None
        while True:
            if planner is None:
                planner = Planner(self.graph, CHEAPEST_WIN, self.max_states * NODE_BYTES)
                planner.held_karp, planner.max_cost, planner.horizon = self.held_karp, max_cost, horizon
            larger = self.next_pattern_size()
            table: cython.double = 0 if self.database is None else self.table_bytes(self.database.pattern.size)
            try:
                if self.database is not None:
                    planner.memory.spend(table)
                    planner.adopt(self.database)
                with cython.nogil:
                    found = planner.run(INFINITY if larger < 0 else self.work_before(larger))
                if found != TOO_SLOW:
                    return planner.path_to(found, self.rulebook) if found else None
                planner.memory.spend(-table)
                planner.database = None
            except OutOfStates:
                if larger < 0:
                    raise
                planner = None
            self.grow_pattern(larger)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def work_before(self, pattern: cython.int) -> cython.double:
        """Return the work of making a table. One that leaves out stops of a tour says little, so it waits longer."""
        work: cython.double = self.table_bytes(pattern) / 8 * self.graph.edge_count / self.graph.count
        return 8 * work if pattern < self.task.stop_bits.size else work

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def table_bytes(self, pattern: cython.int) -> cython.double:
        return 8.0 * self.graph.count * break_levels_for(self.task) * (1 << pattern)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def next_pattern_size(self) -> cython.int:
        """Return how many bits the next pattern should have, or -1 if no larger one fits."""
        tracked: cython.int = -1 if self.database is None else self.database.pattern.size
        count: cython.int = min(self.pattern.size, tracked + 4)
        while count > tracked and self.table_bytes(count) > min(self.max_states * NODE_BYTES / 4, 1e9):
            count -= 1
        return count if count > tracked and PATTERN_DATABASE.accepts(self.task.features) else -1

    @cython.cfunc
    def grow_pattern(self, count: cython.int) -> cython.int:
        pattern: IntVector = IntVector()
        pattern.extend(self.pattern.items, count)
        self.database = None
        database: PatternDatabase = PatternDatabase(self.graph, pattern, break_levels_for(self.task))
        with cython.nogil:
            database.end_at_goals()
            database.fill()
        self.database = database
