"""Lets Ctrl-C stop a search that runs without the GIL."""

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.libc.time import CLOCKS_PER_SEC, clock

InterruptCheck = cython.struct(work=cython.longlong, looked=cython.longlong)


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
    interrupts.work = 0
    # Taking the GIL may mean waiting for another thread, so do it only every 20 ms.
    now: cython.longlong = clock()
    if interrupts.looked == 0:
        interrupts.looked = now
    elif not 0 <= now - interrupts.looked < CLOCKS_PER_SEC // 50:
        interrupts.looked = now
        with cython.gil:
            PyErr_CheckSignals()
