"""All of a grid that its board has no room for: the tiles that have ids, the links and fences, and the flags.

The condition that wins is kept here too, and so is the count of the blocks on plates, which a window cannot take anew.
"""

import heapq
from array import array
from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import replace

from gridbreach.core import MECHANIC_FEATURES, Board, MoveRules, Rulebook, TileTable

from .caching import cached_property
from .encoding import WITH_ID, code_with_id, decoded, plain_encoding
from .mover import Mover
from .names import NOTHING, NameCounts
from .position import Pos
from .tiles import Block, Door, Gate, Key, Pit, Plate, Switch, Tile, is_solid_thing, names_in, needs_of, terrain_of
from .wiring import MOST_KEYS, NO_WIRING, Fence, Link, Wiring, WiringSet, numbered


class TileSet:
    """The definitions of one grid at one time. It never changes, so answers and other threads may keep it."""

    def __init__(
        self,
        by_id: dict[int, Tile],
        size: int,
        wiring: WiringSet,
        flags: frozenset[str],
        plated: NameCounts = NOTHING,
        wins_with: NameCounts = NOTHING,
    ) -> None:
        """Every id is below `size`. `plated` counts, by name, the plates that have a block and do not latch."""
        self.by_id, self.size, self.wiring, self.flags = by_id, size, wiring, flags
        self.plated, self.wins_with = plated, wins_with

    def rewired(self, wiring: WiringSet) -> "TileSet":
        """Return these tiles with other links and fences that have the same conditions, in constant time."""
        tiles = TileSet(self.by_id, self.size, wiring, self.flags, self.plated, self.wins_with)
        if "table" in self.__dict__:
            tiles.names, tiles.table = self.names, self.table.rewired(wiring.table)
        return tiles

    def decode(self, code: int, value: float) -> Tile:
        return decoded(code, value, self.by_id)

    @cached_property
    def names(self) -> dict[str, int]:
        """The number of each name that the level mentions. They do not depend on the grid's history."""
        own = {name for tile in self.by_id.values() for name in names_in(tile)}.union(self.wins_with)
        own -= self.wiring.names.keys()
        return {name: number for number, name in enumerate([*self.wiring.names, *sorted(own)])}

    @cached_property
    def groups(self) -> dict[Hashable, int]:
        groups = (tile.group for tile in self.by_id.values() if isinstance(tile, Door) and tile.group is not None)
        return {group: number for number, group in enumerate(dict.fromkeys(groups), start=1)}

    @cached_property
    def table(self) -> TileTable:
        names, conditions = self.names, self.wiring.conditions
        flags = [names[flag] for flag in names.keys() & self.flags]
        table = TileTable(self.size, len(names), max(conditions, default=0) + 1, self.wiring.table, flags)
        for number, (_, counts) in conditions.items():
            table.set_condition(number, numbered(dict(counts), names))
        if self.wins_with:
            table.set_win(numbered(self.wins_with, names))
        for plate in names.keys() & self.plated:
            table.set_plated(names[plate], self.plated[plate])
        for tile_id, tile in self.by_id.items():
            if needs := needs_of(tile):
                table.set_needs(tile_id, numbered(needs, names))
            if is_solid_thing(tile):
                table.set_solid(tile_id)
            if isinstance(tile, Key):
                table.set_key(tile_id, names[tile.name], min(tile.count, MOST_KEYS), tile.consumes)
            elif isinstance(tile, Door):
                name, count = (0, 0) if tile.key is None else (names[tile.key], min(tile.count, MOST_KEYS))
                table.set_door(tile_id, name, count, tile.consumes, self.groups.get(tile.group, 0))
                table.set_cost(tile_id, tile.cost)
            elif isinstance(tile, Gate):
                table.set_gate(tile_id, numbered(tile.unless, names))
                table.set_cost(tile_id, tile.cost)
            elif isinstance(tile, Switch):
                on, off, toggle = (numbered(flags, names) for flags in (tile.on, tile.off, tile.toggle))
                table.set_switch(tile_id, on, off, toggle, tile.resets)
            elif isinstance(tile, Plate):
                table.set_plate(tile_id, names[tile.name], tile.latches)
            elif isinstance(tile, Pit):
                table.set_cost(tile_id, 1)
            elif isinstance(tile, Block):
                table.set_cost(tile_id, getattr(tile.over, "cost", 1))
                table.covers_terrain |= bool(terrain_of(tile.over))
        return table

    def keys_held(self, keys: Mapping[str, int]) -> bytes | None:
        """Return an array of int64 with the count of each name, or None if all are 0."""
        if not (keys and self.names):
            return None
        counts = array("q", bytes(8 * len(self.names)))
        for name in self.names.keys() & keys:
            counts[self.names[name]] = min(keys[name], MOST_KEYS)
        return counts.tobytes()

    def has_free_moves(self, board: Board) -> bool:
        return not (board.cheapest and self.table.least_price())

    def rulebook(self, board: Board, mover: Mover, *, fixed: bool = False) -> Rulebook:
        """Return the rules for a mover on a board of these tiles. If `fixed`, keys, flags and floor never change."""
        return Rulebook(board, mover._spec, self.table, self.keys_held(mover.keys), fixed)

    def move_rules(self, board: Board, mover: Mover, door_kinds: bytes = b"", extra_breaks: int = 0) -> MoveRules:
        if not board.features & MECHANIC_FEATURES:
            return MoveRules(board, mover._spec, door_kinds, extra_breaks)
        rules = MoveRules(board, mover._spec, door_kinds, extra_breaks, self.table.is_whole)
        mover = replace(mover, breaks=mover.breaks + extra_breaks) if extra_breaks else mover
        rules.rulebook = self.rulebook(board, mover, fixed=True)
        return rules


