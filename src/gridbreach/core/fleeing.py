"""A field for running away: every cell is a goal, and the farther from the threat, the better a goal it is."""

import cython
from cython.cimports.libc.math import INFINITY

if not cython.compiled:
    from .codes import is_wall
    from .field_table import FieldTable
    from .memory import Arena, Ints, take_ints
    from .pulse import beat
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
    found: Ints = Ints()
    arena: Arena = Arena()
    with cython.nogil:
        farthest = threat.farthest()
        if table.spread is not None:
            list_refuges(threat, take_ints(arena, threat.last_time + 2), found, seeds)
            table.last_time = table.spread.run(seeds)
        else:
            for cell in range(rules.board.size):
                beat(cython.address(rules.pulse), 2)
                distance = threat.cost_at(cell)
                if distance < INFINITY:
                    table.seed(cell, (farthest - distance) * REFUGE_WORTH / STEP_WORTH)
            table.finish_search()
    return table


@cython.cfunc
@cython.nogil
def list_refuges(threat: FieldTable, ends: cython.p_int, found: Ints, seeds: Ints) -> cython.int:
    """Write the cells that a spread reached as seeds, farthest first: a counting sort."""
    size, farthest, codes = threat.spread.size, threat.last_time, threat.rules.board.codes
    pulse = cython.address(threat.rules.pulse)
    # The pairs of (nearness, cell).
    found.reserve(2 * size + 2)
    end: cython.p_int = found.items
    times = cython.declare(cython.int[1026])
    passages = threat.spread.passages + 0
    for first in range(1, size - 1, 1024):
        count: cython.int = min(1024, size - 1 - first)
        beat(pulse, count)
        threat.spread.write_times(threat.budget * size + first - 1, count + 2, times)
        for index in range(count + 2):
            times[index] *= not is_wall(codes[first - 1 + index])
        for index in range(count):
            time = times[index + 1]
            # On even ground a cell next to a farther one is no refuge: one more step pays for itself.
            if time and (max(times[index], times[index + 2]) <= time or not threat.spread.is_even):
                end[0], end[1] = farthest - time + passages[codes[first + index]].delay, first + index
                end += 2
    seeds.reserve(end - found.items)
    seeds.size = end - found.items
    for index in range(0, seeds.size, 2):
        ends[found.items[index]] += 2
    for nearness in range(farthest):
        ends[nearness + 1] += ends[nearness]
    for index in range(0, seeds.size, 2):
        if index % 4096 == 0:
            beat(pulse, 4096)
        nearness = found.items[index]
        ends[nearness] -= 2
        seed = seeds.items + ends[nearness]
        seed[0], seed[1] = nearness * REFUGE_WORTH, found.items[index + 1]
