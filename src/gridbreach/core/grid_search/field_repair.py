"""Brings a field up to date with a few edits: Ramalingam and Reps's algorithm, which is Lifelong Planning A*'s too.

A node is *consistent* if its cost is the best that its moves offer. Where every move costs something, only the true
costs are consistent everywhere. An edit can upset only the nodes whose moves it changes. They are taken cheapest first:
one that has a better way now takes it, and one that has lost its way forgets its cost until it finds another. Either
may upset the nodes that lead to it.
"""

from cython import cclass, cfunc, compiled, exceptval, final, inline
from cython import NULL, address, bint, const_int, declare, double, int as cint, longlong
from cython.cimports.libc.math import INFINITY, fabs

if not compiled:
    from ..containers.binary_heap import BinaryHeap, key_of
    from ..containers.memory import IntVector
    from ..domain.board import LINK_IN, Board
    from ..domain.cell_codes import GATE, ICE, PIT, SOLID, is_wall
    from ..domain.engines import FIELD_REPAIR
    from ..domain.moves import BOUND_MARGIN, ENDLESS, MoveRules
    from ..interrupts import count_work
    from ..rules.link_tree import LinkTree
    from ..rules.macro_moves import MacroMoves, least_price
    from ..rules.places import cell_in, place_of
    from ..rules.transitions import Rulebook
    from .corrections import Correction, Corrections
    from .distance_field import NO_WAY_ON, CostToGo, DistanceField
    from .field_descent import find_moves, way_by_neighbours
    from .runs import push_pair

# A repair gets one look at a node for every so many cells that its kernel searches, which makes up to a quarter of the
# search's time. One that needs more is seldom done soon.
DIAL_CELLS_A_LOOK = declare(const_int, 128)
CANONICAL_CELLS_A_LOOK = declare(const_int, 192)
OTHER_CELLS_A_LOOK = declare(const_int, 48)
FEWEST_LOOKS = declare(const_int, 256)
# Corrections take more memory than a kernel's own costs, so they may cover only one node in so many.
NODES_A_CORRECTION = declare(const_int, 8)


@cfunc
def repaired(old: DistanceField, rules: MoveRules, edited: list[int], has_new_flags: bint) -> DistanceField | None:
    """Return the field under new rules, for its own board after edits to these cells; or None if it needs a new search.

    Either way the old field is spoilt.
    """
    layers: longlong = 1 if old.budget == ENDLESS else old.budget + 1
    is_alike: bint = rules.breaks == old.rules.breaks and rules.board.cheapest == old.cheapest
    if not is_alike or old.has_free_moves or not least_price(rules) or layers * rules.board.size >= ENDLESS:
        return None
    if not FIELD_REPAIR.accepts(rules.features):
        return None
    repair: FieldRepair = FieldRepair(old.under(rules), layers)
    for cell in edited:
        repair.forget(cell)
    for cell in edited:
        repair.look_round_edit(cell)
    if has_new_flags and rules.rulebook is not None:
        repair.look_round_conditions(old.rules.rulebook)
    return repair.field if repair.run() else None


