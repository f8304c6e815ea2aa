"""Each claim that a finding makes about blocks and solid things, held against every state that the oracle lists."""

import random
import re

import pytest
from block_levels import MAKERS, for_a_big_body, random_puzzle
from checker.test_explanations import LIST, POS, positions
from comparisons import asking
from levels import seeds, shown_on_failure, through_a_pickle
from oracle import ARROWS, block_at, holds, is_shut

import gridbreach as gb
from gridbreach.checker.conditions import hopeless_conditions
from gridbreach.checker.unblocked import unblocked
from gridbreach.search.views import copy_as_seen_by


def on_the_grid(grid, words):
    place = rf"({'|'.join(grid.maps)}):(\d+),(\d+)"
    return re.sub(place, lambda at: str(tuple(grid.at(at[1], int(at[2]), int(at[3])))), words)


def states_from(oracle, state):
    states, reached = [state], {state}
    for known in states:
        fresh = {move.after for move in oracle.moves(known)} - reached
        reached |= fresh
        states += fresh
    return states


def listed(pattern, words):
    return [pos for found in re.findall(pattern, words) for pos in positions(found)]


def assert_never(words, oracle, states):
    """Hold what a finding says that no play does."""
    moves = [move for state in states for move in oracle.moves(state)]
    touched = {state.pos for state in states} | {move.cell for move in moves}
    covered = {block.pos for state in states for block in state.blocks}
    covered |= {pos for state in states for pos in state.filled - states[0].filled}
    for noun, at in re.findall(rf"(door|wall|gate|plate|pit|switch|key|loot|ice) at ({POS})", words):
        assert type(oracle.tiles[positions(at)[0]]).__name__.lower() == noun
    assert touched.isdisjoint(listed(rf"at {LIST} (?:(?:is|are) out of reach|can be reached only)", words))
    assert touched.isdisjoint(listed(rf"block at ({POS}) blocks the way(?:: no play|: it can|, and this)", words))
    assert touched.isdisjoint(listed(rf"no play moves the block off the plate at ({POS})", words))
    assert covered.isdisjoint(listed(rf"no block can get to the plates? at {LIST}", words))
    assert covered.isdisjoint(
        listed(rf"pit at ({POS}) blocks the way[^.]*(?:no block can get to it|no block to)", words)
    )
    for count in re.findall(r"(?:only|level has) (\d+) blocks? for", words):
        assert all(len(state.blocks) <= int(count) for state in states)
    for before, at in re.findall(rf"whenever a play gets to ({POS}), the block lies at ({POS})", words):
        assert all(block_at(state, *positions(at)) for state in states if [state.pos] == positions(before))
    for count, name in re.findall(
        r"(?:needs|costs) (?:(\d+) of )?'(\w+)'(?:, whose|, which|, and (?!no play gets))", words
    ):
        assert not any(holds(state, {name: int(count or 1)}) for state in states) or "all at once" in words
    for name in re.findall(r"is shut by '(\w+)', (?:which|a key|and no play moves)", words):
        assert all(holds(state, {name: 1}) for state in states)
    assert "past ." not in words and "None" not in words


def assert_loss(words, oracle, before, after):
    later = states_from(oracle, after)
    if push := re.match(rf"Pushing the block at ({POS}) (\w+)", words):
        (x, y), (dx, dy) = positions(push[1])[0], ARROWS[push[2]]
        assert before.pos == (x - dx, y - dy) and block_at(before, (x, y))
        moved = [block for block in after.blocks if not block_at(before, block.pos)]
        if "wedges it" in words:
            pushes = (move for state in later if block_at(state, moved[0].pos) for move in oracle.moves(state))
            assert not any(move.way == "push" and move.cell == moved[0].pos for move in pushes)
        if "last push" in words:
            assert moved[0].pushes == 0
        if "off its plate for good" in words and len(before.blocks) == 1:
            assert not any(block_at(state, (x, y)) for state in later)
        assert after.filled - before.filled >= set(listed(rf"sinks it in the pit at ({POS})", words))
    needy = listed(rf"(?:plate|pit)s? at {LIST}(?:, which)? needs? it", words)
    if len(after.blocks) < 2 and needy:
        assert not any(all(block_at(state, pos) or pos in state.filled for pos in needy) for state in later)
    for pos in listed(rf"shuts the gates? at {LIST}", words):
        assert is_shut(after, oracle.tiles[pos]) and not is_shut(before, oracle.tiles[pos])
    assert set(listed(rf"reopens the pits? at {LIST}", words)) <= before.filled - after.filled
    assert all(block_at(after, pos) for pos in listed(rf"puts back the blocks? at {LIST}", words))
    assert all(state.used.isdisjoint(listed(rf"loses the loot at {LIST}", words)) for state in later)
    assert all(any(state.pos == pos for state in later) for pos in listed(rf"a slide \w+ to ({POS})", words))


