"""A tile that cannot matter leaves a route to the grid searches, and one that may matter leaves it exact."""

import math
import random
from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from comparisons import assert_front, assert_routes, assert_tour, assert_wins
from grounds.shared import CORNERS, in_solid_rock, outline, scattered
from levels import MECHANICS_LEGEND, level, rubble, seeds, shown_on_failure
from odd_levels import THINGS, Wire, errand_trial
from oracle import Oracle, tiles_of

import gridbreach as gb
from gridbreach.search.engines.forcing import engines

ADDITIONS = {
    "bomb": [gb.Bomb()],
    "key and door": [gb.Key("a"), gb.Door("a")],
    "small key and door": [gb.Key("s"), gb.Door("s", consumes=True)],
    "lever and gate": [gb.Switch(toggle="x"), gb.Gate("x")],
    "double door": [gb.Door(group="g"), gb.Door("a", group="g")],
    "ice": [gb.Ice(), gb.Wall()],
}
MOVERS = [
    gb.Mover(diagonal=True),
    gb.Mover(breaks=3, break_cost=1),
    gb.Mover(breaks=math.inf, break_cost=2),
    gb.Mover(breaks=math.inf, break_cost=2, diagonal=True),
]


def with_tiles(grid, places, tiles):
    grid = grid.copy()
    for pos, tile in zip(places, tiles, strict=False):
        grid[pos] = tile
    return grid


def quarry(has_link):
    """Return rubble with two cells sealed in its middle, and a clear way round its edge."""
    grid = rubble(100, 0.3)
    for x, y in product(range(4), range(3)):
        grid[49 + x, 49 + y] = gb.Floor() if y == 1 and x in (1, 2) else gb.Solid()
    for along in range(1, 99):
        grid[along, 0] = grid[0, along] = grid[99, along] = grid[99, 0] = gb.Floor()
    if has_link:
        grid.link((30, 0), (99, 30), cost=80)
    return grid


@pytest.mark.parametrize("addition", ADDITIONS)
@pytest.mark.parametrize("has_link", [False, True])
@pytest.mark.parametrize(
    ("places", "goal"), [([(50, 50), (51, 50)], (99, 99)), ([(0, 97), (0, 98)], (40, 0))], ids=["sealed", "far"]
)
def test_a_tile_that_cannot_matter_needs_no_solver(addition, has_link, places, goal):
    grid = quarry(has_link)
    edited = with_tiles(grid, places, ADDITIONS[addition])
    for mover in MOVERS:
        with engines() as used:
            route = gb.route(edited, goal=goal, mover=mover)
        assert outline(route) == outline(gb.route(grid, goal=goal, mover=mover))
        assert not used & {"solver", "general", "digging"}, mover


@pytest.mark.parametrize("addition", ADDITIONS)
def test_a_tile_beside_the_start_takes_few_states(addition):
    grid = quarry(has_link=True)
    edited = with_tiles(grid, [(0, 2), (0, 5)], ADDITIONS[addition])
    for mover in MOVERS:
        route = gb.route(edited, mover=mover, max_states=100_000)
        Oracle(edited, mover).replay(route)
        assert route.cost <= gb.route(edited, mover=replace(mover, picks_up=False)).cost + 1e-9


@pytest.mark.parametrize("place", [(50, 50), (0, 98)], ids=["sealed", "far"])
def test_a_bomb_that_no_best_tour_takes_adds_no_states(place):
    grid = quarry(has_link=False)
    stops = [pos for pos in product(range(5, 30, 4), range(0, 12, 5)) if gb.route(grid, goal=pos)][:12]
    found = gb.tour(with_tiles(grid, [place], [gb.Bomb()]), stops, max_states=20_000)
    assert found.cost == gb.tour(grid, stops).cost


def test_a_bomb_counts_for_all_plays_unless_it_is_sealed():
    grid = quarry(has_link=False)
    sealed, far = (with_tiles(grid, [place], [gb.Bomb()]) for place in [(50, 50), (0, 98)])
    assert (gb.explore(sealed, max_states=1).array == gb.explore(grid).array).all()
    assert gb.explore(far).array.sum() > gb.explore(grid).array.sum()


def test_a_tour_goes_out_of_its_way_for_a_bomb_that_pays():
    grid = level("*...@.$%$./#####.###./#####.###./#####.###./#####.###./#####.###./#####.....")
    assert_tour(grid, gb.Mover(), grid.start, grid.find(gb.Loot), None)
    assert gb.tour(grid, grid.find(gb.Loot)).broken == ((7, 0),)


@pytest.mark.parametrize(
    ("text", "cost"),
    [
        pytest.param("!A@%" + "." * 30 + "a", 66, id="a hole far from the key"),
        pytest.param("!A@%" + "." * 9 + "%" + "." * 9 + "a", 44, id="one hole behind another"),
    ],
)
def test_a_route_comes_back_through_holes_far_from_what_it_fetches(text, cost):
    # It is tried without a route in hand only among thousands of walls.
    grid, holes = level(f"{text}/{'#' * len(text)}" + f"/{'%' * len(text)}" * 500), text.count("%")
    for mover, price in ((gb.Mover(breaks=holes), 0), (gb.Mover(breaks=math.inf, break_cost=5), 5 * holes)):
        with engines(without=["digging"]) as used:
            assert outline(gb.route(grid, mover=mover)) == (cost + price, holes)
        assert "forgetting" in used