NO_TILES = TileSet({}, 0, NO_WIRING, frozenset())
# A question's tables have a row for every id up to the highest in use. This many idle rows cost next to nothing.
_MOST_IDLE_IDS = 256


class Definitions:
    """The same, to be edited. An id is taken back when the last tile that has it goes.

    Whoever edits holds the grid's lock, and so does whoever calls `now` when `current` is None.
    """

    def __init__(self, first: TileSet = NO_TILES) -> None:
        self.current: TileSet | None = first
        self.flags, self.plated, self.wins_with = first.flags, first.plated, first.wins_with
        self.is_new, self._by_id = first is NO_TILES, first.by_id.copy()
        self._ids = {tile: tile_id for tile_id, tile in self._by_id.items()}
        # A heap, so that the ids in use stay low.
        self._free = [tile_id for tile_id in range(first.size) if tile_id not in self._by_id]
        # Most grids never edit their wiring, so that is set up on the first such edit.
        self._wiring_set = first.wiring
        self._wiring: Wiring | None = None

    def now(self) -> TileSet:
        if self.current is None:
            size, wiring = max(self._by_id, default=-1) + 1, self._wiring_now()
            self.current = TileSet(self._by_id.copy(), size, wiring, self.flags, self.plated, self.wins_with)
        return self.current

    def known_encoding(self, tile: Tile) -> tuple[int, float] | None:
        """Return a tile's code and value, or None if it needs an id and has none."""
        if plain := plain_encoding(tile):
            return plain
        code, tile_id = code_with_id(tile), self._ids.get(tile)
        return None if tile_id is None else (code, tile_id)

    def encode(self, tile: Tile) -> tuple[int, float]:
        if known := self.known_encoding(tile):
            return known
        tile_id = heapq.heappop(self._free) if self._free else len(self._by_id)
        self._by_id[tile_id], self._ids[tile], self.current = tile, tile_id, None
        return code_with_id(tile), tile_id

    def decode(self, code: int, value: float) -> Tile:
        return decoded(code, value, self._by_id)

    def release(self, board: Board, tile_id: int) -> None:
        """Take back an id, unless some cell still has it."""
        if not board.tally(tile_id):
            del self._ids[self._by_id.pop(tile_id)]
            heapq.heappush(self._free, tile_id)
            self.current = None
            if not self._by_id:
                self._free.clear()

    def compact(self, board: Board) -> None:
        """Move the highest ids down, once so many are idle that the edits which freed them pay for it."""
        excess = len(self._free) - _MOST_IDLE_IDS
        if excess <= 0 or excess <= sum(map(board.count, WITH_ID)):
            return
        count = len(self._by_id)
        moves = dict(zip(sorted(old for old in self._by_id if old >= count), sorted(self._free), strict=False))
        # Until every cell has its new id, another thread may read either.
        self._by_id.update({new: self._by_id[old] for old, new in moves.items()})
        for code in WITH_ID:
            for cell in board.cells_with(code):
                if (old := int(board.get(cell)[1])) in moves:
                    board.put(cell, code, moves[old])
        self._by_id = {tile_id: self._by_id[tile_id] for tile_id in range(count)}
        self._ids = {tile: tile_id for tile_id, tile in self._by_id.items()}
        self._free, self.current = [], None
        self.mark_costly_doors(board)

    def mark_costly_doors(self, board: Board) -> None:
        for tile_id, tile in self._by_id.items():
            if isinstance(tile, Door) and tile.cost != 1:
                board.set_costly(tile_id, True)

    def release_unused(self, board: Board) -> None:
        for tile_id in list(self._by_id):
            self.release(board, tile_id)

    def set_flags(self, flags: frozenset[str]) -> None:
        self.flags, self.current = flags, None

    def set_wins_with(self, needs: NameCounts) -> None:
        self.wins_with, self.current = needs or NOTHING, None

    def set_plated(self, plated: NameCounts) -> None:
        if plated != self.plated:
            self.plated, self.current = plated, None

    def blocks(self) -> list[tuple[int, Block]]:
        return [(tile_id, tile) for tile_id, tile in self._by_id.items() if isinstance(tile, Block)]

    def count_plated(self, board: Board) -> None:
        counts = Counter[str]()
        for tile_id, block in self.blocks():
            if isinstance(block.over, Plate) and not block.over.latches:
                counts[block.over.name] += board.tally(tile_id)
        self.set_plated(NameCounts(counts))

    def link(self, board: Board, *links: Link) -> None:
        wiring = self._editable()
        for link in links:
            wiring.link(board, link)
        self._follow(wiring)

    def unlink(self, board: Board, *pairs: tuple[Pos, Pos]) -> None:
        wiring = self._editable()
        for a, b in pairs:
            wiring.unlink(board, a, b)
        self._follow(wiring)

    def fence(self, board: Board, *fences: Fence) -> None:
        wiring = self._editable()
        for fence in fences:
            wiring.set_fence(board, fence.a, fence.b, fence)
        self._follow(wiring)

    def unfence(self, board: Board, *pairs: tuple[Pos, Pos]) -> None:
        wiring = self._editable()
        for a, b in pairs:
            wiring.set_fence(board, a, b, None)
        self._follow(wiring)

    def _editable(self) -> Wiring:
        if self._wiring is None:
            self._wiring = Wiring(self._wiring_set)
        return self._wiring

    def _wiring_now(self) -> WiringSet:
        if self._wiring and self._wiring.table is not self._wiring_set.table:
            self._wiring_set = self._wiring.now()
        return self._wiring_set

    def _follow(self, wiring: Wiring) -> None:
        """Bring `current` up to date after an edit, or leave that to `now`.

        A condition that comes or goes may renumber the names, and a grid that is being built has nothing to keep.
        """
        if self.current is not None and wiring.table is not self._wiring_set.table:
            is_kept = wiring.conditions is not None and self.current is not NO_TILES
            self.current = self.current.rewired(self._wiring_now()) if is_kept else None
