"""A scene as the JSON that the page's scripts read."""

import base64
import json
import zlib
from collections.abc import Sequence
from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridbreach.model.grid import Grid
from gridbreach.model.position import Pos
from gridbreach.model.tiles import Solid
from gridbreach.model.wording import number, printable
from gridbreach.pictures import palette
from gridbreach.pictures.art import art_in, opacity_of
from gridbreach.pictures.conditions import Condition, condition_of
from gridbreach.pictures.crop import Crop, crop_for
from gridbreach.pictures.icons import ICONS, Symbol, icon_when_gone, icon_when_met
from gridbreach.pictures.legend import Entry, legend_of
from gridbreach.pictures.marks import Mark, Marks
from gridbreach.pictures.panel import Effects, Holdings, Panel, Play
from gridbreach.pictures.pieces import COVERED_SHARE, Pieces
from gridbreach.pictures.route_line import line_of
from gridbreach.pictures.scene import Scene
from gridbreach.pictures.tile_layer import TileLayer
from gridbreach.pictures.wording import holding_words, object_words, tile_words

Json = dict[str, Any]

_MOST_DOUBLES = 1_000_000
# In cells. A larger object is a region, and not what the pointer is on.
_LARGEST_NAMED_OBJECT = 400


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
    crop = crop_for([*scene.panels, *scene.fixes])
    data = {
        "title": scene.title,
        "summary": scene.summary,
        "art": _art(scene.panels[0], crop, arrays),
        "objects": _objects(scene.panels[0].grid, arrays),
        "panels": [_panel(panel.animated(), crop, arrays) for panel in scene.panels],
        "fixes": [_panel(panel, crop, arrays) for panel in scene.fixes],
        "onFixes": scene.on_fixes,
    }
    return _packed(json_text({**data, "arrays": list(arrays.packed)}).encode())


def _art(panel: Panel, crop: Crop, arrays: _Arrays) -> list[tuple[str, int]]:
    """Return the name and the PNG of each map that has art. All the panels share them."""
    found = []
    for part, image in art_in(panel, crop.part_of):
        image.save(file := BytesIO(), "PNG")
        found.append((printable(part.name), arrays.add(np.frombuffer(file.getvalue(), np.uint8))))
    return found


def _objects(grid: Grid, arrays: _Arrays) -> Json:
    """Return the editor's objects as marks that are not drawn, the smallest first."""
    small = (thing for thing in grid._atlas.objects if 0 < len(thing.cells) <= _LARGEST_NAMED_OBJECT)
    things = sorted(small, key=lambda thing: len(thing.cells))
    return _with_cells([({"words": object_words(thing)}, thing.cells) for thing in things], arrays)


def _with_cells(kinds: Sequence[tuple[Json, Sequence[Pos]]], arrays: _Arrays) -> Json:
    """`cells` has the x and y of each cell of each kind in turn, and each kind says how many are its own."""
    return {
        "kinds": [{**kind, "count": len(cells)} for kind, cells in kinds],
        "cells": arrays.add(np.array([pos for _, cells in kinds for pos in cells], int)),
    }


def json_text(data: object) -> str:
    """Return JSON with no "<" in it, so that no name can close the element that holds it."""
    return json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")


def theme() -> Json:
    """Return the icons and colours, which all the scenes of a page share."""
    colours = (
        "PAPER",
        "FAINT",
        "INK",
        "WHITE",
        "GOLD",
        "TEXT",
        "FLOOR",
        "PIT",
        "BLAST",
        "ROUTE",
        "RETURN",
        "FLAGS",
        "HEAT",
    )
    return {
        "icons": {
            name: {"shapes": [_shape(*shape) for shape in shapes], "label": label, "spans": spans}
            for name, (shapes, label, spans) in ICONS.items()
        },
        "palette": {name.lower(): getattr(palette, name) for name in colours},
        "coveredShare": COVERED_SHARE,
    }


def _shape(points: list[tuple[float, float]], fill: str | None, edge: str | None, width: float) -> Json:
    return {"points": np.round(points, 3).tolist(), "fill": fill, "edge": edge, "width": width}


