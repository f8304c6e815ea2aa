"""The regions of a board on which nothing changes: its strongly connected components, for one mover.

Runs of plain cells are joined by union-find. Every other cell asks the rulebook for its moves, and Tarjan's algorithm
follows those. Ice and the start of a forced link are *carriers*, and have a node for each way of arriving besides the
one for being at rest, so a slide is a chain of nodes and the time is linear however long the slides are.

A mover reaches a carrier by crossing it, without coming to rest. So a carrier joins a component from which one move
crosses it, if a move from it ends there too. Any two cells that join the same one reach each other by way of it.
"""

from cython import cclass, cfunc, compiled, exceptval, final, nogil
from cython import Py_ssize_t, address, bint, cast, const_int, declare, int as cint, p_char, p_int, uchar
from cython.cimports.cpython.bytes import PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cython.cimports.libc.string import memcpy

if not compiled:
    from ..containers.components import root_of, strong_components, unite
    from ..containers.memory import IntVector, take_ints, vector_of
    from ..domain.board import Board
    from ..domain.cell_codes import HARD_WALL, ICE, WALL, is_wall
    from ..domain.moves import clears_corners
    from ..interrupts import InterruptCheck, count_work
    from ..rules.operators import NO_ACTION
    from ..rules.transitions import AT_REST, SLIDING, STEPPED, Move, Rulebook, stance
    from .passability import DIRECTED, IMPASSABLE, PASSABLE, PASSAGE_OF
    from .runs import NO_RUN, Runs, push_pair

# A carrier's nodes: at rest, and then by the last two bits of the arrival.
CARRIER_NODES = declare(const_int, 5)
# In place of a component that has not been found. It is above them all.
NO_COMPONENT = declare(const_int, 0x7FFFFFFF)
# A run is written so many cells at a time, and then its overshoot wiped. Most runs then need no loop to mispredict.
WRITTEN_AT_ONCE = declare(const_int, 8)


def region_numbers(rulebook: Rulebook, is_wary: bint = False) -> tuple[memoryview, memoryview]:
    """Return two memoryviews of int32: each cell's region, row by row without the border; and each region's size.

    The rulebook is a fixed one, for a mover of size 1 with no breaks or endless ones, on a board that nobody edits.
    If it `is_wary`, it counts on no door or wall to stop a slide or a forced link, since that may have been opened.
    """
    runs: RegionRuns = RegionRuns(rulebook, is_wary)
    if runs.edges.size:
        runs.join_components()
    cells: Py_ssize_t = rulebook.board.width * rulebook.board.height
    numbers = bytes(4 * (cells + WRITTEN_AT_ONCE))
    out: p_int = cast(p_int, PyBytes_AS_STRING(numbers))
    sizes: IntVector = vector_of([0])
    with nogil:
        runs.write_numbers(out, sizes)
    counts = PyBytes_FromStringAndSize(cast(p_char, sizes.items), 4 * cast(Py_ssize_t, sizes.size))
    return memoryview(numbers).cast("i")[:cells], memoryview(counts).cast("i")


