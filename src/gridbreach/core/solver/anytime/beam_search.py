"""Looks for some win where keys are scarce and doors are many, and an exact search is lost among the choices.

Each layer of the beam is one more choice. A state is worth the keys that its relaxed plan leaves over, at prices that
rise for whichever colour runs short. A choice is ranked by its parent's plan, and is played only once it is picked.
Each beam that dies is followed by a wider one with other weights, since no one setting suits all levels.
"""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import NULL, address, bint, cast, const_double, const_int, declare, double, int as cint, longlong, p_double
from cython import p_int, p_longlong, pointer, sizeof, struct, ulonglong, void
from cython.cimports.libc.math import sqrt
from cython.cimports.libc.string import memcpy

if not compiled:
    from ...containers.binary_heap import BinaryHeap, key_of, swap_heaps
    from ...containers.memory import Arena, IntVector, swap, take_doubles, take_ints, take_words
    from ...containers.state_registry import MemoryBudget, OutOfStates, StateRegistry, pair
    from ...interrupts import count_work
    from ...rules.operators import NO_RESOURCE
    from ..turns import work_done
    from .key_graph import UNTOUCHED, KeyGraph, scrambled
    from .relaxed_plan import ROAMED, RelaxedPlan

# The beam gets this much work for each unit that the exact search does.
BEAM_SHARE = declare(const_double, 3)
WIDENING = declare(const_double, 1.3)
RANDOM_PLAYS = declare(const_int, 4)
LONGEST_RANDOM_PLAY = declare(const_int, 500)
# A choice that spends nothing may not be undone, and its parent's plan does not see what it leaves behind.
ONE_WAY_PENALTY = declare(const_double, 0.25)

# What counts besides the keys left over: a colour that runs short, keys in hand, doors still to open, and chance.
# The prices move by the factor `drift` from layer to layer.
BeamWeights = struct(shortage=double, in_hand=double, progress=double, noise=double, drift=double)
# A state of a layer, as ints. The nodes that its choices enter come next, and then its world.
BeamRecord = struct(trail=cint, gains=cint, choices=cint)
# A choice in the state whose record begins at `record`, and a hash of the state that it seems to lead to.
BeamCandidate = struct(record=cint, choice=cint, node=cint, outcome=ulonglong)


@final
@cclass
class BeamLayer:
    records: IntVector
    candidates: IntVector
    ranking: BinaryHeap

    def __init__(self) -> None:
        self.records, self.candidates, self.ranking = IntVector(), IntVector(), BinaryHeap()

    @cfunc
    @nogil
    @exceptval(check=False)
    def clear(self) -> void:
        self.records.size = self.candidates.size = self.ranking.size = 0

    @cfunc
    @nogil
    @exceptval(check=False)
    def bytes_used(self) -> double:
        return 4.0 * self.records.size + 8.0 * self.candidates.size


