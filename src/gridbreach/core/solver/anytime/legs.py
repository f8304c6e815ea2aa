"""The cheapest way from one stance to a cell, in a world that stands still."""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, bint, double, int as cint, pointer, sizeof, struct, uint, ulonglong

if not compiled:
    from ...containers.binary_heap import BinaryHeap, key_of
    from ...containers.growing_array import extend_to
    from ...containers.memory import Arena, IntVector
    from ...containers.state_registry import MemoryBudget, StateRegistry
    from ...interrupts import count_work
    from ...rules.operators import PRESS
    from ...rules.transitions import Move, Rulebook, is_free_entry, stance

LegLabel = struct(cost=double, parent=cint, way=cint, generation=cint)


@final
@cclass
class LegSearch:
    """Dijkstra's by the rulebook. It spends only on the cells in `opened`, and presses no switch on the way.

    What a leg picks up or spends is not counted meanwhile, so a leg must be played before it is trusted.
    """

    arena: Arena
    rulebook: Rulebook
    memory: MemoryBudget
    opened: StateRegistry
    stances: StateRegistry
    labels: pointer[LegLabel]
    generation: cint
    frontier: BinaryHeap

    def __init__(self, rulebook: Rulebook, memory: MemoryBudget) -> None:
        self.arena, self.rulebook, self.memory, self.frontier = Arena(), rulebook, memory, BinaryHeap()
        self.opened, self.stances = StateRegistry(1, memory), StateRegistry(1, memory)

    @cfunc
    @nogil
    @exceptval(-1)
    def begin(self, source: uint) -> cint:
        self.generation += 1
        self.frontier.size = 0
        self.offer(source, LegLabel(0, 0, 0, self.generation))

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def offer(self, at: ulonglong, label: LegLabel) -> cint:
        known = self.stances.count
        number = self.stances.add(address(at))
        if number > known:
            self.memory.spend(sizeof(LegLabel))
            extend_to(self.arena, address(self.labels), number + 1, sizeof(LegLabel))
        if number > known or self.labels[number].generation != self.generation or label.cost < self.labels[number].cost:
            self.labels[number] = label
            self.frontier.push(key_of(label.cost, True), 0, number)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def cell_of(self, label: cint) -> cint:
        return self.stances.packed(label)[0] >> 3

    @cfunc
    @nogil
    @exceptval(-1)
    def settle(self, target: cint) -> cint:
        """Return the next label in order of cost, or 0."""
        while self.frontier.size:
            key = self.frontier.entries[0].key
            label = self.frontier.pop()
            cost = self.labels[label].cost
            if key == key_of(cost, True):
                count_work(address(self.memory.interrupts), 24)
                for index in range(self.rulebook.successors(self.stances.packed(label)[0])):
                    move = self.rulebook.moves[index]
                    if move.cell == target or self.may_pass(move):
                        after: LegLabel = LegLabel(cost + move.cost, label, move.way, self.generation)
                        self.offer(stance(move.cell, move.arrival), after)
                return label
        return 0

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def may_pass(self, move: Move) -> bint:
        if move.action == PRESS:
            return self.rulebook.is_relaxed or not self.rulebook.changes(move)
        cell: ulonglong = move.cell
        return is_free_entry(move) or self.opened.find(address(cell)) != 0

    @cfunc
    @nogil
    @exceptval(-1)
    def add_leg(self, source: uint, target: cint, most: double, ways: IntVector) -> bint:
        """Append the ways of a leg that costs less than `most`, and tell whether there is one."""
        self.begin(source)
        label = self.settle(target)
        while label and self.labels[label].cost < most and self.cell_of(label) != target:
            label = self.settle(target)
        if not label or self.labels[label].cost >= most:
            return False
        first = ways.size
        while self.labels[label].parent:
            ways.push(self.labels[label].way)
            label = self.labels[label].parent
        for offset in range((ways.size - first) // 2):
            low, high = ways.items + first + offset, ways.items + ways.size - 1 - offset
            low[0], high[0] = high[0], low[0]
        return True
