"""The starter legend: what an editor's map holds, written as rules for the user to fill in."""

import glob
import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import pairwise, zip_longest
from pathlib import Path

from gridbreach.model.wording import counted

from ..errors import listed
from ..legend import NeedsLegend
from ..legend.properties import Properties, items_of, spelling
from ..legend.things import Thing
from ..legend.toml_writing import toml_key, toml_value
from ..links.hints import wiring_hints
from .editor_map import Figure, Patch, census

_MOST_RULES_PER_PROPERTY = 16
_MOST_LISTED = 24
_LONGEST_SAMPLE = 80
_ADVICE = [
    "Give a tile to each rule that matters, and delete the others, because later rules win.",
    'Tiles: "floor", "solid", "wall", "start", "goal", "loot", "bomb",',
    '  { kind = "key", name = "gold" }, { kind = "door", key = "{a property}" },',
    '  { kind = "door", key = false }, { kind = "floor", cost = 3, terrain = "water" },',
    '  { kind = "switch", on = "lever" }, { kind = "gate", needs = "lever" }, "ice", "crumble"',
]

# Things, each with the selectors of a rule that it falls under.
_Selections = Iterator[tuple[Thing, Mapping[str, object]]]


class _Toml(str):
    """A value that is already written out."""


def needs_legend(name: str, contents: Iterable[Patch | Figure], maps: Collection[str], remark: str = "") -> NeedsLegend:
    """Return the error for a map that came without a legend. Every rule says "floor": nothing is guessed.

    `maps` are the names that a link could lead to.
    """
    groups: dict[tuple[tuple[str, str], ...], Counter[Thing]] = defaultdict(Counter)
    counts = census(contents)
    for select in (_by_layer, _by_layer_trait, _by_trait, _by_object):
        for thing, selectors in select(list(counts)):
            values = (value if isinstance(value, _Toml) else toml_value(value) for value in selectors.values())
            groups[tuple(zip(selectors, values, strict=True))][thing] = counts[thing]
    heading = [f"A starter legend for {Path(name).name}", *_ADVICE, *([remark] if remark else [])]
    sections = ["\n".join([*map(_comment, heading), 'default = "floor"'])]
    for written, things in groups.items():
        lines = [*map(_comment, _described(things)), "[[match]]", *map(" = ".join, written), 'tile = "floor"']
        sections.append("\n".join(lines))
    for hint in wiring_hints([thing for thing in counts if thing.sort == "object"], maps):
        sections.append("\n".join(map(_comment, hint)))
    return NeedsLegend(name, "\n\n".join(sections) + "\n")


def _layer(thing: Thing) -> dict[str, object]:
    return {"layer": glob.escape(thing.layer.name)}


def _by_layer(things: list[Thing]) -> _Selections:
    # Tiles are often decoration, so their rules come first, where they override nothing.
    yield from ((thing, _layer(thing)) for thing in things if thing.sort == "tile")
    yield from ((thing, _layer(thing) | {"value": thing.value}) for thing in things if thing.sort == "value")


def _by_layer_trait(things: list[Thing]) -> _Selections:
    yield from ((thing, {"layer_class": name}) for thing in things for name in thing.layer.classes)
    yield from _by_property(things, "layer_properties", lambda thing: thing.layer.properties)


def _by_trait(things: list[Thing]) -> _Selections:
    tiles = [thing for thing in things if thing.sort == "tile"]
    if len({tile.tileset for tile in tiles}) > 1:
        yield from ((tile, {"tileset": tile.tileset}) for tile in tiles if tile.tileset)
    yield from ((thing, {"tag": tag}) for thing in things for tag in thing.tags)
    yield from ((tile, {"class": tile.class_name}) for tile in tiles if tile.class_name)
    yield from ((tile, {"collision": True}) for tile in tiles if tile.collision)
    yield from _by_property(tiles, "properties", lambda tile: tile.properties)
    for tile in tiles:
        empty = [name for name, value in tile.properties.items() if value is not None and not spelling(value)]
        yield from ((tile, {"has": glob.escape(name), "properties": {name: ""}}) for name in empty)


