"""The cheapest costs from one stance by static moves alone.

It is Dijkstra's algorithm in bands: the stances within one cheapest step of the least cost are expanded together, in
any order, so plain floor needs no heap. A stance that then gets cheaper is expanded again.

With straight steps and small whole costs it is Dial's algorithm. A band then has one cost, and floor costs the same
from every side, so the first way that is found into plain floor is the cheapest.
"""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import Py_ssize_t, address, bint, cast, const_double, const_int, declare, double, int as cint, p_double
from cython import p_uchar, p_uint, pointer, sizeof, struct, uint, void
from cython.cimports.libc.float import DBL_MAX
from cython.cimports.libc.math import INFINITY

if not compiled:
    from ...containers.binary_heap import BinaryHeap, cost_of_key, key_of
    from ...containers.growing_array import extend_to
    from ...containers.memory import Arena, IntVector, take_bytes, take_ints, take_unset
    from ...domain.board import Board
    from ...domain.cell_codes import ANY_COST, COST_OF
    from ...domain.geometry import offset_of
    from ...domain.moves import BOUND_MARGIN, clears_corners
    from ...interrupts import count_work
    from ...rules.path import extend_path
    from ...rules.transitions import AT_REST, Rulebook, stance
    from ..cell_roles import BORDERING, PLAIN, VOID, CellRoles, is_plain_role
    from ..graph import ContractedGraph

# A stance that lies more than so many bands ahead waits in a heap.
NEAR_BANDS = declare(const_double, 16)

# How a slot was reached: not yet; as its footprint says; or by BY_STEP + a heading.
UNREACHED = declare(const_int, 0)
BY_FOOTPRINT = declare(const_int, 1)
BY_STEP = declare(const_int, 2)

Footprint = struct(before=cint, way=cint)
# `role` is PLAIN only if the slot is known to have that role, which spares a look at the map.
Reached = struct(cost=double, slot=cint, role=cint)


