"""A panel's map as an image: the whole answer at once, or one moment of a replay."""

from functools import cached_property

import numpy as np
from PIL import Image

from gridbreach.model.position import Pos
from gridbreach.model.tiles import Door, Floor, Wall
from gridbreach.pictures import palette
from gridbreach.pictures.ground import Ground
from gridbreach.pictures.panel import Event, Heat, Panel, Play

from .backdrop import backdrop, enlarged, write_heat
from .scale import Scale
from .sprites import badge, sprite, stamp, tile_sprite
from .trail import Trail

_MOST_FULL_SIZE_BLASTS = 40
_MOST_BADGES = 300
_SMALLEST_CELL_FOR_ALL_BADGES = 24


class Painter:
    """Paints one panel: either its `still`, or its `frame` at rising moments."""

    def __init__(self, panel: Panel, scale: Scale) -> None:
        self.panel, self.scale, self.ground = panel, scale, Ground(panel)

    def still(self) -> Image.Image:
        """Return the map with everything that is taken or opened still in its place."""
        panel, ground = self.panel, self.ground
        image = self._backdrop.copy()
        if panel.heat:
            write_heat(image, ground, self.scale, panel.heat)
        if panel.play:
            self._draw_play(image, panel.play, panel.duration)
            if isinstance(ground.tile_at(panel.play.end), Floor):
                stamp(image, sprite("end", self.scale.pin), *self._trail.mover_at(panel.duration))
        self._draw_things(image, gone=set())
        self._draw_events(image, panel.duration)
        return image

    def frame(self, moment: int) -> Image.Image:
        """Return the map as it is at a moment."""
        play, heat = self.panel.play, self.panel.heat
        if not self.panel.duration:
            return self.still()
        image = self._flooded(heat, moment) if heat else self._backdrop.copy()
        if play:
            self._draw_play(image, play, moment)
        self._draw_things(image, gone=set(play.changed_by(moment) if play else ()))
        if play:
            side = max(self.scale.pin, round(play.size * self.scale.zoom))
            stamp(image, sprite("mover", side), *self._trail.mover_at(moment))
        self._draw_events(image, moment)
        return image

    @cached_property
    def _backdrop(self) -> Image.Image:
        return backdrop(self.ground, self.scale, self.ground.colours, self.ground.where(Wall))

    @property
    def doubles_back(self) -> bool:
        return self._trail.doubles_back

    @cached_property
    def _trail(self) -> Trail:
        assert self.panel.play
        return Trail(self.panel.play, self.scale, self._backdrop.size)

    @cached_property
    def _before_and_after(self) -> tuple[Image.Image, Image.Image]:
        ground, walls = self.ground, self.ground.where(Wall)
        standing = walls & ~self.ground.reached
        return backdrop(ground, self.scale, ground.bare, walls), backdrop(
            ground, self.scale, ground.colours, standing
        )

    def _flooded(self, heat: Heat, wave: int) -> Image.Image:
        before, after = self._before_and_after
        scale, image = self.scale, before.copy()
        left, top = map(round, scale.pixel(0, 0))
        covered = Image.fromarray(enlarged((heat.values > 0) & (heat.values <= wave), scale))
        image.paste(after.crop((left, top, left + scale.width, top + scale.height)), (left, top), covered)
        if wave and scale.detailed:
            for y, x in np.argwhere((heat.values == wave) & self.ground.where(Wall)).tolist():
                stamp(image, sprite("rubble", round(0.8 * scale.cell)), *self._centre(Pos(x, y)))
        return image

    def _centre(self, pos: Pos) -> tuple[float, float]:
        return self.scale.pixel(pos.x + 0.5, pos.y + 0.5)

    def _draw_play(self, image: Image.Image, play: Play, moment: int) -> None:
        scale = self.scale
        broken = [pos for pos in play.changed_by(moment) if isinstance(self.ground.tile_at(pos), Wall)]
        side = scale.pin if len(play.changes) <= _MOST_FULL_SIZE_BLASTS else max(scale.cell, scale.pin // 2)
        for pos in broken:
            stamp(image, sprite("rubble", side), *self._centre(pos))
        self._trail.draw(image, moment)
        if play.size > 1 and scale.detailed:
            for when in (0, moment):
                stamp(image, sprite("body", play.size * scale.cell), *self._trail.mover_at(when))

    @cached_property
    def _things(self) -> list[Pos]:
        return self.ground.things() if self.scale.detailed else self.ground.pins()

    def _draw_things(self, image: Image.Image, gone: set[Pos]) -> None:
        for pos in self._things:
            tile = self.ground.tile_at(pos)
            if pos not in gone:
                icon = tile_sprite(self.ground, tile, self.scale.pin)
            else:
                icon = (
                    sprite("doorway", self.scale.pin, self.ground.colour_of(tile))
                    if isinstance(tile, Door)
                    else None
                )
            if icon:
                stamp(image, icon, *self._centre(pos))

    @cached_property
    def _numbered(self) -> list[tuple[int, Event]]:
        """The events that get a badge."""
        events = self.panel.events
        if self.scale.cell >= _SMALLEST_CELL_FOR_ALL_BADGES and len(events) <= _MOST_BADGES:
            return list(enumerate(events, start=1))
        return [entry for entry in self.panel.listed if not isinstance(entry, int)]

    def _draw_events(self, image: Image.Image, moment: int) -> None:
        pin, em = self.scale.pin, self.scale.em
        flagged = self.panel.events if self.scale.detailed else [event for _, event in self._numbered]
        for event in flagged:
            if event.flag and event.moment <= moment:
                side = max(pin, 2 * em) if event.flag == "fatal" else pin
                stamp(image, sprite(event.flag, side), *self._centre(event.pos))
        side = round(min(max(0.55 * pin, 1.05 * em), 1.7 * em))
        for count, event in self._numbered:
            if event.moment <= moment:
                x, y = self._centre(event.pos)
                away = max(0.48 * pin, 0.7 * side) + (0.2 * side if event.flag else 0)
                stamp(image, badge(count, side, palette.badge_colour(event.flag)), x + away, y - away)
