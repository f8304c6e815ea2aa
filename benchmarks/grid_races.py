"""Routes, fields and waves, against compiled peers."""

import math
import os
import random
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import gridbreach as gb
from gridbreach.formats.movingai import read_scenarios

from . import maps, peers
from .measure import Fact, Heat, Row, race

SIDE = 1000
PAIRS = 12
LIKE_TCOD = gb.Mover(diagonal=True, diagonal_cost=1.5, corners="squeeze")


def _route_heats(name: str, mask: maps.Mask, breaks: int, pairs: int, seed: int) -> tuple[Heat, Heat]:
    grid, mover, rivals = maps.breakable(mask), gb.Mover(breaks=breaks), peers.routers(mask, breaks)

    def ours(start: maps.Point, goal: maps.Point) -> Any:
        return gb.route(grid, start, goal, mover=mover).xy

    def agree(one: Any, other: Any) -> bool:
        return len(one) == len(other)

    return (
        race(name, maps.random_pairs(mask, pairs, seed), ours, rivals, agree),
        race(name, [maps.corners(mask)], ours, rivals, agree),
    )


def routes(breaks: int, seed: int) -> Iterator[Row]:
    title = {0: "Route, 4-way", 1: "Route, at most 1 break"}.get(breaks, f"Route, at most {breaks} breaks")
    heats = [_route_heats(name, make(SIDE, SIDE, seed), breaks, PAIRS, seed) for name, make in maps.LARGE.items()]
    yield Row(f"{title}, random pairs", [pair[0] for pair in heats])
    yield Row(f"{title}, corner to corner", [pair[1] for pair in heats])


def _diagonal_heat(name: str, grid: gb.Grid, mask: maps.Mask, queries: list[tuple[maps.Point, maps.Point]]) -> Heat:
    mover = gb.Mover(diagonal=True)

    def ours(start: maps.Point, goal: maps.Point) -> float:
        route = gb.route(grid, start, goal, mover=mover)
        return route.cost if len(route.xy) else 0

    return race(name, queries, ours, peers.diagonal_routers(mask), partial(math.isclose, rel_tol=1e-5))


def diagonal_routes(seed: int) -> Iterator[Row | Fact]:
    if not peers.HAS_SEMITA:
        yield Fact("Route, 8-way, against semita", "semita needs Python 3.12 or later")
    masks = {name: make(512, 512, seed) for name, make in maps.CRAMPED.items()}
    heats = [
        _diagonal_heat(name, gb.Grid.from_costs(mask), mask, maps.random_pairs(mask, 2 * PAIRS, seed))
        for name, mask in masks.items()
    ]
    yield Row("Route, 8-way, cramped maps of 512 × 512", heats)
    title, heats = "Route, 8-way, Moving AI maps", []
    for path in sorted(Path(os.environ.get("GRIDBREACH_CORPUS", "")).glob("movingai/*.map")):
        grid = gb.load(path)
        mask = np.zeros((grid.height, grid.width), np.bool_)
        mask[tuple(np.array(grid.find(gb.Floor)).T[::-1])] = True
        scenarios = random.Random(seed).sample(read_scenarios(f"{path}.scen"), 40)
        queries = [(tuple(scenario.start), tuple(scenario.goal)) for scenario in scenarios]
        heats.append(_diagonal_heat(path.stem, grid, mask, queries))
    yield Row(title, heats) if heats else Fact(title, "GRIDBREACH_CORPUS does not name a folder with movingai/*.map")


def _field_heat(name: str, costs: NDArray[np.uint8], seed: int) -> Heat:
    grid = gb.Grid.from_costs(costs)

    def agree(to_goal: Any, from_goal: Any) -> bool:
        # Turning a route round swaps the end that is paid for.
        reached = np.isfinite(to_goal)
        same = to_goal[reached] + costs[reached] - costs[to_goal == 0] == from_goal[reached]
        return bool(same.all() and (from_goal[~reached] >= peers.DEAR_WALL).all())

    origins = [maps.corners(costs > 0)[:1], *(pair[:1] for pair in maps.random_pairs(costs > 0, 4, seed))]
    return race(name, origins, lambda goal: gb.field(grid, goal).array, peers.fielders(costs), agree)


