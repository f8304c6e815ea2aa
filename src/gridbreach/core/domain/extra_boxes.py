"""An array of extra costs, added only within a box round a short route.

Leaving out an extra cost makes no play dearer, and changes no play's breaks. So if the best route with only the box's
extras stays in the box, it costs the same with them all, and no other route has become better. If there is none with
only those, there is none with them all.

An endless extra also takes moves away, and so may allow a play: it stops a slide, or keeps a forced link from being
taken. Those beside ice and at the ends of links are therefore added wherever they lie. With them a mover is carried
just as with the whole array, so every play that the whole array allows is still allowed.
"""

from cython import ccall, cclass, cfunc, compiled, exceptval, final, inline
from cython import address, bint, cast, const_double, const_int, declare, double, int as cint, p_int
from cython.cimports.cpython.bytes import PyBytes_AS_STRING

if not compiled:
    from ..containers.memory import IntVector
    from ..containers.number_arrays import NumberArray
    from ..interrupts import InterruptCheck, check_deadline, count_work
    from .board import LINK_IN, Board
    from .box_scans import add_cells_marked
    from .cell_codes import ICE
    from .geometry import MapBox
    from .moves import MoverSpec
    from .views import View, is_fraction, shared_view, takes_extra

# A box holds at most one in so many of the board's cells, so that the tries that fail cost little beside the last.
BOX_SHARE = declare(const_int, 16)
LEAST_MARGIN = declare(const_int, 3)
MARGIN_GROWTH = declare(const_int, 3)
# In sizing a box, no cell counts for more than so many of the cheapest.
DEAREST_SAMPLE = declare(const_int, 32)
# No smaller extra can make a finite cost overflow, which would keep the mover out as an endless one does.
NEARLY_ENDLESS = declare(const_double, 1e290)


