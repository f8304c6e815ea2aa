from contextlib import suppress
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gridbreach import LevelError
from gridbreach.judge.problem import NAMES, problem_named, read_cases
from gridbreach.judge.stress.input_specs import INPUT_SPECS
from gridbreach.judge.stress.inputs import inputs

BUILDING = "2\n3 3\n*A*\n*$*\n***\na\n2 2\n$$\n.*\n0\n"

SAVED = {
    "crlf": BUILDING.replace("\n", "\r\n").encode(),
    "cr": BUILDING.replace("\n", "\r").encode(),
    "bom": BUILDING.encode("utf-8-sig"),
    "utf-16": BUILDING.encode("utf-16"),
    "blank lines": ("\n" + BUILDING.replace("\n", "\n \n")).encode(),
    "no final newline": BUILDING.strip().encode(),
    "indent and trailing spaces": BUILDING.replace("\n", "  \n\t").encode(),
    "spaces between cells": " ".join(BUILDING).encode(),
    "tabs between cells": "\t".join(BUILDING).encode(),
    "copied from a web page": BUILDING.replace(" ", "\N{NO-BREAK SPACE}").encode(),
    "dos end of file": f"{BUILDING}\x1a".encode(),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_every_way_of_saving_reads_the_same(gridbreach, content):
    assert gridbreach("judge", "9328", text=content).stdout == "1\n2\n"


@pytest.mark.parametrize(
    ("name", "text", "place", "cause"),
    [
        ("2206", "", "1:1", "ends too soon; expected the size"),
        ("2206", "3 2/00//00", "5:1", "ends too soon; expected row 3 of 3"),
        ("2206", "2 2/00/000", "3:1", "row 2 is 3 wide, but the size says 2"),
        ("2206", "2 3/00/00/00", "2:1", "swapped"),
        ("2206", "1 2/00/00", "3:1", "expected the end of the input"),
        ("2206", "1 3/ 0 2 0", "2:4", "unknown cell '2'"),
        ("2206", "1 3/01 0", "2:1", "between all cells or none"),
        ("2206", "1 2 1/00", "1:1", "'rows columns'"),
        ("2206", "-1 2/00", "1:1", "'rows columns'"),
        ("2206", "9" * 5000 + " 1", "1:1", "'rows columns'"),
        ("2206", "0 0", "1:1", "at least one cell"),
        ("2206", "100000 100000/0", "1:1", "the limit is"),
        ("2206", "/2 1/1/0", "3:1", "must be 0"),
        ("14442", "1 2/00", "1:1", "'rows columns k'"),
        ("1261", "1 2/00", "2:1", "swapped"),
        ("9376", "1/2 2/$./#.", "3:1", "it must have two prisoners"),
        ("9376", "1/2 2/$$/#$", "3:1", "this map has 3"),
        ("9328", "2/1 1/$/0", "5:1", "ends too soon"),
        ("9328", "1/1 1/$/0/1 1/$/0", "5:1", "expected the end of the input"),
        ("9328", "2/1 1/$/1 1/$/0", "4:1", "expected the keys held"),
        ("9328", "1/1 1/$/aBc", "4:1", "expected the keys held"),
        ("9328", "1/1 1/#/0", "3:1", "the cells are $ * . A-Z a-z"),
        ("14497", "2 2/2 1 1 1/#*/00", "2:1", "'*' is at row 1, column 2"),
        ("14497", "1 2/1 1 1 2/*0", "3:1", "no '#'"),
        ("1194", "2 2/01/0.", "3:1", "a second '0'"),
        ("1194", "1 3/0g1", "2:2", "unknown cell 'g'"),
        ("4991", "2 1/o*", "3:1", "'0 0' to end"),
        ("4991", "2 0/0 0", "1:1", "at least one cell"),
        ("4991", "2 1/o*/2 1/**/0 0", "4:1", "no 'o'"),
        ("aoc2019-18", "@a/#", "2:1", "row 2 is 1 wide, but row 1 is 2 wide"),
        ("aoc2019-18", "@a/b@", "2:1", "a second '@'"),
    ],
    ids=lambda value: value[:24],
)
def test_a_fault_gets_one_line_with_its_place_and_no_answer(gridbreach, tmp_path, name, text, place, cause):
    file = tmp_path / "case.in"
    file.write_text(text.replace("/", "\n"))
    result = gridbreach("judge", name, file)
    assert (result.exit_code, result.stdout) == (2, "")
    (line,) = result.stderr.splitlines()
    assert line.startswith(f"error: {file}:{place}: ")
    assert cause in line


def test_a_missing_file_is_named(gridbreach, tmp_path):
    result = gridbreach("judge", "2206", tmp_path / "nowhere.in")
    assert result.exit_code == 2
    assert "nowhere.in" in result.stderr


@given(st.sampled_from(NAMES), st.data())
def test_a_damaged_input_is_answered_or_refused(name, data):
    problem = problem_named(name)
    given_input = next(islice(inputs(problem, INPUT_SPECS[name], seed=0), data.draw(st.integers(0, 12)), None))
    text = problem.write(given_input.cases[:3])
    first = data.draw(st.integers(0, len(text)))
    last = data.draw(st.integers(first, len(text)))
    cases = []
    with suppress(LevelError):
        cases = read_cases(problem, text[:first] + data.draw(st.text("019 \n\t.*#@ovV,", max_size=3)) + text[last:])
    for case in cases:
        solution = problem.solve(case, None)
        assert (solution.grid.height, solution.grid.width) == (case.height, case.width)
