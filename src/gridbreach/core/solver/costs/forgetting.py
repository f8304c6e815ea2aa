"""Routes for a mover that breaks walls, by a search that remembers only the openings near events.

An *opening* is a hole, or an open door that is no event (`rules/events.py`). One that is forgotten must be paid for
again, so whatever the search finds can be played. It finds the best route if that comes back to no forgotten opening.

Take a best route with the fewest steps. Cut out the loop from making an opening to the last use of any, and go on in
the same way with what lies before that loop. What is left is a route of the relaxed level, so the loops together cost
no more than the *slack*: the route's cost less the relaxed one. Each loop holds an event, or makes an opening that a
later loop uses, since otherwise the route could do without it. So every opening that is used again is joined to an
event by a chain of loops, and is at most half their steps from it. With diagonals a loop need only pass beside its
opening, and the same sum gives twice their steps.
"""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, bint, const_double, declare, double, int as cint, p_uchar, ulonglong
from cython.cimports.libc.math import INFINITY, floor

if not compiled:
    from ...containers.memory import Arena, IntVector, swap, take_bytes, vector_of
    from ...containers.state_registry import MemoryBudget
    from ...domain.board import LINK_IN, LINK_OUT, Board
    from ...domain.cell_codes import DOOR, SOLID, is_wall
    from ...domain.moves import BOUND_MARGIN, MoveRules
    from ...interrupts import count_work
    from ...rules.events import events_within
    from ...rules.open_ground import least_step
    from ...rules.path import RawPath
    from ...rules.places import cell_in, place_of
    from ...rules.wiring_table import WiringTable
    from ..play import Play, fork
    from .dominance import dominance_for
    from .relaxed_field import RelaxedField
    from .search import BestFirstSearch
    from .successors import SingleSteps

# The first search allows this many steps of slack, and each later one four times as many.
FIRST_SLACK = declare(const_double, 16)


@final
@cclass
class Forgetting:
    arena: Arena
    play: Play
    field: RelaxedField
    memory: MemoryBudget
    features: ulonglong
    # Per cell, whether its opening is remembered; and how many walls and doors are.
    zone: p_uchar
    openings: cint
    # The best route so far.
    path: RawPath

    def __init__(self, play: Play, relaxed: MoveRules, memory: MemoryBudget, features: ulonglong) -> None:
        self.arena, self.play, self.memory, self.features = Arena(), play, memory, features
        self.field = RelaxedField(play, relaxed, memory)
        self.zone = take_bytes(self.arena, play.rulebook.board.size)

    @cfunc
    def settles(self, max_cost: double, most_slack: double) -> bint:
        """Look for routes with up to so many steps of slack. Tell whether `path` is the best of at most `max_cost`."""
        with nogil:
            least = self.field.least_cost(max_cost)
        step = least_step(self.play.rulebook)
        if least == INFINITY or not 0 < step < 1e100:
            return least == INFINITY and max_cost < 1e100
        slack, most = FIRST_SLACK, -INFINITY
        while self.path is None and most < max_cost and slack <= most_slack:
            most = max_cost if self.field.horizon == INFINITY else min(least + slack * step, max_cost)
            self.widen_zone(most, 0)
            self.search(most)
            slack *= 4
        if self.path is not None:
            most = min(self.path.cost * (1 + BOUND_MARGIN), max_cost)
        elif most < max_cost or most == INFINITY:
            return False
        steps = floor((most * (1 + BOUND_MARGIN) - least) / step)
        if self.widen_zone(most, 2 * steps if self.play.rulebook.headings() == 8 else floor(steps / 2)):
            self.search(most)
        return True

    @cfunc
    def search(self, max_cost: double) -> cint:
        search: BestFirstSearch = BestFirstSearch(SingleSteps(fork(self.play), None), self.memory)
        search.bound, search.remembered, search.max_cost = self.field, self.zone, max_cost
        search.pruning = dominance_for(search.play, self.features)
        with nogil:
            self.field.extend_to_cost(max_cost)
        search.begin()
        with nogil:
            found = search.run(INFINITY)
        self.path = search.path_to(found) if found else self.path

    @cfunc
    def widen_zone(self, max_cost: double, radius: double) -> bint:
        """Remember what is within so many steps of the events, and one more. Tell whether that is anything new.

        The one more takes in the cells that decide where ice or a forced link carries a mover. A loop may serve only to
        break, open or drop one of those, and then counts as holding that event.
        """
        rulebook, board, before = self.play.rulebook, self.play.rulebook.board, self.openings
        queue: IntVector = vector_of(
            events_within(rulebook, self.play.start, self.play.objective.goals.cells.listed(), max_cost)
        )
        later: IntVector = IntVector()
        arena: Arena = Arena()
        with nogil:
            seen, steps = take_bytes(arena, board.size), 0
            while queue.size and steps <= radius + 1:
                while queue.size:
                    cell = queue.pop()
                    if not seen[cell] and board.codes[cell] != SOLID:
                        count_work(address(self.memory.interrupts), 4)
                        seen[cell] = True
                        self.remember(cell)
                        add_linked_cells(board, rulebook.tiles.wiring, cell, queue)
                        for heading in range(rulebook.headings()):
                            later.push(cell + board.offsets[heading])
                swap(queue, later)
                steps += 1
        return self.openings > before

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def remember(self, cell: cint) -> cint:
        code = self.play.rulebook.board.codes[cell]
        if not self.zone[cell] and (is_wall(code) or code == DOOR):
            self.zone[cell], self.openings = True, self.openings + 1
            if code == DOOR:
                self.field.doors.push(cell)


@cfunc
@nogil
@exceptval(-1)
def add_linked_cells(board: Board, wiring: WiringTable, cell: cint, cells: IntVector) -> cint:
    """List the other end of each link from or to a cell."""
    if board.marks_at(cell) & (LINK_OUT | LINK_IN):
        place = place_of(board, cell)
        for number in range(wiring.first_from(place), wiring.first_from(place + 1)):
            cells.push(cell_in(board, wiring.link_from(place, number).end))
        for number in range(wiring.first_into(place), wiring.first_into(place + 1)):
            cells.push(cell_in(board, wiring.link_into(place, number).origin))
