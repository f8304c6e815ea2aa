"""A lower bound on the cost that is left: the exact cost in an easier world, found by searching backward.

The easier world tracks a few *tokens*: "some key of this name has been found", "this stop has been made". All
other doors are open. It forgets holes, and makes up for that by refilling the break budget at each item, door
or stop. That is sound because between two such events a best route enters no wall twice. The *leg* is how many
walls have been entered since the last one.
"""

import cython
from cython.cimports.libc.math import INFINITY

if not cython.compiled:
    from .codes import is_void, is_wall
    from .heap import Heap, key_of
    from .memory import Arena, Ints, take_doubles, take_ints
    from .places import Places
    from .pulse import beat
    from .puzzle import Puzzle, has_flag
    from .two_stacks import manhattan

MOST_LEGS = cython.declare(cython.int, 8)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def legs_for(puzzle: Puzzle) -> cython.int:
    """Return how many values of the leg are worth telling apart; 1 means that walls are not counted."""
    most: cython.int = min(puzzle.breaks + puzzle.stocks[0].supply, puzzle.most_breaks)
    return most + 1 if most < min(MOST_LEGS, puzzle.board.walls()) else 1


@cython.cfunc
@cython.nogil
def list_tokens(puzzle: Puzzle, flags: Ints, cells: Ints, most: cython.int) -> cython.int:
    """List the flags that could be tokens. Those far from the start and from each other say most, and go first."""
    for index in range(puzzle.features.size):
        cell = puzzle.features.items[index]
        spot = puzzle.spots + puzzle.spot_at[cell]
        if spot.flag and not spot.is_door and not puzzle.stocks[spot.resource].held:
            flags.push(puzzle.stocks[spot.resource].found_flag)
            cells.push(cell)
        if puzzle.first_stop(cell):
            flags.push(puzzle.stop_flags.items[puzzle.stop_links.items[puzzle.first_stop(cell)]])
            cells.push(cell)
    chosen: cython.int = 0
    while chosen < most:
        best: cython.int = 0
        widest: cython.int = -1
        for index in range(chosen, flags.size):
            gap = manhattan(puzzle.loose, puzzle.start, cells.items[index])
            for earlier in range(chosen):
                apart = manhattan(puzzle.loose, cells.items[earlier], cells.items[index])
                gap = -1 if flags.items[earlier] == flags.items[index] else min(gap, apart)
            if gap > widest:
                best, widest = index, gap
        if widest < 0:
            break
        flags.items[chosen], flags.items[best] = flags.items[best], flags.items[chosen]
        cells.items[chosen], cells.items[best] = cells.items[best], cells.items[chosen]
        chosen += 1
    flags.size = chosen


