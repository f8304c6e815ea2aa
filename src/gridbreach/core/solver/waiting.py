"""The arcs at which a flood is held up. Each waits for one resource, so a flood is linear in the keys it finds."""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import bint, int as cint, p_int, pointer, void
from cython.cimports.libc.string import memset

if not compiled:
    from ..containers.memory import Arena, IntVector, take_ints, vector_of
    from ..rules.operators import PICKUP
    from .cell_roles import BY_ENTRY
    from .graph import Arc, ContractedGraph


@final
@cclass
class WaitingArcs:
    arena: Arena
    graph: ContractedGraph
    # Per resource, and last for any change at all, the head of a list in `entries`.
    heads: p_int
    any_change: cint
    # Pairs of an item, which stands for an arc, and the next pair.
    entries: IntVector
    # The items that are worth another try.
    released: IntVector

    def __init__(self, graph: ContractedGraph) -> None:
        self.arena, self.graph, self.entries, self.released = Arena(), graph, vector_of([0]), IntVector()
        self.any_change = graph.roles.play.resources
        self.heads = take_ints(self.arena, self.any_change + 1)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def clear(self) -> void:
        if self.entries.size > 1:
            memset(self.heads, 0, 4 * (self.any_change + 1))
        self.entries.size, self.released.size = 1, 0

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def add(self, item: cint, arc: pointer[Arc]) -> cint:
        is_barred: bint = arc.kind == BY_ENTRY and self.graph.is_barrier(arc.head)
        head = self.heads + (self.graph.sites[arc.head].operator.resource if is_barred else self.any_change)
        self.entries.push(item)
        self.entries.push(head[0])
        head[0] = self.entries.size - 2

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def release_after(self, node: cint) -> cint:
        """Release whatever the change that was made at a node may let through."""
        if not self.graph.is_barrier(node):
            self.release(self.any_change)
        if self.graph.sites[node].operator.action == PICKUP:
            self.release(self.graph.sites[node].operator.resource)

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def release(self, resource: cint) -> cint:
        entry, self.heads[resource] = self.heads[resource], 0
        while entry:
            self.released.push(self.entries.items[entry])
            entry = self.entries.items[entry + 1]
