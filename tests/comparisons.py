"""What it means for each kind of answer to agree with the oracle."""

import math
from dataclasses import replace
from itertools import product

from levels import as_array
from oracle import ITEMS, Oracle, beneath, can_open, can_start_on, is_close, level_of, tiles_of

import gridbreach as gb


def assert_front(routes, front):
    assert [len(route.broken) for route in routes] == [breaks for breaks, _ in front]
    assert all(is_close(route.cost, cost) for route, (_, cost) in zip(routes, front, strict=True))


def replayed(grid, oracle, route):
    """Play a route through the oracle and through `apply`, which must end alike, and return its states."""
    states, played, mover = oracle.replay(route), grid.copy(), oracle.mover
    here = route.cells[0]
    for step in route.steps:
        mover = played.apply(step, mover, came_from=here)
        here = here if step.action == "use" else step.pos
    last = states[-1]
    assert (mover.breaks, mover.keys, played.flags) == (last.breaks, gb.Mover(keys=last.keys).keys, last.flags)
    assert tiles_of(played) == oracle.real_map(last)
    return states


def assert_wins(grid, oracle, route, goals):
    states = replayed(grid, oracle, route)
    assert [oracle.is_at(state, goals) for state in states] == [False] * (len(states) - 1) + [True]
    return states


def asking(grid, mover, goals, homes, extra=None, **options):
    """Return the oracle and the goal cells of a question, whose `goals` may be None for the level's own way to win."""
    oracle = Oracle(level_of(grid, extra, homes), mover, wins_with=grid.wins_with if goals is None else None, **options)
    return oracle, lying_in(oracle, gb.Goal) if goals is None else goals


def lying_in(oracle, kind):
    return [pos for pos, tile in oracle.tiles.items() if isinstance(tile, kind)]


def assert_routes(grid, mover, start, goals, homes=None, **extra):
    oracle, cells = asking(grid, mover, goals, homes, **extra)
    front = oracle.tradeoffs(start, cells)
    cheap, intact = (gb.route(grid, start, goals, mover=mover, prefer=way, **extra) for way in ("cheap", "intact"))
    offers = gb.tradeoffs(grid, start, goals, mover=mover, **extra)
    assert_front([cheap] if cheap else [], front[-1:])
    assert_front([intact] if intact else [], front[:1])
    assert_front(offers, front)
    for route in {cheap, intact, *offers} - {None}:
        assert_wins(grid, oracle, route, cells)


def on_touching_maps(oracle, pos):
    """Return the cells that can be come to from one, through any tiles, without leaving the maps."""
    cells = [pos] if pos in oracle.maps else []
    for x, y in cells:
        cells += [at for at in product((x - 1, x, x + 1), (y - 1, y, y + 1)) if at in oracle.maps and at not in cells]
    return {pos, *cells}


def spread(oracle, values, within):
    measure = max if oracle.mover.diagonal else sum
    near = {pos: [] for pos in oracle.tiles}
    for (gx, gy), value in values.items():
        for x, y in on_touching_maps(oracle, (gx, gy)) if within and len(set(oracle.maps.values())) > 1 else near:
            near[x, y] += [value] * (measure((abs(gx - x), abs(gy - y))) <= within)
    return {pos: min(found) for pos, found in near.items() if min(found, default=math.inf) < math.inf}


def assert_valued_routes(grid, mover, start, values, within, extra, homes=None):
    oracle = Oracle(level_of(grid, extra, homes), mover)
    ends = spread(oracle, values, within)

    def outcome(state, cost):
        here = [ends[pos] for pos in oracle.body(state.pos) if pos in ends and oracle.is_at(state, [pos])]
        return here and (round(cost + min(here), 8), state.broken)

    outcomes = list(filter(None, (outcome(*reached) for reached in oracle.search(start)[0].items())))
    for given, prefer in product([values, as_array(grid, values, math.inf)], ["cheap", "intact"]):
        route = gb.route(grid, start, mover=mover, prefer=prefer, extra=extra, within=within, values=given)
        best = min(outcomes, key=lambda pair: pair if prefer == "cheap" else pair[::-1], default=None)
        assert (route and outcome(replayed(grid, oracle, route)[-1], route.cost)) == best


def assert_tour(grid, mover, start, stops, goals, homes=None, **extra):
    oracle, route = (
        Oracle(level_of(grid, homes=homes, **extra), mover, stops),
        gb.tour(grid, stops, start, goals, mover=mover, **extra),
    )
    assert_front([route] if route else [], oracle.tour(start, goals)[-1:])
    if route:
        last = replayed(grid, oracle, route)[-1]
        assert last.visited == set(stops) and (goals is None or oracle.is_at(last, goals))


