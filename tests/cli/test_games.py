"""Game files as the level, and the mechanics on the command line."""

import json
import shutil
from pathlib import Path

import pytest

TOWER = Path(__file__).parents[2] / "examples/tower"
TILES = """
[tiles]
"o" = { kind = "switch", on = "x" }
"G" = { kind = "gate", needs = "x" }
"W" = { kind = "gate", needs = "a" }
"l" = { kind = "loot", needs = "x" }
"""


@pytest.fixture
def tower(run):
    """Copy the example, and give a function that adds lines to the top of its game file."""
    shutil.copytree(TOWER, ".", dirs_exist_ok=True)
    game = Path("tower.toml")
    return lambda top="", end="": game.write_text(f"{top}\n{game.read_text()}\n{end}")


@pytest.fixture
def on_text(run):
    Path("legend.toml").write_text(TILES)
    return lambda line, level: run(f"{line} - --legend legend.toml", level)


def test_every_command_takes_a_game(run, tower):
    for command in ("show", "route", "explore"):
        assert run(f"{command} tower.toml")[::2] == (0, "")
    assert run("waves tower.toml --to hall:3,3").status == 0
    steps = run("route tower.toml --json").record["steps"]
    assert [step["action"] for step in steps if step["action"] != "move"] == ["travel", "switch", "travel"]
    assert run("route tower.toml --level cellar --from 1,3 --to cellar:2,3 --json").record["cost"] == 1


def test_a_summary_counts_maps_links_and_the_new_tiles(run, tower):
    tower('flags = ["dawn"]')
    first = run("show tower.toml").out.splitlines()[0]
    assert all(words in first for words in ("2 maps", "30 ice", "1 switch", "1 gate", "1 link", "set: 'dawn'"))
    record = run("show tower.toml --json").record
    assert (len(record["links"]), record["fences"], record["flags"]) == (2, [], ["dawn"])
    assert record["links"][0].keys() == {"a", "b", "cost", "forced", "needs"}


def test_a_finding_is_in_the_editors_terms(run, tower):
    [finding] = run("check tower.toml --json").record["findings"]
    assert "the ice at cellar:6,1" in finding["message"]
    assert finding["where"] == [{"map": "cellar", "x": 6, "y": 1, "object": None}]
    assert '"tower.toml"."cellar:6,1" = "softlock"' in run("check tower.toml").out


def test_a_game_says_what_it_requires_and_accepts(run, tower):
    tower('require = ["boss"]\naccept = ["cellar:8,1", "hall:1,1"]')
    result = run("check tower.toml --json")
    assert [finding["where"][0]["x"] for finding in result.record["accepted"]] == [8]
    assert "skip" in [finding["kind"] for finding in result.record["findings"]]
    assert "warning: tower.toml: accept hall:1,1 matches no finding" in result.err


def test_a_map_with_ends_of_its_own_is_checked_alone_too(run, tower):
    tower(end='[map.cellar]\nstart = [1, 3]\ngoal = [2, 3]\nrequire = ["a"]')
    whole, cellar = run("check tower.toml --json --jobs 1 --out report.html").records
    assert ("level" in whole, cellar["level"], cellar["solution"]["cost"]) == (False, "cellar", 1)
    assert "skip" in [finding["kind"] for finding in cellar["findings"]]
    assert "tower.toml (cellar): failed" in Path("report.html").read_text("utf-8")


def test_out_never_overwrites_a_games_map(run):
    from PIL import Image

    Image.new("RGB", (2, 1), "white").save("a.png")
    Path("game.toml").write_text('maps = ["a.png"]\nstart = [0, 0]\ngoal = [1, 0]')
    for command in ("route", "check"):
        assert "is an input" in run(f"{command} game.toml --out a.png").error


def test_loot_that_has_needs_is_collected_once_they_hold(on_text):
    assert on_text("route --collect --json", "ol@").record["cost"] == 3
    [finding] = on_text("route --collect --json", "l@#o").record["findings"]
    assert "cannot be taken" in finding["message"]


def test_a_hopeless_condition_is_a_warning(on_text):
    assert on_text("show", "@GG!").err == (
        "warning: <stdin>: a condition can never be met: "
        "the gate at (1, 0) needs 'x', which no key or switch provides\n"
    )
    assert on_text("show", "@G!#o").err == on_text("route --key a", "@W!").err == ""


def test_collect_and_roam(run):
    assert run("check - --collect --json", "$+@-+./##!###").record["softlock"]["cost"] == 2
    assert run("check - --roam --json", ".@>.").record["softlock"]["cost"] == 1
    assert run("check - --roam", "@>./.#./.<.").status == 0
    assert "--roam" in run("check - --roam --to 0,0", ".@").error


def test_required_keys_are_worked_out_only_on_request(run):
    plain = run("check - --json", "ba@A!").record
    assert ("required" in plain, plain["backtracking"]) == (False, 1)
    assert run("check - --json --metrics", "ba@A!").record["required"] == ["a"]
    assert "required keys: 'a'; backtracking: 1 step" in run("check - --metrics", "ba@A!").out


def tiled_map(*classes):
    objects = [
        {"id": n + 1, "type": kind, "x": 8 * n, "y": 0, "width": 8, "height": 8} for n, kind in enumerate(classes)
    ]
    layer = {"type": "objectgroup", "name": "things", "objects": objects}
    size = {"width": len(classes), "height": 1, "tilewidth": 8, "tileheight": 8}
    return json.dumps({"type": "map", "orientation": "orthogonal", **size, "tilesets": [], "layers": [layer]})


def test_a_rule_is_unmatched_only_if_it_is_so_in_every_level(run, write):
    write("levels/a.tmj", tiled_map("start", "loot", "goal"))
    write("levels/b.tmj", tiled_map("start", "solid", "goal"))
    write("levels/c.txt", "@!")
    kinds = ("start", "goal", "loot", "solid", "bomb")
    write("legend.toml", 'default = "floor"/' + "".join(f'[[match]]/class = "{k}"/tile = "{k}"/' for k in kinds))
    result = run("check levels --legend legend.toml --jobs 1 --json")
    [line] = result.err.splitlines()
    assert line.startswith("warning: legend.toml:14:1: this rule matched nothing in any level")
    [finding] = result.records[1]["findings"]
    assert "the solid tile at (1, 0) (object 2 on layer 'things')" in finding["message"].lower()
    assert finding["where"][0]["object"] == {"layer": "things", "id": 2, "name": "", "class": "solid"}
    assert run("check levels --legend legend.toml --jobs 1 --exclude b.* --strict").status == 1


def test_a_map_that_no_play_enters_can_be_accepted(run, write):
    write("town.txt", "@S"), write("inn.txt", "T."), write("moon.txt", "..")
    write("game.toml", 'maps = ["*.txt"]/[tiles]/S = "floor"/T = "floor"/[[link]]/from = "S"/to = "T"')
    assert '"game.toml"."moon:0,0" = "unreachable"' in run("check game.toml --roam").out
    result = run("check game.toml --roam --accept moon:1,0 --json")
    assert (result.status, result.err) == (0, "")
    assert result.record["accepted"][0]["message"] == "No play enters the map 'moon'."
