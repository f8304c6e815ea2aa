"""The findings that `accept` keeps out of a report, so that they can still be shown."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from gridbreach.model.errors import SearchLimit
from gridbreach.model.position import Pos
from gridbreach.model.wording import counted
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
    with suppress(SearchLimit), time_limit(question.timeout):
        if report.solvable:
            return _found(question, report, skipped)
    return Accepted()


def accepted_words(findings: Collection[Finding]) -> str:
    return f"{counted(len(findings), 'finding')} {'is' if len(findings) == 1 else 'are'} accepted."


def _found(question: Question, report: Report, skipped: tuple[str, ...]) -> Accepted:
    check, places = LevelCheck(replace(question, accept=())), question.positions(question.accept)

    def found_by(find: Callable[..., None], *arguments: object) -> list[Finding]:
        known = len(check.findings)
        find(*arguments)
        return check.findings[known:]

    idle_keys = tuple(name for name in skipped if not found_by(check.find_skip, name, report.solution))
    if question.solvable_only:
        return Accepted(tuple(finding for finding in check.findings if finding.kind == "skip"), (), idle_keys)
    softlocks, is_complete = _softlocks(question)
    missed = found_by(check.find_unreachable, sorted(check.items().intersection(question.accept)))
    matched = {pos for finding in (*softlocks, *missed) for pos in finding.cells}
    for cut in check.find_cut_off() if question.roam else ():
        shown = cut.narrowed(places, is_accepted=True)
        check.findings += [shown.finding()] if shown.maps else []
        matched.update(pos for pos in places if any(cut.accepts(pos, area) for area in cut.maps))
    decided = [finding for finding in check.findings if finding.kind != "undecided"]
    is_complete &= len(decided) == len(check.findings)
    idle_places = tuple(pos for pos in places if pos not in matched) if is_complete else ()
    return Accepted((*softlocks, *decided), idle_places, idle_keys)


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
        passed.append(question.grid._board.cell_at(*play.steps[-1].pos))
        found += [finding for finding in check.findings if finding.kind == "softlock" and passed[-1] in wanted]
    return found, True
