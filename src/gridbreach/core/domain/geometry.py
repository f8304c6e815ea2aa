"""The shape of a square grid: headings, offsets and distances.

This is shared vocabulary, and not a layer that hides the shape. For speed, the kernels rely on the order of the
headings and on rows being `stride` cells apart.
"""

from cython import cfunc, exceptval, inline, nogil
from cython import bint, const_int, declare, double, int as cint, struct

# Headings 0 to 3 are right, down, left and up. Heading 4 + h lies between h and the next one clockwise.
# So `heading ^ 2` is always the opposite heading.
DX = declare(cint[8], [1, 0, -1, 0, 1, -1, -1, 1])
DY = declare(cint[8], [0, 1, 0, -1, 1, 1, -1, -1])
NO_HEADING = declare(const_int, 8)

# A rectangle, with its edges.
MapBox = struct(left=cint, top=cint, right=cint, bottom=cint)


def straight_steps() -> list[tuple[int, int]]:
    """Return the (x, y) of a step in each straight heading."""
    return [(DX[heading], DY[heading]) for heading in range(4)]


@cfunc
@nogil
@inline
@exceptval(check=False)
def offset_of(heading: cint, stride: cint) -> cint:
    """Return how far a straight step moves in an array of rows. For a constant heading it needs no table."""
    return (stride if heading & 1 else 1) * (-1 if heading & 2 else 1)


@cfunc
@nogil
@inline
@exceptval(check=False)
def is_diagonal(heading: cint) -> bint:
    return 4 <= heading < NO_HEADING


@cfunc
@nogil
@inline
@exceptval(check=False)
def side_of(diagonal: cint, side: cint) -> cint:
    """Return one of the two straight headings, side 0 or 1, that a diagonal lies between."""
    return (diagonal + side) & 3


@cfunc
@nogil
@inline
@exceptval(check=False)
def is_closer(heading: cint, across: cint, down: cint) -> cint:
    """Tell whether a straight step nears a goal that lies so far across and down."""
    return offset_of(heading & 2, 0) * (down if heading & 1 else across) > 0


@cfunc
@nogil
@inline
@exceptval(check=False)
def octile(across: cint, down: cint, straight: double, diagonal: double) -> double:
    """Return the cost of covering two distances on open ground. With `diagonal` = 2 * `straight` it is Manhattan's."""
    both: cint = min(across, down)
    return both * diagonal + (across + down - 2 * both) * straight
