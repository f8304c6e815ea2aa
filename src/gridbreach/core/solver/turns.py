"""Searches that take turns at one question. A turn is measured in work, not time, so that answers repeat."""

from cython import cfunc, compiled, exceptval, gil, inline, nogil
from cython import const_double, const_int, declare, double, int as cint, pointer, ulonglong

if not compiled:
    from ..containers.state_registry import OutOfStates
    from ..domain.engines import HEAD_START
    from ..interrupts import InterruptCheck

# What a search returns when its turn is over.
PAUSED = declare(const_int, -2)
# A few milliseconds, in the units of `count_work`.
TURN = declare(const_double, 400_000)
# How many turns A* takes at once before its first pause, if there is no deadline.
UNHURRIED_TURNS = declare(const_double, 16)
# How much work a search that keeps little in memory may do for each of `max_states`.
WORK_PER_STATE = declare(const_double, 200)


@cfunc
@nogil
@inline
@exceptval(check=False)
def work_done(interrupts: pointer[InterruptCheck]) -> double:
    return interrupts.earlier_work + interrupts.work


@cfunc
@nogil
@inline
def stop_past(most_work: double, interrupts: pointer[InterruptCheck]) -> cint:
    """End a search that has done more than so much work, wherever it is."""
    if work_done(interrupts) > most_work:
        with gil:
            raise OutOfStates


@cfunc
def first_turn(features: ulonglong) -> double:
    return TURN if HEAD_START.accepts(features) else 0
