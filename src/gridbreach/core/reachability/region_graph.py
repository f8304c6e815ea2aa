"""The map contracted for questions of "whether": floor that hangs together is one node."""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, bint, declare, int as cint, p_int, p_uchar
from cython.cimports.libc.math import INFINITY

if not compiled:
    from ..containers.components import strong_components, unite
    from ..containers.memory import Arena, IntVector, take_bytes, take_ints
    from ..containers.state_registry import MemoryBudget, StateRegistry, pair
    from ..domain.cell_codes import DOOR, FLOOR, is_ledge, is_void, is_wall
    from ..domain.features import LEDGES
    from ..interrupts import count_work
    from ..task.task import Task

# The roles of nodes. Every item, barrier and goal is a node of its own. A ledge is ground if a mover can walk back.
GROUND = declare(cint, 0)
ITEM = declare(cint, 1)
BARRIER = declare(cint, 2)
LEDGE_NODE = declare(cint, 3)
# No cell, but a condition on a diagonal: it lets a mover by only once the barrier at its cell is open.
DIAGONAL_CONDITION = declare(cint, 4)

NOWHERE = declare(cint, 5)


@final
@cclass
class RegionGraph:
    """Nodes are numbered from 1. Those of node n lead to `ends[starts[n]]` up to `ends[starts[n + 1]]`."""

    arena: Arena
    task: Task
    node_at: p_int
    count: cint
    cells: IntVector
    roles: IntVector
    starts: p_int
    ends: p_int
    # Whether a play ends at the node, and whether a ledge leads into it.
    is_end: p_uchar
    is_landing: p_uchar
    edges: IntVector
    # How many cells belong to nodes that are ledges.
    one_way_cells: cint

    def __init__(self, task: Task) -> None:
        self.arena, self.task = Arena(), task
        self.cells, self.roles, self.edges = IntVector(), IntVector(), IntVector()
        own_cells: IntVector = IntVector()
        parents: IntVector = IntVector()
        with nogil:
            self.node_at = take_ints(self.arena, task.board.size)
            self.add_node(0, NOWHERE)
            self.find_ground(own_cells, parents)
            for index in range(own_cells.size):
                count_work(address(self.task.all_open.interrupts), 1)
                cell = own_cells.items[index]
                self.node_at[cell] = self.add_node(cell, self.role_of(cell))
            self.add_straight_edges(own_cells)
            if task.all_open.headings == 8:
                self.add_diagonal_edges()
        if task.board.features & LEDGES:
            self.merge_ledges()
        with nogil:
            self.index_edges()

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def add_node(self, cell: cint, role: cint) -> cint:
        self.cells.push(cell)
        self.roles.push(role)
        self.count = self.cells.size
        return self.count - 1

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def role_of(self, cell: cint) -> cint:
        code = self.task.board.codes[cell]
        if is_ledge(code):
            return LEDGE_NODE
        if code == DOOR or (is_wall(code) and not self.is_free_wall(cell)):
            return BARRIER
        return ITEM if self.task.operator_at[cell] else GROUND

    @cfunc
    @nogil
    @exceptval(check=False)
    def is_free_wall(self, wall: cint) -> bint:
        """With endless breaks a wall is as good as floor, unless a diagonal is the only way between it and a cell."""
        if not self.task.endless:
            return False
        for heading in range(4, self.task.all_open.headings):
            if self.task.all_open.allows(wall, heading) and not self.has_bypass(wall, heading):
                return False
        return True

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def has_bypass(self, here: cint, heading: cint) -> bint:
        """Tell whether two straight steps can always stand in for a diagonal, with no side effect."""
        for side in range(heading, heading + 2):
            cell = here + self.task.board.offsets[side & 3]
            code = self.task.board.codes[cell]
            is_plain: bint = not is_void(code) and not is_ledge(code) and not self.task.operator_at[cell]
            if is_plain and not self.task.ends_play(cell) and (self.task.endless or not is_wall(code)):
                return True
        return False

    @cfunc
    @nogil
    @exceptval(-1)
    def find_ground(self, own_cells: IntVector, parents: IntVector) -> cint:
        """Label the runs of plain floor in one scan, joining each to those above it, and list the other cells."""
        codes, node_at, stride = self.task.board.codes, self.node_at, self.task.board.stride
        parents.push(0)
        for row in range(1, self.task.board.height + 1):
            count_work(address(self.task.all_open.interrupts), stride)
            label: cint = 0
            joined: cint = 0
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
            count_work(address(self.task.all_open.interrupts), stride)
            for cell in range(row * stride, (row + 1) * stride):
                if node_at[cell]:
                    node_at[cell] = parents.items[node_at[cell]]
                    self.cells.items[node_at[cell]] = cell

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def add_edge(self, origin: cint, end: cint) -> cint:
        self.edges.push(origin)
        self.edges.push(end)

    @cfunc
    @nogil
    @exceptval(-1)
    def add_straight_edges(self, own_cells: IntVector) -> cint:
        for index in range(own_cells.size):
            count_work(address(self.task.all_open.interrupts), 4)
            cell = own_cells.items[index]
            joined_to: cint = 0
            for heading in range(4):
                other = cell + self.task.board.offsets[heading]
                node = self.node_at[other]
                if not node or (node == joined_to and not is_ledge(self.task.board.codes[cell])):
                    continue
                joined_to = node
                if self.task.all_open.allows(cell, heading):
                    self.add_edge(self.node_at[cell], node)
                is_shared: bint = node < self.node_at[own_cells.items[0]]
                if is_shared and self.task.all_open.allows(other, heading ^ 2):
                    self.add_edge(node, self.node_at[cell])

    @cfunc
    @nogil
    @exceptval(-1)
    def add_diagonal_edges(self) -> cint:
        for cell in range(self.task.board.size):
            count_work(address(self.task.all_open.interrupts), 1)
            for heading in range(4, 8 if self.node_at[cell] else 0):
                node = self.node_at[cell + self.task.board.offsets[heading]]
                if node and node != self.node_at[cell] and not self.has_bypass(cell, heading):
                    self.add_diagonal_edge(cell, heading)

    @cfunc
    @nogil
    @exceptval(-1)
    def add_diagonal_edge(self, here: cint, heading: cint) -> cint:
        """An open barrier beside a diagonal is a bypass, so it counts as barred, unless entering it ends the play."""
        if not self.task.all_open.allows(here, heading):
            return 0
        there = here + self.task.board.offsets[heading]
        for supposed_open in range(4):
            barred: cint = 0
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

    @cfunc
    @nogil
    @exceptval(-1)
    def add_condition(self, origin: cint, barrier: cint) -> cint:
        condition = self.add_node(barrier, DIAGONAL_CONDITION)
        self.add_edge(origin, condition)
        return condition

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_one_way(self, cell: cint) -> bint:
        """Tell whether a cell is a ledge from below which a mover may not get back."""
        return is_ledge(self.task.board.codes[cell]) and self.roles.items[self.node_at[cell]] == LEDGE_NODE

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_passage(self, node: cint) -> bint:
        """Tell whether entering a node needs nothing and does nothing."""
        role = self.roles.items[node]
        return (role == GROUND or role == LEDGE_NODE) and not self.task.ends_play(self.cells.items[node])

    @cfunc
    def merge_ledges(self) -> cint:
        """Make one node of ground of each strongly connected component of ground and ledges."""
        steps: IntVector = IntVector()
        with nogil:
            for index in range(0, self.edges.size, 2):
                count_work(address(self.task.all_open.interrupts), 1)
                if self.is_passage(self.edges.items[index]) and self.is_passage(self.edges.items[index + 1]):
                    steps.extend(self.edges.items + index, 2)
        merged, firsts = take_ints(self.arena, self.count), take_ints(self.arena, self.count)
        strong_components(self.count, steps, merged, address(self.task.all_open.interrupts))
        memory: MemoryBudget = MemoryBudget(INFINITY)
        ends: StateRegistry = StateRegistry(1, memory)
        joined: StateRegistry = StateRegistry(1, memory)
        with nogil:
            # Ledges never turn, so every cycle has some ground, and that is numbered first.
            for node in range(1, self.count):
                firsts[merged[node]] = firsts[merged[node]] or node
                merged[node] = firsts[merged[node]]
            steps.size = 0
            self.merge_parallel_ledges(merged, ends, steps)
            self.renumber(merged, joined)

    @cfunc
    @nogil
    @exceptval(-1)
    def merge_parallel_ledges(self, merged: p_int, ends: StateRegistry, firsts: IntVector) -> cint:
        """Ledges that lead from the same node to the same node are one choice."""
        before, after = take_ints(self.arena, self.count), take_ints(self.arena, self.count)
        for index in range(0, self.edges.size, 2):
            origin, end = self.edges.items[index], self.edges.items[index + 1]
            before[end], after[origin] = merged[origin], merged[end]
        for node in range(1, self.count):
            if self.roles.items[node] == LEDGE_NODE and merged[node] == node:
                count_work(address(self.task.all_open.interrupts), 4)
                self.one_way_cells += 1
                if self.is_passage(node) and self.cells.items[node] != self.task.start:
                    key = pair(before[node], after[node])
                    number = ends.add(address(key))
                    if number > firsts.size:
                        firsts.push(node)
                    merged[node] = firsts.items[number - 1]

    @cfunc
    @nogil
    @exceptval(-1)
    def renumber(self, merged: p_int, joined: StateRegistry) -> cint:
        """Put in each node's place the one, never a later one, into which it is merged."""
        kept: cint = 1
        for node in range(1, self.count):
            if merged[node] == node:
                self.cells.items[kept], self.roles.items[kept] = self.cells.items[node], self.roles.items[node]
                merged[node], kept = kept, kept + 1
            else:
                merged[node] = merged[merged[node]]
        self.count = self.cells.size = self.roles.size = kept
        for row in range(1, self.task.board.height + 1):
            count_work(address(self.task.all_open.interrupts), self.task.board.stride)
            for cell in range(row * self.task.board.stride, (row + 1) * self.task.board.stride):
                self.node_at[cell] = merged[self.node_at[cell]]
        size, self.edges.size = self.edges.size, 0
        for index in range(0, size, 2):
            count_work(address(self.task.all_open.interrupts), 4)
            origin, end = merged[self.edges.items[index]], merged[self.edges.items[index + 1]]
            key, known = pair(origin, end), joined.count
            if origin != end and joined.add(address(key)) > known:
                self.add_edge(origin, end)

    @cfunc
    @nogil
    @exceptval(-1)
    def index_edges(self) -> cint:
        self.starts = take_ints(self.arena, self.count + 1)
        self.ends = take_ints(self.arena, self.edges.size // 2)
        self.is_landing = take_bytes(self.arena, self.count)
        for index in range(0, self.edges.size, 2):
            count_work(address(self.task.all_open.interrupts), 1)
            self.starts[self.edges.items[index]] += 1
        self.is_end = take_bytes(self.arena, self.count)
        for node in range(self.count):
            count_work(address(self.task.all_open.interrupts), 1)
            self.is_end[node] = self.roles.items[node] != DIAGONAL_CONDITION and self.task.ends_play(
                self.cells.items[node]
            )
            self.starts[node + 1] += self.starts[node]
        for index in range(self.edges.size - 2, -1, -2):
            count_work(address(self.task.all_open.interrupts), 1)
            origin, end = self.edges.items[index], self.edges.items[index + 1]
            self.starts[origin] -= 1
            self.ends[self.starts[origin]] = end
            self.is_landing[end] |= self.roles.items[origin] == LEDGE_NODE
