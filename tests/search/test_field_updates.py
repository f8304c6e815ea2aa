"""A field that has been updated equals a new one."""

import math
import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Event

import numpy as np
import pytest
from comparisons import assert_field
from levels import (
    CLONES,
    CONDITIONS,
    DOOR_TILES,
    GROUND_TILES,
    MECHANICS,
    MECHANICS_LEGEND,
    MIXES,
    as_array,
    level,
    random_amounts,
    random_case,
    roomy_case,
    rubble,
    seeds,
    shown_on_failure,
    with_creatures,
)
from oracle import tiles_of

import gridbreach as gb
from gridbreach.search.engines.forcing import engines

PLAIN = [gb.Floor(), gb.Floor(), gb.Solid(), gb.Wall()]
ANY = [*MECHANICS_LEGEND.values(), *DOOR_TILES, *GROUND_TILES, gb.Block(), gb.Block(over=gb.Plate("x")), gb.Pit("x")]


def edit(grid, rng, tiles):
    """Make one edit of any kind, which leaves the goals where they are."""
    cells = [pos for pos in tiles_of(grid) if pos not in grid.goals]
    (x, y), other, kind = rng.choice(cells), rng.choice(cells), rng.random()
    beside = (x - 1 if x else 1, y)
    if kind < 0.7:
        grid[x, y] = rng.choice(tiles)
    elif kind < 0.76:
        grid.link(
            (x, y), other, cost=rng.choice([1, 1, 3, 0.5]), forced=rng.random() < 0.4, needs=rng.choice(CONDITIONS)
        )
    elif kind < 0.82:
        grid.fence((x, y), beside, both=rng.random() < 0.5, needs=rng.choice(CONDITIONS))
    elif kind < 0.86 and grid.links:
        grid.unlink(*rng.choice(grid.links)[:2])
    elif kind < 0.9 and grid.fences:
        grid.unfence(*rng.choice(grid.fences)[:2])
    else:
        grid.flags = rng.choice([(), "x", "y", ["x", "y"]])


def assert_alike(field, new, mover, cells):
    assert np.allclose(field.array, new.array, rtol=1e-11, atol=0)
    for pos in cells:
        assert field[pos] == field.array[pos[::-1]]
        for breaks in {0, mover.breaks}:
            way, fresh = field.route(pos, breaks=breaks), new.route(pos, breaks=breaks)
            assert way == fresh and type(way and way.cost) is type(fresh and fresh.cost), pos
            # How a digger gets round an ally depends on the kernel.
            taken = {way.cells[1]} if way and way.cells[1:] and not mover.breaks else set()
            assert field.step(pos, breaks=breaks, occupied=taken) == new.step(pos, breaks=breaks, occupied=taken), pos


@pytest.mark.parametrize("mix", [*MIXES, *MECHANICS])
def test_an_updated_field_equals_a_new_one(mix):
    with engines(without=[]) as used:
        for seed in seeds(10):
            _, grid, mover = case = (with_creatures if seed % 3 == 0 else tuple)(roomy_case(seed, mix, most_things=5))
            case, rng = roomy_case(seed, mix)._replace(grid=grid, mover=mover), random.Random(seed)
            extra, values = random_amounts(case, [1, 2.5, math.inf]), random_amounts(case, [-2, 0, 0.5, 7])
            questions = [{}, {}, {}, {"within": 2}, {"values": values}, {"extra": extra}, {"max_cost": 6}]
            question = rng.choice([*questions, {"extra": as_array(grid, extra, 0)}])
            mover = replace(mover, size=2, breaks=0) if seed % 10 == 9 else mover
            present = [tile for tile in dict.fromkeys(tiles_of(grid).values()) if tile != gb.Goal()]
            tiles = PLAIN + rng.choice([[], present, rng.sample(ANY, 4)])
            field = gb.field(grid, mover=mover, **question)
            for turn in range(6):
                for _ in range(rng.choice([1, 1, 2, 5])):
                    edit(grid, rng, tiles)
                with shown_on_failure(case, mover, question, f"turn {turn}"):
                    field.update(grid)
                    cells = rng.sample(list(tiles_of(grid)), 12)
                    assert_alike(field, gb.field(grid, mover=mover, **question), mover, cells)
    assert "field_repair" in used


