"""The cost of going on from every cell, for every number of breaks left: one search, backward from the goals."""

import cython
from cython.cimports.libc.math import INFINITY

if not cython.compiled:
    from .best_first import NO_HEADING, BestFirst
    from .codes import DOOR, HARD, SOLID, WALL, is_wall
    from .memory import Ints
    from .rules import BLOCKED, ENDLESS, Rules
    from .spread import Spread, suits_buckets
    from .targets import Targets, targets_at

# The best way on from a cell. Along it `rank` falls, even where cost does not.
Outlook = cython.struct(cost=cython.double, breaks=cython.int, rank=cython.int)

# Buckets search every layer in full, where labels skip those that gain nothing.
MOST_LAYERS = cython.declare(cython.int, 17)


@cython.final
@cython.cclass
class FieldTable:
    """Holds either a `spread` or a `search`, over a board that nobody else edits."""

    rules: Rules
    goals: Targets
    spread: Spread
    scale: cython.int
    search: BestFirst
    # The breaks that the table was built for. If ENDLESS, it knows only the cheapest way on from each cell.
    budget: cython.int
    last_time: cython.int

    @cython.cfunc
    def choose_kernel(
        self, rules: Rules, budget: cython.int, scale: cython.int, buckets: cython.bint
    ) -> cython.int:
        self.rules, self.budget, self.scale = rules, budget, scale
        board = rules.board
        layers: cython.longlong = 1 + min(budget, board.walls())
        few_layers: cython.bint = layers <= MOST_LAYERS and layers * board.size < ENDLESS
        # Over free floor, following costs alone could go round in circles.
        if (
            buckets
            and few_layers
            and board.cheapest > 0
            and suits_buckets(rules, 1 if scale == 1 else 3 * scale)
        ):
            self.spread = Spread()
            self.budget = layers - 1
            with cython.nogil:
                self.lay_out_spread()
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
    def finish_search(self) -> cython.int:
        index = self.search.settle()
        while index:
            self.search.expand_backward(index)
            index = self.search.settle()

    @cython.cfunc
    def build(self, rules: Rules, goals: Targets, budget: cython.int) -> cython.int:
        self.goals = goals
        self.choose_kernel(rules, budget, 1, True)
        seeds: Ints = Ints()
        with cython.nogil:
            for index in range(goals.cells.size):
                goal = goals.cells.items[index]
                if self.spread is not None:
                    for layer in range(self.budget + 1):
                        seeds.push(1)
                        seeds.push(layer * self.spread.size + goal)
                elif rules.can_stand(goal):
                    self.search.offer(0, goal, 0, 0, NO_HEADING)
            if self.spread is not None:
                self.last_time = self.spread.run(seeds)
            else:
                self.finish_search()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def farthest(self) -> cython.double:
        """Return a bound on the costs in the table, which is tight unless they are small and whole."""
        if self.spread is not None:
            return self.last_time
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
        outlook = cython.declare(Outlook)
        outlook.cost, outlook.breaks, outlook.rank = INFINITY, 0, ENDLESS
        if self.spread is None:
            index = self.search.visits[cell].settled
            while index and self.search.labels[index].breaks <= breaks:
                label = self.search.labels + index
                outlook.cost, outlook.breaks, outlook.rank = label.cost, label.breaks, label.rank
                index = label.earlier
            return outlook
        code = self.rules.board.codes[cell]
        size = self.spread.size
        # A wall's time is in the layer before it was broken.
        first: cython.int = is_wall(code)
        layer: cython.int = breaks + first
        times = self.spread.times + cell
        if layer <= self.budget and times[layer * size]:
            while layer > first and times[(layer - 1) * size] == times[layer * size]:
                layer -= 1
            outlook.rank = times[layer * size] - self.spread.passages[code].delay
            outlook.cost, outlook.breaks = (outlook.rank - 1.0) / self.scale, layer - first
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
    @cython.exceptval(check=False)
    def write_costs(self, out: cython.p_double) -> cython.void:
        """Write the cost of every cell on the map, row by row."""
        width = self.rules.board.width
        if self.spread is None or self.scale != 1:
            for y in range(self.rules.board.height):
                for x in range(width):
                    out[y * width + x] = self.cost_at(self.rules.board.cell_at(x, y))
            return
        # With these tables a cell's cost takes no branch: a wall, or a time of 0, comes out infinite.
        paid = cython.declare(cython.double[256])
        for code in range(256):
            paid[code] = -INFINITY if is_wall(code) else 1 + self.spread.passages[code].delay
        unreached = cython.declare(cython.double[2], [0, INFINITY])
        for y in range(self.rules.board.height):
            first = self.rules.board.cell_at(0, y)
            times, codes = (
                self.spread.times + self.budget * self.spread.size + first,
                self.rules.board.codes + first,
            )
            row = out + y * width
            for x in range(width):
                row[x] = times[x] - paid[codes[x]] + unreached[times[x] == 0]
        for index in range(self.goals.cells.size):
            goal = self.goals.cells.items[index]
            out[self.rules.board.y_of(goal) * width + self.rules.board.x_of(goal)] = self.cost_at(goal)
