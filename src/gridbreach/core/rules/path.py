"""Paths as the searches find them, and with the actions and costs that the rulebook gives their steps."""

from array import array as flat_array
from typing import Any

from cython import ccall, cclass, cfunc, compiled, final, freelist, inline, nogil
from cython import NULL, address, bint, cast, const_int, declare, double, int as cint, longlong, p_double, p_int
from cython import p_uchar, uchar
from cython.cimports.cpython.bytes import PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cython.cimports.cpython.long import PyLong_FromDouble
from cython.cimports.libc.string import memset

if not compiled:
    from ..containers.memory import IntVector
    from ..containers.named_tuples import named_pair, named_triple
    from ..domain.board import Board
    from ..domain.cell_codes import CRUMBLE, DOOR, FLOOR, LOOT, SMALL_COST
    from ..domain.features import CARRIERS, LEDGES, MECHANICS
    from ..interrupts import InterruptCheck, count_work
    from .operators import ACTIONS, BREAK, MOVE, NO_ACTION, STEP_BACK, at_the_cell, push_in
    from .transitions import AT_REST, FIRST_LINK, Move, Rulebook, restarted, stance

BY_LINK = declare(const_int, 8)
BY_PUSH = declare(const_int, 16)
TRAVEL_BIT, PUSH_BIT = BY_LINK, BY_PUSH


@cfunc
@inline
def as_number(cost: double, whole: bint) -> object:
    if whole:
        return PyLong_FromDouble(cost)
    return cost


@final
@freelist(8)
@cclass
class RawPath:
    """All that a `Route` is made of. It has one entry per cell, and needs no board."""

    cost = declare(double, visibility="readonly")
    breaks = declare(cint, visibility="readonly")
    # Pairs of int32, on the whole map.
    xy = declare(bytes, visibility="readonly")
    # What happens on entering each cell, as an index into ACTIONS, plus BY_LINK or BY_PUSH if the mover came so.
    # The first is what happens at the start.
    actions = declare(bytes, visibility="readonly")
    # The cost of entering each cell, as doubles; or empty if each is 1. The first is unused.
    costs = declare(bytes, visibility="readonly")
    # For each use of a solid thing, the index of the cell from which it is made, and the thing's x and y.
    uses = declare(tuple, visibility="readonly")
    # Whether the rules allow every step, and a route to end where this does.
    is_legal = declare(bint, visibility="readonly")
    may_end = declare(bint, visibility="readonly")

    def __init__(self, *, cost: double, xy: bytes, actions: bytes, costs: bytes, uses: tuple[Any, ...]) -> None:
        self.cost, self.xy, self.actions, self.costs, self.uses = cost, xy, actions, costs, uses
        self.breaks = actions.count(BREAK)

    @ccall
    def move_count(self) -> cint:
        """Return how many cells it enters and things it uses."""
        return len(self.actions) - 1 + len(self.uses)

    def cell_on(self, board: Board, index: cint) -> int:
        """Return the cell at an index, or at -1 the last."""
        xy = cast(p_int, PyBytes_AS_STRING(self.xy)) + 2 * (index if index >= 0 else len(self.actions) - 1)
        return board.cell_at(xy[0] - board.left, xy[1] - board.top)

    def then(self, rest: RawPath) -> RawPath:  # noqa: F821
        """Return this path, which uses nothing, and then one that starts at its end when all there is done."""
        count = self.move_count()
        return RawPath(
            cost=self.cost + rest.cost,
            xy=self.xy + rest.xy[8:],
            actions=self.actions + rest.actions[1:],
            costs=self.all_costs() + rest.all_costs()[8:],
            uses=tuple([(index + count, x, y) for index, x, y in rest.uses]),
        )

    def without_tolls(self) -> RawPath:  # noqa: F821
        cost = sum(memoryview(self.all_costs()).cast("d")[1:]) + len(self.uses)
        return RawPath(cost=cost, xy=self.xy, actions=self.actions, costs=self.costs, uses=self.uses)

    def has_pushes(self) -> bool:
        return self.any_action(BY_PUSH)

    def only_moves(self) -> bool:
        return not (self.uses or self.any_action(~BY_LINK))

    @cfunc
    def any_action(self, bits: cint) -> bool:
        actions = cast(p_uchar, PyBytes_AS_STRING(self.actions))
        found: uchar = 0
        for index in range(len(self.actions)):
            found |= actions[index]
        return found & bits != 0

    def has_free_step(self) -> bool:
        return 0 in memoryview(self.costs).cast("d")[1:]

    def all_costs(self) -> bytes:
        return self.costs or flat_array("d", [1]).tobytes() * len(self.actions)

    def positions(self, pos_class: type) -> tuple[Any, ...]:
        xy = cast(p_int, PyBytes_AS_STRING(self.xy))
        return tuple([named_pair(pos_class, xy[2 * index], xy[2 * index + 1]) for index in range(len(self.actions))])

    def steps(self, positions: tuple[Any, ...], step_class: type, pos_class: type, whole: bint) -> tuple[Any, ...]:
        """Return each (action, position, cost). What happens at the start, or after a link or a push, costs 0."""
        steps: list[Any] = []
        made: cint = 0
        costs = cast(p_double, PyBytes_AS_STRING(self.costs))
        for index in range(len(self.actions)):
            code: cint = self.actions[index]
            action: cint = code % BY_LINK
            cost: double = 0 if not index else costs[index] if self.costs else 1
            if code >= BY_LINK:
                way_in = "travel" if code & BY_LINK else "push"
                steps.append(named_triple(step_class, way_in, positions[index], as_number(cost, whole)))
                cost = 0
            if action != MOVE or (index and code < BY_LINK):
                steps.append(named_triple(step_class, ACTIONS[action], positions[index], as_number(cost, whole)))
            while made < len(self.uses) and self.uses[made][0] == index:
                steps.append(named_triple(step_class, "use", pos_class(*self.uses[made][1:]), as_number(1, whole)))
                made += 1
        return tuple(steps)


