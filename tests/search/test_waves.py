"""Shock waves, against a simulation that really fells the walls."""

import random

import numpy as np
import pytest
from comparisons import assert_waves
from levels import level, seeds, shown_on_failure

import gridbreach as gb


def test_the_frames_of_baekjoon_14497():
    grid = level("1110111/1101001/001@111/1101111/0011001")
    waves, frames = gb.waves(grid), []
    for walls in waves:
        for pos in walls:
            grid[pos] = gb.Floor()
        frames.append(grid.copy())
    assert frames[:3] == [
        level("1110111/1100001/000@011/1100111/0011001"),
        level("1100001/0000000/000@001/0000011/0000001"),
        level("0000000/0000000/000@000/0000001/0000000"),
    ]
    assert waves[1, 0] == 3


def test_random_levels():
    for seed in seeds(400):
        rng = random.Random(seed)
        width, height = rng.randint(1, 12), rng.randint(1, 9)
        glyphs = rng.choice([".%", "..%%%%", "...%%%%&#A+a$>~,:"])
        grid = level("/".join("".join(rng.choices(glyphs, k=width)) for _ in range(height)))
        origin = rng.randrange(width), rng.randrange(height)
        grid[origin] = rng.choice([gb.Floor(), gb.Door("a"), gb.Ledge("up")])
        with shown_on_failure(grid, origin):
            assert_waves(grid, origin)


def test_random_levels_of_many_blocks():
    for seed in seeds(20):
        rng = random.Random(seed)
        width, height = rng.randint(7, 35), rng.randint(7, 35)
        glyphs = rng.choice([".%", "..%%%%", "....%#", "...%%%%&#A"])
        grid = level("/".join("".join(rng.choices(glyphs, k=width)) for _ in range(height)))
        origin = rng.randrange(width), rng.randrange(height)
        grid[origin] = gb.Floor()
        with shown_on_failure(grid, origin):
            assert_waves(grid, origin)


def test_more_waves_than_16_bits_count():
    walls = np.ones((1, 70_000), np.uint8)
    walls[0, 0] = 0
    waves = gb.waves(gb.Grid.from_array(walls, {0: gb.Floor(), 1: gb.Wall()}), (0, 0))
    assert waves.array[0, 1:].tolist() == list(range(1, 70_000))


def test_an_origin_in_a_wall_is_refused():
    with pytest.raises(ValueError, match="origin"):
        gb.waves(level("%."), (0, 0))
