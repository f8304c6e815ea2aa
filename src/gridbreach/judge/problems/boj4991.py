"""Baekjoon 4991: the fewest moves in which a robot cleans every dirty tile."""

from collections.abc import Sequence

from gridbreach.formats.text import parse
from gridbreach.judge.problem import NO_WAY, Case, Problem, Solution
from gridbreach.judge.reader import Reader
from gridbreach.model.tiles import Floor, Loot, Solid, Start, Tile
from gridbreach.search.tour import tour

LEGEND: dict[str, Tile] = {".": Floor(), "x": Solid(), "o": Start(), "*": Loot()}


def read(reader: Reader) -> list[Case]:
    cases = []
    while any(size := reader.numbers("the size, as 'columns rows', or '0 0' to end", 2)):
        width, height = size
        rows = reader.rows(*reader.checked_size(height, width), LEGEND)
        reader.require_one(rows, "o", "robot")
        cases.append(Case(rows))
    return cases


def write(cases: Sequence[Case]) -> str:
    return "".join(f"{case.width} {case.height}\n{case.text}\n" for case in cases) + "0 0\n"


def solve(case: Case, max_states: int | None) -> Solution:
    grid = parse(case.text, LEGEND)
    dirt = grid.find(Loot)
    way = tour(grid, dirt, max_states=max_states)
    return Solution(int(way.cost) if way else NO_WAY, grid, way, targets=dirt)


PROBLEM = Problem("the moves that clean every dirty tile", read, write, solve, loot="dirty tile")
