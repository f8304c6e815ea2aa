"""The checker's front door."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from gridbreach.model.grid import Grid
from gridbreach.model.mover import Mover
from gridbreach.model.position import Places, PosLike

from .findings import LevelCheck
from .fixes import propose_fixes
from .question import question_of
from .report import Report


def check(
    grid: Grid,
    start: PosLike | None = None,
    goal: Places | None = None,
    *,
    mover: Mover | None = None,
    require: Iterable[str] = (),
    max_states: int | None = None,
) -> Report:
    """Return a report on whether a level can be won, can be lost, or lets a key named in `require` be skipped.

    >>> print(check(parse(".+@-+!")))
    softlock: Spending a key on the 'small' door at (1, 0), at cost 3, leaves no way to win.

    These questions are NP-hard. One that outgrows `max_states` becomes an `undecided` finding, and whatever was
    proven stays in the report.
    """
    question = question_of(grid, start, goal, mover, require, max_states)
    report = LevelCheck(question).report()
    return report if report.ok else replace(report, _propose=partial(propose_fixes, question, report))
