"""All that some play reaches."""

from enum import Enum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gridbreach.core import Board, ReachableSet, window_of
from gridbreach.model.encoding import DOOR, FLOOR, KEY, LEDGE, LOOT
from gridbreach.model.grid import Grid, checked_grid
from gridbreach.model.mover import Mover, checked_mover, collects
from gridbreach.model.position import Pos, PosLike, as_pos, pos_of

from .arguments import start_cell, state_limit
from .engines.door_analysis import DoorAnalysis
from .engines.translate import limit_explained, solver_for
from .stages import key_name_at, key_stages


class _Outside(Enum):
    OUTSIDE = "outside"

    def __repr__(self) -> str:
        return "OUTSIDE"


OUTSIDE = _Outside.OUTSIDE
"""A start for `explore`: the mover may enter, leave and re-enter anywhere on the edge."""

# The (x, y) of a step in each of the core's straight headings.
_STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1))


class Exploration:
    """`pos in exploration` tells whether some play reaches a cell.

    array: the same for every cell; read-only and indexed [y, x].
    keys: the names of the keys that can be found.
    locked: the doors that can be reached and never opened, in reading order.
    stages: sets of key names, each found with the keys of those before it, as if nothing were used up.
    """

    def __init__(
        self, doors: DoorAnalysis, board: Board, reachable: ReachableSet, stages: list[set[str]], start: Pos | None
    ) -> None:
        """`board` is the grid's, with a margin of floor round it if the mover starts outside."""
        self._start, self._margin, self.stages = start, -int(board.left), stages
        codes = np.frombuffer(board.code_bytes(), np.uint8).reshape(board.height, board.width)
        reached = _covered(reachable, board, doors.mover.size)
        taken = reached & collects(doors.mover)
        self.array = self._cropped(reached)
        self.array.setflags(write=False)
        self._loot = self._cropped(taken & (codes == LOOT))
        self.keys = {key_name_at(doors, board, cell) for cell in _cells(board, taken & (codes == KEY))}

        def group_at(cell: int) -> object:
            door = doors.fittings[int(board.get(cell)[1])]
            return None if doors.mover.size > 1 else getattr(door, "group", None)

        opened = {group_at(cell) for cell in _cells(board, reached & (codes == DOOR))} - {None}
        faced = _cells(board, _faced(reached, codes) & ~reached & (codes == DOOR)) if board.count(DOOR) else []
        shut = (board.xy_of(cell) for cell in faced if group_at(cell) not in opened)
        self.locked = tuple(Pos(x - self._margin, y - self._margin) for x, y in shut)

    @cached_property
    def loot(self) -> tuple[Pos, ...]:
        """The positions of the loot that can be picked up, in reading order."""
        ys, xs = np.nonzero(self._loot)
        return tuple(map(Pos, xs.tolist(), ys.tolist()))

    def __contains__(self, pos: PosLike) -> bool:
        (x, y), (height, width) = as_pos(pos), self.array.shape
        return 0 <= x < width and 0 <= y < height and bool(self.array[y, x])

    def _cropped(self, mask: NDArray[np.bool_]) -> NDArray[np.bool_]:
        margin = self._margin
        return mask[margin:-margin, margin:-margin].copy() if margin else mask

    def __repr__(self) -> str:
        return f"<Exploration of {np.count_nonzero(self.array)} cells>"


def _covered(reachable: ReachableSet, board: Board, size: int) -> NDArray[np.bool_]:
    """Return the cells that the mover's body covers at some time."""
    reached = np.empty((board.height, board.width), np.bool_)
    reachable.write_seen(reached.view(np.uint8))
    for _ in range(size - 1):
        reached[1:] |= reached[:-1]
        reached[:, 1:] |= reached[:, :-1]
    return reached


def _faced(reached: NDArray[np.bool_], codes: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Return the cells that lie one straight step on from a reached one."""
    height, width = reached.shape
    faced = np.zeros((height + 2, width + 2), np.bool_)
    is_ledge = (codes >= LEDGE) & (codes < LEDGE + 4)
    for heading, (dx, dy) in enumerate(_STEPS):
        faced[1 + dy : 1 + dy + height, 1 + dx : 1 + dx + width] |= reached & (~is_ledge | (codes == LEDGE + heading))
    return faced[1:-1, 1:-1]


def _cells(board: Board, mask: NDArray[np.bool_]) -> list[int]:
    ys, xs = np.nonzero(mask)
    return list(map(board.cell_at, xs.tolist(), ys.tolist()))


def explore(
    grid: Grid, start: PosLike | _Outside | None = None, *, mover: Mover | None = None, max_states: int | None = None
) -> Exploration:
    """Return all that some play reaches. The grid's goal marks play no part.

    >>> found = explore(parse("$Aa@B$"))
    >>> found.loot, found.locked
    ((Pos(x=0, y=0),), (Pos(x=4, y=0),))

    Takes O(cells) time, however many keys there are, unless a play must choose what to spend or which ledge to
    jump. Then a search that outgrows `max_states` raises SearchLimit.
    """
    board, mover, limit = checked_grid(grid)._board, checked_mover(mover), state_limit(max_states)
    if start is OUTSIDE:
        margin = mover.size
        doors, origin = DoorAnalysis(grid, mover), None
        board = window_of(board, -margin, -margin, board.width + 2 * margin, board.height + 2 * margin, FLOOR)
        first = board.cell_at(0, 0)
    else:
        first = start_cell(grid, start, mover)
        doors, origin = DoorAnalysis(grid, mover, first), pos_of(board, first)
    solver = solver_for(doors, first, [], limit, board=board)
    with limit_explained(limit, "explore with fewer breaks or single-use keys"):
        reachable = solver.reachable(None)
    return Exploration(doors, board, reachable, key_stages(doors, board, solver), origin)
