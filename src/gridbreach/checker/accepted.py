"""The findings that `accept` keeps out of a report, so that they can still be shown."""

from dataclasses import replace
from typing import NamedTuple

from gridbreach.model.position import Pos
from gridbreach.search.limits import time_limit

from .findings import LevelCheck
from .question import Question
from .report import Finding, Report

# Each costs a search, and a level with so many is failing anyway.
_MOST_OTHER_SOFTLOCKS = 16


class Accepted(NamedTuple):
    """The accepted findings, and the positions and keys that are proven to match none."""

    findings: tuple[Finding, ...] = ()
    idle_places: tuple[Pos, ...] = ()
    idle_keys: tuple[str, ...] = ()


def accepted_findings(question: Question, report: Report, skipped: tuple[str, ...]) -> Accepted:
    """Return what `report` leaves out. `skipped` names the keys that are required, but whose skip is accepted."""
    if not report.solvable:
        return Accepted()
    check, idle_keys = LevelCheck(replace(question, accept=())), []
    places, items = question.positions(question.accept), sorted(check.items().intersection(question.accept))
    unentered = [area for area in question.grid._atlas.areas if any(map(area.holds, places))]
    with time_limit(question.timeout):
        softlocks, is_complete = _softlocks(question)
        for name in skipped:
            known = len(check.findings)
            check.find_skip(name, report.solution)
            idle_keys += [name] if len(check.findings) == known else []
        known = len(check.findings)
        check.find_unreachable(items)
        matched = {pos for finding in (*softlocks, *check.findings[known:]) for pos in finding.cells}
        if question.roam and len(question.grid.maps) > 1 and unentered:
            known = len(check.findings)
            check.find_unentered(unentered)
            spots = [pos for finding in check.findings[known:] for pos in finding.cells]
            matched.update(
                pos for area in unentered if any(map(area.holds, spots)) for pos in filter(area.holds, places)
            )
    decided = [finding for finding in check.findings if finding.kind != "undecided"]
    is_complete &= len(decided) == len(check.findings)
    idle_places = tuple(pos for pos in places if pos not in matched) if is_complete else ()
    return Accepted((*softlocks, *decided), idle_places, tuple(idle_keys))


def _softlocks(question: Question) -> tuple[list[Finding], bool]:
    """Peel off the softlocks, cheapest first. Return the accepted ones, and whether that is all of them."""
    wanted, passed = set(question.accept), list[int]()
    found: list[Finding] = []
    while len(found) < len(wanted):
        if len(passed) - len(found) > _MOST_OTHER_SOFTLOCKS:
            return found, False
        check = LevelCheck(replace(question, accept=tuple(sorted(passed))))
        play = check.find_softlock()
        if play is None:
            return found, not check.findings
        passed.append(question.grid._board.cell_at(*play.cells[-1]))
        found += check.findings if passed[-1] in wanted else []
    return found, True
