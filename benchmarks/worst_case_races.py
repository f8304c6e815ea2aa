"""The solver's worst cases: levels that are hard even to win, and maps with thousands of ledges."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter

import numpy as np

import gridbreach as gb
from gridbreach.search.engines.forcing import engines

from . import maps
from .dungeons import keyed_dungeon, with_mechanics
from .key_puzzles import door_maze, key_rooms
from .measure import Fact, best_time, duration

PUZZLES: dict[str, Callable[[int], gb.Grid]] = {
    "mazes of doors, one colour": door_maze,
    "mazes of doors, three colours": partial(door_maze, colours=3),
    "small rooms with double doors": partial(key_rooms, columns=6, rows=6, thickness=2),
    "rooms with up to three doors in a wall": partial(key_rooms, columns=10, rows=10, thickness=3, decoy_keys=0),
    "a chip in every room, and ledges": partial(key_rooms, columns=14, rows=14, cover=1, chip_share=1, floors=5),
    "rooms with mechanics": partial(key_rooms, columns=10, thickness=2, floors=4, decoy_keys=0, mechanics=True),
}
LEVELS_OF_A_KIND = 10
TIMEOUTS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10)


def best_within(grid: gb.Grid, timeout: float) -> gb.Route | None:
    try:
        return gb.route(grid, timeout=timeout)
    except gb.SearchLimit as limit:
        return limit.best


def least_timeout(grid: gb.Grid) -> float | None:
    """Return the first of the timeouts with which `route` offers a win."""
    return next((timeout for timeout in TIMEOUTS if best_within(grid, timeout)), None)


def some_win(seed: int) -> Iterator[Fact]:
    claim, chips = (
        "Some win on CCLP1 level 22, with `timeout=0.1`",
        Path(os.environ.get("GRIDBREACH_CORPUS", ""), "chips"),
    )
    if chips.is_dir():
        grid = gb.load(chips / "cclp1-22.txt", chips / "cclp1-22.toml")
        wins = {timeout: best_within(grid, timeout) for timeout in (0.02, 0.1, 1)}
        costs = ", ".join(f"{win.cost if win else 'none'} after {duration(timeout)}" for timeout, win in wins.items())
        yield Fact(claim, f"cost {costs}")
    else:
        yield Fact(claim, "GRIDBREACH_CORPUS does not name a folder with chips")
    for name, make in PUZZLES.items():
        grids = [make(1000 * seed + number) for number in range(LEVELS_OF_A_KIND)]
        doors = [len(grid.find(gb.Door)) for grid in grids]
        times = [timeout for grid in grids if (timeout := least_timeout(grid))]
        spread = f"; timeout needed: median {duration(median(times))}, most {duration(max(times))}" if times else ""
        yield Fact(
            f"Some win within 10 s: {name}, {min(doors)} to {max(doors)} doors",
            f"{len(times)} of {len(grids)}{spread}",
        )


def ledge_map(side: int, seed: int, has_traps: bool) -> tuple[gb.Grid, gb.Grid]:
    """Return a square of 10% solid with a row of three ledges for every 125 cells, and the same without them.

    Unless it `has_traps`, each ledge has open floor round it, so no play is lost and the whole map must be searched.
    """
    rng, mask = np.random.default_rng(seed), maps.scattered(side, side, seed, 0.1)
    mask[:3, :3] = mask[-3:, -3:] = True
    cells = mask.astype(np.uint8)
    for x, y in rng.integers(4, side - 8, (side * side // 125, 2)).tolist():
        if has_traps:
            cells[y, x : x + 3] = 2
        elif (cells[y - 2 : y + 3, x - 2 : x + 5] < 2).all():
            cells[y - 1 : y + 2, x - 1 : x + 4] = 1
            cells[y, x : x + 3] = 2
    grid = gb.Grid.from_array(cells, {0: gb.Solid(), 1: gb.Floor(), 2: gb.Ledge("down")})
    grid[0, 0], grid[side - 1, side - 1] = gb.Start(), gb.Goal()
    return grid, gb.Grid.from_costs(cells > 0)


def ledges(seed: int) -> Iterator[Fact]:
    for has_traps in (True, False):
        fields: dict[str, dict[int, float]] = {"check": {}, "explore": {}}
        for side in (250, 1000, 1414):
            grid, bare = ledge_map(side, seed, has_traps)
            field, _ = best_time(lambda bare=bare: gb.field(bare, (0, 0)).array, 0.2)
            for name, ask in (("check", gb.check), ("explore", gb.explore)):
                fields[name][side] = best_time(partial(ask, grid), 0.2)[0] / field
        for name, ratios in fields.items():
            yield Fact(
                f"`{name}` with three ledges per 125 cells, {'some' if has_traps else 'none'} fatal, in fields",
                ", ".join(f"{ratio:.1f} at {side}²" for side, ratio in ratios.items()),
            )


def _seconds(ask: Callable[[], object], *without: str) -> float:
    with engines(without=without), suppress(gb.SearchLimit):
        began = perf_counter()
        ask()
    return perf_counter() - began


def ablation(seed: int) -> Iterator[Fact]:
    """Each engine of the anytime search, and the symbolic search, on against off. Each level gets at most 5 s."""
    puzzles = [PUZZLES["rooms with up to three doors in a wall"](1000 * seed + number) for number in range(3)]
    mazes = [door_maze(1000 * seed + number, 12, 12) for number in range(3)]
    small = [gb.parse(keyed_dungeon(1000 * seed + number)) for number in range(300)]
    large = [with_mechanics(keyed_dungeon(number, 6, 5, 9, 0, mechanics=True)) for number in (1042, 1060, 1139)]

    def until_a_win(grids: list[gb.Grid]) -> None:
        for grid in grids:
            any(best_within(grid, timeout) for timeout in (0.05, 0.5, 5))

    for name, work, ask in (
        ("beam_search", "some win on 3 key puzzles", partial(until_a_win, puzzles)),
        ("early_win", "some win on 3 mazes of doors", partial(until_a_win, mazes)),
        ("head_start", "`route` on 300 small dungeons", lambda: [gb.route(grid) for grid in small]),
        ("symbolic_search", "`check` on 3 hard dungeons", lambda: [gb.check(grid, timeout=5) for grid in large]),
    ):
        on, off = _seconds(ask), _seconds(ask, name)
        yield Fact(
            f"`{name}`, on against off: {work}",
            f"{duration(on)} against {duration(off)}: {off / on:.1f}×",
        )