def test_an_updated_field_agrees_with_the_oracle(monkeypatch):
    for seed in seeds(40):
        _, grid, mover = case = random_case(
            seed, [*MIXES, *MECHANICS][seed % 12], diagonal=seed % 5 == 0, most_things=5
        )
        goals, rng = list(grid.goals), random.Random(seed)
        field = gb.field(grid, goals, mover=mover)
        for _ in range(3):
            edit(grid, rng, PLAIN)
            field.update(grid)
        with shown_on_failure(case), monkeypatch.context() as patch:
            patch.setattr(gb, "field", lambda *_, field=field, **__: field)
            assert_field(grid, mover, goals)


@pytest.mark.parametrize(
    "mover", [gb.Mover(), gb.Mover(diagonal=True), gb.Mover(breaks=2), gb.Mover(breaks=math.inf, break_cost=3)]
)
def test_long_runs_of_edits_on_a_large_map(mover):
    grid, rng = rubble(70, 0.3), random.Random(0)
    field = gb.field(grid, (35, 35), mover=mover)
    for turn in range(300):
        for _ in range(2000 if turn == 150 else 1):
            grid[rng.randrange(70), rng.randrange(70)] = rng.choice([*PLAIN, gb.Floor(3)])
        field.update(grid)
        if turn % 25 == 0:
            assert_alike(field, gb.field(grid, (35, 35), mover=mover), mover, [(0, 0), (60, 20)])


def test_a_digger_with_breaks_to_spare_can_use_them_on_new_walls():
    grid = level(".%...!")
    field = gb.field(grid, mover=gb.Mover(breaks=3))
    grid[3, 0] = gb.Wall()
    field.update(grid)
    assert field[0, 0] == 5


def test_what_was_taken_from_a_field_stays_as_it_was():
    grid = level("..%.!")
    field = gb.field(grid)
    array, flight, clones = field.array, field.fleeing(), [clone(field) for clone in CLONES]
    grid[2, 0] = gb.Floor()
    field.update(grid)
    assert field[0, 0] == field.array[0, 0] == 4 and array[0, 0] == math.inf
    assert flight.step((3, 0)) is None and field.fleeing().step((3, 0)).pos == (2, 0)
    flight.update(grid)
    assert flight.step((3, 0)).pos == (2, 0)
    for clone in clones:
        assert clone[0, 0] == math.inf
        clone.update(grid)
        assert clone[0, 0] == 4


@pytest.mark.parametrize("clone", [lambda field: field, *CLONES])
def test_an_update_keeps_the_arguments_as_they_were_given(clone):
    grid, extra = level("...#!"), {(1, 0): 5}
    field = clone(gb.field(grid, within=1, extra=extra))
    extra.clear()
    grid[3, 0], grid[1, 0] = gb.Floor(), gb.Floor(2)
    field.update(grid)
    assert field[0, 0] == 9
    grid[4, 0], grid[0, 0] = gb.Floor(), gb.Goal()
    field.update(grid)
    assert field.array.tolist() == [[0, 0, 7, 8, 9]]


def test_an_update_takes_any_grid_of_the_same_shape_and_no_other():
    field = gb.field(level("..!"))
    field.update(level("!#."))
    assert field.array.tolist() == [[0, math.inf, math.inf]]
    with pytest.raises(ValueError, match="the field is 3 × 1, and the grid 2 × 1; make a new field"):
        field.update(level(".!"))
    with pytest.raises(ValueError, match="the level has no goal"):
        field.update(level("..."))
    with pytest.raises(TypeError, match="expected a Grid"):
        field.update("!#.")
    assert field[0, 0] == 0


def test_readers_in_other_threads_do_an_update_no_harm():
    grid, rng = rubble(60, 0.25), random.Random(0)
    field, is_done = gb.field(grid, (30, 30)), Event()

    def read():
        while not is_done.is_set():
            field.step((5, 5)), field.array

    with ThreadPoolExecutor(1) as pool:
        reader = pool.submit(read)
        try:
            for _ in range(60):
                grid[rng.randrange(60), rng.randrange(60)] = rng.choice([*PLAIN, gb.Floor(0.5)])
                field.update(grid)
        finally:
            is_done.set()
        reader.result()
    assert np.allclose(field.array, gb.field(grid, (30, 30)).array)


def test_an_update_that_runs_out_of_time_is_finished_by_the_next_call():
    grid = rubble(400, 0.1)
    field = gb.field(grid, timeout=60)
    grid[5, 5] = gb.Floor(0.5)
    field._timeout = 0
    with pytest.raises(gb.SearchLimit):
        field.update(grid)
    field._timeout = 60
    assert np.array_equal(field.array, gb.field(grid).array)