def fields(seed: int) -> Iterator[Row]:
    masks = {name: make(SIDE, SIDE, seed) for name, make in maps.LARGE.items()}
    weights = np.random.default_rng(seed).integers(1, 10, (SIDE, SIDE), np.uint8)
    for title, costs in (("Field", np.uint8(1)), ("Field, costs 1 to 9", weights)):
        yield Row(title, [_field_heat(name, mask * costs, seed) for name, mask in masks.items()])


def _terrain_heat(name: str, costs: NDArray[np.uint8], diagonal: bool, seed: int) -> Heat:
    grid, mover = gb.Grid.from_costs(costs), LIKE_TCOD if diagonal else gb.Mover()

    def cost_of(cells: Any) -> float:
        path = np.asarray(cells)
        factors = np.where(np.diff(path, axis=0).all(axis=1), LIKE_TCOD.diagonal_cost, 1)
        return float(costs[tuple(path[1:].T)] @ factors)

    return race(
        name,
        maps.random_pairs(costs > 0, PAIRS, seed),
        lambda start, goal: gb.route(grid, start, goal, mover=mover).xy,
        peers.terrain_routers(costs, diagonal),
        lambda ours, theirs: 0.99 * cost_of(theirs) <= cost_of(ours[:, ::-1]) <= cost_of(theirs),
    )


def _diagonal_field_heat(name: str, mask: maps.Mask, seed: int) -> Heat:
    grid = gb.Grid.from_costs(mask)
    return race(
        name,
        [pair[:1] for pair in maps.random_pairs(mask, 3, seed)],
        lambda goal: gb.field(grid, goal, mover=LIKE_TCOD).array,
        {"tcod": peers.tcod_fielder(mask.astype(np.uint8), 2, 3)},
        lambda ours, theirs: np.array_equal(np.minimum(2 * ours, np.iinfo(theirs.dtype).max), theirs),
    )


def terrain(seed: int) -> Iterator[Row]:
    masks = {name: make(SIDE, SIDE, seed) for name, make in maps.LARGE.items()}
    weights = np.random.default_rng(seed).integers(1, 10, (SIDE, SIDE), np.uint8)
    for ways in (4, 8):
        heats = [_terrain_heat(name, mask * weights, ways == 8, seed) for name, mask in masks.items()]
        yield Row(f"Route, {ways}-way, costs 1 to 9", heats)
    heats = [_diagonal_field_heat(name, mask, seed) for name, mask in masks.items()]
    yield Row("Field, 8-way", heats)


def waves(seed: int) -> Iterator[Row]:
    heats = []
    for share in (0.5, 0.7):
        mask = maps.scattered(SIDE, SIDE, seed, share)
        origins = [(0, 0), (SIDE // 2, SIDE // 2), (SIDE // 5, SIDE // 3)]
        mask[tuple(np.array(origins).T[::-1])] = True
        grid, rival = maps.breakable(mask), peers.dijkstra3d_fielder((~mask).astype(np.uint8))
        heats.append(
            race(
                f"{share:.0%} walls",
                [(origin,) for origin in origins],
                lambda origin, grid=grid: gb.waves(grid, origin).array,
                {"dijkstra3d-rs": rival},
                lambda numbers, walls_crossed, mask=mask: np.array_equal(numbers, walls_crossed + mask),
            )
        )
    yield Row("Waves", heats)


def small_dungeon(seed: int) -> Iterator[Row]:
    mask = maps.dungeon(seed)
    by_pairs, by_corners = _route_heats("80 × 50", mask, 0, 30, seed)
    yield Row("80 × 50 route, random pairs", [by_pairs])
    yield Row("80 × 50 route, corner to corner", [by_corners])
    yield Row("80 × 50 field", [_field_heat("80 × 50", mask.astype(np.uint8), seed)])
