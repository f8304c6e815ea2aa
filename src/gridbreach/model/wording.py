"""The pieces that every layer builds its sentences from."""

from __future__ import annotations

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from .position import Pos
from .tiles import Block, Crumble, Door, Floor, Key, Solid, Tile, Wall, ground_of

if TYPE_CHECKING:
    from .grid import Grid
    from .maps import EditorObject

_MOST_LISTED = 4
_MOST_KINDS = 50
# Controls, formats (which can reverse a line), surrogates (from undecodable file names) and line breaks.
_UNPRINTABLE = {"Cc", "Cf", "Cs", "Zl", "Zp"}
# Persian, Indic scripts and emoji are spelt with these two.
_JOINERS = "\u200c\u200d"


def printable(text: str) -> str:
    r"""Return the text with each control character written out, as in `\x1b`, so that it stays text."""
    text = without_commands(text, r"\x5b")
    if text.isprintable():
        return text
    return "".join(
        escaped(char) if unicodedata.category(char) in _UNPRINTABLE and char not in _JOINERS else char for char in text
    )


def without_commands(text: str, bracket: str) -> str:
    """GitHub's runner takes "##[" for a command anywhere in a line. `bracket` is the escape to write for its "["."""
    return text.replace("##[", f"##{bracket}")


def as_line(text: str) -> str:
    """Return text that stays one line, and that a CI runner does not take for a command, which begins with "::"."""
    return re.sub(r"^(\s*):(?=:)", r"\1\\x3a", printable(text))


def escaped(char: str) -> str:
    return char.encode("unicode_escape").decode()


def number(value: float) -> str:
    if value == math.inf:
        return "unlimited"
    return f"{int(value):,}" if value == int(value) and abs(value) < 1e17 else f"{value:,.6g}"


def counted(count: float, noun: str) -> str:
    return f"{number(count)} {noun if count == 1 else plural(noun)}"


def plural(noun: str) -> str:
    return noun if noun in ("loot", "ice") else noun + ("es" if noun.endswith("ch") else "s")


def place(pos: Pos) -> str:
    return f"({pos.x}, {pos.y})"


def joined(parts: Sequence[str]) -> str:
    return f"{', '.join(parts[:-1])} and {parts[-1]}" if len(parts) > 1 else "".join(parts)


def sentence(text: str) -> str:
    text = printable(text)
    # A message may begin with a file's name, which must keep its case.
    initial = text[:1].upper() if text.partition(" ")[0].rstrip(":").isalpha() else text[:1]
    return initial + text[1:] + ("" if text.endswith(".") else ".")


def listing(parts: Sequence[str], total: int = 0) -> str:
    """Join the parts, or the first few of many. Give a `total` if the parts are only the first few already."""
    total = total or len(parts)
    rest = total - _MOST_LISTED + 1
    return joined(parts if total <= _MOST_LISTED else [*parts[: _MOST_LISTED - 1], f"{rest:,} more"])


def places(grid: Grid, cells: Sequence[Pos]) -> str:
    """List positions as the level's editor shows them."""
    return listing([grid._atlas.place(pos) for pos in cells[:_MOST_LISTED]], len(cells))


def maps_named(names: Sequence[str]) -> str:
    quoted = listing(list(map(repr, names)))
    return (
        f"{len(names):,} maps: {quoted}" if len(names) > _MOST_LISTED else f"the map{'s' * (len(names) > 1)} {quoted}"
    )


def needed(needs: Mapping[str, int]) -> str:
    """Return a condition as, say, "'lever' and 3 of 'chip'"."""
    return listing([f"{count:,} of {name!r}" if count > 1 else repr(name) for name, count in needs.items()])


