"""The flood: what can be reached without making a choice.

A locked door is parked under the number of keys that it needs and released when that many have turned up, so
a flood is linear in the regions, however many keys there are.
"""

import cython
from cython.cimports.libc.string import memset

if not cython.compiled:
    from .memory import Arena, Ints, take_bytes, take_ints
    from .pulse import beat
    from .puzzle import Puzzle, has_flag
    from .regions import DROP, GATE, GROUND, ITEM, Regions
    from .registry import Allowance
    from .world import World

# Changes nothing. Whatever would change the world, and every ledge, goes on the `frontier`.
STILL = cython.declare(cython.int, 0)
# Takes what is free, which never hurts, and updates the world. Spending and ledges go on the `frontier`.
GREEDY = cython.declare(cython.int, 1)
# Reaches only what some play surely does: it jumps ledges and spends breaks, but gains nothing and spends no key.
SURE = cython.declare(cython.int, 2)
# Each of these reaches all that any play does, and maybe more: all that is found anywhere counts as held.
# The first keeps count of the breaks spent on the way, the second of the keys, and the third of nothing.
HOPING_ON_BREAKS = cython.declare(cython.int, 3)
HOPING_ON_KEYS = cython.declare(cython.int, 4)
UNSPENT = cython.declare(cython.int, 5)


