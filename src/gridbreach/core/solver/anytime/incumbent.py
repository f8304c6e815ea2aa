"""The cheapest win found so far. It bounds the exact search, and is the answer if that is cut short."""

from cython import cclass, cfunc, compiled, final, nogil
from cython import address, bint, const_double, const_int, declare, double, int as cint
from cython.cimports.libc.math import INFINITY

if not compiled:
    from ...containers.state_registry import OutOfStates
    from ...rules.objective import Objective
    from ...rules.operators import MOVE
    from ...rules.path import RawPath
    from ...rules.transitions import Rulebook
    from ..turns import WORK_PER_STATE, work_done
    from .shortener import Shortener

# A win with so many items and doors is *long*. It is seldom proven the cheapest, so improving it gets so many times
# the work; and since shortening keeps its doors, so many other wins are shortened too.
MANY_EVENTS = declare(const_int, 32)
LONG_WIN_SHARE = declare(const_double, 48)
MOST_RIVALS = declare(const_int, 12)


@final
@cclass
class Incumbent:
    path: RawPath
    # The win that is being shortened, or None; it need not be the cheapest yet.
    rival: RawPath
    rivals: cint
    shortener: Shortener

    @cfunc
    def cost(self) -> double:
        return INFINITY if self.path is None else self.path.cost

    @cfunc
    def offer(self, path: RawPath | None) -> cint:
        """Take a win, which is shortened next unless a better one is under way."""
        if path is not None and path.is_legal:
            if self.rival is None or path.cost < self.rival.cost:
                self.rival, self.shortener = path, None
            if self.path is None or path.cost < self.path.cost:
                self.path = path

    @cfunc
    def is_long(self) -> bint:
        return self.path is not None and len(self.path.actions) - self.path.actions.count(MOVE) > MANY_EVENTS

    @cfunc
    def share_of(self, work: double, max_states: double) -> double:
        return min(LONG_WIN_SHARE * work if self.is_long() else work, max_states * WORK_PER_STATE)

    @cfunc
    def wants_a_rival(self) -> bint:
        return self.rival is None and self.rivals <= MOST_RIVALS and self.is_long()

    @cfunc
    def shorten(self, rulebook: Rulebook, objective: Objective, work: double, size: double) -> double:
        """Spend up to so much work on the rival, with a spare rulebook and `size` bytes. Return the work left."""
        if self.rival is None:
            return work
        # One that is cut short is not fit to go on.
        shortener: Shortener = self.shortener
        self.shortener = None
        try:
            shortener = shortener or Shortener(rulebook, objective, self.rival, size)
            until = work + work_done(address(shortener.memory.interrupts))
            while True:
                with nogil:
                    has_improved = shortener.improves_within(until)
                if not has_improved:
                    break
                self.offer(shortener.path())
            work = until - work_done(address(shortener.memory.interrupts))
            self.shortener = None if shortener.is_finished else shortener
        except OutOfStates:
            work = 0
        if self.shortener is None:
            self.rival, self.rivals = None, self.rivals + 1
        return work
