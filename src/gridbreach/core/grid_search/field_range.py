"""The part of a board on which a field with a `max_cost` depends.

No way in range leaves that part, and each of its cells has the neighbours and forced links that it has on the whole
board. A way that is there only because the rest is missing comes to the rim, and so is out of range anyway.
"""

from cython import cfunc, compiled
from cython import address, bint, cast, const_double, declare, double, int as cint

if not compiled:
    from ..containers.memory import IntVector
    from ..domain.board import FORCED_OUT, LINK_IN, Board
    from ..domain.board_builders import copy_cell, window_of
    from ..domain.cell_codes import SOLID, has_id
    from ..domain.engines import RANGE_FLOOD
    from ..domain.geometry import NO_HEADING, MapBox
    from ..domain.goals import goals_at
    from ..domain.moves import BOUND_MARGIN, MoveRules
    from ..rules.open_ground import box_round, least_step
    from ..rules.places import cell_in, place_of
    from ..rules.transitions import Rulebook
    from .router import borrow_router, return_router

# A box of up to so many cells is simply copied. In a larger one, a flood tries to find the range with a label for
# every so many cells.
SMALL_RANGE = declare(const_double, 1 << 14)
CELLS_A_LABEL = declare(const_double, 64)


def board_in_range(rules: MoveRules, rulebook: Rulebook, goals: list[int], max_cost: double) -> Board:
    """Return a window that holds every way to the goals of at most this cost. Elsewhere it may be solid."""
    board, most = rules.board, max(max_cost, 0) * (1 + BOUND_MARGIN)
    box, step = box_round(board, goals), least_step(rulebook)
    margin: cint = board.size if most >= step * board.size else cast(cint, most / step) + rules.size
    if rules.size == 1 and has_link_near(rulebook, box, margin):
        margin = board.size
    box = grown_box(board, box, margin)
    area: double = (box.right - box.left + 1.0) * (box.bottom - box.top + 1)
    if area > SMALL_RANGE and rules.size == 1 and RANGE_FLOOD.accepts(rules.features):
        cells = cells_in_range(rules, rulebook, goals, most, area / CELLS_A_LABEL)
        if cells:
            return window_with(board, cells)
    return window_of(board, box.left, box.top, box.right - box.left + 1, box.bottom - box.top + 1, SOLID)


@cfunc
def has_link_near(rulebook: Rulebook, box: MapBox, steps: cint) -> bint:
    """Tell whether a link ends within so many steps of a box, or a forced one begins there."""
    wiring = rulebook.tiles.wiring
    nearest = wiring.by_end.nearest(address(box), 1, 1, False, steps + 1)
    return wiring.forced.nearest(address(box), 1, 1, False, nearest) <= steps


@cfunc
def grown_box(board: Board, box: MapBox, margin: cint) -> MapBox:
    right, bottom = min(box.right + margin, board.width - 1), min(box.bottom + margin, board.height - 1)
    return MapBox(max(box.left - margin, 0), max(box.top - margin, 0), right, bottom)


@cfunc
def cells_in_range(
    rules: MoveRules, rulebook: Rulebook, goals: list[int], most: double, most_labels: double
) -> list[int]:
    """Return the cells in range if only solid ones were in the way, with all that they touch; or none if many."""
    board, wiring, cells = rules.board, rulebook.tiles.wiring, IntVector()
    if len(goals) > most_labels:
        return []
    router = borrow_router()
    search = router.search
    search.begin(rules, goals_at(rules, []), 0, most)
    for goal in goals:
        search.offer(0, goal, 0, 0, NO_HEADING)
    index = search.settle()
    while index and search.count <= most_labels:
        cell, cost = search.labels[index].cell, search.labels[index].cost
        price = rulebook.tiles.cheapest if has_id(board.codes[cell]) else board.cost_of(cell)
        cells.push(cell)
        for heading in range(8):
            before = cell + board.offsets[heading]
            if board.codes[before] != SOLID and not search.visits[before].settled:
                cells.push(before)
                if heading < rules.headings:
                    search.offer(index, before, cost + price * (rules.diagonal_cost if heading >= 4 else 1), 0, heading)
        if board.marks_at(cell) & (LINK_IN | FORCED_OUT):
            place = place_of(board, cell)
            for number in range(wiring.first_into(place), wiring.first_into(place + 1)):
                link = wiring.link_into(place, number)
                search.offer(index, cell_in(board, link.origin), cost + link.cost, 0, NO_HEADING)
            for number in range(wiring.first_from(place), wiring.first_from(place + 1)):
                if wiring.link_from(place, number).is_forced:
                    cells.push(cell_in(board, wiring.link_from(place, number).end))
        index = search.settle()
    return_router(router, rules)
    return [] if index else sorted(set(cells.listed()))


@cfunc
def window_with(board: Board, cells: list[int]) -> Board:
    """Return the window round some cells, in rising order, with only those in it."""
    box = box_round(board, cells)
    window: Board = Board(box.right - box.left + 1, box.bottom - box.top + 1)
    window.left, window.top = box.left, box.top
    for cell in cells:
        copy_cell(window, board, cell)
    return window
