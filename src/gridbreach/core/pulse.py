"""Lets Ctrl-C stop a search that runs without the GIL."""

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.libc.time import CLOCKS_PER_SEC, clock

Pulse = cython.struct(work=cython.longlong, looked=cython.longlong)


@cython.cfunc
@cython.nogil
@cython.inline
def beat(pulse: cython.pointer[Pulse], work: cython.longlong) -> cython.int:
    """Count work, in units of about one cell visited, and now and then raise any pending interrupt."""
    pulse.work += work
    if pulse.work > 1 << 15:
        look_for_interrupt(pulse)


@cython.cfunc
@cython.nogil
def look_for_interrupt(pulse: cython.pointer[Pulse]) -> cython.int:
    pulse.work = 0
    # Taking the GIL may mean waiting for another thread, so do it only every 20 ms.
    now: cython.longlong = clock()
    if pulse.looked == 0:
        pulse.looked = now
    elif not 0 <= now - pulse.looked < CLOCKS_PER_SEC // 50:
        pulse.looked = now
        with cython.gil:
            PyErr_CheckSignals()
