"""Ending a process together with the processes that it started."""

import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

if sys.platform == "win32":
    import ctypes
    from ctypes.wintypes import HANDLE

    @contextmanager
    def process_tree(process: subprocess.Popen[bytes]) -> Iterator[Callable[[], None]]:
        """Give the function that ends a new process and its descendants, which share a job object."""
        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = HANDLE
        job = HANDLE(kernel.CreateJobObjectW(None, None))
        kernel.AssignProcessToJobObject(job, HANDLE(int(vars(process)["_handle"])))

        def end() -> None:
            kernel.TerminateJobObject(job, 1)
            process.kill()

        try:
            yield end
        finally:
            kernel.CloseHandle(job)

else:

    @contextmanager
    def process_tree(process: subprocess.Popen[bytes]) -> Iterator[Callable[[], None]]:
        """Give the function that ends a process, started in a session of its own, and its descendants."""

        def end() -> None:
            # macOS refuses to signal a group that holds only finished processes.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            # Wrappers such as `timeout` start a group of their own, but stay in the session.
            for pid in _listed_processes():
                with suppress(ProcessLookupError, PermissionError):
                    if os.getsid(pid) == process.pid:
                        os.kill(pid, signal.SIGKILL)

        yield end

    def _listed_processes() -> list[int]:
        """Return the ids of all processes, on a system that lists them as Linux does."""
        with suppress(OSError):
            return [int(entry.name) for entry in os.scandir("/proc") if entry.name.isdigit()]
        return []
