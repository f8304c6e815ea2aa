"""Small levels that checkers commonly get wrong, with answers from exhaustive search."""

import pytest
from levels import level

import gridbreach as gb

CASES = {
    "a key spent on the wrong door": (".+@-+!", 0, 3, 3),
    "a key for each door": ("-+@-+!", 0, 3, None),
    "over the ledge without the key": ("a@>.A!", 0, 6, 1),
    "the goal ends the level": ("@!>.", 0, 1, None),
    "a wasted break": (".%@%!", 1, 2, 1),
    "a key, then a bomb": (".+@-%!/##+###/##*###", 0, 9, 3),
    "a way round the door": ("b@B!/#.%.", 1, 4, None),
}


def kinds(report):
    return [finding.kind for finding in report.findings]


@pytest.mark.parametrize(("text", "breaks", "solution", "softlock"), CASES.values(), ids=CASES)
def test_costs(text, breaks, solution, softlock):
    report = gb.check(level(text), mover=gb.Mover(breaks=breaks))
    assert (report.solution.cost, report.softlock and report.softlock.cost) == (solution, softlock)


def test_a_skip_through_the_wall():
    [finding] = gb.check(level("b@B!/#.%."), mover=gb.Mover(breaks=1), require=["b"]).findings
    assert (finding.kind, finding.route.broken) == ("skip", ((2, 1),))


def test_loot_behind_the_goal_is_unreachable():
    [finding] = gb.check(level("@!$")).findings
    assert (finding.kind, finding.cells) == ("unreachable", ((2, 0),))


def test_an_unsolvable_level_names_the_door_and_its_key():
    [finding] = gb.check(level("@Aa!")).findings
    assert (finding.kind, finding.cells) == ("unsolvable", ((1, 0), (2, 0)))


def test_stages():
    assert gb.check(level("bAa@B!")).stages == [{"a"}, {"b"}]


def test_a_flood_settles_a_level_under_any_limit():
    assert kinds(gb.check(level("@#!"), max_states=1)) == ["unsolvable"]


def test_a_play_may_come_back_to_the_door_that_it_started_on():
    assert gb.check(level("bA.B!"), (1, 0)).solution.cost == 5


def test_fixes_for_a_level_one_cell_wide():
    report = gb.check(level("@/%/!"))
    assert report.fixes()[0].edits == {(0, 1): gb.Floor()}
    assert gb.check(level("./%/%/."), (0, 0), (0, 3)).fixes() == []


@pytest.mark.parametrize(("name", "solution", "softlock"), [("cclp1-01", 162, None), ("cclp1-25", 60, 17)])
def test_chips_challenge(corpus, name, solution, softlock):
    grid = gb.load(corpus / f"chips/{name}.txt", corpus / f"chips/{name}.toml")
    report = gb.check(grid)
    assert "undecided" not in kinds(report)
    assert gb.route(grid).cost == report.solution.cost == solution
    assert (report.softlock and report.softlock.cost) == softlock


def test_a_published_level_is_never_called_unsolvable(corpus):
    grid = gb.load(corpus / "chips/cclp1-22.txt", corpus / "chips/cclp1-22.toml")
    assert gb.check(grid, max_states=50_000).solvable is not False