@final
@cclass
class BeamSearch:
    arena: Arena
    sketch: KeyGraph
    plan: RelaxedPlan
    memory: MemoryBudget
    most_bytes: double
    # Whether to try no more: a beam has died with room for every state, or has outgrown the memory.
    is_over: bint
    draws: ulonglong

    width: double
    weights: BeamWeights
    was_full: bint
    parents: BeamLayer
    children: BeamLayer
    admitted: cint
    # Per resource, the sum of the children's balances.
    surplus: p_double
    # Hashes of the states met and foreseen in this beam; and pairs of (the pair before, a choice).
    seen: StateRegistry
    trails: IntVector
    # The choices of the win, in order.
    line: IntVector

    # The current state's hash. A node's mark is `generation` once a pass has met it.
    identity: ulonglong
    marks: p_longlong
    generation: longlong
    room: IntVector
    hand: p_int

    def __init__(self, sketch: KeyGraph, most_bytes: double) -> None:
        self.arena, self.sketch, self.most_bytes = Arena(), sketch, most_bytes
        self.memory = MemoryBudget(most_bytes)
        self.plan, self.parents, self.children = RelaxedPlan(sketch, self.memory), BeamLayer(), BeamLayer()
        self.trails, self.line, self.room = IntVector(), IntVector(), IntVector()
        self.room.reserve(sketch.count)
        self.marks = cast(p_longlong, take_words(self.arena, sketch.count))
        self.surplus, self.hand = take_doubles(self.arena, sketch.resources), take_ints(self.arena, sketch.resources)

    @cfunc
    def work(self) -> double:
        return work_done(address(self.memory.interrupts))

    @cfunc
    def wins_within(self, work: double) -> bint:
        """Go on until so much work has been done in all, and tell whether `line` now holds a win."""
        won: bint = False
        try:
            while not self.is_over and self.work() < work:
                is_dead: bint = not self.parents.ranking.size and not self.children.ranking.size
                if is_dead:
                    self.memory.left = self.most_bytes
                    self.seen = StateRegistry(1, self.memory)
                with nogil:
                    won = (is_dead and self.restart()) or self.advance(work)
                if won:
                    # The next call looks for another win, with a beam as wide.
                    self.parents.clear()
                    self.children.clear()
                    self.width /= WIDENING
                    return True
        except OutOfStates:
            self.is_over = True
        return False

    @cfunc
    @nogil
    @exceptval(check=False)
    def draw(self, low: double, high: double) -> double:
        self.draws += 1
        return low + (high - low) * (scrambled(scrambled(self.draws)) >> 11) / 2.0**53

    @cfunc
    @nogil
    @exceptval(-1)
    def restart(self) -> bint:
        self.width, self.was_full = max(WIDENING * self.width, 1), False
        self.weights.shortage, self.weights.in_hand = self.draw(0, 1), max(self.draw(-0.5, 2), 0)
        self.weights.progress, self.weights.noise = max(self.draw(-0.6, 0.2), 0), self.draw(0, 0.6)
        self.weights.drift, jitter = self.draw(1, 1.1), self.draw(0, 0.15)
        for node in range(self.sketch.count):
            self.plan.jitter[node] = self.draw(1, 1 + jitter)
        for resource in range(self.sketch.resources):
            self.plan.prices[resource] = self.surplus[resource] = 0
        for node in range(1, self.sketch.count):
            if self.sketch.sites[node].spends:
                self.plan.prices[self.sketch.sites[node].needs] = 1
        self.parents.clear()
        self.children.clear()
        self.trails.size = self.line.size = self.admitted = 0
        if self.sketch.begin():
            return True
        self.sketch.describe()
        for _ in range(cast(cint, min(self.width, 20))):
            if self.plan.make():
                self.add_surplus()
                self.adjust_prices()
        self.admit(BeamCandidate(-1, 0, 0, 0))
        return False

    @cfunc
    @nogil
    @exceptval(-1)
    def advance(self, work: double) -> bint:
        """Play the best candidates, layer by layer, until one wins, the beam dies or the turn is over."""
        candidate = declare(BeamCandidate)
        while True:
            if not self.parents.ranking.size or self.admitted + 1 > self.width:
                self.was_full |= self.parents.ranking.size > 0
                self.next_layer()
                if not self.parents.ranking.size:
                    self.is_over = not self.was_full
                    return False
            if work_done(address(self.memory.interrupts)) >= work:
                return False
            count_work(address(self.memory.interrupts), 16)
            memcpy(
                address(candidate), self.parents.candidates.items + self.parents.ranking.pop(), sizeof(BeamCandidate)
            )
            if candidate.outcome and not self.seen.is_new(address(candidate.outcome)):
                continue
            parent = self.record_at(candidate.record)
            if self.sketch.follow(self.nodes_of(parent) + parent.choices, candidate.choice):
                self.trace(parent.trail, candidate.choice)
                return True
            self.admit(candidate)

    @cfunc
    @nogil
    @exceptval(-1)
    def next_layer(self) -> cint:
        self.memory.left += self.parents.bytes_used()
        swap(self.parents.records, self.children.records)
        swap(self.parents.candidates, self.children.candidates)
        swap_heaps(self.parents.ranking, self.children.ranking)
        self.children.clear()
        self.admitted = 0
        self.adjust_prices()

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def record_at(self, offset: cint) -> pointer[BeamRecord]:
        return cast(pointer[BeamRecord], self.parents.records.items + offset)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def nodes_of(self, record: pointer[BeamRecord]) -> p_int:
        return cast(p_int, record + 1)

    @cfunc
    @nogil
    @exceptval(-1)
    def trace(self, trail: cint, last: cint) -> cint:
        self.line.push(last)
        while trail:
            self.line.push(self.trails.items[trail + 1])
            trail = self.trails.items[trail]
        self.line.reverse()

    @cfunc
    def can_get_stuck(self) -> bint:
        """Play at random a few times, and tell whether that ends with no choice left. If so, the level can be lost."""
        with nogil:
            for _ in range(RANDOM_PLAYS):
                is_won = self.sketch.begin()
                for _ in range(LONGEST_RANDOM_PLAY):
                    if is_won:
                        break
                    self.sketch.list_choices()
                    if not self.sketch.choices.size:
                        return True
                    self.room.size = 0
                    self.sketch.save(self.room)
                    index = cast(cint, self.draw(0, self.sketch.choices.size // 2))
                    is_won = self.sketch.follow(self.room.items, self.sketch.choices.items[2 * index])
        return False

    # One state.

    @cfunc
    @nogil
    @exceptval(-1)
    def admit(self, candidate: BeamCandidate) -> cint:
        """Add the sketch's current state to the children, unless it is known or has no plan.

        A door that brings nothing is worth opening only on the way to something. So after one, the only choices are
        those that it has added.
        """
        count_work(address(self.memory.interrupts), 2 * self.sketch.count)
        self.sketch.describe()
        gains = self.identify()
        parent = self.record_at(candidate.record) if candidate.node else NULL
        is_midway: bint = self.sketch.sites[candidate.node].spends and gains == parent.gains
        identity = self.identity + is_midway * scrambled(3 * candidate.node)
        if not self.seen.is_new(address(identity)):
            return 0
        self.sketch.list_choices()
        if not self.sketch.choices.size or not self.plan.make():
            return 0
        record, before = self.children.records.size, self.children.bytes_used()
        self.add_record(gains)
        self.trails.push(parent.trail if candidate.node else 0)
        self.trails.push(candidate.choice)
        if is_midway:
            self.drop_choices_of(parent)
        value, choices = self.value(), self.sketch.choices.items
        for index in range(0, self.sketch.choices.size, 2):
            self.offer(BeamCandidate(record, choices[index], choices[index + 1], 0), value)
        self.memory.spend(self.children.bytes_used() - before + 8)
        self.admitted += self.sketch.choices.size > 0
        self.add_surplus()

    @cfunc
    @nogil
    @exceptval(-1)
    def add_record(self, gains: cint) -> cint:
        self.children.records.push(self.trails.size)
        self.children.records.push(gains)
        self.children.records.push(self.sketch.choices.size // 2)
        for index in range(1, self.sketch.choices.size, 2):
            self.children.records.push(self.sketch.choices.items[index])
        self.sketch.save(self.children.records)

    @cfunc
    @nogil
    @exceptval(check=False)
    def identify(self) -> cint:
        """Set `identity`, in which it does not matter by which doors the mover came. Return a hash of its gains."""
        gains: ulonglong = self.sketch.setting
        self.generation += 1
        for node in range(1, self.sketch.count):
            if self.sketch.fates[node] != UNTOUCHED and self.sketch.sites[node].needs == NO_RESOURCE:
                gains += scrambled(3 * node + 1)
        self.identity = gains + self.hash_of_hand(self.sketch.held)
        for index in range(self.sketch.reached.size):
            self.marks[self.sketch.reached.items[index]] = self.generation
        for index in range(self.sketch.reached.size):
            node = self.sketch.reached.items[index]
            if not self.sketch.sites[node].spends or self.leads_on(node):
                self.identity += scrambled(3 * node + 2)
        return cast(cint, gains >> 33)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def leads_on(self, node: cint) -> bint:
        for edge in range(self.sketch.starts[node], self.sketch.starts[node + 1]):
            if self.marks[self.sketch.ends[edge]] != self.generation:
                return True
        return False

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def hash_of_hand(self, hand: p_int) -> ulonglong:
        total: ulonglong = 0
        for resource in range(self.sketch.resources):
            total += scrambled(pair(resource + 1, hand[resource]))
        return total

    @cfunc
    @nogil
    @exceptval(check=False)
    def drop_choices_of(self, parent: pointer[BeamRecord]) -> void:
        self.generation += 1
        for index in range(parent.choices):
            self.marks[self.nodes_of(parent)[index]] = self.generation
        items, count, self.sketch.choices.size = self.sketch.choices.items, self.sketch.choices.size, 0
        for index in range(0, count, 2):
            if self.marks[items[index + 1]] != self.generation:
                items[self.sketch.choices.size], items[self.sketch.choices.size + 1] = items[index], items[index + 1]
                self.sketch.choices.size += 2

    @cfunc
    @nogil
    @exceptval(check=False)
    def value(self) -> double:
        value = -self.weights.progress * self.plan.needed_price
        for resource in range(self.sketch.resources):
            balance = self.plan.balances[resource]
            value += self.plan.prices[resource] * (balance + self.weights.shortage * min(balance, 0))
        return value

    @cfunc
    @nogil
    @exceptval(-1)
    def offer(self, candidate: BeamCandidate, value: double) -> cint:
        entered, site = self.plan.nodes + candidate.node, self.sketch.sites + candidate.node
        memcpy(self.hand, self.sketch.held, 4 * self.sketch.resources)
        if entered.price:
            self.hand[site.needs] -= site.amount
            outcome = self.identity - self.hash_of_hand(self.sketch.held) + self.look_behind(candidate.node)
            candidate.outcome = scrambled(outcome + self.hash_of_hand(self.hand))
        else:
            value -= ONE_WAY_PENALTY
        value += self.draw(0, self.weights.noise) - self.plan.regret(candidate.node)
        value += self.weights.progress * entered.price * entered.is_needed
        for resource in range(self.sketch.resources):
            if self.plan.prices[resource]:
                value += self.weights.in_hand * sqrt(max(self.hand[resource], 0))
        self.children.ranking.push(key_of(max(1e6 - value, 0), True), 0, self.children.candidates.size)
        self.children.candidates.extend(cast(p_int, address(candidate)), sizeof(BeamCandidate) // 4)

    @cfunc
    @nogil
    @exceptval(check=False)
    def look_behind(self, door: cint) -> ulonglong:
        """Add to `hand` the items in the plain room behind a door, and return what that adds to `identity`."""
        self.generation += 1
        self.room.items[0], self.room.size = door, 1
        change: ulonglong = 0
        leads_on: bint = False
        while self.room.size:
            node = self.room.pop()
            for edge in range(self.sketch.starts[node], self.sketch.starts[node + 1]):
                other = self.sketch.ends[edge]
                if self.marks[other] == self.generation or self.plan.nodes[other].standing == ROAMED:
                    continue
                if not self.sketch.sites[other].is_plain:
                    leads_on |= node == door
                    continue
                self.marks[other], self.room.items[self.room.size] = self.generation, other
                self.room.size += 1
                change += scrambled(3 * other + 2)
                if self.plan.gain_at(other) != NO_RESOURCE:
                    self.hand[self.plan.gain_at(other)] += 1
                    change += scrambled(3 * other + 1)
        return change + leads_on * scrambled(3 * door + 2)

    # The prices.

    @cfunc
    @nogil
    @exceptval(check=False)
    def add_surplus(self) -> void:
        for resource in range(self.sketch.resources):
            self.surplus[resource] += self.plan.balances[resource]

    @cfunc
    @nogil
    @exceptval(check=False)
    def adjust_prices(self) -> void:
        """Make each key with less than the mean surplus dearer, and the others cheaper. The dearest costs 1."""
        prices = self.plan.prices
        mean: double = 0
        total: double = 0
        dearest: double = 0
        for resource in range(self.sketch.resources):
            mean += self.surplus[resource] * prices[resource]
            total += prices[resource]
        for resource in range(self.sketch.resources):
            prices[resource] *= self.weights.drift if self.surplus[resource] * total < mean else 1
            dearest, self.surplus[resource] = max(dearest, prices[resource]), 0
        for resource in range(self.sketch.resources):
            prices[resource] = max(prices[resource] / dearest, 0.1) if prices[resource] else 0
