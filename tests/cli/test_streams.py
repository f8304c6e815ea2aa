"""Standard streams that are closed or broken, and what Windows does differently."""

import errno
import json
import os
import subprocess
import sys
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from gridbreach.cli import streams
from gridbreach.cli.batch import pools

PROGRAM = [sys.executable, "-m", "gridbreach"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell and pipes")


@pytest.fixture
def shell(write):
    write("good.txt", "@.!")
    write("doubtful.txt", "@.!A")
    write("bad.txt", "@#!")
    write("case.in", "1 2/00")
    return lambda line: subprocess.run(["sh", "-c", f'exec "$@" {line}', "sh", *PROGRAM], capture_output=True)


@posix_only
@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("route bad.txt", 1),
        ("explore good.txt", 0),
        ("waves good.txt", 0),
        ("check good.txt", 0),
        ("check good.txt bad.txt --jobs 2", 1),
        ("show good.txt", 0),
        ("judge 2206 case.in", 0),
        ("stress 2206 -- echo 0", 1),
        ("--help", 0),
        ("show missing.txt", 2),
    ],
)
def test_the_status_is_the_answer_when_every_stream_is_closed(shell, line, status):
    assert shell(f"{line} <&- >&- 2>&-").returncode == status


@posix_only
def test_closed_output_is_no_error(shell):
    done = shell("check good.txt >&-")
    assert (done.returncode, done.stderr) == (0, b"")


@posix_only
def test_warnings_do_not_stray_into_the_output(shell):
    assert json.loads(shell("check doubtful.txt --json 2>&-").stdout)["ok"]


@posix_only
@pytest.mark.parametrize("line", ["route - --out new.png", "check -", "judge 2206"])
def test_reading_closed_input_is_an_error(shell, line):
    done = shell(f"{line} <&-")
    assert done.returncode == 2
    assert b"standard input is closed" in done.stderr


@posix_only
@pytest.mark.parametrize(
    ("stream", "line", "status"),
    [("stdout", "--help", 141), ("stderr", "check doubtful.txt --json", 0), ("stderr", "show missing.txt", 2)],
)
def test_a_pipe_that_nobody_reads(shell, stream, line, status):
    reading_end, writing_end = os.pipe()
    os.close(reading_end)
    with os.fdopen(writing_end, "wb") as pipe:
        assert subprocess.run([*PROGRAM, *line.split()], **{stream: pipe}).returncode == status


@pytest.mark.parametrize(
    ("platform", "filename", "status"), [("win32", None, 141), ("win32", "a?.png", 2), ("linux", None, 2)]
)
def test_a_closed_pipe_on_windows(run, monkeypatch, platform, filename, status):
    monkeypatch.setattr(streams, "sys", SimpleNamespace(**{**vars(sys), "platform": platform}))
    failing = Mock(side_effect=OSError(errno.EINVAL, "Invalid argument", filename))
    monkeypatch.setattr("gridbreach.cli.commands.route.print_json", failing)
    assert run("route - --json", "@!").status == status


@pytest.mark.parametrize(("platform", "workers"), [("win32", 61), ("linux", 100)])
def test_windows_gets_no_more_processes_than_it_allows(monkeypatch, platform, workers):
    monkeypatch.setattr(pools, "sys", SimpleNamespace(platform=platform))
    with pools.local_pool(100) as pool:
        assert pool._max_workers == workers
