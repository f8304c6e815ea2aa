"""The states of one question, each a cell and a world, and the moves between them."""

import cython

if not cython.compiled:
    from ..containers.state_registry import MemoryBudget, StateRegistry, pair
    from ..domain.goals import Goals
    from ..interrupts import count_work
    from ..rules.transitions import Move, Rulebook
    from ..rules.world import STOP_MADE, STOPS_MADE, WorldRegistry

# A move of the rulebook, and the state that it leads to.
Successor = cython.struct(state=cython.int, move=Move)


@cython.final
@cython.cclass
class StateSpace:
    """States are numbered from 1 as they are first met, so the start is state 1."""

    rulebook: Rulebook
    memory: MemoryBudget
    worlds: WorldRegistry
    states: StateRegistry
    # The number of the rulebook's current world.
    loaded: cython.int
    # The anchors from which the mover covers a goal, and the cells that a tour must cover.
    goals: Goals
    stops: Goals
    is_tour: cython.bint
    # What `expand` last found.
    successors: Successor[8]

    def __init__(
        self, rulebook: Rulebook, start: cython.int, goals: Goals, stops: Goals | None, memory: MemoryBudget
    ) -> None:
        self.rulebook, self.goals, self.stops, self.is_tour = rulebook, goals, stops, stops is not None
        self.memory, self.worlds, self.states = memory, WorldRegistry(memory), StateRegistry(1, memory)
        rulebook.begin(start)
        self.make_stops(start)
        self.loaded = self.worlds.add(rulebook.world)
        self.state_at(start, self.loaded)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def state_at(self, cell: cython.int, world: cython.int) -> cython.int:
        packed = pair(world, cell)
        return self.states.add(cython.address(packed))

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def cell_of(self, state: cython.int) -> cython.int:
        return cython.cast(cython.uint, self.states.packed(state)[0])

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def load(self, state: cython.int) -> cython.int:
        """Give the rulebook a state's world, and return its cell."""
        world: cython.int = self.states.packed(state)[0] >> 32
        if world != self.loaded or self.rulebook.world.is_changed:
            self.worlds.load(world, self.rulebook.world)
            self.loaded = world
        return self.cell_of(state)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def is_win(self, state: cython.int) -> cython.bint:
        if self.is_tour:
            self.load(state)
            if self.rulebook.world.get(STOPS_MADE) < self.stops.cells.size:
                return False
        return self.goals.holds(self.cell_of(state)) or (self.is_tour and not self.goals.cells.size)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def expand(self, state: cython.int) -> cython.int:
        """Write a state's successors to `successors`, and return their number."""
        size = self.rulebook.mover.size
        count_work(cython.address(self.memory.interrupts), 16 * size * size)
        count = self.rulebook.successors(self.load(state))
        for index in range(count):
            self.load(state)
            move = self.rulebook.moves[index]
            self.rulebook.perform(move)
            self.make_stops(move.cell)
            world = self.worlds.add(self.rulebook.world) if self.rulebook.world.is_changed else self.loaded
            self.successors[index] = Successor(self.state_at(move.cell, world), move)
        return count

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def make_stops(self, anchor: cython.int) -> cython.int:
        size = self.rulebook.mover.size if self.is_tour else 0
        for row in range(size):
            for column in range(size):
                stop = self.stops.index_of(anchor + row * self.rulebook.board.stride + column)
                if stop >= 0 and not self.rulebook.world.get(STOP_MADE + stop):
                    self.rulebook.world.set(STOP_MADE + stop, 1)
                    self.rulebook.world.add(STOPS_MADE, 1)
