"""The cost of going on from every cell, for every number of breaks left: one search, backward from the goals."""

import cython
from cython.cimports.libc.math import INFINITY

if not cython.compiled:
    from .best_first import NO_HEADING, BestFirst
    from .codes import DOOR, HARD, PRICED, SOLID, WALL, is_wall
    from .memory import Ints
    from .pulse import beat
    from .rules import BLOCKED, ENDLESS, Rules
    from .spread import Spread, suits_buckets
    from .targets import Targets, targets_at
    from .terrain import Terrain, suits_terrain

# The best way on from a cell. Along it `rank` falls, even where cost does not.
Outlook = cython.struct(cost=cython.double, breaks=cython.int, rank=cython.int)

# Buckets search every layer in full, where labels skip those that gain nothing.
MOST_LAYERS = cython.declare(cython.int, 17)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def suits_layers(rules: Rules, budget: cython.int, scale: cython.int) -> cython.bint:
    """Tell whether a spread can make the table."""
    layers: cython.longlong = 1 + min(budget, rules.board.walls())
    if layers > MOST_LAYERS or layers * rules.board.size >= ENDLESS:
        return False
    # Over free floor, following costs alone could go round in circles.
    return rules.board.cheapest > 0 and suits_buckets(rules, 1 if scale == 1 else 3 * scale)


