"""What a question costs beyond its search: set-up, memory, threads and interrupts."""

import os
import random
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from time import perf_counter
from typing import Any

import numpy as np

import gridbreach as gb

from . import maps
from .measure import Fact, best_time, duration

# Run in a process of its own, so that the peak belongs to one grid. The array is made before the baseline is read.
_FOOTPRINT = """
import sys, time
import numpy as np
import gridbreach as gb

side, seed, question = int(sys.argv[1]), int(sys.argv[2]), sys.argv[3]
rng = np.random.default_rng(seed)
walls = np.empty((side, side), np.uint8)
for row in walls:
    row[:] = rng.random(side) < 0.25
walls[:4, :4] = walls[-4:, -4:] = walls[0, -4:] = 0
legend = {0: gb.Floor(), 1: gb.Wall()}
ask = {
    "route": lambda grid, end: gb.route(grid, (0, 0), (end, end)).xy,
    "edge": lambda grid, end: gb.route(grid, (0, 0), (end, 0)),
    "break": lambda grid, end: gb.route(grid, (0, 0), (end, end), mover=gb.Mover(breaks=1)).xy,
    "field": lambda grid, end: gb.field(grid, (0, 0)).array,
}[question]
ask(gb.Grid.from_array(walls[:4, :4], legend), 3)
def peak():
    with open("/proc/self/status") as status:
        return next(int(line.split()[1]) * 1024 for line in status if line.startswith("VmHWM"))
before = peak()
grid = gb.Grid.from_array(walls, legend)
times = []
for _ in range(3):
    began = time.perf_counter()
    ask(grid, side - 1)
    times.append(time.perf_counter() - began)
print(min(times), peak() - before)
"""


def footprint(side: int, seed: int, question: str) -> tuple[float, float]:
    """Return the seconds that a question takes on a map of 25% walls, and the peak bytes of it and its grid."""
    command = [sys.executable, "-c", _FOOTPRINT, str(side), str(seed), question]
    seconds, size = subprocess.run(command, capture_output=True, check=True).stdout.split()
    return float(seconds), float(size)


def _short_route(seed: int) -> Fact:
    small = maps.dungeon(seed)
    large = maps.scattered(4000, 4000, seed)
    large[2000:2050, 2000:2080] = small
    x, y = maps.corners(small)[0]
    goal = list(gb.reach(maps.breakable(small), 15, (x, y)))[-1]
    ratios = []
    for mover in (gb.Mover(), gb.Mover(breaks=1), gb.Mover(diagonal=True)):
        times = []
        for grid, shift in ((maps.breakable(small), 0), (maps.breakable(large), 2000)):
            ends, tiles = [(x + shift, y + shift), (goal.x + shift, goal.y + shift)], [gb.Wall(), gb.Floor()]

            def edit_and_route(
                grid: gb.Grid = grid, ends: Any = ends, tiles: Any = tiles, mover: gb.Mover = mover
            ) -> Any:
                tiles.reverse()
                grid[79, 49] = tiles[0]
                return gb.route(grid, *ends, mover=mover).xy

            # The first 8-way route builds the grid's bitmaps.
            edit_and_route()
            times.append(best_time(edit_and_route, 0.5)[0])
        ratios.append(times[1] / times[0])
    claim = "An edit and a short route on 4000 × 4000, against 80 × 50"
    return Fact(claim, "{:.2f}× (4-way), {:.2f}× (1 break), {:.2f}× (8-way)".format(*ratios))


def _building(seed: int) -> Fact:
    shares = []
    for make in maps.LARGE.values():
        mask = make(1000, 1000, seed)
        grid, goal = maps.breakable(mask), maps.corners(mask)[0]
        searching, _ = best_time(lambda grid=grid, goal=goal: gb.field(grid, goal).array)
        for array in (mask, mask.astype(np.int64)):
            for build in (maps.breakable, gb.Grid.from_costs):
                shares.append(best_time(lambda build=build, array=array: build(array))[0] / searching)
    claim = "Building a 1000 × 1000 grid from an array (bool or int64)"
    return Fact(claim, f"{min(shares):.2f} to {max(shares):.2f} fields")


def _importing() -> Fact:
    ours, numpy = (
        best_time(lambda name=name: subprocess.run([sys.executable, "-c", f"import {name}"], check=True), 1)[0]
        for name in ("gridbreach", "numpy")
    )
    claim = "`import gridbreach`, against `import numpy`"
    return Fact(claim, f"{ours / numpy:.2f}×")


def _threads(seed: int) -> Fact:
    mask, mover = maps.scattered(1000, 1000, seed), gb.Mover(breaks=1)
    grid, pairs = maps.breakable(mask), maps.random_pairs(mask, 100, seed)

    def work(_: int) -> None:
        for start, goal in pairs:
            gb.route(grid, start, goal, mover=mover)

    with ThreadPoolExecutor(2) as pool:
        one, two = (best_time(lambda count=count: list(pool.map(work, range(count))), 2)[0] for count in (1, 2))
    return Fact("The work of two threads, against one", f"{2 * one / two:.2f}×")


def _delay_of_interrupt(search: Callable[[], object], after: float) -> float:
    sent = []

    def interrupt() -> None:
        sent.append(perf_counter())
        os.kill(os.getpid(), signal.SIGINT)

    # A process that a shell started in the background ignores the signal unless it asks for it.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(after, interrupt).start()
    with suppress(KeyboardInterrupt):
        while True:
            search()
    return perf_counter() - sent[0]


def _interrupts(seed: int) -> Fact:
    mask = maps.scattered(6000, 6000, seed)
    mask[:4, :4] = mask[-1, -1] = True
    mask[-40:-1, -40:] = mask[-1, -40:-1] = False
    grid, end, rng = maps.breakable(mask), (5999, 5999), random.Random(seed)
    yard = gb.Grid.from_costs(np.ones((60, 60)))
    stops = [(rng.randrange(60), rng.randrange(60)) for _ in range(120)]
    searches = [
        *(
            lambda mover=mover: gb.route(grid, (0, 0), end, mover=mover)
            for mover in (gb.Mover(), gb.Mover(breaks=10), gb.Mover(diagonal=True), gb.Mover(breaks=3, break_cost=2))
        ),
        lambda: gb.field(grid, (0, 0), mover=gb.Mover(breaks=3)),
        lambda: gb.waves(grid, (0, 0)),
        lambda: gb.explore(grid, (0, 0), mover=gb.Mover(breaks=3)),
        lambda: gb.tour(yard, stops, (0, 0)),
    ]
    worst = max(_delay_of_interrupt(search, after) for search in searches for after in (0.1, 0.7, 2))
    return Fact(
        "Time from Ctrl-C to the end of a search",
        f"at most {duration(worst)} over {3 * len(searches)} tries",
    )


def overheads(seed: int) -> Iterator[Fact]:
    yield _short_route(seed)
    yield _building(seed)
    per_cell = max(footprint(4000, seed, question)[1] for question in ("route", "edge")) / 4000**2
    yield Fact("Bytes a cell for a 4000 × 4000 grid and one route", f"{per_cell:.1f}")
    yield _importing()
    yield _threads(seed)
    yield _interrupts(seed)
