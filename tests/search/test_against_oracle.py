"""Every question, against the oracle, on seeded random levels."""

import math
import random
from dataclasses import replace
from itertools import product

import pytest
from comparisons import (
    assert_approach,
    assert_explored,
    assert_explored_from_outside,
    assert_field,
    assert_front,
    assert_reach,
    assert_routes,
    assert_tour,
)
from levels import MIXES, Case, level, random_case, random_ends, random_mover, seeds, shown_on_failure
from oracle import Oracle, is_close, tiles_of

import gridbreach as gb

every_mix = pytest.mark.parametrize(("mix", "diagonal"), list(product(MIXES, [False, True])))


@pytest.mark.parametrize(("width", "height"), list(product(range(1, 5), repeat=2)))
def test_every_small_grid_of_floor_and_walls(width, height):
    goal, mover = (width - 1, height - 1), gb.Mover(breaks=1)
    cells = [(x, y) for y in range(height) for x in range(width)]
    tiles = [gb.Floor(), gb.Wall()]
    grids = list(product((0, 1), repeat=len(cells) - 1))
    # Each round takes another eleventh of the 32,768 grids of 4 x 4.
    shares = 11 if len(cells) == 16 else 1
    for digits in (digits for share in seeds(1)[:shares] for digits in grids[share::shares]):
        rows = [(0, *digits)[first : first + width] for first in range(0, len(cells), width)]
        grid = gb.Grid.from_array(rows, dict(enumerate(tiles)))
        oracle = Oracle({pos: tiles[digit] for pos, digit in zip(cells, (0, *digits), strict=True)}, mover)
        route = gb.route(grid, (0, 0), goal, mover=mover)
        with shown_on_failure(rows):
            assert (route and (route.cost, len(route.broken))) == oracle.cheapest((0, 0), [goal])
            assert route is None or oracle.replay(route)[-1].pos == goal


@every_mix
def test_routes(mix, diagonal):
    for seed in seeds(160):
        case = random_case(seed, mix, diagonal=diagonal, most_things=8)
        start, goals = random_ends(case)
        with shown_on_failure(case, start, goals):
            assert_routes(case.grid, case.mover, start, goals)


@pytest.mark.parametrize("diagonal", [False, True])
def test_routes_that_come_back_through_their_holes(diagonal):
    """A walled-in item makes a route double back, and so tries each shortcut that is taken before the solver."""
    for seed in seeds(150):
        rng = random.Random(seed)
        rows = [rng.choices(rng.choice(["...#", "....#%", "....#%~", "....#%:"]), k=6) for _ in range(4)]
        item, gate = rng.choice(["aA", "-+", "*%", "*%"])
        for glyph, ring in ((item, rng.choice(["%", "%#", "%##"])), ("!", rng.choice([gate, gate + "#", gate + "."]))):
            x, y = rng.randrange(6), rng.randrange(4)
            for u, v in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
                if 0 <= u < 6 and 0 <= v < 4:
                    rows[v][u] = rng.choice(ring)
            rows[y][x] = glyph
        x, y = rng.choice([(x, y) for x in range(6) for y in range(4) if rows[y][x] != "!"])
        rows[y][x] = "@"
        grid = level("/".join(map("".join, rows)))
        mover = replace(random_mover(rng, diagonal), breaks=rng.choice([1, 1, 2]), keys=[], picks_up=True)
        with shown_on_failure(Case(seed, grid, mover)):
            assert_routes(grid, mover, grid.start, grid.goals)


@every_mix
def test_tours(mix, diagonal):
    for seed in seeds(50):
        case = random_case(seed, mix, diagonal=diagonal, most_things=6)
        (start, goals), rng = random_ends(case), random.Random(seed)
        cells = [pos for pos, tile in tiles_of(case.grid).items() if tile != gb.Solid() or rng.random() < 0.1]
        stops, goals = rng.sample(cells, min(len(cells), rng.randint(0, 3))), rng.choice([None, goals])
        with shown_on_failure(case, start, stops, goals):
            assert_tour(case.grid, case.mover, start, stops, goals)


