"""All that some play reaches."""

from cython import cclass, cfunc, compiled, exceptval, final, nogil
from cython import address, bint, cast, double, int as cint, p_uchar, p_ulonglong, uchar, void
from cython.cimports.libc.string import memcpy, memset

if not compiled:
    from ..containers.binary_heap import BinaryHeap
    from ..containers.memory import Arena, IntVector, take_bytes, take_words
    from ..containers.state_registry import StateRegistry
    from ..domain.engines import BOMB_BOUND, DIRECT_TUNNELS
    from ..domain.goals import anchors_over
    from ..domain.moves import ENDLESS
    from ..interrupts import count_work
    from ..task.task import set_bit
    from .bomb_bound import BombBound
    from .flood import RELAXED_COUNT_BREAKS, RELAXED_COUNT_KEYS, TAKE_FREE, UNDER_APPROX, Flood
    from .region_graph import DIAGONAL_CONDITION, RegionGraph
    from .shortfall import Shortfall
    from .solvability import Solvability, new_flood
    from .tunnels import EVENT_NODE, Tunnels


@final
@cclass
class ReachableSet:
    """Tries choices only while the relaxed floods promise a node that is wanted and has not been seen.

    When nothing is spent and there are no ledges, the first flood is the whole answer.
    """

    arena: Arena
    regions: RegionGraph
    flood: Flood
    solvability: Solvability
    seen: p_uchar
    wanted: p_uchar
    candidates: IntVector
    # Each is None where it does not apply.
    tunnels: Tunnels
    bomb_bound: BombBound
    shortfall: Shortfall
    # Whether only one shortest tunnel to each event is tried. That shows most of the set at once, and proves nothing.
    is_greedy: bint
    # What the states so far have in common with any that offer the same, and room to work that out.
    outlooks: StateRegistry
    outlook: p_ulonglong

    def __init__(self, regions: RegionGraph, size: double) -> None:
        self.arena, self.regions, self.flood, self.candidates = (
            Arena(),
            regions,
            new_flood(regions, size),
            IntVector(),
        )
        self.solvability = Solvability(self.flood, False)
        self.seen, self.wanted = take_bytes(self.arena, regions.count), take_bytes(self.arena, regions.count)
        self.outlook = take_words(self.arena, regions.task.words + 2 + regions.count // 64)

    def run(self, cells: list[int] | None) -> None:
        """Settle whether some play reaches each of these cells, or each cell of the map."""
        memset(self.wanted, cells is None, self.regions.count)
        for anchor in anchors_over(self.regions.task.original, cells or []):
            self.wanted[self.regions.node_at[cast(cint, anchor)]] = True
        pending: IntVector = IntVector()
        with nogil:
            self.flood.world.begin()
            start = self.regions.node_at[self.regions.task.start]
            self.flood.run(start, TAKE_FREE)
            self.note_reached()
            if not self.regions.task.ends_play(self.regions.task.start) and self.is_promising(start):
                self.flood.run(start, TAKE_FREE)
                pending.push(self.solvability.save())
        task = self.regions.task
        if pending.size and task.board.walls() and not task.endless and DIRECT_TUNNELS.accepts(task.features):
            self.tunnels, self.shortfall = Tunnels(self.flood), Shortfall(self.flood, self.candidates)
            if task.counters[0].supply and BOMB_BOUND.accepts(task.features):
                self.bomb_bound = BombBound(self.flood)
            self.search_tunnels(pending.items[0], True)
            self.search_tunnels(pending.pop(), False)
        with nogil:
            while pending.size:
                self.try_choices(pending.pop(), pending)

    @cfunc
    def search_tunnels(self, first: cint, is_greedy: bint) -> cint:
        words = self.regions.task.words + (1 if is_greedy else 2 + self.regions.count // 64)
        self.is_greedy, self.outlooks = is_greedy, StateRegistry(words, self.flood.memory)
        pending: BinaryHeap = BinaryHeap()
        with nogil:
            pending.push(0, 0, first)
            while pending.size:
                rank = pending.entries[0].key
                state = pending.pop()
                self.flood.run(self.solvability.states.load(state), TAKE_FREE)
                self.shortfall.forget(self.seen)
                # What a state was near to may have been seen since.
                if self.shortfall.rank() > rank:
                    self.queue(state, pending)
                else:
                    self.try_tunnels(state, pending)

    @cfunc
    @nogil
    @exceptval(-1)
    def queue(self, state: cint, pending: BinaryHeap) -> cint:
        """Queue the state that the last flood left. Of those that lack equally much, the richest goes first."""
        pending.push(self.shortfall.rank(), ENDLESS - self.flood.world.breaks_left(), state)

    @cfunc
    @nogil
    @exceptval(-1)
    def try_tunnels(self, state: cint, pending: BinaryHeap) -> cint:
        area = self.solvability.states.load(state)
        if not self.is_promising(area) or not self.bombs_may_suffice(area):
            return 0
        self.flood.run(area, TAKE_FREE)
        self.note_frontier()
        if self.is_greedy:
            self.tunnels.find_shortest()
        else:
            self.tunnels.find_all()
        self.solvability.list_options()
        for index in range(self.solvability.options.size):
            node = self.solvability.options.items[index]
            if not self.regions.is_end[node] and self.tunnels.kind_of(node) == EVENT_NODE:
                self.tunnels.found.push(node)
                self.tunnels.found.push(0)
        for index in range(self.tunnels.found.size):
            node = self.tunnels.found.items[index]
            if node:
                self.flood.world.enter(self.regions.cells.items[node])
                continue
            self.solvability.states.flood_from(area, TAKE_FREE)
            self.note_reached()
            if self.has_new_outlook():
                self.queue(self.solvability.save(), pending)
            self.solvability.states.load(state)

    @cfunc
    @nogil
    @exceptval(-1)
    def bombs_may_suffice(self, area: cint) -> bint:
        """Tell whether the bound leaves any of the nodes that `is_promising` has just found missing."""
        if self.bomb_bound is None:
            return True
        self.bomb_bound.run(area)
        for index in range(self.candidates.size):
            if self.bomb_bound.is_found[self.candidates.items[index]]:
                return True
        return False

    @cfunc
    @nogil
    @exceptval(-1)
    def has_new_outlook(self) -> bint:
        """Tell whether the last flood's state offers what no earlier one did. A greedy search goes by its world alone.

        Two states that have met the same nodes differ only in which walls are holes, and those lead nowhere new.
        """
        words = self.regions.task.words
        memset(self.outlook, 0, 8 * self.outlooks.width)
        memcpy(self.outlook, self.flood.world.packed, 8 * words)
        self.outlook[words] = self.flood.world.broken
        count_work(address(self.flood.memory.interrupts), self.outlooks.width)
        for node in range(0 if self.is_greedy else self.regions.count):
            if self.flood.marks[node] >= self.flood.generation:
                set_bit(self.outlook + words + 1, node)
        known = self.outlooks.count
        return self.outlooks.add(self.outlook) > known

    @cfunc
    @nogil
    @exceptval(-1)
    def try_choices(self, state: cint, pending: IntVector) -> cint:
        area = self.solvability.states.load(state)
        if not self.is_promising(area):
            return 0
        self.flood.run(area, TAKE_FREE)
        self.solvability.list_options()
        self.note_frontier()
        first = self.solvability.untried.size
        self.solvability.gains.size = 0
        for index in range(self.solvability.options.size):
            node = self.solvability.options.items[index]
            if not self.regions.is_end[node]:
                self.solvability.states.choose(state, node, TAKE_FREE)
                self.note_reached()
                known = self.solvability.states.registry.count
                after = self.solvability.save()
                if after > known:
                    self.solvability.queue_by_gain(first, after, self.flood.pickups)
        pending.extend(self.solvability.untried.items, self.solvability.untried.size)
        self.solvability.untried.size = 0

    @cfunc
    @nogil
    @exceptval(-1)
    def is_promising(self, node: cint) -> bint:
        """Note what is surely reached from a node, and tell whether choices might show more."""
        self.flood.run(node, RELAXED_COUNT_BREAKS)
        self.candidates.size = 0
        self.candidates.extend(self.flood.reached.items, self.flood.reached.size)
        if not self.keep_missing(True):
            return False
        self.flood.run(node, UNDER_APPROX)
        self.note_reached()
        if not self.regions.task.any_consumed:
            return self.keep_missing(False)
        self.flood.run(node, RELAXED_COUNT_KEYS)
        return self.keep_missing(True)

    @cfunc
    @nogil
    @exceptval(check=False)
    def keep_missing(self, among_reached: bint) -> bint:
        kept: cint = 0
        for index in range(self.candidates.size):
            node = self.candidates.items[index]
            missing: bint = (
                self.wanted[node] and not self.seen[node] and self.regions.roles.items[node] != DIAGONAL_CONDITION
            )
            if missing and (not among_reached or self.flood.has_reached(node)):
                self.candidates.items[kept] = node
                kept += 1
        self.candidates.size = kept
        return kept > 0

    @cfunc
    @nogil
    @exceptval(check=False)
    def note_reached(self) -> void:
        for index in range(self.flood.reached.size):
            self.seen[self.flood.reached.items[index]] = True

    @cfunc
    @nogil
    @exceptval(check=False)
    def note_frontier(self) -> void:
        for index in range(self.flood.frontier.size):
            node = self.flood.frontier.items[index]
            self.seen[node] |= self.flood.world.can_enter(self.regions.cells.items[node])

    def has_seen(self, cell: cint) -> bool:
        for anchor in anchors_over(self.regions.task.original, [cell]):
            if self.seen[self.regions.node_at[cast(cint, anchor)]]:
                return True
        return False

    def has_taken(self, cell: cint) -> bool:
        """The planner knows no item that has `needs`."""
        return self.has_seen(cell)

    def write_seen(self, out: uchar[:, ::1]) -> None:
        """Write 1 at each cell that the mover's body covers in some play, in an array of zeros."""
        board, size = self.regions.task.board, self.regions.task.original.size
        for y in range(board.height):
            count_work(address(self.flood.memory.interrupts), board.width * size * size)
            for x in range(board.width):
                is_seen = self.seen[self.regions.node_at[board.cell_at(x, y)]]
                if size == 1:
                    out[y, x] = is_seen
                elif is_seen:
                    for row in range(y, y + size):
                        memset(address(out[row, x]), 1, size)
