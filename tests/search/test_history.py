"""An answer depends on what a grid is, and not on what was done to it before or is done to it meanwhile."""

import random
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from levels import CLONES, MECHANICS_LEGEND, level, random_case, seeds, shown_on_failure, through_a_pickle
from oracle import tiles_of

import gridbreach as gb


def test_a_cost_that_came_and_went_does_not_change_the_route():
    grid = gb.Grid.from_costs([[0.5, 0.5], [0.5, 0.5]])
    first = gb.route(grid, (1, 0), (0, 1))
    for cost in (2.5, 0.5):
        grid[0, 0] = gb.Floor(cost)
    assert gb.route(grid, (1, 0), (0, 1)) == gb.route(through_a_pickle(grid), (1, 0), (0, 1)) == first


def routes_on(grid, mover):
    route = gb.route(grid, mover=mover)
    report = route and gb.check(grid, mover=mover)
    return (
        route,
        gb.route(grid, mover=mover, prefer="intact"),
        gb.tradeoffs(grid, mover=mover),
        gb.tour(grid, grid.find(gb.Key), mover=mover),
        gb.approach(grid, mover=mover),
        gb.field(grid, mover=mover).route(grid.start),
        report and (report.solution, report.softlock),
    )


def edit_and_undo(grid, mover, rng):
    tiles, flags, cells = tiles_of(grid), grid.flags, list(tiles_of(grid))
    strangers = [*MECHANICS_LEGEND.values(), gb.Floor(1e-3), gb.Floor(900), gb.Door("z", group="first"), gb.Key("0")]
    edited = rng.sample(cells, rng.randint(1, len(cells)))
    for pos in edited:
        grid[pos] = rng.choice(strangers)
    a, b = rng.choices(cells, k=2)
    if not any({link.a, link.b} == {a, b} for link in grid.links):
        grid.link(a, b, cost=0.25, forced=True, needs="0")
        grid.unlink(a, b)
    grid.flags, grid[edited[0]] = "0", gb.Floor()
    gb.reach(grid, 3, edited[0], mover=mover)
    for pos in rng.sample(edited, len(edited)):
        grid[pos] = tiles[pos]
    grid.flags = flags


@pytest.mark.parametrize("mix", ["walls", "keys", "everything", "links", "all"])
def test_equal_grids_give_the_same_routes(mix):
    for seed in seeds(48):
        _, grid, mover = case = random_case(seed, mix, diagonal=seed % 3 == 0)
        rng, ground = random.Random(seed), [[1], [0.5], [0.5, 0.25], [2, 3]][seed % 4]
        for pos in grid.find(gb.Floor()):
            grid[pos] = gb.Floor(rng.choice(ground))
        with shown_on_failure(case, ground):
            original, expected = grid.copy(), routes_on(grid, mover)
            edit_and_undo(grid, mover, rng)
            for twin in (grid, *(clone(grid) for clone in CLONES)):
                assert twin == original and routes_on(twin, mover) == expected


def test_doors_that_came_and_went_leave_no_ids_behind():
    grid = level("a@.A!")
    for number in range(50_000):
        grid[2, 0] = gb.Door(f"key {number}", group=number)
    grid[2, 0] = gb.Floor()
    for twin in (grid, grid.copy()):
        tiles = twin._tiles()
        assert tiles.size <= 4 and (list(tiles.names), tiles.groups, gb.route(twin).cost) == (["a"], {}, 5)


def test_the_last_of_many_doors_does_not_keep_its_high_id():
    grid = level("/".join(["@..!" + "." * 46, *["#" * 50] * 60]))
    fresh, cells = grid.copy(), grid.find(gb.Solid)
    for number, pos in enumerate(cells):
        grid[pos] = gb.Door(f"key {number}")
    for twin in (grid, fresh):
        twin[1, 0], twin[2, 0], twin[9, 0], twin[7, 0] = gb.Key("z"), gb.Door("z"), gb.Door("z"), gb.Switch(on="x")
    for pos in cells[::2] + cells[1::2]:
        grid[pos] = gb.Solid()
    for twin in (grid, grid.copy()):
        assert twin._tiles().size < 300 and twin == fresh and gb.check(twin) == gb.check(fresh)
        assert twin.find(gb.Door("z")) == ((2, 0), (9, 0))


@pytest.fixture
def eager_threads():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(interval)


@pytest.mark.usefixtures("eager_threads")
@pytest.mark.parametrize(
    "ask",
    [lambda grid: gb.approach(grid).cells[0] == (0, 0), lambda grid: (0, 0) in gb.explore(grid)],
    ids=["approach", "explore"],
)
def test_edits_from_another_thread_do_no_harm(ask):
    grid, done = level("@...../....../....##/....#!"), Event()
    tiles = [*tiles_of(level("..##aA5$")).values()]

    def edit():
        rng, cells = random.Random(0), list(tiles_of(grid))[1:-1]
        while not done.is_set():
            grid[rng.choice(cells)] = rng.choice(tiles)

    with ThreadPoolExecutor(1) as pool:
        editor = pool.submit(edit)
        try:
            assert all(ask(grid) for _ in seeds(300))
        finally:
            done.set()
        editor.result()
