import json
import subprocess
import sys
from itertools import islice

import pytest
from judge import solutions
from levels import ROUNDS

from gridbreach.judge.problem import NAMES, problem_named, read_cases
from gridbreach.judge.stress.input_specs import INPUT_SPECS
from gridbreach.judge.stress.inputs import inputs

ALPHABET = "abcdefghijklmnopqrstuvwxyz"


@pytest.mark.parametrize("name", NAMES)
def test_published_inputs_give_their_outputs(gridbreach, corpus, name):
    files = sorted((corpus / "jailbreak" if name == "9376" else corpus / "judge" / name).glob("*.in"))
    assert files
    for file in files:
        result = gridbreach("judge", name, file)
        expected = file.with_suffix(".out").read_text().split()
        assert (result.exit_code, result.stdout) == (0, "\n".join(expected) + "\n"), file.name


@pytest.mark.parametrize("name", NAMES)
def test_answers_agree_with_a_plain_solution(name):
    problem = problem_named(name)
    for given in islice(inputs(problem, INPUT_SPECS[name], seed=1), 60 * ROUNDS):
        text = problem.write(given.cases)
        cases = read_cases(problem, text)
        assert tuple(cases) == given.cases
        assert [problem.solve(case, None).answer for case in cases] == solutions.answers(name, text), text


@pytest.mark.parametrize(
    ("name", "text", "answers"),
    [
        ("2206", "1 1/0", [1]),
        ("2206", "4 1/0/1/0/0", [4]),
        ("2206", "4 1/0/1/1/0", [-1]),
        ("2206", "1 3/001", [3]),
        ("2206", "1 3/011", [-1]),
        ("2206", "2 2/0 1/1 0", [3]),
        ("14442", "1 3 0/010", [-1]),
        ("14442", "1 4 999999999999999999/0110", [4]),
        ("1261", "1 1/0", [0]),
        ("1261", "1 4/0/1/1/0", [2]),
        ("1261", "2 1/01", [1]),
        ("9328", "0", []),
        ("9328", "1/1 1/$/0", [1]),
        ("9328", "2/3 3/vV*/*$*/***/0/3 3/*V*/*$*/***/0", [1, 0]),
        ("9328", "1/3 3/*V*/*$*/***/a v v", [1]),
        ("9328", "1/3 3/Maz/e$*/***/0", [1]),
        ("14497", "1 2/1 1 1 2/*#", [1]),
        ("14497", "4 1/4 1 1 1/#/1/1/*", [3]),
        ("1194", "1 2/01", [1]),
        ("1194", "1 2/0.", [-1]),
        ("1194", "4 1/f/0/F/1", [4]),
        ("4991", "1 1/o/1 3/*/o/*/3 1/ox*/0 0", [0, 3, -1]),
        ("4991", "0 0", []),
        ("9376", "0", []),
        ("9376", "2/1 2/$$/2 2/$*/*$", [0, 0]),
        ("9376", "1/3 4/*#**/*$$*/****", [1]),
        ("9376", "1/3 4/*$**/*#$*/****", [1]),
        ("9376", "1/3 5/**#**/*$#$*/*****", [2]),
        ("9376", "1/3 7/*******/#$###$#/*******", [2]),
        ("9376", "1/3 4/$***/**$*/****", [-1]),
        ("aoc2019-18", "@", [0]),
        ("aoc2019-18", "v@Vw", [4]),
        ("aoc2019-18", "@Aa", [-1]),
        ("aoc2019-18", "@" + "".join(letter + letter.upper() for letter in ALPHABET), [51]),
    ],
)
def test_awkward_inputs(gridbreach, name, text, answers):
    result = gridbreach("judge", name, text=text.replace("/", "\n"))
    assert (result.exit_code, result.stdout, result.stderr) == (0, "".join(f"{n}\n" for n in answers), "")


def test_a_problem_may_be_written_with_boj(gridbreach):
    assert gridbreach("judge", "BOJ2206", "-", text="1 2\n00").stdout == "2\n"


def test_an_unknown_problem_lists_the_known_ones(gridbreach):
    result = gridbreach("judge", "1000")
    assert result.exit_code == 2
    assert ", ".join(NAMES) in result.stderr


def test_json_is_one_object_per_case(gridbreach):
    result = gridbreach("judge", "4991", "--json", text="2 1\no*\n3 1\nox*\n0 0")
    assert list(map(json.loads, result.stdout.splitlines())) == [{"answer": 1}, {"answer": -1}]


def test_a_search_past_the_limit_is_undecided(gridbreach):
    result = gridbreach("judge", "aoc2019-18", "--max-states", 2, text="a.b.c\n.d@e.\nf.g.h")
    assert (result.exit_code, result.stdout) == (3, "")


def test_a_plain_answer_loads_nothing_slow():
    script = (
        "import atexit, sys; atexit.register(lambda: print(*sys.modules));"
        "from gridbreach.cli import main; main(['judge', '2206'])"
    )
    run = subprocess.run([sys.executable, "-c", script], input="1 3\n010", capture_output=True, text=True)
    answer, *modules = run.stdout.split()
    slow = (
        "numpy",
        "rich",
        "PIL",
        "gridbreach.pictures",
        "gridbreach.judge.stress",
        "gridbreach.judge.explain",
    )
    assert (answer, [module for module in modules if module.startswith(slow)]) == ("3", [])
