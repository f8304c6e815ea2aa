"""What one unrelated shut gate costs: the solver's questions on a level that has one, and on the same level without.

The gate takes the place of a solid cell and nothing opens it, so no answer changes.
"""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from operator import eq

import gridbreach as gb

from . import maps
from .digging_races import bomb_level
from .dungeons import keyed_dungeon
from .key_races import ALL_LETTERS, NO_KEY_MAZE, key_maze_file, verdict_costs
from .measure import Fact, duration, race

MOST_SLOWDOWN = 1.5

# A level, and the question to ask of it or of its copy with the gate.
Case = tuple[gb.Grid, Callable[[gb.Grid], object]]


def with_shut_gate(grid: gb.Grid) -> gb.Grid:
    """Return a copy with the gate near the middle and beside floor, where a search can run into it."""
    floor, middle = set(grid.find(gb.Floor)), (grid.width / 2, grid.height / 2)
    spots = [(x, y) for x, y in grid.find(gb.Solid) if floor & {(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)}]
    gated = grid.copy()
    gated[min(spots, key=partial(math.dist, middle))] = gb.Gate(needs="lever")
    return gated


def slowdown(workload: str, cases: Sequence[Case]) -> Fact:
    heats = [
        race(workload, [()], partial(ask, with_shut_gate(grid)), {"the level without a gate": partial(ask, grid)}, eq)
        for grid, ask in cases
    ]
    gated, bare = sum(heat.ours for heat in heats) / len(heats), sum(heat.theirs for heat in heats) / len(heats)
    measured = f"{duration(gated)} against {duration(bare)}: {gated / bare:.2f}×"
    if len(heats) > 1:
        measured += f"; the worst of {len(heats)} levels {max(heat.ours / heat.theirs for heat in heats):.2f}×"
    if gated > MOST_SLOWDOWN * bare:
        measured += f"; over the target of {MOST_SLOWDOWN}×"
    return Fact(_claim(workload), measured)


def _claim(workload: str) -> str:
    return f"One shut gate, against none: {workload}"


def _tour(seed: int) -> Case:
    mask = maps.scattered(50, 50, seed, 0.2)
    start, *stops = map(tuple, random.Random(seed).sample(maps.mainland(mask).tolist(), 33))
    return gb.Grid.from_costs(mask), lambda grid: gb.tour(grid, stops, start).cost


def _check(seed: int) -> Case:
    return gb.parse(keyed_dungeon(seed, 6, 5, 9, 6)), lambda grid: verdict_costs(gb.check(grid))


def _explore(seed: int) -> Case:
    level = bomb_level(30, 5, seed)
    # These levels have no solid cell, so the first wall to the left of some floor becomes one.
    level[min((x - 1, y) for x, y in level.find(gb.Floor) if x and level[x - 1, y] == gb.Wall())] = gb.Solid()
    return level, lambda grid: gb.explore(grid, mover=gb.Mover(breaks=3)).array.tobytes()


def slowdowns(seed: int) -> Iterator[Fact]:
    seeds = range(1000 * seed, 1000 * seed + 20)
    yield slowdown("a tour of 32 stops on 50 × 50", list(map(_tour, seeds[:5])))
    workload = "26 keys in an 81 × 81 maze"
    if path := key_maze_file():
        yield slowdown(workload, [(gb.load(path, ALL_LETTERS), lambda grid: gb.tour(grid, grid.find(gb.Key)).cost)])
    else:
        yield Fact(_claim(workload), NO_KEY_MAZE)
    yield slowdown("`check`, 30 rooms, 9 small keys, 6 cracked walls", list(map(_check, seeds)))
    yield slowdown("`explore`, 30 × 30, half walls, 5 bombs, 3 breaks", list(map(_explore, seeds)))
