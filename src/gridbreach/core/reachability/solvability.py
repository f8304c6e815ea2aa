"""The search over choices: can a level be won from here?

Whether is far easier than how cheaply. What is free never hurts, so between choices the flood takes it all,
and a state is only (area, world). The choices are spending something and jumping a ledge.
"""

from cython import cclass, cfunc, compiled, exceptval, final, nogil
from cython import address, bint, cast, declare, double, int as cint, p_int, p_ulonglong, uint, void
from cython.cimports.libc.math import INFINITY

if not compiled:
    from ..anytime.turns import PAUSED, stop_past, work_done
    from ..containers.memory import Arena, IntVector, take_ints
    from ..containers.state_registry import MemoryBudget, StateRegistry, pair
    from ..interrupts import count_work
    from ..task.packed_world import PackedWorld
    from ..task.task import Task
    from .flood import RELAXED_COUNT_BREAKS, RELAXED_COUNT_KEYS, TAKE_FREE, UNDER_APPROX, Flood
    from .region_graph import RegionGraph

# A state's verdict. A positive one is its place, from 1, among the states that are being decided.
UNDECIDED = declare(cint, 0)
WON = declare(cint, -2)
LOST = declare(cint, -3)


@final
@cclass
class States:
    """A registry of (area, world), with the flood that makes them."""

    world: PackedWorld
    flood: Flood
    registry: StateRegistry
    memory: MemoryBudget
    # The search gives up once it has done this much work.
    most_work: double

    def __init__(self, flood: Flood) -> None:
        self.world, self.flood, self.memory, self.most_work = flood.world, flood, flood.memory, INFINITY
        self.registry = StateRegistry(flood.task.words + 1, flood.memory)

    @cfunc
    @nogil
    @exceptval(-1)
    def flood_from(self, node: cint, mode: cint) -> bint:
        won = self.flood.run(node, mode)
        # A state of a large map takes long to look at, so it counts for more.
        self.memory.spend(self.flood.reached.size / 64.0)
        stop_past(self.most_work, address(self.memory.interrupts))
        return won

    @cfunc
    @nogil
    @exceptval(-1)
    def save(self) -> cint:
        """Return the number of the state that the last flood left."""
        self.world.packed[self.flood.task.words] = pair(self.flood.area, self.world.holes)
        return self.registry.add(self.world.packed)

    @cfunc
    @nogil
    @exceptval(check=False)
    def load(self, state: cint) -> cint:
        """Make a state's world the current one, and return its area."""
        packed = self.registry.packed(state)
        holes: cint = cast(uint, packed[self.flood.task.words])
        self.world.load(packed, holes, 0)
        while holes:
            self.world.broken += 1
            holes = self.world.other_holes(holes)
        return packed[self.flood.task.words] >> 32

    @cfunc
    @nogil
    @exceptval(-1)
    def choose(self, state: cint, node: cint, mode: cint) -> bint:
        """Flood on from entering a node in a state."""
        self.load(state)
        self.world.enter(self.flood.regions.cells.items[node])
        return self.flood_from(node, mode)


