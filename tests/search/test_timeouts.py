"""Every question stops when its time runs out. How soon it stops is a benchmark."""

import math
import random

import numpy as np
import pytest
from comparisons import assert_wins, findings_of, replayed
from levels import MECHANICS_LEGEND, level, random_case, rubble, seeds, shown_on_failure, through_a_pickle
from oracle import Oracle

import gridbreach as gb

QUESTIONS = {
    "route": gb.route,
    "intact": lambda grid, **options: gb.route(grid, prefer="intact", **options),
    "tradeoffs": gb.tradeoffs,
    "tour": lambda grid, **options: gb.tour(grid, grid.goals, **options),
    "approach": gb.approach,
    "explore": lambda grid, **options: gb.explore(grid, **options).array.tolist(),
    "waves": lambda grid, timeout, **_: gb.waves(grid, timeout=timeout).array.tolist(),
    "field": lambda grid, **options: gb.field(grid, **options).array.tolist(),
    "reach": lambda grid, **options: list(gb.reach(grid, math.inf, **options)),
}
LEVELS = ["@..!", "@%.!", "a@A!", "-@++!", "o@_G=!"]
DIGGER = gb.Mover(breaks=3)


@pytest.mark.parametrize("text", LEVELS)
@pytest.mark.parametrize("question", QUESTIONS)
def test_no_time_gives_no_answer_and_enough_gives_the_usual_one(question, text):
    ask, grid = QUESTIONS[question], level(text, MECHANICS_LEGEND)
    usual = ask(grid, mover=DIGGER, timeout=None)
    with pytest.raises(gb.SearchLimit, match=r"undecided.*raise timeout"):
        ask(grid, mover=DIGGER, timeout=0)
    assert [ask(grid, mover=DIGGER, timeout=timeout) for timeout in (None, 3600, math.inf)] == [usual] * 3


@pytest.mark.parametrize("text", LEVELS)
def test_a_check_with_no_time_is_undecided(text):
    grid = level(text, MECHANICS_LEGEND)
    for report in (gb.check(grid, timeout=0), *gb.check_many([grid], timeout=0)):
        assert findings_of(report, "undecided") and (report.solvable, report.required) == (None, None)
    assert gb.check(grid, timeout=3600) == gb.check(grid)


@pytest.mark.parametrize(("timeout", "error"), [(-1, ValueError), (math.nan, ValueError), ("soon", TypeError)])
@pytest.mark.parametrize("ask", [*QUESTIONS.values(), gb.check], ids=[*QUESTIONS, "check"])
def test_a_bad_timeout_is_refused(ask, timeout, error):
    with pytest.raises(error, match="timeout"):
        ask(level("@.!"), timeout=timeout)


def bomb_field():
    """Return rubble with bombs in it, which can be dug in a vast number of ways."""
    rng = random.Random(0)
    cells = ["@", *rng.choices(".%*", [49, 50, 1], k=100 * 100 - 2), "!"]
    return level("/".join("".join(cells[first : first + 100]) for first in range(0, len(cells), 100)))


def yard_with_stops(side, count):
    rng = random.Random(0)
    return gb.Grid.from_costs(np.ones((side, side))), [(rng.randrange(side), rng.randrange(side)) for _ in range(count)]


def scattered_keys():
    """Return a yard whose goal needs 150 different keys, so that the cheapest win is a salesman's tour."""
    grid, places = yard_with_stops(100, 150)
    keys = {pos: gb.Key(f"key {number}") for number, pos in enumerate(places) if pos not in ((0, 0), (99, 99))}
    for pos, key in keys.items():
        grid[pos] = key
    grid[0, 0], grid[99, 99] = gb.Start(), gb.Goal(needs=[key.name for key in keys.values()])
    return grid


SPENDTHRIFT = gb.Mover(breaks=500, break_cost=0.5)
HARD_QUESTIONS = {
    "route": lambda **limit: gb.route(scattered_keys(), **limit),
    "tradeoffs": lambda **limit: gb.tradeoffs(rubble(1500, 0.3), mover=SPENDTHRIFT, **limit),
    "approach": lambda **limit: gb.approach(scattered_keys(), **limit),
    "explore": lambda **limit: gb.explore(bomb_field(), mover=gb.Mover(breaks=3, diagonal=True), **limit),
    "tour": lambda **limit: gb.tour(*yard_with_stops(1000, 1000), (0, 0), **limit),
    "field": lambda **limit: gb.field(rubble(1500, 0.3), mover=SPENDTHRIFT, **limit),
    "reach": lambda **limit: gb.reach(rubble(1500, 0.3), math.inf, mover=SPENDTHRIFT, **limit),
}


@pytest.mark.parametrize("question", HARD_QUESTIONS)
def test_a_long_search_stops_midway_and_leaves_the_library_fit(question):
    with pytest.raises(gb.SearchLimit, match="ran out of time"):
        HARD_QUESTIONS[question](timeout=0.1)
    assert [gb.route(level(text, MECHANICS_LEGEND), mover=DIGGER).cost for text in LEVELS[:3]] == [3, 3, 4]


def test_a_long_check_is_undecided():
    report = gb.check(scattered_keys(), timeout=0.1)
    assert {finding.kind for finding in report.findings} == {"undecided"} and report.solvable is not False


def test_the_best_route_so_far_can_be_played_and_pickled():
    offered = 0
    for seed in seeds(600):
        _, grid, mover = case = random_case(seed, ["keys", "everything", "all"][seed % 3], diagonal=seed % 2 == 1)
        with shown_on_failure(case):
            try:
                gb.route(grid, mover=mover, max_states=1 + seed % 5)
            except gb.SearchLimit as error:
                restored = through_a_pickle(error)
                assert (type(restored), restored.best, str(restored)) == (type(error), error.best, str(error))
                if error.best:
                    assert assert_wins(grid, Oracle(grid, mover), error.best, grid.goals)[0].pos == grid.start
                    offered += 1
    assert offered >= 5


def test_a_tour_that_is_cut_short_offers_some_tour():
    grid, stops = yard_with_stops(30, 100)
    with pytest.raises(gb.SearchLimit) as caught:
        gb.tour(grid, stops, (0, 0), max_states=5000)
    assert replayed(grid, Oracle(grid, gb.Mover(), stops), caught.value.best)[-1].visited == set(stops)


def test_there_is_no_best_route_where_none_was_found():
    with pytest.raises(gb.SearchLimit) as caught:
        gb.route(scattered_keys(), max_states=1)
    assert caught.value.best is None
