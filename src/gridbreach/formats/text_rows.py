"""Cutting the lines of a text level into cells: margins, separators and ragged rows."""

from array import array
from collections import Counter
from collections.abc import Collection, Sequence

from gridbreach.model.errors import LevelError
from gridbreach.model.glyphs import DEFAULT_LEGEND
from gridbreach.model.wording import counted

from .errors import SourceLocation, check_size
from .glyph_grid import Cells, index_characters


def cut_rows(lines: list[str], top: SourceLocation, defined: Collection[str]) -> Cells:
    """Return the cells of the lines that start at `top`. `defined` holds the glyphs of the user's legend."""
    blanks = "".join(blank for blank in " \t" if blank not in defined)
    lines, top = without_margins(lines, top, blanks)
    trimmed = [line.rstrip(blanks) for line in lines]
    for separator in ",;\t":
        if separator not in defined and 2 * sum(separator in line for line in trimmed) >= len(lines):
            return _separated(lines, top, separator, defined)
    if " " not in defined and _long_glyphs_between_spaces(trimmed, defined):
        return _separated(trimmed, top, " ", defined)
    # Trailing spaces are floor, as far as the widest row reaches.
    width = max(map(len, trimmed))
    rows = [line[:width] for line in lines]
    if " " not in defined and all(map(_alternates, trimmed)):
        ends_in_floor = rows != trimmed and min(map(len, rows)) == width
        if not ends_in_floor:
            return one_character_cells([line[::2] for line in trimmed], top, pitch=2)
    return one_character_cells(rows, top)


def without_margins(lines: list[str], top: SourceLocation, blanks: str) -> tuple[list[str], SourceLocation]:
    """Drop the blank lines around a map and its common indent, and return where what is left starts."""
    lines, top = without_blank_ends(lines, top, blanks)
    first = lines[0]
    indent = first[: len(first) - len(first.lstrip(blanks))]
    if not indent:
        return lines, top
    for line in lines:
        while not line.startswith(indent) and line.strip(blanks):
            indent = indent[:-1]
    return [line[len(indent) :] for line in lines], top._replace(column=top.column + len(indent))


def without_blank_ends(lines: list[str], top: SourceLocation, blanks: str) -> tuple[list[str], SourceLocation]:
    first, last = 0, len(lines)
    while first < last and not lines[first].strip(blanks):
        first += 1
    if first == last:
        raise top.error("the level is empty; it needs at least one row of tiles")
    while not lines[last - 1].strip(blanks):
        last -= 1
    return lines[first:last], SourceLocation(top.file, top.line + first, top.column)


def one_character_cells(rows: list[str], top: SourceLocation, pitch: int = 1) -> Cells:
    """Return the cells of rows with one character each, which stood `pitch` columns apart in the file."""
    width = len(rows[0])

    def place(x: int, y: int) -> SourceLocation:
        return SourceLocation(top.file, top.line + y, top.column + pitch * x)

    widths = list(map(len, rows))
    if widths.count(width) < len(rows):
        y, usual = _odd_row(widths)
        raise _ragged(place(min(widths[y], usual), y), rows[y], widths[y], usual)
    check_size(width, len(rows), top)
    return Cells(width, len(rows), *index_characters("".join(rows)), lambda n: place(n % width, n // width))


def _alternates(line: str) -> bool:
    return line[1:2] in ("", " ") and not line[1::2].strip(" ") and " " not in line[::2]


def _long_glyphs_between_spaces(lines: list[str], defined: Collection[str]) -> bool:
    long_glyphs = {glyph for glyph in defined if len(glyph) > 1}
    if not long_glyphs:
        return False
    words: set[str] = set()
    for line in lines:
        words.update(line.split(" "))
    if "" in words or words.isdisjoint(long_glyphs):
        return False
    # With no space at all, this is a single column only if every line is one glyph.
    return " " in lines[0] or all(word in defined or word in DEFAULT_LEGEND for word in words)


def _separated(lines: list[str], top: SourceLocation, separator: str, defined: Collection[str]) -> Cells:
    if "" not in defined:
        # A spreadsheet writes the empty rows and columns around the map too.
        lines, top = without_margins(lines, top, separator)
        lines = _without_empty_columns(lines, separator)

    def place(x: int, y: int) -> SourceLocation:
        before = sum(len(field) + 1 for field in lines[y].split(separator)[:x])
        return SourceLocation(top.file, top.line + y, top.column + min(before, len(lines[y])))

    widths = [line.count(separator) + 1 if line else 0 for line in lines]
    width = widths[0]
    if widths.count(width) < len(lines):
        y, usual = _odd_row(widths)
        raise _ragged(place(min(widths[y], usual), y), lines[y], widths[y], usual)
    check_size(width, len(lines), top)
    numbers, indices = _Numbers(), array("I")
    for line in lines:
        indices.extend(map(numbers.__getitem__, line.split(separator)))
    glyphs = [_glyph_in(field, defined) for field in numbers]
    return Cells(width, len(lines), glyphs, indices, lambda n: place(n % width, n // width))


def _without_empty_columns(lines: list[str], separator: str) -> list[str]:
    """Drop the empty cells that lie past the last column that holds anything."""
    width = max(line.rstrip(separator + " \t").count(separator) + 1 for line in lines)
    return [line.rsplit(separator, max(line.count(separator) + 1 - width, 0))[0] for line in lines]


class _Numbers(dict[str, int]):
    """Numbers each field when it is first seen."""

    def __missing__(self, field: str) -> int:
        return self.setdefault(field, len(self))


def _glyph_in(field: str, defined: Collection[str]) -> str:
    if field in defined:
        return field
    glyph = field.strip(" \t") or field[:1]
    if len(glyph) > 1 and glyph[0] == glyph[-1] == '"' and glyph not in defined:
        return glyph[1:-1].replace('""', '"')
    return glyph


def _odd_row(widths: Sequence[int]) -> tuple[int, int]:
    """Return the first row whose width is not the usual one, and the usual width."""
    usual = Counter(width for width in widths if width).most_common(1)[0][0]
    return next(y for y, width in enumerate(widths) if width != usual), usual


def _ragged(place: SourceLocation, row: str, width: int, usual: int) -> LevelError:
    if not row.strip():
        return place.error("a blank line inside the map; remove it, and keep one level to a file")
    hidden = next((character for character in row if not character.isprintable() and character != "\t"), "")
    remedy = f"remove the invisible {hidden!r}" if hidden else "make every row the same length"
    return place.error(f"a ragged row, of {counted(width, 'cell')} where others have {usual:,}; {remedy}")
