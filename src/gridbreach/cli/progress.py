"""A sign of life on the terminal while one question takes long."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread

PATIENCE_SECONDS = 1.0
_REDRAW_SECONDS = 0.2


@contextmanager
def searching(timeout: float | None = None) -> Iterator[None]:
    """Count the seconds on standard error once the block has taken one, and wipe them as it ends."""
    if not sys.stderr.isatty():
        yield
        return
    done = Event()
    clock = Thread(target=_count_seconds, args=(done, timeout), daemon=True)
    clock.start()
    try:
        yield
    finally:
        done.set()
        clock.join()


def _count_seconds(done: Event, timeout: float | None) -> None:
    began, line = time.monotonic(), ""
    limit = "" if timeout is None else f" of {timeout:g}"
    with suppress(OSError):
        while not done.wait(_REDRAW_SECONDS if line else PATIENCE_SECONDS):
            line = f"searching: {time.monotonic() - began:.0f}{limit} s; Ctrl-C stops"
            print(f"\r{line}", end="", file=sys.stderr, flush=True)
        if line:
            # The terminal may have echoed ^C after the line.
            print(f"\r{' ' * (len(line) + 2)}\r", end="", file=sys.stderr, flush=True)
