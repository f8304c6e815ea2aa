"""A run of `check`: which levels it covers, and checking and printing some of them."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from gridbreach.formats.legend import as_legend
from gridbreach.formats.loading import separate_levels

from ..exit import Status, complain, recorded_warnings, warn
from ..levels import STANDARD_INPUT, Source, level_paths
from ..output import show_answer
from .job import Inspection, Reader, Verdict
from .report import Outcome, Style, entry_for, entry_of, fix_lines, print_batch
from .workers import on_workers


@dataclass(frozen=True)
class Run:
    arguments: tuple[str, ...]
    exclude: tuple[str, ...]
    levels: tuple[str, ...]
    legend: str | None
    inspection: Inspection
    jobs: int | None
    scheduler: str | None
    style: Style
    out: Path | None

    def sources(self) -> list[Source]:
        """Return the levels that the arguments name now."""
        paths = level_paths(self.arguments, self.exclude)
        if not paths:
            raise ValueError("--exclude leaves no level to check")
        return [source for path in paths for source in self._sources_in(path)]

    def _sources_in(self, path: str) -> Iterator[Source]:
        # Standard input can be read only once, however many levels it holds.
        piped = sys.stdin.buffer.read() if path == STANDARD_INPUT else None
        for wanted in dict.fromkeys(self.levels or (None,)):
            # Without a legend, the whole project gets one starter legend.
            parts = separate_levels(path, wanted, piped) if self.legend else []
            yield from [Source(path, name, piped) for name in parts] or [Source(path, wanted, piped)]

    def check(self, sources: list[Source], *, alone: bool) -> list[Outcome]:
        """Check and print the levels, in order. One that is `alone` in the run is drawn."""
        with recorded_warnings() as doubts:
            legend = None if self.legend is None else as_legend(self.legend)
        for doubt in doubts:
            warn(doubt)
        reader = Reader(
            legend, self.inspection.mover, start_given=self.inspection.start is not None, in_batch=not alone
        )
        if alone:
            with on_workers(self.inspection.verdict, sources, reader, 1, self.scheduler) as verdicts:
                outcomes = [self._print_alone(next(verdicts))]
        else:
            work = partial(entry_for, self.inspection, self.style)
            with on_workers(work, sources, reader, self.jobs, self.scheduler) as entries:
                outcomes = print_batch(entries, len(sources))
        # A doubt about the legend is a doubt about every level that is read with it.
        return [outcome.failed_by_warning() for outcome in outcomes] if doubts and self.inspection.strict else outcomes

    def _print_alone(self, verdict: Verdict) -> Outcome:
        entry, drawn = entry_of(verdict, self.style, self.inspection.strict), self.style == "text"
        for line in entry.complaints:
            complain(line)
        if verdict.grid is not None and verdict.status != Status.BAD_INPUT:
            name, start, goals = verdict.source.name, self.inspection.start, self.inspection.goals
            show_answer(name, verdict.grid, verdict.report, printed=drawn, out=self.out, start=start, goals=goals)
        for line in fix_lines(verdict) if drawn else entry.lines:
            print(line)
        return entry.outcome
