"""Objects: what they inherit from templates and tiles, and where they lie."""

from typing import NamedTuple

from ...files import Trail
from ...legend.match_rules import Thing
from ..editor_map import Figure
from ..records import SAVE_AGAIN, Record
from ..shapes import Outline, Point, rectangle, rounded_rectangle
from .documents import class_of, properties_of, referenced
from .layer_data import GID_MASK
from .projection import Projection
from .tilesets import TileFacts, Tilesets

_SHAPES = ("polygon", "polyline", "ellipse", "capsule", "point")


class _Lineage(NamedTuple):
    """An object, followed by the templates that it comes from."""

    records: list[Record]
    tile: TileFacts | None

    def giving(self, *keys: str) -> Record:
        """Return the first record that sets any of these fields, or else the object's own."""
        return next((record for record in self.records if any(key in record for key in keys)), self.records[0])

    def number(self, key: str) -> float:
        return self.giving(key).number(key, 0)


class Objects:
    """Reads the objects of one map."""

    def __init__(self, tilesets: Tilesets, projection: Projection, trail: Trail) -> None:
        self._tilesets, self._projection, self._trail = tilesets, projection, trail
        self._templates: dict[tuple[str, str], _Lineage] = {}

    def figure(self, record: Record, layer: tuple[str, ...], offset: Point) -> Figure:
        lineage = self._lineage(record, self._tilesets, self._trail)
        tile = lineage.tile
        properties = dict(tile.properties) if tile else {}
        for source in reversed(lineage.records):
            properties |= properties_of(source)
        thing = Thing(
            "object",
            layer,
            record.place,
            value=tile.id if tile else None,
            class_name=next(filter(None, map(class_of, lineage.records)), tile.class_name if tile else ""),
            name=lineage.giving("name").text("name", ""),
            properties=properties,
            collision=bool(tile and tile.collision),
            identity=f"id {record.integer('id')}" if "id" in record else "",
        )
        outline = self._picture(lineage, tile) if tile else self._shape(lineage)
        if degrees := lineage.number("rotation"):
            outline = outline._replace(points=[self._projection.turned(point, degrees) for point in outline.points])
        x, y = self._projection.from_map(record.number("x", 0), record.number("y", 0))
        return Figure(thing, outline.moved(x + offset[0], y + offset[1]))

    def _lineage(self, record: Record, tilesets: Tilesets, trail: Trail) -> _Lineage:
        inherited = self._template(record, trail) if "template" in record else _Lineage([], None)
        gid = record.integer("gid", 0, least=0) & GID_MASK
        return _Lineage([record, *inherited.records], tilesets.tile(gid, record) if gid else inherited.tile)

    def _template(self, record: Record, trail: Trail) -> _Lineage:
        key = trail[-1], record.text("template")
        if key not in self._templates:
            template, trail = referenced(record, "template", "template", trail)
            if "object" not in template:
                raise template.wrong("object", "an object")
            # A template's gid counts in its own tileset, not in the map's.
            tilesets = Tilesets([template.record("tileset")] if "tileset" in template else [], trail)
            self._templates[key] = self._lineage(template.record("object"), tilesets, trail)
        return self._templates[key]

    def _shape(self, lineage: _Lineage) -> Outline:
        """Return the outline of a plain object, in cells from its position."""
        width, height, record = lineage.number("width"), lineage.number("height"), lineage.giving(*_SHAPES)
        shape = next((shape for shape in _SHAPES if record.get(shape, False) is not False), "rectangle")
        if shape in ("polygon", "polyline"):
            points = [(point.number("x"), point.number("y")) for point in record.records(shape)]
            if not points:
                raise record.error(f"this {shape} has no points; {SAVE_AGAIN}")
        elif shape == "ellipse":
            points = rounded_rectangle(width, height, width / 2, height / 2)
        elif shape == "capsule":
            points = rounded_rectangle(width, height, min(width, height) / 2, min(width, height) / 2)
        else:
            points = [(0, 0)] if shape == "point" else rectangle(0, 0, width, height)
        return Outline([self._projection.from_map(*point) for point in points], closed=shape != "polyline")

    def _picture(self, lineage: _Lineage, tile: TileFacts) -> Outline:
        """Return the outline of a tile object, in cells from its position."""
        projection = self._projection
        width, height = lineage.number("width") or tile.width, lineage.number("height") or tile.height
        alignment = tile.alignment
        if alignment == "unspecified":
            alignment = "bottom" if projection.isometric else "bottomleft"
        left = -width * (0 if "left" in alignment else 1 if "right" in alignment else 0.5)
        top = -height * (0 if "top" in alignment else 1 if "bottom" in alignment else 0.5)
        if not projection.isometric:
            return Outline([projection.from_screen(*point) for point in rectangle(left, top, width, height)])
        # The picture stands upright, on a diamond as wide as itself whose lowest corner is its foot.
        x, y = projection.from_screen(left + width / 2, top + height)
        side = width / projection.tile_width
        return Outline(rectangle(x - side, y - side, side, side))
