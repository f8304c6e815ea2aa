"""A scene as the JSON that the page's scripts read."""

import base64
import json
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridbreach.model.tiles import Door, Key, Solid, Tile
from gridbreach.model.wording import number
from gridbreach.pictures import palette
from gridbreach.pictures.crop import Crop, crop_for
from gridbreach.pictures.icons import ICONS, icon_name
from gridbreach.pictures.legend import legend_of
from gridbreach.pictures.panel import Effects, Holdings, Panel, Play
from gridbreach.pictures.route_line import line_of
from gridbreach.pictures.scene import Scene
from gridbreach.pictures.tile_layer import TileLayer
from gridbreach.pictures.wording import holding_words, tile_words

Json = dict[str, Any]

_MOST_DOUBLES = 1_000_000


class _Arrays:
    """The page's arrays, compressed. Panels refer to them by number, and share those that are equal."""

    def __init__(self) -> None:
        self.packed: dict[tuple[str, str], int] = {}

    def add(self, array: NDArray[Any]) -> int:
        if array.dtype.kind == "b":
            array = array.view(np.uint8)
        elif array.dtype.kind == "f" and array.size > _MOST_DOUBLES:
            with np.errstate(over="ignore"):
                array = array.astype(np.float32)
        elif array.dtype.kind in "iu" and array.itemsize > 4:
            array = array.astype(np.int32)
        content = _packed(array.astype(array.dtype.newbyteorder("<"), copy=False).tobytes())
        kind = f"{array.dtype.name.capitalize()}Array"
        return self.packed.setdefault((kind, content), len(self.packed))


def _packed(content: bytes) -> str:
    return base64.b64encode(zlib.compress(content, 3)).decode()


def packed_scene(scene: Scene) -> str:
    """Return a scene as compressed JSON in base 64, which a page unpacks only when it shows the scene."""
    arrays = _Arrays()
    crop = crop_for([*scene.panels, *(scene.fixes or ())])
    data = {
        "title": scene.title,
        "summary": scene.summary,
        "panels": [_panel(panel.animated(), crop, arrays) for panel in scene.panels],
        "fixes": None if scene.fixes is None else [_panel(panel, crop, arrays) for panel in scene.fixes],
    }
    return _packed(json_text({**data, "arrays": list(arrays.packed)}).encode())


def json_text(data: object) -> str:
    """Return JSON with no "<" in it, so that no name can close the element that holds it."""
    return json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")


def theme() -> Json:
    """Return the icons and colours, which all the scenes of a page share."""
    colours = ("PAPER", "FAINT", "INK", "WHITE", "GOLD", "FLOOR", "BLAST", "ROUTE", "RETURN", "FLAGS", "HEAT")
    return {
        "icons": {
            name: {"shapes": [_shape(*shape) for shape in shapes], "label": label}
            for name, (shapes, label) in ICONS.items()
        },
        "palette": {name.lower(): getattr(palette, name) for name in colours},
    }


def _shape(points: list[tuple[float, float]], fill: str | None, edge: str | None, width: float) -> Json:
    return {"points": np.round(points, 3).tolist(), "fill": fill, "edge": edge, "width": width}


def _panel(panel: Panel, crop: Crop, arrays: _Arrays) -> Json:
    layer, heat = TileLayer(panel), panel.heat
    layers = {
        "looks": layer.looks,
        "bare": layer.bare,
        "colours": layer.colours,
        "amounts": layer.amounts if any(map(layer.amount_name, layer.tiles)) else None,
        "reached": panel.reached,
        "values": heat.values if heat else None,
    }
    return {
        **crop._asdict(),
        "heading": panel.heading,
        "summary": panel.summary,
        "notes": panel.notes,
        "duration": panel.duration,
        "events": [event._asdict() for event in panel.events],
        "tiles": {
            look: {**_tile(tile, layer), "amount": layer.amount_name(look)} for look, tile in layer.tiles.items()
        },
        "pins": layer.pins(),
        "layers": {name: arrays.add(crop.of(array)) for name, array in layers.items() if array is not None},
        "heat": heat
        and {
            "caption": heat.caption,
            "low": number(heat.low),
            "high": number(heat.high),
            "spreads": heat.spreads,
        },
        "play": panel.play and _play(panel.play, arrays),
        "effects": panel.effects and _effects(panel.effects, layer),
        "legend": [{**entry._asdict(), "tile": entry.tile and _tile(entry.tile, layer)} for entry in legend_of(layer)],
    }


def _tile(tile: Tile, layer: TileLayer) -> Json:
    dot = layer.dot_colour(tile)
    return {
        "words": tile_words(tile),
        "icon": icon_name(tile) if icon_name(tile) in ICONS else None,
        "solid": isinstance(tile, Solid),
        "colour": dot,
        "ink": dot and palette.ink_on(dot),
        "label": layer.label_of(tile) if isinstance(tile, Key | Door) else None,
    }


def _play(play: Play, arrays: _Arrays) -> Json:
    line = line_of(play)
    layers: dict[str, NDArray[Any]] = {
        "xy": play.route.xy,
        "costs": play.costs,
        "points": line.points.astype(np.float32),
        "again": line.again,
    }
    return {
        "size": play.size,
        "perStep": line.per_step,
        "layers": {name: arrays.add(array) for name, array in layers.items()},
    }


def _effects(effects: Effects, layer: TileLayer) -> Json:
    return {
        "holdings": _holdings(effects.holdings, layer),
        "changes": [
            {"moment": moment, "cells": cells, "holdings": _holdings(holdings, layer)}
            for moment, cells, holdings in effects.changes
        ],
    }


def _holdings(holdings: Holdings, layer: TileLayer) -> list[tuple[str, Json | None]]:
    """Return how to show each item, or None for an item that has run out."""
    return [
        (repr(item), {**_tile(item, layer), "words": holding_words(item, count)} if count else None)
        for item, count in holdings.items()
    ]
