"""The ends of links, which readers collect and `wiring` joins up once every map is read."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from gridbreach.model.wording import printable

if TYPE_CHECKING:
    from .legend.things import Thing
    from .legend.wiring_specs import Destination, LinkTemplate


class Spot(NamedTuple):
    """A cell as its editor shows it. Without a map's name, it is a position on the grid."""

    map: str
    x: int
    y: int

    def __str__(self) -> str:
        return f"{printable(self.map)}:{self.x},{self.y}" if self.map else f"({self.x}, {self.y})"


class Departure(NamedTuple):
    thing: Thing
    spots: list[Spot]
    template: LinkTemplate
    destination: Destination


class Arrival(NamedTuple):
    """A thing that the `to` of some link may select."""

    thing: Thing
    spots: list[Spot]


class Ends:
    def __init__(self) -> None:
        # By map, and then by glyph.
        self.glyphs: dict[str, dict[str, list[Spot]]] = {}
        self.departures: list[Departure] = []
        self.arrivals: list[Arrival] = []
