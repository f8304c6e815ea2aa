"""Heat that spreads, such as waves, at one moment."""

import numpy as np
from PIL import Image

from gridbreach.model.tiles import Wall
from gridbreach.pictures.ground import Ground
from gridbreach.pictures.panel import Heat

from .backdrop import backdrop
from .scale import Scale
from .sprites import sprite, stamp


class Flood:
    """Shows the map as it ends up where the heat has come, and as it began elsewhere."""

    def __init__(self, ground: Ground, scale: Scale, heat: Heat) -> None:
        self._scale, self._walls = scale, ground.where(Wall)
        self._moments = heat.values[:: scale.stride, :: scale.stride]
        self._before = backdrop(ground, scale, ground.bare, self._walls)
        self._after = backdrop(ground, scale, ground.colours, self._walls & ~ground.reached)

    def at(self, moment: int) -> Image.Image:
        scale = self._scale
        covered = Image.new("1", self._before.size)
        cells = (self._moments > 0) & (self._moments <= moment)
        left, top = map(round, scale.pixel(0, 0))
        covered.paste(Image.fromarray(scale.enlarged(cells)), (left, top))
        image = Image.composite(self._after, self._before, covered)
        if moment and scale.detailed:
            for y, x in np.argwhere((self._moments == moment) & self._walls).tolist():
                stamp(image, sprite("rubble", scale.icon), *scale.centre((x, y)))
        return image
