"""The cost of going on from every cell, for every number of breaks left: one search, backward from the goals."""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import NULL, address, bint, cast, const_int, declare, double, int as cint, longlong, p_double, p_int, struct
from cython import void
from cython.cimports.libc.limits import INT_MAX
from cython.cimports.libc.math import INFINITY, floor

if not compiled:
    from ..containers.memory import IntVector
    from ..containers.radix_sort import sort_pairs
    from ..domain.board import Board
    from ..domain.cell_codes import DOOR, HARD_WALL, SMALL_COST, SOLID, WALL, is_wall
    from ..domain.engines import DIAL, DIAL_LEDGES, Engine
    from ..domain.features import LEDGES
    from ..domain.geometry import NO_HEADING
    from ..domain.goals import Goals, goals_at, valued_goals
    from ..domain.moves import BLOCKED, ENDLESS, MoveRules, rules_on
    from ..interrupts import count_work
    from ..rules.macro_moves import MacroMoves, least_price, macros_for
    from .bucket_astar import BucketAStar, suits_bucket_astar
    from .canonical_dijkstra import CanonicalDijkstra, suits_canonical_dijkstra
    from .corrections import Corrections
    from .dial import Dial, fits_dial
    from .label_astar import LabelAStar, length_of_way

# The best way on from a cell. Along it `rank` falls, even where cost does not, unless `comes_first_in_rank` holds.
CostToGo = struct(cost=double, breaks=cint, rank=cint)

NO_WAY_ON = declare(CostToGo, CostToGo(INFINITY, 0, ENDLESS))

# Dial's algorithm searches every layer in full. Past this many, `label_astar` wins by skipping those that gain nothing.
MOST_LAYERS = declare(const_int, 17)


@cfunc
@inline
def is_mostly_solid(board: Board) -> bint:
    """Tell whether the faster kernels would spend longer on laying out the board than `label_astar` on searching it."""
    return board.width * board.height - board.counts[SOLID] < board.size // 256 - 64


@cfunc
def suits_layers(rules: MoveRules, budget: cint, scale: cint, dearest_seed: double) -> bint:
    """Tell whether Dial's algorithm can make the field."""
    layers: longlong = 1 + min(budget, rules.board.walls())
    if layers > MOST_LAYERS or layers * rules.board.size >= ENDLESS:
        return False
    # Over free floor, following costs alone could go round in circles.
    if rules.board.cheapest == 0 or not fits_dial(rules, budget, 1 if scale == 1 else 3 * scale, dearest_seed):
        return False
    engine: Engine = DIAL_LEDGES if rules.features & LEDGES else DIAL
    return engine.accepts(rules.features_with(budget))


