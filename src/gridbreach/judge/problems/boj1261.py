"""Baekjoon 1261: the fewest walls to break from corner to corner."""

import math
from collections.abc import Sequence

from gridbreach.formats.text import parse
from gridbreach.judge.problem import NO_WAY, Case, Problem, Solution
from gridbreach.judge.reader import Reader
from gridbreach.model.mover import Mover
from gridbreach.search.route import route

from .corners import LEGEND, TOP_LEFT, bottom_right, read_rows

DIGGER = Mover(breaks=math.inf)


def read(reader: Reader) -> list[Case]:
    width, height = reader.numbers("the size, as 'columns rows'", 2)
    return [Case(read_rows(reader, *reader.checked_size(height, width)))]


def write(cases: Sequence[Case]) -> str:
    (case,) = cases
    return f"{case.width} {case.height}\n{case.text}\n"


def solve(case: Case, max_states: int | None) -> Solution:
    grid, goal = parse(case.text, LEGEND), bottom_right(case)
    way = route(grid, TOP_LEFT, goal, mover=DIGGER, prefer="intact", max_states=max_states)
    return Solution(len(way.broken) if way else NO_WAY, grid, way, TOP_LEFT, [goal])


PROBLEM = Problem("the fewest walls that any way breaks", read, write, solve)
