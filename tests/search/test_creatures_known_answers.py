"""Creatures that cross different ground, on levels whose answers are known; and the errors for bad input."""

import math
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import numpy as np
import pytest
from comparisons import assert_approach
from levels import CLONES, level

import gridbreach as gb
from gridbreach import Mover

WATER, ROCK, DIRT = gb.Floor(5, terrain="water"), gb.Solid(terrain="rock"), gb.Wall(terrain="dirt")
LEGEND = {"w": WATER, "r": ROCK, "d": DIRT, "D": gb.Door(None, cost=3), "O": gb.Door(), "F": gb.Door(cost=0)}
GHOST = Mover(costs={"rock": 2})


@pytest.mark.parametrize(
    ("text", "mover", "extra", "cost"),
    [
        ("@w!/...", Mover(), None, 4),
        ("@w!/...", Mover(costs={"water": 1}), None, 2),
        ("@w!", Mover(costs={"water": math.inf}), None, None),
        ("@rr!", GHOST, None, 5),
        ("@d!/.%./###", Mover(breaks=1, break_cost=1, hardness={"dirt": 9}), None, 5),
        ("@d!", Mover(breaks=1, hardness={"dirt": math.inf}), None, None),
        ("@d!", Mover(costs={"dirt": 4}, hardness={"dirt": math.inf}), None, 5),
        ("@D!", Mover(), None, 4),
        ("@D!", Mover(opens=False), None, None),
        ("@O!", Mover(), None, 2),
        ("aD@A!", Mover(), None, 8),
        ("aF@A!", Mover(), None, 5),
        ("@.!/...", Mover(), {(1, 0): 10}, 4),
        ("@./.!", Mover(diagonal=True, diagonal_cost=1), {(1, 0): math.inf}, 1),
        ("@.!", Mover(), {(0, 0): math.inf}, 2),
        ("@.!", Mover(), {(2, 0): math.inf}, None),
        ("a%@A!", Mover(breaks=1), {(1, 0): 10}, 26),
    ],
)
def test_known_costs(text, mover, extra, cost):
    grid = level(text, LEGEND)
    for ends in ((), (grid.start, grid.goals[0])):
        route = gb.route(grid, *ends, mover=mover, extra=extra)
        assert (route and route.cost) == cost
    assert grid == level(text, LEGEND)
    for step in route.steps if route else ():
        mover = grid.apply(step, mover)


def test_a_value_counts_in_the_choice_and_not_in_the_cost():
    grid = level(".......")
    route = gb.route(grid, (2, 0), values={(0, 0): 100, (6, 0): 0})
    assert (route.cost, route.cells[-1]) == (4, (6, 0))
    assert gb.route(grid, (2, 0), values={(3, 0): 0, (6, 0): -4}).cells[-1] == (6, 0)
    assert gb.route(grid, (2, 0), {(0, 0): 100, (6, 0): 0}).cells[-1] == (0, 0)


def test_an_extra_cost_is_paid_on_arriving_by_a_link():
    grid = level("@#w!", LEGEND)
    grid.link((0, 0), (2, 0), cost=2)
    assert [step.cost for step in gb.route(grid, extra={(2, 0): 10}).steps] == [12, 1]


def test_within_reaches_a_solid_goal_by_the_movers_own_measure():
    grid = level("@..../...../....#")
    assert gb.route(grid, goal=(4, 2), within=2).cost == 4
    assert gb.route(grid, goal=(4, 2), within=2, mover=Mover(diagonal=True)).cells[-1] == (2, 0)
    assert gb.route(grid, goal=(4, 2), within=10**9).cost == 0


def test_a_ghost_leaves_the_rock_as_it_is_and_a_walker_is_refused():
    grid = level("@rr!", LEGEND)
    steps = gb.route(grid, mover=GHOST).steps
    assert [grid.apply(step, GHOST) for step in steps] == [GHOST] * 3 and str(grid) == "@rr!"
    assert gb.route(grid, (1, 0), mover=GHOST).cost == 3
    with pytest.raises(ValueError, match="Solid"):
        grid.apply(steps[0])
    with pytest.raises(ValueError, match="opens none"):
        level("@O", LEGEND).apply(gb.Step("unlock", gb.Pos(1, 0), 1), Mover(opens=False))


