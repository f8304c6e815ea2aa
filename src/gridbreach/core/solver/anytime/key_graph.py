"""The choices as the beam search sees them: a sketch to plan on, and the real moves behind it."""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import NULL, address, bint, cast, const_int, declare, int as cint, p_int, p_uchar, pointer, sizeof, struct
from cython import ulonglong
from cython.cimports.libc.string import memcpy

if not compiled:
    from ...containers.memory import Arena, IntVector, take, take_bytes, take_ints
    from ...containers.state_registry import MemoryBudget, hash_words
    from ...domain.cell_codes import GOAL_IF
    from ...interrupts import count_work
    from ...rules.operators import (
        BREAK,
        BREAKS_RESOURCE,
        FIRST_NAME,
        LOOT_RESOURCE,
        MOVE,
        NO_RESOURCE,
        PICKUP,
        PRESS,
        SPENDS,
        UNLOCK,
    )
    from ...rules.transitions import AT_REST, STEPPED
    from ...rules.world import LOOT_TAKEN, MOST_GAINED
    from ..cell_roles import DYNAMIC, is_plain_role
    from ..graph import ContractedGraph
    from ..play import Play
    from ..reachability.flood import TAKE_HARMLESS, Flood
    from ..reachability.regions import RegionSpace

# A node gives one of a resource, or needs `amount` of one, which it may spend. It is plain if it is ground or an item.
KeyNode = struct(gives=cint, needs=cint, amount=cint, spends=bint, is_plain=bint, is_goal=bint)

# What has become of a node: nothing yet; its item is taken or its barrier open; it can never be entered again.
UNTOUCHED = declare(const_int, 0)
CLEARED = declare(const_int, 1)
COLLAPSED = declare(const_int, 2)


