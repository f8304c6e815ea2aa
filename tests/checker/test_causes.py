"""Findings name the first cause, word for word."""

import pickle
from unittest.mock import Mock

import pytest
from block_levels import LEGEND
from levels import level

import gridbreach as gb
from gridbreach.checker.accepted import accepted_findings
from gridbreach.checker.check import answer
from gridbreach.checker.conditions import hopeless_conditions
from gridbreach.checker.findings import LevelCheck
from gridbreach.checker.question import question_of
from gridbreach.core import OutOfStates
from gridbreach.model.maps import Atlas, EditorObject

TILES = LEGEND | {
    "s": gb.Switch(on="p"),
    "T": gb.Key("a", needs={"small": 2}, consumes=True, solid=True),
    "c": gb.Loot(solid=True),
    "d": gb.Loot(needs="a", solid=True),
    "J": gb.Block(over=gb.Loot()),
    "N": gb.Gate(unless="p"),
    "H": gb.Gate(needs={"a": 2}),
    "=": gb.Crumble(),
}


def puzzle(text, wins_with=(), fence=None):
    grid = level(text, TILES)
    grid.wins_with = wins_with
    if fence:
        grid.fence(*fence)
    return grid


def message(grid, **asked):
    return gb.check(grid, **asked).findings[0].message


def test_a_softlock_says_the_cause_and_then_the_cost():
    assert message(puzzle(".O@p/....", "p")) == (
        "Pushing the block at (1, 0) left wedges it, and the plate at (3, 0) needs it. "
        "That step, at cost 1, leaves no way to win."
    )


@pytest.mark.parametrize(
    ("grid", "words"),
    [
        (puzzle("#0###/.O.0!/.@.##"), "(1, 1) up sinks it in the pit at (1, 0), and the pit at (3, 1) needs it."),
        (puzzle("..../.1p./.@..", "p"), "(1, 1) up uses up its last push, and the plate at (2, 1) needs it."),
        (puzzle("...../.O.../@...p", "p"), "(1, 1) up leaves it no way to the plate at (4, 2), which needs it."),
        (puzzle(".!/.U/@."), "Pushing the block at (1, 1) up wedges it, and it plugs the way."),
        (puzzle("##!##/#...#/#1.1#/#.11#/#.@.#"), "uses up its last push, and blocks now wall off the way."),
        (puzzle("@Op./G###/!###"), "(2, 0) right takes it off its plate for good, which shuts the gate at (0, 1)."),
        (puzzle("t-@+!"), "Trading for the 'a' key at (0, 0) spends 'small', which the 'small' door at (3, 0) needs."),
        (puzzle("!N@L"), "Using the switch at (3, 0) shuts the gate at (1, 0). That step, at cost 1,"),
        (
            puzzle("!X@O0.r/####a##"),
            "resets the map, which reopens the pit at (4, 0), puts back the block at (3, 0) and",
        ),
        (puzzle("!@=."), "Stepping onto the floor at (3, 0) leaves the crumbling floor at (2, 0) fallen behind"),
        (puzzle("!@__>."), "Stepping onto the ice at (2, 0) starts a slide right to (4, 0), which cannot be undone."),
    ],
)
def test_softlocks(grid, words):
    [finding] = gb.check(grid).findings
    assert finding.kind == "softlock" and words in finding.message


