"""Legend files, which are TOML."""

import re
import tomllib
from collections.abc import Callable, Collection
from typing import Any, TypeVar

from gridbreach.model.errors import LevelError

from ..errors import TOO_DEEP, SourceLocation, excerpt, location_in, suggestion
from ..files import decoded, read_file
from ..sources import Sources, Trail
from .legend import Legend
from .match_rules import Rule, Selectors
from .patterns import BadPattern, pattern_of
from .properties import flattened, spelling
from .tile_specs import BadTile, template_of, tile_of

_Made = TypeVar("_Made")

# The selectors that take one value or a list: the field of `Selectors`, the type, and how to write one.
_CHOICES: dict[str, tuple[str, type, str]] = {
    "layer": ("layers", str, 'a name in quotes, as in layer = "Walls"'),
    "value": ("values", int, "a whole number, as in value = 1"),
    "class": ("classes", str, 'a name in quotes, as in class = "Door"'),
    "name": ("names", str, 'a name in quotes, as in name = "Spawn"'),
    "tileset": ("tilesets", str, 'a name in quotes, as in tileset = "dungeon"'),
    "tag": ("tags", str, 'a name in quotes, as in tag = "Solid"'),
    "has": ("has", str, 'a property\'s name in quotes, as in has = "lock"'),
    "layer_class": ("layer_classes", str, 'a name in quotes, as in layer_class = "Collision"'),
}
# The selectors that take a table of properties, and how to write one.
_TABLES = {
    "properties": '{ type = "wall" }',
    "layer_properties": "{ collides = true }",
    "pattern": '{ script = "unlock {key}" }',
}
_SELECTORS = (*_CHOICES, *_TABLES, "collision")


def read_legend(name: str) -> Legend:
    text = decoded(read_file(name), name)
    try:
        return _LegendFile(name, text).legend()
    except RecursionError:
        raise SourceLocation(name, 1, 1).error(TOO_DEEP) from None


def _alternatives(value: object) -> tuple[object, ...]:
    return tuple(value) if isinstance(value, list) else (value,)


