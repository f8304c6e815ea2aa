import json
import os
import shutil
import tomllib
from pathlib import Path

import pytest
from formats.makers import MISREAD


def commands(result):
    return result.out.partition("\n\n")[0].splitlines()


def test_findings_warnings_and_errors_become_annotations(run, write):
    for name, level in {"a.txt": "@.!", "b.txt": "@#!", "c.txt": "A@!", "d.txt": "@.!/.?."}.items():
        write(f"levels/{name}", level)
    result = run("check levels --github --jobs 1")
    assert [line.split("::")[1] for line in commands(result)] == [
        "error file=levels/b.txt,title=unsolvable",
        "warning file=levels/c.txt,title=warning",
        "error file=levels/d.txt,line=2,col=2,title=unreadable",
    ]
    assert (result.status, result.err) == (2, "")


def test_strict_makes_a_warning_an_error(run):
    assert commands(run("check - --github --strict", "A@!"))[0].startswith("::error title=warning::<stdin>: door")


def test_fixes_are_notices(run):
    assert commands(run("check - --github --fixes", "@Aa!"))[1].startswith("::notice title=fix::")


@pytest.mark.skipif(os.name != "posix", reason="needs a file system that allows any name")
def test_names_stay_text(run, write):
    write("a,line=9::%0A\r\n::notice::b\x1b.txt", "@#!")
    write("::notice::clean.txt", "@!")
    (line,) = commands(run("check . --github --jobs 1"))
    assert line.startswith(
        r"::error file=a%2Cline=9%3A%3A%250A%0D%0A%3A%3Anotice%3A%3Ab\x1b.txt,title=unsolvable"
        r"::a,line=9::%250A%0D%0A::notice::b\x1b.txt: "
    )


def test_files_are_named_from_the_top_of_the_repository(run, write, monkeypatch):
    write("game/a.txt", "@#!")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(Path.cwd()))
    monkeypatch.chdir("game")
    assert run("check a.txt --github").out.startswith("::error file=game/a.txt,")


def test_annotations_are_not_mixed_with_json(run):
    assert "choose one" in run("check - --github --json", "@!").error


def test_an_error_is_marked_in_the_map_that_has_it(run):
    shutil.copytree(MISREAD / "github-game", ".", dirs_exist_ok=True)
    assert run("check game.toml --github").out.startswith("::error file=maps/a.tmx,line=9,col=3,title=unreadable::")


def test_past_what_github_shows_the_worst_come_first_and_the_rest_are_counted(run, write):
    for number in range(11):
        write(f"levels/{number}.txt", "!@>.")
    write("levels/y.txt", "@#!")
    write("levels/z.txt", "@?!")
    notice, *errors = commands(run("check levels --github --jobs 1"))
    assert notice.startswith("::notice title=left out::") and "3 more errors" in notice
    titles = [line.split("title=")[1].split("::")[0] for line in errors if line.startswith("::error")]
    assert titles == ["unreadable", "unsolvable", *["softlock"] * 11]


@pytest.mark.skipif(os.name != "posix", reason="needs a file system that allows any name")
@pytest.mark.parametrize("name", ["a\n::error::b", "a\r::error::b", "::error::b", " ::error::b", "##[error::b"])
@pytest.mark.parametrize("command", ["check", "check clean.txt --jobs 1", "route", "explore", "waves", "show"])
def test_a_file_name_starts_no_command_without_github_either(run, write, name, command):
    write("clean.txt", "@!")
    tiled = '<map width="1" height="1" tilewidth="8" tileheight="8" orientation="orthogonal"></map>'
    for suffix, text in ((".txt", "@A!"), (".txt", "@?"), (".tmx", tiled)):
        Path(name + suffix).write_text(text)
        _, out, err = run([*command.split(), name + suffix])
        assert "error::b" in err
        assert not [line for line in (out + err).splitlines() if line.lstrip().startswith("::") or "##[" in line]
    assert ('\ndefault = "floor"' in out + err) == ("clean.txt" not in command)


@pytest.mark.skipif(os.name != "posix", reason="needs a file system that allows any name")
@pytest.mark.parametrize("command", ["check --fixes --metrics", "check --roam", "route", "explore", "waves", "show"])
def test_a_line_break_in_the_name_of_a_map_stays_text(run, write, command):
    write("a\n::error::b.txt", ".<@.#$A/##!T###"), write("c\n::error::d.txt", "T>.#$")
    write("game.toml", 'maps = ["*.txt"]/[tiles]/"T" = "floor"/[[link]]/from = "T"/to = "T"')
    _, out, err = run(f"{command} game.toml")
    assert "a\\n::error::b" in out
    assert not [line for line in (out + err).splitlines() if line.lstrip().startswith("::")]


def test_a_name_that_holds_a_command_is_escaped_in_json_and_in_lines_to_paste(run, write):
    write("##[error]a.txt", ".<@!"), write("accepted.toml", "")
    out = run(["check", "##[error]a.txt", "--json"]).out
    assert "##[" not in out and "##[error]a.txt" in json.loads(out).values()
    out = run(["check", "##[error]a.txt", "--accepted", "accepted.toml"]).out
    [line] = [line for line in out.splitlines() if line.lstrip().startswith('"##')]
    assert "##[" not in out and list(tomllib.loads(line)) == ["##[error]a.txt"]