@pytest.mark.parametrize(
    ("grid", "words"),
    [
        (puzzle("@O.!"), "whenever a play gets to (2, 0), the block lies at (3, 0), against the edge of the map."),
        (puzzle("@OO.!."), "no play moves it, and the block at (2, 0) keeps it from going right."),
        (puzzle("@U!."), "The block at (1, 0) blocks the way: it can only be pushed up, and no play does so."),
        (puzzle("@0!"), "The pit at (1, 0) blocks the way, and there is no block to fill it."),
        (puzzle("@O00!"), "The pit at (3, 0) blocks the way, and no block can get to it."),
        (puzzle("@0!/AO./..."), "The pit at (1, 0) blocks the way, and no block can get to it"),
        (puzzle("@L!"), "The switch at (1, 0) blocks the way: it is solid."),
        (puzzle("@Op/..p", {"p": 2}), "A win needs 2 of 'p', and there is only 1 block for the plates at (2, 0) and"),
        (puzzle("O../@Op/..p", {"p": 2}), "and the block at (0, 0) can get to no such plate, which leaves too few."),
        (puzzle("@S.p.", "p"), "A win needs 'p', and no block can get to the plate at (3, 0)."),
        (puzzle("@Q#/N##/!##"), "is shut by 'p', and no play moves the block off the plate at (1, 0)."),
        (puzzle("C@A!", fence=((0, 0), (1, 0))), "the 'a' key at (0, 0) can be reached only from a fenced side."),
        (puzzle("T-@A!"), "the 'a' key at (0, 0) costs 2 of 'small', and there is only 1."),
        (puzzle("-@t#/##+#/##A!"), "no play gets there with enough left; the 'a' key at (2, 0) costs 'small'."),
        (puzzle("@.", "a"), "A win needs 'a', which no key or switch provides."),
        (puzzle("@#!", "a"), "cannot be broken. A win without a goal needs 'a', which no key or switch provides."),
    ],
)
def test_what_is_in_the_way(grid, words):
    [finding] = gb.check(grid).findings
    assert finding.kind == "unsolvable" and words in finding.message


@pytest.mark.parametrize(
    ("grid", "words"),
    [
        (puzzle("J@!"), "No play reaches the loot under the block at (0, 0)."),
        (puzzle("J#@!"), "No play reaches the loot under the block at (0, 0)."),
        (puzzle("c#@!"), "No play reaches the loot at (0, 0)."),
        (puzzle("d@!"), "No play meets the needs of the loot at (0, 0)."),
        (puzzle("@!c"), "The loot at (2, 0) can be reached only from a goal."),
        (puzzle("c@!", fence=((0, 0), (1, 0))), "The loot at (0, 0) can be reached only from a fenced side."),
    ],
)
def test_items_that_no_play_takes(grid, words):
    [finding] = gb.check(grid).findings
    assert (finding.kind, len(finding.cells)) == ("unreachable", 1) and finding.message.endswith(words)


def test_what_cuts_off_an_item_comes_first():
    assert message(puzzle("$A@!")) == (
        "The 'a' door at (1, 0) blocks the way, and the level has no 'a' key. No play reaches the loot at (0, 0)."
    )
    assert message(puzzle("$#s$G@!")).startswith(
        "On the way to the loot at (3, 0), the gate at (4, 0) needs 'p', whose"
    )
    assert message(puzzle("$aA@!")).startswith("The 'a' door at (2, 0) blocks the way, and the 'a' key at (1, 0) is")
    assert message(puzzle("@!$")) == "No play reaches the loot at (2, 0)."


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            "a<@A!",
            "with what opens it. The cheapest play to the 'a' key at (0, 0) cannot get back past the ledge at (1, 0).",
        ),
        ("s=@G!", "The cheapest play to the switch at (0, 0) cannot get back past the fallen floor at (1, 0)."),
        ("*@%%!", "no play gets there with enough left; the level has 1 break in all."),
        ("-@++A!", "no play gets there with enough left; the level has 1 'small' key in all."),
    ],
)
def test_why_what_can_be_had_is_of_no_use(text, words):
    assert message(puzzle(text)).endswith(words)


def test_a_mover_that_pushes_and_uses_nothing():
    ghost = gb.Mover(picks_up=False)
    assert message(puzzle(".J@!"), mover=ghost).endswith("nothing. No play reaches the loot under the block at (1, 0).")
    assert message(puzzle("c@!"), mover=ghost) == "This mover cannot use the loot at (0, 0)."
    assert message(puzzle("@O!."), mover=ghost).endswith("blocks the way, and this mover pushes nothing.")


def test_a_fatal_use_is_found_and_accepted_at_the_thing():
    grid = puzzle("!N@L")
    assert gb.check(grid).findings[0].cells == ((3, 0),)
    question = question_of(grid, None, None, None, (), None, None, False, False, [(3, 0)])
    report = answer(question)
    accepted = accepted_findings(question, report, ())
    assert report.ok and [finding.cells for finding in accepted.findings] == [((3, 0),)] and not accepted.idle_places


