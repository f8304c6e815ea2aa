"""A field for running away: every cell is a goal, and the farther from the threat, the better a goal it is."""

import cython
from cython.cimports.libc.math import INFINITY

if not cython.compiled:
    from .best_first import NO_HEADING
    from .codes import is_wall
    from .field_table import FieldTable
    from .memory import Arena, Ints, take_ints
    from .rules import Rules, rules_on
    from .targets import targets_at

# A refuge is worth 6/5 of its distance from the threat. The excess is what pays for running past the threat.
REFUGE_WORTH = cython.declare(cython.int, 6)
STEP_WORTH = cython.declare(cython.int, 5)


@cython.cfunc
def fleeing_table(threat: FieldTable) -> FieldTable:
    """Cells that the threat's table never reached are no refuge, and no wall is broken on the way to one."""
    rules: Rules = rules_on(threat.rules.board, threat.rules, 0, threat.rules.size, threat.rules.doors)
    rules.whole = False
    table: FieldTable = FieldTable()
    table.goals = targets_at(rules, [])
    # The seeds' times must fit an int too.
    buckets: cython.bint = threat.spread is not None and threat.last_time < 1 << 26
    table.choose_kernel(rules, 0, STEP_WORTH, buckets)
    seeds: Ints = Ints()
    arena: Arena = Arena()
    with cython.nogil:
        farthest = threat.farthest()
        if table.spread is not None:
            list_refuges(threat, take_ints(arena, threat.last_time + 2), seeds)
            table.last_time = table.spread.run(seeds)
        else:
            for cell in range(rules.board.size):
                distance = threat.cost_at(cell)
                if distance < INFINITY and rules.can_stand(cell):
                    table.search.offer(
                        0, cell, (farthest - distance) * REFUGE_WORTH / STEP_WORTH, 0, NO_HEADING
                    )
            table.finish_search()
    return table


@cython.cfunc
@cython.nogil
def list_refuges(threat: FieldTable, ends: cython.p_int, seeds: Ints) -> cython.int:
    """Write each cell that a spread reached as a seed, farthest first: a counting sort."""
    size, farthest = threat.spread.size, threat.last_time
    times, codes = threat.spread.times + threat.budget * size, threat.rules.board.codes
    passages = threat.spread.passages + 0
    for cell in range(size):
        if times[cell] and not is_wall(codes[cell]):
            ends[farthest - times[cell] + passages[codes[cell]].delay] += 2
    for nearness in range(farthest):
        ends[nearness + 1] += ends[nearness]
    seeds.reserve(ends[farthest])
    seeds.size = ends[farthest]
    for cell in range(size):
        if times[cell] and not is_wall(codes[cell]):
            nearness = farthest - times[cell] + passages[codes[cell]].delay
            ends[nearness] -= 2
            seeds.items[ends[nearness]], seeds.items[ends[nearness] + 1] = nearness * REFUGE_WORTH, cell
