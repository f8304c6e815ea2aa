"""What `check` prints about a batch: an entry for each level as it comes, a progress bar, and a table."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, get_args

from gridbreach.checker.report import Kind
from gridbreach.model.wording import printable

from ..exit import Status, complain, gravest
from ..json_output import fix_record, level_record, report_record
from ..output import json_line, tiles_read
from .job import Inspection, Reading, Verdict


class Entry(NamedTuple):
    text: str
    kinds: list[str]
    status: Status
    complaints: list[str]

    def print(self) -> None:
        for line in self.complaints:
            complain(line)
        print(self.text, flush=True)


def entry_for(inspection: Inspection, as_json: bool, reading: Reading) -> Entry:
    return entry_of(inspection.verdict(reading), as_json)


def entry_of(verdict: Verdict, as_json: bool) -> Entry:
    findings = verdict.report.findings
    kinds: list[str] = list(dict.fromkeys(finding.kind for finding in findings)) or ["ok"]
    complaints = [
        *(f"warning: {warning}" for warning in verdict.warnings),
        *(f"error: {finding.message}" for finding in findings if finding.kind == "unreadable"),
    ]
    return Entry(_record(verdict) if as_json else _sentences(verdict, kinds), kinds, verdict.status, complaints)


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
    return json_line({**level_record(verdict.name, verdict.grid), **report_record(verdict.report), **fixes})


def _sentences(verdict: Verdict, kinds: list[str]) -> str:
    report, heading = verdict.report, printable(f"{verdict.name}: {', '.join(kinds)}")
    if verdict.grid is None or verdict.status == Status.BAD_INPUT:
        return heading
    if report.ok and report.solution:
        heading += f", cost {report.solution.cost:.10g}"
    details = [*(printable(str(finding)) for finding in report.findings), *fix_lines(verdict)]
    return "\n  ".join([f"{heading} ({tiles_read(verdict.grid)})", *details])


def print_batch(entries: Iterable[Entry], total: int, *, table: bool) -> Status:
    levels_with = Counter[str]()
    statuses = set()
    with _progress_bar(total) as advance:
        for entry in entries:
            entry.print()
            levels_with.update(entry.kinds)
            statuses.add(entry.status)
            advance()
    if table:
        _print_table(levels_with, total)
    return gravest(statuses)


def _print_table(levels_with: Counter[str], total: int) -> None:
    rows = [(kind, levels_with[kind]) for kind in ("ok", *get_args(Kind)) if levels_with[kind]]
    print(f"\n{'verdict':<12}{'levels':>9}")
    for label, count in [*rows, ("checked", total)]:
        print(f"{label:<12}{count:>9,}")
    if levels_with.keys() - {"ok", "undecided", "unreadable"}:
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
