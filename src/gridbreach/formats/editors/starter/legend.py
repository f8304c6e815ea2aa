"""The starter legend: what an editor's map holds, written as rules for the user to fill in."""

import glob
import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import pairwise, zip_longest
from pathlib import Path, PurePosixPath

from gridbreach.model.wording import counted, without_commands

from ...errors import listed
from ...legend import NeedsLegend
from ...legend.kinds import Kind, Kinds
from ...legend.properties import Properties, items_of, plain, spelling
from ...legend.things import Thing
from ...legend.toml_writing import toml_key, toml_value
from ..editor_map import Figure, Patch, census
from .hints import wiring_hints

_MOST_RULES_PER_PROPERTY = 16
_MOST_LISTED = 24
_MOST_IN_FULL = 8
_MANY_OBJECTS = 100
_MOST_KINDS = 24
_MOST_CHOICES = 100
_LINE_LENGTH = 115
_LONGEST_SAMPLE = 80
_ADVICE = [
    "Give a tile to each rule that matters, and delete the others, because later rules win.",
    'Tiles: "floor", "solid", "wall", "start", "goal", "loot", "bomb",',
    '  { kind = "key", name = "gold" }, { kind = "door", key = "{a property}" },',
    '  { kind = "door", key = false }, { kind = "floor", cost = 3, terrain = "water" },',
    '  { kind = "switch", on = "lever" }, { kind = "gate", needs = "lever" }, "ice", "crumble",',
    '  "block", "pit", { kind = "plate", name = "box" }, { kind = "loot", solid = true }',
    "For objects that do not matter, write ignore = true in place of the tile.",
]

# Things, each with the selectors of a rule that it falls under.
_Selections = Iterator[tuple[Thing, Mapping[str, object]]]
# Selectors, each with its value in TOML.
_Written = tuple[tuple[str, str], ...]


class _Toml(str):
    """A value that is already written out."""


def needs_legend(name: str, contents: Iterable[Patch | Figure], maps: Collection[str], remark: str = "") -> NeedsLegend:
    """Return the error for a map that came without a legend. Every rule says "floor": nothing is guessed.

    `maps` are the names that a link could lead to.
    """
    counts = census(contents)
    things = list(counts)
    tiles, objects = ([thing for thing in things if thing.sort == sort] for sort in ("tile", "object"))
    heading = [f"A starter legend for {Path(name).name}", *_ADVICE, *([remark] if remark else [])]
    sections = ["\n".join([*map(_comment, heading), 'default = "floor"'])]
    # Tiles are often decoration, so their rules come first, where they override nothing. Where one way to select
    # them would take many rules, they are only listed.
    families: list[tuple[_Selections, bool]] = [
        (((tile, _layer(tile)) for tile in tiles), True),
        (((thing, _layer(thing) | {"value": thing.value}) for thing in things if thing.sort == "value"), False),
        (((thing, {"layer_class": each}) for thing in things for each in thing.layer.classes), False),
        (_by_property(things, "layer_properties", lambda thing: thing.layer.properties), True),
        (_by_tileset(tiles), True),
        (_by_trait(things), False),
        (_by_tile_property(tiles), len(objects) > _MANY_OBJECTS),
        (_by_kind(objects), False),
    ]
    for selections, may_be_listed in families:
        groups = _grouped(selections, counts)
        is_long = len(groups) > _MOST_IN_FULL
        if is_long and may_be_listed:
            sections.append("\n".join(map(_comment, _listing(groups))))
        else:
            sections += (_rule(written, selected, brief=is_long) for written, selected in groups.items())
    for hint in wiring_hints(objects, maps):
        sections.append("\n".join(map(_comment, hint)))
    return NeedsLegend(name, "\n\n".join(sections) + "\n")


def _layer(thing: Thing) -> dict[str, object]:
    return {"layer": glob.escape(thing.layer.name)}


def _grouped(selections: _Selections, counts: Counter[Thing]) -> dict[_Written, Counter[Thing]]:
    groups: dict[_Written, Counter[Thing]] = defaultdict(Counter)
    for thing, selectors in selections:
        values = (value if isinstance(value, _Toml) else toml_value(value) for value in selectors.values())
        groups[tuple(zip(selectors, values, strict=True))][thing] = counts[thing]
    return groups


def _rule(written: _Written, things: Counter[Thing], *, brief: bool) -> str:
    count, *details = _described(things, brief)
    # The kinds that share a rule are spelt out in it, and none has much to tell.
    if any("\n" in value for _, value in written):
        details.clear()
    head = [f"[[match]]  {_comment(count)}", *map(_comment, details)]
    if not brief:
        head = [*map(_comment, (count, *details)), "[[match]]"]
    return "\n".join([*head, *map(" = ".join, written), 'tile = "floor"'])


