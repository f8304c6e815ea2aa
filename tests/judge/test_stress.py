import json
import sys
from itertools import islice

import pytest
from judge import solutions

from gridbreach.judge.problem import NAMES, problem_named, read_cases
from gridbreach.judge.stress.input_specs import INPUT_SPECS
from gridbreach.judge.stress.inputs import inputs


def python(code):
    return [sys.executable, "-I", "-S", "-c", code]


def first_failure(name, mistake, seed):
    """Return how many runs it takes to catch a mistake, without starting any process."""
    problem = problem_named(name)
    for runs, given in enumerate(islice(inputs(problem, INPUT_SPECS[name], seed), 500), start=1):
        text = problem.write(given.cases)
        try:
            if solutions.answers(name, text, mistake) != solutions.answers(name, text):
                return runs
        except IndexError:
            return runs
    return None


@pytest.mark.parametrize(("name", "mistake"), solutions.MISTAKES)
def test_default_settings_catch_the_mistake(gridbreach, name, mistake):
    result = gridbreach("stress", name, "--json", "--", *solutions.command(name, mistake))
    assert result.exit_code == 1, result.output
    found = json.loads(result.stdout)
    assert found["verdict"] in ("wrong", "crash")
    assert found["expected"] == solutions.answers(name, found["input"])
    assert found["output"].split() != list(map(str, found["expected"]))
    assert all(map(INPUT_SPECS[name].is_valid, read_cases(problem_named(name), found["input"])))


@pytest.mark.parametrize(("name", "mistake"), solutions.MISTAKES)
def test_the_mistake_shows_early_enough_for_a_program_that_starts_slowly(name, mistake):
    assert first_failure(name, mistake, seed=0) <= 50


@pytest.mark.parametrize("name", NAMES)
def test_a_right_solution_passes_and_is_not_called_correct(gridbreach, name):
    result = gridbreach("stress", name, "--seconds", 0.5, "--", *solutions.command(name))
    assert result.exit_code == 0, result.output
    assert result.stdout.startswith("No difference found in ")
    assert "Tried" in result.stdout
    assert "correct" not in result.stdout.lower()


def test_the_report_holds_the_input_both_answers_and_the_explanation(gridbreach, tmp_path):
    picture = tmp_path / "failure.png"
    result = gridbreach("stress", "2206", "--out", picture, "--", *solutions.command("2206", "start-is-goal-missed"))
    assert result.stdout.startswith("Wrong answer")
    assert "Input:\n1 1\n0\n\nExpected:\n1\n\nYour output:\n-1\n" in result.stdout
    assert "Path: (0, 0)\n" in result.stdout
    assert picture.read_bytes().startswith(b"\x89PNG")


def test_a_crash_shows_the_error_output_as_plain_text(gridbreach):
    result = gridbreach("stress", "2206", "--", *python("print(1); raise SystemExit('\\x1b[2Jout of cheese')"))
    assert result.exit_code == 1
    assert result.stdout.startswith("Crash: the program exited with status 1")
    assert "Your error output:\n\\x1b[2Jout of cheese\n" in result.stdout


def test_a_time_out_shows_the_error_output(gridbreach):
    code = "import sys, time; print('stuck', file=sys.stderr, flush=True); time.sleep(600)"
    result = gridbreach("stress", "2206", "--seconds", 0.1, "--", *python(code))
    assert result.exit_code == 1
    assert result.stdout.startswith("Time-out: the program was still running after 5 s")
    assert "Your error output:\nstuck\n" in result.stdout


def test_endless_output_is_a_verdict_and_is_not_repeated(gridbreach):
    result = gridbreach("stress", "2206", "--", *python("while True: print('again ' * 9999)"))
    assert result.stdout.startswith("Too much output")
    assert len(result.stdout) < 10_000


@pytest.mark.parametrize(
    ("program", "cause"),
    [
        ("no-such-program", "there is no such program"),
        ("python solution.py", "no shell is used"),
        ("solution.py", "name its interpreter"),
    ],
)
def test_a_program_that_cannot_start_is_a_usage_error(gridbreach, tmp_path, monkeypatch, program, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "solution.py").write_text("print(1)")
    result = gridbreach("stress", "2206", "--", program)
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith(f"error: cannot run {program!r}: ")
    assert cause in result.stderr


@pytest.mark.parametrize("seconds", ["0", "-1", "nan", "inf", "soon"])
def test_seconds_must_be_a_time(gridbreach, seconds):
    result = gridbreach("stress", "2206", "--seconds", seconds, "--", *python("print(1)"))
    assert result.exit_code == 2
    assert "is not a time" in result.stderr
