"""Baekjoon 14497: how many jumps send a shock wave to a target."""

from collections.abc import Sequence

from gridbreach.formats.text import parse
from gridbreach.judge.problem import NO_WAY, Case, Problem, Solution
from gridbreach.judge.reader import Reader
from gridbreach.model.position import Pos
from gridbreach.model.tiles import Floor, Start, Tile, Wall
from gridbreach.search.waves import waves

LEGEND: dict[str, Tile] = {"0": Floor(), "1": Wall(), "*": Start(), "#": Wall()}


def read(reader: Reader) -> list[Case]:
    size = reader.size()
    places = reader.numbers("the row and column of '*', then of '#'", 4)
    line_of_places = reader.line_number
    case = Case(reader.rows(*size, LEGEND))
    for glyph, role, said in (("*", "jumper", places[:2]), ("#", "target", places[2:])):
        reader.require_one(case.rows, glyph, role)
        row, column = case.place_of(glyph)
        if said != [row, column]:
            cause = f"{glyph!r} is at row {row}, column {column}, but this line says {said[0]} {said[1]}"
            reader.fail(f"{cause}; the row comes first, and both count from 1", line_of_places)
    return [case]


def write(cases: Sequence[Case]) -> str:
    (case,) = cases
    places = " ".join(map(str, case.place_of("*") + case.place_of("#")))
    return f"{case.height} {case.width}\n{places}\n{case.text}\n"


def solve(case: Case, _max_states: int | None) -> Solution:
    grid = parse(case.text, LEGEND)
    row, column = case.place_of("#")
    spread, target = waves(grid), Pos(column - 1, row - 1)
    return Solution(spread[target] or NO_WAY, grid, spread, targets=[target])


PROBLEM = Problem("the jumps until a wave reaches the target", read, write, solve)
