"""Explaining an answer that is a route, or the lack of one where walls could be broken."""

import math
from dataclasses import replace

from gridbreach.judge.problem import Case, Solution
from gridbreach.model.mover import Mover
from gridbreach.model.route import Route
from gridbreach.model.tiles import Floor
from gridbreach.model.wording import counted, place
from gridbreach.pictures.panel import Panel
from gridbreach.pictures.panels.routes import route_panel
from gridbreach.search.route import route

from .prose import listing

_MOST_CELLS = 120


def traced(solution: Solution, way: Route) -> tuple[Panel, list[str]]:
    grid, broken = solution.grid, set(way.broken)
    panel = route_panel(grid, way)
    if not grid.start:
        # Nothing on a map of 0 and 1 marks the goal.
        panel = replace(panel, goals=tuple(pos for pos in solution.targets if grid[pos] == Floor()))
    cells = [f"{place(pos)} [broken]" if pos in broken else place(pos) for pos in way.cells]
    return panel, listing("Path:", cells, _MOST_CELLS, between=" ")


def fewest_breaks(case: Case, solution: Solution) -> tuple[Panel, list[str]]:
    """Show that even the way with the fewest breaks has too many."""
    way = route(solution.grid, solution.start, solution.targets, mover=Mover(math.inf), prefer="intact")
    assert way, "any number of breaks crosses a map of floor and walls"
    panel, _ = traced(solution, way)
    needed = counted(len(way.broken), "wall")
    summary = f"Every way breaks at least {needed}, as this one does, but the limit is {case.breaks}."
    return replace(panel, summary=summary), []
