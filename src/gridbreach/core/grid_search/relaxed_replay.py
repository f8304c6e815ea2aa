"""Routes past mechanics that turn out not to matter.

With every mechanic as floor and no fences, no route gets dearer, and the fastest kernels apply. If the rulebook can
play the best such route at the same cost, it is the best of all. Links make routes cheaper, so with those the route
must also cost no more than walking to the nearest link and on from the nearest end of one.
"""

from cython import ccall, cfunc, compiled
from cython import address, bint, double, int as cint, ulonglong
from cython.cimports.libc.math import INFINITY

if not compiled:
    from ..domain.moves import BOUND_MARGIN, MoveRules, without_mechanics
    from ..rules.link_tree import LinkTree
    from ..rules.path import RawPath, replay_cells
    from ..rules.places import box_at, place_of
    from ..rules.transitions import Rulebook, restarted
    from ..rules.wiring_table import WiringTable
    from .router import borrow_router, return_router
    from .unreachable import FIRST_CHECK


@cfunc
def steps_to_nearest(links: LinkTree, place: ulonglong, diagonal: cint, most: double) -> double:
    box = box_at(place)
    return links.nearest(address(box), 1, diagonal, False, most)


@cfunc
def least_by_link(rules: MoveRules, wiring: WiringTable, start: cint, goals: list[int], most_steps: double) -> double:
    """Return a lower bound on any route that takes a link. Looking no farther than `most_steps` keeps it quick."""
    if not wiring.by_origin.count or rules.size > 1:
        return INFINITY
    board, diagonal = rules.board, 1 if rules.headings == 8 else 2
    steps = steps_to_nearest(wiring.by_origin, place_of(board, start), diagonal, most_steps)
    if len(goals) == 1:
        steps += steps_to_nearest(wiring.by_end, place_of(board, goals[0]), diagonal, most_steps)
    return steps * board.cheapest + wiring.by_origin.cheapest


@ccall
def replayed_path(
    rules: MoveRules, rulebook: Rulebook, start: cint, goals: list[int], max_cost: double
) -> list[RawPath] | None:
    """Return the cheapest path, or none, if the relaxation settles that; and otherwise None.

    `rules` must let the mover through every door, and give it every break, that any play could.
    """
    if rulebook.tiles.cheapest < 1 or not goals:
        return None
    relaxed, wiring = without_mechanics(rules), rulebook.tiles.wiring
    near: double = 16 + 2 * rules.board.manhattan(start, goals[0])
    router = borrow_router()
    ceiling = least_by_link(rules, wiring, start, goals, near)
    # `unreachable` is given the real links and fences, so if it stops the relaxed search there is no route at all.
    router.unreachable.watch(rules, rules.breaks, start, goals, FIRST_CHECK)
    is_found = router.search_cheapest(relaxed, start, goals, min(max_cost, ceiling))
    may_look_farther: bint = not router.unreachable.is_cut_off and near * rules.board.cheapest <= ceiling
    if not is_found and may_look_farther and ceiling < max_cost:
        ceiling = least_by_link(rules, wiring, start, goals, INFINITY)
        is_found = router.search_cheapest(relaxed, start, goals, min(max_cost, ceiling))
    is_out_of_reach: bint = not is_found and (ceiling == INFINITY or ceiling > max_cost * (1 + BOUND_MARGIN))
    is_out_of_reach |= router.unreachable.is_cut_off
    router.unreachable.finish(is_out_of_reach and max_cost == INFINITY)
    paths: list[RawPath] | None = [] if is_out_of_reach else None
    # At the same cost, a route by a link might break fewer walls.
    if is_found and (router.cost < ceiling or not router.breaks):
        path = replay_cells(restarted(rulebook), router.path, True)
        if path.is_legal and path.may_end and rules.is_no_dearer(path.cost, router.cost):
            paths = [path]
    return_router(router, relaxed)
    return paths
