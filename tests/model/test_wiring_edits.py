"""Link and fence edits, on enough of them that their tree has several levels."""

import random
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import numpy as np
import pytest
from levels import seeds, through_a_pickle

import gridbreach as gb

SIDE = 12
CELLS = [(x, y) for y in range(SIDE) for x in range(SIDE)]
NEEDS = [(), (), (), "a", "b", {"a": 2}, ("a", "b")]


def open_grid():
    return gb.Grid.from_costs(np.full((SIDE, SIDE), 9))


def random_link(rng):
    terms = {"cost": rng.choice([0.5, 1, 7]), "forced": rng.random() < 0.1, "needs": rng.choice(NEEDS)}
    return rng.choice(CELLS[: rng.choice([3, len(CELLS)])]), rng.choice(CELLS), terms


def linked(links):
    grid = open_grid()
    for a, b, terms in links:
        grid.link(a, b, both=False, **terms)
    return grid


def answers(grid):
    mover = gb.Mover(keys=["a"])
    routes = [gb.route(grid, CELLS[index], CELLS[-1 - index], mover=mover) for index in range(0, len(CELLS), 17)]
    return routes, gb.field(grid, CELLS[-1], mover=mover).array.tobytes()


def test_a_grid_after_many_edits_is_the_same_as_one_built_afresh():
    for seed in seeds(4):
        rng, grid, links = random.Random(seed), open_grid(), []
        for share_added in (0.9, 0.1, 0.7):
            for turn in range(700):
                if not links or rng.random() < share_added:
                    links.append(link := random_link(rng))
                    grid.link(*link[:2], both=False, **link[2])
                else:
                    a, b, _ = rng.choice(links)
                    links = [link for link in links if {*link[:2]} != {a, b}]
                    grid.unlink(a, b)
                if turn % 50 == 0:
                    gb.route(grid, (0, 0), (1, 1))
                    grid = grid.copy() if turn % 100 else grid
            fresh = linked(rng.sample(links, len(links)))
            assert grid == fresh == through_a_pickle(grid) and answers(grid) == answers(fresh)
            assert {link[:2] for link in grid.links} == {link[:2] for link in links}
            assert list(grid.links) == sorted(
                set(grid.links), key=lambda link: (link.a[::-1], link.b[::-1], *link[2:4], [*link.needs.items()])
            )


@pytest.mark.parametrize("diagonal", [False, True])
def test_routes_among_many_links_cost_what_the_field_says(diagonal):
    for seed in seeds(6):
        rng, mover = random.Random(seed), gb.Mover(diagonal=diagonal)
        grid = gb.Grid.from_costs(np.random.default_rng(seed).integers(1, 2 + seed % 2, (80, 80)))
        spots = [(rng.randrange(80), rng.randrange(80)) for _ in range(650)]
        for a, b in zip(spots[:300], spots[300:600], strict=True):
            grid.link(a, b, cost=rng.choice([0, 1, 30]), both=False)
        for x, y in spots[600:]:
            goal = (min(x + 6, 79), max(y - 4, 0))
            expected = gb.field(grid, goal, mover=mover).array[y, x]
            assert gb.route(grid, (x, y), goal, mover=mover).cost == pytest.approx(expected)


def test_an_answer_keeps_the_links_and_fences_that_it_was_made_with():
    grid, mover = gb.parse("@.#.!"), gb.Mover(keys=["a"])
    grid.link((1, 0), (3, 0), needs="a")
    grid.fence((0, 0), (1, 0), needs="a")
    field, expected = gb.field(grid, mover=mover), gb.route(grid, mover=mover)
    grid.unlink((1, 0), (3, 0))
    grid.fence((0, 0), (1, 0), needs="b")
    grid.link((0, 0), (4, 0), needs="c")
    assert gb.route(grid, mover=mover) is None and field.route((0, 0)).cells == expected.cells


def test_conditions_that_came_and_went_leave_no_names_behind():
    grid = gb.parse("@..!")
    for number in range(100):
        grid.link((0, 0), (3, 0), needs=f"key {number}")
        grid.fence((1, 0), (2, 0), needs=f"flag {number}")
        assert gb.route(grid, mover=gb.Mover(keys=[f"key {number}"])).cost == 1
        grid.unlink((0, 0), (3, 0))
    assert list(grid._tiles().names) == ["flag 99"] and max(grid._tiles().wiring.conditions) <= 3


def test_searches_outlive_link_edits_from_another_thread():
    rng, done = random.Random(0), Event()
    grid = linked(random_link(rng) for _ in range(300))

    def edit():
        while not done.is_set():
            a, b, terms = random_link(rng)
            grid.link(a, b, **terms)
            grid.unlink(*rng.choice(grid.links)[:2])

    with ThreadPoolExecutor(1) as pool:
        editor = pool.submit(edit)
        try:
            assert all(gb.field(grid, (5, 5)).array[5, 5] == 0 for _ in seeds(40))
        finally:
            done.set()
        editor.result()
