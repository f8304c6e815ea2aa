"""How far bombs could take a play, given that each must be dug to. It is Wong's dual ascent for Steiner trees.

The moves by which a play first enters each node form a tree. Draw a moat round a bomb: a set of nodes that every step
into from outside breaks a wall. A tree that has the bomb crosses the moat, so let the bomb pay for that, and make
those steps free. Then the next bomb's moat must lie beyond all free steps, and so no break is paid for twice. A bomb
that free steps lead to from the mover has no moat, and is one more break to spend. A node is out of reach if even so
the way there takes more breaks than the mover has.

A bomb counts only once it is within reach by those counted before it.
"""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, bint, int as cint, p_uchar
from cython.cimports.libc.string import memset

if not compiled:
    from ...containers.memory import Arena, IntVector, take_bytes
    from ...rules.operators import BREAKS_RESOURCE, PICKUP
    from ..graph import ContractedGraph
    from ..play import Play
    from ..relaxation import Relaxation
    from .wall_counts import CLEAR_ARC, FAR_AWAY, SHUT_ARC, WALL_ARC, WallCounts


@final
@cclass
class BombBound:
    arena: Arena
    graph: ContractedGraph
    walls: WallCounts
    # Whether a node has a bomb that has not been found yet; and the bombs that have just been found.
    is_uncounted: p_uchar
    bombs: IntVector

    def __init__(self, graph: ContractedGraph) -> None:
        self.arena, self.graph, self.walls, self.bombs = Arena(), graph, WallCounts(graph), IntVector()
        self.is_uncounted = take_bytes(self.arena, graph.count)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def allows(self, node: cint) -> bint:
        """Tell whether a play might reach a node, as of the last `run`."""
        return self.walls.counts[node] != FAR_AWAY

    @cfunc
    @nogil
    @exceptval(-1)
    def run(self, play: Play, origin: cint, relaxation: Relaxation) -> cint:
        """The relaxation must have just spread from this node in the play's world. All else that it passed is free."""
        memset(self.walls.kinds, SHUT_ARC, self.graph.arc_count)
        for index in range(relaxation.reached.size):
            node = relaxation.reached.items[index]
            operator = address(self.graph.sites[node].operator)
            is_left: bint = operator.resource == BREAKS_RESOURCE and not play.rulebook.is_done(operator)
            kind = WALL_ARC if is_left and self.graph.is_barrier(node) else CLEAR_ARC
            self.is_uncounted[node] = is_left and operator.action == PICKUP
            for place in range(self.graph.first_in[node], self.graph.first_in[node + 1]):
                number = self.graph.arcs_in[place]
                self.walls.kinds[number] = kind if relaxation.settings[self.graph.arcs[number].tail] else SHUT_ARC
        breaks = play.rulebook.breaks_left()
        while True:
            self.walls.clear()
            self.walls.visit(origin, 0, 0)
            self.walls.spread(breaks, False, 0)
            for index in range(self.walls.found.size):
                node = self.walls.found.items[index]
                if self.is_uncounted[node]:
                    self.is_uncounted[node] = False
                    self.bombs.push(node)
            if not self.bombs.size:
                return 0
            while self.bombs.size:
                breaks += not self.draw_moat(self.bombs.pop(), origin)

    @cfunc
    @nogil
    @exceptval(-1)
    def draw_moat(self, bomb: cint, origin: cint) -> bint:
        """Free the steps into the nodes from which free steps lead to a bomb, unless the mover is at one of those."""
        self.walls.clear()
        self.walls.visit(bomb, 0, 0)
        self.walls.spread(0, True, origin)
        if self.allows(origin):
            return False
        for index in range(self.walls.found.size):
            node = self.walls.found.items[index]
            for place in range(self.graph.first_in[node], self.graph.first_in[node + 1]):
                number = self.graph.arcs_in[place]
                if self.walls.kinds[number] == WALL_ARC and not self.allows(self.graph.arcs[number].tail):
                    self.walls.kinds[number] = CLEAR_ARC
        return True
