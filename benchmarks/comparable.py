"""The suites that the first release can run too. Each takes a seed and yields its rows."""

from collections.abc import Callable, Iterable
from functools import partial

from . import grid_races, key_races
from .measure import Fact, Row
from .overheads import overheads
from .turn import turns

Suite = Callable[[int], Iterable[Row | Fact]]

COMPARABLE: dict[str, Suite] = {
    "break1": partial(grid_races.routes, 1),
    "break10": partial(grid_races.routes, 10),
    "route": partial(grid_races.routes, 0),
    "diagonal": grid_races.diagonal_routes,
    "field": grid_races.fields,
    "terrain": grid_races.terrain,
    "waves": grid_races.waves,
    "small": grid_races.small_dungeon,
    "turn": turns,
    "keys26": key_races.key_maze,
    "keys6": key_races.six_keys,
    "plans": key_races.easy_routes,
    "check": key_races.checks,
    "judge": key_races.judge,
    "overheads": overheads,
}
