import math
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("level", "flags", "cost"),
    [
        ("@%..%!/...###", "", None),
        ("@%..%!/...###", "--breaks 1", 7),
        ("@%..%!/...###", "--breaks inf", 5),
        ("@%%!/.##./.%..", "--breaks 2 --intact", 7),
        ("@%!/.#./...", "--breaks 1 --break-cost 3", 5),
        ("@%!", "--breaks 1 --break-cost 0.5", 2.5),
        ("a%@A!", "--breaks 1", 6),
        ("@++!", "--key small", None),
        ("@++!", "--key small --key small", 3),
        ("@#/.!", "--diagonal", 2),
        ("@#/.!", "--diagonal --corners cut", math.sqrt(2)),
        ("@...!", "--from 3,0", 1),
        (".....", "--from 1,0 --to 4,0 --to 0,0", 1),
        ("@...!", "--from 0,0 --to 0,0", 0),
        ("$.@.!", "--collect", 6),
        ("$.@$", "--collect", 4),
        ("@!$", "--collect", 3),
        ("@.!", "--collect", 2),
    ],
)
def test_each_flag_reaches_the_search(run, level, flags, cost):
    result = run(f"route - --json {flags}", level)
    assert result.record["cost"] == pytest.approx(cost)
    assert result.status == (cost is None)
    assert run(f"route - {flags}", level).status == result.status


def test_json_holds_the_whole_route(run):
    assert run("route - --breaks 1 --json", "@%!").record == {
        "file": "<stdin>",
        "width": 3,
        "height": 1,
        "tiles": {"wall": 1, "start": 1, "goal": 1},
        "cost": 2,
        "cells": [[0, 0], [1, 0], [2, 0]],
        "steps": [
            {"action": "break", "pos": [1, 0], "cost": 1},
            {"action": "move", "pos": [2, 0], "cost": 1},
        ],
        "broken": [[1, 0]],
        "findings": [],
    }


def test_the_text_has_the_tiles_the_events_and_the_cost(run):
    status, out, err = run("route - --breaks 1", "a%@A!")
    assert (status, err) == (0, "")
    assert out.startswith("<stdin>: 5 × 1: 1 wall, 1 key, 1 door, 1 start, 1 goal\n")
    assert out.index("break a wall") < out.index("pick up key a") < out.index("open door A")
    assert "costs 6" in out
    assert "\x1b" not in out


def test_tradeoffs_are_one_object_that_leads_with_the_cheapest(run):
    record = run("route - --breaks 2 --tradeoffs --json", "@%%!/.##./.%..").record
    assert [(len(route["broken"]), route["cost"]) for route in record["tradeoffs"]] == [(1, 7), (2, 3)]
    assert record["cost"] == 3
    assert "cost 7 with 1 break" in run("route - --breaks 2 --tradeoffs", "@%%!/.##./.%..").out


def test_no_tradeoffs(run):
    result = run("route - --tradeoffs --json", "@#!")
    assert (result.status, result.record["cost"], result.record["tradeoffs"]) == (1, None, [])


def test_no_route_names_what_is_in_the_way(run):
    (finding,) = run("route - --json", "@Aa!").record["findings"]
    assert finding["kind"] == "unsolvable"
    assert [1, 0] in finding["cells"]
    assert finding["message"][1:] in run("route -", "@Aa!").out


@pytest.mark.parametrize(
    ("level", "phrase", "cell"),
    [
        ("$%@$!", "The loot at (0, 0) cannot be reached", [1, 0]),
        ("$@%!", "(2, 0)", [2, 0]),
        ("$<@>$", "no one play takes all the loot", None),
        ("$<@!", "no one play takes all the loot and then ends at (3, 0)", None),
    ],
)
def test_a_failed_collection_is_explained(run, level, phrase, cell):
    (finding,) = run("route - --collect --json", level).record["findings"]
    assert phrase in finding["message"]
    assert cell in finding["cells"] if cell else not finding["cells"]
    assert run("route - --collect", level).status == 1


def test_nothing_to_collect_is_a_warning(run):
    assert "no loot to collect" in run("route - --collect", "@.!").err


def test_a_large_map_gets_a_summary(run):
    rows = ["." * 400] * 300
    status, out, _ = run("route - --from 0,0 --to 399,299", "/".join(rows))
    assert status == 0
    assert "costs 698" in out
    assert len(out) < 500


def test_a_limit_is_undecided_and_advises_a_flag(run):
    status, out, err = run("route - --collect --max-states 1", "$.$.$/.$@$./$.$.$")
    assert (status, out) == (3, "")
    (line,) = err.splitlines()
    assert "--max-states" in line


def test_art_goes_under_a_picture_and_a_level_without_any_gets_a_warning(run):
    game = str(Path(__file__).parents[2] / "examples/game/game.toml")
    assert run(["route", game, "--art", "--out", "art.png"])[::2] == (0, "")
    run(["route", game, "--out", "plain.png"])
    assert Path("art.png").read_bytes() != Path("plain.png").read_bytes()
    status, _, err = run("route - --art --out text.png", "@!")
    assert (status, err.startswith("warning: <stdin>: "), Path("text.png").exists()) == (0, True, True)
    assert "--out" in run("route - --art", "@!").error