@pytest.mark.parametrize("text", ["C@A!", "@K.#/A###/!###"])
def test_keys_in_chests_and_under_blocks_are_required(text):
    report = gb.check(puzzle(text), require=["a"])
    assert (report.ok, report.required, report.stages) == (True, {"a"}, [{"a"}])


def test_a_key_that_nobody_can_uncover_is_still_named_as_skipped():
    assert "without picking up the 'a' key at (0, 0)" in message(puzzle("K#@!"), require=["a"])


def test_warnings_count_plates_and_purses():
    assert not list(hopeless_conditions(puzzle("@Op.G!2", {"small": 2}), gb.Mover()))
    assert list(hopeless_conditions(puzzle("@p", "p"), gb.Mover())) == [
        "wins_with needs 'p', and there is no block for the plate at (1, 0)"
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("@O.!", "Remove the block at (1, 0)."),
        ("@O00!", "Fill the pit at (3, 0)."),
        (".!/.U/@.", "Add a switch that resets the map at (0, 1)."),
        ("@C!", "Let the mover walk onto the 'a' key at (1, 0)."),
        ("a+-@+a/###H##/###!##", "Add one more key to the 'small' key at (2, 0)."),
    ],
)
def test_fixes(text, words):
    assert words in [fix.message for fix in gb.check(puzzle(text)).fixes() if fix.report.ok]


def test_a_fix_may_end_the_reported_softlock_and_leave_another():
    report = gb.check(grid := puzzle("######../.O.p..../.@....../#####G##/####.=.!"))
    fixes = {fix.message: fix.report for fix in report.fixes()}
    assert report.softlock.steps[-1].action == "push"
    assert any(words.startswith("Add a switch that resets") for words in fixes)
    assert all("crumbling floor" in str(after) for after in fixes.values())
    assert "Left: softlock at (5, 3)." in " ".join(str(gb.draw(grid, report.fixes()[0])).split())


@pytest.mark.parametrize(
    ("last_row", "words"),
    [
        (".A.!", "The 'a' door at (1, 7) blocks the way, and the level has no 'a' key."),
        (".1!#", "However the blocks are pushed, no play ends at (2, 7); the direct way crosses the block at (1, 7)."),
    ],
)
def test_too_many_ways_to_push_leave_a_cause_to_name(monkeypatch, last_row, words):
    monkeypatch.setattr("gridbreach.checker.question.MODEST_STATES_AMONG_BLOCKS", 1)
    grid = puzzle(f"..../.OO./..../.O../@.../.###/.###/{last_row.replace('1', 'U')}")
    assert message(grid) == words


@pytest.mark.parametrize("hard", ["can_lose", "cheapest_loss"])
def test_some_losing_play_leaves_open_only_which_is_the_cheapest(hard):
    grid = puzzle(".O@p/....", "p")
    check = LevelCheck(question_of(grid, None, None, None, (), None, None, False, False, ()))
    assert check.query and check.can_lose()
    check.solver = Mock(some_loss=check.solver.cheapest_loss(), **{f"{hard}.side_effect": OutOfStates})
    assert check.find_softlock()
    undecided, softlock = check.findings
    assert "which such play is the cheapest" in undecided.message and "wedges it" in softlock.message


def test_a_key_behind_its_second_door_is_named_once():
    assert message(puzzle("!A@Aa")) == (
        "The 'a' door at (3, 0) blocks the way, and the 'a' key at (4, 0) is out of reach, behind it. "
        "The 'a' door at (1, 0) needs that key too."
    )


def test_solvable_only_claims_no_more_than_a_win():
    report, unwon = gb.check_many([puzzle(".O@p/....", "p"), puzzle("@#!")], solvable_only=True)
    for said in (report, pickle.loads(pickle.dumps(report))):
        verdict = f"the level can be won (one win costs {report.solution.cost}); whether it can be lost was not asked"
        assert (str(said), said.softlock, said.required) == (f"ok: {verdict}", None, set())
    assert [finding.kind for finding in unwon.findings] == ["unsolvable"]


def test_solvable_only_still_asks_about_required_keys():
    [finding] = gb.check(puzzle("a@!$"), require=["a"], solvable_only=True).findings
    assert finding.kind == "skip" and finding.route.cells[-1] == (2, 0)


