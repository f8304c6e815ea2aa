"""Timing, and the rows of the table."""

import gc
import resource
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import geometric_mean
from time import perf_counter, process_time
from typing import Any

# A call that is quicker than this is seldom interrupted, and would be disturbed by reading the CPU's clock.
BRIEF_SECONDS = 0.0005


@dataclass(frozen=True)
class Heat:
    """One map of one workload: seconds per query for us and for the fastest of the peers that ran."""

    map: str
    ours: float
    peer: str
    theirs: float
    peers: tuple[str, ...] = ()

    @property
    def ratio(self) -> float:
        return self.theirs / self.ours


@dataclass(frozen=True)
class Row:
    workload: str
    heats: Sequence[Heat]

    @property
    def ratio(self) -> float:
        return geometric_mean(heat.ratio for heat in self.heats)

    @property
    def worst(self) -> Heat:
        return min(self.heats, key=lambda heat: heat.ratio)

    @property
    def best(self) -> Heat:
        return max(self.heats, key=lambda heat: heat.ratio)

    @property
    def peers(self) -> list[str]:
        """The names of all that ran, without the settings that follow a comma."""
        names = {name.partition(",")[0] for heat in self.heats for name in (heat.peer, *heat.peers)}
        return sorted(names)


@dataclass(frozen=True)
class Fact:
    """A figure that is not a race against a peer, or the reason why something was skipped."""

    claim: str
    measured: str


def cpu_seconds() -> float:
    """Return the CPU time of this process and of the children that it has waited for."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return process_time() + children.ru_utime + children.ru_stime


def best_time(call: Callable[[], Any], budget: float = 0.05, least: int = 2) -> tuple[float, Any]:
    """Return the best time of a call, repeated for about `budget` seconds, and its answer.

    A time is the lesser of the clock's and the CPU's. So waiting for a core is not counted, and a call that keeps
    several cores busy is not charged for each.
    """
    best, spent, repeats = float("inf"), 0.0, 0
    gc.disable()
    try:
        while spent < budget or (repeats < least and spent < 1):
            cpu_began = cpu_seconds() if best > BRIEF_SECONDS else None
            began = perf_counter()
            answer = call()
            took = perf_counter() - began
            if cpu_began is not None and took > BRIEF_SECONDS:
                best = min(best, cpu_seconds() - cpu_began)
            best, spent, repeats = min(best, took), spent + took, repeats + 1
    finally:
        gc.enable()
    return best, answer


def race(
    name: str,
    queries: Sequence[tuple[Any, ...]],
    ours: Callable[..., Any],
    peers: Mapping[str, Callable[..., Any]],
    agree: Callable[[Any, Any], bool],
) -> Heat:
    """Time everyone on every query in turn, so that a slow spell of the machine hits all alike."""
    totals = dict.fromkeys(["gridbreach", *peers], 0.0)
    for query in queries:
        took, expected = best_time(lambda query=query: ours(*query), least=3)
        totals["gridbreach"] += took
        for peer, solve in peers.items():
            took, answer = best_time(lambda query=query, solve=solve: solve(*query), least=3)
            if not agree(expected, answer):
                raise SystemExit(f"{peer} and gridbreach disagree on {name}, query {query}")
            totals[peer] += took
    fastest = min(peers, key=totals.__getitem__)
    return Heat(name, totals["gridbreach"] / len(queries), fastest, totals[fastest] / len(queries), tuple(peers))


def duration(seconds: float) -> str:
    for unit, scale in (("s", 1), ("ms", 1e3)):
        if seconds * scale >= 1:
            return f"{seconds * scale:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"


def times(ratio: float) -> str:
    return f"{ratio:,.{int(ratio < 20)}f}×"


def table(header: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [header, ["---"] * len(header), *lines])
