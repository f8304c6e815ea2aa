"""The `[[match]]` rules of a legend."""

from dataclasses import dataclass
from typing import Any

from ..errors import SourceLocation
from ..links.specs import FenceTemplate, LinkTemplate, fence_template_of, link_template_of, sides_template_of
from .entries import BadEntry, one_or_more
from .selectors import SELECTORS, Selectors, selectors_of
from .tile_specs import TileTemplate, template_of

_EFFECTS = ("tile", "link", "fence", "enter", "leave")
RULE_KEYS = (*SELECTORS, *_EFFECTS)


@dataclass(frozen=True, eq=False)
class Rule:
    """None stands for what the rule leaves to earlier ones."""

    place: SourceLocation
    selectors: Selectors
    template: TileTemplate | None
    links: tuple[LinkTemplate, ...] | None
    # Under the keys that gave them: "fence", "enter" and "leave".
    fences: dict[str, tuple[FenceTemplate, ...]]


def rule_of(table: dict[str, Any], place: SourceLocation) -> Rule:
    if not any(key in table for key in _EFFECTS):
        raise BadEntry('this rule gives no tile; add a line such as tile = "solid"')
    selectors = selectors_of(table, lambda: place)
    try:
        template = template_of(table["tile"]) if "tile" in table else None
    except BadEntry as error:
        raise BadEntry(str(error), "tile") from None
    listed = {key: () if table[key] is False else one_or_more(table[key]) for key in ("link", "fence") if key in table}
    links = tuple(link_template_of(each, place) for each in listed["link"]) if "link" in listed else None
    fences: dict[str, tuple[FenceTemplate, ...]] = {
        key: (sides_template_of(key, table[key]),) for key in ("enter", "leave") if key in table
    }
    if "fence" in listed:
        fences["fence"] = tuple(map(fence_template_of, listed["fence"]))
    return Rule(place, selectors, template, links, fences)
