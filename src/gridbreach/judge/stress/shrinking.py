"""Cutting a failing input down until nothing more can go."""

import time
from collections.abc import Iterable
from contextlib import closing

from gridbreach.judge.problem import Problem

from .inputs import Input
from .program import Program
from .recipes import Recipe
from .simpler import Cases, simplifications
from .trials import Trial, trials


def shrink(problem: Problem, recipe: Recipe, program: Program, failure: Trial, deadline: float) -> Trial:
    """Return the simplest valid input found by the deadline that fails with the same verdict."""
    verdict = failure.verdict
    passed: set[Cases] = set()

    def is_promising(cases: Cases) -> bool:
        return cases not in passed and all(map(recipe.is_valid, cases))

    def first_failure(candidates: Iterable[Cases]) -> Trial | None:
        promising = map(Input, filter(is_promising, dict.fromkeys(candidates)))
        with closing(trials(problem, program, promising, deadline)) as results:
            for trial in results:
                if trial.verdict == verdict:
                    return trial
                passed.add(trial.input.cases)
        return None

    number, case = failure.telling_case
    if len(failure.input.cases) > 1:
        # Either that case fails alone, or an earlier one has left something behind.
        earlier = failure.input.cases[: number - 1]
        guesses = [(case,), *((other, case) for other in earlier[-4:]), (*earlier, case)]
        failure = first_failure(guesses) or failure

    before = None
    while failure is not before:
        before = failure
        for change in simplifications(*recipe.glyphs[:2]):
            # A change that has just been refused will most likely be refused again, so go on from there.
            refused = 0
            while time.monotonic() < deadline:
                candidates = list(change(failure.input.cases))
                if not (smaller := first_failure(candidates[refused:])):
                    break
                failure, refused = smaller, candidates.index(smaller.input.cases, refused)
    return failure
