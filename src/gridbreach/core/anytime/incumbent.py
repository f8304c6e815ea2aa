"""The cheapest win found so far. It bounds the exact search, and is the answer if that is cut short."""

import cython
from cython.cimports.libc.math import INFINITY

if not cython.compiled:
    from ..containers.state_registry import OutOfStates
    from ..domain.features import ANY_PLAY, EXCLUDED_CELLS, STOPS, Engine
    from ..rules.objective import Objective
    from ..rules.path import RawPath
    from ..rules.transitions import Rulebook
    from .shortener import Shortener
    from .turns import work_done

# A search for the cheapest win that takes long pauses to find some win, and to shorten it.
EARLY_WIN = cython.declare(Engine, Engine("early_win", ANY_PLAY & ~(STOPS | EXCLUDED_CELLS), "planner"))

# A win with so many items and doors is seldom proven the cheapest, so shortening it gets so many times the work.
MANY_EVENTS = cython.declare(cython.int, 48)
LONG_WIN_SHARE = cython.declare(cython.double, 32)


@cython.final
@cython.cclass
class Incumbent:
    path: RawPath
    shortener: Shortener
    is_shortest: cython.bint

    @cython.cfunc
    def cost(self) -> cython.double:
        return INFINITY if self.path is None else self.path.cost

    @cython.cfunc
    def offer(self, path: RawPath | None) -> cython.int:
        if path is not None and path.is_legal and (self.path is None or path.cost < self.path.cost):
            self.path, self.shortener, self.is_shortest = path, None, False

    @cython.cfunc
    def shorten(self, rulebook: Rulebook, objective: Objective, work: cython.double, size: cython.double) -> cython.int:
        """Spend so much more work on the win, with a fresh rulebook and `size` bytes."""
        if self.path is None or self.is_shortest:
            return 0
        # One that is cut short is not fit to go on.
        shortener: Shortener = self.shortener
        self.shortener = None
        try:
            shortener = shortener or Shortener(rulebook, objective, self.path, size)
            work *= LONG_WIN_SHARE if shortener.places.count + shortener.legs.opened.count > MANY_EVENTS else 1
            work += work_done(cython.address(shortener.memory.interrupts))
            while True:
                with cython.nogil:
                    has_improved = shortener.improves_within(work)
                if not has_improved:
                    break
                self.offer(shortener.path())
            self.shortener, self.is_shortest = shortener, shortener.is_finished
        except OutOfStates:
            self.is_shortest = True
