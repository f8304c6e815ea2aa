"""Makes a win cheaper by local search on the order of its *calls*: the items, switches and stops that it visits.

The changes are those of a travelling salesman: leave calls out, exchange two stretches, or reverse one. A table of
distances with the win's doors open says which look promising, and the rulebook plays each of those to the end.
"""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, bint, cast, const_int, declare, double, int as cint, p_double, p_int, pointer, sizeof
from cython import struct, uint, ulonglong
from cython.cimports.cpython.bytes import PyBytes_AS_STRING
from cython.cimports.libc.math import INFINITY

if not compiled:
    from ...containers.growing_array import extend_to
    from ...containers.memory import Arena, IntVector, take_doubles, vector_of
    from ...containers.state_registry import MemoryBudget, StateRegistry
    from ...domain.moves import COST_TOLERANCE
    from ...interrupts import count_work
    from ...rules.objective import Objective
    from ...rules.operators import NO_ACTION, PICKUP, PRESS
    from ...rules.path import BY_LINK, RawPath, extend_path, replay_cells
    from ...rules.transitions import AT_REST, FIRST_LINK, Move, Rulebook, is_free_entry, restarted, stance
    from ...rules.world import NO_VARIABLE, World
    from ..turns import work_done
    from .legs import LegSearch

# The table takes room for the square of this.
MOST_PLACES = declare(const_int, 1000)
MOST_LEFT_OUT = declare(const_int, 3)
LONGEST_REVERSAL = declare(const_int, 30)

# A call is made after so many steps, at a stance, at this cost from the start. `place` is its row in the table.
Call = struct(steps=cint, at=uint, place=cint, cost=double)


