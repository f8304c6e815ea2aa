"""Movers that dig and fetch keys, and what a few bombs can reach."""

import os
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import inf
from operator import eq
from pathlib import Path
from string import ascii_lowercase

import numpy as np

import gridbreach as gb
from gridbreach.search.engines.forcing import engines

from . import maps
from .measure import Fact, Row, best_time, duration, race

DIGGER = gb.Mover(breaks=inf, break_cost=1)
SMALL_ROCK = "\n".join(["@" + "%" * 14 + "a", *["%" * 16] * 13, "A" + "%" * 15, "!#" + "%" * 14])
# A search that is not over after so many seconds counts as undecided.
PATIENCE = 1.0


def vault_level(seed: int, keys: int = 1, *, doors: int = 0, ring: str = "#", mask: maps.Mask | None = None) -> str:
    """Return rooms in breakable rock. The goal lies in a vault behind a door for each key; more doors bar corridors."""
    rng, mask = random.Random(seed), maps.dungeon(seed) if mask is None else mask
    cells, letters = np.where(mask, ".", "%"), ascii_lowercase[:keys]
    height, width = cells.shape
    x, y = rng.randrange(2, width - keys - 3), rng.randrange(1, height - 4)
    cells[y : y + 3, x : x + keys + 2] = ring
    cells[y + 1, x : x + keys + 1] = [*letters.upper(), "!"]
    outside = np.ones_like(mask)
    outside[y : y + 3, x : x + keys + 2] = False
    floor = np.argwhere(outside & mask if mask.any() else outside).tolist()
    for glyph, (y, x) in zip("@" + letters, rng.sample(floor, 1 + keys), strict=True):
        cells[y, x] = glyph
    framed = np.pad(mask, 1)
    corridors = [(y, x) for y, x in floor if cells[y, x] == "." and framed[y : y + 3, x : x + 3].sum() == 3]
    for y, x in rng.sample(corridors, min(doors, len(corridors))):
        cells[y, x] = rng.choice(letters).upper()
    return "\n".join(map("".join, cells))


def bomb_level(side: int, bombs: int, seed: int) -> gb.Grid:
    """Return a square that is half walls, with bombs strewn over it and the start in a corner."""
    rng = random.Random(seed)
    cells = ["@", *rng.choices(".%", k=side * side - 1)]
    for index in rng.sample(range(1, len(cells)), bombs):
        cells[index] = "*"
    return gb.parse("\n".join("".join(cells[first : first + side]) for first in range(0, len(cells), side)))


def decided(ask: Callable[[gb.Grid], object], grids: Sequence[gb.Grid]) -> tuple[list[float], str]:
    """Return the times of the questions that were decided, and words for them."""
    times = []
    for grid in grids:
        with suppress(gb.SearchLimit):
            times.append(best_time(lambda grid=grid: ask(grid), 0.01)[0])
    spread = f"; median {duration(np.median(times))}, slowest {duration(max(times))}" if times else ""
    return times, f"{len(times)} of {len(grids)} decided{spread}"


def on_and_off(
    title: str, engine: str, ask: Callable[[gb.Grid], object], grids: Sequence[gb.Grid]
) -> Iterator[Row | Fact]:
    """Race an engine against its absence, on the levels that are decided either way."""

    def without(grid: gb.Grid) -> object:
        with engines(without=[engine]):
            return ask(grid)

    def forced(grid: gb.Grid) -> object:
        with engines():
            return ask(grid)

    def is_quick(question: Callable[[gb.Grid], object], grid: gb.Grid) -> bool:
        # With room to spare, so that it does not run out of time in the race.
        return any(took < PATIENCE / 4 for took in decided(question, [grid])[0])

    both = [(grid,) for grid in grids if is_quick(without, grid) and is_quick(ask, grid)]
    yield Fact(f"{title}, without `{engine}`", f"{len(both)} of {len(grids)} decided within {duration(PATIENCE / 4)}")
    yield Row(f"{title}, with and without `{engine}`", [race(title, both, forced, {"without": without}, eq)])


def dug(grid: gb.Grid, mover: gb.Mover = DIGGER) -> tuple[float, int] | None:
    route = gb.route(grid, mover=mover, timeout=PATIENCE)
    return route and (round(route.cost, 9), len(route.broken))


def diggers(seed: int) -> Iterator[Row | Fact]:
    def levels(count: int, keys: int = 1, doors: int = 0) -> list[gb.Grid]:
        return [gb.parse(vault_level(1000 * seed + number, keys, doors=doors)) for number in range(count)]

    rock = gb.parse(SMALL_ROCK)
    took, answer = best_time(lambda: dug(rock))
    yield Fact("16 × 16 of wall, a key and a door", f"cost {answer[0]}, in {duration(took)}")
    _, words = decided(dug, levels(100))
    title = "80 × 50 rooms, every wall breakable, a key and a vault"
    yield Fact(title, words)
    yield from on_and_off(title, "digging", dug, levels(12))
    yield Fact("The same with 10 more doors", decided(dug, levels(40, doors=10))[1])
    for name, mover in (("8 breaks", replace(DIGGER, breaks=8)), ("diagonals", replace(DIGGER, diagonal=True))):
        yield Fact(f"The same with {name}", decided(partial(dug, mover=mover), levels(20))[1])
    yield Fact("The same with 2 keys", decided(dug, levels(40, keys=2))[1])
    yield Fact("The same with 3 keys", decided(dug, levels(40, keys=3))[1])
    yield hurried(levels(40, keys=3))


def hurried(grids: Sequence[gb.Grid]) -> Fact:
    excesses = []
    for grid in grids:
        with suppress(gb.SearchLimit):
            least = gb.route(grid, mover=DIGGER, timeout=PATIENCE).cost
            try:
                found = gb.route(grid, mover=DIGGER, timeout=0.02)
            except gb.SearchLimit as limit:
                found = limit.best
            excesses.append(found.cost / least - 1 if found else inf)
    near = sum(excess <= 0.05 for excess in excesses)
    return Fact(
        "The same with 3 keys and `timeout=0.02`: within 5% of the optimum, where that is known",
        f"{near} of {len(excesses)}; {excesses.count(0)} optimal, the worst {max(excesses):.1%} over",
    )


def explored(grid: gb.Grid) -> bytes:
    return gb.explore(grid, mover=gb.Mover(breaks=3), timeout=PATIENCE).array.tobytes()


def bombs(seed: int) -> Iterator[Row | Fact]:
    title = "`explore` on bombs30.txt with 3 breaks"
    path = Path(os.environ.get("GRIDBREACH_CORPUS", ""), "faults", "bombs30.txt")
    if path.exists():
        _, words = decided(explored, [gb.load(path)])
        yield Fact(title, words)
    else:
        yield Fact(title, "GRIDBREACH_CORPUS does not name a folder with faults/bombs30.txt")
    for side, count in ((30, 5), (30, 10), (100, 60)):
        grids = [bomb_level(side, count, 1000 * seed + number) for number in range(30)]
        yield Fact(f"`explore`, {side} × {side}, half walls, {count} bombs, 3 breaks", decided(explored, grids)[1])
    grids = [bomb_level(30, 5, 1000 * seed + number) for number in range(12)]
    for engine in ("direct_tunnels", "bomb_bound"):
        yield from on_and_off("`explore`, 30 × 30, 5 bombs", engine, explored, grids)