@final
@cclass
class CellPath:
    """What a grid search finds. In `cells`, the end of a link follows that link's way, negated."""

    cost = declare(double, visibility="readonly")
    breaks = declare(cint, visibility="readonly")
    cells: IntVector

    def move_count(self) -> int:
        return sum([self.cells.items[index] > 0 for index in range(1, self.cells.size)])

    def replayed_by(self, rulebook: Rulebook) -> RawPath:
        return replay_as_found(restarted(rulebook), self.cells, self.cost)

    def tried_by(self, rulebook: Rulebook) -> RawPath:
        """The same for a path that was found on a relaxed grid, and may need what it picks up."""
        return replay_cells(restarted(rulebook), self.cells, True)


@cfunc
def cell_path(cells: IntVector, cost: double, breaks: cint) -> CellPath:
    path: CellPath = CellPath.__new__(CellPath)
    path.cost, path.breaks, path.cells = cost, breaks, IntVector.__new__(IntVector)
    path.cells.extend(cells.items, cells.size)
    return path


@cfunc
@nogil
@inline
def extend_path(cells: IntVector, way: cint, cell: cint) -> cint:
    if way >= FIRST_LINK:
        cells.push(-way)
    cells.push(cell)


@cfunc
@inline
def may_be_carried(board: Board) -> bint:
    """Tell whether a mover may be carried on. Only then can a grid search's path depend on its own holes."""
    return board.features & CARRIERS != 0


@cfunc
def replay_as_found(rulebook: Rulebook, cells: IntVector, cost: double) -> RawPath:
    """Replay a grid search's path. Its total stays the search's own, unless that took the mechanics for floor."""
    path = replay_cells(rulebook, cells, may_be_carried(rulebook.board))
    if not rulebook.board.features & MECHANICS:
        path.cost = cost
    return path


