"""The contracted engine's answers, and the order in which it tries its means."""

import cython
from cython.cimports.libc.math import INFINITY

if not cython.compiled:
    from ..containers.memory import take_ints
    from ..containers.state_registry import MemoryBudget, OutOfStates
    from ..domain.board import Board
    from ..domain.cell_codes import is_wall
    from ..domain.features import LANDMARK_BOUND
    from ..domain.goals import anchors_over
    from ..domain.moves import ENDLESS, MoveRules
    from ..explicit.general_solver import STATE_BYTES
    from ..explicit.state_space import StateSpace
    from ..rules.objective import Objective
    from ..rules.path import RawPath
    from ..rules.reached import ReachedCells
    from ..rules.relevance import Relevance
    from ..rules.tile_table import WiringTable, cell_in
    from ..rules.transitions import AT_REST, PICKUP, Rulebook, stance
    from .event_search import PAUSED, SEEK_ANY, SEEK_CHEAPEST, SEEK_IN_BEAM, SEEK_LOSS, EventSearch
    from .flood import AreaFlood
    from .graph import ContractedGraph
    from .landmarks import LandmarkBound
    from .losses import LossSearch
    from .reach import ReachSearch
    from .walks import Walks
    from .winnability import Winnability

# A* gets this many expansions before the first beam, and four times as many before each wider one.
FIRST_EXPANSIONS = cython.declare(cython.double, 4000)
FIRST_BEAM = cython.declare(cython.int, 32)
WIDEST_BEAM = cython.declare(cython.int, 1 << 15)
# The landmark bound takes a search from every waypoint. Past so many cells in all, A* goes without it.
MOST_BOUND_WORK = cython.declare(cython.double, 2e9)


