"""What `check` prints about a batch: an entry for each level as it comes, a progress bar, and a table."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Literal, NamedTuple, TypeAlias, get_args

from gridbreach.checker.report import Kind
from gridbreach.model.wording import printable

from ..exit import Status, complain, gravest
from ..json_output import fix_record, level_record, report_record
from ..levels import name_of
from ..output import json_line, tiles_read
from .annotations import annotation
from .job import Inspection, Reading, Verdict

Style: TypeAlias = Literal["text", "json", "github"]


class Outcome(NamedTuple):
    """What is kept of a level once it is printed: the rows of the table that it counts in, and the files read."""

    kinds: list[str]
    status: Status
    files: tuple[str, ...]

    def failed_by_warning(self) -> "Outcome":
        kinds = [kind for kind in self.kinds if kind not in ("ok", "warning")]
        return Outcome([*kinds, "warning"], gravest([self.status, Status.NEGATIVE]), self.files)


class Entry(NamedTuple):
    lines: list[str]
    complaints: list[str]
    outcome: Outcome

    def print(self) -> None:
        for line in self.complaints:
            complain(line)
        for line in self.lines:
            print(line, flush=True)


def entry_for(inspection: Inspection, style: Style, reading: Reading) -> Entry:
    return entry_of(inspection.verdict(reading), style, inspection.strict)


def entry_of(verdict: Verdict, style: Style, strict: bool) -> Entry:
    findings = verdict.report.findings
    outcome = Outcome(
        list(dict.fromkeys(finding.kind for finding in findings)) or ["ok"], verdict.status, verdict.files
    )
    if strict and verdict.warnings:
        outcome = outcome.failed_by_warning()
    if style == "github":
        # Nothing else may carry a name, since the runner would obey one that looks like a command.
        return Entry(_annotations(verdict, strict), [], outcome)
    complaints = [
        *(f"warning: {warning}" for warning in verdict.warnings),
        *(f"error: {finding.message}" for finding in findings if finding.kind == "unreadable"),
    ]
    return Entry([_record(verdict) if style == "json" else _sentences(verdict, outcome.kinds)], complaints, outcome)


def fix_lines(verdict: Verdict) -> list[str]:
    if verdict.fixes is None or verdict.status != Status.NEGATIVE:
        return []
    lines = []
    for fix in verdict.fixes:
        left = ", ".join(dict.fromkeys(finding.kind for finding in fix.report.findings))
        lines.append(printable(f"fix: {fix.message} Findings left: {left or 'none'}."))
    return lines or ["fix: No single edit was found that helps."]


def _record(verdict: Verdict) -> str:
    fixes = {} if verdict.fixes is None else {"fixes": [fix_record(fix) for fix in verdict.fixes]}
    path, level, _ = verdict.source
    chosen = {} if level is None else {"level": level}
    return json_line({**level_record(name_of(path), verdict.grid), **chosen, **report_record(verdict.report), **fixes})


def _annotations(verdict: Verdict, strict: bool) -> list[str]:
    source = verdict.source
    return [
        *(annotation("error" if strict else "warning", source, "warning", doubt) for doubt in verdict.warnings),
        *(annotation("error", source, finding.kind, finding.message) for finding in verdict.report.findings),
        *(annotation("notice", source, "fix", line) for line in fix_lines(verdict)),
    ]


def _sentences(verdict: Verdict, kinds: list[str]) -> str:
    report, heading = verdict.report, printable(f"{verdict.source.name}: {', '.join(kinds)}")
    if verdict.grid is None or verdict.status == Status.BAD_INPUT:
        return heading
    if report.ok and report.solution:
        heading += f", cost {report.solution.cost:.10g}"
    details = [*(printable(str(finding)) for finding in report.findings), *fix_lines(verdict)]
    return "\n  ".join([f"{heading} ({tiles_read(verdict.grid)})", *details])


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
    rows = [(kind, levels_with[kind]) for kind in ("ok", *get_args(Kind), "warning") if levels_with[kind]]
    print(f"\n{'verdict':<12}{'levels':>9}")
    for label, count in [*rows, ("checked", len(outcomes))]:
        print(f"{label:<12}{count:>9,}")
    if levels_with.keys() - {"ok", "undecided", "unreadable", "warning"}:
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
