"""Small levels for tests: written out, or drawn from a seed."""

import math
import os
import random
from contextlib import contextmanager
from typing import NamedTuple

import gridbreach as gb

# Set GRIDBREACH_ROUNDS to, say, 20 for a soak test with that many times the seeds.
ROUNDS = int(os.environ.get("GRIDBREACH_ROUNDS", "1"))

LEGEND = {
    "~": gb.Floor(3),
    ",": gb.Floor(0),
    ":": gb.Floor(0.3),
    "_": gb.Floor(2.5),
    "&": gb.Wall(3),
    "`": gb.Wall(0.5),
    "2": gb.Door("small", consumes=True, count=2),
    "3": gb.Door("a", count=2),
    "4": gb.Door("small"),
    "5": gb.Door("a", group="five"),
    "6": gb.Door("small", consumes=True, group="six"),
    "7": gb.Door("b", group="five"),
    "8": gb.Door("a", group="six"),
}

# Each mix leans on one part of the rules. A level takes a few glyphs from one.
MIXES = {
    "walls": ["%%%%%", "%%%&`", "%%~,", "%%:_", "%%<>^v", "%%%~"],
    "keys": ["aAbB", "aA%", "--++", "-++%*", "**%%%", "aA<>^v$", "--+24", "aa3A", "a55b7", "--66a8", "-+<>^v%*"],
    "everything": ["aAbB--++**%%%$<>^v~,", "a55-6+%*&:_$v>", "aA-+24378*%`<^~"],
}


def level(text, legend=LEGEND):
    return gb.parse(text.replace("/", "\n"), legend)


class Case(NamedTuple):
    seed: int
    grid: gb.Grid
    mover: gb.Mover

    def __str__(self):
        return f"seed {self.seed}, {self.mover}\n{self.grid}"


def seeds(count):
    return range(count * ROUNDS)


def random_mover(rng, diagonal):
    return gb.Mover(
        breaks=rng.choice([0, 0, 1, 1, 2, 3, math.inf]),
        break_cost=rng.choice([0, 0, 0, 1, 4, 0.5]),
        keys=rng.choice([[], [], [], ["a"], ["small"], ["a", "small", "small"]]),
        diagonal=diagonal,
        diagonal_cost=rng.choice([math.sqrt(2), math.sqrt(2), 1, 1.5, 2]),
        corners=rng.choice(["avoid", "cut", "squeeze"]),
        picks_up=rng.random() < 0.85,
    )


def random_case(seed, mix, *, diagonal=False, most_things=9, longest=6):
    """Return a level with a start, one or two goals, and few enough things for the oracle."""
    rng = random.Random(f"{seed} {mix} {diagonal}")
    width, height = rng.randint(3, longest), rng.randint(1, longest - 1)
    solid = rng.choice([0.1, 0.3, 0.45])
    cells = ["#" if rng.random() < solid else "." for _ in range(width * height)]
    glyphs = rng.choice(MIXES[mix])
    marks = "@!" + "!" * (rng.random() < 0.15)
    things = marks + "".join(rng.choices(glyphs, k=rng.randint(most_things // 2, most_things)))
    for index, glyph in zip(rng.sample(range(len(cells)), len(cells)), things, strict=False):
        cells[index] = glyph
    text = "/".join("".join(cells[first : first + width]) for first in range(0, len(cells), width))
    return Case(seed, level(text), random_mover(rng, diagonal))


def random_ends(case):
    """Return a start and goals: mostly the marks, but at times any cells, doors and walls included."""
    rng, grid = random.Random(case.seed), case.grid
    cells = [(x, y) for y in range(grid.height) for x in range(grid.width)]
    standable = [pos for pos in cells if not isinstance(grid[pos], gb.Solid | gb.Wall)]
    start = rng.choice(standable) if rng.random() < 0.25 else grid.start
    return start, rng.sample(cells, rng.randint(1, 2)) if rng.random() < 0.25 else list(grid.goals)


@contextmanager
def shown_on_failure(*things):
    try:
        yield
    except BaseException as error:
        error.add_note("\n".join(map(str, things)))
        raise
