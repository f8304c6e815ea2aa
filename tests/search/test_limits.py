"""Questions that are too hard, or too dear, end with an error and never with a guess."""

import random
import subprocess
import sys

import numpy as np
import pytest
from levels import level

import gridbreach as gb


def hard_tour():
    rng = random.Random(0)
    return gb.Grid.from_costs(np.ones((60, 60))), [(rng.randrange(60), rng.randrange(60)) for _ in range(120)], (0, 0)


def test_a_hard_question_says_what_to_try():
    with pytest.raises(gb.SearchLimit, match=r"undecided.*max_states=5,000; raise that, or ask for less"):
        gb.tour(*hard_tour(), max_states=5000)


def test_the_limit_never_stops_a_search_that_only_spends_breaks():
    grid, mover = level("@%.%A.!/.%%%%%."), gb.Mover(breaks=9, keys=["a"])
    assert gb.route(grid, mover=mover, max_states=1).cost == gb.tradeoffs(grid, mover=mover, max_states=1)[-1].cost == 6
    assert gb.approach(grid, mover=gb.Mover(breaks=1), max_states=1).cost == 2


def test_a_flood_proves_that_there_is_no_route_under_any_limit():
    assert gb.route(level("-+-+@-+-+Aa!"), max_states=1) is None


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize(
    "question",
    [
        "gb.tour(yard, [(random.randrange(60), random.randrange(60)) for _ in range(120)], (0, 0))",
        "gb.field(rubble, (0, 0), mover=gb.Mover(breaks=500, break_cost=0.5))",
    ],
)
def test_ctrl_c_stops_a_search_and_leaves_the_library_fit(question):
    """Each question would take minutes or end in another error. How soon it stops is a benchmark."""
    script = f"""
import random, signal, numpy as np, gridbreach as gb
random.seed(0)
yard = gb.Grid.from_costs(np.ones((60, 60)))
rubble = gb.Grid.from_array(np.random.default_rng(0).random((1500, 1500)) < 0.3, {{0: gb.Floor(), 1: gb.Wall()}})
signal.signal(signal.SIGALRM, signal.default_int_handler)
signal.setitimer(signal.ITIMER_REAL, 0.5)
try:
    {question}
except KeyboardInterrupt:
    print(gb.route(yard, (0, 0), (59, 59)).cost)
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60).stdout.split() == [b"118"]


def test_whole_totals_are_exact_up_to_2_to_the_53():
    assert gb.route(gb.Grid.from_costs([[1, 2**53 - 1, 1]]), (0, 0), (2, 0)).cost == 2**53


@pytest.mark.parametrize("costs", [[1, 2**53, 1], [1, 1, 2**53 + 1], [1, 2**62, 2**62], [0.5, 1.7e308, 1.7e308]])
@pytest.mark.parametrize(
    "ask",
    [
        lambda grid: gb.route(grid, (0, 0), (2, 0)),
        lambda grid: gb.tour(grid, [(1, 0), (2, 0)], (0, 0)),
        lambda grid: gb.field(grid, (2, 0)),
        lambda grid: gb.reach(grid, float("inf"), (0, 0)),
    ],
    ids=["route", "tour", "field", "reach"],
)
def test_past_that_is_an_error(costs, ask):
    with pytest.raises(ValueError, match=r"past 2\*\*53"):
        ask(gb.Grid.from_costs([costs]))
