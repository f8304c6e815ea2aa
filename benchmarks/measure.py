"""Timing, and the rows of the table."""

import gc
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import geometric_mean
from time import perf_counter
from typing import Any

LEAST_ON_ANY_MAP = 1.5


@dataclass(frozen=True)
class Heat:
    """One map of one workload: seconds per query for us and for the fastest peer."""

    map: str
    ours: float
    peer: str
    theirs: float

    @property
    def ratio(self) -> float:
        return self.theirs / self.ours


@dataclass(frozen=True)
class Row:
    workload: str
    target: float
    heats: Sequence[Heat]

    @property
    def ratio(self) -> float:
        return geometric_mean(heat.ratio for heat in self.heats)

    @property
    def is_met(self) -> bool:
        return self.ratio >= self.target and all(heat.ratio >= LEAST_ON_ANY_MAP for heat in self.heats)


@dataclass(frozen=True)
class Fact:
    """A figure that is not a race against a peer, or the reason why something was skipped."""

    claim: str
    measured: str
    is_met: bool | None = None


def best_time(call: Callable[[], Any], budget: float = 0.05, least: int = 2) -> tuple[float, Any]:
    """Return the best time of a call, repeated for about `budget` seconds, and its answer."""
    best, spent, repeats = float("inf"), 0.0, 0
    gc.disable()
    try:
        while spent < budget or (repeats < least and spent < 1):
            began = perf_counter()
            answer = call()
            took = perf_counter() - began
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
    return Heat(name, totals["gridbreach"] / len(queries), fastest, totals[fastest] / len(queries))


def duration(seconds: float) -> str:
    for unit, scale in (("s", 1), ("ms", 1e3)):
        if seconds * scale >= 1:
            return f"{seconds * scale:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"


def table(header: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [header, ["---"] * len(header), *lines])
