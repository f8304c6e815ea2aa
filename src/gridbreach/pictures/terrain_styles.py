"""The colour, the marks and the letter that tell one terrain from another."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from gridbreach.model.tiles import Solid, Tile, Wall

from . import palette
from .icons import TEXTURES, Symbol
from .key_styles import labels_for

_BLUE, _GREEN, _YELLOW, _RED, _BROWN, _GREY, _VIOLET, _TEAL = palette.TERRAIN
# A name with one of these words in it gets the look that a reader expects.
_FAMILIAR = {
    word: look
    for words, look in {
        "water river lake sea ocean pond shallows": (_BLUE, "waves"),
        "grass forest tree trees bush hedge moss": (_GREEN, "tufts"),
        "sand desert beach": (_YELLOW, "specks"),
        "lava fire magma": (_RED, "rings"),
        "dirt earth mud soil clay": (_BROWN, "dashes"),
        "rock stone granite mountain": (_GREY, "peaks"),
        "swamp bog marsh": (_TEAL, "crosses"),
    }.items()
    for word in words.split()
}


class TerrainStyle(NamedTuple):
    label: str
    colour: palette.Colour
    texture: str

    def fill_of(self, tile: Tile, *, is_hard: bool = False) -> palette.Colour:
        """Floor stays pale and solid dark, so that the shape of the map survives."""
        if isinstance(tile, Wall):
            return palette.mixed(self.colour, palette.HARD_BRICK if is_hard else palette.BRICK, 0.35)
        is_solid = isinstance(tile, Solid)
        return (
            palette.mixed(self.colour, palette.SOLID, 0.65)
            if is_solid
            else palette.mixed(self.colour, palette.WHITE, 0.5)
        )

    def texture_on(self, tile: Tile) -> Symbol:
        if isinstance(tile, Wall):
            return Symbol(self.texture, palette.FLOOR)
        return Symbol(
            self.texture, self.colour if isinstance(tile, Solid) else palette.mixed(self.colour, palette.INK, 0.3)
        )


def terrain_styles(names: Iterable[str]) -> dict[str, TerrainStyle]:
    """Give each name its own label and, while they last, its own colour and its own marks."""
    labels = labels_for(sorted(set(names)), set())
    looks: dict[str, tuple[palette.Colour, str]] = {}
    familiar = {name: look for name in labels if (look := _familiar_look(name))}
    # The shortest name has the first claim, so "water" keeps its look beside "deep water".
    for name in sorted(familiar, key=len):
        if familiar[name] not in looks.values():
            looks[name] = familiar[name]
    # How often each colour, each texture and each pair of them has been given out.
    uses = Counter[object](part for look in looks.values() for part in (look, *look))
    for name in labels:
        if name not in looks:
            colour = familiar[name][0] if name in familiar else min(reversed(palette.TERRAIN), key=uses.__getitem__)
            looks[name] = colour, min(TEXTURES, key=lambda texture: (uses[colour, texture], uses[texture]))
            uses.update([looks[name], *looks[name]])
    return {name: TerrainStyle(labels[name], *looks[name]) for name in labels}


def _familiar_look(name: str) -> tuple[palette.Colour, str] | None:
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)
    return next((_FAMILIAR[word] for word in map(str.lower, reversed(words)) if word in _FAMILIAR), None)