ODD_TILES = {
    "X": gb.Door("k", consumes=True),
    "F": gb.Door(),
    "D": gb.Door(group="g"),
    "J": gb.Door("j", group="g"),
    "H": gb.Door(group="g", cost=0.5),
    "G": gb.Gate("y"),
    ":": gb.Floor(0.5),
    "(": gb.Conveyor("left"),
    "_": gb.Ice(),
}


def test_a_key_that_a_relaxed_route_spends_opens_no_second_door():
    grid = level("@XX!#F######/" + "#" * 12 + ("/" + "." * 12) * 6, ODD_TILES)
    assert gb.route(grid, mover=gb.Mover(diagonal=True, keys=["k"])) is None


def test_a_route_in_hand_is_no_answer_for_a_window_that_it_outgrows():
    small = level("/".join(["@" + "H" * 30 + "!", ":" + "#" * 30 + ":", ":" * 32]), ODD_TILES)
    assert gb.route(in_solid_rock(small, 200)).cost == 18


def test_a_start_on_a_group_is_heeded_beside_mechanics():
    grid = level("D" + "." * 15 + "/G" + "#" * 14 + "./!..J.(" + "." * 10, ODD_TILES)
    assert_routes(grid, gb.Mover(), (0, 0), grid.goals)
    assert gb.tour(grid, [*((x, 0) for x in range(1, 16)), (0, 2)], (0, 0)).cost == 32


def test_a_route_ends_at_a_goal_that_it_opens_on_the_way_to_another():
    grid = level("@aY,", {"Y": gb.Goal(needs="a"), ",": gb.Floor(0)})
    assert_routes(grid, gb.Mover(), (0, 0), [(2, 0), (3, 0)])


def test_a_bomb_that_has_been_ruled_out_stays_so():
    grid = level("a.@.A!/######/*#%#(#", ODD_TILES)
    assert_routes(grid, gb.Mover(), grid.start, grid.goals)


def test_a_range_sets_out_from_a_door_that_is_solid_to_it():
    grid = level("X.J" + "." * 12 + "/#D#" + "%" * 12, ODD_TILES)
    assert len(gb.reach(grid, 30, (0, 0), mover=gb.Mover(breaks=1))) == 28


@pytest.mark.parametrize("addition", ["key and door", "small key and door", "lever and gate"])
def test_what_lies_on_the_way_needs_no_solver(addition):
    grid = with_tiles(level("@....!/######/_.....", ODD_TILES), [(1, 0), (3, 0)], ADDITIONS[addition])
    with engines() as used:
        assert gb.route(grid).cost == 5
    assert "solver" not in used


def test_errands_agree_with_the_oracle():
    uses = Counter()
    for seed in seeds(200):
        trial = errand_trial(seed)
        with shown_on_failure(trial), engines() as used:
            assert_routes(*trial[1:])
        uses.update(used)
    assert all(uses[engine] >= 10 for engine in ("forgetting", "far_items", "distant_events")), uses


def test_long_errands_agree_with_the_general_engine():
    for seed in seeds(100):
        _, grid, mover, start, goals = trial = errand_trial(seed, 45)
        mover = replace(mover, breaks=min(mover.breaks, 3))
        with shown_on_failure(trial, mover):
            route = gb.route(grid, start, goals, mover=mover)
            with engines(only=[]):
                assert outline(route) == outline(gb.route(grid, start, goals, mover=mover))
            if route:
                assert_wins(grid, Oracle(grid, mover), route, goals)


def test_tours_with_errands_agree_with_the_oracle():
    for seed in seeds(60):
        _, grid, mover, start, goals = trial = errand_trial(seed)
        rng = random.Random(seed)
        stops = rng.sample([pos for pos, tile in tiles_of(grid).items() if tile == gb.Floor()], 2)
        with shown_on_failure(trial, stops):
            assert_tour(grid, replace(mover, breaks=min(mover.breaks, 1)), start, stops, rng.choice([None, goals]))


def test_the_best_in_hand_is_no_dearer_than_the_route_that_fetches_nothing():
    options = {"breaks": [0, 1, math.inf], "break_cost": [0, 3], "diagonal": [False, True]}
    make, limits = scattered("." * 12 + "%%%#AGU", "a*s=", (14, 9), MECHANICS_LEGEND, **options), 0
    for seed in seeds(150):
        _, grid, mover = make(seed)
        fetching_nothing = dict.fromkeys([*grid.find(gb.Key), *grid.find(gb.Bomb), *grid.find(gb.Switch)], math.inf)
        with shown_on_failure(seed, grid, mover):
            plain = gb.route(grid, mover=mover, extra=fetching_nothing)
            try:
                gb.route(grid, mover=mover, max_states=1)
            except gb.SearchLimit as limit:
                if plain:
                    assert limit.best.cost <= plain.cost + 1e-9
                    assert_wins(grid, Oracle(grid, mover), limit.best, grid.goals)
                    limits += 1
    assert limits >= 10