def test_solvable_only_gives_a_win_or_says_that_it_has_none():
    grid = puzzle("a.-..b/.#+#../@.A.B!")
    reports = [gb.check(grid, solvable_only=True, max_states=2**power) for power in range(14)]
    assert all(report.ok == (report.solution is not None) for report in reports) and reports[-1].ok


def test_what_is_missing_is_followed_to_the_first_obstacle():
    [finding] = gb.check(puzzle("asG@A!")).findings
    assert finding.message == (
        "The gate at (2, 0) needs 'p', whose switch at (1, 0) is out of reach, behind it. "
        "That cuts off the 'a' key at (0, 0), for the 'a' door at (4, 0)."
    )
    assert finding.cells == ((4, 0), (0, 0), (2, 0), (1, 0))
    assert message(puzzle("b#@Ba/##A##/##!##")).endswith(
        "That cuts off the 'b' key at (0, 0), for the 'b' door at (3, 0), "
        "and so the 'a' key at (4, 0), for the 'a' door at (2, 1)."
    )
    assert "is out of reach, behind the 'a' door at (0, 1)." in message(puzzle("@Ba/A##/b.!"))


def test_a_key_is_not_said_to_be_behind_its_door_if_there_is_another_way():
    assert message(puzzle("@A!a/.##./.00.")).startswith("The pit at (1, 2) blocks the way, and there is no block")


def test_too_few_keys_for_the_doors_that_must_be_opened():
    assert message(puzzle("a+-@+a/###H##/###!##")) == (
        "At least 2 'small' doors must be opened, such as the doors at (1, 0) and (4, 0), "
        "and there is only 1 'small' key."
    )


@pytest.mark.parametrize("lock", ["D", "E", "+" * 41])
def test_keys_that_are_too_few_are_not_out_of_reach(lock):
    legend = {"D": gb.Door("small", count=41), "E": gb.Gate(needs={"small": 41})}
    [finding] = gb.check(gb.parse(f"#-#{'-' * 39}@{lock}!", legend)).findings
    assert "41" in finding.message and "only 40" in finding.message and len(finding.cells) == 1


@pytest.mark.parametrize(
    ("text", "doors", "words"),
    [
        ("a+@-+A!-", 2, "only 1 'small' key can be had; the other is the key at (7, 0)."),
        ("-@+++-!--", 3, "the nearest other is the key at (5, 0). Play stops at the 'small' door at (3, 0)."),
        ("-@++-!", 2, "only 1 'small' key can be had; the other is the key at (4, 0)."),
        (
            f"@{'-' * 6}{'+' * 7}{'-' * 400}!",
            7,
            "6 'small' keys can be had; the nearest other is the key at (14, 0).",
        ),
    ],
)
def test_a_spare_key_out_of_reach_hides_no_shortage(text, doors, words):
    [finding] = gb.check(puzzle(text)).findings
    assert finding.message.startswith(f"At least {doors} 'small' doors must be opened")
    assert words in finding.message and len(finding.cells) == 2 and finding.route


def test_a_wall_before_the_missing_key_comes_before_the_shortage():
    assert message(puzzle("-#-@++!")).startswith("The solid tile at (1, 0) blocks the way")


@pytest.mark.parametrize(
    ("town", "cave", "words"),
    [
        ("@A!", ".a", "That cuts off the 'a' key at cave:1,0, for the 'a' door at town:1,0."),
        ("@G!", ".s", "That cuts off the switch at cave:1,0, for the gate at town:1,0."),
        ("@.!", ".$", "No play reaches the loot at cave:1,0."),
    ],
)
def test_a_missing_link_is_the_first_cause(town, cave, words):
    game = gb.join({"town": puzzle(town), "cave": puzzle(cave)})
    assert message(game) == f"No link leads to cave:1,0 from any map that a play reaches. {words}"


def test_a_wall_on_the_end_of_a_link_is_blamed_before_the_rock_beside_it():
    game = gb.join({"town": level("@.../#.../#.##/###."), "cave": level("..!")})
    game[game.at("town", 2, 3)] = gb.Solid()
    game.link(game.at("town", 3, 3), game.at("cave", 0, 0), both=False)
    game.link(game.at("cave", 1, 0), game.at("town", 2, 3), both=False)
    game[game.at("town", 1, 3)] = gb.Floor()
    assert message(game).startswith("The solid tile at town:2,3 blocks the way")


