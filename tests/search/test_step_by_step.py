"""A mover that asks anew on every turn: carried on by ice and links, over free floor, and within a cost."""

import heapq
import math
import random
from dataclasses import replace
from itertools import count, product

import numpy as np
import pytest
from block_levels import MAKERS, random_puzzle
from comparisons import asking, assert_front, assert_wins, fixed_world, replayed, replayed_in_fixed_world
from grounds.shared import CORNERS, in_solid_rock, scattered
from levels import (
    CLONES,
    MECHANICS,
    MECHANICS_LEGEND,
    MIXES,
    level,
    random_amounts,
    random_case,
    roomy_case,
    seeds,
    shown_on_failure,
    wire,
    with_creatures,
)
from oracle import DIAGONAL, STRAIGHT, Oracle, can_open, can_start_on, is_close, level_of, tiles_of

import gridbreach as gb
from gridbreach.model.maps import Atlas, MapArea
from gridbreach.search.engines.forcing import engines


def in_motion(oracle, heading):
    """Make an oracle's plays begin just after a step in this heading."""
    at_rest = oracle.begin

    def begin(start):
        state, action = at_rest(start)
        may_be_carried = isinstance(oracle.tiles[state.pos], gb.Ice) or state.pos in oracle.pads
        return state._replace(heading=heading if may_be_carried else None), action

    oracle.begin = begin
    return oracle


def carried_starts(case):
    """Yield a few starts on ice or forced links, each with the cell before it and the heading."""
    rng, tiles, mover = random.Random(case.seed), tiles_of(case.grid), case.mover
    starts = [*case.grid.find(gb.Ice)[:6], *(link.a for link in case.grid.links if link.forced)]
    for x, y in rng.sample(starts, min(len(starts), 3)):
        dx, dy = rng.choice(STRAIGHT + DIAGONAL * (mover.diagonal and tiles[x, y] != gb.Ice()))
        is_shut = isinstance(tiles[x, y], gb.Door) and not mover.opens
        if (x - dx, y - dy) in tiles and can_start_on(tiles[x, y], mover) and not is_shut:
            yield (x, y), (x - dx, y - dy), (dx, dy)


def slippery_case(seed):
    case = random_case(seed, ["ice", "all", "links", "crumbles"][seed % 4], diagonal=seed % 5 == 0, most_things=6)
    rng, cells = random.Random(seed), list(tiles_of(case.grid))
    for pad in rng.choices(cells, k=rng.randint(0, 2)):
        for end in rng.choices(cells, k=rng.randint(1, 2)):
            case.grid.link(pad, end, cost=rng.choice([0, 1, 1, 3]), both=False, forced=True)
    return case


def test_a_carried_mover_has_the_oracle_s_routes():
    for seed in seeds(240):
        _, grid, mover = case = slippery_case(seed)
        goals, extra = list(grid.goals), random_amounts(case, [1, 2.5, math.inf]) if seed % 7 == 0 else None
        for start, before, heading in carried_starts(case):
            with shown_on_failure(case, start, before, extra):
                oracle = in_motion(Oracle(level_of(grid, extra), mover), heading)
                front, asked = oracle.tradeoffs(start, goals), {"mover": mover, "came_from": before, "extra": extra}
                for prefer, best in (("cheap", front[-1:]), ("straight", front[-1:]), ("intact", front[:1])):
                    way = gb.route(grid, start, prefer=prefer, **asked)
                    assert_front([way] if way else [], best)
                    assert not way or assert_wins(grid, oracle, way, goals)
                way = gb.route(grid, start, max_cost=3, **asked)
                assert_front([way] if way else [], [offer for offer in front if offer[1] <= 3 + 1e-9][-1:])


@pytest.mark.parametrize("kind", MAKERS)
def test_a_turn_among_blocks(kind):
    for seed in seeds(6):
        _, grid, mover, start, goals, homes = puzzle = random_puzzle(seed, kind, 150)
        starts = [(start, None, None), *carried_starts(puzzle)]
        for start, before, heading in starts:
            oracle, cells = asking(grid, mover, goals, homes)
            if not in_motion(oracle, heading).states(start, 400):
                continue
            with shown_on_failure(puzzle, start, before):
                front = [offer for offer in oracle.tradeoffs(start, cells) if offer[1] <= 9 + 1e-9]
                way = gb.route(grid, start, goals, mover=mover, came_from=before, prefer="straight", max_cost=9)
                assert_front([way] if way else [], front[-1:])
                if way:
                    assert_wins(grid, oracle, way, cells)
                    assert set(gb.waypoints(grid, way)) <= set(way.cells)


