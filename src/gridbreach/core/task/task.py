"""A question for the planner, stripped to what can matter. `solver` has the overview."""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, bint, cast, double, int as cint, p_int, p_uchar, p_ulonglong, pointer, sizeof, struct
from cython import ulonglong, void

if not compiled:
    from ..containers.memory import Arena, IntVector, take, take_bytes, take_ints, take_words
    from ..domain.board import Board
    from ..domain.cell_codes import BOMB, DOOR, FLOOR, KEY, SOLID, is_wall
    from ..domain.features import INVENTORY, STOPS
    from ..domain.goals import Goals, anchors_over, goals_at
    from ..domain.moves import ALL_BROKEN_KIND_OF, ENDLESS, OPEN, MoveRules, rules_on
    from ..interrupts import count_work
    from .simplified_board import Lock, simplified_board

# An item gives one of a resource. A door needs `amount` of it. The bit, unless 0, records taking or opening.
Operator = struct(
    is_door=bint,
    resource=cint,
    amount=cint,
    consumes=bint,
    bit=cint,
    grouped=bint,
    # Whether nothing but this resource can open the door. In a group, another door's key might.
    sole_key=bint,
)

# A resource's counter is the bits `mask << shift` of one word, and stops at `cap`, which is all it could need.
Counter = struct(
    word=cint,
    shift=cint,
    mask=ulonglong,
    cap=cint,
    held=cint,
    supply=cint,
    consumed=bint,
    # A bit that is set once any has been picked up.
    found_bit=cint,
)


