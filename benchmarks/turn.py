"""A whole turn of 200 mixed monsters on 80 × 50, with a wall changing each turn, here and with tcod.

Each monster in turn picks its best free step and moves. Goblins walk, ogres may smash one or two walls, and the
wounded flee. Both sides use a few shared fields and a set of occupied cells.
"""

import random
from collections.abc import Iterator
from typing import Any

import numpy as np
import tcod.path

import gridbreach as gb

from . import maps
from .measure import Row, race

# (position, breaks left, whether it flees)
Monster = tuple[maps.Point, int, bool]
MOST_BREAKS = 2
OGRE, WALL = gb.Mover(breaks=MOST_BREAKS), gb.Wall()
FAR = np.iinfo(np.int32).max


def our_turn(grid: gb.Grid, wall: maps.Point, player: maps.Point, monsters: list[Monster]) -> Any:
    grid[wall] = WALL
    chase = gb.field(grid, player, mover=OGRE)
    flight = chase.fleeing()
    occupied = {player, *[pos for pos, _, _ in monsters]}
    for pos, breaks, flees in monsters:
        if step := (flight if flees else chase).step(pos, breaks=breaks, occupied=occupied):
            occupied.remove(pos)
            occupied.add(step.pos)
    return chase


def _smashing_layers(floor: np.ndarray, player: maps.Point) -> list[np.ndarray]:
    """Return, per number of breaks left, the cost of going on from each cell, walls included."""
    is_wall, layers = floor == 0, []
    is_wall[[0, -1]] = is_wall[:, [0, -1]] = False
    seeds = tcod.path.maxarray(floor.shape)
    for _ in range(MOST_BREAKS + 1):
        seeds[player[::-1]] = 0
        layer = tcod.path.dijkstra2d(seeds, floor, 1, 0, out=seeds)
        layers.append(layer)
        nearest = np.minimum(
            np.minimum(layer[:-2, 1:-1], layer[2:, 1:-1]), np.minimum(layer[1:-1, :-2], layer[1:-1, 2:])
        )
        seeds = tcod.path.maxarray(floor.shape)
        np.add(nearest, 1, out=seeds[1:-1, 1:-1], where=is_wall[1:-1, 1:-1] & (nearest < FAR))
    return layers


def tcod_turn(floor: np.ndarray, wall: maps.Point, player: maps.Point, monsters: list[Monster]) -> Any:
    floor[wall[1] + 1, wall[0] + 1] = 0
    layers = _smashing_layers(floor, (player[0] + 1, player[1] + 1))
    flight = np.where((layers[-1] < FAR) & (floor > 0), layers[-1] * -6, FAR).astype(np.int32)
    tcod.path.dijkstra2d(flight, floor, 5, 0, out=flight)
    # Reading single cells is several times faster through a memoryview than through NumPy.
    tables, flee_table = [memoryview(layer) for layer in layers], memoryview(flight)
    occupied = {player, *[pos for pos, _, _ in monsters]}
    for pos, breaks, flees in monsters:
        (x, y), table, best = pos, flee_table if flees else tables[breaks], None
        least = table[y + 1, x + 1]
        for other in ((x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)):
            if (cost := table[other[1] + 1, other[0] + 1]) < least and other not in occupied:
                least, best = cost, other
        if best:
            occupied.remove(pos)
            occupied.add(best)
    return layers[-1][1:-1, 1:-1]


def turns(seed: int) -> Iterator[Row]:
    mask, rng = maps.dungeon(seed), random.Random(seed)
    grid, floor = maps.breakable(mask), np.pad(mask, 1).astype(np.int8)
    cells = list(map(tuple, maps.mainland(mask).tolist()))
    rng.shuffle(cells)
    queries = []
    for _ in range(10):
        wall, (player, *places) = cells.pop(), rng.sample(cells, 201)
        queries.append((wall, player, [(pos, rng.choice([0, 0, 1, 2]), rng.random() < 0.2) for pos in places]))

    def agree(field: gb.Field, layer: np.ndarray) -> bool:
        reached = np.isfinite(field.array)
        return bool(np.array_equal(field.array[reached], layer[reached]))

    rival = {"tcod": lambda *turn: tcod_turn(floor, *turn)}
    yield Row("A turn of 200 monsters", [race("80 × 50", queries, lambda *turn: our_turn(grid, *turn), rival, agree)])
