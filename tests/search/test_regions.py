"""Regions, against the cells that the oracle reaches from each cell."""

import math
import random
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from comparisons import fixed_world
from levels import (
    CLONES,
    MECHANICS,
    MECHANICS_LEGEND,
    MIXES,
    Case,
    level,
    random_case,
    random_mover,
    roomy_case,
    seeds,
    shown_on_failure,
    wire,
    with_creatures,
)
from scipy import ndimage

import gridbreach as gb

DIGGER = gb.Mover(breaks=math.inf)
every_mix = pytest.mark.parametrize("mix", [*MIXES, *MECHANICS])


def assert_regions(grid, mover):
    found, oracle = gb.regions(grid, mover=mover), fixed_world(grid, mover)

    def can_stand(pos):
        move = oracle.enter(oracle.at_rest(pos), pos)
        return move is not None and move.action != "break"

    reached = {pos: {state.pos for state in oracle.states(pos)} for pos in oracle.tiles if can_stand(pos)}
    assert {pos for pos in oracle.tiles if found[pos]} == reached.keys()
    carriers = oracle.pads.union(grid.find(gb.Ice))
    for one, other in combinations(reached, 2):
        is_mutual = one in reached[other] and other in reached[one]
        if found[one] == found[other]:
            assert is_mutual, (one, other)
        elif is_mutual and carriers.isdisjoint((one, other)):
            # No numbering is exact then: some third cell goes with just one of the two.
            mutual = [{pos for pos in reached if pos in reached[end] and end in reached[pos]} for end in (one, other)]
            assert mutual[0] - carriers != mutual[1] - carriers, (one, other)
    numbers = [found[pos] for pos in oracle.tiles]
    assert found.array.ravel().tolist() == numbers
    assert list(dict.fromkeys(filter(None, numbers))) == list(range(1, len(found.sizes)))
    assert found.sizes == (0, *map(numbers.count, range(1, len(found.sizes))))


@every_mix
def test_regions_are_mutual_reachability(mix):
    for seed in seeds(40):
        case = random_case(seed, mix, diagonal=seed % 2 == 1, most_things=7)
        case = with_creatures(case) if seed % 5 == 0 else case
        case = case._replace(
            mover=replace(case.mover, breaks=0 if seed % 3 else math.inf, keys=["a"] * (seed // 2 % 2))
        )
        with shown_on_failure(case):
            assert_regions(case.grid, case.mover)


@every_mix
def test_roomy_levels_and_big_bodies(mix):
    for seed in seeds(3):
        case = roomy_case(seed, mix, most_things=5)
        case = case._replace(mover=replace(case.mover, breaks=0, size=1 + seed % 3))
        with shown_on_failure(case):
            assert_regions(case.grid, case.mover)


def test_levels_on_which_an_open_door_or_a_hole_changes_other_moves():
    legend = MECHANICS_LEGEND | {"D": gb.Door(), "E": gb.Door(group="five")}
    for seed in seeds(400):
        rng = random.Random(seed)
        glyphs, width = (
            rng.choice(["..._%#", "...#557", "..#5D_", "...%D>v#", "..#EE7_%>", "...#55"]),
            rng.randint(2, 5),
        )
        grid = level("/".join("".join(rng.choices(glyphs, k=width)) for _ in range(rng.randint(1, 3))), legend)
        wire(grid, rng, rng.choice([0, 3]), rng.choice([0, 4]))
        mover = replace(random_mover(rng, seed % 2 == 1), breaks=rng.choice([0, math.inf]), keys=["a"])
        with shown_on_failure(Case(seed, grid, mover)):
            assert_regions(grid, mover)


@pytest.mark.parametrize("share", [0, 0.25, 0.4, 0.6, 1])
def test_a_large_map_is_labelled_as_scipy_does(share):
    mask = np.random.default_rng(0).random((150, 211)) >= share
    grid, squeezer = gb.Grid.from_costs(mask), gb.Mover(diagonal=True, corners="squeeze")
    assert np.array_equal(gb.regions(grid).array, ndimage.label(mask)[0])
    assert np.array_equal(gb.regions(grid, mover=squeezer).array, ndimage.label(mask, np.ones((3, 3)))[0])


@pytest.mark.parametrize(
    ("text", "mover", "numbers"),
    [
        (".>.", None, "123"),
        (".>./.<.", None, "111/111"),
        (".%.#%", DIGGER, "10100"),
        ("%#./.##", DIGGER, "001/200"),
        ("aA.", None, "102"),
        ("aA.", gb.Mover(keys=["a"]), "111"),
        ("aA.", gb.Mover(keys=["a"], opens=False), "102"),
        (".+.", gb.Mover(keys=["small"]), "102"),
        (".G.U.", None, "10222"),
        ("..#../..#..", gb.Mover(size=2), "10020/00000"),
        ("..", gb.Mover(size=10**30), "00"),
        # Each cell of a rink is crossed from the floor, and has a slide back to it.
        (".___./.___.", None, "11111/11111"),
        (".___>.", None, "111123"),
        # Door 5 opens door 7, but only the left side can get to it.
        ("5.7.", gb.Mover(keys=["a"]), "1102"),
        ("5.7.5", gb.Mover(keys=["a"]), "11011"),
    ],
)
def test_known_answers(text, mover, numbers):
    found = gb.regions(level(text, MECHANICS_LEGEND), mover=mover)
    assert "/".join("".join(map(str, row)) for row in found.array) == numbers


def test_a_trapdoor_belongs_to_its_room_and_a_block_is_solid():
    grid = level("..O.#.", {"O": gb.Block()})
    grid.link((1, 0), (5, 0), both=False, forced=True)
    assert gb.regions(grid).array.tolist() == [[1, 1, 0, 2, 0, 3]]


@pytest.mark.parametrize("clone", CLONES)
def test_regions_are_a_snapshot_that_can_be_copied(clone):
    grid = level(".w.#.", {"w": gb.Solid(terrain="water")})
    found = gb.regions(grid, mover=gb.Mover(costs={"water": 2}))
    grid[3, 0] = gb.Floor()
    twin = clone(found)
    assert (twin.array.tolist(), twin.sizes) == ([[1, 1, 1, 0, 2]], (0, 3, 1))
    assert repr(twin) == "<Regions: 2 regions on 5 × 1>"
    assert not twin.array.flags.writeable


def test_regions_are_drawn():
    grid = level("..#.")
    assert "2 regions; the largest has 2 cells" in str(gb.draw(grid, gb.regions(grid)))
    with pytest.raises(ValueError, match="does not fit"):
        gb.draw(level("."), gb.regions(grid))


def test_bad_arguments():
    grid = level("..")
    with pytest.raises(ValueError, match="breaks=2 has no regions"):
        gb.regions(grid, mover=gb.Mover(breaks=2))
    with pytest.raises(ValueError, match="off the 2 × 1 grid"):
        gb.regions(grid)[-1, 0]
    with pytest.raises(TypeError, match="expected a Grid"):
        gb.regions("..")
    with pytest.raises(TypeError, match="Mover"):
        gb.regions(grid, mover=1)
