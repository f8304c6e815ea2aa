"""All that some play reaches."""

import cython
from cython.cimports.libc.string import memset

if not cython.compiled:
    from ..containers.memory import Arena, IntVector, take_bytes
    from ..domain.goals import anchors_over
    from ..interrupts import count_work
    from .flood import RELAXED_COUNT_BREAKS, RELAXED_COUNT_KEYS, TAKE_FREE, UNDER_APPROX, Flood
    from .region_graph import DIAGONAL_CONDITION, RegionGraph
    from .solvability import Solvability, new_flood


@cython.final
@cython.cclass
class ReachableSet:
    """Tries choices only while the relaxed floods promise a node that is wanted and has not been seen.

    When nothing is spent and there are no ledges, the first flood is the whole answer.
    """

    arena: Arena
    regions: RegionGraph
    flood: Flood
    solvability: Solvability
    seen: cython.p_uchar
    wanted: cython.p_uchar
    candidates: IntVector

    def __init__(self, regions: RegionGraph, size: cython.double) -> None:
        self.arena, self.regions, self.flood, self.candidates = (
            Arena(),
            regions,
            new_flood(regions, size),
            IntVector(),
        )
        self.solvability = Solvability(self.flood, False)
        self.seen, self.wanted = take_bytes(self.arena, regions.count), take_bytes(self.arena, regions.count)

    def run(self, cells: list[int] | None) -> None:
        """Settle whether some play reaches each of these cells, or each cell of the map."""
        memset(self.wanted, cells is None, self.regions.count)
        for anchor in anchors_over(self.regions.task.original, cells or []):
            self.wanted[self.regions.node_at[cython.cast(cython.int, anchor)]] = True
        pending: IntVector = IntVector()
        with cython.nogil:
            self.flood.world.begin()
            start = self.regions.node_at[self.regions.task.start]
            self.flood.run(start, TAKE_FREE)
            self.note_reached()
            if not self.regions.task.ends_play(self.regions.task.start) and self.is_promising(start):
                self.flood.run(start, TAKE_FREE)
                pending.push(self.solvability.save())
            while pending.size:
                self.try_choices(pending.pop(), pending)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def try_choices(self, state: cython.int, pending: IntVector) -> cython.int:
        area = self.solvability.states.load(state)
        if not self.is_promising(area):
            return 0
        self.flood.run(area, TAKE_FREE)
        self.solvability.list_options()
        for index in range(self.flood.frontier.size):
            node = self.flood.frontier.items[index]
            self.seen[node] |= self.flood.world.can_enter(self.regions.cells.items[node])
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

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def is_promising(self, node: cython.int) -> cython.bint:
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

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def keep_missing(self, among_reached: cython.bint) -> cython.bint:
        kept: cython.int = 0
        for index in range(self.candidates.size):
            node = self.candidates.items[index]
            missing: cython.bint = (
                self.wanted[node] and not self.seen[node] and self.regions.roles.items[node] != DIAGONAL_CONDITION
            )
            if missing and (not among_reached or self.flood.has_reached(node)):
                self.candidates.items[kept] = node
                kept += 1
        self.candidates.size = kept
        return kept > 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def note_reached(self) -> cython.void:
        for index in range(self.flood.reached.size):
            self.seen[self.flood.reached.items[index]] = True

    def has_seen(self, cell: cython.int) -> bool:
        for anchor in anchors_over(self.regions.task.original, [cell]):
            if self.seen[self.regions.node_at[cython.cast(cython.int, anchor)]]:
                return True
        return False

    def has_taken(self, cell: cython.int) -> bool:
        """The planner knows no item that has `needs`."""
        return self.has_seen(cell)

    def write_seen(self, out: cython.uchar[:, ::1]) -> None:
        """Write 1 at each cell that the mover's body covers in some play, in an array of zeros."""
        board, size = self.regions.task.board, self.regions.task.original.size
        for y in range(board.height):
            count_work(cython.address(self.flood.memory.interrupts), board.width * size * size)
            for x in range(board.width):
                is_seen = self.seen[self.regions.node_at[board.cell_at(x, y)]]
                if size == 1:
                    out[y, x] = is_seen
                elif is_seen:
                    for row in range(y, y + size):
                        memset(cython.address(out[row, x]), 1, size)
