"""Every suite by name. Each takes a seed and yields its rows."""

from collections.abc import Callable, Iterable
from functools import partial

from . import cliff_races, creature_races, digging_races, field_races, grid_races, mechanics_races, planner_races
from .limits import limits
from .measure import Fact, Row
from .overheads import overheads
from .turn import turns
from .unreachable import unreachable_goals

Suite = Callable[[int], Iterable[Row | Fact]]

# Those that the first release can run too.
COMPARABLE: dict[str, Suite] = {
    "break1": partial(grid_races.routes, 1, 25),
    "break10": partial(grid_races.routes, 10, 40),
    "route": partial(grid_races.routes, 0, 5),
    "diagonal": grid_races.diagonal_routes,
    "field": grid_races.fields,
    "terrain": grid_races.terrain,
    "waves": grid_races.waves,
    "small": grid_races.small_dungeon,
    "turn": turns,
    "keys26": planner_races.key_maze,
    "keys6": planner_races.six_keys,
    "plans": planner_races.easy_plans,
    "check": planner_races.checks,
    "judge": planner_races.judge,
    "overheads": overheads,
}
SUITES: dict[str, Suite] = COMPARABLE | {
    "floors": mechanics_races.linked_floors,
    "far": mechanics_races.far_mechanics,
    "levers": mechanics_races.checks,
    "roam": mechanics_races.roaming,
    "crowd": creature_races.crowds,
    "costs": creature_races.own_costs,
    "fields": field_races.field_engines,
    "unreachable": unreachable_goals,
    "diggers": digging_races.diggers,
    "bombs": digging_races.bombs,
    "wins": cliff_races.some_win,
    "ledges": cliff_races.ledges,
    "earnings": cliff_races.earnings,
    "limits": limits,
}
