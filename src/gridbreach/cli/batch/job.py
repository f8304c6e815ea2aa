"""What `check` does to one level, in a form that can be sent to another process or machine."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import gridbreach as gb
from gridbreach.checker.accepted import accepted_findings
from gridbreach.checker.batch import unreadable
from gridbreach.checker.check import answer
from gridbreach.checker.question import question_of
from gridbreach.checker.report import Finding
from gridbreach.formats.legend import Legend, NeedsLegend, UnmatchedRule
from gridbreach.formats.loading import Sources

from ..exit import Status, recorded_warnings
from ..levels import STANDARD_INPUT, Source, absent_keys, goals_of, is_editor_map, name_of, read_level, start_of
from ..options import Limits
from ..positions import Position
from .accepted import NOTHING_ACCEPTED, AcceptedFile

_MOST_TO_PASTE = 100
_ASK_FOR_LEGEND = "an editor's map needs a --legend; `gridbreach show` on this file prints one to start from"


class Reading(NamedTuple):
    """A file as it was read: its grid, or else the report that says why there is none. `files` went into it.

    unmatched: a warning for each of the legend's rules that matched nothing; None if they were not tried on it.
    """

    source: Source
    content: gb.Grid | gb.Report
    warnings: list[str]
    files: tuple[str, ...]
    unmatched: list[str] | None = None


class Verdict(NamedTuple):
    """`report` leaves out the `accepted` findings, and `to_paste` would accept the rest.

    `fixes` is None unless they were asked for, and `accepted` unless something could have been.
    """

    reading: Reading
    report: gb.Report
    warnings: list[str]
    start: gb.Pos | None = None
    goals: tuple[gb.Pos, ...] = ()
    fixes: list[gb.Fix] | None = None
    accepted: tuple[Finding, ...] | None = None
    to_paste: tuple[str, ...] = ()

    @property
    def source(self) -> Source:
        return self.reading.source

    @property
    def grid(self) -> gb.Grid | None:
        return self.reading.content if isinstance(self.reading.content, gb.Grid) else None

    @property
    def status(self) -> Status:
        kinds = {finding.kind for finding in self.report.findings}
        if "unreadable" in kinds:
            return Status.BAD_INPUT
        if kinds == {"undecided"}:
            return Status.UNDECIDED
        return Status.NEGATIVE if kinds else Status.OK


@dataclass(frozen=True)
class Reader:
    """The reads of one process that have the same `batch` share their tilesets. None shares nothing."""

    legend: Legend | None
    mover: gb.Mover
    start_given: bool
    in_batch: bool
    batch: bytes | None = None

    def read(self, source: Source) -> Reading:
        """Read a file, keeping its error and its warnings to be shown in their turn."""
        content: gb.Grid | gb.Report
        path, level, piped = source
        read_from = Sources() if self.batch is None else _sources_of(self.batch)
        with recorded_warnings() as doubts:
            try:
                if path != STANDARD_INPUT and Path(path).is_dir():
                    raise ValueError("no level file can be found in this folder")
                content = read_level(
                    path, self.legend, level, self.mover, start_given=self.start_given, piped=piped, sources=read_from
                )
            except (ValueError, OSError) as error:
                # A starter legend for each of many maps would bury everything else.
                brief = self.in_batch and isinstance(error, NeedsLegend)
                content = unreadable(name_of(path), ValueError(_ASK_FOR_LEGEND) if brief else error)
        files = tuple(read_from.files) if self.batch is None else ()
        if not (self.in_batch and self.legend and isinstance(content, gb.Grid) and is_editor_map(source)):
            return Reading(source, content, list(map(str, doubts)), files)
        unmatched = [doubt.message_for("any level") for doubt in doubts if isinstance(doubt, UnmatchedRule)]
        others = [str(doubt) for doubt in doubts if not isinstance(doubt, UnmatchedRule)]
        return Reading(source, content, others, files, unmatched)


@lru_cache(maxsize=1)
def _sources_of(_batch: bytes) -> Sources:
    return Sources()


@dataclass(frozen=True)
class Inspection:
    """The question that is asked of every level, and what is wanted beside the answer."""

    start: Position | None
    goals: tuple[Position, ...]
    mover: gb.Mover
    require: tuple[str, ...]
    collect: bool
    roam: bool
    accept: tuple[Position, ...]
    limits: Limits
    fixes: bool
    metrics: bool
    strict: bool
    accepted: AcceptedFile = NOTHING_ACCEPTED

    def verdict(self, reading: Reading) -> Verdict:
        if not isinstance(grid := reading.content, gb.Grid):
            verdict = Verdict(reading, grid, reading.warnings)
        else:
            try:
                verdict = self._checked(reading, grid)
            except ValueError as error:
                verdict = Verdict(reading, unreadable(reading.source.name, error), reading.warnings)
        if self.metrics:
            # It is worked out when first read, which should be here, where the level is checked.
            _ = verdict.report.required
        return verdict._replace(fixes=verdict.report.fixes()) if self.fixes else verdict

    def _checked(self, reading: Reading, grid: gb.Grid) -> Verdict:
        source, intended = reading.source, self.accepted.of(reading.source)
        start = start_of(source.name, grid, self.start)
        goals = () if self.roam else goals_of(source.name, grid, self.goals)
        doubts = [f"--require names {key!r}, and the level has no such key" for key in absent_keys(grid, self.require)]
        if self.collect and not grid.find(gb.Loot):
            doubts.append("there is no loot to collect; mark it with $, or in a --legend")
        places: dict[gb.Pos, str] = {}
        for position, said in ({at: f"--accept {at}" for at in self.accept} | intended.places).items():
            try:
                places[position.on(grid, "position")] = said
            except ValueError as error:
                doubts.append(f"{said} matches no finding: {error}")

        require = tuple(key for key in self.require if key not in intended.skips)
        skipped = tuple(key for key in intended.skips if key in self.require)
        question = question_of(
            grid,
            start,
            goals or None,
            self.mover,
            require,
            **self.limits,
            collect=self.collect,
            roam=self.roam,
            accept=tuple(places),
        )
        report, accepted = answer(question), None
        if places or skipped or self.accepted.path:
            accepted, idle_places, idle_keys = accepted_findings(question, report, skipped)
            idle = [*(places[pos] for pos in idle_places), *(intended.skips[key] for key in idle_keys)]
            doubts += [f"{said} matches no finding; remove it" for said in idle]
        lines = (
            line for finding in report.findings for line in self.accepted.lines_for(source, grid, finding, require)
        )
        warnings = [*reading.warnings, *(f"{source.name}: {doubt}" for doubt in doubts)]
        return Verdict(reading, report, warnings, start, goals, None, accepted, tuple(islice(lines, _MOST_TO_PASTE)))
