"""Levels that are too hard for the exact searches alone: some win is found, kept and reported. And many ledges."""

import random
import sys
import time
from functools import partial
from pathlib import Path

import pytest
from comparisons import assert_checked, assert_explored, assert_wins, findings_of
from grounds.shared import CORNERS, scattered
from levels import MECHANICS, MIXES, level, random_case, seeds, shown_on_failure
from oracle import Oracle

import gridbreach as gb
from gridbreach.core import check_deadline
from gridbreach.search.engines.dispatch import RouteQuery
from gridbreach.search.engines.forcing import engines

# The levels are the benchmarks' own.
sys.path.append(str(Path(__file__).parents[2]))
from benchmarks.dungeons import keyed_dungeon, with_mechanics
from benchmarks.key_puzzles import door_maze, key_rooms

PUZZLES = {
    "maze": partial(door_maze, side=18, chips=20, colours=2),
    "rooms": partial(key_rooms, columns=8, rows=8, thickness=3, decoy_keys=0),
    "ledges": partial(key_rooms, columns=8, rows=9, thickness=2, floors=3, decoy_keys=0),
    "mechanics": partial(key_rooms, columns=8, rows=9, thickness=2, floors=3, decoy_keys=0, mechanics=True),
}
FEW_STATES = 100_000


def best_of(grid, **options):
    try:
        return gb.route(grid, **options)
    except gb.SearchLimit as limit:
        return limit.best


def assert_is_a_win(grid, route, mover=None):
    assert route and route.cells[0] == grid.start
    assert_wins(grid, Oracle(grid, mover or gb.Mover()), route, grid.goals)


@pytest.mark.parametrize("kind", PUZZLES)
def test_a_hard_puzzle_has_a_best_route(kind):
    for seed in seeds(1):
        grid = PUZZLES[kind](seed)
        best = best_of(grid, max_states=FEW_STATES)
        assert_is_a_win(grid, best)
        assert best == best_of(grid.copy(), max_states=FEW_STATES)


@pytest.mark.parametrize("kind", PUZZLES)
def test_a_check_that_is_cut_short_still_reports_the_win_and_that_it_can_be_lost(kind):
    grid = PUZZLES[kind](0)
    report = gb.check(grid, max_states=FEW_STATES // 4)
    assert report.solvable
    assert_is_a_win(grid, report.solution)
    assert report.softlock or "some play makes winning impossible" in str(report).lower()


def test_an_endless_search_for_the_cheapest_win_leaves_time_for_the_rest(monkeypatch):
    def never_ends(_):
        while True:
            check_deadline()
            time.sleep(0.01)

    monkeypatch.setattr(RouteQuery, "cheapest", never_ends)
    grid = level(".+@-+!#$")
    report = gb.check(grid, timeout=1)
    assert_is_a_win(grid, report.solution)
    assert [finding.kind for finding in report.findings] == ["softlock", "unreachable", "undecided"]


def test_the_first_win_is_shortened(corpus):
    grid = gb.load(corpus / "chips/cclp1-22.txt", corpus / "chips/cclp1-22.toml")
    best = best_of(grid, max_states=FEW_STATES)
    assert_is_a_win(grid, best)
    assert best.cost < 500


@pytest.mark.parametrize("mix", [*MIXES, *MECHANICS])
def test_with_no_head_start_the_answers_are_the_oracles(mix):
    for seed in seeds(15):
        _, grid, mover = case = random_case(seed, mix, diagonal=seed % 3 == 0, most_things=7, longest=5)
        with shown_on_failure(case), engines(without=["head_start"]):
            assert_checked(grid, mover, grid.start, grid.goals, ["a"])
            assert_explored(gb.explore(grid, mover=mover), grid, mover, Oracle(grid, mover).search(grid.start)[0])


@pytest.mark.parametrize("mechanics", [False, True])
def test_the_beam_changes_no_verdict_or_cost(mechanics):
    """Half of the levels lose a key, so that many cannot be won."""
    for seed in seeds(10):
        grid = key_rooms(seed, 3, 4, floors=2, thickness=2, mechanics=mechanics)
        if seed % 2:
            grid[random.Random(seed).choice(grid.find(gb.Key))] = gb.Floor()
        with engines(without=["head_start", "symbolic_search"]):
            route = gb.route(grid)
        with engines(without=["beam_search", "early_win", "symbolic_search"]):
            assert getattr(gb.route(grid), "cost", None) == getattr(route, "cost", None)


def test_symbolic_search_agrees_with_the_search_over_regions_on_dungeons():
    def outline(grid):
        report = gb.check(grid)
        findings = [(finding.kind, finding.kind == "unreachable" and finding.cells) for finding in report.findings]
        return findings, report.softlock and report.softlock.cost, gb.explore(grid).array.tolist()

    for seed in seeds(30):
        grid = with_mechanics(keyed_dungeon(seed, cracked=0, mechanics=True))
        with engines(without=["head_start"]):
            symbolic = outline(grid)
        with engines(without=["symbolic_search"]):
            assert symbolic == outline(grid)


def test_a_dungeon_with_millions_of_states_is_decided():
    report = gb.check(with_mechanics(keyed_dungeon(1060, 6, 5, 9, 0, mechanics=True)), max_states=1_000_000)
    assert report.solvable and not findings_of(report, "undecided")


def test_ledges_with_a_way_back_agree_with_the_oracle():
    make = scattered("........#vv>^<", "aA-+", (6, 5), breaks=[0, 0, 1], diagonal=[False, True], corners=CORNERS)
    for seed in seeds(60):
        _, grid, mover = case = make(seed)
        start = random.Random(seed).choice([grid.start, *grid.find(gb.Ledge)])
        with shown_on_failure(case, start):
            assert_checked(grid, mover, start, grid.goals, ["a"])
            assert_explored(gb.explore(grid, start, mover=mover), grid, mover, Oracle(grid, mover).search(start)[0])


def test_ledges_with_a_way_back_are_no_states():
    grid = gb.Grid.from_costs([[1] * 200] * 200)
    for y in range(2, 198, 4):
        for x in range(2, 198, 4):
            grid[x, y] = gb.Ledge("down")
    assert not gb.check(grid, (0, 0), (199, 199), max_states=10).findings
