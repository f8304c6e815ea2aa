"""Source files as learners have them, and the slips that they make."""

import json
import shutil
import sys
from pathlib import Path

import pytest
from judge import solutions

from gridbreach.judge.problem import NAMES, problem_named
from gridbreach.judge.stress import run
from gridbreach.judge.stress.examples import examples
from gridbreach.judge.stress.input_specs import INPUT_SPECS
from gridbreach.judge.stress.sources import _java_names

SOLUTIONS = Path(solutions.__file__).parent
TOOLS = {".c": "gcc", ".cpp": "g++", ".java": "javac", ".js": "node"}


@pytest.fixture
def stress(gridbreach, tmp_path, monkeypatch):
    """Write a source file, and test it on the examples and the large inputs of 14497."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(run, "inputs", lambda *_: [])

    def result(name, text, *options, encoding="utf-8", runner=(), needs=True):
        if needs and (tool := TOOLS.get(Path(name).suffix)) and not shutil.which(tool):
            pytest.skip(f"{tool} is not installed")
        (tmp_path / name).write_bytes(text.encode(encoding))
        return gridbreach("stress", "14497", "--seconds", 90, *options, "--", *runner, name)

    return result


def right_solution(suffix):
    if suffix == ".py":
        return "import sys; sys.argv.append('14497')\n" + (SOLUTIONS / "jumper.py").read_text()
    return (SOLUTIONS / f"jumper{suffix.replace('.cpp', '.c')}").read_text()


@pytest.mark.parametrize("suffix", [".py", *TOOLS])
def test_a_right_source_in_cp949_passes_at_full_size_and_leaves_nothing_behind(stress, tmp_path, suffix):
    if suffix == ".js" and sys.platform == "win32":
        pytest.skip("Node's stack cannot be enlarged on Windows")
    name, comment = f"주난의 난{suffix}", f"{'#' if suffix == '.py' else '//'} 파동이 퍼진다\n"
    result = stress(name, comment + right_solution(suffix), "--json", encoding="cp949")
    assert result.exit_code == 0, result.output
    timings = json.loads(result.stdout)["timings"]
    assert {timing["name"] for timing in timings if timing["side"] == 300} == {"crowded room", "empty room"}
    assert all(timing["memory"] > 1 << 20 for timing in timings)
    assert ("remove 'package practice.graphs;'" in result.stderr) == (suffix == ".java")
    assert [file.name for file in tmp_path.iterdir()] == [name]


@pytest.mark.parametrize(
    ("name", "text"),
    [("my.cpp", "int main() {\n  없는(); // 주석\n}"), ("my.java", "class Main {\n  int a = 없는; // 주석\n}")],
)
def test_a_compilers_errors_are_shown_with_the_users_own_file_name(stress, name, text):
    result = stress(name, text, encoding="cp949")
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith(f"error: {name} does not compile; ")
    assert f"\n{name}:2:" in result.stderr
    assert "// 주석\n" in result.stderr


@pytest.mark.parametrize(("suffix", "tool"), TOOLS.items())
def test_a_missing_compiler_is_named(stress, monkeypatch, tmp_path, suffix, tool):
    monkeypatch.setenv("PATH", str(tmp_path))
    result = stress(f"solution{suffix}", "", needs=False)
    assert (result.exit_code, f"there is no {tool}" in result.stderr) == (2, True)


@pytest.mark.parametrize(("words", "cause"), [(["lost.cpp"], "no such file"), (["a.c", "b.c"], "one file")])
def test_a_source_must_be_one_file_that_exists(gridbreach, words, cause):
    result = gridbreach("stress", "2206", "--", *words)
    assert (result.exit_code, cause in result.stderr) == (2, True)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a #! line")
def test_an_executable_script_keeps_its_own_interpreter(stress, tmp_path):
    (tmp_path / "solution.py").touch(0o755)
    assert json.loads(stress("./solution.py", "#!/bin/sh\necho shell", "--json").stdout)["output"] == "shell\n"


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("class Node {} class Main { public static void main(String[] a) {} }", (None, None, "Main")),
        ("package a.b; public final class 열쇠 { static public void main(String... a) {} }", ("a.b", "열쇠", "열쇠")),
        ("class A { public static class B {} char c = '}'; void main(String[] a) {} }", (None, None, "A")),
        ('/* package x; */ public class P { String s = "class Q {"; } class R { void main() {} }', (None, "P", "R")),
    ],
)
def test_javas_classes_are_found(text, names):
    assert _java_names(text) == names


RECURSIVE = "def f(n): return n and f(n - 1)\nf(5000)"
FREOPEN = '#include <stdio.h>\nint main() { int n = 0; freopen("input.txt", "r", stdin); scanf("%d", &n); puts("0"); }'


@pytest.mark.parametrize(
    ("name", "text", "verdict", "cause"),
    [
        ("a.py", "print(3); print([[0, 1], [1, 0]])", "wrong", "extra-output"),
        ("a.py", "input('size: '); print('answer =', 3)", "wrong", "extra-output"),
        ("a.py", "input(); print('0 3'); print('1 3')", "wrong", None),
        ("a.py", "input(); print(13); print(-3)", "wrong", None),
        ("a.py", "import sys; sys.stdin = open('input.txt')", "crash", "input-file"),
        ("a.py", "# open('input.txt')\nprint(0)", "wrong", None),
        ("a.py", "name = 'input.txt'; 1 / 0", "crash", None),
        ("a.py", RECURSIVE, "crash", "recursion"),
        ("a.c", FREOPEN, "wrong", "input-file"),
        ("a.js", "require('fs').readFileSync('./input.txt')", "crash", "input-file"),
        ("a.java", "class Main { void solve() {} }", "crash", "missing-class"),
    ],
)
def test_a_slip_has_a_cause_and_keeps_its_verdict(stress, name, text, verdict, cause):
    found = json.loads(stress(name, text, "--json").stdout)
    assert (found["verdict"], found["cause"]) == (verdict, cause)


def test_a_slip_is_named_in_place_of_the_verdict_and_shown_on_the_example(stress):
    printed = stress("a.py", "print(3); print('visited', 12)").stdout
    assert printed.startswith("Extra output: the right answer is there")
    assert "Input:\n2 5\n2 5 1 2\n" in printed
    assert "Wrong answer" not in printed


def test_an_input_file_is_recognised_even_if_it_holds_the_example(stress, tmp_path):
    (tmp_path / "input.txt").write_text(problem_named("14497").write(examples("14497")[0].cases))
    printed = stress("a.py", "import sys; sys.stdin = open('input.txt')\n" + right_solution(".py")).stdout
    assert printed.startswith("Input from a file: the program opens input.txt, found after 2 runs.")


@pytest.mark.parametrize(
    ("declared", "encoding"), [("utf-8", "cp949"), ("cp949", "cp949"), ("utf-8", "utf-16"), ("utf-8", "utf-8-sig")]
)
def test_python_is_read_whatever_encoding_it_declares(stress, declared, encoding):
    result = stress("a.py", f"# coding: {declared}\nprint(3, ord('답'), sep='\\n')", "--json", encoding=encoding)
    assert json.loads(result.stdout)["output"] == f"3\n{ord('답')}\n"


def test_an_interpreter_that_cannot_read_cp949_is_explained(stress):
    result = stress("a.py", "print('답')", encoding="cp949", runner=[sys.executable])
    assert result.stdout.startswith("Unreadable source")


@pytest.mark.parametrize("name", NAMES)
def test_the_examples_keep_to_the_statement(name):
    assert all(INPUT_SPECS[name].is_valid(case) for example in examples(name) for case in example.cases)
