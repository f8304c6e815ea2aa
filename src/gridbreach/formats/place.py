"""Where in a file something stands, and the errors that point there."""

from typing import NamedTuple

from gridbreach.model.errors import LevelError


class Place(NamedTuple):
    """A file, with a line and a column counted from 1 where they are known."""

    file: str
    line: int = 0
    column: int = 0

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column or 1}" if self.line else self.file

    def error(self, message: str) -> LevelError:
        return LevelError(f"{self}: {message}")


def place_in(file: str, text: str, offset: int) -> Place:
    """Return the place of one character of a file's text."""
    return Place(file, text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset))


def excerpt(value: object) -> str:
    """Quote a value from a file for a message: escaped, and short however long the value is."""
    quoted = repr(value)
    return quoted if len(quoted) <= 60 else quoted[:57] + "..."


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
