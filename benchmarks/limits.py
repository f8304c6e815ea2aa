"""How well the limits hold: how soon a question stops at its timeout, and the memory of the largest searches."""

import random
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

import gridbreach as gb

from . import maps
from .measure import Fact, duration

# The short ones fall in a question's set-up, and the long ones in its search.
TIMEOUTS = (0.001, 0.01, 0.03, 0.1, 0.4, 1.5)


def _rubble(side: int, seed: int, walls: float = 0.5) -> gb.Grid:
    """Return a square of breakable walls and floor, with the start and the goal in opposite corners."""
    mask = maps.scattered(side, side, seed, walls)
    mask[:4, :4] = mask[-4:, -4:] = True
    grid = maps.breakable(mask)
    grid[0, 0], grid[side - 1, side - 1] = gb.Start(), gb.Goal()
    return grid


def _bomb_field(seed: int) -> gb.Grid:
    grid, rng = _rubble(100, seed), random.Random(seed)
    for pos in rng.sample(grid.find(gb.Floor), 100):
        grid[pos] = gb.Bomb()
    return grid


def _key_rooms(seed: int) -> gb.Grid:
    """Return rooms with 100 different keys, and a goal that needs them all."""
    mask, names = maps.rooms(3000, 3000, seed), [f"key {number}" for number in range(100)]
    grid, floor = gb.Grid.from_costs(mask), np.argwhere(mask)[:, ::-1]
    tiles = [gb.Start(), gb.Goal(needs=names), *map(gb.Key, names)]
    for pos, tile in zip(np.random.default_rng(seed).choice(floor, len(tiles), replace=False), tiles, strict=True):
        grid[pos] = tile
    return grid


def _long_questions(seed: int) -> Iterator[tuple[str, Callable[..., Any]]]:
    digger = gb.Mover(breaks=3, diagonal=True)
    yield "`explore`, 100 × 100, 100 bombs, 3 breaks, 8-way", partial(gb.explore, _bomb_field(seed), mover=digger)
    stops = [divmod(cell, 300) for cell in random.Random(seed).sample(range(300 * 300), 1000)]
    yield "`tour`, 300 × 300, 1,000 stops", partial(gb.tour, gb.Grid.from_costs(np.ones((300, 300))), stops, (0, 0))
    yield "`tradeoffs`, 1000 × 1000, endless breaks", partial(_all_tradeoffs, _rubble(1000, seed))
    yield "`route`, 3162 × 3162, 470 breaks", partial(gb.route, _rubble(3162, seed), mover=gb.Mover(breaks=470))
    large = _rubble(6000, seed, 0.25)
    yield "`field`, 6000 × 6000, 8-way, 3 breaks", partial(gb.field, large, mover=gb.Mover(breaks=3, diagonal=True))
    yield "`field`, 6000 × 6000, 16 breaks", partial(gb.field, large, mover=gb.Mover(breaks=16))
    yield "`waves`, 6000 × 6000", partial(gb.waves, large)
    yield "`check`, 3000 × 3000, 100 keys", partial(gb.check, _key_rooms(seed))


def _all_tradeoffs(grid: gb.Grid, timeout: float | None = None) -> list[gb.Route]:
    return gb.tradeoffs(grid, mover=gb.Mover(breaks=np.inf), timeout=timeout)


def overrun_of(ask: Callable[..., Any], timeout: float) -> float:
    """Return how long after its timeout a question ended, whether with an answer or without."""
    began = perf_counter()
    with suppress(gb.SearchLimit):
        ask(timeout=timeout)
    return perf_counter() - began - timeout


def timeouts(seed: int) -> Iterator[Fact]:
    for name, ask in _long_questions(seed):
        late = [overrun for timeout in TIMEOUTS if (overrun := overrun_of(ask, timeout)) > 0]
        yield Fact(
            f"Time past the timeout: {name}",
            f"at most {duration(max(late))} over {len(late)} tries",
        )


class Footprint(NamedTuple):
    """One question. `peak` and `kept` are the bytes that it and its grid add, at most and once both are gone."""

    seconds: float
    peak: int
    kept: int


def _memory(field: str) -> int:
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) * 1024 for line in lines if line.startswith(field))


def _measure_here(ask: Callable[[gb.Grid], object], make: Callable[[], gb.Grid]) -> Footprint:
    ask(gb.parse("@.!"))
    before, grid, began = _memory("VmRSS"), make(), perf_counter()
    ask(grid)
    seconds = perf_counter() - began
    del grid
    return Footprint(seconds, _memory("VmHWM") - before, _memory("VmRSS") - before)


def _measure_apart(ask: Callable[[gb.Grid], object], make: Callable[[], gb.Grid]) -> Footprint:
    """Ask in a new process, so that the peak belongs to one question."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_measure_here, ask, make).result()


def memory(seed: int) -> Iterator[Fact]:
    diagonal_digger = partial(gb.route, mover=gb.Mover(breaks=1, diagonal=True))
    for name, ask, make in (
        ("`tradeoffs` with endless breaks, 1000 × 1000 of 50% walls", _all_tradeoffs, partial(_rubble, 1000, seed)),
        ("`route`, 8-way, 1 break, 3162 × 3162 of 25% walls", diagonal_digger, partial(_rubble, 3162, seed, 0.25)),
    ):
        used = _measure_apart(ask, make)
        yield Fact(
            f"Memory of {name}",
            f"{used.peak / 1e6:,.0f} MB, in {duration(used.seconds)}; {used.kept / 1e6:.0f} MB once the grid is gone",
        )


def limits(seed: int) -> Iterator[Fact]:
    yield from timeouts(seed)
    yield from memory(seed)
