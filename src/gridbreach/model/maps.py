"""The maps that a grid is made of, and an editor's objects on them."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

from .caching import cached_property
from .pickles import pickled
from .position import Pos, as_pos

DEFAULT_NAME = "level"
_MOST_LISTED = 12
_MOST_SPELT_OUT = 1_000_000


class MapArea(NamedTuple):
    """A rectangle of the grid. `origin` is the position that the map's editor shows for its top left cell."""

    name: str
    left: int
    top: int
    width: int
    height: int
    origin: tuple[int, int] = (0, 0)

    def holds(self, pos: Pos) -> bool:
        return 0 <= pos.x - self.left < self.width and 0 <= pos.y - self.top < self.height

    def __reduce__(self) -> tuple[Any, ...]:
        return pickled("MapArea", **self._asdict())


class EditorObject(NamedTuple):
    """An object of Tiled's or an entity of LDtk's. `cells` are positions on the grid."""

    map: str
    layer: str
    id: int | str
    name: str
    class_: str
    properties: Mapping[str, Any]
    cells: Sequence[Pos]

    def __reduce__(self) -> tuple[Any, ...]:
        return pickled("EditorObject", **self._asdict())


class Atlas:
    """It never changes, so copies of a grid share it.

    own_groups: the groups that a reader made up, one for each wide door. They mean nothing on another map.
    unread: how many objects of each kind no rule selected, the commonest first.
    """

    _coverage = b""

    def __init__(
        self,
        areas: tuple[MapArea, ...],
        objects: tuple[EditorObject, ...] = (),
        own_groups: frozenset[Hashable] = frozenset(),
        unread: Mapping[str, int] = {},
    ) -> None:
        self.areas, self.objects, self.own_groups, self.unread = areas, objects, own_groups, unread

    @cached_property
    def by_name(self) -> dict[str, MapArea]:
        return {area.name: area for area in self.areas}

    @cached_property
    def spelt_out_objects(self) -> tuple[EditorObject, ...]:
        """The objects with their cells as tuples, except for the large ones if there would be too many positions."""
        fit = sum(len(thing.cells) for thing in self.objects) <= _MOST_SPELT_OUT
        return tuple(
            thing._replace(cells=tuple(thing.cells))
            if fit or len(thing.cells) * len(self.objects) <= _MOST_SPELT_OUT
            else thing
            for thing in self.objects
        )

    @cached_property
    def names_maps(self) -> bool:
        """Whether a bare position would differ from what the editor shows."""
        first = self.areas[0]
        return len(self.areas) > 1 or first.origin != (first.left, first.top)

    def coverage(self, width: int, height: int) -> bytes:
        """Return whether each cell of the grid lies on a map, in reading order; or nothing if there is one map."""
        if len(self.areas) > 1 and not self._coverage:
            cells = bytearray(width * height)
            for area in self.areas:
                for y in range(area.top, area.top + area.height):
                    cells[y * width + area.left : y * width + area.left + area.width] = b"\1" * area.width
            self._coverage = bytes(cells)
        return self._coverage

    def area_named(self, name: str) -> MapArea:
        if (area := self.by_name.get(name)) is None:
            raise ValueError(f"there is no map {name!r}; {self._instead_of(name)}")
        return area

    def area_at(self, pos: Pos) -> MapArea | None:
        """Return None for a cell that lies between the maps."""
        return next((area for area in self.areas if area.holds(pos)), None)

    def at(self, name: str, x: int, y: int) -> Pos:
        area = self.area_named(name)
        (x, y), (left, top) = as_pos((x, y)), area.origin
        pos = Pos(area.left + x - left, area.top + y - top)
        if not area.holds(pos):
            span = f"({left}, {top}) to ({left + area.width - 1}, {top + area.height - 1})"
            raise ValueError(f"({x}, {y}) is off the map {name!r}, which runs from {span}")
        return pos

    def _instead_of(self, name: object) -> str:
        from difflib import get_close_matches

        if close := get_close_matches(str(name)[:200], self.by_name, n=1):
            return f"did you mean {close[0]!r}?"
        more = f" and {len(self.areas) - _MOST_LISTED:,} more" if len(self.areas) > _MOST_LISTED else ""
        return f"the maps are {', '.join(repr(area.name) for area in self.areas[:_MOST_LISTED])}{more}"

    def where(self, pos: Pos) -> tuple[str, int, int] | None:
        if (area := self.area_at(pos)) is None:
            return None
        return area.name, pos.x - area.left + area.origin[0], pos.y - area.top + area.origin[1]

    def place(self, pos: Pos) -> str:
        """Return a position as messages give it: "(4, 2)", or "cellar:4,2" where that would mislead."""
        if self.names_maps and (found := self.where(pos)):
            return "{}:{},{}".format(*found)
        return f"({pos.x}, {pos.y})"
