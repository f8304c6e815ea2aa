"""The states of one question, each a stance and a world, numbered from 1 as they are first met."""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, bint, cast, int as cint, uint

if not compiled:
    from ..containers.state_registry import MemoryBudget, StateRegistry, pair
    from ..rules.objective import Objective
    from ..rules.transitions import Move, Rulebook, stance
    from ..rules.world import World, WorldRegistry


@final
@cclass
class StateSpace:
    """The rulebook holds one world at a time: `load` gives it a state's, and `after` stores what a move leads to."""

    rulebook: Rulebook
    objective: Objective
    memory: MemoryBudget
    worlds: WorldRegistry
    states: StateRegistry
    # The number of the world that the rulebook was last given.
    loaded: cint

    def __init__(self, rulebook: Rulebook, objective: Objective, memory: MemoryBudget) -> None:
        self.rulebook, self.objective, self.memory = rulebook, objective, memory
        self.worlds, self.states = WorldRegistry(memory), StateRegistry(1, memory)

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def current_world(self) -> cint:
        if self.rulebook.world.is_changed or not self.loaded:
            self.loaded, self.rulebook.world.is_changed = self.worlds.add(self.rulebook.world), False
        return self.loaded

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def state_at(self, at: uint) -> cint:
        """Return the state of a stance in the current world."""
        packed = pair(self.current_world(), at)
        return self.states.add(address(packed))

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def find(self, world: World, at: uint) -> cint:
        """Return the state of a stance in some world, or 0 if it has not been met."""
        number = self.worlds.find(world)
        packed = pair(number, at)
        return self.states.find(address(packed)) if number else 0

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def world_of(self, state: cint) -> cint:
        return self.states.packed(state)[0] >> 32

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def stance_of(self, state: cint) -> uint:
        return cast(uint, self.states.packed(state)[0])

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def load_world(self, world: cint) -> cint:
        if world != self.loaded or self.rulebook.world.is_changed:
            self.worlds.load(world, self.rulebook.world)
            self.loaded = world

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def load(self, state: cint) -> cint:
        self.load_world(self.world_of(state))

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def after(self, state: cint, move: Move) -> cint:
        self.load(state)
        self.objective.perform(self.rulebook, move)
        return self.state_at(stance(move.cell, move.arrival))

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def is_win(self, state: cint) -> bint:
        self.load(state)
        return self.objective.is_win(self.rulebook, self.stance_of(state) >> 3)
