"""The graph in which each region is a node that is free, and each wall is one that weighs its hardness."""

import cython
from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, bint, cast, const_double, declare, double, int as cint, p_double, p_int, p_uchar, pointer
from cython import size_t, sizeof, struct, void

if not compiled:
    from ..containers.memory import Arena, IntVector, take_bytes, take_doubles, take_ints, take_unset
    from ..domain.board import Board
    from ..domain.cell_codes import HARD_WALL, ICE, is_ledge, is_wall, steers
    from ..domain.moves import COST_TOLERANCE
    from ..interrupts import InterruptCheck, count_work
    from ..rules.transitions import AT_REST, Rulebook, stance

# No total is exact beyond this, so heavier walls need not be told apart. Sums then stay finite.
HEAVIEST_WALL = declare(const_double, 2.0**53)

# `following` is the next arc from the same node, or 0. Arcs come in pairs, so `arc ^ 1` is the way back.
WallArc = struct(head=cint, following=cint)


@final
@cclass
class WallGraph:
    """A wall's node is its cell, and a region's is its number plus the board's size.

    An edge is a move that can be made both ways once the walls at its ends are gone. Carriers have none. A wall beside
    ice or at an end of a forced link is left out, since a hole there could carry a mover away from where it now stops.
    """

    arena: Arena
    rulebook: Rulebook
    board: Board
    count: cint
    # Per cell, its node or 0.
    nodes: p_int
    # Per node.
    first_arc: p_int
    degrees: p_int
    is_terminal: p_uchar
    arcs: pointer[WallArc]
    arc_count: cint
    # Per arc, how much of the cost of the way back the dual ascent has paid. That cost is the weight of the arc's tail.
    paid: p_double
    # The nodes to join. The first is the root, and has the most edges. They weigh nothing, as all trees have them.
    terminals = declare(list, visibility="readonly")
    # Without places, a cell of each terminal.
    first_cells = declare(list, visibility="readonly")
    # The share by which two costs may differ and still be tied.
    tolerance = declare(double, visibility="readonly")
    interrupts: InterruptCheck

    def __init__(self, rulebook: Rulebook, numbers: object, regions: cint, places: list[int] | None) -> None:
        """The rulebook is a fixed one with endless breaks. `numbers` is from `region_numbers`, for a mover with none.

        Without `places`, the terminals are the regions that have some cell that steers no mover. A place that has no
        node makes 0 a terminal, which nothing joins.
        """
        self.arena, self.rulebook, self.board = Arena(), rulebook, rulebook.board
        self.count, self.arc_count, rulebook.has_all_holes = self.board.size + regions + 1, 2, True
        self.tolerance = COST_TOLERANCE if self.board.fractions else 0
        self.nodes, self.is_terminal = take_ints(self.arena, self.board.size), take_bytes(self.arena, self.count)
        self.first_arc, self.degrees = take_ints(self.arena, self.count), take_ints(self.arena, self.count)
        most_arcs: size_t = 2 + 8 * cast(size_t, self.board.walls()) + 2 * rulebook.tiles.wiring.by_origin.count
        self.arcs = cast(pointer[WallArc], take_unset(self.arena, most_arcs, sizeof(WallArc)))
        labels: cython.const[cint][::1] = numbers
        joins_all: bint = places is None
        ends: IntVector = IntVector()
        firsts: IntVector = IntVector()
        with nogil:
            self.find_nodes(cast(p_int, address(labels[0])), joins_all, firsts)
            rulebook.tiles.wiring.forced.add_cells(self.board, ends)
            for index in range(ends.size):
                if is_wall(self.board.codes[ends.items[index]]):
                    self.nodes[ends.items[index]] = 0
            for wall in range(1, self.board.size):
                if self.nodes[wall] == wall:
                    self.add_edges_at(wall, ends)
        self.paid, self.first_cells = take_doubles(self.arena, self.arc_count), firsts.listed()
        for cell in places or ():
            self.is_terminal[self.nodes[cell]] = True
        self.terminals = [node for node in range(self.count) if self.is_terminal[node]]
        for index in range(len(self.terminals)):
            if self.degrees[cast(cint, self.terminals[index])] > self.degrees[cast(cint, self.terminals[0])]:
                self.terminals[0], self.terminals[index] = self.terminals[index], self.terminals[0]

    @cfunc
    @nogil
    @exceptval(-1)
    def find_nodes(self, numbers: p_int, joins_all: bint, firsts: IntVector) -> cint:
        codes = self.board.codes
        for y in range(self.board.height):
            count_work(address(self.interrupts), self.board.width)
            for x in range(self.board.width):
                cell, number = self.board.cell_at(x, y), numbers[y * self.board.width + x]
                if number:
                    self.nodes[cell] = self.board.size + number
                    is_new: bint = joins_all and not self.is_terminal[self.nodes[cell]]
                    if is_new and not steers(codes[cell]) and not self.board.may_carry(cell):
                        self.is_terminal[self.nodes[cell]] = True
                        firsts.push(cell)
                elif is_wall(codes[cell]):
                    self.nodes[cell] = cell
                    for heading in range(4 if self.board.counts[ICE] else 0):
                        if codes[cell + self.board.offsets[heading]] == ICE:
                            self.nodes[cell] = 0

    @cfunc
    @nogil
    @exceptval(-1)
    def add_edges_at(self, wall: cint, ends: IntVector) -> cint:
        count_work(address(self.interrupts), 4)
        if not self.board.marks_at(wall):
            for heading in range(4):
                if not is_ledge(self.board.codes[wall + self.board.offsets[heading]]):
                    self.add_edge(wall, self.nodes[wall + self.board.offsets[heading]])
            return 0
        ends.size = 0
        for index in range(self.rulebook.successors(stance(wall, AT_REST))):
            ends.push(self.rulebook.moves[index].cell)
        while ends.size:
            end = ends.pop()
            if self.board.may_carry(end):
                continue
            for index in range(self.rulebook.successors(stance(end, AT_REST))):
                count_work(address(self.interrupts), 4)
                if self.rulebook.moves[index].cell == wall:
                    self.add_edge(wall, self.nodes[end])

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def add_edge(self, wall: cint, other: cint) -> void:
        """Of two walls, the earlier adds the edge. A wall adds all of its own at once, so a repeat is the latest."""
        if other <= wall or (self.first_arc[other] and self.arcs[self.first_arc[other]].head == wall):
            return
        arc = self.arc_count
        self.arcs[arc], self.arcs[arc + 1] = WallArc(other, self.first_arc[wall]), WallArc(wall, self.first_arc[other])
        self.first_arc[wall], self.first_arc[other], self.arc_count = arc, arc + 1, arc + 2
        self.degrees[wall] += 1
        self.degrees[other] += 1

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_optional(self, node: cint) -> bint:
        """Tell whether a node is a wall that a tree may do without."""
        return node < self.board.size and not self.is_terminal[node]

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def weight_of(self, node: cint) -> double:
        if not self.is_optional(node):
            return 0
        return min(self.board.values[node], HEAVIEST_WALL) if self.board.codes[node] == HARD_WALL else 1

    def cost_of(self, nodes: list[int]) -> float:
        cost: double = 0
        for node in nodes:
            cost += self.weight_of(node)
        return cost

    def forks_among(self, walls: list[int]) -> list[int]:
        """Return the nodes, other than terminals, at which the tree that has these walls branches."""
        arena: Arena = Arena()
        is_removed, ways = take_bytes(arena, self.count), take_ints(arena, self.count)
        wall: cint
        for wall in walls:
            is_removed[wall] = True
        forks = []
        for wall in walls:
            arc = self.first_arc[wall]
            while arc:
                other, arc = self.arcs[arc].head, self.arcs[arc].following
                if not self.is_optional(other) and not self.is_terminal[other]:
                    ways[other] += 1
                    if ways[other] == 3:
                        forks.append(other)
                ways[wall] += is_removed[other] or not self.is_optional(other)
            if ways[wall] > 2:
                forks.append(wall)
        return forks
