"""Stops a search that runs without the GIL: on Ctrl-C, or when its time is up."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from cython import ccall, cclass, cfunc, compiled, exceptval, final, freelist, gil, inline, nogil
from cython import NULL, address, bint, cast, declare, double, int as cint, longlong, p_void, pointer, struct
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.libc.math import INFINITY

if not compiled:
    from ._c_api import Py_tss_t, PyThread_tss_create, PyThread_tss_get, PyThread_tss_set, monotonic


class GaveUp(Exception):
    """A search has hit a limit. That says nothing about the answer."""


class OutOfTime(GaveUp):
    """A deadline has passed."""


# A moment on the monotonic clock, and the deadline that was already in force in the same thread, or NULL.
Expiry = struct(at=double, outer=p_void)

# Per thread, its innermost Expiry. It can be read without the GIL, and need not be handed from call to call.
CURRENT_EXPIRY = declare(Py_tss_t)
PyThread_tss_create(address(CURRENT_EXPIRY))


@final
@freelist(8)
@cclass
class Deadline:
    """Within `with Deadline(seconds)`, this thread's searches raise OutOfTime once that long has passed.

    The block then raises `error_for(that)` in its place, if there is such a function. With no `seconds` it only does
    that, for the deadlines round it, and any number of threads may use it at once.
    """

    expiry: Expiry
    is_set: bint
    error_for: Any

    def __init__(self, seconds: Any, error_for: Callable[[OutOfTime], Exception] | None = None) -> None:
        self.is_set, self.error_for = seconds is not None, error_for
        self.expiry.at = INFINITY if seconds is None else monotonic() + cast(double, seconds)

    def __enter__(self) -> None:
        if self.is_set:
            self.expiry.outer = PyThread_tss_get(address(CURRENT_EXPIRY))
            PyThread_tss_set(address(CURRENT_EXPIRY), address(self.expiry))

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if self.is_set:
            PyThread_tss_set(address(CURRENT_EXPIRY), self.expiry.outer)
        if error is not None and self.error_for is not None and isinstance(error, OutOfTime):
            raise self.error_for(error) from None

    def cancel(self) -> None:
        """Let it pass now. Any thread may call this."""
        self.expiry.at = -INFINITY

    def has_passed(self) -> bool:
        return monotonic() >= self.expiry.at


@ccall
@nogil
@exceptval(-1)
def check_deadline() -> cint:
    expiry = cast(pointer[Expiry], PyThread_tss_get(address(CURRENT_EXPIRY)))
    while expiry != NULL:
        if monotonic() >= expiry.at:
            with gil:
                raise OutOfTime
        expiry = cast(pointer[Expiry], expiry.outer)


@cfunc
@nogil
def has_deadline() -> bint:
    return PyThread_tss_get(address(CURRENT_EXPIRY)) != NULL


# The work counted since the last check and before it, and when signals were last looked for.
InterruptCheck = struct(work=longlong, earlier_work=longlong, looked=double)


@cfunc
@nogil
@inline
def count_work(interrupts: pointer[InterruptCheck], work: longlong) -> cint:
    """Count work, in units of about one cell visited, and now and then raise any pending interrupt."""
    interrupts.work += work
    if interrupts.work > 1 << 15:
        look_for_interrupt(interrupts)


@cfunc
@nogil
def look_for_interrupt(interrupts: pointer[InterruptCheck]) -> cint:
    interrupts.earlier_work += interrupts.work
    interrupts.work = 0
    check_deadline()
    # Taking the GIL may mean waiting for another thread, so do it only every 20 ms.
    now: double = monotonic()
    if interrupts.looked == 0:
        interrupts.looked = now
    elif now - interrupts.looked > 0.02:
        with gil:
            PyErr_CheckSignals()
        interrupts.looked = monotonic()


def paced(items: Iterable[Any]) -> Iterator[Any]:
    """Yield the items, and now and then raise any pending interrupt."""
    interrupts: InterruptCheck = InterruptCheck(0, 0, 0)
    for item in items:
        count_work(address(interrupts), 32)
        yield item
