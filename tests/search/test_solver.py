"""The solver against the general engine, on levels with enough plain ground to contract.

The oracle is too slow to search these, but it replays every route.
"""

import random
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest
from comparisons import replayed
from grounds.solving import toggle_corridor
from levels import (
    MECHANICS,
    MECHANICS_LEGEND,
    MIXES,
    Case,
    level,
    random_ends,
    random_mover,
    roomy_case,
    seeds,
    shown_on_failure,
)
from oracle import Oracle, tiles_of

import gridbreach as gb
from gridbreach.search.engines.forcing import engines

sys.path.append(str(Path(__file__).parents[2]))
from benchmarks.wiring_races import toggles_in_a_row

# What is turned off. Without the head start, the bounds and the searches that take turns with the others come at once.
LINE_UPS = [
    [],
    ["head_start", "symbolic_search"],
    ["head_start", "long_walks", "beam_search"],
]
# The few levels that take the general engine more than this are passed over.
MOST_STATES = 100_000


def outline(grid, mover, route):
    if route:
        replayed(grid, Oracle(grid, mover), route)
    return route and (round(route.cost, 9), len(route.broken))


def stages_of(grid, answer):
    """Stages are a relaxation, and the solver's is tighter at a gate that can never open."""
    return None if any(grid[pos].unless for pos in grid.find(gb.Gate)) else answer.stages


def routes(case):
    (_, grid, mover), (start, goals) = case, random_ends(case)
    options = {"mover": mover, "max_states": MOST_STATES}
    found = [gb.route(grid, start, goals, prefer=way, **options) for way in ("cheap", "intact")]
    return [outline(grid, mover, route) for route in (*found, *gb.tradeoffs(grid, start, goals, **options))]


def tours(case):
    (seed, grid, mover), (start, goals) = case, random_ends(case)
    rng = random.Random(seed)
    cells = [pos for pos, tile in tiles_of(grid).items() if tile != gb.Solid()]
    things = [pos for pos in cells if grid[pos] != gb.Floor()]
    stops = rng.sample(rng.choice([cells, things]), rng.randint(1, 2)) + rng.sample(cells, rng.randint(0, 1))
    route = gb.tour(grid, stops, start, rng.choice([None, goals]), mover=mover, max_states=MOST_STATES)
    assert route is None or set(stops) <= set(route.cells)
    return outline(grid, mover, route)


def exploring(case):
    (seed, grid, mover), (start, _) = case, random_ends(case)
    found = gb.explore(grid, start if seed % 5 else gb.OUTSIDE, mover=mover, max_states=MOST_STATES)
    return found.array.tolist(), found.loot, found.keys, found.locked, stages_of(grid, found)


def checks(case):
    """The seed picks some of collect, roam and accept."""
    (seed, grid, mover), (start, goals) = case, random_ends(case)
    rng, grid = random.Random(f"{seed} options"), grid.copy()
    collect, roam, accepts = (rng.random() < 0.35 for _ in range(3))
    for pos in rng.sample(grid.find(gb.Floor), 2 * collect):
        grid[pos] = gb.Loot()
    accept = [pos for pos in tiles_of(grid) if accepts and rng.random() < 0.5]
    options = {"collect": collect, "roam": roam, "accept": accept, "require": ["a", "small"]}
    report = gb.check(grid, start, None if roam else goals, mover=mover, max_states=MOST_STATES, **options)
    if any(finding.kind == "undecided" for finding in report.findings):
        raise gb.SearchLimit("undecided")
    for finding in report.findings:
        outline(grid, mover, finding.route)
    findings = [(finding.kind, finding.kind == "unreachable" and finding.cells) for finding in report.findings]
    costs = [route and outline(grid, mover, route)[0] for route in (report.solution, report.softlock)]
    return findings, costs, report.required, stages_of(grid, report)


def gate_maze(seed):
    """Return a lattice of rooms of one cell, joined by gates that up to four flags open and shut."""
    rng = random.Random(seed)
    flags = "xyzw"[: rng.choice([1, 1, 2, 2, 3, 4])]

    def switch():
        return gb.Switch(**{rng.choice(["toggle"] * 4 + ["on", "off"]): rng.sample(flags, rng.randint(1, len(flags)))})

    def gate():
        return gb.Gate(**{rng.choice(["needs", "unless", "unless"]): rng.choice(flags)})

    grid = level("/".join([".#.#.#.", "#######"] * 2 + [".#.#.#."]))
    rooms = rng.sample(grid.find(gb.Floor), 12)
    things = [gb.Start(), gb.Goal(needs=rng.choice([(), (), "x", "a"])), *(switch() for _ in range(rng.randint(1, 5)))]
    things += [level(glyph, MECHANICS_LEGEND)[0, 0] for glyph in rng.choices("aak--m$", k=3)]
    for pos, thing in zip(rooms, things, strict=False):
        grid[pos] = thing
    for x, y in tiles_of(grid):
        if (x + y) % 2:
            grid[x, y] = gate() if rng.random() < 0.6 else level(rng.choice("......##A+3%>v_="), MECHANICS_LEGEND)[0, 0]
    return Case(seed, grid, random_mover(rng, diagonal=seed % 8 == 0))


