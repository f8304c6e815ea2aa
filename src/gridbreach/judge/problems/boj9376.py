"""Baekjoon 9376: the fewest doors to open so that two prisoners can leave a prison."""

from collections.abc import Sequence
from math import inf

from gridbreach.formats.text import parse
from gridbreach.judge.problem import NO_WAY, Case, Problem, Solution
from gridbreach.judge.reader import Reader
from gridbreach.model.position import Pos
from gridbreach.model.tiles import Door, Floor, Solid, Tile, Wall
from gridbreach.search.connect import Connection, connect
from gridbreach.search.explore import OUTSIDE

LEGEND: dict[str, Tile] = {".": Floor(), "*": Solid(), "#": Door(), "$": Floor()}
# A door is paid for once, whoever passes it, as a wall is.
AS_WALLS = LEGEND | {"#": Wall()}
_NO_DOORS_HELP = Connection((), inf, inf)


def read(reader: Reader) -> list[Case]:
    (count,) = reader.numbers("the number of cases", 1)
    return [_read_prison(reader) for _ in range(count)]


def _read_prison(reader: Reader) -> Case:
    case = Case(reader.rows(*reader.size(), LEGEND))
    if (count := case.text.count("$")) != 2:
        reader.fail(f"this map has {count} of '$'; it must have two prisoners", reader.line_of_row(case.rows, 0))
    return case


def write(cases: Sequence[Case]) -> str:
    return f"{len(cases)}\n" + "".join(f"{case.height} {case.width}\n{case.text}\n" for case in cases)


def solve(case: Case, _max_states: int | None) -> Solution:
    grid, cells = parse(case.text, LEGEND), "".join(case.rows)
    prisoners = [Pos(index % case.width, index // case.width) for index in (cells.index("$"), cells.rindex("$"))]
    doors = connect(parse(case.text, AS_WALLS), [OUTSIDE, *prisoners])
    return Solution(len(doors.walls) if doors else NO_WAY, grid, doors or _NO_DOORS_HELP, targets=prisoners)


PROBLEM = Problem("the fewest doors that free both prisoners", read, write, solve)
