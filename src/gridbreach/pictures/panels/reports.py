"""The checker's findings, reports and fixes as panels."""

from collections.abc import Collection
from dataclasses import replace

from gridbreach.checker.report import Finding, Fix, Report
from gridbreach.model.grid import Grid
from gridbreach.model.position import Pos
from gridbreach.model.tiles import Bomb, Floor, Goal, Key, Loot, Start, Switch
from gridbreach.model.wording import counted, number, sentence
from gridbreach.pictures.panel import Event, Panel
from gridbreach.pictures.validation import check_cells
from gridbreach.pictures.wording import keys_named, needing, tile_words

from .routes import route_panel


def finding_panel(grid: Grid, finding: Finding) -> Panel:
    check_cells(grid, finding.cells)
    panel = route_panel(grid, finding.route) if finding.route else Panel(grid, "", grid.start)
    if finding.kind == "softlock" and finding.cells:
        events = _ending_fatally(panel, finding.cells[-1])
    else:
        events = (*panel.events, *(_evidence(panel, finding, pos) for pos in finding.cells))
    return replace(panel, heading=finding.kind, summary=sentence(finding.message), events=events)


def _ending_fatally(panel: Panel, pos: Pos) -> tuple[Event, ...]:
    events, deed = panel.events, "step here"
    if events and events[-1].moment == panel.duration:
        events, deed = events[:-1], events[-1].text
    elif all(event.pos != pos for event in events):
        deed = f"step onto {tile_words(panel.grid[pos])}"
    return (*events, Event(pos, f"{deed}: the fatal step", panel.duration, "fatal"))


def _evidence(panel: Panel, finding: Finding, pos: Pos) -> Event:
    """Return an event at the end of the play, which is when the finding holds."""
    tile = panel.grid[pos]
    if isinstance(tile, Floor | Start):
        # The cell is named for what lies beside its tile, or for the map that it is on.
        shut = _shut_way(panel.grid, pos)
        words = f"{shut} is in the way" if shut else "this place is out of reach"
        return Event(pos, words, panel.duration, "blocked" if shut else "wanted")
    if not isinstance(tile, Key | Bomb | Loot | Switch | Goal):
        return Event(pos, f"{tile_words(tile)} is in the way", panel.duration, "blocked")
    fate = "is skipped" if finding.kind == "skip" else "is out of reach"
    return Event(pos, f"{tile_words(tile)} {fate}", panel.duration, "wanted")


def _shut_way(grid: Grid, pos: Pos) -> str | None:
    links = (f"a link{needing(link.needs)}" for link in grid.links if link.needs and pos in link[:2])
    fences = (f"a fence{needing(fence.needs)}" for fence in grid._tiles().wiring.fences.values() if pos in fence[:2])
    return next(links, None) or next(fences, None)


def report_panels(grid: Grid, report: Report, accepted: Collection[Finding] = ()) -> list[Panel]:
    """Return a panel for each finding that has evidence or, if none has, one for the solution."""
    panels, remarks = [], []
    for finding in report.findings:
        label = finding_label(finding, accepted)
        if finding.cells or finding.route:
            panels.append(replace(finding_panel(grid, finding), heading=label))
        else:
            remarks.append(sentence(f"{label}: {finding.message}"))
    if not panels:
        bare = Panel(grid, "", grid.start)
        panels = [route_panel(grid, report.solution, "solution") if report.solution else bare]
    stages = stage_notes(report.stages) if panels[0].heading == "solution" else ()
    return [replace(panels[0], notes=(*stages, *remarks)), *panels[1:]]


def finding_label(finding: Finding, accepted: Collection[Finding]) -> str:
    return f"{finding.kind} (accepted)" if finding in accepted else finding.kind


def stage_notes(stages: list[set[str]]) -> tuple[str, ...]:
    return tuple(f"Stage {stage}: {keys_named(keys)}" for stage, keys in enumerate(stages, start=1))


def verdict(report: Report) -> str:
    if report.solvable is None:
        return "It is undecided whether the level can be won."
    if not report.solvable:
        return "The level cannot be won."
    won = f"The level can be won at cost {number(report.solution.cost)}" if report.solution else "It can be won"
    if report.ok:
        return f"{won} and cannot be lost."
    return f"{won}, but has {counted(len(report.findings), 'finding')}."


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


def fix_summary(fix: Fix) -> str:
    return f"{sentence(fix.message)} {verdict(fix.report)}"


def fix_overview(grid: Grid, fix: Fix, heading: str) -> Panel:
    """Return a fix in one panel: the edit, the first of what the new report shows, and any findings left."""
    left = tuple(sentence(f"still {finding}") for finding in fix.report.findings)
    return replace(fix_panels(grid, fix)[0], heading=heading, summary=fix_summary(fix), notes=left)
