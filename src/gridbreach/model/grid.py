"""The map."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from threading import Lock
from typing import TYPE_CHECKING, Any

from gridbreach.core import (
    Board,
    cells_by_terrain,
    copy_of,
    copy_with_terrain,
    fill_board,
    fill_terrain,
    hold_the_same,
    put_all,
)

from .blocks import Homes
from .definitions import Definitions, TileSet
from .encoding import (
    BLOCK,
    CODES_OF_KIND,
    GOAL,
    GOAL_IF,
    GROUND_CODES,
    PLAIN_TILES,
    START,
    VALUED,
    WITH_ID,
    with_terrain,
)
from .glyphs import DEFAULT_GLYPHS, NO_GLYPH
from .maps import DEFAULT_NAME, Atlas, EditorObject, MapArea
from .mover import Mover, checked_mover
from .names import Condition, NameCounts, Names, condition, name_set
from .position import MAX_CELLS as MAX_CELLS
from .position import (
    Mask,
    Pos,
    PosLike,
    cell_of,
    cells_in_rectangle,
    cells_of,
    is_mask,
    is_rectangle,
    new_board,
    pos_of,
)
from .step_rules import Played, played
from .terrain import terrain_name, terrain_number
from .tiles import Block, Door, Floor, Goal, Solid, Start, Switch, Tile, Wall, checked_tile, ground_of, terrain_of
from .validation import as_bool, non_negative
from .wiring import Fence, Link, heading_from

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from .route import Step

_HAS_ID = frozenset(WITH_ID)

_GROUND = frozenset((Floor, Solid, Wall))
# An edit of more cells is made in bulk, and reads the whole map once.
_FEW_CELLS = 32


class Grid:
    """A rectangle of tiles, indexed `grid[x, y]`. Make one with `parse`, `load`, `from_array` or `from_costs`.

    >>> grid = Grid.from_array([[0, 1, 0]], {0: Floor(), 1: Wall()})
    >>> grid[2, 0] = Goal()
    >>> print(grid)
    .%!

    Reading or editing a cell takes constant time. No question changes the grid.
    """

    _board: Board
    _definitions: Definitions
    _own_atlas: Atlas | None
    # Held while the board and the definitions may disagree, so that a copy never sees half an edit.
    _lock: Lock
    _glyphs: dict[Tile, str]
    # The start is marked by a Start tile, unless a reader has put it on another, as on a plate.
    _start: int = 0
    _goals: set[int]
    _resets: frozenset[str] = frozenset()
    # What a reset would put back. It is replaced and never changed, so copies share it.
    _homes: Homes = {}  # noqa: RUF012

    def __init__(self, *_: object, **__: object) -> None:
        raise TypeError("make a Grid with parse(), load(), Grid.from_array() or Grid.from_costs()")

    @classmethod
    def from_array(cls, array: ArrayLike, legend: Mapping[Any, Tile]) -> Grid:
        """Return the grid whose tile at (x, y) is `legend[array[y, x]]`. Nested lists work too."""
        from .arrays import index_by_legend

        indices, palette = index_by_legend(array, legend)
        return grid_from_palette(indices.shape[1], indices.shape[0], indices.ravel(), palette)

    @classmethod
    def from_costs(cls, array: ArrayLike) -> Grid:
        """Return the grid of a cost array indexed [y, x]: 0, False and inf are Solid, the rest Floor(cost)."""
        from .arrays import board_of_costs

        return grid_on(board_of_costs(array), Definitions())

    @property
    def width(self) -> int:
        return int(self._board.width)

    @property
    def height(self) -> int:
        return int(self._board.height)

    @property
    def start(self) -> Pos | None:
        """The position of the Start tile, if there is one. A block may lie over it."""
        return pos_of(self._board, self._start) if self._start else None

    @property
    def goals(self) -> tuple[Pos, ...]:
        """The positions of the Goal tiles, in reading order. Blocks may lie over them."""
        return self._positions(self._goals)

    def __getitem__(self, pos: PosLike) -> Tile:
        return self._tile_at(cell_of(self._board, pos))

    def _tile_at(self, cell: int) -> Tile:
        tile, terrain = self._definitions.decode(*self._board.get(cell)), self._board.terrain_at(cell)
        return with_terrain(tile, terrain) if terrain else tile

    def __setitem__(self, pos: PosLike | Mask | tuple[slice | int, slice | int], tile: Tile) -> None:
        """Change the tile at a position, in a rectangle `[x0:x1, y0:y1]`, or wherever a bool array [y, x] is true.

        A grid has one start, so placing another turns the old one into floor.
        """
        if type(tile) in _GROUND and not self._homes:
            field = tile.__dict__.get
            code, terrain = GROUND_CODES.get((type(tile), field("cost"), field("hardness"))), field("terrain")
            with self._lock:
                if code is not None and self._board.put_simply(pos, code, terrain_number(terrain) if terrain else 0):
                    return
        if is_rectangle(pos):
            cells = cells_in_rectangle(self._board, pos)
        else:
            cells = cells_of(self._board, pos, "mask") if is_mask(pos) else [cell_of(self._board, pos)]
        self._fill(cells, checked_tile(tile, "the new tile"))
        if self._homes:
            # An edit is part of the level, so no reset undoes it.
            edited = set(self._positions(cells))
            self._homes = {pos: home for pos, home in self._homes.items() if pos not in edited}

    def _put(self, cell: int, tile: Tile) -> None:
        """The caller holds the lock."""
        ground = ground_of(tile)
        if isinstance(ground, Start):
            self._drop_start()
            self._start = cell
        elif cell == self._start and self._is_start_marked():
            self._start = 0
        self._write(cell, tile)
        if isinstance(ground, Goal):
            self._goals.add(cell)
        else:
            self._goals.discard(cell)

    def _write(self, cell: int, tile: Tile) -> None:
        board, (code, value) = self._board, self._definitions.encode(tile)
        old_code, old_value = board.get(cell)
        board.put(cell, code, value)
        board.set_terrain(cell, terrain_number(terrain_of(tile)))
        if isinstance(tile, Door):
            board.set_costly(int(value), tile.cost != 1)
        if old_code in _HAS_ID:
            self._definitions.release(board, int(old_value))
            self._definitions.compact(board)
        if BLOCK in (code, old_code):
            self._definitions.count_plated(board)

    def _is_start_marked(self) -> bool:
        return isinstance(ground_of(self._tile_at(self._start)), Start)

    def _drop_start(self) -> None:
        if self._is_start_marked():
            tile = self._tile_at(self._start)
            self._write(self._start, replace(tile, over=Floor()) if isinstance(tile, Block) else Floor())
        self._start = 0

    def _fill(self, cells: list[int], tile: Tile) -> None:
        if isinstance(ground_of(tile), Start) and cells[1:]:
            raise ValueError(f"the edit has {len(cells):,} cells, and a grid has one start; place it by position")
        with self._lock:
            # This refuses a foreign tile before anything has changed.
            self._definitions.known_encoding(tile)
            if len(cells) <= _FEW_CELLS:
                for cell in cells:
                    self._put(cell, tile)
            else:
                self._start = 0 if self._is_start_marked() else self._start
                put_all(self._board, cells, *self._definitions.encode(tile), terrain_number(terrain_of(tile)))
                self._take_stock()
                self._definitions.count_plated(self._board)
                self._definitions.compact(self._board)

    def _take_stock(self) -> None:
        """Work out what the grid keeps beside its board, after that has changed in bulk."""
        board = self._board
        starts = sorted(board.cells_with(START) + self._under_blocks(Start))
        if len(starts) > 1:
            first, second = (board.xy_of(cell) for cell in starts[:2])
            raise ValueError(f"there is a start at {first} and a second start at {second}; keep one")
        self._definitions.release_unused(board)
        self._definitions.mark_costly_doors(board)
        self._start = starts[0] if starts else self._start
        self._goals = {*board.cells_with(GOAL), *board.cells_with(GOAL_IF), *self._under_blocks(Goal)}

    def _under_blocks(self, kind: type[Tile]) -> list[int]:
        blocks = self._definitions.blocks() if self._board.count(BLOCK) else []
        ids = [tile_id for tile_id, block in blocks if isinstance(block.over, kind)]
        return [cell for tile_id in ids for cell in self._board.cells_with(BLOCK, tile_id)]

    # Without this, Python would iterate by calling `grid[0]`, and fail with a message about positions.
    __iter__ = None

    def find(self, tile: Tile | type[Tile]) -> tuple[Pos, ...]:
        """Return where a tile is, or every tile of a class, in reading order.

        >>> parse("a$b").find(Key)
        (Pos(x=0, y=0), Pos(x=2, y=0))
        """
        if isinstance(tile, type) and tile in CODES_OF_KIND:
            return self._positions(cell for code in CODES_OF_KIND[tile] for cell in self._board.cells_with(code))
        tile = checked_tile(tile, "what to find")
        encoding = self._definitions.known_encoding(tile)
        cells = self._board.cells_with(*encoding) if encoding else []
        terrain = terrain_of(tile)
        return self._positions(cell for cell in cells if terrain_name(self._board.terrain_at(cell)) == terrain)

    @property
    def flags(self) -> frozenset[str]:
        """The flags that are set. Switches change them, through `apply`, and so does assigning to this."""
        return self._definitions.flags

    @flags.setter
    def flags(self, names: Names) -> None:
        flags = frozenset(name_set(names, "flags"))
        with self._lock:
            self._definitions.set_flags(flags)

    @property
    def wins_with(self) -> Mapping[str, int]:
        """A condition, empty by default. Where a question is given no goal, a play also wins as soon as it holds."""
        return self._definitions.wins_with

    @wins_with.setter
    def wins_with(self, needs: Condition) -> None:
        checked: NameCounts = condition(needs)
        with self._lock:
            self._definitions.set_wins_with(checked)

    @property
    def resets(self) -> frozenset[str]:
        """The maps whose blocks and pits are put back whenever the mover leaves them."""
        return self._resets

    @resets.setter
    def resets(self, names: Names) -> None:
        self._resets = frozenset(self._atlas.area_named(name).name for name in name_set(names, "resets"))

    def _pending_homes(self) -> Homes:
        """Return what a reset would put back, if this level can ever be reset."""
        tiles = self._tiles().by_id.values() if self._homes else ()
        return self._homes if self._resets or any(isinstance(t, Switch) and t.resets for t in tiles) else {}

    @property
    def links(self) -> tuple[Link, ...]:
        """Each link as (a, b, cost, forced, needs), in reading order. One that runs both ways is two."""
        return self._tiles().wiring.links

    @property
    def fences(self) -> tuple[Fence, ...]:
        """Each fence as (a, b, needs), in reading order. One that stops both ways is two."""
        return tuple(self._tiles().wiring.all_fences(self._board))

    def link(
        self, a: PosLike, b: PosLike, *, cost: float = 1, both: bool = True, forced: bool = False, needs: Condition = ()
    ) -> None:
        """Add a move from `a` to `b`, and back if `both`: stairs, a teleporter, or an edge that wraps round.

        >>> grid = parse("@.#.!")
        >>> grid.link((1, 0), (3, 0))
        >>> [step.action for step in route(grid).steps]
        ['move', 'travel', 'move']

        It costs `cost` in place of `b`'s own, and can be taken only if `needs` holds and `b` can be stood on without
        breaking or opening. A `forced` link must be taken by a mover that steps onto `a`, and by no other.

        Takes O(log links) time, as do `unlink`, `fence` and `unfence`.
        """
        pairs = self._pairs(a, b, "link", both)
        rule = non_negative(cost, "a link's cost"), as_bool(forced, "forced"), condition(needs)
        with self._lock:
            self._definitions.link(self._board, *[Link._make(pair + rule) for pair in pairs])

    def unlink(self, a: PosLike, b: PosLike) -> None:
        """Remove any links between two cells, whichever way they run."""
        pairs = self._pairs(a, b, "link", True)
        with self._lock:
            self._definitions.unlink(self._board, *pairs)

    def fence(self, a: PosLike, b: PosLike, *, both: bool = True, needs: Condition = ()) -> None:
        """Stop the step from `a` to its neighbour `b`, and back if `both`; with `needs`, only until they hold.

        >>> grid = parse("@!\\n..")
        >>> grid.fence((0, 0), (1, 0))
        >>> route(grid).cost
        3

        It replaces any fence that stops the same step.
        """
        pairs, opener = self._pairs(a, b, "fence", both), condition(needs)
        heading_from(*pairs[0])
        with self._lock:
            self._definitions.fence(self._board, *[Fence(one, other, opener) for one, other in pairs])

    def unfence(self, a: PosLike, b: PosLike) -> None:
        """Remove any fence between two neighbours, whichever way it faces."""
        pairs = self._pairs(a, b, "fence", True)
        with self._lock:
            self._definitions.unfence(self._board, *pairs)

    def _pairs(self, a: PosLike, b: PosLike, noun: str, both: bool) -> list[tuple[Pos, Pos]]:
        board, role = self._board, f"{noun}'s end"
        one, other = pos_of(board, cell_of(board, a, role)), pos_of(board, cell_of(board, b, role))
        return [(one, other), (other, one)] if as_bool(both, "both") else [(one, other)]

    @property
    def maps(self) -> tuple[str, ...]:
        """The names of the maps that the grid is made of."""
        return tuple(self._atlas.by_name)

    @property
    def objects(self) -> tuple[EditorObject, ...]:
        """The objects of the editor's files, each as (map, layer, id, name, class_, properties, cells)."""
        return self._atlas.spelt_out_objects

    def at(self, map: str, x: int, y: int) -> Pos:
        """Return the position on the grid of the cell that a map's editor shows at (x, y)."""
        return self._atlas.at(map, x, y)

    def where(self, pos: PosLike) -> tuple[str, int, int]:
        """Return the map that a position lies on, and the coordinates that its editor shows."""
        pos = pos_of(self._board, cell_of(self._board, pos))
        if found := self._atlas.where(pos):
            return found
        raise ValueError(f"the position {tuple(pos)} lies between the maps, and on none of them")

    @property
    def _atlas(self) -> Atlas:
        return self._own_atlas or Atlas((MapArea(DEFAULT_NAME, 0, 0, self.width, self.height),))

    def copy(self) -> Grid:
        """Return a grid that can be edited without changing this one."""
        copy = Grid.__new__(Grid)
        with self._lock:
            copy._board, copy._definitions = copy_with_terrain(self._board), Definitions(self._definitions.now())
            copy._start, copy._goals = self._start, self._goals.copy()
            copy._resets, copy._homes = self._resets, self._homes
        copy._lock, copy._glyphs, copy._own_atlas = Lock(), self._glyphs, self._own_atlas
        return copy

    __copy__ = copy

    def _tiles(self) -> TileSet:
        if tiles := self._definitions.current:
            return tiles
        with self._lock:
            return self._definitions.now()

    def _snapshot(self) -> tuple[Board, TileSet]:
        """Return a copy for a search to keep, which has no use for terrain."""
        with self._lock:
            return copy_of(self._board), self._definitions.now()

    def __reduce__(self) -> tuple[Any, ...]:
        from .grid_pickles import pickled_grid

        return pickled_grid(self)

    def apply(self, step: Step, mover: Mover | None = None, *, came_from: PosLike | None = None) -> Mover:
        """Play one step: edit the grid, and return the mover as it now is.

        >>> grid, mover = parse("@*%!"), Mover()
        >>> for step in route(grid).steps:
        ...     mover = grid.apply(step, mover)
        >>> print(grid)
        @..!

        `came_from` is the cell that the mover steps from. A push needs it, and so does leaving a map that resets.
        A step that this mover cannot make is a ValueError, and changes nothing.
        """
        return self._play(step, checked_mover(mover), came_from).mover

    def _play(self, step: Step, mover: Mover, came_from: PosLike | None = None) -> Played:
        origin = None if came_from is None else pos_of(self._board, cell_of(self._board, came_from, "came_from"))
        outcome = played(self, step, mover, origin)
        with self._lock:
            for pos, tile in outcome.edits.items():
                self._put(cell_of(self._board, pos), tile)
            self._homes = outcome.homes
            if outcome.flipped:
                self._definitions.set_flags(self.flags ^ outcome.flipped)
        return outcome

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Grid):
            return NotImplemented
        ids = {tile: tile_id for tile_id, tile in other._tiles().by_id.items()}
        same_ids = {tile_id: ids[tile] for tile_id, tile in self._tiles().by_id.items() if tile in ids}
        return hold_the_same(self._board, other._board, same_ids) and self._beside_tiles() == other._beside_tiles()

    def _beside_tiles(self) -> tuple[object, ...]:
        return self._start, self.flags, self.links, self.fences, self.wins_with, self.resets, self._pending_homes()

    __hash__ = None  # type: ignore[assignment]

    def __str__(self) -> str:
        """Return the grid as text, in the legend that it was parsed with. A tile with no glyph there is "?"."""
        plain = {code: self._glyphs.get(tile, NO_GLYPH) for code, tile in PLAIN_TILES.items()}
        glyphs = list(self._board.code_bytes().decode("latin-1").translate(plain))
        width = self.width
        for cell in chain(*map(self._board.cells_with, VALUED), *cells_by_terrain(self._board).values()):
            x, y = self._board.xy_of(cell)
            if isinstance(tile := self._tile_at(cell), Block) and tile.over == Start() and tile not in self._glyphs:
                tile = replace(tile, over=Floor())
            glyphs[y * width + x] = self._glyphs.get(tile, NO_GLYPH)
        return "\n".join("".join(glyphs[first : first + width]) for first in range(0, len(glyphs), width))

    def __repr__(self) -> str:
        return f"<Grid {self.width} × {self.height}>"

    def _repr_png_(self) -> bytes:
        # Notebooks look for this method. Pictures lie above the model, so they are reached by name.
        from importlib import import_module

        return bytes(import_module("gridbreach").draw(self)._repr_png_())

    def _positions(self, cells: Iterable[int]) -> tuple[Pos, ...]:
        return tuple(pos_of(self._board, cell) for cell in sorted(cells))


