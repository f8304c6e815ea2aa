"""Regions, and the walls that join them, as panels."""

from gridbreach.model.grid import Grid
from gridbreach.model.tiles import Wall
from gridbreach.model.wording import counted, number
from gridbreach.pictures.panel import Event, Heat, Panel
from gridbreach.pictures.tile_layer import cells_holding, solid_to_all
from gridbreach.pictures.validation import check_cells, mismatch
from gridbreach.pictures.wording import place_on
from gridbreach.search.connect import Connection
from gridbreach.search.regions import Regions

from .areas import fitted


def regions_panel(grid: Grid, regions: Regions) -> Panel:
    count, largest = len(regions.sizes) - 1, counted(max(regions.sizes), "cell")
    summary = f"The map has {counted(count, 'region')}"
    summary += f"; the largest has {largest}." if count > 1 else f" of {largest}." if count else "."
    heat = Heat("region", regions.array, 0, count)
    return Panel(grid, summary, grid.start, reached=fitted(grid, regions.array > 0), heat=heat)


def connection_panel(grid: Grid, connection: Connection) -> Panel:
    walls = connection.walls
    check_cells(grid, walls)
    for pos in walls:
        if not isinstance(grid[pos], Wall):
            raise mismatch(f"it removes {place_on(grid, pos)}, which is no wall")
    least = "that" if connection.cost == connection.bound else number(connection.bound)
    summary = f"Removing {counted(len(walls), 'wall')} joins the places for {number(connection.cost)}"
    summary = f"{summary}; nothing costs less than {least}." if walls else "The places are joined already."
    reached = ~(cells_holding(grid, Wall) | solid_to_all(grid))
    reached[[y for _, y in walls], [x for x, _ in walls]] = True
    events = tuple(Event(pos, "remove a wall", moment) for moment, pos in enumerate(walls, start=1))
    return Panel(grid, summary, grid.start, reached=reached, events=events)
