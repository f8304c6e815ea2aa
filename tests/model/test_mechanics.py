"""Links, fences, flags and the tiles that use them: edits, mistakes, copies, and playing a step."""

import math

import pytest
from levels import CLONES, MECHANICS_LEGEND, level, random_case, seeds, shown_on_failure
from oracle import level_of

import gridbreach as gb


def wired():
    grid = level("@oG/_=!", MECHANICS_LEGEND)
    grid.link((0, 0), (2, 1), cost=4, needs="x")
    grid.fence((0, 0), (0, 1))
    grid.fence((1, 0), (1, 1), both=False, needs="y")
    grid.flags = ["y"]
    return grid


MISTAKES = [
    (lambda grid: grid.link((0, 0), (3, 0)), ValueError, r"link's end \(3, 0\) is off the 3 × 2 grid"),
    (lambda grid: grid.link((-1, 0), (1, 0)), ValueError, r"link's end \(-1, 0\) is off"),
    (lambda grid: grid.unlink((0, 0), (0, 5)), ValueError, r"link's end \(0, 5\) is off"),
    (lambda grid: grid.link((0, 0), "cellar"), TypeError, "pair of integers"),
    (lambda grid: grid.link((0, 0), (1, 1), cost=-1), ValueError, "link's cost must be .*at least 0"),
    (lambda grid: grid.link((0, 0), (1, 1), cost=math.inf), ValueError, "link's cost must be .*finite"),
    (lambda grid: grid.link((0, 0), (1, 1), cost=math.nan), ValueError, "link's cost"),
    (lambda grid: grid.link((0, 0), (1, 1), forced="yes"), TypeError, "forced must be True or False"),
    (lambda grid: grid.link((0, 0), (1, 1), both="no"), TypeError, "both must be True or False"),
    (lambda grid: grid.link((0, 0), (1, 1), needs=3), TypeError, "needs must be"),
    (lambda grid: grid.fence((2, 0), (3, 0)), ValueError, r"fence's end \(3, 0\) is off the 3 × 2 grid"),
    (lambda grid: grid.fence((0, 0), (2, 0)), ValueError, r"share a side, and \(0, 0\) and \(2, 0\) do not"),
    (lambda grid: grid.fence((0, 0), (1, 1)), ValueError, r"share a side, and \(0, 0\) and \(1, 1\) do not"),
    (lambda grid: grid.fence((2, 0), (0, 1)), ValueError, r"share a side, and \(2, 0\) and \(0, 1\) do not"),
    (lambda grid: grid.fence((0, 0), (0, 0)), ValueError, r"share a side, and \(0, 0\) and \(0, 0\) do not"),
    (lambda grid: grid.unfence((0, 0), (2, 1)), ValueError, "share a side"),
    (lambda grid: grid.fence((0, 0), (0, 1), needs={"x": -1}), ValueError, "'x' must be at least 0"),
    (lambda grid: setattr(grid, "flags", ["x", 3]), TypeError, "each name in flags must be a str"),
    (lambda grid: setattr(grid, "flags", None), TypeError, "flags must be a name or a list of names"),
    (lambda _: gb.Switch(on="x", off=["y", "x"]), ValueError, "'x' is in both `on` and `off`"),
    (lambda _: gb.Switch(off="x", toggle="x"), ValueError, "'x' is in both `off` and `toggle`"),
    (lambda _: gb.Switch(on=""), ValueError, "must not be empty"),
    (lambda _: gb.Gate(cost=-1), ValueError, "gate's cost must be .*at least 0"),
    (lambda _: gb.Gate(unless={"x": 2}), TypeError, "unless must be a name or a list of names"),
    (lambda _: gb.Conveyor("north"), ValueError, "conveyor's direction"),
    (lambda _: gb.Crumble("yes"), TypeError, "fallen must be True or False"),
    (lambda grid: gb.check(grid, goal=(2, 1), roam=True), ValueError, "the start is the goal"),
    (lambda grid: gb.check(grid, accept=[(9, 9)]), ValueError, r"accepted position \(9, 9\) is off"),
    (lambda grid: grid.apply(gb.Step("move", (2, 0), 1)), ValueError, "the gate there is shut"),
    (lambda grid: grid.apply(gb.Step("travel", (2, 0), 0)), ValueError, "cannot travel"),
]


