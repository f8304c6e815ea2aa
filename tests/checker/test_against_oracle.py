"""The checker's verdicts and evidence, against the oracle, on seeded random levels."""

import random
from itertools import product

import pytest
from levels import MIXES, Case, level, random_case, random_ends, seeds, shown_on_failure
from oracle import ITEMS, Oracle, is_close

import gridbreach as gb


def findings_of(report, kind):
    return [finding for finding in report.findings if finding.kind == kind]


def assert_report(report, oracle, start, goals, require):
    reached, winnable = oracle.verdict(start, goals)
    wins = [state for state in reached if oracle.is_at(state, goals)]
    assert report.solvable == bool(wins)
    assert not findings_of(report, "undecided")
    if not wins:
        [finding] = report.findings
        assert finding.kind == "unsolvable" and finding.cells and "blocks the way" in finding.message
        assert oracle.replay(finding.route)[0].pos == start
        return

    assert is_close(report.solution.cost, min(reached[state] for state in wins))
    assert oracle.replay(report.solution)[-1] in wins

    losses = [cost for state, cost in reached.items() if state not in winnable]
    assert (report.softlock is not None) == bool(losses) == bool(findings_of(report, "softlock"))
    if losses:
        assert is_close(report.softlock.cost, min(losses))
        *earlier, last = oracle.replay(report.softlock)
        assert last in reached and last not in winnable and winnable.issuperset(earlier)

    def skips(state, name):
        return all(oracle.tiles[pos] != gb.Key(name) for pos in state.used)

    skipped = [name for name in require if any(skips(state, name) for state in wins)]
    for name, finding in zip(skipped, findings_of(report, "skip"), strict=True):
        last = oracle.replay(finding.route)[-1]
        assert repr(name) in finding.message and last in wins and skips(last, name)

    items = {pos for pos, tile in oracle.tiles.items() if isinstance(tile, ITEMS)}
    missed = {pos for finding in findings_of(report, "unreachable") for pos in finding.cells}
    assert missed == items - {state.pos for state in reached}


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
