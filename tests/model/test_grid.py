"""Edits, copies, pickles, and playing a step."""

import copy
import pickle

import pytest
from levels import LEGEND, level
from oracle import tiles_of

import gridbreach as gb

EVERYTHING = "@!.#%aA+-*$<>^v" + "".join(LEGEND)


def test_every_tile_reads_back_as_it_was_written():
    grid = level(".")
    for tile in [*tiles_of(level(EVERYTHING)).values(), gb.Floor(239), gb.Floor(240), gb.Wall(0), gb.Floor(1e-300)]:
        grid[0, 0] = tile
        assert (grid[0, 0], grid.find(tile), grid.find(type(tile))) == (tile, ((0, 0),), ((0, 0),))


def test_marks_follow_edits():
    grid = level("@.!")
    grid[1, 0], grid[0, 0] = gb.Start(), gb.Goal()
    assert (grid.start, grid.goals, str(grid)) == ((1, 0), ((0, 0), (2, 0)), "!@!")
    grid[1, 0] = grid[2, 0] = gb.Solid()
    assert (grid.start, grid.goals) == (None, ((0, 0),))


@pytest.mark.parametrize("clone", [gb.Grid.copy, copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_clone_is_equal_and_independent(clone):
    grid = level(EVERYTHING)
    twin = clone(grid)
    assert (twin, str(twin), twin.start, twin.goals) == (grid, EVERYTHING, grid.start, grid.goals)
    twin[2, 0] = gb.Door("new")
    assert twin != grid and str(grid) == EVERYTHING


def test_movers_routes_and_reports_can_be_pickled():
    grid, mover = level("a%@~A.+!"), gb.Mover(breaks=1, break_cost=0.5, keys={"small": 2})
    route, report = gb.route(grid, mover=mover), gb.check(grid)
    mover_again, route_again, report_again = pickle.loads(pickle.dumps((mover, route, report)))
    assert (mover_again, hash(mover_again), route_again, report_again) == (mover, hash(mover), route, report)
    assert gb.route(grid, mover=mover_again).xy.tolist() == route_again.xy.tolist()


@pytest.mark.parametrize(
    ("text", "step", "message"),
    [
        ("#", ("move", (0, 0), 1), "the tile there is Solid"),
        ("%", ("move", (0, 0), 1), "the tile there is Wall"),
        ("%", ("break", (0, 0), 1), "no breaks left"),
        ("A", ("unlock", (0, 0), 1), "needs 1 of key 'a', and the mover holds 0"),
        (".", ("move", (1, 0), 1), "off the 1 × 1 grid"),
    ],
)
def test_an_impossible_step_changes_nothing(text, step, message):
    grid = level(text)
    with pytest.raises(ValueError, match=message):
        grid.apply(gb.Step(*step), gb.Mover())
    assert str(grid) == text


def test_a_wall_that_somebody_else_broke_costs_no_break():
    assert level(".").apply(gb.Step("break", (0, 0), 1), gb.Mover(breaks=1)).breaks == 1
