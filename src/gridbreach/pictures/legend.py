"""What the colours and icons of a panel mean, for the raster and the page."""

from collections.abc import Iterator
from typing import NamedTuple

from gridbreach.model.tiles import Conveyor, Crumble, Door, Gate, Ice, Key, Ledge, Solid, Switch, Wall

from . import palette
from .icons import Symbol, icon_name
from .key_styles import key_name_in
from .marks import Marks
from .route_line import line_of
from .tile_layer import TileLayer
from .wording import name_of, tile_words

_MOST_NAMES = 16
_GROUND_WORDS = {Ice: "ice", Conveyor: "conveyor", Crumble: "crumbling floor"}
_MOST_LAKES = 6
_MOST_TERRAINS = 16
_FLAG_WORDS = {"fatal": "fatal step", "blocked": "in the way", "wanted": "missed", "target": "target or edit"}


class Entry(NamedTuple):
    """A few words, and a `line` of a colour or a `symbol` over a `fill`, any of which may be missing."""

    words: str
    symbol: Symbol | None = None
    fill: palette.Colour | None = None
    line: palette.Colour | None = None


def legend_of(layer: TileLayer, marks: Marks) -> list[Entry]:
    flags = {event.flag for event in layer.panel.events}
    return [
        *_route_entries(layer),
        *_area_entries(layer),
        *_tile_entries(layer),
        *_ground_entries(layer),
        *_terrain_entries(layer),
        *_mark_entries(marks),
        *_name_entries(layer),
        *(Entry(words, Symbol(flag)) for flag, words in _FLAG_WORDS.items() if flag in flags),
    ]


def _route_entries(layer: TileLayer) -> Iterator[Entry]:
    play = layer.panel.play
    if play and play.length:
        yield Entry("route", line=palette.ROUTE)
        if line_of(play, curved=False).again.any():
            yield Entry("doubling back", line=palette.RETURN)
        if any(isinstance(layer.tile_at(pos), Wall) for pos in play.changed_by(play.length)):
            yield Entry("broken wall", Symbol("rubble"))


def _area_entries(layer: TileLayer) -> Iterator[Entry]:
    panel = layer.panel
    if panel.reached is not None:
        if not panel.heat:
            yield Entry("reached", fill=palette.REACHED)
        if not (panel.reached | layer.where(Solid, Wall)).all():
            yield Entry("not reached", fill=palette.UNREACHED)
    elif layer.rough is not None and layer.amounts is not None:
        costs = layer.amounts[layer.rough]
        if costs.min() < 1:
            yield Entry("cheap floor", fill=palette.CHEAP_FLOOR)
        if costs.max() > 1:
            yield Entry("dear floor", fill=palette.DEAR_FLOOR)


def _tile_entries(layer: TileLayer) -> Iterator[Entry]:
    tiles = [tile for look, tile in layer.tiles.items() if look not in layer.lakes]
    examples = {type(tile): tile for tile in reversed(tiles) if icon_name(tile) != "plain door"}
    present = set(map(icon_name, tiles))
    yield from (Entry(name, Symbol(name)) for name in ("start", "goal", "bomb", "loot") if name in present)
    if Wall in examples:
        yield Entry("breakable wall", Symbol("wall"), palette.BRICK)
    if "plain door" in present:
        yield Entry("door with no lock", layer.symbol_of(Door()))
    for kind, words in ((Ledge, "one-way ledge"), (Door, "door"), (Switch, "switch"), (Gate, "gate")):
        if kind in examples:
            yield Entry(words, layer.symbol_of(examples[kind]), palette.FLOOR if kind is Switch else None)
    if Gate in examples:
        yield Entry("open gate", layer.symbol_of(examples[Gate])._replace(icon="open gate"))


def _ground_entries(layer: TileLayer) -> Iterator[Entry]:
    entries = {}
    for look, symbol in layer.patterns.items():
        tile = layer.tiles[look]
        if words := "fallen floor" if symbol.icon == "pit" else _GROUND_WORDS.get(type(tile)):
            entries[words] = Entry(words, symbol, layer.fill_of(look))
    yield from entries.values()
    for look in layer.lakes[:_MOST_LAKES]:
        yield Entry(
            tile_words(layer.tiles[look]).replace("a gate", "ground", 1), layer.patterns[look], layer.fill_of(look)
        )


def _terrain_entries(layer: TileLayer) -> Iterator[Entry]:
    entries: dict[str, Entry] = {}
    for look, texture in layer.textures.items():
        words = tile_words(layer.tiles[look])
        entries.setdefault(words, Entry(words, texture._replace(icon=f"large {texture.icon}"), layer.fill_of(look)))
    yield from list(entries.values())[:_MOST_TERRAINS]
    if len(entries) > _MOST_TERRAINS:
        yield Entry(f"and {len(entries) - _MOST_TERRAINS:,} more kinds of terrain")


def _mark_entries(marks: Marks) -> Iterator[Entry]:
    entries: dict[str, Entry] = {}
    for kind, symbol, *_ in marks.cells:
        if kind == "link":
            words = "link, to the same letter" if symbol.colour == palette.LINK else "end of a one-way link"
            entries.setdefault(words, Entry(words, symbol._replace(icon="link")))
        elif kind == "fence":
            words = symbol.icon.rpartition(" ")[0]
            entries.setdefault(words, Entry(words, symbol._replace(icon=f"{words} right"), palette.FLOOR))
        elif kind == "lock":
            entries.setdefault(kind, Entry("needs a key or flag", symbol, palette.FLOOR))
    yield from entries.values()


def _name_entries(layer: TileLayer) -> Iterator[Entry]:
    """Name the keys and flags whose letter is not their name or, if no key is such, show one key."""
    grid, effects = layer.panel.grid, layer.panel.effects
    tiles = [*grid._tiles().by_id.values(), *(effects.holdings if effects else ())]
    keys = set(filter(None, map(key_name_in, tiles)))
    names = [name for name, style in layer.key_styles.items() if style.label != name]
    if keys and keys.isdisjoint(names):
        yield Entry("key", layer.symbol_of(Key(min(keys))))
    for name in names[:_MOST_NAMES]:
        if name in keys:
            yield Entry(tile_words(Key(name)).removeprefix("a "), layer.symbol_of(Key(name)))
        else:
            yield Entry(name_of(name), layer.named_symbol("letter", [name]))
    if rest := names[_MOST_NAMES:]:
        yield Entry(f"and {len(rest):,} more {'keys' if keys.issuperset(rest) else 'names'}")
