"""A search may stop early only if its goal really is out of reach, whatever was asked or edited before."""

import math
import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from comparisons import assert_routes
from grounds.grid_routes import YARD, across_a_yard
from grounds.shared import CORNERS, outline
from levels import MECHANICS, MIXES, random_mover, seeds, shown_on_failure

import gridbreach as gb
from gridbreach.search.engines.forcing import engines

CHECKS = ["enclosure_search", "component_labels"]
TILES = [
    *[gb.Floor(), gb.Solid()] * 4,
    *[gb.Wall(), gb.Floor(3), gb.Door("a"), gb.Door("z"), gb.Ice(), gb.Gate(needs="x")],
    *map(gb.Ledge, ["left", "right", "up"]),
]


def answers(grid, start, goals, mover, extra):
    asked = {"start": start, "mover": mover, "extra": extra}
    one, intact = gb.route(grid, goal=goals[0], **asked), gb.route(grid, goal=goals, prefer="intact", **asked)
    return one, intact, gb.tradeoffs(grid, goal=goals, **asked)


def edit(grid, rng, cells):
    x, y = rng.choice(cells)
    if rng.random() < 0.85:
        grid[x, y] = rng.choice(TILES)
    elif rng.random() < 0.5:
        grid.fence((x, y), (x, y + 1), both=rng.random() < 0.5)
    elif grid.links and rng.random() < 0.5:
        grid.unlink(*rng.choice(grid.links)[:2])
    else:
        grid.link((x, y), rng.choice(cells), both=False)


@pytest.mark.parametrize("mix", [*MIXES, *MECHANICS])
def test_the_checks_agree_with_the_oracle(mix):
    for seed in seeds(2):
        _, grid, mover = case = across_a_yard(seed, mix, diagonal=seed % 3 == 0, most_things=3)
        with shown_on_failure(case):
            assert_routes(grid, mover, grid.start, list(grid.goals))


@pytest.mark.parametrize(("mix", "alone"), list(product([*MIXES, *MECHANICS], CHECKS)))
def test_a_check_changes_no_answer_between_edits(mix, alone):
    for seed in seeds(4):
        _, grid, mover = across_a_yard(seed, mix, diagonal=seed % 2 == 0, most_things=4)
        rng = random.Random(seed)
        left, right = (list(product(range(first, first + 7), range(5))) for first in (0, YARD[0] + 4))
        # A wall across the yard, in which the edits open and close gaps.
        wall = [(100 + y * (seed % 3 == 0), y) for y in range(YARD[1])]
        for pos in wall[: rng.choice([0, 8, 9, 9])]:
            grid[pos] = gb.Solid()
        for turn in range(12):
            start, goals = rng.choice(left), rng.sample(right, rng.randint(1, 3))
            extra = dict.fromkeys(rng.sample(left + wall + right, 20), math.inf) if rng.random() < 0.2 else None
            if not isinstance(grid[start], gb.Solid | gb.Wall):
                with shown_on_failure(seed, turn, grid, grid.links, grid.fences, mover, start, goals, extra):
                    with engines(without=set(CHECKS) - {alone}):
                        checked = answers(grid, start, goals, mover, extra)
                    with engines(without=CHECKS):
                        assert checked == answers(grid, start, goals, mover, extra)
            for _ in range(rng.choice([0, 1, 1, 3])):
                edit(grid, rng, rng.choice([left, right, wall]))
            mover = random_mover(rng, mover.diagonal) if rng.random() < 0.15 else mover


def halves(side=120):
    costs = np.ones((side, side))
    costs[:, side // 2] = 0
    return gb.Grid.from_costs(costs)


@pytest.mark.parametrize("edits", [1, 3000])
def test_labels_see_a_gap_among_few_edits_or_more_than_the_journal_holds(edits):
    grid = halves()
    assert gb.route(grid, (0, 0), (119, 0)) is None
    for gap, tile in product([(60, 0), (60, 119)], [gb.Floor(), gb.Ledge("right"), gb.Ice()]):
        grid[gap] = tile
        for count in range(edits):
            grid[5, 5] = gb.Solid() if count % 2 else gb.Floor()
        assert gb.route(grid, (0, 60), (119, 60)) is not None
        grid[gap] = gb.Solid()
        assert gb.route(grid, (0, 60), (119, 60)) is None


def test_labels_see_a_long_tunnel_dug_cell_by_cell():
    costs = np.ones((30, 1300))
    costs[:, 100:1200] = 0
    grid = gb.Grid.from_costs(costs)
    for x in range(100, 1200):
        assert gb.route(grid, (0, 0), (1299, 29)) is None
        grid[x, 15] = gb.Floor()
    assert gb.route(grid, (0, 0), (1299, 29)).cost == 1299 + 29


def test_the_same_labels_serve_movers_with_other_keys():
    grid = halves()
    grid[60, 7] = gb.Door("a")
    for keys in ([], ["a"], ["b"], ["a"]):
        assert bool(gb.route(grid, (0, 0), (119, 0), mover=gb.Mover(keys=keys))) == (keys == ["a"])
    grid[60, 7] = gb.Door("b")
    assert gb.route(grid, (0, 0), (119, 0), mover=gb.Mover(keys=["a"])) is None
    assert gb.route(grid, (0, 0), (119, 0), mover=gb.Mover(keys=["b"])) is not None


@pytest.mark.parametrize(("thickness", "breaks"), list(product([1, 2, 3], [0, 1, 2, 3])))
def test_an_enclosure_of_walls_counts_the_breaks(thickness, breaks):
    walls = np.zeros((120, 120), np.uint8)
    walls[98 - thickness : 103 + thickness, 98 - thickness : 103 + thickness] = 1
    walls[98:103, 98:103] = 0
    grid = gb.Grid.from_array(walls, {0: gb.Floor(), 1: gb.Wall()})
    for goal, needed in (((100, 100), thickness), ((97, 100), thickness), ((98 - thickness, 100), 1)):
        offers = gb.tradeoffs(grid, (0, 0), goal, mover=gb.Mover(breaks=breaks))
        assert [len(way.broken) for way in offers[:1]] == [needed] * (needed <= breaks)


def test_big_bodies_and_other_random_maps():
    for seed in seeds(12):
        rng = random.Random(seed)
        size, uneven = rng.choice([1, 1, 2, 3]), rng.choice([1, 1, 9])
        cells = np.random.default_rng(seed)
        costs = (cells.random((95, 95)) > [0.42, 0.12, 0.05][size - 1]) * cells.integers(1, uneven + 1, (95, 95))
        costs[:3, :3] = 1
        grid, mover = gb.Grid.from_costs(costs), gb.Mover(diagonal=seed % 2 == 0, corners=rng.choice(CORNERS))
        mover, goals = replace(mover, size=size), [(rng.randrange(95), rng.randrange(95)) for _ in range(12)]
        checked = [gb.route(grid, (0, 0), goal, mover=mover) for goal in goals]
        with engines(without=CHECKS):
            assert checked == [gb.route(grid, (0, 0), goal, mover=mover) for goal in goals], seed


def test_threads_share_labels_while_one_edits():
    grid = halves()

    def ask(thread):
        for turn in range(150):
            if not thread:
                grid[60, 30] = gb.Floor() if turn % 2 else gb.Solid()
            assert outline(gb.route(grid, (0, 30), (119, 30))) in (None, (119, 0))
            assert thread or bool(gb.route(grid, (0, 30), (119, 30))) == turn % 2

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(ask, range(3)))