MAKERS = {mix: partial(roomy_case, mix=mix) for mix in (*MIXES, *MECHANICS)}
MAKERS |= {"gate mazes": gate_maze, "toggle corridors": toggle_corridor}


@pytest.mark.parametrize("question", [routes, tours, exploring, checks])
@pytest.mark.parametrize("mix", MAKERS)
def test_the_solver_agrees_with_the_general_engine(mix, question):
    reached = 0
    for seed in seeds(15):
        case, expected = MAKERS[mix](seed), "undecided"
        with shown_on_failure(case, *random_ends(case)):
            with suppress(gb.SearchLimit), engines(only=[]):
                expected = question(case)
            if expected != "undecided":
                for parts in LINE_UPS:
                    shortcuts = ["relaxed_replay", "grid_bounds", "label_astar", "direct_route"] if parts else []
                    with engines(without=parts + shortcuts) as used:
                        assert question(case) == expected
                reached += "solver" in used
    assert reached >= 10


@pytest.mark.parametrize("switches_first", [False, True])
@pytest.mark.parametrize("alcoves", [False, True])
def test_many_independent_toggles_are_decided_in_few_states(alcoves, switches_first):
    """A switch in an alcove costs 2 if its flag starts wrong. One in the way costs 2 if its flag starts right."""
    grid = toggles_in_a_row(24, alcoves=alcoves, switches_first=switches_first, mixed=True)
    gates = [grid[pos] for pos in grid.find(gb.Gate)]
    wrong = sum(bool({*gate.needs} - grid.flags or {*gate.unless} & grid.flags) for gate in gates)
    report = gb.check(grid, max_states=20_000)
    assert not report.findings and report.solution.cost == grid.width - 1 + 2 * (wrong if alcoves else 24 - wrong)


def behind_toggles(*tiles):
    """Return a corridor of four toggles and their gates, with some tiles after them."""
    grid = gb.parse("#" * (10 + len(tiles)) + "\n@" + "." * (8 + len(tiles)) + "!")
    for number, flag in enumerate("wxyz"):
        grid[2 * number + 1, 0], grid[2 * number + 2, 1] = gb.Switch(toggle=flag), gb.Gate(flag)
    for x, tile in enumerate(tiles, start=9):
        grid[x, 1] = tile
    return grid


def test_a_walk_may_end_on_a_switch_that_nothing_reads():
    grid = behind_toggles(gb.Floor(), gb.Switch(toggle="lamp"))
    grid.fence((9, 1), (10, 1), needs="w")
    with engines(without=["head_start"]):
        assert gb.route(grid).cost == gb.check(grid).solution.cost == 19


def test_an_overflow_behind_toggles_is_not_taken_for_no_route():
    with pytest.raises(ValueError, match="cost"), engines(without=["head_start"]):
        gb.route(behind_toggles(gb.Floor(0.5), *[gb.Gate("w", cost=1e308)] * 2))


def test_one_gate_may_need_every_toggle():
    grid = toggles_in_a_row(24, alcoves=True, switches_first=True)
    for pos in grid.find(gb.Gate):
        grid[pos] = gb.Floor()
    grid[grid.width - 2, 1] = gb.Gate([f"x_{number}" for number in range(24)])
    report = gb.check(grid, max_states=20_000)
    assert report.solution.cost == 6 * 24 + 2 and not report.findings


@pytest.mark.parametrize("start_set", [False, True])
def test_toggles_all_over_a_hall_are_toured(start_set):
    grid, flags = level("/".join(["@" + "." * 9 + "!"] + ["." * 9 + "##"] * 8)), [f"x_{number}" for number in range(20)]
    spots = random.Random(0).sample([(x, y) for x in range(0, 9, 2) for y in range(2, 9, 2)], len(flags))
    expected = gb.tour(grid, spots, goal=grid.goals).cost
    for pos, flag in zip(spots, flags, strict=True):
        grid[pos] = gb.Switch(toggle=flag)
    grid[9, 0], grid.flags = (gb.Gate(unless=flags), flags) if start_set else (gb.Gate(flags), ())
    assert gb.route(grid, max_states=20_000).cost == expected


def test_a_contradiction_behind_many_toggles_is_proven():
    grid = toggles_in_a_row(24, alcoves=True, switches_first=False)
    grid[grid.width - 2, 1] = gb.Gate(unless="x_23")
    assert gb.route(grid, max_states=20_000) is None
