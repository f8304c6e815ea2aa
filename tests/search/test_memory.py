"""Long searches drop the labels that they no longer need, and scratch memory goes with its grid."""

import subprocess
import sys

import pytest
from levels import rubble

import gridbreach as gb
from gridbreach.search.engines.forcing import engines


@pytest.fixture(scope="module")
def long_dig():
    """These breaks barely suffice, so a search makes over 4 million labels. On a smaller map it would drop none."""
    grid, mover = rubble(550, 0.5), gb.Mover(breaks=74)
    return grid, mover, gb.field(grid, mover=mover)[grid.start]


@pytest.mark.parametrize("engine", ["two_stack_breaks", "label_astar"])
def test_a_search_that_drops_dead_labels_stays_right(engine, long_dig):
    grid, mover, least = long_dig
    with engines(only=[engine]) as used:
        route = gb.route(grid, mover=mover)
    assert engine in used and (route.cells[0], route.cells[-1]) == (grid.start, *grid.goals)
    assert abs(route.xy[1:] - route.xy[:-1]).sum(axis=1).tolist() == [1] * route.cost and route.cost == least
    walls = tuple(pos for pos in route.cells if grid[pos] == gb.Wall())
    assert walls == route.broken and len(walls) <= mover.breaks


def test_scratch_memory_is_kept_for_a_large_grid_and_no_longer():
    """A Router owns the kernels' scratch memory. A new process has none that other tests left."""
    script = """
import gc, numpy as np, gridbreach as gb
def routers():
    gc.collect()
    return sum(type(thing).__name__ == "Router" for thing in gc.get_objects())
grid = gb.Grid.from_costs(np.ones((600, 600)))
route = gb.route(grid, (0, 0), (599, 599))
print(routers())
del grid
print(routers(), route.cost)
"""
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60, check=True).stdout
    assert printed.split() == [b"1", b"0", b"1198"]
