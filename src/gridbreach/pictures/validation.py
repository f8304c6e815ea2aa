"""The checks that an answer belongs to the grid that it is drawn on."""

from collections.abc import Iterable

from gridbreach.model.grid import Grid
from gridbreach.model.position import Pos
from gridbreach.model.wording import place


def mismatch(cause: str) -> ValueError:
    return ValueError(f"the result does not fit this grid: {cause}; draw it on the grid as it was when you asked")


def check_cells(grid: Grid, cells: Iterable[Pos]) -> None:
    for pos in cells:
        if not (0 <= pos.x < grid.width and 0 <= pos.y < grid.height):
            raise mismatch(f"{place(pos)} is off the {grid.width} × {grid.height} grid")


def check_shape(grid: Grid, shape: tuple[int, ...]) -> None:
    if shape != (grid.height, grid.width):
        raise mismatch(f"it is {shape[1]} × {shape[0]}, and the grid is {grid.width} × {grid.height}")
