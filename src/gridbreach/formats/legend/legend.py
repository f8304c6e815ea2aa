"""What a legend holds."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from gridbreach.model.tiles import Tile

if TYPE_CHECKING:
    from .match_rules import Rule


class Legend(NamedTuple):
    """`tiles` serves text, Moving AI maps and images; `rules` and `default` serve editor maps."""

    tiles: dict[str, Tile]
    rules: tuple[Rule, ...] = ()
    default: Tile | None = None
