"""Other people's levels, with known answers."""

import random

import pytest
from comparisons import assert_wins
from levels import ROUNDS
from oracle import Oracle

import gridbreach as gb
from gridbreach.formats.movingai import read_scenarios


@pytest.mark.parametrize(("number", "cost"), list(enumerate([36, 45, 39, 25, 64])))
def test_gvgai_labyrinth(corpus, number, cost):
    legend = {"w": gb.Solid(), "t": gb.Solid(), "A": gb.Start(), "x": gb.Goal()}
    assert gb.route(gb.load(corpus / f"gvgai/labyrinth_lvl{number}.txt", legend)).cost == cost


@pytest.mark.parametrize(("number", "cost"), list(enumerate([23, 31, 30, 23, 19])))
def test_gvgai_zelda(corpus, number, cost):
    legend = {"w": gb.Solid(), "A": gb.Start(), "+": gb.Key("key"), "g": gb.Door("key")}
    grid = gb.load(corpus / f"gvgai/zelda_lvl{number}.txt", legend | dict.fromkeys("123", gb.Floor()))
    assert gb.route(grid, goal=grid.find(gb.Door)).cost == cost


def chips_level(corpus, name):
    return gb.load(corpus / f"chips/{name}.txt", corpus / f"chips/{name}.toml")


def test_chips_challenge_with_crumbling_floor(corpus):
    grid = chips_level(corpus, "cclp1-05")
    route = gb.route(grid)
    assert_wins(grid, Oracle(grid, gb.Mover()), route, grid.goals)
    assert route.cost <= 98


def test_chips_challenge_with_toggling_gates(corpus):
    grid = chips_level(corpus, "cclp4-05")
    try:
        route = gb.route(grid, max_states=500_000)
    except gb.SearchLimit as limit:
        route = limit.best
    assert route and route.cost <= 312
    assert_wins(grid, Oracle(grid, gb.Mover()), route, grid.goals)


def test_moving_ai_scenarios_have_their_published_lengths(corpus):
    """A soak test takes them all."""
    paths = sorted((corpus / "movingai").glob("*.scen"))
    assert paths
    for path in paths:
        scenarios = read_scenarios(path)
        grid = gb.load(scenarios[0].map)
        for each in scenarios if ROUNDS > 1 else random.Random(0).sample(scenarios, min(len(scenarios), 150)):
            route = gb.route(grid, each.start, each.goal, mover=gb.Mover(diagonal=True))
            assert route.cost == pytest.approx(each.length, abs=0.01), each
