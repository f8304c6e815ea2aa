"""Fields and ranges on maps where an open door or a hole can matter later."""

import math
import random
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from comparisons import assert_field, assert_reach, fixed_world, replayed_in_fixed_world
from grounds.grid_fields import grouped_doors, rinks
from grounds.shared import CORNERS, scattered
from levels import MECHANICS_LEGEND, level, seeds, shown_on_failure, wire

import gridbreach as gb
from gridbreach.search.engines.forcing import engines
from gridbreach.search.engines.per_cell_field import PerCellFollower


@pytest.mark.parametrize("make", [grouped_doors, rinks])
def test_against_the_oracle(make):
    for seed in seeds(12):
        _, grid, mover = case = make(seed)
        with shown_on_failure(case):
            assert_field(grid, mover, grid.goals)
            assert_reach(grid, mover, grid.start, seed % 6)


@pytest.mark.parametrize("make", [grouped_doors, rinks])
def test_a_flight_can_be_played(make):
    for seed in seeds(60):
        _, grid, mover = case = make(seed)
        flight, oracle = gb.field(grid, mover=mover).fleeing(), fixed_world(grid, replace(mover, breaks=0))
        for pos in grid.find(gb.Floor):
            with shown_on_failure(case, pos):
                if route := flight.route(pos):
                    replayed_in_fixed_world(oracle, mover, route)


@pytest.mark.parametrize("make", [grouped_doors, rinks])
def test_a_step_round_an_ally_brings_a_monster_closer(make):
    for seed in seeds(40):
        _, grid, mover = case = make(seed)
        field = gb.field(grid, mover=mover)
        for pos in grid.find(gb.Floor):
            best = field.step(pos)
            if step := best and field.step(pos, occupied={best.pos}):
                with shown_on_failure(case, pos):
                    assert step.pos != best.pos and step.action != "break"
                    assert field[step.pos] <= field[pos] or grid[step.pos] == gb.Ice() or grid.links


def test_gateways_clear_of_the_mechanics_need_no_solver():
    plain = 0
    for seed in seeds(60):
        rng = random.Random(seed)
        _, grid, mover = case = scattered("......#~", "_W", (8, 6), MECHANICS_LEGEND, corners=CORNERS)(seed)
        mover, left, top = replace(mover, keys=["a"], diagonal=True), rng.randrange(6), rng.randrange(5)
        for x, y in product(range(rng.randint(1, 3)), range(rng.randint(1, 2))):
            grid[left + x, top + y] = gb.Door("a", group="g")
        wire(grid, rng, seed % 3, 1)
        extra = dict.fromkeys(grid.find(gb.Floor)[::5], math.inf) if seed % 4 == 0 else None
        for pos in grid.find(gb.Ice) + grid.find(gb.Gate) if extra else ():
            grid[pos] = gb.Floor()
        goal = grid.find(gb.Floor)[seed % 11]

        def ask(grid=grid, mover=mover, goal=goal, extra=extra):
            options = {"mover": mover, "extra": extra}
            return gb.field(grid, goal, **options).array, gb.reach(grid, 6, goal, **options).array

        with shown_on_failure(case, goal, extra):
            with engines() as used:
                answers = ask()
            plain += "door_seeds" not in used
            with engines(only=[]):
                assert np.allclose(answers, ask())
    assert plain >= 10


@pytest.fixture
def planned(monkeypatch):
    """The cells that the solver is asked about."""
    cells, plan = [], PerCellFollower._plan
    monkeypatch.setattr(
        PerCellFollower, "_plan", lambda self, cell, breaks: cells.append(cell) or plan(self, cell, breaks)
    )
    return cells


def test_only_the_doors_are_planned(planned):
    grid = gb.Grid.from_costs(np.ones((40, 40)))
    grid[np.arange(40)[None].repeat(40, 0) == 30] = gb.Solid()
    grid[5, 5], grid[30, 20] = gb.Door("a", group="g"), gb.Door("b", group="g")
    field = gb.field(grid, (39, 20), mover=gb.Mover(keys=["a"]))
    assert (field.array[20, 29], field.route((29, 20)).cost, len(planned)) == (39 + 49, 39 + 49, 1)


def test_many_doors_give_the_same_field():
    rng, grid = random.Random(0), gb.Grid.from_costs(np.ones((10, 14)))
    for x in range(7):
        for y in range(10):
            grid[2 * x + 1, y] = gb.Door(rng.choice("aaab"), group=f"{x % 2}")
    grid[1, 0] = grid[3, 0] = gb.Door("a")
    mover = gb.Mover(keys=["a", "b"], diagonal=True)
    with engines(without=["door_seeds", "field_bounds"]):
        expected = gb.field(grid, (0, 0), mover=mover).array
    field = gb.field(grid, (0, 0), mover=mover)
    assert np.allclose(field.array, expected) and field.route((12, 9)).cost == pytest.approx(expected[9, 12])


def test_far_ice_by_a_wall_costs_little(planned):
    grid, mover = gb.Grid.from_costs(np.ones((30, 30))), gb.Mover(breaks=2)
    grid[27, 27], grid[28, 27], grid[3, 3] = gb.Ice(), gb.Wall(), gb.Wall()
    with engines() as used:
        assert len(gb.reach(grid, 4, (0, 0), mover=mover)) == 15
    assert used == {"plain_range"}
    assert gb.field(grid, (0, 0), mover=mover).array[29, 29] == 58 and len(planned) < 10


def test_a_flight_takes_no_link_that_lies_in_a_wall():
    grid = level("!.%#....")
    grid.link((2, 0), (7, 0), forced=True)
    assert gb.field(grid, mover=gb.Mover(breaks=1)).fleeing().step((1, 0)) is None


def test_a_hole_that_would_lengthen_a_slide_is_remembered():
    """To a mover that forgot the hole, the way back over the ice would stop beside the goal."""
    grid = level("##!#/.%_.", MECHANICS_LEGEND)
    assert gb.field(grid, mover=gb.Mover(breaks=1))[0, 1] == math.inf
    assert gb.field(grid, mover=gb.Mover(breaks=1))[3, 1] == 2


def test_a_way_back_over_loot_and_a_door_tells_them_once():
    grid = level("!7.$A5", MECHANICS_LEGEND)
    route = gb.field(grid, mover=gb.Mover(keys=["a"])).route((2, 0))
    assert [step.action for step in route.steps] == ["pickup", "unlock", "unlock"] + ["move"] * 5
