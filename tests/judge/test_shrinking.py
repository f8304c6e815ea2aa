import math
from typing import NamedTuple

import pytest
from judge import solutions

from gridbreach.judge.problem import Case, problem_named
from gridbreach.judge.stress import run as running
from gridbreach.judge.stress.input_specs import INPUT_SPECS
from gridbreach.judge.stress.inputs import Input
from gridbreach.judge.stress.process import Run
from gridbreach.judge.stress.shrink import shrink
from gridbreach.judge.stress.sources import Build
from gridbreach.judge.stress.trials import trials


class Function(NamedTuple):
    """A program that needs no process, so that these tests do not depend on how much fits in the time."""

    answers: object
    time_limit: float = 5

    def run(self, text, abandoned):
        answers = self.answers(text)
        return Run(0, "time" if answers is None else None, " ".join(map(str, answers or [])), "", 0, self.time_limit)


def shrunk(name, answers, cases):
    problem, program = problem_named(name), Function(answers)
    (failure,) = trials(problem, program, [Input(cases, "random")])
    assert failure.verdict
    return shrink(problem, INPUT_SPECS[name], program, failure, math.inf)


def found(monkeypatch, name, answers):
    monkeypatch.setattr(running, "Program", lambda *_: Function(answers))
    return running.stress_test(name, Build([], []), seconds=600, seed=0).failure


@pytest.mark.parametrize(
    ("name", "mistake", "most_cases", "most_cells"),
    [
        ("2206", "one-visited-flag", 1, 15),
        ("2206", "breaks-only-when-stuck", 1, 15),
        ("9328", "edge-key-not-picked-up", 1, 12),
        ("9328", "keys-kept-between-cases", 2, 16),
        ("1194", "keys-counted", 1, 20),
    ],
)
def test_a_failure_ends_small(monkeypatch, name, mistake, most_cases, most_cells):
    cases = found(monkeypatch, name, lambda text: solutions.answers(name, text, mistake)).input.cases
    assert len(cases) == most_cases
    assert sum(case.height * case.width for case in cases) <= most_cells, cases


def test_shrinking_keeps_the_verdict():
    def wrong_if_wide_and_else_stuck(text):
        return [0] if int(text.split()[1]) >= 5 else None

    smallest = shrunk("2206", wrong_if_wide_and_else_stuck, (Case(("00100100",) * 6, breaks=1),))
    assert (smallest.verdict, smallest.text) == ("wrong", "1 5\n00000\n")


def test_a_time_out_is_shrunk_too(monkeypatch):
    def stuck_on_large_maps(text):
        return None if min(map(int, text.split()[:2])) >= 5 else solutions.answers("2206", text)

    # An example that hangs is not shrunk.
    monkeypatch.setattr(running, "examples", lambda _: [])
    failure = found(monkeypatch, "2206", stuck_on_large_maps)
    assert (failure.verdict, failure.text) == ("timeout", "5 5\n" + "00000\n" * 5)


def test_a_vault_stays_walled_in_with_its_keys_from_a():
    vault = Case(("#########", "#b.A.@.a#", "#.#####c#", "#########"))
    assert shrunk("aoc2019-18", lambda text: [0], (vault,)).text in (
        "####\n#@a#\n####\n",
        "####\n#a@#\n####\n",
    )
