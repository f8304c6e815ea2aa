import json
import socket
import sys
from pathlib import Path

import pytest

from gridbreach.cli.batch import pools

CLEAN, SOFTLOCK, UNSOLVABLE, RAGGED = "-+@-+!", ".+@-+!", "@Aa!", "@..!/.."
TANGLED = "-+-+-+./#.#.#.#/+-+@-++/#.#.#.#/-+-+-+!"


def kinds(record):
    return [finding["kind"] for finding in record["findings"]]


def test_a_clean_level_shows_its_solution_and_stages(run):
    status, out, _ = run("check -", "bAa@B!")
    assert status == 0
    for phrase in ("6 × 1", "cost 8", "cannot be lost", "Stage 1: key a", "Stage 2: key b"):
        assert phrase in out


def test_a_softlock_is_drawn_with_its_fatal_step(run):
    status, out, _ = run("check -", SOFTLOCK)
    assert status == 1
    assert "the fatal step" in out


def test_json_holds_the_whole_report(run):
    record = run("check - --json", SOFTLOCK).record
    assert list(record) == [
        *("file", "width", "height", "tiles"),
        *("ok", "solvable", "findings", "solution", "softlock", "stages"),
    ]
    assert (record["ok"], record["solvable"], kinds(record)) == (False, True, ["softlock"])
    assert record["solution"]["cost"] == record["softlock"]["cost"] == 3
    assert record["findings"][0]["route"] == record["softlock"]
    assert record["softlock"]["steps"][-1] == {"action": "unlock", "pos": [1, 0], "cost": 1}


def test_require_and_the_mover_reach_the_checker(run):
    assert run("check - --require b", "b@B!/#.%.").status == 0
    assert kinds(run("check - --require b --breaks 1 --json", "b@B!/#.%.").record) == ["skip"]
    assert run("check - --from 0,0 --to 2,0 --json", "...").record["solution"]["cost"] == 2


def test_a_fix_pasted_into_a_legend_gives_the_report_that_came_with_it(run, write):
    fixes = run("check - --fixes --json", UNSOLVABLE).record["fixes"]
    assert fixes[0]["report"]["ok"]
    for fix in fixes:
        glyphs, lines = list(UNSOLVABLE), ["[tiles]"]
        for glyph, edit in zip("678", fix["edits"], strict=False):
            glyphs[edit["pos"][0]] = glyph
            fields = ", ".join(f"{name} = {json.dumps(value)}" for name, value in edit["tile"].items())
            lines.append(f'"{glyph}" = {{ {fields} }}')
        write("fix.toml", "/".join(lines))
        assert kinds(run("check - --legend fix.toml --json", "".join(glyphs)).record) == kinds(fix["report"])
    assert f"fix: {fixes[0]['message']} Findings left: none." in run("check - --fixes", UNSOLVABLE).out


def test_undecided_advises_a_flag(run):
    result = run("check - --max-states 1 --json", TANGLED)
    assert (result.status, kinds(result.record)) == (3, ["undecided"])
    assert "--max-states" in result.err


@pytest.mark.parametrize(
    ("levels", "status"),
    [
        (["@.!", "@!"], 0),
        (["@!", TANGLED], 3),
        ([TANGLED, "@#!", "@!"], 1),
        (["@#!", RAGGED, TANGLED], 2),
    ],
)
def test_the_gravest_status_wins(run, write, levels, status):
    for index, level in enumerate(levels):
        write(f"{index}.txt", level)
    assert run("check . --jobs 1 --max-states 20").status == status


@pytest.fixture
def folder(write):
    for name, level in {
        "a.txt": CLEAN,
        "b.txt": RAGGED,
        "deep/c.txt": SOFTLOCK,
        "e.txt": "...!",
        "f.txt": "@!x",
        "notes.md": "not a level",
        ".hidden/g.txt": CLEAN,
    }.items():
        write(f"levels/{name}", level)
    return "levels"


def test_a_folder_is_checked_in_order_past_unreadable_files(run, folder):
    result = run(f"check {folder} missing.txt - --json --jobs 1", UNSOLVABLE)
    assert [(Path(record["file"]).name, kinds(record)) for record in result.records] == [
        ("a.txt", []),
        ("b.txt", ["unreadable"]),
        ("c.txt", ["softlock"]),
        ("e.txt", ["unreadable"]),
        ("f.txt", ["unreachable"]),
        ("missing.txt", ["unreadable"]),
        ("<stdin>", ["unsolvable"]),
    ]
    assert result.status == 2
    assert [line.split(":")[0] for line in result.err.splitlines()] == ["error", "error", "warning", "error"]


def test_processes_print_what_one_process_does(run, folder):
    line = f"check {folder} missing.txt - --fixes"
    assert run(f"{line} --jobs 2", UNSOLVABLE) == run(f"{line} --jobs 1", UNSOLVABLE)


def test_a_batch_ends_in_a_table(run, folder):
    out = run(f"check {folder} --jobs 1").out
    assert "a.txt: ok, cost 3 (6 × 1: 2 keys, 2 doors, 1 start, 1 goal)" in out
    rows = [line.split() for line in out.split("\n\n")[1].splitlines()[1:]]
    assert dict(rows) == {"ok": "1", "softlock": "1", "unreachable": "1", "unreadable": "2", "checked": "5"}


def test_an_empty_folder_never_passes(run):
    assert "no level file" in run("check .").error


def test_a_bad_legend_is_reported_once(run, write, folder):
    write("legend.toml", '[tiles]/"w" = "soild"')
    assert "legend.toml" in run(f"check {folder} --legend legend.toml").error


def test_only_a_map_checked_alone_gets_a_starter_legend(run):
    for name in ("a.tmx", "b.tmx"):
        Path(name).write_text(
            '<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">'
            '<objectgroup name="things"><object type="Chest" x="1" y="1"/></objectgroup></map>'
        )
    assert 'class = "Chest"' in run("check a.tmx").err
    assert ["gridbreach show" in line for line in run("check . --jobs 1").err.splitlines()] == [True, True]


def test_out_takes_one_level(run, folder):
    assert "--out draws one level" in run(f"check {folder} --out all.png").error


def test_a_scheduler_that_does_not_answer(run, monkeypatch):
    monkeypatch.setattr(pools, "CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        assert f"cannot reach a Dask scheduler at {address}" in run(f"check - --scheduler {address}", CLEAN).error


def test_a_scheduler_without_dask(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "[dask]" in run("check - --scheduler unused", CLEAN).error
