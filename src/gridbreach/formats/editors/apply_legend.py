"""A legend's rules applied to an editor map."""

from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from gridbreach.model.grid import Grid, grid_from_palette
from gridbreach.model.tiles import Door, Floor, Solid, Start, Tile

from ..legend import UnmatchedRule
from ..legend.match_rules import Rule
from ..legend.things import NO_TURN, Thing
from ..legend.tile_specs import BadTile
from ..request import Request
from ..starts import without_starts
from .canvas import BARRIERS, UNMATCHED, Canvas, Stroke
from .doubts import doubts_about
from .editor_map import Area, EditorMap, Figure

_NO_STROKE = Stroke(0, UNMATCHED)


class AppliedMap(NamedTuple):
    grid: Grid
    # Each map or level, with all of its objects, whether or not a rule selects them.
    areas: list[tuple[Area, list[Figure]]]


def apply_legend(editor_map: EditorMap, request: Request) -> AppliedMap:
    """Return the grid of an editor map, and add any warnings to the request's notes."""
    palette, name = _Palette(request), request.name
    canvas = Canvas(editor_map, len(request.legend.rules), palette.tiles, palette.stroke_of)
    areas = [(area, canvas.paint(area)) for area in editor_map.areas]
    marks = (
        (divmod(int(cell), editor_map.width)[::-1], thing)
        for index, thing in palette.things.items()
        if isinstance(palette.tiles[index], Start)
        for cell in np.flatnonzero(canvas.indices == index)[:2]
    )
    starts = list(islice(marks, 2))
    remarks = [*palette.remarks, *canvas.remarks, *doubts_about(canvas, palette.things)]
    if not starts and not request.start_given:
        remarks += palette.hidden_starts(canvas)
    request.notes.extend(f"{name}: {remark}" for remark in dict.fromkeys(remarks))
    request.notes.extend(
        UnmatchedRule(number, rule.place, name)
        for number, rule in enumerate(request.legend.rules)
        if rule not in palette.used
    )
    if len(starts) > 1 and not request.start_given:
        (first, _), (second, thing) = starts
        raise thing.place().error(
            f"{thing} is a second start, at {second}, after the one at {first}; "
            "narrow the rule, pick one level, or pass --from"
        )
    tiles = without_starts(palette.tiles) if len(starts) > 1 else palette.tiles
    return AppliedMap(grid_from_palette(editor_map.width, editor_map.height, canvas.indices.ravel(), tiles), areas)


class _Palette:
    """Gives each thing the tile of the last rule that selects it, under an index of its own."""

    def __init__(self, request: Request) -> None:
        self._rules = request.legend.rules
        self._strokes: dict[Thing, Stroke] = {}
        self._doors = 0
        self.tiles: list[Tile] = [Solid(), request.legend.default or Floor()]
        self.things: dict[int, Thing] = {}
        self.used: set[Rule] = set()
        # Whatever a rule for the start selects, even if a later rule selects it too.
        self.starts: dict[Thing, Rule] = {}
        self.remarks: list[str] = []

    def stroke_of(self, thing: Thing) -> Stroke:
        if thing not in self._strokes:
            self._strokes[thing] = self._new_stroke(thing)
        return self._strokes[thing]

    def hidden_starts(self, canvas: Canvas) -> list[str]:
        """Explain why none of the starts is on the grid."""
        covers = {claim.colour: self.things.get(canvas.covers(claim)[0][1]) for claim in canvas.claims_of(Start)}
        remarks = []
        for thing, rule in self.starts.items():
            index = self._strokes[thing].colour
            if cover := covers.get(index) if isinstance(self.tiles[index], Start) else thing:
                later = self._rules[self._strokes[cover].rank - 1]
                how = "selected again by" if cover is thing else f"hidden under {cover}, by"
                remarks.append(
                    f"the start, {thing}, is {how} the rule at {later.place}; "
                    f"move the rule at {rule.place} to the end of the legend"
                )
        return remarks

    def _new_stroke(self, thing: Thing) -> Stroke:
        ranks = [rank for rank, rule in enumerate(self._rules, start=1) if rule.selectors.select(thing)]
        if not ranks:
            return _NO_STROKE
        rules = [self._rules[rank - 1] for rank in ranks]
        tile, index = self._tile(thing, rules[-1]), len(self.tiles)
        self.used.update(rules)
        self.tiles.append(tile)
        self.things[index] = thing
        for rule in rules:
            if rule.template.table["kind"] == "start" or (rule is rules[-1] and isinstance(tile, Start)):
                self.starts[thing] = rule
        # A later rule that makes one kind of rock breakable does not change the shape of that rock.
        shaping = rules if isinstance(tile, BARRIERS) else rules[-1:]
        return Stroke(ranks[-1], index, any(rule.selectors.collision for rule in shaping))

    def _tile(self, thing: Thing, rule: Rule) -> Tile:
        turn = None if thing.turn == NO_TURN else lambda direction: self._turned(direction, thing, rule)
        try:
            tile = rule.template.tile_for(lambda: rule.selectors.blanks(thing), turn)
        except BadTile as error:
            raise thing.place().error(f"{thing} does not fit the rule at {rule.place}: {error}") from None
        if isinstance(tile, Door) and thing.sort == "object" and tile.group is None:
            self._doors += 1
            return replace(tile, group=f"door object {self._doors}")
        return tile

    def _turned(self, direction: str, thing: Thing, rule: Rule) -> str:
        turned = thing.turn.of(direction)
        if turned is None:
            doubt = "points between two directions; turn it by a multiple of 90 degrees"
        elif turned != direction and any(name in thing.own_properties for name in rule.template.blanks_in("direction")):
            doubt = "is flipped or turned, but also sets its own direction; do only one of the two"
        else:
            return turned
        self.remarks.append(f"{thing} is read as pointing {direction}: it {doubt}")
        return direction
