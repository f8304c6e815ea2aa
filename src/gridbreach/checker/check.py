"""The checker's front door."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from gridbreach.core import GaveUp
from gridbreach.model.errors import SearchLimit
from gridbreach.model.grid import Grid
from gridbreach.model.mover import Mover
from gridbreach.model.pickles import pickled
from gridbreach.model.position import Places, PosLike
from gridbreach.search.limits import time_limit

from .findings import LevelCheck
from .fixes import propose_fixes
from .question import Question, question_of
from .report import Proposals, Report


def check(
    grid: Grid,
    start: PosLike | None = None,
    goal: Places | None = None,
    *,
    mover: Mover | None = None,
    require: Iterable[str] = (),
    max_states: int | None = None,
    timeout: float | None = None,
    collect: bool = False,
    roam: bool = False,
    accept: Places = (),
    solvable_only: bool = False,
) -> Report:
    """Return a report on whether a level can be won, can be lost, or lets a key named in `require` be skipped.

    >>> print(check(parse(".+@-+!")))
    softlock: Spending a key on the 'small' door at (1, 0), at cost 3, leaves no way to win.

    collect: only a play with all the loot wins, and it may cross the goal before.
    roam: the start is the goal and plays go on, so a softlock is a place with no way back.
    accept: positions where a fatal step, or an item out of reach, is intended.
    solvable_only: ask only whether it can be won, as of a puzzle that is meant to be losable. `solution` is some win.
        A key in `require` is still asked about.

    These questions are NP-hard. One that outgrows `max_states` or `timeout` becomes an `undecided` finding, and
    whatever was proven stays in the report.
    """
    limits = max_states, timeout
    return answer(question_of(grid, start, goal, mover, require, *limits, collect, roam, accept, solvable_only))


def answer(question: Question) -> Report:
    with time_limit(question.timeout):
        return _report_on(question)


def _report_on(question: Question) -> Report:
    return LevelCheck(question).report(_FollowUps(question))


class _FollowUps:
    def __init__(self, question: Question) -> None:
        self.question = question

    def proposals(self, report: Report) -> Proposals:
        with time_limit(self.question.timeout):
            return propose_fixes(self.question, report, _report_on)

    def required(self, report: Report) -> frozenset[str] | None:
        with time_limit(self.question.timeout):
            return LevelCheck(self.question).required_keys(report.solution)

    def is_losable(self) -> bool:
        """Tell whether the level may be lost if nothing is accepted."""
        with suppress(SearchLimit, GaveUp), time_limit(self.question.timeout):
            return LevelCheck(replace(self.question, accept=())).can_lose()
        return True

    def __reduce__(self) -> tuple[Any, ...]:
        return pickled("Question", **self.question.arguments())


def restored_question(**arguments: Any) -> _FollowUps:
    return _FollowUps(question_of(**arguments))
