"""The checker's verdicts and evidence, against the oracle, on seeded random levels."""

import random
from itertools import product

import pytest
from comparisons import assert_report, findings_of
from levels import MIXES, Case, level, random_case, random_ends, seeds, shown_on_failure
from oracle import Oracle

import gridbreach as gb


@pytest.mark.parametrize(("mix", "diagonal"), list(product(MIXES, [False, True])))
def test_reports(mix, diagonal):
    for seed in seeds(600):
        _, grid, mover = case = random_case(seed, mix, diagonal=diagonal, most_things=8)
        (start, goals), require = random_ends(case), ["a", "small"]
        with shown_on_failure(case, start, goals):
            report = gb.check(grid, start, goals, mover=mover, require=require)
            assert_report(report, Oracle(grid, mover), start, goals, require)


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


@pytest.mark.parametrize("diagonal", [False, True])
def test_a_limit_never_changes_a_verdict(diagonal):
    undecided = 0
    for seed in seeds(300):
        _, grid, mover = case = random_case(seed, "keys", diagonal=diagonal)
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


def test_every_fix_is_what_a_fresh_check_says():
    offered = 0
    for seed in seeds(120):
        _, grid, mover = case = random_case(seed, "keys")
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
