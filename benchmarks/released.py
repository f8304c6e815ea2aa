"""Times this build against the released one, row by row, and exits 1 if a row is more than 10% slower.

Each build runs the same suite in a process of its own, with no other peer. The two take turns on one core, a few
milliseconds at a time, so that a slow spell of the machine hits both alike. Times are CPU times, children included.
"""

import gc
import json
import os
import subprocess
import sys
from argparse import ArgumentParser
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from statistics import geometric_mean
from typing import Any, NamedTuple
from unittest.mock import MagicMock

from . import measure
from .measure import Heat, Row, cpu_seconds, duration, table

MOST_SLOWDOWN = 1.1
TURNS = 5
TURN_SECONDS = 0.005
# The later overheads are of memory, threads and signals, which CPU time on one core does not measure.
TIMED_OVERHEADS = 2

# Seconds for each map of each row. A row that was skipped has none.
Times = dict[str, list[float]]


class Comparison(NamedTuple):
    """One row. Each time is the geometric mean over its maps."""

    workload: str
    ours: float
    released: float
    worst_map: float

    @property
    def ratio(self) -> float:
        return self.ours / self.released


class _TurnTimer:
    """Stands in for `measure`'s timers in a build's process, and hands the core over before each turn."""

    def __init__(self) -> None:
        self.unclaimed: list[float] = []

    def best_time(self, call: Callable[[], Any], budget: float = 0, least: int = 0) -> tuple[float, Any]:
        seconds, answer = self._time(call)
        self.unclaimed.append(seconds)
        return seconds, answer

    def race(self, name: str, queries: Sequence[tuple[Any, ...]], ours: Callable[..., Any], *_: Any) -> Heat:
        total = sum(self._time(lambda query=query: ours(*query))[0] for query in queries)
        return Heat(name, total / len(queries), "", 0)

    def _time(self, call: Callable[[], Any]) -> tuple[float, Any]:
        best, repeats = float("inf"), 1
        gc.disable()
        for _ in range(TURNS):
            print(flush=True)
            input()
            began = cpu_seconds()
            for _ in range(repeats):
                answer = call()
            # Reading the clock costs as much as a short call, so it is read once for many.
            best = min(best, max(cpu_seconds() - began, 1e-6) / repeats)
            repeats = 1 + int(TURN_SECONDS / best)
        gc.enable()
        return best, answer


def _suites_without_peers() -> dict[str, Callable[[int], Iterable[Any]]]:
    sys.modules.update(dict.fromkeys([f"{__package__}.peers", "tcod", "tcod.path"], MagicMock()))
    from .comparable import COMPARABLE

    return COMPARABLE


def run_build(suite: str, seed: int) -> None:
    """Be one build's process: wait for a line before each turn, print one after it, and end with the times."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    input()
    timer, times = _TurnTimer(), {}
    measure.best_time, measure.race = timer.best_time, timer.race
    for result in islice(_suites_without_peers()[suite](seed), TIMED_OVERHEADS if suite == "overheads" else None):
        if isinstance(result, Row):
            times[result.workload] = [heat.ours for heat in result.heats]
        else:
            times[result.claim] = [sum(timer.unclaimed)] if timer.unclaimed else []
        timer.unclaimed.clear()
    print(json.dumps(times))


def _take_turns(suite: str, seed: int, released: Path) -> list[Times]:
    """Return our times, and then the released build's."""
    command = [sys.executable, "-c", f"from {__package__}.released import run_build; run_build({suite!r}, {seed})"]
    # pip compiled the released build's modules, so ours must be free to keep their bytecode too.
    ours = {**os.environ, "PYTHONHASHSEED": "0", "PYTHONDONTWRITEBYTECODE": ""}
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        subprocess.Popen(command, env=ours, **pipes) as first,
        subprocess.Popen(command, env={**ours, "PYTHONPATH": str(released.resolve())}, **pipes) as second,
    ):
        times: dict[str, Times] = {}
        builds = {"this": first, "the released": second}
        while waiting := [name for name in builds if name not in times]:
            for name in waiting:
                print(file=builds[name].stdin, flush=True)
                if not (line := builds[name].stdout.readline()):
                    raise SystemExit(f"the suite {suite} failed on {name} build")
                if line.strip():
                    times[name] = json.loads(line)
    return [times[name] for name in builds]


def compare(suites: Iterable[str], seed: int, released: Path) -> Iterator[Comparison | str]:
    """Yield each row's comparison, or its name if it was skipped."""
    for suite in suites:
        ours, theirs = _take_turns(suite, seed, released)
        for workload, times in ours.items():
            if not times:
                yield workload
                continue
            worst = max(new / old for new, old in zip(times, theirs[workload], strict=True))
            row = Comparison(workload, geometric_mean(times), geometric_mean(theirs[workload]), worst)
            print(f"{workload}: {row.ratio:.2f} of the released build's time", file=sys.stderr)
            yield row


def report(results: Iterable[Comparison | str]) -> tuple[str, bool]:
    """Return the table with its worst row named, and whether every row is within the allowance."""
    results = list(results)
    rows = [result for result in results if isinstance(result, Comparison)]
    skipped = [f"Skipped: {result}." for result in results if isinstance(result, str)]
    if not rows:
        return "\n".join([*skipped, "No row was timed."]), False
    lines = [
        [row.workload, duration(row.ours), duration(row.released), f"**{row.ratio:.2f}**", f"{row.worst_map:.2f}"]
        for row in rows
    ]
    worst, slower = max(rows, key=lambda row: row.ratio), sum(row.ratio > MOST_SLOWDOWN for row in rows)
    verdict = (
        f"Worst row: {worst.workload}, at {worst.ratio:.2f} of the released build's time. "
        f"{slower} of {len(rows)} rows are more than {MOST_SLOWDOWN - 1:.0%} slower."
    )
    header = ["Workload", "This build", "Released", "Ours ÷ released", "Worst map"]
    return "\n".join([table(header, lines), "", *skipped, verdict]), not slower


def installed_release(folder: str) -> Path:
    """Read the argument that names where the released build is installed."""
    if not Path(folder, "gridbreach/__init__.py").is_file():
        raise SystemExit(f"{folder} holds no gridbreach; name the folder that `pip install --target` filled")
    return Path(folder)


def main() -> None:
    names = list(_suites_without_peers())
    parser = ArgumentParser(prog="python -m benchmarks.released", description=__doc__)
    parser.add_argument("released", type=installed_release, help="the folder that the released build is installed in")
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(names)}; all by default")
    parser.add_argument("--seed", type=int, default=1, help="the seed of every map and query")
    arguments = parser.parse_intermixed_args()
    if unknown := set(arguments.suites) - set(names):
        parser.error(f"no such suite: {', '.join(sorted(unknown))}")
    text, is_met = report(compare(arguments.suites or names, arguments.seed, arguments.released))
    print(text)
    sys.exit(not is_met)


if __name__ == "__main__":
    main()
