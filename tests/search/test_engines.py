"""The general engine agrees with the oracle, each fast engine agrees with it, and none takes what it does not know."""

import math
import random
from dataclasses import replace
from itertools import product

import pytest
from comparisons import assert_checked, assert_explored, assert_field, assert_reach, assert_routes, assert_tour
from levels import (
    LEGEND,
    MECHANICS,
    MECHANICS_LEGEND,
    MIXES,
    Case,
    level,
    random_case,
    random_ends,
    roomy_case,
    seeds,
    shown_on_failure,
)
from oracle import Oracle

import gridbreach as gb
from gridbreach.core import ENGINES, FEATURES
from gridbreach.search.engines.forcing import engines


@pytest.mark.parametrize(("mix", "diagonal"), list(product([*MIXES, *MECHANICS], [False, True])))
def test_the_general_engine_agrees_with_the_oracle(mix, diagonal):
    with engines(only=[]) as used:
        for seed in seeds(60 if mix in MIXES else 20):
            _, grid, mover = case = random_case(seed, mix, diagonal=diagonal, most_things=7, longest=5)
            (start, goals), oracle = random_ends(case), Oracle(grid, mover)
            stops = random.Random(seed).sample(sorted(oracle.tiles), 2)
            with shown_on_failure(case, start, goals, stops):
                assert_routes(grid, mover, start, goals)
                assert_explored(gb.explore(grid, start, mover=mover), grid, mover, oracle.search(start)[0])
                assert_checked(grid, mover, start, goals, ["a"])
                assert_tour(grid, mover, start, stops, goals)
                if seed % 3 == 0:
                    assert_field(grid, mover, goals)
                    assert_reach(grid, mover, grid.start, 4)
    assert used == {"general"}


def outline(route):
    return route and (round(route.cost, 9), len(route.broken))


def routes(grid, mover):
    found = [gb.route(grid, grid.start, grid.goals[0], mover=mover), gb.route(grid, mover=mover, prefer="intact")]
    return [outline(route) for route in (*found, *gb.tradeoffs(grid, mover=mover))]


def fields(grid, mover):
    reach = gb.reach(grid, 5, mover=mover)
    return gb.field(grid, mover=mover).array.round(9).tolist(), {pos: round(reach[pos], 9) for pos in reach}


def tours(grid, mover):
    return outline(gb.tour(grid, grid.find(gb.Key) + grid.find(gb.Loot) + grid.goals, mover=mover))


def verdicts(grid, mover):
    report, found = gb.check(grid, mover=mover, require=["a"]), gb.explore(grid, mover=mover)
    costs = [route and round(route.cost, 9) for route in (report.solution, report.softlock)]
    kinds = [finding.kind for finding in report.findings]
    return kinds, costs, report.stages, found.array.tolist(), found.loot, found.keys, found.locked, found.stages


def waves(grid, _):
    return gb.waves(grid).array.tolist()


def scattered(glyphs, extras="", size=(9, 7), legend=LEGEND, **abilities):
    """Return a maker of levels with these glyphs at random, and one of each extra."""

    def make(seed):
        rng, (width, height) = random.Random(seed), size
        cells = rng.choices(glyphs, k=width * height)
        for index, glyph in zip(rng.sample(range(len(cells)), len(extras) + 2), "@!" + extras, strict=True):
            cells[index] = glyph
        grid = level("/".join("".join(cells[first : first + width]) for first in range(0, len(cells), width)), legend)
        return Case(seed, grid, gb.Mover(**{name: rng.choice(options) for name, options in abilities.items()}))

    return make


def in_a_large_map(seed):
    _, small, mover = scattered("...#", "aA-+*%%", (5, 4), breaks=[0, 1])(seed)
    large = gb.Grid.from_costs([[0] * 200] * 200)
    for x, y in product(range(5), range(4)):
        large[x + 90, y + 90] = small[x, y]
    return Case(seed, large, mover)


