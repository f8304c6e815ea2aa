import os
import sys
from pathlib import Path

import pytest

TWO_TRAPS = ".<@.>./##!###"


def kinds(findings):
    return [finding["kind"] for finding in findings]


def pasted(out):
    return "".join(f"{line}\n" for line in out.splitlines() if line.startswith('"'))


def test_one_accepted_softlock_hides_no_other(run):
    first = run("check - --accept 1,0 --json", TWO_TRAPS)
    assert (first.status, first.record["softlock"]["cost"], first.record["accepted"][0]["cells"]) == (1, 2, [[1, 0]])
    second = run("check - --accept 4,0 --json", TWO_TRAPS)
    assert (second.record["softlock"]["cost"], second.record["accepted"][0]["cells"], second.err) == (1, [[4, 0]], "")
    both = run("check - --accept 1,0 --accept 4,0", TWO_TRAPS)
    assert (both.status, both.out.count("softlock (accepted): ")) == (0, 2)
    assert "cannot be lost" not in both.out


@pytest.mark.parametrize(
    "name", ["a.txt", 'we"ird \\ na.me.txt' if os.name == "posix" else "we ird.txt", "é\u202e.txt"]
)
def test_pasting_what_is_printed_accepts_every_finding(run, write, name):
    write(f"levels/{name}", ".<@.>.#$/##!.b###"), write("levels/clean.txt", "@bB!")
    file = write("team/accepted.toml", "")
    line = "check levels --require b --jobs 1 --accepted team/accepted.toml"
    for _ in range(2):
        result = run(line)
        assert result.status == 1
        file.write_text(file.read_text("utf-8") + pasted(result.out), "utf-8")
    result = run(f"{line} --json")
    assert result.status == 0
    assert "matches no" not in result.err
    accepted = sorted(kinds(record["accepted"]) for record in result.records)
    assert accepted == [[], ["softlock", "softlock", "skip", "unreachable"]]
    assert "softlock (accepted): Stepping" in run(line).out
    assert "title=skip (accepted)" in run(f"{line} --github").out


def test_an_entry_that_matches_nothing_is_a_warning(run, write):
    write("a.txt", "@bB!"), write("other.txt", "@!")
    lines = ['"a.txt"."1,0"', '"a.txt"."9,9"', '"a.txt".skip.b', '"gone.txt"."0,0"', '"other.txt"."0,0"']
    write("accepted.toml", "/".join(f'{line} = "note"' for line in lines))
    status, _, err = run("check a.txt --require b --accepted accepted.toml")
    assert (status, err.count("matches no finding"), len(err.splitlines())) == (0, 3, 4)
    assert "there is no level 'gone.txt'" in err
    assert run("check a.txt --accepted accepted.toml --strict").status == 1


def test_an_accept_flag_need_match_in_only_one_level(run, write):
    write("levels/a.txt", TWO_TRAPS), write("levels/b.txt", "@!")
    err = run("check levels --jobs 1 --accept 4,0 --accept 3,0").err
    assert err == "warning: --accept 3,0 matches no finding; remove it\n"


def test_nothing_is_called_stale_while_the_level_is_unsolvable(run):
    assert run("check - --accept 0,0", "@#!").err == ""


@pytest.mark.parametrize(
    "text", ["a = ", "a = 1", "a.skip = 1", 'a.here = "note"', 'a."1,0" = 1', 'a."1,0" = ""/a."1,0" = ""']
)
def test_a_broken_file_is_refused(run, write, text):
    write("accepted.toml", text)
    assert run("check - --accepted accepted.toml", "@!").error.startswith("error: accepted.toml: ")


def test_a_folder_is_saved_as_one_page(run, write):
    write("levels/trap.txt", TWO_TRAPS), write("levels/good.txt", "@!"), write("levels/bad.txt", "@?")
    Path("accepted.toml").write_text('"levels/trap.txt"."1,0" = ""')
    assert run("check levels --jobs 2 --fixes --accepted accepted.toml --out report.html").status == 2
    page = Path("report.html").read_text("utf-8")
    assert all(words in page for words in ("trap.txt: failed", "good.txt: ok", "bad.txt: unreadable", "(accepted)"))
    assert ".html" in run("check levels --out report.png").error


