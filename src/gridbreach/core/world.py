"""What one play has used up, and the rules of entering a cell when the world remembers."""

import cython
from cython.cimports.libc.string import memcpy, memset

if not cython.compiled:
    from .codes import is_wall
    from .memory import Arena, Ints, take_words
    from .puzzle import Puzzle, has_flag, set_flag
    from .registry import Allowance, Registry, pair


@cython.final
@cython.cclass
class World:
    """The one world that a search is looking at. It is stored as a row and a number for its holes.

    A map may have a million walls and a play breaks a few, so holes are not flags. They are a list of cells in
    falling order, and equal lists have one number: that of (first cell, number of the rest) in `lists`.
    """

    arena: Arena
    puzzle: Puzzle
    # One word longer than the puzzle needs, for the caller's use.
    row: cython.p_ulonglong
    holes: cython.int
    broken: cython.int
    lists: Registry
    passed: Ints

    def __init__(self, puzzle: Puzzle, allowance: Allowance) -> None:
        self.arena, self.puzzle, self.lists, self.passed = Arena(), puzzle, Registry(1, allowance), Ints()
        self.row = take_words(self.arena, puzzle.words + 1)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def begin(self) -> cython.int:
        """Become the world of a mover who stands at the start."""
        memset(self.row, 0, 8 * self.puzzle.words)
        self.holes = self.broken = 0
        for resource in range(self.puzzle.resources):
            self.add(resource, self.puzzle.stocks[resource].held)
        self.enter(self.puzzle.start)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def load(self, row: cython.p_ulonglong, holes: cython.int, broken: cython.int) -> cython.void:
        memcpy(self.row, row, 8 * self.puzzle.words)
        self.holes, self.broken = holes, broken

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def count(self, resource: cython.int) -> cython.int:
        stock = self.puzzle.stocks + resource
        return self.row[stock.word] >> stock.shift & stock.mask

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def add(self, resource: cython.int, change: cython.int) -> cython.void:
        stock = self.puzzle.stocks + resource
        count: cython.ulonglong = min(self.count(resource) + change, stock.cap)
        self.row[stock.word] = self.row[stock.word] & ~(stock.mask << stock.shift) | count << stock.shift

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def breaks_left(self) -> cython.int:
        return min(self.puzzle.breaks + self.count(0), self.puzzle.most_breaks) - self.broken

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def first_hole(self, holes: cython.int) -> cython.int:
        return self.lists.row(holes)[0] >> 32 if holes else 0

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def other_holes(self, holes: cython.int) -> cython.int:
        return cython.cast(cython.uint, self.lists.row(holes)[0])

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def is_hole(self, cell: cython.int) -> cython.bint:
        holes = self.holes
        while self.first_hole(holes) > cell:
            holes = self.other_holes(holes)
        return self.first_hole(holes) == cell

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def record_hole(self, cell: cython.int) -> cython.int:
        self.passed.size = 0
        holes = self.holes
        while self.first_hole(holes) > cell:
            self.passed.push(self.first_hole(holes))
            holes = self.other_holes(holes)
        self.passed.push(cell)
        while self.passed.size:
            link = pair(self.passed.pop(), holes)
            holes = self.lists.add(cython.address(link))
        self.holes = holes

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def is_intact(self, cell: cython.int) -> cython.bint:
        return is_wall(self.puzzle.board.codes[cell]) and not self.is_hole(cell)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def is_closed(self, cell: cython.int) -> cython.bint:
        """Tell whether a cell is a gate that has not been opened."""
        spot = self.puzzle.spots + self.puzzle.spot_at[cell]
        return not has_flag(self.row, spot.flag) if spot.is_door else self.is_intact(cell)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def can_enter(self, cell: cython.int) -> cython.bint:
        spot = self.puzzle.spots + self.puzzle.spot_at[cell]
        if spot.is_door:
            return has_flag(self.row, spot.flag) or self.count(spot.resource) >= spot.amount
        return not is_wall(self.puzzle.board.codes[cell]) or self.breaks_left() > 0 or self.is_hole(cell)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def spends(self, cell: cython.int) -> cython.bint:
        """Tell whether entering a cell uses up something that could run out."""
        spot = self.puzzle.spots + self.puzzle.spot_at[cell]
        if spot.is_door:
            return spot.consumes and not has_flag(self.row, spot.flag)
        return not self.puzzle.endless and self.is_intact(cell)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def changes_row(self, cell: cython.int) -> cython.bint:
        flag = self.puzzle.spots[self.puzzle.spot_at[cell]].flag
        if flag and not has_flag(self.row, flag):
            return True
        link = self.puzzle.first_stop(cell)
        while link and has_flag(self.row, self.puzzle.stop_flags.items[self.puzzle.stop_links.items[link]]):
            link = self.puzzle.stop_links.items[link + 1]
        return link != 0

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def update_row(self, cell: cython.int) -> cython.void:
        spot = self.puzzle.spots + self.puzzle.spot_at[cell]
        if spot.flag and not has_flag(self.row, spot.flag):
            set_flag(self.row, spot.flag)
            if not spot.is_door:
                self.add(spot.resource, 1)
                set_flag(self.row, self.puzzle.stocks[spot.resource].found_flag)
            elif spot.consumes:
                self.add(spot.resource, -spot.amount)
        link = self.puzzle.first_stop(cell)
        while link:
            set_flag(self.row, self.puzzle.stop_flags.items[self.puzzle.stop_links.items[link]])
            link = self.puzzle.stop_links.items[link + 1]

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def enter(self, cell: cython.int) -> cython.int:
        self.update_row(cell)
        if self.is_intact(cell):
            self.broken += 1
            self.record_hole(cell)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def allows_diagonal(self, here: cython.int, heading: cython.int) -> cython.bint:
        """Tell whether the gates as they are now allow a diagonal that open gates would."""
        barred: cython.int = 0
        for side in range(heading, heading + 2):
            barred += self.puzzle.loose.bars(here, side) | self.is_closed(here + self.puzzle.board.offsets[side & 3])
        return barred <= self.puzzle.loose.corners and not self.is_closed(here + self.puzzle.board.offsets[heading])

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def has_made_all_stops(self) -> cython.bint:
        for word in range(self.puzzle.words):
            if self.puzzle.stops_row[word] & ~self.row[word]:
                return False
        return True
