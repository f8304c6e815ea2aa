"""Running somebody's program once, with its time and output bounded."""

import errno
import os
import shutil
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from threading import Event, Thread
from typing import IO, Literal, NamedTuple

from .process_tree import process_tree

MOST_OUTPUT = 8 << 20
_KEPT_BYTES = 64 << 10
_WATCH_SECONDS = 0.02

Excess = Literal["time", "output", "abandoned"]


class Run(NamedTuple):
    """How a run ended.

    stopped_for: why we stopped it, or None if it ended by itself.
    output, errors: the beginning of its standard output, and the end of its standard error.
    """

    status: int
    stopped_for: Excess | None
    output: str
    errors: str
    seconds: float


class Program(NamedTuple):
    """A command, run without a shell, and the seconds that one run of it may take."""

    command: Sequence[str]
    time_limit: float

    def run(self, text: str, abandoned: Event) -> Run:
        """Feed it `text`. Setting `abandoned` stops it early. No process of its own outlives the call."""
        # Files, unlike pipes, cannot block: not when the program never reads, nor when its child lingers.
        with TemporaryFile() as stdin, TemporaryFile() as stdout, TemporaryFile() as stderr:
            stdin.write(text.encode())
            stdin.seek(0)
            process = self._start(stdin, stdout, stderr)
            began, ended = time.monotonic(), Event()
            stopped_for: Excess | None = None

            def watch() -> None:
                nonlocal stopped_for
                while not stopped_for and not ended.wait(_WATCH_SECONDS):
                    if abandoned.is_set():
                        stopped_for = "abandoned"
                    elif time.monotonic() - began > self.time_limit:
                        stopped_for = "time"
                    elif _size(stdout) + _size(stderr) > MOST_OUTPUT:
                        stopped_for = "output"
                end_tree()

            with process_tree(process) as end_tree:
                watchdog = Thread(target=watch)
                watchdog.start()
                try:
                    status = process.wait()
                finally:
                    ended.set()
                    watchdog.join()
            if not stopped_for and _size(stdout) + _size(stderr) > MOST_OUTPUT:
                stopped_for = "output"
            output, errors = _text(stdout, 0), _text(stderr, max(0, _size(stderr) - _KEPT_BYTES))
            return Run(status, stopped_for, output, errors, time.monotonic() - began)

    def _start(self, stdin: IO[bytes], stdout: IO[bytes], stderr: IO[bytes]) -> subprocess.Popen[bytes]:
        name, *arguments = self.command
        try:
            # Windows would not find a .cmd or .bat file by its bare name.
            command = [shutil.which(name) or name, *arguments]
            return subprocess.Popen(command, stdin=stdin, stdout=stdout, stderr=stderr, start_new_session=True)
        except OSError as error:
            raise ValueError(f"cannot run {name!r}: {_obstacle(name, error)}") from None


def _obstacle(name: str, error: OSError) -> str:
    is_file = False
    with suppress(OSError):
        is_file = Path(name).is_file()
    if is_file and isinstance(error, FileNotFoundError) and shutil.which(local := f".{os.sep}{name}"):
        if Path(name).name == name:
            return f"it is not on the PATH; write {local}"
        return "the interpreter that its first line names is missing"
    if is_file and error.errno in (errno.ENOENT, errno.EACCES, errno.ENOEXEC):
        return f"it is not an executable; compile it, or name its interpreter, as in -- python {name}"
    if isinstance(error, FileNotFoundError):
        hint = "; no shell is used, so do not quote the whole command" if " " in name else ""
        return f"there is no such program{hint}"
    return error.strerror or str(error)


def _size(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size


def _text(file: IO[bytes], offset: int) -> str:
    file.seek(offset)
    return file.read(_KEPT_BYTES).decode(errors="replace").replace("\r\n", "\n")
