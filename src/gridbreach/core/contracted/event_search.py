"""Best-first search from one event to the next. An event is a move that changes the world, or reaches a goal."""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import NULL, address, bint, cast, declare, double, int as cint, p_uchar, pointer, sizeof, struct, uint
from cython import ulonglong
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.stdlib import free

if not compiled:
    from ..anytime.turns import PAUSED
    from ..containers.binary_heap import BinaryHeap, key_of, swap_heaps
    from ..containers.memory import IntVector, grown, vector_of
    from ..containers.search_tree import search_tree, trace_back
    from ..domain.moves import COST_TOLERANCE, ENDLESS
    from ..explicit.state_space import StateSpace
    from ..interrupts import count_work
    from ..rules.objective import Objective
    from ..rules.path import RawPath, tell
    from ..rules.transitions import AT_REST, BREAK, Move, Rulebook, restarted, stance
    from .flood import TAKE_NOTHING, AreaFlood
    from .graph import GOAL_CELL
    from .landmarks import LandmarkBound, Remainder
    from .walks import Walks
    from .winnability import Winnability

# A* to the cheapest win; the same within a beam, for some good win soon; a dive to any win, through states that are
# known to be winnable; and Dijkstra's to the cheapest loss.
SEEK_CHEAPEST = declare(cint, 0)
SEEK_IN_BEAM = declare(cint, 1)
SEEK_ANY = declare(cint, 2)
SEEK_LOSS = declare(cint, 3)

EventNode = struct(cost=double, parent=cint, waypoint=cint, breaks=cint, is_closed=bint)
# The cheapest way to a waypoint in the last stroll: by `walk`, from the waypoint `before`.
Stride = struct(cost=double, before=cint, walk=cint, generation=cint, move=Move)


@final
@cclass
class Stroll:
    """Dijkstra's over the walks, in one world. It passes through whatever is open already, and stops at each event."""

    walks: Walks
    rulebook: Rulebook
    objective: Objective
    # If this is set, leaving the region that it last flooded is an event too.
    confines: AreaFlood
    # Or, unless this is NULL, entering a node that it marks.
    traps: p_uchar
    # Two for each waypoint: passing through it, and ending there by an event.
    strides: pointer[Stride]
    capacity: cint
    generation: cint
    frontier: BinaryHeap
    events: IntVector

    def __init__(self, walks: Walks, rulebook: Rulebook, objective: Objective) -> None:
        self.walks, self.rulebook, self.objective = walks, rulebook, objective
        self.frontier, self.events = BinaryHeap(), IntVector()

    def __dealloc__(self) -> None:
        free(self.strides)

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def make_room(self) -> cint:
        while self.capacity < 2 * self.walks.waypoints.count + 2:
            known = self.capacity
            self.strides = cast(pointer[Stride], grown(self.strides, address(self.capacity), sizeof(Stride)))
            for index in range(known, self.capacity):
                self.strides[index].generation = 0

    @cfunc
    @nogil
    @exceptval(-1)
    def run(self, source: cint) -> cint:
        """List in `events` the waypoints at which one can happen next."""
        self.generation += 1
        self.events.size = 0
        self.make_room()
        self.strides[2 * source].cost, self.strides[2 * source].generation = 0, self.generation
        self.frontier.push(0, 0, source)
        while self.frontier.size:
            key = self.frontier.entries[0].key
            waypoint = self.frontier.pop()
            if key == key_of(self.strides[2 * waypoint].cost, True):
                first = self.walks.first_from(waypoint)
                self.make_room()
                count_work(address(self.walks.graph.interrupts), 4 + 4 * (self.walks.end_of(waypoint) - first))
                for index in range(first, self.walks.end_of(waypoint)):
                    self.follow(waypoint, index)
        return self.events.size

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def follow(self, waypoint: cint, index: cint) -> cint:
        walk = self.walks.walks + index
        cost = self.strides[2 * waypoint].cost + walk.cost
        passing, ending = self.strides + 2 * walk.target, self.strides + 2 * walk.target + 1
        # What a move does depends only on the cell that it enters, so a known way there may spare trying this one.
        if (ending.generation == self.generation and ending.cost <= cost) or (
            passing.generation == self.generation and passing.cost <= cost and passing.cost
        ):
            return 0
        move = self.rulebook.move(walk.origin, walk.way)
        if not self.objective.allows(self.rulebook, move):
            return 0
        is_event: bint = self.walks.graph.roles[move.cell] == GOAL_CELL or self.objective.changes(self.rulebook, move)
        if self.confines is not None and not is_event:
            is_event = not self.confines.has_reached(self.confines.graph.node_at(self.walks.stance_of(walk.target)))
        elif self.traps != NULL and not is_event:
            is_event = self.traps[self.walks.graph.node_at(self.walks.stance_of(walk.target))]
        stride = ending if is_event else passing
        is_new: bint = stride.generation != self.generation
        if is_new or cost + move.cost < stride.cost:
            stride[0] = Stride(cost + move.cost, waypoint, index, self.generation, move)
            if not is_event:
                self.frontier.push(key_of(stride.cost, True), 0, walk.target)
            elif is_new:
                self.events.push(walk.target)

    @cfunc
    def spell_out(self, source: cint, event: cint, cells: IntVector) -> cint:
        """Add the cells of the last run's way to an event."""
        backward: IntVector = vector_of([2 * event + 1])
        while self.strides[backward.items[backward.size - 1]].before != source:
            backward.push(2 * self.strides[backward.items[backward.size - 1]].before)
        while backward.size:
            stride = self.strides[backward.pop()]
            self.walks.spell_out(stride.before, self.walks.walks[stride.walk], cells)


