import json
import re
from itertools import islice

import pytest
from PIL import Image

from gridbreach.judge.problem import NAMES, problem_named
from gridbreach.judge.stress.input_specs import INPUT_SPECS
from gridbreach.judge.stress.inputs import inputs

BUILDING = "1/4 7/*******/aA$bB$*/***C$**/*******/0"
PRISON = "1/3 5/**#**/*$#$*/*****"
CLASSROOM = "5 7/3 4 1 2/1#10111/1101001/001*111/1101111/0011001"


@pytest.fixture
def judge(gridbreach):
    def run(name, text, *options):
        result = gridbreach("judge", name, *options, text=text.replace("/", "\n"))
        assert result.exit_code == 0, result.output
        return result.stdout

    return run


def test_a_path_is_traced_with_the_wall_that_it_breaks(judge):
    words = judge("2206", "2 3/010/110", "--explain")
    assert "Path: (0, 0) (1, 0) [broken] (2, 0) (2, 1)\n" in words
    assert words.splitlines()[-1].startswith("The answer is 4: ")


def test_no_way_says_how_many_walls_would_have_to_go(judge):
    words = judge("14442", "1 5 2/01110", "--explain")
    assert "at least 3 walls" in words
    assert "the limit is 2" in words


@pytest.mark.parametrize(
    ("name", "text", "facts"),
    [
        ("1194", "1 4/0Aa1", ["(1, 0) door A stays locked", "(3, 0) an exit is out of reach"]),
        ("9376", "1/3 4/$***/**$*/****", ["(2, 1) a prisoner is walled in", "The answer is -1"]),
        ("4991", "4 1/*ox*/0 0", ["(3, 0) a dirty tile is out of reach"]),
        (
            "aoc2019-18",
            "v@VBb",
            ["open door V", "(3, 0) door B stays locked", "(4, 0) key b is out of reach"],
        ),
    ],
)
def test_no_way_says_what_is_locked_and_what_is_out_of_reach(judge, name, text, facts):
    words = judge(name, text, "--explain")
    assert [fact for fact in facts if fact not in words] == []


def test_a_jailbreak_lists_its_doors_and_what_each_prisoner_would_need_alone(judge):
    words = judge("9376", PRISON, "--explain")
    assert re.findall(r"(\(.*\)) open a door", words) == ["(2, 0)", "(2, 1)"]
    assert "Alone, the prisoner at (3, 1) would need 2 doors." in words
    assert json.loads(judge("9376", PRISON, "--explain", "--json")) == {"answer": 2, "walls": [[2, 0], [2, 1]]}


def test_keys_open_doors_round_by_round(judge):
    words = judge("9328", BUILDING, "--explain")
    story = """\
Round 1, with no keys:
  find key a at (0, 1)
Round 2, now also with key a:
  open door A at (1, 1)
  find key b at (3, 1)
  take 1 document at (2, 1)
Round 3, now also with key b:
  open door B at (4, 1)
  take 2 documents at (5, 1), (4, 2)
"""
    assert story in words
    assert "(3, 2) door C stays locked" in words


def test_the_room_is_shown_after_each_wave(judge):
    words = judge("14497", CLASSROOM, "--explain")
    frames = """\
before wave 1 wave 2 wave 3
1#10111 1#10111 1#00001 0X00000
1101001 1100001 0000000 0000000
001*111 000*011 000*001 000*000
1101111 1100111 0000011 0000001
0011001 0011001 0000001 0000000
"""
    assert frames in re.sub(" +", " ", words)


@pytest.mark.parametrize("name", NAMES)
def test_every_case_is_explained_with_the_answer_that_is_printed(judge, name):
    problem = problem_named(name)
    for given in islice(inputs(problem, INPUT_SPECS[name], seed=2), 0, 60, 3):
        text = problem.write(given.cases[:4])
        assert re.findall(r"The answer is (-?\d+): ", judge(name, text, "--explain")) == judge(name, text).split()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("2206", "400 400" + ("/" + "0" * 400) * 400),
        ("14497", "300 300/1 1 300 300/*" + "1" * 299 + ("/" + "1" * 300) * 298 + "/" + "1" * 299 + "#"),
        ("14497", "1 999/1 1 1 999/*" + "1" * 997 + "#"),
        ("9376", "1/3 999/" + "*" * 999 + "/" + "#" * 996 + "$$*/" + "*" * 999),
        ("9328", "1/200 200" + ("/" + "$" * 200) * 200 + "/0"),
    ],
    ids=lambda value: value[:8],
)
def test_a_large_case_does_not_flood_the_terminal(judge, name, text):
    assert len(judge(name, text, "--explain")) < 10_000


def test_json_carries_the_evidence(judge):
    assert json.loads(judge("2206", "1 3/010", "--explain", "--json"))["broken"] == [[1, 0]]
    assert json.loads(judge("9328", "1/1 2/.$/0", "--explain", "--json"))["loot"] == [[1, 0]]
    assert json.loads(judge("14497", CLASSROOM, "--explain", "--json"))["wave"] == 3


@pytest.mark.parametrize(
    ("name", "text"),
    [("2206", "1 3/010"), ("9328", BUILDING), ("14497", CLASSROOM), ("1194", "1 4/a0A1"), ("9376", PRISON)],
)
def test_out_draws_the_explanation_and_leaves_the_output_alone(judge, tmp_path, name, text):
    for suffix in ("png", "gif", "html"):
        assert judge(name, text, "--out", tmp_path / f"why.{suffix}") == judge(name, text)
    with Image.open(tmp_path / "why.png") as still, Image.open(tmp_path / "why.gif") as animation:
        assert (still.format, animation.is_animated) == ("PNG", True)
    assert "The answer is" in (tmp_path / "why.html").read_text(encoding="utf-8")


def test_out_writes_a_file_per_case_but_none_over_a_file_that_was_not_named(gridbreach, tmp_path):
    def draw():
        return gridbreach("judge", "4991", "--out", tmp_path / "room.html", text="1 1\no\n2 1\no*\n0 0")

    assert draw().stdout == "0\n1\n"
    assert sorted(file.name for file in tmp_path.iterdir()) == ["room-2.html", "room.html"]
    (tmp_path / "room-2.html").write_text("mine")
    assert draw().exit_code == 2
    assert (tmp_path / "room-2.html").read_text() == "mine"


def test_out_is_never_the_input(gridbreach, tmp_path):
    file = tmp_path / "case.html"
    file.write_text("1 1\n0")
    assert gridbreach("judge", "2206", file, "--out", file).exit_code == 2
    assert file.read_text() == "1 1\n0"
