"""The outcome of a stress run, in words."""

import signal
from collections.abc import Iterator

from gridbreach.model.wording import counted, printable
from gridbreach.pictures.wording import abridged

from .input_specs import InputSpec
from .process import MOST_OUTPUT
from .run import Outcome
from .trials import Trial

_MOST_LINES = 20
_LONGEST_LINE = 200


def what_was_tried(outcome: Outcome, spec: InputSpec, seed: int) -> Iterator[str]:
    cases = f" ({counted(outcome.passed_cases, 'case')})" if outcome.passed_cases > outcome.passed else ""
    yield f"No difference found in {counted(outcome.passed, 'input')}{cases}."
    if outcome.every_map_up_to:
        cells = counted(outcome.every_map_up_to, "cell") + (" inside its border" if spec.framed else "")
        yield f"  Tried every valid map of up to {cells} that is made of {' '.join(spec.glyphs)}"
    if outcome.passed_random:
        height, width = outcome.largest
        yield (
            f"  Tried {counted(outcome.passed_random, 'random input')} from seed {seed}, "
            f"the largest with {counted(height, 'row')} and {counted(width, 'column')}"
        )
    else:
        yield "  Tried no random input, for lack of time"
    yield "That proves nothing about other inputs or about speed. Try more --seconds or another --seed."


def what_failed(outcome: Outcome, failure: Trial) -> Iterator[str]:
    """Yield the verdict, the input without any indent so that it can be pasted, and both answers."""
    yield f"{_verdict(failure, outcome.time_limit)}, found after {counted(outcome.passed + 1, 'run')}."
    yield from ("", "Input:", failure.text, "Expected:", *map(str, failure.expected))
    yield from ("", "Your output:", *(_excerpt(failure.run.output) or ["(nothing)"]))
    if errors := _excerpt(failure.run.errors):
        yield from ("", "Your error output:", *errors)


def _verdict(failure: Trial, time_limit: float) -> str:
    match failure.verdict:
        case "timeout":
            return f"Time-out: the program was still running after {time_limit:.3g} s"
        case "flood":
            return f"Too much output: the program printed more than {MOST_OUTPUT >> 20} MB"
        case "crash":
            return f"Crash: the program {_ending(failure.run.status)}"
    return "Wrong answer"


def _ending(status: int) -> str:
    if status < 0:
        return f"was ended by signal {-status} ({signal.strsignal(-status)})"
    # Windows reports a fault as a large status, which is known by its hexadecimal form.
    return f"exited with status {status if status < 256 else hex(status)}"


def _excerpt(text: str) -> list[str]:
    return [
        f"... {counted(line, 'line')} left out ..."
        if isinstance(line, int)
        else printable(line[:_LONGEST_LINE].expandtabs()) + ("..." if len(line) > _LONGEST_LINE else "")
        for line in abridged(text.rstrip().splitlines(), _MOST_LINES)
    ]
