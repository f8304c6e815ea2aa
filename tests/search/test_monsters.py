"""Steering by a field: allies, fleeing, and a map that changes."""

import math
import random
from itertools import product

import numpy as np
import pytest
from levels import Case, level, random_case, seeds, shown_on_failure
from oracle import Oracle, is_close, tiles_of

import gridbreach as gb
from gridbreach.search.engines.forcing import engines


def follow(field, pos, most=100):
    cells = [pos]
    while step := field.step(cells[-1]):
        cells.append(step.pos)
        assert len(cells) < most, "the steps go round in circles"
    return cells


@pytest.mark.parametrize("occupied", [{(1, 0)}, [(1, 0)], {(1, 0): "ogre"}, np.array([[1, 0]]), [gb.Pos(1, 0)]])
def test_a_blocked_monster_takes_another_step_that_brings_it_closer(occupied):
    assert gb.field(level("../.!")).step((0, 0), occupied=occupied).pos == (0, 1)


def test_a_blocked_monster_waits_rather_than_back_off_or_smash():
    assert gb.field(level("...!")).step((1, 0), occupied={(2, 0)}) is None
    assert gb.field(level("../%!"), mover=gb.Mover(breaks=1)).step((0, 0), occupied={(1, 0)}) is None


@pytest.mark.parametrize("diagonal", [False, True])
def test_a_step_round_allies_is_legal_closer_and_no_more_destructive(diagonal):
    detours = 0
    for seed in seeds(300):
        _, grid, mover = case = random_case(seed, "walls", diagonal=diagonal)
        field, oracle = gb.field(grid, mover=mover), Oracle(grid, mover)
        for pos in grid.find(gb.Floor):
            best = field.step(pos)
            step = best and field.step(pos, occupied={best.pos})
            if not step:
                continue
            detours += 1
            with shown_on_failure(case, pos):
                assert step.pos != best.pos and step.action != "break"
                assert oracle.step(oracle.begin(pos)[0], step.pos.x - pos.x, step.pos.y - pos.y)
                assert field[step.pos] < field[pos] or step.cost == 0
    assert detours > 100


def test_a_step_is_an_ordinary_named_tuple():
    step = gb.field(level(".!")).step((0, 0))
    assert (type(step), type(step.pos), type(step.cost)) == (gb.Step, gb.Pos, int)
    assert {step} == {gb.Step("move", gb.Pos(1, 0), 1)}


def test_steps_arrive_over_free_floor():
    assert follow(gb.field(level(",,,,/,,,,/,,,!")), (0, 0))[-1] == (3, 2)


def test_a_wall_under_a_monster_counts_as_broken():
    assert gb.field(level(".%%!"), mover=gb.Mover(breaks=2)).step((1, 0), breaks=1) == ("break", (2, 0), 1)


def test_more_breaks_than_the_mover_has_are_refused():
    with pytest.raises(ValueError, match="breaks=2 is more than the 1"):
        gb.field(level(".%!"), mover=gb.Mover(breaks=1)).step((0, 0), breaks=2)


@pytest.mark.parametrize("diagonal", [False, True])
def test_fleeing_runs_past_the_threat_out_of_a_dead_end(diagonal):
    grid = level("##" + "." * 40 + "/..!" + "." * 39)
    assert follow(gb.field(grid, mover=gb.Mover(diagonal=diagonal)).fleeing(), (1, 1))[-1][0] == 41


@pytest.mark.parametrize("diagonal", [False, True])
def test_fleeing_takes_legal_steps_and_ends_no_nearer(diagonal):
    for seed in seeds(200):
        _, grid, mover = case = random_case(seed, "walls", diagonal=diagonal)
        field, oracle = gb.field(grid, mover=mover), Oracle(grid, mover)
        flight = field.fleeing()
        for pos in grid.find(gb.Floor):
            with shown_on_failure(case, pos):
                cells, state = follow(flight, pos), oracle.begin(pos)[0]
                for x, y in cells[1:]:
                    state, action, *_ = oracle.step(state, x - state.pos[0], y - state.pos[1])
                    assert action == "move"
                assert len(cells) == 1 or field[pos] == math.inf or field[pos] <= field[cells[-1]] < math.inf


def test_results_are_snapshots():
    grid = level("@.%.$!")
    mover = gb.Mover(breaks=1)
    route, field, reach = gb.route(grid, mover=mover), gb.field(grid, mover=mover), gb.reach(grid, 9, mover=mover)
    waves, found, report = gb.waves(grid), gb.explore(grid, mover=mover), gb.check(grid)
    for x in range(6):
        grid[x, 0] = gb.Solid()
    assert route.broken == field.route((0, 0)).broken == reach.route((5, 0)).broken == next(iter(waves)) == ((2, 0),)
    assert (field.array[0, 0], found.loot, report.fixes()[0].edits) == (5, ((4, 0),), {(2, 0): gb.Floor()})


@pytest.mark.parametrize("diagonal", [False, True])
def test_the_question_after_an_edit_is_right(diagonal):
    tiles = [gb.Floor()] * 6 + [gb.Solid(), gb.Wall(), gb.Wall(2), gb.Floor(0.5), gb.Floor(300), gb.Ledge("left")]
    tiles += [gb.Key("a"), gb.Door("a"), gb.Bomb()]
    for seed in seeds(25):
        rng, grid = random.Random(seed), level("@..../...../....!")
        mover = gb.Mover(breaks=seed % 2, break_cost=seed % 3, diagonal=diagonal)
        for _ in range(30):
            grid[rng.choice(list(tiles_of(grid))[1:-1])] = rng.choice(tiles)
            route, expected = gb.route(grid, mover=mover), Oracle(grid, mover).cheapest((0, 0), grid.goals)
            with shown_on_failure(Case(seed, grid, mover)):
                assert is_close(route.cost if route else math.inf, expected[0] if expected else math.inf)


@pytest.mark.parametrize("without", [[], ["erosion"], ["label_astar"]])
@pytest.mark.parametrize("fenced", [False, True])
def test_a_big_body_heeds_the_cells_that_it_would_newly_cover(without, fenced):
    grid, cells = level("...../...../...../....."), list(product(range(5), range(4)))
    if fenced:
        grid.fence((4, 0), (4, 1))
    for goal, diagonal in product([(0, 0), (0, 3), (2, 0), (0, 2), (4, 1), (4, 3), (2, 3)], [False, True]):
        mover = gb.Mover(size=2, diagonal=diagonal)
        with engines(without=without):
            field, body = gb.field(grid, goal, mover=mover), Oracle(grid, mover).body
        best = field.step((1, 1))
        for ally in cells:
            step = field.step((1, 1), occupied={ally, *body((1, 1))})
            assert (step == best) == (ally not in body(best.pos) - body((1, 1)))
            assert step is None or ally not in body(step.pos) - body((1, 1))
