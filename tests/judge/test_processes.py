import os
import signal
import subprocess
import sys
import time
from threading import Event

import pytest

from gridbreach.judge.stress.process import Program

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="uses signals and file locks")

# The child shares a lock on a file with its parent, so the lock is free only when both are gone.
PARENT_AND_CHILD = """
import fcntl, os, sys, time
lock = open(sys.argv[1], "a")
fcntl.flock(lock, fcntl.LOCK_SH)
if (child := os.fork()) == 0:
    time.sleep(600)
if sys.argv[3:]:
    os.setpgid(child, child)
print("started", file=lock, flush=True)
time.sleep(float(sys.argv[2]))
"""


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_free(path):
    import fcntl

    with path.open() as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
    return True


@pytest.fixture
def lock(tmp_path):
    (tmp_path / "lock").touch()
    return tmp_path / "lock"


def test_arguments_reach_the_program_untouched_by_a_shell():
    command = [sys.executable, "-c", "import sys; print(sys.argv[1], input())", "$HOME; *"]
    run = Program(command, 60).run("hello\n", Event())
    assert (run.status, run.stopped_for, run.output) == (0, None, "$HOME; * hello\n")


def test_a_program_need_not_read_its_input():
    run = Program([sys.executable, "-c", "print(7)"], 60).run("0" * 1_000_000, Event())
    assert (run.status, run.output) == (0, "7\n")


@posix_only
def test_a_child_does_not_outlive_a_program_that_ends(lock):
    run = Program([sys.executable, "-c", PARENT_AND_CHILD, str(lock), "0"], 60).run("", Event())
    assert (run.stopped_for, lock.read_text()) == (None, "started\n")
    eventually(lambda: is_free(lock))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not list a session's processes")
def test_a_child_in_a_group_of_its_own_is_ended_too(lock):
    run = Program([sys.executable, "-c", PARENT_AND_CHILD, str(lock), "0", "apart"], 60).run("", Event())
    assert (run.status, lock.read_text()) == (0, "started\n")
    eventually(lambda: is_free(lock))


@posix_only
def test_a_child_does_not_outlive_a_time_out(lock):
    run = Program([sys.executable, "-c", PARENT_AND_CHILD, str(lock), "600"], 0.5).run("", Event())
    assert run.stopped_for == "time"
    eventually(lambda: is_free(lock))


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_no_process_outlives_an_interrupted_stress_run(lock, name):
    number = getattr(signal, name)
    # A test runner in the background ignores SIGINT, and its children would inherit that.
    start = "import signal; signal.signal(2, signal.default_int_handler); from gridbreach.cli import main; main()"
    arguments = ["stress", "2206", "--seconds", "90", "--", sys.executable, "-c", PARENT_AND_CHILD, lock, "600"]
    with subprocess.Popen([sys.executable, "-c", start, *arguments], stderr=subprocess.PIPE) as stress:
        eventually(lock.read_text)
        os.kill(stress.pid, number)
        assert (stress.communicate()[1], stress.returncode) == (b"", 128 + number)
    eventually(lambda: is_free(lock))


def test_peak_memory_is_the_programs_own_and_not_its_parents():
    ballast = b"x" * (120 << 20)
    small, large = (
        Program([sys.executable, "-I", "-S", "-c", f"b'x' * int('{size}')"], 60, measured=True).run("", Event())
        for size in (1, 60 << 20)
    )
    assert small.memory < 40 << 20 < 60 << 20 < large.memory < len(ballast)


@posix_only
def test_a_measured_program_keeps_its_ending_and_is_charged_only_cpu_time():
    code = "import os, time; time.sleep(1); os.kill(os.getpid(), 9)"
    run = Program([sys.executable, "-I", "-S", "-c", code], 60, measured=True).run("", Event())
    assert (run.status, run.stopped_for) == (-9, None)
    assert run.seconds < 1


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not list a session's processes")
def test_a_measured_program_is_stopped_by_its_cpu_time():
    run = Program([sys.executable, "-I", "-S", "-c", "while True: pass"], 0.3, measured=True).run("", Event())
    assert run.stopped_for == "time"
    assert run.memory > 0


@pytest.mark.parametrize("encodings", [("utf-8", "utf-8"), ("cp949", "cp949"), ("utf-8", "cp949")])
def test_korean_error_output_is_readable(encodings):
    data = b"".join("배열의 범위를 벗어남\r\n".encode(encoding) for encoding in encodings)
    run = Program([sys.executable, "-c", f"import os; os.write(2, {data!r})"], 60).run("", Event())
    assert run.errors == "배열의 범위를 벗어남\n" * 2
