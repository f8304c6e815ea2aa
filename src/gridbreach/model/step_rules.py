"""One step of `Grid.apply`. The core's rulebook says what it does; this puts that in the model's terms."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from gridbreach.core import Board, StepOutcome, shared_view

from .definitions import TileSet
from .encoding import CRUMBLE, DOOR
from .mover import Mover
from .position import Pos, as_pos, cell_of, pos_of
from .route import Step
from .tiles import Crumble, Door, Floor, Gate, Solid, Tile, Wall


class Played(NamedTuple):
    """What a step turned out to do, the mover after it, and the tiles and flags that it changes."""

    action: str
    mover: Mover
    edits: Mapping[Pos, Tile]
    flipped: frozenset[str] = frozenset()


def played(board: Board, tiles: TileSet, step: Step, mover: Mover) -> Played:
    """Enter `step.pos`. If somebody else has opened or emptied the cell since, the step is a plain move."""
    if not isinstance(step, Step):
        raise TypeError(f"expected a Step, such as one of route.steps, not {step!r}")
    pos, board = as_pos(step.pos), shared_view(board, mover._spec)
    cell = cell_of(board, pos)
    if mover.size > 1:
        if reason := misfit(board, tiles, pos, mover):
            raise ValueError(f"cannot move to {tuple(pos)}: {reason}")
        return Played("move", mover, {})
    is_start = step.cost == 0 and _is_start_on(tiles.decode(*board.get(cell)), mover)
    outcome = StepOutcome(tiles.rulebook(board, mover), cell, is_start, step.action == "travel")
    if outcome.action is None or (outcome.action in ("break", "unlock") and outcome.action != step.action):
        raise ValueError(_refusal(tiles.decode(*board.get(cell)), pos, step.action, mover))
    cells = outcome.used + [cell for group in outcome.groups for cell in _doors_of(board, tiles, group)]
    names = list(tiles.names) if outcome.keys or outcome.flags else []
    if outcome.keys:
        counts = {names[name]: mover.keys.get(names[name], 0) + change for name, change in outcome.keys.items()}
        mover = replace(mover, keys={**mover.keys, **counts})
    if outcome.breaks:
        mover = replace(mover, breaks=mover.breaks + outcome.breaks)
    edits = {pos_of(board, cell): Crumble(fallen=True) if board.get(cell)[0] == CRUMBLE else Floor() for cell in cells}
    action = "travel" if step.action == "travel" else outcome.action
    return Played(action, mover, edits, frozenset(names[name] for name in outcome.flags))


def _is_start_on(tile: Tile, mover: Mover) -> bool:
    """Tell whether a step of cost 0 is a start on a door, which needs no key. If the door is free, that is a guess."""
    return isinstance(tile, Door) and (tile.cost != 0 or mover.keys.get(tile.key or "", 0) < tile.count)


def _doors_of(board: Board, tiles: TileSet, group: int) -> list[int]:
    doors = ((tile_id, tile) for tile_id, tile in tiles.by_id.items() if isinstance(tile, Door))
    members = [tile_id for tile_id, door in doors if tiles.groups.get(door.group) == group]
    return [cell for tile_id in members for cell in board.cells_with(DOOR, tile_id)]


def _refusal(tile: Tile, pos: Pos, action: str, mover: Mover) -> str:
    if isinstance(tile, Wall) and action == "break":
        return f"cannot break the wall at {tuple(pos)}: the mover has no breaks left"
    if isinstance(tile, Door) and not mover.opens:
        return f"cannot {action} at {tuple(pos)}: the door there is closed, and the mover opens none"
    if isinstance(tile, Door) and tile.key is not None and action == "unlock":
        need = f"it needs {tile.count} of key {tile.key!r}, and the mover holds {mover.keys.get(tile.key, 0)}"
        return f"cannot unlock the door at {tuple(pos)}: {need}"
    if isinstance(tile, Gate):
        return f"cannot {action} at {tuple(pos)}: the gate there is shut"
    return f"cannot {action} at {tuple(pos)}: the tile there is {tile}{to_this_mover(mover)}"


def to_this_mover(mover: Mover) -> str:
    """Return words to follow a tile's name, if the grid may show another tile than the mover sees."""
    return " to this mover" if mover.costs or mover.hardness else ""


def misfit(board: Board, tiles: TileSet, anchor: Pos, mover: Mover) -> str | None:
    """Say why a big body cannot stand at `anchor`, or return None if it can."""
    body = f"a {mover.size} × {mover.size} body"
    if anchor.x + mover.size > board.width or anchor.y + mover.size > board.height:
        return f"{body} there hangs off the grid"
    rulebook, first = tiles.rulebook(board, mover), board.cell_at(*anchor)
    if cell := rulebook.obstacle_under(first):
        tile = tiles.decode(*board.get(cell))
        reason = f"{body} there does not fit, because of the {type(tile).__name__} at {board.xy_of(cell)}"
        if isinstance(tile, Door) and not mover.opens:
            return f"{reason}; the mover opens none"
        is_in_doubt = isinstance(tile, Solid) and (mover.costs or mover.hardness)
        return f"{reason}, or terrain there that is solid to this mover" if is_in_doubt else reason
    return f"{body} there straddles a fence" if rulebook.straddles_fence(first) else None
