"""What a legend holds."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from gridbreach.model.tiles import Tile

if TYPE_CHECKING:
    from .match_rules import Rule


class Legend(NamedTuple):
    """`tiles` serves text, Moving AI maps and images; the rest serves editor maps."""

    tiles: dict[str, Tile]
    rules: tuple[Rule, ...] = ()
    default: Tile | None = None
    # The path of the Tiled project that defines the maps' classes, if it is not the nearest one.
    project: str | None = None
