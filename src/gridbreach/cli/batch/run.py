"""A run of `check`: which levels it covers, and checking and printing some of them."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from gridbreach.checker.accepted import accepted_words
from gridbreach.checker.report import Finding, Report
from gridbreach.formats.detect import is_sokoban
from gridbreach.formats.errors import SourceLocation
from gridbreach.formats.files import read_file
from gridbreach.formats.folders import maps_in_world
from gridbreach.formats.legend import as_legend
from gridbreach.formats.loading import is_game_file, load_file, separate_files, separate_levels
from gridbreach.model.errors import LevelError
from gridbreach.model.wording import listing

from ..exit import Status, complain, recorded_warnings, warn
from ..levels import Source, level_paths
from ..options import Files
from ..output import check_not_input, show_answer
from ..progress import searching
from ..streams import STANDARD_INPUT
from .accepted import read_accepted
from .annotations import Annotation, print_annotations
from .job import Inspection, Reader, Verdict
from .report import Outcome, Style, entry_for, entry_of, fix_lines, metric_lines, paste_advice, print_batch
from .workers import on_workers

if TYPE_CHECKING:
    from gridbreach.pictures.page.report import LevelPart


@dataclass(frozen=True)
class Run:
    arguments: tuple[str, ...]
    exclude: tuple[str, ...]
    files: Files
    accepted: str | None
    inspection: Inspection
    jobs: int | None
    scheduler: str | None
    style: Style
    watching: bool

    def sources(self) -> list[Source]:
        """Return the levels that the arguments name now."""
        paths = level_paths(self.arguments, self.exclude)
        if not self.files.levels:
            paths = [file for path in paths for file in self._files_in(path)]
        if not paths:
            raise ValueError("--exclude leaves no level to check")
        return [source for path in paths for source in self._sources_in(path)]

    def _files_in(self, path: str) -> list[str]:
        # A start that names no map is meant for each of the maps in a folder.
        apart = path not in self.arguments and bool((start := self.inspection.start) and not start.map)
        files = (apart and maps_in_world(Path(path))) or separate_files(path, self.files.legend)
        return files if files == [path] else level_paths(files, self.exclude)

    def _sources_in(self, path: str) -> Iterator[Source]:
        # Standard input can be read only once, however many levels it holds.
        piped = sys.stdin.buffer.read() if path == STANDARD_INPUT else None
        for wanted in dict.fromkeys([_usual_name(path, level) for level in self.files.levels] or (None,)):
            # Without a legend, the whole project gets one starter legend.
            is_readable = self.files.legend or is_game_file(path) or is_sokoban(path)
            parts = separate_levels(path, wanted, piped) if is_readable else []
            yield from [Source(path, name, piped) for name in parts] or [Source(path, wanted, piped)]

    @property
    def saves_report(self) -> bool:
        """Whether --out is a page on all the levels, and no picture of just one."""
        return self.files.out is not None and self.files.out.suffix.lower() == ".html"

    def check(self, sources: list[Source], among: list[Source]) -> list[Outcome]:
        """Check and print some levels, in order. `among` is all those of the run: if it has only one, that is drawn."""
        with recorded_warnings() as caught:
            legend = None if self.files.legend is None else as_legend(self.files.legend)
        for warning in caught:
            warn(str(warning))
        inspection, alone = replace(self.inspection, accepted=read_accepted(self.accepted, among)), len(among) == 1
        # For --watch and --art, each level must tell just which files it was read from.
        batch = None if alone or self.watching or self.files.art else os.urandom(16)
        files, start_given = self.files, inspection.start is not None
        reader = Reader(
            legend, inspection.mover, start_given, not alone, files.art, batch, files.wins_with, files.resets
        )
        if alone:
            with (
                searching(inspection.limits["timeout"]),
                on_workers(inspection.verdict, sources, reader, 1, self.scheduler) as verdicts,
            ):
                verdict = next(verdicts)
            outcomes = [self._print_alone(verdict, inspection)]
        else:
            work = partial(entry_for, inspection, self.style, self.saves_report)
            with on_workers(work, sources, reader, self.jobs, self.scheduler) as entries:
                outcomes = print_batch(entries, len(sources))
        outcomes = [outcome._replace(legend_warnings=tuple(map(str, caught))) for outcome in outcomes]
        return self._after_warning(outcomes) if caught else outcomes

    def _after_warning(self, outcomes: list[Outcome]) -> list[Outcome]:
        """A warning about a file that all the levels share counts against each of them."""
        return [outcome.failed_by_warning() for outcome in outcomes] if self.inspection.strict else outcomes

    def conclude(self, sources: list[Source], outcomes: list[Outcome]) -> list[Outcome]:
        """Say what concerns all the levels together, and save their page. Return the outcomes as they then stand."""
        matched = {entry for outcome in outcomes for entry, matches in outcome.accepts if matches}
        idle = dict.fromkeys(entry for outcome in outcomes for entry, _ in outcome.accepts if entry not in matched)
        warnings = [
            *((self.files.legend, rule) for rule in _common_to(outcome.unmatched for outcome in outcomes)),
            *((None, warning) for warning in _common_to(outcome.idle_options for outcome in outcomes)),
            *((self.accepted, warning) for warning in self._missing_levels(sources, outcomes)),
            *((None, f"{entry} matches no finding; remove it") for entry in idle),
        ]
        if self.style == "github":
            severity = self.inspection.severity
            general = [Annotation(severity, Source(file) if file else None, "warning", text) for file, text in warnings]
            print_annotations([*(each for outcome in outcomes for each in outcome.annotations), *general])
        else:
            for _, warning in warnings:
                warn(warning)
        of_legend = dict.fromkeys(warning for outcome in outcomes for warning in outcome.legend_warnings)
        parts = [outcome.part for outcome in outcomes if outcome.part]
        self._save_report(parts, [*of_legend, *(warning for _, warning in warnings)])
        return self._after_warning(outcomes) if warnings else outcomes

    def _missing_levels(self, sources: list[Source], outcomes: list[Outcome]) -> Iterator[str]:
        """Warn of accepted findings whose file is gone, or whose level is gone from a file that was checked whole."""
        broken = {source.path for source, each in zip(sources, outcomes, strict=True) if "unreadable" in each.kinds}

        def is_missing(source: Source) -> bool:
            if self.files.levels or source.path in broken or source.path == STANDARD_INPUT:
                return False
            # Another run may check it by --level, which takes names of many kinds.
            with recorded_warnings(), suppress(ValueError, OSError):
                load_file(source.path, self.files.legend, source.level, start_given=True)
                return False
            return True

        return read_accepted(self.accepted, sources).missing_levels(is_missing)

    def save_failure(self, sources: list[Source], error: Exception) -> None:
        """Put an error that stops every level in the place of each, or the page would go on showing old verdicts."""
        if self.saves_report:
            from gridbreach.pictures.page.report import level_part

            report = Report(None, (Finding("unreadable", str(error)),))
            self._save_report([level_part(source.name, None, report) for source in sources], [])

    def _save_report(self, parts: "list[LevelPart]", warnings: list[str]) -> None:
        if self.files.out and self.saves_report:
            from gridbreach.pictures.page.report import save_report

            title, made = listing(self.arguments), datetime.now() if self.watching else None
            save_report(self.files.out, parts, title=title, warnings=warnings, strict=self.inspection.strict, made=made)

    def offer_acceptance(self, outcomes: list[Outcome]) -> None:
        if self.style == "text" and (lines := [line for outcome in outcomes for line in outcome.to_paste]):
            print("", paste_advice(self.accepted), *lines, sep="\n")

    def _print_alone(self, verdict: Verdict, inspection: Inspection) -> Outcome:
        entry, drawn = entry_of(verdict, self.style, inspection, for_page=self.saves_report), self.style == "text"
        complain(*entry.complaints)
        accepted = verdict.accepted or ()
        check_not_input(self.files.out, verdict.reading.files)
        if verdict.grid is not None and verdict.status != Status.BAD_INPUT:
            show_answer(
                verdict.source.name,
                verdict.grid,
                replace(verdict.report, findings=(*verdict.report.findings, *accepted)),
                printed=drawn,
                out=None if self.saves_report else self.files.out,
                art=verdict.reading.art,
                start=verdict.start,
                goals=verdict.goals,
                accepted=accepted,
            )
        if drawn and accepted:
            print(accepted_words(accepted))
        for line in [*metric_lines(verdict, inspection), *fix_lines(verdict)] if drawn else entry.lines:
            print(line)
        return entry.outcome


def _usual_name(path: str, level: str) -> str:
    """A Sokoban level goes by its number however it was picked, or its accepted findings would be missed."""
    if is_sokoban(path) and os.path.isfile(path):  # noqa: PTH113
        from gridbreach.formats.sokoban.collection import level_called, levels_in

        with suppress(LevelError):
            return level_called(level, levels_in(read_file(path)), SourceLocation(path)).name
    return level


def _common_to(warnings: Iterable[list[str] | None]) -> list[str]:
    """Return the warnings that every level raises, passing over a level that has None."""
    tried = [each for each in warnings if each is not None]
    return [warning for warning in tried[0] if all(warning in others for others in tried)] if tried else []
