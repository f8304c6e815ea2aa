"""Finding a map's regions, and joining them."""

import math
from collections.abc import Iterator
from functools import partial
from statistics import mean

import numpy as np
from scipy import ndimage

import gridbreach as gb

from . import maps
from .measure import Fact, Row, best_time, duration, race, times

SIDE = 1000
DIGGER = gb.Mover(breaks=math.inf)


def caves(width: int, height: int, seed: int, share: float = 0.5) -> maps.Mask:
    """The usual cellular automaton: random rock, and then four times over, rock wherever five of nine cells are."""
    rock = ~maps.scattered(width, height, seed, share)
    for _ in range(4):
        rock = ndimage.convolve(rock.astype(np.uint8), np.ones((3, 3), np.uint8), mode="constant", cval=1) >= 5
    return ~rock


def _labelling(seed: int) -> Row:
    makers = maps.LARGE | {"40% walls": maps.CRAMPED["40% walls"], "caves": caves}
    heats = []
    for name, make in makers.items():
        mask = make(SIDE, SIDE, seed)
        peers = {"scipy.ndimage.label": lambda _, mask: ndimage.label(mask)[0]}
        query = gb.Grid.from_costs(mask), mask
        heats.append(race(name, [query], lambda grid, _: gb.regions(grid).array, peers, np.array_equal))
    return Row("`regions` with its array, 1000 × 1000, 4-way", heats)


def _greedy_walls(mask: maps.Mask) -> int:
    """Count the walls that a loop of routes breaks, each from the first cave to the nearest that is still apart."""
    grid, mask, count = maps.breakable(mask), mask.copy(), 0
    while (labels := ndimage.label(mask)[0]).max() > 1:
        way = gb.route(grid, np.argwhere(labels == 1)[0][::-1], labels > 1, mover=DIGGER, prefer="intact")
        for x, y in way.broken:
            grid[x, y], mask[y, x] = gb.Floor(), True
        count += len(way.broken)
    return count


def _joining(claim: str, masks: list[maps.Mask], places: int = 0, is_compared: bool = False) -> Fact:
    seconds, gaps, gains, shares = [], [], [], []
    for number, mask in enumerate(masks):
        spots = np.random.default_rng(number).integers(len(mask), size=(places, 2)) if places else None
        took, found = best_time(partial(gb.connect, maps.breakable(mask), spots))
        seconds.append(took)
        gaps.append(found.cost / found.bound - 1 if found.cost else 0)
        if is_compared:
            took, walls = best_time(partial(_greedy_walls, mask), least=1)
            gains.append(took / seconds[-1])
            shares.append(found.cost / walls)
    measured = f"{duration(mean(seconds))}, at worst {duration(max(seconds))}"
    measured += f"; {mean(gaps):.1%} over `bound`, at worst {max(gaps):.1%}"
    if is_compared:
        measured += f"; {times(mean(gains))} as fast as a greedy loop of routes, at worst {times(min(gains))}"
        measured += f", for {mean(shares):.1%} of its walls, at worst {max(shares):.1%}"
    return Fact(claim, measured)


def regions(seed: int) -> Iterator[Row | Fact]:
    yield _labelling(seed)
    small = [caves(250, 250, seed + n, share) for share in (0.45, 0.5, 0.55) for n in range(3)]
    yield _joining("`connect`, caves of 250 × 250 from 45%, 50% and 55% rock", small, is_compared=True)
    sparse = [caves(250, 250, seed + n, share) for share in (0.6, 0.65) for n in range(3)]
    yield _joining("`connect`, caves of 250 × 250 from 60% and 65% rock", sparse)
    large = [caves(SIDE, SIDE, seed + n) for n in range(3)]
    yield _joining("`connect`, caves of 1000 × 1000", large)
    for side in (250, SIDE):
        noise = [maps.scattered(side, side, seed, share) for share in (0.4, 0.6, 0.9)]
        yield _joining(f"`connect`, {side} × {side} with 40%, 60% and 90% walls", noise)
    yield _joining("`connect`, 6 places in caves of 1000 × 1000", large, places=6)
    yield _joining("`connect`, 6 places in 1000 × 1000 of nothing but walls", [np.zeros((SIDE, SIDE), bool)] * 5, 6)
