"""The default legend: the glyph of each tile in a text level."""

from string import ascii_lowercase

from .tiles import Bomb, Door, Floor, Goal, Key, Ledge, Loot, Solid, Start, Tile, Wall

# "v" is a ledge, so there is no key "v" and no door "V".
_LETTERS = ascii_lowercase.replace("v", "")

DEFAULT_LEGEND: dict[str, Tile] = {
    **dict.fromkeys(".0 ", Floor()),
    "#": Solid(),
    **dict.fromkeys("%1", Wall()),
    "+": Door("small", consumes=True),
    "-": Key("small"),
    "*": Bomb(),
    "$": Loot(),
    "<": Ledge("left"),
    ">": Ledge("right"),
    "^": Ledge("up"),
    "v": Ledge("down"),
    "@": Start(),
    "!": Goal(),
    **{letter: Key(letter) for letter in _LETTERS},
    **{letter.upper(): Door(letter) for letter in _LETTERS},
}

NO_GLYPH = "?"


def glyphs_of(legend: dict[str, Tile]) -> dict[Tile, str]:
    """Return the glyph that writes each tile of a whole legend: its first that is one visible character."""
    return {tile: glyph for glyph, tile in reversed(legend.items()) if len(glyph) == 1 and not glyph.isspace()}


DEFAULT_GLYPHS = glyphs_of(DEFAULT_LEGEND)
