"""A* for 4-way moves of one cost, with no heap.

A move towards the goal leaves f = steps taken + Manhattan distance as it is, and any other raises it by 2. So
the frontier is two stacks: `now`, for the current f, and `later`, for the next. Cells still come off in order of
f, so a cell's first expansion is by a shortest way.

Pushes do not branch: the slot is always written, and the top advances by 0 or 1. Ledges count as floor, which
only `relaxed_replay.py` may allow.
"""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, bint, cast, const_int, declare, double, int as cint, p_ushort, uint
from cython.cimports.libc.stdlib import free

if not compiled:
    from ..containers.memory import IntVector, renewed, swap
    from ..domain.cell_codes import DOOR
    from ..domain.geometry import is_closer, offset_of
    from ..domain.moves import BLOCKED, LEDGELESS_KIND_OF, OPEN, MoveRules
    from ..interrupts import count_work
    from .unreachable import UnreachableCheck

# Room on the stacks is reserved for this many expansions at a time.
BATCH = declare(const_int, 1024)


@cfunc
@nogil
@inline
@exceptval(check=False)
def heading_pushed(turn: cint) -> cint:
    """Order the moves up, down, left, right. The last pushed is tried first, unless `goes_vertically`."""
    return (3 - turn) >> 1 | ((3 - turn) & 1) << 1


@cfunc
@nogil
@inline
@exceptval(check=False)
def goes_vertically(was_vertical: bint, has_room: bint, across: cint, down: cint) -> bint:
    """Choose between two moves that both near the goal.

    In the open, keep straight on. Beside an obstacle, shorten the longer side: a search that comes to the goal's
    row or column too early has only one move left that nears it, and the next obstacle makes it backtrack.
    """
    return was_vertical if has_room else abs(down) > abs(across)


@final
@cclass
class TwoStackAStar:
    """The search without breaks. It needs two bytes a cell."""

    # A cell is closed if its stamp is at least `generation`, which rises with each search, so nothing is cleared.
    # The stamp's two low bits are the heading that entered the cell.
    stamps: p_ushort
    cells: cint
    generation: cint
    now: IntVector
    later: IntVector
    unreachable: UnreachableCheck

    def __init__(self, unreachable: UnreachableCheck) -> None:
        self.now, self.later, self.unreachable = IntVector(), IntVector(), unreachable

    def __dealloc__(self) -> None:
        free(self.stamps)

    @cfunc
    @nogil
    @exceptval(-1)
    def next_generation(self, cells: cint) -> cint:
        self.generation += 4
        if self.cells < cells or self.generation > 65532:
            self.stamps = cast(p_ushort, renewed(self.stamps, address(self.cells), cells, 2))
            self.generation = 4

    @cfunc
    @nogil
    @exceptval(-1)
    def find(self, rules: MoveRules, start: cint, goal: cint, max_steps: double, path: IntVector) -> bint:
        """Write a shortest path, and tell whether there is one of at most `max_steps`."""
        self.next_generation(rules.board.size)
        self.now.size = self.later.size = 0
        self.now.push(start << 2)
        steps = rules.board.manhattan(start, goal)
        while steps <= max_steps and self.now.size:
            work = self.advance(rules, goal, self.unreachable.until_next_check(BATCH))
            count_work(address(rules.interrupts), work)
            if self.stamps[goal] >= self.generation:
                return self.trace(rules, start, goal, steps, path)
            if self.unreachable.stops_after(work):
                break
            if not self.now.size:
                swap(self.now, self.later)
                steps += 2
        return False

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def advance(self, rules: MoveRules, goal: cint, batch: cint) -> cint:
        """Expand up to a batch of cells from `now`, and return how many that was."""
        self.now.reserve(self.now.size + 4 * BATCH)
        self.later.reserve(self.later.size + 4 * BATCH)
        codes, stamps, generation = rules.board.codes, self.stamps, self.generation
        stride: uint = rules.board.stride
        reciprocal, shift = rules.board.reciprocal, rules.board.shift
        goal_x, goal_y = rules.board.x_of(goal) + 1, rules.board.y_of(goal) + 1
        bottom = self.now.items
        now, later = bottom + self.now.size, self.later.items + self.later.size
        left = batch
        while now != bottom and left:
            now -= 1
            cell: uint = now[0] >> 2
            if stamps[cell] >= generation:
                continue
            stamps[cell] = generation + (now[0] & 3)
            if cell == cast(uint, goal):
                break
            left -= 1
            row: uint = cell * reciprocal >> shift
            across: cint = goal_x - (cell - row * stride)
            down: cint = goal_y - row
            first, was_vertical = now, now[0] & 1
            exits: cint = 0
            for turn in range(4):
                heading: cint = heading_pushed(turn)
                there: cint = cell + offset_of(heading, stride)
                closer: cint = is_closer(heading, across, down)
                is_open: cint = LEDGELESS_KIND_OF[codes[there]] == OPEN
                if codes[there] == DOOR:
                    is_open = rules.door_kind(there) != BLOCKED
                fresh: cint = is_open & (stamps[there] < generation)
                exits += is_open
                now[0] = later[0] = there << 2 | heading
                now += fresh & closer
                later += fresh & ~closer
            if now == first + 2 and goes_vertically(was_vertical, exits == 4, across, down):
                first[0], first[1] = first[1], first[0]
        self.now.size, self.later.size = now - bottom, later - self.later.items
        return batch - left

    @cfunc
    @nogil
    @exceptval(-1)
    def trace(self, rules: MoveRules, start: cint, goal: cint, steps: cint, path: IntVector) -> bint:
        path.reserve(steps + 1)
        path.size = steps + 1
        cell = goal
        for index in range(steps, 0, -1):
            path.items[index] = cell
            cell -= rules.board.offsets[self.stamps[cell] & 3]
        path.items[0] = start
        return True
