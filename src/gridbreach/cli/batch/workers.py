"""Deciding where each level of a batch is read and checked."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import TypeVar

from gridbreach.checker.parallel import core_count, map_in_order
from gridbreach.model.grid import Grid

from ..levels import Source
from ..streams import STANDARD_INPUT
from .job import Reader, Reading

Answer = TypeVar("Answer")


@contextmanager
def on_workers(
    work: Callable[[Reading], Answer],
    sources: list[Source],
    reader: Reader,
    jobs: int | None,
    scheduler: str | None,
) -> Iterator[Iterator[Answer]]:
    """Give the answer for each file, in order. Leaving the block ends the work that is left."""
    jobs = min(jobs or core_count(), len(sources))
    if scheduler is None and jobs == 1:
        yield map(work, map(reader.read, sources))
        return
    from .pools import dask_cluster, local_pool

    # A cluster shares no disk with us, and no worker shares our pipes.
    levels = (
        source if scheduler is None and _is_plain_file(source.path) else reader.read(source) for source in sources
    )
    with (
        local_pool(jobs) if scheduler is None else dask_cluster(scheduler) as executor,
        closing(map_in_order(partial(_read_and_do, reader, work), levels, executor, _cell_count)) as answers,
    ):
        yield answers


def _read_and_do(reader: Reader, work: Callable[[Reading], Answer], level: Source | Reading) -> Answer:
    return work(reader.read(level) if isinstance(level, Source) else level)


def _is_plain_file(path: str) -> bool:
    return path != STANDARD_INPUT and not path.startswith("/dev/") and Path(path).is_file()


def _cell_count(level: Source | Reading) -> int:
    grid = None if isinstance(level, Source) else level.content
    return grid.width * grid.height if isinstance(grid, Grid) else 0
