"""One map with one answer on it, described without regard to how it will be drawn."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridbreach.model.encoding import BLOCK
from gridbreach.model.grid import Grid
from gridbreach.model.position import Pos
from gridbreach.model.route import Route, Step
from gridbreach.model.tiles import Bomb, Gate, Key, Loot, Plate, Switch, Tile, ground_of

from .wording import abridged, place_on

if TYPE_CHECKING:
    from PIL import Image

_MOST_LISTED = 30

# Why a cell is singled out: the fatal step, something in the way, something wanted, or a cell of interest.
Flag: TypeAlias = Literal["fatal", "blocked", "wanted", "target"]

# How many of each Key are held; Bomb() counts the breaks left, Loot() the loot, and a `flag_item` is 1 while it is set.
# A Plate counts those of its name that have a block, and Wall() the walls broken where breaks have no limit.
Holdings: TypeAlias = Mapping[Tile, float]


def flag_item(name: str) -> Tile:
    """Return what stands for a flag among holdings."""
    return Switch(on=name)


def flags_held(names: Iterable[str]) -> dict[Tile, float]:
    return {flag_item(name): 1 for name in sorted(names)}


def held_by(grid: Grid) -> dict[Tile, float]:
    """Return what a grid itself adds to the holdings: its flags, and its plates that have a block."""
    return flags_held(grid.flags) | {Plate(name): count for name, count in grid._tiles().plated.items()}


def ground_under(grid: Grid) -> Grid:
    """Return a grid with its blocks lifted off."""
    blocks = grid._definitions.blocks()
    ground = grid.copy() if blocks else grid
    for tile_id, block in blocks:
        ground._fill(grid._board.cells_with(BLOCK, tile_id), block.over)
    return ground


def plate_names(grid: Grid) -> set[str]:
    return {tile.name for tile in map(ground_of, grid._tiles().by_id.values()) if isinstance(tile, Plate)}


def gains_from(tile: Tile, held: Holdings) -> Holdings:
    """Return the holdings that a tile alters in an exploration, where nothing is used up and no flag is cleared."""
    if isinstance(tile, Switch):
        return flags_held((*tile.on, *tile.toggle))
    if not isinstance(tile, Key | Bomb | Loot):
        return {}
    item, count = (Key(tile.name), tile.count) if isinstance(tile, Key) else (type(tile)(), 1)
    return {item: held.get(item, 0) + count}


def timed_steps(route: Route) -> Iterator[tuple[int, Step]]:
    """Yield each step with its moment. One that stays in its cell, as after a link to an item, takes no time."""
    moment, here = 0, Pos(*route.xy[0].tolist())
    for step in route.steps:
        moment += step.pos != here or step.action == "travel"
        here = here if step.action == "use" else step.pos
        yield moment, step


class Event(NamedTuple):
    """Something that is numbered on the map and listed beside it. `moment` is when a replay reaches it."""

    pos: Pos
    text: str
    moment: int = 0
    flag: Flag | None = None


class Change(NamedTuple):
    """What happens at one moment: the cells that it breaks, opens or empties, and the holdings that it alters.

    moved: the new tile of each cell where a block or a pit comes or goes.
    push: where a pushed block was, and where it stops or sinks.
    """

    moment: int
    cells: list[Pos]
    holdings: Holdings
    moved: Mapping[Pos, Tile] = {}
    push: tuple[Pos, Pos] | None = None


@dataclass(frozen=True)
class Effects:
    """What is held at first, and the changes in order of time."""

    holdings: Holdings
    changes: list[Change]

    def changed_by(self, moment: int) -> list[Pos]:
        return [pos for change in self.changes if change.moment <= moment for pos in change.cells]

    def holdings_at(self, moment: int) -> Holdings:
        held = dict(self.holdings)
        for change in self.changes:
            if change.moment <= moment:
                held.update(change.holdings)
        return {item: count for item, count in held.items() if count}


@dataclass(frozen=True)
class Play(Effects):
    """A route and its effects. At moment `n`, the mover stands on the route's cell `walked[n]`."""

    route: Route
    size: int
    # The indices of the cells that a link leads to.
    arrivals: list[int]
    # The moments at which the mover stays where it is, to use something.
    uses: list[int]

    @property
    def length(self) -> int:
        return len(self.route.xy) - 1 + len(self.uses)

    @cached_property
    def walked(self) -> NDArray[np.intp]:
        moments = np.arange(self.length + 1)
        return moments - np.searchsorted(self.uses, moments, side="right")

    @property
    def start(self) -> Pos:
        return Pos(*self.route.xy[0].tolist())

    @property
    def end(self) -> Pos:
        return Pos(*self.route.xy[-1].tolist())

    @cached_property
    def costs(self) -> NDArray[np.float64]:
        """What has been paid by each moment."""
        paid = np.zeros(self.length + 1)
        for moment, step in timed_steps(self.route):
            paid[moment] += step.cost
        return paid.cumsum()

    @property
    def travelled(self) -> set[Pos]:
        """Both ends of each link that is taken."""
        return {self.route.cells[index - before] for index in self.arrivals for before in (0, 1)}


