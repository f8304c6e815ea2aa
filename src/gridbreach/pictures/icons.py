"""The icons, as polygons in a unit cell, so that Pillow and the page's canvas draw the same art."""

import math
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from gridbreach.model.tiles import DIRECTIONS, Conveyor, Crumble, Door, Ledge, Tile

from .palette import (
    BLAST,
    BLAST_CORE,
    BLAST_EDGE,
    BRICK,
    FENCE,
    FLAGS,
    GLINT,
    GOAL,
    GOLD,
    INK,
    LEDGE,
    MORTAR,
    PIT,
    ROUTE,
    WHITE,
    WOOD,
    Colour,
)

Points: TypeAlias = list[tuple[float, float]]

# Stands for the colour of whichever symbol is being drawn.
KEY_COLOUR = "key-colour"
# An icon may stick out of its cell by this much.
OVERHANG = 0.25


class Shape(NamedTuple):
    """A closed outline, stroked if it has an `edge` and then filled if it has a `fill`."""

    points: Points
    fill: Colour | None
    edge: Colour | None = None
    width: float = 0.08


class Icon(NamedTuple):
    """`label` is the centre and size of the letter, if there is one. An icon that `spans` is as large as its cell."""

    shapes: list[Shape]
    label: tuple[float, float, float] | None = None
    spans: bool = False


class Symbol(NamedTuple):
    """An icon's name in ICONS, with the colour and the label that it takes."""

    icon: str
    colour: Colour = WHITE
    label: str = ""


def icon_name(tile: Tile) -> str:
    """Return the tile's key in ICONS. Floor and Solid have no entry there."""
    match tile:
        case Ledge(direction):
            return direction
        case Conveyor(direction):
            return f"conveyor {direction}"
        case Crumble(fallen=True):
            return "pit"
        case Door(key=None):
            return "plain door"
    return type(tile).__name__.lower()


def _arc(x: float, y: float, radius: float, first: float = 0, last: float = 360) -> Points:
    angles = (math.radians(first + (last - first) * turn / 32) for turn in range(33))
    return [(x + radius * math.cos(angle), y + radius * math.sin(angle)) for angle in angles]


def _box(left: float, top: float, right: float, bottom: float) -> Points:
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def _turned(points: Iterable[tuple[float, float]], degrees: float) -> Points:
    turn = complex(math.cos(math.radians(degrees)), math.sin(math.radians(degrees)))
    return [(0.5 + z.real, 0.5 + z.imag) for z in (complex(x - 0.5, y - 0.5) * turn for x, y in points)]


def _star(x: float, y: float, outer: float, inner: float, spikes: int) -> Points:
    spokes = (((outer, inner)[turn % 2], math.pi * (turn / spikes - 0.5)) for turn in range(2 * spikes))
    return [(x + radius * math.cos(angle), y + radius * math.sin(angle)) for radius, angle in spokes]


def _ring(points: Points, colour: Colour) -> list[Shape]:
    return [Shape(points, None, WHITE, 0.2), Shape(points, None, colour, 0.11)]


def _mortar() -> list[Shape]:
    courses = [_box(0, row / 3, 1, row / 3 + 0.045) for row in range(3)]
    joints = [
        _box(x, row / 3, x + 0.045, (row + 1) / 3)
        for row, xs in enumerate([(0, 0.5), (0.25, 0.75), (0, 0.5)])
        for x in xs
    ]
    return [Shape(points, MORTAR) for points in courses + joints]


def _rubble() -> list[Shape]:
    chip = [(-0.2, 0.45), (-0.07, 0.41), (-0.04, 0.56), (-0.17, 0.58)]
    chips = [Shape(_turned(chip, degrees), BRICK, MORTAR, 0.04) for degrees in (62, 118, 246, 298)]
    blast = Shape(_star(0.5, 0.5, 0.62, 0.33, 8), BLAST, BLAST_EDGE, 0.08)
    return [*chips, blast, Shape(_star(0.5, 0.5, 0.4, 0.22, 8), BLAST_CORE)]