@final
@cclass
class StaticSearch:
    """Call `begin`, and then `next_band` until done. It makes the steps among plain floor, and the caller `offer`s the
    other moves from each entry of the band that `uneven` lists.

    A *slot* is the cell of a stance at rest, and a number past the board for any other.
    """

    arena: Arena
    graph: ContractedGraph
    roles: CellRoles
    board: Board
    is_dial: bint
    # Per slot, the role of plain floor that has not been found, and otherwise 0.
    is_unfound: p_uchar
    # For any other: how it was reached, and at what cost. Dial's algorithm keeps no cost for plain floor, and its way
    # only if there is a target.
    ways: p_uchar
    footprints: pointer[Footprint]
    costs: p_double
    # Per slot past the board, its stance.
    stances: p_uint
    # Whether the code of plain floor always tells the cost of entering it.
    is_priced_by_code: bint

    # The plain floor that was found, and the other slots.
    found: IntVector
    priced: IntVector
    pending: pointer[Reached]
    pending_count: cint
    # Whether the pending entries are sure to have one cost.
    has_one_cost: bint
    # The pending entries that are far ahead, by their cost and slot.
    far: BinaryHeap
    band: pointer[Reached]
    band_count: cint
    uneven: IntVector
    # No stance that is still to be expanded costs less than this.
    least: double
    # If a way is to be traced: its cell, the most that it costs, and the least that each step towards it does.
    target: cint
    target_cost: double
    cheapest_step: double

    def __init__(self, graph: ContractedGraph) -> None:
        self.arena, self.graph, self.roles, self.board = Arena(), graph, graph.roles, graph.board
        self.found, self.priced, self.uneven, self.far = IntVector(), IntVector(), IntVector(), BinaryHeap()
        self.is_priced_by_code = self.roles.rulebook.mover.size == 1 and not self.board.counts[ANY_COST]
        self.is_dial = self.is_priced_by_code and self.roles.play.objective.rules.whole
        slots = self.board.size + graph.label_count
        self.ways, self.costs = take_bytes(self.arena, slots), cast(p_double, take_unset(self.arena, slots, 8))
        self.footprints = cast(pointer[Footprint], take_unset(self.arena, slots, sizeof(Footprint)))
        self.stances = cast(p_uint, take_ints(self.arena, graph.label_count))
        self.is_unfound, self.cheapest_step = take_bytes(self.arena, slots), cheapest_step_of(self.roles.rulebook)
        self.forget_all_floor()

    @cfunc
    @nogil
    @exceptval(check=False)
    def forget_all_floor(self) -> void:
        is_unfound, roles = self.is_unfound, self.roles.of
        for cell in range(self.board.size):
            is_unfound[cell] = roles[cell] if is_plain_role(roles[cell]) else 0

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def slot_of(self, at: uint) -> cint:
        return self.board.size + self.graph.label_of(at) if at & 7 else at >> 3

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def stance_in(self, slot: cint) -> uint:
        return stance(slot, AT_REST) if slot < self.board.size else self.stances[slot - self.board.size]

    @cfunc
    @nogil
    @exceptval(-1)
    def begin(self, source: uint, target: cint, target_cost: double) -> cint:
        is_unfound, found, count = self.is_unfound, self.found.items, self.found.size
        if count > self.board.size // 16:
            self.forget_all_floor()
        else:
            for index in range(count):
                is_unfound[found[index]] = self.roles.of[found[index]]
        for index in range(self.priced.size):
            self.ways[self.priced.items[index]] = UNREACHED
        self.target, self.target_cost = target, target_cost * (1 + BOUND_MARGIN)
        self.found.size = self.priced.size = self.pending_count = self.far.size = 0
        self.least, self.has_one_cost = 0, False
        self.offer(source, 0, 0, 0)

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def offer(self, at: uint, cost: double, before: cint, way: cint) -> cint:
        slot, cost = self.slot_of(at), min(cost, DBL_MAX)
        if self.is_unfound[slot]:
            self.found.push(slot)
            self.is_unfound[slot] = False
        elif self.ways[slot] == UNREACHED and not self.is_plain(slot):
            self.priced.push(slot)
        elif (self.is_dial and self.is_plain(slot)) or cost >= self.costs[slot]:
            return 0
        self.ways[slot], self.footprints[slot], self.costs[slot] = BY_FOOTPRINT, Footprint(before, way), cost
        if at & 7:
            self.stances[slot - self.board.size] = at
        extend_to(self.arena, address(self.pending), self.pending_count + 1, sizeof(Reached))
        self.pending[self.pending_count] = Reached(cost, slot, VOID)
        self.has_one_cost &= not self.pending_count or self.pending[0].cost == cost
        self.pending_count += 1

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_plain(self, slot: cint) -> bint:
        return slot < self.board.size and is_plain_role(self.roles.of[slot])

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_settled(self, slot: cint) -> bint:
        if self.is_unfound[slot] or (self.ways[slot] == UNREACHED and not self.is_plain(slot)):
            return False
        return (self.is_dial and self.is_plain(slot)) or self.costs[slot] <= self.least

    @cfunc
    @nogil
    @exceptval(-1)
    def next_band(self) -> bint:
        """Tell whether there was another band."""
        if not self.pending_count and not self.far.size:
            return False
        self.take_band()
        count_work(address(self.graph.interrupts), 1 + self.band_count)
        extend_to(self.arena, address(self.pending), self.pending_count + 8 * self.band_count, sizeof(Reached))
        self.found.reserve(self.found.size + 8 * self.band_count + 1)
        self.uneven.reserve(self.band_count)
        self.uneven.size = 0
        if self.is_dial:
            self.expand_whole_band()
        else:
            for index in range(self.band_count):
                self.expand(index)
        return True

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def take_band(self) -> cint:
        pending, count = self.pending, self.pending_count
        least: double = cost_of_key(self.far.entries[0].key) if self.far.size else INFINITY
        dearest: double = 0
        for index in range(min(count, 1) if self.has_one_cost else count):
            least, dearest = min(least, pending[index].cost), max(dearest, pending[index].cost)
        self.least, width = least, 1 if self.is_dial else self.board.cheapest
        taken: cint = 0
        kept: cint = 0
        if dearest < least + width:
            self.pending, self.band, taken = self.band, pending, count
        else:
            extend_to(self.arena, address(self.band), count, sizeof(Reached))
            for index in range(count):
                entry = pending[index]
                if entry.cost > least + NEAR_BANDS * width:
                    self.far.push(key_of(entry.cost, True), 0, entry.slot)
                    continue
                is_near: cint = (entry.cost < least + width) | (entry.cost == least)
                self.band[taken], pending[kept] = entry, entry
                taken, kept = taken + is_near, kept + 1 - is_near
        while self.far.size and cost_of_key(self.far.entries[0].key) <= least + width * (not self.is_dial):
            extend_to(self.arena, address(self.band), taken + 1, sizeof(Reached))
            self.band[taken].cost, self.band[taken].role = cost_of_key(self.far.entries[0].key), VOID
            self.band[taken].slot = self.far.pop()
            taken += 1
        self.band_count, self.pending_count = taken, kept
        self.has_one_cost = self.is_dial and not kept and self.board.cheapest == self.board.dearest

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def expand_whole_band(self) -> void:
        """Gather the floor that the band leads to without a branch, and only then price it."""
        is_unfound, band, stride = self.is_unfound, self.band, self.board.stride
        # At first each is a cell, a bit for BORDERING, and two for a heading.
        found = cast(p_uint, self.found.items + self.found.size)
        count: Py_ssize_t = 0
        for index in range(self.band_count):
            cell: Py_ssize_t = band[index].slot
            if band[index].role != PLAIN and (cell >= self.board.size or self.roles.of[cell] != PLAIN):
                self.uneven.items[self.uneven.size] = index
                self.uneven.size += 1
                if not self.is_plain(cell):
                    continue
            for heading in range(4):
                there = cell + offset_of(heading, stride)
                found[count] = 8 * there + 2 * (is_unfound[there] & BORDERING) + heading
                count += is_unfound[there] != 0
                is_unfound[there] = False
        pending: pointer[Reached] = self.pending + self.pending_count
        codes, least, target = self.board.codes, self.least, self.target
        if self.has_one_cost and not target:
            least += self.board.cheapest
            for index in range(count):
                pending[index] = Reached(least, found[index] >> 3, PLAIN + (found[index] >> 2 & 1))
                found[index] >>= 3
            pending += count
        else:
            for index in range(count):
                heading, role, cell = found[index] & 3, PLAIN + (found[index] >> 2 & 1), found[index] >> 3
                found[index], pending[0] = cell, Reached(least + COST_OF[codes[cell]], cell, role)
                if target:
                    self.ways[cell] = BY_STEP + heading
                pending += not target or not self.is_off_the_way(cell, pending.cost)
        self.found.size, self.pending_count = self.found.size + count, pending - self.pending

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_off_the_way(self, cell: cint, so_far: double) -> bint:
        steps = self.board.distance(cell, self.target, self.roles.rulebook.mover.diagonal_cost or 2)
        return so_far + self.cheapest_step * steps > self.target_cost

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def expand(self, index: cint) -> void:
        so_far, slot = self.band[index].cost, self.band[index].slot
        if so_far > self.costs[slot] or (self.target and slot < self.board.size and self.is_off_the_way(slot, so_far)):
            return
        if slot >= self.board.size or self.roles.of[slot] != PLAIN:
            self.uneven.items[self.uneven.size] = index
            self.uneven.size += 1
            if not self.is_plain(slot):
                return
        for heading in range(self.roles.rulebook.headings()):
            there = slot + self.board.offsets[heading]
            is_new: bint = self.is_unfound[there] != 0
            if (is_new or self.costs[there] > so_far) and self.is_plain_step(slot, heading):
                price = (
                    COST_OF[self.board.codes[there]]
                    if self.is_priced_by_code
                    else self.roles.rulebook.entry(there).cost
                )
                price *= self.roles.rulebook.mover.diagonal_cost if heading >= 4 else 1
                cost = min(so_far + (price + self.roles.rulebook.toll), DBL_MAX)
                if is_new or cost < self.costs[there]:
                    self.ways[there], self.costs[there], self.found.items[self.found.size] = (
                        BY_STEP + heading,
                        cost,
                        there,
                    )
                    self.pending[self.pending_count], self.is_unfound[there] = Reached(cost, there, VOID), False
                    self.found.size, self.pending_count = self.found.size + is_new, self.pending_count + 1

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_plain_step(self, cell: cint, heading: cint) -> bint:
        """Tell whether a step from plain floor is one that this search makes: to plain floor, past that or VOID."""
        if not is_plain_role(self.roles.of[cell + self.board.offsets[heading]]):
            return False
        if heading < 4:
            return True
        one, other = self.roles.beside(cell, heading, 0), self.roles.beside(cell, heading, 1)
        barred: cint = (one == VOID) + (other == VOID)
        return max(one, other) <= BORDERING and clears_corners(barred, self.roles.rulebook.mover.corners)

    @cfunc
    @nogil
    @exceptval(-1)
    def trace(self, slot: cint, cells: IntVector) -> cint:
        """Add the cells of the way to a slot to a path that stands at the source."""
        self.uneven.size = 0
        while self.ways[slot] >= BY_STEP or self.footprints[slot].before:
            is_step: bint = self.ways[slot] >= BY_STEP
            way = self.ways[slot] - BY_STEP if is_step else self.footprints[slot].way
            self.uneven.push(self.stance_in(slot) >> 3)
            self.uneven.push(way)
            slot = slot - self.board.offsets[way] if is_step else self.footprints[slot].before
        while self.uneven.size:
            way = self.uneven.pop()
            extend_path(cells, way, self.uneven.pop())


@cfunc
def cheapest_step_of(rulebook: Rulebook) -> double:
    """Return the least that it can cost to get one cell further. A link may go any distance."""
    return (
        0
        if rulebook.board.linked and rulebook.mover.size == 1
        else min(rulebook.board.cheapest, rulebook.tiles.cheapest)
    )
