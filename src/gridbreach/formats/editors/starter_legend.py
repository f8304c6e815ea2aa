"""The starter legend: what an editor's map holds, written as rules for the user to fill in."""

import glob
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from gridbreach.model.wording import counted

from ..errors import listed
from ..legend import NeedsLegend
from ..legend.match_rules import Thing
from ..legend.properties import spelling
from ..legend.toml_writing import toml_key, toml_value
from .editor_map import Figure, Patch, census

_MOST_RULES_PER_PROPERTY = 16
_MOST_LISTED = 24
_ADVICE = [
    "Give a tile to each rule that matters, and delete the others, because later rules win.",
    'Tiles: "floor", "solid", "wall", "start", "goal", "loot", "bomb",',
    '  { kind = "key", name = "gold" }, { kind = "door", key = "{a property}" }',
]

# Things, each with the selectors of a rule that it falls under.
_Selections = Iterator[tuple[Thing, Mapping[str, object]]]


def needs_legend(name: str, contents: Iterable[Patch | Figure], remark: str = "") -> NeedsLegend:
    """Return the error for a map that came without a legend. Every rule says "floor": nothing is guessed."""
    groups: dict[tuple[tuple[str, str], ...], Counter[Thing]] = defaultdict(Counter)
    counts = census(contents)
    for select in (_by_layer, _by_trait, _by_object):
        for thing, selectors in select(list(counts)):
            groups[tuple((key, toml_value(value)) for key, value in selectors.items())][thing] = counts[thing]
    heading = [f"A starter legend for {Path(name).name}", *_ADVICE, *([remark] if remark else [])]
    sections = ["\n".join([*map(_comment, heading), 'default = "floor"'])]
    for written, things in groups.items():
        lines = [*map(_comment, _described(things)), "[[match]]", *map(" = ".join, written), 'tile = "floor"']
        sections.append("\n".join(lines))
    return NeedsLegend(name, "\n\n".join(sections) + "\n")


def _layer(thing: Thing) -> dict[str, object]:
    return {"layer": glob.escape(thing.layer[-1])}


def _by_layer(things: list[Thing]) -> _Selections:
    # Tiles are often decoration, so their rules come first, where they override nothing.
    yield from ((thing, _layer(thing)) for thing in things if thing.sort == "tile")
    yield from ((thing, _layer(thing) | {"value": thing.value}) for thing in things if thing.sort == "value")


def _by_trait(things: list[Thing]) -> _Selections:
    tiles = [thing for thing in things if thing.sort == "tile"]
    yield from ((tile, {"class": tile.class_name}) for tile in tiles if tile.class_name)
    yield from ((tile, {"collision": True}) for tile in tiles if tile.collision)
    seen: dict[str, set[str]] = defaultdict(set)
    for tile in tiles:
        for name, value in tile.properties.items():
            if spelling(value) and not isinstance(value, list):
                if len(seen[name]) < _MOST_RULES_PER_PROPERTY:
                    seen[name].add(spelling(value))
                if spelling(value) in seen[name]:
                    yield tile, {"properties": {name: value}}


def _by_object(things: list[Thing]) -> _Selections:
    objects = [thing for thing in things if thing.sort == "object"]
    # The general rules come first, so that the particular ones win.
    yield from ((thing, _layer(thing)) for thing in objects if not thing.class_name and not thing.name)
    yield from ((thing, {"name": thing.name}) for thing in objects if thing.name and not thing.class_name)
    yield from ((thing, {"class": thing.class_name}) for thing in objects if thing.class_name)


def _described(things: Counter[Thing]) -> Iterator[str]:
    first = next(iter(things))
    layers = dict.fromkeys(toml_value("/".join(thing.layer)) for thing in things)
    yield f"{counted(things.total(), 'object' if first.sort == 'object' else 'cell')} in {listed(layers, 6)}"
    values = sorted({thing.value for thing in things if thing.value is not None})
    if values and first.sort != "value":
        yield "value: " + listed([str(value) for value in values], _MOST_LISTED)
    if names := dict.fromkeys(toml_value(thing.name) for thing in things if thing.name):
        yield "name: " + listed(names, _MOST_LISTED)
    properties: dict[str, dict[str, None]] = defaultdict(dict)
    for thing in things if first.sort == "object" else ():
        for name, value in thing.properties.items():
            for item in value if isinstance(value, list) and value else [value]:
                properties[name][_sample(item)] = None
    for name, samples in properties.items():
        yield f"property {toml_key(name)}: {listed(samples, 12)}"


def _sample(value: object) -> str:
    if isinstance(value, dict | list) and value:
        return "..."
    text = toml_value(value if spelling(value) else "")
    return text if len(text) <= 40 else text[:37] + "..."


def _comment(text: str) -> str:
    return "# " + "".join(character if character.isprintable() else "?" for character in text)
