"""What `check` does to one level, in a form that can be sent to another process or machine."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import gridbreach as gb
from gridbreach.checker.batch import unreadable
from gridbreach.formats.legend import Legend, NeedsLegend
from gridbreach.formats.loading import Sources

from ..exit import Status, recorded_warnings
from ..levels import STANDARD_INPUT, Source, absent_keys, goals_of, name_of, read_level, start_of
from ..options import Limits

_ASK_FOR_LEGEND = "an editor's map needs a --legend; `gridbreach show` on this file prints one to start from"


class Reading(NamedTuple):
    """A file as it was read: its grid, or else the report that says why there is none. `files` went into it."""

    source: Source
    content: gb.Grid | gb.Report
    warnings: list[str]
    files: tuple[str, ...]


class Verdict(NamedTuple):
    """`fixes` is None unless they were asked for."""

    source: Source
    grid: gb.Grid | None
    report: gb.Report
    fixes: list[gb.Fix] | None
    warnings: list[str]
    files: tuple[str, ...]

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
    legend: Legend | None
    mover: gb.Mover
    start_given: bool
    in_batch: bool

    def read(self, source: Source) -> Reading:
        """Read a file, keeping its error and its warnings to be shown in their turn."""
        content: gb.Grid | gb.Report
        path, level, piped = source
        read_from = Sources()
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
        return Reading(source, content, doubts, tuple(read_from.files))


@dataclass(frozen=True)
class Inspection:
    """The question that is asked of every level."""

    start: gb.Pos | None
    goals: tuple[gb.Pos, ...]
    mover: gb.Mover
    require: tuple[str, ...]
    limits: Limits
    fixes: bool
    strict: bool

    def verdict(self, reading: Reading) -> Verdict:
        source, content, doubts, files = reading
        grid, report = (content, self._check(source.name, content)) if isinstance(content, gb.Grid) else (None, content)
        if grid is not None and self.require:
            absent = absent_keys(grid, self.require)
            doubts = [
                *doubts,
                *(f"{source.name}: --require names {key!r}, and the level has no such key" for key in absent),
            ]
        return Verdict(source, grid, report, report.fixes() if self.fixes else None, doubts, files)

    def _check(self, name: str, grid: gb.Grid) -> gb.Report:
        try:
            start, goals = start_of(name, grid, self.start), goals_of(name, grid, self.goals)
            return gb.check(grid, start, goals, mover=self.mover, require=self.require, **self.limits)
        except ValueError as error:
            return unreadable(name, error)
