"""Baekjoon 9328: the documents that a thief who starts outside a building can take."""

from collections.abc import Sequence
from string import ascii_lowercase

from gridbreach.formats.errors import excerpt
from gridbreach.formats.text import parse
from gridbreach.judge.problem import Case, Problem, Solution, lock_legend
from gridbreach.judge.reader import Reader
from gridbreach.model.mover import Mover
from gridbreach.model.tiles import Floor, Loot, Solid
from gridbreach.search.explore import OUTSIDE, explore

LEGEND = {".": Floor(), "*": Solid(), "$": Loot(), **lock_legend(ascii_lowercase)}
NO_KEYS = "0"


def read(reader: Reader) -> list[Case]:
    (count,) = reader.numbers("the number of cases", 1)
    return [Case(reader.rows(*reader.size(), LEGEND), keys=_read_keys(reader)) for _ in range(count)]


def _read_keys(reader: Reader) -> str:
    wanted = f"the keys held, as small letters, or {NO_KEYS} for none"
    line = reader.line(wanted)
    keys = "".join(line.split())
    if keys == NO_KEYS:
        return ""
    if keys.strip(ascii_lowercase):
        reader.fail(f"expected {wanted}, but found {excerpt(line)}")
    return keys


def write(cases: Sequence[Case]) -> str:
    texts = (f"{case.height} {case.width}\n{case.text}\n{case.keys or NO_KEYS}\n" for case in cases)
    return f"{len(cases)}\n{''.join(texts)}"


def solve(case: Case, max_states: int | None) -> Solution:
    grid = parse(case.text, LEGEND)
    found = explore(grid, OUTSIDE, mover=Mover(keys=list(case.keys)), max_states=max_states)
    return Solution(len(found.loot), grid, found)


PROBLEM = Problem("the documents that can be taken", read, write, solve, loot="document")
