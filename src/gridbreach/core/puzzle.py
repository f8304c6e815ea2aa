"""A question for the planner, stripped to what can matter.

The planner's parts, in the order in which a question passes through them:

    Puzzle    the board with all that cannot matter turned into floor or solid, and the layout of a world
    World     what one play has used up: a row of flags and counters, and the holes that it has made
    Regions   the map contracted for "whether": floor that hangs together is one node
    Flood     what can be reached in the regions without making a choice
    Choices   the search over choices (spending, and ledges): can it be won, can it be lost, what can be seen
    Places    the map contracted for "how much": points of interest, and the cheapest ways between them
    Bounds    lower bounds on the cost that is left
    Planner   A* over (place, world)

A *gate* is a wall or a door. A *resource* is a name of key; resource 0 is bombs.
"""

import cython

if not cython.compiled:
    from .bare_board import Lock, bare_board
    from .board import Board
    from .codes import BOMB, DOOR, FLOOR, KEY, SOLID, is_wall
    from .memory import Arena, Ints, take, take_bytes, take_ints, take_words
    from .pulse import beat
    from .rules import ENDLESS, LOOSE_KIND_OF, OPEN, Rules, rules_on
    from .targets import Targets, anchors_over, targets_at

# An item gives one of a resource. A door needs `amount` of it. The flag, unless 0, records taking or opening.
Spot = cython.struct(
    is_door=cython.bint,
    resource=cython.int,
    amount=cython.int,
    consumes=cython.bint,
    flag=cython.int,
    grouped=cython.bint,
    # Whether nothing but this resource can open the door. In a group, another door's key might.
    sole_key=cython.bint,
)

# A resource's counter is the bits `mask << shift` of one word, and stops at `cap`, which is all it could need.
Stock = cython.struct(
    word=cython.int,
    shift=cython.int,
    mask=cython.ulonglong,
    cap=cython.int,
    held=cython.int,
    supply=cython.int,
    consumed=cython.bint,
    # A flag that is set once any has been picked up.
    found_flag=cython.int,
)


