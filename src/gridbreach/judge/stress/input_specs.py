"""What the valid inputs of each problem are, and how to make awkward ones.

Every case keeps the promises of the problem's statement, so that a failure is never the input's fault.
"""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from string import ascii_lowercase
from typing import NamedTuple

from gridbreach.judge.problem import NO_WAY, Case, problem_named

from .random_map import RandomMap


class InputSpec(NamedTuple):
    """How to test one problem.

    glyphs: what the smallest maps are made of: the floor, the wall, and one of each other kind.
    is_valid: whether a case keeps the statement's promises.
    random_case: makes a case, which need not be valid, of a height and width.
    first_cells: every map of up to this many cells is tried before any random one.
    settings: the breaks and keys with which each of the smallest maps is tried.
    framed: whether a map has a border of walls, which does not count towards its size.
    """

    glyphs: str
    is_valid: Callable[[Case], bool]
    random_case: Callable[[Random, int, int], Case]
    first_cells: int
    settings: Sequence[tuple[int, str]] = ((0, ""),)
    longest_side: int = 50
    most_cases: int = 1
    framed: bool = False


def framed(rows: Sequence[str], wall: str) -> tuple[str, ...]:
    lid = wall * (len(rows[0]) + 2)
    return (lid, *(f"{wall}{row}{wall}" for row in rows), lid)


def _has_open_corners(case: Case) -> bool:
    return case.rows[0][0] == case.rows[-1][-1] == "0"


def _crossing(budgets: Sequence[int], random: Random, height: int, width: int) -> Case:
    breaks = random.choice(budgets)
    layout, goal = RandomMap(random, height, width, *"01"), (width - 1, height - 1)
    layout.wall_in(goal, random.choice((0, breaks, random.randint(0, breaks))))
    layout.glyphs[0, 0] = layout.glyphs[goal] = "0"
    return Case(layout.rows(), breaks)


def _building(random: Random, height: int, width: int) -> Case:
    layout = RandomMap(random, height, width, *".*")
    count = random.randint(1, min(26, 1 + height * width // 8))
    # Cases that share their letters show what a solution carries over from one to the next.
    letters = random.sample(random.choice((ascii_lowercase, *[ascii_lowercase[:count]] * 2)), count)
    doors = [letter.upper() for letter in letters]
    if random.random() < 0.7:
        # With few ways in, what lies on each of them decides the answer.
        layout.glyphs.update(dict.fromkeys(layout.edge(), "*"))
    layout.put(random.choices([".", ".", "$", *letters, *doors], k=random.randint(0, 6)), layout.edge())
    layout.put(random.choices(doors, k=len(doors) + 1), layout.corridors())
    layout.put(random.choices(letters, k=len(letters)) + ["$"] * random.randint(0, 1 + height * width // 5))
    held = random.sample(letters, random.choice((0, 1, random.randint(0, len(letters)))))
    return Case(layout.rows(), keys="".join(held))


def _classroom(random: Random, height: int, width: int) -> Case:
    layout = RandomMap(random, height, width, *"01")
    layout.put("*#")
    return Case(layout.rows())


def _locked_maze(random: Random, height: int, width: int) -> Case:
    layout = RandomMap(random, height, width, *".#")
    letters = random.sample("abcdef", random.randint(1, 6))
    layout.put("01" + "1" * random.choice((0, 0, 0, 1, 2)))
    layout.put([letter.upper() for letter in random.choices(letters, k=len(letters))], layout.corridors())
    layout.put(letters + random.choices(letters, k=random.randint(0, 2)))
    return Case(layout.rows())


def _dirty_room(random: Random, height: int, width: int) -> Case:
    layout = RandomMap(random, height, width, *".x")
    # The statement allows ten, but a solution that tries every order would spend the whole run on a few.
    layout.put("o" + "*" * random.randint(1, 7))
    return Case(layout.rows())


def _prison(random: Random, height: int, width: int) -> Case:
    layout = RandomMap(random, height, width, *".*")
    if random.random() < 0.7:
        # With few ways out, the prisoners do best to share one.
        layout.glyphs.update(dict.fromkeys(layout.edge(), random.choice("**#")))
    layout.put(random.choices("##.", k=random.randint(1, 4)), layout.edge())
    layout.put("$$")
    share = random.random()
    for cell, glyph in layout.glyphs.items():
        if random.random() < {".": share, "*": share / 4}.get(glyph, 0):
            layout.glyphs[cell] = "#"
    return Case(layout.rows())


def _is_prison(case: Case) -> bool:
    """Tell whether a map has two rows, two columns and two prisoners, who can both leave."""
    has_its_parts = min(case.height, case.width) >= 2 and case.text.count("$") == 2
    return has_its_parts and problem_named("9376").solve(case, None).answer != NO_WAY


def _vault(random: Random, height: int, width: int) -> Case:
    layout = RandomMap(random, height, width, *".#")
    letters = ascii_lowercase[: random.randint(1, 8)]
    layout.put("@" + letters)
    layout.put(random.sample(letters.upper(), random.randint(0, len(letters))), layout.corridors())
    return Case(framed(layout.rows(), "#"))


def _is_vault(case: Case) -> bool:
    """Tell whether a map is like the puzzle's: walled in, keys from "a" up, no spare door, and solvable."""
    keys, doors = (sorted(filter(kind, case.text)) for kind in (str.islower, str.isupper))
    return (
        case.text.count("@") == 1
        and case.rows == framed([row[1:-1] for row in case.rows[1:-1]] or [""], "#")
        and "".join(keys) == ascii_lowercase[: len(keys) or 1]
        and doors == [key.upper() for key in keys if key.upper() in doors]
        and problem_named("aoc2019-18").solve(case, None).answer != NO_WAY
    )


INPUT_SPECS = {
    "2206": InputSpec(
        "01",
        lambda case: _has_open_corners(case) and case.breaks == 1,
        partial(_crossing, [1]),
        first_cells=4,
        settings=[(1, "")],
    ),
    "14442": InputSpec(
        "01",
        lambda case: _has_open_corners(case) and case.breaks >= 1,
        partial(_crossing, [1, 1, 2, 2, 2, 3, 3, 4, 6, 10]),
        first_cells=3,
        settings=[(1, ""), (2, "")],
    ),
    "1261": InputSpec("01", _has_open_corners, partial(_crossing, [0]), first_cells=4),
    "9328": InputSpec(
        ".*$aA",
        lambda case: min(case.height, case.width) >= 2,
        _building,
        first_cells=4,
        settings=[(0, ""), (0, "a")],
        most_cases=100,
    ),
    "14497": InputSpec(
        "01*#", lambda case: case.text.count("*") == case.text.count("#") == 1, _classroom, first_cells=3
    ),
    "1194": InputSpec(
        ".#01aA", lambda case: case.text.count("0") == 1 and "1" in case.text, _locked_maze, first_cells=2
    ),
    "4991": InputSpec(
        ".xo*",
        lambda case: case.text.count("o") == 1 and case.text.count("*") <= 10,
        _dirty_room,
        first_cells=4,
        longest_side=20,
        most_cases=100,
    ),
    "9376": InputSpec(".*#$", _is_prison, _prison, first_cells=4, most_cases=100),
    "aoc2019-18": InputSpec(".#@aA", _is_vault, _vault, first_cells=2, longest_side=30, framed=True),
}