def _listing(groups: Mapping[_Written, Counter[Thing]]) -> Iterator[str]:
    """Yield lines with what each selector may be, the commonest first."""
    by_key: dict[str, list[str]] = defaultdict(list)
    for ((key, value), *_), things in sorted(groups.items(), key=lambda item: -item[1].total()):
        by_key[key].append(f"{_cut(value, 0)} ({things.total():,})")
    for key, values in by_key.items():
        more = [f"and {len(values) - _MOST_CHOICES:,} more"] * (len(values) > _MOST_CHOICES)
        yield from _filled(f"A rule may also select by {key} =", [*values[:_MOST_CHOICES], *more], " ")


def _filled(line: str, items: Iterable[str], indent: str = "") -> Iterator[str]:
    """Yield a line, and as many more as it takes to hold some items after it."""
    for item in items:
        if line and len(line) + len(item) > _LINE_LENGTH:
            yield line
            line = indent
        line += f" {item}"
    yield line


def _by_tileset(tiles: list[Thing]) -> _Selections:
    if len({tile.tileset for tile in tiles}) > 1:
        yield from ((tile, {"tileset": tile.tileset}) for tile in tiles if tile.tileset)


def _by_trait(things: list[Thing]) -> _Selections:
    tiles = [thing for thing in things if thing.sort == "tile"]
    yield from ((thing, {"tag": tag}) for thing in things for tag in thing.tags)
    yield from ((tile, {"class": tile.class_name}) for tile in tiles if tile.class_name)
    yield from ((tile, {"collision": True}) for tile in tiles if tile.collision)


def _by_tile_property(tiles: list[Thing]) -> _Selections:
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


def _by_kind(objects: list[Thing]) -> _Selections:
    listed_objects = [thing.as_object() for thing in objects]
    kinds = list(zip(objects, map(Kinds(listed_objects).of, listed_objects), strict=True))
    shared = _shared_rules([(thing, kind) for thing, kind in kinds if kind.property_name])
    # The general rules come first, so that the particular ones win. Paths sort into their folders.
    order = ("layer", "name", "properties", "class")
    ranked = sorted(kinds, key=lambda pair: (order.index(pair[1].trait), pair[1].value * bool(pair[1].property_name)))
    return ((thing, shared.get(kind, kind.table)) for thing, kind in ranked)


def _shared_rules(objects: list[tuple[Thing, Kind]]) -> dict[Kind, dict[str, object]]:
    """Where kinds are many, those of one folder share a rule, unless they have a setting that few others there have."""
    values: dict[Kind, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for thing, kind in objects:
        for name, value in thing.properties.items():
            values[kind][name].add(spelling(value))
    folders: dict[PurePosixPath, dict[Kind, list[str]]] = defaultdict(dict)
    for kind in sorted(values) if len(values) > _MOST_KINDS else ():
        # A kind may have a folder to itself, as in enemies/bat/bat.tscn.
        path = PurePosixPath(kind.value)
        folder = path.parent.parent if path.parent.name == path.stem else path.parent
        folders[folder][kind] = [name for name, texts in values[kind].items() if len(texts) > 1]
    shared: dict[Kind, dict[str, object]] = {}
    for settings in folders.values():
        uses = Counter(name for names in settings.values() for name in names)
        if len(alike := [kind for kind, names in settings.items() if all(uses[name] > 2 for name in names)]) > 1:
            lines = "".join(f"\n {line}" for line in _filled("", (f"{toml_value(kind.value)}," for kind in alike)))
            table = _Toml(f"{{ {toml_key(alike[0].property_name)} = [{lines}\n] }}")
            shared |= {kind: {"properties": table} for kind in alike}
    return shared


def _described(things: Counter[Thing], brief: bool) -> Iterator[str]:
    """If `brief`, leave out the ids of objects' tiles, and what all the objects of a kind that is no class share."""
    first = next(iter(things))
    layers = dict.fromkeys(toml_value("/".join(thing.layer.path)) for thing in things)
    yield f"{counted(things.total(), 'object' if first.sort == 'object' else 'cell')} in {listed(layers, 6)}"
    values = sorted({thing.value for thing in things if thing.value is not None})
    if values and first.sort != "value" and not (brief and first.sort == "object"):
        yield "value: " + listed([str(value) for value in values], _MOST_LISTED)
    names = dict.fromkeys(toml_value(thing.name) for thing in things if thing.name)
    if len(names) > (brief and first.sort == "object"):
        yield "name: " + listed(names, _MOST_LISTED)
    properties: dict[str, Counter[str]] = defaultdict(Counter)
    for thing in things if first.sort == "object" else ():
        for name, value in thing.properties.items():
            properties[name].update(map(_written, items_of(value)))
    for name, written in properties.items():
        if not brief or len(written) > 1 or first.class_name:
            yield f"property {toml_key(name)}: {listed(_shortened(_most_telling_first(written)), _MOST_LISTED)}"


def _written(value: object) -> str:
    return "..." if isinstance(value, dict | list) and value else toml_value(plain(value) if spelling(value) else "")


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
    return "# " + without_commands("".join(character if character.isprintable() else "?" for character in text), "?")