@dataclass(frozen=True)
class Heat:
    """A number for each cell that the panel has reached. The numbers of waves are also their moments."""

    caption: str
    values: NDArray[Any]
    low: float
    high: float
    spreads: bool = False

    def shares(self, cells: NDArray[np.bool_]) -> NDArray[np.float64]:
        """Return how far from `low` to `high` the number of each of these cells lies."""
        return np.asarray((self.values[cells] - self.low) / (self.high - self.low or 1), np.float64)


@dataclass(frozen=True)
class Panel:
    """A private copy of a grid, and what to show on it.

    tab: names it on a page, if its heading does not tell it from the others.
    goals: cells to show as goals in place of the grid's own.
    reached: the cells that the answer covers; the others are greyed.
    notes: lines that follow the events, and belong to no cell.
    holdings: what is held at first, if there is no play to say so.
    art: the editor's own picture of each map that is to show one, by the map's name.
    animate: turns a still panel into a replay. That takes time, so only pictures that move call it.
    """

    grid: Grid
    summary: str
    start: Pos | None
    heading: str = ""
    tab: str = ""
    goals: tuple[Pos, ...] | None = None
    play: Play | None = None
    reached: NDArray[np.bool_] | None = None
    heat: Heat | None = None
    events: tuple[Event, ...] = ()
    notes: tuple[str, ...] = ()
    holdings: Holdings = field(default_factory=dict)
    art: Mapping[str, Image.Image] = field(default_factory=dict)
    animate: Callable[[Panel], Panel] | None = None

    def place(self, pos: Pos) -> str:
        return place_on(self.grid, pos)

    @cached_property
    def ground(self) -> Grid:
        return ground_under(self.grid)

    def animated(self) -> Panel:
        return self.animate(self) if self.animate else self

    @property
    def listed(self) -> list[tuple[int, Event] | int]:
        """The events with their numbers. In a long list, a count stands for those in the middle."""
        return abridged(list(enumerate(self.events, start=1)), _MOST_LISTED)

    @cached_property
    def duration(self) -> int:
        """The last moment of a replay: 0 if nothing moves."""
        if self.play:
            return self.play.length
        last_wave = int(self.heat.high) if self.heat and self.heat.spreads else 0
        return max([last_wave, *(event.moment for event in self.events)])

    @cached_property
    def effects(self) -> Effects | None:
        """Those of the play. With no play, each unflagged event after moment 0 opens, empties or presses its cell."""
        if self.play:
            return self.play
        first = {**self.holdings, **held_by(self.grid)}
        held, changes, plates = dict(first), [], plate_names(self.grid)
        for event in sorted(self.events, key=lambda event: event.moment):
            if event.moment and not event.flag:
                gains = gains_from(tile := self.ground[event.pos], held)
                if isinstance(tile, Gate):
                    # It is not known which plates get a block, but only that enough of them do.
                    needs = ((Plate(name), count) for name, count in tile.needs.items() if name in plates)
                    gains = {plate: max(count, held.get(plate, 0)) for plate, count in needs}
                held.update(gains)
                changes.append(Change(event.moment, [] if isinstance(tile, Switch | Gate) else [event.pos], gains))
        return Effects(first, changes) if changes or first else None
