"""Tiles as a legend file writes them: `"solid"`, or `{ kind = "door", key = "{lockedWith}" }`."""

import re
from collections.abc import Callable
from dataclasses import MISSING, fields
from typing import Any, NamedTuple

from gridbreach.model.tiles import DIRECTIONS, Bomb, Door, Floor, Goal, Key, Ledge, Loot, Solid, Start, Tile, Wall

from ..errors import excerpt, suggestion
from .properties import EnumValue, Properties, spelling

_KINDS: dict[str, Any] = {
    kind.__name__.lower(): kind for kind in (Floor, Solid, Wall, Door, Key, Bomb, Loot, Ledge, Start, Goal)
}
_NUMBERS = ("cost", "hardness", "count")
_WORDS = ("kind", "direction")
_BLANK = re.compile(r"\{([^{}]+)\}")
# What stands in for a `{property}` while a template is checked, before any map is read.
_SAMPLES = {"consumes": True, "direction": "up", **dict.fromkeys(_NUMBERS, 1)}


class BadTile(Exception):
    """The message is a cause and a remedy. Whoever catches this knows the place."""


def tile_of(written: object) -> Tile:
    """Return the tile that a legend entry spells out."""
    arguments = dict(_as_table(written))
    name = arguments.pop("kind")
    if name not in _KINDS:
        raise BadTile(f"unknown kind of tile {excerpt(name)}; {suggestion(name, _KINDS)}")
    known = {field.name: field.default is MISSING for field in fields(_KINDS[name])}
    for key, value in arguments.items():
        if key not in known:
            remedy = suggestion(key, known) if known else "it takes nothing but its kind"
            raise BadTile(f"a {name} tile has no {excerpt(key)}; {remedy}")
        if isinstance(value, dict | list) or (isinstance(value, bool) and key != "consumes"):
            raise BadTile(f"a {name}'s {key} cannot be {excerpt(value)}; correct it")
    for key, required in known.items():
        if required and key not in arguments:
            raise BadTile(f'a {name} needs its {key}; write {{ kind = "{name}", {key} = "..." }}')
    try:
        tile: Tile = _KINDS[name](**arguments)
    except (TypeError, ValueError) as error:
        raise BadTile(f"{error}; correct it") from None
    return tile


def _as_table(written: object) -> dict[str, Any]:
    table = {"kind": written} if isinstance(written, str) else written
    if not isinstance(table, dict) or not isinstance(table.get("kind"), str):
        raise BadTile(f'{excerpt(written)} names no kind of tile; write "solid" or {{ kind = "wall", ... }}')
    return table


class TileTemplate(NamedTuple):
    """A rule's tile, whose `{property}` blanks are filled in from each thing that the rule selects."""

    table: dict[str, Any]
    # The tile itself, if there are no blanks.
    tile: Tile | None

    def tile_for(self, blanks: Callable[[], Properties], turn: Callable[[str], str] | None) -> Tile:
        """Return the tile for one thing. `turn` gives the direction that the thing makes of the rule's."""
        if self.tile and not turn:
            return self.tile
        values = blanks()
        arguments = {key: _filled(key, value, values) for key, value in self.table.items()}
        if turn and arguments.get("direction") in DIRECTIONS:
            arguments["direction"] = turn(str(arguments["direction"]))
        return tile_of(arguments)

    def blanks_in(self, key: str) -> list[str]:
        return _BLANK.findall(str(self.table.get(key, "")))


def template_of(written: object) -> TileTemplate:
    table = _as_table(written)
    if _has_blank(table["kind"]):
        return TileTemplate(table, None)
    sample = tile_of({key: _SAMPLES.get(key, "x") if _has_blank(value) else value for key, value in table.items()})
    return TileTemplate(table, None if any(map(_has_blank, table.values())) else sample)


def _has_blank(value: object) -> bool:
    return isinstance(value, str) and bool(_BLANK.search(value))


def _filled(key: str, value: Any, properties: Properties) -> object:
    if not _has_blank(value):
        return value
    text = _BLANK.sub(lambda blank: _property(blank[1], properties, key in _WORDS), value)
    if key in _NUMBERS:
        try:
            return float(text)
        except ValueError:
            return text
    if key == "consumes":
        return {"true": True, "false": False}.get(text.lower(), text)
    # The values of an LDtk enum start with a capital.
    return text.lower() if key in _WORDS else text


def _property(name: str, properties: Properties, by_name: bool) -> str:
    from .toml_writing import toml_value

    value = properties.get(name)
    if name.startswith("@") and name not in properties:
        known = [f"{{{known}}}" for known in properties if known.startswith("@")]
        raise BadTile(f"there is no {excerpt(f'{{{name}}}')}; {suggestion(f'{{{name}}}', known)}")
    # Lying in no group is as good a place as any.
    if name == "@group":
        return spelling(value)
    if name.startswith("@") and not spelling(value):
        raise BadTile(f"it has no {name[1:]}; give it one, or narrow the rule")
    if not spelling(value):
        raise BadTile(
            f"its property {name!r} is {'empty' if name in properties else 'missing'}; "
            f"set it, or add a later rule with properties = {toml_value({name: ''})}"
        )
    if isinstance(value, list):
        raise BadTile(f"its property {name!r} is a list; a tile needs a single value")
    # An enum may be saved as a number, which is no kind or direction.
    return ",".join(value.names) if by_name and isinstance(value, EnumValue) else spelling(value)
