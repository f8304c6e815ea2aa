import os
from pathlib import Path

import pytest

import gridbreach as gb

QUESTIONS = ["route", "explore", "waves", "check"]


@pytest.mark.parametrize("command", QUESTIONS)
@pytest.mark.parametrize(
    ("level", "flags", "phrase"),
    [
        ("@..!/..", "", "level.txt:2:"),
        ("@.?!", "", "level.txt:1:3: unknown tile"),
        ("...!", "", '"S" = "start"'),
        ("@..!", "--from 0,3", "level.txt: the start (0, 3) is off the 4 × 1 grid"),
        ("@..!", "--from -1,0", "off the 4 × 1 grid"),
        ("@..!", "--from 1", "X,Y"),
        ("@..!", "--legend missing.toml", "missing.toml"),
        ("@..!", "--level first", "level"),
        ("@..!", "--nonsense", "--nonsense"),
    ],
)
def test_every_command_names_the_cause_in_one_line(run, write, command, level, flags, phrase):
    write("level.txt", level)
    assert phrase in run(f"{command} level.txt {flags}").error


@pytest.mark.parametrize(
    ("line", "phrase"),
    [
        ("rout", "the commands are route, explore"),
        ("route", "LEVEL"),
        ("route missing.txt", "missing.txt"),
        ("route .", "folder"),
        ("route - --breaks -1", "--breaks"),
        ("route - --breaks 1.5", "--breaks"),
        ("route - --break-cost nan", "--break-cost"),
        ("route - --max-states 0", "--max-states"),
        ("route - --corners cut", "add --diagonal"),
        ("route - --intact --collect", "choose one"),
        ("route - --from 1,0", "(1, 0)"),
        ("route - --to 9,9", "the goal (9, 9) is off"),
        ("explore - --outside --from 0,0", "choose one"),
        ("check - -", "only once"),
        ("check - --scheduler=", "is empty"),
        ("check - --jobs 0", "--jobs"),
        ("check - --jobs 2 --scheduler somewhere", "choose one"),
    ],
)
def test_bad_usage(run, line, phrase):
    assert phrase in run(line, "@#!").error


@pytest.mark.parametrize("command", ["route", "check"])
def test_a_missing_goal_shows_the_flag_and_the_legend_line(run, command):
    error = run(f"{command} -", "@..").error
    assert "--to" in error
    assert '"G" = "goal"' in error


def test_unpaired_keys_and_doors_are_a_warning_with_the_default_legend(run, write):
    result = run("route - --json", "S@!x+")
    assert result.record["cost"] == 1
    (warning,) = result.err.splitlines()
    assert warning.startswith("warning: <stdin>: door 'S' has no key, door '+' has no key, key 'x' has no door")
    write("legend.toml", '[tiles]/"w" = "solid"')
    assert run("route - --legend legend.toml", "S@!x").err == ""
    assert run("route - --key s", "S@!").err == ""


def test_control_characters_in_a_name_stay_text(run, write):
    write("\x1b[31m[bold].txt", "@!x")
    write("other.txt", "@!")
    for line in (["route", "\x1b[31m[bold].txt"], ["check", ".", "--jobs", "1"]):
        _, out, err = run(line)
        assert "\x1b" not in out + err
        assert "\\x1b[31m[bold].txt" in out


@pytest.mark.parametrize("command", QUESTIONS)
@pytest.mark.parametrize(("name", "magic"), [("a.png", b"\x89PNG"), ("a.gif", b"GIF8"), ("a.html", b"<!")])
def test_out_is_written_beside_the_json(run, command, name, magic):
    assert run(f"{command} - --json --out {name}", "@.!").record["width"] == 3
    assert Path(name).read_bytes().startswith(magic)


@pytest.mark.parametrize("command", QUESTIONS)
@pytest.mark.parametrize(
    ("out", "phrase"),
    [
        ("level.html", "is an input"),
        ("folder.png/../level.html", "is an input"),
        ("linked.png", "is an input"),
        ("legend.gif", "is an input"),
        ("picture.jpg", ".png, .gif or .html"),
        ("folder.png", "is a folder"),
        ("missing/picture.png", "there is no folder"),
    ],
)
def test_a_bad_out_is_refused_before_the_search(run, write, monkeypatch, command, out, phrase):
    level, legend = write("level.html", "@.!"), write("legend.gif", "[tiles]")
    os.link(level, "linked.png")
    Path("folder.png").mkdir()
    monkeypatch.setattr(gb, command, lambda *_, **__: pytest.fail("the search was started"))
    assert phrase in run(f"{command} level.html --legend legend.gif --out {out}").error
    assert (level.read_text(), legend.read_text()) == ("@.!\n", "[tiles]\n")
