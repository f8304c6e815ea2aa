"""Says what is in the way when there is no route."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from gridbreach.core import OutOfTime, straight_steps
from gridbreach.model.arrays import code_array
from gridbreach.model.encoding import DOOR, HARD_WALL, LEDGE, SOLID, WALL
from gridbreach.model.errors import SearchLimit
from gridbreach.model.grid import Grid
from gridbreach.model.mover import Mover, collects
from gridbreach.model.position import Pos
from gridbreach.model.route import Route
from gridbreach.model.step_rules import misfit
from gridbreach.model.tiles import DIRECTIONS, Bomb, Door, Key, Ledge, Solid, Wall
from gridbreach.model.wording import places, sentence, thing_at
from gridbreach.search.explore import explore
from gridbreach.search.route import route

from .report import Finding

# The answer is already known, so the evidence for it gets only a modest search.
_MOST_STATES = 500_000
_OBSTACLE_COST, _SOLID_COST = 200, 10**9


def diagnose(grid: Grid, start: Pos, goals: Sequence[Pos], mover: Mover, max_states: int | None = None) -> Finding:
    """Return the `unsolvable` finding for goals that no play reaches.

    Its cells are the obstacle and then the keys or bombs that would help, and its route leads up to the obstacle.
    """
    limit = min(max_states or _MOST_STATES, _MOST_STATES)
    try:
        reached = explore(grid, start, mover=mover, max_states=limit).array
        way = _way_through(grid, start, goals, mover, reached).cells
    except (SearchLimit, OutOfTime):
        return Finding("unsolvable", sentence(f"no play reaches {places(goals)}"), tuple(goals))
    cells: tuple[Pos, ...]
    if mover.size > 1:
        tiles = grid._tiles()
        index, reason = next(
            (n, reason) for n, pos in enumerate(way) if (reason := misfit(grid._board, tiles, pos, mover))
        )
        before, cells = way[index - 1], (way[index],)
        message = f"the way leads through {places(cells)}, but {reason}"
    else:
        index = max(n for n, (x, y) in enumerate(way) if reached[y, x])
        before = way[index]
        is_ledge_exit = isinstance(grid[before], Ledge) and not _points_at(grid, before, way[index + 1])
        obstacle = before if is_ledge_exit else way[index + 1]
        reason, helpers = _why(grid, obstacle, mover, reached)
        cells, message = (obstacle, *helpers), f"{thing_at(grid[obstacle], obstacle)} blocks the way{reason}"
    play = None
    with suppress(SearchLimit, OutOfTime):
        play = route(grid, start, before, mover=mover, max_states=limit)
    return Finding("unsolvable", sentence(message), cells, play)


def _way_through(grid: Grid, start: Pos, goals: Sequence[Pos], mover: Mover, reached: NDArray[np.bool_]) -> Route:
    """Return the way to a goal that crosses the fewest obstacles, and a solid tile only if it must."""
    codes = code_array(grid._board)
    is_ledge = (codes >= LEDGE) & (codes < LEDGE + 4)
    costs = np.ones(codes.shape, np.uint8)
    costs[is_ledge | (np.isin(codes, (DOOR, WALL, HARD_WALL)) & ~reached)] = _OBSTACLE_COST
    costs[codes == SOLID] = 0
    walker = Mover(size=mover.size)
    way = route(Grid.from_costs(costs), start, goals, mover=walker)
    if not way and mover.diagonal and mover.size == 1:
        walker = replace(walker, diagonal=True, corners=mover.corners)
        way = route(Grid.from_costs(costs), start, goals, mover=walker)
        # A diagonal into a closed gate, or past one, is no way through.
        if way and not _crosses_obstacle(way, reached):
            way = None
    way = way or route(
        Grid.from_costs(np.where(costs, costs, np.int64(_SOLID_COST))), start, goals, mover=Mover(size=mover.size)
    )
    assert way is not None, "every cell of this grid can be entered"
    return way


def _crosses_obstacle(way: Route, reached: NDArray[np.bool_]) -> bool:
    """Tell whether a way leaves the reached cells by a straight step, which only an obstacle can explain."""
    index = max(n for n, (x, y) in enumerate(way.cells) if reached[y, x])
    before, after = way.cells[index : index + 2]
    return before.x == after.x or before.y == after.y


def _points_at(grid: Grid, ledge: Pos, pos: Pos) -> bool:
    arrows = dict(zip(straight_steps(), DIRECTIONS, strict=True))
    return grid[ledge] == Ledge(arrows[pos.x - ledge.x, pos.y - ledge.y])


def _why(grid: Grid, obstacle: Pos, mover: Mover, reached: NDArray[np.bool_]) -> tuple[str, tuple[Pos, ...]]:
    """Return the rest of the sentence on an obstacle, and the items that it names."""
    tile = grid[obstacle]
    if isinstance(tile, Solid):
        return ", and solid tiles cannot be broken", ()
    if isinstance(tile, Ledge):
        return f": it can only be crossed going {tile.direction}", ()
    if isinstance(tile, Wall):
        noun, needed, held, items = "bomb", 1, mover.breaks, grid.find(Bomb)
    elif isinstance(tile, Door):
        noun, needed, held, items = (
            f"{tile.key!r} key",
            tile.count,
            mover.keys.get(tile.key, 0),
            grid.find(Key(tile.key)),
        )
    else:
        return "", ()
    need = ": it takes a break" if isinstance(tile, Wall) else f": it needs {needed} of its keys" if needed > 1 else ""
    missing = tuple(pos for pos in items if not reached[pos.y, pos.x])
    if items and not collects(mover):
        return f"{need}, and this mover picks nothing up", items
    if missing:
        lie = f"{noun}s at {places(missing)} are" if len(missing) > 1 else f"{noun} at {places(missing)} is"
        return f"{need}, and the {lie} out of reach", missing
    if held + len(items) >= needed:
        return f"{need}, and no play gets there with enough left", items
    if isinstance(tile, Wall):
        return f"{need}, and the mover has none", ()
    return f"{need}, and the level has {f'only {len(items)}' if items else f'no {noun}'}", items