@cfunc
def replay_cells(rulebook: Rulebook, cells: IntVector, may_revisit: bint) -> RawPath:
    """Play a path by a fresh rulebook, and return it with each step's action and cost, and their sum with any tolls."""
    toll, rulebook.toll = rulebook.toll, 0
    board = rulebook.board
    count: cint = cells.size
    entry: cint
    if board.linked:
        for entry in range(cells.size):
            count -= cells.items[entry] < 0
    path: RawPath = RawPath.__new__(RawPath)
    path.xy = PyBytes_FromStringAndSize(NULL, 8 * cast(longlong, count))
    path.actions, path.costs, path.uses, path.is_legal = PyBytes_FromStringAndSize(NULL, count), b"", (), True
    xy = cast(p_int, PyBytes_AS_STRING(path.xy))
    actions = cast(p_uchar, PyBytes_AS_STRING(path.actions))
    costs: p_double = NULL
    memset(actions, MOVE, count)
    rulebook.records_all = True
    here, arrival, entry = cells.items[0], AT_REST, 0
    actions[0], xy[0], xy[1] = rulebook.begin(here), board.x_of(here) + board.left, board.y_of(here) + board.top
    is_walker: bint = rulebook.mover.size == 1 and not rulebook.mover.diagonal_cost
    # A search may have taken ledges, doors and mechanics for floor. Without any, only the cell entered matters.
    checks_all: bint = board.features & LEDGES or (not is_walker and (board.marks != NULL or board.counts[DOOR]))
    interrupts: InterruptCheck = InterruptCheck(0, 0, 0)
    for index in range(1, count):
        entry += 1
        link_way: cint = max(-cells.items[entry], 0)
        entry += link_way != 0
        before, here = here, cells.items[entry]
        xy[2 * index], xy[2 * index + 1] = board.x_of(here) + board.left, board.y_of(here) + board.top
        move: Move = Move(MOVE, here, AT_REST, 0, 1)
        if link_way or checks_all or board.marks_at(before):
            move = rulebook.move(stance(before, arrival), link_way or board.heading_to(before, here) & 7)
            actions[index] = BY_LINK * (link_way != 0)
        elif not is_walker or board.codes[here] != FLOOR:
            is_bare: bint = (board.codes[here] == FLOOR) | (board.codes[here] >= SMALL_COST)
            move = Move(MOVE, here, AT_REST, 0, board.cost_of(here))
            if rulebook.mover.size > 1 or not is_bare:
                move = rulebook.entry(here)
            if xy[2 * index] != xy[2 * index - 2] and xy[2 * index + 1] != xy[2 * index - 1]:
                move.cost *= rulebook.mover.diagonal_cost
        arrival = move.arrival
        if move.action == NO_ACTION:
            path.is_legal = False
        elif move.action != MOVE or board.codes[here] == CRUMBLE:
            actions[index] |= at_the_cell(move.action) | BY_PUSH * (push_in(move.action) >= 0)
            path.breaks += at_the_cell(move.action) == BREAK
            # A long list of holes or loot is slow to keep, and matters only to a path that comes back.
            if may_revisit or (move.action != BREAK and board.codes[here] != LOOT and needs_record(rulebook, here)):
                count_work(address(interrupts), rulebook.world.size)
                rulebook.perform(move)
        if costs == NULL and move.cost != 1:
            path.costs = PyBytes_FromStringAndSize(NULL, 8 * cast(longlong, count))
            costs = cast(p_double, PyBytes_AS_STRING(path.costs))
            for earlier in range(index):
                costs[earlier] = 1
        if costs != NULL:
            costs[index] = move.cost
    path.cost, path.may_end = count - 1 if costs == NULL else 0, rulebook.may_end_at(here)
    if costs != NULL:
        for index in range(1, count):
            path.cost += costs[index]
    if rulebook.uses:
        set_uses_apart(path, rulebook)
    path.cost += toll * path.move_count()
    return path


@cfunc
def set_uses_apart(path: RawPath, rulebook: Rulebook) -> cint:
    """Take the two moves of each use out of a path's cells."""
    board, xy = rulebook.board, cast(p_int, PyBytes_AS_STRING(path.xy))
    kept: list[int] = []
    uses: list[tuple[int, int, int]] = []
    for index in range(len(path.actions)):
        x, y = xy[2 * index], xy[2 * index + 1]
        if rulebook.is_solid_thing(board.cell_at(x - board.left, y - board.top)):
            uses.append((len(kept) - 1, x, y))
            path.is_legal &= path.actions[index] != MOVE
        elif path.actions[index] != STEP_BACK:
            kept.append(index)
    path.uses, path.actions = tuple(uses), bytes([path.actions[at] for at in kept])
    path.xy = b"".join([path.xy[8 * at : 8 * at + 8] for at in kept])
    path.costs = b"".join([path.costs[8 * at : 8 * at + 8] for at in kept])


@cfunc
@inline
def needs_record(rulebook: Rulebook, cell: cint) -> bint:
    """Tell whether entering a cell can change a later step of a path that enters no cell twice."""
    if rulebook.board.marks != NULL:
        return True
    door = rulebook.tiles.rule_at(rulebook.board, cell)
    return rulebook.board.codes[cell] == DOOR and (door.group or door.consumes)
