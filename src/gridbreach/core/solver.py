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

A search that takes long takes turns with those of `anytime`, which find some win and shorten it.

A *barrier* is a wall or a door. A *resource* is a name of key; resource 0 is bombs.
"""

from cython import cclass, cfunc, compiled, exceptval, final, nogil
from cython import address, bint, cast, declare, double, int as cint
from cython.cimports.libc.math import INFINITY

if not compiled:
    from .anytime.beam_search import BEAM_SHARE, BeamSearch
    from .anytime.incumbent import LEAST_FINDING, MANY_EVENTS, Incumbent
    from .anytime.turns import PAUSED, TURN, UNHURRIED_TURNS, WORK_PER_STATE, first_turn, work_done
    from .containers.memory import IntVector
    from .containers.state_registry import OutOfStates
    from .domain.engines import BEAM_SEARCH, EARLY_WIN, FORGETTING_HOLES, HELD_KARP_BOUND, PATTERN_DATABASE
    from .domain.goals import anchors_over
    from .interrupts import check_deadline, has_deadline
    from .planner.astar import ANY_WIN, CHEAPEST_LOSS, CHEAPEST_WIN, FORGET_ALL, Planner
    from .planner.held_karp_bound import MOST_STOPS, HeldKarpBound
    from .planner.pattern_database import PatternDatabase, break_levels_for, choose_pattern
    from .planner.poi_graph import PoiGraph
    from .reachability.dead_ends import DeadEndSearch
    from .reachability.flood import DELETE_RELAXED, RELAXED_COUNT_BREAKS, RELAXED_COUNT_KEYS
    from .reachability.reachable_set import ReachableSet
    from .reachability.region_choices import RegionChoices
    from .reachability.region_graph import RegionGraph
    from .reachability.solvability import LOST, UNDECIDED, WON, Solvability, new_flood
    from .rules.objective import Objective
    from .rules.path import RawPath
    from .rules.transitions import Rulebook
    from .task.task import Task

# What one of `max_states` is worth, in bytes, to the planner and to the search over choices.
NODE_BYTES = declare(double, 100)
CHOICE_BYTES = declare(double, 32)

# The work that finding some win gets, and shortening it, for each of A*'s units. Those take several times as long.
FINDING_SHARE = declare(double, 4)
SHORTENING_SHARE = declare(double, 0.25)

LARGEST_PATTERN = declare(cint, 18)
# With more walls than this, it pays to find out first which holes are worth remembering.
FEW_WALLS = declare(cint, 12)


@final
@cclass
class PlannerSolver:
    """Each method answers exactly, or raises OutOfStates and leaves the solver fit for other questions."""

    task: Task
    rulebook: Rulebook
    incumbent: Incumbent
    regions: RegionGraph
    max_states: double
    with_ledges: bint
    graph: PoiGraph
    solvability: Solvability
    held_karp: HeldKarpBound
    database: PatternDatabase
    pattern: IntVector
    # Whether some play wins, once that is known.
    verdict: cint
    # The largest limit that has proven too small to tell.
    failed_within: double
    beam: BeamSearch
    has_tried_beam: bint

    def __init__(self, task: Task, rulebook: Rulebook, max_states: double, for_checking: bint) -> None:
        """`cheapest_loss` needs `for_checking`, which makes a POI of every ledge that may be fatal."""
        self.task, self.rulebook, self.regions = task, rulebook, RegionGraph(task)
        self.max_states, self.with_ledges = max_states, for_checking
        self.incumbent, self.verdict = Incumbent(), UNDECIDED

    @property
    def best(self) -> RawPath | None:
        """The cheapest win found so far, for a caller whose search is cut short."""
        return self.incumbent.path

    def relaxed_solvable(self) -> bool:
        """Tell whether the relaxed floods reach a goal, if there are any, and every stop."""
        flood = new_flood(self.regions, INFINITY)
        goals = self.task.goals.cells.listed()
        wanted = [anchors_over(self.task.original, [stop]) for stop in self.task.stops] + ([goals] if goals else [])
        for mode in range(RELAXED_COUNT_BREAKS, RELAXED_COUNT_KEYS + self.task.any_consumed):
            with nogil:
                flood.run(self.regions.node_at[self.task.start], mode)
            for cells in wanted:
                check_deadline()
                if not any([flood.has_reached(self.regions.node_at[cast(cint, cell)]) for cell in cells]):
                    return False
        return True

    @cfunc
    def borrow_solvability(self) -> Solvability:
        """A search that is cut short leaves its verdicts half made, so only one that finishes gives them back."""
        solvability, self.solvability = self.solvability, None
        return solvability or Solvability(new_flood(self.regions, self.max_states * CHOICE_BYTES), False)

    def can_win(self, max_states: double = INFINITY) -> bool:
        """Tell whether some play reaches a goal, within the smaller of this limit and the solver's."""
        return bool(self.decide(min(max_states, self.max_states), INFINITY))

    @cfunc
    def decide(self, max_states: double, most_work: double) -> bint:
        if self.verdict == UNDECIDED:
            if max_states <= self.failed_within:
                raise OutOfStates
            most_help = min(max_states * WORK_PER_STATE, BEAM_SHARE * most_work)
            try:
                self.verdict = WON if self.take_turns_to_win(max_states, most_work, most_help) else LOST
            except OutOfStates:
                if not self.beam_wins(most_help):
                    self.failed_within = max_states if most_work == INFINITY else self.failed_within
                    raise
                self.verdict = WON
        return self.verdict == WON

    @cfunc
    def take_turns_to_win(self, max_states: double, most_work: double, most_help: double) -> bint:
        solvability: Solvability = Solvability(new_flood(self.regions, max_states * CHOICE_BYTES), False)
        solvability.states.most_work, turns = most_work, first_turn(self.task.features)
        won: cint
        with nogil:
            won = solvability.begin(self.regions.node_at[self.task.start])
            won = won or solvability.resume(turns)
        while won == PAUSED:
            turns += TURN
            if self.beam_wins(min(BEAM_SHARE * turns, most_help)):
                return True
            with nogil:
                won = solvability.resume(turns)
        solvability.states.memory.left, solvability.states.most_work = self.max_states * CHOICE_BYTES, INFINITY
        self.solvability = solvability
        return won

    @cfunc
    def set_up_beam(self) -> cint:
        if not self.has_tried_beam:
            self.has_tried_beam = True
            choices: RegionChoices = RegionChoices(new_flood(self.regions, self.max_states * CHOICE_BYTES))
            if choices.has_scarce_resource() and BEAM_SEARCH.accepts(self.task.features):
                self.beam = BeamSearch(choices, self.max_states * CHOICE_BYTES)

    @cfunc
    def beam_wins(self, work: double) -> bint:
        """Give the beam search a turn, up to so much work in all. If it wins, `solvability` learns how."""
        self.set_up_beam()
        if self.beam is None or not self.beam.wins_within(work):
            return False
        self.solvability = None
        solvability = self.borrow_solvability()
        with nogil:
            solvability.note_win(self.regions.node_at[self.task.start], self.beam.line)
        self.solvability = solvability
        return True

    def can_lose(self) -> bool:
        """Tell whether some play makes winning impossible, in a level that can be won."""
        if self.task.event_cells.size > MANY_EVENTS:
            self.set_up_beam()
        if self.beam is not None and self.beam.can_get_stuck():
            return True
        solvability: Solvability = self.borrow_solvability()
        search: DeadEndSearch = DeadEndSearch(solvability)
        with nogil:
            lost = search.can_lose()
        self.solvability = solvability
        return lost

    def any_win(self) -> RawPath | None:
        """Return some win. Call it after `can_win` has said yes."""
        if self.best is None:
            self.dive(INFINITY)
        return self.best

    @cfunc
    def dive(self, work: double) -> cint:
        """Follow the states that are known to win, with at most so much work. That leaves every verdict whole."""
        self.solvability = solvability = self.borrow_solvability()
        solvability.states.most_work = work_done(address(solvability.states.memory.interrupts)) + work
        try:
            self.incumbent.offer(self.guided(ANY_WIN, self.task.endless, work))
        finally:
            self.solvability, solvability.states.most_work = solvability, INFINITY

    def cheapest_loss(self) -> RawPath | None:
        """Return the cheapest play that makes winning impossible. Call it after `can_lose` has said yes."""
        rules = self.task.all_open
        return self.guided(CHEAPEST_LOSS, self.task.endless and rules.headings == 4 and rules.break_cost == 0, INFINITY)

    @cfunc
    def guided(self, objective: cint, forgets_holes: bint, work: double) -> RawPath | None:
        planner: Planner = Planner(self.contracted(), objective, self.max_states * NODE_BYTES)
        planner.solvability = self.borrow_solvability()
        planner.horizon = FORGET_ALL if forgets_holes else INFINITY
        with nogil:
            found = planner.run(work)
        self.solvability = planner.solvability
        return planner.path_to(found, self.rulebook) if found > 0 else None

    def reachable(self, cells: list[int] | None) -> ReachableSet:
        """Return the reachable set, decided for these cells or for all."""
        reachable: ReachableSet = ReachableSet(self.regions, self.max_states * NODE_BYTES)
        reachable.run(cells)
        return reachable

    def stages(self, cells: list[int]) -> list[int | None]:
        """Return the round of key-finding in which each cell is reached if nothing is ever used up, or None."""
        flood = new_flood(self.regions, INFINITY)
        with nogil:
            flood.run(self.regions.node_at[self.task.start], DELETE_RELAXED)
        stages: list[int | None] = []
        for cell in cells:
            node = self.regions.node_at[cast(cint, cell)]
            stages.append(flood.stages[node] if flood.has_reached(node) else None)
        return stages

    @cfunc
    def contracted(self) -> PoiGraph:
        if self.graph is None:
            self.graph = PoiGraph(self.regions, self.with_ledges)
        return self.graph

    def cheapest_win(self, max_cost: double) -> RawPath | None:
        """Return the cheapest win of at most `max_cost`, with the fewest breaks among those."""
        graph = self.contracted()
        stops: cint = cast(cint, min(self.task.stop_bits.size, MOST_STOPS, 2e7 / graph.count))
        if stops and self.held_karp is None and HELD_KARP_BOUND.accepts(self.task.features):
            self.held_karp = HeldKarpBound(graph, stops)
        try:
            if self.task.board.walls() > FEW_WALLS and FORGETTING_HOLES.accepts(self.task.features):
                # Forgetting every hole is quick, and any route that it finds is real.
                self.incumbent.offer(self.search(max_cost, FORGET_ALL))
            max_cost = min(max_cost, self.incumbent.cost())
            return self.search(max_cost, max_cost)
        except OutOfStates:
            self.improve_best(INFINITY, self.max_states * WORK_PER_STATE)
            if self.verdict != LOST:
                raise
        return None

    @cfunc
    def improve_best(self, finding: double, shortening: double) -> cint:
        """Spend so much work on finding some win, if there is none yet, and so much on finding a cheaper one."""
        if self.task.goals_end_play and EARLY_WIN.accepts(self.task.features):
            try:
                finding = finding if self.beam is None else max(4 * finding, LEAST_FINDING)
                if self.best is None and self.decide(self.max_states, finding):
                    self.dive(finding)
                self.shorten_wins(shortening)
            except OutOfStates:
                pass

    @cfunc
    def shorten_wins(self, shortening: double) -> cint:
        objective: Objective = Objective(
            self.task.all_open,
            self.task.goals.cells.listed(),
            stops=[],
            loot=0,
            roams=False,
            heeds_needs=False,
            accepted=[],
            shunned=-1,
            most_breaks=self.task.most_breaks,
        )
        rulebook = objective.rulebook_from(self.rulebook, None)
        work = self.incumbent.share_of(shortening, self.max_states)
        while True:
            work = self.incumbent.shorten(rulebook, objective, work, self.max_states * CHOICE_BYTES)
            if not self.incumbent.wants_a_rival():
                return 0
            self.set_up_beam()
            until = 0 if self.beam is None else self.beam.work() + work
            if not self.beam_wins(until):
                return 0
            work = until - self.beam.work()
            self.dive(INFINITY)

    @cfunc
    def search(self, max_cost: double, horizon: double) -> RawPath | None:
        """Run A*, and grow the pattern database only when that pays.

        The search pauses once it has done as much work as building the next larger database would take. That one
        is then built, and the search goes on with it. If memory runs out first, it starts afresh with it.
        It also pauses each time that its work has doubled, for `improve_best`.
        """
        if self.pattern is None:
            self.pattern = IntVector()
            choose_pattern(self.task, self.pattern, IntVector(), LARGEST_PATTERN)
        planner: Planner = None
        turn: double = 0
        while self.verdict != LOST:
            if planner is None:
                planner = Planner(self.graph, CHEAPEST_WIN, self.max_states * NODE_BYTES)
                planner.held_karp, planner.max_cost, planner.horizon = self.held_karp, max_cost, horizon
                turn = first_turn(self.task.features) if self.beam is None else 0
                # Some win takes a few milliseconds to find. With no deadline, only a long search gains by it.
                turn *= 1 if has_deadline() else UNHURRIED_TURNS
            larger = self.next_pattern_size()
            table: double = 0 if self.database is None else self.table_bytes(self.database.pattern.size)
            try:
                if self.database is not None:
                    planner.memory.spend(table)
                    planner.adopt(self.database)
                patience = INFINITY if larger < 0 else self.work_before(larger)
                while True:
                    planner.max_cost = min(max_cost, self.incumbent.cost())
                    with nogil:
                        found = planner.run(min(turn, patience))
                    if found != PAUSED or patience < turn or self.verdict == LOST:
                        break
                    turn = max(2 * turn, TURN)
                    self.improve_best(FINDING_SHARE * turn, SHORTENING_SHARE * turn)
                if found != PAUSED:
                    return planner.path_to(found, self.rulebook) if found else None
                planner.memory.spend(-table)
                planner.database = None
            except OutOfStates:
                if larger < 0:
                    raise
                planner = None
            if self.verdict != LOST:
                self.grow_pattern(larger)
        return None

    @cfunc
    @nogil
    @exceptval(check=False)
    def work_before(self, pattern: cint) -> double:
        """Return the work of making a table. One that leaves out stops of a tour says little, so it waits longer."""
        work: double = self.table_bytes(pattern) / 8 * self.graph.edge_count / self.graph.count
        return 8 * work if pattern < self.task.stop_bits.size else work

    @cfunc
    @nogil
    @exceptval(check=False)
    def table_bytes(self, pattern: cint) -> double:
        return 8.0 * self.graph.count * break_levels_for(self.task) * (1 << pattern)

    @cfunc
    @nogil
    @exceptval(check=False)
    def next_pattern_size(self) -> cint:
        """Return how many bits the next pattern should have, or -1 if no larger one fits."""
        tracked: cint = -1 if self.database is None else self.database.pattern.size
        count: cint = min(self.pattern.size, tracked + 4)
        while count > tracked and self.table_bytes(count) > min(self.max_states * NODE_BYTES / 4, 1e9):
            count -= 1
        return count if count > tracked and PATTERN_DATABASE.accepts(self.task.features) else -1

    @cfunc
    def grow_pattern(self, count: cint) -> cint:
        pattern: IntVector = IntVector()
        pattern.extend(self.pattern.items, count)
        self.database = None
        database: PatternDatabase = PatternDatabase(self.graph, pattern, break_levels_for(self.task))
        with nogil:
            database.end_at_goals()
            database.fill()
        self.database = database
