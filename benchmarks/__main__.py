"""Runs the benchmarks. Writes every figure to a results file, and prints the tables of docs/performance.md."""

import os
import platform
import sys
from argparse import ArgumentParser
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from . import released
from .chart import chart
from .comparable import COMPARABLE
from .measure import Fact, Row, duration, table, times
from .overheads import footprint
from .results import RESULTS, record
from .suites import SUITES

PACKAGES = ("gridbreach", "numpy", "scipy", "tcod", "dijkstra3d-rs", "nano-astar", "pyastar2d", "semita")
# With breaks, scipy has no early exit and tcod clears every layer for each query, so a ratio says little about the
# search. The last two suites race gridbreach against itself.
NOT_HEADLINE = ("break1", "break10", "diggers", "bombs")


def setting(seed: int) -> str:
    processor, versions = platform.processor(), []
    with suppress(OSError, StopIteration):
        lines = Path("/proc/cpuinfo").read_text().splitlines()
        processor = next(line.partition(": ")[2] for line in lines if line.startswith("model name"))
    for package in PACKAGES:
        with suppress(PackageNotFoundError):
            versions.append(f"{package} {version(package)}")
    machine = f"{processor}, {os.cpu_count()} cores, {platform.system()} {platform.machine()}"
    return f"{machine}, Python {platform.python_version()}, seed {seed}.\n{', '.join(versions)}."


def summary(rows: list[Row]) -> str:
    def line(row: Row) -> list[str]:
        worst, peers = f"**{times(row.worst.ratio)}** ({row.worst.map})", ", ".join(row.peers)
        if len(row.heats) == 1:
            return [row.workload, worst, "", "", peers]
        return [row.workload, worst, times(row.ratio), f"{times(row.best.ratio)} ({row.best.map})", peers]

    return table(["Workload", "Worst map", "Geometric mean", "Best map", "Peers that ran"], map(line, rows))


def progress(result: Row | Fact) -> str:
    if isinstance(result, Fact):
        return f"{result.claim}: {result.measured}"
    return f"{result.workload}: {times(result.worst.ratio)} on the worst map, {times(result.ratio)} in the mean"


def scaling(seed: int) -> str:
    lines = []
    for side in (100, 316, 1000, 3162, 10_000):
        costs = [footprint(side, seed, question) for question in ("route", "break", "field")]
        lines.append([f"{side:,} × {side:,}", *(f"{duration(time)}, {size / 1e6:,.1f} MB" for time, size in costs)])
    return table(["Map", "`route`", "`route`, 1 break", "`field`"], lines)


def main() -> None:
    names = [*SUITES, "scaling"]
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(names)}; all by default")
    parser.add_argument("--seed", type=int, default=1, help="the seed of every map and query")
    parser.add_argument(
        "--results", type=Path, default=RESULTS, metavar="FILE", help="the file whose sections the suites replace"
    )
    parser.add_argument("--chart", type=Path, help="write the headline ratios to this SVG file")
    parser.add_argument(
        "--released", type=released.installed_release, metavar="FOLDER", help="also race the build installed there"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - set(names):
        parser.error(f"no such suite: {', '.join(sorted(unknown))}")
    for path in filter(None, (arguments.results, arguments.chart)):
        if path.is_dir() or not path.parent.is_dir():
            parser.error(f"cannot write {path}; name a file in a folder that exists")
    chosen, rows = arguments.suites or names, []
    for name in filter(SUITES.__contains__, chosen):
        results = []
        for result in SUITES[name](arguments.seed):
            print(progress(result), file=sys.stderr)
            results.append(result)
        record(arguments.results, name, setting(arguments.seed), results)
        print(f"Wrote the section {name} of {arguments.results}", file=sys.stderr)
        if name not in NOT_HEADLINE:
            rows += [result for result in results if isinstance(result, Row)]
    sections = [setting(arguments.seed)]
    sections += [summary(rows)] if rows else []
    sections += [scaling(arguments.seed)] if "scaling" in chosen else []
    if arguments.released:
        comparisons = released.compare(filter(COMPARABLE.__contains__, chosen), arguments.seed, arguments.released)
        sections.append(released.report(comparisons)[0])
    print("\n\n".join(sections))
    if arguments.chart and rows:
        arguments.chart.write_text(chart(rows), encoding="utf-8")


if __name__ == "__main__":
    main()
