"""The plays that the planner has found, each as (place, world), and which of them are beaten by others."""

import cython
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.stdlib import free

if not cython.compiled:
    from .codes import KEEP_OFF
    from .heap import NOISE
    from .memory import Ints, doubled, resized
    from .puzzle import Puzzle
    from .registry import Allowance, Registry, pair
    from .rules import Rules
    from .world import World

Play = cython.struct(
    cost=cython.double,
    place=cython.int,
    # The number of the world's row, and of its holes. `broken` also counts holes that were not worth recording.
    row=cython.int,
    holes=cython.int,
    broken=cython.int,
    parent=cython.int,
    # The next play with the same place, row and holes.
    rival=cython.int,
    leg=cython.short,
    # Whether its last step changed the world or was onto a ledge; and whether it could have been fatal.
    eventful=cython.uchar,
    risky=cython.uchar,
    is_beaten=cython.uchar,
)

# Up to this many holes every subset is looked up; up to the second, those with one hole less.
ALL_SUBSETS = cython.declare(cython.int, 4)
NEAR_SUBSETS = cython.declare(cython.int, 12)


@cython.cfunc
def lateness_of(rules: Rules) -> cython.double:
    """A diagonal into a hole, or past it, becomes two straight steps if the hole has yet to be made."""
    if rules.headings == 4:
        return 0
    if rules.corners == 2 or rules.board.counts[KEEP_OFF]:
        # There may be no cell to take those steps through.
        return INFINITY
    past = 1 + rules.board.cheapest * (1 - rules.diagonal_cost)
    return max(past, max(rules.board.dearest, 1) + 1 - rules.diagonal_cost)


@cython.final
@cython.cclass
class Plays:
    puzzle: Puzzle
    world: World
    allowance: Allowance
    rows: Registry
    states: Registry
    # Per state, the first of its chain of rivals.
    leaders: Ints
    plays: cython.pointer[Play]
    count: cython.int
    capacity: cython.int
    noise: cython.double
    # The most that making a hole when it is needed can cost beyond its price, over having made it before.
    lateness: cython.double

    def __init__(self, world: World, allowance: Allowance) -> None:
        self.puzzle, self.world, self.allowance = world.puzzle, world, allowance
        self.rows, self.states = Registry(self.puzzle.words, allowance), Registry(2, allowance)
        self.leaders, self.count = Ints(), 1
        self.leaders.push(0)
        self.noise = 0 if self.puzzle.loose.whole else NOISE
        self.lateness = lateness_of(self.puzzle.loose)

    def __dealloc__(self) -> None:
        free(self.plays)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def load(self, play: cython.pointer[Play]) -> cython.void:
        self.world.load(self.rows.row(play.row), play.holes, play.broken)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def beats(
        self, one: cython.pointer[Play], other: cython.pointer[Play], price: cython.double, breaks: cython.int
    ) -> cython.bint:
        """Tell whether one play is as good as another, even after paying so much for so many more breaks."""
        cost = one.cost + price
        if self.puzzle.endless and cost * (1 + self.noise) < other.cost:
            return True
        return cost <= other.cost * (1 + self.noise) and one.broken + breaks <= other.broken and one.leg <= other.leg

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def has_better(
        self, play: cython.pointer[Play], holes: cython.int, price: cython.double, breaks: cython.int
    ) -> cython.bint:
        key = cython.declare(cython.ulonglong[2])
        key[0], key[1] = pair(play.place, play.row), holes
        rival = self.leaders.items[self.states.find(key)]
        while rival and not self.beats(self.plays + rival, play, price, breaks):
            rival = self.plays[rival].rival
        return rival != 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def add(self, play: cython.pointer[Play]) -> cython.int:
        """Keep a play that has no better, drop the rivals that it beats, and return its number."""
        # The play, its place in the heap, and its state's leader.
        self.allowance.spend(cython.sizeof(Play) + 20)
        if self.count >= self.capacity:
            self.plays = cython.cast(
                cython.pointer[Play], resized(self.plays, doubled(self.capacity), cython.sizeof(Play))
            )
            self.capacity = doubled(self.capacity)
        key = cython.declare(cython.ulonglong[2])
        key[0], key[1] = pair(play.place, play.row), play.holes
        state = self.states.add(key)
        if state == self.leaders.size:
            self.leaders.push(0)
        link = self.leaders.items + state
        while link[0]:
            rival = self.plays + link[0]
            rival.is_beaten = self.beats(play, rival, 0, 0)
            if rival.is_beaten:
                link[0] = rival.rival
            else:
                link = cython.address(rival.rival)
        play.rival, play.is_beaten, link[0] = 0, False, self.count
        self.plays[self.count] = play[0]
        self.count += 1
        return self.count - 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def has_tidier(self, play: cython.pointer[Play]) -> cython.bint:
        """Tell whether a play with only some of these holes is as good, since it can make the rest when it must."""
        cells = cython.declare(cython.int[12])
        count: cython.int = 0
        holes = play.holes
        while holes and count < NEAR_SUBSETS:
            cells[count], count, holes = (self.world.first_hole(holes), count + 1, self.world.other_holes(holes))
        for choice in range(0 if holes else (1 << count) - 1 if count <= ALL_SUBSETS else count):
            if self.has_better_without(play, cells, count, choice + 1 if count <= ALL_SUBSETS else 1 << choice):
                return True
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def has_better_without(
        self, play: cython.pointer[Play], cells: cython.p_int, count: cython.int, left_out: cython.int
    ) -> cython.bint:
        holes: cython.int = 0
        price: cython.double = 0
        breaks: cython.int = 0
        for index in range(count - 1, -1, -1):
            if left_out >> index & 1:
                price += self.puzzle.loose.break_price(cells[index]) + self.lateness
                breaks += 1
            else:
                link = pair(cells[index], holes)
                holes = self.world.lists.find(cython.address(link))
                if not holes:
                    return False
        return self.has_better(play, holes, price, breaks)
