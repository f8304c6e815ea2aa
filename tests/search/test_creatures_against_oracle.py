"""Terrain, ordinary doors, extra costs and valued goals, mixed with every other tile, agree with the oracle."""

import math
import random
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from comparisons import (
    assert_approach,
    assert_checked,
    assert_explored,
    assert_field,
    assert_reach,
    assert_routes,
    assert_tour,
    assert_valued_routes,
    assert_waves,
    spread,
)
from levels import (
    DOOR_TILES,
    GROUND_TILES,
    MECHANICS,
    MIXES,
    as_array,
    random_amounts,
    random_case,
    random_ends,
    roomy_case,
    rubble,
    seeds,
    shown_on_failure,
    through_a_pickle,
    with_creatures,
)
from oracle import Oracle, is_close

import gridbreach as gb
from gridbreach.search.engines.forcing import engines

every_mix = pytest.mark.parametrize("mix", [*MIXES, *MECHANICS])
EXTRAS = [(1, 2, 10), (0, 0.5, 3, math.inf), (0, 0, 0, 1, 400, math.inf)]
VALUES = [(0, 1, 2, 5, 100), (-7, -2.5, -1, 0, 0.3, 3, math.inf), tuple(range(-9, 9))]


def cases(mix, count):
    for seed in seeds(count):
        if seed % 4:
            yield with_creatures(random_case(seed, mix, diagonal=seed % 3 == 0, most_things=5, longest=5))
        else:
            _, grid, mover = case = roomy_case(seed, mix, most_things=2)
            yield with_creatures(case._replace(grid=grid, mover=replace(mover, breaks=min(mover.breaks, 1))))


def extra_of(case):
    return random_amounts(case, EXTRAS[case.seed % 3]) if case.seed % 5 else None


@every_mix
def test_routes(mix):
    for case in cases(mix, 20):
        (_, grid, mover), (start, goals), extra = case, random_ends(case), extra_of(case)
        with shown_on_failure(case, start, goals, extra):
            assert_routes(grid, mover, start, goals, extra=extra)
            found = gb.route(grid, start, goals[:1], mover=mover, extra=extra)
            for same in (extra, as_array(grid, extra or {}, 0)):
                direct = gb.route(grid, start, goals[0], mover=mover, extra=same)
                assert is_close(direct.cost, found.cost) if found else direct is None


@every_mix
def test_tours_and_approaches(mix):
    for case in cases(mix, 8):
        (seed, grid, mover), (start, goals), extra = case, random_ends(case), extra_of(case)
        stops = random.Random(seed).sample(list(product(range(grid.width), range(grid.height))), 2)
        with shown_on_failure(case, start, goals, stops, extra):
            assert_approach(grid, mover, start, goals, extra=extra)
            assert_tour(grid, mover, start, stops, goals if seed % 2 else None, extra=extra)


@every_mix
def test_checks_explorations_and_waves(mix):
    for case in cases(mix, 10):
        (seed, grid, mover), (start, goals) = case, random_ends(case)
        with shown_on_failure(case, start, goals):
            assert_checked(grid, mover, start, goals, ["a"], collect=seed % 5 == 1, roam=seed % 5 == 2)
            assert_explored(gb.explore(grid, start, mover=mover), grid, mover, Oracle(grid, mover).search(start)[0])
            assert_waves(grid, grid.start)


@every_mix
def test_fields_and_ranges(mix):
    for seed in seeds(6):
        _, grid, mover = case = with_creatures(random_case(seed, mix, diagonal=seed % 3 == 0, most_things=4, longest=5))
        (_, goals), extra = random_ends(case), extra_of(case)
        with shown_on_failure(case, goals, extra):
            assert_field(grid, mover, goals, extra=extra)
            assert_reach(grid, mover, grid.start, 6, extra=extra)


@every_mix
def test_the_general_engine(mix):
    with engines(only=[]):
        for case in cases(mix, 8):
            (_, grid, mover), (start, goals), extra = case, random_ends(case), extra_of(case)
            with shown_on_failure(case, start, goals, extra):
                assert_routes(grid, mover, start, goals, extra=extra)


