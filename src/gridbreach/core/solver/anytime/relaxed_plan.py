"""A tree of doors that would win if keys could be borrowed, and how many of each key it would leave over.

The best such tree is a prize-collecting Steiner tree. This one grows from where the mover is, by the cheapest path to
the nearest item or goal, again and again. Branches that no win needs, and that cost more keys than they bring, are cut.
"""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, bint, cast, const_int, declare, double, int as cint, p_double, p_int, pointer, sizeof
from cython import struct, uchar, void
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.string import memcpy, memset

if not compiled:
    from ...containers.binary_heap import BinaryHeap, key_of
    from ...containers.memory import Arena, IntVector, take, take_doubles, take_ints
    from ...containers.state_registry import MemoryBudget
    from ...interrupts import InterruptCheck, count_work
    from ...rules.operators import NO_RESOURCE
    from .key_graph import COLLAPSED, UNTOUCHED, KeyGraph

# Where a node stands: outside the tree, in a branch that was cut, in the plan, or where the mover can roam already.
OFF_TREE = declare(const_int, 0)
CUT_OFF = declare(const_int, 1)
PLANNED = declare(const_int, 2)
ROAMED = declare(const_int, 3)

# `worth` is what a node and the branches kept below it bring, less what they cost. `saving` is the price of the doors
# above it that serve it alone. An item is the `rank`th of its resource. `waits` is the next node with the same need.
PlanNode = struct(
    distance=double,
    price=double,
    worth=double,
    saving=double,
    parent=cint,
    rank=cint,
    branches=cint,
    waits=cint,
    standing=uchar,
    is_needed=uchar,
)


