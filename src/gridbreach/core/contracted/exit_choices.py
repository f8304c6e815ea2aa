"""The contracted engine's choices, for the beam search."""

from cython import cclass, cfunc, compiled, exceptval, final, nogil
from cython import NULL, address, bint, cast, declare, int as cint, p_int, uint
from cython.cimports.libc.string import memcpy, memset

if not compiled:
    from ..anytime.key_graph import (
        BREAKS_RESOURCE,
        CLEARED,
        COLLAPSED,
        NO_RESOURCE,
        UNTOUCHED,
        KeyGraph,
        Site,
        scrambled,
    )
    from ..containers.memory import IntVector, take_ints
    from ..containers.state_registry import MemoryBudget
    from ..domain.cell_codes import (
        BOMB,
        CRUMBLE,
        DOOR,
        GATE,
        GOAL_IF,
        KEY,
        KEY_IF,
        LOOT,
        LOOT_IF,
        SWITCH,
        has_id,
        is_wall,
    )
    from ..interrupts import count_work
    from ..rules.transitions import AT_REST, STEPPED, Rulebook, stance
    from ..rules.world import (
        BOMBS_TAKEN,
        KEYS_GAINED,
        LOOT_TAKEN,
        MOST_GAINED,
        STOP_MADE,
        USED,
        VARIABLE_KIND,
        WALLS_BROKEN,
    )
    from .flood import TAKE_HARMLESS, AreaFlood
    from .graph import SPECIAL, ContractedGraph
    from .winnability import AreaSpace

# The resources: breaks, loot, and then each name.
LOOT_RESOURCE = declare(cint, 1)
FIRST_NAME = declare(cint, 2)