@final
@cclass
class RegionRuns(Runs):
    rulebook: Rulebook
    board: Board
    digs: bint
    is_wary: bint
    # Per root, its node or 0; and per node its root, or NO_RUN if it stands for arriving on a carrier.
    nodes: p_int
    roots: IntVector
    # Pairs of nodes. Those from runs of one cell come in reading order.
    edges: IntVector
    interrupts: InterruptCheck

    def __init__(self, rulebook: Rulebook, is_wary: bint) -> None:
        self.rulebook, self.board, self.digs = rulebook, rulebook.board, rulebook.mover.breaks > 0
        self.codes, self.marks, self.is_wary = self.board.codes, self.board.marks, is_wary
        self.roots, self.edges = vector_of([NO_RUN]), IntVector()
        # Any other diagonal between plain cells has a clear side to go round by.
        squeezes: bint = rulebook.headings() == 8 and clears_corners(2, rulebook.mover.corners)
        passage_of = declare(uchar[256])
        memcpy(passage_of, PASSAGE_OF + (256 if self.digs else 0), 256)
        if self.digs and squeezes:
            # No diagonal breaks a wall.
            passage_of[WALL] = passage_of[HARD_WALL] = DIRECTED
        with nogil:
            self.find_runs(self.board, passage_of, 255, 0, address(self.interrupts))
            self.join_rows(self.board.stride, squeezes, address(self.interrupts))
            self.nodes = take_ints(self.arena, self.starts.size)
            for run in range(self.starts.size - 1):
                if self.passages[run] > PASSABLE:
                    self.add_edges_at(run)

    @cfunc
    @nogil
    @exceptval(-1)
    def node_of(self, run: cint) -> cint:
        root = root_of(self.parents, run)
        if not self.nodes[root]:
            self.nodes[root] = self.roots.size
            self.roots.push(root)
            for _ in range(CARRIER_NODES - 1 if self.board.may_carry(self.starts.items[root]) else 0):
                self.roots.push(NO_RUN)
        return self.nodes[root]

    @cfunc
    @nogil
    @exceptval(-1)
    def add_edges_at(self, run: cint) -> cint:
        """Add the moves out of a run of one cell, and those into it from plain runs."""
        cell = self.starts.items[run]
        if self.rulebook.entry(cell).action == NO_ACTION:
            self.passages[run] = IMPASSABLE
            return 0
        node = self.node_of(run)
        self.add_moves(node, cell, AT_REST)
        for heading in range(self.rulebook.headings()):
            before = cell - self.board.offsets[heading]
            other = NO_RUN if self.board.marks_at(before) else self.run_at(before)
            if other != NO_RUN and self.passages[other] == PASSABLE:
                self.add_move(self.node_of(other), self.rulebook.step(before, heading))
        if not self.board.may_carry(cell):
            return 0
        for heading in range(4 if self.codes[cell] == ICE else 1):
            arrival: cint = SLIDING + heading if self.codes[cell] == ICE else STEPPED
            self.add_edges_on_arrival(node, cell, arrival)

    @cfunc
    @nogil
    @exceptval(-1)
    def add_edges_on_arrival(self, resting: cint, cell: cint, arrival: cint) -> cint:
        node: cint = resting + 1 + (arrival & 3)
        self.rulebook.world.was_read = False
        if not self.rulebook.has_forced_link(cell) and self.is_wary and self.rulebook.world.was_read:
            return 0
        if self.rulebook.is_carried_elsewhere(cell, arrival, -1):
            self.add_moves(node, cell, arrival)
        elif self.is_wary and self.rulebook.world.was_read:
            # Open or not, the mover can go on into what stops the slide.
            self.add_move(node, self.rulebook.step(cell, arrival - SLIDING))
        else:
            push_pair(self.edges, node, resting)

    @cfunc
    @nogil
    @exceptval(-1)
    def add_moves(self, node: cint, cell: cint, arrival: cint) -> cint:
        for index in range(self.rulebook.successors(stance(cell, arrival))):
            self.add_move(node, self.rulebook.moves[index])

    @cfunc
    @nogil
    @exceptval(-1)
    def add_move(self, node: cint, move: Move) -> cint:
        count_work(address(self.interrupts), 16)
        if move.action != NO_ACTION:
            end = self.node_of(self.run_at(move.cell))
            push_pair(self.edges, node, end if move.arrival == AT_REST else end + 1 + (move.arrival & 3))

    @cfunc
    def join_components(self) -> cint:
        count = self.roots.size
        components, first_roots = take_ints(self.arena, count), take_ints(self.arena, count + 1)
        strong_components(count, self.edges, components, address(self.interrupts))
        with nogil:
            self.place_carriers(components)
            for node in range(count):
                root = self.roots.items[node]
                if root != NO_RUN:
                    # Run 0 is the border, so it can mean "none yet".
                    first_roots[components[node]] = first_roots[components[node]] or root
                    unite(self.parents, first_roots[components[node]], root)

    @cfunc
    @nogil
    @exceptval(-1)
    def place_carriers(self, components: p_int) -> cint:
        """Move each carrier to a component that crosses it and that it has a move into, if there is one."""
        count, roots, edges = self.roots.size, self.roots.items, self.edges.items
        edge_count: cint = self.edges.size // 2
        # Per node, the components in which a move through it begins and ends. Of several beginnings, the lowest is the
        # likeliest to be reached again, since no edge leads to a higher component.
        begins, ends = take_ints(self.arena, count), take_ints(self.arena, count)
        for node in range(count):
            begins[node], ends[node] = NO_COMPONENT if roots[node] == NO_RUN else components[node], components[node]
        # A slide is straight, so its edges come in reading order or in the reverse.
        for turn in range(2):
            for index in range(edge_count):
                count_work(address(self.interrupts), 1)
                edge = edges + 2 * (edge_count - 1 - index if turn else index)
                if roots[edge[1]] == NO_RUN:
                    begins[edge[1]] = min(begins[edge[1]], begins[edge[0]])
                if roots[edge[0]] == NO_RUN:
                    ends[edge[0]] = ends[edge[1]]
        for index in range(edge_count):
            node, end = edges[2 * index], ends[edges[2 * index + 1]]
            if roots[node] != NO_RUN and self.board.may_carry(self.starts.items[roots[node]]):
                for arrival in range(1, CARRIER_NODES):
                    if begins[node + arrival] == end:
                        components[node] = min(components[node], end)

    @cfunc
    @nogil
    @exceptval(-1)
    def write_numbers(self, out: p_int, sizes: IntVector) -> cint:
        """Number the regions in reading order. A wall joins the cells round it, but is in no region itself."""
        starts, parents = self.starts.items, self.parents
        numbers = take_ints(self.arena, self.starts.size)
        for run in range(self.starts.size - 1):
            if self.passages[run] == IMPASSABLE:
                continue
            count_work(address(self.interrupts), 4)
            # A parent is never above its child, so its own parent is a root by now.
            parents[run] = root = parents[parents[run]]
            first: cint = starts[run]
            length: cint = starts[run + 1] - first
            row = out + self.board.y_of(first) * self.board.width + self.board.x_of(first)
            size = length
            if self.digs:
                for index in range(length):
                    size -= is_wall(self.codes[first + index])
            if size and not numbers[root]:
                numbers[root] = sizes.size
                sizes.push(0)
            number = numbers[root]
            sizes.items[number] += size
            for part in range((length - 1) // WRITTEN_AT_ONCE + 1):
                for index in range(WRITTEN_AT_ONCE):
                    row[part * WRITTEN_AT_ONCE + index] = number
            row_end = row + length
            for index in range(WRITTEN_AT_ONCE):
                row_end[index] = 0
            if size < length:
                for index in range(length):
                    row[index] *= not is_wall(self.codes[first + index])