def noun_of(tile: Tile) -> str:
    match tile:
        case Key(name=name) | Door(key=name) if name is not None:
            return f"{name!r} {type(tile).__name__.lower()}"
        case Wall(terrain=str(terrain)):
            return f"{terrain!r} wall"
        case Floor(terrain=str(terrain)) | Solid(terrain=str(terrain)):
            # It may be floor to one mover and solid to another.
            return f"{terrain!r} tile"
        case Solid():
            return "solid tile"
        case Crumble():
            return "fallen floor" if tile.fallen else "crumbling floor"
    return type(tile).__name__.lower()


def thing_at(grid: Grid, pos: Pos) -> str:
    """Return, say, "the 'boss' door at (4, 2)", or "the gate at cellar:4,2 (object 17 on layer 'doors')"."""
    return f"the {noun_of(grid[pos])} at {_located(grid, pos, object_at(grid, pos))}"


def item_at(grid: Grid, pos: Pos) -> str:
    """Return the same for what lies under any block."""
    tile = grid[pos]
    return f"the {noun_of(tile.over)} under {thing_at(grid, pos)}" if isinstance(tile, Block) else thing_at(grid, pos)


def things_at(grid: Grid, cells: Sequence[Pos], noun: str = "") -> str:
    """Return, say, "switch and keys at (1, 0), (4, 2) and (6, 2)". The default nouns see through blocks."""
    kinds = Counter(noun or type(ground_of(grid[pos])).__name__.lower() for pos in cells)
    nouns = [plural(kind) if count > 1 else kind for kind, count in kinds.items()]
    first = [_located(grid, pos, object_at(grid, pos)) for pos in cells[:_MOST_LISTED]]
    return f"{joined(nouns)} at {listing(first, len(cells))}"


def edge_between(grid: Grid, noun: str, a: Pos, *ends: Pos) -> str:
    """Return, say, "the fence from (1, 0) to (2, 0)". A link also has the editor's object that it leads from."""
    sources = [] if noun == "fence" else _link_objects_at(grid, a)
    return f"the {noun} from {_located(grid, a, *sources)} to {places(grid, ends)}"


def _link_objects_at(grid: Grid, pos: Pos) -> list[EditorObject]:
    """Return the smallest of the editor's objects here whose open cells all begin a link. Any may have made it."""
    here = [thing for thing in grid._atlas.objects if pos in thing.cells]
    starts = {link.a for link in grid.links} if here else set()
    linked = [thing for thing in here if all(cell in starts or isinstance(grid[cell], Solid) for cell in thing.cells)]
    return [thing for thing in linked if len(thing.cells) == min(len(other.cells) for other in linked)]


def _located(grid: Grid, pos: Pos, *sources: EditorObject | None) -> str:
    named = listing([_object_words(source) for source in sources if source])
    return grid._atlas.place(pos) + f" ({named})" * bool(named)


def _object_words(source: EditorObject) -> str:
    # Old files of Tiled's have no ids.
    if source.id == "":
        return f"object {source.name or source.class_!r} on layer {source.layer!r}"
    name = f", {source.name!r}," if source.name else ""
    return f"object {source.id}{name} on layer {source.layer!r}"


def unread_words(grid: Grid) -> str:
    """Return a sentence on the objects that the grid leaves out, or "" if there are none."""
    kinds = [f"{count:,} {kind!r}" for kind, count in grid._atlas.unread.items()]
    more = f" and {counted(len(kinds) - _MOST_KINDS, 'other kind')}" if len(kinds) > _MOST_KINDS else ""
    return printable(f"Not read, since no rule selects them: {', '.join(kinds[:_MOST_KINDS])}{more}.") if kinds else ""


def object_at(grid: Grid, pos: Pos) -> EditorObject | None:
    """Return the editor's object that a tile stands for: the smallest one that holds this tile and no other."""
    if not grid._atlas.objects or isinstance(tile := grid[pos], Floor):
        return None
    here = (thing for thing in reversed(grid._atlas.objects) if pos in thing.cells)
    alike = (thing for thing in here if all(grid[cell] == tile for cell in thing.cells))
    return min(alike, key=lambda thing: len(thing.cells), default=None)
