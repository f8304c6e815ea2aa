"""The contracted engine's answers, and the order in which it tries its means."""

from cython import cclass, cfunc, compiled, final, nogil
from cython import address, bint, cast, declare, double, int as cint, ulonglong
from cython.cimports.libc.math import INFINITY

if not compiled:
    from ..anytime.beam_search import BEAM_SHARE, BeamSearch
    from ..anytime.incumbent import LEAST_FINDING, Incumbent
    from ..anytime.turns import PAUSED, TURN, WORK_PER_STATE, first_turn, work_done
    from ..containers.memory import take_ints
    from ..containers.state_registry import MemoryBudget, OutOfStates
    from ..domain.board import Board
    from ..domain.cell_codes import is_wall
    from ..domain.engines import BEAM_SEARCH, EARLY_WIN, LANDMARK_BOUND, SYMBOLIC_SEARCH
    from ..domain.goals import anchors_over
    from ..domain.moves import ENDLESS, MoveRules
    from ..explicit.general_solver import STATE_BYTES
    from ..explicit.state_space import StateSpace
    from ..interrupts import OutOfTime
    from ..rules.objective import Objective
    from ..rules.path import RawPath
    from ..rules.reached import ReachedCells
    from ..rules.relevance import Relevance
    from ..rules.tile_table import WiringTable, cell_in
    from ..rules.transitions import AT_REST, PICKUP, Rulebook, stance
    from .event_search import SEEK_ANY, SEEK_CHEAPEST, SEEK_IN_BEAM, SEEK_LOSS, EventSearch
    from .exit_choices import ExitChoices
    from .flood import AreaFlood
    from .graph import ContractedGraph
    from .landmarks import LandmarkBound
    from .losses import LossSearch
    from .reach import ReachSearch
    from .symbolic import REACHED_SET, RISKY_SET, WINNING_SET, SymbolicSearch
    from .walks import Walks
    from .winnability import HOPELESS, UNKNOWN, WINNABLE, Winnability

# A* gets this many expansions before it first pauses, and four times as many before each later pause.
FIRST_EXPANSIONS = declare(double, 1000)
FIRST_BEAM = declare(cint, 32)
WIDEST_BEAM = declare(cint, 1 << 15)
# The symbolic search gets this much work for each unit that a search over regions does.
SYMBOLIC_SHARE = declare(double, 2)
# The landmark bound takes a search from every waypoint. Past so many cells in all, A* goes without it.
MOST_BOUND_WORK = declare(double, 2e9)


