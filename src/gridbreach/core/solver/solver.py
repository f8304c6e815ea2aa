"""The solver's front door: the questions that it answers about one level, and the order in which it tries its means."""

from cython import ccall, cclass, cfunc, compiled, exceptval, final, gil, nogil
from cython import address, bint, cast, const_double, const_int, declare, double, int as cint, ulonglong
from cython.cimports.libc.math import INFINITY

if not compiled:
    from ..containers.state_registry import MemoryBudget, OutOfStates
    from ..domain.cell_codes import SOLID
    from ..domain.engines import (
        BEAM_SEARCH,
        EARLY_WIN,
        EVIDENT_LOSS,
        LONG_WALKS,
        MATCHING_BOUND,
        PUSH_SEARCH,
        SIMPLE_PLAY,
        SPENT_MAPS,
        SYMBOLIC_FLAGS,
        SYMBOLIC_SEARCH,
    )
    from ..domain.goals import anchors_over
    from ..domain.moves import BOUND_MARGIN, MoveRules
    from ..explicit.general_solver import STATE_BYTES
    from ..interrupts import OutOfTime, check_deadline, has_deadline
    from ..rules.objective import Objective
    from ..rules.path import RawPath
    from ..rules.reached import ReachedCells
    from ..rules.relevance import Relevance
    from ..rules.transitions import Rulebook
    from ..rules.world import World
    from .anytime.beam_search import BEAM_SHARE, BeamSearch
    from .anytime.incumbent import MANY_EVENTS, Incumbent
    from .anytime.key_graph import KeyGraph
    from .blocks.distances import PushDistances
    from .blocks.evident_loss import RelaxedVerdicts, fatal_play
    from .blocks.matching_bound import MatchingBound
    from .blocks.push_search import PushSearch
    from .blocks.spent_maps import SpentMaps
    from .cell_roles import DYNAMIC, STATIC, CellRoles
    from .costs.dominance import dominance_for
    from .costs.forgetting import FIRST_SLACK, Forgetting
    from .costs.ladder import BoundLadder
    from .costs.parts import Successors
    from .costs.search import BestFirstSearch, CheapestLoss, Dive
    from .costs.static_search import StaticSearch
    from .costs.successors import LongWalks, SingleSteps
    from .costs.walks import AT_DYNAMIC_MOVES, AT_EVERY_MOVE, AT_RISKY_MOVES, Walks
    from .graph import ContractedGraph
    from .play import Play, fork
    from .reachability.flood import Flood
    from .reachability.losses import LossSearch
    from .reachability.reach import ReachSearch
    from .reachability.regions import RegionSearch, Verdicts
    from .reachability.symbolic import REACHED_SET, RISKY_SET, WINNING_SET, SymbolicSearch
    from .reachability.winnability import HOPELESS, UNDECIDED, WINNABLE, Winnability, WinSearch
    from .relaxation import Relaxation
    from .turns import PAUSED, TURN, UNHURRIED_TURNS, WORK_PER_STATE, first_turn, work_done

# The symbolic search gets this much work for each unit that a search over regions does.
SYMBOLIC_SHARE = declare(const_double, 2)
# The work that finding some win gets, and shortening it, for each of A*'s units. Those take several times as long.
FINDING_SHARE = declare(const_double, 4)
SHORTENING_SHARE = declare(const_double, 0.25)
# A level that has needed the beam search is hard even to win. Finding some win then gets at least this much work.
LEAST_FINDING = declare(double, 64 * TURN)
# With more risky moves than this for each dynamic cell, a walk from each costs more than a search for each world.
RISKS_A_DYNAMIC_CELL = declare(const_int, 8)
# The work that looking for an evident loss gets, for each unit that the search for a loss does.
EVIDENT_SHARE = declare(const_double, 0.25)
# With so many toggles, flags are bits to the symbolic search. A search over regions may try every setting of them, so
# turns are then shorter by this share, and the symbolic search comes in early.
MANY_TOGGLES = declare(const_int, 6)
SHARE_AMONG_TOGGLES = declare(const_double, 1.0 / 32)


