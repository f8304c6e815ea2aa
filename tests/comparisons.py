"""What it means for each kind of answer to agree with the oracle."""

import math
from dataclasses import replace

from oracle import ITEMS, Oracle, is_close, tiles_of

import gridbreach as gb


def assert_front(routes, front):
    assert [len(route.broken) for route in routes] == [breaks for breaks, _ in front]
    assert all(is_close(route.cost, cost) for route, (_, cost) in zip(routes, front, strict=True))


def assert_playable(grid, mover, oracle, route, goals):
    states = oracle.replay(route)
    assert [oracle.is_at(state, goals) for state in states] == [False] * (len(states) - 1) + [True]
    played = grid.copy()
    for step in route.steps:
        mover = played.apply(step, mover)
    last = states[-1]
    assert (mover.breaks, mover.keys) == (last.breaks, gb.Mover(keys=last.keys).keys)
    assert tiles_of(played) == {pos: oracle.tile(last, pos) for pos in oracle.tiles}


def assert_routes(grid, mover, start, goals):
    oracle = Oracle(grid, mover)
    front = oracle.tradeoffs(start, goals)
    cheap, intact = (gb.route(grid, start, goals, mover=mover, prefer=way) for way in ("cheap", "intact"))
    offers = gb.tradeoffs(grid, start, goals, mover=mover)
    assert_front([cheap] if cheap else [], front[-1:])
    assert_front([intact] if intact else [], front[:1])
    assert_front(offers, front)
    for route in {cheap, intact, *offers} - {None}:
        assert_playable(grid, mover, oracle, route, goals)


def assert_explored(found, grid, mover, states):
    tiles = tiles_of(grid)
    oracle = Oracle(tiles, mover)
    reached = {cell for state in states for cell in oracle.body(state.pos)} & tiles.keys()
    used = {pos for state in states for pos in state.used}
    assert {pos for pos in tiles if pos in found} == reached
    assert found.array.sum() == len(reached)
    assert set(found.loot) == {pos for pos in used if tiles[pos] == gb.Loot()}
    assert found.keys == {tiles[pos].name for pos in used if isinstance(tiles[pos], gb.Key)}
    assert found.keys <= set().union(*found.stages)
    assert all(isinstance(tiles[pos], gb.Door) and pos not in used | reached for pos in found.locked)


def fixed_world(grid, mover):
    """Return the oracle that fields and ranges answer to."""
    tiles = {pos: gb.Solid() if getattr(tile, "consumes", False) else tile for pos, tile in tiles_of(grid).items()}
    return Oracle(tiles, replace(mover, picks_up=False))


def assert_field(grid, mover, goals):
    field, oracle = gb.field(grid, goals, mover=mover), fixed_world(grid, mover)
    for pos, tile in oracle.tiles.items():
        locked = isinstance(tile, gb.Door) and mover.keys.get(tile.key, 0) < tile.count
        if isinstance(tile, gb.Solid | gb.Wall) or locked or (mover.size > 1 and not oracle.fits(pos)):
            is_goal_wall = isinstance(tile, gb.Wall) and pos in goals and mover.size == 1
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
                assert oracle.is_at(Oracle(oracle.tiles, mover).replay(route)[-1], goals)
                assert step is None or step == route.steps[1 - len(route.cells)]


def assert_reach(grid, mover, start, max_cost):
    found, oracle = gb.reach(grid, max_cost, start, mover=mover), fixed_world(grid, mover)
    costs = {pos: cost for pos, cost in oracle.costs(start).items() if cost <= max_cost + 1e-9}
    assert set(found) == costs.keys()
    for pos in oracle.tiles:
        assert is_close(found[pos], costs.get(pos, math.inf))
        front = [offer for offer in oracle.tradeoffs(start, [pos]) if offer[1] <= max_cost + 1e-9]
        cheap, intact = found.route(pos), found.route(pos, prefer="intact")
        assert_front([cheap] if cheap else [], front[-1:])
        assert_front([intact] if intact else [], front[:1])
        for route in {cheap, intact} - {None}:
            assert route.cells[0] == start and oracle.is_at(Oracle(oracle.tiles, mover).replay(route)[-1], [pos])


def findings_of(report, kind):
    return [finding for finding in report.findings if finding.kind == kind]


def assert_report(report, oracle, start, goals, require):
    reached, winnable = oracle.verdict(start, goals)
    wins = [state for state in reached if oracle.is_at(state, goals)]
    assert report.solvable == bool(wins)
    assert not findings_of(report, "undecided")
    if not wins:
        [finding] = report.findings
        assert finding.kind == "unsolvable" and finding.cells and "blocks the way" in finding.message
        assert oracle.replay(finding.route)[0].pos == start
        return

    assert is_close(report.solution.cost, min(reached[state] for state in wins))
    assert oracle.replay(report.solution)[-1] in wins

    losses = [cost for state, cost in reached.items() if state not in winnable]
    assert (report.softlock is not None) == bool(losses) == bool(findings_of(report, "softlock"))
    if losses:
        assert is_close(report.softlock.cost, min(losses))
        *earlier, last = oracle.replay(report.softlock)
        assert last in reached and last not in winnable and winnable.issuperset(earlier)

    def skips(state, name):
        return all(oracle.tiles[pos] != gb.Key(name) for pos in state.used)

    skipped = [name for name in require if any(skips(state, name) for state in wins)]
    for name, finding in zip(skipped, findings_of(report, "skip"), strict=True):
        last = oracle.replay(finding.route)[-1]
        assert repr(name) in finding.message and last in wins and skips(last, name)

    items = {pos for pos, tile in oracle.tiles.items() if isinstance(tile, ITEMS)}
    missed = {pos for finding in findings_of(report, "unreachable") for pos in finding.cells}
    assert missed == items - {state.pos for state in reached}
