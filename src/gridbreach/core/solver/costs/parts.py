"""What plugs into the best-first search: one source of successors, and any number of bounds and prunings.

None of them needs the others, or the contracted graph. So a mechanic that the contraction does not fit can bring its
own successors, a dead-end test as a bound that is infinite, or a pruning.
"""

from cython import cclass, cfunc, compiled, exceptval, inline, nogil
from cython import address, bint, double, int as cint, longlong, pointer, sizeof, struct, uchar, uint

if not compiled:
    from ...containers.growing_array import extend_to
    from ...containers.memory import Arena, IntVector
    from ...explicit.state_space import StateSpace
    from ...rules.transitions import Move
    from ..play import Play, Site

# A way from a stance that ends in `move`, and is the cheapest such. Only that last move may change the world. It is
# risky unless the mover can surely come back, and so cannot have lost by where it went. `site` is the one that it
# enters, if that is at hand; or else NULL.
Successor = struct(move=Move, cost=double, is_risky=bint, site=pointer[Site])

# The best way found to a state: as the successor `choice` of the state `parent`.
SearchNode = struct(
    cost=double,
    parent=cint,
    choice=cint,
    breaks=cint,
    # How many walls away from any mechanic it has entered since it last changed anything else.
    recent_breaks=uchar,
    # Whether that successor is risky.
    is_risky=uchar,
    is_met=uchar,
    is_closed=uchar,
)


@cclass
class Successors:
    arena: Arena
    play: Play
    # What `generate` last found, and the work that it has done in all.
    found: pointer[Successor]
    count: cint
    work: longlong

    @cfunc
    @nogil
    @exceptval(-1)
    def generate(self, at: uint) -> cint:
        """List the successors of a stance in the play's world, always in the same order, and return their number."""

    @cfunc
    @exceptval(-1)
    def spell_out(self, at: uint, choice: cint, cells: IntVector) -> cint:
        """Add the cells of a successor that has just been generated to a path that stands at that stance."""

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def add(self, successor: Successor) -> cint:
        extend_to(self.arena, address(self.found), self.count + 1, sizeof(Successor))
        self.found[self.count] = successor
        self.count += 1


@cclass
class Bound:
    """A lower bound on the cost that is left. A search goes by the greatest in a chain."""

    next: Bound  # noqa: F821

    @cfunc
    @nogil
    @exceptval(-1)
    def estimate(self, space: StateSpace, at: uint, recent_breaks: cint) -> double:
        """Bound the cost from a stance in the space's current world. Infinity is a proof that no play wins."""
        return 0

    @cfunc
    @nogil
    @exceptval(-1)
    def greatest(self, space: StateSpace, at: uint, recent_breaks: cint) -> double:
        own = self.estimate(space, at, recent_breaks)
        return own if self.next is None else max(own, self.next.greatest(space, at, recent_breaks))


@cclass
class Pruning:
    next: Pruning  # noqa: F821

    @cfunc
    @nogil
    @exceptval(-1)
    def prunes(self, space: StateSpace, nodes: pointer[SearchNode], state: cint) -> bint:
        """Tell whether some best answer does without a state, whose world is the current one."""
        return False

    @cfunc
    @nogil
    @exceptval(-1)
    def any_prunes(self, space: StateSpace, nodes: pointer[SearchNode], state: cint) -> bint:
        return self.prunes(space, nodes, state) or (self.next is not None and self.next.any_prunes(space, nodes, state))
