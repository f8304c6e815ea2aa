"""Levels past the sizes at which the searches change their means, and laws that need no oracle."""

import math
import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from levels import Case, level, random_case, seeds, shown_on_failure
from oracle import Oracle, is_close, tiles_of

import gridbreach as gb

FLOOR_AND_WALLS = {0: gb.Floor(), 1: gb.Wall()}


def scattered(side, seed, share=0.25):
    walls = np.random.default_rng(seed).random((side, side)) < share
    walls[:2, :2] = walls[-2:, -2:] = False
    return gb.Grid.from_array(walls, FLOOR_AND_WALLS)


def cost_of(route):
    return route.cost if route else math.inf


@pytest.mark.parametrize("dearest", [1, 9])
def test_a_field_longer_than_16_bits(dearest):
    costs = np.random.default_rng(0).integers(1, dearest + 1, (1, 70_000))
    field = gb.field(gb.Grid.from_costs(costs), (0, 0))
    assert field.array[0, 1:].tolist() == costs[0, :-1].cumsum().tolist()
    assert field.route((69_999, 0)).cost == field[69_999, 0] == costs[0, :-1].sum()


@pytest.mark.parametrize("breaks", [0, 3])
def test_scratch_memory_outlasts_its_16_bit_marks(breaks):
    grid, mover = level("@.%../.#%.#/....!"), gb.Mover(breaks=breaks)
    assert {gb.route(grid, (0, 0), (4, 0), mover=mover).cost for _ in range(40_000)} == {4 if breaks else 8}


@pytest.mark.parametrize("diagonal", [False, True])
def test_kernels_agree_on_a_large_map(diagonal):
    """Routes search forward and fields backward, each with a kernel that depends on the budget and the costs."""
    for seed in seeds(12):
        rng, grid = random.Random(seed), scattered(70, seed, 0.4)
        floor = grid.find(gb.Floor)
        for pos in rng.sample(floor, [0, 0, 300][seed % 3]):
            grid[pos] = gb.Floor(rng.choice([2, 5, 9, 0.5][: 3 + seed % 2]))
        tiles = tiles_of(grid)
        for breaks in (0, 1, 4, 20, math.inf):
            mover = gb.Mover(breaks=breaks, break_cost=rng.choice([0, 0, 3]), diagonal=diagonal)
            field, oracle = gb.field(grid, (69, 69), mover=mover), Oracle(tiles, mover)
            for start in rng.sample(floor, 4):
                route = gb.route(grid, start, (69, 69), mover=mover)
                with shown_on_failure(Case(seed, grid, mover), start):
                    assert is_close(cost_of(route), field[start])
                    assert route is None or oracle.replay(route)[-1].pos == (69, 69)


@pytest.mark.parametrize("diagonal", [False, True])
def test_a_small_level_in_the_middle_of_a_large_map(diagonal):
    """The solver tries a window round the start first."""
    for seed in seeds(60):
        _, small, mover = case = random_case(seed, "keys", diagonal=diagonal)
        large = gb.Grid.from_costs(np.zeros((250, 250)))
        for (x, y), tile in tiles_of(small).items():
            large[x + 100, y + 120] = tile
        with shown_on_failure(case):
            route = gb.route(large, mover=mover)
            assert is_close(cost_of(route), cost_of(gb.route(small, mover=mover)))
            assert route is None or route.cells[0] == large.start


def test_a_key_far_outside_the_first_window_is_fetched():
    grid = gb.Grid.from_costs(np.ones((400, 400)))
    grid[0, 1], grid[1, 0], grid[300, 300] = gb.Solid(), gb.Door("a"), gb.Key("a")
    assert gb.route(grid, (3, 0), (0, 0)).cost == 597 + 600


@pytest.mark.parametrize("diagonal", [False, True])
def test_tours_of_a_dozen_stops(diagonal):
    """The oracle gives the cost between each two, and plain dynamic programming the best order."""
    for seed in seeds(4):
        rng = random.Random(seed)
        grid = level("/".join("".join(rng.choices("......#~,>"[: 7 + seed % 4], k=12)) for _ in range(9)))
        oracle = Oracle(grid, gb.Mover(diagonal=diagonal))
        start = max(rng.sample(grid.find(gb.Floor), 5), key=lambda pos: len(oracle.costs(pos)))
        goal, *stops = rng.sample(list(oracle.costs(start)), 12)
        costs = {pos: oracle.costs(pos) for pos in [start, *stops]}

        @cache
        def least(here, left, costs=costs, end=goal if seed % 3 else None):
            if not left:
                return costs[here].get(end, math.inf) if end else 0
            return min(costs[here].get(stop, math.inf) + least(stop, left - {stop}) for stop in left)

        route = gb.tour(grid, stops, start, goal if seed % 3 else None, mover=oracle.mover)
        with shown_on_failure(Case(seed, grid, oracle.mover), start, stops, goal):
            assert is_close(cost_of(route), least(start, frozenset(stops)))


