"""What one step does to the grid and to the mover."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from .mover import Mover, collects
from .position import Pos, as_pos
from .route import Step
from .tiles import Bomb, Door, Floor, Key, Ledge, Loot, Solid, Tile, Wall

if TYPE_CHECKING:
    from .grid import Grid


def play_step(grid: Grid, step: Step, mover: Mover) -> Mover:
    """Enter `step.pos`. If somebody else has opened or emptied the cell since, the step is a plain move."""
    if not isinstance(step, Step):
        raise TypeError(f"expected a Step, such as one of route.steps, not {step!r}")
    pos = as_pos(step.pos)
    tile = grid[pos]
    if mover.size > 1:
        if reason := misfit(grid, pos, mover):
            raise ValueError(f"cannot move to {tuple(pos)}: {reason}")
        return mover
    needed = {Wall: "break", Door: "unlock"}.get(type(tile), step.action)
    if isinstance(tile, Solid) or step.action != needed:
        raise ValueError(f"cannot {step.action} at {tuple(pos)}: the tile there is {tile}")
    if isinstance(tile, Wall):
        if not mover.breaks:
            raise ValueError(f"cannot break the wall at {tuple(pos)}: the mover has no breaks left")
        grid[pos] = Floor()
        return replace(mover, breaks=mover.breaks - 1)
    if isinstance(tile, Door):
        return _unlock(grid, pos, tile, mover, free=step.cost == 0)
    if isinstance(tile, Key | Bomb | Loot) and collects(mover):
        grid[pos] = Floor()
        if isinstance(tile, Key):
            return _with_keys(mover, tile.name, 1)
        return replace(mover, breaks=mover.breaks + 1) if isinstance(tile, Bomb) else mover
    return mover


def _unlock(grid: Grid, pos: Pos, door: Door, mover: Mover, *, free: bool) -> Mover:
    """Open a door and its group. Only a start on a door costs nothing, and that needs no key."""
    if not free and not holds_key(mover, door):
        held = mover.keys.get(door.key, 0)
        raise ValueError(
            f"cannot unlock the door at {tuple(pos)}: it needs {door.count} of key {door.key!r}, "
            f"and the mover holds {held}"
        )
    for other in opened_with(grid, pos, door):
        grid[other] = Floor()
    return _with_keys(mover, door.key, -door.count) if door.consumes and not free else mover


def opened_with(grid: Grid, pos: Pos, door: Door) -> list[Pos]:
    """Return the doors that open when the one at `pos` does, itself included."""
    if door.group is None:
        return [pos]
    group = [tile for tile in grid._codec.fittings if isinstance(tile, Door) and tile.group == door.group]
    return [other for tile in group for other in grid.find(tile)]


def _with_keys(mover: Mover, name: str, change: int) -> Mover:
    return replace(mover, keys={**mover.keys, name: mover.keys.get(name, 0) + change})


def holds_key(mover: Mover, door: Door) -> bool:
    return mover.keys.get(door.key, 0) >= door.count


def misfit(grid: Grid, anchor: Pos, mover: Mover) -> str | None:
    """Say why a big body cannot stand at `anchor`, or return None if it can."""
    body = f"a {mover.size} × {mover.size} body"
    if anchor.x + mover.size > grid.width or anchor.y + mover.size > grid.height:
        return f"{body} there hangs off the grid"
    for y in range(anchor.y, anchor.y + mover.size):
        for x in range(anchor.x, anchor.x + mover.size):
            if _stops_big_body(tile := grid[x, y], mover):
                return f"{body} there does not fit, because of the {type(tile).__name__} at ({x}, {y})"
    return None


def _stops_big_body(tile: Tile, mover: Mover) -> bool:
    if isinstance(tile, Door):
        return tile.consumes or not holds_key(mover, tile)
    return isinstance(tile, Solid | Wall | Ledge)