@final
@cclass
class ExtraBox:
    """The box round a start and its nearest goal. Its size is a guess, which bears on time alone."""

    board: Board
    mover: MoverSpec
    extras: NumberArray
    # What the route is known to visit, and that with the margin round it.
    core: MapBox
    box: MapBox
    margin: cint
    # Whether some extra is not whole. Wherever it lies, that makes the cost of every route a float.
    has_fraction = declare(bint, visibility="readonly")

    def __init__(self, board: Board, mover: MoverSpec, extras: NumberArray, start: cint, goals: list[int]) -> None:
        self.board, self.mover, self.extras = shared_view(board, mover), mover, extras
        interrupts: InterruptCheck = InterruptCheck(0, 0, 0)
        nearest: cint = start
        distance: cint = board.size
        for goal in goals:
            count_work(address(interrupts), 2)
            if board.manhattan(start, goal) < distance:
                nearest, distance = goal, board.manhattan(start, goal)
        x, y, goal_x, goal_y = board.x_of(start), board.y_of(start), board.x_of(nearest), board.y_of(nearest)
        self.core = MapBox(min(x, goal_x), min(y, goal_y), max(x, goal_x), max(y, goal_y))
        self.set_margin(1)
        if self.is_small():
            # The more a step outside the box would save, the farther a route would go for it.
            unit: double = max(self.board.cheapest, 1)
            saving = 1 - unit / max(self.mean_cost(DEAREST_SAMPLE * unit), unit)
            self.set_margin(LEAST_MARGIN + mover.size - 1 + cast(cint, distance * saving))

    @cfunc
    def set_margin(self, margin: cint) -> cint:
        core, self.margin = self.core, margin
        right, bottom = min(core.right + margin, self.board.width - 1), min(core.bottom + margin, self.board.height - 1)
        self.box = MapBox(max(core.left - margin, 0), max(core.top - margin, 0), right, bottom)

    @cfunc
    @inline
    @exceptval(check=False)
    def area(self) -> cint:
        return (self.box.right - self.box.left + 1) * (self.box.bottom - self.box.top + 1)

    @cfunc
    def mean_cost(self, most: double) -> double:
        total: double = 0
        for y in range(self.box.top, self.box.bottom + 1):
            for x in range(self.box.left, self.box.right + 1):
                cost = self.board.cost_of(self.board.cell_at(x, y)) + self.extras.at(x, y)
                # The array has not been checked yet.
                total += cost if 0 <= cost < most else most
        return total / self.area()

    @ccall
    def is_small(self) -> bint:
        return self.area() <= self.board.width * self.board.height // BOX_SHARE

    def find_fraction(self) -> int:
        """Set `has_fraction`, if it matters. Return how many of the array's lines that has shown to be valid."""
        board, is_column = self.board, self.extras.is_by_columns
        lines, length = (board.width, board.height) if is_column else (board.height, board.width)
        if self.mover.diagonal_cost or not self.extras.has_floats():
            return 0
        interrupts: InterruptCheck = InterruptCheck(0, 0, 0)
        for line in range(lines):
            count_work(address(interrupts), length // 8 + 1)
            if self.extras.is_plainly_whole(line):
                continue
            for along in range(length):
                x, y = (line, along) if is_column else (along, line)
                extra = self.extras.at(x, y)
                if not extra >= 0:
                    return line
                if is_fraction(extra) and takes_extra(board, board.cell_at(x, y), self.mover):
                    self.has_fraction = True
                    return line
        return lines

    @cfunc
    @inline
    @exceptval(check=False)
    def contains(self, x: cint, y: cint) -> bint:
        return self.box.left <= x <= self.box.right and self.box.top <= y <= self.box.bottom

    def grow_round(self, xy: bytes) -> bool:
        """Grow if the mover's body leaves the box at any of these pairs of int32. Tell whether it does."""
        numbers, core, side = cast(p_int, PyBytes_AS_STRING(xy)), self.core, self.mover.size
        for index in range(len(xy) // 8):
            x, y = numbers[2 * index] - self.board.left, numbers[2 * index + 1] - self.board.top
            core.left, core.right = min(core.left, x), max(core.right, x + side - 1)
            core.top, core.bottom = min(core.top, y), max(core.bottom, y + side - 1)
        if self.contains(core.left, core.top) and self.contains(core.right, core.bottom):
            return False
        self.core = core
        self.set_margin(MARGIN_GROWTH * self.margin)
        return True

    def add_to(self, view: View) -> None:
        board = view.board
        for y in range(self.box.top, self.box.bottom + 1):
            if y & 63 == 63:
                check_deadline()
            for x in range(self.box.left, self.box.right + 1):
                view.add(board.cell_at(x, y), self.extras.at(x, y), self.mover)
        self.add_obstacles_to_carriers(view)
        board.summarise()

    @cfunc
    def add_obstacles_to_carriers(self, view: View) -> cint:
        board = view.board
        interrupts: InterruptCheck = InterruptCheck(0, 0, 0)
        ice: cint = 0
        for _ in range(board.counts[ICE]):
            count_work(address(interrupts), 4)
            ice = board.next_with(ICE, ice)
            for heading in range(4):
                self.add_if_endless(view, ice + board.offsets[heading])
        if board.forced:
            ends: IntVector = IntVector()
            add_cells_marked(board, MapBox(0, 0, board.width - 1, board.height - 1), LINK_IN, ends)
            for index in range(ends.size):
                count_work(address(interrupts), 4)
                self.add_if_endless(view, ends.items[index])

    @cfunc
    @inline
    def add_if_endless(self, view: View, cell: cint) -> cint:
        board = view.board
        x, y = board.x_of(cell), board.y_of(cell)
        if not takes_extra(board, cell, self.mover) or self.contains(x, y):
            return 0
        if self.extras.at(x, y) >= NEARLY_ENDLESS and not board.extra_at(cell):
            view.note_change(cell)
            board.set_extra(cell, self.extras.at(x, y))
