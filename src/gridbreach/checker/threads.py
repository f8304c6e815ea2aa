"""The executor that batches use by default."""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from queue import SimpleQueue
from threading import Thread
from typing import Any


class DaemonThreads(Executor):
    """Threads that the interpreter does not wait for.

    Only the main thread hears Ctrl-C, so with `ThreadPoolExecutor` a program would stay until the searches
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
