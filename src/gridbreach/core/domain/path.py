"""Copies a found path out of the core, with all that is needed to tell its story later."""

import cython
from cython.cimports.cpython.bytes import PyBytes_AS_STRING, PyBytes_FromStringAndSize

if not cython.compiled:
    from ..containers.memory import IntVector
    from .cell_codes import ANY_COST
    from .moves import MoveRules


RawPath = tuple[float, int, bytes, bytes, bytes]


@cython.cfunc
def raw_path(rules: MoveRules, path: IntVector, cost: cython.double, breaks: cython.int) -> RawPath:
    """Return the cost, the breaks, and per cell of the path its (x, y), its code and its value."""
    board = rules.board
    count = path.size
    any_values: cython.bint = board.values != cython.NULL or rules.size > 1
    xy = PyBytes_FromStringAndSize(cython.NULL, 8 * cython.cast(cython.longlong, count))
    codes = PyBytes_FromStringAndSize(cython.NULL, count)
    values = PyBytes_FromStringAndSize(cython.NULL, 8 * cython.cast(cython.longlong, count) * any_values)
    xy_out = cython.cast(cython.p_int, PyBytes_AS_STRING(xy))
    codes_out = cython.cast(cython.p_uchar, PyBytes_AS_STRING(codes))
    values_out = cython.cast(cython.p_double, PyBytes_AS_STRING(values))
    for index in range(count):
        cell = path.items[index]
        x, y = board.x_of(cell) + board.left, board.y_of(cell) + board.top
        xy_out[2 * index], xy_out[2 * index + 1] = x, y
        # To a big body, every placement is floor that costs what its dearest cell does.
        codes_out[index] = board.codes[cell] if rules.size == 1 else ANY_COST
        if any_values:
            values_out[index] = board.value_of(cell) if rules.size == 1 else rules.ground_cost(cell)
    return cost, breaks, xy, codes, values
