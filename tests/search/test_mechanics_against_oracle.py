"""Every question, against the oracle, on seeded levels with links, fences, switches, ice and the like."""

import math
import random
from dataclasses import replace

import pytest
from comparisons import (
    assert_approach,
    assert_checked,
    assert_explored,
    assert_explored_from_outside,
    assert_field,
    assert_reach,
    assert_routes,
    assert_tour,
    assert_waves,
    fixed_world,
    replayed_in_fixed_world,
)
from levels import (
    CONDITIONS,
    MECHANICS,
    MECHANICS_LEGEND,
    Case,
    level,
    random_case,
    random_ends,
    random_mover,
    seeds,
    shown_on_failure,
    wire,
)
from oracle import Oracle, tiles_of

import gridbreach as gb
from gridbreach.search.engines.forcing import engines

every_mix = pytest.mark.parametrize("mix", MECHANICS)


def cases(mix, count, **sizes):
    """The mix of everything gets three times the seeds."""
    for seed in seeds(count * 3 if mix == "all" else count):
        yield random_case(seed, mix, diagonal=seed % 3 == 0, **sizes)


@every_mix
def test_routes(mix):
    for case in cases(mix, 80, most_things=7):
        start, goals = random_ends(case)
        with shown_on_failure(case, start, goals):
            assert_routes(case.grid, case.mover, start, goals)


def test_routes_that_need_something_to_stop_a_slide():
    """Here an open cell carries the mover past the goal, so a bound that opens everything is no bound."""
    for seed in seeds(400):
        rng = random.Random(seed)
        before, beyond = ("".join(rng.choices(glyphs, k=2)) for glyphs in ("..soaf-*=_", "==GUWNA+%5."))
        grid = level(f"{before}@{rng.choice('_.')}{beyond}/{rng.choice('#.s')}{rng.choice('#.')}#!##", MECHANICS_LEGEND)
        if grid[3, 0] == gb.Floor():
            grid.link((3, 0), (5, 0), both=False, forced=True, needs=rng.choice(CONDITIONS))
            grid.link((4, 0), (2, 0), both=False)
        if rng.random() < 0.3:
            grid.fence((3, 0), (4, 0), both=False, needs=rng.choice(CONDITIONS))
        grid.flags, mover = rng.choice([(), "x"]), random_mover(rng, diagonal=False)
        with shown_on_failure(Case(seed, grid, mover)):
            assert_routes(grid, mover, grid.start, grid.goals)
            assert_checked(grid, mover, grid.start, grid.goals)


@every_mix
def test_tours(mix):
    for case in cases(mix, 24, most_things=6):
        (start, goals), rng = random_ends(case), random.Random(case.seed)
        cells = [pos for pos, tile in tiles_of(case.grid).items() if tile != gb.Solid()]
        stops, goals = rng.sample(cells, min(len(cells), rng.randint(0, 3))), rng.choice([None, goals])
        with shown_on_failure(case, start, stops, goals):
            assert_tour(case.grid, case.mover, start, stops, goals)


@every_mix
def test_approach(mix):
    for case in cases(mix, 32, most_things=7):
        start, goals = random_ends(case)
        with shown_on_failure(case, start, goals):
            assert_approach(case.grid, case.mover, start, goals)


@every_mix
def test_explore(mix):
    for case in cases(mix, 32, most_things=7):
        (_, grid, mover), (start, _) = case, random_ends(case)
        with shown_on_failure(case, start):
            assert_explored(gb.explore(grid, start, mover=mover), grid, mover, Oracle(grid, mover).search(start)[0])


@every_mix
def test_explore_from_outside(mix):
    for case in cases(mix, 16, most_things=5, longest=5):
        with shown_on_failure(case):
            assert_explored_from_outside(case.grid, case.mover)


