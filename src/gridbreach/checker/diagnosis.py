"""Says what is in the way when there is no route."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from gridbreach.core import OutOfTime, cells_by_terrain, check_deadline
from gridbreach.model.arrays import code_array, mask_of
from gridbreach.model.encoding import CODES_OF_KIND, CRUMBLE, FALLEN, ICE, SOLID
from gridbreach.model.errors import CostOverflow, SearchLimit
from gridbreach.model.grid import Grid
from gridbreach.model.mover import Mover, collects
from gridbreach.model.position import Pos
from gridbreach.model.route import Route
from gridbreach.model.step_rules import misfit
from gridbreach.model.terrain import terrain_name
from gridbreach.model.tiles import Conveyor, Door, Gate, Goal, Ledge, Loot, Tile, Wall, needs_of
from gridbreach.model.wording import needed, places, sentence, thing_at
from gridbreach.search.explore import explore
from gridbreach.search.route import route

from .obstacles import NOT_IN_TIME, Obstacles
from .report import Finding

# The answer is already known, so the evidence for it gets only a modest search.
_MOST_STATES = 500_000
_OBSTACLE_COST, _SOLID_COST = 200, 10**9
_GAVE_UP = (SearchLimit, OutOfTime, CostOverflow)


def _costs_by_code(*obstacles: type[Tile]) -> NDArray[np.uint8]:
    costs = np.ones(256, np.uint8)
    costs[[FALLEN, *(code for kind in obstacles for code in CODES_OF_KIND[kind])]] = _OBSTACLE_COST
    costs[SOLID] = 0
    return costs


_COSTS_WHERE_REACHED = _costs_by_code(Ledge, Conveyor)
_COSTS = _costs_by_code(Ledge, Conveyor, Door, Wall, Gate)


def diagnose(
    grid: Grid,
    start: Pos,
    goals: Sequence[Pos],
    mover: Mover,
    max_states: int | None = None,
    *,
    collect: bool = False,
    roam: bool = False,
) -> Finding:
    """Return the `unsolvable` finding for a question that no play answers. With `collect` there may be no goals.

    Its cells are the obstacle and then the keys, bombs or switches that would help. Its route leads up to the obstacle.
    """
    try:
        diagnosis = _Diagnosis(grid, start, mover, min(max_states or _MOST_STATES, _MOST_STATES))
        return diagnosis.of_collecting(goals, roam) if collect else diagnosis.of_goals(goals)
    except _GAVE_UP:
        return _unsolvable(_no_one_play(grid, goals)) if collect else _unexplained(grid, goals)


def _unsolvable(words: str, cells: Sequence[Pos] = (), play: Route | None = None) -> Finding:
    return Finding("unsolvable", sentence(words), tuple(dict.fromkeys(cells)), play)


def _unexplained(grid: Grid, goals: Sequence[Pos]) -> Finding:
    return _unsolvable(f"no play ends at {places(grid, goals)}", goals)


def _no_one_play(grid: Grid, goals: Sequence[Pos]) -> str:
    return f"no one play takes all the loot{f' and then ends at {places(grid, goals)}' if goals else ''}"


class _Diagnosis:
    def __init__(self, grid: Grid, start: Pos, mover: Mover, limit: int) -> None:
        self._grid, self._start, self._mover, self._limit = grid, start, mover, limit
        self._reached = explore(grid, start, mover=mover, max_states=limit)
        self._obstacles = Obstacles(grid, mover, start, self._reached)

    def of_collecting(self, goals: Sequence[Pos], roam: bool) -> Finding:
        """Blame one piece of loot, or the goal, if that cannot be had even by itself."""
        grid, loot = self._grid, self._grid.find(Loot)
        if loot and not collects(self._mover):
            return _unsolvable("all the loot must be taken, and this mover picks nothing up", loot)
        if missed := sorted(set(loot).difference(self._reached.loot), key=lambda pos: (pos.y, pos.x)):
            finding, verb = self.of_goals(missed[:1]), "taken" if missed[0] in self._reached else "reached"
            others = f" (nor can {len(missed) - 1:,} more)" if len(missed) > 1 else ""
            opening = sentence(f"{thing_at(grid, missed[0])} cannot be {verb}{others}")
            return replace(finding, message=f"{opening} {finding.message}")
        # With `roam` the goal is the start, which counts whatever its tile needs.
        if goals and not roam and not route(grid, self._start, goals, mover=self._mover, max_states=self._limit):
            return self.of_goals(goals)
        return _unsolvable(f"each stop can be reached alone, but {_no_one_play(grid, goals)}")

    def of_goals(self, goals: Sequence[Pos]) -> Finding:
        grid = self._grid
        if waiting := [goal for goal in goals if goal in self._reached]:
            return self._unmet(waiting[0])
        way = _way_through(grid, self._start, goals, self._mover, self._reached.array)
        if way is None:
            return _unsolvable(f"no link leads to {places(grid, goals)} from any map that a play reaches", goals)
        if self._mover.size > 1:
            return self._misfit(way) or _unexplained(grid, goals)
        index = _last_reached(way, self._reached.array)
        before, after = way.cells[index : index + 2]
        play, by_link = self._play_to(before), any(step[:2] == ("travel", after) for step in way.steps)
        return _unsolvable(*self._obstacles.explain(before, after, by_link, play), play)

    def _unmet(self, pos: Pos) -> Finding:
        """Account for a goal or loot that a play gets to, but never with what it needs."""
        needs = needs_of(self._grid[pos])
        words, cells = self._obstacles.supply.unmet(needs) or (f"needs {needed(needs)}, {NOT_IN_TIME}", ())
        return _unsolvable(f"{thing_at(self._grid, pos)} {words}", (pos, *cells), self._play_to(pos))

    def _misfit(self, way: Route) -> Finding | None:
        grid, tiles = self._grid, self._grid._tiles()
        for before, pos in zip(way.cells, way.cells[1:], strict=False):
            if reason := misfit(grid._board, tiles, pos, self._mover):
                words = f"the way leads through {places(grid, [pos])}, but {reason}"
                return _unsolvable(words, (pos,), self._play_to(before))
        return None

    def _play_to(self, pos: Pos) -> Route | None:
        grid = self._grid
        if isinstance(grid[pos], Goal) and needs_of(grid[pos]):
            grid = grid.copy()
            grid[pos] = Goal()
        with suppress(*_GAVE_UP):
            return route(grid, self._start, pos, mover=self._mover, max_states=self._limit)
        return None


def _last_reached(way: Route, reached: NDArray[np.bool_]) -> int:
    return int(np.flatnonzero(reached[way.xy[:, 1], way.xy[:, 0]])[-1])


def _way_through(
    grid: Grid, start: Pos, goals: Sequence[Pos], mover: Mover, reached: NDArray[np.bool_]
) -> Route | None:
    """Return the way to a goal that crosses the fewest obstacles, and a solid tile only if it must.

    There is none if it would have to cross the gap between two maps.
    """
    check_deadline()
    codes = code_array(grid._board)
    costs = np.where(reached, _COSTS_WHERE_REACHED[codes], _COSTS[codes])
    if mover.size > 1:
        costs[(codes == ICE) | (codes == CRUMBLE)] = _OBSTACLE_COST
    for terrain, cells in cells_by_terrain(grid._board).items():
        # What is solid only to this mover is a likelier cause than what is solid to all.
        if terrain_name(terrain) in (*mover.costs, *mover.hardness):
            costs[mask_of(grid._board, cells) & (codes == SOLID)] = _OBSTACLE_COST
    walker, open_ground = Mover(size=mover.size), _with_wiring(grid, costs, mover, reached)
    way = route(open_ground, start, goals, mover=walker)
    if not way and mover.diagonal and mover.size == 1:
        way = route(open_ground, start, goals, mover=replace(walker, diagonal=True, corners=mover.corners))
        # A diagonal out of the reached cells passes something that no one obstacle explains.
        if way and _leaves_diagonally(way, reached):
            way = None
    if way:
        return way
    on_a_map = np.zeros(codes.shape, np.bool_)
    for area in grid._atlas.areas:
        on_a_map[area.top : area.top + area.height, area.left : area.left + area.width] = True
    tunnels = np.where(costs, costs, on_a_map * np.int64(_SOLID_COST))
    return route(_with_wiring(grid, tunnels, mover, reached), start, goals, mover=walker)


def _with_wiring(grid: Grid, costs: NDArray[np.integer], mover: Mover, reached: NDArray[np.bool_]) -> Grid:
    """Return a grid of these costs on which, at a price, a fence can be crossed and a link taken either way."""
    check_deadline()
    ground = Grid.from_costs(costs)
    if mover.size > 1:
        return ground

    def add_link(a: Pos, b: Pos, toll: int) -> None:
        check_deadline()
        ground.link(a, b, cost=toll + int(costs[b.y, b.x]), both=False)

    for a, b, _, _, needs in grid.links:
        add_link(a, b, _OBSTACLE_COST if needs and not reached[b.y, b.x] else 0)
        add_link(b, a, _OBSTACLE_COST**2)
    for a, b, needs in grid.fences:
        ground.fence(a, b, both=False)
        # A fence that nothing opens is a wall, and so the last thing to blame.
        add_link(a, b, _OBSTACLE_COST if needs else _OBSTACLE_COST**3)
    return ground


def _leaves_diagonally(way: Route, reached: NDArray[np.bool_]) -> bool:
    index = _last_reached(way, reached)
    before, after = way.cells[index : index + 2]
    return abs(before.x - after.x) == abs(before.y - after.y) == 1
