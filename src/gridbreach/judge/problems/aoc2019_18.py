"""Advent of Code 2019, day 18, part 1: the fewest moves that collect every key."""

from collections.abc import Sequence
from string import ascii_lowercase

from gridbreach.formats.text import parse
from gridbreach.judge.problem import NO_WAY, Case, Problem, Solution, lock_legend
from gridbreach.judge.reader import Reader
from gridbreach.model.tiles import Floor, Key, Solid, Start
from gridbreach.search.tour import tour

LEGEND = {".": Floor(), "#": Solid(), "@": Start(), **lock_legend(ascii_lowercase)}


def read(reader: Reader) -> list[Case]:
    rows = reader.remaining_rows(LEGEND)
    reader.require_one(rows, "@", "entrance")
    return [Case(rows)]


def write(cases: Sequence[Case]) -> str:
    (case,) = cases
    return f"{case.text}\n"


def solve(case: Case, max_states: int | None) -> Solution:
    grid = parse(case.text, LEGEND)
    keys = grid.find(Key)
    way = tour(grid, keys, max_states=max_states)
    return Solution(int(way.cost) if way else NO_WAY, grid, way, targets=keys)


PROBLEM = Problem("the moves that collect every key", read, write, solve)