@final
@cclass
class DistanceField:
    """Holds a `dial`, a `canonical`, a `bucket_astar` or a `search`, over a board that nobody else edits.

    Its costs include the price of the goal that a way ends at.
    """

    rules: MoveRules
    goals: Goals
    # None on a board without mechanics. Only the search uses these, so any number of threads can read the field.
    macros: MacroMoves
    dial: Dial
    # A distance in `dial` is worth 1 / scale.
    scale: cint
    unit: double
    # For `dial`: pairs of (distance, cell), in order once the search begins.
    seeds: IntVector
    canonical: CanonicalDijkstra
    bucket_astar: BucketAStar
    search: LabelAStar
    # The breaks that the field was built for. If ENDLESS, it knows only the cheapest way on from each cell.
    budget: cint
    last_distance: cint
    # The board's cheapest floor, in which `canonical` measures.
    cheapest: double
    has_free_moves: bint
    # What `field_repair` has found since the search, or None.
    corrections: Corrections

    @cfunc
    def choose_kernel(self, rules: MoveRules, budget: cint, scale: cint, dearest_seed: double, buckets: bint) -> cint:
        """No seed costs more than `dearest_seed`. `buckets` tells whether each is a whole multiple of 1 / scale."""
        self.rules, self.budget, self.scale = rules, budget, scale
        self.unit, self.macros, self.cheapest = 1.0 / scale, macros_for(rules, self.goals), rules.board.cheapest
        self.has_free_moves = not least_price(rules)
        if is_mostly_solid(rules.board):
            self.begin_label_search()
        elif buckets and suits_layers(rules, budget, scale, dearest_seed):
            self.dial, self.seeds = Dial(), IntVector()
            self.dial.macros, self.dial.scale = self.macros, scale
            self.budget = min(budget, rules.board.walls())
            with nogil:
                self.lay_out_dial()
        elif suits_canonical_dijkstra(rules, budget, dearest_seed):
            self.canonical = CanonicalDijkstra(rules, self.macros)
        # Seeds that lie much farther apart than cells can would need too many buckets.
        elif dearest_seed <= rules.board.dearest * (4.0 * rules.board.size + 4096) and suits_bucket_astar(
            rules, budget
        ):
            self.bucket_astar = BucketAStar()
            self.bucket_astar.begin(rules, goals_at(rules, []))
            self.bucket_astar.macros = self.macros
        else:
            self.begin_label_search()

    @cfunc
    def under(self, rules: MoveRules) -> DistanceField:  # noqa: F821
        """Return a field with the same costs and other rules. Another thread may still be reading this one's."""
        field: DistanceField = DistanceField()
        field.rules, field.goals, field.macros = rules, self.goals, macros_for(rules, self.goals)
        field.dial, field.canonical, field.bucket_astar = self.dial, self.canonical, self.bucket_astar
        field.search, field.corrections, field.cheapest = self.search, self.corrections, self.cheapest
        field.budget, field.scale, field.unit = self.budget, self.scale, self.unit
        return field

    @cfunc
    def begin_label_search(self) -> cint:
        self.search = LabelAStar()
        self.search.begin(self.rules, goals_at(self.rules, []), self.budget, INFINITY)
        self.search.macros = self.macros

    @cfunc
    @nogil
    @exceptval(-1)
    def lay_out_dial(self) -> cint:
        self.dial.allow_floor(self.rules.board, self.scale)
        self.dial.allow(DOOR, self.scale)
        if self.budget:
            self.dial.allow(WALL, 1 + cast(cint, self.rules.break_cost))
            self.dial.allow(HARD_WALL, 1)
        self.dial.lay_out(self.rules.board, self.budget + 1)
        self.dial.mark_irregular(self.rules)
        door = self.rules.board.next_with(DOOR, 0) if self.rules.board.counts[DOOR] else 0
        while door:
            if self.rules.door_kind(door) == BLOCKED:
                for layer in range(self.budget + 1):
                    self.dial.unvisited[layer * self.dial.size + door] = SOLID
            door = self.rules.board.next_with(DOOR, door)

    @cfunc
    @nogil
    @exceptval(-1)
    def seed(self, cell: cint, cost: double, steps: cint) -> cint:
        """Let ways end at a cell, for a price and so many more steps."""
        count_work(address(self.rules.interrupts), 2)
        if self.dial is not None:
            distance: cint = 1 + cast(cint, cost)
            self.last_distance = max(self.last_distance, distance)
            for layer in range(self.budget + 1):
                self.seeds.push(distance)
                self.seeds.push(layer * self.dial.size + cell)
        elif self.canonical is not None:
            self.canonical.seed(cell, cost)
        elif self.bucket_astar is not None:
            self.bucket_astar.seed(cell, cost)
        elif self.can_stand(cell):
            self.search.offer_steps(0, cell, cost, 0, NO_HEADING, steps)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def can_stand(self, cell: cint) -> bint:
        return self.rules.can_stand(cell) if self.macros is None else self.macros.can_stand(cell)

    @cfunc
    @nogil
    @exceptval(-1)
    def finish_search(self, spare: IntVector) -> cint:
        if self.dial is not None:
            sort_pairs(self.seeds, self.last_distance * (self.last_distance > 1), spare, address(self.rules.interrupts))
            self.last_distance = self.dial.run(self.seeds)
            return 0
        if self.canonical is not None:
            return self.canonical.run()
        if self.bucket_astar is not None:
            return self.bucket_astar.run(INFINITY, INFINITY)
        index = self.search.settle()
        while index:
            self.search.expand_backward(index)
            index = self.search.settle()

    @cfunc
    def build(self, rules: MoveRules, goals: Goals, budget: cint, only_for: cint) -> cint:
        """Unless `only_for` is 0, the field may lack all that is farther than that cell."""
        self.goals = goals
        self.choose_kernel(rules, budget, 1, goals.dearest, not goals.has_fractions)
        if only_for and self.dial is not None:
            self.dial.awaited.push(self.budget * self.dial.size + only_for)
        spare: IntVector = IntVector()
        with nogil:
            for index in range(goals.cells.size):
                goal, price = goals.cells.items[index], goals.price_of(index)
                self.seed(goal, price, 0)
                if self.macros is not None and goals.has_values():
                    for found in range(self.macros.cut_short_at(goal, price)):
                        macro = self.macros.found + found
                        if not macro.breaks:
                            self.seed(macro.cell, macro.cost, macro.steps)
            self.finish_search(spare)
        self.seeds = None

    @cfunc
    @nogil
    @exceptval(-1)
    def farthest(self) -> double:
        """Return a bound on the costs in the field, which is tight wherever they might overflow."""
        if self.dial is not None:
            return self.last_distance
        if self.canonical is not None:
            return self.canonical.level * self.rules.board.cheapest
        if self.bucket_astar is not None:
            return self.bucket_astar.farthest()
        farthest: double = 0
        for index in range(1, self.search.count):
            count_work(address(self.rules.interrupts), 1)
            label = self.search.labels + index
            # The first label to settle at a cell is its cheapest.
            if label.rank and not label.earlier and not is_wall(self.rules.board.codes[label.cell]):
                farthest = max(farthest, label.cost)
        return farthest

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def cost_to_go(self, cell: cint, breaks: cint) -> CostToGo:
        """Return the cheapest way on from standing on a cell, and the fewest breaks that it needs."""
        if self.corrections is not None:
            correction = self.corrections.at(self.node_of(cell, breaks))
            if correction != NULL:
                return (
                    CostToGo(correction.cost, correction.breaks, ENDLESS) if correction.breaks <= breaks else NO_WAY_ON
                )
        if self.dial is None:
            return self.searched_cost_to_go(cell, breaks)
        code, size = self.rules.board.codes[cell], self.dial.size
        # A wall's distance is in the layer before it was broken.
        first: cint = is_wall(code)
        layer: cint = breaks + first
        distance = self.dial.distance_of(layer * size + cell) if layer <= self.budget else 0
        if not distance:
            return NO_WAY_ON
        while layer > first and self.dial.distance_of((layer - 1) * size + cell) == distance:
            layer -= 1
        rank: cint = distance - self.dial.edge_kinds[code].edge_cost
        return CostToGo((rank - 1.0) * self.unit, layer - first, rank)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def node_of(self, cell: cint, breaks: cint) -> cint:
        """Number a cell with so many breaks left. With endless breaks there is only one layer of cells."""
        return cell + (breaks * self.rules.board.size if self.budget < ENDLESS else 0)

    @cfunc
    @nogil
    @exceptval(check=False)
    def comes_first_in_rank(self, cell: cint, other: cint) -> bint:
        """Order the cells of one rank. In `canonical`, a move that costs less than a step may join two of them."""
        if self.canonical is None or self.canonical.order == NULL:
            return False
        is_level: bint = floor(self.canonical.steps[cell]) == floor(self.canonical.steps[other])
        return is_level and 0 < self.canonical.order[cell] < self.canonical.order[other]

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def plain_descent(self, cell: cint) -> cint:
        """Return the first heading of a best way on, if the neighbours' distances tell it; or -1, as at a goal."""
        if self.dial is None or self.budget or self.dial.has_ledges or self.goals.has_values():
            return -1
        if self.corrections is not None:
            return -1
        # A cell's distance is its own cost more than that of the next cell on its way.
        wanted = self.dial.distance_of(cell) - self.dial.edge_kinds[self.rules.board.codes[cell]].edge_cost
        if wanted <= 0:
            return -1
        for heading in range(4):
            there = cell + self.rules.board.offsets[heading]
            if self.dial.distance_of(there) == wanted:
                return heading if self.macros is None or not self.macros.is_irregular(there) else -1
        return -1

    @cfunc
    @nogil
    @exceptval(check=False)
    def searched_cost_to_go(self, cell: cint, breaks: cint) -> CostToGo:
        if self.canonical is not None:
            rank = cast(cint, min(self.canonical.steps[cell], INT_MAX))
            return CostToGo(self.canonical.cost_at(cell), 0, rank)
        if self.bucket_astar is not None:
            cost = self.bucket_astar.cost_at(cell)
            return CostToGo(cost, 0, cast(cint, min(cost / self.bucket_astar.bucket_width, ENDLESS)))
        index = self.search.cheapest_label(cell, breaks)
        if not index:
            return NO_WAY_ON
        label = self.search.labels + index
        return CostToGo(label.cost, label.breaks, label.rank)

    @cfunc
    @nogil
    @exceptval(check=False)
    def steps_to_go(self, cell: cint, breaks: cint) -> cint:
        """Return the steps of the best way on, in a field that `has_free_moves` and a `search`."""
        return length_of_way(self.search.labels + self.search.cheapest_label(cell, breaks))

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def cost_at(self, cell: cint) -> double:
        if is_wall(self.rules.board.codes[cell]):
            return self.goals.price_at(cell) if self.rules.size == 1 else INFINITY
        return self.cost_to_go(cell, self.budget).cost

    @cfunc
    @nogil
    @exceptval(-1)
    def write_costs(self, out: p_double, scratch: IntVector) -> cint:
        """Write the cost of every cell on the map, row by row, with the goals' `base` added. Walls may be left inf."""
        width, base = self.rules.board.width, self.goals.base
        scratch.reserve(width)
        for y in range(self.rules.board.height):
            count_work(address(self.rules.interrupts), width // 4)
            first, row = self.rules.board.cell_at(0, y), out + y * width
            if self.dial is not None and self.scale == 1:
                self.write_dial_row(first, width, row, scratch.items)
            elif self.canonical is not None:
                steps, price = self.canonical.steps + first, self.rules.board.cheapest
                for x in range(width):
                    row[x] = steps[x] * price
            else:
                for x in range(width):
                    row[x] = self.cost_at(first + x)
            if base:
                for x in range(width):
                    row[x] += base
        if self.corrections is not None:
            for index in range(self.corrections.count):
                cell: cint = self.corrections.entries[index].node % self.rules.board.size
                out[self.rules.board.y_of(cell) * width + self.rules.board.x_of(cell)] = self.cost_at(cell) + base

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def write_dial_row(self, first: cint, width: cint, row: p_double, costs: p_int) -> void:
        """The same as `cost_at`, in plain loops that the C compiler turns into vector code."""
        codes = self.rules.board.codes + first
        self.dial.write_distances(self.budget * self.dial.size + first, width, costs)
        if self.budget or not self.dial.is_uniform:
            for x in range(width):
                code: cint = codes[x]
                paid: cint = code - SMALL_COST if code >= SMALL_COST else 1
                costs[x] = (costs[x] + 1 - paid) & -(not is_wall(code)) & -(costs[x] != 0)
        for x in range(width):
            row[x] = cast(double, costs[x] - 2) + (INFINITY if costs[x] == 0 else 0.0)


# A refuge is worth 6/5 of its distance from the threat. The excess is what pays for running past the threat.
REFUGE_WORTH = declare(const_int, 6)
STEP_WORTH = declare(const_int, 5)


@cfunc
def fleeing_field(threat: DistanceField, safe: double) -> DistanceField:
    """Return a field for running away: every cell is a goal, and the farther from the threat, the better.

    Cells that the threat's field never reached are no refuge, and no wall is broken on the way to one. All that
    lie farther than `safe` are equally good.
    """
    rules: MoveRules = rules_on(threat.rules.board, threat.rules, 0, threat.rules.size, threat.rules.doors)
    rules.whole = False
    field: DistanceField = DistanceField()
    field.goals = valued_goals(rules, [], [])
    with nogil:
        farthest = min(threat.farthest(), safe)
    buckets: bint = threat.dial is not None and rules.rulebook is None and safe == INFINITY
    field.choose_kernel(rules, 0, STEP_WORTH, farthest * REFUGE_WORTH / STEP_WORTH, buckets)
    spare: IntVector = IntVector()
    with nogil:
        if field.dial is not None:
            list_refuges(threat, field.seeds, spare)
            field.last_distance = field.dial.run(field.seeds)
        else:
            for cell in range(rules.board.size):
                count_work(address(rules.interrupts), 1)
                distance = threat.cost_at(cell)
                if distance < INFINITY:
                    field.seed(cell, refuge_price(field, farthest, min(distance, safe)), 0)
            field.finish_search(spare)
    field.seeds = None
    return field


@cfunc
@nogil
@inline
@exceptval(check=False)
def refuge_price(flight: DistanceField, farthest: double, distance: double) -> double:
    """Return the price of ending a flight so far from a threat, whose field has this bound."""
    if flight.dial is not None:
        # Distances in either dial count from 1.
        return ((farthest - distance - 1) * REFUGE_WORTH - 1) * flight.unit
    return (farthest - distance) * REFUGE_WORTH / STEP_WORTH


@cfunc
@nogil
def list_refuges(threat: DistanceField, seeds: IntVector, spare: IntVector) -> cint:
    """Write the cells that `dial` reached as seeds, farthest first."""
    size, farthest, codes = threat.dial.size, threat.last_distance, threat.rules.board.codes
    interrupts = address(threat.rules.interrupts)
    is_uniform: bint = threat.dial.is_uniform and not threat.dial.has_ledges
    # Pairs of (how much nearer the threat a cell is than the farthest, cell).
    seeds.reserve(2 * size + 2)
    end: p_int = seeds.items
    distances = declare(cint[1026])
    edge_kinds = threat.dial.edge_kinds + 0
    for first in range(1, size - 1, 1024):
        count: cint = min(1024, size - 1 - first)
        count_work(interrupts, count)
        threat.dial.write_distances(threat.budget * size + first - 1, count + 2, distances)
        for index in range(count + 2):
            distances[index] *= not is_wall(codes[first - 1 + index])
        for index in range(count):
            distance = distances[index + 1]
            # On floor of one cost, a cell next to a farther one needs no seed: the step there gains more than it costs.
            if distance and (max(distances[index], distances[index + 2]) <= distance or not is_uniform):
                end[0], end[1] = farthest - distance + edge_kinds[codes[first + index]].edge_cost, first + index
                end += 2
    seeds.size = end - seeds.items
    sort_pairs(seeds, farthest, spare, interrupts)
    for index in range(0, seeds.size, 2):
        seeds.items[index] *= REFUGE_WORTH
