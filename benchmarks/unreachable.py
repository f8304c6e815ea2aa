"""What it costs to learn that a goal cannot be reached, or only by a detour beside it."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

import gridbreach as gb
from gridbreach.search.engines.forcing import engines

from . import maps
from .measure import Fact, best_time, duration, times

SIDE = 1000
DIGGER = gb.Mover(breaks=2)


class Case(NamedTuple):
    """A map with its start and goal, and the seconds that one field takes on it before it is cut."""

    name: str
    mask: maps.Mask
    start: maps.Point
    goal: maps.Point
    field: float


def _questions(case: Case, seed: int) -> dict[str, Callable[[], Any]]:
    spots = maps.random_pairs(case.mask[:, : SIDE // 3], 8, seed)
    ends, diagonal = (case.start, case.goal), gb.Mover(diagonal=True)

    def grid_with(*tiles: gb.Tile) -> gb.Grid:
        grid = gb.Grid.from_costs(case.mask)
        for (pos, _), tile in zip(spots, tiles, strict=False):
            grid[pos] = tile
        return grid

    plain, walled, wired = grid_with(), grid_with(*[gb.Wall()] * 8), grid_with()
    uneven = gb.Grid.from_costs(case.mask * np.random.default_rng(seed).integers(1, 10, case.mask.shape))
    wired.link(*spots[0])
    wired.fence((0, 0), (0, 1))
    return {
        "4-way": partial(gb.route, plain, *ends),
        "8-way": partial(gb.route, plain, *ends, mover=diagonal),
        "uneven costs": partial(gb.route, uneven, *ends),
        "8-way, uneven costs": partial(gb.route, uneven, *ends, mover=diagonal),
        "2 breaks": partial(gb.route, walled, *ends, mover=DIGGER),
        "`tradeoffs`": partial(gb.tradeoffs, walled, *ends, mover=DIGGER),
        "fewest breaks": partial(gb.route, walled, *ends, mover=DIGGER, prefer="intact"),
        "two goals": partial(gb.route, plain, case.start, [case.goal, (case.goal[0] - 1, case.goal[1])]),
        "a key and a door": partial(gb.route, grid_with(gb.Key("a"), gb.Door("a")), *ends),
        "a ledge": partial(gb.route, grid_with(gb.Ledge("up")), *ends),
        "a link and a fence": partial(gb.route, wired, *ends),
    }


def _fact(claim: str, cases: list[Case], is_compared: bool, seed: int) -> Fact:
    shares, gains = {}, []
    for case in cases:
        for name, ask in _questions(case, seed).items():
            if ask():
                raise SystemExit(f"a route was found on {case.name}, {name}")
            took, _ = best_time(ask, 0.02, 3)
            shares[f"{case.name}, {name}"] = took / case.field, took
            if is_compared and name == "4-way":
                with engines(without=["enclosure_search", "component_labels", "reversed_search"]):
                    gains.append(best_time(ask, 0.02)[0] / took)
    worst = max(shares, key=shares.__getitem__)
    (most, seconds), least = shares[worst], min(shares.values())[0]
    measured = f"1/{1 / most:,.0f} of a field ({duration(seconds)}: {worst}) to 1/{1 / least:,.0f}"
    if is_compared:
        measured += f"; 4-way, {times(min(gains))} to {times(max(gains))} as fast as a plain search"
    return Fact(claim, measured)


def _obstacle_beside_the_goal(seed: int) -> Fact:
    mask = maps.scattered(SIDE, SIDE, seed, 0.1)
    mask[:8, :8] = mask[-12:, -12:] = True
    mask[-7:-5, -7:] = mask[-7:, -7:-5] = False
    mask[-7:-5, -1] = True
    ask, gains = partial(gb.route, maps.breakable(mask), (0, 0), (SIDE - 4, SIDE - 4)), []
    for breaks in (0, 1):
        took, _ = best_time(partial(ask, mover=gb.Mover(breaks=breaks)))
        with engines(without=["reversed_search"]):
            gains.append(best_time(partial(ask, mover=gb.Mover(breaks=breaks)))[0] / took)
    measured = f"{times(gains[0])} as fast as without `reversed_search`; with 1 break, {times(gains[1])}"
    return Fact("Corner to corner, with a detour beside the goal", measured)


def unreachable_goals(seed: int) -> Iterator[Fact]:
    walled_goals, walled_starts, halves = [], [], []
    for name, make in maps.LARGE.items():
        mask = make(SIDE, SIDE, seed)
        near, far = maps.corners(mask)
        field, _ = best_time(partial(lambda grid, goal: gb.field(grid, goal).array, gb.Grid.from_costs(mask), near))
        walled, cut = mask.copy(), mask.copy()
        walled[694:707, 694:707] = cut[:, SIDE // 2] = False
        walled[695:706, 695:706] = True
        walled_goals.append(Case(name, walled, near, (700, 700), field))
        walled_starts.append(Case(name, walled, (700, 700), far, field))
        halves.append(Case(name, cut, near, far, field))
    yield _fact("No route to a walled-in goal, 1000 × 1000", walled_goals, True, seed)
    yield _fact("No route from a walled-in start", walled_starts, False, seed)
    yield _fact("No route to the other half of a cut map, asked again", halves, True, seed)
    yield _obstacle_beside_the_goal(seed)
