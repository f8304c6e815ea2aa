"""Exact, fast pathfinding on grids where walls break and doors unlock.

>>> route(parse("a%@A!"), mover=Mover(breaks=1)).cost
6
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

from .model.errors import GridbreachError, LevelError, SearchLimit
from .model.grid import Grid
from .model.mover import Mover
from .model.position import Pos
from .model.route import Route, Step
from .model.tiles import (
    Block,
    Bomb,
    Conveyor,
    Crumble,
    Door,
    Floor,
    Gate,
    Goal,
    Ice,
    Key,
    Ledge,
    Loot,
    Pit,
    Plate,
    Solid,
    Start,
    Switch,
    Tile,
    Wall,
)

if _TYPE_CHECKING:
    from .checker.batch import check_many
    from .checker.check import check
    from .checker.report import Fix, Report
    from .formats.loading import load
    from .formats.text import parse
    from .model.joining import join
    from .pictures.picture import draw
    from .search.approach import approach
    from .search.connect import Connection, connect
    from .search.explore import OUTSIDE, Exploration, explore
    from .search.field import Field, field
    from .search.reach import Reach, reach
    from .search.regions import Regions, regions
    from .search.route import route, tradeoffs
    from .search.smoothing import waypoints
    from .search.tour import tour
    from .search.waves import Waves, waves

__all__ = [
    "OUTSIDE", "Block", "Bomb", "Connection", "Conveyor", "Crumble", "Door", "Exploration", "Field", "Fix", "Floor",
    "Gate", "Goal", "Grid", "GridbreachError", "Ice", "Key", "Ledge", "LevelError", "Loot", "Mover", "Pit", "Plate",
    "Pos", "Reach", "Regions", "Report", "Route", "SearchLimit", "Solid", "Start", "Step", "Switch", "Tile", "Wall",
    "Waves", "approach", "check", "check_many", "connect", "draw", "explore", "field", "join", "load", "parse", "reach",
    "regions", "route", "tour", "tradeoffs", "waves", "waypoints",
]  # fmt: skip

# Each of these is imported on first use, so that a program never waits for the parts that it does not need.
_HOMES = {
    "checker.batch": ["check_many"],
    "checker.check": ["check"],
    "checker.report": ["Fix", "Report"],
    "formats.loading": ["load"],
    "formats.text": ["parse"],
    "model.joining": ["join"],
    "pictures.picture": ["draw"],
    "search.approach": ["approach"],
    "search.connect": ["Connection", "connect"],
    "search.explore": ["OUTSIDE", "Exploration", "explore"],
    "search.field": ["Field", "field"],
    "search.reach": ["Reach", "reach"],
    "search.regions": ["Regions", "regions"],
    "search.route": ["route", "tradeoffs"],
    "search.smoothing": ["waypoints"],
    "search.tour": ["tour"],
    "search.waves": ["Waves", "waves"],
}

if not _TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(_import_module(f"{__name__}.{home}"), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
