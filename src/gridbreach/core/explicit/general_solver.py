"""The general engine's answers. It has the same methods as the planner's solver, and supports every feature."""

import cython
from cython.cimports.libc.math import INFINITY

if not cython.compiled:
    from ..containers.state_registry import MemoryBudget
    from ..domain.board import Board
    from ..domain.cell_costs import CellCosts
    from ..domain.goals import Goals, anchors_over, goals_at
    from ..domain.moves import COST_TOLERANCE, MoveRules
    from ..rules.path import RawPath
    from ..rules.transitions import Rulebook, restarted
    from .dead_ends import StateGraph
    from .relaxation import RelaxedFlood
    from .search import UniformCostSearch
    from .state_space import StateSpace

# What one of `max_states` is worth, in bytes.
STATE_BYTES = cython.declare(cython.double, 100)


@cython.final
@cython.cclass
class CoveredCells:
    """The cells of a board that some play covers."""

    board: Board
    costs: CellCosts

    def __init__(self, board: Board, costs: CellCosts) -> None:
        self.board, self.costs = board, costs

    def has_seen(self, cell: cython.int) -> bool:
        x, y = self.board.x_of(cell) + self.board.left, self.board.y_of(cell) + self.board.top
        return self.costs.cost_at(x, y) is not None

    def write_seen(self, out: cython.uchar[:, ::1]) -> None:
        """Write 1 at each such cell of an array of zeros."""
        for index in range(self.costs.positions.count):
            position = self.costs.positions.packed(index + 1)[0]
            x, y = cython.cast(cython.int, position >> 32), cython.cast(cython.int, position)
            out[y - self.board.top, x - self.board.left] = 1


@cython.final
@cython.cclass
class GeneralSolver:
    """Each method answers exactly, or raises OutOfStates."""

    rulebook: Rulebook
    rules: MoveRules
    start: cython.int
    goals: Goals
    stops: Goals
    most_breaks: cython.double
    max_states: cython.double
    best = cython.declare(RawPath, visibility="readonly")
    loss: RawPath

    def __init__(
        self,
        rules: MoveRules,
        rulebook: Rulebook,
        start: cython.int,
        goals: list[int],
        stops: list[int] | None,
        most_breaks: cython.double,
        max_states: cython.double,
    ) -> None:
        """`stops` is None unless this is a tour. Of `rules`, only the shape of the mover and its costs are used."""
        self.rules, self.rulebook, self.start = rules, rulebook, start
        self.goals, self.stops = goals_at(rules, anchors_over(rules, goals)), goals_at(rules, stops) if stops else None
        self.most_breaks, self.max_states = most_breaks, max_states

    @cython.cfunc
    def fresh_rulebook(self) -> Rulebook:
        rulebook = restarted(self.rulebook)
        rulebook.most_breaks = self.most_breaks
        return rulebook

    @cython.cfunc
    def new_search(self, max_cost: cython.double, max_states: cython.double) -> UniformCostSearch:
        memory: MemoryBudget = MemoryBudget(min(max_states, self.max_states) * STATE_BYTES)
        space: StateSpace = StateSpace(self.fresh_rulebook(), self.start, self.goals, self.stops, memory)
        return UniformCostSearch(space, self.rules.whole, max_cost)

    @cython.cfunc
    def relaxed_flood(self) -> RelaxedFlood:
        ends = self.goals if self.stops is None else goals_at(self.rules, [])
        return RelaxedFlood(self.fresh_rulebook(), self.start, ends)

    def relaxed_solvable(self, stops: list[int]) -> bool:
        """Tell whether the delete relaxation reaches a goal, if there are any, and every stop."""
        flood, goals = self.relaxed_flood(), self.goals.cells.listed()
        for cells in [anchors_over(self.rules, [stop]) for stop in stops] + ([goals] if goals else []):
            if not any([flood.rounds[cython.cast(cython.int, cell)] for cell in cells]):
                return False
        return True

    def stages(self, cells: list[int]) -> list[int | None]:
        flood = self.relaxed_flood()
        return [flood.rounds[cython.cast(cython.int, cell)] or None for cell in cells]

    @cython.cfunc
    def first_win(self, search: UniformCostSearch) -> RawPath | None:
        with cython.nogil:
            state = search.settle()
            while state and not search.space.is_win(state):
                search.expand(state)
                state = search.settle()
        return search.path_to(state) if state else None

    def cheapest_win(self, max_cost: cython.double) -> RawPath | None:
        if self.best is not None:
            return self.best if self.best.cost <= max_cost * (1 + COST_TOLERANCE) else None
        return self.first_win(self.new_search(max_cost, INFINITY))

    def can_win(self, max_states: cython.double = INFINITY) -> bool:
        self.best = self.first_win(self.new_search(INFINITY, max_states))
        return self.best is not None

    def any_win(self) -> RawPath | None:
        return self.best

    def can_lose(self) -> bool:
        graph: StateGraph = StateGraph(self.new_search(INFINITY, INFINITY))
        state = graph.cheapest_dead_end()
        self.loss = graph.search.path_to(state) if state else None
        return state != 0

    def cheapest_loss(self) -> RawPath | None:
        return self.loss

    def costs_within(self, max_cost: cython.double) -> CellCosts:
        """Return the cost of each cell that some play covers for at most `max_cost`, cheapest first."""
        search = self.new_search(max_cost, INFINITY)
        costs: CellCosts = CellCosts()
        with cython.nogil:
            state = search.settle()
            while state:
                cost = min(search.nodes[state].cost, max_cost)
                costs.add_body(self.rulebook.board, search.space.cell_of(state), self.rules.size, cost)
                if not search.space.is_win(state):
                    search.expand(state)
                state = search.settle()
        return costs

    def reachable(self, cells: list[int] | None) -> CoveredCells:
        return CoveredCells(self.rulebook.board, self.costs_within(INFINITY))
