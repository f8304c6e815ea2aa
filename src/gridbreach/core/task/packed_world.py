"""What one play has used up, and the rules of entering a cell when the world remembers."""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, bint, cast, int as cint, p_ulonglong, uint, ulonglong, void
from cython.cimports.libc.string import memcpy, memset

if not compiled:
    from ..containers.memory import Arena, IntVector, take_words
    from ..containers.state_registry import MemoryBudget, StateRegistry, pair
    from ..domain.cell_codes import is_wall
    from .task import Task, has_bit, set_bit


@final
@cclass
class PackedWorld:
    """The one world that a search is looking at. It is stored as packed words and a number for its holes.

    A map may have a million walls and a play breaks a few, so holes are not bits. They are a list of cells in
    falling order, and equal lists have one number: that of (first cell, number of the rest) in `lists`.
    """

    arena: Arena
    task: Task
    # One word longer than the task needs, for the caller's use.
    packed: p_ulonglong
    holes: cint
    broken: cint
    lists: StateRegistry
    passed: IntVector

    def __init__(self, task: Task, memory: MemoryBudget) -> None:
        self.arena, self.task, self.lists, self.passed = Arena(), task, StateRegistry(1, memory), IntVector()
        self.packed = take_words(self.arena, task.words + 1)

    @cfunc
    @nogil
    @exceptval(-1)
    def begin(self) -> cint:
        """Become the world of a mover who stands at the start."""
        memset(self.packed, 0, 8 * self.task.words)
        self.holes = self.broken = 0
        for resource in range(self.task.resources):
            self.add(resource, self.task.counters[resource].held)
        self.enter(self.task.start)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def load(self, packed: p_ulonglong, holes: cint, broken: cint) -> void:
        memcpy(self.packed, packed, 8 * self.task.words)
        self.holes, self.broken = holes, broken

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def count(self, resource: cint) -> cint:
        counter = self.task.counters + resource
        return self.packed[counter.word] >> counter.shift & counter.mask

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def add(self, resource: cint, change: cint) -> void:
        counter = self.task.counters + resource
        count: ulonglong = min(self.count(resource) + change, counter.cap)
        self.packed[counter.word] = (
            self.packed[counter.word] & ~(counter.mask << counter.shift) | count << counter.shift
        )

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def breaks_left(self) -> cint:
        return min(self.task.breaks + self.count(0), self.task.most_breaks) - self.broken

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def first_hole(self, holes: cint) -> cint:
        return self.lists.packed(holes)[0] >> 32 if holes else 0

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def other_holes(self, holes: cint) -> cint:
        return cast(uint, self.lists.packed(holes)[0])

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_hole(self, cell: cint) -> bint:
        holes = self.holes
        while self.first_hole(holes) > cell:
            holes = self.other_holes(holes)
        return self.first_hole(holes) == cell

    @cfunc
    @nogil
    @exceptval(-1)
    def record_hole(self, cell: cint) -> cint:
        self.passed.size = 0
        holes = self.holes
        while self.first_hole(holes) > cell:
            self.passed.push(self.first_hole(holes))
            holes = self.other_holes(holes)
        self.passed.push(cell)
        while self.passed.size:
            entry = pair(self.passed.pop(), holes)
            holes = self.lists.add(address(entry))
        self.holes = holes

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_intact(self, cell: cint) -> bint:
        return is_wall(self.task.board.codes[cell]) and not self.is_hole(cell)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_closed(self, cell: cint) -> bint:
        """Tell whether a cell is a barrier that has not been opened."""
        operator = self.task.operators + self.task.operator_at[cell]
        return not has_bit(self.packed, operator.bit) if operator.is_door else self.is_intact(cell)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def can_enter(self, cell: cint) -> bint:
        operator = self.task.operators + self.task.operator_at[cell]
        if operator.is_door:
            return has_bit(self.packed, operator.bit) or self.count(operator.resource) >= operator.amount
        return not is_wall(self.task.board.codes[cell]) or self.breaks_left() > 0 or self.is_hole(cell)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def spends(self, cell: cint) -> bint:
        """Tell whether entering a cell uses up something that could run out."""
        operator = self.task.operators + self.task.operator_at[cell]
        if operator.is_door:
            return operator.consumes and not has_bit(self.packed, operator.bit)
        return not self.task.endless and self.is_intact(cell)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def changes_bits(self, cell: cint) -> bint:
        bit = self.task.operators[self.task.operator_at[cell]].bit
        if bit and not has_bit(self.packed, bit):
            return True
        entry = self.task.first_stop(cell)
        while entry and has_bit(self.packed, self.task.stop_bits.items[self.task.stop_chain.items[entry]]):
            entry = self.task.stop_chain.items[entry + 1]
        return entry != 0

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def update_bits(self, cell: cint) -> void:
        operator = self.task.operators + self.task.operator_at[cell]
        if operator.bit and not has_bit(self.packed, operator.bit):
            set_bit(self.packed, operator.bit)
            if not operator.is_door:
                self.add(operator.resource, 1)
                set_bit(self.packed, self.task.counters[operator.resource].found_bit)
            elif operator.consumes:
                self.add(operator.resource, -operator.amount)
        entry = self.task.first_stop(cell)
        while entry:
            set_bit(self.packed, self.task.stop_bits.items[self.task.stop_chain.items[entry]])
            entry = self.task.stop_chain.items[entry + 1]

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def enter(self, cell: cint) -> cint:
        self.update_bits(cell)
        if self.is_intact(cell):
            self.broken += 1
            self.record_hole(cell)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def allows_diagonal(self, here: cint, heading: cint) -> bint:
        """Tell whether the barriers as they are now allow a diagonal that open barriers would."""
        barred: cint = 0
        for side in range(heading, heading + 2):
            barred += self.task.all_open.bars(here, side) | self.is_closed(here + self.task.board.offsets[side & 3])
        return barred <= self.task.all_open.corners and not self.is_closed(here + self.task.board.offsets[heading])

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def has_made_all_stops(self) -> bint:
        for word in range(self.task.words):
            if self.task.all_stops[word] & ~self.packed[word]:
                return False
        return True
