"""A mover's terrain and doors, on the command line."""

from pathlib import Path

import pytest

LEGEND = """[tiles]
w = { kind = "floor", cost = 5, terrain = "water" }
r = { kind = "solid", terrain = "rock" }
d = { kind = "wall", terrain = "dirt" }
D = { kind = "door", key = false, cost = 3 }
"""


@pytest.fixture
def ask(run):
    Path("legend.toml").write_text(LEGEND)
    return lambda line, level="": run(f"{line} --legend legend.toml", level)


@pytest.mark.parametrize(
    ("level", "options", "cost"),
    [
        ("@w!/...", "", 4),
        ("@w!/...", "--cost water=1", 2),
        ("@w!/...", "--cost water=9 --cost water=0.5", 1.5),
        ("@w!", "--cost water=inf", None),
        ("@rw!", "--cost rock=2 --cost water=1", 4),
        ("@d!/.%./###", "--breaks 1 --break-cost 1 --hardness dirt=9", 5),
        ("@d!", "--breaks 1 --hardness dirt=INF", None),
        ("@D!", "", 4),
        ("@D!", "--no-open", None),
    ],
)
def test_every_command_with_a_mover_takes_them(ask, level, options, cost):
    found, checked, explored = (
        ask(f"{command} - --json {options}", level) for command in ("route", "check", "explore")
    )
    assert (found.record["cost"], found.status, found.err) == (cost, int(cost is None), "")
    assert (checked.record["solution"] or {}).get("cost") == cost
    assert explored.record["array"][0][-1] == (cost is not None)
    assert found.record["findings"] == checked.record["findings"]


def test_what_is_in_the_way_is_as_the_mover_sees_it(ask):
    assert (
        "The 'water' tile at (2, 0) blocks the way: it is solid"
        in ask("route - --cost rock=1 --cost water=inf", "@rw!").out
    )


@pytest.mark.parametrize("option", ["--cost", "--hardness"])
@pytest.mark.parametrize("value", ["water", "=2", "water=", "water=-1", "water=nan", "water=1,5", "water=1,rock=2"])
def test_a_bad_value_is_refused(ask, option, value):
    assert option in ask(f"route - {option} {value}", "@w!").error


def test_a_name_may_have_spaces_and_equals_signs(run):
    Path("legend.toml").write_text('[tiles]\nw = { kind = "solid", terrain = "depth=2 water" }')
    assert run(["route", "-", "--legend", "legend.toml", "--cost", "depth=2 water = 3"], "@w!").status == 0


@pytest.mark.parametrize("command", ["route", "explore", "check"])
@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--cost watr=1", "--cost names 'watr', and no tile has that terrain"),
        ("--hardness water=1", "--hardness names 'water', and no wall has that terrain"),
        ("--hardness dirt=1 --cost dirt=1", "--hardness names 'dirt', and its --cost comes first"),
    ],
)
def test_an_option_that_changes_nothing_gets_a_warning(ask, command, options, words):
    result = ask(f"{command} - {options}", "d@w!")
    assert (result.status, result.err) == (0, f"warning: <stdin>: {words}\n")


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_batch_warns_only_of_terrain_that_no_level_has(ask, write, jobs):
    write("levels/a.txt", "@rr!"), write("levels/b.txt", "@D!/...")
    line = f"check levels --jobs {jobs} --json --strict --no-open --cost rock=2"
    result = ask(line)
    assert ([record["solution"]["cost"] for record in result.records], result.status, result.err) == ([5, 4], 0, "")
    result = ask(f"{line} --cost water=1")
    assert (result.status, result.err.count("--cost names 'water'")) == (1, 1)


def test_terrain_is_counted_where_there_is_any(ask):
    assert ask("show - --json", "@wwr").record["terrain"] == {"rock": 1, "water": 2}
    assert "terrain" not in ask("show - --json", "@D").record
    assert ask("show -", "@wwr").out.splitlines()[0].endswith("; terrain: 1 'rock' and 2 'water'")
