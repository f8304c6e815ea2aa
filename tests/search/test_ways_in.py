"""Positions, goals and limits mean the same in every form, and the commonest question takes them all."""

import math
import random
from array import array
from collections import deque

import numpy as np
import pytest
from levels import level, seeds

import gridbreach as gb
from gridbreach.search.engines import dispatch

FORMS = [
    list,
    np.array,
    deque,
    iter,
    lambda pos: gb.Pos(*pos),
    lambda pos: tuple(np.array(pos, np.uint8)),
    lambda pos: np.array([pos, pos], ">i2").T[:, 0],
    lambda pos: array("i", pos),
]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_position_is_answered_by_the_core(form, monkeypatch):
    grid = level("@..../...!.")
    monkeypatch.delattr(dispatch, "route_query")
    for options in ({}, {"timeout": 60}, {"max_states": 1}):
        assert gb.route(grid, form((1, 0)), form((4, 1)), **options).cost == 4
        assert gb.route(grid, goal=[form((4, 1)), form((2, 1))], **options).cost == 3
        assert gb.route(grid, form((1, 0)), **options).cost == 3
    field = gb.field(grid, form((4, 1)))
    assert field[form((1, 0))] == 4 and field.step(form((3, 1))).pos == (4, 1)


@pytest.mark.parametrize(
    "start",
    [
        b"\1\0",
        "10",
        {1, 0},
        {1: 0, 0: 0},
        [1.5, 0],
        np.array([1.5, 0]),
        np.array(1),
        [1, 0, 0],
    ],
    ids=repr,
)
def test_what_only_looks_like_a_position_is_refused(start):
    with pytest.raises(TypeError, match="the start must be a pair of integers"):
        gb.route(level("@..!/...."), start)


@pytest.mark.parametrize("form", [list, np.array, lambda pos: tuple(np.array(pos))])
@pytest.mark.parametrize("pos", [(-1, 0), (4, 0), (2**32 + 1, 0)])
def test_a_position_off_the_map_is_refused_in_any_form(form, pos):
    for goal in (form(pos), [(1, 0), form(pos)], np.array([(1, 0), pos])):
        with pytest.raises(ValueError, match=rf"the goal \({pos[0]}, 0\) is off"):
            gb.route(level("@..!"), goal=goal)


def test_a_two_by_two_array_is_two_goals():
    assert gb.route(level("@.../...."), goal=np.array([[3, 1], [2, 0]])).cost == 2


def many_goals():
    """Return a yard, and more goals than are sorted in one go, as a mask and as shuffled pairs with repeats."""
    rng = np.random.default_rng(0)
    mask = rng.random((200, 200)) < 0.6
    mask[:30, :30] = False
    pairs = np.argwhere(mask)[:, ::-1]
    return gb.Grid.from_costs(np.ones(mask.shape)), mask, rng.permutation(np.concatenate([pairs, pairs[:99]]))


def test_many_goals_are_the_same_in_every_form():
    grid, mask, pairs = many_goals()
    places, swapped = list(map(tuple, pairs.tolist())), pairs.astype(pairs.dtype.newbyteorder().newbyteorder())
    for goal in (mask, np.asfortranarray(mask), pairs, pairs.astype("u1"), swapped, places, set(places), iter(places)):
        assert ((gb.field(grid, goal).array == 0) == mask).all()


@pytest.mark.parametrize("within", [None, 2])
def test_many_values_are_the_same_in_every_form(within):
    grid, mask, pairs = many_goals()
    table = np.where(mask, np.random.default_rng(1).integers(-60, 60, mask.shape), math.inf)
    by_position = {(x, y): table[y, x] for x, y in pairs.tolist()} | {(0, 0): math.inf}
    totals = gb.field(grid, values=table, within=within).array
    ys, xs = np.indices(mask.shape)
    assert totals[0, 0] == (table + np.maximum(xs + ys - (within or 0), 0)).min()
    for values in (by_position, np.asfortranarray(table, "f4")):
        assert (gb.field(grid, values=values, within=within).array == totals).all()
    cheap, intact = (gb.route(grid, (0, 0), values=table, within=within, prefer=way) for way in ("cheap", "intact"))
    for way in (cheap, intact):
        x, y = way.cells[-1]
        assert way.cost + table[abs(xs - x) + abs(ys - y) <= (within or 0)].min() == totals[0, 0]


@pytest.mark.parametrize("others", [0, 20_000])
def test_the_last_number_for_a_cell_counts(others):
    grid, padding = gb.Grid.from_costs(np.ones((200, 200))), {divmod(200 + n, 200): 99 for n in range(others)}
    twice = {(0, 1): 1, range(2): 5}
    assert gb.route(grid, (0, 0), (0, 1), extra=padding | twice).cost == 6
    assert gb.field(grid, values=padding | twice)[0, 0] == 6


@pytest.mark.parametrize("ask", [gb.route, gb.field, gb.tradeoffs, gb.approach])
def test_the_timeout_stops_the_reading_of_goals(ask):
    def endless():
        while True:
            yield (1, 0)

    with pytest.raises(gb.SearchLimit, match="ran out of time"):
        ask(level("@.!"), goal=endless(), timeout=0.001)


def test_within_goes_by_the_movers_own_terrain():
    grid, swimmer = level("@..!"), gb.Mover(costs={"water": 1})
    grid[2, 0] = gb.Solid(terrain="water")
    assert gb.route(grid, within=1, mover=swimmer).cost == gb.field(grid, within=1, mover=swimmer)[0, 0] == 2


def test_a_list_of_occupied_cells_may_be_edited_between_steps():
    field = gb.field(gb.Grid.from_costs(np.ones((30, 30))), (15, 15))
    for seed in seeds(10):
        rng = random.Random(seed)

        def somewhere(rng=rng):
            return rng.randrange(-1, 30), rng.randrange(30)

        occupied = [somewhere() for _ in range(60 * seed + 20)]
        for _ in range(200):
            at = rng.randrange(len(occupied))
            form = rng.choice([tuple, FORMS[4], lambda pos: tuple(np.array(pos))] + [list] * (seed % 3 == 0))
            if type(occupied[at]) is list:
                occupied[at][:] = somewhere()
            else:
                occupied[at : at + rng.choice([0, 1, 1, 2])] = [form(somewhere())]
            x, y = occupied[at]
            for pos in ((max(x - 1, 0), y), (max(x, 0), max(y - 1, 0))):
                given = rng.choice([occupied, occupied, tuple(occupied), iter(occupied)])
                assert field.step(pos, occupied=given) == field.step(pos, occupied=set(map(tuple, occupied)))


def test_a_bad_occupied_position_is_refused_each_time():
    field, occupied = gb.field(level("../.!")), [(1, 0), (0.5, 0)]
    for _ in range(2):
        with pytest.raises(TypeError, match="occupied position must be a pair"):
            field.step((0, 0), occupied=occupied)
    assert field.step((0, 0), occupied=occupied[:1]).pos == (0, 1)