@pytest.mark.parametrize(("is_linked", "cause"), [(True, ("town", 1, 0)), (False, ("cave", 1, 0))])
def test_what_cuts_off_a_key_is_one_finding_with_the_maps_behind_its_door(is_linked, cause):
    game = gb.join({"town": level(".#@A."), "cave": level(".a"), "tower": level("..")})
    if is_linked:
        game.link(game.at("town", 0, 0), game.at("cave", 0, 0))
    game.link(game.at("town", 4, 0), game.at("tower", 0, 0))
    [finding] = gb.check(game, roam=True).findings
    assert finding.cells == (game.at(*cause),) and "for the 'a' door" in finding.message
    assert "'cave'" in finding.message and "'tower'" in finding.message
    assert gb.check(game, roam=True, accept=finding.cells).ok
    assert message(game, roam=True, accept=[game.at("town", 3, 0)]).endswith("No play enters the map 'cave'.")


def walled_up_game():
    game = gb.join({"town": level("@.#."), "cave": level("..$."), "pit": level(".$"), "moon": level("..")})
    for here, there in (
        (("town", 3, 0), ("cave", 0, 0)),
        (("cave", 1, 0), ("town", 1, 0)),
        (("cave", 3, 0), ("pit", 0, 0)),
    ):
        game.link(game.at(*here), game.at(*there), both=False)
    return game


def test_a_walled_up_doorway_is_one_finding_with_one_cell():
    game, wall = walled_up_game(), "The solid tile at town:2,0 blocks the way, and solid tiles cannot be broken."
    behind, apart = gb.check(game, roam=True).findings
    assert "is in the way" in str(gb.draw(game, behind))
    assert (behind.message, behind.cells) == (f"{wall} No play enters the maps 'cave' and 'pit'.", ((2, 0),))
    assert apart.message == "No play enters the map 'moon'."
    assert message(game, goal=game.at("pit", 0, 0)) == f"{wall} Beyond it lie the maps 'cave' and 'pit'."
    assert message(game, goal=(1, 0)).startswith(f"{behind.message} No play reaches the loot at cave:2,0 and")


@pytest.mark.parametrize("places", [[("town", 2, 0)], [("cave", 0, 0), ("pit", 0, 0), ("cave", 2, 0), ("pit", 1, 0)]])
def test_maps_are_accepted_where_play_stops_or_one_by_one(places):
    game = walled_up_game()
    accept = [game.at(*place) for place in (*places, ("moon", 0, 0))]
    question = question_of(game, None, None, None, (), None, None, False, True, accept)
    report = answer(question)
    accepted = accepted_findings(question, report, ())
    assert report.ok and not accepted.idle_places and "'cave' and 'pit'" in str(accepted.findings)


def with_objects(grid, *things):
    objects = [EditorObject("level", "things", number, name, "", {}, (pos,)) for number, name, pos in things]
    grid._own_atlas = Atlas(grid._atlas.areas, tuple(objects))
    return grid


def test_links_keys_and_switches_name_their_objects():
    assert "key at (3, 0) (object 7 on layer 'things') is" in message(with_objects(puzzle("@A!a"), (7, "", (3, 0))))
    assert "switch at (3, 0) (object 8, 'lever', on" in message(with_objects(puzzle("@G!s"), (8, "lever", (3, 0))))
    grid = with_objects(puzzle("!@.#."), ("", "portal", (2, 0)))
    grid.link((2, 0), (4, 0), both=False, forced=True)
    assert "the forced link from (2, 0) (object 'portal' on layer 'things') to (4, 0)" in message(grid)
    assert any(fix.message.startswith("Wall up the forced link from (2, 0) (object") for fix in gb.check(grid).fixes())
    assert "step onto a forced link to (4, 0): the fatal step" in str(gb.draw(grid, gb.check(grid)))


@pytest.mark.parametrize("accept", [(0, 0), (2, 0)])
def test_an_accepted_position_that_hides_no_loss_is_no_exception(accept):
    grid = puzzle("$#@!") if accept == (0, 0) else puzzle("..@!")
    assert str(gb.check(grid, accept=[accept])).endswith("and cannot be lost")