def _line(points: Points, colour: Colour, width: float) -> Shape:
    return Shape(points + points[-2:0:-1], None, colour, width)


def _lever(lean: float) -> Icon:
    knob = (0.5 + lean, 0.14)
    stick = [(0.5, 0.55), knob]
    base = [*_arc(0.5, 0.84, 0.44, 180, 360), (0.94, 0.93), (0.06, 0.93)]
    shapes = [_line(stick, WHITE, 0.17), _line(stick, INK, 0.1), Shape(_arc(*knob, 0.11), KEY_COLOUR, INK)]
    return Icon([*shapes, Shape(base, KEY_COLOUR, INK)], label=(0.5, 0.68, 0.46))


def _gate() -> Icon:
    bars = [_box(x - 0.045, 0.04, x + 0.045, 0.96) for x in (0.1, 0.37, 0.63, 0.9)]
    rails = [_box(0.02, y - 0.045, 0.98, y + 0.045) for y in (0.17, 0.83)]
    plate = _box(0.25, 0.25, 0.75, 0.75)
    return Icon([Shape(points, KEY_COLOUR, INK, 0.07) for points in (*bars, *rails, plate)], label=(0.5, 0.5, 0.5))


def _facing(name: str, shapes: list[Shape], label: tuple[float, float, float] | None = None) -> dict[str, Icon]:
    """Return an icon that spans its cell and faces right, in each of the four directions."""
    return {
        f"{name} {direction}": Icon(
            [shape._replace(points=_turned(shape.points, 90 * turn)) for shape in shapes],
            label and (*_turned([label[:2]], 90 * turn)[0], label[2]),
            spans=True,
        )
        for turn, direction in enumerate(DIRECTIONS)
    }


def _fences() -> dict[str, Icon]:
    rail, tag = _box(0.94, -0.04, 1.06, 1.04), (1.0, 0.5, 0.34)
    locked = [Shape(rail, KEY_COLOUR, INK, 0.05), Shape(_arc(1, 0.5, 0.19), KEY_COLOUR, INK, 0.05)]
    # The barbs point the way that is open.
    barbs = [[(0.96, y - 0.15), (0.74, y), (0.96, y + 0.15)] for y in (0.2, 0.8)]
    thin = _box(0.94, 0, 1, 1)
    posts = [Shape(_box(0.94, top, 1.06, top + 0.16), KEY_COLOUR, INK, 0.05) for top in (-0.04, 0.88)]
    return {
        **_facing("fence", [Shape(rail, FENCE)]),
        **_facing("one-way fence", [Shape(points, FENCE) for points in (thin, *barbs)]),
        **_facing("locked fence", locked, tag),
        **_facing("locked one-way fence", [*(Shape(barb, KEY_COLOUR, INK, 0.05) for barb in barbs), *locked], tag),
        **_facing("open fence", posts),
    }


def _texture(strokes: list[Points], centres: Points, scale: float = 1) -> Icon:
    placed = ([(left + scale * x, top + scale * y) for x, y in stroke] for left, top in centres for stroke in strokes)
    return Icon([_line(points, KEY_COLOUR, 0.045 * scale) for points in placed], spans=True)


