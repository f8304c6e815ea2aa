"""The planner's choices, for the beam search."""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, bint, cast, int as cint, p_int, pointer
from cython.cimports.libc.string import memcpy

if not compiled:
    from ..anytime.key_graph import BREAKS_RESOURCE, CLEARED, NO_RESOURCE, UNTOUCHED, KeyGraph, Site, scrambled
    from ..containers.memory import IntVector
    from ..interrupts import count_work
    from ..task.packed_world import PackedWorld
    from ..task.task import Operator, Task, has_bit
    from .flood import TAKE_FREE, Flood
    from .region_graph import BARRIER, GROUND, ITEM, RegionGraph


@final
@cclass
class RegionChoices(KeyGraph):
    """A choice is a node of the region graph."""

    regions: RegionGraph
    task: Task
    flood: Flood
    world: PackedWorld

    def __init__(self, flood: Flood) -> None:
        self.regions, self.task, self.flood, self.world = flood.regions, flood.task, flood, flood.world
        self.lay_out(self.regions.count, self.task.resources)
        self.starts, self.ends, self.reached, self.needs_goal = self.regions.starts, self.regions.ends, flood.reached, 1
        for node in range(self.count):
            count_work(address(flood.memory.interrupts), 1)
            role, operator = self.regions.roles.items[node], self.operator_of(node)
            site = self.sites + node
            site[0] = Site(
                NO_RESOURCE, NO_RESOURCE, 0, False, role == GROUND or role == ITEM, self.regions.is_end[node]
            )
            if role == ITEM:
                site.gives = operator.resource
            elif role == BARRIER and operator.is_door:
                site.needs, site.amount, site.spends = operator.resource, operator.amount, operator.consumes
            elif role == BARRIER and not self.task.endless:
                site.needs, site.amount, site.spends = BREAKS_RESOURCE, 1, True

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def operator_of(self, node: cint) -> pointer[Operator]:
        return self.task.operators + self.task.operator_at[self.regions.cells.items[node]]

    @cfunc
    @nogil
    @exceptval(-1)
    def begin(self) -> bint:
        self.world.begin()
        return self.flood.run(self.regions.node_at[self.task.start], TAKE_FREE)

    @cfunc
    @nogil
    @exceptval(-1)
    def follow(self, saved: p_int, choice: cint) -> bint:
        self.world.holes, self.world.broken = saved[0], saved[1]
        memcpy(self.world.packed, saved + 2, 8 * self.task.words)
        self.world.enter(self.regions.cells.items[choice])
        return self.flood.run(choice, TAKE_FREE)

    @cfunc
    @nogil
    @exceptval(-1)
    def describe(self) -> cint:
        self.setting = 0
        for node in range(1, self.count):
            operator = self.operator_of(node)
            self.fates[node] = CLEARED if has_bit(self.world.packed, operator.bit) else UNTOUCHED
            if operator.grouped and self.fates[node] == CLEARED:
                self.setting += scrambled(operator.bit)
        holes = self.world.holes
        while holes:
            self.fates[self.regions.node_at[self.world.first_hole(holes)]] = CLEARED
            holes = self.world.other_holes(holes)
        for resource in range(self.resources):
            self.held[resource] = self.world.count(resource) if resource else self.world.breaks_left()

    @cfunc
    @nogil
    @exceptval(-1)
    def list_choices(self) -> cint:
        self.choices.size = 0
        for index in range(self.flood.frontier.size):
            node = self.flood.frontier.items[index]
            if not self.flood.has_reached(node) and self.world.can_enter(self.regions.cells.items[node]):
                self.choices.push(node)
                self.choices.push(node)

    @cfunc
    @nogil
    @exceptval(-1)
    def save(self, into: IntVector) -> cint:
        into.push(self.world.holes)
        into.push(self.world.broken)
        into.extend(cast(p_int, self.world.packed), 2 * self.task.words)
