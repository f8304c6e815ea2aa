"""A bad argument is an error that names its cause."""

import math

import numpy as np
import pytest
from levels import level

import gridbreach as gb

GRID = level("@.%#!/.....")

MISTAKES = [
    (lambda: gb.Mover(keys="abc"), TypeError, r"write keys=\['abc'\]"),
    (lambda: gb.Mover(keys={"a": -1}), ValueError, "at least 0"),
    (lambda: gb.Mover(breaks=-1), ValueError, "breaks must be at least 0"),
    (lambda: gb.Mover(breaks=1.5), ValueError, "whole number"),
    (lambda: gb.Mover(break_cost=math.nan), ValueError, "finite"),
    (lambda: gb.Mover(diagonal="no"), TypeError, "True or False"),
    (lambda: gb.Mover(diagonal_cost=2.5), ValueError, "from 1 to 2"),
    (lambda: gb.Mover(corners="round"), ValueError, "avoid"),
    (lambda: gb.Mover(size=2, breaks=1), ValueError, "cannot break walls"),
    (lambda: gb.Floor(-1), ValueError, "at least 0"),
    (lambda: gb.Floor(math.inf), ValueError, "finite"),
    (lambda: gb.Door("a", count=0), ValueError, "at least 1"),
    (lambda: gb.Key(3), TypeError, "must be a str"),
    (lambda: gb.Ledge("north"), ValueError, '"left", "right"'),
    (lambda: gb.Grid(), TypeError, "make a Grid with"),
    (lambda: GRID[-1, 0], ValueError, r"\(-1, 0\) is off the 5 × 2 grid$"),
    (lambda: gb.route(GRID, (0, 4)), ValueError, r"swap x and y and mean \(4, 0\)"),
    (lambda: gb.route(GRID, (0, 0), (2**70, 0)), ValueError, "off the 5 × 2 grid"),
    (lambda: gb.route(GRID, (0.5, 0)), TypeError, "pair of integers"),
    (lambda: gb.route(GRID, (2, 0), (0, 0)), ValueError, "is on a Wall"),
    (lambda: gb.route(GRID, (3, 0), (0, 0)), ValueError, "is on Solid"),
    (lambda: gb.route(GRID, (1, 0), mover=gb.Mover(size=2)), ValueError, r"because of the Wall at \(2, 0\)"),
    (lambda: gb.route(GRID, goal=[]), ValueError, "list of goals is empty"),
    (lambda: gb.route(GRID, prefer="fast"), ValueError, '"cheap", "intact" or "straight"'),
    (lambda: gb.route(GRID, mover=1), TypeError, "must be a Mover"),
    (lambda: gb.route(GRID, max_states=0), ValueError, "at least 1"),
    (lambda: gb.route(np.ones((2, 2)), (0, 0), (1, 1)), TypeError, "expected a Grid"),
    (lambda: gb.route(level(".!")), ValueError, '"S" = "start"'),
    (lambda: gb.field(level("@.")), ValueError, "no goal"),
    (lambda: gb.reach(GRID, -1), ValueError, "max_cost must be at least 0"),
    (lambda: gb.check(GRID, require="boss"), TypeError, r"require=\['boss'\]"),
]


@pytest.mark.parametrize(("mistake", "error", "message"), MISTAKES, ids=[row[2] for row in MISTAKES])
def test_mistake(mistake, error, message):
    with pytest.raises(error, match=message):
        mistake()


@pytest.mark.parametrize("goal", [(4, 0), [4, 0], np.array([4, 0]), (np.uint8(4), np.int64(0)), np.array([[4, 0]])])
def test_any_pair_of_integers_is_a_position(goal):
    assert gb.route(GRID, (0, 0), goal).cells[-1] == gb.Pos(4, 0)
