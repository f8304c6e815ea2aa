"""Chooses the end from which a two-stack A* sets out.

If an obstacle beside the goal forces a detour or a break, A* learns that last, after flooding all that lies between
the two ends. From the other end it learns it first.

That is exact on ground of one cost with no one-way moves: a route backward has as many steps, and the same walls and
doors between its ends.
"""

from cython import cfunc, compiled, exceptval, inline, nogil
from cython import bint, cast, const_int, declare, double, int as cint, ulonglong
from cython.cimports.libc.string import memset

if not compiled:
    from ..domain.engines import REVERSED_SEARCH
    from ..domain.moves import MoveRules, walkable

# An end is clear if steps can be taken from it, each towards the other end, for this share of the way.
CLEAR_SHARE = declare(double, 1.0 / 16)
MOST_CLEAR_STEPS = declare(const_int, 128)
# Between nearer ends than this, a flood is too small for the choice to pay.
FAR_APART = declare(const_int, 128)


@cfunc
@nogil
@inline
@exceptval(check=False)
def is_better_reversed(rules: MoveRules, budget: cint, start: cint, goal: cint) -> bint:
    if rules.board.manhattan(start, goal) < FAR_APART or is_clear_towards(rules, goal, start):
        return False
    # Only the end that is entered costs a break or needs a key, so both must be free of either.
    is_symmetric: bint = walkable(rules, rules.board.codes, start) and walkable(rules, rules.board.codes, goal)
    return (
        is_symmetric and is_clear_towards(rules, start, goal) and REVERSED_SEARCH.accepts(rules.features_with(budget))
    )


@cfunc
@nogil
@exceptval(check=False)
def is_clear_towards(rules: MoveRules, origin: cint, target: cint) -> bint:
    codes = rules.board.codes
    across: cint = rules.board.x_of(target) - rules.board.x_of(origin)
    down: cint = rules.board.y_of(target) - rules.board.y_of(origin)
    horizontal: cint = 1 if across > 0 else -1
    vertical: cint = rules.board.stride if down > 0 else -rules.board.stride
    steps: cint = min(cast(cint, (across * horizontal + max(down, -down)) * CLEAR_SHARE), MOST_CLEAR_STEPS)
    # A depth-first search over the (rows, columns) gone, with a bit for each such pair that it has entered.
    entered = declare(ulonglong[256])
    memset(entered, 0, 16 * steps)
    stack = declare(cint[130])
    stack[0] = 0
    count: cint = 1
    while count:
        count -= 1
        columns: cint = stack[count] & 255
        rows: cint = stack[count] >> 8
        if columns + rows == steps:
            return True
        word = entered + 2 * rows + (columns >> 6)
        bit: ulonglong = cast(ulonglong, 1) << (columns & 63)
        if word[0] & bit:
            continue
        word[0] |= bit
        cell = origin + columns * horizontal + rows * vertical
        stack[count] = rows << 8 | (columns + 1)
        count += (columns < across * horizontal) & walkable(rules, codes, cell + horizontal)
        stack[count] = (rows + 1) << 8 | columns
        count += (rows < max(down, -down)) & walkable(rules, codes, cell + vertical)
    return False
