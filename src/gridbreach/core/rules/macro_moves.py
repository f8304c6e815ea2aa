"""The grid searches' moves near mechanics, on a board where nothing ever changes.

A step, the slide that follows it and a forced link at its end make one *macro move*, which begins and ends with the
mover at rest. So a search needs no more state than the cell. It asks for macro moves only at *irregular* cells, those
that the board has marked as near a mechanic, and uses its own inline rules everywhere else.
"""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import NULL, address, bint, cast, const_int, declare, double, int as cint, pointer, sizeof, struct
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.stdlib import free

if not compiled:
    from ..containers.memory import IntVector, grown
    from ..domain.board import LINK_IN, Board
    from ..domain.cell_codes import GATE, ICE
    from ..domain.geometry import MapBox
    from ..domain.goals import Goals
    from ..domain.moves import MoveRules
    from ..interrupts import count_work
    from .operators import BREAK, NO_ACTION
    from .path import extend_path
    from .places import cell_in, place_of
    from .tile_table import TileTable
    from .transitions import AT_REST, FIRST_LINK, SLIDING, Move, Rulebook, is_free_entry, restarted, stance

# `cell` is where the move ends, or for `into` where it begins. It takes `steps` steps by `way`, a heading or a link,
# and then the link `last_way` unless that is 0. If it `is_cut_short`, it stops at a goal with a value although ice or
# a forced link would carry the mover on.
MacroMove = struct(cell=cint, cost=double, breaks=cint, way=cint, steps=cint, last_way=cint, is_cut_short=bint)

# What follows a step: the mover comes to rest, takes a forced link, or stops at a goal instead of being carried on.
THEN_REST = declare(const_int, 0)
THEN_TRAVEL = declare(const_int, 1)
THEN_END = declare(const_int, 2)


@cfunc
@nogil
@inline
@exceptval(check=False)
def steps_in(macro: pointer[MacroMove]) -> cint:
    return macro.steps + (macro.last_way != 0)


