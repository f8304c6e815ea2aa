"""What the form of its arguments costs a question: each form against the quickest, in one run."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

import gridbreach as gb

from . import maps
from .limits import overrun_of
from .measure import Fact, best_time, duration, times

SIDE = 500
# A map of this side has 4 million cells, nearly all of which are to be goals.
GOALS_SIDE = 2000
# Making the list of goals takes the first of these, and the search the rest.
TIMEOUTS = (0.001, 0.03, 0.1, 0.2, 0.4, 1.5)


def _yard(seed: int) -> tuple[gb.Grid, maps.Point, maps.Point]:
    """Return a map of 10% rock, with its start and its goal ten steps apart."""
    mask, start = maps.scattered(SIDE, SIDE, seed, 0.1), (100, 100)
    mask[100, 99:102] = mask[99:102, 100] = True
    grid = gb.Grid.from_costs(mask)
    x, y = list(gb.reach(grid, 10, start))[-1]
    grid[start], grid[x, y] = gb.Start(), gb.Goal()
    return grid, start, (x, y)


def _ratio(call: Callable[[], object], against: Callable[[], object]) -> float:
    """Time the two in turns, so that a slow spell of the machine hits both."""
    ours, theirs = zip(*((best_time(call, 0.02)[0], best_time(against, 0.02)[0]) for _ in range(5)), strict=True)
    return float(min(ours) / min(theirs))


def _short_routes(seed: int) -> Iterator[Fact]:
    grid, start, goal = _yard(seed)
    rows, with_tuples = np.array([start, goal]), partial(gb.route, grid, start, goal)
    forms = {
        "lists": partial(gb.route, grid, *rows.tolist()),
        "NumPy rows": partial(gb.route, grid, *rows),
        "tuples of NumPy integers": partial(gb.route, grid, *map(tuple, rows)),
        "`Pos`": partial(gb.route, grid, gb.Pos(*start), gb.Pos(*goal)),
        "the grid's own marks": partial(gb.route, grid),
        "`timeout=`": partial(with_tuples, timeout=0.5),
        "`max_states=`": partial(with_tuples, max_states=1000),
    }
    for name, door in (('`Door("a")`', gb.Door("a")), ("`Door()`", gb.Door())):
        with_door = grid.copy()
        with_door[400, 400] = door
        forms[f"one far {name}"] = partial(gb.route, with_door, start, goal)
    for name, call in forms.items():
        yield Fact(f"A short route with {name}, against tuples", f"{_ratio(call, with_tuples):.2f}×")


def _extra_arrays(seed: int) -> Iterator[Fact]:
    (grid, start, goal), rng = _yard(seed), np.random.default_rng(seed)
    floats = 3 * rng.random((SIDE, SIDE))
    endless = np.where(rng.random((SIDE, SIDE)) < 0.05, np.inf, floats)
    endless[goal[::-1]] = 0
    arrays = {
        "float64": floats,
        "float32": floats.astype(np.float32),
        "float64 in Fortran's order": floats.T,
        "float64, 5% of them `inf`": endless,
        "whole float64": floats // 1,
        "whole float64, 0 but for a patch": np.pad(floats[:50, :50] // 1, (80, SIDE - 130)),
        "int64": floats.astype(np.int64),
    }
    for name, array in arrays.items():
        passes = _ratio(partial(gb.route, grid, start, goal, extra=array), array.min)
        yield Fact(f"A short route with `extra=`, {SIDE} × {SIDE} of {name}", f"{passes:.1f} passes of `min()`")


def _surround(count: int, seed: int) -> float:
    """Return the time of one monster's step, when all of them step in turn and are kept in a list."""
    cells = np.random.default_rng(seed).choice(200 * 200, count, replace=False).tolist()
    hunt, places = gb.field(gb.Grid.from_costs(np.ones((200, 200))), (100, 100)), [divmod(cell, 200) for cell in cells]

    def turn() -> None:
        monsters = places.copy()
        for number, pos in enumerate(monsters):
            if step := hunt.step(pos, occupied=monsters):
                monsters[number] = step.pos

    return best_time(turn, 0.2)[0] / count


def _many_goals(seed: int) -> Iterator[Fact]:
    grid = gb.Grid.from_costs(np.ones((GOALS_SIDE, GOALS_SIDE)))
    grid[0, 0] = gb.Start()
    mask = np.ones((GOALS_SIDE, GOALS_SIDE), np.bool_)
    mask[:50, :50] = False
    rng = np.random.default_rng(seed)
    pairs = rng.permutation(np.argwhere(mask))
    places = list(zip(*pairs.T.tolist(), strict=True))
    values = np.where(mask, 1000 * rng.random(mask.shape), np.inf)
    forms: dict[str, dict[str, Any]] = {
        "a list": {"goal": places},
        "an n × 2 array": {"goal": pairs},
        "a mask": {"goal": mask},
        "a mask with `within=`": {"goal": mask, "within": 3},
        "a dict of `values`": {"values": dict.fromkeys(places, 1.5)},
        "an array of `values`": {"values": values},
        "an array of `values` with `within=`": {"values": values, "within": 3},
    }
    for name, goals in forms.items():
        worst = max(
            overrun_of(partial(ask, grid, **goals), limit) for ask in (gb.route, gb.field) for limit in TIMEOUTS
        )
        yield Fact(
            f"Time past the timeout: `route` and `field`, 4 million goals as {name}",
            f"at most {duration(max(worst, 0))} over {2 * len(TIMEOUTS)} tries",
        )


def ways_in(seed: int) -> Iterator[Fact]:
    yield from _short_routes(seed)
    yield from _extra_arrays(seed)
    claim = "A step with `occupied=` as a list, among 4,000 monsters against 250"
    yield Fact(claim, times(_surround(4000, seed) / _surround(250, seed)))
    yield from _many_goals(seed)
