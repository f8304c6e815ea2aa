"""The byte that stands for each cell of a board."""

import cython

if not cython.compiled:
    from .features import ANY_COSTS, EXCLUDED_CELLS, INVENTORY, LEDGES, UNKNOWN_TILES

SOLID = cython.declare(cython.int, 0)
FLOOR = cython.declare(cython.int, 1)
WALL = cython.declare(cython.int, 2)
START = cython.declare(cython.int, 3)
GOAL = cython.declare(cython.int, 4)
BOMB = cython.declare(cython.int, 5)
LOOT = cython.declare(cython.int, 6)
# Cannot be entered, yet bars no diagonal. It stands for a cell that a search must keep off.
EXCLUDED = cython.declare(cython.int, 7)
# LEDGE + heading, for the four straight headings.
LEDGE = cython.declare(cython.int, 8)
# These four keep a number in the board's `values`: a cost, a hardness, or the id of a key or a door.
ANY_COST = cython.declare(cython.int, 12)
HARD_WALL = cython.declare(cython.int, 13)
KEY = cython.declare(cython.int, 14)
DOOR = cython.declare(cython.int, 15)
# SMALL_COST + cost, for floor of a small whole cost other than 1.
SMALL_COST = cython.declare(cython.int, 16)

CODES = {
    "solid": SOLID,
    "floor": FLOOR,
    "wall": WALL,
    "start": START,
    "goal": GOAL,
    "bomb": BOMB,
    "loot": LOOT,
    "excluded": EXCLUDED,
    "ledge": LEDGE,
    "any_cost": ANY_COST,
    "hard_wall": HARD_WALL,
    "key": KEY,
    "door": DOOR,
    "small_cost": SMALL_COST,
}


@cython.cfunc
@cython.nogil
@cython.inline
def has_value(code: cython.int) -> cython.bint:
    return ANY_COST <= code <= DOOR


@cython.cfunc
@cython.nogil
@cython.inline
def is_void(code: cython.int) -> cython.bint:
    return code == SOLID or code == EXCLUDED


@cython.cfunc
@cython.nogil
@cython.inline
def is_ledge(code: cython.int) -> cython.bint:
    return LEDGE <= code < LEDGE + 4


@cython.cfunc
@cython.nogil
@cython.inline
def is_wall(code: cython.int) -> cython.bint:
    return (code == WALL) | (code == HARD_WALL)


@cython.cfunc
@cython.nogil
@cython.inline
def is_floor(code: cython.int) -> cython.bint:
    """Tell whether anyone may walk here, from any side."""
    return code == FLOOR or START <= code <= LOOT or code == ANY_COST or code == KEY or code >= SMALL_COST


@cython.ccall
@cython.nogil
def floor_code(cost: cython.double) -> cython.int:
    if cost == 1:
        return FLOOR
    if cost < 256 - SMALL_COST and cost == cython.cast(cython.int, cost):
        return SMALL_COST + cython.cast(cython.int, cost)
    return ANY_COST


# The features that a cell with each code brings to a question.
FEATURES_OF = cython.declare(cython.ulonglong[256])
for _code in range(256):
    FEATURES_OF[_code] = 0 if is_floor(_code) or is_wall(_code) or _code == SOLID else UNKNOWN_TILES
for _code in range(LEDGE, LEDGE + 4):
    FEATURES_OF[_code] = LEDGES
FEATURES_OF[EXCLUDED] = EXCLUDED_CELLS
FEATURES_OF[ANY_COST] = ANY_COSTS
FEATURES_OF[DOOR] = FEATURES_OF[BOMB] = INVENTORY