@final
@cclass
class Solver:
    """Each method answers exactly, or raises GaveUp and leaves the solver fit for other questions.

    Each part is set up when it is first needed.
    """

    # This play stays at the start. Each search has a fork of it.
    play: Play
    features: ulonglong
    max_states: double

    # For "whether", and for "how much". They differ only if breaks are endless, when the first has no free walls.
    known_relaxation: Relaxation
    known_priced_relaxation: Relaxation
    static_search: StaticSearch
    walks: Walks

    # Whether some play wins, once that is known; and the largest limit that has proven too small to tell.
    verdict: cint
    failed_within: double
    winnability: Winnability
    incumbent: Incumbent
    # The searches that take turns with the others. Each is dropped if it fails.
    beam: BeamSearch
    symbolic: SymbolicSearch
    has_tried_beam: bint
    has_tried_symbolic: bint
    evident_loss: CheapestLoss
    has_tried_evident_loss: bint
    # Some losing play, for a caller whose search for the cheapest is cut short; or None.
    some_loss = declare(RawPath, visibility="readonly")

    def __init__(
        self,
        rulebook: Rulebook,
        relevance: Relevance,
        objective: Objective,
        start: cint,
        features: ulonglong,
        max_states: double,
    ) -> None:
        """The rulebook's board must be one that nobody edits."""
        self.play = Play(objective.rulebook_from(rulebook, relevance), objective, start, None)
        self.features, self.max_states = features, max_states
        self.incumbent, self.verdict = Incumbent(), UNDECIDED

    @property
    def best(self) -> RawPath | None:
        """The cheapest win found so far, for a caller whose search is cut short."""
        return self.incumbent.path

    @cfunc
    def memory(self, share: double) -> MemoryBudget:
        return MemoryBudget(self.max_states * STATE_BYTES * share)

    @cfunc
    def relaxation(self) -> Relaxation:
        """Return the relaxation for questions of "whether", which also holds their graph."""
        check_deadline()
        if self.known_relaxation is None:
            if self.play.rulebook.relevance.has_endless_breaks:
                roles: CellRoles = CellRoles(fork(self.play, CellRoles(self.play).without_free_walls()))
                self.known_relaxation = Relaxation(ContractedGraph(roles), self.features)
            else:
                self.known_relaxation = self.priced_relaxation()
        return self.known_relaxation

    @cfunc
    def priced_relaxation(self) -> Relaxation:
        if self.known_priced_relaxation is None:
            self.known_priced_relaxation = Relaxation(ContractedGraph(CellRoles(self.play)), self.features)
        return self.known_priced_relaxation

    @cfunc
    def graph(self) -> ContractedGraph:
        return self.relaxation().graph

    @cfunc
    def work(self) -> double:
        """Return all the work that the searches over regions have done."""
        return work_done(address(self.graph().interrupts))

    @cfunc
    def first_turn(self) -> double:
        """A turn is longer on a large graph, where each state is."""
        return self.turn() * (1 + self.graph().arc_count / 2000.0) if first_turn(self.features) else 0

    @cfunc
    def turn(self) -> double:
        return TURN * SHARE_AMONG_TOGGLES if self.has_many_toggles() else TURN

    @cfunc
    def has_many_toggles(self) -> bint:
        fewest: cint = MANY_TOGGLES if first_turn(self.features) else 1
        return self.relaxation().toggles.size >= fewest and SYMBOLIC_FLAGS.accepts(self.features)

    # Whether.

    def relaxed_solvable(self) -> bool:
        """Tell whether the delete relaxation wins. If not, no play does."""
        relaxation = self.relaxation()
        with nogil:
            wins = relaxation.may_win(self.play.world, relaxation.graph.start)
        return bool(wins)

    def stages(self, keys: list[int]) -> list[int | None]:
        """Return the round of key-finding in which each key is taken if nothing is ever used up, or None."""
        return self.relaxation().stages(keys)

    def can_win(self, max_states: double = INFINITY) -> bool:
        """Tell whether some play wins, within the smaller of this limit and the solver's."""
        return bool(self.decide(min(max_states, self.max_states), INFINITY))

    @cfunc
    def decide(self, max_states: double, most_work: double) -> bint:
        if self.verdict == UNDECIDED:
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
        if not self.play.restart():
            return False
        memory: MemoryBudget = MemoryBudget(max_states * STATE_BYTES / 2)
        search = self.new_win_search(memory)
        before, turns = self.work(), self.first_turn()
        search.states.most_work = before + most_work
        won: cint
        with nogil:
            won = search.begin(self.play.world, search.graph.start) or search.resume(before + turns)
        while won == PAUSED:
            turns += self.turn()
            if turns >= TURN and self.beam_wins(min(BEAM_SHARE * turns, most_help)):
                return True
            if self.symbolic_finds(WINNING_SET, turns):
                return self.symbolic.can_be_won()
            with nogil:
                won = search.resume(before + turns)
        memory.left, search.states.most_work = self.memory(0.5).left, INFINITY
        self.winnability = Winnability(search)
        return won != 0

    @cfunc
    def new_win_search(self, memory: MemoryBudget) -> WinSearch:
        if self.relaxation().distances is not None and PUSH_SEARCH.accepts(self.features):
            return PushSearch(self.relaxation(), memory, self.features)
        return WinSearch(self.relaxation(), memory, self.features)

    @cfunc
    def borrow_winnability(self) -> Winnability:
        """A search that is cut short may have used up its memory, so only one that finishes gives it back."""
        winnability, self.winnability = self.winnability, None
        return winnability or Winnability(self.new_win_search(self.memory(0.5)))

    @cfunc
    def symbolic_finds(self, which: cint, work: double) -> bint:
        """Give the symbolic search a turn, up to so much work in all, and tell whether it has one of its sets."""
        # One that is cut short is not fit to go on.
        symbolic, self.symbolic = self.symbolic, None
        try:
            if work and not self.has_tried_symbolic:
                self.has_tried_symbolic = True
                if SYMBOLIC_SEARCH.accepts(self.features):
                    symbolic = SymbolicSearch(self.graph(), self.memory(0.25).left, self.has_many_toggles())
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
            sketch: KeyGraph = KeyGraph(Flood(self.graph(), self.features))
            if sketch.has_scarce_resource() and BEAM_SEARCH.accepts(self.features):
                self.beam = BeamSearch(sketch, self.memory(0.25).left)
            self.has_tried_beam = True

    @cfunc
    def beam_wins(self, work: double) -> bint:
        """Give the beam search a turn, up to so much work in all. If it wins, `winnability` learns how."""
        self.set_up_beam()
        if self.beam is None or not self.beam.wins_within(work):
            return False
        self.winnability = None
        winnability = self.borrow_winnability()
        with nogil:
            winnability.search.note_line(self.beam.line)
        self.winnability = winnability
        return True

    @cfunc
    def can_get_stuck(self) -> bint:
        """Tell whether a random play shows a loss. It cannot tell which move was fatal, so none may be accepted."""
        self.set_up_beam()
        return self.beam is not None and not self.play.objective.accepted.cells.size and self.beam.can_get_stuck()

    @cfunc
    def seek_evident_loss(self, work: double) -> cint:
        """Give that search a turn, until the graph has counted so much more work."""
        # One that is cut short is not fit to go on.
        search, self.evident_loss = self.evident_loss, None
        until = self.work() + work
        try:
            if not self.has_tried_evident_loss:
                self.has_tried_evident_loss = True
                if self.relaxation().distances is not None and EVIDENT_LOSS.accepts(self.features):
                    search = self.new_loss_search(RelaxedVerdicts(self.relaxation()))
            found: cint = PAUSED if search is not None else 0
            while found == PAUSED and self.work() < until:
                until -= 1000
                with nogil:
                    found = search.run(search.work() + 1000)
            if found > 0:
                self.some_loss = fatal_play(search, found, Winnability(self.new_win_search(self.memory(0.25))))
            self.evident_loss = search if found == PAUSED else None
        except OutOfStates:
            pass
        except OutOfTime:
            self.has_tried_evident_loss = False
            raise

    def can_lose(self) -> bool:
        """Tell whether some play makes winning impossible, in a level that can be won."""
        is_hard: bint = self.beam is not None or self.graph().count > 2 * MANY_EVENTS or not first_turn(self.features)
        if is_hard and self.can_get_stuck():
            return True
        winnability = self.borrow_winnability()
        race: Race = Race(self, WINNING_SET, SYMBOLIC_SHARE, winnability.search)
        race.takes_any_loss = True
        lost = race.run(LossSearch(race, self.relaxation(), self.memory(0.5), self.features))
        if winnability.search.states.space.memory.left > 0:
            self.winnability = winnability
        return self.some_loss is not None or bool(self.symbolic.can_be_lost if lost == PAUSED else lost)

    def reachable(self, cells: list[int] | None) -> ReachedCells:
        """Return what some play reaches, decided for these cells or for all."""
        anchors = None if cells is None else anchors_over(self.play.objective.rules, cells)
        search: ReachSearch = ReachSearch(self.relaxation(), self.memory(1), anchors, self.features)
        is_symbolic: bint = Race(self, REACHED_SET, SYMBOLIC_SHARE, None).run(search) == PAUSED
        return self.symbolic.reached_cells() if is_symbolic else search.reached_cells()

    # How much.

    @ccall
    def has_many_walls(self) -> bint:
        """Tell whether a search of the board from each wall, as walks and the sharper bounds need, is out of reach."""
        rulebook = self.play.rulebook
        return rulebook.can_break() and cast(double, rulebook.board.walls()) * rulebook.board.size > 1e8

    @cfunc
    def suits_long_walks(self, ending: cint) -> bint:
        """Guess whether walks pay. They take a search from each waypoint, and join all that border on one node."""
        board, relevance = self.play.rulebook.board, self.play.rulebook.relevance
        walls: double = board.walls() * relevance.can_break
        most_walks = 8.0 * (board.width * board.height - board.counts[SOLID]) + 4096
        if self.has_many_walls() or walls * walls > most_walks * (1 if relevance.has_endless_breaks else 64):
            return False
        graph = self.priced_relaxation().graph
        walks: double = 0
        risks: cint = 0
        dynamic: cint = 1
        for node in range(1, graph.count):
            exits: double = 0
            for number in range(graph.first_arc[node], graph.first_arc[node + 1]):
                is_risk: bint = (
                    ending == AT_RISKY_MOVES
                    and graph.arcs[number].kind == STATIC
                    and not (graph.arcs[number].is_reversible or graph.arcs[graph.arcs[number].twin].is_clear)
                )
                exits, risks = exits + (graph.arcs[number].kind != STATIC or is_risk), risks + is_risk
            walks += exits if graph.sites[node].block else exits * exits
            dynamic += graph.roles.of[graph.sites[node].cell] >= DYNAMIC
        return walks <= most_walks and risks <= RISKS_A_DYNAMIC_CELL * dynamic and LONG_WALKS.accepts(self.features)

    @cfunc
    def new_walks(self, ending: cint) -> Walks:
        if self.static_search is None:
            self.static_search = StaticSearch(self.priced_relaxation().graph)
        return Walks(self.static_search, self.memory(0.5), ending)

    @cfunc
    def successors_for_wins(self) -> Successors:
        if not self.suits_long_walks(AT_DYNAMIC_MOVES):
            return SingleSteps(fork(self.play), None)
        if self.walks is None or self.walks.memory.left < 0:
            self.walks = self.new_walks(AT_DYNAMIC_MOVES)
        return LongWalks(fork(self.play), self.walks)

    def cheapest_by_forgetting(
        self, relaxed: MoveRules, max_cost: double, states_a_cell: double, goes_far: bint
    ) -> list[RawPath] | None:
        """Return the cheapest win of at most `max_cost`, or none, if a search that forgets far holes settles that.

        Otherwise return None, and leave any win that it found in `best`. `relaxed` must bound every route.
        """
        states = min(self.play.rulebook.board.size * states_a_cell + 2000, self.max_states)
        forgetting: Forgetting = Forgetting(fork(self.play), relaxed, MemoryBudget(states * STATE_BYTES), self.features)
        try:
            if forgetting.settles(max_cost, INFINITY if goes_far else FIRST_SLACK):
                return [] if forgetting.path is None else [forgetting.path]
        except OutOfStates:
            pass
        finally:
            self.incumbent.offer(forgetting.path)
        return None

    def cheapest_win(self, max_cost: double) -> RawPath | None:
        """Return the cheapest win of at most `max_cost`, with the fewest breaks among those."""
        try:
            return self.search_for_the_cheapest(max_cost)
        except OutOfStates:
            self.improve_best(INFINITY, self.max_states * WORK_PER_STATE)
            if self.verdict != HOPELESS:
                raise
        return None

    @cfunc
    def search_for_the_cheapest(self, max_cost: double) -> RawPath | None:
        """Run A*. It pauses for each sharper bound, and for `improve_best` each time that its work has doubled."""
        search: BestFirstSearch = BestFirstSearch(self.successors_for_wins(), self.memory(1))
        search.pruning, search.max_cost = dominance_for(search.play, self.features), max_cost
        if self.play.rulebook.blocks is not None:
            self.add_block_parts(search)
        ladder: BoundLadder = BoundLadder(search, self.memory(0.25), self.features)
        search.begin()
        head_start = first_turn(self.features)
        # Some win takes a few milliseconds to find. With no deadline, only a long search gains by it.
        turn = 0 if self.beam is not None else head_start * (1 if has_deadline() else UNHURRIED_TURNS)
        while self.verdict != HOPELESS:
            # That cost was added up step by step, and so may be rounded otherwise than the search's sums.
            search.max_cost = min(max_cost, self.incumbent.cost() * (1 + BOUND_MARGIN))
            patience = ladder.price(self.walks) if head_start or ladder.is_at_top else 0
            # The price is a guess, which gets better as the search measures its walks.
            until = min(turn, patience, 2 * search.work() + 1000)
            with nogil:
                found = search.run(until)
            if found != PAUSED:
                return search.path_to(found) if found else self.best if self.incumbent.cost() <= max_cost else None
            if turn <= until:
                turn = max(2 * turn, TURN)
                self.improve_best(FINDING_SHARE * turn, SHORTENING_SHARE * turn)
            elif patience <= until:
                walks: Walks = self.new_walks(AT_EVERY_MOVE) if self.walks is None else self.walks
                ladder.climb(walks, self.priced_relaxation())
        return None

    @cfunc
    def add_block_parts(self, search: BestFirstSearch) -> cint:
        distances: PushDistances = self.relaxation().distances
        if distances is not None and distances.needed and MATCHING_BOUND.accepts(self.features):
            search.bound = MatchingBound(distances, search.play.rulebook)
            search.play.rulebook.block_ways = distances.winning_ways
        if self.play.rulebook.blocks.has_resets and SPENT_MAPS.accepts(self.features):
            search.pruning = SpentMaps(self.play, self.priced_relaxation().graph)

    @cfunc
    def improve_best(self, finding: double, shortening: double) -> cint:
        """Spend so much work on finding some win, if there is none yet, and so much on finding a cheaper one."""
        if EARLY_WIN.accepts(self.features):
            try:
                finding = finding if self.beam is None else max(4 * finding, LEAST_FINDING)
                if self.best is None and self.decide(self.max_states, finding):
                    self.dive(finding)
                if not self.features & ~SIMPLE_PLAY:
                    self.shorten_wins(shortening)
            except OutOfStates:
                pass

    @cfunc
    def shorten_wins(self, shortening: double) -> cint:
        play, work = fork(self.play), self.incumbent.share_of(shortening, self.max_states)
        while True:
            work = self.incumbent.shorten(play.rulebook, play.objective, work, self.memory(0.25).left)
            if not self.incumbent.wants_a_rival():
                return 0
            self.set_up_beam()
            until = 0 if self.beam is None else self.beam.work() + work
            if not self.beam_wins(until):
                return 0
            work = until - self.beam.work()
            self.dive(INFINITY)

    def any_win(self) -> RawPath | None:
        """Return some win. Call it after `can_win` has said yes."""
        if self.best is None:
            self.dive(INFINITY)
        return self.best

    @cfunc
    def dive(self, work: double) -> cint:
        """Follow the states that are known to win, with at most so much work."""
        search: Dive = Dive(self.successors_for_wins(), self.memory(0.5))
        if self.play.rulebook.relevance.has_endless_breaks:
            # A route that takes each of its holes for a wall again is still one that can be played.
            search.forgets_holes_as = self.graph().board
        has_all: bint = self.symbolic_finds(WINNING_SET, 0)
        self.winnability = self.borrow_winnability()
        search.guide_by(self.symbolic if has_all else self.winnability, self.graph())
        search.begin()
        with nogil:
            found = search.run(work)
        self.incumbent.offer(search.path_to(found) if found > 0 else None)

    @cfunc
    def new_loss_search(self, verdicts: Verdicts) -> CheapestLoss:
        rulebook = self.play.rulebook
        successors: Successors = SingleSteps(fork(self.play), self.graph())
        if self.suits_long_walks(AT_RISKY_MOVES):
            successors = LongWalks(successors.play, self.new_walks(AT_RISKY_MOVES))
        search: CheapestLoss = CheapestLoss(successors, self.memory(0.5))
        if rulebook.relevance.has_endless_breaks and rulebook.headings() == 4:
            # The holes in free walls change no verdict, and no cost either if breaking is free.
            search.pruning = dominance_for(search.play, self.features)
            search.forgets_holes_as = None if rulebook.mover.break_cost else self.graph().board
        search.guide_by(verdicts, self.graph())
        search.begin()
        return search

    def cheapest_loss(self) -> RawPath | None:
        """Return the cheapest play that makes winning impossible. Call it after `can_lose` has said yes.

        The symbolic search takes turns with this one. It gives the verdicts once it has them all, and once it knows
        which states lead to a loss, no other is expanded.
        """
        winnability = self.borrow_winnability()
        search = self.new_loss_search(Race(self, WINNING_SET, 1, winnability.search))
        before, found = self.work() + self.first_turn(), PAUSED
        while found == PAUSED:
            is_complete = self.symbolic_finds(RISKY_SET, max(self.work() + search.work() - before, 0))
            if self.symbolic_finds(WINNING_SET, 0):
                search.verdicts = self.symbolic
            with nogil:
                found = search.run(INFINITY if is_complete else search.work() + 1000)
        self.winnability = winnability
        return search.path_to(found) if found else None


