"""`draw`, and the picture that it returns."""

from __future__ import annotations

import os
from pathlib import Path

from gridbreach.model.grid import Grid

from .saving import check_destination, write_whole
from .scene import Scene, scene_of
from .text.layout import Room, plain_text


class Picture:
    """A snapshot of a grid with an answer on it. Print it, `save` it, or show it in a notebook."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a .png picture, a .gif animation or a .html page: the whole file, or nothing."""
        if not isinstance(path, str | os.PathLike):
            raise TypeError(f'save takes a file name such as "map.png", not {type(path).__name__}')
        destination = Path(path)
        encode = _ENCODERS.get(destination.suffix.lower())
        if not encode:
            raise ValueError(f"cannot save {os.fspath(path)!r}: the name must end in .png, .gif or .html")
        check_destination(destination)
        write_whole(destination, encode(self._scene))

    def __str__(self) -> str:
        """Return the whole map, the numbered events and the summary, as plain text."""
        return plain_text(self._scene, Room())

    def __repr__(self) -> str:
        grid = self._scene.panels[0].grid
        return f"<Picture of a {grid.width} × {grid.height} grid>"

    def _repr_png_(self) -> bytes:
        return _png(self._scene, inline=True)


def draw(grid: Grid, result: object = None) -> Picture:
    """Return a picture of the grid, or of any answer about it.

    >>> grid = parse("@.%.!")
    >>> print(draw(grid, route(grid, mover=Mover(breaks=1))))
    @===%1==!
      1. (2, 0) break a wall
    The route from (0, 0) to (4, 0) costs 4 in 4 steps; it breaks 1 wall.

    `result` is a Route, a list of routes, an Exploration, Waves, a Field, a Reach, Regions, a Connection, a Report,
    one of its findings or a Fix. Pass the grid as it was when the question was asked. Takes O(cells + steps) time.
    """
    return Picture(scene_of(grid, result))


# Each format is imported when it is asked for, so that printing a map never waits for Pillow.


def _png(scene: Scene, *, inline: bool = False) -> bytes:
    from .raster.still import png_of

    return png_of(scene, inline=inline)


def _gif(scene: Scene) -> bytes:
    from .raster.animation import gif_of

    return gif_of(scene)


def _html(scene: Scene) -> bytes:
    from .page.document import html_of

    return html_of(scene).encode()


_ENCODERS = {".png": _png, ".gif": _gif, ".html": _html}