def test_hundreds_of_key_names():
    count = 300
    row = [gb.Start(), *(tile(f"key {n}") for n in range(count) for tile in (gb.Key, gb.Door)), gb.Goal()]
    grid = gb.Grid.from_array([list(range(len(row)))], dict(enumerate(row)))
    assert gb.route(grid).cost == gb.check(grid).solution.cost == 2 * count + 1
    assert gb.explore(grid).stages == [{f"key {n}"} for n in range(count)]


def test_explore_needs_no_states_however_many_keys_and_loot():
    count = 3000
    # Each key lies behind the door of the one before, at the other end of the corridor.
    sides = [
        [tile for n in range(side, count, 2) for tile in (gb.Door(str(n)), gb.Key(str(n + 1)), gb.Loot())]
        for side in (0, 1)
    ]
    row = [*sides[0][::-1], gb.Start(), *sides[1]]
    grid = gb.Grid.from_array([list(range(len(row)))], dict(enumerate(row)))
    assert len(gb.explore(grid, mover=gb.Mover(keys=["0"]), max_states=1).loot) == count


def test_four_threads_get_the_answers_of_one():
    grid, rng = scattered(60, 1), random.Random(1)
    keyed = grid.copy()
    for pos, tile in zip(rng.sample(keyed.find(gb.Floor), 40), [gb.Key("a"), *[gb.Door("a")] * 39], strict=True):
        keyed[pos] = tile
    movers = [gb.Mover(), gb.Mover(breaks=2), gb.Mover(diagonal=True), gb.Mover(breaks=1, break_cost=2.5)]
    questions = [(rng.choice([grid, keyed]), *rng.sample(grid.find(gb.Floor), 2), mover) for mover in movers * 40]

    def answer(question):
        asked, start, goal, mover = question
        return (
            gb.route(asked, start, goal, mover=mover),
            gb.field(asked, goal, mover=mover).array.tobytes(),
            list(gb.reach(asked, 6, start, mover=mover)),
            gb.waves(asked, start).array.tobytes(),
        )

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(answer, questions)) == list(map(answer, questions))


def test_edits_during_other_threads_questions_never_crash():
    grid, rng = scattered(40, 2), random.Random(2)
    tiles = [gb.Floor(), gb.Floor(), gb.Wall(), gb.Floor(2.5), gb.Floor(4), gb.Solid(), gb.Wall(2), gb.Door("a")]
    movers = [gb.Mover(), gb.Mover(breaks=2), gb.Mover(diagonal=True), gb.Mover(keys=["a"], size=2)]

    def ask(mover):
        for _ in range(150):
            gb.route(grid, (0, 0), (38, 38), mover=mover)
            gb.field(grid, (0, 0), mover=mover).step((38, 38))

    with ThreadPoolExecutor(4) as pool:
        asking = [pool.submit(ask, mover) for mover in movers]
        while not all(future.done() for future in asking):
            grid[rng.randrange(2, 38), rng.randrange(40)] = rng.choice(tiles)
    assert [future.exception() for future in asking] == [None] * 4
    for mover in movers:
        assert gb.route(grid, (0, 0), (38, 38), mover=mover) == gb.route(grid.copy(), (0, 0), (38, 38), mover=mover)


@pytest.mark.parametrize("diagonal", [False, True])
def test_turning_keeps_the_cost_and_more_means_never_raise_it(diagonal):
    transposed = str.maketrans("<>^v", "^v<>")
    for seed in seeds(150):
        _, grid, mover = case = random_case(seed, "everything", diagonal=diagonal, most_things=16, longest=9)
        cost = cost_of(gb.route(grid, mover=mover))
        turned = level("/".join(map("".join, zip(*str(grid).split(), strict=True))).translate(transposed))
        with shown_on_failure(case):
            assert is_close(cost_of(gb.route(turned, mover=mover)), cost)
            for stronger in (
                replace(mover, breaks=mover.breaks + 1),
                replace(mover, keys={**mover.keys, "small": mover.keys.get("small", 0) + 1}),
            ):
                assert cost_of(gb.route(grid, mover=stronger)) <= cost + 1e-9


def test_a_route_that_gives_way_to_a_field_may_start_beside_a_ledge():
    for seed in seeds(150):
        rng = random.Random(seed)
        grid = level("/".join("".join(rng.choices("......#<>^v", k=11)) for _ in range(4)))
        start, goal = rng.sample(grid.find(gb.Floor), 2)
        route, best = gb.route(grid, start, goal), Oracle(grid, gb.Mover()).cheapest(start, [goal])
        assert (route and route.cost) == (best and best[0]), f"{grid}\n{start} to {goal}"
