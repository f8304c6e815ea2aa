"""Connected-component labels of a whole board, which prove that one cell cannot be reached from another.

The nodes are runs of like cells along the rows, joined by union-find. Each door, ledge and fenced cell is a run of
its own. Doors, links and whatever goes only one way are arcs between components, and a question follows those.
Every legal move stays in a component or follows an arc (see `passability`), so no route joins what the labels part.

The labels outlive most edits, and catch up with them before a "no route" is trusted. A cell that is closed stays in
its component, which can only hide a cut. One that is opened becomes a new node, with arcs to and from its neighbours.
"""

from cython import cclass, cfunc, compiled, exceptval, final, nogil
from cython import NULL, address, bint, cast, const_int, declare, int as cint, longlong, p_int, p_uchar, p_ulonglong
from cython import ulonglong
from cython.cimports.libc.string import memcmp, memcpy

if not compiled:
    from ..containers.components import root_of, unite
    from ..containers.memory import IntVector, take_bytes, take_ints, take_words, vector_of
    from ..domain.board import FENCE_BITS, JOURNAL_SIZE, LINK_IN, LINK_OUT, NEAR_MECHANIC
    from ..interrupts import count_work
    from ..rules.wiring_table import WiringTable
    from .passability import DIRECTED, IMPASSABLE, LOCKABLE, PASSABLE, Passability, heading_back
    from .runs import NO_RUN, Runs, push_pair

# After so many cells have been opened, the labels are given up.
MOST_OPENED = declare(const_int, 1024)
# Edits are looked for in blocks of this many cells.
COMPARED_BLOCK = declare(const_int, 2048)