@final
@cclass
class ContractedSolver:
    """Each method answers exactly, or raises OutOfStates and leaves the solver fit for other questions."""

    rules: MoveRules
    model: Rulebook
    relevance: Relevance
    objective: Objective
    start: cint
    features: ulonglong
    max_states: double
    # For "whether", and for "how much". They differ only if breaks are endless, and holes need not be told apart.
    graph: ContractedGraph
    priced_graph: ContractedGraph
    winnability: Winnability
    walks: Walks
    bound: LandmarkBound
    incumbent: Incumbent
    # Whether some play wins, once that is known.
    verdict: cint
    # The largest limit that has proven too small to tell.
    failed_within: double
    # The searches that take turns with the others. Each is set up when it is first needed, and dropped if it fails.
    beam: BeamSearch
    symbolic: SymbolicSearch
    has_tried_beam: bint
    has_tried_symbolic: bint

    def __init__(
        self,
        rules: MoveRules,
        rulebook: Rulebook,
        relevance: Relevance,
        objective: Objective,
        start: cint,
        features: ulonglong,
        max_states: double,
    ) -> None:
        """The rulebook's board must be one that nobody edits."""
        self.rules, self.model, self.relevance, self.objective = rules, rulebook, relevance, objective
        self.start, self.features, self.max_states = start, features, max_states
        self.graph = ContractedGraph(self.new_rulebook(self.may_forget_holes()), objective)
        self.incumbent, self.verdict = Incumbent(), UNKNOWN

    @property
    def best(self) -> RawPath | None:
        """The cheapest win found so far, for a caller whose search is cut short."""
        return self.incumbent.path

    @cfunc
    def may_forget_holes(self) -> bint:
        is_endless: bint = self.rules.breaks == ENDLESS and self.objective.most_breaks >= ENDLESS
        # A link into a wall needs the hole, and so does a diagonal.
        is_just_a_step: bint = self.rules.headings == 4 and not self.relevance.holes_harm
        return is_endless and is_just_a_step and not ends_in_a_wall(self.rules.board, self.model.tiles.wiring)

    @cfunc
    def new_rulebook(self, forgets_holes: bint) -> Rulebook:
        rulebook = self.objective.rulebook_from(self.model, self.relevance)
        rulebook.forgets_holes = forgets_holes
        return rulebook

    @cfunc
    def new_flood(self, graph: ContractedGraph) -> AreaFlood:
        """Return a flood whose world is the one at the start."""
        flood: AreaFlood = AreaFlood(
            graph, self.new_rulebook(graph.rulebook.forgets_holes), self.objective, self.features
        )
        self.objective.begin(flood.rulebook, self.start)
        return flood

    @cfunc
    def new_memory(self, share: double) -> MemoryBudget:
        return MemoryBudget(self.max_states * STATE_BYTES * share)

    @cfunc
    def first_node(self) -> cint:
        return self.graph.node_at(stance(self.start, AT_REST))

    # Whether.

    def relaxed_solvable(self) -> bool:
        """Tell whether the delete relaxation wins. If not, no play does."""
        flood, node = self.new_flood(self.graph), self.first_node()
        with nogil:
            wins = flood.spread_relaxed(node, True)
        return bool(wins)

    def stages(self, keys: list[int]) -> list[int | None]:
        """Return the round of key-finding in which each key is taken if nothing is ever used up, or None."""
        flood, node = self.new_flood(self.graph), self.first_node()
        flood.rounds = take_ints(flood.arena, self.graph.count)
        flood.rounds[node] = self.model.entry(self.start).action == PICKUP
        with nogil:
            flood.spread_relaxed(node, False)
        stages: list[int | None] = []
        for number in keys:
            cell: cint = number
            arrivals = [
                self.graph.node_at(stance(cell, way)) for way in range(8) if self.graph.arrivals_at(cell) >> way & 1
            ]
            stages.append(min([flood.rounds[cast(cint, at)] or ENDLESS for at in arrivals]) % ENDLESS or None)
        return stages

    @cfunc
    def work(self) -> double:
        """Return all the work that the searches over regions have done."""
        return work_done(address(self.graph.interrupts))

    @cfunc
    def first_turn(self) -> double:
        """A turn is longer on a large graph, where each state is."""
        return first_turn(self.features) * (1 + self.graph.arc_count / 2000.0)

    @cfunc
    def borrow_winnability(self) -> Winnability:
        """A search that is cut short may leave its flood half done, so only one that finishes gives it back."""
        winnability, self.winnability = self.winnability, None
        return winnability or Winnability(self.new_flood(self.graph), self.new_memory(0.5))

    @cfunc
    def symbolic_finds(self, which: cint, work: double) -> bint:
        """Give the symbolic search a turn, up to so much work in all, and tell whether it has one of its sets."""
        # One that is cut short is not fit to go on.
        symbolic, self.symbolic = self.symbolic, None
        try:
            if work and not self.has_tried_symbolic:
                self.has_tried_symbolic = True
                if not self.graph.rulebook.forgets_holes and SYMBOLIC_SEARCH.accepts(self.features):
                    symbolic = SymbolicSearch(self.new_flood(self.graph), self.start, self.new_memory(0.25).left)
            if symbolic is None:
                return False
            with nogil:
                is_complete = symbolic.finds_within(which, work)
        except OutOfStates:
            return False
        except OutOfTime:
            self.has_tried_symbolic = False
            raise
        self.symbolic = symbolic
        return is_complete

    @cfunc
    def set_up_beam(self) -> cint:
        if not self.has_tried_beam:
            self.has_tried_beam = True
            choices: ExitChoices = ExitChoices(self.new_flood(self.graph), self.start)
            if choices.has_scarce_resource() and BEAM_SEARCH.accepts(self.features):
                self.beam = BeamSearch(choices, self.new_memory(0.25).left)

    @cfunc
    def can_get_stuck(self) -> bint:
        """Tell whether a random play shows a loss. It cannot tell which move was fatal, so none may be accepted."""
        self.set_up_beam()
        return self.beam is not None and not self.objective.accepted.cells.size and self.beam.can_get_stuck()

    @cfunc
    def beam_wins(self, work: double) -> bint:
        """Give the beam search a turn, up to so much work in all. If it wins, `winnability` learns how."""
        self.set_up_beam()
        if self.beam is None or not self.beam.wins_within(work):
            return False
        self.winnability = None
        winnability, node = self.borrow_winnability(), self.first_node()
        with nogil:
            winnability.note_win(node, self.beam.line)
        self.winnability = winnability
        return True

    def can_win(self, max_states: double = INFINITY) -> bool:
        """Tell whether some play wins, within the smaller of this limit and the solver's."""
        return bool(self.decide(min(max_states, self.max_states), INFINITY))

    @cfunc
    def decide(self, max_states: double, most_work: double) -> bint:
        if self.verdict == UNKNOWN:
            if max_states <= self.failed_within:
                raise OutOfStates
            most_help = min(max_states * WORK_PER_STATE, BEAM_SHARE * most_work)
            try:
                won = self.take_turns_to_win(max_states, most_work, most_help)
            except OutOfStates:
                won = self.beam_wins(most_help)
                if not won and not self.symbolic_finds(WINNING_SET, most_help):
                    self.failed_within = max_states if most_work == INFINITY else self.failed_within
                    raise
                won = won or self.symbolic.can_be_won()
            self.verdict = WINNABLE if won else HOPELESS
        return self.verdict == WINNABLE

    @cfunc
    def take_turns_to_win(self, max_states: double, most_work: double, most_help: double) -> bint:
        memory: MemoryBudget = MemoryBudget(max_states * STATE_BYTES / 2)
        winnability: Winnability = Winnability(self.new_flood(self.graph), memory)
        node, before, turns = self.first_node(), self.work(), self.first_turn()
        winnability.states.most_work = before + most_work
        if not self.objective.begin(winnability.flood.rulebook, self.start):
            return False
        with nogil:
            winnability.begin(node)
        while True:
            with nogil:
                won = winnability.resume(before + turns)
            if won != PAUSED:
                memory.left, winnability.states.most_work = self.new_memory(0.5).left, INFINITY
                self.winnability = winnability
                return won
            turns += TURN
            if self.beam_wins(min(BEAM_SHARE * turns, most_help)):
                return True
            if self.symbolic_finds(WINNING_SET, turns):
                return self.symbolic.can_be_won()

    def can_lose(self) -> bool:
        """Tell whether some play makes winning impossible, in a level that can be won."""
        if self.beam is not None and self.can_get_stuck():
            return True
        before, turns = self.work(), self.first_turn()
        lost: cint = PAUSED
        try:
            winnability = self.borrow_winnability()
            search: LossSearch = LossSearch(winnability, self.new_memory(0.5), self.features)
            with nogil:
                search.begin(self.start)
                lost = search.resume(before + turns)
            if lost == PAUSED and self.can_get_stuck():
                lost = True
            while lost == PAUSED and not self.symbolic_finds(WINNING_SET, SYMBOLIC_SHARE * (turns + TURN)):
                turns += TURN
                with nogil:
                    lost = search.resume(before + turns)
            self.winnability = winnability
        except OutOfStates:
            if not self.symbolic_finds(WINNING_SET, self.max_states * WORK_PER_STATE):
                raise
        return bool(self.symbolic.can_be_lost if lost == PAUSED else lost)

    def reachable(self, cells: list[int] | None) -> ReachedCells:
        """Return what some play reaches, decided for these cells or for all."""
        anchors = None if cells is None else anchors_over(self.rules, cells)
        before, turns = self.work(), self.first_turn()
        outcome: cint = PAUSED
        try:
            search: ReachSearch = ReachSearch(self.new_flood(self.graph), self.new_memory(1), anchors)
            with nogil:
                search.begin(self.start)
                outcome = search.resume(before + turns)
            while outcome == PAUSED and not self.symbolic_finds(REACHED_SET, SYMBOLIC_SHARE * (turns + TURN)):
                turns += TURN
                with nogil:
                    outcome = search.resume(before + turns)
        except OutOfStates:
            if not self.symbolic_finds(REACHED_SET, self.max_states * WORK_PER_STATE):
                raise
        return self.symbolic.reached_cells() if outcome == PAUSED else search.result

    # How much.

    @cfunc
    def new_walks(self, is_confined: bint) -> Walks:
        if self.priced_graph is None:
            is_same: bint = not self.graph.rulebook.forgets_holes
            self.priced_graph = self.graph if is_same else ContractedGraph(self.new_rulebook(False), self.objective)
        return Walks(self.priced_graph, self.rules, self.new_memory(0.25), is_confined)

    @cfunc
    def new_search(self, seeks: cint, walks: Walks, share: double) -> EventSearch:
        return EventSearch(seeks, StateSpace(self.new_rulebook(False), self.objective, self.new_memory(share)), walks)

    @cfunc
    def shared_walks(self) -> Walks:
        if self.walks is None:
            walks = self.new_walks(False)
            walks.waypoint_at(stance(self.start, AT_REST))
            self.walks = walks
        return self.walks

    @cfunc
    def search_for_wins(self, seeks: cint, max_cost: double, share: double) -> EventSearch:
        walks = self.shared_walks()
        is_quick: bint = 1.0 * walks.graph.arc_count * walks.graph.board.size <= MOST_BOUND_WORK
        if self.bound is None and is_quick and LANDMARK_BOUND.accepts(self.features):
            self.bound = LandmarkBound(walks, self.new_flood(walks.graph), self.start)
        search = self.new_search(seeks, walks, share)
        search.bound, search.max_cost = self.bound, max_cost
        return search

    def cheapest_win(self, max_cost: double) -> RawPath | None:
        """Return the cheapest win of at most `max_cost`, with the fewest breaks among those."""
        try:
            return self.search(max_cost)
        except OutOfStates:
            self.improve_best(INFINITY, self.max_states * WORK_PER_STATE)
            if self.verdict != HOPELESS:
                raise
        return None

    @cfunc
    def search(self, max_cost: double) -> RawPath | None:
        """Run A*. It pauses now and then for some win, and for ever wider beams. Their best win bounds it."""
        if self.beam is not None or not first_turn(self.features):
            # The level is hard even to win, so the bound may take long to set up.
            self.improve_best(TURN, TURN)
        search = self.search_for_wins(SEEK_CHEAPEST, max_cost, 0.75)
        search.begin(self.start)
        expansions, width = FIRST_EXPANSIONS, FIRST_BEAM
        while self.verdict != HOPELESS:
            search.max_cost = min(max_cost, self.incumbent.cost())
            with nogil:
                found = search.run(expansions)
            if found != PAUSED:
                return search.path_to(found) if found else None
            work = work_done(address(self.priced_graph.interrupts))
            if (
                self.bound is not None
                and self.bound.count > 1
                and width <= WIDEST_BEAM
                and expansions > FIRST_EXPANSIONS
            ):
                self.try_beam(width, search.max_cost, 2 * width * self.bound.count)
                width *= 4
            self.improve_best(work, work / 4)
            expansions *= 4
        return None

    @cfunc
    def improve_best(self, finding: double, shortening: double) -> cint:
        """Spend so much work on finding some win, if there is none yet, and so much on finding a cheaper one."""
        if EARLY_WIN.accepts(self.features):
            try:
                finding = finding if self.beam is None else max(4 * finding, LEAST_FINDING)
                if self.best is None and self.decide(self.max_states, finding):
                    self.dive()
                self.shorten_wins(shortening)
            except OutOfStates:
                pass

    @cfunc
    def shorten_wins(self, shortening: double) -> cint:
        rulebook = self.new_rulebook(False)
        work = self.incumbent.share_of(shortening, self.max_states)
        while True:
            work = self.incumbent.shorten(rulebook, self.objective, work, self.new_memory(0.25).left)
            if not self.incumbent.wants_a_rival():
                return 0
            self.set_up_beam()
            until = 0 if self.beam is None else self.beam.work() + work
            if not self.beam_wins(until):
                return 0
            work = until - self.beam.work()
            self.dive()

    @cfunc
    def try_beam(self, width: cint, max_cost: double, expansions: double) -> cint:
        beam = self.search_for_wins(SEEK_IN_BEAM, max_cost, 0.25)
        beam.width = width
        try:
            beam.begin(self.start)
            with nogil:
                found = beam.run(expansions)
        except OutOfStates:
            return 0
        if found > 0:
            self.incumbent.offer(beam.path_to(found))

    def any_win(self) -> RawPath | None:
        """Return some win. Call it after `can_win` has said yes, and before `can_lose`."""
        if self.best is None:
            self.dive()
        return self.best

    @cfunc
    def dive(self) -> cint:
        """Follow the states that are known to win."""
        search = self.new_search(SEEK_ANY, self.shared_walks(), 0.5)
        search.winnability = self.borrow_winnability()
        search.winnability.symbolic = self.symbolic if self.symbolic_finds(WINNING_SET, 0) else None
        search.begin(self.start)
        with nogil:
            found = search.run(INFINITY)
        self.incumbent.offer(search.path_to(found) if found else None)
        self.winnability, search.winnability.symbolic = search.winnability, None

    def cheapest_loss(self) -> RawPath | None:
        """Return the cheapest play that makes winning impossible. Call it after `can_lose` has said yes.

        The symbolic search takes turns with this one. Once it knows which states win, this starts afresh, and stops
        only where a move can be fatal. Once it knows which lead to a loss, no other is expanded.
        """
        walks, winnability = self.new_walks(True), self.borrow_winnability()
        before, found = self.work() + self.first_turn(), PAUSED
        search: EventSearch = None
        while found == PAUSED:
            is_complete = self.symbolic_finds(RISKY_SET, max(self.work() - before, 0))
            symbolic = self.symbolic if self.symbolic_finds(WINNING_SET, 0) else winnability.symbolic
            if search is None or symbolic is not winnability.symbolic:
                search = self.new_search(SEEK_LOSS, walks, 0.5)
                search.winnability, winnability.symbolic = winnability, symbolic
                search.begin(self.start)
            with nogil:
                found = search.run(INFINITY if is_complete else 4)
        path = search.path_to(found) if found else None
        self.winnability, winnability.symbolic = winnability, None
        return path


@cfunc
def ends_in_a_wall(board: Board, wiring: WiringTable) -> bint:
    for index in range(wiring.link_count):
        if is_wall(board.codes[cell_in(board, wiring.ends[index])]):
            return True
    return False
