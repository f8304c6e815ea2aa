"""Routes past odd tiles that turn out not to matter.

With every mechanic as floor and no fences, no route gets dearer, and faster kernels apply. The same goes for a few
ledges, doors and dear cells on otherwise even ground. If the rulebook can play the best such route at the same cost, it
is the best of all. Links make routes cheaper, so with those the route must also cost no more than walking to the
nearest link and on from the nearest end of one.
"""

from cython import cfunc, compiled
from cython import bint, const_int, declare, double, int as cint, ulonglong
from cython.cimports.libc.math import INFINITY

if not compiled:
    from ..domain.cell_codes import ANY_COST, GOAL, SOLID, START, floor_code
    from ..domain.engines import RELAXED_REPLAY
    from ..domain.features import DOOR_CORNERS, DOORS, LEDGES, MECHANICS, UNEVEN_COSTS
    from ..domain.moves import BOUND_MARGIN, MoveRules, rules_on
    from ..rules.open_ground import box_of, box_round, least_by_link
    from ..rules.path import RawPath, may_be_carried, replay_cells
    from ..rules.transitions import Rulebook, restarted
    from .router import borrow_router, return_router, suits_even_kernel
    from .unreachable import FIRST_CHECK


# A route is taken to enter this many cells more than a straight line does.
USUAL_DETOUR = declare(const_int, 8)


@cfunc
def features_to_relax(rules: MoveRules, start: cint, goals: list[int]) -> ulonglong:
    """Return the features that are worth leaving out of a first search. The choice bears on time alone."""
    board, mechanics = rules.board, rules.features & MECHANICS
    uneven = rules.features & (LEDGES | UNEVEN_COSTS | (DOORS | DOOR_CORNERS) * (rules.headings == 8))
    if not uneven or len(goals) != 1:
        return mechanics
    code = floor_code(board.cheapest)
    usual: double = board.counts[code] * (code != ANY_COST or board.any_costs.dearest == board.cheapest)
    odd: double = board.width * board.height - usual - board.counts[SOLID] - board.walls()
    odd -= board.counts[START] + board.counts[GOAL]
    may_miss_all: bint = odd * (board.manhattan(start, goals[0]) + USUAL_DETOUR) <= usual
    if may_miss_all and suits_even_kernel(rules.features & ~(mechanics | uneven), rules.breaks):
        return mechanics | uneven
    return mechanics


@cfunc
def replayed_path(
    rules: MoveRules, rulebook: Rulebook, start: cint, goals: list[int], max_cost: double
) -> list[RawPath] | None:
    """Return the cheapest path with these rules' doors and breaks, or none, if the relaxation settles that; or None."""
    left_out = features_to_relax(rules, start, goals)
    if not left_out or not goals or rulebook.tiles.cheapest < 1 or not RELAXED_REPLAY.accepts(rules.features):
        return None
    relaxed = rules_on(rules.board, rules, rules.breaks, rules.size, rules.doors)
    relaxed.features, relaxed.rulebook = rules.features & ~left_out, None
    origin, end = box_of(rules.board, start), box_round(rules.board, goals)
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
        path = replay_cells(restarted(rulebook), router.path, may_be_carried(rules.board))
        if path.is_legal and path.may_end and rules.is_no_dearer(path.cost, router.cost):
            paths = [path]
    return_router(router, relaxed)
    return paths