# The marks that tell terrains apart, as strokes round (0, 0).
TEXTURES: dict[str, list[Points]] = {
    "waves": [[(step / 50 - 0.16, 0.035 * math.sin(step * math.pi / 4)) for step in range(17)]],
    "tufts": [[(-0.09, -0.05), (0, 0.08), (0.09, -0.05)], [(0, 0.08), (0, -0.09)]],
    "specks": [_arc(x, y, 0.012) for x, y in ((-0.08, 0.05), (0.01, -0.06), (0.09, 0.05))],
    "peaks": [[(-0.1, 0.07), (0, -0.08), (0.1, 0.07), (-0.1, 0.07)]],
    "rings": [_arc(0, 0, 0.075)],
    "crosses": [[(-0.07, -0.07), (0.07, 0.07)], [(-0.07, 0.07), (0.07, -0.07)]],
    "dashes": [[(-0.12, -0.04), (0.05, -0.04)], [(-0.05, 0.05), (0.12, 0.05)]],
}
_CRACKS = [
    [(0.12, 0.2), (0.36, 0.34), (0.46, 0.54), (0.7, 0.6), (0.88, 0.84)],
    [(0.36, 0.34), (0.58, 0.26), (0.72, 0.1)],
    [(0.46, 0.54), (0.3, 0.68), (0.26, 0.88)],
]
_RIPPLE = [(0.2 + step / 20, 0.5 + 0.05 * math.sin(step * math.pi / 3)) for step in range(13)]
_TEETH = [(1.06, 0.43), (1.06, 0.72), (0.96, 0.72), (0.96, 0.57), (0.88, 0.57), (0.88, 0.69), (0.78, 0.69)]
_KEY = _turned([*_arc(0.33, 0.5, 0.33, 12, 348), *_TEETH, (0.78, 0.57)], 45)
_ARCH = [*_arc(0.5, 0.46, 0.41, 180, 360), (0.91, 0.95), (0.09, 0.95)]
_POST = [(0.05, 0.05), (0.33, 0.05), (0.05, 0.33)]
_CHEVRON = [(0.2, 0.17), (0.47, 0.17), (0.82, 0.5), (0.47, 0.83), (0.2, 0.83), (0.55, 0.5)]
_GEM = [(0.33, 0.27), (0.67, 0.27), (0.82, 0.45), (0.5, 0.8), (0.18, 0.45)]
_HOUSE = [(0.5, 0.21), (0.78, 0.49), (0.69, 0.49), (0.69, 0.73), (0.31, 0.73), (0.31, 0.49), (0.22, 0.49)]
_PENNANT = [(0.34, 0.23), (0.77, 0.39), (0.41, 0.54), (0.41, 0.78), (0.34, 0.78)]

