"""Slow solutions are timed by counting their steps, so that no verdict here depends on the machine."""

from functools import cache
from itertools import islice
from typing import NamedTuple

import pytest
from judge import solutions
from judge.solutions import slow

from gridbreach.judge.problem import NAMES, problem_named, read_cases
from gridbreach.judge.stress import run
from gridbreach.judge.stress.input_specs import INPUT_SPECS
from gridbreach.judge.stress.inputs import inputs
from gridbreach.judge.stress.process import Run
from gridbreach.judge.stress.report import what_failed, what_was_tried
from gridbreach.judge.stress.scaling import sides_up_to
from gridbreach.judge.stress.sources import Build
from gridbreach.judge.stress.worst_cases import FULL_SIZES


class Simulated(NamedTuple):
    """A program that needs no process. `work(case, tick)` returns the answer, and tells `tick` the seconds used."""

    name: str
    work: object
    start_up: float
    time_limit: float
    measured: bool = False

    def run(self, text, abandoned):
        cases, seconds, answers = read_cases(problem_named(self.name), text), self.start_up, {}

        def tick(more):
            nonlocal seconds
            seconds += more * repeats
            if seconds > self.time_limit:
                raise TimeoutError

        try:
            for case in dict.fromkeys(cases):
                repeats = cases.count(case)
                answers[case] = self.work(case, tick)
        except TimeoutError:
            return Run(-9, "time", "", "", self.time_limit, self.time_limit)
        return Run(0, None, " ".join(str(answers[case]) for case in cases), "", seconds, self.time_limit, 30 << 20)


@pytest.fixture
def stress(monkeypatch):
    """Run with the default settings, but with no small inputs."""

    def outcome(name, work, start_up=0.02):
        monkeypatch.setattr(run, "Program", lambda _, limit: Simulated(name, work, start_up, limit))
        monkeypatch.setattr(run, "inputs", lambda *_: [])
        return run.stress_test(name, Build([], []), seconds=15, seed=0)

    return outcome


def counting(monkeypatch, name, idea, seconds):
    """Return a solution on a machine that takes `seconds` to visit each cell of the largest input once."""
    # Smaller maps keep the test quick, and each step stands for more time.
    full = FULL_SIZES[name]._replace(side=200 if idea == "list-as-queue" else 100)
    monkeypatch.setitem(FULL_SIZES, name, full)
    step = seconds / (full.side**2 * full.cases)

    def work(case, tick):
        if idea:
            return slow.answer(name, case, idea, lambda steps: tick(steps * step))
        answer, steps = linear_run(name, case)
        tick(steps * step)
        return answer

    return work


@cache
def linear_run(name, case):
    """Return the answer and the steps of a linear solution, which are the same on every machine."""
    ticks = []
    return slow.answer(name, case, None, ticks.append), sum(ticks)


def taking(seconds_for):
    """Return a right solution to 14497 whose time is a function of its map's share of the full side."""

    def work(case, tick):
        tick(seconds_for(case.width / 300))
        return problem_named("14497").solve(case, None).answer

    return work


@pytest.mark.parametrize(("name", "idea"), slow.IDEAS)
def test_the_slow_solutions_are_right(name, idea):
    problem = problem_named(name)
    cases = [case for given in islice(inputs(problem, INPUT_SPECS[name], 0), 60) for case in given.cases]
    for case in [case for case in cases if case.height * case.width <= 36][-60:]:
        assert slow.answer(name, case, idea, lambda _: None) == problem.solve(case, None).answer


@pytest.mark.parametrize("seconds", [0.5, 3])
@pytest.mark.parametrize(("name", "idea"), slow.IDEAS)
def test_each_slow_idea_is_a_time_out(stress, monkeypatch, name, idea, seconds):
    outcome = stress(name, counting(monkeypatch, name, idea, seconds))
    assert (outcome.failure.verdict, outcome.failure.input.kind) == ("timeout", "large")


@pytest.mark.parametrize("seconds", [0.01, 3, 12])
@pytest.mark.parametrize("name", ["2206", "9328", "14497"])
def test_a_linear_solution_passes_on_a_fast_machine_and_a_slow_one(stress, monkeypatch, name, seconds):
    assert stress(name, counting(monkeypatch, name, None, seconds)).failure is None


