"""The questions that the grid searches answer about routes and ranges."""

from cython import ccall, compiled, gil, nogil
from cython import double, int as cint
from cython.cimports.libc.math import INFINITY

if not compiled:
    from ..containers.memory import IntVector, vector_of
    from ..domain.cell_costs import CellCosts
    from ..domain.geometry import NO_HEADING
    from ..domain.goals import goals_at
    from ..domain.moves import MoveRules, rules_on
    from ..rules.path import CellPath, RawPath, replay_cells
    from ..rules.transitions import Rulebook, restarted
    from .router import borrow_router, return_router
    from .unreachable import EARLY_CHECK


@ccall
def cheapest_path(rules: MoveRules, start: cint, goals: list[int], max_cost: double) -> list[CellPath]:
    """Return the cheapest path to any goal, with the fewest breaks among those; or none."""
    router = borrow_router()
    paths = [router.found_path()] if router.checked_cheapest(rules, start, goals, max_cost, EARLY_CHECK) else []
    return_router(router, rules)
    return paths


def intact_path(rules: MoveRules, start: cint, goals: list[int], max_cost: double) -> list[CellPath]:
    """Return the path with the fewest breaks that costs at most `max_cost`, the cheapest of those; or none."""
    if rules.breaks == 0:
        return cheapest_path(rules, start, goals, max_cost)
    if max_cost < INFINITY:
        return tradeoff_paths(rules, start, goals, max_cost, [])[:1]
    router = borrow_router()
    router.begin(rules, rules.breaks, start, goals, max_cost)
    router.search.intact, router.search.layered = True, False
    paths = [router.found_path()] if router.next_checked_arrival(start, goals) else []
    return_router(router, rules)
    return paths


def tradeoff_paths(
    rules: MoveRules, start: cint, goals: list[int], max_cost: double, paths: list[CellPath]
) -> list[CellPath]:
    """Return the paths that no other beats in both cost and breaks, fewest breaks first.

    `paths` must be empty. It gets each as it is found, cheapest first, for a caller whose time may run out.
    """
    paths += cheapest_path(rules, start, goals, max_cost)
    if paths and paths[0].breaks:
        router = borrow_router()
        router.begin(rules, paths[0].breaks - 1, start, goals, max_cost)
        while router.search.budget >= 0 and router.next_checked_arrival(start, goals):
            if rules.is_no_dearer(router.cost, paths[len(paths) - 1].cost):
                paths.pop()
            paths.append(router.found_path())
            router.search.budget = router.breaks - 1
        return_router(router, rules)
    return paths[::-1]


def costs_within(rules: MoveRules, start: cint, max_cost: double) -> CellCosts:
    """Return the cost of each cell that the mover can cover for at most `max_cost`, cheapest first.

    It knows only the cells where a mover comes to rest, so it is of no use with ice or forced links.
    """
    router = borrow_router()
    search = router.search
    search.begin(rules, goals_at(rules, []), rules.breaks, max_cost)
    costs: CellCosts = CellCosts()
    with nogil:
        search.offer(0, start, 0, 0, NO_HEADING)
        index = search.settle()
        while index:
            label = search.labels + index
            if not label.earlier:
                costs.add_body(rules.board, label.cell, rules.size, min(label.cost, max_cost))
            search.expand(index)
            if search.count > search.next_compaction:
                with gil:
                    search.drop_dead_labels()
            index = search.settle()
    return_router(router, rules)
    return costs


def greedy_tour(rules: MoveRules, rulebook: Rulebook, start: cint, stops: list[int], goals: list[int]) -> list[RawPath]:
    """Return the tour that always goes to the nearest stop left and breaks nothing, if that works; or none."""
    rules, left = rules_on(rules.board, rules, 0, rules.size, rules.doors), stops.copy()
    cells: IntVector = vector_of([start])
    router = borrow_router()
    while left or goals:
        if not router.cheapest(rules, cells.items[cells.size - 1], left or goals, INFINITY):
            return []
        cells.extend(router.path.items + 1, router.path.size - 1)
        if left:
            left.remove(cells.items[cells.size - 1])
        else:
            goals = []
    return_router(router, rules)
    return [replay_cells(restarted(rulebook), cells, True)]
