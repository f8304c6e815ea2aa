"""Cutting a failing input down until nothing more can go. A simplification need not keep it valid."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from string import ascii_lowercase

from gridbreach.judge.problem import Case, Problem

from .input_specs import InputSpec
from .inputs import Input
from .process import Program
from .trials import Trial, trials

Cases = tuple[Case, ...]


def simplifications(floor: str, wall: str) -> list[Callable[[Cases], Iterator[Cases]]]:
    """Return the kinds of change. Each yields only simpler inputs than it is given, so shrinking ends."""
    changes_to_one_case = (
        _without_rows,
        _without_columns,
        _with_less_in_hand,
        partial(_without_letters, floor, wall),
        partial(_with_plainer_cell, floor, wall),
        partial(_with_thing_moved, floor, wall),
        _without_row_and_column,
    )
    return [_without_cases, *(partial(_with_one_changed, change) for change in changes_to_one_case)]


def _without_cases(cases: Cases) -> Iterator[Cases]:
    for first, last in _spans(len(cases)):
        yield cases[:first] + cases[last:]


def _with_one_changed(change: Callable[[Case], Iterator[Case]], cases: Cases) -> Iterator[Cases]:
    for index, case in enumerate(cases):
        for changed in change(case):
            yield (*cases[:index], changed, *cases[index + 1 :])


def _spans(length: int) -> Iterator[tuple[int, int]]:
    """Yield parts to cut out: halves, then quarters and so on, then every pair and every single one."""
    size = length // 2
    while size:
        for first in range(0, length - size + 1, size if size > 2 else 1):
            yield first, first + size
        size = 2 if size == 3 else size // 2


def _transposed(case: Case) -> Case:
    return case._replace(rows=tuple(map("".join, zip(*case.rows, strict=True))))


def _without_rows(case: Case) -> Iterator[Case]:
    for first, last in _spans(case.height):
        yield case._replace(rows=case.rows[:first] + case.rows[last:])


def _without_columns(case: Case) -> Iterator[Case]:
    return map(_transposed, _without_rows(_transposed(case)))


def _without_row_and_column(case: Case) -> Iterator[Case]:
    """Cut both at once, which a fault that needs a square map, or a diagonal wall, survives."""
    for y in range(case.height if min(case.height, case.width) > 1 else 0):
        rows = case.rows[:y] + case.rows[y + 1 :]
        for x in range(case.width):
            yield case._replace(rows=tuple(row[:x] + row[x + 1 :] for row in rows))


def _with_less_in_hand(case: Case) -> Iterator[Case]:
    for breaks in range(case.breaks):
        yield case._replace(breaks=breaks)
    for key in case.keys:
        yield case._replace(keys=case.keys.replace(key, ""))


def _without_letters(floor: str, wall: str, case: Case) -> Iterator[Case]:
    """Rename the keys and doors from "a" up, after removing none of them or one."""
    letters = sorted({*case.text.lower(), *case.keys} & {*ascii_lowercase} - {wall})
    for dropped in ("", *letters):
        kept = "".join(letter for letter in letters if letter != dropped)
        renamed = ascii_lowercase[: len(kept)]
        table = str.maketrans(
            kept + kept.upper() + dropped + dropped.upper(),
            renamed + renamed.upper() + floor * 2 * len(dropped),
        )
        if dropped or kept != renamed:
            rows = tuple(row.translate(table) for row in case.rows)
            yield case._replace(rows=rows, keys=case.keys.replace(dropped, "").translate(table))


def _with_plainer_cell(floor: str, wall: str, case: Case) -> Iterator[Case]:
    for y, row in enumerate(case.rows):
        if row.strip(floor):
            yield case._replace(rows=(*case.rows[:y], floor * case.width, *case.rows[y + 1 :]))
    for y, row in enumerate(case.rows):
        for x, glyph in enumerate(row):
            for plainer in {floor: "", wall: floor}.get(glyph, floor + wall):
                yield case._replace(rows=_with_glyph(case.rows, x, y, plainer))


def _with_thing_moved(floor: str, wall: str, case: Case) -> Iterator[Case]:
    """Move something up or left onto floor, which may free the row or column that it was in."""
    for y, row in enumerate(case.rows):
        for x, glyph in enumerate(row):
            for to_x, to_y in ((x, y - 1), (x - 1, y)):
                if glyph not in (floor, wall) and min(to_x, to_y) >= 0 and case.rows[to_y][to_x] == floor:
                    yield case._replace(rows=_with_glyph(_with_glyph(case.rows, x, y, floor), to_x, to_y, glyph))


def _with_glyph(rows: Sequence[str], x: int, y: int, glyph: str) -> tuple[str, ...]:
    return (*rows[:y], rows[y][:x] + glyph + rows[y][x + 1 :], *rows[y + 1 :])


def shrink(problem: Problem, spec: InputSpec, program: Program, failure: Trial, deadline: float) -> Trial:
    """Return the simplest valid input found by the deadline that fails with the same verdict."""
    verdict = failure.verdict
    passed: set[Cases] = set()

    def is_promising(cases: Cases) -> bool:
        return cases not in passed and all(map(spec.is_valid, cases))

    def first_failure(candidates: Iterable[Cases]) -> Trial | None:
        promising = (Input(cases, "shrunk") for cases in dict.fromkeys(candidates) if is_promising(cases))
        with closing(trials(problem, program, promising, deadline)) as results:
            for trial in results:
                if trial.verdict == verdict:
                    return trial
                passed.add(trial.input.cases)
        return None

    number, case = failure.failing_case
    if len(failure.input.cases) > 1:
        # Either that case fails alone, or an earlier one has left something behind.
        earlier = failure.input.cases[: number - 1]
        guesses = [(case,), *((other, case) for other in earlier[-4:]), (*earlier, case)]
        failure = first_failure(guesses) or failure

    before = None
    while failure is not before:
        before = failure
        for change in simplifications(*spec.glyphs[:2]):
            # A change that has just been refused will most likely be refused again, so go on from there.
            refused = 0
            while time.monotonic() < deadline:
                candidates = list(change(failure.input.cases))
                if not (smaller := first_failure(candidates[refused:])):
                    break
                failure, refused = smaller, candidates.index(smaller.input.cases, refused)
    return failure
