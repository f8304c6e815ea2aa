"""The things in an editor map, and the `[[match]]` rules that select them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Literal

from ..errors import SourceLocation, excerpt
from .properties import Properties, holds
from .tile_specs import TileTemplate


@dataclass(frozen=True, eq=False)
class Thing:
    """All that a rule can ask about an IntGrid value, a tile or an object."""

    sort: Literal["value", "tile", "object"]
    # The names of the groups around its layer, and then of the layer.
    layer: tuple[str, ...]
    # A place in JSON takes time to find, so it is found only for an error.
    place: Callable[[], SourceLocation]
    value: int | None = None
    class_name: str = ""
    name: str = ""
    properties: Properties = field(default_factory=dict)
    collision: bool = False
    identity: str = ""

    def __str__(self) -> str:
        what = f"{self.sort} {self.value}" if self.sort != "object" else "object"
        labels = [excerpt(label) for label in (self.class_name, self.name) if label]
        identity = [f"({self.identity})"] if self.identity else []
        return " ".join(["the", what, *labels, *identity, "in layer", excerpt(self.layer[-1])])


@dataclass(frozen=True, eq=False)
class Rule:
    """Selects the things for which every selector holds. A selector of None always holds."""

    place: SourceLocation
    template: TileTemplate
    layer: str | None
    value: int | None
    class_name: str | None
    name: str | None
    collision: bool | None
    properties: dict[str, str]

    def selects(self, thing: Thing) -> bool:
        return (
            self.value in (None, thing.value)
            and self.class_name in (None, thing.class_name)
            and self.name in (None, thing.name)
            and self.collision in (None, thing.collision)
            and (self.layer is None or _names_layer(self.layer, thing.layer))
            and all(holds(thing.properties.get(name), wanted) for name, wanted in self.properties.items())
        )


def _names_layer(glob: str, layer: Sequence[str]) -> bool:
    names = [layer[-1], "/".join(layer)] if "/" in glob else [layer[-1]]
    return any(name == glob or fnmatchcase(name, glob) for name in names)
