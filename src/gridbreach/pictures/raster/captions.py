"""What is written round a map."""

from collections.abc import Iterator, Sequence

from PIL import Image

from gridbreach.model.tiles import DIRECTIONS, Key, Solid, Wall
from gridbreach.model.wording import place
from gridbreach.pictures import palette
from gridbreach.pictures.icons import icon_name
from gridbreach.pictures.panel import Panel
from gridbreach.pictures.scene import Scene
from gridbreach.pictures.wording import abridged, tile_words

from .layout import Label, flow, gap, heat_scale, paragraph, stacked, table
from .painter import Painter
from .scale import Scale
from .sprites import badge, sprite, stamp, tile_sprite

_MOST_NAMES = 16
_MOST_NOTES = 12


def scene_heading(scene: Scene, scale: Scale) -> Image.Image:
    title = paragraph(scale, scene.title, 0.9, palette.FAINT)
    return stacked([gap(scale, 1.2), title, paragraph(scale, scene.summary, 1.1)])


def panel_heading(panel: Panel, scale: Scale) -> Image.Image:
    heading = paragraph(scale, panel.heading.capitalize(), 1.2, palette.GOLD)
    return stacked([gap(scale, 0.5 if panel.heading else 0), heading, paragraph(scale, panel.summary, 1.1)])


def symbols(painter: Painter) -> Image.Image:
    """Return the key to the map's colours and icons."""
    scale, heat = painter.scale, painter.panel.heat
    labels = [*_answer_labels(painter), *_tile_labels(painter), *_name_labels(painter)]
    return stacked([*([heat_scale(scale, heat)] if heat else []), flow(scale, labels)])


def event_list(panel: Panel, scale: Scale) -> Image.Image:
    labels = []
    for entry in panel.listed:
        if isinstance(entry, int):
            labels.append(Label(remark=f"... {entry:,} more"))
        else:
            count, event = entry
            symbol = badge(count, round(1.25 * scale.em), palette.badge_colour(event.flag))
            labels.append(Label(symbol, event.text, place(event.pos)))
    return table(scale, labels)


def note_list(notes: Sequence[str], scale: Scale) -> Image.Image:
    lines = [f"... {note:,} more" if isinstance(note, int) else note for note in abridged(notes, _MOST_NOTES)]
    if all(len(line) < 60 for line in lines):
        return table(scale, [Label(text=line) for line in lines])
    return stacked([paragraph(scale, line, 0.9) for line in lines])


def _swatch(scale: Scale, colour: palette.Colour, icon: str | None = None, height: float = 1) -> Image.Image:
    side = round(1.15 * scale.em)
    swatch = Image.new("RGBA", (side, round(side * height)), colour)
    if icon:
        stamp(swatch, sprite(icon, side), side / 2, side / 2)
    return swatch


def _answer_labels(painter: Painter) -> Iterator[Label]:
    panel, scale = painter.panel, painter.scale
    if panel.play and panel.play.length:
        yield Label(_swatch(scale, palette.ROUTE, height=0.3), remark="route")
        if painter.route_painter.doubles_back:
            yield Label(_swatch(scale, palette.RETURN, height=0.3), remark="doubling back")
        if any(isinstance(panel.grid[pos], Wall) for pos in panel.play.changed_by(panel.duration)):
            yield Label(sprite("rubble", scale.em), remark="broken wall")
    if panel.reached is not None:
        if not panel.heat:
            yield Label(_swatch(scale, palette.REACHED), remark="reached")
        if not (panel.reached | painter.layer.where(Solid, Wall)).all():
            yield Label(_swatch(scale, palette.UNREACHED), remark="not reached")
    elif painter.layer.terrain is not None and painter.layer.amounts is not None:
        costs = painter.layer.amounts[painter.layer.terrain]
        if costs.min() < 1:
            yield Label(_swatch(scale, palette.CHEAP_FLOOR), remark="cheap floor")
        if costs.max() > 1:
            yield Label(_swatch(scale, palette.DEAR_FLOOR), remark="dear floor")


def _tile_labels(painter: Painter) -> Iterator[Label]:
    scale = painter.scale
    present = {icon_name(tile) for tile in painter.layer.tiles.values()}
    for name in ("start", "goal", "bomb", "loot"):
        if name in present:
            yield Label(sprite(name, round(1.15 * scale.em)), remark=name)
    if "wall" in present:
        yield Label(_swatch(scale, palette.BRICK, "wall"), remark="breakable wall")
    if ledges := [name for name in DIRECTIONS if name in present]:
        yield Label(sprite(ledges[0], round(1.15 * scale.em)), remark="one-way ledge")


def _name_labels(painter: Painter) -> Iterator[Label]:
    """Name the keys whose letter is not their name."""
    layer = painter.layer
    names = [name for name, style in layer.key_styles.items() if style.label != name]
    for name in names[:_MOST_NAMES]:
        yield Label(
            tile_sprite(layer, Key(name), round(1.3 * painter.scale.em)),
            remark=tile_words(Key(name)).removeprefix("a "),
        )
    if len(names) > _MOST_NAMES:
        yield Label(remark=f"and {len(names) - _MOST_NAMES:,} more keys")