@final
@cclass
class RelaxedPlan:
    arena: Arena
    graph: KeyGraph
    interrupts: pointer[InterruptCheck]
    # Set by the caller: what one of each resource is worth, and per node a factor near 1 that breaks ties.
    prices: p_double
    jitter: p_double

    nodes: pointer[PlanNode]
    # The nodes of the tree, each after its parent.
    order: IntVector
    stack: IntVector
    heap: BinaryHeap
    targets_left: cint
    goal: cint
    # Per resource: how many are held or in the tree, the first node that waits for more, and how many a win needs.
    found: p_int
    waiting: p_int
    wanted: p_int
    # The outcome. Per resource, how many would be left over; and the price of the doors that the win itself needs.
    balances: p_int
    needed_price: double

    def __init__(self, graph: KeyGraph, memory: MemoryBudget) -> None:
        self.arena, self.graph, self.interrupts = Arena(), graph, address(memory.interrupts)
        self.order, self.stack, self.heap = IntVector(), IntVector(), BinaryHeap()
        self.prices, self.jitter = take_doubles(self.arena, graph.resources), take_doubles(self.arena, graph.count)
        self.nodes = cast(pointer[PlanNode], take(self.arena, graph.count, sizeof(PlanNode)))
        self.found, self.waiting = take_ints(self.arena, graph.resources), take_ints(self.arena, graph.resources)
        self.wanted, self.balances = take_ints(self.arena, graph.resources), take_ints(self.arena, graph.resources)

    @cfunc
    @nogil
    @exceptval(-1)
    def make(self) -> bint:
        """Plan for the graph's current state, and tell whether there is any plan."""
        self.begin()
        self.grow()
        for resource in range(self.graph.resources):
            if self.found[resource] < self.graph.quotas[resource]:
                return False
        if self.graph.needs_goal and not self.goal:
            return False
        self.weigh_branches()
        self.cut_branches()
        return True

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def gain_at(self, node: cint) -> cint:
        return self.graph.sites[node].gives if self.graph.fates[node] == UNTOUCHED else NO_RESOURCE

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def need_at(self, node: cint) -> cint:
        return self.graph.sites[node].needs if self.graph.fates[node] == UNTOUCHED else NO_RESOURCE

    @cfunc
    @nogil
    @exceptval(-1)
    def begin(self) -> cint:
        count_work(self.interrupts, self.graph.count)
        self.order.size = self.stack.size = self.heap.size = self.goal = 0
        self.targets_left = self.graph.needs_goal
        memset(self.nodes, 0, self.graph.count * sizeof(PlanNode))
        for node in range(1, self.graph.count):
            site = self.graph.sites + node
            # No path is shorter than one of negative length, so none enters such a node.
            self.nodes[node].distance = -1 if self.graph.fates[node] == COLLAPSED else INFINITY
            self.targets_left += self.gain_at(node) != NO_RESOURCE
            if site.spends and self.graph.fates[node] == UNTOUCHED:
                self.nodes[node].price = self.prices[site.needs] * site.amount
        memcpy(self.found, self.graph.held, 4 * self.graph.resources)
        memset(self.waiting, 0, 4 * self.graph.resources)
        for index in range(self.graph.reached.size):
            node = self.graph.reached.items[index]
            self.nodes[node].standing, self.nodes[node].distance = ROAMED, 0
            self.stack.push(node)
            self.note_target(node)

    @cfunc
    @nogil
    @exceptval(-1)
    def grow(self) -> cint:
        """Run Dijkstra's from the tree, and go on with it as each new path joins the tree at distance 0."""
        nodes, starts, ends = self.nodes, self.graph.starts, self.graph.ends
        while self.targets_left and (self.stack.size or self.heap.size):
            count_work(self.interrupts, 3)
            if self.stack.size:
                node = self.stack.pop()
            else:
                key = self.heap.entries[0].key
                node = self.heap.pop()
                if key != key_of(nodes[node].distance, True):
                    continue
            if nodes[node].standing == OFF_TREE:
                need = self.need_at(node)
                if need != NO_RESOURCE and self.found[need] < self.graph.sites[node].amount:
                    if not nodes[node].waits:
                        nodes[node].waits, self.waiting[need] = self.waiting[need] or -1, node
                    continue
                if self.gain_at(node) != NO_RESOURCE or (self.graph.sites[node].is_goal and not self.goal):
                    self.attach(node)
                    continue
            for edge in range(starts[node], starts[node + 1]):
                other = ends[edge]
                distance = nodes[node].distance + nodes[other].price * self.jitter[other]
                if distance < nodes[other].distance:
                    nodes[other].distance, nodes[other].parent = distance, node
                    if nodes[other].price:
                        self.heap.push(key_of(distance, True), 0, other)
                    else:
                        self.stack.push(other)

    @cfunc
    @nogil
    @exceptval(-1)
    def attach(self, target: cint) -> cint:
        first = self.stack.size
        while self.nodes[target].standing == OFF_TREE:
            self.nodes[target].standing, self.nodes[target].distance = CUT_OFF, 0
            self.stack.push(target)
            target = self.nodes[target].parent
        for index in range(self.stack.size - 1, first - 1, -1):
            self.order.push(self.stack.items[index])
            self.note_target(self.stack.items[index])

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def note_target(self, node: cint) -> cint:
        """Count the goal or item at a node of the tree, and let the nodes that waited for such items try again."""
        if self.graph.sites[node].is_goal and not self.goal:
            self.goal, self.targets_left = node, self.targets_left - self.graph.needs_goal
        resource = self.gain_at(node)
        if resource != NO_RESOURCE:
            self.found[resource] += 1
            self.nodes[node].rank, self.targets_left = self.found[resource], self.targets_left - 1
            node, self.waiting[resource] = self.waiting[resource], 0
            while node > 0:
                waiter = self.nodes + node
                self.heap.push(key_of(waiter.distance, True), 0, node)
                node, waiter.waits = waiter.waits, 0

    @cfunc
    @nogil
    @exceptval(check=False)
    def weigh_branches(self) -> void:
        """An item joined the tree before whatever waited for it, so one backward pass finds all that is needed."""
        memcpy(self.wanted, self.graph.quotas, 4 * self.graph.resources)
        self.nodes[self.goal].is_needed = True
        for index in range(self.order.size - 1, -1, -1):
            number = self.order.items[index]
            node, gain, need = self.nodes + number, self.gain_at(number), self.need_at(number)
            node.worth -= node.price
            if gain != NO_RESOURCE:
                node.worth += self.prices[gain]
                node.is_needed |= node.rank <= self.wanted[gain]
            if node.is_needed and need != NO_RESOURCE:
                self.wanted[need] = max(self.wanted[need], self.graph.sites[number].amount)
            if node.is_needed or node.worth > 0:
                parent = self.nodes + node.parent
                parent.worth += node.worth
                parent.branches += 1
                parent.is_needed |= node.is_needed

    @cfunc
    @nogil
    @exceptval(check=False)
    def cut_branches(self) -> void:
        memcpy(self.balances, self.graph.held, 4 * self.graph.resources)
        self.needed_price = 0
        for index in range(self.order.size):
            number = self.order.items[index]
            node, site = self.nodes + number, self.graph.sites + number
            parent = self.nodes + node.parent
            if parent.standing >= PLANNED and (node.is_needed or node.worth > 0):
                node.standing = PLANNED
                node.saving = node.price + (parent.saving if parent.branches == 1 and not parent.rank else 0)
                self.needed_price += node.price * node.is_needed
                if node.rank:
                    self.balances[site.gives] += 1
                if node.price:
                    self.balances[site.needs] -= site.amount

    @cfunc
    @nogil
    @exceptval(check=False)
    def regret(self, entered: cint) -> double:
        """Guess how much worse the plan gets if a node is entered next. It may stand in for a door of the plan."""
        node = self.nodes + entered
        if node.standing >= PLANNED:
            return 0
        regret = -node.worth if node.standing == CUT_OFF else node.price
        for edge in range(self.graph.starts[entered], self.graph.starts[entered + 1]):
            other = self.nodes + self.graph.ends[edge]
            if other.standing == PLANNED:
                regret = min(regret, node.price + other.price - other.saving)
            elif other.standing == CUT_OFF:
                regret = min(regret, node.price - other.worth)
        return regret
