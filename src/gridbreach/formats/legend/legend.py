"""What a legend holds."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from gridbreach.model.tiles import Tile
from gridbreach.model.wording import printable

if TYPE_CHECKING:
    from ..errors import SourceLocation
    from ..links.specs import Pairing
    from .match_rules import Rule


class Spot(NamedTuple):
    """A cell as its editor shows it. Without a map's name, it is a position on the grid."""

    map: str
    x: int
    y: int

    def __str__(self) -> str:
        return f"{printable(self.map)}:{self.x},{self.y}" if self.map else f"({self.x}, {self.y})"


class Scenario(NamedTuple):
    """What a game file asks of the whole game, or of one map. `places` says where each key is written."""

    start: Spot | None
    goals: tuple[Spot, ...]
    require: tuple[str, ...]
    accept: tuple[Spot, ...]
    places: dict[str, SourceLocation]


class Game(NamedTuple):
    """What makes a legend a game file."""

    # Where the maps are listed.
    place: SourceLocation
    maps: tuple[str, ...]
    exclude: tuple[str, ...]
    whole: Scenario
    by_map: dict[str, Scenario]


class Legend(NamedTuple):
    """`tiles` serves text, Moving AI maps and images; `rules`, `default` and `project` serve editor maps."""

    tiles: dict[str, Tile]
    rules: tuple[Rule, ...] = ()
    default: Tile | None = None
    # The path of the Tiled project that defines the maps' classes, if it is not the nearest one.
    project: str | None = None
    flags: tuple[str, ...] = ()
    links: tuple[Pairing, ...] = ()
    fences: tuple[Pairing, ...] = ()
    game: Game | None = None

    @property
    def has_rules(self) -> bool:
        return bool(self.rules) or self.default is not None

    @property
    def has_links(self) -> bool:
        return bool(self.links) or any(rule.links for rule in self.rules)

    @property
    def end_glyphs(self) -> set[str]:
        """The glyphs that links and fences are attached to."""
        ends = (end for pairing in (*self.links, *self.fences) for end in pairing.ends)
        return {end.glyph for end in ends if not isinstance(end, Spot)}
