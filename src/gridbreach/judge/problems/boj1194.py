"""Baekjoon 1194: the shortest way out of a maze with keys and doors."""

from collections.abc import Sequence

from gridbreach.formats.text import parse
from gridbreach.judge.problem import NO_WAY, Case, Problem, Solution, lock_legend
from gridbreach.judge.reader import Reader
from gridbreach.model.tiles import Floor, Goal, Solid, Start
from gridbreach.search.route import route

LEGEND = {".": Floor(), "#": Solid(), "0": Start(), "1": Goal(), **lock_legend("abcdef")}


def read(reader: Reader) -> list[Case]:
    rows = reader.rows(*reader.size(), LEGEND)
    reader.require_one(rows, "0", "start")
    return [Case(rows)]


def write(cases: Sequence[Case]) -> str:
    (case,) = cases
    return f"{case.height} {case.width}\n{case.text}\n"


def solve(case: Case, max_states: int | None) -> Solution:
    grid = parse(case.text, LEGEND)
    way = route(grid, max_states=max_states) if grid.goals else None
    return Solution(int(way.cost) if way else NO_WAY, grid, way, targets=grid.goals)


PROBLEM = Problem("the moves to the nearest exit", read, write, solve)
