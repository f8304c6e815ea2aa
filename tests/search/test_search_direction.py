"""A route is as good whichever end its search set out from."""

import numpy as np
from comparisons import assert_routes
from grounds.grid_routes import far_ends
from levels import seeds, shown_on_failure

import gridbreach as gb
from gridbreach.search.engines.forcing import engines


def test_a_search_from_the_goal_agrees_with_the_oracle():
    with engines() as used:
        for seed in seeds(15):
            _, grid, mover = case = far_ends(seed)
            with shown_on_failure(case):
                assert_routes(grid, mover, grid.start, list(grid.goals))
    assert "reversed_search" in used


def test_a_goal_behind_a_bend_in_each_corner_of_a_large_map():
    costs = np.ones((1100, 1100))
    costs[5, :6] = costs[:6, 5] = costs[3, :2] = 0
    costs[2, 5], costs[:4, 3] = 1, 0
    costs[3, 2] = 1
    for flips in ((), (0,), (1,), (0, 1)):
        grid = gb.Grid.from_costs(np.flip(costs, flips))
        goal = 1099 * (1 in flips), 1099 * (0 in flips)
        start = 1099 - goal[0], 1099 - goal[1]
        with engines() as used:
            found = gb.route(grid, start, goal)
        assert "reversed_search" in used
        assert (found.cells[0], found.cells[-1], found.cost) == (start, goal, gb.field(grid, goal)[start])
