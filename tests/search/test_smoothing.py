"""Straighter routes, and waypoints."""

import math
import random
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pytest
from comparisons import assert_wins
from grounds.shared import CORNERS, scattered
from levels import (
    CLONES,
    MECHANICS,
    MECHANICS_LEGEND,
    MIXES,
    as_array,
    level,
    random_amounts,
    roomy_case,
    seeds,
    shown_on_failure,
    with_creatures,
)
from oracle import Oracle, is_close, level_of

import gridbreach as gb
from gridbreach.model.maps import Atlas, MapArea

BLOCKS = MECHANICS_LEGEND | {"O": gb.Block(), "S": gb.Block(slides=True), "P": gb.Pit(), "u": gb.Key("a", solid=True)}


def cases(count):
    for seed, mix in product(seeds(count), [*MIXES, *MECHANICS]):
        case = roomy_case(seed, mix, most_things=5)
        yield with_creatures(case) if seed % 3 == 0 else case
    for seed in seeds(6 * count):
        yield scattered("...##", "OSPuA", (7, 5), BLOCKS, diagonal=[False, True], corners=CORNERS)(seed)
        case = scattered("." * 40 + "#~", "_A", (14, 12), BLOCKS, diagonal=[False, True], corners=CORNERS)(seed)
        yield case._replace(mover=replace(case.mover, size=1 + seed % 2))


def routed(count):
    for case in cases(count):
        try:
            if way := gb.route(case.grid, mover=case.mover):
                yield case, way
        except ValueError as error:
            assert "cannot start" in str(error)


def test_a_straight_route_is_a_cheapest_one():
    for case, _ in routed(10):
        _, grid, mover = case
        extra = random_amounts(case, [1, 2.5]) if case.seed % 4 == 1 else None
        given = as_array(grid, extra, 0) if case.seed % 8 == 1 else extra
        with shown_on_failure(case, extra):
            plain, way = (gb.route(grid, mover=mover, prefer=prefer, extra=given) for prefer in ("cheap", "straight"))
            assert is_close(way.cost, plain.cost) and (type(way.cost), way.broken) == (type(plain.cost), plain.broken)
            assert_wins(grid, Oracle(level_of(grid, extra), mover), way, grid.goals)


def distance_to_line(point, one, other):
    along, offset = np.subtract(other, one), np.subtract(point, one)
    return np.hypot(*(offset - along * np.clip(offset @ along / max(along @ along, 1e-300), 0, 1)))


@pytest.mark.parametrize("cost", [1, 7, 0.3, 0])
def test_on_open_ground_it_keeps_within_a_cell_of_the_line(cost):
    grid, rng = gb.Grid.from_array(np.zeros((50, 70)), {0: gb.Floor(cost)}), random.Random(cost)
    for diagonal_cost, size in product([None, math.sqrt(2), 1, 2], [1, 2]):
        mover = gb.Mover(diagonal=bool(diagonal_cost), diagonal_cost=diagonal_cost or 1, size=size)
        for _ in range(6):
            start, goal = ((rng.randrange(69), rng.randrange(49)) for _ in range(2))
            way = gb.route(grid, start, goal, mover=mover, prefer="straight")
            assert is_close(way.cost, gb.route(grid, start, goal, mover=mover).cost)
            assert max(distance_to_line(pos, start, way.cells[-1]) for pos in way.cells) < 1


@pytest.mark.parametrize("tile", [gb.Loot(), gb.Key("a"), gb.Door(), gb.Switch(on="alarm"), gb.Crumble(), gb.Ice()])
def test_what_the_plain_route_meets_by_chance_does_not_bend_it(tile):
    for pos in gb.route(gb.Grid.from_costs(np.ones((21, 21))), (0, 0), (20, 20)).cells[8:33:6]:
        grid = gb.Grid.from_costs(np.ones((21, 21)))
        grid[pos] = tile
        way = gb.route(grid, (0, 0), (20, 20), prefer="straight")
        assert way.cost == 40 and max(abs(x - y) for x, y in way.cells) == 1


def test_it_does_not_turn_on_the_ice_under_a_block():
    grid = level("@O..../#...../#...../#.!...", {"O": gb.Block(over=gb.Ice(), slides=True)})
    assert_wins(grid, Oracle(grid, gb.Mover()), gb.route(grid, prefer="straight"), grid.goals)


