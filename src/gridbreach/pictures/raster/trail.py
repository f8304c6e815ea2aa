"""A route's line, drawn up to some moment."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from gridbreach.pictures import palette
from gridbreach.pictures.lanes import line_of
from gridbreach.pictures.panel import Play

from .scale import Scale

# Smoothing multiplies the pixels by up to 9, so large maps get less of it.
_SMOOTHING_PIXELS = 16_000_000
_MOST_ROUNDED_JOINTS = 5000
_STEPS_PER_ARROW = 3


class Trail:
    """Keeps what it has drawn, so each frame of an animation adds only its own steps."""

    def __init__(self, play: Play, scale: Scale, size: tuple[int, int]) -> None:
        self._line, self._scale = line_of(play, curved=scale.detailed), scale
        self._smoothing = int(np.clip((_SMOOTHING_PIXELS / (size[0] * size[1])) ** 0.5, 1, 3))
        self._points = (self._line.points * scale.zoom + scale.pixel(0, 0)) * self._smoothing
        # A route that fills a huge maze must stay thin, or it would hide the maze.
        uncrowded = scale.width * scale.height / (8 * max(1, play.length) * scale.zoom)
        width = 0.2 * scale.cell if scale.detailed else max(1, 0.4 * scale.cell, min(scale.em / 5, uncrowded))
        self._width = width * self._smoothing
        layers = (Image.new("RGBA", (size[0] * self._smoothing, size[1] * self._smoothing)) for _ in range(2))
        self._casing, self._ink = layers
        self._drawn = 0
        self.doubles_back = bool(self._line.again.any())

    def mover_at(self, moment: int) -> tuple[float, float]:
        x, y = self._points[moment * self._line.per_step] / self._smoothing
        return x, y

    def draw(self, image: Image.Image, moment: int) -> None:
        """Draw the steps up to `moment`, which must not be earlier than at the last call."""
        again, per_step = self._line.again, self._line.per_step
        turns = self._drawn + 1 + np.flatnonzero(np.diff(again[self._drawn : moment]))
        for first, last in pairwise([self._drawn, *turns.tolist(), moment]) if moment > self._drawn else ():
            points = self._points[first * per_step : last * per_step + 1]
            if self._width >= 2 * self._smoothing:
                _stroke(self._casing, points, palette.WHITE, 1.55 * self._width)
            colour = palette.RETURN if again[first] else palette.ROUTE
            _stroke(self._ink, points, colour, self._width)
            if per_step > 1:
                self._arrows(range(first, last), colour)
        self._drawn = moment
        for layer in (self._casing, self._ink):
            smooth = layer.reduce(self._smoothing)
            image.paste(smooth, mask=smooth)

    def _arrows(self, steps: range, colour: palette.Colour) -> None:
        per_step = self._line.per_step
        for step in steps:
            if step % _STEPS_PER_ARROW == 1:
                middle = step * per_step + per_step // 2
                centre = complex(*self._points[middle])
                heading = complex(*(self._points[middle + 1] - self._points[middle - 1]))
                heading *= self._width / abs(heading)
                for layer, size, fill in ((self._casing, 1.4, palette.WHITE), (self._ink, 1, colour)):
                    corners = (
                        centre + heading * size * corner for corner in (1.25, -0.6 + 1.1j, -0.6 - 1.1j)
                    )
                    ImageDraw.Draw(layer).polygon([(z.real, z.imag) for z in corners], fill)


def _stroke(layer: Image.Image, points: NDArray[np.float64], colour: palette.Colour, width: float) -> None:
    headings = np.arctan2(*np.diff(points, axis=0).T)
    bends = np.abs(np.diff(headings)) > 1e-6
    corners = points[np.concatenate([[True], bends, [True]])]
    pen = ImageDraw.Draw(layer)
    pen.line(corners.ravel().tolist(), colour, round(width))
    if width > 2 and len(corners) <= _MOST_ROUNDED_JOINTS:
        radius = (round(width) - 1) / 2
        for x, y in corners.tolist():
            pen.ellipse((x - radius, y - radius, x + radius, y + radius), colour)