@final
@cclass
class Task:
    arena: Arena
    # The rules of the question as it was asked, and those on the stripped board with every barrier open.
    original: MoveRules
    features: ulonglong
    all_open: MoveRules
    board: Board
    start: cint
    goals: Goals
    is_goal: p_uchar
    # Whether a play ends on reaching a goal. In a tour it does not.
    goals_end_play: bint
    breaks: cint
    most_breaks: cint
    endless: bint

    operator_at: p_int
    operators: pointer[Operator]
    # The cells that have an operator or a stop.
    event_cells: IntVector
    counters: pointer[Counter]
    resources: cint
    any_consumed: bint
    # Whether spending a key can lock a mover out of a lasting door.
    any_mixed: bint

    # Per cell, the start of a chain of (stop, next) pairs in `stop_chain`.
    stop_at: p_int
    stop_chain: IntVector
    stop_bits: IntVector
    stops: list[int]
    bits: cint
    words: cint
    all_stops: p_ulonglong

    def __init__(
        self,
        rules: MoveRules,
        start: cint,
        goals: list[int],
        stops: list[int] | None,
        locks: list[Lock],
        counters: list[tuple[int, int]],
        most_breaks: double,
    ) -> None:
        """`counters` has the (held, cap) of each resource; `stops` is None unless this is a tour."""
        self.arena, self.event_cells, self.stop_chain, self.stop_bits = Arena(), IntVector(), IntVector(), IntVector()
        self.original, self.start, self.goals_end_play = rules, start, stops is None
        self.features = rules.features | INVENTORY | (STOPS if stops else 0)
        self.most_breaks = cast(cint, min(most_breaks, ENDLESS))
        self.breaks = min(rules.breaks, self.most_breaks)
        self.endless = self.breaks == ENDLESS
        self.lay_out_counters(counters, locks)
        self.board = simplified_board(rules, start, locks, self.counters[0].cap > 0, self.breaks > 0)
        self.all_open = rules_on(self.board, rules, ENDLESS, 1, bytes([OPEN]) * len(locks))
        self.all_open.kinds = ALL_BROKEN_KIND_OF
        self.add_operators(locks)
        self.stops = stops or []
        self.add_stops(self.stops)
        self.goals = goals_at(self.all_open, anchors_over(rules, goals))
        self.is_goal = take_bytes(self.arena, self.board.size)
        for index in range(self.goals.cells.size):
            self.is_goal[self.goals.cells.items[index]] = True

    @cfunc
    @nogil
    @exceptval(check=False)
    def new_bit(self) -> cint:
        self.bits += 1
        return self.bits - 1

    @cfunc
    def lay_out_counters(self, counters: list[tuple[int, int]], locks: list[Lock]) -> cint:
        self.resources, self.bits = len(counters), 1
        self.counters = cast(pointer[Counter], take(self.arena, self.resources, sizeof(Counter)))
        for resource, amount, consumes, _, _ in locks:
            if resource and amount and consumes:
                self.counters[resource].consumed = self.any_consumed = True
        for resource, amount, consumes, _, _ in locks:
            self.any_mixed |= amount and not consumes and self.counters[resource].consumed
        for number in range(self.resources):
            counter = self.counters + cast(cint, number)
            counter.held, counter.cap = counters[number]
            if number == 0 and (self.endless or self.breaks >= self.most_breaks):
                counter.cap = 0
            width: cint = counters[number][1].bit_length()
            if self.bits % 64 + width > 64:
                self.bits += 64 - self.bits % 64
            counter.word, counter.shift, counter.mask = (
                self.bits // 64,
                self.bits % 64,
                (cast(ulonglong, 1) << width) - 1,
            )
            self.bits += width
            # One lasting key is all there is to know, so its counter serves as the bit of every copy.
            single: bint = number > 0 and counter.cap == 1 and not counter.consumed
            counter.found_bit = self.bits - 1 if single else self.new_bit()

    @cfunc
    def add_operators(self, locks: list[Lock]) -> cint:
        board = self.board
        cells = board.cells_with(BOMB) + board.cells_with(KEY) + board.cells_with(DOOR)
        self.operator_at = take_ints(self.arena, board.size)
        self.operators = cast(pointer[Operator], take(self.arena, len(cells) + 1, sizeof(Operator)))
        group_bits: dict[int, int] = {}
        for number in cells:
            cell: cint = number
            count_work(address(self.original.interrupts), 32)
            operator = self.operators + self.event_cells.size + 1
            lock = (0, 0, False, 0, False) if board.codes[cell] == BOMB else locks[cast(cint, board.values[cell])]
            operator.resource, operator.amount, operator.consumes, group, operator.sole_key = lock
            operator.is_door, operator.grouped, operator.bit = board.codes[cell] == DOOR, group != 0, 0
            counter = self.counters + operator.resource
            if not operator.is_door:
                counter.supply += 1
                single: bint = counter.found_bit == 64 * counter.word + counter.shift
                operator.bit = counter.found_bit if single else self.new_bit()
            elif group:
                operator.bit = group_bits[group] = group_bits.get(group) or self.new_bit()
            elif (operator.amount and counter.consumed) or self.touches_diagonal(cell):
                operator.bit = self.new_bit()
            elif not operator.amount:
                board.put(cell, FLOOR, 0)
                continue
            self.event_cells.push(cell)
            self.operator_at[cell] = self.event_cells.size

    @cfunc
    def add_stops(self, stops: list[int]) -> cint:
        self.stop_at = take_ints(self.arena, self.board.size if stops else 0)
        self.stop_chain.push(0)
        for stop in stops:
            count_work(address(self.original.interrupts), 32)
            operator = self.operators + self.operator_at[cast(cint, stop)]
            bit_is_own: bint = (
                operator.bit != self.counters[operator.resource].found_bit
                or self.counters[operator.resource].supply == 1
            )
            is_item: bint = operator.bit != 0 and not operator.is_door
            self.stop_bits.push(operator.bit if is_item and bit_is_own else self.new_bit())
            for anchor in anchors_over(self.original, [stop]):
                cell: cint = anchor
                if not self.operator_at[cell] and not self.stop_at[cell] and self.board.codes[cell] != SOLID:
                    self.event_cells.push(cell)
                self.stop_chain.push(self.stop_bits.size - 1)
                self.stop_chain.push(self.stop_at[cell])
                self.stop_at[cell] = self.stop_chain.size - 2
        self.words = self.bits // 64 + 1
        self.all_stops = take_words(self.arena, self.words)
        for index in range(self.stop_bits.size):
            set_bit(self.all_stops, self.stop_bits.items[index])

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def first_stop(self, cell: cint) -> cint:
        return self.stop_at[cell] if self.stop_bits.size else 0

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_barrier(self, cell: cint) -> bint:
        return is_wall(self.board.codes[cell]) or self.board.codes[cell] == DOOR

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def ends_play(self, cell: cint) -> bint:
        return self.goals_end_play and self.is_goal[cell]

    @cfunc
    @nogil
    @exceptval(check=False)
    def touches_diagonal(self, barrier: cint) -> bint:
        """Tell whether some diagonal move, into the barrier or past its corner, depends on its being open."""
        for heading in range(self.all_open.headings - 4):
            beside = barrier + self.board.offsets[heading]
            if self.all_open.allows(barrier, 4 + heading):
                return True
            if self.all_open.can_stand(beside) and self.all_open.allows(beside, 4 + (heading + 1) % 4):
                return True
        return False


@cfunc
@nogil
@inline
@exceptval(check=False)
def has_bit(packed: p_ulonglong, bit: cint) -> bint:
    return packed[bit >> 6] >> (bit & 63) & 1


@cfunc
@nogil
@inline
@exceptval(check=False)
def set_bit(packed: p_ulonglong, bit: cint) -> void:
    """Flag 0 stands for none, and is never set."""
    packed[bit >> 6] |= cast(ulonglong, bit != 0) << (bit & 63)


@cfunc
@nogil
@inline
@exceptval(check=False)
def clear_bit(packed: p_ulonglong, bit: cint) -> void:
    packed[bit >> 6] &= ~(cast(ulonglong, 1) << (bit & 63))