def assert_approach(grid, mover, start, goals, homes=None, **extra):
    oracle, cells = asking(grid, mover, goals, homes, **extra)

    near = {goal: on_touching_maps(oracle, goal) for goal in cells}

    def rank(state, cost):
        is_shut_goal = not oracle.is_at(state, [state.pos])
        is_short = not oracle.is_at(state, cells)
        distance = min((math.dist(state.pos, goal) for goal in cells if state.pos in near[goal]), default=math.inf)
        if is_short and (is_shut_goal or distance == math.inf):
            return is_short, True, math.inf, round(cost, 9)
        return is_short, False, distance if is_short else 0, round(cost, 9)

    route = gb.approach(grid, start, goals, mover=mover, **extra)
    best = min(rank(state, cost) for state, cost in oracle.search(start, cells)[0].items())
    assert route.cells[0] == start and rank(replayed(grid, oracle, route)[-1], route.cost) == best


def assert_explored(found, grid, mover, states):
    tiles = {pos: beneath(tile) for pos, tile in tiles_of(grid).items()}
    oracle = Oracle(tiles, mover)
    reached = {cell for state in states for cell in oracle.body(state.pos)} & tiles.keys()
    used = {pos for state in states for pos in state.used}
    assert {pos for pos in tiles if pos in found} == reached
    assert found.array.sum() == len(reached)
    assert set(found.loot) == {pos for pos in used if isinstance(tiles[pos], gb.Loot)}
    assert found.keys == {tiles[pos].name for pos in used if isinstance(tiles[pos], gb.Key)}
    assert found.keys <= set().union(*found.stages)
    assert all(isinstance(tiles[pos], gb.Door) and pos not in used | reached for pos in found.locked)


def assert_explored_from_outside(grid, mover, homes=None, most_states=math.inf):
    yard = dict.fromkeys(product(range(-1, grid.width + 1), range(-1, grid.height + 1)), gb.Floor())
    oracle = Oracle(level_of(grid, homes=homes)._replace(tiles=yard | tiles_of(grid)), mover)
    if states := oracle.states((-1, -1), most_states):
        assert_explored(gb.explore(grid, gb.OUTSIDE, mover=mover), grid, mover, states)


def assert_waves(grid, origin):
    waves, (first, felled) = gb.waves(grid, origin), Oracle(grid, gb.Mover()).waves(origin)
    assert [set(walls) for walls in waves] == felled
    for pos in tiles_of(grid):
        assert (waves[pos], waves.array[pos[::-1]]) == (first.get(pos), first.get(pos, 0))


def fixed_world(grid, mover, as_floor=(), extra=None):
    """Return the oracle that fields and ranges answer to."""

    def fixed(tile):
        if (tile == gb.Crumble() and mover.size == 1) or isinstance(tile, as_floor):
            return gb.Floor()
        if isinstance(tile, gb.Key) and not tile.solid:
            return tile
        return gb.Solid() if getattr(tile, "consumes", False) else tile

    tiles = {pos: fixed(tile) for pos, tile in tiles_of(grid).items()}
    return Oracle(level_of(grid, extra)._replace(tiles=tiles), replace(mover, picks_up=False))


def replayed_in_fixed_world(oracle, mover, route):
    """Such a route names what it would pick up or press, though it does not plan with that."""
    things = (*oracle.tiles.values(), *oracle.level.links, *oracle.level.fences)
    if not any(isinstance(thing, gb.Switch | gb.Gate) or getattr(thing, "needs", ()) for thing in things):
        Oracle(oracle.level._replace(resets=frozenset()), mover).replay(route)
    steps, here = [], route.cells[0]
    for step in route.steps:
        if step.action not in ("pickup", "switch"):
            steps.append(step)
        elif step.pos != here:
            steps.append(step._replace(action="move"))
        here = step.pos
    return oracle.replay(route, steps)


def assert_field(grid, mover, goals, **extra):
    field, oracle = gb.field(grid, goals, mover=mover, **extra), fixed_world(grid, mover, **extra)
    for pos, tile in oracle.tiles.items():
        locked = isinstance(tile, gb.Door) and not can_open(tile, mover, dict(mover.keys))
        if not can_start_on(oracle.level.tiles[pos], mover) or locked or (mover.size > 1 and not oracle.fits(pos)):
            is_wall = isinstance(tile, gb.Wall) and not isinstance(oracle.level.tiles[pos], gb.Block)
            is_goal_wall = is_wall and pos in goals and mover.size == 1
            assert field[pos] == field.array[pos[::-1]] == (0 if is_goal_wall else math.inf)
            continue
        front = oracle.tradeoffs(pos, goals)
        assert is_close(field[pos], front[-1][1] if front else math.inf), pos
        assert field.array[pos[::-1]] == field[pos]
        for breaks in {0, min(1, mover.breaks), mover.breaks}:
            route = field.route(pos, breaks=breaks)
            assert_front([route] if route else [], [offer for offer in front if offer[0] <= breaks][-1:])
            step = field.step(pos, breaks=breaks)
            assert (step and step.pos) == (route.cells[1] if route and len(route.cells) > 1 else None)
            if route:
                assert oracle.is_at(replayed_in_fixed_world(oracle, mover, route)[-1], goals)
                assert step == next((one for one in route.steps if one.pos != pos or one.action == "travel"), None)