@final
@cclass
class ComponentLabels(Runs):
    """For one variant of `Passability`. Once built, it is used only with the GIL, so threads can share it."""

    # `codes` and `marks` are the board as it was after so many edits.
    edits: longlong
    wiring: WiringTable
    # Whether new labels would prove no more than these.
    is_tight: bint

    # The node of each cell that was opened since. Those follow the runs.
    opened: dict[int, int]
    # Per node.
    first_arc: p_int
    # Pairs of (the root that an arc leads to, the next arc from the same root). Arc 0 means none.
    arcs: IntVector

    # Per root, the number of the last flood along the arcs that reached it. The latest flood is reused while the
    # board's edits and the mover's doors are those that it was made with.
    reached: p_ulonglong
    flood_number: ulonglong
    flood_root: cint
    flood_edits: longlong
    flood_doors: bytes
    stack: IntVector

    def __init__(self, steps: Passability) -> None:
        board = steps.board
        board.start_journal()
        self.arcs, self.stack = vector_of([0, 0]), IntVector()
        self.edits, self.wiring, self.opened, self.flood_edits = board.edits, steps.wiring, {}, -1
        self.codes = self.copied(board.codes, board.size)
        if steps.wiring is not None and board.marks != NULL:
            self.marks = self.copied(board.marks, board.size)
        one_way: IntVector = IntVector()
        link_ends: IntVector = IntVector()
        with nogil:
            self.find_runs(board, steps.passages, FENCE_BITS, MOST_OPENED, address(steps.rules.interrupts))
            self.join_rows(board.stride, steps.headings == 8, address(steps.rules.interrupts))
            nodes = self.starts.size + MOST_OPENED
            self.reached, self.first_arc = take_words(self.arena, nodes), take_ints(self.arena, nodes)
            self.join_single_cells(steps, one_way)
            if self.wiring is not None:
                self.wiring.by_origin.add_cells(board, link_ends)
                self.add_links(link_ends, one_way)
            for index in range(0, one_way.size, 2):
                count_work(address(steps.rules.interrupts), 1)
                self.add_arc(one_way.items[index], one_way.items[index + 1])
        self.is_tight = True

    @cfunc
    def copied(self, cells: p_uchar, size: cint) -> p_uchar:
        return cast(p_uchar, memcpy(take_bytes(self.arena, size), cells, size))

    @cfunc
    @nogil
    @exceptval(-1)
    def join_single_cells(self, steps: Passability, one_way: IntVector) -> cint:
        """Join the doors, ledges and fenced cells to their neighbours, or list pairs of runs that need an arc."""
        for run in range(self.starts.size - 1):
            if self.passages[run] <= PASSABLE:
                continue
            cell = self.starts.items[run]
            for heading in range(steps.headings):
                count_work(address(steps.rules.interrupts), 8)
                there = cell + steps.board.offsets[heading]
                leads_out, leads_in = steps.may_step(cell, heading), steps.may_step(there, heading_back(heading))
                other = self.run_at(there) if leads_out or leads_in else NO_RUN
                if other == NO_RUN:
                    continue
                if leads_out and leads_in and self.passages[run] != LOCKABLE and self.passages[other] != LOCKABLE:
                    unite(self.parents, run, other)
                    continue
                if leads_out:
                    push_pair(one_way, run, other)
                if leads_in and self.passages[other] == PASSABLE:
                    push_pair(one_way, other, run)

    @cfunc
    @nogil
    @exceptval(-1)
    def add_links(self, ends: IntVector, one_way: IntVector) -> cint:
        for index in range(0, ends.size, 2):
            origin, end = self.run_at(ends.items[index]), self.run_at(ends.items[index + 1])
            if origin != NO_RUN and end != NO_RUN:
                push_pair(one_way, origin, end)

    @cfunc
    @nogil
    @exceptval(-1)
    def add_arc(self, origin: cint, end: cint) -> cint:
        origin, end = root_of(self.parents, origin), root_of(self.parents, end)
        if origin != end:
            push_pair(self.arcs, end, self.first_arc[origin])
            self.first_arc[origin] = self.arcs.size - 2

    @cfunc
    def root_at(self, cell: cint) -> cint:
        node = self.run_at(cell)
        return self.opened.get(cell, NO_RUN) if node == NO_RUN else root_of(self.parents, node)

    @cfunc
    def catch_up(self, steps: Passability) -> bint:
        """Take in the edits made since, and tell whether that could be done. If not, the labels are of no more use."""
        board = steps.board
        if steps.wiring is not self.wiring:
            return False
        if board.edits - self.edits > JOURNAL_SIZE:
            return self.compare_all(steps)
        while self.edits < board.edits:
            if not self.take_edit(steps, board.journal[self.edits % JOURNAL_SIZE]):
                return False
            self.edits += 1
        return True

    @cfunc
    def compare_all(self, steps: Passability) -> bint:
        """Find the edits without the journal, which has forgotten some."""
        board = steps.board
        for block in range(board.size // COMPARED_BLOCK + 1):
            first: cint = block * COMPARED_BLOCK
            count: cint = min(COMPARED_BLOCK, board.size - first)
            differs: bint = memcmp(self.codes + first, board.codes + first, count)
            if self.wiring is not None and board.marks != NULL:
                differs = differs or self.marks == NULL or memcmp(self.marks + first, board.marks + first, count)
            if not differs:
                continue
            for cell in range(first, first + count):
                if not self.take_edit(steps, cell):
                    return False
        self.edits = board.edits
        return True

    @cfunc
    def take_edit(self, steps: Passability, cell: cint) -> bint:
        if (steps.marks_at(cell) ^ (self.marks[cell] if self.marks != NULL else 0)) & ~NEAR_MECHANIC:
            return False
        if self.codes[cell] == steps.board.codes[cell]:
            return True
        old, new = steps.passages[self.codes[cell]], steps.passages[steps.board.codes[cell]]
        self.codes[cell], self.flood_edits = steps.board.codes[cell], -1
        self.is_tight &= old == new
        # The arcs of a ledge leave out moves that its new tile may allow.
        if old == DIRECTED:
            return False
        if new == IMPASSABLE or self.root_at(cell) != NO_RUN:
            return True
        if len(self.opened) == MOST_OPENED or steps.marks_at(cell) & (LINK_IN | LINK_OUT):
            return False
        node: cint = self.starts.size + len(self.opened)
        self.opened[cell], self.passages[node], self.parents[node] = node, PASSABLE, node
        for heading in range(steps.headings):
            other = self.root_at(cell + steps.board.offsets[heading])
            if other != NO_RUN:
                self.add_arc(node, other)
                self.add_arc(other, node)
        return True

    @cfunc
    def separates(self, steps: Passability, goals: IntVector) -> bint:
        """Tell whether no goal can be reached. A yes counts only if the labels have caught up with the board."""
        root = self.root_at(steps.start)
        if root == NO_RUN or (goals.size and root == self.root_at(goals.items[0])):
            return False
        if self.flood_edits == steps.board.edits and self.flood_doors == steps.rules.doors:
            # No way leads out of what the last flood reached, wherever in it a mover starts.
            if self.reached[root] == self.flood_number and not self.has_reached(goals):
                return True
            if root == self.flood_root:
                return False
        self.flood(steps, root)
        return not self.has_reached(goals)

    @cfunc
    def has_reached(self, goals: IntVector) -> bint:
        for index in range(goals.size):
            root = self.root_at(goals.items[index])
            if root != NO_RUN and self.reached[root] == self.flood_number:
                return True
        return False

    @cfunc
    def flood(self, steps: Passability, root: cint) -> cint:
        self.flood_number, self.flood_edits, self.stack.size = self.flood_number + 1, -1, 0
        self.reached[root] = self.flood_number
        self.stack.push(root)
        while self.stack.size:
            arc = self.first_arc[self.stack.pop()]
            while arc:
                end, arc = self.arcs.items[arc], self.arcs.items[arc + 1]
                is_locked: bint = self.passages[end] == LOCKABLE and steps.is_locked(self.starts.items[end])
                if self.reached[end] != self.flood_number and not is_locked:
                    self.reached[end] = self.flood_number
                    self.stack.push(end)
        self.flood_root, self.flood_edits, self.flood_doors = root, steps.board.edits, steps.rules.doors
