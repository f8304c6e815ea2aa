"""Routes past mechanics that turn out not to matter.

With every mechanic as floor and no fences, no route gets dearer, and the fastest kernels apply. If the rulebook can
play the best such route at the same cost, it is the best of all. Links make routes cheaper, so with those the route
must also cost no more than walking to the nearest link and on from the nearest end of one.
"""

from cython import ccall, cfunc, compiled, exceptval, nogil
from cython import bint, cast, double, int as cint, p_ulonglong, ulonglong
from cython.cimports.libc.math import INFINITY

if not compiled:
    from ..domain.geometry import octile
    from ..domain.moves import BOUND_MARGIN, MoveRules, without_mechanics
    from ..rules.path import RawPath, replay_cells
    from ..rules.tile_table import WiringTable, first_not_below, place_of
    from ..rules.transitions import Rulebook, restarted
    from .router import borrow_router, return_router
    from .unreachable import FIRST_CHECK


@cfunc
@nogil
@exceptval(check=False)
def steps_to_nearest(places: p_ulonglong, count: cint, place: ulonglong, diagonal: cint, most: double) -> double:
    """Return the steps on open ground to the nearest of some places in reading order, or `most` if that is less."""
    x, y = cast(cint, place), cast(cint, place >> 32)
    middle = first_not_below(places, count, place)
    for direction in range(-1, 2, 2):
        index: cint = middle - (direction < 0)
        while 0 <= index < count and abs(cast(cint, places[index] >> 32) - y) < most:
            across, down = cast(cint, places[index]) - x, cast(cint, places[index] >> 32) - y
            most = min(most, octile(abs(across), abs(down), 1, diagonal))
            index += direction
    return most


@cfunc
def least_by_link(rules: MoveRules, wiring: WiringTable, start: cint, goals: list[int], most_steps: double) -> double:
    """Return a lower bound on any route that takes a link. Looking no farther than `most_steps` keeps it quick."""
    if not wiring.link_count or rules.size > 1:
        return INFINITY
    board, diagonal = rules.board, 1 if rules.headings == 8 else 2
    steps = steps_to_nearest(wiring.origins, wiring.link_count, place_of(board, start), diagonal, most_steps)
    if len(goals) == 1:
        steps += steps_to_nearest(wiring.ends, wiring.link_count, place_of(board, goals[0]), diagonal, most_steps)
    return steps * board.cheapest + wiring.cheapest_link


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
