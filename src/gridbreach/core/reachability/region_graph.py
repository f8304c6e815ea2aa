"""The map contracted for questions of "whether": floor that hangs together is one node."""

import cython

if not cython.compiled:
    from ..containers.components import unite
    from ..containers.memory import Arena, IntVector, take_bytes, take_ints
    from ..domain.cell_codes import DOOR, FLOOR, is_ledge, is_void, is_wall
    from ..interrupts import count_work
    from ..task.task import Task

# The roles of nodes. Every item, barrier, ledge and goal is a node of its own.
GROUND = cython.declare(cython.int, 0)
ITEM = cython.declare(cython.int, 1)
BARRIER = cython.declare(cython.int, 2)
LEDGE_NODE = cython.declare(cython.int, 3)
# No cell, but a condition on a diagonal: it lets a mover by only once the barrier at its cell is open.
DIAGONAL_CONDITION = cython.declare(cython.int, 4)

NOWHERE = cython.declare(cython.int, 5)


@cython.final
@cython.cclass
class RegionGraph:
    """Nodes are numbered from 1. Those of node n lead to `ends[starts[n]]` up to `ends[starts[n + 1]]`."""

    arena: Arena
    task: Task
    node_at: cython.p_int
    count: cython.int
    cells: IntVector
    roles: IntVector
    starts: cython.p_int
    ends: cython.p_int
    # Whether a play ends at the node, and whether a ledge leads into it.
    is_end: cython.p_uchar
    is_landing: cython.p_uchar
    edges: IntVector

    def __init__(self, task: Task) -> None:
        self.arena, self.task = Arena(), task
        self.cells, self.roles, self.edges = IntVector(), IntVector(), IntVector()
        own_cells: IntVector = IntVector()
        parents: IntVector = IntVector()
        with cython.nogil:
            self.node_at = take_ints(self.arena, task.board.size)
            self.add_node(0, NOWHERE)
            self.find_ground(own_cells, parents)
            for index in range(own_cells.size):
                count_work(cython.address(self.task.all_open.interrupts), 1)
                cell = own_cells.items[index]
                self.node_at[cell] = self.add_node(cell, self.role_of(cell))
            self.add_straight_edges(own_cells)
            if task.all_open.headings == 8:
                self.add_diagonal_edges()
            self.index_edges()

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
        code = self.task.board.codes[cell]
        if is_ledge(code):
            return LEDGE_NODE
        if code == DOOR or (is_wall(code) and not self.is_free_wall(cell)):
            return BARRIER
        return ITEM if self.task.operator_at[cell] else GROUND

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def is_free_wall(self, wall: cython.int) -> cython.bint:
        """With endless breaks a wall is as good as floor, unless a diagonal is the only way between it and a cell."""
        if not self.task.endless:
            return False
        for heading in range(4, self.task.all_open.headings):
            if self.task.all_open.allows(wall, heading) and not self.has_bypass(wall, heading):
                return False
        return True

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def has_bypass(self, here: cython.int, heading: cython.int) -> cython.bint:
        """Tell whether two straight steps can always stand in for a diagonal, with no side effect."""
        for side in range(heading, heading + 2):
            cell = here + self.task.board.offsets[side & 3]
            code = self.task.board.codes[cell]
            is_plain: cython.bint = not is_void(code) and not is_ledge(code) and not self.task.operator_at[cell]
            if is_plain and not self.task.ends_play(cell) and (self.task.endless or not is_wall(code)):
                return True
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def find_ground(self, own_cells: IntVector, parents: IntVector) -> cython.int:
        """Label the runs of plain floor in one scan, joining each to those above it, and list the other cells."""
        codes, node_at, stride = self.task.board.codes, self.node_at, self.task.board.stride
        parents.push(0)
        for row in range(1, self.task.board.height + 1):
            count_work(cython.address(self.task.all_open.interrupts), stride)
            label: cython.int = 0
            joined: cython.int = 0
            for cell in range(row * stride + 1, (row + 1) * stride - 1):
                if is_void(codes[cell]):
                    label = 0
                elif self.task.ends_play(cell) or (codes[cell] != FLOOR and self.role_of(cell) != GROUND):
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
                        unite(parents.items, label, above)
                    node_at[cell] = label
        # A label's parent is lower than itself, so it has been renumbered by the time that it is needed.
        for label in range(1, parents.size):
            parent = parents.items[label]
            parents.items[label] = self.add_node(0, GROUND) if parent == label else parents.items[parent]
        for row in range(1, self.task.board.height + 1):
            count_work(cython.address(self.task.all_open.interrupts), stride)
            for cell in range(row * stride, (row + 1) * stride):
                if node_at[cell]:
                    node_at[cell] = parents.items[node_at[cell]]
                    self.cells.items[node_at[cell]] = cell

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def add_edge(self, origin: cython.int, end: cython.int) -> cython.int:
        self.edges.push(origin)
        self.edges.push(end)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def add_straight_edges(self, own_cells: IntVector) -> cython.int:
        for index in range(own_cells.size):
            count_work(cython.address(self.task.all_open.interrupts), 4)
            cell = own_cells.items[index]
            joined_to: cython.int = 0
            for heading in range(4):
                other = cell + self.task.board.offsets[heading]
                node = self.node_at[other]
                if not node or (node == joined_to and not is_ledge(self.task.board.codes[cell])):
                    continue
                joined_to = node
                if self.task.all_open.allows(cell, heading):
                    self.add_edge(self.node_at[cell], node)
                is_shared: cython.bint = node < self.node_at[own_cells.items[0]]
                if is_shared and self.task.all_open.allows(other, heading ^ 2):
                    self.add_edge(node, self.node_at[cell])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def add_diagonal_edges(self) -> cython.int:
        for cell in range(self.task.board.size):
            count_work(cython.address(self.task.all_open.interrupts), 1)
            for heading in range(4, 8 if self.node_at[cell] else 0):
                node = self.node_at[cell + self.task.board.offsets[heading]]
                if node and node != self.node_at[cell] and not self.has_bypass(cell, heading):
                    self.add_diagonal_edge(cell, heading)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def add_diagonal_edge(self, here: cython.int, heading: cython.int) -> cython.int:
        """An open barrier beside a diagonal is a bypass, so it counts as barred, unless entering it ends the play."""
        if not self.task.all_open.allows(here, heading):
            return 0
        there = here + self.task.board.offsets[heading]
        for supposed_open in range(4):
            barred: cython.int = 0
            origin = self.node_at[here]
            for side in range(2):
                cell = here + self.task.board.offsets[(heading + side) & 3]
                if not supposed_open >> side & 1:
                    barred += self.task.all_open.bars(here, heading + side) | self.task.is_barrier(cell)
                elif self.task.ends_play(cell) and self.task.operators[self.task.operator_at[cell]].grouped:
                    origin = self.add_condition(origin, cell)
                else:
                    barred = 3
            if barred <= self.task.all_open.corners:
                self.add_edge(
                    self.add_condition(origin, there) if self.task.is_barrier(there) else origin, self.node_at[there]
                )

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def add_condition(self, origin: cython.int, barrier: cython.int) -> cython.int:
        condition = self.add_node(barrier, DIAGONAL_CONDITION)
        self.add_edge(origin, condition)
        return condition

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def index_edges(self) -> cython.int:
        self.starts = take_ints(self.arena, self.count + 1)
        self.ends = take_ints(self.arena, self.edges.size // 2)
        self.is_landing = take_bytes(self.arena, self.count)
        for index in range(0, self.edges.size, 2):
            count_work(cython.address(self.task.all_open.interrupts), 1)
            self.starts[self.edges.items[index]] += 1
        self.is_end = take_bytes(self.arena, self.count)
        for node in range(self.count):
            count_work(cython.address(self.task.all_open.interrupts), 1)
            self.is_end[node] = self.roles.items[node] != DIAGONAL_CONDITION and self.task.ends_play(
                self.cells.items[node]
            )
            self.starts[node + 1] += self.starts[node]
        for index in range(self.edges.size - 2, -1, -2):
            count_work(cython.address(self.task.all_open.interrupts), 1)
            origin, end = self.edges.items[index], self.edges.items[index + 1]
            self.starts[origin] -= 1
            self.ends[self.starts[origin]] = end
            self.is_landing[end] |= self.roles.items[origin] == LEDGE_NODE