@pytest.mark.parametrize("diagonal", [False, True])
def test_mazes_with_many_keys(diagonal):
    """Here the solver comes back to each place often enough to keep its walks, and sharpens its bounds midway."""
    for seed in seeds(6):
        rng = random.Random(seed)
        rows = [["." if x % 2 == 0 or y == 2 or rng.random() < 0.1 else "#" for x in range(11)] for y in range(5)]
        spots = [(x, y) for y in range(5) for x in range(11) if rows[y][x] == "."]
        glyphs = "@!abcd" + "".join(rng.choices("ABCDabAB$-+%*>", k=6))
        for (x, y), glyph in zip(rng.sample(spots, len(glyphs)), glyphs, strict=True):
            rows[y][x] = glyph
        grid = level("/".join(map("".join, rows)))
        mover = gb.Mover(diagonal=diagonal, corners=rng.choice(["avoid", "cut"]))
        stops, goals = grid.find(gb.Key) + grid.find(gb.Loot), rng.choice([None, grid.goals])
        oracle = Oracle(grid, mover, stops)
        with shown_on_failure(Case(seed, grid, mover), goals):
            route = gb.tour(grid, stops, goal=goals, mover=mover)
            assert_front([route] if route else [], oracle.tour(grid.start, goals)[-1:])
            assert route is None or oracle.replay(route)[-1].visited == set(stops)


@every_mix
def test_explore_and_approach(mix, diagonal):
    for seed in seeds(70):
        case = random_case(seed, mix, diagonal=diagonal, most_things=8)
        (start, goals), oracle = random_ends(case), Oracle(case.grid, case.mover)
        with shown_on_failure(case, start, goals):
            states, _ = oracle.search(start)
            assert_explored(gb.explore(case.grid, start, mover=case.mover), case.grid, case.mover, states)
            assert_approach(case.grid, case.mover, start, goals)


@pytest.mark.parametrize("diagonal", [False, True])
def test_explore_from_outside(diagonal):
    for seed in seeds(60):
        _, grid, mover = case = random_case(seed, "keys", diagonal=diagonal, most_things=6, longest=5)
        with shown_on_failure(case):
            assert_explored_from_outside(grid, mover)


@every_mix
def test_field_and_reach(mix, diagonal):
    for seed in seeds(24):
        case = random_case(seed, mix, diagonal=diagonal, most_things=7, longest=5)
        (_, goals), mover = random_ends(case), replace(case.mover, keys=["a"] * (seed % 3))
        with shown_on_failure(Case(seed, case.grid, mover), goals):
            assert_field(case.grid, mover, goals)
            assert_reach(case.grid, mover, case.grid.start, [2, 3.5, 6, math.inf][seed % 4])


@pytest.mark.parametrize("diagonal", [False, True])
def test_doors_that_open_as_a_block(diagonal):
    for seed in seeds(20):
        rng = random.Random(seed)
        _, grid, mover = random_case(seed, "walls", diagonal=diagonal, most_things=4)
        left, top = rng.randrange(grid.width), rng.randrange(grid.height)
        for pos in product(range(left, min(left + 3, grid.width)), range(top, min(top + 2, grid.height))):
            grid[pos] = gb.Door("a", group="five")
        mover, goals = replace(mover, keys=["a"]), [(rng.randrange(grid.width), rng.randrange(grid.height))]
        with shown_on_failure(Case(seed, grid, mover), goals):
            assert_field(grid, mover, goals)
            assert_reach(grid, mover, grid.start or (left, top), 6)
            assert_routes(grid, mover, grid.start or (left, top), goals)


@pytest.mark.parametrize("diagonal", [False, True])
def test_big_bodies(diagonal):
    for seed in seeds(16):
        rng = random.Random(seed)
        rows = ["".join(rng.choices("." * 40 + "##%~,:aAB+$>5", k=7)) for _ in range(6)]
        grid = level("/".join(rows))
        corners = rng.choice(["avoid", "cut", "squeeze"])
        mover = gb.Mover(size=rng.choice([2, 2, 3]), keys=["a", "small"], diagonal=diagonal, corners=corners)
        oracle = Oracle(grid, mover)
        starts = [pos for pos in oracle.tiles if oracle.fits(pos)]
        if not starts:
            continue
        start, goals, stops = (rng.choice(starts), rng.sample(list(oracle.tiles), 1), rng.sample(list(oracle.tiles), 2))
        with shown_on_failure(Case(seed, grid, mover), start, goals, stops):
            assert_routes(grid, mover, start, goals)
            assert_field(grid, mover, goals)
            assert_reach(grid, mover, start, 4)
            assert_explored(gb.explore(grid, start, mover=mover), grid, mover, oracle.search(start)[0])
            route = gb.tour(grid, stops, start, mover=mover)
            assert_front([route] if route else [], Oracle(grid, mover, stops).tour(start, None))


