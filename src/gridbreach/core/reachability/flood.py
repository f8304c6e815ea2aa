"""The flood: what can be reached without making a choice.

A locked door is parked under the number of keys that it needs and released when that many have turned up, so
a flood is linear in the regions, however many keys there are.
"""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, bint, declare, int as cint, longlong, p_int, p_uchar, void
from cython.cimports.libc.string import memset

if not compiled:
    from ..containers.memory import Arena, IntVector, take_bytes, take_ints
    from ..containers.state_registry import MemoryBudget
    from ..interrupts import count_work
    from ..task.packed_world import PackedWorld
    from ..task.task import Task, has_bit
    from .region_graph import BARRIER, GROUND, ITEM, LEDGE_NODE, RegionGraph

# Changes nothing. Whatever would change the world, and every ledge, goes on the `frontier`.
FROZEN = declare(cint, 0)
# Takes what is free, which never hurts, and updates the world. Spending and ledges go on the `frontier`.
TAKE_FREE = declare(cint, 1)
# Reaches only what some play surely does: it jumps ledges and spends breaks, but gains nothing and spends no key.
UNDER_APPROX = declare(cint, 2)
# Each of these reaches all that any play does, and maybe more: all that is found anywhere counts as held.
# The first keeps count of the breaks spent on the way, the second of the keys, and the third of nothing.
RELAXED_COUNT_BREAKS = declare(cint, 3)
RELAXED_COUNT_KEYS = declare(cint, 4)
DELETE_RELAXED = declare(cint, 5)


