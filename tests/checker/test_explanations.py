"""What findings, warnings and fixes say: word for word on small levels, and claim by claim against the oracle."""

import random
import re
from dataclasses import replace
from math import inf

import pytest
from levels import MECHANICS, MECHANICS_LEGEND, level, random_case, seeds, shown_on_failure
from oracle import Oracle, holds, is_shut

import gridbreach as gb
from gridbreach.checker.conditions import hopeless_conditions
from gridbreach.model.maps import Atlas, EditorObject, MapArea
from gridbreach.pictures.page.data import packed_scene
from gridbreach.pictures.scene import scene_of


def wired(text, *edges):
    grid = level(text, MECHANICS_LEGEND)
    for kind, a, b, options in edges:
        getattr(grid, kind)((a, 0), (b, 0), **options)
    return grid


def message(grid, **asked):
    return gb.check(grid, **asked).findings[0].message


@pytest.mark.parametrize(
    ("grid", "words"),
    [
        (wired("@G!o"), "The gate at (1, 0) needs 'x', whose switch at (3, 0) is out of reach, behind it."),
        (wired("@G!"), "The gate at (1, 0) needs 'x', which no key or switch provides."),
        (wired("a@J!"), "The gate at (2, 0) needs 2 of 'a', and there is only 1."),
        (wired("p@H!o"), "needs 'y', whose switch at (0, 0) needs 'x', whose switch at (4, 0) is out of reach,"),
        (wired("@sGU!"), "while it is open: it and the gate at (2, 0) are never open together."),
        (wired("@X#a"), "cannot be broken. That cuts off the 'a' key at (3, 0), for the goal at (1, 0)."),
        (wired("k@A!o"), "and the 'a' key at (0, 0) needs 'x', whose switch at (4, 0) is out of reach,"),
        (wired("@___/##!#"), "The ice at (2, 0) blocks the way: no play comes to rest on it."),
        (wired("@(!"), "The conveyor at (1, 0) blocks the way: it can only be left going left."),
        (wired("@;!"), "The fallen floor at (1, 0) blocks the way."),
        (wired("@!", ("fence", 0, 1, {})), "The fence from (0, 0) to (1, 0) blocks the way."),
        (wired("@!o", ("fence", 0, 1, {"needs": "x"})), "The fence from (0, 0) to (1, 0) needs 'x', whose switch"),
        (wired("@#!o", ("link", 0, 2, {"needs": "x"})), "The link from (0, 0) to (2, 0) needs 'x', whose switch"),
        (wired("@#!", ("link", 2, 0, {"both": False})), "The link from (2, 0) to (0, 0) runs only that way."),
        (wired("@#%!", ("link", 0, 2, {})), "ends on the wall at (2, 0), and a link opens and breaks nothing."),
        (wired("@.!#.", ("link", 1, 4, {"forced": True, "both": False})), "carries whoever steps there to (4, 0)."),
        (wired("!U@o"), "Pressing the switch at (3, 0) shuts the gate at (1, 0). That step, at cost 1, leaves"),
        (wired("@.!#.", ("link", 1, 4, {"both": False})), "Taking the link from (1, 0) to (4, 0), at cost 2, leaves"),
        (wired("!@.", ("fence", 2, 1, {"both": False})), "behind the fence from (2, 0) to (1, 0), at cost 1, leaves"),
        (wired("!@=."), "Stepping onto the floor at (3, 0)"),
        (wired("k@!"), "No play meets the needs of the 'a' key at (0, 0)."),
    ],
)
def test_each_mechanic_is_named(grid, words):
    assert words in message(grid)


@pytest.mark.parametrize(
    ("text", "asked", "words"),
    [
        ("$#@!", {"collect": True}, "The loot at (0, 0) cannot be reached. The solid tile at (1, 0) blocks the way"),
        ("l@!", {"collect": True}, "The loot at (0, 0) cannot be taken. The loot at (0, 0) needs 'y', which no"),
        ("$+@-+$/##!###", {"collect": True}, "no one play takes all the loot and then ends at (2, 1)."),
        ("$+@-+./##!###", {"collect": True}, "door at (4, 0), at cost 2, loses the loot at (0, 0) for good."),
        (".@>.", {"roam": True}, "Stepping onto the ledge at (2, 0), at cost 1, leaves no way back to the start."),
    ],
)
def test_messages_fit_the_question(text, asked, words):
    assert words in message(wired(text), **asked)


