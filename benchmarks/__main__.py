"""Runs the benchmarks and prints their tables as Markdown."""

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
from .suites import SUITES

PACKAGES = ("gridbreach", "numpy", "scipy", "tcod", "dijkstra3d-rs", "nano-astar", "pyastar2d", "semita")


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


def details(rows: list[Row]) -> str:
    lines = [
        [
            row.workload * (heat is row.worst),
            heat.map,
            duration(heat.ours),
            heat.peer,
            duration(heat.theirs),
            times(heat.ratio),
        ]
        for row in rows
        for heat in sorted(row.heats, key=lambda heat: heat.ratio)
    ]
    return table(["Workload", "Map", "gridbreach", "Fastest peer", "Its time", "Ratio"], lines)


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
    parser.add_argument("--chart", type=Path, help="write the ratios to this SVG file")
    parser.add_argument(
        "--released", type=released.installed_release, metavar="FOLDER", help="also race the build installed there"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - set(names):
        parser.error(f"no such suite: {', '.join(sorted(unknown))}")
    chosen, results = arguments.suites or names, []
    for name in filter(SUITES.__contains__, chosen):
        for result in SUITES[name](arguments.seed):
            print(progress(result), file=sys.stderr)
            results.append(result)
    rows = [result for result in results if isinstance(result, Row)]
    facts = [[result.claim, result.measured] for result in results if isinstance(result, Fact)]
    sections = [setting(arguments.seed)]
    sections += [summary(rows), details(rows)] if rows else []
    sections += [table(["Figure", "Measured"], facts)] if facts else []
    sections += [scaling(arguments.seed)] if "scaling" in chosen else []
    if arguments.released:
        comparisons = released.compare(filter(COMPARABLE.__contains__, chosen), arguments.seed, arguments.released)
        sections.append(released.report(comparisons)[0])
    print("\n\n".join(sections))
    if arguments.chart and rows:
        arguments.chart.write_text(chart(rows), encoding="utf-8")


if __name__ == "__main__":
    main()
