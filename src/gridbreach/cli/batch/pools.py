"""Where a batch runs: on this machine's cores, or on a Dask cluster."""

import logging
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, InvalidStateError, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from threading import Thread
from typing import Any

from ..exit import warn

CONNECT_SECONDS = 10
# ProcessPoolExecutor refuses more there.
MOST_JOBS_ON_WINDOWS = 61


@contextmanager
def local_pool(jobs: int) -> Iterator[Executor]:
    """Yield a pool of processes, since reading a small level and writing its report hold the GIL."""
    if sys.platform == "win32":
        jobs = min(jobs, MOST_JOBS_ON_WINDOWS)
    others = multiprocessing.active_children()
    pool = _Pool(jobs, multiprocessing.get_context("spawn"), _follow_parent)
    try:
        yield pool
    except BaseException as error:
        # A shutdown alone would wait for the searches under way.
        for worker in set(multiprocessing.active_children()).difference(others):
            worker.terminate()
        # One may have died halfway through a result, and the pool would wait for the rest while any writer is open.
        pool._result_queue._writer.close()  # type: ignore[attr-defined]
        if isinstance(error, BrokenExecutor):
            raise OSError("a worker process was killed, perhaps for memory; lower --jobs or --max-states") from None
        raise
    finally:
        pool.shutdown(cancel_futures=True)


class _Pool(ProcessPoolExecutor):
    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        # Workers start here and inherit the mask, so Ctrl-C cannot make a starting one print a traceback.
        with ExitStack() as undo:
            if hasattr(signal, "pthread_sigmask"):
                mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
                undo.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
            future = super().submit(fn, *args, **kwargs)
        future.__class__ = _Future
        return future


class _Future(Future[Any]):
    def set_exception(self, exception: BaseException | None) -> None:
        # Python 3.11 fails all the futures of a pool whose workers have died, and raises at one that was cancelled.
        with suppress(InvalidStateError):
            super().set_exception(exception)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it does, however that comes about."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    Thread(target=watch, daemon=True).start()


@contextmanager
def dask_cluster(address: str) -> Iterator[Executor]:
    """Yield the executor of the cluster whose scheduler is at this address."""
    try:
        distributed = import_module("distributed")
    except ImportError:
        raise ValueError('--scheduler needs Dask; install the extra, as in pip install ".[dask]"') from None

    with ExitStack() as undo:
        # Dask logs tracebacks for the troubles that it goes on to mend or to raise.
        logging.disable()
        undo.callback(logging.disable, logging.NOTSET)
        try:
            client = undo.enter_context(distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False))
        except (OSError, ValueError) as error:
            raise OSError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        if not client.nthreads():
            warn(f"the scheduler at {address} has no workers yet; waiting for one")
        try:
            yield client.get_executor()
        except distributed.KilledWorker:
            raise OSError("a level kept killing its Dask worker, perhaps for memory; lower --max-states") from None
        except CancelledError:
            raise OSError(f"lost the Dask scheduler at {address}") from None
