"""The maps and scenarios of the Moving AI benchmarks."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from gridbreach.model.glyphs import DEFAULT_LEGEND, glyphs_of
from gridbreach.model.grid import Grid
from gridbreach.model.position import Pos
from gridbreach.model.tiles import Floor, Solid, Tile
from gridbreach.model.wording import counted

from .errors import SourceLocation, check_size, excerpt
from .files import decoded, read_file
from .glyph_grid import grid_of_cells
from .request import Request
from .text import split_lines
from .text_rows import one_character_cells

_TERRAIN: dict[str, Tile] = {**dict.fromkeys(".GS", Floor()), **dict.fromkeys("@OTW", Solid())}
_HEADER = "the header is four lines: type octile, height N, width N, map"
_SCENARIO = r"\s*(\d{1,9})\s+\S.*?" + r"\s+(\d{1,9})" * 6 + r"\s+(\d+(?:\.\d*)?(?:[eE][-+]?\d+)?)\s*"


class Scenario(NamedTuple):
    """`length` is rounded, and assumes diagonals that cost √2 and avoid corners."""

    bucket: int
    map: Path
    width: int
    height: int
    start: Pos
    goal: Pos
    length: float


def read_map(text: str, request: Request) -> Grid:
    name, legend = request.name, request.legend
    lines = [line.strip() for line in split_lines(text)]
    while lines and not lines[-1]:
        lines.pop()
    blank = next((number for number, line in enumerate(lines) if line), 0)
    width, height = _size(lines[blank : blank + 4], SourceLocation(name, blank + 1, 1))
    rows, top = lines[blank + 4 :], SourceLocation(name, blank + 5, 1)
    for y, row in enumerate(rows[:height]):
        if len(row) != width:
            raise SourceLocation(name, top.line + y, min(len(row), width) + 1).error(
                f"this row has {counted(len(row), 'cell')}, but the width is {width}; correct one of them"
            )
    if len(rows) != height:
        raise top._replace(line=top.line + min(len(rows), height)).error(
            f"the map has {counted(len(rows), 'row')}, but the height is {height}; correct one of them"
        )
    glyphs = glyphs_of({**DEFAULT_LEGEND, **legend.tiles})
    return grid_of_cells(one_character_cells(rows, top), {**_TERRAIN, **legend.tiles}, glyphs, request)


def _size(header: list[str], top: SourceLocation) -> tuple[int, int]:
    size: dict[str, int] = {}
    for number, line in enumerate([*header, "", "", "", ""][:4]):
        pattern = (r"type\s+octile", *[r"(height|width)\s+([0-9]{1,18})"] * 2, "map")[number]
        found = re.fullmatch(pattern, line, re.IGNORECASE | re.ASCII)
        if not found or (found.lastindex and found[1].lower() in size):
            raise top._replace(line=top.line + number).error(f"unexpected line {excerpt(line)}; {_HEADER}")
        if found.lastindex:
            size[found[1].lower()] = int(found[2])
    check_size(size["width"], size["height"], top._replace(line=top.line + 1))
    return size["width"], size["height"]


def read_scenarios(path: str | os.PathLike[str]) -> list[Scenario]:
    """Return the scenarios of `NAME.map.scen` or `NAME.scen`. Their map is the `NAME.map` beside it."""
    name = os.fspath(path)
    lines = split_lines(decoded(read_file(name), name))
    beside = Path(path).with_name(Path(path).stem.removesuffix(".map") + ".map")
    return [
        _scenario(line, beside, SourceLocation(name, number, 1))
        for number, line in enumerate(lines, start=1)
        if line.strip() and not line.startswith("version")
    ]


def _scenario(line: str, beside: Path, place: SourceLocation) -> Scenario:
    found = re.fullmatch(_SCENARIO, " ".join(line.split()))
    if not found:
        raise place.error("not a scenario; write bucket, map, width, height, start x, start y, goal x, goal y, length")
    bucket, width, height, start_x, start_y, goal_x, goal_y = map(int, found.groups()[:-1])
    return Scenario(bucket, beside, width, height, Pos(start_x, start_y), Pos(goal_x, goal_y), float(found[8]))