def test_a_carried_mover_approaches_and_weighs_goals_as_the_oracle_does():
    for seed in seeds(120):
        _, grid, mover = case = slippery_case(seed)
        values = random_amounts(case, [-2, 0, 1, 5])
        for start, before, heading in carried_starts(case):
            with shown_on_failure(case, start, before, values):
                oracle = in_motion(Oracle(grid, mover), heading)
                reached = oracle.search(start)[0]
                totals = [cost + values[state.pos] for state, cost in reached.items() if oracle.is_at(state, values)]
                way = gb.route(grid, start, mover=mover, values=values, came_from=before)
                total = way.cost + values[replayed(grid, oracle, way)[-1].pos] if way else math.inf
                assert is_close(total, min(totals, default=math.inf))
                if not oracle.tradeoffs(start, grid.goals):
                    way = gb.approach(grid, start, grid.goals[0], mover=mover, came_from=before)
                    ends = [state.pos for state in reached if oracle.is_at(state, [state.pos])] or [start]
                    least = min(math.dist(pos, grid.goals[0]) for pos in ends)
                    assert math.dist(replayed(grid, oracle, way)[-1].pos, grid.goals[0]) == least


def test_a_field_carries_a_mover_as_the_oracle_does():
    for seed in seeds(200):
        _, grid, mover = case = slippery_case(seed)
        values = random_amounts(case, [-2, 0, 1, 5]) if seed % 3 == 0 else None
        field, ends = gb.field(grid, mover=mover, values=values), values or dict.fromkeys(grid.goals, 0)
        for start, before, heading in carried_starts(case):
            oracle = in_motion(fixed_world(grid, mover), heading)
            tile = oracle.tiles[start]
            if tile == gb.Solid() or (isinstance(tile, gb.Door) and not can_open(tile, mover, dict(mover.keys))):
                continue
            with shown_on_failure(case, start, before, values):
                reached = oracle.search(start, () if values else ends)[0]
                totals = [cost + ends[state.pos] for state, cost in reached.items() if oracle.is_at(state, ends)]
                way, step = field.route(start, came_from=before), field.step(start, came_from=before)
                assert is_close(way.cost + ends[way.cells[-1]] if way else math.inf, min(totals, default=math.inf))
                assert (step and step.pos) == (way.cells[1] if way and way.cells[1:] else None)
                if way and not any(step.action in ("pickup", "switch") for step in way.steps):
                    oracle.replay(way)


def followed(ask, start, most_turns=200):
    """Return the cells of a mover that asks for one step each turn."""
    cells, before = [start], None
    while step := ask(cells[-1], before):
        before = None if step.action == "travel" else cells[-1]
        cells.append(step.pos)
        assert len(cells) < most_turns
    return cells


def by_routes(ask):
    def first_step(pos, before):
        way = ask(pos, before)
        return next((step for step in way.steps if step.action == "travel" or step.pos != pos), None)

    return first_step


@pytest.mark.parametrize("text", ["@..#..!", "@___#/_____/_____/___!#"])
def test_a_monster_follows_the_route_that_it_was_first_given(text):
    grid = level(text, MECHANICS_LEGEND)
    if grid.height == 1:
        grid.link((2, 0), (4, 0), forced=True)
    field, cells = gb.field(grid), list(gb.route(grid).cells)
    assert followed(lambda pos, before: field.step(pos, came_from=before), grid.start) == list(
        field.route(grid.start).cells
    )
    for question in (gb.route, gb.approach):
        assert followed(by_routes(lambda pos, last, ask=question: ask(grid, pos, came_from=last)), grid.start) == cells


def test_a_cell_that_is_no_neighbour_means_at_rest():
    grid = level("..!../_____", MECHANICS_LEGEND)
    assert gb.route(grid, (2, 1), came_from=(1, 1)).cost > 1
    for before in (None, (0, 1), (2, 1), (1, 0), (99, -1)):
        assert gb.route(grid, (2, 1), came_from=before).cost == gb.field(grid).route((2, 1), came_from=before).cost == 1
    with pytest.raises(TypeError, match="the `came_from` position must be a pair"):
        gb.field(grid).step((0, 0), came_from="left")


def test_a_carried_monster_waits_for_an_ally_and_flees_on():
    field = gb.field(level("!.___..", MECHANICS_LEGEND))
    assert field.step((3, 0), came_from=(2, 0)).pos == (4, 0)
    assert field.step((3, 0), came_from=(2, 0), occupied=[(4, 0)]) is None
    assert field.fleeing().route((3, 0), came_from=(4, 0)).cells[:4] == ((3, 0), (2, 0), (1, 0), (2, 0))