class _LegendFile:
    """tomllib keeps no positions, so the place of a key is found by looking for it in the text."""

    def __init__(self, name: str, text: str) -> None:
        self.name, self.text = name, text

    def legend(self) -> Legend:
        document = self._document()
        self._check_keys(document, ("default", "project", "tiles", "match"), 0)
        tiles, rules = document.get("tiles", {}), document.get("match", [])
        if not isinstance(tiles, dict):
            raise self._place_of("tiles").error("tiles must be a table; start it with the line [tiles]")
        if not isinstance(rules, list) or not all(isinstance(rule, dict) for rule in rules):
            raise self._place_of("match").error("match must be a list of rules; start each with [[match]]")
        if "default" in tiles:
            raise self._place_of("default").error("default is not a glyph; move it to the top of the file")
        starts = [found.start(1) for found in re.finditer(r"(?m)^[ \t]*(\[\[\s*match\s*\]\])", self.text)]
        if len(starts) != len(rules):
            starts = [self._offset_of("match", 0)] * len(rules)
        top = self._offset_of("tiles", 0)
        return Legend(
            {glyph: self._made(tile_of, tiles, glyph, top) for glyph in tiles},
            tuple(map(self._rule, rules, starts)),
            self._made(tile_of, document, "default", 0) if "default" in document else None,
            self._project(document) if "project" in document else None,
        )

    def _document(self) -> dict[str, Any]:
        try:
            return tomllib.loads(self.text)
        except ValueError as error:
            cause, _, where = str(error).partition(" (at ")
            numbers = [int(number) for number in re.findall(r"\d+", where)]
            place = (
                SourceLocation(self.name, *numbers[-2:])
                if numbers
                else location_in(self.name, self.text, len(self.text))
            )
            raise place.error(
                f"this is not valid TOML ({cause[:1].lower()}{cause[1:100]}); "
                'write each entry once, with quotes, as in "~" = "floor"'
            ) from None

    def _rule(self, table: dict[str, Any], start: int) -> Rule:
        place = location_in(self.name, self.text, start)
        self._check_keys(table, (*_SELECTORS, "tile"), start)
        if "tile" not in table:
            raise place.error('this rule gives no tile; add a line such as tile = "solid"')
        return Rule(place, self._selectors(table, start), self._made(template_of, table, "tile", start))

    def _selectors(self, table: dict[str, Any], start: int) -> Selectors:
        """Return the selectors among the keys of a table."""
        choices: dict[str, Any] = {}
        for key, (field, wanted, remedy) in _CHOICES.items():
            if key in table:
                choices[field] = _alternatives(table[key])
                if not choices[field] or any(type(choice) is not wanted for choice in choices[field]):
                    raise self._wrong(table, key, start, f"{remedy}, or a list of them")
        if not isinstance(table.get("collision", True), bool):
            raise self._wrong(table, "collision", start, "true or false")
        spellings = {key: self._spellings(table, key, start) for key in _TABLES}
        try:
            patterns = {glob: tuple(map(pattern_of, texts)) for glob, texts in spellings["pattern"].items()}
        except BadPattern as error:
            raise self._place_of("pattern", start).error(str(error)) from None
        return Selectors(
            **choices,
            collision=table.get("collision"),
            properties=spellings["properties"],
            layer_properties=spellings["layer_properties"],
            patterns=patterns,
        )

    def _spellings(self, table: dict[str, Any], key: str, start: int) -> dict[str, tuple[str, ...]]:
        """Return the values that a table of properties allows for each of them."""
        if not isinstance(table.get(key, {}), dict):
            raise self._wrong(table, key, start, f"a table, as in {key} = {_TABLES[key]}")
        spellings = {}
        for name, value in flattened(table.get(key, {}), lambda: self._place_of(key, start)).items():
            values = _alternatives(value)
            if not values or any(isinstance(each, list | dict) for each in values):
                raise self._place_of(key, start).error(
                    f'{excerpt(name)} cannot be {excerpt(value)}; write a value, a list of values, or "" for none'
                )
            spellings[name] = tuple(map(spelling, values))
        return spellings

    def _project(self, document: dict[str, Any]) -> str:
        if not isinstance(document["project"], str):
            raise self._wrong(document, "project", 0, 'a path in quotes, as in project = "game.tiled-project"')
        trail = Trail((self.name,), Sources())
        return trail.follow(document["project"], "project", lambda: self._place_of("project")).file

    def _wrong(self, table: dict[str, Any], key: str, start: int, remedy: str) -> LevelError:
        return self._place_of(key, start).error(f"{key} cannot be {excerpt(table[key])}; write {remedy}")

    def _made(self, make: Callable[[object], _Made], table: dict[str, Any], key: str, start: int) -> _Made:
        try:
            return make(table[key])
        except BadTile as error:
            raise self._place_of(key, start).error(str(error)) from None

    def _check_keys(self, table: dict[str, Any], known: Collection[str], start: int) -> None:
        for key in table:
            if key in known:
                continue
            if key in ("default", "project"):
                remedy = "move it to the top of the file"
            elif len(key) == 1:
                remedy = "put glyphs under the line [tiles]"
            else:
                remedy = suggestion(key, known)
            raise self._place_of(key, start).error(f"unknown key {excerpt(key)}; {remedy}")

    def _place_of(self, key: str, start: int = 0) -> SourceLocation:
        return location_in(self.name, self.text, self._offset_of(key, start))

    def _offset_of(self, key: str, start: int) -> int:
        written = rf"""(?m)(?:^|[{{,.])[ \t]*\[{{0,2}}((["']?){re.escape(key)}\2)[ \t]*[=.\]]"""
        found = re.compile(written).search(self.text, start)
        return found.start(1) if found else start
