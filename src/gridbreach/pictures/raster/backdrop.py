"""The part of a map that lies under the route: rock, floor, patterns and heat."""

import math

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from gridbreach.model.tiles import Solid, Wall
from gridbreach.pictures import palette
from gridbreach.pictures.art import OPAQUE, art_in, opacity_of
from gridbreach.pictures.panel import Heat
from gridbreach.pictures.tile_layer import TileLayer

from .axes import draw_axes
from .lettering import write
from .scale import Scale
from .sprites import sprite, sprite_of, stamp

_SMALLEST_NUMBERED_CELL = 28
_MOST_NUMBERED_CELLS = 2500


def backdrop(
    layer: TileLayer,
    scale: Scale,
    lakes: frozenset[int],
    *,
    answered: bool = True,
    fallen: NDArray[np.bool_] | None = None,
) -> Image.Image:
    """Return the map with its axes.

    lakes, fallen: the lakes that are open, and the walls that are down.
    answered: whether to show the panel's heat or region.
    """
    colours = layer.with_open(lakes, layer.colours if answered else layer.bare)
    cells = _in_relief(layer, scale, colours) if scale.detailed else _to_scale(layer.dotted(colours), scale)
    if layer.panel.art:
        opacity = opacity_of(layer, answered=answered)
        if not scale.detailed:
            opacity[layer.iconic] = OPAQUE
        cells = Image.composite(cells, _art(layer, scale), _to_scale(opacity, scale))
    for look, symbol in (*layer.patterns.items(), *layer.textures.items()) if scale.detailed else ():
        pattern, chosen = sprite_of(symbol, scale.cell), layer.looks == look
        for y, x in np.argwhere(scale.crop.of(chosen if fallen is None else chosen & ~fallen)).tolist():
            stamp(cells, pattern, (x + 0.5) * scale.cell, (y + 0.5) * scale.cell)
    left, top = scale.corner
    image = Image.new("RGB", (scale.sheet_width, top + scale.height + scale.em), palette.PAPER)
    image.paste(cells, (left, top))
    draw_axes(image, scale, layer.panel.grid._atlas.areas)
    return image


def _to_scale(cells: NDArray[np.uint8], scale: Scale) -> Image.Image:
    image = Image.fromarray(scale.crop.of(cells)).reduce(scale.stride)
    return image.resize((scale.width, scale.height), Image.Resampling.NEAREST)


def _art(layer: TileLayer, scale: Scale) -> Image.Image:
    from gridbreach.formats.art.renderer import resized

    image = Image.new("RGB", (scale.width, scale.height), palette.SOLID)
    for part, art in art_in(layer.panel, scale.crop.part_of):
        left, top = np.subtract(scale.pixel(part.left, part.top), scale.corner).astype(int).tolist()
        image.paste(
            resized(art, (math.ceil(part.width * scale.zoom), math.ceil(part.height * scale.zoom))), (left, top)
        )
    return image


def _in_relief(layer: TileLayer, scale: Scale, colours: NDArray[np.uint8]) -> Image.Image:
    """Score the floor into tiles, give the rock a rim, and let it cast a shadow."""
    cell = scale.cell
    pixels = scale.enlarged(scale.crop.of(colours))
    rock = scale.enlarged(scale.crop.of(layer.where(Solid)))
    shade = np.zeros(rock.shape, np.uint8)
    shade[::cell] = shade[:, ::cell] = 22
    shadow, rim = max(1, cell // 7), max(1, cell // 14)
    shade[shadow:][rock[:-shadow]] = 44
    shade[rock] = 0
    near_floor = np.pad(~rock, rim)
    near_floor = near_floor[: -2 * rim] | near_floor[2 * rim :]
    near_floor = near_floor[:, : -2 * rim] | near_floor[:, 2 * rim :]
    if len(layer.panel.grid.maps) > 1:
        near_floor &= ~scale.enlarged(scale.crop.of(layer.between_maps))
    pixels[rock & near_floor] = palette.rgb(palette.SOLID_EDGE)
    image = Image.fromarray(pixels)
    image.paste(palette.INK, mask=Image.fromarray(shade))
    return image


def write_heat(image: Image.Image, layer: TileLayer, scale: Scale, heat: Heat) -> None:
    """Write each cell's number on it, if there is room."""
    chosen = layer.numbered_cells
    if scale.cell < _SMALLEST_NUMBERED_CELL or chosen.sum() > _MOST_NUMBERED_CELLS or max(heat.high, -heat.low) >= 1000:
        return
    for y, x in np.argwhere(chosen).tolist():
        value, colour = heat.values[y, x], f"#{layer.colours[y, x].tobytes().hex()}"
        centre = scale.centre((x, y))
        if layer.numbered is Wall:
            stamp(image, sprite("plaque", scale.cell, colour), *centre)
        write(
            image,
            *centre,
            f"{value:.3g}",
            min(0.38 * scale.cell, 1.4 * scale.em),
            palette.ink_on(colour),
            "m",
        )
