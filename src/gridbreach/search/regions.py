"""Which cells can reach each other."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Any

from gridbreach.core import Board
from gridbreach.model.caching import cached_property
from gridbreach.model.definitions import Definitions, TileSet
from gridbreach.model.grid import Grid, checked_grid, grid_on
from gridbreach.model.mover import Mover, checked_mover
from gridbreach.model.pickles import pickled
from gridbreach.model.position import PosLike, cell_of
from gridbreach.model.wording import counted

from .engines.region_dispatch import numbered_regions
from .views import snapshot_as_seen_by

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Regions:
    """`regions[pos]` is the number of a cell's region, or 0 where the mover cannot stand.

    Regions are numbered from 1, in the reading order of their first cells.
    """

    def __init__(self, board: Board, tiles: TileSet, mover: Mover) -> None:
        self._board, self._tiles, self._mover = board, tiles, mover
        self._numbers, self._sizes = numbered_regions(board, tiles, mover)

    def __getitem__(self, pos: PosLike) -> int:
        x, y = self._board.xy_of(cell_of(self._board, pos))
        return int(self._numbers[y * self._board.width + x])

    __iter__ = None

    @cached_property
    def array(self) -> NDArray[np.int32]:
        """Every cell's number; read-only and indexed [y, x]."""
        import numpy as np

        return np.frombuffer(self._numbers, np.int32).reshape(self._board.height, self._board.width)

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        """How many cells each region has, by its number. `sizes[0]` is 0."""
        return tuple(self._sizes)

    def __reduce__(self) -> tuple[Any, ...]:
        return pickled("Regions", grid=grid_on(self._board, Definitions(self._tiles)), mover=self._mover)

    def __copy__(self) -> Regions:
        return self

    def __deepcopy__(self, _: object) -> Regions:
        return self

    def __repr__(self) -> str:
        return f"<Regions: {counted(len(self._sizes) - 1, 'region')} on {self._board.width} × {self._board.height}>"


def regions(grid: Grid, *, mover: Mover | None = None) -> Regions:
    """Give the same number to cells that can reach each other, as a field plans.

    >>> found = regions(parse("..#.\\n..%."))
    >>> found.array
    array([[1, 1, 0, 2],
           [1, 1, 0, 2]], dtype=int32)
    >>> found[0, 0] == found[3, 1], found.sizes[found[3, 1]]
    (False, 2)

    Walls have 0, also for a mover that breaks them. A big body is numbered by its anchor. Ice and the start of a forced
    link can be crossed without a stop, so reaching them is not transitive. Such a cell joins a region that crosses it
    and that it has a move back into, if there is one. So equal numbers always mean that two cells reach each other,
    but only off those cells do different numbers prove that they do not.

    Takes O(cells) time, unless opening a door or a wall changes the moves elsewhere.
    """
    mover, grid = checked_mover(mover), checked_grid(grid)
    if 0 < mover.breaks < inf:
        raise ValueError(
            f"a mover with breaks={mover.breaks} has no regions, since where it can go depends on the breaks that it "
            "has left; give it breaks=0 or breaks=math.inf"
        )
    return Regions(*snapshot_as_seen_by(grid, mover, None), mover)
