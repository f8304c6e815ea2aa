"""Keys, doors and the checker, against plain Python."""

import os
import random
import subprocess
import sys
from collections.abc import Callable, Iterator
from operator import eq
from pathlib import Path
from string import ascii_lowercase

import numpy as np

import gridbreach as gb

from . import maps, plain
from .dungeons import keyed_dungeon, locked_map
from .measure import Fact, Heat, Row, best_time, duration, race

ALL_LETTERS = {"v": gb.Key("v"), "V": gb.Door("v")}
NO_KEY_MAZE = "GRIDBREACH_CORPUS does not name a folder with judge/aoc2019-18"


def versus_python(name: str, ours: Callable[[], object], theirs: Callable[[], object]) -> Heat:
    return race(name, [()], ours, {"plain Python": theirs}, eq)


def key_maze_file() -> Path | None:
    return next(Path(os.environ.get("GRIDBREACH_CORPUS", "")).glob("judge/aoc2019-18/full_*.in"), None)


def key_maze(seed: int) -> Iterator[Row | Fact]:
    title, path = "26 keys in an 81 × 81 maze", key_maze_file()
    if path is None:
        yield Fact(title, NO_KEY_MAZE)
        return
    grid, rows = gb.load(path, ALL_LETTERS), path.read_text().split()
    for states, theirs in (
        ("cells", lambda: plain.search_cells(rows, None)),
        ("keys", lambda: plain.search_keys(rows)),
    ):
        heat = versus_python("aoc2019-18", lambda: gb.tour(grid, grid.find(gb.Key)).cost, theirs)
        yield Row(f"{title}, against a search over {states}", [heat])


def six_keys(seed: int) -> Iterator[Row]:
    heats = []
    for name, copies in (("one of each key", 1), ("ten of each key and door", 10)):
        # The exit lies behind all six doors, in open ground, so that every set of keys comes up.
        rng, cells = random.Random(seed), np.where(maps.scattered(50, 50, seed, 0.15), ".", "#")
        cells[48:, 42:], cells[49, 42:], cells[48, 41:43], cells[0, :2] = ("#", list(".ABCDEF!"), ".", ["@", "."])
        spots = [pos for pos in maps.mainland(cells == ".").tolist() if pos[1] < 48]
        glyphs = "abcdef" * copies + "ABCDEF" * (copies - 1)
        for glyph, (x, y) in zip(glyphs, rng.sample(spots, len(glyphs)), strict=True):
            cells[y, x] = glyph
        rows = list(map("".join, cells))
        grid = gb.parse("\n".join(rows))
        heats.append(
            versus_python(
                name,
                lambda grid=grid: getattr(gb.route(grid), "cost", -1),
                lambda rows=rows: plain.search_cells(rows, "!"),
            )
        )
    yield Row("Baekjoon 1194, 50 × 50, 6 keys", heats)


def easy_routes(seed: int) -> Iterator[Fact]:
    mask = maps.rooms(1000, 1000, seed)
    grid, bare = gb.parse(locked_map(mask, 10, seed, letters=ascii_lowercase[:10])), gb.Grid.from_costs(mask)
    routed, _ = best_time(lambda: gb.route(grid).xy, 0.5)
    whole_map, _ = best_time(lambda: gb.field(bare, grid.start).array, 0.2)
    yield Fact(
        "1000 × 1000 rooms with 10 keys",
        f"{duration(routed)}: {routed / whole_map:.1f} fields",
    )
    grids = [gb.parse(locked_map(maps.dungeon(seed + number), 3, seed + number, wall="%")) for number in range(20)]
    times, decided = zip(
        *(best_time(lambda grid=grid: is_decided(grid, gb.Mover(breaks=2))) for grid in grids), strict=True
    )
    yield Fact(
        "80 × 50, every wall breakable, 3 keys, 2 breaks: decided within the default limit",
        f"{sum(decided)} of {len(grids)}; median {duration(np.median(times))}, slowest {duration(max(times))}",
    )


def is_decided(grid: gb.Grid, mover: gb.Mover) -> bool:
    try:
        gb.route(grid, mover=mover)
    except gb.SearchLimit:
        return False
    return True


def verdict_costs(report: gb.Report) -> tuple[float | None, float | None]:
    return report.solution and report.solution.cost, report.softlock and report.softlock.cost


def checks(seed: int) -> Iterator[Row | Fact]:
    texts = [keyed_dungeon(1000 * seed + number) for number in range(1000)]
    grids = [gb.parse(text) for text in texts]
    heat = versus_python(
        "1,000 dungeons",
        lambda: [verdict_costs(gb.check(grid)) for grid in grids],
        lambda: [plain.check_dungeon(text.split()) for text in texts],
    )
    yield Row("`check`, 25 × 13 dungeons", [heat])
    grids = [gb.parse(keyed_dungeon(1000 * seed + number, 6, 5, 9, 6)) for number in range(200)]
    yield decided_checks("30 rooms, 9 small keys, 6 cracked walls", grids)


def decided_checks(levels: str, grids: list[gb.Grid]) -> Fact:
    times, reports = zip(*(best_time(lambda grid=grid: gb.check(grid), 1e-9, 1) for grid in grids), strict=True)
    decided = sum(all(finding.kind != "undecided" for finding in report.findings) for report in reports)
    return Fact(
        f"{levels}: fully decided within the default limit",
        f"{decided} of {len(grids)}; median {duration(np.median(times))}, slowest {duration(max(times))}",
    )


def judge(seed: int) -> Iterator[Row]:
    mask = maps.scattered(1000, 1000, seed)
    mask[:3, :3] = mask[-3:, -3:] = True
    text = "\n".join(["1000 1000", *map("".join, np.where(mask, "0", "1"))]).encode()

    def run(*command: str) -> bytes:
        return subprocess.run([sys.executable, *command], input=text, capture_output=True, check=True).stdout

    heat = versus_python("25% walls", lambda: run("-m", "gridbreach", "judge", "2206"), lambda: run(plain.__file__))
    yield Row("`judge 2206`, whole process", [heat])
