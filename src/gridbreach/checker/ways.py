"""The way that a mover would go if it could get past anything, and as few things as need be."""

from collections.abc import Sequence
from dataclasses import replace
from math import inf

import numpy as np
from numpy.typing import NDArray

from gridbreach.core import cells_by_terrain, check_deadline
from gridbreach.model.arrays import code_array, mask_of
from gridbreach.model.blocks import obstacle_cells
from gridbreach.model.caching import cached_property
from gridbreach.model.encoding import CODES_OF_KIND, CRUMBLE, FALLEN, ICE, SOLID
from gridbreach.model.grid import Grid
from gridbreach.model.maps import MapArea
from gridbreach.model.mover import Mover
from gridbreach.model.position import Places, Pos
from gridbreach.model.route import Route
from gridbreach.model.terrain import terrain_name
from gridbreach.model.tiles import Block, Bomb, Conveyor, Door, Gate, Ledge, Pit, Tile, Wall, is_solid_thing
from gridbreach.search.explore import explore
from gridbreach.search.route import route

from .cells import lying_in

_OBSTACLE_COST, _SOLID_COST = 200, 10**9


def _costs_by_code(*obstacles: type[Tile]) -> NDArray[np.uint8]:
    costs = np.ones(256, np.uint8)
    costs[[FALLEN, *(code for kind in obstacles for code in CODES_OF_KIND[kind])]] = _OBSTACLE_COST
    costs[SOLID] = 0
    return costs


_COSTS_WHERE_REACHED = _costs_by_code(Ledge, Conveyor)
_COSTS = _costs_by_code(Ledge, Conveyor, Door, Wall, Gate, Block, Pit)


def window_of(area: MapArea) -> tuple[slice, slice]:
    return np.s_[area.top : area.top + area.height, area.left : area.left + area.width]


