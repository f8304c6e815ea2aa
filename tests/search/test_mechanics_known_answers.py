"""Small levels on which one likely mistake about a mechanic gives another answer."""

import pytest
from comparisons import assert_checked, assert_routes, replayed
from levels import MECHANICS_LEGEND, level
from oracle import Oracle

import gridbreach as gb


def link(a, b, **options):
    return lambda grid: grid.link((a, 0), (b, 0), **options)


def fence(a, b, **options):
    return lambda grid: grid.fence(a, b, **options)


WAY_ON = fence((2, 0), (3, 0), both=False, needs="x")
WAY_BACK = fence((2, 0), (1, 0), both=False, needs="x")
DOWN_THE_MIDDLE = [fence((0, 0), (1, 0)), fence((0, 1), (1, 1))]
PAD = link(1, 4, both=False, forced=True)
SQUEEZER = gb.Mover(diagonal=True, corners="squeeze")

# The level, its edits, the keywords of `check`, and the costs of the cheapest win and the cheapest softlock.
CASES = {
    "a link crosses solid": ("@.#.!", [link(1, 3)], {}, 3, None),
    "a link behind is shorter": (".@......!", [link(0, 8, both=False)], {}, 2, None),
    "a one-way link strands": ("@.!#.", [link(1, 4, both=False)], {}, 2, 2),
    "a teleporter is not walked over": ("@.!#.", [PAD], {}, None, None),
    "two pads do not loop": ("@.!#..", [link(1, 4, forced=True)], {}, 6, None),
    "a key at a link's end is taken": ("@A!#a", [link(0, 4)], {}, 4, None),
    "a link saves a break": ("@%#.%!", [link(0, 3)], {"mover": gb.Mover(breaks=1)}, 3, 1),
    "a fence is walked round": ("@!/..", [fence((0, 0), (1, 0))], {}, 3, None),
    "no diagonal crosses a straight fence": ("@./.!", DOWN_THE_MIDDLE, {"mover": SQUEEZER}, None, None),
    "a switch opens a fence": ("o@.!", [WAY_ON], {}, 4, None),
    "a room shuts with its switch outside": ("o@.!", [WAY_ON, WAY_BACK], {}, 4, 1),
    "a switch opens a gate": ("o@G!", [], {}, 4, None),
    "two gates are never open at once": ("@sGU!", [], {}, None, None),
    "a toggle is pressed twice": ("@sU!", [], {}, 5, None),
    "what is free can hurt": ("!U@o", [], {}, 2, 1),
    "a gate needs a key": ("a@WW!", [], {}, 5, None),
    "a goal needs a key": ("a@X", [], {}, 3, None),
    "a key needs a flag": ("ok@X", [], {}, 5, None),
    "a slide does not stop midway": ("@___/##!#", [], {}, None, None),
    "a slide stops at solid": ("@__#/##!#", [], {}, 3, None),
    "slides turn corners": ("@___/#!#_/#___", [], {}, 8, None),
    "a key beside a slide is reached on foot": ("#-.#/._@+/###!", [], {}, 6, None),
    "a crumble is crossed once": ("a=@A!", [], {}, None, None),
    "a crumble is walked round": ("a=@A!/...##", [], {}, 8, None),
    "a fallen crumble stops a slide": ("@_=/#!#", [], {}, 6, None),
    "a fallen crumble stops a forced link": ("@.!#=.", [PAD, link(5, 0, both=False)], {}, 6, None),
    "a conveyor strands": ("!@)..", [], {}, 1, 1),
    "a conveyor is not left against its arrow": ("@(!/...", [], {}, 4, None),
    "each loot can be had but not all": ("$+@-+$/##!###", [], {"collect": True}, None, None),
    "loot lies at a link's end": ("!$@", [link(1, 2)], {"collect": True}, 2, None),
    "loot is lost for good": ("$+@-+./##!###", [], {"collect": True}, 7, 2),
    "no way back": (".@>.", [], {"roam": True}, 0, 1),
    "a long way back": ("@>./.#./.<.", [], {"roam": True}, 0, None),
    "no softlock is accepted": (".<@.>./##!###", [], {}, 1, 1),
    "an accepted softlock hides no other": (".<@.>./##!###", [], {"accept": [(1, 0)]}, 1, 2),
    "a key beside a slide is taken from another side": ("@__./#a../#A##/#!##", [], {}, 8, None),
    "every softlock is accepted": (".<@.>./##!###", [], {"accept": [(1, 0), (4, 0)]}, 1, None),
}


@pytest.mark.parametrize("name", CASES)
def test_known_answer(name):
    text, edits, options, win, softlock = CASES[name]
    grid, options = level(text, MECHANICS_LEGEND), {"mover": gb.Mover()} | options
    for edit in edits:
        edit(grid)
    report = gb.check(grid, **options)
    assert [route and route.cost for route in (report.solution, report.softlock)] == [win, softlock]
    assert_checked(grid, start=grid.start, goals=grid.goals, **options)
    if grid.goals:
        assert_routes(grid, options["mover"], grid.start, grid.goals)


def test_a_tour_with_no_stops_stays_even_on_a_goal_that_has_needs():
    assert gb.tour(level("X", MECHANICS_LEGEND), [], (0, 0)).cells == ((0, 0),)


@pytest.mark.parametrize("text", ["o@.k!", "o.@.k./#####!"])
def test_a_key_is_skipped_by_leaving_its_switch_alone(text):
    [finding] = gb.check(level(text, MECHANICS_LEGEND), require=["a"]).findings
    assert finding.kind == "skip"


def test_a_flight_heeds_a_forced_link_to_a_door_that_it_has_opened():
    grid, mover = level("!A..."), gb.Mover(keys=["a"])
    grid.link((2, 0), (1, 0), both=False, forced=True)
    replayed(grid, Oracle(grid, mover), gb.field(grid, mover=mover).fleeing().route((0, 0)))


@pytest.mark.parametrize("text", [".Go!", ".Wa!"])
def test_a_step_off_a_shut_gate_can_be_fatal(text):
    report = gb.check(level(text, MECHANICS_LEGEND), (1, 0))
    assert report.softlock and report.softlock.cells == ((1, 0), (0, 0))


def test_a_step_between_the_doors_of_a_group_is_a_move():
    grid = level("55!/...")
    grid.fence((0, 0), (0, 1))
    assert gb.field(grid, mover=gb.Mover(keys=["a"])).step((0, 0)) == ("move", (1, 0), 1)
