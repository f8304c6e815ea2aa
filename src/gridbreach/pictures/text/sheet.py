"""One map of a grid as rows of text: its cells, a column or a row more wherever fences stand, and its rulers."""

from collections.abc import Iterator, Mapping

from gridbreach.model.maps import MapArea
from gridbreach.model.position import Pos
from gridbreach.pictures import palette

from .map import Span, TextMap

_SMALLEST_RULED_MAP = 11
_COLUMNS_BETWEEN_TICKS = 10


class Sheet:
    """`fences` has the `needs` of each fence, by its two cells."""

    def __init__(self, area: MapArea, fences: Mapping[tuple[Pos, Pos], Mapping[str, int]]) -> None:
        self.area = area
        self._fences = fences
        edges = [sorted(cells) for cells in fences if area.holds(cells[0]) and area.holds(cells[1])]
        # The cells that have a column of fences after them, or a row.
        self._gap_columns = {a.x for a, b in edges if a.y == b.y}
        self._gap_rows = {a.y for a, b in edges if a.x == b.x}

    def width(self, columns: int) -> int:
        return columns * self.area.width + len(self._gap_columns)

    @property
    def height(self) -> int:
        return self.area.height + len(self._gap_rows)

    def lines(self, text_map: TextMap, room: float, fatal: list[Pos]) -> Iterator[list[Span]]:
        area, width = self.area, self.width(text_map.columns)
        first = area.origin[1]
        margin = max(len(f"{y} ") for y in (first, first + area.height - 1))
        if (max(area.width, area.height) < _SMALLEST_RULED_MAP and area.origin == (0, 0)) or margin + width > room:
            margin = 0
        if margin:
            yield [Span(self._ruler(text_map.columns, margin, room), palette.FAINT)]
        pointer = Span(" <- fatal", palette.FLAGS["fatal"], bold=True)
        pointed = {pos.y for pos in fatal if area.holds(pos) and margin + width + len(pointer.text) <= room}
        for y in range(area.top, area.top + area.height):
            ruler = [Span(f"{y - area.top + first} ".rjust(margin), palette.FAINT)] if margin else []
            yield [*ruler, *self._row(text_map, y), *([pointer] if y in pointed else [])]
            if y in self._gap_rows:
                yield [Span(" " * margin), *self._gap_row(text_map, y)]

    def _ruler(self, columns: int, margin: int, room: float) -> str:
        area, ruler, column = self.area, "", margin
        for x in range(area.left, area.left + area.width):
            shown = x - area.left + area.origin[0]
            if shown % (_COLUMNS_BETWEEN_TICKS // columns) == 0 and column + len(str(shown)) <= room:
                ruler = f"{ruler.ljust(column)}{shown}"
            column += columns + (x in self._gap_columns)
        return ruler or f"{' ' * margin}{area.origin[0]}"

    def _row(self, text_map: TextMap, y: int) -> Iterator[Span]:
        for x in range(self.area.left, self.area.left + self.area.width):
            yield text_map.rows[y][x]
            if x in self._gap_columns:
                yield self._edge(text_map, Pos(x, y), Pos(x + 1, y))

    def _gap_row(self, text_map: TextMap, y: int) -> Iterator[Span]:
        for x in range(self.area.left, self.area.left + self.area.width):
            edge = self._edge(text_map, Pos(x, y), Pos(x, y + 1))
            yield edge
            if x in self._gap_columns:
                yield text_map.corner(Pos(x, y))

    def _edge(self, text_map: TextMap, a: Pos, b: Pos) -> Span:
        return text_map.edge(a, b, self._fences.get((a, b)), self._fences.get((b, a)))