@final
@cclass
class Shortener:
    arena: Arena
    rulebook: Rulebook
    objective: Objective
    memory: MemoryBudget
    legs: LegSearch
    start: cint
    # The win, as the way of each step. Its first call is the start, and its last the end.
    ways: IntVector
    calls: pointer[Call]
    count: cint
    places: StateRegistry
    distances: p_double
    measured: cint

    # The changes tried next keep all up to the call `first`, and go from there to `second`.
    first: cint
    second: cint
    has_improved: bint
    is_finished: bint
    world_at_first: World
    # A trial: its calls and ways after `first`, and where its play stands.
    order: IntVector
    trial: IntVector
    at: uint
    cost: double

    def __init__(self, rulebook: Rulebook, objective: Objective, path: RawPath, most_bytes: double) -> None:
        self.arena, self.rulebook, self.objective = Arena(), rulebook, objective
        self.memory = MemoryBudget(most_bytes)
        self.legs, self.places = LegSearch(rulebook, self.memory), StateRegistry(1, self.memory)
        self.ways, self.order, self.trial, self.world_at_first = IntVector(), IntVector(), IntVector(), World()
        self.is_finished = not self.read(path) or self.places.count > MOST_PLACES
        if not self.is_finished:
            self.distances = take_doubles(self.arena, (self.places.count + 1) ** 2)
            self.list_calls()
            self.move_to(0)

    @cfunc
    def read(self, path: RawPath) -> bint:
        """Find a path's ways, the places of its calls and the barriers that it opens. Tell whether it can be played."""
        xy, board = cast(p_int, PyBytes_AS_STRING(path.xy)), self.rulebook.board
        self.start = board.cell_at(xy[0] - board.left, xy[1] - board.top)
        self.rewind()
        cell: ulonglong = self.start
        self.places.add(address(cell))
        for step in range(1, cast(cint, len(path.actions))):
            cell = board.cell_at(xy[2 * step] - board.left, xy[2 * step + 1] - board.top)
            move: Move = Move(NO_ACTION, 0, 0, 0, INFINITY)
            is_by_link: bint = path.actions[step] & BY_LINK
            for index in range(self.rulebook.successors(self.at)):
                other = self.rulebook.moves[index]
                if other.cell == cell and (other.way >= FIRST_LINK) == is_by_link and other.cost < move.cost:
                    move = other
            if move.action == NO_ACTION:
                return False
            if self.is_call(move):
                self.places.add(address(cell))
            if not is_free_entry(move):
                self.legs.opened.add(address(cell))
            self.ways.push(move.way)
            self.play(move.way)
        self.places.add(address(cell))
        return self.ways.size > 0

    @cfunc
    def path(self) -> RawPath:
        cells: IntVector = vector_of([self.start])
        self.rewind()
        for step in range(self.ways.size):
            self.play(self.ways.items[step])
            extend_path(cells, self.ways.items[step], self.at >> 3)
        return replay_cells(restarted(self.rulebook), cells, True)

    # Playing.

    @cfunc
    @nogil
    @exceptval(-1)
    def rewind(self) -> cint:
        self.objective.begin(self.rulebook, self.start)
        self.at, self.cost = stance(self.start, AT_REST), 0

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def play(self, way: cint) -> bint:
        """Take a step, and tell whether the rules allow it."""
        count_work(address(self.memory.interrupts), 4)
        move = self.rulebook.move(self.at, way)
        if not self.objective.allows(self.rulebook, move.cell, move.action):
            return False
        self.objective.perform(self.rulebook, move)
        self.at, self.cost = stance(move.cell, move.arrival), self.cost + move.cost
        return True

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_call(self, move: Move) -> bint:
        is_gain: bint = (move.action == PICKUP or move.action == PRESS) and self.rulebook.changes(move)
        return is_gain or self.objective.new_stop(self.rulebook, move.cell) != NO_VARIABLE

    @cfunc
    @nogil
    @exceptval(-1)
    def list_calls(self) -> cint:
        self.rewind()
        self.count = 0
        self.add_call(0)
        for step in range(self.ways.size):
            is_call = self.is_call(self.rulebook.move(self.at, self.ways.items[step]))
            self.play(self.ways.items[step])
            if is_call or step + 1 == self.ways.size:
                self.add_call(step + 1)

    @cfunc
    @nogil
    @exceptval(-1)
    def add_call(self, steps: cint) -> cint:
        """What the first win did not call at has no place. It stays a part of its leg, unless it is the end."""
        cell: ulonglong = self.at >> 3
        place = self.places.find(address(cell))
        if place or steps == self.ways.size:
            extend_to(self.arena, address(self.calls), self.count + 1, sizeof(Call))
            self.calls[self.count] = Call(steps, self.at, place, self.cost)
            self.count += 1

    @cfunc
    @nogil
    @exceptval(-1)
    def move_to(self, first: cint) -> cint:
        self.first, self.second = first, first + 1
        self.rewind()
        for step in range(self.calls[min(first, self.count - 1)].steps):
            self.play(self.ways.items[step])
        self.world_at_first.load(self.rulebook.world.entries, self.rulebook.world.size)

    # The table.

    @cfunc
    @nogil
    @exceptval(-1)
    def measure(self, place: cint) -> cint:
        """Fill in a row, in a world where all that the win gains is held and nothing is shut."""
        row = self.distances + place * (self.places.count + 1)
        for other in range(1, self.places.count + 1):
            row[other] = INFINITY
        self.rewind()
        self.rulebook.is_relaxed = True
        try:
            for step in range(self.ways.size):
                self.play(self.ways.items[step])
            self.legs.begin(stance(self.places.packed(place)[0], AT_REST))
            label = self.legs.settle(0)
            while label:
                cell: ulonglong = self.legs.cell_of(label)
                other = self.places.find(address(cell))
                row[other] = min(row[other], self.legs.labels[label].cost)
                label = self.legs.settle(0)
        finally:
            self.rulebook.is_relaxed = False

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def distance(self, origin: cint, end: cint) -> double:
        return self.distances[self.calls[origin].place * (self.places.count + 1) + self.calls[end].place]

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def cost_between(self, origin: cint, end: cint) -> double:
        return self.calls[end].cost - self.calls[origin].cost

    # The search.

    @cfunc
    @nogil
    @exceptval(-1)
    def improves_within(self, work: double) -> bint:
        """Go on until the win gets cheaper, no change helps, or so much work has been done in all."""
        while not self.is_finished and work_done(address(self.memory.interrupts)) < work:
            if self.measured < self.places.count:
                self.measure(self.measured + 1)
                self.measured += 1
            elif self.second < self.count:
                self.second += 1
                if self.leave_out(self.second - 1) or self.exchange(self.second - 1) or self.reverse(self.second - 1):
                    self.has_improved = True
                    return True
            elif self.first + 2 < self.count:
                self.move_to(self.first + 1)
            else:
                self.is_finished, self.has_improved = not self.has_improved, False
                self.move_to(0)
        return False

    @cfunc
    @nogil
    @exceptval(-1)
    def leave_out(self, second: cint) -> bint:
        """With no call between the two, this straightens a leg."""
        gain = self.cost_between(self.first, second) - self.distance(self.first, second)
        self.order.size = 0
        return second - self.first - 1 <= MOST_LEFT_OUT and self.is_better(second, gain)

    @cfunc
    @nogil
    @exceptval(-1)
    def exchange(self, second: cint) -> bint:
        """Bring forward the most promising stretch that begins at `second`."""
        first = self.first
        if second < first + 2:
            return False
        count_work(address(self.memory.interrupts), self.count - second)
        known = self.cost_between(first, first + 1) + self.cost_between(second - 1, second)
        known -= self.distance(first, second)
        best: double = 0
        best_last: cint = 0
        for last in range(second, self.count - 1):
            gain = known + self.cost_between(last, last + 1)
            gain -= self.distance(last, first + 1) + self.distance(second - 1, last + 1)
            if gain > best:
                best, best_last = gain, last
        if not best_last:
            return False
        self.order.size = 0
        for call in range(second, best_last + 1):
            self.order.push(call)
        for call in range(first + 1, second):
            self.order.push(call)
        return self.is_better(best_last + 1, best)

    @cfunc
    @nogil
    @exceptval(-1)
    def reverse(self, second: cint) -> bint:
        if second + 1 == self.count or not 3 <= second - self.first <= LONGEST_REVERSAL:
            return False
        gain = self.cost_between(self.first, second + 1) - self.distance(self.first + 1, second + 1)
        self.order.size = 0
        for call in range(second, self.first, -1):
            gain -= self.distance(self.first if call == second else call + 1, call)
            self.order.push(call)
        return self.is_better(second + 1, gain)

    @cfunc
    @nogil
    @exceptval(-1)
    def is_better(self, rest: cint, gain: double) -> bint:
        """Play the calls in `order`, and then all from `rest` on. If that wins for less, make it the win."""
        to_beat = self.calls[self.count - 1].cost * (1 - COST_TOLERANCE)
        if not gain > to_beat * COST_TOLERANCE:
            return False
        for call in range(rest, self.count):
            self.order.push(call)
        self.rulebook.world.load(self.world_at_first.entries, self.world_at_first.size)
        before, self.trial.size = self.first, 0
        self.at, self.cost = self.calls[before].at, self.calls[before].cost
        for index in range(self.order.size):
            call, played = self.order.items[index], self.trial.size
            is_kept: bint = index > 0 and call == before + 1
            # The gain was reckoned with this leg at its cost in the table. Past this cost by its end, none is left.
            most = gain + self.cost + (self.cost_between(before, call) if is_kept else self.distance(before, call))
            if is_kept:
                steps = self.calls[before].steps
                self.trial.extend(self.ways.items + steps, self.calls[call].steps - steps)
            elif not self.legs.add_leg(self.at, self.calls[call].at >> 3, most - self.cost, self.trial):
                return False
            for step in range(played, self.trial.size):
                if not self.play(self.trial.items[step]) or self.cost >= to_beat:
                    return False
                if self.objective.is_win(self.rulebook, self.at >> 3):
                    self.ways.size = self.calls[self.first].steps
                    self.ways.extend(self.trial.items, step + 1)
                    self.list_calls()
                    self.second = self.first + 1
                    return True
            before, gain = call, most - self.cost
        return False
