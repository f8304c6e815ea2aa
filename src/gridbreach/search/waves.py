"""Shock waves that fell one layer of walls at a time."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from gridbreach.core import ENGINES, Board, GeneralWaves, WaveTable, check_deadline
from gridbreach.model.caching import cached_property
from gridbreach.model.definitions import Definitions, TileSet
from gridbreach.model.encoding import HARD_WALL, WALL
from gridbreach.model.grid import Grid, checked_grid, grid_on
from gridbreach.model.mover import WALKER
from gridbreach.model.pickles import pickled
from gridbreach.model.position import Pos, PosLike, cell_of, pos_of

from .arguments import start_cell
from .limits import time_limit

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Waves:
    """`waves[pos]` is the number, from 1, of the wave that first reaches a cell, or None.

    Iterating gives, wave by wave, the walls felled. A last wave that fells none is left out.
    """

    def __init__(self, board: Board, tiles: TileSet, origin: int) -> None:
        self._board, self._tiles, self._origin = board, tiles, pos_of(board, origin)
        self._table: WaveTable | GeneralWaves
        if ENGINES["bitboard_waves"].accepts(board.features):
            self._table = WaveTable(board, origin)
        else:
            ENGINES["general"].accepts(board.features)
            self._table = GeneralWaves(tiles.rulebook(board, WALKER), origin)

    def __getitem__(self, pos: PosLike) -> int | None:
        return self._table.wave_at(cell_of(self._board, pos)) or None

    @cached_property
    def array(self) -> NDArray[np.int32]:
        """Each cell's wave, or 0 for never; read-only and indexed [y, x]."""
        import numpy as np

        array = np.empty((self._board.height, self._board.width), np.int32)
        self._table.write_waves(array)
        array.flags.writeable = False
        return array

    def __iter__(self) -> Iterator[tuple[Pos, ...]]:
        import numpy as np

        codes = np.frombuffer(self._board.code_bytes(), np.uint8).reshape(self.array.shape)
        ys, xs = np.nonzero(((codes == WALL) | (codes == HARD_WALL)) & (self.array > 0))
        numbers = self.array[ys, xs]
        order = np.argsort(numbers, kind="stable")
        ends = np.cumsum(np.bincount(numbers))
        for first, last in pairwise(ends):
            wave = order[first:last]
            yield tuple(map(Pos, xs[wave].tolist(), ys[wave].tolist()))

    def __reduce__(self) -> tuple[Any, ...]:
        return pickled("Waves", grid=grid_on(self._board, Definitions(self._tiles)), origin=self._origin)

    def __copy__(self) -> Waves:
        return self

    def __deepcopy__(self, _: object) -> Waves:
        return self

    def __repr__(self) -> str:
        return f"<Waves from {tuple(self._origin)}>"


def waves(grid: Grid, origin: PosLike | None = None, *, timeout: float | None = None) -> Waves:
    """Send out shock waves. Each spreads 4-way over all but Solid and doors, and fells the walls that it meets.

    >>> shock = waves(parse("@%.%%"))
    >>> shock.array
    array([[1, 1, 2, 2, 3]], dtype=int32)
    >>> next(iter(shock))
    (Pos(x=1, y=0),)

    Takes O(cells) time. Past `timeout` seconds it raises SearchLimit.
    """
    with time_limit(timeout):
        first = start_cell(checked_grid(grid), origin, WALKER, "origin")
        check_deadline()
        return Waves(*grid._snapshot(), first)