@cython.final
@cython.cclass
class Flood:
    arena: Arena
    puzzle: Puzzle
    regions: Regions
    world: World
    allowance: Allowance
    mode: cython.int

    reached: Ints
    frontier: Ints
    won: cython.bint
    pickups: cython.int
    # The lowest node reached, which names the area: after STILL and GREEDY, all of it hangs together both ways.
    area: cython.int
    # Per node reached by UNSPENT, how many times keys had been cashed in before.
    stages: cython.p_int
    stage: cython.int

    # A node's mark is `era` once it has been met, and `era + 1` once it has been reached.
    marks: cython.p_int
    era: cython.int
    # Per resource: how many the mover had, how many more were found, and where its waiting lists begin.
    had: cython.p_int
    gained: cython.p_int
    first_list: cython.p_int
    found: Ints
    # The heads of the waiting lists, one per flag and then one per item; and their (node, next) pairs.
    lists: cython.p_int
    list_count: cython.int
    parked: Ints
    opened: cython.p_uchar
    # Gates that can be opened by spending once more than so far, and how often that can still be done.
    dearer: Ints
    purse: cython.longlong

    def __init__(self, regions: Regions, world: World, allowance: Allowance) -> None:
        self.arena, self.puzzle, self.regions, self.world = Arena(), regions.puzzle, regions, world
        self.allowance = allowance
        self.reached, self.frontier, self.found, self.parked, self.dearer = (Ints(), Ints(), Ints(), Ints(), Ints())
        self.marks, self.stages = take_ints(self.arena, regions.count), take_ints(self.arena, regions.count)
        resources = self.puzzle.resources
        self.had, self.gained = take_ints(self.arena, resources), take_ints(self.arena, resources)
        self.first_list, self.list_count = take_ints(self.arena, resources), self.puzzle.bits
        for resource in range(resources):
            self.first_list[resource] = self.list_count
            self.list_count += self.puzzle.stocks[resource].supply
        self.lists, self.opened = (take_ints(self.arena, self.list_count), take_bytes(self.arena, self.puzzle.bits))
        self.reached.reserve(regions.count)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def has_reached(self, node: cython.int) -> cython.bint:
        return self.marks[node] > self.era

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self, start: cython.int, mode: cython.int) -> cython.bint:
        """Flood from a node that the mover stands on, and tell whether a goal was reached."""
        self.begin(mode)
        self.reach(start)
        starts, ends = self.regions.starts, self.regions.ends
        done: cython.int = 0
        if mode <= GREEDY and self.regions.roles.items[start] == DROP and not self.won:
            self.frontier.extend(ends + starts[start], starts[start + 1] - starts[start])
            done = 1
        while True:
            while done < self.reached.size:
                node = self.reached.items[done]
                done += 1
                beat(cython.address(self.allowance.pulse), 1)
                if not self.regions.is_end[node]:
                    for link in range(starts[node], starts[node + 1]):
                        if self.marks[ends[link]] < self.era:
                            self.meet(ends[link])
            if self.found.size:
                self.cash_in()
            elif self.dearer.size and self.purse > 0:
                self.purse -= 1
                while self.dearer.size:
                    self.open_gate(self.dearer.pop())
            else:
                return self.won

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def begin(self, mode: cython.int) -> cython.int:
        if self.era > 1 << 30:
            memset(self.marks, 0, 4 * self.regions.count)
            self.era = 0
        self.mode, self.won, self.area, self.stage, self.pickups = mode, False, self.regions.count, 0, 0
        self.era += 2
        self.reached.size = self.frontier.size = self.found.size = self.dearer.size = self.parked.size = 0
        self.parked.push(0)
        memset(self.lists, 0, 4 * self.list_count)
        memset(self.opened, 0, self.puzzle.bits)
        self.purse = 0
        for resource in range(self.puzzle.resources):
            self.had[resource] = self.world.count(resource) if resource else self.world.breaks_left()
            self.gained[resource] = 0
            self.purse += self.had[resource] * self.is_counted(resource)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def is_counted(self, resource: cython.int) -> cython.bint:
        if resource:
            return self.mode == HOPING_ON_KEYS and self.puzzle.stocks[resource].consumed
        return self.mode == SURE or self.mode == HOPING_ON_BREAKS

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def reach(self, node: cython.int) -> cython.void:
        if not self.has_reached(node):
            self.marks[node], self.stages[node] = self.era + 1, self.stage
            self.reached.items[self.reached.size] = node
            self.reached.size += 1
            if self.regions.is_end[node]:
                self.won = True
            else:
                self.area = min(self.area, node)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def meet(self, node: cython.int) -> cython.int:
        beat(cython.address(self.allowance.pulse), 1)
        self.marks[node] = self.era
        role, cell = self.regions.roles.items[node], self.regions.cells.items[node]
        spot = self.puzzle.spots + self.puzzle.spot_at[cell]
        if role == GROUND:
            self.reach(node)
        elif role == DROP:
            if self.mode <= GREEDY:
                self.frontier.push(node)
            else:
                self.reach(node)
        elif role == ITEM:
            self.meet_item(node, cell)
        elif not self.world.is_closed(cell) or self.opened[spot.flag]:
            self.reach(node)
        else:
            if spot.flag:
                self.park(node, spot.flag)
            if role == GATE:
                self.meet_gate(node, cell)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def meet_item(self, node: cython.int, cell: cython.int) -> cython.int:
        spot = self.puzzle.spots + self.puzzle.spot_at[cell]
        if self.mode != SURE and not self.puzzle.ends_play(cell) and not has_flag(self.world.row, spot.flag):
            if self.mode == STILL:
                return self.frontier.push(node)
            if self.mode == GREEDY:
                self.world.enter(cell)
            self.found.push(spot.resource)
            self.pickups += 1
        self.reach(node)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def meet_gate(self, node: cython.int, cell: cython.int) -> cython.int:
        spot = self.puzzle.spots + self.puzzle.spot_at[cell]
        if self.mode == STILL and (spot.flag or not spot.is_door):
            return self.frontier.push(node)
        if self.world.spends(cell) and (self.mode == GREEDY or (self.mode == SURE and spot.is_door)):
            return self.frontier.push(node)
        missing = (spot.amount if spot.is_door else 1) - self.had[spot.resource]
        if missing <= self.gained[spot.resource]:
            self.afford(node)
        elif missing <= self.puzzle.stocks[spot.resource].supply:
            self.park(node, self.first_list[spot.resource] + missing - 1)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def park(self, node: cython.int, waiting_list: cython.int) -> cython.int:
        self.parked.push(node)
        self.parked.push(self.lists[waiting_list])
        self.lists[waiting_list] = self.parked.size - 2

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def afford(self, node: cython.int) -> cython.int:
        cell = self.regions.cells.items[node]
        if self.is_counted(self.puzzle.spots[self.puzzle.spot_at[cell]].resource) and self.world.spends(cell):
            self.dearer.push(node)
        else:
            self.open_gate(node)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def open_gate(self, node: cython.int) -> cython.int:
        beat(cython.address(self.allowance.pulse), 1)
        cell = self.regions.cells.items[node]
        self.reach(node)
        if self.puzzle.ends_play(cell):
            return 0
        if self.mode == GREEDY:
            self.world.enter(cell)
        flag = self.puzzle.spots[self.puzzle.spot_at[cell]].flag
        # SURE cannot tell whether the play that opens this door is the one that comes to the rest of its group.
        if flag and not self.opened[flag] and self.mode != SURE:
            self.opened[flag] = True
            link = self.lists[flag]
            while link:
                self.reach(self.parked.items[link])
                link = self.parked.items[link + 1]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def cash_in(self) -> cython.int:
        """Count what has been found, and release the gates that waited for it. Bombs do not start a new stage."""
        # Sort the bombs to the end, to take the first of them alone.
        keys: cython.int = 0
        for index in range(self.found.size):
            resource = self.found.items[index]
            if resource:
                self.found.items[index] = self.found.items[keys]
                self.found.items[keys] = resource
                keys += 1
        if keys == self.found.size or self.gained[0] or self.had[0]:
            keys = 0
            self.stage += 1
        while self.found.size > keys:
            resource = self.found.pop()
            link = self.lists[self.first_list[resource] + self.gained[resource]]
            self.gained[resource] += 1
            self.purse += self.is_counted(resource)
            while link:
                self.afford(self.parked.items[link])
                link = self.parked.items[link + 1]
