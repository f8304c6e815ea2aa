"""A flood within a small square, which proves that a cell is walled in.

The flood takes every step that might be legal (see `passability`), and as many walls as the mover can break. If it
closes without meeting the other end, the edge of the square or a link, no route can get in or out.

It goes depth first, so where there is no enclosure it runs to the edge of the square and gives up after few cells.
"""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, bint, cast, int as cint, longlong, p_uchar
from cython.cimports.libc.string import memset

if not compiled:
    from ..containers.growing_array import extend_to
    from ..containers.memory import Arena, IntVector
    from ..domain.board import LINK_IN, LINK_OUT, Board
    from ..domain.cell_codes import is_wall
    from ..domain.features import EXTRA_COSTS, FENCES, LEDGES
    from ..domain.geometry import DX, DY, offset_of
    from ..interrupts import count_work
    from .passability import PASSABLE, Passability, heading_back


@final
@cclass
class EnclosureSearch:
    """A *place* is a cell's number within the square, row by row."""

    # The square is 1 << `scale` cells wide, and `corner` is the cell at place 0, which may be off the board.
    scale: cint
    corner: longlong
    # How many more cells the floods may expand before they give up.
    allowance: longlong
    arena: Arena
    seen: p_uchar
    # The places to expand, and the walls that wait for one more break.
    stack: IntVector
    walls: IntVector

    def __cinit__(self) -> None:
        self.arena, self.stack, self.walls = Arena(), IntVector(), IntVector()

    @cfunc
    @nogil
    @exceptval(-1)
    def encloses_all(self, steps: Passability, origins: IntVector, are_goals: bint, others: IntVector) -> bint:
        """Tell whether it is sure that no way leads from an origin to any of the others.

        If the origins `are_goals`, the ways lead the other way round. `scale` and `allowance` must be set.
        """
        if not steps.may_stand(steps.start):
            return False
        last: cint = 0
        for index in range(origins.size):
            origin = origins.items[index]
            # Whatever leads to a cell that the last flood expanded has been seen by it.
            is_known: bint = last and not steps.budget and self.has_seen(steps.board, last, origin)
            if steps.may_stand(origin) and not is_known:
                last = origin
                if not self.is_enclosed(steps, origin, are_goals, others):
                    return False
        return True

    @cfunc
    @nogil
    @exceptval(-1)
    def is_enclosed(self, steps: Passability, origin: cint, is_goal: bint, others: IntVector) -> bint:
        side: cint = 1 << self.scale
        extend_to(self.arena, address(self.seen), side * side, 1)
        memset(self.seen, 0, side * side)
        self.stack.reserve(side * side + 1)
        self.corner = origin - cast(longlong, side // 2) * (steps.board.stride + 1)
        self.stack.size = self.walls.size = 0
        self.stack.push((side + 1) * (side // 2))
        self.seen[self.stack.items[0]] = True
        breaks: cint = 0
        while self.stack.size and breaks <= steps.budget:
            if not self.flood(steps, is_goal, breaks > 0):
                return False
            self.stack.extend(self.walls.items, self.walls.size)
            self.walls.size, breaks = 0, breaks + 1
        for index in range(others.size):
            if self.has_seen(steps.board, origin, others.items[index]):
                return False
        return True

    @cfunc
    @nogil
    @exceptval(check=False)
    def has_seen(self, board: Board, origin: cint, cell: cint) -> bint:
        side: cint = 1 << self.scale
        x: cint = board.x_of(cell) - board.x_of(origin) + side // 2
        y: cint = board.y_of(cell) - board.y_of(origin) + side // 2
        return 0 <= x < side and 0 <= y < side and self.seen[y * side + x]

    @cfunc
    @nogil
    @exceptval(-1)
    def flood(self, steps: Passability, backward: bint, is_paid: bint) -> bint:
        """Spread from the stack as far as the next walls, and tell whether that stayed inside the square.

        If `is_paid`, the walls that are on the stack now have been broken.
        """
        codes, passages, seen, stack = steps.board.codes, steps.passages, self.seen, self.stack.items
        stride, scale, corner = steps.board.stride, self.scale, self.corner
        side: cint = 1 << scale
        is_plain: bint = steps.headings == 4 and not steps.rules.features & (LEDGES | FENCES | EXTRA_COSTS)
        count = self.stack.size
        paid: cint = count * is_paid
        allowance = self.allowance
        while count:
            count, allowance = count - 1, allowance - 1
            place = stack[count]
            cell: cint = corner + (place >> scale) * cast(longlong, stride) + (place & (side - 1))
            if steps.budget and count >= paid and is_wall(codes[cell]):
                self.walls.push(place)
                continue
            paid = min(paid, count)
            if allowance < 0 or is_on_rim(place, side) or steps.marks_at(cell) & (LINK_IN if backward else LINK_OUT):
                return False
            if is_plain:
                # Pushes do not branch: the slot is always written, and the top advances by 0 or 1.
                for heading in range(4):
                    there, next_place = cell + offset_of(heading, stride), place + offset_of(heading, side)
                    passage: cint = passages[codes[there]]
                    if passage > PASSABLE:
                        passage = steps.may_stand(there)
                    is_new: cint = passage > seen[next_place]
                    stack[count], count = next_place, count + is_new
                    seen[next_place] |= is_new
            else:
                for heading in range(steps.headings):
                    there, next_place = cell + steps.board.offsets[heading], place + DY[heading] * side + DX[heading]
                    if seen[next_place] or not steps.may_stand(there):
                        continue
                    if steps.may_step(there, heading_back(heading)) if backward else steps.may_step(cell, heading):
                        stack[count], count, seen[next_place] = next_place, count + 1, True
        count_work(address(steps.rules.interrupts), side + self.allowance - allowance)
        self.stack.size, self.allowance = 0, allowance
        return True


@cfunc
@nogil
@inline
@exceptval(check=False)
def is_on_rim(place: cint, side: cint) -> bint:
    return not side <= place < side * (side - 1) or (place + 1) & (side - 1) < 2
