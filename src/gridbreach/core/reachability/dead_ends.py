"""Whether some play reaches a dead end: a state from which the level cannot be won."""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import bint, int as cint, p_int, pointer, void

if not compiled:
    from ..containers.memory import Arena, IntVector, take_ints
    from ..domain.engines import ITEM_SYMMETRY
    from ..task.task import Operator, clear_bit, has_bit, set_bit
    from .flood import FROZEN, RELAXED_COUNT_BREAKS, TAKE_FREE, Flood
    from .region_graph import GROUND, ITEM, LEDGE_NODE
    from .solvability import Solvability, States


@final
@cclass
class ItemSymmetry:
    """Symmetry reduction: states that differ only in which of some interchangeable items were taken are one.

    An item is *loose* if it touches nothing but one stretch of ground, its home, and so is in nobody's way.
    An area never comes apart, so of the loose items of one resource in it, only how many are left can matter.
    """

    arena: Arena
    flood: Flood
    loose: IntVector
    # Per node, its home if it is a loose item.
    homes: p_int
    # Per resource; all 0 between calls.
    tallies: p_int

    def __init__(self, flood: Flood) -> None:
        self.arena, self.flood, self.loose = Arena(), flood, IntVector()
        self.homes = take_ints(self.arena, flood.regions.count)
        self.tallies = take_ints(self.arena, flood.task.resources)
        for node in range(flood.regions.count if ITEM_SYMMETRY.accepts(flood.task.features) else 0):
            self.homes[node] = self.home_of(node)
            if self.homes[node]:
                self.loose.push(node)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def operator_of(self, node: cint) -> pointer[Operator]:
        return self.flood.task.operators + self.flood.task.operator_at[self.flood.regions.cells.items[node]]

    @cfunc
    def home_of(self, node: cint) -> cint:
        regions = self.flood.regions
        if regions.roles.items[node] != ITEM or regions.is_end[node] or regions.is_landing[node]:
            return 0
        # Copies of a lasting key share one bit already.
        if self.operator_of(node).bit == self.flood.task.counters[self.operator_of(node).resource].found_bit:
            return 0
        home: cint = 0
        for edge in range(regions.starts[node], regions.starts[node + 1]):
            other = regions.ends[edge]
            if regions.roles.items[other] != GROUND or regions.is_end[other] or (home and other != home):
                return 0
            home = other
        return home

    @cfunc
    @nogil
    @exceptval(check=False)
    def sort_taken(self) -> void:
        """Change the world so that the loose items taken from the last flood's area are its first ones."""
        packed = self.flood.world.packed
        for index in range(self.loose.size):
            if self.flood.has_reached(self.homes[self.loose.items[index]]):
                operator = self.operator_of(self.loose.items[index])
                self.tallies[operator.resource] += has_bit(packed, operator.bit)
                clear_bit(packed, operator.bit)
        for index in range(self.loose.size):
            operator = self.operator_of(self.loose.items[index])
            if self.tallies[operator.resource] and self.flood.has_reached(self.homes[self.loose.items[index]]):
                self.tallies[operator.resource] -= 1
                set_bit(packed, operator.bit)

    @cfunc
    @nogil
    @exceptval(check=False)
    def thin_out(self, nodes: IntVector) -> void:
        """Keep, of the loose items among these nodes of one area, only the first of each resource."""
        kept: cint = 0
        for index in range(nodes.size):
            node = nodes.items[index]
            if self.homes[node]:
                if self.tallies[self.operator_of(node).resource]:
                    continue
                self.tallies[self.operator_of(node).resource] = 1
            nodes.items[kept] = node
            kept += 1
        nodes.size = kept
        for index in range(kept):
            self.tallies[self.operator_of(nodes.items[index]).resource] = 0


@final
@cclass
class DeadEndSearch:
    """Tries every play, as (area, world), until one is lost. Only spending and ledges can be fatal."""

    flood: Flood
    solvability: Solvability
    spend_nothing: Solvability
    states: States
    symmetry: ItemSymmetry
    pending: IntVector
    options: IntVector
    # Taking what is free at once is sound unless leaving it can do harm: a key left above a ledge, or a lasting
    # door left shut until its key is spent.
    mode: cint

    def __init__(self, solvability: Solvability) -> None:
        self.flood, self.solvability, self.spend_nothing = (
            solvability.flood,
            solvability,
            Solvability(solvability.flood, True),
        )
        self.states, self.pending, self.options = States(solvability.flood), IntVector(), IntVector()
        self.symmetry, task = ItemSymmetry(solvability.flood), solvability.task
        self.mode = FROZEN if task.any_mixed or solvability.regions.one_way_cells else TAKE_FREE

    @cfunc
    @nogil
    @exceptval(-1)
    def can_lose(self) -> bint:
        """The level must be one that can be won."""
        start = self.flood.regions.node_at[self.flood.task.start]
        if self.flood.task.ends_play(self.flood.task.start):
            return False
        self.flood.world.begin()
        self.states.flood_from(start, self.mode)
        self.pending.push(self.states.save())
        while self.pending.size:
            state = self.pending.pop()
            if self.is_safe(state):
                continue
            self.list_options(state)
            for index in range(self.options.size):
                if self.is_fatal(state, self.options.items[index]):
                    return True
        return False

    @cfunc
    @nogil
    @exceptval(-1)
    def list_options(self, state: cint) -> cint:
        self.states.flood_from(self.states.load(state), self.mode)
        self.options.size = 0
        for index in range(self.flood.frontier.size):
            node = self.flood.frontier.items[index]
            cell = self.flood.regions.cells.items[node]
            if (
                not self.flood.has_reached(node)
                and self.flood.world.can_enter(cell)
                and not self.flood.regions.is_end[node]
            ):
                self.options.push(node)
        self.symmetry.thin_out(self.options)

    @cfunc
    @nogil
    @exceptval(-1)
    def is_fatal(self, state: cint, node: cint) -> bint:
        """Make one choice, and queue the state that it leads to if that is new."""
        self.states.load(state)
        risky: bint = self.flood.regions.roles.items[node] == LEDGE_NODE or self.flood.world.spends(
            self.flood.regions.cells.items[node]
        )
        self.states.choose(state, node, self.mode)
        self.symmetry.sort_taken()
        known = self.states.registry.count
        after = self.states.save()
        if after <= known:
            return False
        self.pending.push(after)
        return risky and not self.solvability.wins(node)

    @cfunc
    @nogil
    @exceptval(-1)
    def is_safe(self, state: cint) -> bint:
        """Tell whether a win that spends nothing is open from here and below every ledge; then none is lost."""
        if self.flood.task.any_mixed or not self.spend_nothing.wins(self.states.load(state)):
            return False
        self.states.flood_from(self.states.load(state), RELAXED_COUNT_BREAKS)
        self.options.size = 0
        for index in range(self.flood.reached.size):
            if self.flood.regions.roles.items[self.flood.reached.items[index]] == LEDGE_NODE:
                self.options.push(self.flood.reached.items[index])
        for index in range(self.options.size):
            self.states.load(state)
            if not self.spend_nothing.wins(self.options.items[index]):
                return False
        return True