def _unpickled(*arguments: Any) -> Grid:
    """Pickles of format 1 name this function."""
    from .grid_pickles import restored_grid
    from .pickles_v1 import grid_fields

    return restored_grid(**grid_fields(*arguments))


def grid_on(
    board: Board, definitions: Definitions, glyphs: dict[Tile, str] = DEFAULT_GLYPHS, atlas: Atlas | None = None
) -> Grid:
    """Return the grid that owns a filled board."""
    grid = Grid.__new__(Grid)
    grid._board, grid._definitions, grid._lock = board, definitions, Lock()
    grid._glyphs, grid._own_atlas = glyphs, atlas
    grid._take_stock()
    if definitions.is_new and board.count(BLOCK):
        definitions.count_plated(board)
    return grid


def grid_from_palette(
    width: int, height: int, indices: Any, palette: Sequence[Tile], glyphs: dict[Tile, str] = DEFAULT_GLYPHS
) -> Grid:
    """Return a grid from a flat uint8 or uint32 buffer of `width * height` valid indices into `palette`."""
    board, definitions = new_board(width, height), Definitions()
    fill_board(board, indices, [definitions.encode(tile) for tile in palette])
    if any(map(terrain_of, palette)):
        fill_terrain(board, indices, [terrain_number(terrain_of(tile)) for tile in palette])
    return grid_on(board, definitions, glyphs)


def checked_grid(grid: object) -> Grid:
    if isinstance(grid, Grid):
        return grid
    raise TypeError(f"expected a Grid, not {type(grid).__name__}; make one with parse(), load() or Grid.from_costs()")


def kind_counts(grid: Grid) -> dict[type[Tile], int]:
    """Return how many cells hold each class of tile that is on the grid, without reading the map."""
    counts = {kind: sum(map(grid._board.count, codes)) for kind, codes in CODES_OF_KIND.items()}
    return {kind: count for kind, count in counts.items() if count}


def named_tile_counts(grid: Grid) -> dict[Tile, int]:
    """Return how many cells hold each distinct tile that has an id, as keys, doors, switches and blocks do."""
    return {tile: grid._board.tally(tile_id) for tile_id, tile in grid._tiles().by_id.items()}