def _by_property(things: list[Thing], selector: str, properties_of: Callable[[Thing], Properties]) -> _Selections:
    """Yield a rule for each value of each property, or one that lists them all if they are very many."""
    found = [
        (thing, name, item)
        for thing in things
        for name, value in properties_of(thing).items()
        for item in items_of(value)
        if spelling(item) and not isinstance(item, list | dict)
    ]
    values: dict[str, dict[str, object]] = defaultdict(dict)
    for _, name, item in found:
        values[name][spelling(item)] = item
    # Writing a long list out once for each thing would take quadratic time.
    lists = {name: _Toml(toml_value({name: list(items.values())})) for name, items in values.items()}
    for thing, name, item in found:
        yield thing, {selector: lists[name] if len(values[name]) > _MOST_RULES_PER_PROPERTY else {name: item}}


def _by_object(things: list[Thing]) -> _Selections:
    objects = [thing for thing in things if thing.sort == "object"]
    # The general rules come first, so that the particular ones win.
    yield from ((thing, _layer(thing)) for thing in objects if not thing.class_name and not thing.name)
    yield from ((thing, {"name": thing.name}) for thing in objects if thing.name and not thing.class_name)
    yield from ((thing, {"class": thing.class_name}) for thing in objects if thing.class_name)


def _described(things: Counter[Thing]) -> Iterator[str]:
    first = next(iter(things))
    layers = dict.fromkeys(toml_value("/".join(thing.layer.path)) for thing in things)
    yield f"{counted(things.total(), 'object' if first.sort == 'object' else 'cell')} in {listed(layers, 6)}"
    values = sorted({thing.value for thing in things if thing.value is not None})
    if values and first.sort != "value":
        yield "value: " + listed([str(value) for value in values], _MOST_LISTED)
    if names := dict.fromkeys(toml_value(thing.name) for thing in things if thing.name):
        yield "name: " + listed(names, _MOST_LISTED)
    properties: dict[str, Counter[str]] = defaultdict(Counter)
    for thing in things if first.sort == "object" else ():
        for name, value in thing.properties.items():
            properties[name].update(map(_written, items_of(value)))
    for name, written in properties.items():
        yield f"property {toml_key(name)}: {listed(_shortened(_most_telling_first(written)), _MOST_LISTED)}"


def _written(value: object) -> str:
    return "..." if isinstance(value, dict | list) and value else toml_value(value if spelling(value) else "")


def _most_telling_first(values: Counter[str]) -> list[str]:
    """If there are too many values to list, take one with each first word in turn, the rarest words first."""
    if len(values) <= _MOST_LISTED:
        return list(values)
    families: dict[str, list[str]] = defaultdict(list)
    for value in values:
        families[re.split(r"[\s\d,:(]", value, maxsplit=1)[0]].append(value)
    return [value for rank in zip_longest(*sorted(families.values(), key=len)) for value in rank if value]


def _shortened(values: Collection[str]) -> list[str]:
    """Cut long values short, but keep the part where each first differs from the one that is most like it."""
    ordered = sorted(values)
    shared = dict.fromkeys(values, 0)
    for pair in pairwise(ordered):
        length = len(os.path.commonprefix(pair))  # noqa: RUF071 (these are not paths)
        shared.update({value: max(shared[value], length) for value in pair})
    return [_cut(value, differs_at) for value, differs_at in shared.items()]


def _cut(text: str, differs_at: int) -> str:
    quarter = _LONGEST_SAMPLE // 4
    if len(text) > _LONGEST_SAMPLE and differs_at > 2 * quarter:
        text = f"{text[:quarter]}...{text[differs_at - quarter :]}"
    return text if len(text) <= _LONGEST_SAMPLE else text[: _LONGEST_SAMPLE - 3] + "..."


def _comment(text: str) -> str:
    return "# " + "".join(character if character.isprintable() else "?" for character in text)
