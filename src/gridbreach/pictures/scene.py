"""The one description of an answer, which the terminal, the raster and the page all draw."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeVar

from gridbreach.checker.report import Finding, Fix, Proposals, Report
from gridbreach.model.grid import Grid, checked_grid
from gridbreach.model.position import Pos, PosLike, cell_of, pos_of
from gridbreach.model.route import Route
from gridbreach.model.wording import counted, joined, number, printable
from gridbreach.search.connect import Connection
from gridbreach.search.explore import Exploration
from gridbreach.search.field import Field
from gridbreach.search.reach import Reach
from gridbreach.search.regions import Regions
from gridbreach.search.waves import Waves

from .panel import Panel
from .panels import areas
from .panels.regions import connection_panel, regions_panel
from .panels.reports import finding_panel, fix_overview, fix_panels, fix_summary, report_panels
from .panels.routes import route_panel

if TYPE_CHECKING:
    from gridbreach.formats.art import Art

T = TypeVar("T")

# A page has a tab for every panel, but a sheet or a terminal shows its maps one below another.
_MOST_FEATURED = 6
_MOST_ROUTES = 24


@dataclass(frozen=True)
class Scene:
    """One or more panels. `summary` covers them all, and is empty if a lone panel says everything.

    fixes, on_fixes: a panel for each fix, and a remark on the search for them. Only a page shows these.
    """

    title: str
    panels: Sequence[Panel]
    summary: str = ""
    fixes: Sequence[Panel] = ()
    on_fixes: str = ""

    @property
    def featured(self) -> list[Panel]:
        """The panels to draw where there is no room for all."""
        return _spread(self.panels, _MOST_FEATURED)

    @property
    def footnotes(self) -> list[str]:
        """A line for each panel that is not featured."""
        featured = set(map(id, self.featured))
        return [f"Not drawn, {p.heading}: {p.summary}" for p in self.panels if id(p) not in featured]


def scene_of(
    grid: Grid,
    result: object = None,
    *,
    title: str = "",
    target: PosLike | None = None,
    start: Pos | None = None,
    goals: tuple[Pos, ...] = (),
    proposals: Proposals | None = None,
    accepted: Collection[Finding] = (),
    art: Art | None = None,
) -> Scene:
    """Describe a snapshot of the grid with an answer on it.

    target: the cell asked of waves.
    start, goals: those that were asked about, to show in place of the level's own.
    proposals, accepted: a report's fixes, and those of its findings that are intended.
    art: the level's own tiles, to draw the answer over.
    """
    grid = checked_grid(grid).copy()
    spot = None if target is None else pos_of(grid._board, cell_of(grid._board, target, "target"))

    def as_asked(panels: list[Panel]) -> list[Panel]:
        images = art.images if art else {}
        return [replace(panel, start=start or panel.start, goals=goals or panel.goals, art=images) for panel in panels]

    panels, summary = _described(grid, result, spot, accepted)
    scene = Scene(printable(title), as_asked(panels), summary)
    findings = result.findings if isinstance(result, Report) else ()
    if proposals is None or all(finding in accepted or finding.kind == "undecided" for finding in findings):
        return scene
    fixes = [fix_overview(grid, fix) for fix in proposals.fixes]
    return replace(scene, fixes=as_asked(fixes), on_fixes=proposals.remark)


def _described(
    grid: Grid, result: object, target: Pos | None, accepted: Collection[Finding]
) -> tuple[list[Panel], str]:
    match result:
        case None:
            return [Panel(grid, "", grid.start)], ""
        case Route():
            return [route_panel(grid, result)], ""
        case list() | tuple() if all(isinstance(route, Route) for route in result):
            return _compared(grid, result)
        case Finding():
            return [finding_panel(grid, result)], ""
        case Report():
            return report_panels(grid, result, accepted), result._summary
        case Fix():
            return fix_panels(grid, result), fix_summary(grid, result)
        case Exploration():
            return [areas.exploration_panel(grid, result)], ""
        case Waves():
            return [areas.waves_panel(grid, result, target)], ""
        case Field():
            return [areas.field_panel(grid, result)], ""
        case Regions():
            return [regions_panel(grid, result)], ""
        case Connection():
            return [connection_panel(grid, result)], ""
        case Reach():
            return [areas.reach_panel(grid, result)], ""
    raise TypeError(
        f"cannot draw {_kind_of(result)}; pass a Route, a list of routes, an Exploration, Waves, a Field, "
        "a Reach, Regions, a Connection, a Report, one of its findings, a Fix, or nothing"
    )


def _kind_of(result: object) -> str:
    if isinstance(result, list | tuple):
        stranger = next(item for item in result if not isinstance(item, Route))
        return f"a {type(result).__name__} that holds a value of type {type(stranger).__name__}"
    return f"a value of type {type(result).__name__}"


def _compared(grid: Grid, routes: Sequence[Route]) -> tuple[list[Panel], str]:
    if not routes:
        return [Panel(grid, "", grid.start)], "There is no route."
    panels = [route_panel(grid, route, counted(len(route.broken), "break")) for route in _spread(routes, _MOST_ROUTES)]
    quoted = _spread(routes, _MOST_FEATURED)
    prices = [f"cost {number(route.cost)} with {counted(len(route.broken), 'break')}" for route in quoted]
    there_are = f"There {'is' if len(routes) == 1 else 'are'} {counted(len(routes), 'route')}"
    return panels, f"{there_are}{':' if len(quoted) == len(routes) else ', among them'} {joined(prices)}."


def _spread(items: Sequence[T], most: int) -> list[T]:
    """Return at most `most` items, evenly spaced from the first to the last."""
    if len(items) <= most:
        return list(items)
    return [items[index * (len(items) - 1) // (most - 1)] for index in range(most)]
