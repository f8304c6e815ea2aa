"""A route that reads only a box of an `extra=` array is the route with all of it."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest
from comparisons import assert_front, assert_wins
from grounds.shared import in_solid_rock, outline
from levels import MECHANICS, MIXES, roomy_case, seeds, shown_on_failure, through_a_pickle, with_creatures
from oracle import Oracle, level_of

import gridbreach as gb
from gridbreach.search.engines.forcing import engines

EXTRAS = [(0, 0, 1, 2), (0, 0.5, 0.25, 3, 0, 0, math.inf), (0, 0, 0, 0, 0, 40, math.inf), (0, 0, 0, 0, 0, 0, 9)]
SIDE = 100


def yard():
    return gb.Grid.from_costs(np.ones((SIDE, SIDE)))


def with_all_extras(*arguments, **options):
    with engines(without=["extra_boxes"]):
        return gb.route(*arguments, **options)


@pytest.mark.parametrize("mix", [*MIXES, *MECHANICS])
def test_a_box_agrees_with_the_oracle(mix):
    boxed = 0
    for seed in seeds(16):
        _, small, mover = case = with_creatures(roomy_case(seed, mix, most_things=3))
        rng, grid, mover = random.Random(seed), in_solid_rock(small, SIDE), replace(mover, breaks=min(mover.breaks, 1))
        array, cells = np.zeros((SIDE, SIDE)), list(np.ndindex(small.width, small.height))
        extra = {pos: rng.choice(EXTRAS[seed % 4]) for pos in cells}
        array[tuple(np.array(cells).T[::-1])] = list(extra.values())
        oracle = Oracle(level_of(small, extra), mover)
        for goal in rng.sample([pos for pos in cells if math.dist(pos, small.start) < 4], 3):
            with shown_on_failure(case, goal, extra), engines() as used:
                route = gb.route(grid, goal=goal, mover=mover, extra=array)
                front = oracle.tradeoffs(small.start, [goal])
                assert_front([route] if route else [], front[-1:])
                if route:
                    assert_wins(small, oracle, route, [goal])
                intact = gb.route(grid, goal=goal, mover=mover, extra=array, prefer="intact")
                assert_front([intact] if intact else [], front[:1])
            boxed += "extra_boxes" in used
    assert boxed >= 40


@pytest.mark.parametrize("mover", [gb.Mover(), gb.Mover(diagonal=True), gb.Mover(breaks=2), gb.Mover(size=2)])
def test_a_box_agrees_with_the_whole_array_and_leaves_no_trace(mover):
    for seed in seeds(12):
        rng = np.random.default_rng(seed)
        legend = dict(enumerate([gb.Floor(), gb.Wall(), gb.Floor([1, 3, 0.5, 300][seed % 4]), gb.Door()]))
        tiles = rng.choice(4, (SIDE, SIDE), p=[0.8, 0.1, 0.1, 0] if seed % 3 else [0.79, 0.1, 0.1, 0.01])
        tiles[50:52, 50:52] = 0
        grid = gb.Grid.from_array(tiles, legend)
        for most, goals in zip([1, 3, 3, 30, 1000], rng.integers(42, 59, (5, 2, 2)), strict=True):
            array = rng.integers(0, 4 * most, (SIDE, SIDE)) / rng.choice([1, 4])
            array[rng.random(array.shape) < rng.choice([0, 0.1])] = math.inf
            with shown_on_failure(seed, most, goals):
                for extra in (array, {(51, 50): 2.5}):
                    found = gb.route(grid, (50, 50), goals, mover=mover, extra=extra)
                    whole = with_all_extras(through_a_pickle(grid), (50, 50), goals, mover=mover, extra=extra)
                    assert outline(found) == outline(whole) and (found and type(found.cost)) is (
                        whole and type(whole.cost)
                    )


def test_an_endless_extra_outside_the_box_stops_a_slide():
    grid, array = gb.Grid.from_costs(np.zeros((SIDE, SIDE))), np.zeros((SIDE, SIDE))
    for x in range(10, 20):
        grid[x, 10] = gb.Ice()
    grid[9, 10], grid[9, 11], grid[9, 12], grid[17, 11] = gb.Start(), gb.Floor(), gb.Goal(), gb.Floor(0)
    grid.link((17, 11), (9, 12), cost=0)
    array[11, 9], array[10, 18] = 9, math.inf
    assert gb.route(grid, extra=array).cost == 8


def test_an_endless_extra_outside_the_box_disables_a_forced_link():
    grid, array = yard(), np.zeros((SIDE, SIDE))
    grid.link((11, 10), (90, 90), both=False, forced=True)
    assert gb.route(grid, (10, 10), (12, 10), extra=array).cost == 4
    array[90, 90] = math.inf
    assert gb.route(grid, (10, 10), (12, 10), extra=array).cost == 2


def test_a_route_that_leaves_the_box_pays_its_extras():
    for length in (2, 6, 12, 80):
        grid = yard()
        for y in range(length):
            grid[2, y] = gb.Solid()
        assert gb.route(grid, (1, 0), (3, 0), extra=np.ones((SIDE, SIDE))).cost == 2 * (2 * length + 2)


@pytest.mark.parametrize("length", [2, 40])
def test_the_best_route_at_a_limit_pays_its_extras(length):
    grid = yard()
    for y in range(length):
        grid[2, y] = gb.Solid()
    grid[2, 0], grid[0, 0], grid[0, 1] = gb.Door("a", count=2), gb.Key("a"), gb.Key("a")
    with pytest.raises(gb.SearchLimit) as limit:
        gb.route(grid, (1, 0), (3, 0), extra=np.full((SIDE, SIDE), 0.5), max_states=1)
    best = limit.value.best
    assert best.cost == 1.5 * (len(best.cells) - 1) <= 1.5 * (2 * length + 2)


LAYOUTS = {
    "rows": lambda array: array,
    "columns": np.asfortranarray,
    "strided": lambda array: array.repeat(2, 1)[:, ::2],
    "backward": lambda array: array[::-1, ::-1].copy()[::-1, ::-1],
    "in a named byte order": lambda array: array.byteswap().view(array.dtype.newbyteorder()),
    "unaligned": lambda array: np.frombuffer(b" " + array.tobytes(), array.dtype, offset=1).reshape(array.shape),
}
FLOATS = ["f8", "f4", "f2", "g", ">f8"]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("dtype", [*FLOATS, "i8", "i4", "i2", "i1", "u8", "u4", "u2", "u1", ">i4", "q", "?"])
def test_any_array_of_numbers_is_read_alike(dtype, layout):
    array = LAYOUTS[layout](np.random.default_rng(0).integers(0, 9, (SIDE, SIDE)).astype(dtype))
    extra = {(x, y): int(cost) for (y, x), cost in np.ndenumerate(array)}
    for goal in ((13, 12), (90, 70)):
        cost = gb.route(yard(), (10, 10), goal, extra=array).cost
        assert cost == gb.route(yard(), (10, 10), goal, extra=extra).cost and type(cost) is int
    assert (gb.field(yard(), values=array).array == gb.field(yard(), values=extra).array).all()


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("elsewhere", [1, 0.5, math.inf])
def test_every_entry_counts_however_far_off(dtype, layout, elsewhere):
    def cost_with(entry):
        array = np.full((SIDE, SIDE), elsewhere, dtype)
        array[:20, :20], array[97, 99] = 0, entry
        return gb.route(yard(), (10, 10), (12, 10), extra=LAYOUTS[layout](array)).cost

    assert type(cost_with(0.5)) is float
    assert type(cost_with(-0.0)) is (float if elsewhere == 0.5 else int)
    for entry, cause in ((math.nan, "NaN"), (-1, r"negative \(-1\)"), (-math.inf, "-inf")):
        with pytest.raises(ValueError, match=rf"the extra cost at \(99, 97\) is {cause}"):
            cost_with(entry)


def test_bad_arrays_are_refused():
    with pytest.raises(ValueError, match=r"at \(0, 0\) is negative"):
        gb.route(yard(), (10, 10), (12, 10), extra=np.full((SIDE, SIDE), -1))
    with pytest.raises(ValueError, match="has shape"):
        gb.route(yard(), (10, 10), (12, 10), extra=np.zeros((SIDE, 3)))