@final
@cclass
class Flood:
    arena: Arena
    task: Task
    regions: RegionGraph
    world: PackedWorld
    memory: MemoryBudget
    mode: cint

    reached: IntVector
    frontier: IntVector
    won: bint
    pickups: cint
    # The lowest node reached, which names the area: after FROZEN and TAKE_FREE, all of it hangs together both ways.
    area: cint
    # Per node reached by DELETE_RELAXED, how many rounds of finding keys came before.
    stages: p_int
    stage: cint

    # A node's mark is `generation` once it has been met, and `generation + 1` once it has been reached.
    marks: p_int
    generation: cint
    # Per resource: how many the mover had, how many more were found, and where its waiting lists begin.
    had: p_int
    gained: p_int
    first_list: p_int
    found: IntVector
    # The heads of the waiting lists, one per bit and then one per item; and their (node, next) pairs.
    lists: p_int
    list_count: cint
    parked: IntVector
    opened: p_uchar
    # Barriers that can be opened by spending once more than so far, and how often that can still be done.
    dearer: IntVector
    spends_left: longlong

    def __init__(self, regions: RegionGraph, world: PackedWorld, memory: MemoryBudget) -> None:
        self.arena, self.task, self.regions, self.world = Arena(), regions.task, regions, world
        self.memory = memory
        self.reached, self.frontier, self.found, self.parked, self.dearer = (
            IntVector(),
            IntVector(),
            IntVector(),
            IntVector(),
            IntVector(),
        )
        self.marks, self.stages = take_ints(self.arena, regions.count), take_ints(self.arena, regions.count)
        resources = self.task.resources
        self.had, self.gained = take_ints(self.arena, resources), take_ints(self.arena, resources)
        self.first_list, self.list_count = take_ints(self.arena, resources), self.task.bits
        for resource in range(resources):
            self.first_list[resource] = self.list_count
            self.list_count += self.task.counters[resource].supply
        self.lists, self.opened = (take_ints(self.arena, self.list_count), take_bytes(self.arena, self.task.bits))
        self.reached.reserve(regions.count)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def has_reached(self, node: cint) -> bint:
        return self.marks[node] > self.generation

    @cfunc
    @nogil
    @exceptval(-1)
    def run(self, start: cint, mode: cint) -> bint:
        """Flood from a node that the mover stands on, and tell whether a goal was reached."""
        self.begin(mode)
        self.reach(start)
        starts, ends = self.regions.starts, self.regions.ends
        done: cint = 0
        if mode <= TAKE_FREE and self.regions.roles.items[start] == LEDGE_NODE and not self.won:
            self.frontier.extend(ends + starts[start], starts[start + 1] - starts[start])
            done = 1
        while True:
            while done < self.reached.size:
                node = self.reached.items[done]
                done += 1
                count_work(address(self.memory.interrupts), 1)
                if not self.regions.is_end[node]:
                    for edge in range(starts[node], starts[node + 1]):
                        if self.marks[ends[edge]] < self.generation:
                            self.meet(ends[edge])
            if self.found.size:
                self.release_barriers()
            elif self.dearer.size and self.spends_left > 0:
                self.spends_left -= 1
                while self.dearer.size:
                    self.open_barrier(self.dearer.pop())
            else:
                return self.won

    @cfunc
    @nogil
    @exceptval(-1)
    def begin(self, mode: cint) -> cint:
        if self.generation > 1 << 30:
            memset(self.marks, 0, 4 * self.regions.count)
            self.generation = 0
        self.mode, self.won, self.area, self.stage, self.pickups = mode, False, self.regions.count, 0, 0
        self.generation += 2
        self.reached.size = self.frontier.size = self.found.size = self.dearer.size = self.parked.size = 0
        self.parked.push(0)
        memset(self.lists, 0, 4 * self.list_count)
        memset(self.opened, 0, self.task.bits)
        self.spends_left = 0
        for resource in range(self.task.resources):
            self.had[resource] = self.world.count(resource) if resource else self.world.breaks_left()
            self.gained[resource] = 0
            self.spends_left += self.had[resource] * self.is_counted(resource)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_counted(self, resource: cint) -> bint:
        if resource:
            return self.mode == RELAXED_COUNT_KEYS and self.task.counters[resource].consumed
        return self.mode == UNDER_APPROX or self.mode == RELAXED_COUNT_BREAKS

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def reach(self, node: cint) -> void:
        if not self.has_reached(node):
            self.marks[node], self.stages[node] = self.generation + 1, self.stage
            self.reached.items[self.reached.size] = node
            self.reached.size += 1
            if self.regions.is_end[node]:
                self.won = True
            else:
                self.area = min(self.area, node)

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def meet(self, node: cint) -> cint:
        count_work(address(self.memory.interrupts), 1)
        self.marks[node] = self.generation
        role, cell = self.regions.roles.items[node], self.regions.cells.items[node]
        operator = self.task.operators + self.task.operator_at[cell]
        if role == GROUND:
            self.reach(node)
        elif role == LEDGE_NODE:
            if self.mode <= TAKE_FREE:
                self.frontier.push(node)
            else:
                self.reach(node)
        elif role == ITEM:
            self.meet_item(node, cell)
        elif not self.world.is_closed(cell) or self.opened[operator.bit]:
            self.reach(node)
        else:
            if operator.bit:
                self.park(node, operator.bit)
            if role == BARRIER:
                self.meet_barrier(node, cell)

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def meet_item(self, node: cint, cell: cint) -> cint:
        operator = self.task.operators + self.task.operator_at[cell]
        if self.mode != UNDER_APPROX and not self.task.ends_play(cell) and not has_bit(self.world.packed, operator.bit):
            if self.mode == FROZEN:
                return self.frontier.push(node)
            if self.mode == TAKE_FREE:
                self.world.enter(cell)
            self.found.push(operator.resource)
            self.pickups += 1
        self.reach(node)

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def meet_barrier(self, node: cint, cell: cint) -> cint:
        operator = self.task.operators + self.task.operator_at[cell]
        if self.mode == FROZEN and (operator.bit or not operator.is_door):
            return self.frontier.push(node)
        if self.world.spends(cell) and (self.mode == TAKE_FREE or (self.mode == UNDER_APPROX and operator.is_door)):
            return self.frontier.push(node)
        missing = (operator.amount if operator.is_door else 1) - self.had[operator.resource]
        if missing <= self.gained[operator.resource]:
            self.afford(node)
        elif missing <= self.task.counters[operator.resource].supply:
            self.park(node, self.first_list[operator.resource] + missing - 1)

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def park(self, node: cint, waiting_list: cint) -> cint:
        self.parked.push(node)
        self.parked.push(self.lists[waiting_list])
        self.lists[waiting_list] = self.parked.size - 2

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def afford(self, node: cint) -> cint:
        cell = self.regions.cells.items[node]
        if self.is_counted(self.task.operators[self.task.operator_at[cell]].resource) and self.world.spends(cell):
            self.dearer.push(node)
        else:
            self.open_barrier(node)

    @cfunc
    @nogil
    @exceptval(-1)
    def open_barrier(self, node: cint) -> cint:
        count_work(address(self.memory.interrupts), 1)
        cell = self.regions.cells.items[node]
        self.reach(node)
        if self.task.ends_play(cell):
            return 0
        if self.mode == TAKE_FREE:
            self.world.enter(cell)
        bit = self.task.operators[self.task.operator_at[cell]].bit
        # UNDER_APPROX cannot tell whether the play that opens this door is the one that comes to the rest of its group.
        if bit and not self.opened[bit] and self.mode != UNDER_APPROX:
            self.opened[bit] = True
            edge = self.lists[bit]
            while edge:
                self.reach(self.parked.items[edge])
                edge = self.parked.items[edge + 1]

    @cfunc
    @nogil
    @exceptval(-1)
    def release_barriers(self) -> cint:
        """Count the items in `found`, and release the barriers that waited for them.

        Each call that counts keys begins a new stage. A mover's first bombs are counted in a call of their own, so
        that keys behind walls fall in the same stage as those in the open.
        """
        # Partition `found`: keys first, and then bombs, which are resource 0.
        keys: cint = 0
        for index in range(self.found.size):
            resource = self.found.items[index]
            if resource:
                self.found.items[index] = self.found.items[keys]
                self.found.items[keys] = resource
                keys += 1
        has_first_bombs: bint = keys < self.found.size and not self.gained[0] and not self.had[0]
        if not has_first_bombs:
            keys = 0
            self.stage += 1
        while self.found.size > keys:
            resource = self.found.pop()
            edge = self.lists[self.first_list[resource] + self.gained[resource]]
            self.gained[resource] += 1
            self.spends_left += self.is_counted(resource)
            while edge:
                self.afford(self.parked.items[edge])
                edge = self.parked.items[edge + 1]
