"""What a few breaks and bombs can reach, against the oracle and against trying walls one by one."""

import math
import random

import numpy as np
import pytest
from comparisons import assert_checked, assert_explored
from grounds.shared import scattered
from levels import seeds, shown_on_failure
from oracle import Oracle

import gridbreach as gb
from gridbreach.search.arguments import goal_cells, start_cell
from gridbreach.search.engines.door_analysis import DoorAnalysis
from gridbreach.search.engines.forcing import engines
from gridbreach.search.engines.quest import Quest
from gridbreach.search.engines.translate import solver_for

THINGS = ["***", "*****$", "**aA$", "**--++$", "**-+4+", "**a55b7", "***-66a8"]


@pytest.mark.parametrize("things", THINGS)
def test_against_the_oracle(things):
    make = scattered("%%%##", things, (7, 2), breaks=[0, 1, 1, 2])
    for seed in seeds(20):
        _, grid, mover = case = make(seed)
        with shown_on_failure(case):
            assert_explored(gb.explore(grid, mover=mover), grid, mover, Oracle(grid, mover).search(grid.start)[0])
            assert_checked(grid, mover, grid.start, grid.goals, [])


@pytest.mark.parametrize("things", THINGS)
def test_against_trying_every_wall(things):
    def reached(grid, mover, goal):
        """Return what `explore` finds, and what `check` does, for which a goal ends the play."""
        start, seen = start_cell(grid, None, mover), np.zeros((grid.height, grid.width), np.uint8)
        quest = Quest(start, goal_cells(grid, goal))
        solver_for(DoorAnalysis(grid, mover, start), quest, math.inf).reachable(None).write_seen(seen)
        return gb.explore(grid, mover=mover).array.tolist(), seen.tolist()

    searched = 0
    for seed in seeds(60):
        rng = random.Random(seed)
        ground = rng.choice([".%%", "..%%%", ".%%%#", "...%%%%##"])
        _, grid, mover = case = scattered(ground, things + "*$$", (9, 8), breaks=[1, 2], keys=[[], ["small"]])(seed)
        # A goal may be a door too.
        goal = rng.choice([*grid.goals, *grid.find(gb.Door)])
        with shown_on_failure(case, goal):
            with engines() as used:
                answer = reached(grid, mover, goal)
            with engines(without=["direct_tunnels"]):
                assert answer == reached(grid, mover, goal)
        searched += "bomb_bound" in used
    assert searched >= 10
