"""A digger's steps on one board, worked out once for the many fields that read them."""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, bint, cast, const_double, declare, double, int as cint, p_double, p_int, p_uchar, pointer
from cython import sizeof, struct, void

if not compiled:
    from ..containers.memory import Arena, take, take_bytes, take_doubles, take_ints
    from ..domain.board import Board
    from ..domain.cell_codes import is_wall
    from ..domain.moves import MoveRules
    from ..interrupts import count_work

# Buckets as wide as the cheapest step beat a heap, unless the dearest step spans more than this many.
MOST_BUCKETS_A_STEP = declare(const_double, 256)

# One way of some stairs. `next` is another from the same cell, or 0.
Stairway = struct(end=cint, next=cint, cost=double)


@final
@cclass
class StepTable:
    """The board must not change while this is in use."""

    arena: Arena
    rules: MoveRules
    board: Board
    # Per cell, a bit for each heading in which the mover can step off it; and for each neighbour that can step onto it.
    leaving: p_uchar
    arriving: p_uchar
    # Per cell, the cost of a straight step onto it, and the price of breaking it.
    costs: p_double
    prices: p_double
    # Per cell, the first of its stairways, which are numbered from 1.
    first_stairway: p_int
    stairways: pointer[Stairway]
    cheapest_step: double
    dearest_step = declare(double, visibility="readonly")

    def __init__(self, rules: MoveRules, stairs: list[tuple[int, int, float]]) -> None:
        """`rules` must allow any number of breaks. Each of the `stairs` joins two cells both ways, at a cost."""
        self.arena, self.rules, self.board = Arena(), rules, rules.board
        size = self.board.size
        self.leaving, self.arriving = take_bytes(self.arena, size), take_bytes(self.arena, size)
        self.costs, self.prices = take_doubles(self.arena, size), take_doubles(self.arena, size)
        self.first_stairway, self.cheapest_step = take_ints(self.arena, size), self.board.cheapest
        self.stairways = cast(pointer[Stairway], take(self.arena, 2 * len(stairs) + 1, sizeof(Stairway)))
        for number, (one, other, cost) in enumerate(stairs):
            self.add_stairway(2 * number + 1, one, other, cost)
            self.add_stairway(2 * number + 2, other, one, cost)
        with nogil:
            for cell in range(size):
                count_work(address(rules.interrupts), 2)
                if rules.can_stand(cell):
                    self.add_cell(cell)

    @cfunc
    def add_stairway(self, number: cint, origin: cint, end: cint, cost: double) -> cint:
        self.stairways[number], self.first_stairway[origin] = Stairway(end, self.first_stairway[origin], cost), number
        self.cheapest_step, self.dearest_step = min(self.cheapest_step, cost), max(self.dearest_step, cost)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def add_cell(self, cell: cint) -> void:
        self.costs[cell] = self.board.cost_of(cell)
        self.prices[cell] = self.rules.break_price(cell) if is_wall(self.board.codes[cell]) else 0
        self.dearest_step = max(self.dearest_step, self.costs[cell] + self.prices[cell])
        for heading in range(self.rules.headings):
            if self.rules.allows(cell, heading):
                self.leaving[cell] |= 1 << heading
                self.arriving[cell + self.board.offsets[heading]] |= 1 << (heading ^ 2)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def suits_buckets(self) -> bint:
        return 0 < self.dearest_step <= MOST_BUCKETS_A_STEP * self.cheapest_step
