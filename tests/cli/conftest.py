import json
from pathlib import Path
from typing import NamedTuple

import pytest
from click.testing import CliRunner

from gridbreach.cli import main


def _not_json(word):
    raise AssertionError(f"{word} is not JSON")


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line, parse_constant=_not_json) for line in self.out.splitlines()]

    @property
    def record(self):
        (only,) = self.records
        return only

    @property
    def error(self):
        """The one line of a run that was refused."""
        assert (self.status, self.out) == (2, ""), self
        (line,) = self.err.splitlines()
        assert line.startswith("error: ")
        assert "a bug in gridbreach" not in line
        return line


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run a command line in an empty folder. `level` goes to standard input, with "/" between its rows."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)

    def run(line, level=""):
        words = line.split() if isinstance(line, str) else line
        result = CliRunner().invoke(main, words, input=level.replace("/", "\n"), catch_exceptions=False)
        return Run(result.exit_code, result.stdout, result.stderr)

    return run


@pytest.fixture
def write(run):
    """Write a file in the folder that `run` works in."""

    def write(name, rows):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(rows.replace("/", "\n") + "\n", encoding="utf-8")
        return path

    return write
