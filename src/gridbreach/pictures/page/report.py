"""One page for many levels: each with its verdict, failures first, and each opening to its findings.

`level_part` does nearly all the work and returns plain strings, so workers can call it. `save_report` joins the parts.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias, get_args

from gridbreach.checker.accepted import accepted_words
from gridbreach.checker.report import Finding, Proposals, Report
from gridbreach.model.grid import Grid
from gridbreach.model.position import Pos
from gridbreach.model.wording import counted, printable
from gridbreach.pictures.panels.reports import finding_label
from gridbreach.pictures.saving import check_destination, write_whole
from gridbreach.pictures.scene import scene_of

from .data import packed_scene
from .document import asset, document

if TYPE_CHECKING:
    from gridbreach.formats.art import Art

# In the order of the page. A level is "accepted" if it has findings, and all are.
Outcome: TypeAlias = Literal["failed", "unreadable", "undecided", "accepted", "ok"]
_OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)


class LevelPart(NamedTuple):
    """One level of a report.

    findings: their kinds, each marked if it is accepted.
    errors: why the level is unreadable. It then has no `scene`.
    acceptance: lines for the file of accepted findings, or from it, each lot with the words that introduce it.
    """

    name: str
    outcome: Outcome
    findings: list[str]
    errors: list[str]
    warnings: list[str]
    scene: str | None
    maps: Sequence[str] = ()
    acceptance: Sequence[tuple[str, Sequence[str]]] = ()


def level_part(
    name: str,
    grid: Grid | None,
    report: Report,
    *,
    start: Pos | None = None,
    goals: tuple[Pos, ...] = (),
    proposals: Proposals | None = None,
    warnings: Iterable[str] = (),
    accepted: Collection[Finding] = (),
    art: Art | None = None,
    title: str = "",
    acceptance: Iterable[tuple[str, Sequence[str]]] = (),
) -> LevelPart:
    """Prepare one level. `accepted` holds the intended findings, whether or not the report lists them too."""
    name, warnings = printable(name), list(map(_printable_lines, warnings))
    errors = [_printable_lines(finding.message) for finding in report.findings if finding.kind == "unreadable"]
    if grid is None or errors:
        return LevelPart(name, "unreadable", [], errors, warnings, None)
    standing = [finding for finding in report.findings if finding not in accepted]
    report = replace(report, findings=(*standing, *accepted))
    scene = scene_of(
        grid, report, title=title, start=start, goals=goals, proposals=proposals, accepted=accepted, art=art
    )
    if accepted:
        scene = replace(scene, summary=f"{report._summary} {accepted_words(accepted)}")
    labels = list(dict.fromkeys(finding_label(finding, accepted) for finding in report.findings))
    maps = list(map(printable, grid.maps)) if grid._atlas.names_maps else []
    quoted = [(printable(words), list(map(printable, lines))) for words, lines in acceptance if lines]
    return LevelPart(name, _outcome(standing, accepted), labels, [], warnings, packed_scene(scene), maps, quoted)


def unasked_part(name: str, warnings: Iterable[str]) -> LevelPart:
    """Prepare a game that has only warnings, since its maps are checked alone."""
    return LevelPart(printable(name), "ok", [], [], list(map(_printable_lines, warnings)), None)


def _printable_lines(text: str) -> str:
    """Keep the line breaks, since an error may quote a starter legend."""
    return "\n".join(map(printable, text.split("\n")))


def _outcome(standing: Sequence[Finding], accepted: Collection[Finding]) -> Outcome:
    if not standing:
        return "accepted" if accepted else "ok"
    return "undecided" if all(finding.kind == "undecided" for finding in standing) else "failed"


def _failed_by_warning(part: LevelPart) -> LevelPart:
    return part if part.errors else part._replace(outcome="failed", findings=[*part.findings, "--strict"])


def save_report(
    path: Path,
    parts: Iterable[LevelPart],
    *,
    title: str = "",
    warnings: Sequence[str] = (),
    strict: bool = False,
    made: datetime | None = None,
) -> None:
    """Write the page: the whole file, or nothing.

    warnings: those that belong to no one level.
    strict: whether a warning fails its level, or all of them.
    made: the time to show, on a page that is written again and again.
    """
    if path.suffix.lower() != ".html":
        raise ValueError(f"cannot save {path}: a report on many levels is a page, so the name must end in .html")
    check_destination(path)
    judged = (_failed_by_warning(part) if strict and (warnings or part.warnings) else part for part in parts)
    levels = sorted(judged, key=lambda part: (_OUTCOMES.index(part.outcome), not part.warnings))
    counts, title = Counter(part.outcome for part in levels), printable(title)
    data = {
        "title": title,
        "total": counted(len(levels), "level"),
        "made": f"Checked at {made:%H:%M:%S on %Y-%m-%d}" if made else "",
        "counts": [(outcome, counts[outcome]) for outcome in _OUTCOMES if counts[outcome]],
        "warnings": list(map(_printable_lines, warnings)),
        "levels": [part._asdict() for part in levels],
    }
    sentences = [f"{part.name}: {part.outcome}" for part in levels]
    page = document(title, sentences, data, "report.js", sidebar=asset("report.html"), style=asset("report.css"))
    write_whole(path, page.encode())
