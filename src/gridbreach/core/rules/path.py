"""Paths as the searches find them, and as the rulebook tells them."""

import cython
from cython.cimports.cpython.bytes import PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cython.cimports.libc.string import memset

if not cython.compiled:
    from ..containers.memory import IntVector
    from ..domain.cell_codes import FLOOR
    from ..interrupts import InterruptCheck, count_work
    from .transitions import BREAK, MOVE, UNLOCK, Rulebook, restarted


@cython.final
@cython.cclass
class RawPath:
    """All that a `Route` is made of. It has one entry per cell, and needs no board."""

    cost = cython.declare(cython.double, visibility="readonly")
    breaks = cython.declare(cython.int, visibility="readonly")
    # Pairs of int32, on the whole map.
    xy = cython.declare(bytes, visibility="readonly")
    # What happens on entering each cell, as an index into ACTIONS. The first is what happens at the start.
    actions = cython.declare(bytes, visibility="readonly")
    # The cost of entering each cell, as doubles; or empty if each is 1. The first is unused.
    costs = cython.declare(bytes, visibility="readonly")

    def __init__(self, *, cost: cython.double, xy: bytes, actions: bytes, costs: bytes) -> None:
        self.cost, self.xy, self.actions, self.costs = cost, xy, actions, costs
        self.breaks = actions.count(BREAK)


@cython.final
@cython.cclass
class CellPath:
    """What a grid search finds: cells, none of them twice."""

    cost = cython.declare(cython.double, visibility="readonly")
    breaks = cython.declare(cython.int, visibility="readonly")
    cells: IntVector

    def told_by(self, rulebook: Rulebook) -> RawPath:
        path = tell(restarted(rulebook), self.cells, False)
        path.cost = self.cost
        return path


@cython.cfunc
def cell_path(cells: IntVector, cost: cython.double, breaks: cython.int) -> CellPath:
    path: CellPath = CellPath.__new__(CellPath)
    path.cost, path.breaks, path.cells = cost, breaks, IntVector.__new__(IntVector)
    path.cells.extend(cells.items, cells.size)
    return path


@cython.cfunc
def tell(rulebook: Rulebook, cells: IntVector, may_revisit: cython.bint) -> RawPath:
    """Play a path by a fresh rulebook, and return it with each step's action and cost, and their sum."""
    board, count = rulebook.board, cells.size
    path: RawPath = RawPath.__new__(RawPath)
    path.xy = PyBytes_FromStringAndSize(cython.NULL, 8 * cython.cast(cython.longlong, count))
    path.actions, path.costs = PyBytes_FromStringAndSize(cython.NULL, count), b""
    xy = cython.cast(cython.p_int, PyBytes_AS_STRING(path.xy))
    actions = cython.cast(cython.p_uchar, PyBytes_AS_STRING(path.actions))
    costs: cython.p_double = cython.NULL
    for index in range(count):
        xy[2 * index] = board.x_of(cells.items[index]) + board.left
        xy[2 * index + 1] = board.y_of(cells.items[index]) + board.top
    rulebook.records_all = True
    memset(actions, MOVE, count)
    actions[0] = rulebook.begin(cells.items[0])
    is_walker: cython.bint = rulebook.mover.size == 1 and not rulebook.mover.diagonal_cost
    interrupts: InterruptCheck = InterruptCheck(0, 0, 0)
    for index in range(1, count):
        cell = cells.items[index]
        if is_walker and board.codes[cell] == FLOOR and costs == cython.NULL:
            continue
        move = rulebook.entry(cell)
        if (
            rulebook.mover.diagonal_cost
            and xy[2 * index] != xy[2 * index - 2]
            and xy[2 * index + 1] != xy[2 * index - 1]
        ):
            move.cost *= rulebook.mover.diagonal_cost
        # Only another thread's edit can leave a step without an action.
        if move.action > MOVE:
            actions[index] = move.action
            path.breaks += move.action == BREAK
            # A long list of holes is slow to keep, and matters only to a path that comes back.
            if may_revisit or (move.action == UNLOCK and rulebook.tiles.rule_at(board, cell).group):
                count_work(cython.address(interrupts), rulebook.world.size)
                rulebook.perform(move)
        if costs == cython.NULL and move.cost != 1:
            path.costs = PyBytes_FromStringAndSize(cython.NULL, 8 * cython.cast(cython.longlong, count))
            costs = cython.cast(cython.p_double, PyBytes_AS_STRING(path.costs))
            for earlier in range(index):
                costs[earlier] = 1
        if costs != cython.NULL:
            costs[index] = move.cost
    path.cost = count - 1 if costs == cython.NULL else 0
    for index in range(1, count if costs != cython.NULL else 0):
        path.cost += costs[index]
    return path
