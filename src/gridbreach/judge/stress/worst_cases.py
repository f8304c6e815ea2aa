"""Valid inputs of any size that are the worst for the usual slow ideas, or have about the largest answer.

Each is a square map of a given side. A right solution takes time in proportion to its cells.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from string import ascii_lowercase
from typing import NamedTuple

from gridbreach.judge.problem import Case
from gridbreach.judge.problems.corners import count_cells
from gridbreach.model.route import Route

from .input_specs import framed

Cells = list[list[str]]

# Rooms of this size, with walls too thick to break between them, make for the longest queue over a whole search.
_ROOM_REACH = 6


class WorstCase(NamedTuple):
    """A family of maps, the ideas that are slow on it, and whether no map of its size has a much larger answer."""

    name: str
    slow_ideas: str
    case: Callable[[int], Case]
    has_largest_answer: bool = False


class FullSize(NamedTuple):
    """The largest inputs that a problem allows: the side of a map, and the cases in a file.

    megabytes: the statement's limit on memory.
    most_seconds: what even a linear solution in plain Python stays well within.
    most_spread: how many times longer a linear solution may take on one worst case than on another. It is unlimited
        where a clever search can finish some of them early.
    """

    side: int
    worst_cases: Sequence[WorstCase]
    megabytes: int | None
    cases: int = 1
    most_seconds: float = 40
    most_spread: float = math.inf


def _filled(side: int, glyph: str) -> Cells:
    return [[glyph] * side for _ in range(side)]


def _rows(cells: Cells) -> tuple[str, ...]:
    return tuple(map("".join, cells))


def _wall_in_corner(cells: Cells, wall: str, thickness: int) -> None:
    """Cut off the bottom right cell, so that a search cannot stop early."""
    for up in range(thickness + 1):
        for left in range(thickness + 1 - up):
            cells[-1 - up][-1 - left] = wall


def _crossing(cells: Cells, breaks: int) -> Case:
    cells[0][0] = cells[-1][-1] = "0"
    return Case(_rows(cells), breaks)


def _pillars(breaks: int, side: int) -> Case:
    """Every wall can be reached and passed, and countless shortest ways lead to each cell."""
    cells = [["1" if y % 2 and x % 2 else "0" for x in range(side)] for y in range(side)]
    _wall_in_corner(cells, "1", breaks + 1)
    return _crossing(cells, breaks)


def _serpentine(side: int, floor: str, wall: str) -> Cells:
    cells = [[wall if y % 2 else floor] * side for y in range(side)]
    for y in range(1, side, 2):
        cells[y][-1 if y % 4 == 1 else 0] = floor
    return cells


def _stairs(side: int, floor: str, wall: str, *, winding: bool = True) -> Cells:
    """Every third diagonal is a wall with a gap at one end. A way that winds through them takes two thirds of the map.

    If it does not wind, all the gaps are on one side, and each flight of stairs is a dead end.
    """
    cells = [[wall if (x + y) % 3 == 2 else floor for x in range(side)] for y in range(side)]
    for diagonal in range(2, 2 * side - 1, 3):
        x = min(diagonal, side - 1)
        x = diagonal - x if winding and diagonal % 2 else x
        cells[diagonal - x][x] = floor
    return cells


def _corridor(breaks: int, side: int) -> Case:
    return _crossing(_stairs(side, "0", "1"), breaks)


def _rock(side: int) -> Case:
    return _crossing(_filled(side, "1"), 0)


def _shuttle(start: str, prizes: str, side: int) -> Case:
    """The prizes lie at the two ends of one long corridor in turn, each behind the door of the one before."""
    way = count_cells(_corridor(0, side), None).result
    assert isinstance(way, Route)
    ends, doors = [start, ""], ["", *prizes[:-1].upper()]
    for number, (door, prize) in enumerate(zip(doors, prizes, strict=True), start=1):
        ends[number % 2] += door + prize
    cells = _filled(side, "#")
    for (x, y), glyph in zip(way.cells, ends[0][::-1].ljust(len(way.cells) - len(ends[1]), ".") + ends[1], strict=True):
        cells[y][x] = glyph
    return Case(_rows(cells))


def _vault(side: int) -> Case:
    return Case(framed(_shuttle("@", ascii_lowercase, side - 2).rows, "#"))


def _h_tree(breaks: int, side: int) -> Case:
    """The rooms at the tips of an H-tree are equally far from its centre, so they are all in the queue at once."""
    cells = _filled(side, "1")

    def dig(x: int, y: int, reach: int) -> None:
        if reach <= _ROOM_REACH:
            radius = max(0, reach - 2)
            for row in cells[y - radius : y + radius + 1]:
                row[x - radius : x + radius + 1] = "0" * (2 * radius + 1)
            return
        arm = reach // 2 + 1
        cells[y][x - arm : x + arm + 1] = "0" * (2 * arm + 1)
        for row in cells[y - arm : y + arm + 1]:
            row[x - arm] = row[x + arm] = "0"
        for across, down in product((-arm, arm), repeat=2):
            dig(x + across, y + down, reach - arm)

    centre = side // 2
    dig(centre, centre, centre - 3)
    for step in range(centre + 1):
        cells[0][step] = cells[step][centre] = "0"
    _wall_in_corner(cells, "1", breaks + 1)
    return _crossing(cells, breaks)


def _key_chain(side: int) -> Case:
    """Each key is in a closet behind the door of the key before, on the other side of a hall."""
    cells = _filled(side, ".")
    for y in range(side):
        cells[y][0] = cells[y][-1] = "*"
    for y in (0, 1, 2, -3, -2, -1):
        cells[y] = ["*"] * side
    cells[side // 2][0] = "."
    # The keys grow with the cells, or a search for each key would seem to take linear time.
    letters = ascii_lowercase[: max(1, len(ascii_lowercase) * side**2 // 100**2)]
    for number, (door, prize) in enumerate(zip("." + letters.upper(), letters + "$", strict=True)):
        x = side - 2 - number // 2 * 2
        door_row, prize_row = (2, 1) if number % 2 else (-3, -2)
        cells[door_row][x], cells[prize_row][x] = door, prize
    return Case(_rows(cells))


def _strewn_hall(side: int) -> Case:
    """Every cell of the edge is a way in. Keys and documents lie between doors that never open."""

    def glyph(x: int, y: int) -> str:
        if x % 2 and y % 2:
            return "Z"
        return "$" if x % 2 else "." if y % 2 else ascii_lowercase[(x + y) // 2 % 25]

    return Case(_rows([[glyph(x, y) for x in range(side)] for y in range(side)]))


def _corridor_to_document(side: int) -> Case:
    inside = _serpentine(side - 2, ".", "*")
    inside[-1][inside[-1].index(".")] = "$"
    cells = [["*"] * side, *(["*", *row, "*"] for row in inside), ["*"] * side]
    cells[1][0] = "."
    return Case(_rows(cells))


def _archive(side: int) -> Case:
    return Case(_rows(_filled(side, "$")))


def _classroom(glyph: str, side: int) -> Case:
    cells = _filled(side, glyph)
    _wall_in_corner(cells, "1", 2)
    cells[0][0], cells[-1][-1] = "*", "#"
    return Case(_rows(cells))


def _hall_of_keys(side: int) -> Case:
    """The keys can be taken in any order, and the exit is walled in."""
    cells = _filled(side, ".")
    _wall_in_corner(cells, "#", 1)
    cells[0][0], cells[-1][-1] = "0", "1"
    for number, key in enumerate("abcdef"):
        cells[side * (1 + number // 3) // 3][side * (1 + number % 3) // 4] = key
    return Case(_rows(cells))


def _dirty_hall(side: int) -> Case:
    cells = _filled(side, ".")
    cells[-1][-1] = "o"
    for number in range(10):
        cells[number * side // 10][number * 7 % 10 * side // 10] = "*"
    return Case(_rows(cells))


def _dirty_dead_ends(side: int) -> Case:
    """The ten longest dead ends are walked in and out, all but the last."""
    cells = _stairs(side, ".", "x", winding=False)
    for first in sorted(range(0, 2 * side - 1, 3), key=lambda diagonal: abs(diagonal - side + 1))[:10]:
        diagonal = first + (first < side - 1)
        y = min(diagonal, side - 1)
        cells[y][diagonal - y] = "*"
    cells[0][-1] = "o"
    return Case(_rows(cells))


def _prison_hall(glyph: str, side: int) -> Case:
    cells = _filled(side, glyph)
    cells[side // 3][side // 3] = cells[2 * side // 3][2 * side // 3] = "$"
    return Case(_rows(cells))


def _corridor_of_doors(side: int) -> Case:
    cells = _stairs(side - 2, "#", "*")
    cells[-1][-1] = cells[-1][-2] = "$"
    rows = framed(_rows(cells), "*")
    return Case(("*#" + rows[0][2:], *rows[1:]))


_MARKING_LATE = "marking cells only as they leave the queue"
_RECURSION = "a recursive search"
_COPYING = f"{_RECURSION}, or copying the path at each step"
_EACH_ORDER = "a new search for each order of the tiles"


def _crossings(breaks: int) -> list[WorstCase]:
    return [
        WorstCase("pillars", f"a new search for each wall, or {_MARKING_LATE}", partial(_pillars, breaks)),
        WorstCase("branching corridors", "a list used as a queue, with pop(0) or shift()", partial(_h_tree, breaks)),
        WorstCase("one long corridor", _COPYING, partial(_corridor, breaks), has_largest_answer=breaks > 0),
    ]


FULL_SIZES = {
    "2206": FullSize(1000, _crossings(1), megabytes=192),
    "14442": FullSize(1000, _crossings(10), megabytes=512, most_seconds=240),
    "1261": FullSize(
        100,
        [*_crossings(0), WorstCase("solid rock", "starting again after each break", _rock, has_largest_answer=True)],
        megabytes=128,
    ),
    "9328": FullSize(
        100,
        [
            WorstCase("chain of keys", f"starting again after each key, or {_MARKING_LATE}", _key_chain),
            WorstCase(
                "hall full of things",
                "starting again at each key or each way in, or looking things up in a list",
                _strewn_hall,
            ),
            WorstCase("one long corridor", _RECURSION, _corridor_to_document),
            WorstCase("nothing but documents", "looking things up in a list", _archive, has_largest_answer=True),
        ],
        megabytes=256,
        cases=100,
        most_spread=12,
    ),
    "14497": FullSize(
        300,
        [
            WorstCase(
                "crowded room", "starting again after each wave", partial(_classroom, "1"), has_largest_answer=True
            ),
            WorstCase("empty room", f"{_RECURSION}, or {_MARKING_LATE}", partial(_classroom, "0")),
        ],
        megabytes=512,
        most_spread=12,
    ),
    "1194": FullSize(
        50,
        [
            WorstCase("hall of keys", _MARKING_LATE, _hall_of_keys),
            WorstCase("keys at both ends", _COPYING, partial(_shuttle, "0", "abcdef1"), has_largest_answer=True),
        ],
        megabytes=128,
    ),
    "4991": FullSize(
        20,
        [
            WorstCase("ten dirty tiles", _EACH_ORDER, _dirty_hall),
            WorstCase("ten dead ends", _EACH_ORDER, _dirty_dead_ends, has_largest_answer=True),
        ],
        megabytes=256,
    ),
    "9376": FullSize(
        100,
        [
            WorstCase("nothing but doors", "a new search from each door, or each way out", partial(_prison_hall, "#")),
            WorstCase("open yard", f"a new search from each cell, or {_MARKING_LATE}", partial(_prison_hall, ".")),
            WorstCase("one long corridor", _COPYING, _corridor_of_doors, has_largest_answer=True),
        ],
        megabytes=256,
        cases=100,
    ),
    # Advent of Code states no limits. This is the size of the inputs that it gives out.
    "aoc2019-18": FullSize(
        81, [WorstCase("keys at both ends", _COPYING, _vault, has_largest_answer=True)], megabytes=None
    ),
}
