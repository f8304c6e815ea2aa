"""The planner's own copy of a board, on which all that cannot matter is plain floor or solid."""

from cython import cfunc, compiled, nogil
from cython import address, bint, cast, int as cint

if not compiled:
    from ..domain.board import Board
    from ..domain.board_builders import copy_of
    from ..domain.cell_codes import BOMB, DOOR, FLOOR, GOAL, HARD_WALL, KEY, LOOT, SOLID, START, WALL, floor_code
    from ..domain.moves import BLOCKED, OPEN, MoveRules
    from ..interrupts import check_deadline, count_work

# (resource, amount, consumes, group, sole_key) for a door; for a key only the resource counts, and 0 means none.
Lock = tuple[int, int, bool, int, bool]


@cfunc
def simplified_board(rules: MoveRules, start: cint, locks: list[Lock], bombs_matter: bint, has_breaks: bint) -> Board:
    if rules.size > 1:
        return placements(rules)
    board = copy_of(rules.board)
    for code in (START, GOAL, LOOT):
        check_deadline()
        replace_all(board, code, FLOOR)
    if not bombs_matter:
        replace_all(board, BOMB, FLOOR)
    if not has_breaks and not board.counts[BOMB]:
        replace_all(board, WALL, SOLID)
        replace_all(board, HARD_WALL, SOLID)
    for number in board.cells_with(KEY) + board.cells_with(DOOR):
        cell: cint = number
        count_work(address(rules.interrupts), 16)
        tile_id: cint = cast(cint, board.values[cell])
        # A tile that the caller did not list was placed by another thread just now.
        kind: cint = rules.door_kinds[tile_id] if tile_id < rules.door_count else BLOCKED
        if board.codes[cell] == KEY:
            if tile_id >= len(locks) or not locks[tile_id][0]:
                board.put(cell, FLOOR, 0)
        elif kind == OPEN or cell == start:
            board.put(cell, FLOOR, 0)
        elif kind == BLOCKED:
            board.put(cell, SOLID, 0)
    return board


@cfunc
@nogil
def replace_all(board: Board, old: cint, new: cint) -> cint:
    if board.counts[old] > board.size // 64:
        codes = board.codes
        for cell in range(board.size):
            codes[cell] = new if codes[cell] == old else codes[cell]
        board.counts[new] += board.counts[old]
        board.counts[old] = 0
        board.summarise()
    cell = 0
    while board.counts[old]:
        cell = board.next_with(old, cell)
        board.put(cell, new, 0)


@cfunc
def placements(rules: MoveRules) -> Board:
    """Return the board on which a mover of size 1 goes as this big one's anchor does."""
    board: Board = Board(rules.board.width, rules.board.height)
    for y in range(board.height):
        for x in range(board.width):
            cell = board.cell_at(x, y)
            count_work(address(rules.interrupts), rules.size * rules.size)
            if rules.kind(cell) == OPEN:
                board.put(cell, floor_code(rules.ground_cost(cell)), rules.ground_cost(cell))
    return board
