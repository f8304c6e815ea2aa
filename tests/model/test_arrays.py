"""Grids from arrays of every kind."""

import numpy as np
import pytest

import gridbreach as gb

VALUES = np.array([[1, 0, 2, 1], [3, 1, 0, 1], [1, 1, 1, 100]])
LEGEND = {0: gb.Solid(), **{value: gb.Floor(value) for value in (1, 2, 3, 100)}}
DTYPES = [order + code for order in "<>" for code in ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8"]]


def read_only(array):
    array.flags.writeable = False
    return array


def unaligned(array):
    return np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


def field_of_records(array):
    records = np.zeros(array.shape, [("flag", "?"), ("cost", array.dtype)])
    records["cost"] = array
    return records["cost"]


LAYOUTS = {
    "C": np.ascontiguousarray,
    "Fortran": np.asfortranarray,
    "reversed": lambda array: array[::-1, ::-1].copy()[::-1, ::-1],
    "strided": lambda array: array.repeat(2, 0).repeat(3, 1)[::2, ::3],
    "read-only": read_only,
    "unaligned": unaligned,
    "field of records": field_of_records,
    "nested lists": np.ndarray.tolist,
}


def rows_of(grid):
    return [[grid[x, y] for x in range(grid.width)] for y in range(grid.height)]


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_every_dtype_and_layout(layout):
    expected = [[LEGEND[value] for value in row] for row in VALUES.tolist()]
    for dtype in [*DTYPES, np.longdouble]:
        array = layout(VALUES.astype(dtype))
        assert rows_of(gb.Grid.from_costs(array)) == rows_of(gb.Grid.from_array(array, LEGEND)) == expected, dtype


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize("dtype", ["<f4", ">f4", "<f8", ">f8"])
def test_costs_that_do_not_fit_a_byte(layout, dtype):
    array = layout(np.array([[0.5, np.inf, 239], [240, 0, 70_000]], dtype))
    assert rows_of(gb.Grid.from_costs(array)) == [
        [gb.Floor(0.5), gb.Solid(), gb.Floor(239)],
        [gb.Floor(240), gb.Solid(), gb.Floor(70_000)],
    ]


@pytest.mark.parametrize(
    "pair", [(False, True), (".", "#"), (b".", b"#"), (-1, 2**40), (0.25, -3.5), (None, "wall"), (0, "#")], ids=str
)
def test_any_values_can_have_a_legend(pair):
    legend = dict(zip(pair, [gb.Floor(), gb.Wall()], strict=True))
    assert str(gb.Grid.from_array([list(pair), list(pair[::-1])], legend)) == ".%\n%."


def test_the_array_is_copied():
    array = np.ones((1, 2), np.uint8)
    grid = gb.Grid.from_costs(array)
    array[:] = 0
    assert str(grid) == ".."


@pytest.mark.parametrize(
    ("costs", "error", "message"),
    [
        ([[1, 1], [1, np.nan]], ValueError, r"\(1, 1\) is NaN"),
        ([[1, -2]], ValueError, r"\(1, 0\) is negative"),
        ([[1, -np.inf]], ValueError, r"\(1, 0\) is negative"),
        (np.ones((0, 3)), ValueError, "empty"),
        ([[]], ValueError, "empty"),
        ([1, 1], ValueError, "2 dimensions"),
        (np.ones((2, 2, 2)), ValueError, "2 dimensions"),
        ([[1, 1], [1]], ValueError, "differ in length"),
        (np.ma.masked_equal([[1, 2]], 2), ValueError, "masked"),
        ([["1", "2"]], TypeError, "real numbers"),
        ([[1j]], TypeError, "real numbers"),
    ],
)
def test_bad_costs(costs, error, message):
    with pytest.raises(error, match=message):
        gb.Grid.from_costs(costs)


@pytest.mark.parametrize(
    ("array", "legend", "error", "message"),
    [
        ([[0, 7]], {0: gb.Floor()}, ValueError, r"7 at \(1, 0\) is not in the legend"),
        ([[0, -700]], {0: gb.Floor()}, ValueError, r"-700 at \(1, 0\) is not in the legend"),
        ([[0, np.nan]], {0: gb.Floor()}, ValueError, r"nan at \(1, 0\) is not in the legend"),
        ([[0]], {0: gb.Floor}, TypeError, r"as in Floor\(...\)"),
        ([[0]], [gb.Floor()], TypeError, "must be a dict"),
        ([[0, 0]], {0: gb.Start()}, ValueError, "second start"),
    ],
)
def test_bad_legends(array, legend, error, message):
    with pytest.raises(error, match=message):
        gb.Grid.from_array(array, legend)
