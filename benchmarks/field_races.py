"""Fields with diagonals, ledges, many goals, big bodies and doors that matter later; and what each engine gains."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import tcod.path
from numpy.typing import NDArray

import gridbreach as gb
from gridbreach.search.engines.forcing import engines

from . import maps
from .measure import Fact, Row, best_time, duration, race

SIDE = 1000
MIDDLE = (SIDE // 2, SIDE // 2)
DIAGONAL = gb.Mover(diagonal=True)
KEYHOLDER = gb.Mover(keys=["a"])

Question = Callable[[], Any]


def _whole_field(grid: gb.Grid, goal: Any = None, **options: Any) -> Question:
    return lambda: gb.field(grid, goal, **options).array


def _times(*questions: Question) -> list[float]:
    return [best_time(question, 0.2, least=3)[0] for question in questions]


def _gain(engine: str, workload: str, question: Question) -> Fact:
    """Time a question that returns an array, with one engine on and off."""
    with engines() as used:
        on, answer = best_time(question, 0.2, least=3)
    with engines(without=[engine]):
        off, expected = best_time(question, 0.2, least=3)
    if engine not in used or not np.allclose(answer, expected):
        raise SystemExit(f"{engine} is not used, or changes the answer, on: {workload}")
    measured = f"{duration(on)} against {duration(off)}: {off / on:.1f}×"
    return Fact(f"`{engine}` on and off: {workload}", measured)


def _with_ledges(costs: NDArray[np.uint8], seed: int) -> tuple[gb.Grid, gb.Grid]:
    """Return a map that is 10% solid, and the same with one short row of ledges per 125 cells."""
    rng = np.random.default_rng(seed)
    costs = costs * maps.scattered(SIDE, SIDE, seed, 0.1)
    costs[MIDDLE] = 1
    is_ledge = np.zeros(costs.shape, np.bool_)
    for x, y, length in rng.integers((0, 0, 2), (SIDE, SIDE, 7), (costs.size // 125, 3)):
        is_ledge[y, x : x + length] = True
    is_ledge[MIDDLE] = False
    bare, ledged = gb.Grid.from_costs(costs), gb.Grid.from_costs(costs)
    ledged[is_ledge] = gb.Ledge("down")
    return bare, ledged


def ledges(seed: int) -> Iterator[Fact]:
    bare, ledged = _with_ledges(np.ones((SIDE, SIDE), np.uint8), seed)
    plain, took = _times(_whole_field(bare, MIDDLE), _whole_field(ledged, MIDDLE))
    measured = f"{duration(took)}: {took / plain:.2f} fields"
    yield Fact("A field on a map with ledges", measured)
    yield _gain("dial_ledges", "a field with ledges", _whole_field(ledged, MIDDLE))
    _, uneven = _with_ledges(np.random.default_rng(seed).integers(1, 10, (SIDE, SIDE), np.uint8), seed)
    question = _whole_field(uneven, MIDDLE, mover=DIAGONAL)
    yield _gain("bucket_one_way", "an 8-way field with ledges, costs 1 to 9", question)


def diagonals(seed: int) -> Iterator[Fact]:
    for name, make in maps.LARGE.items():
        mask = make(SIDE, SIDE, seed)
        question = _whole_field(gb.Grid.from_costs(mask), maps.random_pairs(mask, 1, seed)[0][0], mover=DIAGONAL)
        yield _gain("canonical_dijkstra", f"an 8-way field, {name}", question)


def many_goals(seed: int) -> Iterator[Row]:
    rng, mask = np.random.default_rng(seed), maps.scattered(250, 250, seed, 0.1)
    grid, costs = gb.Grid.from_costs(mask), mask.astype(np.uint8)
    pairs = rng.permutation(np.argwhere(mask))[:30_000, ::-1].copy()
    is_goal = np.zeros_like(mask)
    is_goal[pairs[:, 1], pairs[:, 0]] = True

    def by_tcod(goals: Any) -> Any:
        distance = tcod.path.maxarray(costs.shape)
        distance[goals if goals.dtype == bool else (goals[:, 1], goals[:, 0])] = 0
        return tcod.path.dijkstra2d(distance, costs, 1, 0, out=distance)

    def agree(ours: Any, theirs: Any) -> bool:
        return np.array_equal(np.minimum(ours, np.iinfo(theirs.dtype).max), theirs)

    heats = [
        race(name, [(goals,)], lambda goals: gb.field(grid, goals).array, {"tcod": by_tcod}, agree)
        for name, goals in (("a mask", is_goal), ("an n × 2 array", pairs))
    ]
    yield Row("Field from 30,000 goals, 250 × 250", heats)


def _halls(costs: NDArray[Any], seed: int, is_furnished: bool) -> gb.Grid:
    """Return a map with so few obstacles that a big body gets everywhere."""
    rng, grid = np.random.default_rng(seed), gb.Grid.from_costs(costs)
    things = [gb.Solid(), gb.Door("a"), gb.Gate(needs="a", cost=2), gb.Gate(needs="b")]
    for index, (x, y) in enumerate(rng.integers(50, SIDE - 1, (400, 2)).tolist()):
        if is_furnished and index % 5 == 4:
            grid.fence((x, y), (x + 1, y))
        else:
            grid[x, y] = things[index % 5 * is_furnished]
    return grid


def big_bodies(seed: int) -> Iterator[Fact]:
    rng, shape = np.random.default_rng(seed), (SIDE, SIDE)
    grids = {
        "one cost": _halls(np.ones(shape), seed, False),
        "costs 1 to 9": _halls(rng.integers(1, 10, shape), seed, False),
        "any costs": _halls(rng.uniform(1, 9, shape), seed, False),
        "doors, gates and fences": _halls(np.ones(shape), seed, True),
    }
    for name, grid in grids.items():
        small, big = _times(*(_whole_field(grid, (25, 25), mover=replace(KEYHOLDER, size=size)) for size in (1, 20)))
        measured = f"{duration(big)} against {duration(small)}: {big / small:.2f}×"
        yield Fact(f"A field for size 20, against size 1: {name}", measured)
    question = _whole_field(grids["one cost"], (25, 25), mover=gb.Mover(size=3))
    yield _gain("erosion", "a field for size 3", question)


def _with_grouped_doors(side: int, seed: int) -> gb.Grid:
    """Return a map with a wall across it, whose door opens with another that the mover has the key to."""
    mask = maps.scattered(side, side, seed, 0.1)
    mask[:, side // 2 - 1 : side // 2 + 2] = [True, False, True]
    grid = gb.Grid.from_costs(mask)
    grid[side // 2, side // 2], grid[side // 2 - 1, side - 1] = gb.Door("b", group="g"), gb.Door("a", group="g")
    grid[side // 2 + 1, 0] = gb.Goal()
    return grid


def _with_far_ice(side: int, seed: int) -> gb.Grid:
    """Return rubble with one patch of ice in the corner that is farthest from the origin."""
    mask = maps.scattered(side, side, seed)
    mask[0, 0] = True
    grid, is_ice = maps.breakable(mask), np.zeros_like(mask)
    is_ice[-8:-4, -8:-4] = True
    grid[is_ice], grid[side - 9, side - 6] = gb.Ice(), gb.Wall()
    return grid


def memory(seed: int) -> Iterator[Fact]:
    grid = _with_grouped_doors(200, seed)
    plain, took = _times(_whole_field(grid, mover=gb.Mover(keys=["a", "b"])), _whole_field(grid, mover=KEYHOLDER))
    measured = f"{duration(took)}: {took / plain:.1f} fields"
    yield Fact("A field on 200 × 200, where a held key opens a door through its group", measured)
    yield _gain(
        "door_seeds",
        "a field with grouped doors on 60 × 60",
        _whole_field(_with_grouped_doors(60, seed), mover=KEYHOLDER),
    )
    grid, digger = _with_far_ice(60, seed), gb.Mover(breaks=2)
    question = _whole_field(grid, (0, 0), mover=digger)
    yield _gain("field_bounds", "a field with 2 breaks on 60 × 60, with far ice beside a wall", question)
    in_range = partial(gb.reach, grid, 20, (0, 0), mover=digger)
    yield _gain("plain_range", "a range of 20 on that map", lambda: in_range().array)


def field_engines(seed: int) -> Iterator[Row | Fact]:
    for suite in (ledges, diagonals, many_goals, big_bodies, memory):
        yield from suite(seed)
