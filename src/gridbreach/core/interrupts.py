"""Stops a search that runs without the GIL: on Ctrl-C, or when its time is up."""

from cython import ccall, cclass, cfunc, compiled, exceptval, final, gil, inline, nogil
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
@cclass
class Deadline:
    """Within `with Deadline(seconds)`, this thread's searches raise OutOfTime once that long has passed."""

    expiry: Expiry

    def __init__(self, seconds: double) -> None:
        self.expiry.at = monotonic() + seconds

    def __enter__(self) -> None:
        self.expiry.outer = PyThread_tss_get(address(CURRENT_EXPIRY))
        PyThread_tss_set(address(CURRENT_EXPIRY), address(self.expiry))

    def __exit__(self, *_: object) -> None:
        PyThread_tss_set(address(CURRENT_EXPIRY), self.expiry.outer)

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
