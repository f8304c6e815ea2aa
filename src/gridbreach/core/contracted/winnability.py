"""Whether a level can be won from a state. A state is a region and a world, and its successors are the choices."""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import NULL, address, bint, cast, declare, double, int as cint, pointer, struct
from cython.cimports.libc.math import INFINITY

if not compiled:
    from ..anytime.turns import PAUSED, stop_past, work_done
    from ..containers.binary_heap import BinaryHeap
    from ..containers.memory import IntVector
    from ..containers.state_registry import MemoryBudget
    from ..domain.moves import ENDLESS
    from ..explicit.state_space import StateSpace
    from ..rules.transitions import NO_ACTION
    from .flood import TAKE_HARMLESS, TAKE_NOTHING, AreaFlood
    from .graph import ContractedGraph
    from .levers import LeverFlood
    from .symbolic import WINNING_SET, SymbolicSearch

UNKNOWN = declare(cint, 0)
WINNABLE = declare(cint, -1)
HOPELESS = declare(cint, -2)


# A test that only saves work is passed over `left` more times: the more often it has failed in a row, the more.
Backoff = struct(left=cint, failures=cint)
LONGEST_BACKOFF = declare(cint, 31)


@cfunc
@nogil
@inline
@exceptval(check=False)
def is_due(backoff: pointer[Backoff]) -> bint:
    backoff.left = max(backoff.left - 1, -1)
    return backoff.left < 0


@cfunc
@nogil
@inline
@exceptval(check=False)
def paid_off(backoff: pointer[Backoff], has_paid: bint) -> bint:
    backoff.failures = 0 if has_paid else min(backoff.failures + 1, 4 * LONGEST_BACKOFF)
    backoff.left = backoff.failures // 4
    return has_paid


@final
@cclass
class AreaSpace:
    """Numbers the states of one search."""

    space: StateSpace
    flood: AreaFlood
    graph: ContractedGraph
    levers: LeverFlood
    # What `list_choices` last found: an exit each.
    choices: IntVector
    # The search gives up once the graph has counted this much work.
    most_work: double

    def __init__(self, flood: AreaFlood, memory: MemoryBudget) -> None:
        self.space, self.flood, self.graph = StateSpace(flood.rulebook, flood.objective, memory), flood, flood.graph
        self.levers, self.choices, self.most_work = LeverFlood(flood), IntVector(), INFINITY

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def save(self, area: cint) -> cint:
        """Return the state of the area that was last flooded."""
        # A state of a large map takes long to look at, so it counts for more.
        self.space.memory.spend(self.flood.reached.size / 16.0)
        stop_past(self.most_work, address(self.graph.interrupts))
        # Several searches share the rulebook, so no number of a world can be taken on trust.
        self.space.loaded = 0
        return self.space.state_at(self.graph.stances[area])

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def load(self, state: cint) -> cint:
        """Give the rulebook a state's world, and return a node of its area."""
        self.space.loaded = 0
        self.space.load(state)
        return self.graph.node_at(self.space.stance_of(state))

    @cfunc
    @nogil
    @exceptval(-1)
    def list_choices(self, state: cint) -> cint:
        node = self.load(state)
        self.flood.region(node, TAKE_NOTHING)
        return self.list_exits(node)

    @cfunc
    @nogil
    @exceptval(-1)
    def list_exits(self, node: cint) -> cint:
        """List a move that can be made for each arc out of the last region; if it can, one that is not accepted."""
        self.choices.size = 0
        if self.graph.is_goal(node) and self.flood.objective.ends_play(self.flood.rulebook, self.graph.cell_of(node)):
            return 0
        for index in range(self.flood.frontier.size):
            arc = self.graph.arcs + self.flood.frontier.items[index]
            exit_index = 0 if self.flood.has_reached(arc.head) and arc.head != arc.tail else arc.first_exit
            chosen: cint = 0
            while exit_index:
                move = self.flood.try_exit(exit_index)
                if move.action != NO_ACTION:
                    chosen = exit_index
                    if not self.flood.objective.accepted.holds(move.cell):
                        break
                exit_index = self.graph.exits[exit_index].next
            if chosen:
                self.choices.push(chosen)
        return self.choices.size

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def choose(self, state: cint, exit_index: cint) -> cint:
        """Make a move in a state's world, and return the node that it leads to."""
        self.load(state)
        self.flood.objective.perform(self.flood.rulebook, self.flood.try_exit(exit_index))
        return self.graph.node_at(self.graph.exits[exit_index].target)


