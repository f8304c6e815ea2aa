"""What differs between systems: ending and measuring a process together with those that it started, and its stack."""

import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

STACK_BYTES = 512 << 20


class Usage(NamedTuple):
    """CPU seconds so far, and bytes of memory."""

    seconds: float
    memory: int


class ProcessTree(NamedTuple):
    """A process and its descendants. `usage` returns None where the system does not tell."""

    end: Callable[[], None]
    usage: Callable[[], Usage | None]


if sys.platform == "win32":
    import ctypes
    from ctypes.wintypes import HANDLE

    _BASIC_ACCOUNTING, _EXTENDED_LIMITS = 1, 9

    @contextmanager
    def process_tree(process: subprocess.Popen[bytes]) -> Iterator[ProcessTree]:
        """Follow a new process and its descendants, which share a job object."""
        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = HANDLE
        job = HANDLE(kernel.CreateJobObjectW(None, None))
        is_assigned = kernel.AssignProcessToJobObject(job, HANDLE(int(vars(process)["_handle"])))

        def end() -> None:
            kernel.TerminateJobObject(job, 1)
            process.kill()

        def usage() -> Usage | None:
            # One structure begins with the user and kernel time, in units of 100 ns; the other ends with peak memory.
            times, limits = (ctypes.c_uint64 * 6)(), (ctypes.c_uint64 * 18)()
            for kind, fields in ((_BASIC_ACCOUNTING, times), (_EXTENDED_LIMITS, limits)):
                if not (is_assigned and kernel.QueryInformationJobObject(job, kind, fields, 8 * len(fields), None)):
                    return None
            return Usage((times[0] + times[1]) / 1e7, limits[-1])

        try:
            yield ProcessTree(end, usage)
        finally:
            kernel.CloseHandle(job)

    @contextmanager
    def large_stack() -> Iterator[int]:
        """Give 0: on Windows the size of the stack is written in each executable."""
        yield 0

else:
    import resource

    @contextmanager
    def process_tree(process: subprocess.Popen[bytes]) -> Iterator[ProcessTree]:
        """Follow a process, started in a session of its own, and its descendants."""

        def end() -> None:
            # macOS refuses to signal a group that holds only finished processes.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            # Wrappers such as `timeout` start a group of their own, but stay in the session.
            for pid in _in_session(process.pid):
                with suppress(ProcessLookupError, PermissionError):
                    os.kill(pid, signal.SIGKILL)

        def usage() -> Usage | None:
            each = [found for pid in _in_session(process.pid) if (found := _usage_of(pid))]
            return Usage(sum(one.seconds for one in each), sum(one.memory for one in each)) if each else None

        yield ProcessTree(end, usage)

    @contextmanager
    def large_stack() -> Iterator[int]:
        """Let the processes started meanwhile recurse as deeply as a judge does. Give the bytes of their stack."""
        before = soft, hard = resource.getrlimit(resource.RLIMIT_STACK)
        if soft == resource.RLIM_INFINITY or soft >= STACK_BYTES:
            yield STACK_BYTES
            return
        with suppress(ValueError, OSError):
            wanted = STACK_BYTES if hard == resource.RLIM_INFINITY else min(STACK_BYTES, hard)
            resource.setrlimit(resource.RLIMIT_STACK, (wanted, hard))
        try:
            yield resource.getrlimit(resource.RLIMIT_STACK)[0]
        finally:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_STACK, before)

    def _in_session(leader: int) -> Iterator[int]:
        """Yield the ids of a session's processes, on a system that lists them as Linux does."""
        with suppress(OSError), os.scandir("/proc") as entries:
            for pid in (int(entry.name) for entry in entries if entry.name.isdigit()):
                with suppress(ProcessLookupError, PermissionError):
                    if os.getsid(pid) == leader:
                        yield pid

    def _usage_of(pid: int) -> Usage | None:
        with suppress(OSError, IndexError):
            # After the name: its own CPU time and its finished children's from field 11, and resident pages in 21.
            fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
            ticks, pages = sum(map(int, fields[11:15])), int(fields[21])
            return Usage(ticks / os.sysconf("SC_CLK_TCK"), pages * resource.getpagesize())
        return None