def test_the_report_of_a_time_out_shows_the_growth_and_names_the_idea(stress):
    outcome = stress("14497", taking(lambda share: 24 * share**3))
    report = "\n".join(what_failed(outcome, outcome.failure))
    assert report.startswith("Time-out: the program was still running after 16.5 s")
    assert "crowded room   150 × 150         3.02 s   30 MB\n  crowded room   300 × 300   over 16.52 s\n" in report
    assert "starting again after each wave" in report
    assert "The judge's machine and tests differ" in report
    assert "Input: 300 × 300, too large to print." in report


def test_fast_growth_within_the_limit_is_only_a_warning(stress):
    outcome = stress("14497", taking(lambda share: 4 * share**3))
    assert "Beware: on 'crowded room', four times the cells took 8 times as long." in what_was_tried(
        outcome, "14497", 0
    )


def test_one_kind_of_map_that_takes_far_longer_than_another_fails_whatever_noise_does_to_the_growth(stress):
    def work(case, tick):
        tick((case.width / 300) ** 2 * (14 if case.rows[1][1] == "1" else 0.3))
        return problem_named("14497").solve(case, None).answer

    assert stress("14497", work).failure.verdict == "timeout"


def test_linear_time_fails_too_when_it_is_far_too_long(stress):
    assert stress("14497", taking(lambda share: 100 * share**2)).failure.verdict == "timeout"


def test_a_full_size_that_there_was_no_time_for_is_admitted(stress):
    outcome = stress("14497", taking(lambda share: 20 * share**2))
    assert "There was no time to try every kind at the full 300 × 300." in what_was_tried(outcome, "14497", 0)


def test_an_untypically_quick_smallest_size_does_not_fail_the_next(stress):
    def work(case, tick):
        tick({125: 0.9, 250: 6}.get(case.width, 0))
        return problem_named("14442").solve(case, None).answer

    outcome = stress("14442", work)
    assert outcome.failure is None
    assert 250 in [timing.side for timing in outcome.timings]


def test_start_up_does_not_hide_growth_or_count_as_it(stress):
    assert stress("14497", taking(lambda share: 60 * share**4), start_up=1).failure.verdict == "timeout"
    assert stress("14497", taking(lambda share: 2 * share**2), start_up=6).failure is None


def test_a_machine_that_turns_slow_at_the_last_size_does_not_fail_a_linear_solution(stress):
    shares = []

    def seconds_for(share):
        shares.append(share)
        return 3 * share**2 * (2.4 if 1 in shares else 1)

    outcome = stress("14497", taking(seconds_for))
    assert (outcome.failure, outcome.timings[-1].side) == (None, 300)


@pytest.mark.parametrize("name", NAMES)
def test_worst_cases_keep_the_statement_at_every_size(name):
    problem, full = problem_named(name), FULL_SIZES[name]
    assert sides_up_to(full)[-1] == full.side
    for worst_case in full.worst_cases:
        for side in sides_up_to(full):
            case = worst_case.case(side)
            assert (case.height, {len(row) for row in case.rows}) == (side, {side})
            assert INPUT_SPECS[name].is_valid(case)
            text = problem.write([case])
            assert read_cases(problem, text) == [case]
            if side <= 12:
                assert [problem.solve(case, None).answer] == solutions.answers(name, text)


def test_the_chain_of_keys_needs_every_key():
    case = FULL_SIZES["9328"].worst_cases[0].case(100)
    for lost in ("", "a", "n", "z"):
        rows = tuple(row.replace(lost or ".", ".") for row in case.rows)
        assert problem_named("9328").solve(case._replace(rows=rows), None).answer == (not lost)


@pytest.mark.parametrize(
    ("name", "infinity"),
    [
        ("2206", 650_000),
        ("14442", 600_000),
        ("1261", 196),
        ("9328", 9999),
        ("14497", 597),
        ("1194", 11_000),
        ("4991", 450),
        ("9376", 6000),
        ("aoc2019-18", 100_000),
    ],
)
def test_an_infinity_that_is_too_small_is_a_wrong_answer(stress, name, infinity):
    outcome = stress(name, lambda case, _: min(problem_named(name).solve(case, None).answer, infinity))
    assert outcome.failure.verdict == "wrong"
    assert 'look for an "infinity"' in "\n".join(what_failed(outcome, outcome.failure))
