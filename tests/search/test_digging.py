"""Movers that dig freely and fetch keys, against the oracle, the general engine and the solver."""

import math
import random
from dataclasses import replace
from itertools import product

import pytest
from comparisons import assert_wins
from grounds.shared import CORNERS, outline, routes
from levels import MECHANICS, Case, level, random_case, random_ends, seeds, shown_on_failure
from oracle import Oracle

import gridbreach as gb
from gridbreach.search.arguments import goal_cells, start_cell
from gridbreach.search.engines.digging import Excavation, settle, split_prices
from gridbreach.search.engines.digging.plain_level import stairs_of
from gridbreach.search.engines.door_analysis import DoorAnalysis
from gridbreach.search.engines.forcing import engines
from gridbreach.search.engines.quest import Quest

DIGGER = gb.Mover(breaks=math.inf, break_cost=1)
GROUNDS = ["..%%#", ".%%#", "..%##", ".%%%#~&", "..%%#,:`", "..%&##~~"]
THINGS = {
    "one key": ["aA", "aAAA", "aaAAAA", "-+", "-+++", "--+", "a555", "-66+", "-+4", "aAAA*"],
    "more keys": ["abAB", "--++", "abcABC", "aa3A", "ab57", "-a68+", "-+4-", "abAABB", "abAB**"],
    "ledges": ["aA<v>", "aAAA^>", "-++<v", "abAB>^"],
}


def digger(rng):
    return gb.Mover(
        breaks=rng.choice([math.inf, math.inf, math.inf, 2, 4, 6]),
        break_cost=rng.choice([0, 1, 1, 3, 0.5, 10]),
        keys=rng.choice([[]] * 6 + [["small"], ["a"]]),
        corners=rng.choice(CORNERS),
    )


def with_a_vault(seed, kind, width, height):
    """Return rubble in which a door stands beside the goal, and little else leads there."""
    rng = random.Random(f"{seed} {kind}")
    cells = dict(zip(product(range(width), range(height)), rng.choices(rng.choice(GROUNDS), k=99), strict=False))
    things, (x, y) = "@" + rng.choice(THINGS[kind]), rng.choice(list(cells))
    ring = [pos for pos in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)) if pos in cells]
    cells |= {pos: rng.choice("###&") for pos in ring} | {(x, y): "!"}
    cells[rng.choice(ring)] = rng.choice([glyph for glyph in things if glyph in "ABC+345678"])
    cells |= zip(rng.sample(sorted(cells.keys() - {*ring, (x, y)}), len(things)), things, strict=True)
    return Case(seed, level("/".join("".join(cells[x, y] for x in range(width)) for y in range(height))), digger(rng))