@pytest.mark.parametrize("clone", CLONES)
def test_terrain_and_door_costs_are_kept(clone):
    grid, mover = level("@wrdDO!", LEGEND), Mover(costs={"rock": 0, "dirt": 2}, hardness={"x": math.inf}, opens=True)
    assert clone(grid) == grid and str(clone(grid)) == "@wrdDO!"
    assert clone(mover) == mover and hash(clone(mover)) == hash(mover)
    assert gb.route(clone(grid), mover=clone(mover)).cost == 12
    assert gb.route(gb.join({"one": grid, "two": level("r", LEGEND)}), mover=mover).cost == 12


def test_terrain_tells_tiles_apart():
    grid = level("w~r#", LEGEND | {"~": gb.Floor(5)})
    assert [grid.find(tile) for tile in (WATER, gb.Floor(5), ROCK, gb.Solid())] == [((x, 0),) for x in range(4)]
    assert len(grid.find(gb.Floor)) == 2 and grid.find(gb.Floor(5, terrain="lava")) == ()
    other = grid.copy()
    other[0, 0] = gb.Floor(5)
    assert other != grid and other[0, 0].terrain is None and isinstance(grid[0, 0], gb.Tile)


def test_a_mask_edits_many_cells_at_once():
    grid = level("@a!/A.!", LEGEND)
    grid[np.array([[True, True, True], [False, False, False]])] = WATER
    assert (str(grid), grid.start, grid.goals) == ("www\nA.!", None, ((2, 1),))
    grid[np.eye(3, 2, dtype=bool).T] = LEGEND["D"]
    assert grid == level("Dww/AD!", LEGEND) and gb.route(grid, (1, 0)).cost == 4
    with pytest.raises(ValueError, match="one start"):
        grid[np.ones((2, 3), bool)] = gb.Start()
    assert str(grid) == "Dww\nAD!"


def test_approach_finds_the_nearest_of_many_goals():
    for seed in range(20):
        rng = np.random.default_rng(seed)
        grid = gb.Grid.from_costs((rng.random((9, 12)) < 0.7) * (np.arange(12) != 6))
        grid[0, 0] = gb.Start()
        assert_approach(grid, Mover(), (0, 0), [(int(x), int(y)) for x, y in rng.integers((7, 0), (12, 9), (9, 2))])


def test_threads_do_not_see_each_others_extra_costs():
    grid = gb.Grid.from_array(np.ones((1, 3000), int), {1: WATER})

    def cost(extra):
        return gb.route(grid, (0, 0), (2999, 0), mover=Mover(costs={"water": 2}), extra={(extra, 0): extra}).cost

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(cost, range(1, 400))) == [5998 + extra for extra in range(1, 400)]
    finally:
        sys.setswitchinterval(interval)


def test_more_kinds_of_mover_than_a_grid_keeps_views_for():
    grid = level("@ww!", LEGEND)
    for _, cost in product(range(2), range(300)):
        assert gb.route(grid, mover=Mover(costs={"water": cost})).cost == 2 * cost + 1


QUESTIONS = {
    "route": lambda grid, **asked: gb.route(grid, (0, 0), (2, 1), **asked),
    "tradeoffs": gb.tradeoffs,
    "approach": gb.approach,
    "tour": lambda grid, **asked: gb.tour(grid, [(1, 1)], **asked),
    "field": gb.field,
    "reach": lambda grid, **asked: gb.reach(grid, 3, **asked),
}


