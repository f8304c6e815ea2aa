"""Where in a file something stands, and the errors that point there."""

from collections.abc import Collection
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


def suggestion(word: str, choices: Collection[str]) -> str:
    """Return the remedy for a word that is not one of the choices."""
    from difflib import get_close_matches

    lowered = {choice.lower(): choice for choice in choices}
    close = get_close_matches(word[:200].lower(), lowered, n=1)
    return f"did you mean {lowered[close[0]]!r}?" if close else "use one of " + listed(choices)


def listed(words: Collection[str], most: int = 100) -> str:
    more = f" and {len(words) - most:,} more" if len(words) > most else ""
    return ", ".join(word if word.isprintable() else repr(word) for word in list(words)[:most]) + more


def check_no_level(level: str | None, file: str) -> None:
    if level is not None:
        raise Place(file).error(f"only an LDtk project holds named levels; leave out the level {excerpt(level)}")
