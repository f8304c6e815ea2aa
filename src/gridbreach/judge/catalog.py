"""The problems that are known, each imported only when it is asked for."""

from importlib import import_module

from .problem import Case, Problem
from .reader import Reader

NAMES = ("2206", "14442", "1261", "9328", "14497", "1194", "4991", "aoc2019-18")


def plain_name(spelling: str) -> str:
    """Return a problem's name as `NAMES` has it. A Baekjoon number may begin with "boj"."""
    for name in NAMES:
        if spelling.lower() in (name, _module_of(name)):
            return name
    raise ValueError(f"there is no problem {spelling!r}; the problems are {', '.join(NAMES)}")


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
