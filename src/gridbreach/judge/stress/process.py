"""Running somebody's program once, with its time, memory and output bounded."""

import errno
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from threading import Event, Thread
from typing import IO, Literal, NamedTuple

from . import launcher
from .decoding import printed_text
from .process_tree import ProcessTree, Usage, process_tree

MOST_OUTPUT = 8 << 20
MOST_MEMORY = 2 << 30
_KEPT_BYTES = 64 << 10
_WATCH_SECONDS = 0.02
_USAGE_SECONDS = 0.1
# A program that mostly sleeps would take for ever to use up its CPU time.
_MOST_ELAPSED_PER_LIMIT = 12

Excess = Literal["time", "output", "memory", "abandoned"]


class Run(NamedTuple):
    """How a run ended.

    stopped_for: why we stopped it, or None if it ended by itself.
    output, errors: the beginning of its standard output, and the end of its standard error.
    seconds: the time that passed, or for a measured program its CPU time if that is less.
    memory: the peak in bytes, for a measured program on a system that tells.
    read_input: whether it read from the descriptor of its standard input.
    """

    status: int
    stopped_for: Excess | None
    output: str
    errors: str
    seconds: float
    time_limit: float
    memory: int | None = None
    read_input: bool = True


class Program(NamedTuple):
    """A command, run without a shell, and the seconds that one run of it may take.

    measured: whether to find its CPU time and peak memory, which takes a little longer.
    keeps_first_errors: keep the beginning of a long error output, and not its end, as suits a compiler.
    """

    command: Sequence[str]
    time_limit: float
    measured: bool = False
    keeps_first_errors: bool = False

    def run(self, text: str, abandoned: Event) -> Run:
        """Feed it `text`. Setting `abandoned` stops it early. No process of its own outlives the call."""
        # Files, unlike pipes, cannot block: not when the program never reads, nor when its child lingers.
        with TemporaryFile() as stdin, TemporaryFile() as stdout, TemporaryFile() as stderr, TemporaryFile() as figures:
            stdin.write(text.encode())
            stdin.seek(0)
            process = self._start(stdin, stdout, stderr, figures)
            with process_tree(process) as tree:
                watchdog = _Watchdog(tree, self.time_limit, (stdout, stderr), abandoned)
                watchdog.start()
                try:
                    status = process.wait()
                    seconds = time.monotonic() - watchdog.began
                finally:
                    watchdog.ended.set()
                    watchdog.join()
            usage = watchdog.usage if self.measured else None
            if _size(figures):
                code, cpu, memory = _text(figures, 0).split()
                status, usage = int(code), Usage(float(cpu), int(memory))
            return Run(
                status,
                watchdog.stopped_for or ("output" if watchdog.is_flooded() else None),
                _text(stdout, 0),
                _text(stderr, 0 if self.keeps_first_errors else max(0, _size(stderr) - _KEPT_BYTES)),
                min(seconds, usage.seconds) if usage else seconds,
                self.time_limit,
                usage.memory if usage else None,
                read_input=os.lseek(stdin.fileno(), 0, os.SEEK_CUR) > 0,
            )

    def _start(
        self, stdin: IO[bytes], stdout: IO[bytes], stderr: IO[bytes], figures: IO[bytes]
    ) -> subprocess.Popen[bytes]:
        name, *arguments = self.command
        # Windows would not find a .cmd or .bat file by its bare name.
        command = [shutil.which(name) or name, *arguments]
        inherited: list[int] = []
        if self.measured and sys.platform != "win32":
            inherited = [figures.fileno()]
            command = [sys.executable, "-I", "-S", launcher.__file__, str(figures.fileno()), *command]
        try:
            return subprocess.Popen(
                command, stdin=stdin, stdout=stdout, stderr=stderr, start_new_session=True, pass_fds=inherited
            )
        except OSError as error:
            raise ValueError(f"cannot run {name!r}: {_obstacle(name, error)}") from None


class _Watchdog(Thread):
    """Ends a process tree when it passes a limit, is abandoned, or has `ended` by itself."""

    def __init__(self, tree: ProcessTree, time_limit: float, outputs: Sequence[IO[bytes]], abandoned: Event) -> None:
        super().__init__()
        self.tree, self.time_limit, self.outputs, self.abandoned = tree, time_limit, outputs, abandoned
        self.began = self.last_asked = self.last_worked = time.monotonic()
        self.ended = Event()
        self.stopped_for: Excess | None = None
        self.usage: Usage | None = None

    def run(self) -> None:
        try:
            while not self.stopped_for and not self.ended.wait(_WATCH_SECONDS):
                self.stopped_for = self._excess()
            if sys.platform == "win32":
                self._update_usage()
        finally:
            self.tree.end()

    def is_flooded(self) -> bool:
        return sum(map(_size, self.outputs)) > MOST_OUTPUT

    def _excess(self) -> Excess | None:
        if self.abandoned.is_set():
            return "abandoned"
        if time.monotonic() - self.last_asked > _USAGE_SECONDS:
            self._update_usage()
        if self._is_late():
            return "time"
        if self.usage and self.usage.memory > MOST_MEMORY:
            return "memory"
        return "output" if self.is_flooded() else None

    def _update_usage(self) -> None:
        self.last_asked, before = time.monotonic(), self.usage or Usage(0, 0)
        if now := self.tree.usage():
            if now.seconds > before.seconds:
                self.last_worked = self.last_asked
            self.usage = Usage(max(now.seconds, before.seconds), max(now.memory, before.memory))

    def _is_late(self) -> bool:
        """Count CPU time where it is known, so that waiting for a busy machine is not held against a program."""
        now = time.monotonic()
        elapsed, idle = now - self.began, now - self.last_worked
        worked = min(elapsed, self.usage.seconds) if self.usage else 0
        return max(worked, idle, elapsed / _MOST_ELAPSED_PER_LIMIT) > self.time_limit


def _obstacle(name: str, error: OSError) -> str:
    is_file = False
    with suppress(OSError):
        is_file = Path(name).is_file()
    if is_file and isinstance(error, FileNotFoundError) and shutil.which(local := f".{os.sep}{name}"):
        if Path(name).name == name:
            return f"it is not on the PATH; write {local}"
        return "the interpreter that its first line names is missing"
    if is_file and error.errno in (errno.ENOENT, errno.EACCES, errno.ENOEXEC):
        return f"it is not an executable; compile it, or name its interpreter, as in -- ruby {name}"
    if isinstance(error, FileNotFoundError):
        hint = "; no shell is used, so do not quote the whole command" if " " in name else ""
        return f"there is no such program{hint}"
    return error.strerror or str(error)


def _size(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size


def _text(file: IO[bytes], offset: int) -> str:
    file.seek(offset)
    return printed_text(file.read(_KEPT_BYTES))
