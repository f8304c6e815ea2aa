"""Routes past mechanics that turn out not to matter.

With every mechanic as floor and no fences, no route gets dearer, and the fastest kernels apply. If the rulebook can
play the best such route at the same cost, it is the best of all. Links make routes cheaper, so with those the route
must also cost no more than walking to the nearest link and on from the nearest end of one.
"""

from cython import cfunc, compiled
from cython import bint, double, int as cint
from cython.cimports.libc.math import INFINITY

if not compiled:
    from ..domain.moves import BOUND_MARGIN, MoveRules, without_mechanics
    from ..rules.open_ground import box_of, box_round, least_by_link
    from ..rules.path import RawPath, replay_cells
    from ..rules.transitions import Rulebook, restarted
    from .router import borrow_router, return_router
    from .unreachable import FIRST_CHECK


@cfunc
def replayed_path(
    rules: MoveRules, rulebook: Rulebook, start: cint, goals: list[int], max_cost: double
) -> list[RawPath] | None:
    """Return the cheapest path with these rules' doors and breaks, or none, if the relaxation settles that; or None."""
    if rulebook.tiles.cheapest < 1 or not goals:
        return None
    relaxed, origin, end = without_mechanics(rules), box_of(rules.board, start), box_round(rules.board, goals)
    has_links: bint = rules.board.linked and rules.size == 1
    near: double = (16 + 2 * rules.board.manhattan(start, goals[0])) * rules.board.cheapest if has_links else INFINITY
    router = borrow_router()
    ceiling = least_by_link(rulebook, origin, end, near)
    # `unreachable` is given the real links and fences, so if it stops the relaxed search there is no route at all.
    router.unreachable.watch(rules, rules.breaks, start, goals, FIRST_CHECK)
    is_found = router.search_cheapest(relaxed, start, goals, min(max_cost, ceiling))
    may_look_farther: bint = not router.unreachable.is_cut_off and near <= ceiling
    if not is_found and may_look_farther and ceiling < max_cost:
        ceiling = least_by_link(rulebook, origin, end, INFINITY)
        is_found = router.search_cheapest(relaxed, start, goals, min(max_cost, ceiling))
    is_out_of_reach: bint = not is_found and (ceiling == INFINITY or ceiling > max_cost * (1 + BOUND_MARGIN))
    is_out_of_reach |= router.unreachable.is_cut_off
    router.unreachable.finish(is_out_of_reach and max_cost == INFINITY)
    paths: list[RawPath] | None = [] if is_out_of_reach else None
    # At the same cost, a route by a link might break fewer walls.
    if is_found and not (router.breaks and rules.is_no_dearer(ceiling, router.cost)):
        path = replay_cells(restarted(rulebook), router.path, True)
        if path.is_legal and path.may_end and rules.is_no_dearer(path.cost, router.cost):
            paths = [path]
    return_router(router, relaxed)
    return paths