def assert_true(puzzle):
    seed, grid, mover, start, goals, homes = puzzle
    asked = random.Random(seed).choice([{}, {}, {}, {"collect": True}, {"roam": True}])
    report = gb.check(grid, start, None if "roam" in asked else goals, mover=mover, **asked)
    oracle = asking(grid, mover, goals, homes)[0]
    states = oracle.states(start)
    with shown_on_failure(puzzle, asked, report):
        for warning in hopeless_conditions(grid, mover):
            with shown_on_failure(warning):
                assert_never(on_the_grid(grid, warning), oracle, states)
        for finding in report.findings:
            words = on_the_grid(grid, finding.message)
            if finding.kind == "softlock":
                assert_loss(words, oracle, *oracle.replay(finding.route)[-2:])
            elif finding.kind == "unreachable" and "roam" not in asked:
                # The oracle's plays go on past the goal, as those of the cause do.
                assert_never(re.sub(r"[^.]* can be reached only[^.]*\.$", "", words), oracle, states)
            else:
                assert_never(words, oracle, states)
    return report


@pytest.mark.parametrize("mix", MAKERS)
def test_no_claim_is_false(mix):
    for seed in seeds(40):
        assert_true(random_puzzle(seed, mix))


@pytest.mark.parametrize("mix", MAKERS)
def test_every_fix_is_what_a_fresh_check_says(mix):
    for seed in seeds(6):
        _, grid, mover, start, goals, _ = puzzle = random_puzzle(seed, mix, 150)
        asked = {"mover": mover, "collect": seed % 3 == 0, "solvable_only": seed % 5 == 0}
        with shown_on_failure(puzzle, asked):
            for fix in gb.check(grid, start, goals, **asked).fixes()[:3]:
                edited = grid.copy()
                for pos, tile in fix.edits.items():
                    edited[pos] = tile
                assert gb.check(edited, start, goals, **asked) == fix.report


@pytest.mark.parametrize("mix", MAKERS)
def test_without_its_puzzles_a_level_has_every_cell_that_plays_reach(mix):
    for seed in seeds(25):
        _, grid, mover, start, goals, homes = puzzle = random_puzzle(seed, mix)
        if mover.picks_up and (loose := unblocked(copy_as_seen_by(grid, mover), mover)):
            reached = gb.explore(loose[0], start, mover=loose[1])
            with shown_on_failure(puzzle):
                assert all(state.pos in reached for state in asking(grid, mover, goals, homes)[0].states(start))


def test_big_bodies_get_a_verdict():
    for seed, grid, mover, start, goals, _ in filter(None, map(for_a_big_body, seeds(40))):
        report = gb.check(grid, start, goals, mover=mover, collect=seed % 3 == 0)
        assert report.solvable is not None and "None" not in str(report)


@pytest.mark.parametrize("mix", ["warehouses", "rooms", "all"])
def test_a_limit_changes_no_verdict_and_raises_nothing(mix):
    for seed in seeds(25):
        _, grid, mover, start, goals, _ = puzzle = random_puzzle(seed, mix)
        asked = {"mover": mover, "collect": seed % 3 == 0, "roam": seed % 4 == 0, "require": ["a"]}
        ends = None if asked["roam"] else goals
        with shown_on_failure(puzzle, asked):
            full = gb.check(grid, start, ends, **asked)
            assert str(through_a_pickle(full)) == str(full)
            for limit in ({"max_states": 2 ** (seed % 11)}, {"timeout": seed % 20 / 10_000}):
                cut = gb.check(grid, start, ends, **asked, **limit)
                assert cut.solvable in (None, full.solvable)
                assert {finding.kind for finding in cut.findings} <= {"undecided", *(f.kind for f in full.findings)}