@every_mix
def test_waves(mix):
    for case in cases(mix, 60):
        rng, (origin, _) = random.Random(case.seed), random_ends(case)
        for pos in case.grid.find(gb.Floor):
            if pos != origin and rng.random() < 0.4:
                case.grid[pos] = gb.Wall()
        with shown_on_failure(case, origin):
            assert_waves(case.grid, origin)


@every_mix
def test_field(mix):
    for seed, grid, mover in cases(mix, 18, most_things=6, longest=5):
        case = Case(seed, grid, replace(mover, keys=["a"] * (seed // 3 % 3)))
        _, goals = random_ends(case)
        with shown_on_failure(case, goals):
            assert_field(grid, case.mover, goals)


@every_mix
def test_fleeing(mix):
    """A flight ends at rest, where its cost less 1.2 times the threat's distance is least."""
    for seed, grid, mover in cases(mix, 18, most_things=6, longest=5):
        mover = replace(mover, keys=["a"] * (seed // 3 % 3))
        with engines() as used:
            threat = gb.field(grid, mover=mover)
        if "label_astar" not in used:
            # Here an opened door matters later, which a flight does not plan with.
            continue
        flight, oracle = threat.fleeing(), fixed_world(grid, replace(mover, breaks=0))
        for pos, tile in oracle.tiles.items():
            if threat[pos] == math.inf or isinstance(tile, gb.Wall):
                continue
            with shown_on_failure(Case(seed, grid, mover), pos):
                route, step, (costs, _) = flight.route(pos), flight.step(pos), oracle.search(pos)
                refuges = [state for state in costs if not oracle.carries(state) and threat[state.pos] < math.inf]
                least = min(costs[state] - 1.2 * threat[state.pos] for state in refuges)
                last = replayed_in_fixed_world(oracle, mover, route)[-1]
                assert last in refuges and route.cost - 1.2 * threat[last.pos] == pytest.approx(least)
                assert (step and step.pos) == (route.cells[1] if len(route.cells) > 1 else None)


@every_mix
def test_reach(mix):
    for seed, grid, mover in cases(mix, 18, most_things=6, longest=5):
        case = Case(seed, grid, replace(mover, keys=["a"] * (seed // 3 % 3)))
        max_cost = [2, 3.5, 6, math.inf][seed % 4]
        with shown_on_failure(case, max_cost):
            assert_reach(grid, case.mover, grid.start, max_cost)


def big_bodies():
    """Yield cases, each with a start that fits and some goals."""
    for seed in seeds(40):
        rng, diagonal = random.Random(seed), seed % 4 > 1
        rows = ["".join(rng.choices("." * 90 + "#%~aAsoGUWHXY_=;)", k=6)) for _ in range(5)]
        grid = level("/".join(rows), MECHANICS_LEGEND)
        wire(grid, rng, 2, 5)
        corners = rng.choice(["avoid", "cut", "squeeze"])
        mover = gb.Mover(size=rng.choice([2, 2, 2, 3]), keys=["a"] * (seed % 2), diagonal=diagonal, corners=corners)
        oracle = Oracle(grid, mover)
        if starts := [pos for pos in oracle.tiles if oracle.fits(pos)]:
            yield Case(seed, grid, mover), rng.choice(starts), grid.goals or rng.sample(list(oracle.tiles), 1)


def test_big_bodies():
    for case, start, goals in big_bodies():
        seed, grid, mover = case
        stops = random.Random(seed).sample(list(tiles_of(grid)), 2)
        with shown_on_failure(case, start, goals, stops):
            assert_routes(grid, mover, start, goals)
            assert_reach(grid, mover, start, 4)
            assert_explored(gb.explore(grid, start, mover=mover), grid, mover, Oracle(grid, mover).search(start)[0])
            assert_tour(grid, mover, start, stops, None)


def test_fields_of_big_bodies():
    for case, _, goals in big_bodies():
        with shown_on_failure(case, goals):
            assert_field(case.grid, case.mover, goals)