def test_a_clean_report_claims_no_more_than_was_asked():
    assert str(gb.check(wired(".@"), roam=True)) == "ok: there is always a way back to the start"
    assert str(gb.check(wired("!@>."), accept=[(2, 0)])).endswith("cannot be lost, except as accepted")


def test_roaming_names_each_map_that_no_play_enters():
    game = gb.join({"town": level("@."), "inn": level(".."), "attic": level("#."), "moon": level("..")})
    game.link(game.at("town", 1, 0), game.at("inn", 0, 0))
    [finding] = gb.check(game, roam=True).findings
    assert (finding.kind, finding.message) == ("unreachable", "No play enters the maps 'attic' and 'moon'.")
    assert [game.where(pos) for pos in finding.cells] == [("attic", 1, 0), ("moon", 0, 0)]
    assert message(game, roam=True, accept=[game.at("moon", 1, 0)]) == "No play enters the map 'attic'."
    assert "No link leads to moon:1,0" in message(game, goal=game.at("moon", 1, 0))


def test_findings_name_the_editors_object_and_not_the_room_around_it():
    grid = level("@A!")
    room = EditorObject("keep", "rooms", 3, "", "", {}, ((0, 0), (1, 0), (2, 0)))
    door = EditorObject("keep", "doors", 17, "north", "", {}, ((1, 0),))
    grid._own_atlas = Atlas((MapArea("keep", 0, 0, 3, 1, (-16, 0)),), (door, room))
    assert message(grid).startswith("The 'a' door at keep:-15,0 (object 17, 'north', on layer 'doors') blocks")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("@G!o", "Open the gate at (1, 0)."),
        ("@.G!o", "Move the switch at (4, 0) to (1, 0)."),
        ("@.G!", "Add a switch that sets 'x' at (1, 0)."),
        ("@X", "Let the goal at (1, 0) need nothing."),
        ("@___/##!#", "Lay floor over the ice at (2, 0)."),
        ("@(!", "Remove the conveyor at (1, 0)."),
        ("!U@o", "Remove the switch at (3, 0)."),
    ],
)
def test_fixes_know_the_mechanics(text, words):
    assert words in [fix.message for fix in gb.check(wired(text)).fixes() if fix.report.ok]


POS = r"\(\d+, \d+\)"
LIST = rf"((?:{POS}|, | and |\d+ more)+)"


def positions(words):
    return [(int(x), int(y)) for x, y in re.findall(r"\((\d+), (\d+)\)", words)]


def assert_claims(words, oracle, states):
    """Hold each kind of claim against every state that a play can be in."""
    seen, tiles = {cell for state in states for cell in oracle.body(state.pos)}, oracle.tiles
    for noun, at in re.findall(rf"(door|wall|gate|ice|conveyor|ledge|goal|loot|solid)(?: tile)? at ({POS})", words):
        assert type(tiles[positions(at)[0]]).__name__.lower() == noun
    for listed in re.findall(rf"at {LIST} (?:(?:is|are) out of reach|cannot be reached|to clear it)", words):
        assert seen.isdisjoint(positions(listed))
    for at in re.findall(rf"(?:door|wall|gate|solid tile|fallen floor) at ({POS}) (?:blocks|needs|is shut)", words):
        assert positions(at)[0] not in seen
    for at in re.findall(rf"(?:key|bomb|loot) at ({POS}) (?:needs|cannot be taken)", words):
        assert not any(positions(at)[0] in state.used for state in states)
    never = r"needs (?:(\d+) of )?'(\w+)'(?:, whose|, which|, and there|, and this mover| in turn)"
    for count, name in re.findall(never, words):
        assert not any(holds(state, {name: int(count or 1)}) for state in states)
    for name in re.findall(r"is shut by '(\w+)', (?:which|a key|and no play reaches)", words):
        assert all(holds(state, {name: 1}) for state in states)
    if together := re.search(rf"gate at ({POS}).* it and the gate at ({POS})", words):
        gates = [tiles[pos] for pos in positions(" ".join(together.groups()))]
        assert all(any(is_shut(state, gate) for gate in gates) for state in states)
    assert "past ." not in words


