"""The checker's findings, reports and fixes as panels."""

import re
from collections.abc import Collection
from dataclasses import replace
from math import inf

from gridbreach.checker.cells import forced_ends
from gridbreach.checker.report import Finding, Fix, Report
from gridbreach.model.grid import Grid
from gridbreach.model.mover import WALKER, Mover
from gridbreach.model.position import Pos
from gridbreach.model.tiles import (
    Bomb,
    Floor,
    Goal,
    Key,
    Loot,
    Plate,
    Start,
    Switch,
    Tile,
    is_solid_thing,
    needs_of,
    terrain_of,
)
from gridbreach.model.wording import listing, places, printable, sentence
from gridbreach.pictures.panel import Event, Panel
from gridbreach.pictures.validation import check_cells
from gridbreach.pictures.wording import keys_named, needing, tile_words

from .routes import route_panel

# A tab has no room for it.
_EDITOR_OBJECT = re.compile(r" \(object .*? on layer .*?['\"]\)")


def finding_panel(grid: Grid, finding: Finding) -> Panel:
    check_cells(grid, finding.cells)
    is_fatal, route = finding.kind == "softlock" and bool(finding.cells), finding.route
    panel = route_panel(grid, route, last_apart=is_fatal) if route else Panel(grid, "", grid.start)
    if is_fatal:
        events = _ending_fatally(panel, finding.cells[-1])
    else:
        events = (*panel.events, *(_evidence(panel, finding, pos) for pos in finding.cells))
    return replace(panel, heading=finding.kind, summary=sentence(finding.message), events=events)


def _ending_fatally(panel: Panel, pos: Pos) -> tuple[Event, ...]:
    events, deed = panel.events, "step here"
    if events and events[-1].moment == panel.duration:
        events, deed = events[:-1], events[-1].text
    elif ends := forced_ends(panel.grid, pos):
        deed = f"step onto a forced link to {panel.place(ends[0])}"
    elif all(event.pos != pos for event in events):
        deed = f"step onto {tile_words(panel.ground[pos])}"
    return (*events, Event(pos, f"{deed}: the fatal step", panel.duration, "fatal"))


def _evidence(panel: Panel, finding: Finding, pos: Pos) -> Event:
    """Return an event at the end of the play, which is when the finding holds."""
    # A play is given with what is out of reach only to lead up to the obstacle.
    kind = "unsolvable" if finding.kind == "unreachable" and finding.route else finding.kind
    tile, end = (panel.grid if kind == "unsolvable" else panel.ground)[pos], panel.duration
    if isinstance(tile, Plate) and kind == "unsolvable":
        return Event(pos, f"{tile_words(tile)} needs a block", end, "wanted")
    is_floor = _is_floor_to(finding.route._mover if finding.route else WALKER, tile)
    thing = "this place" if is_floor else tile_words(tile)
    is_wanted = isinstance(tile, Key | Bomb | Loot | Switch | Goal)
    if kind == "skip":
        return Event(pos, f"{thing} is skipped", end, "wanted")
    if kind == "unsolvable" and pos == finding.cells[0] and panel.play:
        if is_wanted and needs_of(tile) and pos == panel.play.end:
            return Event(pos, f"{thing} stays locked", end, "blocked")
        if is_solid_thing(tile):
            return Event(pos, f"{thing} is in the way", end, "blocked")
        if is_wanted or is_floor:
            return Event(pos, f"{_edge_at(panel.grid, pos, panel.play.end)} is in the way", end, "blocked")
    if kind == "unreachable" and (isinstance(tile, Floor) or terrain_of(tile)):
        return Event(pos, "no play enters this map", end, "wanted")
    if kind == "unreachable" or is_wanted or is_floor:
        return Event(pos, f"{thing} is out of reach", end, "wanted")
    return Event(pos, f"{thing} is in the way", end, "blocked")


def _is_floor_to(mover: Mover, tile: Tile) -> bool:
    cost = mover.costs.get(terrain_of(tile) or "")
    return isinstance(tile, Floor | Start) if cost is None else cost < inf


def _edge_at(grid: Grid, pos: Pos, before: Pos) -> str:
    """Name what stops a mover at a cell whose own tile does not."""
    fences = (f"a fence{needing(needs)}" for a, b, needs in grid.fences if (a, b) == (before, pos))
    links = sorted((link for link in grid.links if pos in link[:2]), key=lambda link: (link.a != pos, not link.needs))
    return next(fences, f"a link{needing(links[0].needs)}" if links else "something")


def report_panels(grid: Grid, report: Report, accepted: Collection[Finding] = ()) -> list[Panel]:
    """Return a panel for each finding that has evidence or, if none has, one for the solution."""
    panels, remarks = [], []
    labels = [finding_label(finding, accepted) for finding in report.findings]
    for finding, label in zip(report.findings, labels, strict=True):
        if finding.cells or finding.route:
            tab = _with_place(grid, label, finding) if labels.count(label) > 1 else ""
            panels.append(replace(finding_panel(grid, finding), heading=label, tab=tab))
        else:
            remarks.append(sentence(f"{label}: {finding.message}"))
    if not panels:
        bare = Panel(grid, "", grid.start)
        # In a world with no end, the solution is to stand still.
        moves = report.solution and (len(report.solution.cells) > 1 or report.solution.cost > 0)
        panels = [route_panel(grid, report.solution, "solution") if report.solution and moves else bare]
        remarks[:0] = stage_notes(report.stages) if report.solution else ()
    return [replace(panels[0], notes=tuple(remarks)), *panels[1:]]


def finding_label(finding: Finding, accepted: Collection[Finding]) -> str:
    return f"{finding.kind} (accepted)" if finding in accepted else finding.kind


def _with_place(grid: Grid, label: str, finding: Finding) -> str:
    return printable(f"{label} at {places(grid, finding.cells[:1])}") if finding.cells else label


def stage_notes(stages: list[set[str]]) -> tuple[str, ...]:
    return tuple(f"Stage {stage}: {keys_named(keys)}" for stage, keys in enumerate(stages, start=1))


def fix_panels(grid: Grid, fix: Fix) -> list[Panel]:
    """Return the panels of the level as it is after the fix, with the edited cells singled out."""
    check_cells(grid, fix.edits)
    fixed = grid.copy()
    for pos, tile in fix.edits.items():
        fixed[pos] = tile
    edits = [
        Event(pos, f"edit: {tile_words(grid[pos])} becomes {tile_words(tile)}", flag="target")
        for pos, tile in fix.edits.items()
    ]
    return [replace(panel, events=(*edits, *panel.events)) for panel in report_panels(fixed, fix.report)]


def fix_summary(grid: Grid, fix: Fix) -> str:
    """Say where the findings that are left lie, since a fix may end one and bring the next to light."""
    after, left = fix.report._summary, [_with_place(grid, finding.kind, finding) for finding in fix.report.findings]
    rest = f" Left: {listing(left)}." if left else ""
    return f"{sentence(fix.message)} After that, {after[:1].lower()}{after[1:]}{rest}"


def fix_overview(grid: Grid, fix: Fix) -> Panel:
    """Return a fix in one panel: the edit, the first of what the new report shows, and any findings left."""
    left = tuple(sentence(f"still {finding}") for finding in fix.report.findings)
    deed = printable(_EDITOR_OBJECT.sub("", fix.message)).removesuffix(".")
    heading = f"fix: {deed[:1].lower()}{deed[1:]}"
    return replace(fix_panels(grid, fix)[0], heading=heading, tab="", summary=fix_summary(grid, fix), notes=left)
