"""What `check` prints about a batch: each level's entry as it comes, a progress bar, and a table."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import get_args

from gridbreach.checker.report import Kind

from .entries import Entry
from .status import Status, gravest


def print_batch(entries: Iterable[Entry], total: int, *, table: bool) -> Status:
    levels_with = Counter[str]()
    statuses = set()
    with _progress_bar(total) as advance:
        for entry in entries:
            entry.print()
            levels_with.update(entry.kinds)
            statuses.add(entry.status)
            advance()
    if table:
        _print_table(levels_with, total)
    return gravest(statuses)


def _print_table(levels_with: Counter[str], total: int) -> None:
    rows = [(kind, levels_with[kind]) for kind in ("ok", *get_args(Kind)) if levels_with[kind]]
    print(f"\n{'verdict':<12}{'levels':>9}")
    for label, count in [*rows, ("checked", total)]:
        print(f"{label:<12}{count:>9,}")
    if levels_with.keys() - {"ok", "undecided", "unreadable"}:
        print("\nCheck one level alone to see its findings on the map.")


@contextmanager
def _progress_bar(total: int) -> Iterator[Callable[[], None]]:
    """Give the function that counts one level as done. Only a terminal gets a bar."""
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    # Rich prints redirected lines above the bar, on its own stream, which is right only for a terminal.
    with Progress(
        "checking",
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        console=Console(stderr=True, soft_wrap=True, markup=False, emoji=False, highlight=False),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:
        task = bar.add_task("", total=total)
        yield lambda: bar.advance(task)
