"""What a game asks on each turn, against the question that it would otherwise ask."""

import random
from collections.abc import Callable, Iterator
from functools import partial
from statistics import mean, median
from time import perf_counter
from typing import Any

import numpy as np

import gridbreach as gb

from . import maps
from .measure import Fact, best_time, duration, times

_MOVERS = {"4-way": gb.Mover(), "8-way": gb.Mover(diagonal=True)}
_EDITS = 200
# The worst case leaves out calls that are quicker than this.
_BRIEF = 20e-6


def _seconds(call: Callable[[], object]) -> float:
    began = perf_counter()
    call()
    return perf_counter() - began


def _updates(name: str, grid: gb.Grid, mask: maps.Mask, mover: gb.Mover, seed: int) -> Fact:
    """Each edit digs a random wall, or walls up a random cell of floor, and stays.

    A slow update is compared with a new field that is made right after it, in the same state of the caches.
    """
    rng, goal, seconds, worst = random.Random(seed), maps.random_pairs(mask, 1, seed)[0][0], [], 0.0
    new_field = partial(gb.field, grid, goal, mover=mover)
    fresh, field = best_time(new_field, 0.2)
    while len(seconds) < _EDITS:
        if (pos := (rng.randrange(1000), rng.randrange(1000))) != goal:
            grid[pos] = gb.Wall() if isinstance(grid[pos], gb.Floor) else gb.Floor()
            seconds.append(took := _seconds(partial(field.update, grid)))
            worst = max(worst, took / (_seconds(new_field) if took > fresh / 2 else fresh))
    if not np.allclose(field.array, new_field().array):
        raise SystemExit(f"an updated field differs from a new one on {name}")
    measured = f"median {duration(median(seconds))}, {times(fresh / median(seconds))} as fast as a new field"
    # Most edits change a cell or none, so the median alone would flatter.
    rest = f"mean {duration(mean(seconds))}, {times(fresh / mean(seconds))}; at worst {worst:.2f} fields"
    return Fact(f"`Field.update`, {name}", f"{measured}; {rest}")


def _smoothing(name: str, mask: maps.Mask, mover: gb.Mover, seed: int) -> Fact:
    grid, straight, sighted = maps.breakable(mask), [], []
    for ends in maps.random_pairs(mask, 12, seed):
        plain, way = best_time(partial(gb.route, grid, *ends, mover=mover), 0.01)
        took = best_time(partial(gb.route, grid, *ends, mover=mover, prefer="straight"), 0.01)[0]
        straight.append((took / plain, took))
        took = best_time(partial(gb.waypoints, grid, way, radius=0.3), 0.01)[0]
        sighted.append((took / plain, took))

    def told(trials: list[tuple[float, float]]) -> str:
        slow = [ratio for ratio, took in trials if took > _BRIEF]
        worst = (
            f"at worst {max(slow):.2f}× of those over {duration(_BRIEF)}" if slow else f"all within {duration(_BRIEF)}"
        )
        return f"{median(ratio for ratio, _ in trials):.2f}×, {worst}"

    return Fact(f"Against the route, {name}", f'`prefer="straight"` {told(straight)}; `waypoints` {told(sighted)}')


def _ranged(name: str, seed: int, far_tile: Any = None, **question: Any) -> Fact:
    small, large = maps.scattered(80, 50, seed), maps.scattered(4000, 4000, seed)
    small[23:28, 38:43] = True
    large[2000:2050, 2000:2080] = small
    seconds = []
    for mask, shift in ((small, 0), (large, 2000)):
        grid = maps.breakable(mask)
        if far_tile:
            grid[0, 0] = far_tile
        seconds.append(best_time(partial(gb.field, grid, (40 + shift, 25 + shift), max_cost=20, **question), 0.2)[0])
    claim = f"`field` with `max_cost=20` on 4000 × 4000, against 80 × 50, {name}"
    return Fact(claim, f"{seconds[1] / seconds[0]:.2f}× ({duration(seconds[1])})")


def each_turn(seed: int) -> Iterator[Fact]:
    masks = {name: make(1000, 1000, seed) for name, make in maps.LARGE.items()}
    for name, mask in masks.items():
        for steps, mover in _MOVERS.items():
            yield _updates(f"{name}, {steps}", maps.breakable(mask), mask, mover, seed)
    mask = masks["25% walls"]
    yield _updates("25% walls, 2 breaks", maps.breakable(mask), mask, gb.Mover(breaks=2), seed)
    costs = np.random.default_rng(seed).integers(1, 10, mask.shape)
    yield _updates("25% walls, costs 1 to 9", gb.Grid.from_costs(costs * mask), mask, gb.Mover(), seed)
    masks |= {"2% walls": maps.scattered(1000, 1000, seed, 0.02), "80 × 50 dungeon": maps.dungeon(seed)}
    for name, mask in masks.items():
        for steps, mover in _MOVERS.items():
            yield _smoothing(f"{name}, {steps}", mask, mover, seed)
    for steps, mover in _MOVERS.items():
        yield _ranged(steps, seed, mover=mover)
    yield _ranged("`within=2`", seed, within=2)
    yield _ranged("with free floor in a corner", seed, gb.Floor(0))