@final
@cclass
class Solvability:
    """Decides states, and remembers every verdict. With `spend_nothing`, only plays that spend nothing count."""

    arena: Arena
    task: Task
    regions: RegionGraph
    world: PackedWorld
    flood: Flood
    states: States
    spend_nothing: bint
    verdicts: IntVector
    root: cint

    # Tarjan's search: the states not yet decided, the successors not yet tried, and per level of the descent
    # the (state, where its successors begin, the earliest undecided state that it leads back to).
    undecided: IntVector
    untried: IntVector
    descent: IntVector
    options: IntVector
    gains: IntVector
    # Per node, the last barrier seen to lead to it alone, and the flood in which that was.
    sole_barrier: p_int
    sole_generation: p_int

    def __init__(self, flood: Flood, spend_nothing: bint) -> None:
        self.arena, self.task, self.regions, self.world = Arena(), flood.task, flood.regions, flood.world
        self.flood, self.states, self.spend_nothing = flood, States(flood), spend_nothing
        self.verdicts, self.undecided, self.untried, self.descent = IntVector(), IntVector(), IntVector(), IntVector()
        self.options, self.gains = IntVector(), IntVector()
        self.sole_barrier = take_ints(self.arena, self.regions.count)
        self.sole_generation = take_ints(self.arena, self.regions.count)

    @cfunc
    @nogil
    @exceptval(-1)
    def save(self) -> cint:
        state = self.states.save()
        while self.verdicts.size <= state:
            self.states.memory.spend(4)
            self.verdicts.push(UNDECIDED)
        return state

    @cfunc
    @nogil
    @exceptval(-1)
    def list_options(self) -> cint:
        """After a TAKE_FREE flood, list the choices that differ from each other and could lead somewhere."""
        self.options.size = 0
        for index in range(self.flood.frontier.size):
            node = self.flood.frontier.items[index]
            cell = self.regions.cells.items[node]
            if self.flood.has_reached(node) or not self.world.can_enter(cell):
                continue
            if not self.world.spends(cell) or not (self.spend_nothing or self.is_redundant(node, cell)):
                self.options.push(node)

    @cfunc
    @nogil
    @exceptval(check=False)
    def is_redundant(self, barrier: cint, cell: cint) -> bint:
        """Tell whether a barrier leads to nothing new, or only to what another of the same price does."""
        operator = self.task.operators + self.task.operator_at[cell]
        if operator.grouped or self.task.ends_play(cell) or self.regions.is_landing[barrier]:
            return False
        beyond: cint = 0
        for edge in range(self.regions.starts[barrier], self.regions.starts[barrier + 1]):
            node = self.regions.ends[edge]
            if node != beyond and not self.flood.has_reached(node):
                if beyond:
                    return False
                beyond = node
        if not beyond:
            return True
        twin = self.task.operators + self.task.operator_at[self.regions.cells.items[self.sole_barrier[beyond]]]
        if (
            self.sole_generation[beyond] == self.flood.generation
            and twin.resource == operator.resource
            and twin.amount == operator.amount
        ):
            return True
        self.sole_barrier[beyond], self.sole_generation[beyond] = barrier, self.flood.generation
        return False

    @cfunc
    @nogil
    @exceptval(-1)
    def relaxed_solvable(self, node: cint) -> bint:
        """Tell whether the relaxed floods reach a goal. If not, no play does."""
        if not self.states.flood_from(node, RELAXED_COUNT_BREAKS):
            return False
        return not self.task.any_consumed or self.states.flood_from(node, RELAXED_COUNT_KEYS)

    @cfunc
    @nogil
    @exceptval(-1)
    def is_sure(self, node: cint) -> bint:
        return not self.spend_nothing and self.world.breaks_left() > 0 and self.states.flood_from(node, UNDER_APPROX)

    @cfunc
    @nogil
    @exceptval(-1)
    def is_known_to_win(self, node: cint) -> bint:
        """Like `wins`, but False wherever the answer would take a search."""
        if self.states.flood_from(node, TAKE_FREE):
            return True
        state = self.save()
        return self.verdicts.items[state] == WON or self.is_sure(node)

    @cfunc
    @nogil
    @exceptval(-1)
    def wins(self, node: cint) -> bint:
        """Tell whether some play wins from a node in the current world, which this changes."""
        return self.begin(node) or self.resume(INFINITY)

    @cfunc
    @nogil
    @exceptval(-1)
    def note_win(self, node: cint, line: IntVector) -> cint:
        """Record that these choices, in turn, win from a node in the current world."""
        self.states.flood_from(node, TAKE_FREE)
        for index in range(line.size):
            state = self.save()
            self.verdicts.items[state] = WON
            self.states.choose(state, line.items[index], TAKE_FREE)

    @cfunc
    @nogil
    @exceptval(-1)
    def mark_used_in_wins(self, packed: p_ulonglong) -> cint:
        """Set each bit that is set in some state that is known to win."""
        for state in range(1, self.verdicts.size):
            count_work(address(self.states.memory.interrupts), 1)
            for word in range(self.task.words if self.verdicts.items[state] == WON else 0):
                packed[word] |= self.states.registry.packed(state)[word]

    @cfunc
    @nogil
    @exceptval(-1)
    def begin(self, node: cint) -> bint:
        """Tell whether a state is plainly won. If not, `resume` decides it."""
        if self.states.flood_from(node, TAKE_FREE):
            return True
        self.root = self.save()
        return self.verdicts.items[self.root] == WON

    @cfunc
    @nogil
    @exceptval(-1)
    def resume(self, work: double) -> cint:
        """Go on until so much work has been done in all. Return whether the first state wins, or PAUSED."""
        if work_done(address(self.states.memory.interrupts)) >= work:
            return PAUSED
        won: bint = self.verdicts.items[self.root] == UNDECIDED and self.descend(self.root)
        while self.descent.size and not won:
            if work_done(address(self.states.memory.interrupts)) >= work:
                return PAUSED
            level = self.descent.items + self.descent.size - 3
            if self.untried.size == level[1]:
                self.ascend()
                continue
            state = self.untried.pop()
            verdict = self.verdicts.items[state]
            if verdict > 0:
                level[2] = min(level[2], verdict)
            won = verdict == WON or (verdict == UNDECIDED and self.descend(state))
        # Every state that is still undecided leads back to one on the way down, and so to the win.
        while self.undecided.size:
            self.verdicts.items[self.undecided.pop()] = WON
        self.descent.size = self.untried.size = 0
        return won

    @cfunc
    @nogil
    @exceptval(-1)
    def descend(self, state: cint) -> bint:
        """Start to decide a state. Tell whether it is plainly won; if not, queue its successors."""
        self.undecided.push(state)
        self.verdicts.items[state] = self.undecided.size
        self.descent.push(state)
        self.descent.push(self.untried.size)
        self.descent.push(self.undecided.size)
        area = self.states.load(state)
        if not self.spend_nothing and not self.relaxed_solvable(area):
            return False
        if self.is_sure(area):
            return True
        self.states.flood_from(area, TAKE_FREE)
        self.list_options()
        first = self.untried.size
        self.gains.size = 0
        for index in range(self.options.size):
            if self.states.choose(state, self.options.items[index], TAKE_FREE):
                return True
            self.queue_by_gain(first, self.save(), self.flood.pickups)
        return False

    @cfunc
    @nogil
    @exceptval(-1)
    def queue_by_gain(self, first: cint, state: cint, gain: cint) -> cint:
        """Insert a successor so that the one that picks up most is tried first."""
        self.untried.push(state)
        self.gains.push(gain)
        index = self.gains.size - 1
        while index and self.gains.items[index - 1] > gain:
            self.gains.items[index] = self.gains.items[index - 1]
            self.untried.items[first + index] = self.untried.items[first + index - 1]
            index -= 1
        self.gains.items[index], self.untried.items[first + index] = gain, state

    @cfunc
    @nogil
    @exceptval(check=False)
    def ascend(self) -> void:
        """Leave a state none of whose successors has won."""
        earliest = self.descent.pop()
        self.descent.pop()
        place = self.verdicts.items[self.descent.pop()]
        if earliest == place:
            while self.undecided.size >= place:
                self.verdicts.items[self.undecided.pop()] = LOST
        else:
            self.descent.items[self.descent.size - 1] = min(self.descent.items[self.descent.size - 1], earliest)


@cfunc
def new_flood(regions: RegionGraph, size: double) -> Flood:
    """Return a flood with a world of its own, at the start, and a budget of `size` bytes."""
    memory: MemoryBudget = MemoryBudget(size)
    world: PackedWorld = PackedWorld(regions.task, memory)
    world.begin()
    return Flood(regions, world, memory)