@cython.final
@cython.cclass
class ContractedSolver:
    """Each method answers exactly, or raises OutOfStates and leaves the solver fit for other questions."""

    rules: MoveRules
    model: Rulebook
    relevance: Relevance
    objective: Objective
    start: cython.int
    features: cython.ulonglong
    max_states: cython.double
    # For "whether", and for "how much". They differ only if breaks are endless, and holes need not be told apart.
    graph: ContractedGraph
    priced_graph: ContractedGraph
    winnability: Winnability
    walks: Walks
    bound: LandmarkBound
    # The cheapest win found so far, for a caller whose search is cut short.
    best = cython.declare(RawPath, visibility="readonly")

    def __init__(
        self,
        rules: MoveRules,
        rulebook: Rulebook,
        relevance: Relevance,
        objective: Objective,
        start: cython.int,
        features: cython.ulonglong,
        max_states: cython.double,
    ) -> None:
        """The rulebook's board must be one that nobody edits."""
        self.rules, self.model, self.relevance, self.objective = rules, rulebook, relevance, objective
        self.start, self.features, self.max_states = start, features, max_states
        self.graph = ContractedGraph(self.new_rulebook(self.may_forget_holes()), objective)

    @cython.cfunc
    def may_forget_holes(self) -> cython.bint:
        is_endless: cython.bint = self.rules.breaks == ENDLESS and self.objective.most_breaks >= ENDLESS
        # A link into a wall needs the hole, and so does a diagonal.
        is_just_a_step: cython.bint = self.rules.headings == 4 and not self.relevance.holes_harm
        return is_endless and is_just_a_step and not ends_in_a_wall(self.rules.board, self.model.tiles.wiring)

    @cython.cfunc
    def new_rulebook(self, forgets_holes: cython.bint) -> Rulebook:
        rulebook = self.objective.rulebook_from(self.model, self.relevance)
        rulebook.forgets_holes = forgets_holes
        return rulebook

    @cython.cfunc
    def new_flood(self, graph: ContractedGraph) -> AreaFlood:
        """Return a flood whose world is the one at the start."""
        flood: AreaFlood = AreaFlood(
            graph, self.new_rulebook(graph.rulebook.forgets_holes), self.objective, self.features
        )
        self.objective.begin(flood.rulebook, self.start)
        return flood

    @cython.cfunc
    def new_memory(self, share: cython.double) -> MemoryBudget:
        return MemoryBudget(self.max_states * STATE_BYTES * share)

    @cython.cfunc
    def first_node(self) -> cython.int:
        return self.graph.node_at(stance(self.start, AT_REST))

    # Whether.

    def relaxed_solvable(self) -> bool:
        """Tell whether the delete relaxation wins. If not, no play does."""
        flood, node = self.new_flood(self.graph), self.first_node()
        with cython.nogil:
            wins = flood.spread_relaxed(node, True)
        return bool(wins)

    def stages(self, keys: list[int]) -> list[int | None]:
        """Return the round of key-finding in which each key is taken if nothing is ever used up, or None."""
        flood, node = self.new_flood(self.graph), self.first_node()
        flood.rounds = take_ints(flood.arena, self.graph.count)
        flood.rounds[node] = self.model.entry(self.start).action == PICKUP
        with cython.nogil:
            flood.spread_relaxed(node, False)
        stages: list[int | None] = []
        for number in keys:
            cell: cython.int = number
            arrivals = [
                self.graph.node_at(stance(cell, way)) for way in range(8) if self.graph.arrivals_at(cell) >> way & 1
            ]
            stages.append(
                min([flood.rounds[cython.cast(cython.int, at)] or ENDLESS for at in arrivals]) % ENDLESS or None
            )
        return stages

    @cython.cfunc
    def borrow_winnability(self, max_states: cython.double) -> Winnability:
        """A search that is cut short may leave its flood half done, so only one that finishes gives it back."""
        winnability, self.winnability = self.winnability, None
        if winnability is None:
            share = min(max_states / self.max_states, 1) if max_states < INFINITY else 1
            winnability = Winnability(self.new_flood(self.graph), self.new_memory(share / 2))
        return winnability

    def can_win(self, max_states: cython.double = INFINITY) -> bool:
        """Tell whether some play wins, within the smaller of this limit and the solver's."""
        self.winnability = None
        winnability, node = self.borrow_winnability(max_states), self.first_node()
        with cython.nogil:
            won = self.objective.begin(winnability.flood.rulebook, self.start) and winnability.wins(node)
        self.winnability = winnability if max_states == INFINITY else None
        return won

    def can_lose(self) -> bool:
        """Tell whether some play makes winning impossible, in a level that can be won."""
        winnability = self.borrow_winnability(INFINITY)
        search: LossSearch = LossSearch(winnability, self.new_memory(0.5), self.features)
        with cython.nogil:
            lost = search.can_lose(self.start)
        self.winnability = winnability
        return lost

    def reachable(self, cells: list[int] | None) -> ReachedCells:
        """Return what some play reaches, decided for these cells or for all."""
        anchors = None if cells is None else anchors_over(self.rules, cells)
        search: ReachSearch = ReachSearch(self.new_flood(self.graph), self.new_memory(1), anchors)
        with cython.nogil:
            search.run(self.start)
        return search.result

    # How much.

    @cython.cfunc
    def new_walks(self, is_confined: cython.bint) -> Walks:
        if self.priced_graph is None:
            is_same: cython.bint = not self.graph.rulebook.forgets_holes
            self.priced_graph = self.graph if is_same else ContractedGraph(self.new_rulebook(False), self.objective)
        return Walks(self.priced_graph, self.rules, self.new_memory(0.25), is_confined)

    @cython.cfunc
    def new_search(self, seeks: cython.int, walks: Walks, share: cython.double) -> EventSearch:
        return EventSearch(seeks, StateSpace(self.new_rulebook(False), self.objective, self.new_memory(share)), walks)

    @cython.cfunc
    def search_for_wins(self, seeks: cython.int, max_cost: cython.double, share: cython.double) -> EventSearch:
        if self.walks is None:
            walks = self.new_walks(False)
            walks.waypoint_at(stance(self.start, AT_REST))
            is_quick: cython.bint = 1.0 * walks.graph.arc_count * walks.graph.board.size <= MOST_BOUND_WORK
            if is_quick and LANDMARK_BOUND.accepts(self.features):
                self.bound = LandmarkBound(walks, self.new_flood(walks.graph), self.start)
            self.walks = walks
        search = self.new_search(seeks, self.walks, share)
        search.bound, search.max_cost = self.bound, max_cost
        return search

    def cheapest_win(self, max_cost: cython.double) -> RawPath | None:
        """Return the cheapest win of at most `max_cost`, with the fewest breaks among those.

        A search that takes long pauses now and then for an ever wider beam, whose win bounds it and is kept as `best`.
        """
        search = self.search_for_wins(SEEK_CHEAPEST, max_cost, 0.75)
        search.begin(self.start)
        expansions, width = FIRST_EXPANSIONS, FIRST_BEAM
        while True:
            with cython.nogil:
                found = search.run(expansions)
            if found != PAUSED:
                return search.path_to(found) if found else None
            if self.bound is not None and self.bound.count > 1 and width <= WIDEST_BEAM:
                self.try_beam(width, search.max_cost, 2 * width * self.bound.count)
                search.max_cost = search.max_cost if self.best is None else min(search.max_cost, self.best.cost)
            expansions, width = 4 * expansions, min(4 * width, 2 * WIDEST_BEAM)

    @cython.cfunc
    def try_beam(self, width: cython.int, max_cost: cython.double, expansions: cython.double) -> cython.int:
        beam = self.search_for_wins(SEEK_IN_BEAM, max_cost, 0.25)
        beam.width = width
        try:
            beam.begin(self.start)
            with cython.nogil:
                found = beam.run(expansions)
        except OutOfStates:
            return 0
        if found > 0:
            self.best = beam.path_to(found)

    @cython.cfunc
    def guided(self, search: EventSearch) -> RawPath | None:
        search.winnability = self.borrow_winnability(INFINITY)
        search.begin(self.start)
        with cython.nogil:
            found = search.run(INFINITY)
        path = search.path_to(found) if found else None
        self.winnability = search.winnability
        return path

    def any_win(self) -> RawPath | None:
        """Return some win. Call it after `can_win` has said yes."""
        return self.best or self.guided(self.search_for_wins(SEEK_ANY, INFINITY, 0.5))

    def cheapest_loss(self) -> RawPath | None:
        """Return the cheapest play that makes winning impossible. Call it after `can_lose` has said yes."""
        return self.guided(self.new_search(SEEK_LOSS, self.new_walks(True), 0.5))


@cython.cfunc
def ends_in_a_wall(board: Board, wiring: WiringTable) -> cython.bint:
    for index in range(wiring.link_count):
        if is_wall(board.codes[cell_in(board, wiring.ends[index])]):
            return True
    return False