@final
@cclass
class FieldRepair:
    field: DistanceField
    board: Board
    macros: MacroMoves
    layers: cint
    # The inconsistent nodes, each by the lower of its cost and its best offer.
    frontier: BinaryHeap
    # Pairs of (cell, breaks) for the moves into one cell.
    origins: IntVector
    # The repair has failed once this is negative.
    looks_left: longlong
    # Beyond this cost, a move's price might be lost in rounding.
    most_cost: double

    def __init__(self, field: DistanceField, layers: cint) -> None:
        self.field, self.board, self.macros, self.layers = field, field.rules.board, field.macros, layers
        self.frontier, self.origins = BinaryHeap(), IntVector()
        self.most_cost = min(least_price(field.rules) / (4 * BOUND_MARGIN), 2.0**52 - fabs(field.goals.base))
        nodes: cint = layers * self.board.size
        if field.corrections is None:
            field.corrections = Corrections(nodes, FEWEST_LOOKS + nodes // NODES_A_CORRECTION)
        cells_a_look: cint = OTHER_CELLS_A_LOOK if field.canonical is None else CANONICAL_CELLS_A_LOOK
        cells_a_look = cells_a_look if field.dial is None else DIAL_CELLS_A_LOOK
        searched = layers * self.board.open_cells() if field.search is None else 4 * field.search.count
        self.looks_left = FEWEST_LOOKS * layers + searched // cells_a_look

    @cfunc
    def forget(self, cell: cint) -> cint:
        """A kernel may have stored an edited cell's cost in terms of its old tile."""
        for layer in range(self.layers):
            self.correct(cell + layer * self.board.size, NO_WAY_ON)

    @cfunc
    @inline
    def correct(self, node: cint, way: CostToGo) -> cint:
        if not self.field.corrections.put(Correction(way.cost, node, way.breaks)):
            self.looks_left = -1

    @cfunc
    def look_round_edit(self, cell: cint) -> cint:
        """Look at each node that has a move, or had one, which depends on a cell."""
        self.look_round_steps(cell)
        if self.macros is None or not self.board.marks_at(cell) & LINK_IN:
            return 0
        wiring, place = self.macros.rulebook.tiles.wiring, place_of(self.board, cell)
        for number in range(wiring.first_into(place), wiring.by_end.count):
            link = wiring.link_into(place, number)
            if link == NULL or self.looks_left < 0:
                break
            self.look_round_steps(cell_in(self.board, link.origin))

    @cfunc
    def look_round_steps(self, cell: cint) -> cint:
        """The same without links: the cell, its neighbours, and each cell from which a slide leads to it."""
        self.look_at_layers(cell)
        for heading in range(8):
            there = cell + self.board.offsets[heading]
            self.look_at_layers(there)
            while heading < 4 and self.board.codes[there] == ICE:
                there += self.board.offsets[heading]
                self.look_at_layers(there)

    @cfunc
    def look_round_conditions(self, before: Rulebook | None) -> cint:
        """Look round all that flags or plates may have opened or shut."""
        rulebook, wiring = self.macros.rulebook, self.macros.rulebook.tiles.wiring
        for code in (GATE, PIT):
            for cell in self.board.cells_with(code):
                if before is None or before.entry(cell).action != rulebook.entry(cell).action:
                    self.look_round_edit(cell)
        tree: LinkTree
        for tree in (wiring.by_origin, wiring.fences):
            for number in range(tree.count):
                if tree.link_at(number).condition:
                    self.look_round_steps(cell_in(self.board, tree.link_at(number).origin))

    @cfunc
    @inline
    def look_at_layers(self, cell: cint) -> cint:
        for layer in range(self.layers):
            self.look_at(cell + layer * self.board.size)

    @cfunc
    def look_at(self, node: cint) -> cint:
        """Queue a node if it is inconsistent."""
        if self.looks_left >= 0 and self.board.codes[node % self.board.size] != SOLID:
            known, offer = self.known(node), self.offer(node)
            if not self.are_alike(known, offer):
                self.frontier.push(key_of(min(known.cost, offer.cost), True), 0, node)

    @cfunc
    @inline
    def breaks_at(self, node: cint) -> cint:
        return ENDLESS if self.field.budget == ENDLESS else node // self.board.size

    @cfunc
    @inline
    @exceptval(check=False)
    def known(self, node: cint) -> CostToGo:
        return self.field.cost_to_go(node % self.board.size, self.breaks_at(node))

    @cfunc
    @exceptval(check=True)
    def offer(self, node: cint) -> CostToGo:
        cell: cint = node % self.board.size
        count_work(address(self.field.rules.interrupts), 16)
        self.looks_left -= 1
        if not self.field.can_stand(cell):
            return NO_WAY_ON
        find_moves(self.macros, cell)
        way = way_by_neighbours(self.field, self.macros, cell, self.breaks_at(node))
        if self.most_cost < way.cost < INFINITY:
            self.looks_left = -1
        return way

    @cfunc
    @inline
    @exceptval(check=False)
    def is_better(self, one: CostToGo, other: CostToGo) -> bint:
        rules = self.field.rules
        if not rules.is_no_dearer(other.cost, one.cost):
            return True
        return one.breaks < other.breaks and rules.is_no_dearer(one.cost, other.cost)

    @cfunc
    @inline
    @exceptval(check=False)
    def are_alike(self, one: CostToGo, other: CostToGo) -> bint:
        return not (self.is_better(one, other) or self.is_better(other, one))

    @cfunc
    def run(self) -> bint:
        while self.frontier.size and self.looks_left >= 0:
            key = self.frontier.entries[0].key
            node = self.frontier.pop()
            known, offer = self.known(node), self.offer(node)
            # Each change to either has queued the node anew, so an entry with another key is stale.
            if self.are_alike(known, offer) or key != key_of(min(known.cost, offer.cost), True):
                continue
            if self.is_better(offer, known):
                self.correct(node, offer)
            else:
                self.correct(node, NO_WAY_ON)
                self.look_at(node)
            self.look_at_origins(node)
        return self.looks_left >= 0

    @cfunc
    def look_at_origins(self, node: cint) -> cint:
        """Look at each node that may have a move to this one."""
        cell: cint = node % self.board.size
        self.origins.size = 0
        if self.macros is not None and self.macros.is_irregular(cell):
            for found in range(self.macros.into(cell)):
                push_pair(self.origins, self.macros.found[found].cell, self.macros.found[found].breaks)
        else:
            for heading in range(self.field.rules.headings):
                push_pair(self.origins, cell + self.board.offsets[heading], is_wall(self.board.codes[cell]))
        for index in range(0, self.origins.size, 2):
            breaks = self.breaks_at(node) + self.origins.items[index + 1]
            if breaks <= self.field.budget or self.field.budget == ENDLESS:
                self.look_at(self.field.node_of(self.origins.items[index], breaks))
