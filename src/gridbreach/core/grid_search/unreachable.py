"""Stops a search whose goal cannot be reached, before it floods the map.

A kernel reports its work as it goes, and one that arrives soon pays for nothing else. Otherwise the check looks for
an enclosure round the goals, and asks the board's component labels. Those are made only once searches have failed.
"""

from contextlib import suppress

from cython import cclass, cfunc, compiled, exceptval, final, gil, inline, nogil
from cython import address, bint, const_int, declare, double, int as cint, longlong
from cython.cimports.libc.limits import LLONG_MAX
from cython.cimports.libc.math import ldexp

if not compiled:
    from ..containers.memory import IntVector, vector_of
    from ..domain.board import JOURNAL_SIZE
    from ..domain.engines import COMPONENT_LABELS, ENCLOSURE_SEARCH
    from ..domain.moves import MoveRules
    from ..interrupts import OutOfTime, count_work
    from .component_labels import ComponentLabels
    from .enclosure import EnclosureSearch
    from .passability import Passability

# A board of up to this many cells is flooded too quickly for the check to pay.
SMALLEST_CHECKED = declare(const_int, 1 << 13)
# The work, in cells of the fastest kernel, before the first check; and the square that it floods, 1 << 6 cells wide.
# Each later check waits for 32 times the work and doubles the width, so it costs ever less beside the search.
FIRST_CHECK = declare(const_int, 1024)
FIRST_SCALE = declare(const_int, 6)
LAST_SCALE = declare(const_int, 9)
# The cells that a check may flood: so many, and one more for each `WORK_PER_CELL` that the search has done.
FIRST_ALLOWANCE = declare(const_int, 1024)
WORK_PER_CELL = declare(const_int, 32)
# A question that has come through Python has already spent more than a check costs, so its first comes early.
EARLY_CHECK = declare(const_int, 128)
# A board is labelled when the work of failed searches adds up to this share of its cells.
LABELLING_SHARE = declare(double, 1.0 / 64)


@final
@cclass
class LabelCache:
    """What a board keeps for one variant of `Passability`: its labels, if any, and when to make new ones."""

    labels: ComponentLabels
    failed_work: double
    # How many labellings in a row have not explained the failure that they were made for.
    misses: cint

    @cfunc
    def separates(self, steps: Passability, goals: IntVector) -> bint:
        if self.labels is not None and not self.labels.catch_up(steps):
            self.labels = None
        return self.labels is not None and self.labels.separates(steps, goals)

    @cfunc
    def note_failure(self, steps: Passability, goals: IntVector, work: double) -> cint:
        if self.separates(steps, goals) or (self.labels is not None and self.labels.is_tight):
            return 0
        self.failed_work += work
        if self.failed_work < ldexp(LABELLING_SHARE * steps.board.size, self.misses):
            return 0
        self.labels, self.failed_work, self.misses = None, 0, self.misses + 1
        edits = steps.board.edits
        labels: ComponentLabels = ComponentLabels(steps)
        # Labels made during another thread's edit may match no state of the board.
        if steps.board.edits == edits:
            self.labels = labels
            self.misses *= not labels.separates(steps, goals)


