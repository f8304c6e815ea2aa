"""The cheapest win found so far. It bounds the exact search, and is the answer if that is cut short."""

import cython
from cython.cimports.libc.math import INFINITY

if not cython.compiled:
    from ..containers.state_registry import OutOfStates
    from ..rules.objective import Objective
    from ..rules.path import RawPath
    from ..rules.transitions import MOVE, Rulebook
    from .shortener import Shortener
    from .turns import TURN, WORK_PER_STATE, work_done


# A level that has needed the beam search is hard even to win. Finding some win then gets at least this much work.
LEAST_FINDING = cython.declare(cython.double, 64 * TURN)
# A win with so many items and doors is *long*. It is seldom proven the cheapest, so improving it gets so many times
# the work; and since shortening keeps its doors, so many other wins are shortened too.
MANY_EVENTS = cython.declare(cython.int, 32)
LONG_WIN_SHARE = cython.declare(cython.double, 48)
MOST_RIVALS = cython.declare(cython.int, 12)


@cython.final
@cython.cclass
class Incumbent:
    path: RawPath
    # The win that is being shortened, or None; it need not be the cheapest yet.
    rival: RawPath
    rivals: cython.int
    shortener: Shortener

    @cython.cfunc
    def cost(self) -> cython.double:
        return INFINITY if self.path is None else self.path.cost

    @cython.cfunc
    def offer(self, path: RawPath | None) -> cython.int:
        """Take a win, which is shortened next unless a better one is under way."""
        if path is not None and path.is_legal:
            if self.rival is None or path.cost < self.rival.cost:
                self.rival, self.shortener = path, None
            if self.path is None or path.cost < self.path.cost:
                self.path = path

    @cython.cfunc
    def is_long(self) -> cython.bint:
        return self.path is not None and len(self.path.actions) - self.path.actions.count(MOVE) > MANY_EVENTS

    @cython.cfunc
    def share_of(self, work: cython.double, max_states: cython.double) -> cython.double:
        return min(LONG_WIN_SHARE * work if self.is_long() else work, max_states * WORK_PER_STATE)

    @cython.cfunc
    def wants_a_rival(self) -> cython.bint:
        return self.rival is None and self.rivals <= MOST_RIVALS and self.is_long()

    @cython.cfunc
    def shorten(
        self, rulebook: Rulebook, objective: Objective, work: cython.double, size: cython.double
    ) -> cython.double:
        """Spend up to so much work on the rival, with a spare rulebook and `size` bytes. Return the work left."""
        if self.rival is None:
            return work
        # One that is cut short is not fit to go on.
        shortener: Shortener = self.shortener
        self.shortener = None
        try:
            shortener = shortener or Shortener(rulebook, objective, self.rival, size)
            until = work + work_done(cython.address(shortener.memory.interrupts))
            while True:
                with cython.nogil:
                    has_improved = shortener.improves_within(until)
                if not has_improved:
                    break
                self.offer(shortener.path())
            work = until - work_done(cython.address(shortener.memory.interrupts))
            self.shortener = None if shortener.is_finished else shortener
        except OutOfStates:
            work = 0
        if self.shortener is None:
            self.rival, self.rivals = None, self.rivals + 1
        return work