def _panel(panel: Panel, crop: Crop, arrays: _Arrays) -> Json:
    layer, heat = TileLayer(panel), panel.heat
    marks, pieces, atlas = Marks(layer), Pieces(layer), panel.grid._atlas
    layers = {
        "looks": layer.looks,
        "bare": layer.bare,
        "colours": layer.colours,
        "bareOpacity": opacity_of(layer, answered=False) if panel.art else None,
        "opacity": opacity_of(layer, answered=True) if panel.art else None,
        "amounts": layer.amounts if any(map(layer.amount_name, layer.tiles)) else None,
        "reached": panel.reached,
        "firstPieces": pieces.at_start if pieces else None,
        "values": heat.values if heat else None,
    }
    return {
        **crop._asdict(),
        "heading": panel.tab or panel.heading,
        "summary": panel.summary,
        "notes": panel.notes,
        "duration": panel.duration,
        "maps": [{**part._asdict(), "name": printable(part.name)} for part in map(crop.part_of, atlas.areas) if part],
        "namesMaps": atlas.names_maps,
        "isJoined": len(atlas.areas) > 1,
        "events": [{**event._asdict(), "place": panel.place(event.pos)} for event in panel.events],
        "tiles": {look: _look(look, layer, marks) for look in layer.tiles},
        "marks": _with_cells([(_mark(mark, marks), cells) for mark, cells in marks.cells.items()], arrays),
        "pieces": _pieces(pieces),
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
        "legend": list(map(_entry, legend_of(layer, marks, pieces, is_replay=True))),
    }


def _entry(entry: Entry) -> Json:
    symbol, extras = entry.symbol and _symbol(entry.symbol), list(map(_symbol, entry.extras))
    return {**entry._asdict(), "symbol": symbol, "extras": extras}


def _pieces(pieces: Pieces) -> Json:
    kinds = [
        {**piece._asdict(), "pit": piece.pit and _symbol(piece.pit), "block": list(map(_symbol, piece.block))}
        for piece in pieces.kinds
    ]
    return {"kinds": kinds, "moves": pieces.moves}


def _symbol(symbol: Symbol) -> Json:
    return {**symbol._asdict(), "ink": palette.ink_on(symbol.colour)}


def _look(look: int, layer: TileLayer, marks: Marks) -> Json:
    tile, pattern = layer.tiles[look], layer.patterns.get(look)
    symbol = pattern or layer.symbol_of(tile)
    return {
        **_symbol(symbol),
        "icon": symbol.icon if symbol.icon in ICONS else None,
        "words": tile_words(tile),
        "solid": isinstance(tile, Solid),
        "texture": _symbol(layer.textures[look]) if look in layer.textures else None,
        "dot": None if pattern else layer.dot_colour(tile),
        "amount": layer.amount_name(look),
        "turns": _turns(condition_of(tile), marks),
        "whenMet": icon_when_met(tile),
        "whenGone": icon_when_gone(tile),
        "openFill": layer.fill_of(look, is_open=True) if look in layer.lakes else None,
    }


def _turns(condition: Condition | None, marks: Marks) -> list[int] | None:
    return None if condition is None else marks.timeline.turns[condition]


def _mark(mark: Mark, marks: Marks) -> Json:
    return {
        **_symbol(mark.symbol),
        "kind": mark.kind,
        "words": mark.words,
        "turns": _turns(mark.condition, marks),
        "whenMet": mark.when_met,
        "otherEnd": mark.other_end,
        "isPinned": mark.is_pinned,
    }


def _play(play: Play, arrays: _Arrays) -> Json:
    line = line_of(play)
    layers: dict[str, NDArray[Any]] = {
        "xy": play.route.xy[play.walked],
        "walked": play.walked,
        "costs": play.costs,
        "points": line.points.astype(np.float32),
        "again": line.again,
        "jumps": line.jumps,
    }
    return {
        "size": play.size,
        "broken": play.route.broken,
        "perStep": line.per_step,
        "layers": {name: arrays.add(array) for name, array in layers.items()},
    }


def _effects(effects: Effects, layer: TileLayer) -> Json:
    return {
        "holdings": _holdings(effects.holdings, layer),
        "changes": [
            {"moment": moment, "cells": cells, "holdings": _holdings(holdings, layer), "push": push}
            for moment, cells, holdings, _, push in effects.changes
        ],
    }


def _holdings(holdings: Holdings, layer: TileLayer) -> list[tuple[str, Json | None]]:
    """Return how to show each item, or None for an item that has run out."""
    return [
        (repr(item), {**_symbol(layer.holding_symbol(item)), "words": holding_words(item, count)} if count else None)
        for item, count in holdings.items()
    ]