@pytest.mark.parametrize(("mistake", "error", "message"), MISTAKES, ids=[row[2] for row in MISTAKES])
def test_a_mistake_names_its_cause_and_changes_nothing(mistake, error, message):
    grid = wired()
    with pytest.raises(error, match=message):
        mistake(grid)
    assert level_of(grid) == level_of(wired())


def test_every_tile_reads_back_as_it_was_written():
    grid = level(".")
    for tile in MECHANICS_LEGEND.values():
        grid[0, 0] = tile
        assert (grid[0, 0], grid.find(tile), grid.find(type(tile))) == (tile, ((0, 0),), ((0, 0),))
        assert grid.goals == ((0, 0),) * isinstance(tile, gb.Goal)


def test_a_condition_may_be_spelt_in_three_ways():
    assert gb.Gate("lever") == gb.Gate(["lever"]) == gb.Gate({"lever": 1, "other": 0})
    assert len({gb.Loot(["a", "b", "a"]), gb.Loot({"b": 1, "a": 2})}) == 1
    assert gb.Loot(["a", "a"]) != gb.Loot("a") != gb.Loot()


def test_a_key_and_a_flag_of_one_name_add_up():
    grid, mover = level("@J!", MECHANICS_LEGEND), gb.Mover(keys=["a"])
    assert gb.route(grid, mover=mover) is None
    grid.flags = "a"
    assert gb.route(grid) is None and gb.route(grid, mover=mover).cost == 2


def test_links_and_fences_are_listed_one_way_each_in_reading_order():
    grid = wired()
    assert grid.links == (((0, 0), (2, 1), 4, False, {"x": 1}), ((2, 1), (0, 0), 4, False, {"x": 1}))
    assert grid.fences == (((0, 0), (0, 1), {}), ((1, 0), (1, 1), {"y": 1}), ((0, 1), (0, 0), {}))


def test_links_between_two_cells_all_stay_until_unlinked():
    grid = level("@#!")
    for cost in (5, 2, 5):
        grid.link((0, 0), (2, 0), cost=cost, both=False)
    assert ([link.cost for link in grid.links], gb.route(grid).cost) == ([2, 5], 2)
    grid.unlink((2, 0), (0, 0))
    assert (grid, gb.route(grid)) == (level("@#!"), None)


def test_a_second_fence_replaces_the_first_and_unfence_clears_both_sides():
    grid, mover = level("@!"), gb.Mover(keys=["a"])
    grid.fence((0, 0), (1, 0))
    grid.fence((0, 0), (1, 0), both=False, needs="a")
    assert gb.route(grid, mover=mover) and not gb.route(grid, (1, 0), (0, 0), mover=mover)
    grid.fence((0, 0), (1, 0))
    assert not gb.route(grid, mover=mover)
    grid.unfence((1, 0), (0, 0))
    assert grid == level("@!") and gb.route(grid)


def test_removing_what_is_not_there_does_nothing():
    grid = wired()
    grid.unlink((0, 0), (1, 0))
    grid.unfence((0, 0), (1, 0))
    assert grid == wired()


def test_links_and_fences_outlast_the_tiles_under_them():
    grid = wired()
    for tile in (gb.Solid(), gb.Door("a"), gb.Floor(0.3), gb.Start()):
        grid[0, 0] = tile
    assert grid == wired()


