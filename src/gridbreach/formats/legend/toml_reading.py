"""Legend files, which are TOML."""

import re
import tomllib
from collections.abc import Callable, Collection
from typing import Any, TypeVar

from ..errors import TOO_DEEP, SourceLocation, excerpt, location_in, suggestion
from ..files import decoded, read_file
from .legend import Legend
from .match_rules import Rule
from .properties import flattened, spelling
from .tile_specs import BadTile, template_of, tile_of

_Made = TypeVar("_Made")

_SELECTORS: dict[str, tuple[type, str]] = {
    "layer": (str, 'a name in quotes, as in layer = "Walls"'),
    "value": (int, "a whole number, as in value = 1"),
    "class": (str, 'a name in quotes, as in class = "Door"'),
    "name": (str, 'a name in quotes, as in name = "Spawn"'),
    "collision": (bool, "true or false"),
    "properties": (dict, 'a table, as in properties = { type = "wall" }'),
}


def read_legend(name: str) -> Legend:
    text = decoded(read_file(name), name)
    try:
        return _LegendFile(name, text).legend()
    except RecursionError:
        raise SourceLocation(name, 1, 1).error(TOO_DEEP) from None


class _LegendFile:
    """tomllib keeps no positions, so the place of a key is found by looking for it in the text."""

    def __init__(self, name: str, text: str) -> None:
        self.name, self.text = name, text

    def legend(self) -> Legend:
        document = self._document()
        self._check_keys(document, ("default", "tiles", "match"), 0)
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
        for key, (wanted, remedy) in _SELECTORS.items():
            if key in table and type(table[key]) is not wanted:
                raise self._place_of(key, start).error(f"{key} cannot be {excerpt(table[key])}; write {remedy}")
        properties = flattened(table.get("properties", {}), lambda: place)
        if any(isinstance(value, list) for value in properties.values()):
            raise self._place_of("properties", start).error(
                "a property is compared with one value, not a list; write a rule for each value"
            )
        return Rule(
            place,
            self._made(template_of, table, "tile", start),
            layer=table.get("layer"),
            value=table.get("value"),
            class_name=table.get("class"),
            name=table.get("name"),
            collision=table.get("collision"),
            properties={name: spelling(value) for name, value in properties.items()},
        )

    def _made(self, make: Callable[[object], _Made], table: dict[str, Any], key: str, start: int) -> _Made:
        try:
            return make(table[key])
        except BadTile as error:
            raise self._place_of(key, start).error(str(error)) from None

    def _check_keys(self, table: dict[str, Any], known: Collection[str], start: int) -> None:
        for key in table:
            if key in known:
                continue
            if key == "default":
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