@final
@cclass
class MacroMoves:
    """`out_of` and `into` write moves to `found` and return their number, so threads cannot share one of these."""

    rulebook: Rulebook
    rules: MoveRules
    board: Board
    # A move stops at the first goal that it meets. If goals have values, both stopping and going on are moves.
    goals: Goals
    # Each question makes one of these, and an arena's allocations would slow the short ones.
    found: pointer[MacroMove]
    count: cint
    capacity: cint

    def __init__(self, rules: MoveRules, goals: Goals) -> None:
        self.rulebook, self.rules, self.board, self.goals = restarted(rules.rulebook), rules, rules.board, goals
        self.rulebook.board = rules.board

    def __dealloc__(self) -> None:
        free(self.found)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_irregular(self, cell: cint) -> bint:
        return self.board.marks_at(cell) != 0 or self.rules.size > 1

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def can_stand(self, cell: cint) -> bint:
        return self.rules.can_stand(cell) and (self.rules.size == 1 or self.rulebook.entry(cell).action != NO_ACTION)

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def add(self, macro: MacroMove) -> cint:
        count_work(address(self.rules.interrupts), 4 + macro.steps)
        if self.count == self.capacity:
            self.found = cast(pointer[MacroMove], grown(self.found, address(self.capacity), sizeof(MacroMove)))
        self.found[self.count] = macro
        self.count += 1

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def slides_on(self, move: Move) -> bint:
        """Tell whether the step after this one is a slide."""
        if move.arrival < SLIDING or self.goals.ends_way_at(move.cell) or self.rulebook.has_forced_link(move.cell):
            return False
        return is_free_entry(self.rulebook.step(move.cell, move.arrival - SLIDING))

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def travels_on(self, move: Move) -> bint:
        return (
            move.arrival != AT_REST
            and not self.goals.ends_way_at(move.cell)
            and self.rulebook.has_forced_link(move.cell)
        )

    @cfunc
    @nogil
    @exceptval(-1)
    def out_of(self, here: cint) -> cint:
        self.count = 0
        for index in range(self.rulebook.successors(stance(here, AT_REST))):
            move = self.rulebook.moves[index]
            macro: MacroMove = MacroMove(move.cell, move.cost, move.action == BREAK, move.way, 1, 0, False)
            while self.slides_on(move):
                self.add_if_at_goal(macro)
                move = self.rulebook.step(move.cell, macro.way)
                macro.cell, macro.cost, macro.steps = move.cell, macro.cost + move.cost, macro.steps + 1
            if not self.travels_on(move):
                self.add(macro)
                continue
            self.add_if_at_goal(macro)
            way = self.rulebook.next_way(move.cell, FIRST_LINK - 1)
            while way >= 0:
                link = self.rulebook.move(stance(move.cell, move.arrival), way)
                if link.action != NO_ACTION:
                    cost = macro.cost + link.cost
                    self.add(MacroMove(link.cell, cost, macro.breaks, macro.way, macro.steps, way, False))
                way = self.rulebook.next_way(move.cell, way)
        return self.count

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def add_if_at_goal(self, macro: MacroMove) -> cint:
        if self.goals.has_values() and self.goals.holds(macro.cell):
            macro.is_cut_short = True
            self.add(macro)

    @cfunc
    @nogil
    @exceptval(-1)
    def cut_short_at(self, goal: cint, price: double) -> cint:
        """Find the moves that `into` leaves out because they go on past a goal. Their costs include its price."""
        self.count = 0
        if self.rules.size == 1 and self.board.may_carry(goal):
            self.add_steps_into(goal, price, THEN_END)
        return self.count

    @cfunc
    @nogil
    @exceptval(-1)
    def into(self, there: cint) -> cint:
        """Find the moves that come to rest at a cell. They have no ways, and any link is among their `steps`."""
        self.count = 0
        self.add_steps_into(there, 0, THEN_REST)
        if not self.board.marks_at(there) & LINK_IN or self.rules.size > 1:
            return self.count
        place = place_of(self.board, there)
        first = self.rulebook.tiles.wiring.first_into(place)
        for number in range(first, self.rulebook.tiles.wiring.by_end.count):
            link = self.rulebook.tiles.wiring.link_into(place, number)
            if link == NULL:
                break
            origin, move = cell_in(self.board, link.origin), self.rulebook.travel(link, FIRST_LINK)
            if move.action == NO_ACTION or not self.can_stand(origin):
                continue
            if link.is_forced and not self.rulebook.never_carries:
                self.add_steps_into(origin, move.cost, THEN_TRAVEL)
            else:
                self.add(MacroMove(origin, move.cost, 0, 0, 1, 0, False))
        return self.count

    @cfunc
    @nogil
    @exceptval(-1)
    def add_steps_into(self, there: cint, onward: double, then: cint) -> cint:
        """Add the steps and slides onto a cell that are followed by `then`, with its cost `onward` added."""
        for heading in range(self.rules.headings):
            before = there - self.board.offsets[heading]
            if not self.can_stand(before):
                continue
            move = self.rulebook.step(before, heading)
            if move.action == NO_ACTION:
                continue
            follows: cint = THEN_TRAVEL if self.travels_on(move) else THEN_END if self.slides_on(move) else THEN_REST
            if follows != then and (then != THEN_END or follows == THEN_REST):
                continue
            steps: cint = 1 + (then == THEN_TRAVEL)
            macro: MacroMove = MacroMove(before, onward + move.cost, move.action == BREAK, 0, steps, 0, False)
            self.add(macro)
            while self.board.codes[macro.cell] == ICE and self.can_stand(macro.cell - self.board.offsets[heading]):
                # A longer slide would cross a goal where stopping is no dearer, so it is never the best move.
                if then == THEN_END and self.goals.price_at(macro.cell) <= macro.cost:
                    break
                before = macro.cell - self.board.offsets[heading]
                move = self.rulebook.step(before, heading)
                if move.action == NO_ACTION or not self.slides_on(move):
                    break
                macro.cell, macro.cost, macro.steps = before, macro.cost + move.cost, macro.steps + 1
                self.add(macro)

    @cfunc
    @nogil
    @exceptval(-1)
    def unpack_path(self, rests: IntVector, cells: IntVector) -> cint:
        """Expand a path of the cells at which the mover rests into one of every cell that it enters."""
        cells.size = 0
        cells.extend(rests.items, min(rests.size, 1))
        for rest in range(1, rests.size):
            here, there = rests.items[rest - 1], rests.items[rest]
            best: MacroMove = MacroMove(there, INFINITY, 0, 0, 0, 0, False)
            if self.is_irregular(here):
                for index in range(self.out_of(here)):
                    macro = self.found + index
                    is_shorter: bint = macro.cost == best.cost and steps_in(macro) < steps_in(address(best))
                    if macro.cell == there and (macro.cost < best.cost or is_shorter):
                        best = macro[0]
            self.unpack(here, best, cells)

    @cfunc
    @nogil
    @exceptval(-1)
    def unpack(self, here: cint, macro: MacroMove, cells: IntVector) -> cint:
        """Add the cells that one move enters to a path."""
        if macro.way < FIRST_LINK:
            # The move's last cell is added below. Unless a link follows, that is the cell of the last step.
            passed: cint = macro.steps - (macro.last_way == 0)
            for step in range(passed):
                cells.push(here + (step + 1) * self.board.offsets[macro.way])
        extend_path(cells, max(macro.way, macro.last_way), macro.cell)


