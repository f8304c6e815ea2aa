"""What `check` prints about a batch: an entry for each level as it comes, a progress bar, and a table."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias, get_args

from gridbreach.checker.report import Kind
from gridbreach.model.wording import as_line, counted, joined, printable

from ..exit import Status, complain, error_lines, gravest
from ..json_output import finding_record, fix_record, level_record, report_record
from ..output import json_line, tiles_read
from ..streams import name_of
from .annotations import Annotation
from .job import Inspection, Reading, Verdict

if TYPE_CHECKING:
    from gridbreach.pictures.page.report import LevelPart

Style: TypeAlias = Literal["text", "json", "github"]


class Outcome(NamedTuple):
    """What is kept of a level once it is printed: the rows of the table that it counts in, and the files read.

    `unmatched`, `idle_options`, `accepts` and `to_paste` are the reading's or the verdict's. `part` goes into the page.
    `annotations` wait for those of the other levels, so that the worst can come first.
    """

    kinds: list[str]
    status: Status
    files: tuple[str, ...]
    unmatched: list[str] | None = None
    idle_options: list[str] | None = None
    accepts: tuple[tuple[str, bool], ...] = ()
    to_paste: tuple[str, ...] = ()
    part: "LevelPart | None" = None
    annotations: tuple[Annotation, ...] = ()
    legend_warnings: tuple[str, ...] = ()

    def failed_by_warning(self) -> "Outcome":
        kinds = [kind for kind in self.kinds if kind not in ("ok", "warning")]
        return self._replace(kinds=[*kinds, "warning"], status=gravest([self.status, Status.NEGATIVE]))


class Entry(NamedTuple):
    lines: list[str]
    complaints: list[str]
    outcome: Outcome

    def print(self) -> None:
        complain(*self.complaints)
        for line in self.lines:
            print(line, flush=True)


def entry_for(inspection: Inspection, style: Style, for_page: bool, reading: Reading) -> Entry:
    if inspection.asks_nothing_of(reading):
        return _entry_without_verdict(reading, style, inspection, for_page)
    return entry_of(inspection.verdict(reading), style, inspection, for_page=for_page)


def _entry_without_verdict(reading: Reading, style: Style, inspection: Inspection, for_page: bool) -> Entry:
    """Only a whole game can tell of a link that leads nowhere, so its warnings count even if it is asked nothing."""
    source, warnings, outcome = reading.source, reading.warnings, Outcome([], Status.OK, reading.files)
    if for_page and warnings:
        from gridbreach.pictures.page.report import unasked_part

        outcome = outcome._replace(part=unasked_part(source.name, warnings))
    if inspection.strict and warnings:
        outcome = outcome.failed_by_warning()
    if style == "github":
        annotations = tuple(Annotation(inspection.severity, source, "warning", warning) for warning in warnings)
        return Entry([], [], outcome._replace(annotations=annotations))
    line = as_line(f"{source.name}: no start or goal for the whole game, so its maps are checked alone")
    return Entry([line] if style == "text" else [], [f"warning: {warning}" for warning in warnings], outcome)


def entry_of(verdict: Verdict, style: Style, inspection: Inspection, *, for_page: bool = False) -> Entry:
    findings, reading = verdict.report.findings, verdict.reading
    kinds: list[str] = [*dict.fromkeys(finding.kind for finding in findings), *["accepted"] * bool(verdict.accepted)]
    part = _page_part(verdict, inspection) if for_page else None
    outcome = Outcome(
        kinds or ["ok"],
        verdict.status,
        reading.files,
        reading.unmatched,
        reading.idle_options,
        verdict.accepts,
        verdict.to_paste,
        part,
    )
    if inspection.strict and verdict.warnings:
        outcome = outcome.failed_by_warning()
    if style == "github":
        # Nothing else may carry a name, since the runner would obey one that looks like a command.
        return Entry([], [], outcome._replace(annotations=tuple(_annotations(verdict, inspection))))
    errors = (f"error: {finding.message}" for finding in findings if finding.kind == "unreadable")
    complaints = [
        *(f"warning: {warning}" for warning in verdict.warnings),
        *(line for error in errors for line in error_lines(error, reading.starter)),
    ]
    line = _record(verdict, inspection) if style == "json" else _sentences(verdict, outcome.kinds, inspection)
    return Entry([line], complaints, outcome)


def _page_part(verdict: Verdict, inspection: Inspection) -> "LevelPart":
    from gridbreach.pictures.page.report import level_part

    name, file = verdict.source.name, inspection.accepted
    return level_part(
        name,
        verdict.grid,
        verdict.report,
        start=verdict.start,
        goals=verdict.goals,
        proposals=verdict.proposals,
        warnings=verdict.warnings,
        accepted=verdict.accepted or (),
        art=verdict.reading.art,
        title=f"{name}: {tiles_read(verdict.grid)}" if verdict.grid else "",
        acceptance=[(paste_advice(file.path), verdict.to_paste), (f"From {file.path}:", file.of(verdict.source).notes)],
    )


def metric_lines(verdict: Verdict, inspection: Inspection) -> list[str]:
    report = verdict.report
    if not inspection.metrics or not report.solvable:
        return []
    keys = "undecided" if report.required is None else joined(sorted(map(repr, report.required))) or "none"
    steps = "undecided" if report.backtracking is None else counted(report.backtracking, "step")
    return [printable(f"required keys: {keys}; backtracking: {steps}")]


def fix_lines(verdict: Verdict) -> list[str]:
    if verdict.proposals is None or verdict.status != Status.NEGATIVE:
        return []
    lines = []
    for fix in verdict.proposals.fixes:
        left = ", ".join(dict.fromkeys(finding.kind for finding in fix.report.findings))
        lines.append(printable(f"fix: {fix.message} Findings left: {left or 'none'}."))
    return [*lines, f"fix: {remark}"] if (remark := verdict.proposals.remark) else lines


def _record(verdict: Verdict, inspection: Inspection) -> str:
    (path, level, _), grid, report = verdict.source, verdict.grid, verdict.report
    record = (
        level_record(name_of(path), grid) | ({} if level is None else {"level": level}) | report_record(report, grid)
    )
    if inspection.metrics:
        record["required"] = None if report.required is None else sorted(report.required)
    if verdict.accepted is not None:
        record["accepted"] = [finding_record(finding, grid) for finding in verdict.accepted]
    if verdict.proposals is not None:
        record["fixes"] = [fix_record(fix, grid) for fix in verdict.proposals.fixes]
        record["fixes_undecided"] = bool(verdict.proposals.undecided)
    return json_line(record)


def _annotations(verdict: Verdict, inspection: Inspection) -> list[Annotation]:
    source = verdict.source
    lines = [
        *(Annotation(inspection.severity, source, "warning", warning) for warning in verdict.warnings),
        *(Annotation("error", source, finding.kind, finding.message) for finding in verdict.report.findings),
        *(Annotation("notice", source, f"{found.kind} (accepted)", found.message) for found in verdict.accepted or ()),
        *(Annotation("notice", source, "not read", line) for line in filter(None, [verdict.report._unread])),
        *(Annotation("notice", source, "metrics", line) for line in metric_lines(verdict, inspection)),
        *(Annotation("notice", source, "fix", line) for line in fix_lines(verdict)),
    ]
    if verdict.to_paste and inspection.accepted.path:
        advice = "\n".join([paste_advice(inspection.accepted.path), *verdict.to_paste])
        lines.append(Annotation("notice", source, "if intended", advice))
    return lines


def paste_advice(path: str | None) -> str:
    file = path or "accepted.toml in this folder, and pass --accepted accepted.toml"
    return printable(f"To accept a finding as intended, paste its line into {file}:")


def _sentences(verdict: Verdict, kinds: list[str], inspection: Inspection) -> str:
    report, heading = verdict.report, as_line(f"{verdict.source.name}: {', '.join(kinds)}")
    if verdict.grid is None or verdict.status == Status.BAD_INPUT:
        return heading
    if report.ok and report.solution and (inspection.collect or not inspection.roam):
        heading += f", cost {'at most ' * inspection.solvable_only}{report.solution.cost:.10g}"
    details = [
        *(printable(str(finding)) for finding in report.findings),
        *(printable(f"{finding.kind} (accepted): {finding.message}") for finding in verdict.accepted or ()),
        *filter(None, [report._unread]),
        *metric_lines(verdict, inspection),
        *fix_lines(verdict),
    ]
    return "\n  ".join([f"{heading} ({printable(tiles_read(verdict.grid))})", *details])


def print_batch(entries: Iterable[Entry], total: int) -> list[Outcome]:
    outcomes = []
    with _progress_bar(total) as advance:
        for entry in entries:
            entry.print()
            outcomes.append(entry.outcome)
            advance()
    return outcomes


def print_table(outcomes: list[Outcome]) -> None:
    levels_with = Counter(kind for outcome in outcomes for kind in outcome.kinds)
    rows = [(kind, levels_with[kind]) for kind in ("ok", "accepted", *get_args(Kind), "warning") if levels_with[kind]]
    print(f"\n{'verdict':<12}{'levels':>9}")
    for label, count in [*rows, ("checked", sum(bool(outcome.kinds) for outcome in outcomes))]:
        print(f"{label:<12}{count:>9,}")
    if levels_with.keys() - {"ok", "accepted", "undecided", "unreadable", "warning"}:
        print("\nCheck one level alone to see its findings on the map.")


@contextmanager
def _progress_bar(total: int) -> Iterator[Callable[[], None]]:
    """Give the function that counts one level as done. Only a terminal gets a bar."""
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    # Rich prints redirected lines above the bar, on its own stream, which is right only for a terminal.
    with Progress(
        "checking",
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        console=Console(stderr=True, soft_wrap=True, markup=False, emoji=False, highlight=False),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:
        task = bar.add_task("", total=total)
        yield lambda: bar.advance(task)
