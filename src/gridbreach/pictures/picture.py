"""`draw`, and the picture that it returns."""

from gridbreach.model.grid import Grid

from .scene import Scene, scene_of
from .text import Room, plain_text


class Picture:
    """A snapshot of a grid with an answer on it. Print it, `save` it, or show it in a notebook."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene

    def __str__(self) -> str:
        return plain_text(self._scene, Room())


def draw(grid: Grid, result: object = None) -> Picture:
    """Return a picture of the grid, or of any answer on it."""
    return Picture(scene_of(grid, result))