@pytest.mark.parametrize("shortcut", ["link", gb.Floor(0), gb.Floor(0.5), gb.Gate(unless="x", cost=0), gb.Door(cost=0)])
def test_a_shortcut_counts_unless_it_is_walled_in(shortcut):
    grid = gb.Grid.from_costs(np.ones((100, 100)))
    for pos in product(range(19, 32), range(3)):
        grid[pos] = gb.Solid()
    for x in range(20, 31):
        grid[x, 1] = gb.Floor() if shortcut == "link" else shortcut
    if shortcut == "link":
        grid.link((20, 1), (30, 1))
    with engines() as used:
        assert gb.route(grid, (0, 3), (50, 3)).cost == 50
    assert not used & {"bucket_astar", "dial", "solver"}
    grid[19, 1] = grid[31, 1] = gb.Floor()
    assert gb.route(grid, (0, 3), (50, 3)).cost == Oracle(grid, gb.Mover()).cheapest((0, 3), [(50, 3)])[0] < 50


def test_cheap_cells_near_the_way_on_even_ground():
    cheap, uses = [gb.Floor(0), gb.Floor(0.2), gb.Gate(unless="x", cost=0), gb.Door(cost=0.5)], Counter()
    for seed in seeds(150):
        rng, grid = random.Random(seed), gb.Grid.from_costs(np.ones((30, 30)))
        start, goal = (10, 15), (rng.randint(10, 20), rng.randint(12, 18))
        y, tile = rng.randint(8, 22), rng.choice(cheap)
        for x in range(rng.randint(5, 15), rng.randint(10, 25)):
            grid[x, y] = gb.Floor() if (x, y) == start else tile
        mover = gb.Mover(diagonal=rng.random() < 0.5, diagonal_cost=rng.choice([1, 1.5, 2]))
        with shown_on_failure(seed, grid, mover, goal):
            with engines() as used:
                route = gb.route(grid, start, goal, mover=mover)
            with engines(without=["relaxed_replay"]):
                assert outline(route) == outline(gb.route(grid, start, goal, mover=mover))
        uses.update(used)
    assert uses["relaxed_replay"] > 50, uses


def test_a_few_odd_tiles_on_even_ground():
    make = scattered(
        "......#", "%%", (12, 9), breaks=[0, 0, 1], diagonal=[False, True], corners=CORNERS, keys=[[], ["k"]]
    )
    tiles, uses = [thing for thing in THINGS if not isinstance(thing, Wire)], Counter()
    for seed in seeds(120):
        (_, grid, mover), rng = make(seed), random.Random(seed)
        # The first route builds the bitmaps, which must follow the edits.
        way = gb.route(grid, mover=mover)
        near = [(x + dx, y + dy) for x, y in (way.cells if way else []) for dx, dy in product((-1, 0, 1), repeat=2)]
        spots = sorted(set(near) & set(grid.find(gb.Floor)))
        for pos in rng.sample(spots, min(len(spots), 2)):
            grid[pos] = rng.choice([gb.Ledge(rng.choice(["up", "left"])), gb.Door(), gb.Floor(2), rng.choice(tiles)])
            with shown_on_failure(seed, grid, mover, pos, grid[pos]), engines() as used:
                route, oracle = gb.route(grid, mover=mover), Oracle(grid, mover)
                assert_front([route] if route else [], oracle.tradeoffs(grid.start, grid.goals)[-1:])
                if route:
                    oracle.replay(route)
            uses.update(used)
    assert uses["relaxed_replay"] >= 50, uses


@pytest.mark.parametrize(
    "tile",
    [
        gb.Ledge("left"),
        *map(gb.Floor, [0, 0.5, 3]),
        gb.Door(),
        gb.Door("a"),
        gb.Gate(unless="x", cost=0.5),
        gb.Bomb(),
        gb.Ice(),
    ],
)
@pytest.mark.parametrize(
    ("mover", "kernel"),
    [(gb.Mover(), "two_stack_astar"), (gb.Mover(breaks=1), "two_stack_breaks"), (MOVERS[0], "jump_point_search")],
)
def test_one_far_tile_leaves_even_ground_to_its_kernels(tile, mover, kernel):
    grid = gb.Grid.from_costs(np.ones((40, 40)))
    grid[39, 39], grid[38, 39], grid[37, 39] = tile, gb.Wall(), gb.Wall()
    with engines() as used:
        assert len(gb.route(grid, (0, 0), (12, 0), mover=mover).cells) == 13
    assert {"direct_route", kernel} <= used
    assert not used & {"bucket_astar", "dial", "solver"}