class Ways:
    """`reached` has the cells that some play gets to. The grid must be as the mover sees it."""

    def __init__(self, grid: Grid, mover: Mover, start: Pos, reached: NDArray[np.bool_]) -> None:
        self._grid, self._mover, self._start, self._reached = grid, mover, start, reached

    @cached_property
    def _costs(self) -> NDArray[np.uint8]:
        board, mover, codes = self._grid._board, self._mover, code_array(self._grid._board)
        costs = np.where(self._reached, _COSTS_WHERE_REACHED[codes], _COSTS[codes])
        if mover.size > 1:
            costs[(codes == ICE) | (codes == CRUMBLE)] = _OBSTACLE_COST
        for terrain, cells in cells_by_terrain(board).items():
            # What is solid only to this mover is a likelier cause than what is solid to all.
            if terrain_name(terrain) in (*mover.costs, *mover.hardness):
                costs[mask_of(board, cells) & (codes == SOLID)] = _OBSTACLE_COST
        for cell in obstacle_cells(board, self._grid._tiles(), is_solid_thing):
            # So is a solid thing, but it never gives way as a door may.
            costs[board.xy_of(cell)[::-1]] = 255
        return costs

    @cached_property
    def _open_ground(self) -> Grid:
        return self._with_wiring(self._costs)

    @cached_property
    def _tunnels(self) -> Grid:
        on_a_map = np.zeros(self._costs.shape, np.bool_)
        for area in self._grid._atlas.areas:
            on_a_map[window_of(area)] = True
        solid_costs = on_a_map * np.int64(_SOLID_COST)
        for x, y in (end for link in self._grid.links for end in (link.a, link.b)):
            # A link's end was meant to be open, so it is likelier to blame than the rock beside it.
            solid_costs[y, x] = _SOLID_COST // 2
        return self._with_wiring(np.where(self._costs, self._costs, solid_costs))

    def to(self, goals: Places) -> Route | None:
        """Return the way to a goal that crosses the fewest obstacles, and a solid tile only if it must.

        There is none if it would have to cross the gap between two maps.
        """
        check_deadline()
        mover, walker = self._mover, Mover(size=self._mover.size)
        way = route(self._open_ground, self._start, goals, mover=walker)
        if not way and mover.diagonal and mover.size == 1:
            way = route(
                self._open_ground, self._start, goals, mover=replace(walker, diagonal=True, corners=mover.corners)
            )
            # A diagonal out of the reached cells passes something that no one obstacle explains.
            if way and _is_diagonal(*self.first_failure(way)):
                way = None
        return way or route(self._tunnels, self._start, goals, mover=walker)

    def avoiding(self, cells: Sequence[Pos], goals: Places) -> Route | None:
        """Return a way round some cells, if it fails at something that is meant to be got past."""
        extra = {pos: inf for pos in cells if not self._reached[pos.y, pos.x]}
        way = route(self._open_ground, self._start, goals, extra=extra)
        if way is None or way.cost >= _OBSTACLE_COST**2:
            return None
        tile = self._grid[self.first_failure(way)[1]]
        is_meant = isinstance(tile, Door | Gate | Block | Pit) or (
            isinstance(tile, Wall) and lying_in(self._grid, Bomb)
        )
        return way if is_meant else None

    def first_failure(self, way: Route) -> tuple[Pos, Pos]:
        """Return the last cell of a way that some play reaches, and the next."""
        index = self._last_reached(way)
        return way.cells[index], way.cells[index + 1]

    def _last_reached(self, way: Route) -> int:
        return int(np.flatnonzero(self._reached[way.xy[:, 1], way.xy[:, 0]])[-1])

    def unentered(self) -> list[MapArea]:
        return [area for area in self._grid._atlas.areas if not self._reached[window_of(area)].any()]

    def first_open_cell(self, area: MapArea) -> Pos:
        y, x = divmod(int((self._costs[window_of(area)] > 0).argmax()), area.width)
        return Pos(area.left + x, area.top + y)

    def open_cells(self, areas: Sequence[MapArea]) -> NDArray[np.bool_]:
        cells = np.zeros(self._costs.shape, np.bool_)
        for area in areas:
            cells[window_of(area)] = self._costs[window_of(area)] > 0
        return cells

    def maps_beyond(self, way: Route) -> list[MapArea]:
        """Return the maps that no play enters, and that the rest of a way leads to, past whatever is not solid."""
        if not (areas := self.unentered()):
            return []
        rest, is_open = way.xy[self._last_reached(way) + 1 :], (self._costs > 0) & ~self._reached
        is_open[rest[:, 1], rest[:, 0]] = True
        ground = Grid.from_costs(is_open)
        for link in self._grid.links:
            check_deadline()
            ground.link(link.a, link.b, both=False)
        beyond = explore(ground, rest[0].tolist()).array.copy()
        beyond[rest[:, 1], rest[:, 0]] = True
        return [area for area in areas if beyond[window_of(area)].any()]

    def _with_wiring(self, costs: NDArray[np.integer]) -> Grid:
        """Return a grid of these costs on which, at a price, a fence can be crossed and a link taken either way."""
        check_deadline()
        ground = Grid.from_costs(costs)
        if self._mover.size > 1:
            return ground

        def add_link(a: Pos, b: Pos, toll: int) -> None:
            check_deadline()
            ground.link(a, b, cost=toll + int(costs[b.y, b.x]), both=False)

        area_at, links = self._grid._atlas.area_at, self._grid.links
        spans = [(area_at(link.a), area_at(link.b)) for link in links]
        joined = {(here, there) for here, there in spans if here != there}
        for (a, b, _, _, needs), (here, there) in zip(links, spans, strict=True):
            add_link(a, b, _OBSTACLE_COST if needs and not self._reached[b.y, b.x] else 0)
            # The way out of a map is not to blame if it has a way in of its own.
            if (there, here) not in joined:
                add_link(b, a, _OBSTACLE_COST**2)
        for a, b, needs in self._grid.fences:
            ground.fence(a, b, both=False)
            # A fence that nothing opens is a wall, and so the last thing to blame.
            add_link(a, b, _OBSTACLE_COST if needs else _OBSTACLE_COST**3)
        return ground


def _is_diagonal(a: Pos, b: Pos) -> bool:
    return abs(a.x - b.x) == abs(a.y - b.y) == 1
