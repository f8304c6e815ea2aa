"""The grounds of the grid searches for fields."""

import random
from dataclasses import replace

from levels import MECHANICS_LEGEND, wire

import gridbreach as gb

from .shared import CORNERS, WIRING_AND_GROUND, fields, in_solid_rock, routes, scattered, with_mechanics

_LEGEND = MECHANICS_LEGEND | {"9": gb.Door("a", group="five", cost=3), "0": gb.Door(group="six", cost=0.5)}
_STEPS = {"diagonal": [False, True], "corners": CORNERS, "keys": [["a"]]}


def _wired(make, most_links):
    def make_wired(seed):
        case = make(seed)
        if seed % 2:
            wire(case.grid, random.Random(seed), most_links, 2)
        return case

    return make_wired


def grouped_doors(seed):
    things = ["557A$", "5789B", "57_0_>", "5577~,"][seed // 2 % 4]
    return _wired(scattered("...#", things, (6, 4), _LEGEND, **_STEPS), 3)(seed)


def rinks(seed):
    things = ["__%%%", "_%&%~", "__%%A", "_%%57"][seed // 2 % 4]
    return _wired(scattered("....#", things, (6, 4), _LEGEND, breaks=[1, 2], break_cost=[0, 2], **_STEPS), 2)(seed)


def level_ground(seed):
    """Return a level for a diagonal mover, whose floor has one cost. Most have a few mechanics."""
    things = [">vA", "__>", "____=", "GWI(", "09]_", "A", "=;W_v"][seed % 7]
    steps = {"diagonal": [True], "diagonal_cost": [1, 1.3, 2], "corners": CORNERS, "keys": [[], ["a"]]}
    return _wired(scattered("....#", things, (9, 7), _LEGEND, **steps), 4)(seed)


def whole_fields(grid, mover, **question):
    return gb.field(grid, mover=mover, **question).array.round(9).tolist()


def double_doors(seed):
    _, grid, mover = case = scattered("......#~", "_", (8, 6), _LEGEND, corners=CORNERS)(seed)
    grid[3, 2] = grid[3 + seed % 2, 3 - seed % 2] = gb.Door("a", group="double")
    return case._replace(mover=replace(mover, keys=["a"], diagonal=True))


def corner_fields(grid, mover):
    return whole_fields(grid, mover, goal=grid.find(gb.Floor)[-1])


def valued_routes(grid, mover):
    goals = grid.find(gb.Floor)[::3]
    values = {goal: index * 7 % 5 for index, goal in enumerate(goals)}
    route = gb.route(grid, values=values, mover=mover)
    return route and round(route.cost + values[route.cells[-1]], 9)


def big_fields(grid, mover):
    return whole_fields(grid, replace(mover, size=2))


def short_ranges(grid, mover):
    return gb.reach(grid, 2, mover=mover).array.round(9).tolist()


def updated_fields(grid, mover):
    grid = grid.copy()
    field = gb.field(grid, mover=mover)
    for pos, tile in zip(grid.find(gb.Floor)[::7], [gb.Solid(), gb.Floor(3), gb.Wall(), gb.Ice()], strict=False):
        grid[pos] = tile
        field.update(grid)
    return field.array.round(9).tolist()


def far_apart(seed):
    """Return a small level with mechanics in a large map, where free floor keeps any box from bounding a range."""
    case = with_mechanics(*WIRING_AND_GROUND)(seed)
    grid = in_solid_rock(case.grid, 240)
    grid[239, 239] = gb.Floor(0)
    return case._replace(grid=grid)


def ranged_fields(grid, mover):
    field = gb.field(grid, mover=mover, max_cost=4)
    return [round(field[x, y], 9) for x in range(13) for y in range(9)]


GROUNDS = {
    "bucket_astar": (scattered("...#~:_", diagonal=[False, True], corners=CORNERS), [routes, fields]),
    "bucket_one_way": (
        scattered("...#~:_", "<>^vAAB", diagonal=[False, True], corners=CORNERS, keys=[["a"]]),
        [routes, fields],
    ),
    "canonical_dijkstra": (level_ground, [fields]),
    "dense_goals": (scattered("....#~", "%%A", breaks=[0, 1], **_STEPS), [valued_routes]),
    "dial": (scattered("....#~", "%%%A", breaks=[0, 1, 2], break_cost=[0, 3], keys=[["a"]]), [routes, fields]),
    "dial_ledges": (scattered("......#~<>^v", "%%%A", breaks=[0, 1, 2], keys=[["a"]]), [routes, fields]),
    "door_seeds": (grouped_doors, [whole_fields]),
    "erosion": (scattered("." * 30 + "#~:A_G", legend=_LEGEND, **_STEPS), [big_fields]),
    "field_bounds": (rinks, [whole_fields]),
    "field_repair": (level_ground, [updated_fields]),
    "gateways": (double_doors, [corner_fields]),
    "plain_range": (rinks, [short_ranges]),
    "range_flood": (far_apart, [ranged_fields]),
}