@pytest.mark.parametrize("question", QUESTIONS)
@pytest.mark.parametrize(
    ("extra", "error", "words"),
    [
        ({(1, 0): 7, (1, 1): math.nan}, ValueError, r"\(1, 1\) is NaN"),
        ({(1, 0): 7, (1, 1): -1}, ValueError, r"\(1, 1\) is negative"),
        ({(1, 0): 7, (3, 0): 1}, ValueError, r"\(3, 0\) is off the 3 × 2 grid"),
        ({(1, 0): "7"}, TypeError, "must be a number"),
        ({(1, 0): 10**400}, ValueError, "too large"),
        ({1: 7}, TypeError, "pair of integers"),
        ({(1, 0)}, TypeError, "dict from positions"),
        (7, TypeError, "dict from positions"),
        ([[0, 0, 0], [0, math.nan, 0]], ValueError, r"\(1, 1\) is NaN"),
        ([[0, 0, -2], [0, 0, 0]], ValueError, r"\(2, 0\) is negative"),
        (np.zeros((3, 2)), ValueError, r"shape \(3, 2\).*\.T"),
        (np.zeros((4, 4)), ValueError, r"shape \(4, 4\), but the grid's is \(2, 3\), indexed \[y, x\]$"),
    ],
)
def test_bad_extra_costs(question, extra, error, words):
    grid = level("@../##!")
    with pytest.raises(error, match=words):
        QUESTIONS[question](grid, extra=extra)
    assert gb.route(grid, extra={}).cost == 3


@pytest.mark.parametrize("question", [gb.route, gb.field])
@pytest.mark.parametrize(
    ("asked", "error", "words"),
    [
        ({"values": {(1, 1): math.nan}}, ValueError, r"\(1, 1\) is NaN"),
        ({"values": {(1, 1): -math.inf}}, ValueError, "is -inf"),
        ({"values": {(0, 2): 1}}, ValueError, "is off the"),
        ({"values": {}}, ValueError, "no goal"),
        ({"values": np.full((2, 3), math.inf)}, ValueError, "no goal"),
        ({"values": np.zeros((3, 2))}, ValueError, r"\.T"),
        ({"values": {(1, 1): 1}, "goal": (0, 0)}, ValueError, "one or the other"),
        ({"within": -1}, ValueError, "within must be at least 0"),
        ({"within": 1.5}, ValueError, "whole number"),
        ({"goal": np.ones((3, 2), bool)}, ValueError, r"\.T"),
        ({"goal": np.zeros((2, 3), bool)}, ValueError, "False everywhere"),
        ({"goal": np.ones((2, 3), int)}, TypeError, "array of bool"),
        ({"goal": np.array([[0, 0], [-1, 1]])}, ValueError, r"\(-1, 1\) is off the"),
    ],
)
def test_bad_goals(question, asked, error, words):
    with pytest.raises(error, match=words):
        question(level("@../..!"), **asked)


@pytest.mark.parametrize(
    ("make", "error", "words"),
    [
        (lambda: Mover(costs={"water": -1}), ValueError, r"costs\['water'\] must be at least 0"),
        (lambda: Mover(hardness={"dirt": math.nan}), ValueError, r"hardness\['dirt'\]"),
        (lambda: Mover(costs=["water"]), TypeError, "dict from terrain names"),
        (lambda: Mover(costs={1: 2}), TypeError, "a terrain's name"),
        (lambda: Mover(opens="no"), TypeError, "opens must be True or False"),
        (lambda: gb.Floor(terrain=""), ValueError, "must not be empty"),
        (lambda: gb.Solid(3), TypeError, "a terrain's name"),
        (lambda: gb.Door(cost=-1), ValueError, "a door's cost"),
        (lambda: gb.Door(cost=math.inf), ValueError, "a door's cost"),
        (lambda: gb.route(level("O!", LEGEND), (0, 0), mover=Mover(opens=False)), ValueError, "opens none"),
        (
            lambda: gb.route(level("w!", LEGEND), (0, 0), mover=Mover(costs={"water": math.inf})),
            ValueError,
            "this mover",
        ),
    ],
)
def test_bad_tiles_and_movers(make, error, words):
    with pytest.raises(error, match=words):
        make()
