"""Symmetry reduction: states that differ only in which of some interchangeable items were taken are one."""

from cython import cclass, cfunc, compiled, exceptval, final, nogil
from cython import NULL, address, bint, int as cint, p_int, ulonglong, void

if not compiled:
    from ...containers.memory import Arena, IntVector, take_ints
    from ...domain.engines import ITEM_SYMMETRY
    from ...rules.operators import LOOT_RESOURCE, PICKUP
    from ..cell_roles import BY_ENTRY, STATIC
    from ..graph import ContractedGraph
    from .flood import Flood


@final
@cclass
class ItemSymmetry:
    """An item is *loose* if it touches nothing but one node of floor, its home, and so is in nobody's way.

    An area never comes apart, so of the loose items of one resource in it, only how many are left can matter.
    """

    arena: Arena
    flood: Flood
    graph: ContractedGraph
    loose: IntVector
    # Per node, its home if it is a loose item.
    homes: p_int
    # Per resource; all 0 between calls.
    tallies: p_int

    def __init__(self, flood: Flood, features: ulonglong) -> None:
        self.arena, self.flood, self.graph, self.loose = Arena(), flood, flood.graph, IntVector()
        self.homes, self.tallies = take_ints(self.arena, self.graph.count), take_ints(self.arena, flood.play.resources)
        if ITEM_SYMMETRY.accepts(features):
            for node in range(1, self.graph.count):
                if self.is_loose(node):
                    self.homes[node], flood.is_nameless[node] = self.graph.arcs[self.graph.first_arc[node]].head, True
                    self.loose.push(node)

    @cfunc
    def is_loose(self, node: cint) -> bint:
        site, back = self.graph.sites + node, self.graph.arcs + self.graph.first_arc[node]
        # The copies of a SINGLE key have no counter, and share one record already.
        if site.operator.action != PICKUP or not site.operator.counter or site.operator.rule != NULL or site.is_goal:
            return False
        if not self.graph.degree(node) or not self.graph.is_dead_end(node) or self.graph.roles.has_marks(site.cell):
            return False
        is_at_home: bint = back.kind == STATIC and self.graph.arcs[back.twin].kind == BY_ENTRY
        return is_at_home and not self.graph.arcs[back.twin].is_accepted

    @cfunc
    @nogil
    @exceptval(-1)
    def sort_taken(self) -> cint:
        """Change the world so that the loose items taken from the last flood's area are its first ones."""
        for index in range(self.loose.size):
            item = address(self.graph.sites[self.loose.items[index]].operator)
            if self.flood.has_reached(self.homes[self.loose.items[index]]):
                self.tallies[item.resource] += self.flood.play.world.get(item.record)
        for index in range(self.loose.size):
            item = address(self.graph.sites[self.loose.items[index]].operator)
            if self.flood.has_reached(self.homes[self.loose.items[index]]):
                is_taken: cint = self.tallies[item.resource] > 0
                self.tallies[item.resource] -= is_taken
                self.flood.play.world.set(item.record, is_taken)

    @cfunc
    @nogil
    @exceptval(check=False)
    def thin_out(self, choices: IntVector) -> void:
        """Drop each choice of a loose item that is like the last one kept: of its resource, and in one area with it.

        Loose loot opens nothing, so a play that leaves it is lost whenever one that takes it is. But the fatal move
        may then be another, which matters if some are accepted.
        """
        skips_loot: bint = not self.flood.play.objective.accepted.cells.size
        kept: cint = 0
        for index in range(choices.size):
            node = self.graph.arcs[choices.items[index]].head
            if self.homes[node]:
                resource = self.graph.sites[node].operator.resource
                area = 1 if self.flood.is_lasting else self.homes[node]
                if self.tallies[resource] == area or (skips_loot and resource == LOOT_RESOURCE):
                    continue
                self.tallies[resource] = area
            choices.items[kept] = choices.items[index]
            kept += 1
        choices.size = kept
        for index in range(kept):
            self.tallies[max(self.graph.sites[self.graph.arcs[choices.items[index]].head].operator.resource, 0)] = 0