def assert_blame(finding, oracle, states):
    """A lone suspect is blamed because nothing else is in the way, so some play gets by once it is gone."""
    blames = ("comes to rest", "with enough left", "with what opens it", "while it is open", "carries whoever")
    if any(words in finding.message for words in blames):
        pos, level = finding.cells[0], oracle.level
        links = tuple(
            link for link in level.links if not (link.forced and link.a == pos and "carries" in finding.message)
        )
        tiles = level.tiles if "carries" in finding.message else level.tiles | {pos: gb.Floor()}
        mended, seen = Oracle(level._replace(tiles=tiles, links=links), oracle.mover), {state.pos for state in states}
        assert any(move.after.pos not in seen for state in states for move in mended.moves(state))


@pytest.mark.parametrize("mix", MECHANICS)
def test_no_claim_is_false(mix):
    for seed in seeds(60):
        case = random_case(seed, mix, diagonal=seed % 4 == 0, most_things=8, longest=5)
        grid, dice = case.grid, random.Random(seed)
        mover = replace(case.mover, breaks=min(case.mover.breaks, 1))
        asked = {"collect": dice.random() < 0.3, "roam": dice.random() < 0.2}
        oracle = Oracle(grid, mover)
        with shown_on_failure(case._replace(mover=mover), asked):
            report, warnings = gb.check(grid, mover=mover, **asked), list(hopeless_conditions(grid, mover))
            missed = [finding for finding in report.findings if finding.kind == "unreachable"]
            if report.solvable and not (warnings or missed or (asked["collect"] and report.softlock)):
                continue
            states = oracle.search(grid.start)[0]
            with shown_on_failure(report, *warnings):
                for warning in warnings:
                    # The start may be on a shut gate, so only the reason is held to account.
                    assert_claims(re.sub(rf"^the gate at {POS}", "it", warning), oracle, states)
                for finding in missed:
                    assert_claims(finding.message, oracle, states)
                if not report.solvable:
                    assert_claims(report.findings[0].message, oracle, states)
                    assert_blame(report.findings[0], oracle, states)
                elif lost := re.search(rf"loses the loot at {LIST}", str(report)):
                    assert_never_taken(positions(lost[1]), oracle, oracle.replay(report.softlock)[-1])


def assert_never_taken(loot, oracle, state):
    frontier, states = [state], {state}
    while frontier:
        fresh = {move.after for move in oracle.moves(frontier.pop())} - states
        states |= fresh
        frontier += fresh
    assert all(state.used.isdisjoint(loot) for state in states)


@pytest.mark.parametrize("mix", MECHANICS)
def test_big_bodies_and_fixes_never_raise(mix):
    for seed in seeds(10):
        case = random_case(seed, mix, most_things=6)
        grid = case.grid
        with shown_on_failure(case):
            for fix in gb.check(grid, collect=seed % 3 == 0, roam=seed % 4 == 0).fixes()[:1]:
                edited = grid.copy()
                for pos, tile in fix.edits.items():
                    edited[pos] = tile
                assert gb.check(edited, collect=seed % 3 == 0, roam=seed % 4 == 0) == fix.report
            giant = gb.Mover(size=2)
            for start in filter(Oracle(grid, giant).fits, [(0, 0), (1, 0), (0, 1), (1, 1)]):
                assert gb.check(grid, start, mover=giant, collect=seed % 3 == 0).solvable is not None


