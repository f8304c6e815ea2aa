"""What the problems share that cross a map of 0 and 1 from top left to bottom right."""

from gridbreach.formats.text import parse
from gridbreach.judge.problem import NO_WAY, Case, Solution
from gridbreach.judge.reader import Reader
from gridbreach.model.mover import Mover
from gridbreach.model.position import Pos
from gridbreach.model.tiles import Floor, Tile, Wall
from gridbreach.search.route import route

LEGEND: dict[str, Tile] = {"0": Floor(), "1": Wall()}
TOP_LEFT = Pos(0, 0)


def read_rows(reader: Reader, height: int, width: int) -> tuple[str, ...]:
    rows = reader.rows(height, width, LEGEND)
    if rows[0][0] == "1":
        # Accepted solutions disagree on whether such a wall takes a break, so any answer would be a guess.
        reader.fail("the top left cell is the start, so it must be 0", reader.line_of_row(rows, 0))
    return rows


def bottom_right(case: Case) -> Pos:
    return Pos(case.width - 1, case.height - 1)


def count_cells(case: Case, max_states: int | None) -> Solution:
    grid, goal = parse(case.text, LEGEND), bottom_right(case)
    way = route(grid, TOP_LEFT, goal, mover=Mover(breaks=case.breaks), max_states=max_states)
    return Solution(int(way.cost) + 1 if way else NO_WAY, grid, way, TOP_LEFT, [goal])
