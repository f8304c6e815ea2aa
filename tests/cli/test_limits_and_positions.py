import io
import random
import sys
import threading
from pathlib import Path

import pytest

from gridbreach.cli import progress

FAULTS = Path(__file__).parent.parent / "formats/faults"
AT_ONCE = "--timeout 1e-9"
# Large enough that every search looks at the clock.
YARD = "/".join(["@a" + "." * 298, *["." * 300] * 298, "." * 297 + "%A!"])
# Round the door is found at once, and whether the key pays needs the solver.
TWO_WAYS = "--@.+.+.+!/##.######./##........"


@pytest.mark.parametrize("command", ["route", "route --collect", "explore", "waves", "check"])
def test_running_out_of_time_is_undecided(run, command):
    status, _, err = run(f"{command} - {AT_ONCE}", YARD.replace("%", "$"))
    assert status == 3
    assert "--timeout" in err.splitlines()[-1]


def test_the_judge_runs_out_of_time(run):
    dice = random.Random(0)
    rows = ["0" + "".join(dice.choices("0001", k=498)) + "0" for _ in range(500)]
    status, out, err = run(f"judge 14442 {AT_ONCE}", "/".join(["500 500 10", *rows]))
    assert (status, out) == (3, "")
    assert "ran out of time" in err


@pytest.mark.parametrize("seconds", ["0", "-1", "inf", "nan", "soon"])
def test_a_timeout_is_a_time(run, seconds):
    assert "is not a time" in run(f"route - --timeout {seconds}", "@!").error


def test_the_best_route_so_far_is_shown(run):
    status, out, err = run("route - --max-states 1", TWO_WAYS.replace("--@", "-------@").replace("/##", "/#######"))
    assert status == 3
    assert "best route found before the search hit its limit costs 11" in out
    assert "--max-states" in err


def test_only_a_script_that_sets_a_timeout_gets_json_without_an_answer(run):
    level = TWO_WAYS.replace("--@", "-------@").replace("/##", "/#######")
    assert run("route - --max-states 1 --json", level)[:2] == (3, "")
    result = run("route - --max-states 1 --timeout 600 --json", level)
    [finding] = result.record["findings"]
    assert (result.status, result.record["cost"], finding["kind"], finding["route"]["cost"]) == (
        3,
        None,
        "undecided",
        11,
    )


def test_a_long_question_shows_on_a_terminal_and_is_wiped(monkeypatch):
    class Terminal(io.StringIO):
        written = threading.Event()

        def isatty(self):
            return True

        def flush(self):
            self.written.set()

    monkeypatch.setattr(sys, "stderr", Terminal())
    monkeypatch.setattr(progress, "PATIENCE_SECONDS", 0)
    with progress.searching(30):
        assert Terminal.written.wait(60)
    *shown, wiped, rest = sys.stderr.getvalue().split("\r")
    assert "of 30 s" in shown[-1]
    assert (wiped.strip(), rest) == ("", "")
    assert len(wiped) >= len(shown[-1])


def on_negative_chunk(run, *words):
    return run([*words, str(FAULTS / "negative_chunk.tmx"), "--legend", str(FAULTS / "negative_chunk.toml")])


def test_a_position_may_be_in_the_editors_coordinates(run):
    record = on_negative_chunk(run, "route", "--to", "negative_chunk:2,0", "--json").record
    [area] = record["maps"]
    assert record["cost"] == 7
    assert [cell + origin for cell, origin in zip(record["cells"][-1], area["origin"], strict=True)] == [2, 0]
    bare = "{},{}".format(*record["cells"][-1])
    assert on_negative_chunk(run, "route", "--to", bare, "--json").record == record
    back = on_negative_chunk(run, "route", "--from", bare, "--to", "negative_chunk:-1,1", "--json")
    assert back.record["cost"] == 4


def test_a_moved_origin_is_printed(run):
    assert "top left at negative_chunk:-" in on_negative_chunk(run, "show").out


@pytest.mark.parametrize(
    ("position", "phrase"),
    [
        ("-1,0", "write negative_chunk:-1,0"),
        ("negative_chunk:99,0", "off the map"),
        ("negative:0,0", "did you mean 'negative_chunk'?"),
        ("negative_chunk:", "is not a position"),
    ],
)
def test_a_bad_position_says_what_to_write(run, position, phrase):
    assert phrase in on_negative_chunk(run, "route", "--to", position).error
