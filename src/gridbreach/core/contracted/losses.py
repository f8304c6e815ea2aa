"""Whether some play reaches a dead end, by a move that is not accepted."""

from cython import cclass, cfunc, compiled, exceptval, final, nogil
from cython import address, bint, double, int as cint, p_int, p_uchar, ulonglong, void
from cython.cimports.libc.string import memset

if not compiled:
    from ..anytime.turns import PAUSED, work_done
    from ..containers.memory import Arena, IntVector, take_bytes, take_ints, vector_of
    from ..containers.state_registry import MemoryBudget
    from ..domain.cell_codes import BOMB, KEY, LOOT, is_wall
    from ..domain.engines import LOOSE_ITEM_SYMMETRY, SURE_RETURNS
    from ..interrupts import count_work
    from ..rules.transitions import AT_REST, stance
    from ..rules.world import USED
    from .flood import TAKE_LASTING, TAKE_NOTHING, AreaFlood
    from .graph import BESIDE_SPECIAL, ContractedGraph
    from .winnability import AreaSpace, Backoff, Winnability, is_due, paid_off


@final
@cclass
class LooseItems:
    """Symmetry reduction: states that differ only in which of some interchangeable items were taken are one.

    An item is *loose* if it touches nothing but one node, its home, and so is in nobody's way. An area never comes
    apart, so of the loose items of one kind in it, only how many are left can matter.
    """

    arena: Arena
    flood: AreaFlood
    items: IntVector
    # Per node, if it is a loose item: its home, and its kind, from 1.
    homes: p_int
    kinds: p_int
    # Per kind; all 0 between calls.
    tallies: p_int

    def __init__(self, flood: AreaFlood, features: ulonglong) -> None:
        self.arena, self.flood, self.items = Arena(), flood, IntVector()
        graph, rulebook = flood.graph, flood.rulebook
        self.homes, self.kinds = take_ints(self.arena, graph.count), take_ints(self.arena, graph.count)
        numbers: dict[int, int] = {}
        for node in range(1, graph.count if LOOSE_ITEM_SYMMETRY.accepts(features) else 0):
            cell, arc = graph.cell_of(node), graph.arcs + graph.first_arc[node]
            code = graph.board.codes[cell]
            if (code != KEY and code != BOMB and code != LOOT) or graph.is_goal(node) or graph.board.marks_at(cell):
                continue
            gain = rulebook.gain_of(cell)
            is_counted: bint = gain != USED and rulebook.record_of(cell, gain) != gain
            is_at_home: bint = arc.is_static and graph.roles[graph.cell_of(arc.head)] <= BESIDE_SPECIAL
            if is_counted and is_at_home and flood.is_dead_end(node) and not flood.objective.accepted.holds(cell):
                self.homes[node], self.kinds[node] = arc.head, numbers.setdefault(gain, len(numbers) + 1)
                self.items.push(node)
                flood.can_name[node] = False
        self.tallies = take_ints(self.arena, len(numbers) + 1)

    @cfunc
    @nogil
    @exceptval(-1)
    def sort_taken(self) -> cint:
        """Change the world so that the loose items taken from the last flood's area are its first ones."""
        for index in range(self.items.size):
            node = self.items.items[index]
            if self.flood.has_reached(self.homes[node]):
                self.tallies[self.kinds[node]] += self.flood.rulebook.world.get(USED + self.flood.graph.cell_of(node))
        for index in range(self.items.size):
            node = self.items.items[index]
            if self.flood.has_reached(self.homes[node]):
                is_taken: cint = self.tallies[self.kinds[node]] > 0
                self.tallies[self.kinds[node]] -= is_taken
                self.flood.rulebook.world.set(USED + self.flood.graph.cell_of(node), is_taken)

    @cfunc
    @nogil
    @exceptval(check=False)
    def thin_out(self, exits: IntVector, skips_loot: bint) -> void:
        """Drop each exit to a loose item that has the same kind and home as the last one kept."""
        kept: cint = 0
        for index in range(exits.size):
            node = self.flood.graph.node_at(self.flood.graph.exits[exits.items[index]].target)
            if self.kinds[node]:
                if self.tallies[self.kinds[node]] == self.homes[node] or (
                    skips_loot and self.flood.graph.board.codes[self.flood.graph.cell_of(node)] == LOOT
                ):
                    continue
                self.tallies[self.kinds[node]] = self.homes[node]
            exits.items[kept] = exits.items[index]
            kept += 1
        exits.size = kept
        for index in range(kept):
            self.tallies[self.kinds[self.flood.graph.node_at(self.flood.graph.exits[exits.items[index]].target)]] = 0


