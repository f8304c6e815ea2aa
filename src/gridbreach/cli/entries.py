"""What `check` prints about one level of a batch. Workers send this back: it is lighter than a report."""

from typing import NamedTuple

from gridbreach.pictures.wording import printable

from .endings import complain
from .inspection import Inspection, Reading, Verdict
from .output import json_line
from .records import fix_record, level_record, report_record
from .status import Status
from .summary import tiles_read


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
