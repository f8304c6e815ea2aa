"""What the colours and icons of a panel mean, for the raster and the page."""

from collections.abc import Iterator
from typing import NamedTuple

from gridbreach.model.tiles import Door, Key, Ledge, Solid, Tile, Wall

from . import palette
from .icons import icon_name
from .route_line import line_of
from .tile_layer import TileLayer
from .wording import tile_words

_MOST_NAMES = 16
_FLAG_WORDS = {"fatal": "fatal step", "blocked": "in the way", "wanted": "missed", "target": "target or edit"}


class Entry(NamedTuple):
    """A few words and their symbol: a `line` of a colour, or an `icon` over a `fill`, either of which may be missing.

    tile: the key or door whose colour and letter the icon takes.
    """

    words: str
    icon: str | None = None
    fill: palette.Colour | None = None
    line: palette.Colour | None = None
    tile: Key | Door | None = None


def legend_of(layer: TileLayer) -> list[Entry]:
    flags = {event.flag for event in layer.panel.events}
    flagged = [Entry(words, flag) for flag, words in _FLAG_WORDS.items() if flag in flags]
    return [*_route_entries(layer), *_area_entries(layer), *_tile_entries(layer), *_key_entries(layer), *flagged]


def _route_entries(layer: TileLayer) -> Iterator[Entry]:
    play = layer.panel.play
    if play and play.length:
        yield Entry("route", line=palette.ROUTE)
        if line_of(play, curved=False).again.any():
            yield Entry("doubling back", line=palette.RETURN)
        if any(isinstance(layer.tile_at(pos), Wall) for pos in play.changed_by(play.length)):
            yield Entry("broken wall", "rubble")


def _area_entries(layer: TileLayer) -> Iterator[Entry]:
    panel = layer.panel
    if panel.reached is not None:
        if not panel.heat:
            yield Entry("reached", fill=palette.REACHED)
        if not (panel.reached | layer.where(Solid, Wall)).all():
            yield Entry("not reached", fill=palette.UNREACHED)
    elif layer.terrain is not None and layer.amounts is not None:
        costs = layer.amounts[layer.terrain]
        if costs.min() < 1:
            yield Entry("cheap floor", fill=palette.CHEAP_FLOOR)
        if costs.max() > 1:
            yield Entry("dear floor", fill=palette.DEAR_FLOOR)


def _tile_entries(layer: TileLayer) -> Iterator[Entry]:
    examples: dict[type[Tile], Tile] = {type(tile): tile for tile in reversed(layer.tiles.values())}
    present = set(map(icon_name, examples.values()))
    yield from (Entry(name, name) for name in ("start", "goal", "bomb", "loot") if name in present)
    if Wall in examples:
        yield Entry("breakable wall", "wall", palette.BRICK)
    if Ledge in examples:
        yield Entry("one-way ledge", icon_name(examples[Ledge]))
    if isinstance(door := examples.get(Door), Door):
        yield Entry("door", "door", tile=door)


def _key_entries(layer: TileLayer) -> Iterator[Entry]:
    """Name the keys whose letter is not their name or, if there are none, show one key."""
    keys = [Key(name) for name, style in layer.key_styles.items() if style.label != name]
    if layer.key_styles and not keys:
        yield Entry("key", "key", tile=Key(next(iter(layer.key_styles))))
    yield from (Entry(tile_words(key).removeprefix("a "), "key", tile=key) for key in keys[:_MOST_NAMES])
    if len(keys) > _MOST_NAMES:
        yield Entry(f"and {len(keys) - _MOST_NAMES:,} more keys")