@final
@cclass
class UnreachableCheck:
    """`watch` a question, let its kernels call `stops_after`, and then `finish`."""

    steps: Passability
    enclosures: EnclosureSearch
    starts: IntVector
    goals: IntVector
    is_watching: bint
    has_labels: bint
    work: longlong
    next_check: longlong
    # Set once it is sure that no goal can be reached.
    is_cut_off: bint

    def __cinit__(self) -> None:
        self.steps, self.enclosures = Passability(), EnclosureSearch()
        self.starts, self.goals, self.next_check = vector_of([0]), IntVector(), LLONG_MAX

    @cfunc
    @inline
    def watch(self, rules: MoveRules, budget: cint, start: cint, goals: list[int], first_check: cint) -> cint:
        self.work, self.is_cut_off, self.is_watching = 0, False, rules.board.size > SMALLEST_CHECKED
        if not self.is_watching:
            return 0
        self.steps.configure(rules, budget, start)
        self.starts.items[0], self.goals.size = start, 0
        for goal in goals:
            count_work(address(rules.interrupts), 1)
            self.goals.push(goal)
        self.next_check, self.has_labels = first_check, rules.board.components is not None
        self.enclosures.scale = FIRST_SCALE

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def until_next_check(self, most: cint) -> cint:
        """Return how much work a kernel that works in batches should do now."""
        return max(min(self.next_check - self.work, most), 1)

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def stops_after(self, work: longlong) -> bint:
        """Count a kernel's work, and tell whether it may as well stop."""
        self.work += work
        return self.work >= self.next_check and self.check()

    @cfunc
    @nogil
    @exceptval(-1)
    def check(self) -> bint:
        if self.has_labels:
            self.has_labels = False
            with gil:
                self.is_cut_off = self.labels_separate()
        if not self.is_cut_off and self.may_flood():
            self.is_cut_off = self.enclosures.encloses_all(self.steps, self.goals, True, self.starts)
        self.next_check = 32 * max(self.work, FIRST_CHECK)
        self.enclosures.scale = min(self.enclosures.scale + 1, LAST_SCALE)
        return self.is_cut_off

    @cfunc
    def is_plainly_cut_off(self, rules: MoveRules, start: cint, goals: list[int]) -> bint:
        """Make the first check by itself, with no search."""
        self.watch(rules, rules.breaks, start, goals, 0)
        is_cut_off: bint = self.is_watching and self.check()
        self.finish(False)
        return is_cut_off

    @cfunc
    @nogil
    @exceptval(-1)
    def start_is_enclosed(self) -> bint:
        """Only a kernel that searches from the goals need ask this. Any other soon runs out of cells."""
        if self.is_watching and self.may_flood():
            self.is_cut_off = self.enclosures.encloses_all(self.steps, self.starts, False, self.goals)
        return self.is_cut_off

    @cfunc
    @nogil
    @exceptval(check=False)
    def may_flood(self) -> bint:
        self.enclosures.allowance = FIRST_ALLOWANCE + self.work // WORK_PER_CELL
        return ENCLOSURE_SEARCH.accepts(self.steps.rules.features)

    @cfunc
    def labels_separate(self) -> bint:
        cache: LabelCache | None = self.steps.board.components.get(self.steps.variant)
        if cache is None or cache.labels is None or not COMPONENT_LABELS.accepts(self.steps.rules.features):
            return False
        # Catching up with many edits reads the whole board, and is needed only to trust a yes.
        is_far_behind: bint = self.steps.board.edits - cache.labels.edits > JOURNAL_SIZE
        if is_far_behind and not cache.labels.separates(self.steps, self.goals):
            return False
        return cache.separates(self.steps, self.goals)

    @cfunc
    @inline
    def finish(self, has_failed: bint) -> cint:
        """`has_failed` tells that a search with no bound on its cost found nothing."""
        if not self.is_watching:
            return 0
        # Only a failure that the first check did not prevent was dear enough to be worth labels.
        if has_failed and self.work >= (32 if self.is_cut_off else 1) * FIRST_CHECK:
            self.note_failure()
        self.is_watching, self.next_check = False, LLONG_MAX
        self.steps.rules = self.steps.board = self.steps.wiring = None

    @cfunc
    def note_failure(self) -> cint:
        if not COMPONENT_LABELS.accepts(self.steps.rules.features):
            return 0
        board = self.steps.board
        board.components = board.components or {}
        cache: LabelCache = board.components.setdefault(self.steps.variant, LabelCache())
        # The question has its answer, which a lack of time or room for labels must not take away.
        with suppress(OutOfTime, MemoryError):
            cache.note_failure(self.steps, self.goals, self.work)
