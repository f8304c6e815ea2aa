"""One whole stress run: search, then shrink, under one clock."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass

from gridbreach.judge.problem import Problem, problem_named

from .input_specs import INPUT_SPECS, InputSpec
from .inputs import inputs
from .process import Program
from .shrink import shrink
from .trials import Trial, trials


@dataclass
class Outcome:
    """What was tried, and what failed.

    every_map_up_to: every valid map of the spec's glyphs with at most this many cells has passed.
    largest: the height and width of the largest random map that passed.
    slowest: the seconds of the longest run that passed.
    """

    time_limit: float
    failure: Trial | None = None
    passed: int = 0
    passed_random: int = 0
    passed_cases: int = 0
    every_map_up_to: int = 0
    largest: tuple[int, int] = (0, 0)
    slowest: float = 0

    def record(self, trial: Trial) -> None:
        if trial.verdict:
            self.failure = trial
            return
        cases = trial.input.cases
        self.passed += 1
        self.passed_random += trial.input.is_random
        self.passed_cases += len(cases)
        self.every_map_up_to = trial.input.completes or self.every_map_up_to
        self.slowest = max(self.slowest, trial.run.seconds)
        if trial.input.is_random:
            sizes = [self.largest, *((case.height, case.width) for case in cases)]
            self.largest = max(sizes, key=lambda size: size[0] * size[1])


def time_limit_for(seconds: float) -> float:
    """Return how long one run may take. A longer search also gives a slow program more room."""
    return min(max(seconds / 3, 5), 30)


def stress_test(
    name: str,
    command: Sequence[str],
    seconds: float,
    seed: int,
    on_progress: Callable[[Outcome], None] = lambda _: None,
) -> Outcome:
    """Start runs for `seconds`, and stop at the first that fails.

    The whole call takes at most about one time limit more, which goes to the last runs or to shrinking.
    """
    problem, spec, program = problem_named(name), INPUT_SPECS[name], Program(command, time_limit_for(seconds))
    outcome, last_start = Outcome(program.time_limit), time.monotonic() + seconds
    with closing(trials(problem, program, inputs(problem, spec, seed))) as results:
        for trial in results:
            outcome.record(trial)
            on_progress(outcome)
            if outcome.failure or time.monotonic() > last_start:
                break
    if failure := outcome.failure:
        deadline = last_start + program.time_limit
        if failure.verdict == "timeout":
            outcome.failure = _shrink_timeout(problem, spec, program, failure, outcome.slowest, deadline)
        else:
            outcome.failure = shrink(problem, spec, program, failure, deadline)
    return outcome


def _shrink_timeout(
    problem: Problem, spec: InputSpec, program: Program, failure: Trial, slowest: float, deadline: float
) -> Trial:
    """Shrink under a short limit, since every success has to wait it out, and confirm under the real one."""
    hasty = program._replace(time_limit=min(program.time_limit, 0.25 + 3 * slowest))
    smaller = shrink(problem, spec, hasty, failure, deadline - program.time_limit)
    if smaller is failure:
        return failure
    (confirmed,) = trials(problem, program, [smaller.input])
    return confirmed if confirmed.verdict == "timeout" else failure