@final
@cclass
class Winnability:
    """A greedy search that remembers every verdict. What is free never hurts, so each state has taken all of that."""

    states: AreaSpace
    flood: AreaFlood
    # Per state: its verdict, or the number of the search that last met it; and the state from which that did.
    verdicts: IntVector
    parents: IntVector
    searches: cint
    met: IntVector
    frontier: BinaryHeap
    relaxations: Backoff
    lever_relaxations: Backoff
    # A state that the search under way knows to win, or 0.
    won: cint
    # If this is set, it has every verdict.
    symbolic: SymbolicSearch

    def __init__(self, flood: AreaFlood, memory: MemoryBudget) -> None:
        self.states, self.flood, self.frontier = AreaSpace(flood, memory), flood, BinaryHeap()
        self.verdicts, self.parents, self.met = IntVector(), IntVector(), IntVector()

    @cfunc
    @nogil
    @exceptval(-1)
    def wins(self, node: cint) -> bint:
        """Tell whether some play wins from a node in the rulebook's current world, which this changes."""
        if self.symbolic is not None:
            return self.symbolic.holds(WINNING_SET, self.flood.rulebook.world, node)
        self.begin(node)
        return self.resume(INFINITY)

    @cfunc
    @nogil
    @exceptval(-1)
    def is_known_to_win(self, node: cint) -> bint:
        """Like `wins`, but False wherever the answer would take a search."""
        if self.symbolic is not None:
            return self.wins(node)
        self.begin(node)
        return self.won or (self.met.size and self.surely_wins(self.met.items[0]))

    @cfunc
    @nogil
    @exceptval(-1)
    def note_win(self, node: cint, line: IntVector) -> cint:
        """Record that these exits, in turn, win from a node in the rulebook's current world."""
        for index in range(line.size + 1):
            state = self.state_at(node)
            self.verdicts.items[state] = WINNABLE
            node = self.states.choose(state, line.items[index]) if index < line.size else 0

    @cfunc
    @nogil
    @exceptval(-1)
    def begin(self, node: cint) -> cint:
        self.searches += 1
        self.met.size = self.frontier.size = 0
        self.won = self.meet(0, node)

    @cfunc
    @nogil
    @exceptval(-1)
    def resume(self, work: double) -> cint:
        """Go on until the graph has counted so much work. Return whether the first state wins, or PAUSED."""
        won = self.won
        while self.frontier.size and not won:
            if work_done(address(self.flood.graph.interrupts)) >= work:
                return PAUSED
            state = self.frontier.pop()
            if self.is_ruled_out(state):
                continue
            if self.surely_wins(state):
                won = state
            for index in range(0 if won else self.states.list_choices(state)):
                won = self.meet(state, self.states.choose(state, self.states.choices.items[index]))
                if won:
                    break
        for index in range(0 if won else self.met.size):
            self.verdicts.items[self.met.items[index]] = HOPELESS
        is_won: bint = won != 0
        while won:
            self.verdicts.items[won] = WINNABLE
            won = self.parents.items[won]
        return is_won

    @cfunc
    @nogil
    @exceptval(-1)
    def surely_wins(self, state: cint) -> bint:
        self.flood.region(self.states.load(state), TAKE_NOTHING)
        return self.flood.spread_surely(cast(cint, self.flood.rulebook.breaks_left()), NULL)

    @cfunc
    @nogil
    @exceptval(-1)
    def is_ruled_out(self, state: cint) -> bint:
        backoff = address(self.relaxations)
        if is_due(backoff) and paid_off(backoff, not self.flood.spread_relaxed(self.states.load(state), True)):
            return True
        backoff, has_levers = address(self.lever_relaxations), self.states.levers.names.size
        return (
            has_levers and is_due(backoff) and paid_off(backoff, not self.states.levers.spread(self.states.load(state)))
        )

    @cfunc
    @nogil
    @exceptval(-1)
    def state_at(self, node: cint) -> cint:
        state = self.states.save(self.flood.region(self.flood.graph.first_choice(node), TAKE_HARMLESS))
        while self.verdicts.size <= state:
            self.states.space.memory.spend(24)
            self.verdicts.push(UNKNOWN)
            self.parents.push(0)
        return state

    @cfunc
    @nogil
    @exceptval(-1)
    def meet(self, parent: cint, node: cint) -> cint:
        """Queue the state of a node in the current world, if it is new. Return it if it is known to win, or else 0."""
        state = self.state_at(node)
        verdict = self.verdicts.items[state]
        if verdict == HOPELESS or verdict == self.searches:
            return 0
        self.parents.items[state] = parent
        if verdict == WINNABLE or self.flood.objective.is_win(self.flood.rulebook, self.flood.graph.cell_of(node)):
            return state
        self.verdicts.items[state] = self.searches
        self.met.push(state)
        # The state in which most has happened goes first.
        self.frontier.push(ENDLESS - self.flood.rulebook.world.size, 0, state)