def fewest_steps(oracle, start, values):
    """Return the least (cost plus value, breaks, steps) of a win."""
    order, outcomes = count(), []
    frontier, reached = [(0, 0, 0, next(order), oracle.begin(start)[0])], set()
    while frontier:
        cost, _, steps, _, state = heapq.heappop(frontier)
        if state not in reached:
            reached.add(state)
            if oracle.is_at(state, values):
                outcomes.append((round(cost + values[state.pos], 7), state.broken, steps))
            for move in oracle.moves(state):
                after = move.after
                heapq.heappush(frontier, (round(cost + move.cost, 10), after.broken, steps + 1, next(order), after))
    return min(outcomes, default=None)


def outcome_of(way, values):
    steps = len(way.cells) - 1 + sum(step.action == "use" for step in way.steps) if way else 0
    return way and (round(way.cost + values[way.cells[-1]], 7), len(way.broken), steps)


FREE_LEGEND = MECHANICS_LEGEND | {"O": gb.Block(), "u": gb.Key("a", solid=True), "0": gb.Door(cost=0)}


def free_case(seed):
    things = [",", ",%%%", ",aaAA", ",-+*%%", ",sGU", ",__>", ",OuA0"][seed % 7]
    abilities = {"breaks": [0, 0, 1, math.inf], "diagonal": [False, False, True], "corners": CORNERS}
    case = scattered([",,,,.#", ",,..~#", ",,,,,,#"][seed % 3], things, (5, 4), FREE_LEGEND, **abilities)(seed)
    if seed % 4 == 0:
        wire(case.grid, random.Random(seed), 3, 1)
    return case


def test_where_floor_is_free_the_fewest_steps_win():
    for seed in seeds(280):
        _, grid, mover = case = free_case(seed)
        values = random_amounts(case, [0, 1, 2]) if seed % 5 == 0 else None
        ends = values or dict.fromkeys(grid.goals, 0)
        with shown_on_failure(case, values):
            oracle, way = Oracle(grid, mover), gb.route(grid, mover=mover, values=values)
            assert outcome_of(way, ends) == fewest_steps(oracle, grid.start, ends)
            assert not way or replayed(grid, oracle, way)
            oracle, way = fixed_world(grid, mover), gb.field(grid, mover=mover, values=values).route(grid.start)
            assert outcome_of(way, ends) == fewest_steps(oracle, grid.start, ends)


@pytest.mark.parametrize("prefer", ["cheap", "intact", "straight"])
def test_asking_again_from_each_cell_arrives(prefer):
    levels = [(gb.parse("!z.z\nzz.z", {"z": gb.Floor(0)}), (3, 0))]
    for seed in seeds(40):
        grid = scattered([",,.#", "....#"][seed % 2])(seed).grid
        for a, b in zip(*[iter(random.Random(seed).sample(grid.find(gb.Floor), 8 * (seed % 2)))] * 2, strict=True):
            grid.link(a, b, cost=0)
        levels.append((grid, grid.start))
    for grid, start in levels:
        if gb.route(grid, start):
            with shown_on_failure(grid, grid.links):
                ask = by_routes(lambda pos, _, grid=grid: gb.route(grid, pos, prefer=prefer))
                assert followed(ask, start)[-1] in grid.goals


def test_a_route_within_a_cost_is_the_best_of_those():
    for seed, mix in product(seeds(16), [*MIXES, *MECHANICS]):
        _, grid, mover = case = random_case(seed, mix, diagonal=seed % 3 == 0, most_things=7)
        oracle, most = Oracle(grid, mover), random.Random(seed).choice([0, 2, 3, 4, 5.5, 8])
        front = [offer for offer in oracle.tradeoffs(grid.start, grid.goals) if offer[1] <= most + 1e-9]
        values = random_amounts(case, [-3, 0, 4])
        with shown_on_failure(case, most, values):
            for prefer, best in (("cheap", front[-1:]), ("intact", front[:1])):
                way = gb.route(grid, mover=mover, prefer=prefer, max_cost=most)
                assert_front([way] if way else [], best)
            reached = [(state, cost) for state, cost in oracle.search(grid.start)[0].items() if cost <= most + 1e-9]
            totals = [cost + values[state.pos] for state, cost in reached if oracle.is_at(state, values)]
            way = gb.route(grid, mover=mover, values=values, max_cost=most)
            assert is_close(way.cost + values[way.cells[-1]] if way else math.inf, min(totals, default=math.inf))


def test_a_window_settles_that_nothing_is_within_a_cost():
    for seed in seeds(20):
        _, small, mover = roomy_case(seed, "keys")
        grid, cost = in_solid_rock(small, 200), getattr(gb.route(small, mover=mover), "cost", 9)
        for most in (cost, cost - 0.5):
            assert bool(gb.route(grid, mover=mover, max_cost=most)) == bool(gb.route(small, mover=mover, max_cost=most))


