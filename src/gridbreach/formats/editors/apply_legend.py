"""A legend's rules applied to an editor map."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import islice, starmap
from typing import Any

import numpy as np

from gridbreach.model.grid import Grid, grid_from_palette
from gridbreach.model.maps import Atlas, EditorObject, MapArea
from gridbreach.model.position import Pos
from gridbreach.model.tiles import Start, Tile

from ..legend.blanks import NAME_LISTS
from ..links.from_rules import RuleWiring, with_names
from ..request import Request, without_starts
from .canvas import Canvas, Placed
from .editor_map import Area, EditorMap
from .object_warnings import object_warnings
from .palette import Palette

# A larger object is a backdrop, and a position for each of its cells would outweigh the grid many times.
MAX_OBJECT_CELLS = 100_000


def apply_legend(editor_map: EditorMap, request: Request) -> Grid:
    """Return the grid of an editor map, and add any warnings to the request's notes."""
    palette, name = Palette(request, editor_map.references), request.name
    canvas = Canvas(editor_map, len(request.legend.rules), palette.tiles, palette.stroke_of)
    painted = [canvas.paint(area) for area in editor_map.areas]
    wiring = RuleWiring(canvas, palette)
    for each in painted:
        wiring.read(each)
    marks = (
        (divmod(int(cell), editor_map.width)[::-1], thing)
        for index, thing in palette.things.items()
        if isinstance(palette.tiles[index], Start)
        for cell in np.flatnonzero(canvas.indices == index)[:2]
    )
    starts = list(islice(marks, 2))
    remarks = [*palette.remarks, *canvas.remarks, *wiring.remarks, *object_warnings(canvas, palette.things)]
    if not starts and not request.start_given:
        remarks += palette.hidden_starts(canvas)
    request.notes.extend(f"{name}: {remark}" for remark in dict.fromkeys(remarks))
    request.used_rules.update(palette.used)
    if len(starts) > 1 and not request.start_given:
        (first, _), (second, thing) = starts
        raise thing.place().error(
            f"{thing} is a second start, at {second}, after the one at {first}; "
            "narrow the rule, pick one level, or pass --from"
        )
    tiles = without_starts(palette.tiles) if len(starts) > 1 else palette.tiles
    renamed = {each: f"{request.stem}:{each}" for each in palette.from_ids} if request.one_of_several else {}
    if renamed:
        tiles = [_with_names(tile, renamed) for tile in tiles]
    grid = grid_from_palette(editor_map.width, editor_map.height, canvas.indices.ravel(), tiles)
    wiring.lay(grid, request.pending, renamed)
    areas = tuple(MapArea(*area[:5], area.origin) for area in editor_map.areas)
    objects = tuple(_editor_object(placed, each.area) for each in painted for placed in each.objects)
    grid._own_atlas = Atlas(areas, objects, frozenset(palette.own_groups))
    return grid


def _with_names(tile: Any, renamed: Mapping[str, str]) -> Tile:
    """Return a tile with other names for some of its keys, flags and groups."""
    changes: dict[str, Any] = {}
    for key, value in vars(tile).items():
        if key in ("name", "key", "group"):
            changes[key] = renamed.get(value, value)
        elif key == "needs":
            changes[key] = with_names(value, renamed)
        elif key in NAME_LISTS:
            changes[key] = [renamed.get(name, name) for name in value]
    changed: Tile = replace(tile, **changes) if changes else tile
    return changed


def _editor_object(placed: Placed, area: Area) -> EditorObject:
    thing, cells = placed.figure.thing, placed.cells
    is_listed = cells and (cells.mask.size <= MAX_OBJECT_CELLS or np.count_nonzero(cells.mask) <= MAX_OBJECT_CELLS)
    return EditorObject(
        area.name,
        "/".join(thing.layer.path),
        "" if thing.id is None else thing.id,
        thing.name,
        thing.class_name,
        {name: _plain(value) for name, value in thing.properties.items()},
        tuple(starmap(Pos, cells.positions(area.left, area.top))) if cells and is_listed else (),
    )


def _plain(value: object) -> object:
    """Return a property's value without the reader's own types, which must not get into pickles."""
    if isinstance(value, dict):
        return {name: _plain(member) for name, member in value.items()}
    if isinstance(value, list):
        return list(map(_plain, value))
    return str(value) if isinstance(value, str) else value