def gap(one, other, corners):
    """Return the distance from a line to a box or an edge, by trying points along the line."""
    points = np.linspace(one, other, 1 + 120 * max(map(abs, np.subtract(one, other))))
    return np.hypot(*np.maximum(np.maximum(corners[0] - points, points - corners[1]), 0).T).min()


def assert_clear(oracle, states, radius):
    """The line between the first and the last of some states of a play touches nothing that it may not."""
    state, (one, other) = states[0], (states[0].pos, states[-1].pos)

    def touches(*corners):
        return (distance := gap(one, other, np.array(corners))) < radius - 1e-9 or distance < 1e-9

    def cost(pos):
        return max(getattr(oracle.ground(state, cell), "cost", 1) for cell in oracle.body(pos))

    margin = math.ceil(radius) + 1
    spans = (range(min(a, b) - margin, max(a, b) + margin + 1) for a, b in zip(one, other, strict=True))
    dearest = max(cost(each.pos) for each in states[1:])
    for x, y in product(*spans):
        is_busy = oracle.mover.size == 1 and ((x, y) in oracle.pads or oracle.operate(state, (x, y)))
        if oracle.barred(state, (x, y)) or ((x, y) != one and (is_busy or cost((x, y)) > dearest)):
            assert not touches((x - 0.5, y - 0.5), (x + 0.5, y + 0.5)), (x, y)
    for a, b in oracle.fences:
        middle, half = np.add(a, b) / 2, np.abs(np.subtract(a, b))[::-1] / 2
        assert not (oracle.stops_step(state, a, b) and touches(middle - half, middle + half)), (a, b)


def test_no_line_between_waypoints_touches_what_it_may_not():
    skipped = 0
    for case, way in routed(8):
        radius, oracle = [0, 0.3, 0.5, 0.9][case.seed % 4], Oracle(case.grid, case.mover)
        with shown_on_failure(case, radius, way.cells, points := gb.waypoints(case.grid, way, radius=radius)):
            states, stretch, left = oracle.replay(way), [], list(points)
            for before, state in pairwise([None, *states]):
                if before and before.pos == state.pos and not any(link.a == link.b for link in case.grid.links):
                    assert len(stretch) == 1
                    stretch = [state]
                    continue
                stretch.append(state)
                if left and state.pos == left[0]:
                    if len(stretch) > 2:
                        assert len({each[1:3] + each[6:] for each in stretch}) <= 2
                        assert all(math.dist(a.pos, b.pos) < 2 for a, b in pairwise(stretch))
                        assert_clear(oracle, stretch, radius)
                        skipped += len(stretch) - 2
                    stretch, left = [state], left[1:]
            assert not left and len(stretch) == 1
            here = way.cells[0]
            for step in way.steps:
                assert step.action == "move" or {here, here if step.action == "use" else step.pos} <= set(points)
                here = here if step.action == "use" else step.pos
    assert skipped > 200


def test_waypoints_are_few():
    room = gb.Grid.from_costs(np.ones((30, 40)))
    way = gb.route(room, (1, 1), (38, 20))
    assert gb.waypoints(room, way, radius=1.5) == ((1, 1), (38, 20))
    assert gb.waypoints(room, way, radius=1e300) == way.cells
    assert gb.waypoints(room, gb.route(room, (3, 3), (3, 3))) == ((3, 3),)
    corridor = level("@..../####./!....")
    assert gb.waypoints(corridor, gb.route(corridor), radius=0.5) == ((0, 0), (4, 0), (4, 2), (0, 2))


@pytest.mark.parametrize("clone", CLONES)
def test_a_tour_keeps_its_stops(clone):
    grid = level("@...../....../......")
    points = gb.waypoints(grid, clone(gb.tour(grid, [(5, 0), (3, 2)], goal=(0, 0))))
    assert len(points) == 4 and set(points) == {(0, 0), (5, 0), (3, 2)}


