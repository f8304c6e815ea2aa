"""Answers that cover a part of the map, as panels: explorations, waves, fields and ranges."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridbreach.model.grid import Grid
from gridbreach.model.position import Pos
from gridbreach.model.tiles import Key, Tile, Wall
from gridbreach.model.wording import counted, joined, number
from gridbreach.pictures.key_styles import key_name_in
from gridbreach.pictures.panel import Event, Heat, Holdings, Panel, ground_under
from gridbreach.pictures.tile_layer import cells_holding, solid_to_all
from gridbreach.pictures.validation import check_shape, mismatch
from gridbreach.pictures.wording import place_on, tile_words
from gridbreach.search.explore import Exploration
from gridbreach.search.field import Field
from gridbreach.search.reach import Reach
from gridbreach.search.waves import Waves

from .reports import stage_notes
from .rounds import in_rounds, is_met


def exploration_panel(grid: Grid, exploration: Exploration) -> Panel:
    reached = fitted(grid, exploration.array)
    stage_of = {name: stage for stage, names in enumerate(exploration.stages) for name in names}
    ground = ground_under(grid)
    keys = [(pos, key) for pos in ground.find(Key) if isinstance(key := ground[pos], Key) and is_met(reached, pos, key)]
    keys = [(pos, key) for pos, key in keys if not (key.needs or key.solid) or key.name in exploration.keys]
    keys.sort(key=lambda found: stage_of.get(found[1].name, len(stage_of)))
    events = (
        *(Event(pos, f"find {tile_words(key)}") for pos, key in keys),
        *(Event(pos, f"find {tile_words(ground[pos])}") for pos in exploration.loot),
        *(
            Event(pos, f"{tile_words(grid[pos])} stays {_closed(grid[pos])}", flag="blocked")
            for pos in exploration.locked
        ),
    )
    start = exploration._start
    found = [
        counted(int(reached.sum()), "cell"),
        counted(sum(key.count for _, key in keys), "key"),
        counted(len(exploration.loot), "loot"),
    ]
    summary = f"From {place_on(grid, start) if start else 'outside'}, a player can reach {joined(found)}"
    if locked := len(exploration.locked):
        closed = _closed(*(grid[pos] for pos in exploration.locked))
        summary += f"; {counted(locked, 'door')} {'stays' if locked == 1 else 'stay'} {closed}"
    notes = stage_notes(exploration.stages)
    held: Holdings = {Key(name): count for name, count in exploration._brought.items()}
    return Panel(
        grid, f"{summary}.", start, reached=reached, events=events, notes=notes, holdings=held, animate=in_rounds
    )


def _closed(*doors: Tile) -> str:
    return "locked" if all(map(key_name_in, doors)) else "shut"


def waves_panel(grid: Grid, waves: Waves, target: Pos | None) -> Panel:
    numbers = waves.array
    reached = fitted(grid, numbers > 0)
    felled = np.bincount(numbers[reached & cells_holding(grid, Wall)]).tolist()[1:]
    notes = tuple(f"Wave {wave:,} fells {counted(walls, 'wall')}" for wave, walls in enumerate(felled, start=1))
    summary = f"From {place_on(grid, waves._origin)}, "
    if felled:
        summary += f"{counted(len(felled), 'wave')} {'brings' if len(felled) == 1 else 'bring'} down "
        summary += counted(sum(felled), "wall")
    else:
        summary += "the first wave meets no wall"
    last = max(1, int(numbers.max()))
    events: tuple[Event, ...] = ()
    if target:
        arrival = int(numbers[target.y, target.x])
        wave = f"wave {arrival:,}" if arrival else "no wave"
        summary += f"; {wave} reaches {place_on(grid, target)}"
        events = (Event(target, f"{wave} reaches the target", arrival or last, "target"),)
    heat = Heat("wave", numbers, 1, last, spreads=True)
    return Panel(grid, f"{summary}.", waves._origin, reached=reached, heat=heat, events=events, notes=notes)


def field_panel(grid: Grid, field: Field) -> Panel:
    costs = field.array
    reached = fitted(grid, np.isfinite(costs))
    heat = _heat("cost", costs, reached)
    cells, values = field._snapshot.goals
    goals = field._snapshot.positions(cells)
    if values is not None and not field._flights:
        # An array of values may make a goal of every cell, so show only those that no other goal beats.
        goals = tuple(pos for pos, value in zip(goals, values, strict=True) if not costs[pos.y, pos.x] < value)
    where = f"the goal at {place_on(grid, goals[0])}" if len(goals) == 1 else counted(len(goals), "goal")
    summary = f"The field for {where} covers {counted(int(reached.sum()), 'cell')}"
    summary += f", with values from {number(heat.low)} to {number(heat.high)}."
    return Panel(grid, summary, grid.start, goals=goals, reached=reached, heat=heat)


def reach_panel(grid: Grid, reach: Reach) -> Panel:
    check_shape(grid, reach._size[::-1])
    costs = np.full((grid.height, grid.width), np.inf)
    for x, y, cost in reach._entries():
        costs[y, x] = cost
    reached = fitted(grid, np.isfinite(costs))
    budget = "at any cost" if reach._max_cost == np.inf else f"for at most {number(reach._max_cost)}"
    summary = f"From {place_on(grid, reach._start)}, {counted(len(reach), 'cell')} can be reached {budget}."
    return Panel(grid, summary, reach._start, reached=reached, heat=_heat("cost", costs, reached))


def _heat(caption: str, values: NDArray[Any], reached: NDArray[np.bool_]) -> Heat:
    shown = values[reached] if reached.any() else np.zeros(1)
    return Heat(caption, values, float(shown.min()), float(shown.max()))


def fitted(grid: Grid, reached: NDArray[np.bool_]) -> NDArray[np.bool_]:
    check_shape(grid, reached.shape)
    inside_solid = reached & solid_to_all(grid)
    if inside_solid.any():
        y, x = divmod(int(inside_solid.argmax()), grid.width)
        raise mismatch(f"it covers {place_on(grid, Pos(x, y))}, which is solid")
    return reached
