"""The `[[match]]` rules of a legend, and what they select."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from ..errors import SourceLocation
from .patterns import Pattern, captures_in
from .properties import Properties, holds, names_like
from .things import LayerFacts, Thing
from .tile_specs import TileTemplate


@dataclass(frozen=True, eq=False)
class Selectors:
    """Selects the things for which every selector holds. Each lists alternatives, and an empty one always holds."""

    layers: tuple[str, ...] = ()
    values: tuple[int, ...] = ()
    classes: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    tilesets: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    has: tuple[str, ...] = ()
    layer_classes: tuple[str, ...] = ()
    collision: bool | None = None
    properties: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    layer_properties: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    patterns: Mapping[str, tuple[Pattern, ...]] = field(default_factory=dict)

    def select(self, thing: Thing) -> bool:
        return (
            (not self.values or thing.value in self.values)
            and (not self.classes or thing.class_name in self.classes)
            and (not self.names or thing.name in self.names)
            and (not self.tilesets or thing.tileset in self.tilesets)
            and self.collision in (None, thing.collision)
            and (not self.layers or any(_names_layer(glob, thing.layer) for glob in self.layers))
            and (not self.tags or any(tag in thing.tags for tag in self.tags))
            and (not self.layer_classes or any(name in thing.layer.classes for name in self.layer_classes))
            and (not self.has or any(names_like(thing.properties, glob) for glob in self.has))
            and _all_hold(self.properties, thing.properties)
            and _all_hold(self.layer_properties, thing.layer.properties)
            and self.captures(thing) is not None
        )

    def captures(self, thing: Thing) -> dict[str, str] | None:
        """Return what each pattern captures from the first value that fits it, or None if one fits nothing."""
        captures: dict[str, str] = {}
        for glob, patterns in self.patterns.items():
            if (first := next(captures_in(thing.properties, glob, patterns), None)) is None:
                return None
            captures |= first
        return captures

    def blanks(self, thing: Thing) -> Properties:
        """Return what each `{name}` stands for in a thing that is selected."""
        return {**thing.attributes(), **thing.properties, **(self.captures(thing) or {})}


@dataclass(frozen=True, eq=False)
class Rule:
    place: SourceLocation
    selectors: Selectors
    template: TileTemplate


def _all_hold(wanted: Mapping[str, Collection[str]], properties: Properties) -> bool:
    return all(holds(properties.get(name), spellings) for name, spellings in wanted.items())


def _names_layer(glob: str, layer: LayerFacts) -> bool:
    names = [layer.name, "/".join(layer.path)] if "/" in glob else [layer.name]
    return any(name == glob or fnmatchcase(name, glob) for name in names)
