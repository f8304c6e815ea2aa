"""What only a real process shows."""

import os
import signal
import subprocess
import sys
from importlib.metadata import version

import pytest

PROGRAM = [sys.executable, "-m", "gridbreach"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and pipes")


def test_version():
    assert subprocess.check_output([*PROGRAM, "--version"], text=True) == f"gridbreach {version('gridbreach')}\n"


def test_help_lists_every_command(run):
    status, out, _ = run("--help")
    assert status == 0
    listed = [line.split()[0] for line in out.partition("Commands:\n")[2].splitlines()]
    assert listed == ["route", "explore", "waves", "check", "show", "judge", "stress"]


def test_starting_imports_nothing_heavy():
    script = "import sys, gridbreach.cli.commands.judge, gridbreach.cli.commands.route; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "rich", "PIL", "importlib.metadata", "distributed"} & set(modules)


def test_an_ascii_terminal_still_gets_the_answer():
    environment = {**os.environ, "PYTHONIOENCODING": "ascii"}
    out = subprocess.check_output([*PROGRAM, "route", "-"], input=b"@.!", env=environment)
    assert b"costs 2" in out


def test_out_is_not_written_over_a_redirected_input(tmp_path):
    level = tmp_path / "level.html"
    level.write_text("@.!")
    with level.open() as stdin:
        done = subprocess.run([*PROGRAM, "route", "-", "--out", level], stdin=stdin, capture_output=True)
    assert (done.returncode, level.read_text()) == (2, "@.!")


@posix_only
@pytest.mark.parametrize(("flags", "colour"), [([], "0"), ([], "1"), (["--json"], "0")])
def test_a_closed_pipe_ends_quietly(flags, colour, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", colour)
    reading_end, writing_end = os.pipe()
    os.close(reading_end)
    with os.fdopen(writing_end, "wb") as pipe:
        done = subprocess.run([*PROGRAM, "route", "-", *flags], input=b"@.!", stdout=pipe, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (141, b"")


@posix_only
@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, -signal.SIGTERM)])
def test_a_signal_ends_a_batch_and_its_workers(tmp_path, number, status):
    # The output overfills the pipe, so the batch cannot finish before the signal comes.
    for index in range(60):
        (tmp_path / f"{index}.txt").write_text("@" + "." * 500 + "!")
    with subprocess.Popen(
        [*PROGRAM, "check", tmp_path, "--json", "--jobs", "2"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert process.stdout.readline().startswith(b"{")
        process.send_signal(number)
        # The workers hold the pipes too, so these close only when all have gone.
        _, err = process.communicate(timeout=120)
    assert process.returncode == status
    assert b"Traceback" not in err


def test_ctrl_c_is_quiet_when_waiting_tasks_were_cancelled():
    script = """
import time
from gridbreach.cli.batch.pools import local_pool
with local_pool(1) as pool:
    pool.submit(abs, 0).result()
    futures = [pool.submit(time.sleep, 60) for _ in range(8)]
    assert futures[-1].cancel()
    # The pool is to notice the dead workers before it is told to shut down.
    shutdown = pool.shutdown
    pool.shutdown = lambda **options: (futures[0].exception(), shutdown(**options))
    raise SystemExit(130)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (130, b"")


@posix_only
def test_ctrl_c_does_not_wait_for_a_result_that_was_half_sent():
    script = """
import os, time
from gridbreach.cli.batch.pools import local_pool
with local_pool(1) as pool:
    pool.submit(abs, 0).result()
    os.write(pool._result_queue._writer.fileno(), (1000).to_bytes(4))
    while pool._result_queue._reader.poll():
        time.sleep(0.01)
    raise SystemExit(130)
"""
    assert subprocess.run([sys.executable, "-c", script], timeout=60).returncode == 130