def assert_cut_at(most, ranged, whole, cells):
    assert np.allclose(ranged.array, np.where(whole.array <= most + 1e-9, whole.array, math.inf))
    for pos in cells:
        assert ranged[pos] == ranged.array[pos[::-1]]
        way, near = whole.route(pos), ranged.route(pos)
        if whole[pos] < math.inf:
            assert bool(near) == (whole[pos] <= most + 1e-9)
            assert (ranged.step(pos) is None) == (not near or len(near.cells) == 1)
        if near:
            assert near.cells[0] == pos and is_close(ranged[pos], whole[pos]) and len(near.broken) == len(way.broken)
            assert near.cells[1:2] in ((), (getattr(ranged.step(pos), "pos", None),))


@pytest.mark.parametrize("mix", [*MIXES, *MECHANICS])
def test_a_field_within_a_cost_is_the_whole_field_cut_there(mix):
    for seed in seeds(8):
        _, grid, mover = case = with_creatures(roomy_case(seed, mix, most_things=5))
        mover, cells = replace(mover, size=2, breaks=0) if seed % 8 == 7 else mover, list(tiles_of(grid))
        question = [{}, {"within": 1}, {"values": {cells[3]: -1, cells[40]: 2}}, {"extra": {cells[20]: 2}}][seed % 4]
        most = random.Random(seed).choice([0, 2, 3.5, 6])
        with shown_on_failure(case, mover, question, most):
            ranged, whole = (gb.field(grid, mover=mover, max_cost=limit, **question) for limit in (most, None))
            assert_cut_at(most, ranged, whole, cells)
            oracle = fixed_world(grid, mover, extra=question.get("extra"))
            for pos in cells[::5]:
                if whole[pos] < math.inf and not isinstance(oracle.tiles[pos], gb.Wall) and (way := ranged.route(pos)):
                    assert "extra" in question or replayed_in_fixed_world(oracle, mover, way)


def test_a_field_within_a_cost_follows_links_and_far_goals_on_a_large_map():
    grid = gb.Grid.from_costs(np.ones((400, 400)))
    grid.link((12, 10), (390, 380))
    goals = [(10, 10), (200, 390)]
    with engines(without=[]) as used:
        ranged = gb.field(grid, goals, max_cost=6)
    assert "range_flood" in used
    assert_cut_at(6, ranged, gb.field(grid, goals), [(391, 381), (0, 399), (203, 391), (100, 100)])
    for clone in CLONES:
        assert clone(ranged).route((391, 381)).cost == 5 and clone(ranged)[20, 10] == math.inf
    assert ranged.fleeing().step((11, 10)) and ranged.fleeing().step((100, 100)) is None
    assert repr(ranged) == "<Field 400 × 400>" and gb.draw(grid, ranged)


@pytest.mark.parametrize("far_tile", [gb.Floor(), gb.Floor(0)])
def test_a_flight_ends_at_the_edge_of_the_range(far_tile):
    grid = gb.Grid.from_costs(np.ones((41, 41)))
    grid[40, 40] = far_tile
    flight = gb.field(grid, (20, 20), max_cost=3).fleeing()
    assert flight.route((21, 20)).cost == 2 and flight.step((24, 20)) is None


def test_a_fraction_out_of_range_still_makes_costs_floats():
    assert repr(gb.field(level("!......:"), max_cost=2).route((1, 0)).cost) == "1.0"


def test_a_big_body_steps_within_a_range_far_from_the_corner():
    field = gb.field(gb.Grid.from_costs(np.ones((30, 30))), (20, 20), mover=gb.Mover(size=2), max_cost=3)
    assert field.step((22, 20)).pos == field.route((22, 20)).cells[1] == (21, 20)


@pytest.mark.parametrize("question", [gb.route, gb.field])
@pytest.mark.parametrize("most", [-1, math.nan])
def test_a_bad_max_cost_is_refused(question, most):
    with pytest.raises(ValueError, match="max_cost must be at least 0"):
        question(level("@.!"), max_cost=most)


def test_nearness_stops_at_the_edge_of_a_map():
    game = gb.join({"hall": level("@..../....."), "cellar": level("!..../.....")})
    assert gb.route(game, within=3) is None and gb.route(game, within=99) is None
    assert gb.field(game, within=99)[game.start] == math.inf
    assert gb.approach(game).cells == (game.start,)
    game[game.at("cellar", 2, 0)] = game[game.at("cellar", 2, 1)] = gb.Solid()
    game.link(game.at("hall", 4, 1), game.at("cellar", 4, 1))
    assert game.where(gb.route(game, within=3).cells[-1]) == game.where(gb.approach(game).cells[-1]) == ("cellar", 3, 0)


def test_nearness_goes_on_across_maps_that_touch():
    grid = level("@.#!")
    grid._own_atlas = Atlas((MapArea("west", 0, 0, 2, 1), MapArea("east", 2, 0, 2, 1)))
    assert gb.route(grid, within=2).cells[-1] == gb.approach(grid).cells[-1] == (1, 0)
