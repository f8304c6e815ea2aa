"""The map contracted for questions of "whether": stances that static moves join both ways are one node."""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import NULL, address, bint, cast, declare, int as cint, p_int, p_uchar, p_uint, pointer, sizeof, struct
from cython import uchar, uint
from cython.cimports.libc.stdlib import free

if not compiled:
    from ..containers.components import strong_components, unite
    from ..containers.memory import Arena, IntVector, grown, take, take_bytes, take_ints
    from ..containers.state_registry import MemoryBudget, StateRegistry, pair
    from ..domain.board import FORCED_OUT, Board
    from ..domain.cell_codes import BOMB, ICE, KEY, KEY_IF, LOOT, LOOT_IF, SOLID, is_floor, is_wall
    from ..domain.geometry import side_of
    from ..interrupts import InterruptCheck, count_work
    from ..rules.objective import Objective
    from ..rules.transitions import AT_REST, NO_ACTION, SLIDING, STEPPED, Move, Rulebook, stance

# What a cell is to the graph. Among PLAIN cells every straight step is static, and they have only PLAIN or VOID cells
# round them. At any other, the rulebook is asked.
VOID = declare(cint, 0)
PLAIN = declare(cint, 1)
BESIDE_SPECIAL = declare(cint, 2)
SPECIAL = declare(cint, 3)
# Stops, keys and items with `needs`; and goals. Entering one counts as dynamic, so that a flood sees it happen.
# So does leaving a goal, since the play may end there.
WATCHED = declare(cint, 4)
GOAL_CELL = declare(cint, 5)

# A move between two nodes, by `way` from the stance `origin`. Those of one arc form a list.
Exit = struct(origin=uint, way=cint, target=uint, is_static=bint, next=cint)
# All the exits from one node to another. `twin` is the arc that runs back, or 0. Those of one node form a list.
Arc = struct(tail=cint, head=cint, first_exit=cint, twin=cint, next=cint, is_static=bint)


