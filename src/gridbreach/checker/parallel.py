"""Mapping a function over a stream on an executor: in order, in bounded memory, with little cost per item.

A small level is checked faster than a task is sent, so items travel in chunks. A chunk's length follows how
long the last items took, and a worker hands back the rest of a chunk that turns out to be slow.
"""

import os
import pickle
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future
from dataclasses import dataclass
from functools import partial
from math import inf
from queue import SimpleQueue
from threading import Thread
from time import perf_counter, thread_time
from typing import Any, Generic, TypeVar

from gridbreach.core import Deadline

Item = TypeVar("Item")
Answer = TypeVar("Answer")

CHUNK_SECONDS = 0.05
OVERDUE_SECONDS = 0.5
CHUNK_ITEMS = 64
CHUNK_WEIGHT = 250_000
CHUNKS_PER_WORKER = 4


@dataclass
class Outcome(Generic[Answer]):
    """The answers to the first items of a chunk, and the error that the next one raised, if it did."""

    answers: list[Answer]
    error: Exception | None = None
    seconds: float = 0


class Chunk(Generic[Item, Answer]):
    """A task: calling it works through the items."""

    def __init__(self, work: Callable[[Item], Answer], items: list[Item]) -> None:
        self.work, self.items = work, items
        # It passes only if the chunk is cancelled, which then stops its search too.
        self.deadline = Deadline(inf)

    def __call__(self) -> Outcome[Answer]:
        outcome: Outcome[Answer] = Outcome([])
        # Processor time, so that waiting for the GIL does not make an item look slow.
        began = thread_time()
        for item in self.items:
            try:
                with self.deadline:
                    outcome.answers.append(self.work(item))
            except Exception as error:
                outcome.error = error
            outcome.seconds = thread_time() - began
            if outcome.error is not None or outcome.seconds > OVERDUE_SECONDS or self.deadline.has_passed():
                break
        return outcome

    def __dask_tokenize__(self) -> bytes:
        # Dask would give equal chunks one key, and cancelling one of them would then cancel the others.
        return os.urandom(16)

    def __reduce__(self) -> tuple[Any, ...]:
        # Dask unpickles a task several times on its way, so the items stay bytes until it is run.
        return partial, (_run_sealed, pickle.dumps((self.work, self.items)))


def _run_sealed(sealed: bytes) -> Outcome[Any]:
    return Chunk(*pickle.loads(sealed))()


def map_in_order(
    work: Callable[[Item], Answer],
    items: Iterable[Item],
    executor: Executor,
    weight: Callable[[Item], int],
    *,
    worth_sending: float = 0,
) -> Generator[Answer, None, None]:
    """Yield `work(item)` for each item. An error, from `work` or from `items`, is raised in its turn.

    While items average less than `worth_sending` seconds, they are worked on in this thread.
    """
    source = _Source(items, weight)
    window = CHUNKS_PER_WORKER * _worker_count(executor)
    pending: deque[tuple[Chunk[Item, Answer], Future[Outcome[Answer]]]] = deque()
    length, answered, seconds = 1, 0, 0.0
    try:
        while True:
            while len(pending) < window and not (pending and pending[0][1].done()):
                if not (taken := source.take(length)):
                    break
                start = _run_here if seconds < answered * worth_sending else executor.submit
                pending.append((chunk := Chunk(work, taken), start(chunk)))
            if not pending:
                break
            try:
                outcome = pending[0][1].result()
            except TypeError:
                # Dask's executor raises this if a worker dies just as its result arrives. The work's own errors
                # come inside an outcome, so it is safe to ask again.
                outcome = executor.submit(pending[0][0]).result()
            rest = pending.popleft()[0].items[len(outcome.answers) :]
            yield from outcome.answers
            if outcome.error is not None:
                raise outcome.error
            singles = [Chunk(work, [item]) for item in rest]
            pending.extendleft(reversed([(chunk, executor.submit(chunk)) for chunk in singles]))
            answered, seconds = answered + len(outcome.answers), seconds + outcome.seconds
            fitting = int(len(outcome.answers) * CHUNK_SECONDS / max(outcome.seconds, 1e-9))
            length = max(1, min(fitting, 2 * length, CHUNK_ITEMS))
    finally:
        for chunk, future in pending:
            future.cancel()
            chunk.deadline.cancel()
    if source.error is not None:
        raise source.error


def _run_here(task: Callable[[], Answer], /) -> Future[Answer]:
    future: Future[Answer] = Future()
    future.set_result(task())
    return future


def core_count() -> int:
    """Return how many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _worker_count(executor: Executor) -> int:
    # Executors do not tell their size, so ask the standard library's and Dask's in their own ways.
    if count := getattr(executor, "_max_workers", None):
        return int(count)
    nthreads = getattr(getattr(executor, "_client", None), "nthreads", dict)
    return max(sum(nthreads().values()), core_count())


class _Source(Generic[Item]):
    """Cuts a stream into chunks, and holds back its error until the items before it are answered."""

    def __init__(self, items: Iterable[Item], weight: Callable[[Item], int]) -> None:
        self._items = self._until_error(items)
        self._weight = weight
        self.error: Exception | None = None

    def take(self, length: int) -> list[Item]:
        chunk, weight, deadline = [], 0, perf_counter() + CHUNK_SECONDS
        for item in self._items:
            chunk.append(item)
            weight += self._weight(item)
            if len(chunk) == length or weight >= CHUNK_WEIGHT or perf_counter() > deadline:
                break
        return chunk

    def _until_error(self, items: Iterable[Item]) -> Iterator[Item]:
        try:
            yield from items
        except Exception as error:
            self.error = error


class DaemonThreads(Executor):
    """Threads that the interpreter does not wait for.

    With `ThreadPoolExecutor`, a program that ends without closing its iterator would stay until the searches
    under way had ended. Processes are no default either: they need a `__main__` guard in the user's script.
    """

    def __init__(self, count: int) -> None:
        self._max_workers = count
        self._threads: list[Thread] = []
        self._tasks: SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None] = SimpleQueue()

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        self._tasks.put((future, lambda: fn(*args, **kwargs)))
        if len(self._threads) < self._max_workers:
            self._threads.append(Thread(target=self._serve, name="gridbreach-check", daemon=True))
            self._threads[-1].start()
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        for _ in self._threads:
            self._tasks.put(None)
        if wait:
            for thread in self._threads:
                thread.join()

    def _serve(self) -> None:
        for future, task in iter(self._tasks.get, None):
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(task())
                except BaseException as error:
                    future.set_exception(error)
