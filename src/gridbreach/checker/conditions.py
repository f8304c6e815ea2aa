"""Which conditions can never hold, and why. The reasoning is generous, so "never" is a proof and "maybe" is not."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from gridbreach.model.caching import cached_property
from gridbreach.model.grid import Grid, named_tile_counts
from gridbreach.model.mover import Mover, collects
from gridbreach.model.position import Pos
from gridbreach.model.tiles import Block, Door, Gate, Key, Plate, Switch, Tile, ground_of, is_solid_thing, needs_of
from gridbreach.model.wiring import Fence, Link
from gridbreach.model.wording import counted, edge_between, item_at, needed, things_at

from .block_ranges import BlockRanges
from .cells import IsReached, is_faced, is_fenced_off, lying_in

# A switch may need a flag whose switch needs another. An explanation follows this many of them.
_LONGEST_CHAIN = 3
FENCED_OFF = "can be reached only from a fenced side"


class Reason(NamedTuple):
    """Some words, and the keys, bombs, switches, plates or blocks that they name.

    missing: those that the words end by calling out of reach.
    starved: plates or pits that there are not enough blocks for.
    """

    words: str
    cells: tuple[Pos, ...] = ()
    missing: tuple[Pos, ...] = ()
    starved: tuple[Pos, ...] = ()

    def after(self, words: str, *cells: Pos) -> "Reason":
        return self._replace(words=words + self.words, cells=(*cells, *self.cells))


class Supply:
    """The most of each name that a mover can have, if it gets to just the cells that `is_reached` allows."""

    def __init__(
        self, grid: Grid, mover: Mover, is_reached: IsReached | None = None, *, counts_only: bool = False
    ) -> None:
        """With `counts_only`, any block may get to any plate, and the grid need not be as the mover sees it."""
        self._grid, self._mover, self._is_reached, self._counts_only = grid, mover, is_reached, counts_only
        self.blocks = BlockRanges(grid, mover, (lambda _: True) if counts_only else is_reached)

    def gets_to(self, pos: Pos) -> bool:
        return self._is_reached is None or self.blocks.gets_to(pos)

    @cached_property
    def providers(self) -> dict[str, list[Pos]]:
        """The keys of each name, and the switches that can set it."""
        providers = defaultdict(list)
        for pos in (*lying_in(self._grid, Key), *self._grid.find(Switch)):
            for name in _provided_by(self._ground(pos)):
                providers[name].append(pos)
        return providers

    @cached_property
    def _plates(self) -> dict[str, dict[Pos, Plate]]:
        plates: dict[str, dict[Pos, Plate]] = defaultdict(dict)
        for pos in lying_in(self._grid, Plate):
            if isinstance(plate := self._ground(pos), Plate):
                plates[plate.name][pos] = plate
        return plates

    def _ground(self, pos: Pos) -> Tile:
        return ground_of(self._grid[pos])

    @cached_property
    def _obtainable(self) -> tuple[Counter[str], set[str]]:
        """The keys and pressed plates, and the flags, that a play could come by if nothing were spent or cleared."""
        keys, flags = Counter(dict(self._mover.keys)), set(self._grid.flags)
        for name, plates in self._plates.items():
            keys[name] += self._most_pressed([pos for pos in plates if not plates[pos].latches])
            if collects(self._mover) and self._most_pressed([pos for pos in plates if plates[pos].latches]):
                flags.add(name)
        cells = {pos for cells in self.providers.values() for pos in cells} if collects(self._mover) else set()
        todo = list(filter(self.gets_to, cells))
        waiting: dict[str, list[Pos]] = defaultdict(list)
        while todo:
            tile = self._ground(pos := todo.pop())
            if short := [name for name, count in needs_of(tile).items() if keys[name] + (name in flags) < count]:
                waiting[short[0]].append(pos)
                continue
            for name in _provided_by(tile):
                if isinstance(tile, Key):
                    keys[name] += tile.count
                else:
                    flags.add(name)
                todo += waiting.pop(name, [])
        return keys, flags

    def _most_pressed(self, plates: list[Pos]) -> int:
        if self._counts_only:
            return min(len(plates), self.blocks.count)
        comers = list(map(self.blocks.reaching, plates))
        return min(sum(map(bool, comers)), len(set().union(*comers)), self.blocks.count)

    def keys_of(self, name: str) -> dict[Pos, int]:
        """Return how many keys of a name each cell gives."""
        return {pos: key.count for pos in self.providers[name] if isinstance(key := self._ground(pos), Key)}

    def unmet(self, needs: Mapping[str, int], chain: tuple[str, ...] = (), verb: str = "needs") -> Reason | None:
        """Say, as in "needs 'lever', whose switch at (9, 1) is out of reach", why a condition never holds."""
        for name, count in needs.items():
            keys, flags = self._obtainable
            if keys[name] + (name in flags) < count:
                return self._shortage(name, count, chain).after(f"{verb} {needed({name: count})}")
        return None

    def shut(self, tile: Tile, chain: tuple[str, ...] = ()) -> Reason | None:
        """Say why a gate is never open, or why any other tile never has what it needs."""
        for name in tile.unless if isinstance(tile, Gate) else ():
            if name in needs_of(tile):
                return Reason(f"needs {name!r} and is also shut by it")
            if lasting := self._lasting(name):
                return lasting.after(f"is shut by {name!r}, ")
        return self.unmet(needs_of(tile), chain, "costs" if is_trade(tile) else "needs")

    def out_of_reach(self, cells: Sequence[Pos], noun: str = "") -> Reason:
        """Say, as in "switch at (9, 1) is out of reach", that no play gets to these things."""
        grid, cells = self._grid, tuple(cells)
        things, is_reached = things_at(grid, cells, noun), self._is_reached
        if is_reached and all(is_solid_thing(grid[pos]) and is_fenced_off(grid, pos, is_reached) for pos in cells):
            return Reason(f"{things} {FENCED_OFF}", cells, cells)
        return Reason(f"{things} {'are' if cells[1:] else 'is'} out of reach", cells, cells)

    def _shortage(self, name: str, count: int, chain: tuple[str, ...]) -> Reason:
        grid, providers, keys = self._grid, tuple(self.providers[name]), self.keys_of(name)
        plates = self._plates[name]
        latches = sum(plate.latches for plate in plates.values())
        has_flag = name in grid.flags or len(keys) < len(providers) or latches > 0
        most = self._mover.keys.get(name, 0) + sum(keys.values()) + len(plates) - latches + has_flag
        if not most:
            return Reason(", which no key or switch provides")
        if most < count:
            noun = "" if most != len(plates) else " such plate" + "s" * (most > 1)
            return Reason(f", and there {'is' if most == 1 else 'are'} only {most:,}{noun}")
        if providers and not collects(self._mover):
            return Reason(", and this mover picks nothing up and presses nothing", providers)
        if missing := [pos for pos in providers if not self.gets_to(pos)]:
            return self.out_of_reach(missing).after(", whose ")
        if name not in chain and len(chain) < _LONGEST_CHAIN:
            for pos in providers:
                if cause := self.shut(self._ground(pos), (*chain, name)):
                    return cause.after(f", whose {things_at(grid, [pos])} ", pos)
        if plates and (cause := self._unpressed(plates, count)):
            return cause.after(", and ")
        return Reason(" in turn" if name in chain else ", which no play comes by")

    def _unpressed(self, plates: dict[Pos, Plate], count: int) -> Reason | None:
        """Say why blocks never press `count` of these plates."""
        grid, blocks = self._grid, self.blocks
        if not collects(self._mover):
            return Reason("this mover pushes no blocks", tuple(plates))
        wanted = [pos for pos in plates if not plates[pos].latches] or list(plates)[:1]
        free = tuple(pos for pos in plates if not isinstance(grid[pos], Block))
        if blocks.count < min(count, len(wanted)):
            have = f"only {counted(blocks.count, 'block')}" if blocks.count else "no block"
            words = f"there {'are' if blocks.count > 1 else 'is'} {have} for the {things_at(grid, list(plates))}"
            return Reason(words, free, starved=free)
        if self._counts_only:
            return None
        if far := [pos for pos in plates if not blocks.reaching(pos)]:
            return self.no_block_for(far, f"the {things_at(grid, far)}").after("", *far)
        useful = {pos for plate in wanted for pos in blocks.reaching(plate)}
        if len(useful) < len(wanted) and (idle := tuple(pos for pos in grid.find(Block) if pos not in useful)):
            words = f"the {things_at(grid, idle, 'block')} can get to no such plate, which leaves too few"
            return Reason(words, idle, starved=free)
        return None

    def no_block_for(self, targets: Sequence[Pos], name: str) -> Reason:
        """Account for plates or a pit that no block gets to, by any block that would if the mover got to it."""
        grid, cause, is_reached = self._grid, Reason(""), self._is_reached
        if is_reached:
            unhindered = BlockRanges(grid, self._mover)
            comers = {pos for target in targets for pos in unhindered.reaching(target)}
            if far := [pos for pos in grid.find(Block) if pos in comers and not is_faced(grid, pos, is_reached)]:
                cause = self.out_of_reach(far, "block").after(": the ")
        return cause.after(f"no block can get to {name}")._replace(starved=tuple(targets))

    def _lasting(self, name: str) -> Reason | None:
        """Say why a name that is there at the start is there for good."""
        grid, tiles = self._grid, list(map(ground_of, named_tile_counts(self._grid)))
        if name in self._mover.keys and not any(is_trade(tile) and name in needs_of(tile) for tile in tiles):
            if not self._mover.opens:
                return Reason("a key that the mover holds and opens no door with")
            if not any(isinstance(tile, Door) and tile.consumes and tile.key == name for tile in tiles):
                return Reason("a key that the mover holds and no door uses up")
        for pos, plate in self._plates[name].items():
            is_pressed = isinstance(grid[pos], Block) and not plate.latches
            if is_pressed and not self.gets_to(pos) and pos not in self.blocks.homes:
                return Reason(f"and no play moves the block off the {things_at(grid, [pos])}", (pos,))
        if name not in grid.flags:
            return None
        switches = tuple(pos for pos in grid.find(Switch) if name in _cleared_by(grid[pos]))
        if not switches:
            return Reason("which is set at the start, and no switch clears it")
        if not any(map(self.gets_to, switches)):
            return self.out_of_reach(switches).after("which is set at the start, and whose ")
        return None


def is_trade(tile: Tile) -> bool:
    return isinstance(tile, Key) and tile.consumes


def _provided_by(tile: Tile) -> tuple[str, ...]:
    return (*tile.on, *tile.toggle) if isinstance(tile, Switch) else (tile.name,) if isinstance(tile, Key) else ()


def _cleared_by(tile: Tile) -> tuple[str, ...]:
    return (*tile.off, *tile.toggle) if isinstance(tile, Switch) else ()


def hopeless_conditions(grid: Grid, mover: Mover) -> Iterator[str]:
    """Describe each condition that cannot hold wherever the mover goes. Those that fail alike are told once."""
    supply, told = Supply(grid, mover, counts_only=True), set()
    for tile in named_tile_counts(grid):
        if (reason := supply.shut(ground_of(tile))) and reason.words not in told:
            told.add(reason.words)
            yield f"{item_at(grid, grid.find(tile)[0])} {reason.words}"
    for edge in conditional_edges(grid):
        if (reason := supply.unmet(edge.needs)) and reason.words not in told:
            told.add(reason.words)
            yield f"{edge_between(grid, type(edge).__name__.lower(), edge.a, edge.b)} {reason.words}"
    if reason := supply.unmet(grid.wins_with):
        yield f"wins_with {reason.words}"


def conditional_edges(grid: Grid) -> list[Link | Fence]:
    wiring = grid._tiles().wiring
    return [*(link for link in wiring.links if link.needs), *wiring.table.all_fences()]
