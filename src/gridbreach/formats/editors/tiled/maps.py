"""A Tiled map as an editor map."""

import math
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from ...errors import MAX_NESTING, TOO_DEEP, check_size, excerpt
from ...files import Trail
from ...legend.match_rules import Thing
from ..editor_map import Area, EditorMap, Figure, Patch
from ..records import SAVE_AGAIN, Record
from ..shapes import Point
from .layer_data import gids_of
from .objects import Objects
from .projection import Projection
from .tilesets import Tilesets

_Box = tuple[int, int, int, int]


class _Block(NamedTuple):
    """A tile layer, or one chunk of it, that is not yet unpacked."""

    record: Record
    layer: Record
    thing_of: Callable[[int], Thing]
    corner: Point


def tiled_map(document: Record, name: str) -> EditorMap:
    projection, trail = _projection(document), Trail([name])
    infinite = document.get("infinite") in (True, "1", "true")
    box = None if infinite else (0, 0, *document.size("width", "height", "the map"))
    tilesets = Tilesets(document.records("tilesets"), trail)
    objects = Objects(tilesets, projection, trail)
    items: list[_Block | Figure] = []
    for layer, path, offset in _layers(document, (), (0, 0), projection):
        if layer.get("type") == "tilelayer":
            items.extend(_blocks(layer, _tile_things(layer, path, tilesets), offset, infinite))
        else:
            items.extend(objects.figure(record, path, offset) for record in layer.records("objects"))
    left, top, right, bottom = box or _extent(items) or (0, 0, *document.size("width", "height", "the map"))
    width, height = right - left, bottom - top
    check_size(width, height, document.place())
    return EditorMap(width, height, [Area(0, 0, width, height, (_placed(item, left, top) for item in items))])


def _projection(document: Record) -> Projection:
    orientation = document.text("orientation", "orthogonal")
    if orientation not in ("orthogonal", "isometric"):
        raise document.error(
            f"the map's orientation is {excerpt(orientation)}, and only square grids can be read; "
            "use an orthogonal or isometric map",
            "orientation",
        )
    width, height = document.integer("tilewidth", least=1), document.integer("tileheight", least=1)
    return Projection(width, height, orientation == "isometric")


def _layers(
    group: Record, path: tuple[str, ...], offset: Point, projection: Projection
) -> Iterator[tuple[Record, tuple[str, ...], Point]]:
    """Yield the tile and object layers, bottom first, with their paths and their whole offsets in cells."""
    if len(path) > MAX_NESTING:
        raise group.error(TOO_DEEP)
    for layer in group.records("layers"):
        x, y = projection.from_screen(layer.number("offsetx", 0), layer.number("offsety", 0))
        inner_path, inner_offset = (*path, layer.text("name", "")), (offset[0] + x, offset[1] + y)
        kind = layer.text("type")
        if kind == "group":
            yield from _layers(layer, inner_path, inner_offset, projection)
        elif kind in ("tilelayer", "objectgroup"):
            yield layer, inner_path, inner_offset
        elif kind != "imagelayer":
            raise layer.error(f"unknown type of layer {excerpt(kind)}; {SAVE_AGAIN}", "type")


def _tile_things(layer: Record, path: tuple[str, ...], tilesets: Tilesets) -> Callable[[int], Thing]:
    @cache
    def thing_of(gid: int) -> Thing:
        tile = tilesets.tile(gid, layer)
        return Thing(
            "tile",
            path,
            layer.place,
            tile.id,
            tile.class_name,
            properties=tile.properties,
            collision=tile.collision,
        )

    return thing_of


def _blocks(layer: Record, thing_of: Callable[[int], Thing], offset: Point, infinite: bool) -> Iterator[_Block]:
    data = layer.get("data", "")
    # On an infinite map, a layer with no tiles has no chunks and no data.
    chunked = "chunks" in layer or (infinite and not (data.strip() if isinstance(data, str) else data))
    for record in layer.records("chunks") if chunked else [layer]:
        record.size("width", "height", "this layer")
        yield _Block(record, layer, thing_of, (offset[0] + record.integer("x", 0), offset[1] + record.integer("y", 0)))


def _extent(items: list[_Block | Figure]) -> _Box | None:
    """Return the cells that an infinite map's chunks and objects span."""
    if not items:
        return None
    lefts, tops, rights, bottoms = zip(*map(_box, items), strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def _box(item: _Block | Figure) -> _Box:
    if isinstance(item, _Block):
        left, top = (math.ceil(edge - 0.5) for edge in item.corner)
        return left, top, left + item.record.integer("width"), top + item.record.integer("height")
    left, top, right, bottom = (math.ceil(edge - 0.5) for edge in item.outline.box())
    x, y = item.outline.centre_cell()
    return min(left, x), min(top, y), max(right, x + 1), max(bottom, y + 1)


def _placed(item: _Block | Figure, left: int, top: int) -> Patch | Figure:
    if isinstance(item, Figure):
        return Figure(item.thing, item.outline.moved(-left, -top))
    return Patch(gids_of(item.record, item.layer), item.thing_of, item.corner[0] - left, item.corner[1] - top)
