"""The states of one question, each a stance and a world, numbered from 1 as they are first met."""

import cython

if not cython.compiled:
    from ..containers.state_registry import MemoryBudget, StateRegistry, pair
    from ..rules.objective import Objective
    from ..rules.transitions import Move, Rulebook, stance
    from ..rules.world import WorldRegistry


@cython.final
@cython.cclass
class StateSpace:
    """The rulebook holds one world at a time: `load` gives it a state's, and `after` stores what a move leads to."""

    rulebook: Rulebook
    objective: Objective
    memory: MemoryBudget
    worlds: WorldRegistry
    states: StateRegistry
    # The number of the world that the rulebook was last given.
    loaded: cython.int

    def __init__(self, rulebook: Rulebook, objective: Objective, memory: MemoryBudget) -> None:
        self.rulebook, self.objective, self.memory = rulebook, objective, memory
        self.worlds, self.states = WorldRegistry(memory), StateRegistry(1, memory)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def current_world(self) -> cython.int:
        if self.rulebook.world.is_changed or not self.loaded:
            self.loaded, self.rulebook.world.is_changed = self.worlds.add(self.rulebook.world), False
        return self.loaded

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def state_at(self, at: cython.uint) -> cython.int:
        """Return the state of a stance in the current world."""
        packed = pair(self.current_world(), at)
        return self.states.add(cython.address(packed))

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def stance_of(self, state: cython.int) -> cython.uint:
        return cython.cast(cython.uint, self.states.packed(state)[0])

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def load_world(self, world: cython.int) -> cython.int:
        if world != self.loaded or self.rulebook.world.is_changed:
            self.worlds.load(world, self.rulebook.world)
            self.loaded = world

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def load(self, state: cython.int) -> cython.int:
        self.load_world(self.states.packed(state)[0] >> 32)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def after(self, state: cython.int, move: Move) -> cython.int:
        self.load(state)
        self.objective.perform(self.rulebook, move)
        return self.state_at(stance(move.cell, move.arrival))

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def is_win(self, state: cython.int) -> cython.bint:
        self.load(state)
        return self.objective.is_win(self.rulebook, self.stance_of(state) >> 3)
