"""Searches that take turns at one question. A turn is measured in work, not time, so that answers repeat."""

import cython

if not cython.compiled:
    from ..containers.state_registry import OutOfStates
    from ..domain.engines import HEAD_START
    from ..interrupts import InterruptCheck


# What a search returns when its turn is over.
PAUSED = cython.declare(cython.int, -2)
# A few milliseconds, in the units of `count_work`.
TURN = cython.declare(cython.double, 400_000)
# How many turns A* takes at once before its first pause, if there is no deadline.
UNHURRIED_TURNS = cython.declare(cython.double, 16)
# How much work a search that keeps little in memory may do for each of `max_states`.
WORK_PER_STATE = cython.declare(cython.double, 200)


@cython.cfunc
@cython.nogil
@cython.inline
@cython.exceptval(check=False)
def work_done(interrupts: cython.pointer[InterruptCheck]) -> cython.double:
    return interrupts.earlier_work + interrupts.work


@cython.cfunc
@cython.nogil
@cython.inline
def stop_past(most_work: cython.double, interrupts: cython.pointer[InterruptCheck]) -> cython.int:
    """End a search that has done more than so much work, wherever it is."""
    if work_done(interrupts) > most_work:
        with cython.gil:
            raise OutOfStates


@cython.cfunc
def first_turn(features: cython.ulonglong) -> cython.double:
    return TURN if HEAD_START.accepts(features) else 0