CREATURES_LEGEND = MECHANICS_LEGEND | {
    "w": gb.Floor(5, "water"),
    "g": gb.Floor(terrain="grass"),
    "r": gb.Solid("rock"),
    "d": gb.Wall(terrain="dirt"),
    "D": gb.Door(),
    "E": gb.Door(cost=3, group="five"),
    "F": gb.Door("a", cost=0),
}


@pytest.mark.parametrize(
    ("text", "abilities", "words"),
    [
        ("@w!", {"costs": {"water": inf}}, "The 'water' tile at (1, 0) blocks the way: it is solid to this mover."),
        ("@r!", {}, "The 'rock' tile at (1, 0) blocks the way: it is solid to a mover with no cost for 'rock'."),
        ("@d!", {}, "The 'dirt' wall at (1, 0) blocks the way: it takes a break, and the mover has none."),
        ("@d!", {"breaks": 1, "hardness": {"dirt": inf}}, "(1, 0) blocks the way: this mover cannot break it."),
        ("@D!", {"opens": False}, "The door at (1, 0) blocks the way, and this mover opens no doors."),
        ("@aA!", {"opens": False}, "The 'a' door at (2, 0) blocks the way, and this mover opens no doors."),
        ("@rDA!", {"costs": {"rock": 1}}, "The 'a' door at (3, 0) blocks the way, and the level has no 'a' key."),
    ],
)
def test_an_obstacle_is_told_as_the_mover_sees_it(text, abilities, words):
    assert words in message(level(text, CREATURES_LEGEND), mover=gb.Mover(**abilities))


@pytest.mark.parametrize(
    ("text", "abilities", "fixes"),
    [
        ("@.w!", {"costs": {"water": inf}}, ["Lay floor over the 'water' tile at (2, 0)."]),
        ("@.D!", {"opens": False}, ["Open the door at (2, 0)."]),
        ("@.A!", {"opens": False}, ["Open the 'a' door at (2, 0)."]),
        ("@gDA!", {}, ["Open the 'a' door at (3, 0).", "Add one 'a' key at (1, 0)."]),
    ],
)
def test_fixes_suit_the_mover(text, abilities, fixes):
    report = gb.check(level(text, CREATURES_LEGEND), mover=gb.Mover(**abilities))
    assert [fix.message for fix in report.fixes()] == fixes


@pytest.mark.parametrize("mix", ["links", "fences", "levers", "ice", "all"])
def test_any_creature_gets_sound_fixes_and_pictures(mix):
    for seed in seeds(20):
        case, dice = random_case(seed, mix, most_things=5, longest=5), random.Random(seed)
        grid = case.grid
        for pos in grid.find(gb.Floor) + grid.find(gb.Solid) + grid.find(gb.Wall):
            if dice.random() < 0.5:
                grid[pos] = CREATURES_LEGEND[dice.choice("wwgrrdDEF")]
        costs, hardness = (
            {name: dice.choice([0, 1, 2.5, inf]) for name in ("water", "rock", "dirt") if dice.random() < 0.5}
            for _ in range(2)
        )
        mover = replace(
            case.mover, breaks=min(case.mover.breaks, 1), costs=costs, hardness=hardness, opens=seed % 3 > 0
        )
        with shown_on_failure(case._replace(mover=mover)):
            report = gb.check(grid, mover=mover)
            assert "past ." not in str(report) and "None" not in str(report)
            for fix in report.fixes():
                edited = grid.copy()
                for pos, tile in fix.edits.items():
                    edited[pos] = tile
                assert gb.check(edited, mover=mover) == fix.report
            for answer in (report, gb.explore(grid, mover=mover), *report.fixes()[:1]):
                assert "None" not in str(gb.draw(grid, answer))
                assert packed_scene(scene_of(grid, answer))


def test_terrain_that_only_this_mover_cannot_cross_is_blamed_before_solid():
    grid = gb.parse("@#!\nw#w\nwww", {"w": gb.Floor(terrain="water")})
    [finding] = gb.check(grid, mover=gb.Mover(costs={"water": float("inf")})).findings
    assert finding.cells[0] == (0, 1) and "water" in finding.message
