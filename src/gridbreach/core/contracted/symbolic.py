"""Symbolic search: every state of a level at once, where there are too many to try one by one.

A world is split in two. Which items are taken, which barriers open and which floor fallen is a vector with a bit for
each such cell. The rest, with the mover's node, is a *situation*: a few counts and flags. For each situation, one
decision diagram holds all the vectors that go with it.

The rules are the rulebook's. A move can depend only on the cells beside its origin and at the ends of the links from
there, so it is tried with each setting of their bits.
"""

from cython import cclass, cfunc, compiled, exceptval, final, gil, inline, nogil
from cython import address, bint, cast, declare, double, int as cint, p_int, p_uchar, pointer, sizeof, struct, void
from cython.cimports.libc.stdlib import free
from cython.cimports.libc.string import memset

if not compiled:
    from ..anytime.shortener import copy_world
    from ..anytime.turns import work_done
    from ..containers.binary_heap import BinaryHeap
    from ..containers.memory import Arena, IntVector, grown, take_bytes, take_ints, vector_of
    from ..containers.state_registry import MemoryBudget, OutOfStates
    from ..domain.cell_codes import BOMB, CRUMBLE, DOOR, KEY, KEY_IF, LOOT, LOOT_IF, is_wall
    from ..explicit.state_space import StateSpace
    from ..interrupts import count_work
    from ..rules.reached import TAKEN, ReachedCells
    from ..rules.transitions import AT_REST, NO_ACTION, PICKUP, Rulebook, stance
    from ..rules.world import USED, VARIABLE_KIND, World
    from .diagrams import (
        AFTER_SETTING,
        ALL_VECTORS,
        BEFORE_SETTING,
        DIFFERENCE,
        INTERSECTION,
        MOST_DIAGRAM_BYTES,
        NO_VECTORS,
        UNION,
        Diagrams,
    )
    from .flood import AreaFlood
    from .graph import SPECIAL, ContractedGraph
    from .reach import cover_nodes

MOST_VARIABLES = declare(cint, 120)
MOST_BITS_OF_A_MOVE = declare(cint, 10)
NO_VARIABLE = declare(cint, -1)

# The sets that are worked out, in this order: the states that some play reaches; of those, the ones from which some
# play wins; and of those, the ones from which some play makes a fatal move that is not accepted.
REACHED_SET = declare(cint, 0)
WINNING_SET = declare(cint, 1)
RISKY_SET = declare(cint, 2)

# A move that the vectors in `guard` allow, from one situation to another. It enters `cell`, and may set a variable.
# `takes` is whether it takes an item that has `needs`, and `next` is the next transition with the same head.
Transition = struct(tail=cint, head=cint, guard=cint, variable=cint, cell=cint, takes=bint, next=cint, is_queued=bint)
# The transitions out of a situation are those from `first` up to `end`, once `first` is not 0.
Situation = struct(sets=cint[3], first=cint, end=cint, first_in=cint)