ICONS: dict[str, Icon] = {
    "wall": Icon(_mortar(), spans=True),
    "ice": Icon(
        [_line([(0.2, 0.5), (0.5, 0.2)], GLINT, 0.05), _line([(0.42, 0.8), (0.8, 0.42)], GLINT, 0.05)], spans=True
    ),
    "crumble": Icon([_line(crack, MORTAR, 0.04) for crack in _CRACKS], spans=True),
    "pit": Icon([Shape(_turned(_star(0.5, 0.5, 0.5, 0.39, 7), 10), PIT)], spans=True),
    "lake": Icon([_line(_RIPPLE, KEY_COLOUR, 0.05)], spans=True),
    **_facing("conveyor", [_line([(x, 0.22), (x + 0.24, 0.5), (x, 0.78)], LEDGE, 0.09) for x in (0.2, 0.54)]),
    # On the map they keep to two corners, clear of a route or a number. A legend has room for just one.
    **{name: _texture(strokes, [(0.25, 0.19), (0.76, 0.83)]) for name, strokes in TEXTURES.items()},
    **{f"large {name}": _texture(strokes, [(0.5, 0.5)], 2.4) for name, strokes in TEXTURES.items()},
    **_fences(),
    "switch": _lever(-0.3),
    "switch on": _lever(0.3),
    "gate": _gate(),
    "open gate": Icon([Shape(_box(x, 0.04, x + 0.09, 0.96), KEY_COLOUR, INK, 0.06) for x in (0.02, 0.89)]),
    "letter": Icon([Shape(_arc(0.5, 0.5, 0.36), KEY_COLOUR)], label=(0.5, 0.5, 0.56)),
    "lock": Icon(
        [Shape(_arc(0.12, 0.66, 0.13), None, INK, 0.07), Shape(_box(-0.1, 0.68, 0.34, 1.08), KEY_COLOUR, INK, 0.06)],
        label=(0.12, 0.88, 0.38),
    ),
    "link": Icon([Shape(_star(0.5, 0.5, 0.48, 0.48, 4), KEY_COLOUR, INK, 0.06)], label=(0.5, 0.5, 0.62)),
    "small link": Icon([Shape(_star(0.9, 0.9, 0.29, 0.29, 4), KEY_COLOUR, INK, 0.05)], label=(0.9, 0.9, 0.42)),
    "plaque": Icon([Shape(_arc(0.5, 0.5, 0.29), KEY_COLOUR, MORTAR)]),
    "rubble": Icon(_rubble()),
    "key": Icon([Shape(_KEY, KEY_COLOUR, INK)], label=(0.38, 0.38, 0.52)),
    "door": Icon([Shape(_ARCH, KEY_COLOUR, INK, 0.1)], label=(0.5, 0.55, 0.62)),
    "plain door": Icon(
        [
            Shape(_ARCH, WOOD, INK, 0.1),
            *(_line([(x, 0.1), (x, 0.93)], MORTAR, 0.035) for x in (0.36, 0.64)),
            Shape(_arc(0.77, 0.58, 0.065), WHITE, INK, 0.04),
        ]
    ),
    "doorway": Icon([Shape(_turned(_POST, 90 * turn), KEY_COLOUR, INK, 0.05) for turn in range(4)]),
    "bomb": Icon(
        [
            Shape(_arc(0.48, 0.57, 0.33), INK, WHITE, 0.07),
            Shape(_turned(_box(0.39, 0.1, 0.57, 0.3), -35), INK),
            Shape(_arc(0.58, 0.5, 0.07), "#aab2c5"),
            Shape(_star(0.2, 0.12, 0.17, 0.07, 6), BLAST_CORE, BLAST, 0.04),
        ]
    ),
    "loot": Icon(
        [
            Shape(_GEM, GOLD, "#7a5600"),
            Shape([(0.5, 0.3), (0.63, 0.45), (0.5, 0.72), (0.37, 0.45)], "#fff0b3"),
        ]
    ),
    "start": Icon(
        [
            Shape(_arc(0.5, 0.5, 0.41), ROUTE, WHITE, 0.1),
            Shape(_HOUSE, WHITE),
            Shape(_box(0.45, 0.55, 0.55, 0.74), ROUTE),
        ]
    ),
    "goal": Icon([Shape(_arc(0.5, 0.5, 0.43), GOAL, WHITE, 0.1), Shape(_PENNANT, WHITE)]),
    "end": Icon([Shape(_arc(0.5, 0.5, 0.26), ROUTE, WHITE, 0.1), Shape(_box(0.4, 0.4, 0.6, 0.6), WHITE)]),
    "mover": Icon(
        [
            Shape(_arc(0.5, 0.5, 0.4), INK, WHITE, 0.14),
            *(Shape(_arc(x, 0.45, 0.075), WHITE) for x in (0.36, 0.64)),
        ]
    ),
    "body": Icon([Shape(_box(0.04, 0.04, 0.96, 0.96), None, ROUTE, 0.04)]),
    **{name: Icon([Shape(_turned(_CHEVRON, 90 * turn), LEDGE, WHITE, 0.07)]) for turn, name in enumerate(DIRECTIONS)},
    "fatal": Icon(
        [
            *_ring(_arc(0.5, 0.5, 0.62), FLAGS["fatal"]),
            *(
                Shape(_turned(_box(0.88, 0.43, 1.36, 0.57), degrees), FLAGS["fatal"], WHITE, 0.05)
                for degrees in (45, 135, 225, 315)
            ),
        ]
    ),
    "blocked": Icon(_ring(_box(-0.06, -0.06, 1.06, 1.06), FLAGS["blocked"])),
    "wanted": Icon(_ring(_arc(0.5, 0.5, 0.62), FLAGS["wanted"])),
    "target": Icon(_ring(_star(0.5, 0.5, 0.64, 0.64, 3), FLAGS["target"])),
}
