"""What a judge problem consists of, and the catalogue of those that are known."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from gridbreach.model.tiles import Door, Key, Tile

from .reader import Reader

if TYPE_CHECKING:
    from gridbreach.model.grid import Grid
    from gridbreach.model.position import Pos
    from gridbreach.model.route import Route
    from gridbreach.search.connect import Connection
    from gridbreach.search.explore import Exploration
    from gridbreach.search.waves import Waves

    from .reader import Reader


NO_WAY = -1


class Case(NamedTuple):
    """One map in the judge's own glyphs, with the breaks allowed or the keys held if its input gives them."""

    rows: tuple[str, ...]
    breaks: int = 0
    keys: str = ""

    @property
    def height(self) -> int:
        return len(self.rows)

    @property
    def width(self) -> int:
        return len(self.rows[0])

    @property
    def text(self) -> str:
        return "\n".join(self.rows)

    def place_of(self, glyph: str) -> tuple[int, int]:
        """Return the row and column, from 1, of a glyph that is on the map."""
        y, x = divmod("".join(self.rows).index(glyph), self.width)
        return y + 1, x + 1


class Solution(NamedTuple):
    """The number to print, and what it was read from.

    result: None if there is no way.
    start: where the search began, if the grid does not mark it.
    targets: the cells that the problem asks for.
    """

    answer: int
    grid: Grid
    result: Route | Exploration | Waves | Connection | None
    start: Pos | None = None
    targets: Sequence[Pos] = ()


class Problem(NamedTuple):
    """An adapter between a judge's format and gridbreach's questions.

    meaning: what the answer counts, as a phrase.
    read, write: a whole input as its cases, and back.
    solve: answers one case, given `max_states`.
    loot: what the problem calls one piece of loot.
    """

    meaning: str
    read: Callable[[Reader], list[Case]]
    write: Callable[[Sequence[Case]], str]
    solve: Callable[[Case, int | None], Solution]
    loot: str = "loot"


NAMES = ("2206", "14442", "1261", "9328", "14497", "1194", "4991", "9376", "aoc2019-18")


def plain_name(spelling: str) -> str:
    """Return a problem's name as `NAMES` has it. A Baekjoon number may begin with "boj"."""
    for name in NAMES:
        if spelling.lower() in (name, _module_of(name)):
            return name
    raise ValueError(f"there is no problem {spelling!r}; the problems are {', '.join(NAMES)}")


def statement_of(name: str) -> str:
    """Return the address of a problem's statement."""
    return f"https://www.acmicpc.net/problem/{name}" if name.isdigit() else "https://adventofcode.com/2019/day/18"


def problem_named(name: str) -> Problem:
    problem: Problem = import_module(f"{__package__}.problems.{_module_of(name)}").PROBLEM
    return problem


def read_cases(problem: Problem, text: str, source: str = "<input>") -> list[Case]:
    """Return every case of an input, so that a fault anywhere is found before any answer is printed."""
    reader = Reader(text, source)
    cases = problem.read(reader)
    reader.finish()
    return cases


def _module_of(name: str) -> str:
    return f"boj{name}" if name.isdigit() else name.replace("-", "_")


def lock_legend(letters: str) -> dict[str, Tile]:
    """Return the legend in which each letter is a lasting key, and its capital a door."""
    return {**{name: Key(name) for name in letters}, **{name.upper(): Door(name) for name in letters}}