def with_mechanics(*mixes, **abilities):
    """Return a maker of roomy levels of these mixes in turn, whose movers all have these abilities."""

    def make(seed):
        _, grid, mover = roomy_case(seed // len(mixes), mixes[seed % len(mixes)], most_things=5)
        return Case(seed, grid, replace(mover, **abilities))

    return make


CORNERS = ["avoid", "cut", "squeeze"]
dungeons = scattered("....##", "aAbB--++*%%>$", breaks=[0, 1], diagonal=[False, False, True], corners=CORNERS)
diggings = scattered("....%%%#", "aA", (7, 6), breaks=[1, 2], break_cost=[0, 2])
games = with_mechanics(*MECHANICS)
WIRING_AND_GROUND = ["links", "fences", "levers", "ice", "conveyors", "crumbles"]

# For each engine, levels on its own ground, and the questions that reach it.
GROUNDS = {
    "label_astar": (
        scattered("......#~:,>", "%%&`A5", breaks=[0, 2], keys=[["a"]], diagonal=[False, True], corners=CORNERS),
        [routes, fields],
    ),
    "direct_route": (scattered("...#", "%%a$", breaks=[0, 1]), [routes]),
    "two_stack_astar": (scattered("....##A", keys=[["a"], []]), [routes]),
    "two_stack_breaks": (scattered("...##", "%%%%&A", breaks=[1, 2, math.inf], keys=[["a"]]), [routes]),
    "jump_point_search": (scattered("...#", diagonal=[True], corners=CORNERS, diagonal_cost=[1, 1.5, 2]), [routes]),
    "bucket_astar": (scattered("...#~:_", diagonal=[False, True], corners=CORNERS), [routes, fields]),
    "dial": (scattered("....#~", "%%%A", breaks=[0, 1, 2], break_cost=[0, 3], keys=[["a"]]), [routes, fields]),
    "dial_waves": (scattered("..%%#>A~&a"), [waves]),
    "grid_bounds": (dungeons, [routes]),
    "far_items": (scattered("...#%", "aAA*", (7, 5), breaks=[0, 1]), [routes]),
    "nearby_window": (in_a_large_map, [routes]),
    "planner": (dungeons, [routes, tours, verdicts]),
    "pattern_database": (dungeons, [routes, tours]),
    "held_karp_bound": (dungeons, [tours]),
    "shortest_path_trees": (scattered("..#", "abcABC$$"), [tours]),
    "subset_dominance": (diggings, [routes]),
    "forgetting_holes": (diggings, [routes]),
    "item_symmetry": (scattered(".....#", "---+++>"), [verdicts]),
    "relaxed_replay": (games, [routes]),
    "contracted": (games, [routes, tours, verdicts]),
    "taking_free_gains": (games, [verdicts]),
    "sure_returns": (games, [verdicts]),
    "loose_item_symmetry": (scattered("......#", "---+++>=_", legend=MECHANICS_LEGEND), [verdicts]),
    "landmark_bound": (games, [routes, tours]),
}
# The grid searches have a second ground, where their moves are slides, links and the like.
GROUNDS_WITH_MECHANICS = {
    "label_astar": (with_mechanics(*MECHANICS, picks_up=False), [routes, fields]),
    "direct_route": (with_mechanics(*WIRING_AND_GROUND, picks_up=False), [routes]),
    "bucket_astar": (with_mechanics(*WIRING_AND_GROUND, picks_up=False, breaks=0), [routes, fields]),
    "dial": (with_mechanics(*WIRING_AND_GROUND, picks_up=False, diagonal=False), [routes, fields]),
}
every_ground = pytest.mark.parametrize(
    ("name", "make", "questions"),
    [pytest.param(name, *ground, id=name) for name, ground in GROUNDS.items()]
    + [pytest.param(name, *ground, id=f"{name} with mechanics") for name, ground in GROUNDS_WITH_MECHANICS.items()],
)


def test_every_engine_has_a_ground():
    assert {*GROUNDS, "general"} == set(ENGINES)


@every_ground
def test_a_fast_engine_agrees_with_the_general_one(name, make, questions):
    allowed = [name, "planner"] if name in ("grid_bounds", "far_items", "nearby_window") else [name]
    reached = 0
    for seed, question in product(seeds(30), questions):
        _, grid, mover = case = make(seed)
        with shown_on_failure(case, question.__name__):
            with engines(only=allowed) as used:
                answer = question(grid, mover)
            with engines(only=[]):
                assert answer == question(grid, mover)
        reached += name in used
    assert reached >= 5


@every_ground
def test_an_engine_declines_each_feature_that_it_does_not_declare(name, make, questions):

    def ask(seed, **forcing):
        with engines(only=[name], **forcing) as used:
            return [question(*make(seed)[1:]) for question in questions], used

    seed = next(seed for seed in range(100) if name in ask(seed)[1])
    undeclared = [feature for feature, bit in FEATURES.items() if not bit & ENGINES[name].supports]
    assert "unknown_tiles" in undeclared
    for feature in undeclared:
        answers, used = ask(seed, pretending=[feature])
        assert name not in used, feature
        assert answers == ask(seed)[0], feature


@pytest.mark.parametrize(
    ("text", "mover", "expected"),
    [
        ("@..!", gb.Mover(), "two_stack_astar"),
        ("@%.!", gb.Mover(breaks=1), "two_stack_breaks"),
        ("@..!", gb.Mover(diagonal=True), "jump_point_search"),
        ("@:.!", gb.Mover(), "bucket_astar"),
        ("a@A!", gb.Mover(), "planner"),
    ],
)
def test_the_usual_questions_get_their_fastest_engine(text, mover, expected):
    with engines() as used:
        gb.route(level(text), mover=mover)
    assert expected in used and "general" not in used


def test_big_bodies_on_the_general_engine():
    for seed in seeds(40):
        _, grid, mover = scattered("." * 30 + "#%~:aAB+>5", "", (6, 5), diagonal=[False, True], corners=CORNERS)(seed)
        mover = replace(mover, size=2, keys=["a", "small"])
        oracle = Oracle(grid, mover)
        for start in [pos for pos in oracle.tiles if oracle.fits(pos)][:1]:
            with shown_on_failure(Case(seed, grid, mover), start), engines(only=[]):
                assert_routes(grid, mover, start, grid.goals)
                assert_reach(grid, mover, start, 4)
                assert_explored(gb.explore(grid, start, mover=mover), grid, mover, oracle.search(start)[0])
