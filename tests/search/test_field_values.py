"""Fields whose goals have values or are met from afar, and fields and ranges with extra costs."""

import math
import random
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from comparisons import assert_field, assert_reach, fixed_world, replayed_in_fixed_world
from levels import (
    MECHANICS,
    MIXES,
    Case,
    as_array,
    level,
    random_amounts,
    random_case,
    seeds,
    shown_on_failure,
    through_a_pickle,
    with_creatures,
)
from oracle import can_open, is_close

import gridbreach as gb
from gridbreach.search.engines.forcing import engines

VALUES = [[0, 1, 2, 5, -3, -10, 40], [0, 0.5, -1.25, 2.1, 7], [0, 3, 10**6, -70000, 2**31]]
EXTRAS = [[1, 10, 300, math.inf], [math.inf], [0.5, 2, math.inf]]
every_mix = pytest.mark.parametrize("mix", [*MIXES, *MECHANICS])


def cases(mix, count):
    for seed in seeds(count):
        case = random_case(seed, mix, diagonal=seed % 2 == 1, most_things=6, longest=5)
        case = case._replace(mover=replace(case.mover, keys=["a"] * (seed // 2 % 3)))
        yield with_creatures(case) if seed % 5 == 0 else case


def can_start(oracle, pos):
    tile, mover = oracle.tiles[pos], oracle.mover
    if mover.size > 1:
        return oracle.fits(pos)
    is_locked = isinstance(tile, gb.Door) and not can_open(tile, mover, dict(mover.keys))
    return not (is_locked or isinstance(tile, gb.Solid | gb.Wall))


def assert_valued_field(field, grid, mover, values, extra=None):
    oracle = fixed_world(grid, mover, extra=extra)

    def value_of(state):
        ends = [pos for pos in oracle.body(state.pos) if pos in values and oracle.is_at(state, [pos])]
        return min((values[pos] for pos in ends), default=math.inf)

    for pos, tile in oracle.tiles.items():
        assert field.array[pos[::-1]] == field[pos]
        if not can_start(oracle, pos):
            assert field[pos] == (
                values.get(pos, math.inf) if isinstance(tile, gb.Wall) and mover.size == 1 else math.inf
            )
            continue
        ends = [(cost + value_of(state), state.broken) for state, cost in oracle.search(pos)[0].items()]
        assert is_close(field[pos], min(ends)[0]), pos
        for breaks in {0, min(1, mover.breaks), mover.breaks}:
            least = min(total for total, broken in ends if broken <= breaks)
            route, step = field.route(pos, breaks=breaks), field.step(pos, breaks=breaks)
            if least == math.inf:
                assert route is step is None
                continue
            states = replayed_in_fixed_world(oracle, mover, route)
            assert is_close(route.cost + value_of(states[-1]), least), pos
            assert len(route.broken) == min(broken for total, broken in ends if abs(total - least) < 1e-6)
            assert step == next((one for one in route.steps if one.pos != pos or one.action == "travel"), None)
            assert (step is None) == (value_of(states[0]) < least + 1e-6)


@every_mix
def test_values_agree_with_the_oracle(mix):
    for case in cases(mix, 18):
        seed, grid, mover = case
        values = random_amounts(case, VALUES[seed // 2 % 3])
        extra = random_amounts(case, EXTRAS[seed % 3]) if seed % 7 < 2 else None
        with shown_on_failure(case, values, extra):
            field = gb.field(grid, mover=mover, values=values, extra=extra)
            assert_valued_field(field, grid, mover, values, extra)
            twin = gb.field(grid, mover=mover, values=as_array(grid, values, math.inf), extra=extra)
            assert np.array_equal(twin.array, field.array)
            assert np.array_equal(through_a_pickle(field).array, field.array)


@every_mix
def test_extra_costs_agree_with_the_oracle(mix):
    for case in cases(mix, 12):
        seed, grid, mover = case
        extra = random_amounts(case, EXTRAS[seed // 2 % 3])
        with shown_on_failure(case, extra):
            assert_field(grid, mover, grid.goals, extra=extra)
            assert_reach(grid, mover, grid.start, 5, extra=extra)
            found = gb.reach(grid, 5, mover=mover, extra=extra)
            restored = through_a_pickle(found)
            assert all(restored.route(pos) == found.route(pos) for pos in found)


@every_mix
def test_a_flight_from_goals_with_values_can_be_played(mix):
    for case in cases(mix, 12):
        seed, grid, mover = case
        values = random_amounts(case, VALUES[seed // 2 % 3])
        extra = random_amounts(case, [math.inf]) if seed % 3 == 0 else None
        threat = gb.field(grid, mover=mover, values=values, extra=extra)
        flight, oracle = threat.fleeing(), fixed_world(grid, replace(mover, breaks=0), extra=extra)
        with shown_on_failure(case, values, extra):
            assert np.array_equal(through_a_pickle(flight).array, flight.array)
            for pos in oracle.tiles:
                if can_start(oracle, pos) and (route := flight.route(pos)):
                    replayed_in_fixed_world(oracle, mover, route)
                    step = flight.step(pos)
                    assert (step and step.pos) == (route.cells[1] if len(route.cells) > 1 else None)


@pytest.mark.parametrize("diagonal", [False, True])
def test_a_flight_is_a_field_of_the_threat_turned_round(diagonal):
    for seed in seeds(40):
        _, grid, mover = case = random_case(seed, "walls", diagonal=diagonal)
        mover = replace(mover, breaks=0)
        extra = random_amounts(case, [math.inf]) if seed % 2 else None
        threat = gb.field(grid, mover=mover, values=random_amounts(case, VALUES[0]), extra=extra)
        refuges = np.where(np.isfinite(threat.array), -1.2 * threat.array, math.inf)
        if np.isfinite(refuges).any():
            flight, expected = threat.fleeing(), gb.field(grid, mover=mover, values=refuges, extra=extra)
            for y, x in np.argwhere(np.isfinite(threat.array)).tolist():
                if not isinstance(grid[x, y], gb.Wall):
                    route = flight.route((x, y))
                    with shown_on_failure(case, extra, (x, y)):
                        assert route.cost + refuges[route.cells[-1][::-1]] == pytest.approx(expected[x, y])


@pytest.mark.parametrize("diagonal", [False, True])
def test_within_is_a_field_from_every_cell_near_a_goal(diagonal):
    for seed in seeds(24):
        _, grid, mover = case = random_case(seed, "walls", diagonal=diagonal)
        values, within, measure = random_amounts(case, VALUES[0]), seed % 3, max if diagonal else sum
        near = {}
        for (x, y), (goal, value) in product(product(range(grid.width), range(grid.height)), values.items()):
            if measure([abs(x - goal[0]), abs(y - goal[1])]) <= within:
                near[x, y] = min(value, near.get((x, y), math.inf))
        with shown_on_failure(case, values, within):
            assert_valued_field(gb.field(grid, mover=mover, values=values, within=within), grid, mover, near)
            field = gb.field(grid, list(values), mover=mover, within=within)
            assert np.array_equal(field.array, gb.field(grid, list(near), mover=mover).array)


@pytest.mark.parametrize("diagonal", [False, True])
def test_big_bodies_agree_with_the_oracle(diagonal):
    tiles = [gb.Solid(), gb.Wall(), gb.Floor(3), gb.Floor(0.5), gb.Floor(300), gb.Door("a"), gb.Door("b"), gb.Ice()]
    tiles += [gb.Door(cost=3), gb.Gate(needs="a", cost=4), gb.Gate(needs="x"), gb.Ledge("down"), gb.Key("b")]
    for seed in seeds(8):
        rng, grid = random.Random(seed), gb.Grid.from_costs(np.ones((6, 7)))
        for _ in range(rng.randint(0, 5)):
            grid[rng.randrange(7), rng.randrange(6)] = rng.choice(tiles)
        for _ in range(rng.choice([0, 2, 4])):
            x, y = rng.randrange(6), rng.randrange(5)
            ends = rng.sample([(x, y), rng.choice([(x + 1, y), (x, y + 1)])], 2)
            grid.fence(*ends, both=rng.random() < 0.5, needs=rng.choice([(), (), "a", "x"]))
        corners = rng.choice(["avoid", "cut", "squeeze", "squeeze"])
        case = Case(seed, grid, gb.Mover(size=rng.choice([2, 2, 3, 5]), keys=["a"], diagonal=diagonal, corners=corners))
        values = dict(list(random_amounts(case, VALUES[seed % 2]).items())[:3])
        extra = dict(list(random_amounts(case, EXTRAS[seed % 3]).items())[:3]) if seed % 4 == 0 else None
        with shown_on_failure(case, values, extra):
            field = gb.field(grid, mover=case.mover, values=values, extra=extra)
            assert_valued_field(field, grid, case.mover, values, extra)
            assert_field(grid, case.mover, list(values), extra=extra)


def test_a_big_body_does_not_squeeze_between_two_fences():
    grid, mover = level(".../.../..!"), gb.Mover(size=2, diagonal=True, corners="squeeze")
    grid.fence((1, 0), (2, 0))
    assert gb.field(grid, mover=mover)[0, 0] == math.sqrt(2)
    grid.fence((0, 1), (0, 2))
    assert gb.field(grid, mover=mover)[0, 0] == math.inf


@pytest.mark.parametrize("size", [3, 4, 10**6])
def test_a_body_that_fits_nowhere_has_no_way(size):
    assert np.isinf(gb.field(level("...!/...."), mover=gb.Mover(size=size)).array).all()


@pytest.mark.parametrize("mover", [gb.Mover(), gb.Mover(breaks=2), gb.Mover(diagonal=True), gb.Mover(size=7)], ids=str)
@pytest.mark.parametrize("scale", [1, 0.3, 1000])
def test_the_fast_kernels_agree_with_the_label_search_on_a_large_map(mover, scale):
    rng, share = np.random.default_rng(0), 0.25 / mover.size**2
    kinds = rng.choice(4, (90, 120), p=[1 - share, share * 0.7, share * 0.2, share * 0.1])
    grid = gb.Grid.from_array(kinds, dict(enumerate([gb.Floor(), gb.Wall(), gb.Ledge("down"), gb.Ledge("left")])))
    values = np.where(rng.random(kinds.shape) < 0.3, rng.integers(-200, 200, kinds.shape) * scale, math.inf)
    for question in ({"values": values}, {"goal": (60, 45), "within": 3}):
        with engines(only=["label_astar"]):
            expected = gb.field(grid, mover=mover, **question).array
        assert np.allclose(gb.field(grid, mover=mover, **question).array, expected, rtol=0, atol=1e-6)


def test_a_way_crosses_one_goal_to_reach_a_better():
    field = gb.field(level("......."), values={(0, 0): 100, (3, 0): 4, (6, 0): 0})
    assert (field[2, 0], field.route((2, 0)).cost, field.route((2, 0)).cells[-1]) == (4, 4, (6, 0))


def test_a_mover_stays_unless_going_is_better():
    field = gb.field(level("..."), values={(0, 0): -0.9, (1, 0): 0.1, (2, 0): 1.25})
    assert (field[1, 0], field.step((1, 0)), field.step((2, 0))) == (0.1, None, ("move", (1, 0), 1))
    assert type(field.route((2, 0)).cost) is int


def test_a_slide_may_end_at_a_goal_or_pass_it():
    grid = level(".___.", {"_": gb.Ice()})
    assert gb.field(grid, values={(2, 0): 0, (4, 0): -1}).route((0, 0)).cells[-1] == (2, 0)
    assert gb.field(grid, values={(2, 0): 0, (4, 0): -3}).route((0, 0)).cells[-1] == (4, 0)


def test_values_too_far_apart_to_add_exactly_are_refused():
    with pytest.raises(gb.GridbreachError):
        gb.field(level("..#.."), values={(0, 0): 0, (4, 0): 1e18})


@pytest.mark.parametrize("mover", [gb.Mover(), gb.Mover(diagonal=True), gb.Mover(breaks=1)], ids=str)
def test_a_mover_may_leave_a_cell_that_nobody_can_enter(mover):
    field = gb.field(level("...!"), mover=mover, extra={(1, 0): math.inf})
    assert (field.array.tolist(), field.step((1, 0))) == ([[math.inf, 2, 1, 0]], ("move", (2, 0), 1))


def test_a_cornered_monster_on_such_a_cell_stays():
    assert gb.field(level("...!"), extra={(0, 0): math.inf}).fleeing().step((0, 0)) is None


def test_goals_may_be_a_mask_or_pairs():
    mask = np.random.default_rng(0).random((20, 30)) < 0.1
    grid, pairs = gb.Grid.from_costs(np.ones(mask.shape)), np.argwhere(mask)[:, ::-1]
    expected = gb.field(grid, [tuple(pair) for pair in pairs.tolist()]).array
    assert np.array_equal(gb.field(grid, mask).array, expected) and np.array_equal(
        gb.field(grid, pairs).array, expected
    )


def test_a_range_as_an_array():
    found = gb.reach(level("..#./.@~./...."), 2, extra={(0, 1): 0.5})
    inf = math.inf
    assert found.array.tolist() == [[2, 1, inf, inf], [1.5, 0, inf, inf], [2, 1, 2, inf]]
    assert found.array.dtype == np.float64 and not found.array.flags.writeable
    assert np.array_equal(through_a_pickle(found).array, found.array)
