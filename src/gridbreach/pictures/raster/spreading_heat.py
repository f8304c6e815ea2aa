"""Heat that spreads, such as waves, at one moment."""

import numpy as np
from PIL import Image

from gridbreach.model.tiles import Wall
from gridbreach.pictures.panel import Heat
from gridbreach.pictures.tile_layer import TileLayer

from .backdrop import backdrop
from .scale import Scale
from .sprites import sprite, stamp


class SpreadingHeat:
    """Shows the map as it ends up where the heat has come, and as it began elsewhere."""

    def __init__(self, layer: TileLayer, scale: Scale, heat: Heat) -> None:
        self._scale, self._walls = scale, layer.where(Wall)
        self._moments = heat.values[:: scale.stride, :: scale.stride]
        self._before = backdrop(layer, scale, layer.bare, self._walls)
        self._after = backdrop(layer, scale, layer.colours, self._walls & ~layer.reached)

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