def with_shortcuts(seed, keys):
    """Return a maze with doors in its walls, so that the way back from a key crosses the way there."""
    rng, doors = random.Random(seed), keys.upper().replace("-", "+")
    ground, side = rng.choice([".%", ".%%", "...%", ".%&~", ".%,", "%"]), rng.choice([7, 9])
    rows = [[rng.choice(ground) if x % 2 == y % 2 == 0 else "#" for x in range(side)] for y in range(7)]
    junctions = list(product(range(0, side, 2), range(0, 7, 2)))
    trail, seen = [(0, 0)], {(0, 0)}
    while trail:
        x, y = trail[-1]
        around = [pos for pos in ((x + 2, y), (x - 2, y), (x, y + 2), (x, y - 2)) if pos in junctions]
        for u, v in around:
            if rows[(y + v) // 2][(x + u) // 2] == "#" and rng.random() < 0.08:
                rows[(y + v) // 2][(x + u) // 2] = rng.choice(doors)
        if unseen := [pos for pos in around if pos not in seen]:
            u, v = rng.choice(unseen)
            rows[(y + v) // 2][(x + u) // 2] = rng.choice(ground)
            trail.append((u, v))
            seen.add((u, v))
        else:
            trail.pop()
    for glyph, (x, y) in zip("@" + keys, rng.sample(junctions, 1 + len(keys)), strict=True):
        rows[y][x] = glyph
    vault = rng.randrange(0, 7, 2)
    text = "/".join(("!" + rng.choice(doors) if y == vault else "##") + "".join(row) for y, row in enumerate(rows))
    return Case(seed, level(text), replace(digger(rng), breaks=rng.choice([math.inf, math.inf, 8, 14]), keys=[]))


def excavation(grid, mover, start=None, goals=None):
    first = start_cell(grid, start, mover)
    return Excavation(DoorAnalysis(grid, mover, first), Quest(first, goal_cells(grid, goals)), math.inf)


def dug(grid, mover, start=None, goals=None):
    """Return whether digging settles a question by itself, even a small one, and the score of its best route."""
    dig = excavation(grid, mover, start, goals)
    return settle(dig, math.inf), dig.best and (round(dig.best.cost, 9), dig.best.breaks)


def assert_exact_or_no_better(found, expected):
    is_settled, score = found
    assert score == expected or (not is_settled and (score is None or (expected and score > expected)))
    return is_settled


@pytest.mark.parametrize(("kind", "diagonal"), list(product(THINGS, [False, True])))
def test_against_the_oracle(kind, diagonal):
    settled = 0
    for seed in seeds(60):
        _, grid, mover = case = with_a_vault(seed, kind, 5, 4)
        mover, (start, goals) = replace(mover, diagonal=diagonal), random_ends(case)
        with shown_on_failure(Case(seed, grid, mover), start, goals):
            best = Oracle(grid, mover).cheapest(start, goals)
            settled += assert_exact_or_no_better(dug(grid, mover, start, goals), best and (round(best[0], 9), best[1]))
    assert diagonal or settled > 0.7 * len(seeds(60))


def with_stairs(case, count):
    """Add links between plain cells of one cost, most of them both ways."""
    rng, floors = random.Random(case.seed), case.grid.find(gb.Floor)
    for _ in range(count if floors else 0):
        a = rng.choice(floors)
        b = rng.choice([pos for pos in floors if case.grid[pos] == case.grid[a]])
        case.grid.link(a, b, cost=rng.choice([0, 1, 2, 5.5]), both=rng.random() < 0.8, forced=rng.random() < 0.1)
    return case


@pytest.mark.parametrize("keys", ["a", "aa", "-", "ab"])
def test_routes_by_stairs(keys):
    settled = 0
    for seed in seeds(40):
        _, grid, mover = case = with_stairs(with_shortcuts(seed, keys), 2)
        if keys == "a" and seed % 2:
            for pos in grid.find(gb.Key) + grid.find(gb.Door):
                grid[pos] = gb.Switch(toggle="a") if grid[pos] == gb.Key("a") else gb.Gate("a")
        with shown_on_failure(case):
            with engines(without=["digging"]):
                expected = outline(gb.route(grid, mover=mover))
            settled += assert_exact_or_no_better(dug(grid, mover), expected)
    assert settled > 0.5 * len(seeds(40))


@pytest.mark.parametrize("mix", MECHANICS)
def test_the_bounds_hold_among_mechanics(mix):
    settled = 0
    for seed in seeds(60):
        _, grid, mover = case = random_case(seed, mix)
        mover, (start, goals) = replace(mover, breaks=max(mover.breaks, 1)), random_ends(case)
        doors = DoorAnalysis(grid, mover)
        if doors.tiles.table.cheapest >= 1 and stairs_of(doors) is not None:
            with shown_on_failure(Case(seed, grid, mover), start, goals):
                best = Oracle(grid, mover).cheapest(start, goals)
                expected = best and (round(best[0], 9), best[1])
                settled += assert_exact_or_no_better(dug(grid, mover, start, goals), expected)
    assert settled >= 5


@pytest.mark.parametrize("keys", ["a", "aa", "-", "ab", "abc", "--"])
def test_routes_that_cross_their_own_tunnels(keys):
    settled = 0
    for seed in seeds(60):
        _, grid, mover = case = with_shortcuts(seed, keys)
        with shown_on_failure(case):
            with engines(without=["digging"]):
                expected = outline(gb.route(grid, mover=mover))
            settled += assert_exact_or_no_better(dug(grid, mover), expected)
            assert outline(gb.route(grid, mover=mover)) == expected
    assert settled > 0.5 * len(seeds(60))


@pytest.mark.parametrize(("kind", "diagonal"), list(product(THINGS, [False, True])))
def test_every_question_about_routes_against_the_solver(kind, diagonal):
    for seed in seeds(40):
        _, grid, mover = with_a_vault(seed, kind, 8, 6)
        mover = replace(mover, diagonal=diagonal)
        with shown_on_failure(Case(seed, grid, mover)):
            with engines(without=["digging"]):
                expected = routes(grid, mover)
            assert routes(grid, mover) == expected
            if route := gb.route(grid, mover=mover):
                assert_wins(grid, Oracle(grid, mover), route, grid.goals)


@pytest.mark.parametrize("kind", [*THINGS, "a", "ab", "abc", "--"])
def test_split_prices_never_rule_out_the_best_route(kind, monkeypatch):
    monkeypatch.setattr(split_prices, "improve", lambda *_: None)
    for seed in seeds(60):
        _, grid, mover = case = with_a_vault(seed, kind, 7, 5) if kind in THINGS else with_shortcuts(seed, kind)
        with shown_on_failure(case), engines(without=["digging"]):
            if best := outline(gb.route(grid, mover=mover)):
                dig = excavation(grid, mover)
                dig.bound = best[0] + 1e-9 * (best[0] % 1 > 0), best[1] + 1
                assert split_prices.narrowed_board(dig) is not None


def test_a_window_on_a_large_map():
    for seed in seeds(10):
        _, small, mover = case = with_a_vault(seed, "more keys", 8, 6)
        large = gb.Grid.from_costs([[0] * 250] * 250)
        for x, y in product(range(8), range(6)):
            large[x + 90, y + 100] = small[x, y]
        for x, y in product(range(70, 120), range(90, 94)):
            large[x, y] = gb.Wall()
        with shown_on_failure(case):
            route = gb.route(large, mover=mover)
            assert outline(route) == outline(gb.route(small, mover=mover))
            assert route is None or (route.cells[0], route.cells[-1]) == (large.start, large.goals[0])


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["@" + "%" * 14 + "a", *["%" * 16] * 13, "A" + "%" * 15, "!#" + "%" * 14], (72, 27)),
        # The way back takes a door, and then the first hole again.
        (["!A@%...", "####A#%", "####a%%"], (18, 4)),
        # It takes a door, and then goes through a tunnel in the same direction as before.
        (["a%%%%%%%%", "A#######%", "@%%%%%%%.", "########A", "########!"], (46, 16)),
    ],
)
def test_known_answers(rows, expected):
    assert dug(level("/".join(rows)), DIGGER) == (True, expected)


def test_a_search_that_is_cut_short_keeps_its_route():
    grid = level("/".join(["@" + "%" * 14 + "a", *["%" * 16] * 13, "A" + "%" * 15, "!#" + "%" * 14]))
    mover = replace(DIGGER, diagonal=True)
    with pytest.raises(gb.SearchLimit) as limit:
        gb.route(grid, mover=mover, max_states=5_000)
    assert_wins(grid, Oracle(grid, mover), limit.value.best, grid.goals)
    assert limit.value.best.cost <= 72