def assert_reach(grid, mover, start, max_cost, **extra):
    found, oracle = gb.reach(grid, max_cost, start, mover=mover, **extra), fixed_world(grid, mover, gb.Goal, **extra)
    costs = {pos: cost for pos, cost in oracle.costs(start).items() if cost <= max_cost + 1e-9}
    assert set(found) == costs.keys()
    for pos in oracle.tiles:
        assert is_close(found[pos], costs.get(pos, math.inf))
        front = [offer for offer in oracle.tradeoffs(start, [pos]) if offer[1] <= max_cost + 1e-9]
        cheap, intact = found.route(pos), found.route(pos, prefer="intact")
        assert_front([cheap] if cheap else [], front[-1:])
        assert_front([intact] if intact else [], front[:1])
        for route in {cheap, intact} - {None}:
            assert route.cells[0] == start and oracle.is_at(replayed_in_fixed_world(oracle, mover, route)[-1], [pos])


def findings_of(report, kind):
    return [finding for finding in report.findings if finding.kind == kind]


def assert_checked(grid, mover, start, goals, require=(), *, collect=False, roam=False, accept=(), homes=None):
    options = {"require": require, "collect": collect, "roam": roam, "accept": accept}
    report = gb.check(grid, start, None if roam else goals, mover=mover, **options)
    loot = lying_in(Oracle(grid, mover), gb.Loot) if collect else ()
    oracle, cells = asking(grid, mover, [start] if roam else goals, homes, wanted=loot)
    assert_report(report, oracle, start, cells, require, roam, accept)
    for route in {report.solution, *(finding.route for finding in report.findings)} - {None}:
        replayed(grid, oracle, route)


def assert_solvable_only(grid, mover, start, goals, homes=None):
    oracle, cells = asking(grid, mover, goals, homes)
    report = gb.check(grid, start, goals, mover=mover, solvable_only=True)
    assert report.solvable == report.ok == (oracle.cheapest(start, cells) is not None)
    assert [finding.kind for finding in report.findings] == ["unsolvable"] * (not report.solvable)
    if report.solvable:
        assert_wins(grid, oracle, report.solution, cells)


def assert_report(report, oracle, start, goals, require, roam=False, accept=()):
    reached, winnable, losses = oracle.verdict(start, goals, roam)
    wins = [state for state in reached if oracle.is_at(state, goals)]
    assert report.solvable == bool(wins)
    assert not findings_of(report, "undecided")
    if not wins:
        [finding] = report.findings
        assert finding.kind == "unsolvable" and report.required == set() and report.backtracking is None
        assert finding.route is None or oracle.replay(finding.route)[0].pos == start
        return

    assert is_close(report.solution.cost, min(reached[state] for state in wins))
    *earlier, last = oracle.replay(report.solution)
    assert last in wins and set(earlier).isdisjoint(wins)
    cells = report.solution.cells
    assert report.backtracking == sum(pos in cells[:index] for index, pos in enumerate(cells))

    costs = [cost for cell, cost in losses if cell not in accept]
    assert (report.softlock is not None) == bool(costs) == bool(findings_of(report, "softlock"))
    if costs:
        assert is_close(report.softlock.cost, min(costs))
        *earlier, last = oracle.replay(report.softlock)
        assert last in reached and last not in winnable and winnable.issuperset(earlier)
        assert report.softlock.steps[-1].pos not in accept

    def keys_taken(state):
        return {oracle.tiles[pos].name for pos in state.used if isinstance(oracle.tiles[pos], gb.Key)}

    required = set.intersection(*map(keys_taken, wins))
    assert report.required == required
    skipped = [name for name in require if name not in required]
    for name, finding in zip(skipped, findings_of(report, "skip"), strict=True):
        last = oracle.replay(finding.route)[-1]
        assert repr(name) in finding.message and last in wins and name not in keys_taken(last)

    items = {pos for pos, tile in oracle.tiles.items() if isinstance(tile, ITEMS)}
    collects = oracle.mover.picks_up and oracle.mover.size == 1
    found = {pos for state in reached for pos in (state.used if collects else oracle.body(state.pos))}
    unreachable, optional = findings_of(report, "unreachable"), set()
    if roam and len(names := set(oracle.maps.values())) > 1:
        # Maps behind one obstacle are one finding, which sums up their items and is accepted at that obstacle too.
        unentered = names - {oracle.maps.get(pos) for state in reached for pos in oracle.body(state.pos)}
        about_maps = [finding for finding in unreachable if "No play enters" in finding.message]
        told = {name for name in names for finding in about_maps if repr(name) in finding.message}
        assert told <= unentered - set(map(oracle.maps.get, accept)) and (accept or told == unentered)
        unreachable = [finding for finding in unreachable if finding not in about_maps]
        optional = {pos for pos in items if oracle.maps.get(pos) in unentered}
    missed = {pos for finding in unreachable for pos in finding.cells}
    assert items - found - set(accept) - optional <= missed <= items - found - set(accept)
