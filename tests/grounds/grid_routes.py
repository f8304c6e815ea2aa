"""The grounds of the grid searches for routes and waves."""

import math
import random
from dataclasses import replace
from itertools import product

import numpy as np
from levels import MECHANICS, MIXES, Case, level, random_case

import gridbreach as gb

from .shared import (
    CORNERS,
    fields,
    games,
    in_solid_rock,
    outline,
    routes,
    scattered,
    waves,
)

# The yard is long enough that a search across it always stops to check, on a map large enough to be checked.
YARD, MAP_SIZE = (130, 9), (145, 60)


def across_a_yard(seed, mix, **options):
    """Return two small levels at the ends of a yard, with the start in the left one and the goals in the right."""
    (length, depth), (width, height) = YARD, MAP_SIZE
    left, right = (random_case(2 * seed + side, mix, **options) for side in range(2))
    first = left.grid.width
    grid = gb.Grid.from_costs(
        [[first <= x < first + length and y < depth for x in range(width)] for y in range(height)]
    )
    for part, shift, left_out in ((left.grid, 0, gb.Goal), (right.grid, first + length, gb.Start)):
        for x, y in product(range(part.width), range(part.height)):
            grid[x + shift, y] = gb.Floor() if isinstance(part[x, y], left_out) else part[x, y]
        for (x, y), (u, v), cost, forced, needs in part.links:
            grid.link((x + shift, y), (u + shift, v), cost=cost, both=False, forced=forced, needs=needs)
        for (x, y), (u, v), needs in part.fences:
            grid.fence((x + shift, y), (u + shift, v), both=False, needs=needs)
    grid.flags = right.grid.flags
    return Case(seed, grid, left.mover)


def yards(seed):
    mixes = [*MIXES, *MECHANICS]
    return across_a_yard(seed, mixes[seed % len(mixes)], diagonal=seed % 3 == 0, most_things=3)


def cut_yards(seed):
    _, grid, mover = yards(seed)
    for y in range(YARD[1]):
        grid[100, y] = gb.Solid()
    grid[100, 4] = [gb.Solid(), gb.Wall(), gb.Door("a"), gb.Ledge("left"), gb.Ledge("right")][seed % 5]
    return Case(seed, grid, replace(mover, picks_up=False))


def far_ends(seed):
    """Return a long strip with the start at one end, and at the other the goal among obstacles."""
    rng, width = random.Random(seed), 132
    rows = [
        "".join(rng.choice("....##%A" if x > width - 6 else "." * 20 + "#") for x in range(width)) for _ in range(5)
    ]
    grid = level("/".join(rows))
    grid[0, rng.randrange(5)], grid[width - 1, rng.randrange(5)] = gb.Start(), gb.Goal()
    return Case(seed, grid, gb.Mover(breaks=rng.choice([0, 1, 2]), keys=rng.choice([[], ["a"]])))


def routes_twice(grid, mover):
    return routes(grid, mover), routes(grid, mover)


def corners_of_rock(seed):
    _, grid, mover = scattered("......#~", "%aA", breaks=[0, 1])(seed)
    return Case(seed, in_solid_rock(grid, 60), mover)


def routes_with_an_array(grid, mover):
    return outline(gb.route(grid, mover=mover, extra=np.random.default_rng(0).random((grid.height, grid.width))))


GROUNDS = {
    "label_astar": (
        scattered("......#~:,>", "%%&`A5", breaks=[0, 2], keys=[["a"]], diagonal=[False, True], corners=CORNERS),
        [routes, fields],
    ),
    "direct_route": (scattered("...#", "%%a$", breaks=[0, 1]), [routes]),
    "two_stack_astar": (scattered("....##A", keys=[["a"], []]), [routes]),
    "two_stack_breaks": (scattered("...##", "%%%%&A", breaks=[1, 2, math.inf], keys=[["a"]]), [routes]),
    "jump_point_search": (scattered("...#", diagonal=[True], corners=CORNERS, diagonal_cost=[1, 1.5, 2]), [routes]),
    "enclosure_search": (yards, [routes]),
    "component_labels": (cut_yards, [routes_twice]),
    "reversed_search": (far_ends, [routes]),
    "bitboard_waves": (scattered("..%%#>A~&a"), [waves]),
    "extra_boxes": (corners_of_rock, [routes_with_an_array]),
    "relaxed_replay": (games, [routes]),
}