@every_mix
def test_goals_with_values_and_within_a_distance(mix):
    for case in cases(mix, 12):
        (seed, grid, mover), (start, goals) = case, random_ends(case)
        values = random_amounts(case, VALUES[seed % 3]) | {goals[0]: 1}
        within, extra = seed // 3 % 3, extra_of(case) if seed % 2 else None
        with shown_on_failure(case, start, goals, values, within, extra):
            assert_valued_routes(grid, mover, start, values, within, extra)
            area = spread(Oracle(grid, mover), dict.fromkeys(goals, 0), within)
            best = Oracle(grid, mover).cheapest(start, area)
            for goal, distance in ((goals, within), (as_array(grid, area, 1) == 0, None), (np.array(list(area)), 0)):
                route = gb.route(grid, start, goal, mover=mover, within=distance)
                assert is_close(route.cost, best[0]) if best else route is None


@pytest.mark.parametrize("breaks", [0, 2])
def test_a_few_valued_goals_on_a_large_map_agree_with_a_field(breaks):
    for seed in seeds(20):
        rng, grid, mover = np.random.default_rng(seed), rubble(40, 0.3), gb.Mover(breaks=breaks, diagonal=seed % 2)
        values = {(x, y): value for x, y, value in rng.integers((0, 0, -30), 40, (20, 3)).tolist()}
        route, field = gb.route(grid, mover=mover, values=values), gb.field(grid, mover=mover, values=values)
        assert math.isclose(route.cost + values[route.cells[-1]] if route else math.inf, field[0, 0], abs_tol=1e-9)


@pytest.mark.parametrize("mix", ["walls", "keys", "fences", "levers", "conditions"])
def test_big_bodies(mix):
    for seed in seeds(15):
        _, grid, mover = case = with_creatures(roomy_case(3 * seed, mix, most_things=4))
        case = case._replace(mover=(mover := replace(mover, size=2, breaks=0)))
        oracle, extra = Oracle(grid, mover), random_amounts(case, EXTRAS[seed % 3])
        extra = dict(list(extra.items())[:12])
        for start in [pos for pos in oracle.tiles if oracle.fits(pos)][:1]:
            with shown_on_failure(case, start, extra):
                assert_routes(grid, mover, start, grid.goals, extra=extra)
                assert_valued_routes(grid, mover, start, random_amounts(case, VALUES[2]), seed % 2, extra)


def test_a_grid_that_has_been_asked_and_edited_answers_as_a_fresh_one():
    tiles = [*GROUND_TILES, *DOOR_TILES, *[gb.Floor()] * 12, gb.Solid(), gb.Floor(2.5), gb.Ice(), gb.Key("a")]
    for seed in seeds(25):
        rng, grid = random.Random(seed), gb.Grid.from_costs(np.ones((5, 6)))
        cells = [pos for pos in product(range(6), range(5)) if pos != (0, 0)]
        movers = [with_creatures(random_case(seed + more, "walls", diagonal=more == 2)).mover for more in range(3)]
        for turn in range(25):
            for _ in range(rng.choice([1, 1, 2, 5, 1100 * (turn == 9)])):
                grid[rng.choice(cells)] = rng.choice(tiles)
            if rng.random() < 0.2:
                rng.choice([grid.link, grid.unlink])(*rng.sample(cells[:4], 2))
                rng.choice([grid.fence, grid.unfence])((2, turn % 2), (3, turn % 2))
            if rng.random() < 0.1:
                grid[as_array(grid, dict.fromkeys(rng.sample(cells, 3), 1), 0) == 1] = rng.choice(tiles)
            mover, goal = rng.choice(movers), rng.choice(cells)
            extra = rng.choice([None, dict.fromkeys(rng.sample(cells, 3), rng.choice([2, 0.5, math.inf]))])
            with shown_on_failure(seed, turn, grid, mover, goal, extra):
                asked, fresh = (
                    gb.route(one, (0, 0), goal, mover=mover, extra=extra) for one in (grid, through_a_pickle(grid))
                )
                assert asked == fresh and (asked and type(asked.cost)) is (fresh and type(fresh.cost))
