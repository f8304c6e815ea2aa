"""The planner's one search loop, over (place, world), with three aims."""

import cython
from cython.cimports.libc.math import INFINITY

if not cython.compiled:
    from .bounds import Bounds
    from .choices import Choices
    from .codes import is_ledge, is_wall
    from .heap import NOISE, Heap, key_of
    from .memory import Ints
    from .places import Places, Way
    from .plays import Play, Plays
    from .pulse import beat
    from .puzzle import Puzzle
    from .regions import GATE
    from .registry import Allowance
    from .rules import Rules
    from .spanning import Spanning
    from .trail import Trail, trail_of
    from .walker import Walker
    from .world import World

# A* to the cheapest win, with the fewest breaks among those.
CHEAPEST_WIN = cython.declare(cython.int, 0)
# A dive to any win, through the states that `choices` already knows to be won.
ANY_WIN = cython.declare(cython.int, 1)
# Dijkstra's to the cheapest play that `choices` finds lost.
CHEAPEST_LOSS = cython.declare(cython.int, 2)

# What `run` returns when its patience is at an end.
TOO_SLOW = cython.declare(cython.int, -2)
FORGET_ALL = cython.declare(cython.double, -1)


@cython.final
@cython.cclass
class Planner:
    """One run of the search. Set any of the optional parts, then call `run`, and again if it was too slow."""

    puzzle: Puzzle
    places: Places
    allowance: Allowance
    world: World
    walker: Walker
    plays: Plays
    heap: Heap
    aim: cython.int

    bounds: Bounds
    spanning: Spanning
    choices: Choices
    max_cost: cython.double
    # A hole is recorded only if a route that costs at most this could make use of it again.
    horizon: cython.double
    # Per row, as bits, the part of the spanning bound that does not depend on the place.
    rests: Ints

    def __init__(self, places: Places, aim: cython.int, size: cython.double) -> None:
        self.puzzle, self.places, self.aim, self.allowance = places.puzzle, places, aim, Allowance(size)
        self.world = World(self.puzzle, self.allowance)
        self.walker = Walker(places, self.world, aim != CHEAPEST_WIN)
        self.plays, self.heap, self.rests = Plays(self.world, self.allowance), Heap(), Ints()
        self.max_cost = self.horizon = INFINITY

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self, patience: cython.double) -> cython.int:
        """Return the play that meets the aim, or 0 if there is none."""
        play = cython.declare(Play)
        if not self.plays.rows.count:
            self.world.begin()
            play.cost, play.place, play.parent = 0, self.places.place_of(self.puzzle.start), 0
            play.leg = play.eventful = play.risky = 0
            self.offer(cython.address(play), self.plays.rows.add(self.world.row))
        may_tidy: cython.bint = self.plays.lateness < INFINITY and (
            self.aim == CHEAPEST_WIN or (self.puzzle.endless and self.puzzle.loose.headings == 4)
        )
        while self.heap.size:
            if self.walker.work > patience:
                return TOO_SLOW
            index = self.heap.pop()
            play = self.plays.plays[index]
            if play.is_beaten or (may_tidy and play.holes and self.plays.has_tidier(cython.address(play))):
                continue
            self.plays.load(cython.address(play))
            cell = self.places.cell_of(play.place)
            if self.world.has_made_all_stops() and (self.puzzle.is_goal[cell] or not self.puzzle.goals.cells.size):
                if self.aim != CHEAPEST_LOSS:
                    return index
            elif self.aim == CHEAPEST_LOSS and play.risky and not self.choices.wins(self.show_choices(cell)):
                return index
            elif self.aim != ANY_WIN or not play.eventful or self.choices.is_known_to_win(self.show_choices(cell)):
                self.expand(index, cython.address(play))
        return 0

    @cython.cfunc
    def adopt(self, bounds: Bounds) -> cython.int:
        """Go on with sharper bounds. What the old ones ruled out stays ruled out."""
        waiting: Heap = self.heap
        self.bounds, self.heap = bounds, Heap()
        with cython.nogil:
            while waiting.size:
                beat(cython.address(self.allowance.pulse), 8)
                index = waiting.pop()
                play = self.plays.plays + index
                self.plays.load(play)
                total = self.estimate(play)
                if total >= 0:
                    self.heap.push(key_of(total, self.puzzle.loose.whole), play.broken, index)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def show_choices(self, cell: cython.int) -> cython.int:
        """Give `choices` a copy of the current world, and return the node of a cell."""
        self.choices.world.load(self.world.row, 0, 0)
        holes = self.world.holes
        while holes:
            hole = self.world.first_hole(holes)
            if self.choices.regions.roles.items[self.choices.regions.node_at[hole]] == GATE:
                self.choices.world.enter(hole)
            holes = self.world.other_holes(holes)
        return self.choices.regions.node_at[cell]

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def expand(self, index: cython.int, parent: cython.pointer[Play]) -> cython.int:
        before = self.walker.work
        self.walker.walk_from(parent.place)
        for end in range(self.walker.ends.size):
            self.plays.load(parent)
            self.follow(index, parent, self.walker.end(end))
        self.walker.work += 8 * self.walker.ends.size
        beat(cython.address(self.allowance.pulse), 1 + (self.walker.work - before) * self.puzzle.words)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def follow(self, index: cython.int, parent: cython.pointer[Play], way: cython.pointer[Way]) -> cython.int:
        cell = self.places.cell_of(way.other)
        code = self.puzzle.board.codes[cell]
        changes_row, breaking = self.world.changes_row(cell), self.world.is_intact(cell)
        play = cython.declare(Play)
        play.cost, play.place, play.parent = parent.cost + way.cost, way.other, index
        play.eventful = changes_row or breaking or is_ledge(code)
        play.risky = self.world.spends(cell) or is_ledge(code)
        play.leg = 0
        if self.bounds is not None and self.bounds.legs > 1 and self.puzzle.loose.headings == 4 and not changes_row:
            play.leg = parent.leg + is_wall(code)
            if play.leg >= self.bounds.legs:
                return 0
        self.world.update_row(cell)
        if breaking:
            play.cost += self.puzzle.loose.break_price(cell)
            self.world.broken += 1
            if self.may_come_back(way.other, play.cost):
                self.world.record_hole(cell)
        self.offer(cython.address(play), self.plays.rows.add(self.world.row) if changes_row else parent.row)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def offer(self, play: cython.pointer[Play], row: cython.int) -> cython.int:
        """Queue a play that leaves the current world, unless it is too dear or beaten."""
        play.row, play.holes, play.broken = row, self.world.holes, self.world.broken
        if self.plays.has_better(play, play.holes, 0, 0):
            return 0
        total = self.estimate(play)
        if total < 0:
            return 0
        index = self.plays.add(play)
        if self.aim == ANY_WIN:
            # The newest world first, and within it the cheapest play.
            newness: cython.ulonglong = play.row + play.holes
            self.heap.push(~newness, key_of(play.cost, True) >> 32, index)
        else:
            self.heap.push(key_of(total, self.puzzle.loose.whole), play.broken, index)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-2)
    def estimate(self, play: cython.pointer[Play]) -> cython.double:
        """Return a lower bound on the whole cost of a play of the current world, or -1 if that is too much."""
        left = self.cost_left(play) if self.aim == CHEAPEST_WIN else 0
        is_hopeless: cython.bint = left == INFINITY or play.cost + left > self.max_cost * (1 + self.plays.noise)
        return -1 if is_hopeless else play.cost + left

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def cost_left(self, play: cython.pointer[Play]) -> cython.double:
        if self.bounds is None:
            left = self.puzzle.goals.bound(self.places.cell_of(play.place))
        else:
            left = self.bounds.costs[self.bounds.entry(self.bounds.tokens_in(self.world.row), play.leg, play.place)]
        if self.spanning is None:
            return left
        self.spanning.list_left(self.world.row)
        while self.rests.size < 2 * play.row + 2:
            self.allowance.spend(4)
            self.rests.push(0)
        rest = cython.cast(cython.p_double, self.rests.items) + play.row
        if rest[0] == 0:
            rest[0] = self.spanning.rest(False)
            self.walker.work += self.spanning.left_count**2 // 4
        return max(left, self.spanning.bound(play.place, rest[0]))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def may_come_back(self, place: cython.int, cost: cython.double) -> cython.bint:
        """Tell whether a route within the horizon could use a hole again. A best one needs an event in between."""
        if self.horizon == FORGET_ALL:
            return False
        if self.aim != CHEAPEST_WIN or self.puzzle.features.size > 64:
            return True
        hole = self.places.cell_of(place)
        for index in range(self.puzzle.features.size):
            event = self.puzzle.features.items[index]
            if self.world.changes_row(event):
                there = least_cost(self.puzzle.loose, hole, event)
                # With diagonals, coming back may serve a later hole and not this one, so only the way there counts.
                onward = there + self.least_left(hole) if self.puzzle.loose.headings == 4 else self.least_left(event)
                if cost + there + onward <= self.horizon * (1 + NOISE):
                    return True
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def least_left(self, cell: cython.int) -> cython.double:
        """Return a lower bound on the cost from a place's cell to the end, in any world."""
        if self.bounds is None:
            return self.puzzle.goals.bound(cell)
        return self.bounds.costs[self.bounds.entry((1 << self.bounds.tokens.size) - 1, 0, self.places.place_of(cell))]

    @cython.cfunc
    def trail_to(self, index: cython.int) -> Trail:
        lineage: Ints = Ints()
        while index:
            lineage.push(index)
            index = self.plays.plays[index].parent
        lineage.reverse()
        path: Ints = Ints()
        path.push(self.puzzle.start)
        for step in range(1, lineage.size):
            beat(cython.address(self.allowance.pulse), 16)
            parent = self.plays.plays + lineage.items[step - 1]
            self.plays.load(parent)
            self.walker.add_walk(parent.place, self.plays.plays[lineage.items[step]].place, path)
        return priced_trail(self.puzzle, path)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def least_cost(rules: Rules, one: cython.int, other: cython.int) -> cython.double:
    across, down = (
        abs(rules.board.x_of(one) - rules.board.x_of(other)),
        abs(rules.board.y_of(one) - rules.board.y_of(other)),
    )
    return rules.board.cheapest * (max(across, down) if rules.headings == 8 else across + down)


@cython.cfunc
def priced_trail(puzzle: Puzzle, path: Ints) -> Trail:
    """Price a path afresh, since a search that forgets holes may have paid for one twice."""
    holes = set()
    cost: cython.double = 0
    for step in range(1, path.size):
        cell, before = path.items[step], path.items[step - 1]
        is_diagonal: cython.bint = abs(cell - before) != 1 and abs(cell - before) != puzzle.board.stride
        price = puzzle.loose.step_cost(cell, 4 * is_diagonal)
        if is_wall(puzzle.board.codes[cell]) and cell not in holes:
            holes.add(cell)
            price += puzzle.loose.break_price(cell)
        cost += price
    return trail_of(puzzle.asked, path, cost, len(holes))