@final
@cclass
class KeyGraph:
    """The sketch takes every arc for open, and gives a node at most one gain and one need. It only guides: `begin` and
    `follow` play by the real rules.

    Node n leads to `ends[starts[n]]` up to `ends[starts[n + 1]]`.
    """

    arena: Arena
    graph: ContractedGraph
    flood: Flood
    play: Play
    states: RegionSpace
    count: cint
    resources: cint
    sites: pointer[KeyNode]
    starts: p_int
    ends: p_int
    needs_goal: bint
    # Per resource, how many a win must hold at its end.
    quotas: p_int
    # The nodes that have a record; and those whose record says more than their own fate, as a group's does.
    recorded: IntVector
    grouped: IntVector

    # The current state: each node's fate, each resource's count, and a hash of whatever else has changed.
    fates: p_uchar
    held: p_int
    setting: ulonglong
    # The nodes that the mover can roam, and pairs of a choice and the node that it enters.
    reached: IntVector
    choices: IntVector

    def __init__(self, flood: Flood) -> None:
        self.arena, self.graph, self.flood, self.play = Arena(), flood.graph, flood, flood.play
        self.states, self.reached = RegionSpace(flood, MemoryBudget(0), False), flood.reached
        self.count, self.resources, self.needs_goal = (
            self.graph.count,
            self.play.resources,
            self.play.objective.needs_goal,
        )
        self.choices, self.recorded, self.grouped = IntVector(), IntVector(), IntVector()
        self.sites = cast(pointer[KeyNode], take(self.arena, self.count, sizeof(KeyNode)))
        self.fates, self.held = take_bytes(self.arena, self.count), take_ints(self.arena, self.resources)
        self.quotas, self.starts = take_ints(self.arena, self.resources), self.graph.first_arc
        self.quotas[LOOT_RESOURCE], self.ends = self.play.objective.loot, take_ints(self.arena, self.graph.arc_count)
        for number in range(self.graph.arc_count):
            self.ends[number] = self.graph.arcs[number].head
        for node in range(self.count):
            count_work(address(self.graph.interrupts), 8)
            self.sites[node] = self.sketch_of(node)
            if self.graph.sites[node].operator.record:
                self.recorded.push(node)
                if self.graph.sites[node].operator.action == UNLOCK and not self.graph.is_barrier(node):
                    self.grouped.push(node)
        self.drop_hidden_needs()

    @cfunc
    def sketch_of(self, node: cint) -> KeyNode:
        site = self.graph.sites + node
        operator, rule, role = address(site.operator), site.operator.rule, self.graph.roles.of[site.cell]
        sketch: KeyNode = KeyNode(NO_RESOURCE, NO_RESOURCE, 0, False, is_plain_role(role), site.is_goal)
        # One way of arriving stands for an item or a barrier, so that it counts once.
        arrival = STEPPED if self.graph.roles.arrivals_at(site.cell) >> STEPPED & 1 else AT_REST
        if role < DYNAMIC or self.graph.stances[node] & 7 != arrival:
            return sketch
        if operator.action == BREAK or operator.action == UNLOCK:
            if operator.action == UNLOCK or operator.counter:
                sketch.needs, sketch.amount = operator.resource, cast(cint, min(operator.amount, MOST_GAINED))
                sketch.spends = site.hazards & SPENDS != 0
        elif operator.action == PICKUP:
            sketch.gives, sketch.is_plain = operator.resource if operator.record else NO_RESOURCE, rule == NULL
        elif operator.action == PRESS:
            if rule.on != NULL or rule.toggle != NULL:
                sketch.gives = FIRST_NAME + (rule.on[1] if rule.on != NULL else rule.toggle[1])
        elif rule != NULL or self.graph.board.codes[site.cell] == GOAL_IF:
            needs = self.play.rulebook.tiles.rule_at(self.graph.board, site.cell).needs
            if needs != NULL:
                sketch.needs, sketch.amount = FIRST_NAME + needs[1], min(needs[2], MOST_GAINED)
        return sketch

    @cfunc
    def drop_hidden_needs(self) -> cint:
        """Forget the conditions that are met in ways that the sketch leaves out, such as by a switch's second flag."""
        self.describe()
        for node in range(1, self.count):
            if self.sites[node].gives != NO_RESOURCE:
                self.held[self.sites[node].gives] += 1
        for node in range(1, self.count):
            sketch, is_conditional = self.sites + node, self.graph.sites[node].operator.action == MOVE
            if is_conditional and sketch.needs != NO_RESOURCE and self.held[sketch.needs] < sketch.amount:
                sketch.needs = NO_RESOURCE

    @cfunc
    def has_scarce_resource(self) -> bint:
        """Tell whether doors use up keys, or walls bombs. If not, a plan says little."""
        is_spent: bint = False
        has_bombs: bint = False
        for node in range(1, self.count):
            if self.sites[node].spends and self.sites[node].needs != BREAKS_RESOURCE:
                return True
            is_spent |= self.sites[node].spends
            has_bombs |= self.sites[node].gives == BREAKS_RESOURCE
        return is_spent and has_bombs

    @cfunc
    @nogil
    @exceptval(-1)
    def begin(self) -> bint:
        """Go to the start and take what is free. Tell whether that wins."""
        self.play.restart()
        return self.arrive(self.graph.start)

    @cfunc
    @nogil
    @exceptval(-1)
    def follow(self, saved: p_int, choice: cint) -> bint:
        """Make a choice in a world that `save` wrote, and take what is free. Tell whether that wins."""
        self.play.world.reserve(saved[0] + 1)
        self.play.world.size = saved[0]
        memcpy(self.play.world.entries, saved + 1, 8 * saved[0])
        return self.arrive(self.states.choose(choice))

    @cfunc
    @nogil
    @exceptval(-1)
    def arrive(self, node: cint) -> bint:
        self.flood.region(self.graph.first_choice(node), TAKE_HARMLESS)
        return self.flood.has_a_win_at_hand()

    @cfunc
    @nogil
    @exceptval(-1)
    def describe(self) -> cint:
        """Bring `fates`, `held` and `setting` up to date."""
        self.setting = 0
        for index in range(self.recorded.size):
            operator = address(self.graph.sites[self.recorded.items[index]].operator)
            fate = COLLAPSED if operator.action == MOVE else CLEARED
            self.fates[self.recorded.items[index]] = fate * self.play.world.get(operator.record)
        for index in range(self.grouped.size):
            if self.fates[self.grouped.items[index]]:
                self.setting += scrambled(self.graph.sites[self.grouped.items[index]].operator.record)
        self.held[BREAKS_RESOURCE] = min(self.play.rulebook.breaks_left(), MOST_GAINED)
        self.held[LOOT_RESOURCE] = self.play.world.get(LOOT_TAKEN)
        for name in range(self.resources - FIRST_NAME):
            self.held[FIRST_NAME + name] = min(self.play.rulebook.count_of(name), MOST_GAINED)
            if self.play.rulebook.is_set(name):
                self.setting += scrambled(name)

    @cfunc
    @nogil
    @exceptval(-1)
    def list_choices(self) -> cint:
        self.choices.size = 0
        for index in range(self.states.list_choices()):
            self.choices.push(self.states.choices.items[index])
            self.choices.push(self.ends[self.states.choices.items[index]])

    @cfunc
    @nogil
    @exceptval(-1)
    def save(self, into: IntVector) -> cint:
        """Append the current world."""
        into.push(self.play.world.size)
        into.extend(cast(p_int, self.play.world.entries), 2 * self.play.world.size)


@cfunc
@nogil
@inline
@exceptval(check=False)
def scrambled(number: ulonglong) -> ulonglong:
    """Return bits that look random. A sum of these is a hash of a set."""
    number += 1
    number = hash_words(address(number), 1)
    return number ^ number >> 29