@final
@cclass
class ExitChoices(KeyGraph):
    """A choice is an exit. The sketch takes every arc for open, and gives a node at most one gain and one need."""

    graph: ContractedGraph
    flood: AreaFlood
    rulebook: Rulebook
    states: AreaSpace
    start: cint
    node: cint
    # The doors that belong to a group.
    grouped: IntVector

    def __init__(self, flood: AreaFlood, start: cint) -> None:
        self.graph, self.flood, self.rulebook, self.start = flood.graph, flood, flood.rulebook, start
        self.states, self.grouped = AreaSpace(flood, MemoryBudget(0)), IntVector()
        self.lay_out(self.graph.count, FIRST_NAME + len(self.rulebook.relevance.names))
        self.reached, self.needs_goal = flood.reached, flood.objective.needs_goal
        self.quotas[LOOT_RESOURCE] = flood.objective.loot
        self.starts, self.ends = take_ints(self.arena, self.count + 1), take_ints(self.arena, self.graph.arc_count)
        self.sites[0] = Site(NO_RESOURCE, NO_RESOURCE, 0, False, False, False)
        for node in range(1, self.count):
            count_work(address(self.graph.interrupts), 8)
            self.sites[node] = self.site_of(node)
            self.starts[node + 1], arc = self.starts[node], self.graph.first_arc[node]
            while arc:
                self.ends[self.starts[node + 1]] = self.graph.arcs[arc].head
                self.starts[node + 1], arc = self.starts[node + 1] + 1, self.graph.arcs[arc].next
        self.drop_hidden_needs()

    @cfunc
    def site_of(self, node: cint) -> Site:
        cell = self.graph.cell_of(node)
        code, is_ground = self.graph.board.codes[cell], self.graph.roles[cell] < SPECIAL
        site: Site = Site(NO_RESOURCE, NO_RESOURCE, 0, False, is_ground, self.graph.is_goal(node))
        if is_ground or self.graph.stances[node] & 7 != self.usual_arrival(cell):
            return site
        if is_wall(code):
            site.needs, site.amount, site.spends = BREAKS_RESOURCE, 1, True
        elif code == KEY or code == BOMB or code == LOOT or KEY_IF <= code <= LOOT_IF:
            site.gives, site.is_plain = self.resource_of(self.rulebook.gain_of(cell)), code < KEY_IF
        if not has_id(code):
            return site
        rule = self.rulebook.tiles.rule_at(self.graph.board, cell)
        if code == DOOR:
            site.needs, site.amount = FIRST_NAME + rule.name, cast(cint, min(rule.count, MOST_GAINED))
            site.spends = rule.consumes
            if rule.group:
                self.grouped.push(node)
        elif code == SWITCH and (rule.on != NULL or rule.toggle != NULL):
            site.gives = FIRST_NAME + (rule.on[1] if rule.on != NULL else rule.toggle[1])
        elif (code == GATE or code == GOAL_IF) and rule.needs != NULL:
            site.needs, site.amount = FIRST_NAME + rule.needs[1], min(rule.needs[2], MOST_GAINED)
        return site

    @cfunc
    def usual_arrival(self, cell: cint) -> cint:
        """Return the one arrival whose node stands for an item or a barrier, so that it counts once."""
        return STEPPED if self.graph.arrivals_at(cell) >> STEPPED & 1 else AT_REST

    @cfunc
    def resource_of(self, gain: uint) -> cint:
        if gain == BOMBS_TAKEN or gain == LOOT_TAKEN:
            return BREAKS_RESOURCE if gain == BOMBS_TAKEN else LOOT_RESOURCE
        return NO_RESOURCE if gain == USED else FIRST_NAME + gain - KEYS_GAINED

    @cfunc
    def drop_hidden_needs(self) -> cint:
        """Forget the needs that are met in ways that the sketch leaves out, such as by a switch's second flag."""
        self.flood.objective.begin(self.rulebook, self.start)
        self.describe()
        for node in range(1, self.count):
            if self.sites[node].gives != NO_RESOURCE:
                self.held[self.sites[node].gives] += 1
        for node in range(1, self.count):
            site = self.sites + node
            is_conditional: bint = SWITCH <= self.graph.board.codes[self.graph.cell_of(node)] <= GOAL_IF
            if is_conditional and site.needs != NO_RESOURCE and self.held[site.needs] < site.amount:
                site.needs = NO_RESOURCE

    @cfunc
    @nogil
    @exceptval(-1)
    def begin(self) -> bint:
        self.flood.objective.begin(self.rulebook, self.start)
        return self.arrive(self.graph.node_at(stance(self.start, AT_REST)))

    @cfunc
    @nogil
    @exceptval(-1)
    def follow(self, saved: p_int, choice: cint) -> bint:
        self.rulebook.world.reserve(saved[0] + 1)
        self.rulebook.world.size = saved[0]
        memcpy(self.rulebook.world.entries, saved + 1, 8 * saved[0])
        self.flood.objective.perform(self.rulebook, self.flood.try_exit(choice))
        return self.arrive(self.graph.node_at(self.graph.exits[choice].target))

    @cfunc
    @nogil
    @exceptval(-1)
    def arrive(self, node: cint) -> bint:
        self.node = self.flood.region(self.graph.first_choice(node), TAKE_HARMLESS)
        return self.flood.is_win(self.node)

    @cfunc
    @nogil
    @exceptval(-1)
    def describe(self) -> cint:
        memset(self.fates, UNTOUCHED, self.count)
        self.setting = 0
        for index in range(self.rulebook.world.size):
            entry = self.rulebook.world.entries[index]
            variable: uint = entry >> 32
            if variable < VARIABLE_KIND:
                fate = COLLAPSED if self.graph.board.codes[variable] == CRUMBLE else CLEARED
                for arrival in range(1 + (self.graph.arrivals_at(variable) >> STEPPED & 1)):
                    self.fates[self.graph.node_at(stance(variable, arrival))] = fate
            elif variable < KEYS_GAINED or STOP_MADE <= variable < WALLS_BROKEN:
                self.setting += scrambled(entry)
        for index in range(self.grouped.size):
            node = self.grouped.items[index]
            self.fates[node] = CLEARED if self.rulebook.is_open_door(self.graph.cell_of(node)) else UNTOUCHED
        self.held[BREAKS_RESOURCE] = cast(cint, min(self.rulebook.breaks_left(), MOST_GAINED))
        self.held[LOOT_RESOURCE] = self.rulebook.world.get(LOOT_TAKEN)
        for name in range(self.resources - FIRST_NAME):
            self.held[FIRST_NAME + name] = min(self.rulebook.count_of(name), MOST_GAINED)

    @cfunc
    @nogil
    @exceptval(-1)
    def list_choices(self) -> cint:
        self.choices.size = 0
        for index in range(self.states.list_exits(self.node)):
            self.choices.push(self.states.choices.items[index])
            self.choices.push(self.graph.node_at(self.graph.exits[self.states.choices.items[index]].target))

    @cfunc
    @nogil
    @exceptval(-1)
    def save(self, into: IntVector) -> cint:
        into.push(self.rulebook.world.size)
        into.extend(cast(p_int, self.rulebook.world.entries), 2 * self.rulebook.world.size)
