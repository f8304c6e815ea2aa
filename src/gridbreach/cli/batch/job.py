"""What `check` does to one level, in a form that can be sent to another process or machine."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

import gridbreach as gb
from gridbreach.checker.accepted import Accepted, accepted_findings
from gridbreach.checker.batch import unreadable
from gridbreach.checker.cells import lying_in
from gridbreach.checker.check import answer
from gridbreach.checker.question import question_of
from gridbreach.checker.report import Finding, Proposals
from gridbreach.formats.legend import Legend, NeedsLegend, UnmatchedRule
from gridbreach.formats.loading import Demands, Sources, demands_of, has_only_map_goals

from ..exit import Status, recorded_warnings
from ..levels import (
    NO_LOOT,
    Source,
    absent_keys,
    art_of,
    goals_of,
    idle_terrain_options,
    is_editor_map,
    read_level,
    start_of,
)
from ..options import Limits
from ..positions import Position
from ..streams import STANDARD_INPUT, name_of
from .accepted import NOTHING_ACCEPTED, AcceptedFile

if TYPE_CHECKING:
    from gridbreach.formats.art import Art

_ASK_FOR_LEGEND = "an editor's map needs a --legend; `gridbreach show` on this file prints one to start from"


class Reading(NamedTuple):
    """A file as it was read: its grid, or else the report that says why there is none. `files` went into it.

    unmatched: a warning for each of the legend's rules that matched nothing; None if they were not tried on it.
    idle_options: the same for the mover's terrain, in a batch.
    starter: the legend that the error in `content` ends in, if it does.
    """

    source: Source
    content: gb.Grid | gb.Report
    warnings: list[str]
    files: tuple[str, ...]
    demands: Demands
    art: "Art | None"
    unmatched: list[str] | None = None
    idle_options: list[str] | None = None
    starter: str = ""


class Verdict(NamedTuple):
    """`report` leaves out the `accepted` findings, and `to_paste` would accept the rest.

    `proposals` is None unless fixes were asked for, and `accepted` unless something could have been.
    `accepts` has each position that several levels may share, in words, and whether it may match a finding here.
    """

    reading: Reading
    report: gb.Report
    warnings: list[str]
    start: gb.Pos | None = None
    goals: tuple[gb.Pos, ...] = ()
    proposals: Proposals | None = None
    accepted: tuple[Finding, ...] | None = None
    accepts: tuple[tuple[str, bool], ...] = ()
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
    with_art: bool
    batch: bytes | None
    wins_with: tuple[tuple[str, int], ...]
    resets: bool

    def read(self, source: Source) -> Reading:
        """Read a file, keeping its error and its warnings to be shown in their turn."""
        content: gb.Grid | gb.Report
        path, level, piped = source
        demands, art, starter = Demands(), None, ""
        read_from = Sources() if self.batch is None else _sources_of(self.batch)
        with recorded_warnings() as caught:
            try:
                if path != STANDARD_INPUT and Path(path).is_dir():
                    raise ValueError("no level file can be found in this folder")
                content = read_level(
                    path,
                    self.legend,
                    level,
                    self.mover,
                    start_given=self.start_given,
                    piped=piped,
                    sources=read_from,
                    wins_with=self.wins_with,
                    resets=self.resets,
                )
                demands = demands_of(path, level, content)
                art = art_of(source.name, content, read_from) if self.with_art else None
            except (ValueError, OSError) as error:
                # A starter legend for each of many maps would bury everything else.
                cause = ValueError(_ASK_FOR_LEGEND) if self.in_batch and isinstance(error, NeedsLegend) else error
                content, starter = unreadable(name_of(path), cause), getattr(cause, "starter", "")
        files = (*read_from.files, *read_from.searches) if self.batch is None else ()
        reading = Reading(source, content, list(map(str, caught)), files, demands, art, starter=starter)
        if not isinstance(content, gb.Grid):
            return reading
        idle = idle_terrain_options(content, self.mover)
        if not self.in_batch:
            return reading._replace(warnings=[*reading.warnings, *(f"{source.name}: {warning}" for warning in idle)])
        # One legend and one mover serve all the levels, and no level need use the whole of either.
        reading = reading._replace(idle_options=idle)
        if not (self.legend and is_editor_map(source)):
            return reading
        unmatched = [warning.message_for("any level") for warning in caught if isinstance(warning, UnmatchedRule)]
        others = [str(warning) for warning in caught if not isinstance(warning, UnmatchedRule)]
        return reading._replace(warnings=others, unmatched=unmatched)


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
    solvable_only: bool
    accepted: AcceptedFile = NOTHING_ACCEPTED

    @property
    def severity(self) -> Literal["error", "warning"]:
        """That of a warning."""
        return "error" if self.strict else "warning"

    def asks_nothing_of(self, reading: Reading) -> bool:
        """Tell whether this is a whole game that has no play of its own, since only its single maps are to be won."""
        (path, level, _), grid = reading.source, reading.content
        if level is not None or self.goals or self.require or not isinstance(grid, gb.Grid):
            return False
        has_play = (self.start or grid.start) and (self.roam or grid.goals or grid.wins_with)
        return not has_play and has_only_map_goals(path)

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
        return verdict._replace(proposals=verdict.report._proposals()) if self.fixes else verdict

    def _checked(self, reading: Reading, grid: gb.Grid) -> Verdict:
        source, intended = reading.source, self.accepted.of(reading.source)
        start = start_of(source.name, grid, self.start)
        goals = () if self.roam else goals_of(source.name, grid, self.goals)
        # A game's own `require` is about all its wins, which neither of these asks about.
        of_game = reading.demands.require
        required = tuple(dict.fromkeys([*self.require, *(() if self.roam or self.solvable_only else of_game)]))
        require = tuple(key for key in required if key not in intended.skips)
        skipped = tuple(key for key in required if key in intended.skips)
        own = [(said, _located(position, grid)) for position, said in intended.places.items()]
        shared = [
            *((f"--accept {position}", _located(position, grid)) for position in self.accept),
            *((f"{source.path}: accept {Position(*grid.where(pos))}", pos) for pos in reading.demands.accept),
        ]
        accept = tuple(dict.fromkeys(pos for _, pos in (*own, *shared) if pos))

        asked = {"collect": self.collect, "roam": self.roam, "solvable_only": self.solvable_only}
        # The level's `wins_with` counts only where no goal is named.
        goal = goals if self.goals else None
        question = question_of(grid, start, goal, self.mover, require, **self.limits, **asked, accept=accept)
        report = answer(question)
        accepted = accepted_findings(question, report, skipped) if accept or skipped else Accepted()

        idle_places = {None, *accepted.idle_places}
        known_keys = {*required, *of_game}.difference(accepted.idle_keys)
        idle = [
            *(said for said, pos in own if pos in idle_places),
            *(said for key, said in intended.skips.items() if key not in known_keys),
        ]
        warnings = [*self._option_warnings(grid, require), *(f"{said} matches no finding; remove it" for said in idle)]
        return Verdict(
            reading,
            report,
            [*reading.warnings, *(f"{source.name}: {warning}" for warning in warnings)],
            start,
            goals,
            accepted=accepted.findings if shared or self.accepted.path else None,
            accepts=tuple((said, pos not in idle_places) for said, pos in shared),
            to_paste=self.accepted.lines_for(source, grid, report.findings, require),
        )

    def _option_warnings(self, grid: gb.Grid, required: tuple[str, ...]) -> Iterator[str]:
        for key in absent_keys(grid, required):
            yield f"{'--' * (key in self.require)}require names {key!r}, and the level has no such key"
        if self.collect and not lying_in(grid, gb.Loot):
            yield NO_LOOT


def _located(position: Position, grid: gb.Grid) -> gb.Pos | None:
    try:
        return position.on(grid, "position")
    except ValueError:
        return None
