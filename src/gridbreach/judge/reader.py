"""The one reader of judge input."""

import re
from collections.abc import Collection
from typing import NoReturn

from gridbreach.formats.errors import SourceLocation, check_size, excerpt
from gridbreach.formats.text import split_lines

_NUMBER = re.compile(r"[0-9]{1,18}")


class Reader:
    """Hands out the lines that are not blank, and raises a LevelError with the place of any fault."""

    def __init__(self, text: str, name: str = "<input>") -> None:
        # Some judges' files end with DOS's end-of-file mark.
        lines = split_lines(text.rstrip().removesuffix("\x1a"))
        self._lines = [(number, line) for number, line in enumerate(lines, start=1) if line.strip()]
        self._name = name
        self._taken = 0

    @property
    def line_number(self) -> int:
        """The number of the line that was read last."""
        return self._lines[self._taken - 1][0] if self._taken else 0

    def fail(self, cause: str, line: int | None = None, column: int = 1) -> NoReturn:
        raise SourceLocation(self._name, line or self.line_number, column).error(cause)

    def line(self, wanted: str) -> str:
        if self._taken == len(self._lines):
            self.fail(f"the input ends too soon; expected {wanted}", self.line_number + 1)
        self._taken += 1
        return self._lines[self._taken - 1][1]

    def numbers(self, wanted: str, count: int) -> list[int]:
        """Read a line of `count` whole numbers."""
        line = self.line(wanted)
        words = line.split()
        if len(words) != count or not all(map(_NUMBER.fullmatch, words)):
            self.fail(f"expected {wanted}, but found {excerpt(line)}")
        return [int(word) for word in words]

    def checked_size(self, height: int, width: int) -> tuple[int, int]:
        """Refuse a size, just read, that no map can have."""
        check_size(width, height, SourceLocation(self._name, self.line_number))
        return height, width

    def size(self) -> tuple[int, int]:
        """Read the usual header, and return the height and width."""
        return self.checked_size(*self.numbers("the size, as 'rows columns'", 2))

    def rows(self, height: int, width: int, glyphs: Collection[str]) -> tuple[str, ...]:
        """Read a map of a declared size."""
        unknown = _unknown_glyph(glyphs)
        rows: list[str] = []
        for number in range(1, height + 1):
            row = self._row(f"row {number} of {height}", unknown, glyphs)
            if len(row) != width:
                swapped = not rows and len(row) == height
                remedy = "are its rows and columns swapped?" if swapped else "mend the row or the size"
                self.fail(f"row {number} is {len(row)} wide, but the size says {width}; {remedy}")
            rows.append(row)
        return tuple(rows)

    def remaining_rows(self, glyphs: Collection[str]) -> tuple[str, ...]:
        """Read a map that runs to the end of the input."""
        unknown = _unknown_glyph(glyphs)
        rows = [self._row("a map", unknown, glyphs)]
        self.checked_size(len(self._lines) - self._taken + 1, len(rows[0]))
        while self._taken < len(self._lines):
            rows.append(self._row("a row", unknown, glyphs))
            if len(rows[-1]) != len(rows[0]):
                self.fail(f"row {len(rows)} is {len(rows[-1])} wide, but row 1 is {len(rows[0])} wide")
        return tuple(rows)

    def line_of_row(self, rows: tuple[str, ...], y: int) -> int:
        """Return the number of the line that holds a row of the map just read."""
        return self._lines[self._taken - len(rows) + y][0]

    def require_one(self, rows: tuple[str, ...], glyph: str, role: str) -> None:
        """Refuse the map just read unless a glyph is on it exactly once."""
        count = 0
        for y, row in enumerate(rows):
            count += row.count(glyph)
            if count > 1:
                self.fail(f"a second {glyph!r}; a map has only one {role}", self.line_of_row(rows, y))
        if not count:
            self.fail(f"this map has no {glyph!r}, which marks the {role}", self.line_of_row(rows, 0))

    def finish(self) -> None:
        """Refuse anything that is left: it most often means that a size or a count is too small."""
        if self._taken < len(self._lines):
            found = excerpt(self.line("nothing"))
            self.fail(f"expected the end of the input, but found {found}; is a size or a count too small?")

    def _row(self, wanted: str, unknown: re.Pattern[str], glyphs: Collection[str]) -> str:
        line = self.line(wanted)
        if stray := unknown.search(line):
            cause = f"unknown cell {stray[0]!r} in {wanted}; the cells are {_listed(glyphs)}"
            self.fail(cause, column=stray.start() + 1)
        words = line.split()
        row = "".join(words)
        if 1 < len(words) < len(row):
            self.fail(f"expected {wanted}, but found {excerpt(line)}; put spaces between all cells or none")
        return row


def _unknown_glyph(glyphs: Collection[str]) -> re.Pattern[str]:
    return re.compile(rf"[^{re.escape(''.join(glyphs))}\s]")


def _listed(glyphs: Collection[str]) -> str:
    """Return the glyphs with runs of letters shortened, as in "# . A-F a-f"."""
    runs = re.findall(r"[a-z]{3,}|[A-Z]{3,}|.", "".join(sorted(glyphs)))
    return " ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else run for run in runs)