@final
@cclass
class SymbolicSearch:
    arena: Arena
    flood: AreaFlood
    graph: ContractedGraph
    rulebook: Rulebook
    memory: MemoryBudget
    diagrams: Diagrams
    space: StateSpace
    # Each variable's cell; and per node, the variable of its cell, plus 1.
    cells: IntVector
    variable_at: p_int
    situations: pointer[Situation]
    count: cint
    capacity: cint
    transitions: pointer[Transition]
    transition_count: cint
    transition_capacity: cint
    # The set under way, and the transitions that have yet to pass on what was added to it.
    stage: cint
    queue: BinaryHeap
    # Whether some play makes a fatal move that is not accepted. It is known once WINNING_SET is complete.
    can_be_lost: bint
    # And per node, whether any fatal move enters it.
    is_trap: p_uchar
    result: ReachedCells
    # The result's own cells.
    taken: p_uchar
    # The vector that `split_world` last found, and the variables that a move may depend on.
    bits: p_uchar
    nearby: IntVector

    def __init__(self, flood: AreaFlood, start: cint, size: double) -> None:
        """Raises OutOfStates if the level has too many variables."""
        self.arena, self.flood, self.graph, self.rulebook = Arena(), flood, flood.graph, flood.rulebook
        self.memory = MemoryBudget(min(size, MOST_DIAGRAM_BYTES))
        self.cells, self.nearby, self.queue = IntVector(), IntVector(), BinaryHeap()
        self.choose_variables(self.graph.node_at(stance(start, AT_REST)))
        self.diagrams, self.space = Diagrams(self.memory), StateSpace(self.rulebook, flood.objective, self.memory)
        self.bits, self.result = take_bytes(self.arena, self.cells.size), ReachedCells(self.graph.board)
        self.add_transition(Transition(0, 0, NO_VECTORS, NO_VARIABLE, 0, False, 0, False))
        self.rulebook.world.size = 0
        self.is_trap = take_bytes(self.arena, self.graph.count)
        self.taken = self.result.cells
        self.taken[start] = TAKEN * (self.rulebook.entry(start).action == PICKUP)
        if flood.objective.begin(self.rulebook, start):
            self.split_world()
            vectors: cint = ALL_VECTORS
            for variable in range(self.cells.size - 1, -1, -1):
                vectors = self.narrowed(vectors, variable, self.bits[variable])
            self.add(self.situation_at(self.graph.node_at(stance(start, AT_REST))), vectors)

    def __dealloc__(self) -> None:
        free(self.situations)
        free(self.transitions)

    @cfunc
    def choose_variables(self, start: cint) -> cint:
        """Number the cells that can change in depth-first order. Diagrams stay small if neighbours are close in it."""
        self.variable_at, is_met = take_ints(self.arena, self.graph.count), take_bytes(self.arena, self.graph.count)
        pending: IntVector = vector_of([start])
        while pending.size:
            node = pending.pop()
            arc, cell = 0 if is_met[node] else self.graph.first_arc[node], self.graph.cell_of(node)
            is_met[node], code = True, self.graph.board.codes[cell]
            is_item: bint = code == KEY or code == BOMB or code == LOOT or KEY_IF <= code <= LOOT_IF
            if is_item:
                gain = self.rulebook.gain_of(cell)
                is_item = gain != USED and self.rulebook.record_of(cell, gain) != gain
            is_door: bint = code == DOOR and not self.rulebook.is_forgettable(cell)
            if (is_item or is_door or is_wall(code) or code == CRUMBLE) and self.variable_of(cell) == NO_VARIABLE:
                self.cells.push(cell)
                self.variable_at[self.graph.node_at(stance(cell, AT_REST))] = self.cells.size
                if self.cells.size > MOST_VARIABLES:
                    raise OutOfStates
            while arc:
                count_work(address(self.memory.interrupts), 1)
                pending.push(self.graph.arcs[arc].head)
                arc = self.graph.arcs[arc].next

    # Worlds and situations.

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def variable_of(self, cell: cint) -> cint:
        if self.graph.roles[cell] < SPECIAL:
            return NO_VARIABLE
        variable = self.variable_at[self.graph.node_at(stance(cell, AT_REST))] - 1
        return variable if variable >= 0 and self.cells.items[variable] == cell else NO_VARIABLE

    @cfunc
    @nogil
    @exceptval(check=False)
    def split_world(self) -> void:
        """Move the variables out of the rulebook's world, into `bits`."""
        entries, size, self.rulebook.world.size = self.rulebook.world.entries, self.rulebook.world.size, 0
        self.rulebook.world.is_changed = True
        memset(self.bits, 0, self.cells.size)
        for index in range(size):
            variable = self.variable_of(entries[index] >> 32) if entries[index] >> 32 < VARIABLE_KIND else NO_VARIABLE
            if variable == NO_VARIABLE:
                entries[self.rulebook.world.size] = entries[index]
                self.rulebook.world.size += 1
            else:
                self.bits[variable] = True

    @cfunc
    @nogil
    @exceptval(-1)
    def situation_at(self, node: cint) -> cint:
        """Return the situation of a node in the rulebook's world, which must have been split."""
        situation = self.space.state_at(self.graph.stances[node])
        while self.count <= situation:
            self.memory.spend(sizeof(Situation))
            if self.count == self.capacity:
                self.situations = cast(
                    pointer[Situation], grown(self.situations, address(self.capacity), sizeof(Situation))
                )
            memset(self.situations + self.count, 0, sizeof(Situation))
            self.count += 1
        return situation

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def node_of(self, situation: cint) -> cint:
        return self.graph.node_at(self.space.stance_of(situation))

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def narrowed(self, vectors: cint, variable: cint, value: cint) -> cint:
        low, high = NO_VECTORS if value else ALL_VECTORS, ALL_VECTORS if value else NO_VECTORS
        return self.diagrams.apply(INTERSECTION, vectors, self.diagrams.branch(variable, low, high))

    # Transitions.

    @cfunc
    @nogil
    @exceptval(-1)
    def find_transitions(self, situation: cint) -> cint:
        node, first = self.node_of(situation), self.transition_count
        self.space.load(situation)
        is_over: bint = self.graph.is_goal(node) and self.flood.objective.ends_play(
            self.rulebook, self.graph.cell_of(node)
        )
        arc = 0 if is_over else self.graph.first_arc[node]
        while arc:
            exit_index = self.graph.arcs[arc].first_exit
            while exit_index:
                self.list_nearby(exit_index)
                for setting in range(1 << self.nearby.size):
                    self.try_setting(situation, exit_index, setting, first)
                exit_index = self.graph.exits[exit_index].next
            arc = self.graph.arcs[arc].next
        self.situations[situation].first, self.situations[situation].end = first, self.transition_count

    @cfunc
    @nogil
    @exceptval(-1)
    def list_nearby(self, exit_index: cint) -> cint:
        self.nearby.size = 0
        origin = self.graph.exits[exit_index].origin
        way = -1 if self.graph.exits[exit_index].is_static else self.rulebook.next_way(origin >> 3, -1)
        while way >= 0:
            variable = self.variable_of(self.rulebook.move(origin, way).cell)
            for index in range(self.nearby.size):
                variable = NO_VARIABLE if self.nearby.items[index] == variable else variable
            if variable != NO_VARIABLE:
                self.nearby.push(variable)
            way = self.rulebook.next_way(origin >> 3, way)
        if self.nearby.size > MOST_BITS_OF_A_MOVE:
            with gil:
                raise OutOfStates

    @cfunc
    @nogil
    @exceptval(-1)
    def try_setting(self, situation: cint, exit_index: cint, setting: cint, first: cint) -> cint:
        """Make a move with the nearby variables set so, and add that to a like transition from `first` on."""
        count_work(address(self.memory.interrupts), 32)
        self.space.load(situation)
        guard: cint = ALL_VECTORS
        for index in range(self.nearby.size):
            guard = self.narrowed(guard, self.nearby.items[index], setting >> index & 1)
            self.rulebook.world.set(USED + self.cells.items[self.nearby.items[index]], setting >> index & 1)
        move = self.flood.try_exit(exit_index)
        if move.action == NO_ACTION:
            return 0
        takes, was_used = self.flood.would_take(move.cell), self.rulebook.world.get(USED + move.cell)
        self.flood.objective.perform(self.rulebook, move)
        variable = self.variable_of(move.cell) if self.rulebook.world.get(USED + move.cell) > was_used else NO_VARIABLE
        self.split_world()
        head = self.situation_at(self.graph.node_at(self.graph.exits[exit_index].target))
        for number in range(first, self.transition_count):
            like = self.transitions + number
            if like.head == head and like.variable == variable and like.cell == move.cell and like.takes == takes:
                like.guard = self.diagrams.apply(UNION, like.guard, guard)
                return 0
        following = self.situations[head].first_in
        self.add_transition(Transition(situation, head, guard, variable, move.cell, takes, following, False))
        self.situations[head].first_in = self.transition_count - 1

    @cfunc
    @nogil
    @exceptval(-1)
    def add_transition(self, transition: Transition) -> cint:
        self.memory.spend(sizeof(Transition))
        if self.transition_count == self.transition_capacity:
            self.transitions = cast(
                pointer[Transition], grown(self.transitions, address(self.transition_capacity), sizeof(Transition))
            )
        self.transitions[self.transition_count] = transition
        self.transition_count += 1

    @cfunc
    @nogil
    @exceptval(-1)
    def preimage(self, transition: pointer[Transition], after: cint, among: cint) -> cint:
        """Return the vectors, in one of its tail's sets, from which a transition leads into `after`."""
        if transition.variable != NO_VARIABLE:
            after = self.diagrams.apply(BEFORE_SETTING, after, transition.variable)
        allowed = self.diagrams.apply(INTERSECTION, self.situations[transition.tail].sets[among], transition.guard)
        return self.diagrams.apply(INTERSECTION, allowed, after)

    # The three fixed points.

    @cfunc
    @nogil
    @exceptval(-1)
    def finds_within(self, wanted: cint, work: double) -> bint:
        """Go on until so much work has been done in all, and tell whether a set is now complete."""
        while self.stage <= wanted and work_done(address(self.memory.interrupts)) < work:
            if not self.queue.size:
                self.stage += 1
                self.seed()
                continue
            transition = self.transitions + self.queue.pop()
            transition.is_queued = False
            if self.stage == REACHED_SET:
                self.add(transition.head, self.image(transition))
            else:
                after = self.situations[transition.head].sets[self.stage]
                self.add(transition.tail, self.preimage(transition, after, self.stage - 1))
        return self.stage > wanted

    @cfunc
    @nogil
    @exceptval(-1)
    def add(self, situation: cint, vectors: cint) -> cint:
        """Add to a situation's part of the set under way. If that grows, queue the transitions that pass it on."""
        count_work(address(self.memory.interrupts), 8)
        known = self.situations[situation].sets[self.stage]
        self.situations[situation].sets[self.stage] = self.diagrams.apply(UNION, known, vectors)
        if self.situations[situation].sets[self.stage] == known:
            return 0
        if self.stage == REACHED_SET:
            if not self.situations[situation].first:
                self.find_transitions(situation)
            for number in range(self.situations[situation].first, self.situations[situation].end):
                self.enqueue(number)
        else:
            number = self.situations[situation].first_in
            while number:
                self.enqueue(number)
                number = self.transitions[number].next

    @cfunc
    @nogil
    @exceptval(-1)
    def enqueue(self, number: cint) -> cint:
        """The earliest goes first. So a set settles near the start before it spreads, and changes less often."""
        if not self.transitions[number].is_queued:
            self.transitions[number].is_queued = True
            self.queue.push(number, 0, number)

    @cfunc
    @nogil
    @exceptval(-1)
    def image(self, transition: pointer[Transition]) -> cint:
        """Return the vectors to which a transition leads from those that are reached at its tail."""
        vectors = self.diagrams.apply(
            INTERSECTION, self.situations[transition.tail].sets[REACHED_SET], transition.guard
        )
        if transition.takes and vectors != NO_VECTORS:
            self.taken[transition.cell] = TAKEN
        if transition.variable == NO_VARIABLE:
            return vectors
        return self.diagrams.apply(AFTER_SETTING, vectors, transition.variable)

    @cfunc
    @nogil
    @exceptval(-1)
    def seed(self) -> cint:
        """Begin the set of the winning states with the wins, and that of the risky ones with the fatal moves."""
        for situation in range(1, self.count if self.stage == WINNING_SET else 0):
            count_work(address(self.memory.interrupts), 4)
            self.space.load(situation)
            if self.flood.is_win(self.node_of(situation)):
                self.add(situation, self.situations[situation].sets[REACHED_SET])
        for number in range(1, self.transition_count if self.stage == RISKY_SET else 0):
            transition = self.transitions + number
            sets = self.situations[transition.head].sets + 0
            lost = self.diagrams.apply(DIFFERENCE, sets[REACHED_SET], sets[WINNING_SET])
            doomed = self.preimage(transition, lost, WINNING_SET)
            self.is_trap[self.node_of(transition.head)] |= doomed != NO_VECTORS
            if doomed != NO_VECTORS and not self.flood.objective.accepted.holds(transition.cell):
                self.add(transition.tail, doomed)
                self.can_be_lost = True

    # The answers.

    @cfunc
    @nogil
    @exceptval(check=False)
    def can_be_won(self) -> bint:
        """The first situation holds the start, from which every other state is reached."""
        return self.count > 1 and self.situations[1].sets[WINNING_SET] != NO_VECTORS

    @cfunc
    @nogil
    @exceptval(-1)
    def holds(self, which: cint, world: World, node: cint) -> bint:
        """Tell whether a state that some play reaches is in a set."""
        copy_world(world, self.rulebook.world)
        self.split_world()
        situation = self.situation_at(node)
        return self.diagrams.holds(self.situations[situation].sets[which], self.bits)

    @cfunc
    @nogil
    @exceptval(-1)
    def may_lead_to_a_loss(self, world: World, node: cint) -> bint:
        return self.stage <= RISKY_SET or self.holds(RISKY_SET, world, node)

    @cfunc
    def reached_cells(self) -> ReachedCells:
        seen = take_bytes(self.arena, self.graph.count)
        with nogil:
            for situation in range(1, self.count):
                seen[self.node_of(situation)] |= self.situations[situation].sets[REACHED_SET] != NO_VECTORS
            cover_nodes(self.graph, seen, self.result)
        return self.result
