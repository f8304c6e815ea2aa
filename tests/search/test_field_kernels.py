"""The kernels for fields and uneven ground, on maps that are large enough for thick buckets and long corridors."""

import math
import random
from itertools import product

import numpy as np
import pytest
from comparisons import assert_field
from grounds.grid_fields import level_ground
from grounds.shared import CORNERS
from levels import Case, level, seeds, shown_on_failure

import gridbreach as gb
from gridbreach.core import ENGINES
from gridbreach.search.engines.forcing import engines

ONE_WAY_TILES = [gb.Door("b"), gb.Ledge("left"), gb.Ledge("down")]
DOOR_TILES = [*ONE_WAY_TILES, gb.Door(), gb.Door("a")]
MECHANIC_TILES = [gb.Ice(), gb.Ice(), gb.Crumble(), gb.Conveyor("up"), gb.Gate("x"), gb.Gate("a", cost=3)]


def corridors(rng, width, height):
    """Return a maze with long passages and a few loops."""
    mask, trail = np.zeros((height, width), np.bool_), [(0, 0)]
    while trail:
        x, y = trail[-1]
        mask[y, x] = True
        around = [(x + 2, y), (x - 2, y), (x, y + 2), (x, y - 2)]
        if ways := [(u, v) for u, v in around if 0 <= u < width and 0 <= v < height and not mask[v, u]]:
            u, v = rng.choice(ways)
            mask[(y + v) // 2, (x + u) // 2] = True
            trail.append((u, v))
        else:
            trail.pop()
    return mask | (np.random.default_rng(rng.randrange(99)).random(mask.shape) < rng.choice([0, 0.02, 0.1]))


def large_case(seed, costs, diagonal, tiles, link_costs, breaks=0):
    rng, numbers = random.Random(seed), np.random.default_rng(seed)
    width, height = rng.choice([(40, 90), (90, 40), (67, 67)])
    mask = corridors(rng, width, height) if seed % 2 else numbers.random((height, width)) >= rng.choice([0, 0.1, 0.3])
    grid = gb.Grid.from_costs(mask * numbers.choice(rng.choice(costs), mask.shape))
    floor = grid.find(gb.Floor)
    if breaks:
        grid[~mask] = gb.Wall()
    for pos in rng.sample(floor, rng.choice([0, 3, 200]) if tiles else 0):
        grid[pos] = rng.choice(tiles)
    ends = rng.sample(floor, 12)
    for _ in range(rng.choice([0, 2, 20]) if link_costs else 0):
        both, forced = rng.random() < 0.5, rng.random() < 0.2
        grid.link(*rng.sample(ends, 2), cost=rng.choice(link_costs), both=both, forced=forced)
    steps = {"diagonal": diagonal, "diagonal_cost": rng.choice([1, 1.5, 2**0.5, 2]), "corners": rng.choice(CORNERS)}
    return Case(seed, grid, gb.Mover(keys=["a"], picks_up=False, breaks=breaks, break_cost=rng.choice([0, 3]), **steps))


WHOLE, ANY = [range(1, 10), [1, 1, 1, 2], [1, 63], [2, 3, 120]], [range(1, 10), [1, 1, 1, 1.25], [0.3, 2.5, 30]]
KINDS = {
    "canonical_dijkstra": [
        ([[1]], True, [*ONE_WAY_TILES, *MECHANIC_TILES, gb.Gate("a", cost=0.5)], [0, 0, 0.25, 1, 2.5, 40, 10_000]),
        ([[1]], True, DOOR_TILES, [1, 3]),
        ([[0.3], [7]], True, [], [0, 0.1, 1, 7, 40]),
    ],
    "dial": [
        (WHOLE, False, [], []),
        (WHOLE, False, DOOR_TILES, [], 2),
        ([[1], *WHOLE[:2]], False, ONE_WAY_TILES + MECHANIC_TILES, [9, 40, 501, 100_000]),
    ],
    "bucket_astar": [
        (ANY, True, [], []),
        (ANY[1:], False, DOOR_TILES, []),
        (ANY, True, DOOR_TILES, []),
        (ANY, True, MECHANIC_TILES, [1, 3]),
    ],
}


@pytest.mark.parametrize(
    ("name", "kind"),
    [pytest.param(name, kind, id=f"{name} {index}") for name in KINDS for index, kind in enumerate(KINDS[name])],
)
def test_a_kernel_agrees_with_the_label_search_on_large_maps(name, kind):
    reached = 0
    for seed in seeds(10):
        _, grid, mover = case = large_case(seed, *kind)
        rng, floor = random.Random(seed), grid.find(gb.Floor)
        goal, *starts = rng.sample(floor, 5)
        values = {pos: rng.randrange(200) for pos in rng.sample(floor, 6)}
        with engines() as used:
            gb.field(grid, goal, mover=mover)
        # Doors that must be remembered are for the solver, which would take minutes here.
        if "label_astar" not in used:
            continue
        with shown_on_failure(case, goal, starts, values):
            for ends in ({"goal": goal}, {"values": values}):
                with engines(only=["label_astar"]):
                    expected = gb.field(grid, mover=mover, **ends)
                    flight = expected.fleeing()
                with engines() as used:
                    found = gb.field(grid, mover=mover, **ends)
                    routes = [gb.route(grid, start, mover=mover, **ends) for start in starts]
                np.testing.assert_allclose(found.array, expected.array, rtol=1e-9)
                for start, route in [*zip(starts, routes, strict=True), *((pos, found.route(pos)) for pos in starts)]:
                    value = values[route.cells[-1]] if route and "values" in ends else 0
                    assert (route.cost + value if route else math.inf) == pytest.approx(expected[start])
                # Flights are worth the same, but for a constant.
                safe, own = np.isfinite(flight.array), found.fleeing()
                assert (
                    np.array_equal(np.isfinite(own.array), safe) and np.ptp(own.array[safe] - flight.array[safe]) < 1e-6
                )
        reached += any(name in (engine, ENGINES[engine].part_of) for engine in used)
    assert reached >= 5


def test_8_way_fields_among_mechanics_agree_with_the_oracle():
    reached = 0
    for seed in seeds(16):
        _, grid, mover = case = level_ground(seed)
        with shown_on_failure(case), engines() as used:
            assert_field(grid, mover, grid.goals)
        reached += "canonical_dijkstra" in used
    assert reached >= 12


def test_a_way_through_free_links_never_goes_round_in_circles():
    grid, stops = level("!.#.#.#.#."), [(x, 0) for x in range(1, 10, 2)]
    for a, b in product(stops, stops):
        if abs(a[0] - b[0]) == 2:
            grid.link(a, b, cost=0)
    with engines() as used:
        field = gb.field(grid, mover=gb.Mover(diagonal=True))
    assert "canonical_dijkstra" in used
    assert field[9, 0] == 1 and list(field.route((9, 0)).cells) == [*stops[::-1], (0, 0)]


def test_a_field_leads_to_a_goal_that_is_worth_billions_more_than_another():
    field = gb.field(level(".#..."), values={(0, 0): 0, (2, 0): 1.5e9}, mover=gb.Mover(diagonal=True))
    assert field.route((4, 0)).cells[-1] == (2, 0)


@pytest.mark.parametrize("length", range(3000, 3040, 8))
def test_a_flight_runs_to_the_end_of_a_long_corridor(length):
    grid = gb.Grid.from_costs([[1.5] + [100] * length])
    assert gb.field(grid, (0, 0)).fleeing().route((1, 0)).cells[-1] == (length, 0)


def test_a_seed_that_no_c_float_holds_is_reached():
    field = gb.field(gb.parse(".#."), values={(0, 0): 0, (2, 0): 2**24 + 1}, mover=gb.Mover(diagonal=True))
    assert field.array.tolist() == [[0, math.inf, 2**24 + 1]]