@pytest.mark.parametrize("corners", ["avoid", "cut", "squeeze"])
def test_jump_points_on_maps_wider_than_a_word(corners):
    for seed in seeds(7):
        rng = random.Random(seed)
        width, height = rng.choice([(140, 5), (6, 135), (24, 24)])
        share = rng.choice([0.01, 0.1, 0.35])
        grid = gb.Grid.from_costs([[rng.random() > share for _ in range(width)] for _ in range(height)])
        mover = gb.Mover(diagonal=True, corners=corners, diagonal_cost=rng.choice([1, math.sqrt(2), 1.9, 2]))
        for _ in range(2):
            start = rng.choice(grid.find(gb.Floor))
            oracle = Oracle(grid, mover)
            costs = oracle.costs(start)
            for goal in rng.sample(list(oracle.tiles), 25):
                route = gb.route(grid, start, goal, mover=mover)
                with shown_on_failure(Case(seed, grid, mover), start, goal):
                    assert is_close(route.cost if route else math.inf, costs.get(goal, math.inf))
                    assert route is None or oracle.replay(route)[-1].pos == goal
            # The second round searches bitmaps that edits have changed.
            for pos in rng.sample(list(oracle.tiles), 30):
                grid[pos] = rng.choice([gb.Floor(), gb.Solid(), gb.Wall(), gb.Loot()][: 3 + seed % 2 * (pos == start)])


@pytest.mark.parametrize("diagonal", [False, True])
@pytest.mark.parametrize(
    "costs", [[1, 1, 1, 2], [1, 5, 9], [0.3, 1, 2.5], [1, 1.001, 1.002, 1.004], [1, 300, 7000]], ids=str
)
def test_uneven_ground(costs, diagonal):
    """These are large enough for an A* to give up and hand over to another kernel."""
    for seed in seeds(6):
        rng = random.Random(seed)
        grid = gb.Grid.from_costs([[rng.choice(costs) * (rng.random() > 0.25) for _ in range(22)] for _ in range(16)])
        for pos in rng.sample(grid.find(gb.Solid), 5):
            grid[pos] = gb.Wall()
        corners = ["avoid", "cut", "squeeze"][seed % 3]
        mover = gb.Mover(breaks=seed % 2, break_cost=seed // 2, diagonal=diagonal, corners=corners)
        start, oracle = rng.choice(grid.find(gb.Floor)), Oracle(grid, mover)
        least = oracle.costs(start)
        for _ in range(20):
            goals = rng.sample(list(oracle.tiles), rng.randint(1, 2))
            route, field = gb.route(grid, start, goals, mover=mover), gb.field(grid, goals, mover=mover)
            with shown_on_failure(Case(seed, grid, mover), start, goals):
                expected = min(least.get(goal, math.inf) for goal in goals)
                assert is_close(route.cost if route else math.inf, expected) and is_close(field[start], expected)
                assert route is None or oracle.replay(route)[-1].pos in goals


@pytest.mark.parametrize("diagonal", [False, True])
def test_levels_that_are_mostly_breakable(diagonal):
    """These have too many walls to contract, and enough for the solver to forget holes."""
    for seed in seeds(5):
        rng = random.Random(seed)
        cells = rng.choices(".%#", [5, 4, 1], k=8 * 6)
        for index, glyph in zip(rng.sample(range(len(cells)), 6), "@a*-+A", strict=True):
            cells[index] = glyph
        grid = level("/".join("".join(cells[first : first + 8]) + "#" for first in range(0, 48, 8)))
        goal = (8, rng.randrange(6))
        grid[goal] = rng.choice([gb.Door("a"), gb.Door("small", consumes=True), gb.Floor()])
        mover = gb.Mover(breaks=1, break_cost=rng.choice([0, 0, 2]), diagonal=diagonal, corners="cut")
        with shown_on_failure(Case(seed, grid, mover), goal):
            assert_routes(grid, mover, grid.start, [goal])