def test_a_detour_that_resets_a_room_is_kept():
    grid = level("...../...1!", {"1": gb.Block(pushes=1)})
    grid._own_atlas = Atlas((MapArea("hall", 0, 0, 1, 2), MapArea("room", 1, 0, 4, 2)))
    grid.resets = "room"
    grid.apply(gb.Step("push", (3, 1), 1), came_from=(2, 1))
    way = gb.route(grid, (3, 1), prefer="straight")
    assert way.cost == gb.route(grid, (3, 1)).cost and min(x for x, _ in way.cells) == 0
    assert min(x for x, _ in gb.waypoints(grid, way)) == 0


@pytest.mark.parametrize("other", ["@.", "@#.!", "@.%!", "@A.!", "@<.!"])
def test_a_route_that_does_not_fit_is_refused(other):
    with pytest.raises(ValueError, match=r"the route does not fit this grid at \([12], 0\)"):
        gb.waypoints(level(other), gb.route(level("@..!")))


def wired(text, link=None, fence=None):
    grid = level(text, BLOCKS)
    if link:
        grid.link(*link)
    if fence:
        grid.fence(*fence, both=False)
    return grid


@pytest.mark.parametrize(
    ("before", "after", "mover", "x"),
    [
        (wired("@../.../..!"), wired("@#./#../..!"), gb.Mover(diagonal=True), 1),
        (wired("@.#.!", link=((1, 0), (3, 0))), wired("@.#.!"), None, 3),
        (wired("@O./#.#/#.#/#!#"), wired("@O./#.#/#.#/#!#", fence=((1, 1), (1, 2))), None, 1),
        (wired("@O./#.#/###/#!.", link=((1, 1), (2, 3))), wired("@O./#.#/###/#!."), None, 2),
        (wired("@O!."), wired("@OO."), None, 1),
        (wired("@$...!"), wired("@$.A.!"), None, 3),
        (wired("@a...!"), wired("@a.A.!"), None, 3),
        (wired("@a...!"), wired("@a.<.!"), None, 3),
        (wired("@....!"), wired("@....!", fence=((2, 0), (3, 0))), None, 3),
        (wired("@a...!"), wired("@a...!", fence=((2, 0), (3, 0))), None, 3),
        (wired("@.A..!"), wired("@.B..!"), gb.Mover(keys=["a"]), 2),
        (wired("@...!./......"), wired("@...!./...#.."), gb.Mover(size=2), 2),
    ],
)
def test_an_edit_that_bars_a_step_is_noticed(before, after, mover, x):
    way = gb.route(before, mover=mover)
    assert gb.waypoints(before, way)[-1] == way.cells[-1]
    with pytest.raises(ValueError, match=rf"does not fit this grid at \({x}, "):
        gb.waypoints(after, way)


@pytest.mark.parametrize("mix", [*MIXES, *MECHANICS])
def test_every_way_fits_the_grid_that_it_was_found_on(mix):
    for seed in seeds(12):
        case, rng = roomy_case(seed, mix, most_things=5), random.Random(seed)
        case = with_creatures(case) if seed % 3 == 0 else case
        with shown_on_failure(case), suppress(gb.SearchLimit):
            hunt = gb.field(case.grid, mover=case.mover)
            ways = [hunt.route((rng.randrange(9), rng.randrange(7))) for _ in range(6)]
            for way in filter(None, ways):
                assert gb.waypoints(case.grid, way)[-1] == way.cells[-1]


def test_the_way_of_a_field_presses_no_switch_that_resets():
    grid = level("@rO..", BLOCKS | {"r": gb.Switch(resets=True)})
    grid.apply(gb.Step("push", gb.Pos(2, 0), 1), gb.Mover(), came_from=(1, 0))
    assert gb.waypoints(grid, gb.field(grid, (2, 0)).route((0, 0)))[-1] == (2, 0)


def test_bad_arguments_are_refused():
    grid = level("@..!")
    for radius in (-1, math.nan, math.inf):
        with pytest.raises(ValueError, match="radius must be finite and at least 0"):
            gb.waypoints(grid, gb.route(grid), radius=radius)
    with pytest.raises(TypeError, match="there is no route"):
        gb.waypoints(grid, None)
    with pytest.raises(ValueError, match='"cheap", "intact" or "straight"'):
        gb.route(grid, prefer="nice")