@final
@cclass
class Race(Verdicts):
    """The searches over regions take turns with the symbolic one, until that has one of its sets.

    A single verdict may outlast many turns. So a race gives the verdicts too, and goes on while it seeks one.
    """

    solver: Solver
    which: cint
    # The symbolic search's work for each unit of the others'.
    share: double
    judge: WinSearch
    # Whether the race is only about whether some play loses, and so ends once one is evident.
    takes_any_loss: bint
    # The others' work before the race, and how much more they may do.
    before: double
    turns: double

    def __init__(self, solver: Solver, which: cint, share: double, judge: WinSearch | None) -> None:
        self.solver, self.which, self.share, self.judge = solver, which, share, judge
        self.before, self.turns = solver.work(), solver.first_turn()

    @cfunc
    def gives_turns(self) -> bint:
        """Give the rivals a turn, and tell whether the symbolic search has won."""
        self.turns += self.solver.turn()
        if self.judge is not None:
            before = self.solver.work()
            self.solver.seek_evident_loss(EVIDENT_SHARE * self.solver.turn())
            self.before += self.solver.work() - before
        return self.solver.symbolic_finds(self.which, self.share * self.turns)

    @cfunc
    def has_a_loss(self) -> bint:
        return self.takes_any_loss and self.solver.some_loss is not None

    @cfunc
    def run(self, search: RegionSearch) -> cint:
        """Return what a search found, or PAUSED if another has won, which then has the last word."""
        found: cint = PAUSED
        try:
            while found == PAUSED and not self.solver.symbolic_finds(self.which, 0) and not self.has_a_loss():
                with nogil:
                    found = search.resume(self.before + self.turns)
                if found == PAUSED:
                    self.gives_turns()
        except OutOfStates:
            if not self.solver.symbolic_finds(self.which, self.solver.max_states * WORK_PER_STATE):
                raise
        return PAUSED if self.solver.symbolic_finds(self.which, 0) else found

    @cfunc
    @nogil
    @exceptval(-1)
    def wins(self, world: World, node: cint) -> bint:
        won: cint = self.judge.begin(world, node) or self.judge.resume(self.before + self.turns)
        while won == PAUSED:
            with gil:
                if self.gives_turns():
                    return self.solver.symbolic.wins(world, node)
                if self.has_a_loss():
                    # This is no verdict, but it ends the search for a loss with the right answer.
                    return False
            won = self.judge.resume(self.before + self.turns)
        return won != 0
