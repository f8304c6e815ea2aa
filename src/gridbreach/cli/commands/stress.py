"""gridbreach stress"""

import math
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click

from gridbreach.judge.problem import problem_named
from gridbreach.model.wording import counted

from .. import options
from ..exit import Status, warn
from ..output import check_out, print_json
from .judge import case_title, problem_argument, show_explanation


def _duration(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds < math.inf:
        raise ValueError(f"{text!r} is not a time; write a number of seconds above 0")
    return seconds


@click.command("stress", options_metavar="[OPTIONS]")
@problem_argument
@click.argument("program", metavar="-- COMMAND...", nargs=-1, required=True)
@click.option(
    "--seconds",
    metavar="S",
    type=_duration,
    default="15",
    help="How long to search. One run may take a third of this, but from 5 to 30 s.  [default: 15]",
)
@click.option("--seed", metavar="N", type=int, default=0, help="Picks the random inputs.  [default: 0]")
@click.option("--json", "as_json", is_flag=True, help="Print the outcome as one JSON object.")
@options.out_option
def command(name: str, program: tuple[str, ...], seconds: float, seed: int, as_json: bool, out: Path | None) -> Status:
    """Find a small input on which a solution is wrong.

    COMMAND runs your solution to PROBLEM (see judge --help), without a shell. It reads the judge's input on
    standard input and prints the answer. Exit 1 if it gives a wrong answer, crashes or times out.

    \b
      gridbreach stress 2206 -- python solution.py
      gridbreach stress 9328 -- ./a.out
    """
    from gridbreach.judge.stress.input_specs import INPUT_SPECS
    from gridbreach.judge.stress.report import what_failed, what_was_tried
    from gridbreach.judge.stress.run import stress_test

    check_out(out, *program)
    with _exit_on_signals(), _progress_bar(seconds) as show_progress:
        outcome = stress_test(name, program, seconds, seed, lambda now: show_progress(now.passed, bool(now.failure)))
    failure = outcome.failure

    if as_json:
        print_json(
            {
                "verdict": failure and failure.verdict,
                "passed": outcome.passed,
                "input": failure and failure.text,
                "expected": failure and failure.expected,
                "output": failure and failure.run.output,
                "errors": failure and failure.run.errors,
            }
        )
    elif failure:
        print(*what_failed(outcome, failure), "", sep="\n")
    else:
        print(*what_was_tried(outcome, INPUT_SPECS[name], seed), sep="\n")
    if not failure:
        if out:
            warn(f"{out} was not written, because no input failed")
        return Status.OK
    problem, (number, case) = problem_named(name), failure.failing_case
    title = case_title(name, number, len(failure.expected))
    show_explanation(problem, case, problem.solve(case, None), title, printed=not as_json, out=out)
    return Status.NEGATIVE


@contextmanager
def _exit_on_signals() -> Iterator[None]:
    """Unwind on a request to end, so that the solution's processes, which do not get it, are ended too."""
    with ExitStack() as undo:
        for number in (getattr(signal, name, None) for name in ("SIGTERM", "SIGHUP", "SIGQUIT")):
            on_main_thread = threading.current_thread() is threading.main_thread()
            if number and on_main_thread and signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, lambda received, _: sys.exit(128 + received))
                undo.callback(signal.signal, number, signal.SIG_DFL)
        yield


@contextmanager
def _progress_bar(seconds: float) -> Iterator[Callable[[int, bool], None]]:
    """Give the function that shows how many inputs have passed, and whether one has failed."""
    if not sys.stderr.isatty():
        yield lambda passed, failed: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeElapsedColumn

    columns = (BarColumn(), TimeElapsedColumn(), "{task.description}")
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task, began = bar.add_task("starting", total=seconds), time.monotonic()
        yield lambda passed, failed: bar.update(
            task,
            completed=time.monotonic() - began,
            description="shrinking an input that fails" if failed else f"{counted(passed, 'input')} passed",
        )
