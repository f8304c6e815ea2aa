"""The pages that the commands write."""

import re
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from click.testing import CliRunner

from gridbreach.cli import main
from gridbreach.core import OutOfTime

expect = pytest.importorskip("playwright.sync_api").expect


@pytest.fixture
def run(desktop, monkeypatch):
    """Save some files, run a command that writes the page, open that, and return the exit status."""
    monkeypatch.chdir(desktop.path.parent)

    def run(line, files):
        for name, text in files.items():
            Path(name).write_text(text)
        result = CliRunner().invoke(main, [*line.split(), "--out", "page.html"], catch_exceptions=False)
        desktop.load("#summary:not(:empty), #errors li")
        return result.exit_code

    return run


def test_the_page_fails_what_strict_fails(desktop, run):
    files = {"a.txt": "@!", "b.txt": "@.!", "accepted.toml": '"a.txt"."0,0" = "stale"'}
    assert run("check a.txt b.txt --jobs 1 --accepted accepted.toml --strict", files) == 1
    expect(desktop.page.locator("#outcomes button")).to_have_text(["1 failed", "1 ok"])
    assert run("check a.txt b.txt --jobs 1 --accepted accepted.toml", files) == 0
    expect(desktop.page.locator("#outcomes button")).to_have_text(["2 ok"])


def test_under_watch_a_typo_takes_the_place_of_the_old_verdict(desktop, run, monkeypatch):
    def events(*_, **__):
        Path("accepted.toml").write_text('"a.txt')
        yield set()
        raise KeyboardInterrupt

    monkeypatch.setitem(sys.modules, "watchfiles", SimpleNamespace(watch=events))
    run("check a.txt --accepted accepted.toml --watch", {"a.txt": "@!", "accepted.toml": ""})
    expect(desktop.page.locator("#verdict")).to_have_text("The level cannot be checked.")
    expect(desktop.page.locator("#errors")).to_contain_text("accepted.toml: this is not valid TOML")
    expect(desktop.page.locator("#made")).to_have_text(re.compile(r"Checked at \d\d:\d\d:\d\d on "))


def test_the_page_of_one_level_has_its_warnings_its_line_to_accept_and_its_notes(desktop, run):
    files = {"a.txt": ".+@-+!$", "accepted.toml": '"a.txt"."6,0" = "<b>a lure</b>"'}
    run("check a.txt --accepted accepted.toml --require z", files)
    expect(desktop.page.locator("#warnings")).to_contain_text("the level has no such key")
    quoted = desktop.page.locator("#acceptance pre")
    expect(quoted).to_contain_text(['"a.txt"."1,0" = "softlock"', "6,0: <b>a lure</b>"])


def test_fixes_that_run_out_of_time_are_undecided(desktop, run, monkeypatch):
    monkeypatch.setattr("gridbreach.checker.fixes.check_deadline", Mock(side_effect=OutOfTime))
    run("check a.txt --fixes --timeout 60", {"a.txt": "@A!"})
    expect(desktop.page.locator("#on-fixes")).to_contain_text("It is undecided whether a single edit helps")


def test_an_answer_of_minus_one_claims_no_unlimited_breaks(desktop, run):
    run("judge 2206 in.txt", {"in.txt": "1 4\n0110\n"})
    desktop.page.keyboard.press("End")
    expect(desktop.page.locator("#inventory")).to_have_text("2 walls broken")
