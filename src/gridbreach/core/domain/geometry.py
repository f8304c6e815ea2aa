"""The shape of a square grid: headings, offsets and distances. No other module knows how cells adjoin."""

import cython

# Headings 0 to 3 are right, down, left and up. Heading 4 + h lies between h and the next one clockwise.
DX = cython.declare(cython.int[8], [1, 0, -1, 0, 1, -1, -1, 1])
DY = cython.declare(cython.int[8], [0, 1, 0, -1, 1, 1, -1, -1])
NO_HEADING = cython.declare(cython.int, 8)


def straight_steps() -> list[tuple[int, int]]:
    """Return the (x, y) of a step in each straight heading."""
    return [(DX[heading], DY[heading]) for heading in range(4)]


@cython.cfunc
@cython.nogil
@cython.inline
@cython.exceptval(check=False)
def offset_of(heading: cython.int, stride: cython.int) -> cython.int:
    """Return how far a straight step moves in an array of rows. For a constant heading it needs no table."""
    return (stride if heading & 1 else 1) * (-1 if heading & 2 else 1)


@cython.cfunc
@cython.nogil
@cython.inline
@cython.exceptval(check=False)
def is_diagonal(heading: cython.int) -> cython.bint:
    return 4 <= heading < NO_HEADING


@cython.cfunc
@cython.nogil
@cython.inline
@cython.exceptval(check=False)
def side_of(diagonal: cython.int, side: cython.int) -> cython.int:
    """Return one of the two straight headings, side 0 or 1, that a diagonal lies between."""
    return (diagonal + side) & 3


@cython.cfunc
@cython.nogil
@cython.inline
@cython.exceptval(check=False)
def is_closer(heading: cython.int, across: cython.int, down: cython.int) -> cython.int:
    """Tell whether a straight step nears a goal that lies so far across and down."""
    return offset_of(heading & 2, 0) * (down if heading & 1 else across) > 0


@cython.cfunc
@cython.nogil
@cython.inline
@cython.exceptval(check=False)
def octile(across: cython.int, down: cython.int, straight: cython.double, diagonal: cython.double) -> cython.double:
    """Return the cost of going so far, both from 0 up, on open ground. A `diagonal` of two steps gives Manhattan's."""
    both: cython.int = min(across, down)
    return both * diagonal + (across + down - 2 * both) * straight
