import json
import socket
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

from gridbreach.cli.batch import pools
from gridbreach.core import OutOfTime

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
        *("ok", "solvable", "findings", "solution", "softlock", "stages", "backtracking"),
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


@pytest.mark.parametrize(("tries", "which"), [(0, "a single"), (1, "any other")])
def test_fixes_that_run_out_of_time_are_undecided(run, monkeypatch, tries, which):
    def run_out(flags):
        monkeypatch.setattr("gridbreach.checker.fixes.check_deadline", Mock(side_effect=[None] * tries + [OutOfTime]))
        return run(f"check - --fixes --timeout 60 {flags}", UNSOLVABLE)

    assert run("check - --fixes --timeout 60 --json", UNSOLVABLE).record["fixes_undecided"] is False
    record = run_out("--json").record
    assert (len(record["fixes"]), record["fixes_undecided"]) == (tries, True)
    for out in (run_out("").out, run_out("--github").out):
        assert f"undecided whether {which} edit helps: the search ran out of time" in out and "No single" not in out


def test_fixes_that_outgrow_their_limit_are_undecided(run):
    out = run("check - --fixes --max-states 1", TANGLED.replace("!", "A") + "/######!").out
    assert "unsolvable" in out and "edit helps: some edits were too hard to check." in out
    assert "fix: No single edit was found that helps." in run("check - --fixes", "@###!").out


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


def files_of(result):
    return [Path(record["file"]).name for record in result.records]


@pytest.mark.parametrize(
    ("patterns", "left"),
    [
        (["deep"], "abef"),
        (["deep/"], "abef"),
        (["./levels/deep"], "abef"),
        (["deep/*.txt", "[be].*"], "af"),
        (["eep", "a"], "abcef"),
    ],
)
def test_exclude_leaves_out_files_and_folders(run, folder, patterns, left):
    flags = [f"--exclude={pattern}" for pattern in patterns]
    assert files_of(run(["check", folder, "--json", "--jobs=1", *flags])) == [f"{name}.txt" for name in left]


def test_exclude_also_holds_for_files_that_a_shell_listed(run, folder):
    assert files_of(run("check levels/a.txt levels/b.txt --exclude b.* --json")) == ["a.txt"]


def test_excluding_everything_never_passes(run, folder):
    assert "no level" in run(f"check {folder} --exclude *.txt").error
    assert "no level" in run("check levels/a.txt --exclude *.txt").error


def test_requiring_a_key_that_the_level_lacks_is_a_warning(run):
    result = run("check - --require b --require k --json", "b@B!")
    assert result.err == "warning: <stdin>: --require names 'k', and the level has no such key\n"
    assert kinds(result.record) == ["skip"]


@pytest.mark.parametrize("flags", ["", "--json", "--github"])
def test_strict_fails_on_a_warning_and_on_nothing_less(run, flags):
    assert run(f"check - {flags}", "A@!").status == 0
    assert run(f"check - --strict {flags}", CLEAN).status == 0
    result = run(f"check - --strict {flags}", "A@!")
    assert result.status == 1
    assert "--strict allows no warning" in result.err


def test_strict_shows_which_levels_failed(run, write):
    write("a.txt", "A@!")
    write("b.txt", CLEAN)
    status, out, _ = run("check . --strict --jobs 1")
    assert (status, out.startswith("a.txt: warning, cost 1")) == (1, True)
    assert dict(map(str.split, out.split("\n\n")[1].splitlines()[1:])) == {"ok": "1", "warning": "1", "checked": "2"}
    assert run("check . missing.txt --strict --jobs 1").status == 2


@pytest.fixture
def project(write):
    """An LDtk project with one level that can be won and one that cannot."""

    def level(name, cells):
        layer = {"__identifier": "Map", "__type": "IntGrid", "__gridSize": 8, "__cWid": 3, "__cHei": 1}
        return {"identifier": name, "pxWid": 24, "pxHei": 8, "layerInstances": [{**layer, "intGridCsv": cells}]}

    rules = (f'[[match]]/value = {value}/tile = "{tile}"' for value, tile in enumerate(["start", "goal", "solid"], 1))
    write("legend.toml", "/".join(rules))
    text = json.dumps({"jsonVersion": "1.5.3", "levels": [level("Shut", [1, 3, 2]), level("Open", [1, 0, 2])]})
    return write("game.ldtk", text).read_text()


@pytest.mark.parametrize("path", ["game.ldtk", "-"])
def test_each_repeated_level_is_checked(run, project, path):
    line = f"check {path} --legend legend.toml --level Shut --level Open --level Shut --jobs 1"
    result = run(f"{line} --json", project)
    assert [(record["level"], record["ok"]) for record in result.records] == [("Shut", False), ("Open", True)]
    assert result.status == 1
    assert " (Open): ok, cost 2" in run(line, project).out


def test_other_commands_say_which_repeated_level_they_use(run, project):
    status, _, err = run("route game.ldtk --legend legend.toml --level Shut --level Open")
    assert status == 0
    assert "using --level Open" in err


@pytest.mark.parametrize("path", ["game.ldtk", "-"])
def test_levels_that_do_not_join_get_a_verdict_each(run, project, path):
    records = run(f"check {path} --legend legend.toml --json --jobs 1", project).records
    assert [(record["level"], record["ok"]) for record in records] == [("Shut", False), ("Open", True)]


@pytest.mark.parametrize("command", ["route", "explore", "waves", "check"])
def test_from_settles_a_map_with_several_starts(run, project, write, command):
    write("game.ldtk", project.replace("[1, 0, 2]", "[1, 1, 2]"))
    line = f"{command} game.ldtk --legend legend.toml --level Open --json"
    assert (run(line).status, run(f"{line} --from 1,0").status) == (2, 0)
