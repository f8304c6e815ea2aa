"""The questions that engines are compared on, and makers of levels."""

import random
from dataclasses import replace
from itertools import product

from levels import LEGEND, MECHANICS, Case, level, roomy_case

import gridbreach as gb


def outline(route):
    return route and (round(route.cost, 9), len(route.broken))


def routes(grid, mover):
    found = [gb.route(grid, grid.start, grid.goals[0], mover=mover), gb.route(grid, mover=mover, prefer="intact")]
    return [outline(route) for route in (*found, *gb.tradeoffs(grid, mover=mover))]


def fields(grid, mover):
    reach = gb.reach(grid, 5, mover=mover)
    return gb.field(grid, mover=mover).array.round(9).tolist(), {pos: round(reach[pos], 9) for pos in reach}


def tours(grid, mover):
    return outline(gb.tour(grid, grid.find(gb.Key) + grid.find(gb.Loot) + grid.goals, mover=mover))


def verdicts(grid, mover):
    report, found = gb.check(grid, mover=mover, require=["a"]), gb.explore(grid, mover=mover)
    costs = [route and round(route.cost, 9) for route in (report.solution, report.softlock)]
    kinds = [finding.kind for finding in report.findings]
    return kinds, costs, report.stages, found.array.tolist(), found.loot, found.keys, found.locked, found.stages


def waves(grid, _):
    return gb.waves(grid).array.tolist()


def scattered(glyphs, extras="", size=(9, 7), legend=LEGEND, **abilities):
    """Return a maker of levels with these glyphs at random, and one of each extra."""

    def make(seed):
        rng, (width, height) = random.Random(seed), size
        cells = rng.choices(glyphs, k=width * height)
        for index, glyph in zip(rng.sample(range(len(cells)), len(extras) + 2), "@!" + extras, strict=True):
            cells[index] = glyph
        grid = level("/".join("".join(cells[first : first + width]) for first in range(0, len(cells), width)), legend)
        return Case(seed, grid, gb.Mover(**{name: rng.choice(options) for name, options in abilities.items()}))

    return make


def in_a_large_map(seed):
    _, small, mover = scattered("...#", "aA-+*%%", (5, 4), breaks=[0, 1])(seed)
    large = gb.Grid.from_costs([[0] * 200] * 200)
    for x, y in product(range(5), range(4)):
        large[x + 90, y + 90] = small[x, y]
    return Case(seed, large, mover)


def in_solid_rock(small, side):
    """Return a large map that is solid but for a small level in its top left corner."""
    large = gb.Grid.from_costs([[0] * side] * side)
    for pos in product(range(small.width), range(small.height)):
        large[pos] = small[pos]
    for a, b, cost, forced, needs in small.links:
        large.link(a, b, cost=cost, both=False, forced=forced, needs=needs)
    for a, b, needs in small.fences:
        large.fence(a, b, both=False, needs=needs)
    large.flags = small.flags
    return large


def with_mechanics(*mixes, **abilities):
    """Return a maker of roomy levels of these mixes in turn, whose movers all have these abilities."""

    def make(seed):
        _, grid, mover = roomy_case(seed // len(mixes), mixes[seed % len(mixes)], most_things=5)
        return Case(seed, grid, replace(mover, **abilities))

    return make


CORNERS = ["avoid", "cut", "squeeze"]
dungeons = scattered("....##", "aAbB--++*%%>$", breaks=[0, 1], diagonal=[False, False, True], corners=CORNERS)
diggings = scattered("....%%%#", "aA", (7, 6), breaks=[1, 2], break_cost=[0, 2])
games = with_mechanics(*MECHANICS)
WIRING_AND_GROUND = ["links", "fences", "levers", "ice", "conveyors", "crumbles"]