@cython.final
@cython.cclass
class Puzzle:
    arena: Arena
    # The rules of the question as it was asked, and those on the stripped board with every gate open.
    asked: Rules
    loose: Rules
    board: Board
    start: cython.int
    goals: Targets
    is_goal: cython.p_uchar
    # Whether a play ends on reaching a goal. In a tour it does not.
    goals_end_play: cython.bint
    breaks: cython.int
    most_breaks: cython.int
    endless: cython.bint

    spot_at: cython.p_int
    spots: cython.pointer[Spot]
    # The cells that have a spot or a stop.
    features: Ints
    stocks: cython.pointer[Stock]
    resources: cython.int
    any_consumed: cython.bint
    # Whether spending a key can lock a mover out of a lasting door.
    any_mixed: cython.bint

    # Per cell, the start of a chain of (stop, next) pairs in `stop_links`.
    stop_at: cython.p_int
    stop_links: Ints
    stop_flags: Ints
    bits: cython.int
    words: cython.int
    stops_row: cython.p_ulonglong

    def __init__(
        self,
        rules: Rules,
        start: cython.int,
        goals: list[int],
        stops: list[int] | None,
        locks: list[Lock],
        stocks: list[tuple[int, int]],
        most_breaks: cython.double,
    ) -> None:
        """`stocks` has the (held, cap) of each resource; `stops` is None unless this is a tour."""
        self.arena, self.features, self.stop_links, self.stop_flags = Arena(), Ints(), Ints(), Ints()
        self.asked, self.start, self.goals_end_play = rules, start, stops is None
        self.most_breaks = cython.cast(cython.int, min(most_breaks, ENDLESS))
        self.breaks = min(rules.breaks, self.most_breaks)
        self.endless = self.breaks == ENDLESS
        self.lay_out_stocks(stocks, locks)
        self.board = bare_board(rules, start, locks, self.stocks[0].cap > 0, self.breaks > 0)
        self.loose = rules_on(self.board, rules, ENDLESS, 1, bytes([OPEN]) * len(locks))
        self.loose.kinds = LOOSE_KIND_OF
        self.place_spots(locks)
        self.place_stops(stops or [])
        self.goals = targets_at(self.loose, anchors_over(rules, goals))
        self.is_goal = take_bytes(self.arena, self.board.size)
        for index in range(self.goals.cells.size):
            self.is_goal[self.goals.cells.items[index]] = True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def new_flag(self) -> cython.int:
        self.bits += 1
        return self.bits - 1

    @cython.cfunc
    def lay_out_stocks(self, stocks: list[tuple[int, int]], locks: list[Lock]) -> cython.int:
        self.resources, self.bits = len(stocks), 1
        self.stocks = cython.cast(cython.pointer[Stock], take(self.arena, self.resources, cython.sizeof(Stock)))
        for resource, amount, consumes, _, _ in locks:
            if resource and amount and consumes:
                self.stocks[resource].consumed = self.any_consumed = True
        for resource, amount, consumes, _, _ in locks:
            self.any_mixed |= amount and not consumes and self.stocks[resource].consumed
        for number in range(self.resources):
            stock = self.stocks + cython.cast(cython.int, number)
            stock.held, stock.cap = stocks[number]
            if number == 0 and (self.endless or self.breaks >= self.most_breaks):
                stock.cap = 0
            width: cython.int = stocks[number][1].bit_length()
            if self.bits % 64 + width > 64:
                self.bits += 64 - self.bits % 64
            stock.word, stock.shift, stock.mask = (
                self.bits // 64,
                self.bits % 64,
                (cython.cast(cython.ulonglong, 1) << width) - 1,
            )
            self.bits += width
            # One lasting key is all there is to know, so its counter serves as the flag of every copy.
            single: cython.bint = number > 0 and stock.cap == 1 and not stock.consumed
            stock.found_flag = self.bits - 1 if single else self.new_flag()

    @cython.cfunc
    def place_spots(self, locks: list[Lock]) -> cython.int:
        board = self.board
        cells = board.cells_with(BOMB) + board.cells_with(KEY) + board.cells_with(DOOR)
        self.spot_at = take_ints(self.arena, board.size)
        self.spots = cython.cast(cython.pointer[Spot], take(self.arena, len(cells) + 1, cython.sizeof(Spot)))
        group_flags: dict[int, int] = {}
        for number in cells:
            cell: cython.int = number
            beat(cython.address(self.asked.pulse), 32)
            spot = self.spots + self.features.size + 1
            lock = (
                (0, 0, False, 0, False)
                if board.codes[cell] == BOMB
                else locks[cython.cast(cython.int, board.values[cell])]
            )
            spot.resource, spot.amount, spot.consumes, group, spot.sole_key = lock
            spot.is_door, spot.grouped, spot.flag = board.codes[cell] == DOOR, group != 0, 0
            stock = self.stocks + spot.resource
            if not spot.is_door:
                stock.supply += 1
                single: cython.bint = stock.found_flag == 64 * stock.word + stock.shift
                spot.flag = stock.found_flag if single else self.new_flag()
            elif group:
                spot.flag = group_flags[group] = group_flags.get(group) or self.new_flag()
            elif (spot.amount and stock.consumed) or self.touches_diagonal(cell):
                spot.flag = self.new_flag()
            elif not spot.amount:
                board.put(cell, FLOOR, 0)
                continue
            self.features.push(cell)
            self.spot_at[cell] = self.features.size

    @cython.cfunc
    def place_stops(self, stops: list[int]) -> cython.int:
        self.stop_at = take_ints(self.arena, self.board.size if stops else 0)
        self.stop_links.push(0)
        for stop in stops:
            spot = self.spots + self.spot_at[cython.cast(cython.int, stop)]
            flag_is_own: cython.bint = (
                spot.flag != self.stocks[spot.resource].found_flag or self.stocks[spot.resource].supply == 1
            )
            is_item: cython.bint = spot.flag != 0 and not spot.is_door
            self.stop_flags.push(spot.flag if is_item and flag_is_own else self.new_flag())
            for anchor in anchors_over(self.asked, [stop]):
                cell: cython.int = anchor
                if not self.spot_at[cell] and not self.stop_at[cell] and self.board.codes[cell] != SOLID:
                    self.features.push(cell)
                self.stop_links.push(self.stop_flags.size - 1)
                self.stop_links.push(self.stop_at[cell])
                self.stop_at[cell] = self.stop_links.size - 2
        self.words = self.bits // 64 + 1
        self.stops_row = take_words(self.arena, self.words)
        for index in range(self.stop_flags.size):
            set_flag(self.stops_row, self.stop_flags.items[index])

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def first_stop(self, cell: cython.int) -> cython.int:
        return self.stop_at[cell] if self.stop_flags.size else 0

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def is_gate(self, cell: cython.int) -> cython.bint:
        return is_wall(self.board.codes[cell]) or self.board.codes[cell] == DOOR

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def ends_play(self, cell: cython.int) -> cython.bint:
        return self.goals_end_play and self.is_goal[cell]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def touches_diagonal(self, gate: cython.int) -> cython.bint:
        """Tell whether some diagonal move, into the gate or past its corner, depends on its being open."""
        for heading in range(self.loose.headings - 4):
            beside = gate + self.board.offsets[heading]
            if self.loose.allows(gate, 4 + heading):
                return True
            if self.loose.can_stand(beside) and self.loose.allows(beside, 4 + (heading + 1) % 4):
                return True
        return False


@cython.cfunc
@cython.nogil
@cython.inline
@cython.exceptval(check=False)
def has_flag(row: cython.p_ulonglong, flag: cython.int) -> cython.bint:
    return row[flag >> 6] >> (flag & 63) & 1


@cython.cfunc
@cython.nogil
@cython.inline
@cython.exceptval(check=False)
def set_flag(row: cython.p_ulonglong, flag: cython.int) -> cython.void:
    """Flag 0 stands for none, and is never set."""
    row[flag >> 6] |= cython.cast(cython.ulonglong, flag != 0) << (flag & 63)


@cython.cfunc
@cython.nogil
@cython.inline
@cython.exceptval(check=False)
def clear_flag(row: cython.p_ulonglong, flag: cython.int) -> cython.void:
    row[flag >> 6] &= ~(cython.cast(cython.ulonglong, 1) << (flag & 63))