@final
@cclass
class LossSearch:
    """Tries every play, as (region, world), until one is lost. Here it may matter what a play leaves lying.

    A *landing* is a node that can be entered by a move which cannot surely be undone. If from each one ahead the
    mover can surely win, nothing can be lost. If it can surely win or come back, it loses nothing by taking what is
    free, and the plays that leave it need not be tried.
    """

    arena: Arena
    flood: AreaFlood
    graph: ContractedGraph
    winnability: Winnability
    states: AreaSpace
    loose: LooseItems
    looks_ahead: bint
    looks: Backoff
    is_landing: p_uchar
    # The nodes from which the mover surely gets where it should.
    is_safe: p_uchar
    landings: IntVector
    # Per state, from 1.
    can_be_won: IntVector
    pending: IntVector

    def __init__(self, winnability: Winnability, memory: MemoryBudget, features: ulonglong) -> None:
        self.arena, self.winnability, self.flood, self.graph = (
            Arena(),
            winnability,
            winnability.flood,
            winnability.flood.graph,
        )
        self.states, self.loose = AreaSpace(self.flood, memory), LooseItems(self.flood, features)
        self.is_landing, self.is_safe = (
            take_bytes(self.arena, self.graph.count),
            take_bytes(self.arena, self.graph.count),
        )
        self.landings, self.pending, self.can_be_won = IntVector(), IntVector(), vector_of([0])
        self.looks_ahead = SURE_RETURNS.accepts(features)

    @cfunc
    @nogil
    @exceptval(-1)
    def begin(self, start: cint) -> cint:
        """The level must be one that can be won."""
        node = self.graph.node_at(stance(start, AT_REST))
        self.flood.objective.begin(self.flood.rulebook, start)
        self.find_landings(node)
        self.flood.objective.begin(self.flood.rulebook, start)
        self.admit(self.state_at(node, TAKE_NOTHING))

    @cfunc
    @nogil
    @exceptval(-1)
    def resume(self, work: double) -> cint:
        """Go on until the graph has counted so much work. Return whether some play loses, or PAUSED."""
        while self.pending.size:
            if work_done(address(self.graph.interrupts)) >= work:
                return PAUSED
            state = self.pending.pop()
            backoff = address(self.looks)
            if self.looks_ahead and is_due(backoff) and paid_off(backoff, self.is_settled(state)):
                continue
            self.states.list_choices(state)
            # Loose loot opens nothing, so a play that leaves it is lost whenever one that takes it is.
            self.loose.thin_out(self.states.choices, not self.flood.objective.accepted.cells.size)
            for index in range(self.states.choices.size):
                choice = self.states.choices.items[index]
                after = self.state_at(self.states.choose(state, choice), TAKE_NOTHING)
                is_accepted = self.flood.objective.accepted.holds(self.graph.exits[choice].target >> 3)
                if not self.admit(after) and not is_accepted:
                    return True
        return False

    @cfunc
    @nogil
    @exceptval(-1)
    def state_at(self, node: cint, taking: cint) -> cint:
        area = self.flood.area(self.graph.first_choice(node), taking)
        self.loose.sort_taken()
        return self.states.save(self.flood.region(area, TAKE_NOTHING))

    @cfunc
    @nogil
    @exceptval(-1)
    def admit(self, state: cint) -> bint:
        """Tell whether a state can be won, and if so queue it, once."""
        if state == self.can_be_won.size:
            self.can_be_won.push(self.winnability.wins(self.states.load(state)))
            if self.can_be_won.items[state]:
                self.pending.push(state)
        return self.can_be_won.items[state]

    @cfunc
    @nogil
    @exceptval(-1)
    def find_landings(self, start: cint) -> cint:
        """A move can be undone if the move back depends only on the cell that was left, and that cell lasts."""
        self.flood.spread_relaxed(start, False)
        for number in range(1, self.graph.arc_count):
            count_work(address(self.graph.interrupts), 4)
            arc = self.graph.arcs + number
            # The mover may start where it could not have entered.
            if (
                not arc.twin
                or self.graph.is_goal(arc.tail)
                or (arc.tail == start and not self.graph.arcs[arc.twin].is_static)
            ):
                self.is_landing[arc.head] = True
            elif not self.graph.arcs[arc.twin].is_static:
                self.flood.rulebook.read_origin = False
                self.flood.try_arc(arc.twin)
                code = self.graph.board.codes[self.graph.cell_of(arc.tail)]
                is_lasting: bint = not (self.flood.rulebook.read_volatile or self.flood.rulebook.read_origin)
                self.is_landing[arc.head] |= not (is_lasting or (is_wall(code) and not self.flood.rulebook.read_origin))

    @cfunc
    @nogil
    @exceptval(-1)
    def is_settled(self, state: cint) -> bint:
        """Tell whether a state cannot lead to a loss, or may be passed over for one that has taken what is free."""
        self.flood.spread_relaxed(self.states.load(state), True)
        self.landings.size = 0
        for index in range(self.flood.reached.size):
            if self.is_landing[self.flood.reached.items[index]]:
                self.landings.push(self.flood.reached.items[index])
        memset(self.is_safe, 0, self.graph.count)
        if self.surely_arrives(state, self.states.load(state)) and self.all_surely_arrive(state):
            return True
        self.flood.area(self.states.load(state), TAKE_LASTING)
        if not self.flood.rulebook.world.is_changed:
            return False
        memset(self.is_safe, 0, self.graph.count)
        self.flood.area(self.states.load(state), TAKE_NOTHING)
        for index in range(self.flood.reached.size):
            self.is_safe[self.flood.reached.items[index]] = True
        if not self.all_surely_arrive(state):
            return False
        self.admit(self.state_at(self.states.load(state), TAKE_LASTING))
        return True

    @cfunc
    @nogil
    @exceptval(-1)
    def all_surely_arrive(self, state: cint) -> bint:
        for index in range(self.landings.size):
            if not self.surely_arrives(state, self.landings.items[index]):
                return False
        return True

    @cfunc
    @nogil
    @exceptval(-1)
    def surely_arrives(self, state: cint, node: cint) -> bint:
        """Tell whether a mover at a node wins or gets somewhere safe, in a state's world and in every later one."""
        if not self.is_safe[node]:
            self.states.load(state)
            self.flood.area(node, TAKE_LASTING)
            self.is_safe[node] = self.flood.spread_surely(0, self.is_safe)
        return self.is_safe[node]
