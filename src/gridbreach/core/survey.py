"""All that some play reaches."""

import cython
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.string import memset

if not cython.compiled:
    from .choices import Choices, new_flood
    from .flood import GREEDY, HOPING_ON_BREAKS, HOPING_ON_KEYS, SURE, UNSPENT, Flood
    from .memory import Arena, Ints, take_bytes
    from .pulse import beat
    from .regions import LATCH, Regions
    from .targets import anchors_over


@cython.final
@cython.cclass
class Survey:
    """Tries choices only while the relaxed floods promise a node that is wanted and has not been seen.

    When nothing is spent and there are no ledges, the first flood is the whole answer.
    """

    arena: Arena
    regions: Regions
    flood: Flood
    choices: Choices
    seen: cython.p_uchar
    wanted: cython.p_uchar
    hoped_for: Ints

    def __init__(self, regions: Regions, size: cython.double) -> None:
        self.arena, self.regions, self.flood, self.hoped_for = (Arena(), regions, new_flood(regions, size), Ints())
        self.choices = Choices(self.flood, False)
        self.seen, self.wanted = take_bytes(self.arena, regions.count), take_bytes(self.arena, regions.count)

    def run(self, cells: list[int] | None) -> None:
        """Settle whether some play reaches each of these cells, or each cell of the map."""
        memset(self.wanted, cells is None, self.regions.count)
        for anchor in anchors_over(self.regions.puzzle.asked, cells or []):
            self.wanted[self.regions.node_at[cython.cast(cython.int, anchor)]] = True
        pending: Ints = Ints()
        with cython.nogil:
            self.flood.world.begin()
            start = self.regions.node_at[self.regions.puzzle.start]
            self.flood.run(start, GREEDY)
            self.note_reached()
            if not self.regions.puzzle.ends_play(self.regions.puzzle.start) and self.is_promising(start):
                self.flood.run(start, GREEDY)
                pending.push(self.choices.save())
            while pending.size:
                self.try_choices(pending.pop(), pending)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def try_choices(self, state: cython.int, pending: Ints) -> cython.int:
        area = self.choices.states.load(state)
        if not self.is_promising(area):
            return 0
        self.flood.run(area, GREEDY)
        self.choices.list_options()
        for index in range(self.flood.frontier.size):
            node = self.flood.frontier.items[index]
            self.seen[node] |= self.flood.world.can_enter(self.regions.cells.items[node])
        first = self.choices.untried.size
        self.choices.gains.size = 0
        for index in range(self.choices.options.size):
            node = self.choices.options.items[index]
            if not self.regions.is_end[node]:
                self.choices.states.choose(state, node, GREEDY)
                self.note_reached()
                known = self.choices.states.registry.count
                after = self.choices.save()
                if after > known:
                    self.choices.queue_by_gain(first, after, self.flood.pickups)
        pending.extend(self.choices.untried.items, self.choices.untried.size)
        self.choices.untried.size = 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def is_promising(self, node: cython.int) -> cython.bint:
        """Note what is surely reached from a node, and tell whether choices might show more."""
        self.flood.run(node, HOPING_ON_BREAKS)
        self.hoped_for.size = 0
        self.hoped_for.extend(self.flood.reached.items, self.flood.reached.size)
        if not self.keep_missing(True):
            return False
        self.flood.run(node, SURE)
        self.note_reached()
        if not self.regions.puzzle.any_consumed:
            return self.keep_missing(False)
        self.flood.run(node, HOPING_ON_KEYS)
        return self.keep_missing(True)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def keep_missing(self, among_reached: cython.bint) -> cython.bint:
        kept: cython.int = 0
        for index in range(self.hoped_for.size):
            node = self.hoped_for.items[index]
            missing: cython.bint = self.wanted[node] and not self.seen[node] and self.regions.roles.items[node] != LATCH
            if missing and (not among_reached or self.flood.has_reached(node)):
                self.hoped_for.items[kept] = node
                kept += 1
        self.hoped_for.size = kept
        return kept > 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def note_reached(self) -> cython.void:
        for index in range(self.flood.reached.size):
            self.seen[self.flood.reached.items[index]] = True

    def has_seen(self, cell: cython.int) -> bool:
        for anchor in anchors_over(self.regions.puzzle.asked, [cell]):
            if self.seen[self.regions.node_at[cython.cast(cython.int, anchor)]]:
                return True
        return False

    def write_seen(self, out: cython.uchar[:, ::1]) -> None:
        """Write 1 at each anchor that some play reaches."""
        board = self.regions.puzzle.board
        for y in range(board.height):
            beat(cython.address(self.flood.allowance.pulse), board.width)
            for x in range(board.width):
                out[y, x] = self.seen[self.regions.node_at[board.cell_at(x, y)]]


def stages_of(regions: Regions, cells: list[int]) -> list[int | None]:
    """Return the round of key-finding in which each cell is reached if nothing is ever used up, or None."""
    flood = new_flood(regions, INFINITY)
    with cython.nogil:
        flood.run(regions.node_at[regions.puzzle.start], UNSPENT)
    stages: list[int | None] = []
    for cell in cells:
        node = regions.node_at[cython.cast(cython.int, cell)]
        stages.append(flood.stages[node] if flood.has_reached(node) else None)
    return stages
