"""What is written round a map."""

from collections.abc import Sequence

from PIL import Image

from gridbreach.pictures import palette
from gridbreach.pictures.legend import Entry, legend_of
from gridbreach.pictures.panel import Panel
from gridbreach.pictures.scene import Scene
from gridbreach.pictures.wording import abridged

from .collage import Collage
from .layout import Label, flow, gap, heat_scale, paragraph, stacked, table
from .painter import Painter
from .scale import Scale
from .sprites import badge, sprite_of, stamp

_MOST_NOTES = 12


def scene_heading(scene: Scene, scale: Scale) -> Image.Image:
    title = paragraph(scale, scene.title, 0.9, palette.FAINT)
    return stacked([gap(scale, 1.2), title, paragraph(scale, scene.summary, 1.1)])


def panel_heading(panel: Panel, scale: Scale) -> Image.Image:
    heading = paragraph(scale, panel.heading[:1].upper() + panel.heading[1:], 1.2, palette.GOLD)
    return stacked([gap(scale, 0.5 if panel.heading else 0), heading, paragraph(scale, panel.summary, 1.1)])


def symbols(painter: Painter, *, is_replay: bool) -> Image.Image:
    """Return the key to the map's colours and icons."""
    scale, heat = painter.scale, painter.panel.heat
    legend = legend_of(painter.layer, painter.marks, painter.pieces, is_replay=is_replay)
    labels = [Label(_symbol(entry, scale), remark=entry.words) for entry in legend]
    if isinstance(scale.crop, Collage):
        labels.append(Label(remark=f"{len(scale.crop.areas):,} of the {len(painter.panel.grid.maps):,} maps are drawn"))
    return stacked([*([heat_scale(scale, heat)] if heat else []), flow(scale, labels)])


def event_list(panel: Panel, scale: Scale) -> Image.Image:
    labels = []
    for entry in panel.listed:
        if isinstance(entry, int):
            labels.append(Label(remark=f"... {entry:,} more"))
        else:
            count, event = entry
            symbol = badge(count, round(1.25 * scale.em), palette.badge_colour(event.flag))
            labels.append(Label(symbol, event.text, panel.place(event.pos)))
    return table(scale, labels)


def note_list(notes: Sequence[str], scale: Scale) -> Image.Image:
    lines = [f"... {note:,} more" if isinstance(note, int) else note for note in abridged(notes, _MOST_NOTES)]
    if all(len(line) < 60 for line in lines):
        return table(scale, [Label(text=line) for line in lines])
    return stacked([paragraph(scale, line, 0.9) for line in lines])


def _symbol(entry: Entry, scale: Scale) -> Image.Image | None:
    side, symbol = round(1.15 * scale.em), entry.symbol
    if entry.line:
        return Image.new("RGBA", (side, round(0.3 * side)), entry.line)
    if not (entry.fill or entry.extras):
        share = 0.8 if symbol and symbol.icon in palette.FLAGS else 1.13 if symbol and symbol.label else 1
        return symbol and sprite_of(symbol, round(share * side))
    swatch = Image.new("RGBA", (2 * side, 2 * side))
    if entry.fill:
        swatch.paste(entry.fill, (side // 2, side // 2, side // 2 + side, side // 2 + side))
    for each in (symbol, *entry.extras) if symbol else ():
        # A fence stands on the edge of its cell.
        stamp(
            swatch,
            sprite_of(each, side),
            side // 2 + side * (0 if "fence" in each.icon else 0.5),
            side // 2 + side / 2,
        )
    return swatch
