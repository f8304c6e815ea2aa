"""Positions as games have them, and rectangles."""

import math
from fractions import Fraction

import numpy as np
import pytest

import gridbreach as gb


class Vector:
    """Like pygame's Vector2: a sequence of two floats that cannot be hashed."""

    __hash__ = None

    def __init__(self, *numbers):
        self.numbers = [float(number) for number in numbers]

    def __len__(self):
        return 2

    def __getitem__(self, index):
        return self.numbers[index]


@pytest.mark.parametrize(
    "make",
    [Vector, lambda x, y: (float(x), y), lambda *pair: np.array(pair, np.float32), lambda x, y: (Fraction(x), y)],
)
def test_a_whole_float_is_an_integer(make):
    grid = gb.parse("....\n....")
    grid[make(1, 0)] = gb.Solid()
    field = gb.field(grid, [make(3, 0)])
    assert grid[make(1, 0)] == gb.Solid() and field[make(0, 0)] == 5
    assert gb.route(grid, make(0, 0), make(3, 0), came_from=make(0, 1)).cells == gb.route(grid, (0, 0), (3, 0)).cells
    assert field.step(make(2, 1), occupied=[make(3, 1)]).pos == (2, 0)
    assert make(0, 1) in gb.reach(grid, 1, make(0, 0)) and type(grid.at("level", *make(1, 1)).x) is int


@pytest.mark.parametrize("number", [0.5, math.nan, math.inf])
def test_any_other_float_is_refused(number):
    for kind in (ValueError, TypeError):
        with pytest.raises(kind, match=r"the start must be a pair of integers .* divide by the size of a cell with //"):
            gb.route(gb.parse("..!"), (number, 0))
    with pytest.raises(ValueError, match=r"\(-1, 0\) is off the 3 × 1 grid"):
        gb.parse("..!")[-1.0, 0.0]


@pytest.mark.parametrize("key", [np.s_[1:3, 0:2], np.s_[:, 4], np.s_[2, :], np.s_[:, :], np.s_[::2, 1:], np.s_[3:3, :]])
def test_a_rectangle_is_edited_as_in_an_array(key):
    grid, mask = gb.Grid.from_costs(np.ones((7, 9))), np.zeros((9, 7), bool)
    grid[1, 1], grid[2, 4] = gb.Start(), gb.Goal()
    masked = grid.copy()
    mask[key] = True
    grid[key] = masked[mask.T] = gb.Door("a")
    assert grid == masked and grid.goals == masked.goals and len(grid.find(gb.Door)) == mask.sum()


@pytest.mark.parametrize(
    "key", [np.s_[-1:2, :], np.s_[0:4, :], np.s_[:, 2], np.s_[0.5:2, :], np.s_[::-1, :], np.s_[2:1, :]]
)
def test_a_rectangle_off_the_grid_is_refused(key):
    grid = gb.parse("...\n...")
    with pytest.raises(ValueError, match="rectangle's"):
        grid[key] = gb.Solid()
    assert not grid.find(gb.Solid)
