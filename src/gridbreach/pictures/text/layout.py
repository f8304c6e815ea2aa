"""A whole scene as lines of text: for each panel its map, its events and its sentence."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from gridbreach.model.wording import place
from gridbreach.pictures import palette
from gridbreach.pictures.panel import Panel
from gridbreach.pictures.scene import Scene
from gridbreach.pictures.wording import abridged

from .map import Span, TextMap

Line: TypeAlias = list[Span]

_MOST_NOTES = 12
# Cells are two columns wide, and so about square, unless that makes the map wider than this.
_WIDEST_SQUARE_MAP = 240
_SMALLEST_RULED_MAP = 11


class Room(NamedTuple):
    """The most columns and rows that a map may take, and whether box-drawing lines can be shown."""

    columns: float = math.inf
    rows: float = math.inf
    lines: bool = False


def scene_lines(scene: Scene, room: Room) -> Iterator[Line]:
    grid = scene.panels[0].grid
    fits = grid.width <= room.columns and grid.height <= room.rows
    if scene.title:
        yield [Span(scene.title, bold=True)]
    for index, panel in enumerate(scene.featured):
        if index:
            yield []
        if fits:
            yield from _map_lines(panel, room)
        yield from _event_lines(panel)
        yield from _note_lines(panel.notes)
        if panel.summary:
            yield [*([Span(f"{panel.heading}: ", bold=True)] if panel.heading else []), Span(panel.summary)]
    if len(scene.panels) > 1:
        yield []
    yield from _note_lines(scene.footnotes)
    if scene.summary:
        yield [Span(scene.summary)]
    if not fits:
        yield [Span(f"The map ({grid.width} x {grid.height}) is too large to print; see it with --out map.png.")]


def plain_text(scene: Scene, room: Room) -> str:
    return "\n".join("".join(span.text for span in line).rstrip() for line in scene_lines(scene, room))


def _map_lines(panel: Panel, room: Room) -> Iterator[Line]:
    width, height = panel.grid.width, panel.grid.height
    columns = 2 if 2 * width <= min(room.columns, _WIDEST_SQUARE_MAP) else 1
    margin = len(f"{height - 1} ")
    if max(width, height) < _SMALLEST_RULED_MAP or margin + columns * width > room.columns:
        margin = 0
    if margin:
        ticks = "".join(str(x).ljust(10) for x in range(0, width, 10 // columns))
        ticks = ticks.rstrip()
        if margin + len(ticks) > room.columns:
            ticks = ticks.rpartition(" ")[0]
        yield [Span(" " * margin + ticks, palette.FAINT)]
    text_map = TextMap(panel, columns, lines=room.lines)
    fatal_rows = {event.pos.y for event in panel.events if event.flag == "fatal"}
    pointer = Span(" <- fatal", palette.FLAGS["fatal"], bold=True)
    has_room = margin + columns * width + len(pointer.text) <= room.columns
    for y, row in enumerate(text_map.rows):
        ruler = [Span(f"{y} ".rjust(margin), palette.FAINT)] if margin else []
        yield [*ruler, *row, *([pointer] if y in fatal_rows and has_room else [])]
    if text_map.legend:
        yield [Span(text_map.legend, palette.FAINT)]


def _event_lines(panel: Panel) -> Iterator[Line]:
    entries = panel.listed
    digits = len(str(len(panel.events)))
    widest = max((len(place(entry[1].pos)) for entry in entries if not isinstance(entry, int)), default=0)
    for entry in entries:
        if isinstance(entry, int):
            yield [Span(f"  ... {entry:,} more", palette.FAINT)]
        else:
            count, event = entry
            yield [
                Span(f"  {count:>{digits}}. ", bold=True),
                Span(f"{place(event.pos):<{widest}} ", palette.FAINT),
                Span(event.text, palette.FLAGS["fatal"] if event.flag == "fatal" else None),
            ]


def _note_lines(notes: Sequence[str]) -> Iterator[Line]:
    for note in abridged(notes, _MOST_NOTES):
        yield [Span(f"  ... {note:,} more", palette.FAINT) if isinstance(note, int) else Span(f"  {note}")]
