"""What readers note about links, for `resolving` to join up once every map is read."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from ..legend.legend import Spot
    from ..legend.things import Thing
    from .specs import Destination, LinkTemplate


class Departure(NamedTuple):
    thing: Thing
    spots: list[Spot]
    template: LinkTemplate
    destination: Destination


class Arrival(NamedTuple):
    """A thing that the `to` of some link may select."""

    thing: Thing
    spots: list[Spot]


class PendingLinks:
    def __init__(self) -> None:
        # By map, and then by glyph.
        self.glyphs: dict[str, dict[str, list[Spot]]] = {}
        self.departures: list[Departure] = []
        self.arrivals: list[Arrival] = []
