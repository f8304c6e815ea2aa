"""A lower bound that adds up what each toggle costs, by saturated cost partitioning (Seipp and Helmert, 2014).

The *projection* on one flag is the relaxed level in which that flag alone is as in a real play. So every win is a path
in it. Each projection in turn is solved with what is left of the walks' costs, and takes from each walk only the most
by which that lowers its own cost to a win. That may be less than nothing. Along any win it has thus taken at least its
cost from the beginning, and none takes more than was left. So the sum of those costs is at most the win's.
"""

from cython import cclass, cfunc, compiled, exceptval, final, nogil
from cython import NULL, address, cast, const_double, const_int, declare, double, int as cint, p_double, p_int, p_uchar
from cython import p_ulonglong, pointer, sizeof, struct, uint, ulonglong
from cython.cimports.libc.math import INFINITY

if not compiled:
    from ...containers.binary_heap import BinaryHeap, key_of
    from ...containers.memory import Arena, IntVector, take, take_bytes, take_doubles, take_ints, take_words
    from ...domain.jump_bitmaps import lowest_bit
    from ...explicit.state_space import StateSpace
    from ...interrupts import count_work
    from ...rules.operators import FIRST_NAME, NO_ACTION, PRESS
    from ...rules.relevance import LEVER
    from ...rules.transitions import AT_REST, stance
    from ...rules.world import FLAG_FLIPPED, KEYS_GAINED, PACKED_BIT
    from ..play import Play, fork
    from .abstraction import RelaxedLevel
    from .parts import Bound
    from .walks import Walks

# A walk in a projection: what is left of its cost, and the next with the same target. `outcomes` has the bit
# 2 * before + after if it can be taken with the flag's variable at `before`, and leave that at `after`.
ProjectedWalk = struct(cost=double, origin=cint, next=cint, outcomes=cint)
ANY_OUTCOME = declare(const_int, 15)
NEVER_FLIPPED = declare(const_int, 1)
# No walk counts for more, since a sum that overflowed would read as "no win".
DEAREST_WALK = declare(const_double, 1e200)