@final
@cclass
class EventSearch:
    """One run of the search. Set any of the optional parts, `begin`, and then `run`, again if it has paused."""

    seeks: cint
    space: StateSpace
    stroll: Stroll
    is_whole: bint
    nodes: pointer[EventNode]
    count: cint
    capacity: cint
    frontier: BinaryHeap

    max_cost: double
    bound: LandmarkBound
    remainder: Remainder
    remainders: pointer[Remainder]
    remainder_capacity: cint
    winnability: Winnability
    # In a beam: how many states are expanded with each number of landmarks left, and those that have fewer left.
    width: cint
    expanded: cint
    next_layer: BinaryHeap
    # The cheapest fatal move so far, as the state before it and the waypoint after.
    fatal_state: cint
    fatal_event: cint

    def __init__(self, seeks: cint, space: StateSpace, walks: Walks) -> None:
        self.seeks, self.space, self.stroll = seeks, space, Stroll(walks, space.rulebook, space.objective)
        self.frontier, self.next_layer, self.is_whole, self.max_cost = (
            BinaryHeap(),
            BinaryHeap(),
            walks.rules.whole,
            INFINITY,
        )

    def __dealloc__(self) -> None:
        free(self.nodes)
        free(self.remainders)

    @cfunc
    def begin(self, start: cint) -> cint:
        if self.seeks == SEEK_LOSS and self.winnability.symbolic is None:
            self.stroll.confines = self.winnability.flood
        elif self.seeks == SEEK_LOSS:
            self.stroll.traps = self.winnability.symbolic.is_trap
        if self.space.objective.begin(self.space.rulebook, start):
            at = stance(start, AT_REST)
            self.offer(self.space.state_at(at), EventNode(0, 0, self.stroll.walks.waypoint_at(at), 0, False), 0)

    @cfunc
    @nogil
    @exceptval(-1)
    def run(self, expansions: double) -> cint:
        """Return the state that was sought, 0 if there is none, or PAUSED. For a loss, it is the last winnable one."""
        while self.frontier.size or self.next_layer.size:
            if self.next_layer.size and (not self.frontier.size or self.expanded >= self.width):
                swap_heaps(self.frontier, self.next_layer)
                self.next_layer.size = self.expanded = 0
            if expansions <= 0:
                return PAUSED
            state = self.frontier.pop()
            node = self.nodes + state
            if node.is_closed:
                continue
            if self.seeks == SEEK_LOSS and node.cost > self.max_cost:
                break
            node.is_closed, expansions, self.expanded = True, expansions - 1, self.expanded + 1
            if self.seeks != SEEK_LOSS and self.space.is_win(state):
                return state
            if self.is_worth_expanding(state):
                self.expand(state)
        return self.fatal_state

    @cfunc
    @nogil
    @exceptval(-1)
    def is_worth_expanding(self, state: cint) -> bint:
        if self.seeks == SEEK_ANY:
            self.space.load(state)
            return self.winnability.is_known_to_win(self.share_world(self.space.stance_of(state)))
        if self.seeks != SEEK_LOSS or self.winnability.symbolic is None:
            return True
        self.space.load(state)
        node = self.winnability.flood.graph.node_at(self.space.stance_of(state))
        return self.winnability.symbolic.may_lead_to_a_loss(self.space.rulebook.world, node)

    @cfunc
    @nogil
    @exceptval(-1)
    def stroll_from(self, state: cint) -> cint:
        """Return how many events can happen next in a state."""
        self.space.load(state)
        at = self.space.stance_of(state)
        if self.space.objective.ends_play(self.space.rulebook, at >> 3):
            return 0
        if self.stroll.confines is not None:
            self.winnability.flood.region(self.share_world(at), TAKE_NOTHING)
        return self.stroll.run(self.nodes[state].waypoint)

    @cfunc
    @nogil
    @exceptval(-1)
    def share_world(self, at: uint) -> cint:
        """Give `winnability` a copy of the current world, and return its node for a stance."""
        self.space.worlds.load(self.space.current_world(), self.winnability.flood.rulebook.world)
        return self.winnability.flood.graph.node_at(at)

    @cfunc
    @nogil
    @exceptval(-1)
    def expand(self, state: cint) -> cint:
        parent, count = self.nodes[state], self.stroll_from(state)
        self.find_remainder()
        left = self.remainder.left
        for index in range(count):
            event = self.stroll.events.items[index]
            stride = self.stroll.strides + 2 * event + 1
            node: EventNode = EventNode(
                parent.cost + stride.cost, state, event, parent.breaks + (stride.move.action == BREAK), False
            )
            if node.cost <= self.max_cost * (1 + COST_TOLERANCE * (not self.is_whole)):
                self.offer(self.space.after(state, stride.move), node, left)

    @cfunc
    @nogil
    @exceptval(-1)
    def offer(self, state: cint, node: EventNode, left_before: ulonglong) -> cint:
        """Queue a way to a state, whose world must be the current one, unless a known way is as good."""
        while self.count <= state:
            # The node, and its place in the frontier.
            self.space.memory.spend(sizeof(EventNode) + 16)
            if self.count == self.capacity:
                self.nodes = cast(pointer[EventNode], grown(self.nodes, address(self.capacity), sizeof(EventNode)))
            self.nodes[self.count] = EventNode(INFINITY, -1, 0, 0, False)
            self.count += 1
        known = self.nodes + state
        is_known: bint = known.parent >= 0
        if is_known and (
            self.seeks == SEEK_ANY or known.cost <= node.cost * (1 + COST_TOLERANCE * (not self.is_whole))
        ):
            return 0
        at = self.space.stance_of(state)
        if self.seeks == SEEK_LOSS and not is_known and not self.winnability.wins(self.share_world(at)):
            is_reported: bint = not self.space.objective.accepted.holds(at >> 3)
            if is_reported and (not self.fatal_state or node.cost < self.max_cost):
                self.max_cost, self.fatal_state, self.fatal_event = node.cost, node.parent, node.waypoint
            return 0
        self.find_remainder()
        total = node.cost + (0 if self.bound is None else self.bound.bound(node.waypoint, self.remainder))
        if total > self.max_cost * (1 + COST_TOLERANCE * (not self.is_whole)) or (total == INFINITY > node.cost):
            return 0
        known[0] = node
        if self.seeks == SEEK_ANY:
            self.frontier.push(ENDLESS - self.space.rulebook.world.size, key_of(total, True) >> 32, state)
        elif self.seeks == SEEK_IN_BEAM and left_before & ~self.remainder.left:
            self.next_layer.push(key_of(total, self.is_whole), node.breaks, state)
        else:
            self.frontier.push(key_of(total, self.is_whole), node.breaks, state)

    @cfunc
    @nogil
    @exceptval(-1)
    def find_remainder(self) -> cint:
        """Set `remainder` to the landmarks' part of the bound in the current world."""
        if self.bound is None:
            return 0
        world = self.space.current_world()
        while self.remainder_capacity <= world:
            known = self.remainder_capacity
            self.space.memory.spend(sizeof(Remainder) * known)
            self.remainders = cast(
                pointer[Remainder], grown(self.remainders, address(self.remainder_capacity), sizeof(Remainder))
            )
            for index in range(known, self.remainder_capacity):
                self.remainders[index].cost = -1
        if self.remainders[world].cost < 0:
            count_work(address(self.space.memory.interrupts), self.bound.count**2)
            self.remainders[world] = self.bound.remainder(self.space.rulebook)
        self.remainder = self.remainders[world]

    @cfunc
    def path_to(self, state: cint) -> RawPath:
        """Return the way to a state that `run` gave, with the fatal move if a loss was sought."""
        lineage: IntVector = IntVector()
        trace_back(search_tree(self.nodes, sizeof(EventNode), address(self.nodes[0].parent)), state, lineage)
        cells: IntVector = vector_of([self.space.stance_of(lineage.items[0]) >> 3])
        for index in range(lineage.size - (self.seeks != SEEK_LOSS)):
            state = lineage.items[index]
            event = self.nodes[lineage.items[index + 1]].waypoint if index + 1 < lineage.size else self.fatal_event
            self.stroll_from(state)
            self.stroll.spell_out(self.nodes[state].waypoint, event, cells)
        return tell(restarted(self.space.rulebook), cells, True)