@cfunc
@inline
def macros_for(rules: MoveRules, goals: Goals) -> MacroMoves | None:
    return None if rules.rulebook is None else MacroMoves(rules, goals)


def is_regular_round(board: Board, cells: list[int]) -> bool:
    """Tell whether these cells and all their neighbours are regular."""
    cell: cint
    for cell in cells:
        for around in range(9):
            if board.marks_at(cell + (board.offsets[around] if around < 8 else 0)):
                return False
    return True


@cfunc
def least_price(rules: MoveRules) -> double:
    """Return a cost that no move undercuts."""
    if rules.rulebook is None:
        return rules.board.cheapest
    return min(rules.board.cheapest, cast(Rulebook, rules.rulebook).tiles.least_price())


@cfunc
def prices_lie_within(rules: MoveRules, least: double, most: double) -> bint:
    """Tell whether every link and gate costs from `least` to `most`. A gate may also cost 1, like floor."""
    if rules.rulebook is None:
        return True
    tiles: TileTable = cast(Rulebook, rules.rulebook).tiles
    links = tiles.wiring.by_origin
    links_fit: bint = not links.count or (least <= links.cheapest and links.dearest <= most)
    return links_fit and min(least, 1) <= tiles.cheapest and tiles.dearest <= max(most, 1)


@cfunc
def most_paid_at_mechanics(rules: MoveRules) -> double:
    """Return a bound on what a best way pays for slides, links, gates, costly doors and extras."""
    if rules.rulebook is None:
        return 0
    board, tiles = rules.board, cast(Rulebook, rules.rulebook).tiles
    links = tiles.wiring.by_origin
    dearest = max(board.dearest, tiles.dearest, links.dearest if links.count else 0) + board.dearest_extra
    cells: double = board.counts[ICE] + board.counts[GATE] + board.costly_doors + board.with_extra + board.linked
    # It takes each of a cell's six stances at most once, and a diagonal at most doubles a cost.
    return 12 * cells * dearest


@cfunc
def allow_for_mechanics(goals: Goals, tiles: TileTable, board: Board) -> cint:
    """Weaken a heuristic so that it holds with cheap gates, and with links."""
    if goals.straight > tiles.cheapest:
        goals.straight, goals.diagonal = tiles.cheapest, goals.diagonal * tiles.cheapest / goals.straight
    # The goals' own box counts the border.
    left, top = board.left - 1, board.top - 1
    box: MapBox = MapBox(goals.left + left, goals.top + top, goals.right + left, goals.bottom + top)
    goals.ceiling = tiles.wiring.by_end.nearest(address(box), goals.straight, goals.diagonal, True, goals.ceiling)