@cython.final
@cython.cclass
class Bounds:
    """A table of the cost left, by (tokens held, leg, place)."""

    arena: Arena
    places: Places
    puzzle: Puzzle
    tokens: Ints
    legs: cython.int
    costs: cython.p_double
    heap: Heap
    # Per feature's place: the tokens that entering it gives, and those that entering it needs.
    gives: cython.p_int
    needs: cython.p_int
    bomb_token: cython.int

    def __init__(self, places: Places, tokens: Ints, legs: cython.int) -> None:
        self.arena, self.places, self.puzzle, self.tokens, self.legs = (Arena(), places, places.puzzle, tokens, legs)
        self.heap = Heap()
        size: cython.longlong = cython.cast(cython.longlong, places.count) * legs << tokens.size
        self.costs = take_doubles(self.arena, size)
        with cython.nogil:
            for entry in range(size):
                beat(cython.address(self.puzzle.loose.pulse), 1)
                self.costs[entry] = INFINITY
            self.gives, self.needs = take_ints(self.arena, places.count), take_ints(self.arena, places.count)
            self.bomb_token = self.token_of(self.puzzle.stocks[0].found_flag)
            for index in range(self.puzzle.features.size if tokens.size else 0):
                self.note_feature(self.puzzle.features.items[index])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def token_of(self, flag: cython.int) -> cython.int:
        for token in range(self.tokens.size):
            if self.tokens.items[token] == flag:
                return 1 << token
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def note_feature(self, cell: cython.int) -> cython.void:
        place, spot = self.places.place_of(cell), self.puzzle.spots + self.puzzle.spot_at[cell]
        token = self.token_of(self.puzzle.stocks[spot.resource].found_flag)
        if spot.is_door:
            if spot.sole_key and spot.amount > self.puzzle.stocks[spot.resource].held:
                self.needs[place] = token
        elif spot.flag:
            self.gives[place] = token
        link = self.puzzle.first_stop(cell)
        while link:
            self.gives[place] |= self.token_of(self.puzzle.stop_flags.items[self.puzzle.stop_links.items[link]])
            link = self.puzzle.stop_links.items[link + 1]

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def tokens_in(self, row: cython.p_ulonglong) -> cython.int:
        held: cython.int = 0
        for token in range(self.tokens.size):
            held |= has_flag(row, self.tokens.items[token]) << token
        return held

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def entry(self, held: cython.int, leg: cython.int, place: cython.int) -> cython.int:
        return (held * self.legs + leg) * self.places.count + place

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def improve(self, entry: cython.int, cost: cython.double) -> cython.int:
        if cost < self.costs[entry]:
            self.costs[entry] = cost
            self.heap.push(key_of(cost, True), 0, entry)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def end_at(self, place: cython.int, wanted: cython.int) -> cython.int:
        """Let the easier world's plays end at a place, once they hold the `wanted` tokens."""
        for held in range(1 << self.tokens.size):
            if (wanted | self.gives[place]) & ~held == 0:
                for leg in range(self.legs):
                    self.improve(self.entry(held, leg, place), 0)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def end_at_goals(self) -> cython.int:
        stops = self.tokens_in(self.puzzle.stops_row)
        for index in range(self.puzzle.goals.cells.size):
            if not is_void(self.puzzle.board.codes[self.puzzle.goals.cells.items[index]]):
                self.end_at(self.places.place_of(self.puzzle.goals.cells.items[index]), stops)
        for index in range(self.puzzle.features.size if not self.puzzle.goals.cells.size else 0):
            if self.puzzle.first_stop(self.puzzle.features.items[index]):
                self.end_at(self.places.place_of(self.puzzle.features.items[index]), stops)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def fill(self) -> cython.int:
        while self.heap.size:
            key = self.heap.entries[0].key
            entry = self.heap.pop()
            if key == key_of(self.costs[entry], True):
                layer: cython.int = entry // self.places.count
                self.step_back(layer // self.legs, layer % self.legs, entry % self.places.count, self.costs[entry])

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def step_back(self, held: cython.int, leg: cython.int, place: cython.int, cost: cython.double) -> cython.int:
        """Improve every entry from which a way leads into this one."""
        cell = self.places.cell_of(place)
        wall: cython.int = is_wall(self.puzzle.board.codes[cell])
        first, last = leg, leg
        if self.puzzle.spots[self.puzzle.spot_at[cell]].flag or self.puzzle.first_stop(cell):
            first, last = 0, self.legs - 1 if leg == 0 else -1
        elif wall and self.legs > 1:
            first, last = max(leg - 1, 0), leg - 1
        if wall and self.bomb_token and not held & self.bomb_token and max(leg, 1) > self.puzzle.breaks:
            return 0
        count = self.places.look_in(place)
        beat(cython.address(self.puzzle.loose.pulse), 4 + count)
        # The tokens that this place gives may or may not have been held before.
        new: cython.int = self.gives[place]
        while True:
            before = held & ~new
            for index in range(count if before & self.needs[place] == self.needs[place] else 0):
                way = self.places.found + index
                if self.gives[way.origin] & ~before == 0:
                    for earlier in range(first, last + 1):
                        self.improve(self.entry(before, earlier, way.origin), cost + way.cost)
            if not new:
                return 0
            new = (new - 1) & self.gives[place]
