"""Comparing a program's answers with ours, on all cores."""

import math
import os
import time
from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from threading import Event
from typing import Literal, NamedTuple

from gridbreach.judge.problem import Case, Problem

from .inputs import Input
from .process import Excess, Program, Run

Verdict = Literal["wrong", "crash", "timeout", "flood", "memory"]

_VERDICT_FOR: dict[Excess, Verdict] = {"time": "timeout", "output": "flood", "memory": "memory"}
_LOOK_SECONDS = 0.1


class Trial(NamedTuple):
    """One input, our answers to it, and the program's run."""

    input: Input
    text: str
    expected: list[int]
    run: Run

    @property
    def verdict(self) -> Verdict | None:
        """Say how the run failed, if it did. As on a judge, white space does not matter."""
        if self.run.stopped_for:
            return _VERDICT_FOR[self.run.stopped_for]
        if self.run.status:
            return "crash"
        return None if self.run.output.split() == list(map(str, self.expected)) else "wrong"

    @property
    def failing_case(self) -> tuple[int, Case]:
        """The first case whose answer is wrong or missing, or else the last, with its number from 1."""
        given = self.run.output.split()
        wrong = (n for n, answer in enumerate(self.expected) if given[n : n + 1] != [str(answer)])
        index = next(wrong, len(self.expected) - 1)
        return index + 1, self.input.cases[index]


def trials(
    problem: Problem, program: Program, inputs: Iterable[Input], deadline: float = math.inf
) -> Generator[Trial, None, None]:
    """Yield a trial per input, in order, until `time.monotonic()` passes the deadline.

    So the outcome is the same whichever run ends first. Closing the iterator stops the runs under way.
    """
    cores, abandoned, waiting = _core_count(), Event(), iter(inputs)
    pending: deque[Future[Trial]] = deque()

    def attempt(given: Input, expected: list[int]) -> Trial:
        text = problem.write(given.cases)
        return Trial(given, text, expected, program.run(text, abandoned))

    pool = ThreadPoolExecutor(cores)
    try:
        while time.monotonic() < deadline:
            if len(pending) <= cores and (given := next(waiting, None)):
                # A large input repeats one case as often as the judge allows.
                answers = {case: problem.solve(case, None).answer for case in dict.fromkeys(given.cases)}
                pending.append(pool.submit(attempt, given, [answers[case] for case in given.cases]))
            elif not pending:
                return
            # The wait is short because Ctrl-C cannot interrupt it on Windows.
            elif wait([pending[0]], _LOOK_SECONDS).done:
                yield pending.popleft().result()
    finally:
        abandoned.set()
        pool.shutdown(cancel_futures=True)


def _core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