@final
@cclass
class ContractedGraph:
    """Nodes, arcs and exits are numbered from 1."""

    arena: Arena
    rulebook: Rulebook
    board: Board
    interrupts: InterruptCheck
    roles: p_uchar
    # Each cell's label. One that can be arrived at in several ways has eight in a row, and plain floor shares one.
    labels: p_int
    label_count: cint
    node_of_label: p_int

    count: cint
    # Per node: one of its stances, its first arc, and how many arcs lead into it.
    stances: p_uint
    first_arc: p_int
    arcs_in: p_int
    arcs: pointer[Arc]
    arc_count: cint
    exits: pointer[Exit]
    exit_count: cint
    exit_capacity: cint

    def __init__(self, rulebook: Rulebook, objective: Objective) -> None:
        """The rulebook's world must be empty, and is not changed."""
        self.arena, self.rulebook, self.board = Arena(), rulebook, rulebook.board
        uneven: IntVector = IntVector()
        parents: IntVector = IntVector()
        static_edges: IntVector = IntVector()
        with nogil:
            self.roles, self.labels = take_bytes(self.arena, self.board.size), take_ints(self.arena, self.board.size)
            self.assign_roles(objective, uneven)
            self.label_cells(uneven, parents)
            self.add_exit(Exit(0, 0, 0, False, 0))
            for index in range(uneven.size):
                self.examine(uneven.items[index], static_edges)
            self.node_of_label = take_ints(self.arena, self.label_count)
        self.count = strong_components(self.label_count, static_edges, self.node_of_label, address(self.interrupts))
        self.name_nodes(uneven, parents)
        self.gather_arcs()

    def __dealloc__(self) -> None:
        free(self.exits)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def label_of(self, at: uint) -> cint:
        return self.labels[at >> 3] + (at & 7)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def node_at(self, at: uint) -> cint:
        return self.node_of_label[self.label_of(at)]

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def cell_of(self, node: cint) -> cint:
        return self.stances[node] >> 3

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_goal(self, node: cint) -> bint:
        return self.roles[self.cell_of(node)] == GOAL_CELL

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def first_choice(self, node: cint) -> cint:
        """Return the first node from this one on at which there is more to do than one static move."""
        while self.arcs[self.first_arc[node]].is_static and not self.arcs[self.first_arc[node]].next:
            node = self.arcs[self.first_arc[node]].head
        return node

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def arrivals_at(self, cell: cint) -> cint:
        """Return a bit for each way of arriving at a cell."""
        if self.rulebook.mover.size > 1:
            return 1 << AT_REST
        stepped: cint = (self.board.marks_at(cell) & FORCED_OUT != 0) << STEPPED
        return 1 << AT_REST | stepped | (15 << SLIDING if self.board.codes[cell] == ICE else 0)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def probe(self, at: uint, way: cint) -> Move:
        """Return a move, and leave the rulebook's world saying whether it is dynamic."""
        self.rulebook.world.was_read = self.rulebook.read_origin = False
        move = self.rulebook.move(at, way)
        is_watched: bint = self.roles[move.cell] >= WATCHED or self.roles[at >> 3] == GOAL_CELL
        self.rulebook.world.was_read |= is_watched and move.action != NO_ACTION
        self.rulebook.world.was_read &= self.roles[move.cell] != VOID
        return move

    @cfunc
    @nogil
    @exceptval(-1)
    def assign_roles(self, objective: Objective, uneven: IntVector) -> cint:
        """List the cells that are neither VOID nor PLAIN."""
        roles = self.roles
        role_of = declare(uchar[256])
        for code in range(256):
            is_plain: bint = is_floor(code) and code != KEY and code != BOMB
            if is_wall(code) and (self.rulebook.forgets_holes or not self.rulebook.relevance.can_break):
                role_of[code] = PLAIN if self.rulebook.forgets_holes else VOID
            elif code == LOOT and self.rulebook.counts_loot:
                role_of[code] = SPECIAL
            else:
                role_of[code] = PLAIN if is_plain else WATCHED if code == KEY or KEY_IF <= code <= LOOT_IF else SPECIAL
            role_of[code] = (
                max(role_of[code], SPECIAL) if role_of[code] and self.rulebook.mover.size > 1 else role_of[code]
            )
        role_of[SOLID] = VOID
        for first in range(0, self.board.size, 4096):
            count_work(address(self.interrupts), 1024)
            for cell in range(first, min(first + 4096, self.board.size)):
                roles[cell] = role_of[self.board.codes[cell]]
            for cell in range(first, min(first + 4096, self.board.size) if self.board.marks != NULL else 0):
                roles[cell] = SPECIAL if roles[cell] == PLAIN and self.board.marks[cell] else roles[cell]
        for index in range(objective.stop_anchors.cells.size):
            cell = objective.stop_anchors.cells.items[index]
            roles[cell] = WATCHED if roles[cell] else VOID
        for index in range(objective.goals.cells.size):
            cell = objective.goals.cells.items[index]
            roles[cell] = GOAL_CELL if roles[cell] else VOID
        squeezes: bint = self.rulebook.headings() == 8 and self.rulebook.mover.corners == 2
        for cell in range(self.board.size):
            if roles[cell] >= SPECIAL:
                count_work(address(self.interrupts), 8)
                uneven.push(cell)
                for heading in range(self.rulebook.headings()):
                    self.set_beside(cell + self.board.offsets[heading], uneven)
            elif squeezes and roles[cell] and self.lies_at_a_gap(cell):
                self.set_beside(cell, uneven)

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def set_beside(self, cell: cint, uneven: IntVector) -> cint:
        if self.roles[cell] == PLAIN:
            self.roles[cell] = BESIDE_SPECIAL
            uneven.push(cell)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def lies_at_a_gap(self, cell: cint) -> bint:
        """Tell whether a diagonal from a cell squeezes between two that are VOID."""
        offsets, roles = self.board.offsets + 0, self.roles + cell
        for heading in range(4, 8):
            if (
                roles[offsets[heading]]
                and not roles[offsets[side_of(heading, 0)]] | roles[offsets[side_of(heading, 1)]]
            ):
                return True
        return False

    @cfunc
    @nogil
    @exceptval(-1)
    def label_cells(self, uneven: IntVector, parents: IntVector) -> cint:
        """Label the runs of plain floor in one scan, joining each to those above it, and then the other cells."""
        labels, roles, stride = self.labels, self.roles, self.board.stride
        parents.push(0)
        for row in range(1, self.board.height + 1):
            count_work(address(self.interrupts), stride)
            label: cint = 0
            joined: cint = 0
            for cell in range(row * stride + 1, (row + 1) * stride - 1):
                if not PLAIN <= roles[cell] <= BESIDE_SPECIAL:
                    label = 0
                    continue
                above = labels[cell - stride]
                if not label:
                    label = joined = above or parents.size
                    if not above:
                        parents.push(label)
                elif above and above != joined:
                    joined = above
                    unite(parents.items, label, above)
                labels[cell] = label
        self.label_count = 1
        for label in range(1, parents.size):
            is_root: bint = parents.items[label] == label
            parents.items[label] = self.label_count if is_root else parents.items[parents.items[label]]
            self.label_count += is_root
        # From here on, `parents` holds a cell of each stretch of floor.
        stretches = self.label_count
        cells = take_ints(self.arena, stretches)
        for row in range(1, self.board.height + 1):
            count_work(address(self.interrupts), stride)
            for cell in range(row * stride, (row + 1) * stride):
                labels[cell] = parents.items[labels[cell]]
                cells[labels[cell]] = cell
        parents.size = 0
        parents.extend(cells, stretches)
        for index in range(uneven.size):
            cell = uneven.items[index]
            if roles[cell] >= SPECIAL:
                labels[cell] = self.label_count
                self.label_count += 1 if self.arrivals_at(cell) == 1 << AT_REST else 8

    @cfunc
    @nogil
    @exceptval(-1)
    def examine(self, cell: cint, static_edges: IntVector) -> cint:
        arrivals = self.arrivals_at(cell)
        for arrival in range(8):
            at = stance(cell, arrival)
            way = self.rulebook.next_way(cell, -1) if arrivals >> arrival & 1 else -1
            while way >= 0:
                count_work(address(self.interrupts), 2 * self.rulebook.mover.size**2)
                move = self.probe(at, way)
                target, is_static = stance(move.cell, move.arrival), not self.rulebook.world.was_read
                if not is_static:
                    self.add_exit(Exit(at, way, target, False, self.rulebook.read_origin))
                elif move.action != NO_ACTION and self.label_of(at) != self.label_of(target):
                    static_edges.push(self.label_of(at))
                    static_edges.push(self.label_of(target))
                    self.add_exit(Exit(at, way, target, True, False))
                way = self.rulebook.next_way(cell, way)

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def add_exit(self, move: Exit) -> cint:
        """Until `gather_arcs`, an exit's `next` says whether it depends on more than the cell that it enters."""
        if self.exit_count == self.exit_capacity:
            self.exits = cast(pointer[Exit], grown(self.exits, address(self.exit_capacity), sizeof(Exit)))
        self.exits[self.exit_count] = move
        self.exit_count += 1

    @cfunc
    def name_nodes(self, uneven: IntVector, floor_cells: IntVector) -> cint:
        self.stances = cast(p_uint, take_ints(self.arena, self.count))
        for index in range(uneven.size):
            count_work(address(self.interrupts), 2)
            cell = uneven.items[index]
            for arrival in range(8):
                if self.arrivals_at(cell) >> arrival & 1:
                    self.stances[self.node_at(stance(cell, arrival))] = stance(cell, arrival)
        for label in range(1, floor_cells.size):
            self.stances[self.node_of_label[label]] = stance(floor_cells.items[label], AT_REST)

    @cfunc
    def gather_arcs(self) -> cint:
        """Sort the exits into arcs. Of those that differ only in where they start, one is enough."""
        memory: MemoryBudget = MemoryBudget(1e30)
        pairs: StateRegistry = StateRegistry(1, memory)
        entries: StateRegistry = StateRegistry(1, memory)
        with nogil:
            self.first_arc, self.arcs_in = take_ints(self.arena, self.count), take_ints(self.arena, self.count)
            self.arcs = cast(pointer[Arc], take(self.arena, self.exit_count, sizeof(Arc)))
            for index in range(1, self.exit_count):
                count_work(address(self.interrupts), 2)
                move = self.exits + index
                tail, head = self.node_at(move.origin), self.node_at(move.target)
                # Within a node a move gains nothing, unless it is a link that enters its own cell again.
                if tail == head and (move.is_static or move.origin >> 3 != move.target >> 3):
                    continue
                key, known = pair(2 * tail + move.is_static, move.target), entries.count
                if not move.next and entries.add(address(key)) <= known:
                    continue
                key = pair(tail, head)
                number = pairs.add(address(key))
                arc = self.arcs + number
                if not arc.tail:
                    arc.tail, arc.head, arc.next, self.first_arc[tail] = tail, head, self.first_arc[tail], number
                    self.arcs_in[head] += 1
                move.next, arc.first_exit = arc.first_exit, index
                arc.is_static |= move.is_static
            self.arc_count = pairs.count + 1
            for number in range(1, self.arc_count):
                count_work(address(self.interrupts), 2)
                key = pair(self.arcs[number].head, self.arcs[number].tail)
                self.arcs[number].twin = pairs.find(address(key))
