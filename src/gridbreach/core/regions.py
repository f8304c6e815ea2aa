"""The map contracted for questions of "whether": floor that hangs together is one node."""

import cython

if not cython.compiled:
    from .codes import DOOR, FLOOR, is_ledge, is_void, is_wall
    from .memory import Arena, Ints, take_bytes, take_ints
    from .pulse import beat
    from .puzzle import Puzzle

# The roles of nodes. Every item, gate, ledge and goal is a node of its own.
GROUND = cython.declare(cython.int, 0)
ITEM = cython.declare(cython.int, 1)
GATE = cython.declare(cython.int, 2)
DROP = cython.declare(cython.int, 3)
# No cell, but a condition on a diagonal: it lets a mover by only once the gate at its cell is open.
LATCH = cython.declare(cython.int, 4)

NOWHERE = cython.declare(cython.int, 5)


@cython.final
@cython.cclass
class Regions:
    """Nodes are numbered from 1. Those of node n lead to `ends[starts[n]]` up to `ends[starts[n + 1]]`."""

    arena: Arena
    puzzle: Puzzle
    node_at: cython.p_int
    count: cython.int
    cells: Ints
    roles: Ints
    starts: cython.p_int
    ends: cython.p_int
    # Whether a play ends at the node, and whether a ledge leads into it.
    is_end: cython.p_uchar
    is_landing: cython.p_uchar
    links: Ints

    def __init__(self, puzzle: Puzzle) -> None:
        self.arena, self.puzzle = Arena(), puzzle
        self.cells, self.roles, self.links = Ints(), Ints(), Ints()
        own_cells: Ints = Ints()
        parents: Ints = Ints()
        with cython.nogil:
            self.node_at = take_ints(self.arena, puzzle.board.size)
            self.add_node(0, NOWHERE)
            self.find_ground(own_cells, parents)
            for index in range(own_cells.size):
                beat(cython.address(self.puzzle.loose.pulse), 1)
                cell = own_cells.items[index]
                self.node_at[cell] = self.add_node(cell, self.role_of(cell))
            self.link_straight(own_cells)
            if puzzle.loose.headings == 8:
                self.link_diagonals()
            self.index_links()

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def add_node(self, cell: cython.int, role: cython.int) -> cython.int:
        self.cells.push(cell)
        self.roles.push(role)
        self.count = self.cells.size
        return self.count - 1

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def role_of(self, cell: cython.int) -> cython.int:
        code = self.puzzle.board.codes[cell]
        if is_ledge(code):
            return DROP
        if code == DOOR or (is_wall(code) and not self.is_free_wall(cell)):
            return GATE
        return ITEM if self.puzzle.spot_at[cell] else GROUND

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def is_free_wall(self, wall: cython.int) -> cython.bint:
        """With endless breaks a wall is as good as floor, unless a diagonal is the only way between it and a cell."""
        if not self.puzzle.endless:
            return False
        for heading in range(4, self.puzzle.loose.headings):
            if self.puzzle.loose.allows(wall, heading) and not self.has_bypass(wall, heading):
                return False
        return True

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def has_bypass(self, here: cython.int, heading: cython.int) -> cython.bint:
        """Tell whether two straight steps can always stand in for a diagonal, with no side effect."""
        for side in range(heading, heading + 2):
            cell = here + self.puzzle.board.offsets[side & 3]
            code = self.puzzle.board.codes[cell]
            is_plain: cython.bint = not is_void(code) and not is_ledge(code) and not self.puzzle.spot_at[cell]
            if is_plain and not self.puzzle.ends_play(cell) and (self.puzzle.endless or not is_wall(code)):
                return True
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def find_ground(self, own_cells: Ints, parents: Ints) -> cython.int:
        """Label the runs of plain floor in one scan, joining each to those above it, and list the other cells."""
        codes, node_at, stride = self.puzzle.board.codes, self.node_at, self.puzzle.board.stride
        parents.push(0)
        for row in range(1, self.puzzle.board.height + 1):
            beat(cython.address(self.puzzle.loose.pulse), stride)
            label: cython.int = 0
            joined: cython.int = 0
            for cell in range(row * stride + 1, (row + 1) * stride - 1):
                if is_void(codes[cell]):
                    label = 0
                elif self.puzzle.ends_play(cell) or (codes[cell] != FLOOR and self.role_of(cell) != GROUND):
                    label = 0
                    own_cells.push(cell)
                else:
                    above = node_at[cell - stride]
                    if not label:
                        label = joined = above or parents.size
                        if not above:
                            parents.push(label)
                    elif above and above != joined:
                        joined = above
                        one, other = root_of(parents.items, label), root_of(parents.items, above)
                        parents.items[max(one, other)] = min(one, other)
                    node_at[cell] = label
        # A label's parent is lower than itself, so it has been renumbered by the time that it is needed.
        for label in range(1, parents.size):
            parent = parents.items[label]
            parents.items[label] = self.add_node(0, GROUND) if parent == label else parents.items[parent]
        for row in range(1, self.puzzle.board.height + 1):
            beat(cython.address(self.puzzle.loose.pulse), stride)
            for cell in range(row * stride, (row + 1) * stride):
                if node_at[cell]:
                    node_at[cell] = parents.items[node_at[cell]]
                    self.cells.items[node_at[cell]] = cell

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def link(self, origin: cython.int, end: cython.int) -> cython.int:
        self.links.push(origin)
        self.links.push(end)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def link_straight(self, own_cells: Ints) -> cython.int:
        for index in range(own_cells.size):
            beat(cython.address(self.puzzle.loose.pulse), 4)
            cell = own_cells.items[index]
            linked: cython.int = 0
            for heading in range(4):
                other = cell + self.puzzle.board.offsets[heading]
                node = self.node_at[other]
                if not node or (node == linked and not is_ledge(self.puzzle.board.codes[cell])):
                    continue
                linked = node
                if self.puzzle.loose.allows(cell, heading):
                    self.link(self.node_at[cell], node)
                is_shared: cython.bint = node < self.node_at[own_cells.items[0]]
                if is_shared and self.puzzle.loose.allows(other, heading ^ 2):
                    self.link(node, self.node_at[cell])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def link_diagonals(self) -> cython.int:
        for cell in range(self.puzzle.board.size):
            beat(cython.address(self.puzzle.loose.pulse), 1)
            for heading in range(4, 8 if self.node_at[cell] else 0):
                node = self.node_at[cell + self.puzzle.board.offsets[heading]]
                if node and node != self.node_at[cell] and not self.has_bypass(cell, heading):
                    self.link_diagonal(cell, heading)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def link_diagonal(self, here: cython.int, heading: cython.int) -> cython.int:
        """An open gate beside a diagonal is a bypass, so it counts as barred, unless entering it ends the play."""
        if not self.puzzle.loose.allows(here, heading):
            return 0
        there = here + self.puzzle.board.offsets[heading]
        for supposed_open in range(4):
            barred: cython.int = 0
            origin = self.node_at[here]
            for side in range(2):
                cell = here + self.puzzle.board.offsets[(heading + side) & 3]
                if not supposed_open >> side & 1:
                    barred += self.puzzle.loose.bars(here, heading + side) | self.puzzle.is_gate(cell)
                elif self.puzzle.ends_play(cell) and self.puzzle.spots[self.puzzle.spot_at[cell]].grouped:
                    origin = self.add_latch(origin, cell)
                else:
                    barred = 3
            if barred <= self.puzzle.loose.corners:
                self.link(self.add_latch(origin, there) if self.puzzle.is_gate(there) else origin, self.node_at[there])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def add_latch(self, origin: cython.int, gate: cython.int) -> cython.int:
        latch = self.add_node(gate, LATCH)
        self.link(origin, latch)
        return latch

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def index_links(self) -> cython.int:
        self.starts = take_ints(self.arena, self.count + 1)
        self.ends = take_ints(self.arena, self.links.size // 2)
        self.is_landing = take_bytes(self.arena, self.count)
        for index in range(0, self.links.size, 2):
            beat(cython.address(self.puzzle.loose.pulse), 1)
            self.starts[self.links.items[index]] += 1
        self.is_end = take_bytes(self.arena, self.count)
        for node in range(self.count):
            beat(cython.address(self.puzzle.loose.pulse), 1)
            self.is_end[node] = self.roles.items[node] != LATCH and self.puzzle.ends_play(self.cells.items[node])
            self.starts[node + 1] += self.starts[node]
        for index in range(self.links.size - 2, -1, -2):
            beat(cython.address(self.puzzle.loose.pulse), 1)
            origin, end = self.links.items[index], self.links.items[index + 1]
            self.starts[origin] -= 1
            self.ends[self.starts[origin]] = end
            self.is_landing[end] |= self.roles.items[origin] == DROP


@cython.cfunc
@cython.nogil
@cython.inline
@cython.exceptval(check=False)
def root_of(parents: cython.p_int, label: cython.int) -> cython.int:
    while parents[label] != label:
        parents[label] = parents[parents[label]]
        label = parents[label]
    return label