def test_flags_are_a_frozenset_that_can_be_assigned():
    grid = level("@G!", MECHANICS_LEGEND)
    assert (grid.flags, type(grid.flags), gb.route(grid)) == (set(), frozenset, None)
    grid.flags |= {"x", "unheard of"}
    assert (grid.flags, gb.route(grid).cost) == ({"x", "unheard of"}, 2)
    grid.flags = "lever"
    assert (grid.flags, gb.route(grid)) == ({"lever"}, None)


EDITS = {
    "link": lambda grid: grid.link((0, 0), (2, 1), cost=4, needs="x", forced=True),
    "unlink": lambda grid: grid.unlink((0, 0), (2, 1)),
    "fence": lambda grid: grid.fence((2, 0), (2, 1)),
    "fence's needs": lambda grid: grid.fence((1, 0), (1, 1), both=False, needs="x"),
    "unfence": lambda grid: grid.unfence((0, 0), (0, 1)),
    "flags": lambda grid: setattr(grid, "flags", ()),
    "gate": lambda grid: grid.__setitem__((2, 0), gb.Gate("x", cost=2)),
    "crumble": lambda grid: grid.__setitem__((1, 1), gb.Crumble(fallen=True)),
}


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize("clone", CLONES)
def test_an_edit_tells_a_clone_from_its_original(clone, edit):
    grid = wired()
    twin = clone(grid)
    EDITS[edit](twin)
    assert twin != grid == wired()
    EDITS[edit](grid)
    assert twin == grid


@pytest.mark.parametrize("clone", CLONES)
def test_a_clone_is_whole(clone):
    for seed in seeds(60):
        case = random_case(seed, "all")
        with shown_on_failure(case):
            twin = clone(case.grid)
            assert (twin, str(twin), level_of(twin)) == (case.grid, str(case.grid), level_of(case.grid))


def test_answers_are_snapshots():
    grid = level("@#.G!", MECHANICS_LEGEND)
    grid.link((0, 0), (2, 0))
    grid.flags = "x"
    field, reach = gb.field(grid), gb.reach(grid, 9)
    grid.unlink((0, 0), (2, 0))
    grid.fence((2, 0), (3, 0))
    grid.flags = ()
    assert field[0, 0] == field.route((0, 0)).cost == reach.route((4, 0)).cost == 3


def test_a_lever_that_one_mover_pulls_opens_the_gate_for_all():
    grid, monster = level("o@G!", MECHANICS_LEGEND), gb.Mover(picks_up=False)
    pull = gb.route(grid).steps[0]
    grid.apply(pull, monster)
    assert gb.route(grid, mover=monster) is None
    assert grid.apply(pull, gb.Mover()) == gb.Mover()
    assert (str(grid), grid.flags, gb.route(grid, mover=monster).cost) == ("o@G!", {"x"}, 2)


def test_a_link_to_a_toggle_flips_it_once():
    grid = level("@#sG!", MECHANICS_LEGEND)
    grid.link((0, 0), (2, 0), cost=3)
    steps = gb.route(grid).steps
    assert steps[:2] == (("travel", (2, 0), 3), ("switch", (2, 0), 0))
    for step in steps:
        grid.apply(step)
    assert grid.flags == {"x"}


def test_a_crumble_falls_and_bears_nobody_else():
    grid = level("@=!", MECHANICS_LEGEND)
    step = gb.route(grid).steps[0]
    grid.apply(step)
    assert (str(grid), gb.route(grid), gb.route(grid, (1, 0)).cost) == ("@;!", None, 1)
    with pytest.raises(ValueError, match="fallen"):
        grid.apply(step)


def test_an_item_stays_until_its_condition_holds():
    grid, step = level("k", MECHANICS_LEGEND), gb.Step("pickup", (0, 0), 1)
    assert (grid.apply(step).keys, str(grid)) == ({}, "k")
    grid.flags = "x"
    assert (grid.apply(step).keys, str(grid), grid.flags) == ({"a": 1}, ".", {"x"})
