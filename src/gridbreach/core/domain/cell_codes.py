"""The byte that stands for each cell of a board."""

import cython

if not cython.compiled:
    from .features import (
        ANY_COSTS,
        CONDITIONAL_TILES,
        CONVEYORS,
        CRUMBLING_FLOOR,
        EXCLUDED_CELLS,
        GATES,
        ICE_FLOOR,
        INVENTORY,
        LEDGES,
        SWITCHES,
        UNKNOWN_TILES,
    )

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
# From here to GOAL_IF, each keeps a number in the board's `values`: a cost, a hardness, or from KEY on a tile id.
ANY_COST = cython.declare(cython.int, 12)
HARD_WALL = cython.declare(cython.int, 13)
KEY = cython.declare(cython.int, 14)
DOOR = cython.declare(cython.int, 15)
# From here to the conveyors are the mechanics, whose rules only the rulebook knows. Those in _IF have `needs`.
SWITCH = cython.declare(cython.int, 16)
GATE = cython.declare(cython.int, 17)
KEY_IF = cython.declare(cython.int, 18)
BOMB_IF = cython.declare(cython.int, 19)
LOOT_IF = cython.declare(cython.int, 20)
GOAL_IF = cython.declare(cython.int, 21)
ICE = cython.declare(cython.int, 22)
CRUMBLE = cython.declare(cython.int, 23)
FALLEN = cython.declare(cython.int, 24)
# CONVEYOR + heading.
CONVEYOR = cython.declare(cython.int, 25)
# SMALL_COST + cost, for floor of a small whole cost other than 1.
SMALL_COST = cython.declare(cython.int, 32)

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
    "switch": SWITCH,
    "gate": GATE,
    "key_if": KEY_IF,
    "bomb_if": BOMB_IF,
    "loot_if": LOOT_IF,
    "goal_if": GOAL_IF,
    "ice": ICE,
    "crumble": CRUMBLE,
    "fallen": FALLEN,
    "conveyor": CONVEYOR,
    "small_cost": SMALL_COST,
}


@cython.cfunc
@cython.nogil
@cython.inline
def has_value(code: cython.int) -> cython.bint:
    return ANY_COST <= code <= GOAL_IF


@cython.cfunc
@cython.nogil
@cython.inline
def has_id(code: cython.int) -> cython.bint:
    return KEY <= code <= GOAL_IF


@cython.cfunc
@cython.nogil
@cython.inline
def is_mechanic(code: cython.int) -> cython.bint:
    return SWITCH <= code < CONVEYOR + 4


@cython.cfunc
@cython.nogil
@cython.inline
def is_conveyor(code: cython.int) -> cython.bint:
    return CONVEYOR <= code < CONVEYOR + 4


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


@cython.cfunc
@cython.nogil
@cython.inline
def is_ground(code: cython.int) -> cython.bint:
    """Tell whether this is floor to a kernel that ignores the mechanics, or leaves them to the rulebook."""
    return is_floor(code) or is_mechanic(code)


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
for _code in range(CONVEYOR, CONVEYOR + 4):
    FEATURES_OF[_code] = CONVEYORS
for _code in range(KEY_IF, GOAL_IF + 1):
    FEATURES_OF[_code] = CONDITIONAL_TILES
FEATURES_OF[BOMB_IF] |= INVENTORY
FEATURES_OF[SWITCH] = SWITCHES
FEATURES_OF[GATE] = GATES
FEATURES_OF[ICE] = ICE_FLOOR
FEATURES_OF[CRUMBLE] = FEATURES_OF[FALLEN] = CRUMBLING_FLOOR
FEATURES_OF[EXCLUDED] = EXCLUDED_CELLS
FEATURES_OF[ANY_COST] = ANY_COSTS
FEATURES_OF[DOOR] = FEATURES_OF[BOMB] = INVENTORY
