"""Which conditions can never hold, and why. The reasoning is generous, so "never" is a proof and "maybe" is not."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from gridbreach.model.caching import cached_property
from gridbreach.model.grid import Grid, named_tile_counts
from gridbreach.model.mover import Mover, collects
from gridbreach.model.position import Pos
from gridbreach.model.tiles import Door, Gate, Key, Switch, Tile, needs_of
from gridbreach.model.wiring import Fence, Link
from gridbreach.model.wording import joined, needed, places, plural, thing_at

# A switch may need a flag whose switch needs another. An explanation follows this many of them.
_LONGEST_CHAIN = 3


class Reason(NamedTuple):
    """Some words, and the keys, bombs or switches that they name."""

    words: str
    cells: tuple[Pos, ...] = ()


class Supply:
    """The most of each name that a mover can have, if it gets to just the cells that `is_reached` allows."""

    def __init__(self, grid: Grid, mover: Mover, is_reached: Callable[[Pos], bool] = lambda _: True) -> None:
        self._grid, self._mover, self._is_reached = grid, mover, is_reached

    @cached_property
    def _providers(self) -> dict[str, list[Pos]]:
        """The keys of each name, and the switches that can set it."""
        providers = defaultdict(list)
        for pos in (*self._grid.find(Key), *self._grid.find(Switch)):
            for name in _provided_by(self._grid[pos]):
                providers[name].append(pos)
        return providers

    @cached_property
    def _obtainable(self) -> tuple[Counter[str], set[str]]:
        """The keys and flags that a play could come by, if nothing were ever spent or cleared."""
        keys, flags = Counter(dict(self._mover.keys)), set(self._grid.flags)
        cells = {pos for cells in self._providers.values() for pos in cells} if collects(self._mover) else set()
        todo = list(filter(self._is_reached, cells))
        waiting: dict[str, list[Pos]] = defaultdict(list)
        while todo:
            tile = self._grid[pos := todo.pop()]
            if short := [name for name, count in needs_of(tile).items() if keys[name] + (name in flags) < count]:
                waiting[short[0]].append(pos)
                continue
            for name in _provided_by(tile):
                (keys if isinstance(tile, Key) else flags).update([name])
                todo += waiting.pop(name, [])
        return keys, flags

    def keys_of(self, name: str) -> tuple[Pos, ...]:
        return tuple(pos for pos in self._providers[name] if isinstance(self._grid[pos], Key))

    def unmet(self, needs: Mapping[str, int], chain: tuple[str, ...] = ()) -> Reason | None:
        """Say, as in "needs 'lever', whose switch at (9, 1) is out of reach", why a condition never holds."""
        for name, count in needs.items():
            keys, flags = self._obtainable
            if keys[name] + (name in flags) < count:
                words, cells = self._shortage(name, count, chain)
                return Reason(f"needs {needed({name: count})}{words}", cells)
        return None

    def shut(self, tile: Tile) -> Reason | None:
        """Say why a gate is never open, or why any other tile never has what it needs."""
        for name in tile.unless if isinstance(tile, Gate) else ():
            if name in needs_of(tile):
                return Reason(f"needs {name!r} and is also shut by it")
            if lasting := self._lasting(name):
                return Reason(f"is shut by {name!r}, {lasting.words}", lasting.cells)
        return self.unmet(needs_of(tile))

    def _shortage(self, name: str, count: int, chain: tuple[str, ...]) -> Reason:
        grid, providers = self._grid, tuple(self._providers[name])
        keys = self.keys_of(name)
        most = self._mover.keys.get(name, 0) + len(keys) + (name in grid.flags or len(keys) < len(providers))
        if not most:
            return Reason(", which no key or switch provides")
        if most < count:
            return Reason(f", and there {'is' if most == 1 else 'are'} only {most:,}")
        if not collects(self._mover):
            return Reason(", and this mover picks nothing up and presses nothing", providers)
        if missing := tuple(pos for pos in providers if not self._is_reached(pos)):
            return Reason(f", whose {self._named(missing)} {'are' if missing[1:] else 'is'} out of reach", missing)
        if name not in chain and len(chain) < _LONGEST_CHAIN:
            for pos in providers:
                if cause := self.unmet(needs_of(grid[pos]), (*chain, name)):
                    return Reason(f", whose {self._named((pos,))} {cause.words}", (pos, *cause.cells))
        return Reason(" in turn" if name in chain else ", which no play comes by")

    def _lasting(self, name: str) -> Reason | None:
        """Say why a name that is there at the start is there for good."""
        grid = self._grid
        if name in self._mover.keys:
            spenders = (tile for tile in named_tile_counts(grid) if isinstance(tile, Door) and tile.consumes)
            if not self._mover.opens:
                return Reason("a key that the mover holds and opens no door with")
            if all(door.key != name for door in spenders):
                return Reason("a key that the mover holds and no door uses up")
        if name not in grid.flags:
            return None
        switches = tuple(pos for pos in grid.find(Switch) if name in _cleared_by(grid[pos]))
        if not switches:
            return Reason("which is set at the start, and no switch clears it")
        if not any(map(self._is_reached, switches)):
            return Reason(f"and no play reaches the {self._named(switches)} to clear it", switches)
        return None

    def _named(self, cells: tuple[Pos, ...]) -> str:
        kinds = [type(self._grid[pos]).__name__.lower() for pos in cells]
        nouns = [plural(kind) if kinds.count(kind) > 1 else kind for kind in dict.fromkeys(kinds)]
        return f"{joined(nouns)} at {places(self._grid, cells)}"


def _provided_by(tile: Tile) -> tuple[str, ...]:
    return (*tile.on, *tile.toggle) if isinstance(tile, Switch) else (tile.name,) if isinstance(tile, Key) else ()


def _cleared_by(tile: Tile) -> tuple[str, ...]:
    return (*tile.off, *tile.toggle) if isinstance(tile, Switch) else ()


def hopeless_conditions(grid: Grid, mover: Mover) -> Iterator[str]:
    """Describe each condition that cannot hold wherever the mover goes. Those that fail alike are told once."""
    supply, told = Supply(grid, mover), set()
    for tile in named_tile_counts(grid):
        if (reason := supply.shut(tile)) and reason.words not in told:
            told.add(reason.words)
            yield f"{thing_at(grid, grid.find(tile)[0])} {reason.words}"
    for edge in conditional_edges(grid):
        if (reason := supply.unmet(edge.needs)) and reason.words not in told:
            told.add(reason.words)
            yield f"{edge_between(grid, type(edge).__name__.lower(), edge.a, edge.b)} {reason.words}"


def conditional_edges(grid: Grid) -> list[Link | Fence]:
    wiring = grid._tiles().wiring
    return [*(link for link in wiring.links if link.needs), *wiring.table.all_fences()]


def edge_between(grid: Grid, noun: str, a: Pos, b: Pos) -> str:
    return f"the {noun} from {places(grid, [a])} to {places(grid, [b])}"
