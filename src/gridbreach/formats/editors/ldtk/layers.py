"""The layers of one LDtk level."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ...files import Trail, read_file
from ...legend.match_rules import Thing
from ...legend.properties import flattened
from ..editor_map import Figure, Patch, listed_numbers
from ..json_files import read_json
from ..records import SAVE_AGAIN, Record
from ..shapes import Outline, rectangle


class Definitions:
    """What a project says once about each kind of layer and entity."""

    def __init__(self, project: Record) -> None:
        self._blank, defs = project.blank(), project.record("defs")
        self._layers = {layer.integer("uid"): layer for layer in defs.records("layers")}
        self._entities = {entity.integer("uid"): entity for entity in defs.records("entities")}

    def value_names(self, layer: Record) -> dict[int, str]:
        values = self._layers.get(layer.integer("layerDefUid", -1), self._blank).records("intGridValues")
        # Old files number the values by their order.
        return {value.integer("value", n): value.text("identifier", "") for n, value in enumerate(values, start=1)}

    def entity(self, instance: Record) -> Record:
        return self._entities.get(instance.integer("defUid", -1), self._blank)


class Layer:
    def __init__(self, record: Record, level: str, definitions: Definitions) -> None:
        self._record, self._level, self._definitions = record, level, definitions
        self._path, self._kind = (record.text("__identifier"),), record.text("__type")
        self._names = definitions.value_names(record)
        self._thing_of = cache(self._cell_thing)
        self.cell_size = record.integer("__gridSize", least=1)
        self.has_cells = self._kind != "Entities"

    def contents(self, cell_size: int) -> Iterator[Patch | Figure]:
        """Yield what the layer holds, placed on a grid whose cells are `cell_size` pixels wide."""
        record = self._record
        left, top = (record.number(f"__pxTotalOffset{axis}", 0) / cell_size for axis in "XY")
        if not self.has_cells:
            for entity in record.records("entityInstances"):
                yield Figure(self._entity_thing(entity), self._outline(entity, cell_size).moved(left, top))
            return
        width, height = record.size("__cWid", "__cHei", "this layer")
        # The tiles that rules draw over an IntGrid are decoration, and their ids would clash with its values.
        planes = [self._values(width, height)] if self._kind == "IntGrid" else self._tiles(width, height)
        for numbers in planes:
            yield Patch(numbers, self._thing_of, left, top, self.cell_size / cell_size)

    def _cell_thing(self, number: int) -> Thing:
        if self._kind == "IntGrid":
            return Thing("value", self._path, self._record.place, number, name=self._names.get(number, ""))
        return Thing("tile", self._path, self._record.place, number - 1)

    def _values(self, width: int, height: int) -> NDArray[np.uint32]:
        if "intGridCsv" in self._record or "intGrid" not in self._record:
            return listed_numbers(self._record, "intGridCsv", width, height)
        numbers = np.zeros(width * height, np.uint32)
        for cell in self._record.records("intGrid"):
            # Old files list only the filled cells, and count values from 0.
            index = cell.integer("coordId", least=0)
            if index >= numbers.size:
                raise cell.error(f"this cell lies outside its {width} × {height} layer; {SAVE_AGAIN}")
            numbers[index] = _counted_from_one(cell, "v", least=-1)
        return numbers.reshape(height, width)

    def _tiles(self, width: int, height: int) -> Iterator[NDArray[np.uint32]]:
        """Yield the tiles' ids, each plus one. Tiles stacked on one cell go to separate planes."""
        heights: Counter[tuple[int, int]] = Counter()
        planes: dict[int, list[tuple[int, int, int]]] = {}
        for tile in [*self._record.records("autoLayerTiles"), *self._record.records("gridTiles")]:
            x, y = (math.floor(pixel / self.cell_size + 0.5) for pixel in tile.pair("px"))
            if 0 <= x < width and 0 <= y < height:
                planes.setdefault(heights[x, y], []).append((y, x, _counted_from_one(tile, "t", least=0)))
                heights[x, y] += 1
        for plane in planes.values():
            numbers = np.zeros((height, width), np.uint32)
            ys, xs, ids = np.array(plane).T
            numbers[ys, xs] = ids
            yield numbers

    def _entity_thing(self, entity: Record) -> Thing:
        fields = {field.text("__identifier"): field.get("__value") for field in entity.records("fieldInstances")}
        x, y = entity.pair("px")
        iid = f", iid {entity.text('iid')!r}" if "iid" in entity else ""
        return Thing(
            "object",
            self._path,
            entity.place,
            class_name=entity.text("__identifier"),
            properties=flattened(fields, entity.place),
            identity=f"at pixel {x:.0f}, {y:.0f} of {self._level!r}{iid}",
        )

    def _outline(self, entity: Record, cell_size: int) -> Outline:
        # Old files keep the size and the pivot only in the entity's definition.
        kind = self._definitions.entity(entity)
        width, height = (entity.number(side, kind.number(side, self.cell_size)) for side in ("width", "height"))
        across, down = entity.pair("__pivot", [kind.number("pivotX", 0), kind.number("pivotY", 0)])
        x, y = entity.pair("px")
        corners = rectangle(x - across * width, y - down * height, width, height)
        return Outline([(x / cell_size, y / cell_size) for x, y in corners])


def _counted_from_one(record: Record, key: str, least: int) -> int:
    number = record.integer(key, least=least) + 1
    if number >> 32:
        raise record.wrong(key, "below 2**32")
    return number


def layers_of(level: Record, definitions: Definitions, file: str) -> list[Layer]:
    """Return a level's layers, bottom first, from its own file if it has one."""
    name, trail = level.text("identifier"), Trail([file])
    while "layerInstances" not in level:
        if "externalRelPath" not in level:
            raise level.wrong("layerInstances", "a list")
        trail = trail.follow(level.text("externalRelPath"), "level file", level.place)
        level = read_json(read_file(trail[-1]), trail[-1])
    return [Layer(record, name, definitions) for record in reversed(level.records("layerInstances"))]
