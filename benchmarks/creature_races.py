"""One grid for every creature: extra costs in a crowd, and a mover's own costs for terrain."""

from __future__ import annotations

import random
from collections.abc import Iterator
from functools import partial
from itertools import cycle, pairwise
from math import inf, isclose
from statistics import median
from typing import Any

import numpy as np
import tcod.path

import gridbreach as gb

from . import maps
from .measure import Fact, Row, best_time, race

CROWD, IN_THE_WAY = 40, 10
AS_IN_TCOD = gb.Mover(diagonal=True, diagonal_cost=1.5, corners="squeeze")


def our_turn(grid: gb.Grid, hero: maps.Point, monsters: list[maps.Point]) -> list[Any]:
    ways = []
    for monster in monsters:
        extra = {other: IN_THE_WAY for other in monsters if other != monster}
        ways.append(gb.route(grid, monster, hero, mover=AS_IN_TCOD, extra=extra).cells)
    return ways


def tcod_turn(walkable: maps.Mask, hero: maps.Point, monsters: list[maps.Point]) -> list[Any]:
    """What the roguelike tutorial does: a fresh cost array, graph and pathfinder for each monster. Indexed [x, y]."""
    ways = []
    for monster in monsters:
        cost = np.array(walkable, dtype=np.int8)
        for other in monsters:
            if cost[other]:
                cost[other] += IN_THE_WAY
        finder = tcod.path.Pathfinder(tcod.path.SimpleGraph(cost=cost, cardinal=2, diagonal=3))
        finder.add_root(monster)
        ways.append([(x, y) for x, y in finder.path_to(hero).tolist()])
    return ways


def _price(way: list[maps.Point], crowd: set[maps.Point]) -> float:
    return sum(
        (1 + IN_THE_WAY * (b in crowd)) * (1.5 if a[0] != b[0] and a[1] != b[1] else 1) for a, b in pairwise(way)
    )


def _agree(ours: list[Any], theirs: list[Any]) -> bool:
    crowd = {way[0] for way in ours}
    return all(isclose(_price(one, crowd), _price(other, crowd)) for one, other in zip(ours, theirs, strict=True))


def crowds(seed: int) -> Iterator[Row]:
    rng, heats = random.Random(seed), []
    kinds = {
        "rooms": maps.dungeon(seed),
        "open": maps.open_map(80, 50, seed),
        "25% walls": maps.scattered(80, 50, seed),
    }
    for name, mask in kinds.items():
        cells = list(map(tuple, maps.mainland(mask).tolist()))
        queries = [(hero, monsters) for hero, *monsters in (rng.sample(cells, CROWD + 1) for _ in range(6))]
        rival = {"tcod": partial(tcod_turn, np.asfortranarray(mask.T))}
        heats.append(race(name, queries, partial(our_turn, gb.Grid.from_costs(mask)), rival, _agree))
    yield Row(f"{CROWD} monsters on 80 × 50, each with a route round the others", heats)


def _slowdowns(mask: maps.Mask, seed: int, water_cost: float) -> dict[str, float]:
    """Return, per question, the time with a mover's `costs` over that on a grid built for the mover."""
    water = gb.Floor(5, terrain="water")
    kinds = mask * (1 + (np.random.default_rng(seed + 1).random(mask.shape) < 0.1))
    own_water = gb.Floor(water_cost) if water_cost < inf else gb.Solid()
    shared, own = (gb.Grid.from_array(kinds, {0: gb.Solid(), 1: gb.Floor(), 2: tile}) for tile in (water, own_water))
    pairs = maps.random_pairs(kinds == 1, 6, seed)

    def routes(grid: gb.Grid, mover: gb.Mover, tiles: Iterator[gb.Tile] | None = None) -> list[float]:
        costs = []
        for start, goal in pairs:
            if tiles:
                grid[0, 0] = next(tiles)
            costs.append(gb.route(grid, start, goal, mover=mover).cost)
        return costs

    def questions(grid: gb.Grid, mover: gb.Mover, wet: gb.Tile) -> dict[str, Any]:
        return {
            "route": lambda: routes(grid, mover),
            "edit and route": lambda: routes(grid, mover, cycle([wet, gb.Floor()])),
            "field": lambda: gb.field(grid, pairs[0][0], mover=mover)[pairs[0][1]],
        }

    ours, theirs = (
        questions(shared, gb.Mover(costs={"water": water_cost}), water),
        questions(own, gb.Mover(), own_water),
    )
    slowdowns = {}
    for name in ours:
        if ours[name]() != theirs[name]():
            raise SystemExit(f"a mover's costs and a grid of its own disagree on {name}")
        # The two take turns, so that a slow spell of the machine hits both alike.
        slowdowns[name] = median(best_time(ours[name], 0.01)[0] / best_time(theirs[name], 0.01)[0] for _ in range(15))
    return slowdowns


def own_costs(seed: int) -> Iterator[Fact]:
    masks = maps.dungeon(seed), maps.rooms(1000, 1000, seed)
    trials = [_slowdowns(mask, seed, water_cost) for mask in masks for water_cost in (1, 3, inf)]
    worst = {name: max(trial[name] for trial in trials) for name in trials[0]}
    yield Fact(
        "A mover with `costs`, against a grid built for it: the worst of 80 × 50 and 1000 × 1000, and of three costs",
        ", ".join(f"{ratio:.2f}× ({name})" for name, ratio in worst.items()),
    )