def test_a_level_may_be_accepted_as_lacking_a_required_key(run, write):
    write("a.txt", "@!")
    Path("accepted.toml").write_text(pasted(run("check a.txt --require boss").out))
    assert run("check a.txt --require boss --accepted accepted.toml --strict")[::2] == (0, "")


@pytest.mark.parametrize("entry", ["../levels/a (1).txt", "./../levels/../levels//a (1).txt", "{}/levels/a (1).txt"])
@pytest.mark.parametrize("argument", ["levels", "team/../levels", "{}/levels"])
def test_an_entry_is_honoured_however_its_path_is_spelt(run, write, tmp_path, entry, argument):
    write("levels/a (1).txt", TWO_TRAPS)
    lines = f'"{entry.format(tmp_path.as_posix())}"."1,0" = ""\n"../team/../levels/a (1).txt"."4,0" = ""'
    write("team/accepted.toml", "").write_text(lines, "utf-8")
    assert run(["check", argument.format(tmp_path), "--accepted", "team/accepted.toml", "--strict"])[::2] == (0, "")


@pytest.mark.parametrize("entry", ["levels", "levels/../a.txt", "levels/a.txt\\u0000", "\\\\ud800", "<stdin>"])
def test_an_entry_that_names_no_file_is_a_warning(run, write, entry):
    write("levels/a.txt", "@!")
    Path("accepted.toml").write_text(f'"{entry}"."1,0" = ""')
    assert "there is no level" in run("check levels --accepted accepted.toml").err


@pytest.mark.parametrize("game", ["", '/[tiles]/"T" = "floor"/[[link]]/from = "T"/to = "T"'])
def test_an_entry_for_a_map_that_is_gone_from_its_game_is_a_warning(run, write, game):
    write("a.txt", "T@!" if game else "@!"), write("b.txt", "T!" if game else "@!")
    write("game.toml", f'maps = ["*.txt"]{game}')
    write("accepted.toml", '"game.toml (old)"."1,0" = ""' + '/"game.toml (b)"."0,0" = ""' * bool(game))
    (warning,) = run("check game.toml --jobs 1 --accepted accepted.toml").err.splitlines()
    assert "there is no level 'game.toml (old)'" in warning
    assert "there is no level" not in run("check game.toml --level a --accepted accepted.toml").err


def test_standard_input_has_entries_too(run, write):
    write("team/accepted.toml", '"<stdin>"."1,0" = ""/"<stdin>"."4,0" = ""')
    assert run("check - --accepted team/accepted.toml", TWO_TRAPS)[::2] == (0, "")


def test_lines_that_are_left_out_are_counted(run, write):
    write("a.txt", "@!#" + "$" * 130)
    offer = run("check a.txt").out.partition("accepted.toml:\n")[2]
    assert offer.endswith('\n# "a.txt" has 30 more lines; paste these and check again to get the next\n')
    Path("accepted.toml").write_text(offer)
    rest = run("check a.txt --accepted accepted.toml").out.partition("accepted.toml:\n")[2]
    Path("accepted.toml").write_text(offer + rest)
    assert (rest.count("\n"), run("check a.txt --accepted accepted.toml --strict").status) == (30, 0)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a file system that allows any bytes")
@pytest.mark.parametrize("level", ["caf\udce9.txt", "game.toml"])
def test_a_name_that_is_not_utf8_can_be_accepted(run, write, level):
    write("caf\udce9.txt", "@!#$" if level.endswith("txt") else "T#$"), write("b.txt", "T@!")
    write("game.toml", 'maps = ["*.txt"]/[tiles]/"T" = "floor"/[[link]]/from = "T"/to = "T"')
    Path("accepted.toml").write_text(pasted(run(["check", level]).out), "utf-8")
    assert "caf\\\\udce9" in Path("accepted.toml").read_text("utf-8")
    assert run(["check", level, "--accepted", "accepted.toml"])[::2] == (0, "")


def test_a_cell_that_two_findings_share_has_one_line(run, write):
    write("a.txt", "@CT"), write("b.txt", "T.")
    tiles = '[tiles]/"T" = "floor"/"C" = { kind = "loot", solid = true, needs = "a" }'
    write("game.toml", f'maps = ["*.txt"]/{tiles}/[[link]]/from = "T"/to = "T"')
    file = write("accepted.toml", "")
    first = run(line := "check game.toml --roam --accepted accepted.toml")
    file.write_text(pasted(first.out))
    assert "has 2 findings" in first.out and run(line).status == 0
