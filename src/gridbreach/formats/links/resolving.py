"""A legend's links, fences and flags, laid on a grid whose maps are all read."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from gridbreach.model.errors import LevelError
from gridbreach.model.grid import Grid
from gridbreach.model.position import Pos, cell_of
from gridbreach.model.tiles import Solid

from ..errors import SourceLocation
from ..legend.legend import Spot
from ..request import Request
from .pending import Arrival, Departure

if TYPE_CHECKING:
    from .specs import GlyphEnd, Pairing, Terms

MAX_LINKS = 1_000_000
_EVERY_MAP = "*"


def wired(grid: Grid, request: Request, *, cut_out: bool = False) -> Grid:
    """Return the grid, edited. If it is `cut_out` of a game, what lies on other maps is left out with no warning."""
    legend = request.legend
    if not (legend.flags or legend.fences or legend.links or request.pending.departures):
        return grid
    wiring = _Wiring(grid, request, cut_out)
    grid.flags = legend.flags
    for pairing in legend.fences:
        wiring.add_fences(pairing)
    for pairing in legend.links:
        wiring.add_links(pairing)
    for departure in request.pending.departures:
        wiring.add_departure(departure)
    request.notes.extend(wiring.notes)
    return grid


def position_of(grid: Grid, spot: Spot) -> Pos:
    """Return where a cell lies on the grid. One that is not there is a ValueError."""
    if spot.map:
        return grid.at(*spot)
    cell_of(grid._board, (spot.x, spot.y))
    return Pos(spot.x, spot.y)


class _Wiring:
    def __init__(self, grid: Grid, request: Request, cut_out: bool) -> None:
        self._grid, self._request, self._cut_out = grid, request, cut_out
        self._maps, self._count = grid._atlas.by_name, 0
        self.notes: dict[str, None] = {}
        self._on_map: dict[str, list[Arrival]] = defaultdict(list)
        self._by_iid: dict[str, list[Arrival]] = defaultdict(list)
        for arrival in request.pending.arrivals:
            self._on_map[arrival.spots[0].map].append(arrival)
            if isinstance(arrival.thing.id, str):
                self._by_iid[arrival.thing.id].append(arrival)

    def add_fences(self, pairing: Pairing) -> None:
        try:
            froms, tos = ([position_of(self._grid, spot) for spot in self._spots(end)] for end in pairing.ends)
            if not all(isinstance(end, Spot) for end in pairing.ends):
                wanted = set(tos)
                pairs = [(a, b) for a in froms for b in _neighbours(a) if b in wanted]
            else:
                pairs = [(a, b) for a in froms for b in tos]
            for a, b in pairs:
                self._grid.fence(a, b, both=pairing.terms.both, needs=pairing.terms.needs)
        except ValueError as error:
            raise pairing.place.error(f"this fence does not fit {self._request.name}: {error}") from None
        if not pairs and froms and tos:
            self._warn("the fence between {} and {} is left out: they are nowhere side by side".format(*pairing.ends))

    def add_links(self, pairing: Pairing) -> None:
        link = "the link from {} to {}".format(*pairing.ends)
        try:
            froms, tos = map(self._spots, pairing.ends)
            # A legend may serve many levels, and not each of them has stairs.
            if not (froms and tos) and (self._cut_out or not (froms or tos or self._request.in_game)):
                return
            if not (froms and tos):
                raise ValueError(f"there is no {pairing.ends[bool(froms)]}")
            if froms == tos and len(tos) == 1:
                raise ValueError(f"both of its ends are at {tos[0]}")
            self._link(link, froms, tos, pairing.terms, pairing.place)
        except LevelError:
            raise
        except ValueError as error:
            self._warn(f"{link} is left out: {error}")

    def add_departure(self, departure: Departure) -> None:
        thing, froms, template, destination = departure
        name = self._map_called(destination.map, froms[0].map)
        if self._cut_out and name not in (*self._maps, _EVERY_MAP):
            return
        link = f"the link from {thing} at {froms[0]} to {destination.describe(name)}"
        try:
            tos = [Spot(name, *destination.cell)] if destination.cell else list(self._found(departure, name))
            if tos:
                self._link(link, froms, tos, destination.terms, template.place)
            elif not self._cut_out:
                self._check_map(name)
                raise ValueError("there is no such thing")
        except LevelError:
            raise
        except ValueError as error:
            self._warn(f"{link} is left out: {error}")

    def _map_called(self, written: str | None, own: str) -> str:
        """Editors name a map by its file, too. A level comes first from the project or world of the link's own."""
        if written is None:
            return own
        stem = PurePosixPath(written.replace("\\", "/")).stem
        names = (f"{own.rpartition('/')[0]}/{written}", written, stem)
        return next((name for name in names if name in self._maps), stem or written)

    def _check_map(self, name: str) -> None:
        if name != _EVERY_MAP and name not in self._maps:
            self._grid.at(name, 0, 0)

    def _found(self, departure: Departure, name: str) -> Iterator[Spot]:
        selectors = departure.destination.selectors
        candidates: Iterable[Arrival] = self._request.pending.arrivals if name == _EVERY_MAP else self._on_map[name]
        # An iid is unique in the whole game, so it needs no map.
        if departure.destination.map is None and any(iid in self._by_iid for iid in selectors.ids):
            candidates = (arrival for iid in selectors.ids for arrival in self._by_iid.get(iid, ()))
        for thing, spots in candidates:
            if selectors.select(thing) and (thing is not departure.thing or thing.sort != "object"):
                yield from spots

    def _spots(self, end: Spot | GlyphEnd) -> list[Spot]:
        if end.map and end.map not in self._maps and self._cut_out:
            return []
        if isinstance(end, Spot):
            if not end.map and self._request.in_game and len(self._maps) > 1:
                raise ValueError(f'{end} names no map; write it as "MAP:{end.x},{end.y}"')
            return [end]
        if end.map:
            self._check_map(end.map)
        glyphs = self._request.pending.glyphs
        return [spot for name in ([end.map] if end.map else glyphs) for spot in glyphs.get(name, {}).get(end.glyph, ())]

    def _link(self, link: str, froms: Sequence[Spot], tos: Sequence[Spot], terms: Terms, place: SourceLocation) -> None:
        grid = self._grid
        self._count += len(froms) * len(tos)
        if self._count > MAX_LINKS:
            raise place.error(f"this makes over the limit of {MAX_LINKS:,} links; narrow its ends")
        starts, ends = ([position_of(grid, spot) for spot in spots] for spots in (froms, tos))
        for spot, end in (*zip(tos, ends, strict=True), *(zip(froms, starts, strict=True) if terms.both else ())):
            if isinstance(tile := grid[end], Solid):
                unless = "" if tile.terrain is None else f" without a cost for {tile.terrain!r}"
                self._warn(f"{link} cannot be taken{unless}: {spot} is solid; move that end, or clear the cell")
        for a in starts:
            for b in ends:
                if a != b:
                    grid.link(a, b, **terms._asdict())

    def _warn(self, remark: str) -> None:
        self.notes[f"{self._request.name}: {remark}"] = None


def _neighbours(pos: Pos) -> list[Pos]:
    return [Pos(pos.x + dx, pos.y + dy) for dx, dy in ((1, 0), (0, 1), (-1, 0), (0, -1))]
