"""The checker's verdicts and evidence, against the oracle, on seeded random levels."""

import random
import re
from itertools import product

import pytest
from comparisons import assert_checked, assert_report, findings_of
from levels import MECHANICS, MECHANICS_LEGEND, MIXES, Case, level, random_case, random_ends, seeds, shown_on_failure
from oracle import Oracle, tiles_of

import gridbreach as gb


@pytest.mark.parametrize(("mix", "diagonal"), list(product(MIXES, [False, True])))
def test_reports(mix, diagonal):
    for seed in seeds(150):
        _, grid, mover = case = random_case(seed, mix, diagonal=diagonal, most_things=8)
        (start, goals), require = random_ends(case), ["a", "small"]
        with shown_on_failure(case, start, goals):
            report = gb.check(grid, start, goals, mover=mover, require=require)
            assert_report(report, Oracle(grid, mover), start, goals, require)
            for finding in findings_of(report, "unsolvable"):
                assert finding.cells and finding.route and re.search("blocks the way|must be opened", finding.message)


@pytest.mark.parametrize("mix", MECHANICS)
def test_reports_with_mechanics(mix):
    for seed in seeds(80):
        _, grid, mover = case = random_case(seed, mix, diagonal=seed % 3 == 0, most_things=7)
        start, goals = random_ends(case)
        with shown_on_failure(case, start, goals):
            assert_checked(grid, mover, start, goals, ["a", "small"])


def test_an_item_whose_needs_never_hold_is_unreachable():
    [finding] = gb.check(level("k@!", MECHANICS_LEGEND)).findings
    assert (finding.kind, finding.cells) == ("unreachable", ((0, 0),))


@pytest.mark.parametrize("options", ["collect", "roam", "accept", "collect roam", "collect accept", "roam accept"])
def test_reports_with_options(options):
    mixes = ["keys", "everything", *MECHANICS]
    for seed in seeds(110):
        _, grid, mover = case = random_case(seed, mixes[seed % len(mixes)], diagonal=seed % 3 == 0, most_things=6)
        (start, goals), rng, tiles = random_ends(case), random.Random(seed), tiles_of(grid)
        chosen = dict.fromkeys(options.split(), True)
        if "roam" in chosen and isinstance(tiles[start], gb.Goal):
            grid[start] = gb.Floor()
        if "accept" in chosen:
            chosen["accept"] = [pos for pos in tiles if rng.random() < 0.4]
        if "collect" in chosen:
            grid[rng.choice([pos for pos in tiles if pos not in (start, *goals)] or [start])] = gb.Loot()
        with shown_on_failure(case, start, goals, chosen):
            assert_checked(grid, mover, start, goals, ["a"], **chosen)


@pytest.mark.parametrize("diagonal", [False, True])
def test_rooms_with_interchangeable_keys(diagonal):
    """Open rooms leave items out of the way, where the checker counts them instead of telling them apart."""
    for seed in seeds(60):
        rng = random.Random(seed)
        rows = [list("...#...#...") for _ in range(3)]
        spots = rng.sample([(x, y) for x in (0, 2, 4, 6, 8, 10) for y in (0, 2)], 6)
        for (x, y), glyph in zip(spots, "@!--" + rng.choice(["--", "-*", "**", "-a"]), strict=True):
            rows[y][x] = glyph
        for x in (3, 7):
            for y in rng.choice([[1], [1], [0, 1], [1, 2]]):
                rows[y][x] = rng.choice("+++%<>><.24")
        grid, mover = level("/".join(map("".join, rows))), gb.Mover(diagonal=diagonal)
        with shown_on_failure(Case(seed, grid, mover)):
            assert_report(gb.check(grid, mover=mover), Oracle(grid, mover), grid.start, grid.goals, [])


@pytest.mark.parametrize(("mix", "diagonal"), [("keys", False), ("keys", True), ("all", False)])
def test_a_limit_never_changes_a_verdict(mix, diagonal):
    undecided = 0
    for seed in seeds(300):
        _, grid, mover = case = random_case(seed, mix, diagonal=diagonal)
        full, cut = (gb.check(grid, mover=mover, require=["a"], max_states=limit) for limit in (None, 1 + seed % 12))
        with shown_on_failure(case):
            assert cut.solvable in (None, full.solvable)
            assert {finding.kind for finding in cut.findings} <= {"undecided", *(f.kind for f in full.findings)}
            if findings_of(cut, "undecided"):
                undecided += 1
            else:
                assert [finding.kind for finding in cut.findings] == [finding.kind for finding in full.findings]
            if cut.solution:
                oracle = Oracle(grid, mover)
                assert oracle.is_at(oracle.replay(cut.solution)[-1], grid.goals)
    assert undecided > 10


@pytest.mark.parametrize("mix", ["keys", "all"])
def test_every_fix_is_what_a_fresh_check_says(mix):
    offered = 0
    for seed in seeds(120):
        _, grid, mover = case = random_case(seed, mix)
        with shown_on_failure(case):
            fixes = gb.check(grid, mover=mover, require=["a"] * (seed % 3 == 0)).fixes()
            assert [fix.report.ok for fix in fixes] == sorted((fix.report.ok for fix in fixes), reverse=True)
            for fix in fixes[:3]:
                edited = grid.copy()
                for pos, tile in fix.edits.items():
                    edited[pos] = tile
                assert fix.report.solvable
                assert_report(fix.report, Oracle(edited, mover), edited.start, edited.goals, ["a"] * (seed % 3 == 0))
                offered += 1
    assert offered > 50