@final
@cclass
class ToggleBound(Bound):
    """An *entry* is twice a waypoint, plus the value of a flag's variable."""

    arena: Arena
    walks: Walks
    # A relaxed play that has all that any can gain.
    play: Play
    flags: IntVector
    # Per flag and entry, its projection's cost to a win.
    costs: p_double
    entries: cint
    # The variables that every win must flip; and per waypoint, a bit for each that a win from there need not.
    landmarks: IntVector
    lapsed: p_ulonglong

    # The projection at hand: its walks, the first into each waypoint, and the entries that win.
    projected: pointer[ProjectedWalk]
    first_in: p_int
    wins: p_uchar
    frontier: BinaryHeap

    def __init__(self, level: RelaxedLevel, most: cint) -> None:
        """Use at most so many flags, and no more than 64."""
        self.arena, self.walks, self.entries = Arena(), level.walks, 2 * (level.walks.count + 1)
        self.flags, self.landmarks, self.frontier = IntVector(), IntVector(), BinaryHeap()
        names = self.choose_flags(level, most)
        level.memory.spend(8.0 * self.entries * self.flags.size + sizeof(ProjectedWalk) * self.walks.walk_count)
        self.costs = take_doubles(self.arena, self.entries * self.flags.size)
        self.lapsed, self.wins = take_words(self.arena, self.entries // 2), take_bytes(self.arena, self.entries)
        switched = take_words(self.arena, self.entries // 2)
        level.achievers_of(self.flags, switched)
        done: ulonglong = 0
        with nogil:
            self.list_walks()
            # A projection uses up the ways back to its switch from beyond it. So the farthest switch goes first.
            for waypoint in range(self.walks.count, 0, -1):
                while switched[waypoint] & ~done:
                    index = lowest_bit(switched[waypoint] & ~done)
                    done |= cast(ulonglong, 1) << index
                    self.project_on(names.items[index])
                    self.note_if_needed(self.flags.items[index], self.costs + index * self.entries)
                    self.take_share(self.costs + index * self.entries)

    @cfunc
    def choose_flags(self, level: RelaxedLevel, most: cint) -> IntVector:
        """Set up `play` and `flags`, and return the flags' names. One that shares its name with a key is left out."""
        relaxation, self.play = level.relaxation, fork(level.trial)
        rulebook, world = self.play.rulebook, self.play.world
        with nogil:
            relaxation.spread(world, relaxation.graph.start, 0)
        world.load(relaxation.play.world.entries, relaxation.play.world.size)
        # With roles of its own, it can follow any one flag as a lever.
        roles = take_bytes(self.arena, self.play.resources)
        for name in range(self.play.resources - FIRST_NAME):
            roles[name] = rulebook.roles_of(name) & ~LEVER
        rulebook.name_roles, rulebook.exact_roles = roles, LEVER
        rulebook.is_relaxed = rulebook.has_all_holes = True
        names: IntVector = IntVector()
        for index in range(relaxation.toggles.size):
            name = relaxation.toggles.items[index]
            flag = world.packed(FLAG_FLIPPED + name)
            if flag >= PACKED_BIT and not world.get(KEYS_GAINED + name) and names.size < most:
                names.push(name)
                self.flags.push(flag)
        return names

    @cfunc
    @nogil
    @exceptval(-1)
    def list_walks(self) -> cint:
        self.projected = cast(pointer[ProjectedWalk], take(self.arena, self.walks.walk_count, sizeof(ProjectedWalk)))
        self.first_in = take_ints(self.arena, self.entries // 2)
        for origin in range(1, self.entries // 2):
            for number in range(self.walks.waypoints[origin].first, self.walks.waypoints[origin].end):
                count_work(address(self.walks.graph.interrupts), 2)
                move, target = self.walks.follow(self.walks.walks + number, self.play), self.walks.walks[number].target
                if move.action != NO_ACTION:
                    self.projected[number] = ProjectedWalk(
                        min(move.cost, DEAREST_WALK), origin, self.first_in[target], 0
                    )
                    self.first_in[target] = number

    @cfunc
    @nogil
    @exceptval(-1)
    def project_on(self, name: cint) -> cint:
        flag = self.play.world.packed(FLAG_FLIPPED + name)
        relaxed_value, roles = self.play.world.get(flag), self.play.rulebook.name_roles
        roles[name] |= LEVER
        for target in range(1, self.entries // 2):
            site = self.walks.site_of(target)
            for before in range(2):
                self.play.world.set(flag, before)
                self.wins[2 * target + before] = self.play.wins_at(site)
                # A switch that changes nothing of use is part of a region, and yet a walk onto it may press it.
                if_pressed: cint = 1 << before
                if site.operator.action == PRESS:
                    self.play.enter(site, PRESS)
                    # A real play may lack what the switch needs, and then leaves the flag as it is.
                    if_pressed = 1 << self.play.world.get(flag) | (site.operator.rule.needs != NULL) << before
                    self.play.world.set(flag, before)
                number = self.first_in[target]
                while number:
                    count_work(address(self.walks.graph.interrupts), 2)
                    walk = self.projected + number
                    action = self.walks.follow(self.walks.walks + number, self.play).action
                    after: cint = if_pressed if action == PRESS else (action != NO_ACTION) << before
                    walk.outcomes, number = walk.outcomes | after << 2 if before else after, walk.next
        roles[name] &= ~LEVER
        self.play.world.set(flag, relaxed_value)

    @cfunc
    @nogil
    @exceptval(-1)
    def fill(self, costs: p_double, allowed: cint) -> cint:
        """Find each entry's cost to a win by the `allowed` outcomes, searching backward."""
        for entry in range(self.entries):
            costs[entry] = 0 if self.wins[entry] else INFINITY
            if self.wins[entry]:
                self.frontier.push(0, 0, entry)
        while self.frontier.size:
            key = self.frontier.entries[0].key
            entry = self.frontier.pop()
            number = self.first_in[entry >> 1] if key == key_of(costs[entry], True) else 0
            while number:
                count_work(address(self.walks.graph.interrupts), 2)
                walk = self.projected + number
                cost, number = costs[entry] + walk.cost, walk.next
                for before in range(2):
                    earlier: cint = 2 * walk.origin + before
                    if (walk.outcomes & allowed) >> (2 * before + (entry & 1)) & 1 and cost < costs[earlier]:
                        costs[earlier] = cost
                        self.frontier.push(key_of(cost, True), 0, earlier)

    @cfunc
    @nogil
    @exceptval(-1)
    def note_if_needed(self, flag: uint, scratch: p_double) -> cint:
        """List a flag as a landmark if no path from the start wins without flipping it."""
        self.fill(scratch, NEVER_FLIPPED)
        if scratch[2 * self.walks.waypoint_at(stance(self.play.start, AT_REST))] == INFINITY:
            for waypoint in range(self.entries // 2):
                self.lapsed[waypoint] |= cast(ulonglong, scratch[2 * waypoint] < INFINITY) << self.landmarks.size
            self.landmarks.push(flag)

    @cfunc
    @nogil
    @exceptval(-1)
    def take_share(self, costs: p_double) -> cint:
        """Solve the projection, and take its share of each walk. One that no win can take is left at infinity."""
        self.fill(costs, ANY_OUTCOME)
        for target in range(1, self.entries // 2):
            number = self.first_in[target]
            while number:
                walk = self.projected + number
                share: double = -INFINITY
                for outcome in range(4):
                    after = costs[2 * target + (outcome & 1)]
                    if walk.outcomes >> outcome & 1 and after + walk.cost < INFINITY:
                        share = max(share, costs[2 * walk.origin + (outcome >> 1)] - after)
                # Only rounding can make a share more than the cost.
                walk.cost, number = max(walk.cost - share, 0), walk.next

    @cfunc
    @nogil
    @exceptval(-1)
    def estimate(self, space: StateSpace, at: uint, recent_breaks: cint) -> double:
        costs = self.costs + 2 * self.walks.waypoint_at(at)
        total: double = 0
        for index in range(self.flags.size):
            total += costs[index * self.entries + space.rulebook.world.bit(self.flags.items[index])]
        return total
