"""All that some play reaches and takes."""

from cython import cclass, cfunc, compiled, exceptval, final, nogil
from cython import NULL, address, bint, cast, double, int as cint, p_uchar, void

if not compiled:
    from ..anytime.turns import PAUSED, work_done
    from ..containers.binary_heap import BinaryHeap
    from ..containers.memory import Arena, IntVector, take_bytes
    from ..containers.state_registry import MemoryBudget
    from ..domain.moves import ENDLESS
    from ..interrupts import count_work
    from ..rules.reached import TAKEN, ReachedCells
    from ..rules.transitions import AT_REST, PICKUP, stance
    from .flood import TAKE_NOTHING, TAKE_UNENDING, AreaFlood
    from .graph import SPECIAL, ContractedGraph
    from .winnability import AreaSpace, Backoff, is_due, paid_off


@final
@cclass
class ReachSearch:
    """Tries choices only while the relaxed flood promises something that is wanted and has not been found."""

    arena: Arena
    flood: AreaFlood
    graph: ContractedGraph
    states: AreaSpace
    result: ReachedCells
    # Per node: whether it has been reached, and whether that is asked.
    seen: p_uchar
    wanted: p_uchar
    pending: BinaryHeap
    promised: IntVector
    lever_relaxations: Backoff

    def __init__(self, flood: AreaFlood, memory: MemoryBudget, cells: list[int] | None) -> None:
        """`cells` are the anchors that are asked about, or None for all."""
        self.arena, self.flood, self.graph, self.states = Arena(), flood, flood.graph, AreaSpace(flood, memory)
        self.result, self.pending, self.promised = ReachedCells(self.graph.board), BinaryHeap(), IntVector()
        self.seen, self.wanted = take_bytes(self.arena, self.graph.count), take_bytes(self.arena, self.graph.count)
        flood.taken = self.result.cells
        for node in range(1, self.graph.count if cells is None else 0):
            self.wanted[node] = True
        for number in cells or []:
            cell: cint = number
            for arrival in range(8 if self.graph.roles[cell] else 0):
                if self.graph.arrivals_at(cell) >> arrival & 1:
                    self.wanted[self.graph.node_at(stance(cell, arrival))] = True

    @cfunc
    @nogil
    @exceptval(-1)
    def begin(self, start: cint) -> cint:
        self.flood.rulebook.world.size = 0
        self.result.cells[start] = TAKEN * (self.flood.rulebook.entry(start).action == PICKUP)
        self.flood.objective.begin(self.flood.rulebook, start)
        self.queue(self.graph.node_at(stance(start, AT_REST)))

    @cfunc
    @nogil
    @exceptval(-1)
    def resume(self, work: double) -> cint:
        """Go on until the graph has counted so much work. Return 0 once `result` is complete, or PAUSED."""
        while self.pending.size:
            if work_done(address(self.graph.interrupts)) >= work:
                return PAUSED
            state = self.pending.pop()
            self.flood.region(self.states.load(state), TAKE_NOTHING)
            self.flood.spread_surely(cast(cint, self.flood.rulebook.breaks_left()), NULL)
            self.note_reached()
            if self.is_promising(state):
                for index in range(self.states.list_choices(state)):
                    self.queue(self.states.choose(state, self.states.choices.items[index]))
        cover_nodes(self.graph, self.seen, self.result)

    @cfunc
    @nogil
    @exceptval(-1)
    def queue(self, node: cint) -> cint:
        area = self.flood.region(node, TAKE_UNENDING)
        self.note_reached()
        known = self.states.space.states.count
        state = self.states.save(area)
        if state > known:
            self.states.space.memory.spend(16)
            self.pending.push(ENDLESS - self.flood.rulebook.world.size, 0, state)

    @cfunc
    @nogil
    @exceptval(check=False)
    def note_reached(self) -> void:
        for index in range(self.flood.reached.size):
            self.seen[self.flood.reached.items[index]] = True

    @cfunc
    @nogil
    @exceptval(-1)
    def is_promising(self, state: cint) -> bint:
        self.flood.spread_relaxed(self.states.load(state), True)
        self.promised.size = 0
        for index in range(self.flood.reached.size):
            node = self.flood.reached.items[index]
            cell = self.graph.cell_of(node)
            may_be_taken: bint = not self.result.cells[cell] & TAKEN and self.flood.would_take(cell)
            if self.wanted[node] and (may_be_taken or not self.seen[node]):
                self.promised.push(node)
        backoff = address(self.lever_relaxations)
        if not self.promised.size or not self.states.levers.names.size or not is_due(backoff):
            return self.promised.size > 0
        return not paid_off(backoff, not self.levers_allow_any(state))

    @cfunc
    @nogil
    @exceptval(-1)
    def levers_allow_any(self, state: cint) -> bint:
        self.states.levers.spread(self.states.load(state))
        for index in range(self.promised.size):
            if self.states.levers.settings[self.promised.items[index]]:
                return True
        return False


@cfunc
@nogil
def cover_nodes(graph: ContractedGraph, seen: p_uchar, result: ReachedCells) -> cint:
    """Mark the cells that the mover covers at the nodes that are `seen`."""
    for cell in range(graph.board.size):
        arrivals: cint = graph.arrivals_at(cell) if graph.roles[cell] >= SPECIAL else min(graph.roles[cell], 1)
        arrival: cint = 0
        while arrivals >> arrival:
            if arrivals >> arrival & 1 and seen[graph.node_at(stance(cell, arrival))]:
                count_work(address(graph.interrupts), 1)
                result.cover(cell, graph.rulebook.mover.size)
            arrival += 1
