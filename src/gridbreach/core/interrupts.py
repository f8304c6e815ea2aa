"""Stops a search that runs without the GIL: on Ctrl-C, or when its time is up."""

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.libc.math import INFINITY

if not cython.compiled:
    from ._c_api import Py_tss_t, PyThread_tss_create, PyThread_tss_get, PyThread_tss_set, monotonic


class GaveUp(Exception):
    """A search has hit a limit. That says nothing about the answer."""


class OutOfTime(GaveUp):
    """A deadline has passed."""


# A moment on the monotonic clock, and the deadline that was already in force in the same thread, or NULL.
Expiry = cython.struct(at=cython.double, outer=cython.p_void)

# Per thread, its innermost Expiry. It can be read without the GIL, and need not be handed from call to call.
CURRENT_EXPIRY = cython.declare(Py_tss_t)
PyThread_tss_create(cython.address(CURRENT_EXPIRY))


@cython.final
@cython.cclass
class Deadline:
    """Within `with Deadline(seconds)`, this thread's searches raise OutOfTime once that long has passed."""

    expiry: Expiry

    def __init__(self, seconds: cython.double) -> None:
        self.expiry.at = monotonic() + seconds

    def __enter__(self) -> None:
        self.expiry.outer = PyThread_tss_get(cython.address(CURRENT_EXPIRY))
        PyThread_tss_set(cython.address(CURRENT_EXPIRY), cython.address(self.expiry))

    def __exit__(self, *_: object) -> None:
        PyThread_tss_set(cython.address(CURRENT_EXPIRY), self.expiry.outer)

    def cancel(self) -> None:
        """Let it pass now. Any thread may call this."""
        self.expiry.at = -INFINITY

    def has_passed(self) -> bool:
        return monotonic() >= self.expiry.at


@cython.ccall
@cython.nogil
@cython.exceptval(-1)
def check_deadline() -> cython.int:
    expiry = cython.cast(cython.pointer[Expiry], PyThread_tss_get(cython.address(CURRENT_EXPIRY)))
    while expiry != cython.NULL:
        if monotonic() >= expiry.at:
            with cython.gil:
                raise OutOfTime
        expiry = cython.cast(cython.pointer[Expiry], expiry.outer)


@cython.cfunc
@cython.nogil
def has_deadline() -> cython.bint:
    return PyThread_tss_get(cython.address(CURRENT_EXPIRY)) != cython.NULL


# The work counted since the last check and before it, and when signals were last looked for.
InterruptCheck = cython.struct(work=cython.longlong, earlier_work=cython.longlong, looked=cython.double)


@cython.cfunc
@cython.nogil
@cython.inline
def count_work(interrupts: cython.pointer[InterruptCheck], work: cython.longlong) -> cython.int:
    """Count work, in units of about one cell visited, and now and then raise any pending interrupt."""
    interrupts.work += work
    if interrupts.work > 1 << 15:
        look_for_interrupt(interrupts)


@cython.cfunc
@cython.nogil
def look_for_interrupt(interrupts: cython.pointer[InterruptCheck]) -> cython.int:
    interrupts.earlier_work += interrupts.work
    interrupts.work = 0
    check_deadline()
    # Taking the GIL may mean waiting for another thread, so do it only every 20 ms.
    now: cython.double = monotonic()
    if interrupts.looked == 0:
        interrupts.looked = now
    elif now - interrupts.looked > 0.02:
        with cython.gil:
            PyErr_CheckSignals()
        interrupts.looked = monotonic()