@cython.final
@cython.cclass
class FieldTable:
    """Holds a `spread`, a `terrain` or a `search`, over a board that nobody else edits."""

    rules: Rules
    goals: Targets
    spread: Spread
    # A time of the spread is worth 1 / scale.
    scale: cython.int
    unit: cython.double
    terrain: Terrain
    search: BestFirst
    # The breaks that the table was built for. If ENDLESS, it knows only the cheapest way on from each cell.
    budget: cython.int
    last_time: cython.int

    @cython.cfunc
    def choose_kernel(self, rules: Rules, budget: cython.int, scale: cython.int, buckets: cython.bint) -> cython.int:
        self.rules, self.budget, self.scale = rules, budget, scale
        self.unit = 1.0 / scale
        if buckets and suits_layers(rules, budget, scale):
            self.spread = Spread()
            self.budget = min(budget, rules.board.walls())
            with cython.nogil:
                self.lay_out_spread()
        elif budget == 0 and suits_terrain(rules):
            self.terrain = Terrain()
            self.terrain.begin(rules, targets_at(rules, []))
        else:
            self.search = BestFirst()
            self.search.begin(rules, targets_at(rules, []), budget, INFINITY)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def lay_out_spread(self) -> cython.int:
        self.spread.let_in_floor(self.rules.board, self.scale)
        self.spread.let_in(DOOR, self.scale)
        if self.budget:
            self.spread.let_in(WALL, 1 + cython.cast(cython.int, self.rules.break_cost))
            self.spread.let_in(HARD, 1)
        self.spread.lay_out(self.rules.board, self.budget + 1)
        door = self.rules.board.next_with(DOOR, 0) if self.rules.board.counts[DOOR] else 0
        while door:
            for layer in range(self.budget + 1 if self.rules.door_kind(door) == BLOCKED else 0):
                self.spread.unfound[layer * self.spread.size + door] = SOLID
            door = self.rules.board.next_with(DOOR, door)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def seed(self, cell: cython.int, cost: cython.double) -> cython.int:
        """Let ways end at a cell, for a price. A spread takes its seeds all at once instead."""
        if self.terrain is not None:
            self.terrain.seed(cell, cost)
        elif self.rules.can_stand(cell):
            self.search.offer(0, cell, cost, 0, NO_HEADING)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def finish_search(self) -> cython.int:
        if self.terrain is not None:
            return self.terrain.run(INFINITY, INFINITY)
        index = self.search.settle()
        while index:
            self.search.expand_backward(index)
            index = self.search.settle()

    @cython.cfunc
    def build(self, rules: Rules, goals: Targets, budget: cython.int, only_for: cython.int) -> cython.int:
        """Unless `only_for` is 0, the table may lack all that is farther than that cell."""
        self.goals = goals
        self.choose_kernel(rules, budget, 1, True)
        if only_for and self.spread is not None:
            self.spread.awaited.push(self.budget * self.spread.size + only_for)
        seeds: Ints = Ints()
        with cython.nogil:
            for index in range(goals.cells.size):
                goal = goals.cells.items[index]
                if self.spread is not None:
                    for layer in range(self.budget + 1):
                        seeds.push(1)
                        seeds.push(layer * self.spread.size + goal)
                else:
                    self.seed(goal, 0)
            if self.spread is not None:
                self.last_time = self.spread.run(seeds)
            else:
                self.finish_search()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def farthest(self) -> cython.double:
        """Return a bound on the costs in the table, which is tight wherever they might overflow."""
        if self.spread is not None:
            return self.last_time
        if self.terrain is not None:
            return (self.terrain.shelves.tops.size + 1) * self.terrain.band
        farthest: cython.double = 0
        for cell in range(self.rules.board.size):
            if self.search.visits[cell].settled:
                outlook = self.outlook(cell, self.budget)
                if not is_wall(self.rules.board.codes[cell]):
                    farthest = max(farthest, outlook.cost)
        return farthest

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def outlook(self, cell: cython.int, breaks: cython.int) -> Outlook:
        """Return the cheapest way on from standing on a cell, and the fewest breaks that it needs."""
        if self.spread is None:
            return self.searched_outlook(cell, breaks)
        code, size = self.rules.board.codes[cell], self.spread.size
        # A wall's time is in the layer before it was broken.
        first: cython.int = is_wall(code)
        layer: cython.int = breaks + first
        time = self.spread.time_of(layer * size + cell) if layer <= self.budget else 0
        if not time:
            return Outlook(INFINITY, 0, ENDLESS)
        while layer > first and self.spread.time_of((layer - 1) * size + cell) == time:
            layer -= 1
        rank: cython.int = time - self.spread.passages[code].delay
        return Outlook((rank - 1.0) * self.unit, layer - first, rank)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def searched_outlook(self, cell: cython.int, breaks: cython.int) -> Outlook:
        if self.terrain is not None:
            cost = self.terrain.cost_at(cell)
            return Outlook(cost, 0, cython.cast(cython.int, min(cost / self.terrain.band, ENDLESS)))
        outlook: Outlook = Outlook(INFINITY, 0, ENDLESS)
        index = self.search.visits[cell].settled
        while index and self.search.labels[index].breaks <= breaks:
            label = self.search.labels + index
            outlook, index = Outlook(label.cost, label.breaks, label.rank), label.earlier
        return outlook

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def cost_at(self, cell: cython.int) -> cython.double:
        if is_wall(self.rules.board.codes[cell]):
            return 0 if self.rules.size == 1 and self.goals.holds(cell) else INFINITY
        return self.outlook(cell, self.budget).cost

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def write_costs(self, out: cython.p_double, scratch: Ints) -> cython.int:
        """Write the cost of every cell on the map, row by row."""
        width = self.rules.board.width
        scratch.reserve(width)
        for y in range(self.rules.board.height):
            beat(cython.address(self.rules.pulse), width // 4)
            first, row = self.rules.board.cell_at(0, y), out + y * width
            if self.spread is not None and self.scale == 1:
                self.write_spread_row(first, width, row, scratch.items)
            else:
                for x in range(width):
                    row[x] = self.cost_at(first + x)
        for index in range(self.goals.cells.size):
            goal = self.goals.cells.items[index]
            out[self.rules.board.y_of(goal) * width + self.rules.board.x_of(goal)] = self.cost_at(goal)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def write_spread_row(
        self, first: cython.int, width: cython.int, row: cython.p_double, costs: cython.p_int
    ) -> cython.void:
        """The same as `cost_at`, in plain loops that the C compiler turns into vector code."""
        codes = self.rules.board.codes + first
        self.spread.write_times(self.budget * self.spread.size + first, width, costs)
        if self.budget or not self.spread.is_even:
            for x in range(width):
                code: cython.int = codes[x]
                paid: cython.int = code - PRICED if code >= PRICED else 1
                costs[x] = (costs[x] + 1 - paid) & -(not is_wall(code)) & -(costs[x] != 0)
        for x in range(width):
            row[x] = cython.cast(cython.double, costs[x] - 2) + (INFINITY if costs[x] == 0 else 0.0)
