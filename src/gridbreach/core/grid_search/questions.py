"""The questions that the grid searches answer about routes and ranges."""

from typing import Any

from cython import ccall, compiled, gil, nogil
from cython import bint, double, int as cint
from cython.cimports.libc.math import INFINITY

if not compiled:
    from ..containers.memory import IntVector, vector_of
    from ..domain.board import Board
    from ..domain.cell_codes import is_floor
    from ..domain.cell_costs import CellCosts
    from ..domain.engines import DIRECT_ROUTE, RELAXED_REPLAY
    from ..domain.features import CRUMBLING_FLOOR, FORCED_LINKS, ICE_FLOOR, MECHANICS
    from ..domain.geometry import NO_HEADING
    from ..domain.goals import goals_at
    from ..domain.moves import MoverSpec, MoveRules, rules_on
    from ..domain.views import borrow_view, return_view, shared_view
    from ..rules.path import CellPath, RawPath, replay_as_found, replay_cells
    from ..rules.tile_table import TileTable
    from ..rules.transitions import Rulebook, restarted
    from .relaxed_replay import replayed_path
    from .router import borrow_router, return_router
    from .unreachable import EARLY_CHECK


@ccall
def cheapest_path(rules: MoveRules, start: cint, goals: list[int], max_cost: double) -> list[CellPath]:
    """Return the cheapest path to any goal, with the fewest breaks among those; or none."""
    router = borrow_router()
    paths = [router.found_path()] if router.checked_cheapest(rules, start, goals, max_cost, EARLY_CHECK) else []
    return_router(router, rules)
    return paths


@ccall
def direct_path(
    board: Board, first: cint, goals: list[int], mover: MoverSpec, no_tiles: TileTable, grid: Any, max_cost: double
) -> tuple[RawPath | None, bool] | None:
    """Return the cheapest path, if any, and whether its cost is whole; or None unless the question is plain.

    This spares the commonest question its checks in Python, which would take longer than a short search.
    It runs the same searches as any other route, and declines whatever might need a memory of earlier moves.
    """
    if not is_floor(board.codes[first]):
        return None
    rules: MoveRules = MoveRules.__new__(MoveRules)
    rules.configure(board, mover, mover.breaks, mover.break_cost, mover.size, b"")
    if not DIRECT_ROUTE.accepts(rules.features | board.features):
        return None
    rulebook: Rulebook = Rulebook.__new__(Rulebook)
    rulebook.configure(board, mover, grid._tiles().table if rules.features & MECHANICS else no_tiles, None, False)
    if rules.features & MECHANICS:
        if mover.has_keys and rulebook.tiles.has_names:
            return None
        rules.whole &= rulebook.tiles.is_whole
        paths = (
            replayed_path(rules, rulebook, first, goals, max_cost) if RELAXED_REPLAY.accepts(rules.features) else None
        )
        if paths is not None:
            return paths[0] if paths else None, rules.whole
        # Whether anything that can change matters here is for Python to work out.
        may_change: bint = rulebook.tiles.has_names or rules.features & CRUMBLING_FLOOR
        if may_change or (rules.breaks and rules.features & (ICE_FLOOR | FORCED_LINKS)):
            return None
        rules.rulebook = rulebook
    router = borrow_router()
    path: RawPath = None
    if router.cheapest(rules, first, goals, max_cost):
        path = replay_as_found(rulebook, router.path, router.cost)
    return_router(router, rules)
    return path, rules.whole


def direct_path_as_seen(
    board: Board, first: cint, goals: list[int], mover: MoverSpec, extra: Any, no_tiles: TileTable, grid: Any, /
) -> tuple[RawPath | None, bool] | None:
    """The same as `direct_path`, with the mover's terrain and with any extra costs that are plainly right."""
    if extra is None:
        return direct_path(shared_view(board, mover), first, goals, mover, no_tiles, grid, INFINITY)
    if type(extra) is not dict or not DIRECT_ROUTE.accepts(board.features):
        return None
    view = borrow_view(board, mover)
    try:
        if not view.add_extras(extra, mover):
            return None
        return direct_path(view.board, first, goals, mover, no_tiles, grid, INFINITY)
    finally:
        return_view(board, view)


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
