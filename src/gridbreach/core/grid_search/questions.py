"""The questions that the grid searches answer about routes and ranges."""

import cython
from cython.cimports.libc.math import INFINITY

if not cython.compiled:
    from ..domain.board import Board
    from ..domain.cell_codes import is_floor
    from ..domain.cell_costs import CellCosts
    from ..domain.features import DIRECT_ROUTE
    from ..domain.geometry import NO_HEADING
    from ..domain.goals import goals_at
    from ..domain.moves import MoverSpec, MoveRules
    from ..rules.path import CellPath, RawPath, told_as_found
    from ..rules.tile_table import TileTable
    from ..rules.transitions import Rulebook
    from .router import borrow_router, return_router


@cython.ccall
def cheapest_path(rules: MoveRules, start: cython.int, goals: list[int], max_cost: cython.double) -> list[CellPath]:
    """Return the cheapest path to any goal, with the fewest breaks among those; or none."""
    router = borrow_router()
    paths = [router.found_path()] if router.cheapest(rules, start, goals, max_cost) else []
    return_router(router, rules)
    return paths


def direct_path(
    board: Board, start: object, goal: object, mover: MoverSpec, no_tiles: TileTable
) -> tuple[RawPath | None, bool] | None:
    """Return the cheapest path, if any, and whether its cost is whole; or None unless the question is plain.

    This spares the commonest question its checks in Python, which would take longer than a short search.
    """
    first, last = board.locate(start), board.locate(goal)
    if not (first and last and is_floor(board.codes[first])):
        return None
    rules: MoveRules = MoveRules.__new__(MoveRules)
    rules.configure(board, mover, mover.breaks, mover.break_cost, mover.size, b"")
    if not DIRECT_ROUTE.accepts(rules.features | board.features):
        return None
    router = borrow_router()
    path: RawPath = None
    if router.cheapest(rules, first, [last], INFINITY):
        rulebook: Rulebook = Rulebook.__new__(Rulebook)
        rulebook.configure(board, mover, no_tiles, None, False)
        path = told_as_found(rulebook, router.path, router.cost)
    return_router(router, rules)
    return path, rules.whole


def intact_path(rules: MoveRules, start: cython.int, goals: list[int], max_cost: cython.double) -> list[CellPath]:
    """Return the path with the fewest breaks that costs at most `max_cost`, the cheapest of those; or none."""
    if rules.breaks == 0:
        return cheapest_path(rules, start, goals, max_cost)
    if max_cost < INFINITY:
        return tradeoff_paths(rules, start, goals, max_cost, [])[:1]
    router = borrow_router()
    router.begin(rules, rules.breaks, start, goals, max_cost)
    router.search.intact, router.search.layered = True, False
    paths = [router.found_path()] if router.next_arrival(INFINITY) else []
    return_router(router, rules)
    return paths


def tradeoff_paths(
    rules: MoveRules, start: cython.int, goals: list[int], max_cost: cython.double, paths: list[CellPath]
) -> list[CellPath]:
    """Return the paths that no other beats in both cost and breaks, fewest breaks first.

    `paths` must be empty. It gets each as it is found, cheapest first, for a caller whose time may run out.
    """
    paths += cheapest_path(rules, start, goals, max_cost)
    if paths and paths[0].breaks:
        router = borrow_router()
        router.begin(rules, paths[0].breaks - 1, start, goals, max_cost)
        while router.search.budget >= 0 and router.next_arrival(INFINITY):
            if router.cost <= paths[len(paths) - 1].cost * (1 + router.search.tolerance):
                paths.pop()
            paths.append(router.found_path())
            router.search.budget = router.breaks - 1
        return_router(router, rules)
    return paths[::-1]


def costs_within(rules: MoveRules, start: cython.int, max_cost: cython.double) -> CellCosts:
    """Return the cost of each cell that the mover can cover for at most `max_cost`, cheapest first."""
    router = borrow_router()
    search = router.search
    search.begin(rules, goals_at(rules, []), rules.breaks, max_cost)
    costs: CellCosts = CellCosts()
    with cython.nogil:
        search.offer(0, start, 0, 0, NO_HEADING)
        index = search.settle()
        while index:
            label = search.labels + index
            if not label.earlier:
                costs.add_body(rules.board, label.cell, rules.size, min(label.cost, max_cost))
            search.expand(index)
            if search.count > search.next_compaction:
                with cython.gil:
                    search.drop_dead_labels()
            index = search.settle()
    return_router(router, rules)
    return costs
