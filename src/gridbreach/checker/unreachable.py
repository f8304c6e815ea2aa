"""Says which items and maps no play gets to, in a level that can be won."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from gridbreach.model.grid import Grid
from gridbreach.model.maps import MapArea
from gridbreach.model.mover import Mover, collects
from gridbreach.model.position import Pos
from gridbreach.model.route import Route
from gridbreach.model.tiles import Ice, ground_of, is_solid_thing, needs_of
from gridbreach.model.wording import item_at, listing, maps_named, sentence

from .cells import IsReached, forced_ends, is_fenced, is_fenced_off, may_leave, sides_of
from .conditions import FENCED_OFF
from .report import Finding

if TYPE_CHECKING:
    from .diagnosis import Diagnosis

_MOST_NAMED = 4
_UNREACHED, _UNMET = "no play reaches {}", "no play meets the needs of {}"
# Each costs a few searches of the whole grid.
_MOST_OBSTACLES = 16


def missed_items(grid: Grid, mover: Mover, goals: Sequence[Pos], items: Sequence[Pos], is_reached: IsReached) -> str:
    """Describe items that no play takes. `is_reached` must be known for them, and for the sides of solid ones."""
    by_words = defaultdict(list)
    for pos in items:
        if is_solid_thing(grid[pos]):
            by_words[_why_unused(grid, mover, goals, pos, is_reached)].append(pos)
        else:
            by_words[_UNMET if is_reached(pos) else _UNREACHED].append(pos)
    return "; ".join(
        words.format(listing([item_at(grid, pos) for pos in cells[:_MOST_NAMED]], len(cells)))
        for words, cells in sorted(by_words.items(), key=lambda pair: pair[0] != _UNREACHED)
    )


def _why_unused(grid: Grid, mover: Mover, goals: Sequence[Pos], pos: Pos, is_reached: IsReached) -> str:
    fronts = {
        side: heading for side, heading in sides_of(grid, pos) if is_reached(side) and may_leave(grid, side, heading)
    }
    if not fronts:
        return "{} " + FENCED_OFF if is_fenced_off(grid, pos, is_reached) else _UNREACHED
    if not collects(mover):
        return "this mover cannot use {}"

    def is_free(side: Pos) -> bool:
        may_carry = forced_ends(grid, side) or isinstance(ground_of(grid[side]), Ice)
        return not (may_carry or side in goals or is_fenced(grid, side, fronts[side]))

    if needs_of(grid[pos]) and any(map(is_free, fronts)):
        return _UNMET
    return "{} can be reached only from a goal" if set(fronts) <= set(goals) else "no play gets the chance to use {}"


class CutOff(NamedTuple):
    """Maps that no play enters, each with a cell on it.

    stop: the cell of the first cause.
    obstacles: what is in the way of each map, such as a door whose key the first cause cuts off.
    """

    maps: dict[MapArea, Pos]
    obstacles: dict[MapArea, Pos]
    stop: Pos | None = None
    cause: str = ""
    play: Route | None = None

    def accepts(self, pos: Pos, area: MapArea) -> bool:
        """A position on a map accepts that nobody enters it, and where play stops it accepts all that lies beyond."""
        return area.holds(pos) or pos in (self.stop, self.obstacles.get(area))

    def narrowed(self, places: Sequence[Pos], *, is_accepted: bool) -> "CutOff":
        kept = (area for area in self.maps if any(self.accepts(pos, area) for pos in places) == is_accepted)
        return self._replace(maps={area: self.maps[area] for area in kept})

    def finding(self) -> Finding:
        message = sentence(f"no play enters {maps_named([area.name for area in self.maps])}")
        if self.stop is None:
            return Finding("unreachable", message, tuple(self.maps.values()))
        return Finding("unreachable", f"{self.cause} {message}", (self.stop,), self.play)


def cut_off_maps(diagnosis: "Diagnosis", mover: Mover) -> list[CutOff]:
    """Return the maps that no play enters: those behind each obstacle, and then the rest."""
    ways, cuts = diagnosis.ways, dict[Pos, CutOff]()
    left = {area: ways.first_open_cell(area) for area in ways.unentered()}
    for _ in range(_MOST_OBSTACLES if mover.size == 1 else 0):
        goals = ways.open_cells(list(left))
        if not goals.any() or not (way := ways.to(goals)):
            break
        words, (*later, first) = diagnosis.cause_on(way)
        stop = ways.first_failure(first.way)[1] if first.way else first.reason.cells[0]
        cut = cuts.setdefault(stop, CutOff({}, {}, stop, words, first.play))
        if later:
            # Words that follow a key to its door account for the maps behind both.
            cuts[stop] = cut._replace(cause=words)
        if not first.way:
            # The first cause is a map that no link enters, so that map is cut off too.
            cut.maps.update({area: left.pop(area) for area in list(left) if area.holds(stop)})
        for area in filter(left.__contains__, ways.maps_beyond(way)):
            cut.maps[area], cut.obstacles[area] = left.pop(area), ways.first_failure(way)[1]
    return [*cuts.values(), CutOff(left, {})] if left else list(cuts.values())
