import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from formats.makers import EXAMPLES

from gridbreach.cli import main


def show(*arguments, **options):
    return CliRunner().invoke(main, ["show", *map(str, arguments)], **options)


def test_it_counts_and_draws_what_was_read():
    result = show(EXAMPLES / "vault.ldtk", "--legend", EXAMPLES / "ldtk.toml", "--level", "West")
    assert result.exit_code == 0
    assert "ldtk.toml:23:1: this rule matched nothing" in result.stderr
    heading, drawing = result.stdout.split("\n", 1)
    assert "5 × 7" in heading and "1 key" in heading and "1 door" in heading
    assert "@" in drawing and "$" in drawing


def test_json_from_standard_input():
    assert json.loads(show("-", "--json", input="@%!").stdout) == {
        "fences": [],
        "flags": [],
        "links": [],
        "file": "<stdin>", "width": 3, "height": 1, "tiles": {"wall": 1, "start": 1, "goal": 1},
        "start": [0, 0], "goals": [[2, 0]],
    }  # fmt: skip


@pytest.mark.parametrize("name", ["vault.tmx", "vault.ldtk"])
def test_without_a_legend_the_output_is_a_legend(write, name):
    first = show(EXAMPLES / name)
    assert first.exit_code == 0 and "--legend" in first.stderr
    second = show(EXAMPLES / name, "--legend", write("legend.toml", first.stdout))
    assert (second.exit_code, second.stderr) == (0, "")
    assert "77 floor" in second.stdout


def test_json_needs_a_legend():
    result = show(EXAMPLES / "vault.tmx", "--json")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "[[match]]" in result.stderr


def test_a_bad_level_is_one_line_and_status_2(write):
    result = show(write("a.txt", "@.\n.?"))
    assert result.exit_code == 2
    assert result.stderr.startswith("error: a.txt:2:2: unknown tile") and result.stderr.count("\n") == 1


def test_out_saves_a_picture_but_never_over_the_level(write):
    original = (EXAMPLES / "vault.png").read_bytes()
    assert show(write("a.png", original), "--out", "b.png").exit_code == 0
    assert Path("b.png").read_bytes().startswith(b"\x89PNG")
    assert show("a.png", "--out", "a.png").exit_code == 2
    assert Path("a.png").read_bytes() == original
