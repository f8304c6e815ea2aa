"""What many links cost an edit or a short route, and what many toggles cost the solver."""

import random
from collections.abc import Callable, Iterator
from functools import partial
from math import inf
from time import perf_counter

import numpy as np

import gridbreach as gb

from .measure import Fact, best_time, duration, times

SIDE, LINKS = 1000, 20_000
# The short routes go round a wall that stands between these two.
START, GOAL = (500, 500), (506, 500)

Edit = Callable[[gb.Grid], None]


def _linked(seed: int, links: int, dearest: int = 1) -> gb.Grid:
    """Return an open map with one-way links all over it, but for the 30 steps round the short routes."""
    rng = random.Random(seed)
    grid = gb.Grid.from_costs(np.random.default_rng(seed).integers(1, dearest + 1, (SIDE, SIDE)))
    for y in range(497, 504):
        grid[503, y] = gb.Wall()
    spots = ((rng.randrange(SIDE), rng.randrange(SIDE)) for _ in range(4 * links))
    ends = ((x, y) for x, y in spots if abs(x - 503) + abs(y - 500) > 30)
    for _ in range(links):
        grid.link(next(ends), next(ends), both=False)
    return grid


def _route_after(grid: gb.Grid, edit: Edit, undo: Edit) -> list[float]:
    """Return the best times of an edit, of the first route after it, and of the second."""
    ask = partial(gb.route, start=START, goal=GOAL)
    best = [inf] * 4
    for _ in range(1000):
        for index, step in enumerate((edit, ask, ask, undo)):
            began = perf_counter()
            step(grid)
            best[index] = min(best[index], perf_counter() - began)
        ask(grid)
    return best[:3]


def _links_from_one_cell(count: int) -> None:
    grid = gb.Grid.from_costs(np.ones((200, 200)))
    for number in range(count):
        grid.link((0, 0), (number % 200, 1 + number // 200))


def many_links(seed: int) -> Iterator[Fact]:
    grid, far, beside = _linked(seed, LINKS), {"a": (3, 3), "b": (900, 900)}, {"a": (3, 3), "b": (3, 4)}
    unlink, unfence = partial(gb.Grid.unlink, **far), partial(gb.Grid.unfence, **beside)
    for name, edit, undo in (
        ("`unlink`", unlink, partial(gb.Grid.link, **far)),
        ("`link`", partial(gb.Grid.link, **far), unlink),
        ("`fence`", partial(gb.Grid.fence, **beside), unfence),
        ("`link` with new `needs`", partial(gb.Grid.link, **far, needs="key"), unlink),
        ("`fence` with new `needs`", partial(gb.Grid.fence, **beside, needs="key"), unfence),
    ):
        undo(grid)
        editing, routing, alone = _route_after(grid, edit, undo)
        measured = f"{duration(routing)} against {duration(alone)}: {times(routing / alone)}"
        claim = f"A short route among {LINKS:,} links, after one {name}"
        yield Fact(claim, f"{measured}; the edit takes {duration(editing)}")
    for name, dearest, mover in (
        ("round a wall", 1, gb.Mover()),
        ("8-way", 1, gb.Mover(diagonal=True)),
        ("with a break", 1, gb.Mover(breaks=1)),
        ("on costs 1 to 9", 9, gb.Mover()),
    ):
        few, many = (
            best_time(partial(gb.route, _linked(seed, links, dearest), START, GOAL, mover=mover))[0]
            for links in (LINKS // 100, LINKS)
        )
        yield Fact(
            f"A short route {name}, among {LINKS:,} links against {LINKS // 100}",
            f"{duration(many)} against {duration(few)}: {times(many / few)}",
        )
    few, many = (best_time(partial(_links_from_one_cell, count))[0] for count in (2000, 20_000))
    yield Fact("Adding 20,000 links from one cell, against 2,000", f"{duration(many)}: {times(many / few)}")


def toggles_in_a_row(count: int, *, alcoves: bool, switches_first: bool, mixed: bool = False) -> gb.Grid:
    """Return a corridor one cell wide with a gate for each toggle, whose switch is in the way or in an alcove.

    If `mixed`, every second gate wants its flag clear, and every third flag starts set.
    """
    grid = gb.parse("#" * (4 * count + 3) + "\n@" + "." * (4 * count + 1) + "!")
    for number in range(count):
        flag, switch = f"x_{number}", 1 + 2 * number if switches_first else 2 + 4 * number
        grid[switch, 0 if alcoves else 1] = gb.Switch(toggle=flag)
        gate = gb.Gate(unless=flag) if mixed and number % 2 else gb.Gate(flag)
        grid[switch + (2 * count if switches_first else 2), 1] = gate
    grid.flags = [f"x_{number}" for number in range(0, count, 3) if mixed]
    return grid


def _check_time(grid: gb.Grid) -> str:
    seconds, report = best_time(lambda: gb.check(grid, timeout=5))
    return "undecided" if any(finding.kind == "undecided" for finding in report.findings) else duration(seconds)


def many_toggles(_: int) -> Iterator[Fact]:
    for layout, alcoves, switches_first in (
        ("each switch before its gate", False, False),
        ("the same in alcoves", True, False),
        ("all switches first", False, True),
        ("all switches first, in alcoves", True, True),
    ):
        corridor = partial(toggles_in_a_row, alcoves=alcoves, switches_first=switches_first, mixed=True)
        measured = ", ".join(_check_time(corridor(count)) for count in (16, 32, 64))
        yield Fact(f"`check`, a corridor of 16, 32 and 64 toggles, wanted on or off: {layout}", measured)
