"""The general engine agrees with the oracle, each fast engine agrees with it, and none takes what it does not know."""

import random
from dataclasses import replace
from itertools import product

import pytest
from comparisons import assert_checked, assert_explored, assert_field, assert_reach, assert_routes, assert_tour
from grounds import GROUNDS, GROUNDS_WITH_MECHANICS
from grounds.shared import CORNERS, scattered
from levels import (
    MECHANICS,
    MIXES,
    Case,
    level,
    random_case,
    random_ends,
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
        for seed in seeds(24 if mix in MIXES else 9):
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


every_ground = pytest.mark.parametrize(
    ("name", "make", "questions"),
    [pytest.param(name, *ground, id=name) for name, ground in GROUNDS.items()]
    + [pytest.param(name, *ground, id=f"{name} with mechanics") for name, ground in GROUNDS_WITH_MECHANICS.items()],
)


def test_every_engine_has_a_ground():
    assert {*GROUNDS, "general"} == set(ENGINES)


@every_ground
def test_a_fast_engine_agrees_with_the_general_one(name, make, questions):
    allowed = [name, "solver"] if "grid_bounds" in (name, ENGINES[name].part_of) else [name]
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
        ("a@A!", gb.Mover(), "solver"),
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
